"""What each column of a spreadsheet holds: the card's name, its kind, its script, or one of its printed fields.

A heading means what the script's `read` and `ignore` lines say. Failing that, it is the printed field of that name, and
failing that, it may be one of the usual headings. Any other is an error, so that no column is left out in silence.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from enum import Enum
from itertools import islice

from rulebender.dsl.checking.context import Context
from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import Field, FieldRole, Kind
from rulebender.dsl.reading.tables import COUNT_HEADINGS, NAME_HEADINGS, Table, as_name
from rulebender.dsl.source import Span


class Special(Enum):
    NAME = "name"
    KIND = "kind"
    SCRIPT = "script"
    IGNORED = "ignored"


# What a column holds. A string is the name of a printed field.
Column = Special | str

KIND_HEADINGS = ("kind", "type", "card_kind")
SCRIPT_HEADINGS = ("script", "effect", "card_script")
# These head the names only in a sheet that has no better heading for them.
_OTHER_NAME_HEADINGS = ("title", "card_title", "card", "cardname")
_USUAL_HEADINGS: dict[Column, tuple[str, ...]] = {
    Special.KIND: (*KIND_HEADINGS, "card_type"),
    Special.SCRIPT: SCRIPT_HEADINGS,
    Special.IGNORED: ("note", "notes", "design_notes", "comment", "comments", "remark", "remarks", "to_do"),
    "copies": COUNT_HEADINGS,
    "text": ("description", "card_text", "rules", "rules_text", "rule_text"),
    "flavour": ("flavor", "flavour_text", "flavor_text"),
    "flavor": ("flavour", "flavour_text", "flavor_text"),
}

_ROWS_SEARCHED_FOR_MISSPELLING = 10
_MOST_COLUMNS_LISTED = 30
# A heading is more often the designer's own word than a slip, so it takes a close likeness to suggest another.
_LEAST_LIKENESS = 0.75


def title(column: Column) -> str:
    return column.value if isinstance(column, Special) else column


def squeezed(typed: str) -> str:
    """A name without its case or any gaps, so that `Hit points` and `HitPoints` are alike."""
    return as_name(typed).replace("_", "")


class Headings:
    """The meanings of headings for one `cards from`, whose rows may have any of these `kinds`."""

    def __init__(self, context: Context, node: s.Sheet, kinds: list[Kind]) -> None:
        self._context = context
        self._node = node
        self.fields: dict[str, Field] = {}
        self._printed: dict[str, Field] = {}
        for kind in kinds:
            for field in kind.all_fields():
                self.fields[field.name] = field
                if field.role is FieldRole.PRINTED:
                    self._printed[field.name] = field
        self._meanings = list(dict.fromkeys(["name", "kind", *self._printed, "script"]))

        self._stated: dict[str, Column] = {}
        for line in node.columns:
            word = as_name(line.heading.text)
            if word in self._stated:
                context.error(line.heading.span, f"the column `{line.heading.text}` is listed twice")
            self._stated[word] = self._stated_meaning(line.meaning)

    def _stated_meaning(self, meaning: s.Name | None) -> Column:
        if not meaning:
            return Special.IGNORED
        column = self._column_headed(meaning.name)
        if isinstance(column, str):
            self._context.refer(meaning.span, self._printed[column])
        if not column:
            problem = f"these cards have no printed `{meaning.name}`"
            self._context.problems.unknown(meaning.span, problem, meaning.name, self._meanings, self._choices())
        return column or Special.IGNORED

    def _choices(self) -> str:
        return f"a column can be {either(self._meanings[:_MOST_COLUMNS_LISTED])}"

    # ------------------------------------------------------------ finding the row of headings

    def for_names(self) -> list[tuple[str, ...]]:
        """The headings that the column of names may have. Each group is tried only if those before it are not there."""
        stated = tuple(word for word, column in self._stated.items() if column is Special.NAME)
        if stated:
            return [stated]
        best = tuple(word for word in NAME_HEADINGS if word not in self._stated)
        others = tuple(word for word in _OTHER_NAME_HEADINGS if word not in self._stated and word not in self._printed)
        return [best, others]

    def report_none_in(self, name: str, tables: list[Table]) -> None:
        """No table of the file has a column of names."""
        if Special.NAME in self._stated.values():
            line = next(line for line in self._node.columns if self._stated[as_name(line.heading.text)] is Special.NAME)
            self._report_missing(line, name, [cell.text for table in tables for cell in _possible_headings(table)])
            return
        for table in tables:
            for cell in _possible_headings(table):
                if hint := did_you_mean(cell.text, ["name"]):
                    self._context.error(cell, "there is no column of names", hint)
                    return
        if any(table.rows for table in tables):
            hint = 'if the names have another heading, end this line with `: read "HEADING" as name`'
            self._context.error(self._node.path.span, f"`{name}` has no column headed `name`", hint)
        else:
            hint = "a row of headings comes first, such as name, kind, cost"
            self._context.error(self._node.path.span, f"`{name}` is empty", hint)

    def check_all_are_in(self, name: str, headings: list[str]) -> None:
        """A column that is to be read must be there, or its field would take the default unnoticed."""
        words = set(map(as_name, headings))
        for line in self._node.columns:
            if line.meaning and as_name(line.heading.text) not in words:
                self._report_missing(line, name, headings)

    def _report_missing(self, line: s.Column, name: str, headings: list[str]) -> None:
        heading = line.heading
        problem = f"`{name}` has no column headed `{heading.text}`"
        self._context.problems.unknown(heading.span, problem, heading.text, headings)

    # ------------------------------------------------------------ reading it

    def read(self, table: Table, row: int, names: tuple[str, ...]) -> tuple[dict[int, Column], bool]:
        """What each column holds, by its number, and whether every heading was understood."""
        columns: dict[int, Column] = {}
        are_sound = True
        for number, text in enumerate(table.rows[row], 1):
            if not text:
                continue
            column = Special.NAME if as_name(text) in names else self._meaning_of(text)
            is_repeated = column is not Special.IGNORED and column in columns.values()
            if not column or is_repeated:
                self._refuse(table.span(row, number, text), column)
                column = Special.IGNORED
                are_sound = False
            columns[number] = column
        return columns, are_sound

    def _meaning_of(self, heading: str) -> Column | None:
        word = as_name(heading)
        if word in self._stated:
            return self._stated[word]
        if word.startswith("#"):
            return Special.IGNORED
        return self._column_headed(heading)

    def _column_headed(self, heading: str) -> Column | None:
        if as_name(heading) in NAME_HEADINGS:
            return Special.NAME
        if heading in self._printed:
            return heading
        word = squeezed(heading)
        for name in self._printed:
            if squeezed(name) == word:
                return name
        for column, usual in _USUAL_HEADINGS.items():
            exists = isinstance(column, Special) or column in self._printed
            if exists and word in map(squeezed, usual):
                return column
        return None

    def _refuse(self, heading: Span, repeated: Column | None) -> None:
        word = as_name(heading.text)
        typed = " ".join(heading.text.split())[:80]
        quoted = typed.replace("\\", "\\\\").replace('"', '\\"').replace("{", "{{").replace("}", "}}")
        advice = f'after `cards from "...":` write `read "{quoted}" as FIELD` or `ignore "{quoted}"`'
        if repeated:
            self._context.error(heading, f"there are two columns for `{title(repeated)}`", advice)
        elif word in self.fields:
            problem = f"`{word}` changes in play, and is not printed"
            self._context.error(heading, problem, f"{advice}; {self._choices()}")
        elif near := get_close_matches(word, self._meanings, n=1, cutoff=_LEAST_LIKENESS):
            self._context.error(heading, f"there is no column `{typed}`", f"did you mean `{near[0]}`? If not, {advice}")
        else:
            problem = f"the column `{typed}` is not a printed field"
            self._context.error(heading, problem, f"{advice}; {self._choices()}")


def _possible_headings(table: Table) -> Iterator[Span]:
    for number, row in islice(table.rows.items(), _ROWS_SEARCHED_FOR_MISSPELLING):
        if len(row) > 1:
            for column, cell in enumerate(row, 1):
                yield table.span(number, column, cell)
