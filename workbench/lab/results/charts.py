"""Charts of a table's estimates, as SVG: intervals in rows, a curve, or a grid."""

import math
from collections.abc import Sequence
from typing import Any, assert_never

import altair as alt
from attrs import frozen

from rulebender.dsl.source import printable
from rulebender.workbench.lab.results.drawing import BLUE, GREY, INK, ORANGE, Screen, chart_from, svg_of
from rulebender.workbench.lab.results.tables import (
    Cell,
    CurveChart,
    GridChart,
    IntervalChart,
    Table,
    grid_headings,
    spell_cell,
)
from rulebender.workbench.lab.statistics.intervals import Estimate, Unit

_SIDE_COLOURS = [BLUE, GREY, ORANGE]  # clearly above a mark, not clearly apart from it, and clearly below
_SIDE_SHADES = ["#9cc2ec", "#f0f1f3", "#f3bd8c"]
_MOST_INTERVALS = 150
_MOST_LABELS_ON_A_CURVE = {Screen.WIDE: 12, Screen.PHONE: 6}
_PADDING = 0.08  # of an axis, at each end
_CURRENT = "as it stands"


@frozen
class _Point:
    """A row of a table, and its estimate in the charted column."""

    row: Sequence[Cell]
    estimate: Estimate
    is_current: bool

    def datum(self, **more: object) -> dict[str, object]:
        estimate = self.estimate
        return {**more, "value": estimate.value, "low": estimate.low, "high": estimate.high, "text": estimate.short}


def chart_of(table: Table, screen: Screen = Screen.WIDE) -> str | None:
    """It is None if the table has no chart, or nothing that can be drawn."""
    chart = table.chart
    if not chart:
        return None
    points = _points(table, chart.column)
    if not points:
        return None
    match chart:
        case IntervalChart():
            return svg_of(_intervals(points, table.columns, chart, screen))
        case CurveChart():
            return svg_of(_curve(points, table.columns, chart, screen))
        case GridChart():
            return svg_of(_grid(points, table.columns, chart, screen))
        case _:
            assert_never(chart)


def _points(table: Table, column: str) -> list[_Point]:
    charted = table.columns.index(column)
    points = []
    for index, row in enumerate(table.rows):
        cell = row[charted]
        if isinstance(cell, Estimate) and all(map(math.isfinite, (cell.value, cell.low, cell.high))):
            points.append(_Point(row, cell, is_current=index == table.current))
    return points


# ---------------------------------------------------------------- intervals in rows


def _intervals(all_points: Sequence[_Point], columns: Sequence[str], chart: IntervalChart, screen: Screen) -> Any:
    """On a phone there is no room beside a row for its label, which then goes above it."""
    points = all_points[:_MOST_INTERVALS]
    data = []
    for point in points:
        label = _label(point, columns[: chart.label_columns])
        data.append(point.datum(label=label, side=_side(point, columns, chart.mark, chart.judged_by)))
    is_wide = screen is Screen.WIDE
    width = 520 if is_wide else 290
    labels = alt.Axis(labelLimit=340, labelPadding=24) if is_wide else None
    base = chart_from(data).encode(y=alt.Y("label:N", sort=None, title=None, axis=labels))
    axis = _value_axis(points[0].estimate.unit, chart.column, ticks=8 if is_wide else 4)
    x = alt.X("low:Q", axis=axis, scale=_value_scale(points, 0 if chart.mark is None else chart.mark))

    layers = []
    colour: Any = alt.value(BLUE)
    if chart.mark is not None:
        colour = _side_legend(chart.mark_name, _SIDE_COLOURS, screen)
        layers.append(chart_from([{"at": chart.mark}]).mark_rule(strokeDash=[4, 3], color=GREY).encode(x="at:Q"))
    drop = 5 if is_wide else 12
    layers += [
        base.mark_rule(strokeWidth=2, yOffset=drop).encode(x=x, x2="high:Q", color=colour),
        base.mark_circle(size=70, opacity=1, yOffset=drop).encode(x="value:Q", color=colour),
        base.mark_text(dy=drop - 12, color=INK).encode(x="value:Q", text="text:N"),
    ]
    if not is_wide:
        above = base.mark_text(align="left", dy=-15, color=INK, fontWeight="bold", limit=width)
        layers.append(above.encode(x=alt.value(0), text="label:N"))
    drawn = alt.layer(*layers).properties(width=width, height=(32 if is_wide else 50) * len(points))
    if len(points) < len(all_points):
        return drawn.properties(title=f"The first {len(points)} of {len(all_points):,} rows")
    return drawn


def _label(point: _Point, columns: Sequence[str]) -> str:
    """A bare number would not say what it is of."""
    parts = []
    for column, cell in zip(columns, point.row, strict=False):
        parts.append(cell if isinstance(cell, str) else f"{column}={spell_cell(cell)}")
    label = printable(", ".join(parts))
    return f"{label} ({_CURRENT})" if point.is_current else label


# ---------------------------------------------------------------- a curve


def _curve(points: Sequence[_Point], columns: Sequence[str], chart: CurveChart, screen: Screen) -> Any:
    data = [point.datum(x=point.row[0]) for point in points]
    whole_numbers = alt.Axis(tickMinStep=1, format="d", tickCount=min(len(points), _MOST_LABELS_ON_A_CURVE[screen]))
    across = alt.Scale(zero=False, nice=False, padding=28)
    x = alt.X("x:Q", title=printable(columns[0]), scale=across, axis=whole_numbers)
    y = alt.Y("low:Q", axis=_value_axis(points[0].estimate.unit, chart.column, ticks=6), scale=_value_scale(points))
    base = chart_from(data).encode(x=x)

    parts = {"estimate": BLUE, "95% interval": "#d3e1f1"}
    current = [point.datum(x=point.row[0]) for point in points if point.is_current]
    if current:
        parts[_CURRENT] = ORANGE
    colours = alt.Scale(domain=list(parts), range=list(parts.values()))

    def colour_of(part: str) -> alt.ColorDatum:
        legend = alt.Legend(orient="top", title=None, symbolType="circle", symbolOpacity=1)
        return alt.ColorDatum(part, scale=colours, legend=legend)

    layers = [
        base.mark_area().encode(y=y, y2="high:Q", color=colour_of("95% interval")),
        base.mark_line(color=BLUE).encode(y="value:Q"),
        base.mark_circle(size=50, opacity=1).encode(y="value:Q", color=colour_of("estimate")),
    ]
    if current:
        marker = chart_from(current).mark_circle(size=150, opacity=1)
        layers.append(marker.encode(x=x, y="value:Q", color=colour_of(_CURRENT)))
    if len(points) <= _MOST_LABELS_ON_A_CURVE[screen]:
        layers.append(base.mark_text(dy=-14, color=INK).encode(y="value:Q", text="text:N"))
    return alt.layer(*layers).properties(width=620 if screen is Screen.WIDE else 270, height=280)


# ---------------------------------------------------------------- a grid


def _grid(points: Sequence[_Point], columns: Sequence[str], chart: GridChart, screen: Screen) -> Any:
    places = []
    data = []
    for point in points:
        down, across = (printable(spell_cell(cell)) for cell in point.row[:2])
        places.append((down, across))
        data.append(point.datum(down=down, across=across, side=_side(point, columns, chart.middle, chart.judged_by)))
    rows, headings = grid_headings(places)
    room = 850 if screen is Screen.WIDE else 250
    cell_width = max(50, min(95, room // len(headings)))
    side_name, top_name = map(printable, columns[:2])
    top_axis = alt.Axis(orient="top", labelAngle=0, labelLimit=cell_width, title=top_name)
    y = alt.Y("down:N", scale=alt.Scale(domain=rows), title=side_name)
    x = alt.X("across:N", scale=alt.Scale(domain=headings), axis=top_axis)
    base = chart_from(data).encode(x=x, y=y)

    layers = [
        base.mark_rect(stroke="white").encode(color=_side_legend(chart.middle_name, _SIDE_SHADES, screen)),
        base.mark_text(color=INK).encode(text="text:N"),
    ]
    current = [datum for datum, point in zip(data, points, strict=True) if point.is_current]
    if current:
        outline = alt.StrokeDatum(
            _CURRENT, scale=alt.Scale(range=[INK]), legend=alt.Legend(orient="bottom", title=None)
        )
        layers.append(chart_from(current).mark_rect(filled=False, strokeWidth=2).encode(x=x, y=y, stroke=outline))
    return alt.layer(*layers).properties(width=cell_width * len(headings), height=38 * len(rows))


# ---------------------------------------------------------------- what they share


def _side(point: _Point, columns: Sequence[str], mark: float | None, judged_by: str | None) -> int:
    """Its place in the legend. Only an interval that stays clear of the mark is on one side of it."""
    estimate = point.estimate
    if judged_by:
        change = point.row[columns.index(judged_by)]
        assert isinstance(change, Estimate)
        estimate = change
        mark = 0
    if mark is None or not estimate.excludes(mark):
        return 1
    return 0 if estimate.low > mark else 2


def _side_legend(mark_name: str, colours: list[str], screen: Screen) -> alt.Color:
    """`mark_name` is the lab's own words, and never a user's."""
    names = [f"clearly above {mark_name}", "not clearly different", f"clearly below {mark_name}"]
    legend = alt.Legend(
        orient="top",
        title=None,
        labelExpr=f"{names!r}[datum.value]",
        labelLimit=300,
        direction="horizontal" if screen is Screen.WIDE else "vertical",
    )
    return alt.Color("side:N", scale=alt.Scale(domain=[0, 1, 2], range=colours), legend=legend)


def _value_scale(points: Sequence[_Point], *also: float) -> alt.Scale:
    """It covers the intervals and `also`, with some room to spare, but no rate that cannot be."""
    low = min([*also, *(point.estimate.low for point in points)])
    high = max([*also, *(point.estimate.high for point in points)])
    room = _PADDING * (high - low) or _PADDING
    low -= room
    high += room
    if points[0].estimate.unit is Unit.RATE:
        low = max(0.0, low)
        high = min(1.0, high)
    return alt.Scale(domain=[low, high], nice=False, zero=False)


def _value_axis(unit: Unit, column: str, ticks: int) -> alt.Axis:
    title = printable(column)
    match unit:
        case Unit.RATE:
            return alt.Axis(format=".3~%", tickCount=ticks, title=title)
        case Unit.POINTS:
            return alt.Axis(labelExpr="format(datum.value * 100, '~g')", tickCount=ticks, title=f"{title}, in points")
        case Unit.NUMBER:
            return alt.Axis(format="~g", tickCount=ticks, title=title)
        case Unit.CHANGE:
            return alt.Axis(format="+~g", tickCount=ticks, title=title)
        case _:
            assert_never(unit)
