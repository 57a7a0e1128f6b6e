"""A spreadsheet's cells as text, however it was saved.

A workbook is told by its first bytes, and not by its file's name. Anything else is text, whose separator is found by
trying each: the right one gives a column headed `name`. Rows keep the numbers that a spreadsheet shows, for errors.
"""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from attrs import field, frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError, error_at
from rulebender.dsl.source import Source, Span, loosely, printable

NAME_HEADINGS = ("name", "card_name")
COUNT_HEADINGS = ("count", "card_count", "qty", "qty.", "quantity", "number_of_copies")
_ROWS_ABOVE_HEADINGS = 50
_LONGEST_HEADING = 80
_LONGEST_FORMULA = 1_000
_SEPARATORS = ",;\t|"
_ZIP = b"PK\x03\x04"
_UNREADABLE = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b")  # xls or a locked xlsx, PDF, and gzip
_DOS_END_OF_FILE = "\x1a"
_INVISIBLE = re.compile("[\x00\u200b\u2060\ufeff\u00ad]")


# What a formula that has failed shows, in the commonest languages, and what a column too narrow for its number shows.
ERROR_VALUE = re.compile(
    r"#(?:N/A|N/D|NV|Н/Д|DIV/0!|DEL/0!|ДЕЛ/0!|[¡¿]?(?:NAME|NOM|NOMBRE|NOME|NAAM|NAZWA|ИМЯ)\?"
    r"|¡?(?:REF|BEZUG|RIF|VERW|ADR|ССЫЛКА|VALUE|WERT|VALEUR|VALOR|VALORE|WAARDE|ARG|ЗНАЧ|NUM|ZAHL|NULL|SPILL|CALC|ERROR)!"
    r"|#{4,})\Z|Err:5[0-9]{2}\Z"
)
FAILED_FORMULA = "is an error from the spreadsheet, such as a formula that failed"
_UNWORKED_FORMULA = re.compile(r"=\s*(?:[\w.]+\(.*\)|.*\$?\b[A-Z]{1,2}\$?[0-9]+\b.*|[0-9]+[-+*/][-+*/0-9]+)", re.DOTALL)
_TEXT_AS_FORMULA = re.compile(r'="([^"]*)"')  # how some programs keep the zeros of `007`


@frozen
class Formatted:
    """A number in a workbook. `shown` is None if its format is not one that can be worked out.

    It `is_faithful` if what is shown is the same number, and not a percentage or a rounding of it.
    """

    stored: str
    shown: str | None
    is_faithful: bool


@frozen
class Table:
    """`rows` has those that are not empty, by the numbers that a spreadsheet shows.

    `faults` explains, by row and column, the cells that hold no usable value. `numbers` are those of a workbook's
    cells that may be shown otherwise than they are stored.
    """

    path: str
    name: str
    rows: dict[int, list[str]]
    faults: dict[tuple[int, int], str] = field(factory=dict)
    numbers: dict[tuple[int, int], Formatted] = field(factory=dict)

    def copy_notes(self, cell: tuple[int, int], to: tuple[int, int]) -> None:
        if cell in self.faults:
            self.faults[to] = self.faults[cell]
        if cell in self.numbers:
            self.numbers[to] = self.numbers[cell]

    def span(self, row: int, column: int, text: str) -> Span:
        return Span(Source(self.path, self.name, text, (row, column)), 0, len(text))

    def heading_row(self, names: Collection[str] = NAME_HEADINGS) -> int | None:
        """The first that has one of these `names`. A title that is only that word gives way to a row with more."""
        top_rows = islice(self.rows.items(), _ROWS_ABOVE_HEADINGS)
        candidates = [number for number, row in top_rows if _has_names(row, names)]
        for number in candidates:
            filled = [cell for cell in self.rows[number] if cell]
            if len(filled) > 1:
                return number
        return candidates[0] if candidates else None


@lru_cache(maxsize=1_024)  # a column repeats a few words
def as_name(typed: str) -> str:
    """A heading or a member as a script would spell it: `Hit Points` is `hit_points`."""
    return re.sub(r"[\s_-]+", "_", loosely(typed))


def _has_names(row: list[str], names: Collection[str]) -> bool:
    return any(as_name(cell) in names for cell in row if len(cell) <= _LONGEST_HEADING)


def tidy(cells: Iterable[str]) -> list[str]:
    """A row without stray spaces, unseen characters, and empty cells at its end."""
    row = [_tidy_cell(cell) for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


def _tidy_cell(cell: str) -> str:
    if cell.isascii() and cell.isprintable():  # as most are
        return cell.strip()
    visible = _INVISIBLE.sub("", cell)
    text = printable(visible.replace("\v", "\n")).rstrip()
    if "\n" in text:
        return text  # it may be script, whose first line must keep its indentation
    return text.lstrip()


def is_text(content: bytes) -> bool:
    return not content.startswith((_ZIP, *_UNREADABLE))


def read_tabs(path: str, name: str, content: bytes, where: Span | None) -> list[Table]:
    """A table for each tab of a file that is not text."""
    if not content.startswith(_ZIP):
        problem = f"`{name}` is not a spreadsheet that can be read"
        raise error_at(where, problem, "save it as CSV, or as xlsx with no password")
    from rulebender.dsl.reading.workbooks import read_workbook

    return read_workbook(path, name, content, where)


def read_table(source: Source, names: Collection[str]) -> Table:
    """The table in a text file. One of the `names` heads its column of names."""
    path, name = source.path, source.name
    text = source.text.rstrip(_DOS_END_OF_FILE)
    separator = max(_SEPARATORS, key=lambda candidate: _suitability(text, candidate, names))
    try:
        return _read_text(path, name, text, separator)
    except RulesError:
        # People who line up their columns leave spaces after a closing quote.
        closed_up = re.sub(rf'(?m)" +(?={re.escape(separator)}|$)', '"', text)
        return _read_text(path, name, closed_up, separator)


def _records(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _suitability(text: str, separator: str, names: Collection[str]) -> tuple[bool, int]:
    """How well a separator suits: whether it gives a `name` column, and then how many columns."""
    best = (False, 0)
    with suppress(csv.Error):
        rows = (row for row in _records(text, separator, strict=False) if any(row))
        for row in islice(rows, _ROWS_ABOVE_HEADINGS):
            best = max(best, (_has_names(tidy(row), names), len(row)))
    return best


def _read_text(path: str, name: str, text: str, separator: str) -> Table:
    # A spreadsheet obeys a first line of `sep=;` and does not count it.
    text = re.sub(r'\A"?sep=."?\n', "", text)
    table = Table(path, name, {})
    number = 0
    try:
        for number, record in enumerate(_records(text, separator, strict=True), 1):
            if any(record) and (row := tidy(record)):
                table.rows[number] = row
                _find_formulas(table, number)
            if len(table.rows) > limits.DESIGNS:
                raise error_at(table.span(number, 1, ""), f"this sheet is over the limit of {limits.DESIGNS:,} designs")
    except csv.Error as error:
        raise _csv_error(error, table.span(number + 1, 1, "")) from None
    return table


def _find_formulas(table: Table, number: int) -> None:
    """A text file has no types, so its formulas show only by how they look."""
    row = table.rows[number]
    for column, text in enumerate(row, 1):
        if ERROR_VALUE.match(text):
            table.faults[number, column] = FAILED_FORMULA
        elif quoted := _TEXT_AS_FORMULA.fullmatch(text):
            row[column - 1] = quoted[1]
        elif _UNWORKED_FORMULA.fullmatch(text[:_LONGEST_FORMULA]):
            table.faults[number, column] = "is a formula: save its result instead, or put `'` before it if it is text"


def _csv_error(error: csv.Error, row: Span) -> RulesError:
    if "limit" in str(error):
        problem = f"a cell in this row is over the limit of {csv.field_size_limit():,} characters"
        return error_at(row, problem, "is a closing quote missing?")
    return error_at(row, "the quotes in this row do not pair up", 'within a quoted cell, a quote is written twice: ""')
