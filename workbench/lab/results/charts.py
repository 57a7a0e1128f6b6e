"""Charts, as SVG. Altair describes each one, and vl-convert draws it, with no browser and no network.

Users' words go in as data or as titles, never as field names or expressions, which Vega would interpret.
"""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, assert_never

import altair as alt
import vl_convert
from attrs import frozen

from rulebender.dsl.source import printable
from rulebender.workbench.lab.results.tables import (
    Cell,
    CurveChart,
    GridChart,
    IntervalChart,
    Table,
    grid_headings,
    spell_cell,
)
from rulebender.workbench.lab.statistics.histograms import Histogram
from rulebender.workbench.lab.statistics.intervals import Estimate, Unit

_BLUE = "#1f62b0"
_ORANGE = "#c2570c"
_GREY = "#8a94a3"
_INK = "#1c2430"
_ENDING_COLOURS = [_BLUE, "#e08a1e", "#2f9e77", "#b04a8f", "#6fb1e4", "#7a5c3e", _GREY, "#c9b400"]
_GRID_SHADES = ["#f0a868", "#f4f4f4", "#7fb0e6"]  # below the middle, at it, and above it
_MOST_INTERVALS = 150


@frozen
class _Point:
    """A row of a table, and its estimate in the charted column."""

    row: Sequence[Cell]
    estimate: Estimate

    def datum(self, **more: object) -> dict[str, object]:
        estimate = self.estimate
        return {**more, "value": estimate.value, "low": estimate.low, "high": estimate.high, "text": estimate.short}


def chart_of(table: Table) -> str | None:
    """It is None if the table has no chart, or nothing that can be drawn."""
    chart = table.chart
    if not chart:
        return None
    points = _points(table, chart.column)
    if not points:
        return None
    match chart:
        case IntervalChart():
            return _svg(_intervals(points[:_MOST_INTERVALS], chart))
        case CurveChart():
            return _svg(_curve(points, table.columns, chart))
        case GridChart():
            return _svg(_grid(points, table.columns, chart))
        case _:
            assert_never(chart)


def histogram_charts(histograms: Mapping[str, Histogram]) -> Iterator[str]:
    """A chart for each, in all of which an ending has the same colour."""
    endings: set[str] = set()
    for histogram in histograms.values():
        endings.update(bin_.ending for bin_ in histogram.counts)
    colours = alt.Scale(domain=sorted(endings), range=_ENDING_COLOURS)
    for name, histogram in histograms.items():
        yield _svg(_histogram(name, histogram, colours))


def _points(table: Table, column: str) -> list[_Point]:
    charted = table.columns.index(column)
    points = []
    for row in table.rows:
        cell = row[charted]
        if isinstance(cell, Estimate) and all(map(math.isfinite, (cell.value, cell.low, cell.high))):
            points.append(_Point(row, cell))
    return points


# ---------------------------------------------------------------- the sorts of chart


def _intervals(points: Sequence[_Point], chart: IntervalChart) -> Any:
    data = []
    for point in points:
        label = _words(*point.row[: chart.label_columns])
        data.append(point.datum(label=label, colour=_colour(point.estimate, chart.mark)))
    base = _chart(data).encode(y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=340)))
    axis = _value_axis(points[0].estimate.unit, chart.column, ticks=8)
    colour = alt.Color("colour:N", scale=None)
    layers = []
    if chart.mark is None:
        scale = alt.Scale(zero=True, padding=0)
    else:
        scale = alt.Scale(zero=False, padding=30)
        layers.append(_chart([{"at": chart.mark}]).mark_rule(strokeDash=[4, 3]).encode(x="at:Q"))
    layers += [
        base.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", axis=axis, scale=scale), x2="high:Q", color=colour),
        base.mark_circle(size=70, opacity=1).encode(x="value:Q", color=colour),
        base.mark_text(align="left", dx=8, color=_INK).encode(x="high:Q", text="text:N"),
    ]
    return alt.layer(*layers).properties(width=520, height=22 * len(points))


def _colour(estimate: Estimate, mark: float | None) -> str:
    """An interval that stays clear of the mark is coloured by its side, and one that holds it is grey."""
    if mark is None or estimate.low > mark:
        return _BLUE
    if estimate.high < mark:
        return _ORANGE
    return _GREY


def _curve(points: Sequence[_Point], columns: Sequence[str], chart: CurveChart) -> Any:
    data = [point.datum(x=point.row[0]) for point in points]
    whole_numbers = alt.Axis(tickMinStep=1, format="d")
    x = alt.X("x:Q", title=printable(columns[0]), scale=alt.Scale(zero=False), axis=whole_numbers)
    y = alt.Y("low:Q", axis=_value_axis(points[0].estimate.unit, chart.column, ticks=6), scale=alt.Scale(zero=False))
    base = _chart(data).encode(x=x)
    band = base.mark_area(opacity=0.18, color=_BLUE).encode(y=y, y2="high:Q")
    line = base.mark_line(color=_BLUE, point=alt.OverlayMarkDef(color=_BLUE, size=50)).encode(y="value:Q")
    return alt.layer(band, line).properties(width=620, height=280)


def _grid(points: Sequence[_Point], columns: Sequence[str], chart: GridChart) -> Any:
    places = []
    data = []
    for point in points:
        side, top = map(_words, point.row[:2])
        places.append((side, top))
        data.append(point.datum(down=side, across=top))
    down, across = grid_headings(places)
    side_name, top_name = map(printable, columns[:2])
    top_axis = alt.Axis(orient="top", labelAngle=0, labelLimit=90, title=top_name)
    base = _chart(data).encode(
        y=alt.Y("down:N", scale=alt.Scale(domain=down), title=side_name),
        x=alt.X("across:N", scale=alt.Scale(domain=across), axis=top_axis),
    )
    middle = chart.middle
    reach = max(abs(point.estimate.value - middle) for point in points) or 1
    shades = alt.Scale(domain=[middle - reach, middle, middle + reach], range=_GRID_SHADES, interpolate="rgb")
    cells = base.mark_rect(stroke="white").encode(color=alt.Color("value:Q", scale=shades, legend=None))
    labels = base.mark_text(color=_INK).encode(text="text:N")
    cell_width = min(95, 850 // len(across))
    return alt.layer(cells, labels).properties(width=cell_width * len(across), height=38 * len(down))


def _histogram(name: str, histogram: Histogram, colours: alt.Scale) -> Any:
    bars = []
    heights: Counter[int] = Counter()  # of the stack so far, in each bin
    for (start, ending), count in sorted(histogram.counts.items()):
        # A bar is centred on its whole numbers, with a thin gap on each side.
        left = start - 0.5 + 0.05 * histogram.width
        right = start - 0.5 + 0.95 * histogram.width
        base = heights[start]
        heights[start] += count
        bars.append({"left": left, "right": right, "ending": ending, "base": base, "top": heights[start]})
    whole_numbers = alt.Axis(tickMinStep=1, format="d", grid=False, tickCount=min(8, len(heights) + 1))
    rectangles = _chart(bars).mark_rect()
    return rectangles.encode(
        x=alt.X("left:Q", title=printable(name), scale=alt.Scale(zero=False, nice=False), axis=whole_numbers),
        x2="right:Q",
        y=alt.Y("top:Q", title="games", axis=alt.Axis(tickCount=4, tickMinStep=1, format=",d")),
        y2="base:Q",
        color=alt.Color("ending:N", scale=colours, legend=alt.Legend(orient="top", title=None, columns=3)),
    ).properties(width=390, height=150)


# ---------------------------------------------------------------- what they share


def _chart(data: Sequence[Mapping[str, object]]) -> Any:
    inline: Any = {"values": list(data)}
    return alt.Chart(inline)


def _words(*cells: Cell) -> str:
    return printable(", ".join(spell_cell(cell) for cell in cells))


def _value_axis(unit: Unit, column: str, ticks: int) -> alt.Axis:
    title = printable(column)
    match unit:
        case Unit.RATE:
            return alt.Axis(format=".1~%", tickCount=ticks, title=title)
        case Unit.POINTS:
            return alt.Axis(labelExpr="format(datum.value * 100, '~g')", tickCount=ticks, title=f"{title}, in points")
        case Unit.NUMBER:
            return alt.Axis(format="~g", tickCount=ticks, title=title)
        case Unit.CHANGE:
            return alt.Axis(format="+~g", tickCount=ticks, title=title)
        case _:
            assert_never(unit)


def _svg(chart: Any) -> str:
    styled = (
        chart.configure(font="Liberation Sans, Arial, Helvetica, sans-serif")
        .configure_axis(labelFontSize=12, titleFontSize=12, titleFontWeight="normal", gridColor="#e8ecf0")
        .configure_axisY(ticks=False, domain=False, labelPadding=8)
        .configure_text(fontSize=12)
        .configure_legend(labelFontSize=12)
        .configure_view(stroke=None)
    )
    specification = json.dumps(styled.to_dict(validate=False))
    return vl_convert.vegalite_to_svg(specification, allowed_base_urls=[])
