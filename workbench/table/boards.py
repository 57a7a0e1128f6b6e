"""What is painted on a board: the labels of its columns and rows, and the lines between its regions."""

import re
from collections.abc import Sequence

from attrs import frozen

_PIECE = re.compile(r"\d+|[^\W\d]+|\W+")


@frozen
class Axes:
    columns: list[str]
    rows: list[str]


def axes_of(names: Sequence[str], columns: int) -> Axes | None:
    """Splits the cells' names into the part that tells the column and the part that tells the row.

    So "West C1" is in column "West C" and row "1". There are no axes if the cells have names of their own.
    """
    cells = [_PIECE.findall(name) for name in names]
    if len({len(pieces) for pieces in cells}) > 1:
        return None
    by_column = [cells[column::columns] for column in range(columns)]
    by_row = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    varying = [place for place in range(len(cells[0])) if not _agree(cells, place)]
    of_column = [place for place in varying if all(_agree(line, place) for line in by_column)]
    of_row = [place for place in varying if all(_agree(line, place) for line in by_row)]
    if len(of_column) + len(of_row) < len(varying) or not all(cells):
        return None
    if len(by_row) == 1 or columns == 1:
        return None  # each label would be one cell's name
    return Axes(_labels(by_column, of_column), _labels(by_row, of_row))


def _agree(cells: list[list[str]], place: int) -> bool:
    return len({pieces[place] for pieces in cells}) == 1


def _labels(lines: list[list[list[str]]], places: list[int]) -> list[str]:
    return [" ".join(line[0][place] for place in places) for line in lines]


def border_between(one: Sequence[str], other: Sequence[str]) -> str:
    """Each cell is given by the regions that it lies in, the most important first."""
    if one == other:
        return ""
    return "major" if one[:1] != other[:1] else "minor"
