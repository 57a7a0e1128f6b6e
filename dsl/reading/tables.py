"""A spreadsheet's cells as text, however it was saved."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from attrs import field, frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, RulesError
from rulebender.dsl.source import Source, Span, decode, loosely, printable

NAME_HEADINGS = ("name", "card_name")
_ROWS_ABOVE_HEADINGS = 50
_INVISIBLE = re.compile("[\x00\u200b\u2060\ufeff\u00ad]")


@frozen
class Table:
    """`rows` has those that are not empty, by the numbers that a spreadsheet shows.

    `faults` explains, by row and column, the cells that hold no usable value.
    """

    path: str
    name: str
    rows: dict[int, list[str]]
    faults: dict[tuple[int, int], str] = field(factory=dict)

    def span(self, row: int, column: int, text: str) -> Span:
        return Span(Source(self.path, self.name, text, (row, column)), 0, len(text))

    def heading_row(self) -> int | None:
        """The first with a `name` column. A title that is only that word gives way to a row with more."""
        named = [number for number, row in islice(self.rows.items(), _ROWS_ABOVE_HEADINGS) if _has_names(row)]
        return next((number for number in named if sum(map(bool, self.rows[number])) > 1), next(iter(named), None))


def as_name(typed: str) -> str:
    """A heading or a member as a script would spell it: `Hit Points` is `hit_points`."""
    return re.sub(r"[\s_-]+", "_", loosely(typed))


def _has_names(row: list[str]) -> bool:
    return any(as_name(cell) in NAME_HEADINGS for cell in row if len(cell) < 20)


def tidy(cells: Iterable[str]) -> list[str]:
    """Without stray spaces and empty cells at the end. A cell of several lines keeps the indentation of its first."""
    row = [printable(_INVISIBLE.sub("", cell).replace("\v", "\n")).rstrip() for cell in cells]
    while row and not row[-1]:
        row.pop()
    return [cell if "\n" in cell else cell.lstrip() for cell in row]


def read_tables(path: str, name: str, content: bytes, where: Span | None) -> list[Table]:
    """One table for a text file, and one for each tab of a workbook."""
    if content.startswith(b"PK\x03\x04"):
        from rulebender.dsl.reading.workbooks import read_workbook

        return read_workbook(path, name, content, where)
    if content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b")):
        problem = f"`{name}` is not a spreadsheet that can be read"
        raise RulesError([Diagnostic(where, problem, "save it as CSV, or as xlsx with no password")])
    text = decode(content).rstrip("\x1a")
    table = Table(path, name, {})
    separator = max(",;\t|", key=lambda separator: _width(text, separator))
    try:
        _fill(table, text, separator)
    except RulesError:
        # People who line up their columns leave spaces after a closing quote.
        table.rows.clear()
        _fill(table, re.sub(rf'(?m)" +(?={re.escape(separator)}|$)', '"', text), separator)
    return [table]


def _records(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _width(text: str, separator: str) -> tuple[bool, int]:
    """How well a separator suits: whether it gives a `name` column, and how many columns."""
    widths = [(False, 0)]
    with suppress(csv.Error):
        for row in islice(filter(any, _records(text, separator, False)), _ROWS_ABOVE_HEADINGS):
            widths.append((_has_names(tidy(row)), len(row)))
    return max(widths)


def _fill(table: Table, text: str, separator: str) -> None:
    # A spreadsheet obeys a first line of `sep=;` and does not count it.
    text = re.sub(r'\A"?sep=."?\n', "", text)
    number = 0
    try:
        for number, record in enumerate(_records(text, separator, True), 1):
            if row := any(record) and tidy(record):
                table.rows[number] = row
            if len(table.rows) > limits.DESIGNS:
                problem = f"this sheet is over the limit of {limits.DESIGNS:,} designs"
                raise RulesError([Diagnostic(table.span(number, 1, ""), problem)])
    except csv.Error as error:
        problem, hint = "the quotes in this row do not pair up", 'within a quoted cell, a quote is written twice: ""'
        if "limit" in str(error):
            problem = f"a cell in this row is over the limit of {csv.field_size_limit():,} characters"
            hint = "is a closing quote missing?"
        raise RulesError([Diagnostic(table.span(number + 1, 1, ""), problem, hint)]) from None
