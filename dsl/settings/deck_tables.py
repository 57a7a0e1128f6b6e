"""A deck list that is a table: a column of names, a column of counts, and any others, which are passed over."""

import re
from collections.abc import Iterator

from rulebender.dsl.diagnostics import Problems, RulesError
from rulebender.dsl.reading.tables import COUNT_HEADINGS, NAME_HEADINGS, Table, as_name, read_table
from rulebender.dsl.settings.deck_lines import SIDE_HEADINGS, Reading, is_remark
from rulebender.dsl.source import Source, Span, loosely

_NAME_HEADINGS = (*NAME_HEADINGS, "card")
_COUNT_HEADINGS = (*COUNT_HEADINGS, "copies", "amount")
# A sideboard shows by a word in a column of the first sort, or by a mark in one of the second.
_PART_HEADINGS = ("board", "section", "category", "part", "zone")
_SIDE_FLAG_HEADINGS = ("sideboard", "is_sideboard", "maybeboard")
_NO_MARK = ("", "0", "no", "false")
_COUNT = re.compile(r"[0-9]{1,9}(\.[0-9]{1,2}|\.[0-9]+(?=e))?(e\+?0?[0-9])?")


class DeckTable:
    def __init__(self, table: Table, heading_row: int) -> None:
        self._table = table
        self._heading_row = heading_row
        self._headings = [as_name(heading) for heading in table.rows[heading_row]]

    @classmethod
    def of(cls, source: Source) -> "DeckTable | None":
        """None unless it has headings for names and counts."""
        try:
            table = read_table(source, _NAME_HEADINGS)
        except RulesError:
            return None
        row = table.heading_row(_NAME_HEADINGS)
        if row and any(as_name(heading) in _COUNT_HEADINGS for heading in table.rows[row]):
            return cls(table, row)
        return None

    def entries(self, problems: Problems) -> Iterator[tuple[Span, Reading]]:
        """What each row says, with the cell that has its name."""
        for number, row in self._table.rows.items():
            is_heading = number <= self._heading_row or row == self._table.rows[self._heading_row]
            if is_heading or is_remark(row[0]):
                continue
            name = self._cell(number, _NAME_HEADINGS)
            count = self._cell(number, _COUNT_HEADINGS)
            copies = _whole_number(count.text)
            if not name.text:
                problems.error(name, "this row has no name")
            elif copies is None:
                problems.error(count, f'the count of "{name.text[:80]}" is not a whole number', "write 0 for none")
            else:
                yield name, Reading(copies, name.text, self._is_aside(row))

    def _cell(self, number: int, headings: tuple[str, ...]) -> Span:
        """The row's cell under the first of these headings that the table has."""
        index = next(self._headings.index(heading) for heading in headings if heading in self._headings)
        row = self._table.rows[number]
        return self._table.span(number, index + 1, row[index] if index < len(row) else "")

    def _is_aside(self, row: list[str]) -> bool:
        for heading, text in zip(self._headings, row, strict=False):
            if heading in _PART_HEADINGS and as_name(text).replace("_", "") in SIDE_HEADINGS:
                return True
            if heading in _SIDE_FLAG_HEADINGS and loosely(text) not in _NO_MARK:
                return True
        return False


def _whole_number(typed: str) -> int | None:
    plain = loosely(typed)
    if _COUNT.fullmatch(plain) and float(plain).is_integer():
        return int(float(plain))
    return None
