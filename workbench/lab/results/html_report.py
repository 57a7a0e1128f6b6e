"""Findings as one web page. Its charts are drawn beforehand, as SVG, so it has no script and asks for no other file.

A card's name may be any text. All such text reaches the page through `_tag`, which escapes it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files

from rulebender.dsl.source import printable
from rulebender.workbench.lab.params import spell_setting
from rulebender.workbench.lab.results.charts import chart_of
from rulebender.workbench.lab.results.drawing import Screen
from rulebender.workbench.lab.results.findings import Findings, Replay
from rulebender.workbench.lab.results.histogram_charts import histogram_charts
from rulebender.workbench.lab.results.tables import Cell, Shown, Table, spell_cell
from rulebender.workbench.lab.statistics.histograms import Histogram
from rulebender.workbench.lab.statistics.intervals import Estimate

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_MOST_ROWS_UNFOLDED = 14
_MOST_COLUMNS_ON_A_PHONE = 3


def page(findings: Findings) -> str:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    head = (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"{_tag('title', findings.question)}<style>{style}</style></head><body><main>"
    )
    return "\n".join([head, *_body(findings), "</main></body></html>\n"])


def _body(findings: Findings) -> Iterator[str]:
    yield _tag("h1", findings.question)
    answer = "".join(_with_code(_tag("p", sentence)) for sentence in findings.answer)
    yield f'<section class="answer">{answer}</section>'
    for caution in findings.cautions:
        yield _with_code(_tag("p", caution, "caution"))
    yield _tag("p", findings.provenance, "note")
    for table in findings.tables:
        if table.rows:
            yield from _table_section(table)
    if findings.histograms:
        yield from _histogram_section(findings.histograms)
    if findings.replays:
        yield from _replay_section(findings.replays)
    if findings.provenance.params:
        yield _settings_section(findings.provenance.params)


def _table_section(table: Table) -> Iterator[str]:
    yield _tag("h2", table.title)
    if table.note:
        yield _tag("p", table.note, "note")
    chart = chart_of(table)
    if chart:
        yield f'<figure class="{Screen.WIDE}">{chart}</figure>'
        yield f'<figure class="{Screen.PHONE}">{chart_of(table, Screen.PHONE)}</figure>'
    if table.shown is not Shown.AS_CHART:
        yield _folded_if_long(table) if chart else _table(table)


def _histogram_section(histograms: Mapping[str, Histogram]) -> Iterator[str]:
    yield '<h2>Spread, by ending</h2><div class="multiples">'
    for chart in histogram_charts(histograms):
        yield f"<figure>{chart}</figure>"
    yield "</div>"


def _replay_section(replays: Sequence[Replay]) -> Iterator[str]:
    yield "<h2>Games to watch</h2><dl>"
    for replay in replays:
        yield f"{_tag('dt', replay.title)}<dd>{_tag('code', replay.command)}</dd>"
    yield "</dl>"


def _settings_section(params: Mapping[str, object]) -> str:
    rows = [(name, spell_setting(value)) for name, value in params.items()]
    table = Table("", ("param", "value"), rows)
    return f"<h2>Settings in force</h2>{_folded_if_long(table)}"


def _folded_if_long(table: Table) -> str:
    if len(table.rows) <= _MOST_ROWS_UNFOLDED:
        return _table(table)
    return f"<details><summary>All {len(table.rows):,} rows</summary>{_table(table)}</details>"


def _table(table: Table) -> str:
    classes = ["number" if table.is_right_aligned(column) else "" for column in range(len(table.columns))]
    head = "".join(_tag("th", name, css_class) for name, css_class in zip(table.columns, classes, strict=True))
    body = "".join(_row(table, index, classes) for index in range(len(table.rows)))
    size = "many" if len(table.columns) > _MOST_COLUMNS_ON_A_PHONE else "few"
    return f'<div class="wide"><table class="{size}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _row(table: Table, index: int, classes: Sequence[str]) -> str:
    contents = [_content(cell) for cell in table.rows[index]]
    opening = "<tr>"
    if index == table.current:
        opening = '<tr class="current">'
        contents[0] += f" {_tag('span', '(as it stands)', 'note')}"
    cells = [
        f'<td class="{css_class}" data-column="{escape(printable(column))}">{content}</td>'
        for content, column, css_class in zip(contents, table.columns, classes, strict=True)
    ]
    return f"{opening}{''.join(cells)}</tr>"


def _content(cell: Cell) -> str:
    if isinstance(cell, Estimate) and cell.games:
        return f"{cell.short} {_tag('span', cell.interval, 'note')}"
    return _with_code(escape(printable(spell_cell(cell))))


def _with_code(html: str) -> str:
    """Names that a terminal shows in backquotes, such as a player's, are set as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html)


def _tag(name: str, text: object, css_class: str = "") -> str:
    opening = f'{name} class="{css_class}"' if css_class else name
    return f"<{opening}>{escape(printable(str(text)))}</{name}>"
