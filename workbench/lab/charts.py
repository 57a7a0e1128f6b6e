"""Charts, as SVG. Users' words go in as data or as titles, never as field names or expressions."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import altair as alt
import vl_convert

from rulebender.dsl.source import printable
from rulebender.workbench.lab.estimates import Estimate, Histogram
from rulebender.workbench.lab.findings import Cell, Curve, Grid, Intervals, Table, spell_cell

_BLUE, _ORANGE, _GREY, _INK = "#1f62b0", "#c2570c", "#8a94a3", "#1c2430"
_SERIES = [_BLUE, "#e08a1e", "#2f9e77", "#b04a8f", "#6fb1e4", "#7a5c3e", _GREY, "#c9b400"]
_MOST_ROWS = 150
_FORMATS = {"rate": ".1~%", "number": "~g", "change": "+~g"}


def of_table(table: Table) -> str | None:
    if not table.chart:
        return None
    at = table.columns.index(table.chart.column)
    found = [(row, cell) for row in table.rows if isinstance(cell := row[at], Estimate) and _is_finite(cell)]
    if not found:
        return None
    match table.chart:
        case Intervals() as chart:
            return _svg(_intervals(found[:_MOST_ROWS], chart))
        case Curve() as chart:
            return _svg(_curve(found, table.columns[0], chart))
        case Grid() as chart:
            return _svg(_grid(found, table.columns, chart))


def _is_finite(estimate: Estimate) -> bool:
    return math.isfinite(estimate.value + estimate.low + estimate.high)


Found = Sequence[tuple[Sequence[Cell], Estimate]]


def _data(rows: Sequence[Mapping[str, object]]) -> Any:
    return {"values": list(rows)}


def _point(estimate: Estimate) -> dict[str, object]:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high, "text": estimate.short}


def _words(*cells: Cell) -> str:
    return printable(", ".join(spell_cell(cell) for cell in cells))


def _intervals(found: Found, chart: Intervals) -> Any:
    """An interval that stays clear of the mark is coloured by its side, and one that holds it is grey."""
    rows = []
    for row, estimate in found:
        colour = _BLUE if chart.mark is None or estimate.low > chart.mark else _GREY
        colour = _ORANGE if chart.mark is not None and estimate.high < chart.mark else colour
        rows.append({"label": _words(*row[: chart.labels]), "colour": colour, **_point(estimate)})
    axis = alt.Axis(format=_FORMATS.get(found[0][1].unit, ""), tickCount=8, title=printable(chart.column))
    if found[0][1].unit == "points":
        title = f"{printable(chart.column)}, in points"
        axis = alt.Axis(labelExpr="format(datum.value * 100, '~g')", tickCount=8, title=title)
    scale = alt.Scale(zero=chart.mark is None, padding=30 if chart.mark is not None else 0)
    base = alt.Chart(_data(rows)).encode(y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=340)))
    colours = alt.Color("colour:N", scale=None)
    layers = [
        base.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", axis=axis, scale=scale), x2="high:Q", color=colours),
        base.mark_circle(size=70, opacity=1).encode(x="value:Q", color=colours),
        base.mark_text(align="left", dx=8, color=_INK).encode(x="high:Q", text="text:N"),
    ]
    if chart.mark is not None:
        layers.insert(0, alt.Chart(_data([{"at": chart.mark}])).mark_rule(strokeDash=[4, 3]).encode(x="at:Q"))
    return alt.layer(*layers).properties(width=520, height=22 * len(rows))


def _curve(found: Found, along: str, chart: Curve) -> Any:
    base = alt.Chart(_data([{"x": row[0], **_point(estimate)} for row, estimate in found])).encode(
        x=alt.X("x:Q", title=printable(along), scale=alt.Scale(zero=False), axis=alt.Axis(tickMinStep=1, format="d"))
    )
    axis = alt.Axis(format=_FORMATS[found[0][1].unit], tickCount=6, title=printable(chart.column))
    band = base.mark_area(opacity=0.18, color=_BLUE).encode(
        y=alt.Y("low:Q", axis=axis, scale=alt.Scale(zero=False)), y2="high:Q"
    )
    line = base.mark_line(color=_BLUE, point=alt.OverlayMarkDef(color=_BLUE, size=50)).encode(y="value:Q")
    return alt.layer(band, line).properties(width=620, height=280)


def _grid(found: Found, columns: Sequence[str], chart: Grid) -> Any:
    rows = [{"down": _words(row[0]), "across": _words(row[1]), **_point(estimate)} for row, estimate in found]
    down, across = (list(dict.fromkeys(str(row[side]) for row in rows)) for side in ("down", "across"))
    across = down if set(down) == set(across) else across
    reach = max(abs(estimate.value - chart.middle) for _, estimate in found) or 1
    base = alt.Chart(_data(rows)).encode(
        y=alt.Y("down:N", scale=alt.Scale(domain=down), title=printable(columns[0])),
        x=alt.X(
            "across:N",
            scale=alt.Scale(domain=across),
            axis=alt.Axis(orient="top", labelAngle=0, labelLimit=90, title=printable(columns[1])),
        ),
    )
    shades = alt.Scale(
        domain=[chart.middle - reach, chart.middle, chart.middle + reach],
        range=["#f0a868", "#f4f4f4", "#7fb0e6"],
        interpolate="rgb",
    )
    cells = base.mark_rect(stroke="white").encode(color=alt.Color("value:Q", scale=shades, legend=None))
    labels = base.mark_text(color=_INK).encode(text="text:N")
    return alt.layer(cells, labels).properties(width=min(95, 850 // len(across)) * len(across), height=38 * len(down))


def histograms(spreads: Mapping[str, Histogram]) -> Iterator[str]:
    groups = sorted({group for spread in spreads.values() for _, group in spread.counts})
    colours = alt.Scale(domain=groups, range=_SERIES)
    for name, spread in spreads.items():
        rows, stacked = [], dict.fromkeys((start for start, _ in spread.counts), 0)
        for (start, group), count in sorted(spread.counts.items()):
            left, right = start - 0.5 + 0.05 * spread.width, start - 0.5 + 0.95 * spread.width
            base, stacked[start] = stacked[start], stacked[start] + count
            rows.append({"left": left, "right": right, "ending": group, "base": base, "top": stacked[start]})
        whole = alt.Axis(tickMinStep=1, format="d", grid=False, tickCount=min(8, len(stacked) + 1))
        chart = alt.Chart(_data(rows)).mark_rect()
        yield _svg(
            chart.encode(
                x=alt.X("left:Q", title=printable(name), scale=alt.Scale(zero=False, nice=False), axis=whole),
                x2="right:Q",
                y=alt.Y("top:Q", title="games", axis=alt.Axis(tickCount=4, tickMinStep=1, format=",d")),
                y2="base:Q",
                color=alt.Color("ending:N", scale=colours, legend=alt.Legend(orient="top", title=None, columns=3)),
            ).properties(width=390, height=150)
        )


def _svg(chart: Any) -> str:
    styled = (
        chart.configure(font="Liberation Sans, Arial, Helvetica, sans-serif")
        .configure_axis(labelFontSize=12, titleFontSize=12, titleFontWeight="normal", gridColor="#e8ecf0")
        .configure_axisY(ticks=False, domain=False, labelPadding=8)
        .configure_text(fontSize=12)
        .configure_legend(labelFontSize=12)
        .configure_view(stroke=None)
    )
    return vl_convert.vegalite_to_svg(json.dumps(styled.to_dict(validate=False)), allowed_base_urls=[])
