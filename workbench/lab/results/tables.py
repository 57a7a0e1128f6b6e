"""A table of results, and the chart that goes with it. The terminal, the report and pandas each lay it out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

from attrs import frozen

from rulebender.workbench.extras import require
from rulebender.workbench.lab.statistics.intervals import Estimate

if TYPE_CHECKING:
    import pandas

# A float is a share, and is shown as a percentage.
Cell = str | int | float | Fraction | Estimate | None

_Heading = TypeVar("_Heading", bound=Cell)


@frozen
class IntervalChart:
    """One column's estimates, a row each, against a line at `mark`. The first few columns label the rows.

    A row is coloured if its interval is clear of the mark, or if the change in the column `judged_by` is clear of 0.
    """

    column: str
    mark: float | None = None
    label_columns: int = 1
    mark_name: str = "0"
    judged_by: str | None = None


@frozen
class CurveChart:
    """One column's estimates, along the numbers in the first column."""

    column: str


@frozen
class GridChart:
    """One column's estimates, with the first column down the side and the second along the top.

    A cell is shaded if its interval is clear of `middle`, or if the change in the column `judged_by` is clear of 0.
    """

    column: str
    middle: float = 0.5
    middle_name: str = "an even share"
    judged_by: str | None = None


Chart = IntervalChart | CurveChart | GridChart


class Shown(StrEnum):
    EVERYWHERE = "everywhere"
    IN_REPORT = "report"
    AS_CHART = "chart"  # in the report, and without its rows


@frozen
class Table:
    """`current` is the index of the row that is the game as it stands, if one is."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    chart: Chart | None = None
    note: str = ""
    shown: Shown = Shown.EVERYWHERE
    current: int | None = None

    def is_right_aligned(self, column: int) -> bool:
        """Numbers are, except in the first column, which names the rows."""
        if column == 0:
            return False
        return any(isinstance(row[column], int | float | Fraction | Estimate) for row in self.rows)

    def to_pandas(self) -> pandas.DataFrame:
        """An estimate becomes three columns: `name`, `name_low` and `name_high`."""
        require("lab", "pandas")
        import pandas

        if not self.rows:
            return pandas.DataFrame([], columns=list(self.columns))
        return pandas.DataFrame([self._flattened(row) for row in self.rows])

    def _flattened(self, row: Sequence[Cell]) -> dict[str, object]:
        flat: dict[str, object] = {}
        for name, cell in zip(self.columns, row, strict=True):
            if isinstance(cell, Estimate):
                flat[name] = cell.value
                flat[f"{name}_low"] = cell.low
                flat[f"{name}_high"] = cell.high
            else:
                flat[name] = cell
        return flat


def grid_headings(places: Iterable[tuple[_Heading, _Heading]]) -> tuple[list[_Heading], list[_Heading]]:
    """The headings down the side of a grid and along its top. If both have the same, they come in the same order."""
    places = list(places)
    down = list(dict.fromkeys(side for side, _ in places))
    across = list(dict.fromkeys(top for _, top in places))
    if set(down) == set(across):
        return down, down
    return down, across


def spell_cell(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case Estimate(games=0):
            return "no games"
        case bool():
            return str(cell).lower()
        case int():
            return f"{cell:,}"
        case float():
            return spell_share(cell)
        case _:
            return str(cell)


def spell_share(share: float) -> str:
    """A whole percentage, which is 0% or 100% only if it is just that."""
    if 0 < share < 0.01:
        return "<1%"
    if 0.99 < share < 1:
        return ">99%"
    return f"{share:.0%}"


def yes_or_no(is_so: bool) -> str:
    return "yes" if is_so else "no"
