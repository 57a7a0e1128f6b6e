"""Charts of how numbers are spread over the games, as SVG. They are small enough for a phone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import altair as alt

from rulebender.dsl.source import printable
from rulebender.workbench.lab.results.drawing import BLUE, GREY, chart_from, svg_of
from rulebender.workbench.lab.statistics.histograms import Histogram

_ENDING_COLOURS = [BLUE, "#e08a1e", "#2f9e77", "#b04a8f", "#6fb1e4", "#7a5c3e", GREY, "#c9b400"]
_WIDTH = 280


def histogram_charts(histograms: Mapping[str, Histogram]) -> Iterator[str]:
    """A chart for each, in all of which an ending has the same colour."""
    endings: set[str] = set()
    for histogram in histograms.values():
        endings.update(printable(bin_.ending) for bin_ in histogram.counts)
    colours = alt.Scale(domain=sorted(endings), range=_ENDING_COLOURS)
    for name, histogram in histograms.items():
        yield svg_of(_histogram(name, histogram, colours))


def _histogram(name: str, histogram: Histogram, colours: alt.Scale) -> Any:
    bars = []
    heights: Counter[int] = Counter()  # of the stack so far, in each bin
    for (start, ending), count in sorted(histogram.counts.items()):
        # A bar is centred on its whole numbers, with a thin gap on each side.
        left = start - 0.5 + 0.05 * histogram.width
        right = start - 0.5 + 0.95 * histogram.width
        base = heights[start]
        heights[start] += count
        bars.append({"left": left, "right": right, "ending": printable(ending), "base": base, "top": heights[start]})
    ticks = min(7, len(heights) + 1)
    whole_numbers = alt.Axis(tickMinStep=1, format="d", grid=False, tickCount=ticks, titleLimit=_WIDTH)
    legend = alt.Legend(orient="top", title=None, direction="vertical", labelLimit=_WIDTH - 20)
    rectangles = chart_from(bars).mark_rect()
    return rectangles.encode(
        x=alt.X("left:Q", title=printable(name), scale=alt.Scale(zero=False, nice=False), axis=whole_numbers),
        x2="right:Q",
        y=alt.Y("top:Q", title="games", axis=alt.Axis(tickCount=4, tickMinStep=1, format=",d")),
        y2="base:Q",
        color=alt.Color("ending:N", scale=colours, legend=legend),
    ).properties(width=_WIDTH, height=150)
