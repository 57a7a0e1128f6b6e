"""The shape of a grid. Columns and rows count from 0 here, and cells are numbered row by row."""

from string import ascii_lowercase

from rulebender.dsl.program import Grid


def cell_name(grid: Grid, column: int, row: int) -> str:
    """As on a chessboard, if there are letters enough."""
    if grid.columns <= len(ascii_lowercase):
        return f"{ascii_lowercase[column]}{row + 1}"
    return f"{column + 1},{row + 1}"


def neighbours(grid: Grid, column: int, row: int) -> list[int]:
    """The numbers of the cells that are one step away, in order."""
    found = []
    for other_row in _around(row, grid.rows):
        for other_column in _around(column, grid.columns):
            straight_steps = abs(other_column - column) + abs(other_row - row)
            if straight_steps == 1 or (straight_steps == 2 and grid.diagonal):
                found.append(other_row * grid.columns + other_column)
    return found


def _around(index: int, count: int) -> range:
    return range(max(0, index - 1), min(count, index + 2))
