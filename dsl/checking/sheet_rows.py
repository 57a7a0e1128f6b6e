"""A spreadsheet's rows as card declarations.

The row of headings says what each column is: the card's name, its kind, its script, or one of its printed fields. Each
later row becomes the `syntax.Card` that a script would have had. Every cell is a source of its own, so an error points
at a row and a column.
"""

from collections.abc import Iterator
from enum import Enum
from itertools import islice

from attrs import define

from rulebender.dsl.checking import sheet_cells as cells
from rulebender.dsl.checking.context import Context
from rulebender.dsl.diagnostics import RulesError, did_you_mean, either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import INT, TEXT, Field, FieldRole, Kind
from rulebender.dsl.reading.tables import NAME_HEADINGS, Table, as_name, read_tables
from rulebender.dsl.source import Span, loosely

# The columns that are not fields. A game's own field of one of these names comes first, and leaves the others.
KIND_HEADINGS = ("kind", "type", "card_kind")
SCRIPT_HEADINGS = ("script", "effect", "card_script")

# What people put in a column that does not apply to a row's kind.
_NOT_APPLICABLE = (*cells.BLANKS, "0", "0.0", "0,0", "none", "no", "false")
_ROWS_SEARCHED_FOR_MISSPELLING = 10
_MOST_COLUMNS_LISTED = 30


class _Special(Enum):
    NAME = "name"
    KIND = "kind"
    SCRIPT = "script"
    IGNORED = "ignored"


# What a column holds. A string is the name of a printed field.
_Column = _Special | str


def _title(column: _Column) -> str:
    return column.value if isinstance(column, _Special) else column


def read_sheet(context: Context, node: s.Sheet) -> list[s.Card]:
    """Errors in cells go to the context, all of them. One that stops the whole file being read is raised."""
    files = context.program.files
    where = node.path.span
    path = files.beside(where, node.path.text)
    kind = context.kind(node.kind) if node.kind else None
    if node.kind and not kind:
        return []

    tables = read_tables(path, files.name(path), files.read(path, where), where)
    if not any(table.heading_row() for table in tables):
        _report_no_headings(context, where, files.name(path), tables)
    cards: list[s.Card] = []
    for table in tables:
        if heading_row := table.heading_row():
            cards += _Sheet(context, table, kind, heading_row).cards()
    return cards


def _report_no_headings(context: Context, where: Span, name: str, tables: list[Table]) -> None:
    for table in tables:
        for cell in _possible_headings(table):
            if hint := did_you_mean(cell.text, ["name"]):
                context.error(cell, "there is no column of names", hint)
                return
    problem = "has no column headed `name`" if any(table.rows for table in tables) else "is empty"
    context.error(where, f"`{name}` {problem}", "a row of headings comes first, such as name, kind, cost")


def _possible_headings(table: Table) -> Iterator[Span]:
    for number, row in islice(table.rows.items(), _ROWS_SEARCHED_FOR_MISSPELLING):
        if len(row) > 1:
            for column, cell in enumerate(row, 1):
                yield table.span(number, column, cell)


@define
class _Row:
    """The cells of a row that hold something. It is not `sound` if some cell could not be read."""

    cells: dict[_Column, Span]
    sound: bool


class _Sheet:
    """One table. `kind` is the one that the script names in `cards of Kind from ...`, if it does."""

    def __init__(self, context: Context, table: Table, kind: Kind | None, heading_row: int) -> None:
        self.context = context
        self.table = table
        self.kind = kind
        self.heading_row = heading_row

        # The kinds that a row may have, and all of their fields.
        self.kinds: dict[str, Kind] = {}
        self.fields: dict[str, Field] = {}
        self.printed_names: list[str] = []
        for name, candidate in context.program.kinds.items():
            if candidate.has_designs and (not kind or candidate.is_a(kind)):
                self._allow(name, candidate)
        self.kinds_by_loose_name = {_squeezed(name): allowed for name, allowed in self.kinds.items()}

        self.columns: dict[int, _Column] = {}
        self.headings_are_sound = True
        for number, heading in enumerate(table.rows[heading_row], 1):
            if heading:
                self.columns[number] = self._read_heading(table.span(heading_row, number, heading))

    def _allow(self, name: str, kind: Kind) -> None:
        self.kinds[name] = kind
        for field in kind.all_fields():
            self.fields[field.name] = field
            if field.role is FieldRole.PRINTED:
                self.printed_names.append(field.name)

    # ------------------------------------------------------------ headings

    def _read_heading(self, heading: Span) -> _Column:
        word = as_name(heading.text)
        if word.startswith("#"):
            return _Special.IGNORED
        column = self._column_headed(heading.text)
        if column and column not in self.columns.values():
            return column

        known = list(dict.fromkeys(["name", "kind", *self.printed_names, "script"]))
        advice = f"use {either(known[:_MOST_COLUMNS_LISTED])}"
        if column:
            self.context.error(heading, f"there are two columns for `{_title(column)}`")
        elif word in self.fields:
            self.context.error(heading, f"`{word}` changes in play, and is not printed", advice)
        else:
            hint = did_you_mean(word, known) or f"{advice}; or put `#` before a column of notes"
            self.context.error(heading, f"there is no column `{heading.text.strip()[:80]}`", hint)
        self.headings_are_sound = False
        return _Special.IGNORED

    def _column_headed(self, heading: str) -> _Column | None:
        word = as_name(heading)
        if word in NAME_HEADINGS:
            return _Special.NAME
        if heading in self.printed_names:
            return heading
        for name in self.printed_names:
            if _squeezed(name) == _squeezed(word):
                return name
        if word in KIND_HEADINGS:
            return _Special.KIND
        if word in SCRIPT_HEADINGS:
            return _Special.SCRIPT
        return None

    @property
    def _has_kind_column(self) -> bool:
        return _Special.KIND in self.columns.values()

    # ------------------------------------------------------------ rows

    def cards(self) -> Iterator[s.Card]:
        headings = self.table.rows[self.heading_row]
        if not self.kind and not self._has_kind_column:
            where = self.table.span(self.heading_row, 1, headings[0])
            self.context.error(where, "there is no `kind` column", "add one, or write `cards of Kind from ...`")
        for number, texts in self.table.rows.items():
            # Long sheets often repeat their headings.
            if number <= self.heading_row or texts == headings or self._is_remark(texts):
                continue
            if card := self._card(number, self._read_row(number, texts)):
                yield card

    def _is_remark(self, texts: list[str]) -> bool:
        filled = [text for text in texts if text]
        return len(self.columns) > 1 and len(filled) == 1 and filled[0].startswith(("# ", "//"))

    def _read_row(self, number: int, texts: list[str]) -> _Row:
        row = _Row({}, sound=self.headings_are_sound)
        for column_number, text in enumerate(texts, 1):
            column = self.columns.get(column_number)
            if not text or column is _Special.IGNORED:
                continue
            cell = self.table.span(number, column_number, text)
            if column is None:
                hint = "give the column a heading; in CSV, put quotes round a cell that holds the separator"
                self.context.error(cell, "this cell is in a column with no heading", hint)
                row.sound = False
            elif fault := self.table.faults.get((number, column_number)):
                self.context.error(cell, f"`{_title(column)}` {fault}")
                row.sound = False
            else:
                row.cells[column] = cell
        return row

    def _card(self, number: int, row: _Row) -> s.Card | None:
        name_cell = row.cells.get(_Special.NAME)
        if not name_cell:
            has_fault = any(faulty_row == number for faulty_row, _ in self.table.faults)
            if row.cells and not has_fault:
                first_cell = next(iter(row.cells.values()))
                self.context.error(first_cell, "this row has no name")
            return None

        name = cells.unguarded(name_cell.text.strip()).replace("\n", " ")
        kind_cell = row.cells.get(_Special.KIND)
        kind = self._kind_of(kind_cell, name_cell)
        if not kind:
            self.context.lost.add(name)
            self._check_without_kind(row)
            return None

        members: list[s.Member] = []
        if not row.sound:
            members.append(s.Broken(name_cell))
        for column, cell in row.cells.items():
            if column is _Special.SCRIPT:
                members += self._script(kind, cell)
            elif isinstance(column, str):
                members += self._field_of_kind(kind, column, cell)
        kind_name = s.Name(kind_cell or name_cell, kind.name)
        return s.Card(name_cell, kind_name, s.String(name_cell, (name,)), each=(), members=tuple(members))

    def _kind_of(self, cell: Span | None, name_cell: Span) -> Kind | None:
        if not cell:
            if not self.kind and self._has_kind_column:
                self.context.error(name_cell, "this row has no kind", "a row that is only a remark starts with `# `")
            return self.kind
        if kind := self.kinds.get(cell.text) or self.kinds_by_loose_name.get(_squeezed(cell.text)):
            return kind
        sort = f"kind of {self.kind.name}" if self.kind else "kind"
        self.context.problems.unknown(cell, f"there is no {sort} named `{cell.text[:80]}`", cell.text, self.kinds)
        return None

    def _check_without_kind(self, row: _Row) -> None:
        """A column that has one type for every kind can be checked even so, which saves the author a second run."""
        for column, cell in row.cells.items():
            if not isinstance(column, str) or self.fields[column].role is not FieldRole.PRINTED:
                continue
            fields = [kind.find(column) for kind in self.kinds.values()]
            types = {field.type for field in fields if field}
            if len(types) == 1:
                self._printed(self.fields[column], cell)

    # ------------------------------------------------------------ cells

    def _script(self, kind: Kind, cell: Span) -> s.Members:
        if loosely(cell.text) in cells.BLANKS:
            return ()
        members, errors = cells.script(kind, cell)
        self.context.problems.found += errors
        return members

    def _field_of_kind(self, kind: Kind, name: str, cell: Span) -> s.Members:
        field = kind.find(name)
        if field and field.role is FieldRole.PRINTED:
            return self._printed(field, cell)
        if loosely(cell.text) not in _NOT_APPLICABLE:
            self.context.error(cell, f"{kind.name} cards have no printed `{name}`", "leave this cell empty")
        return ()

    def _printed(self, field: Field, cell: Span) -> s.Members:
        # A dash leaves the default, except that it is 0 as a number and itself as text.
        if field.type not in (TEXT, INT) and loosely(cell.text) in cells.BLANKS:
            return ()
        try:
            value = cells.value(self.context.program, field.name, field.type, cell)
        except RulesError as error:
            self.context.problems.found += error.diagnostics
            return (s.Broken(cell),)
        return (s.Field(cell, FieldRole.PRINTED, s.Name(cell, field.name), None, value),)


def _squeezed(typed: str) -> str:
    """A name without its case or any gaps, so that `Hit points` and `HitPoints` are alike."""
    return as_name(typed).replace("_", "")
