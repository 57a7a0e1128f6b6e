"""What all charts share. Altair describes each one, and vl-convert draws it, with no browser and no network.

Users' words go in as data or as titles, never as field names or expressions, which Vega would interpret.
"""

import json
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

import altair as alt
import vl_convert

BLUE = "#1f62b0"
ORANGE = "#c2570c"
GREY = "#8a94a3"
INK = "#1c2430"


class Screen(StrEnum):
    """A report has each chart drawn for both, since a wide one that is shrunk to fit a phone cannot be read."""

    WIDE = "desktop"
    PHONE = "phone"


def chart_from(data: Sequence[Mapping[str, object]]) -> Any:
    inline: Any = {"values": list(data)}
    return alt.Chart(inline)


def svg_of(chart: Any) -> str:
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
