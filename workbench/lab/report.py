"""Findings as one page. Its charts are drawn here, as SVG, so the page has no script and asks for no other file."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files

from rulebender.dsl.source import printable
from rulebender.workbench.lab import charts
from rulebender.workbench.lab.arms import spell
from rulebender.workbench.lab.estimates import Estimate
from rulebender.workbench.lab.findings import Cell, Findings, Table, spell_cell

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_OPEN_ROWS = 14


def page(findings: Findings) -> str:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    head = (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"{_tag('title', findings.question)}<style>{style}</style></head><body><main>"
    )
    return "\n".join([head, *_body(findings), "</main></body></html>\n"])


def _tag(name: str, text: object, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escape(printable(str(text)))}</{name}>"


def _body(findings: Findings) -> Iterator[str]:
    yield _tag("h1", findings.question)
    yield f'<section class="answer">{"".join(_tag("p", sentence) for sentence in findings.answer)}</section>'
    yield from (_tag("p", caution, "caution") for caution in findings.cautions)
    yield _tag("p", findings.provenance, "note")
    for table in findings.tables:
        if table.rows:
            yield from _section(table)
    if findings.histograms:
        yield '<h2>Spread, by ending</h2><div class="multiples">'
        yield from (f"<figure>{chart}</figure>" for chart in charts.histograms(findings.histograms))
        yield "</div>"
    if findings.replays:
        yield "<h2>Games to watch</h2><dl>"
        yield from (f"{_tag('dt', title)}<dd>{_tag('code', command)}</dd>" for title, command in findings.replays)
        yield "</dl>"
    settings = [(name, spell(value)) for name, value in findings.provenance.params.items()]
    if settings:
        yield f"<h2>Settings in force</h2>{_folded(Table('', ('param', 'value'), settings))}"


def _section(table: Table) -> Iterator[str]:
    yield _tag("h2", table.title)
    if table.note:
        yield _tag("p", table.note, "note")
    if chart := charts.of_table(table):
        yield f"<figure>{chart}</figure>"
    if table.shown != "chart":
        yield _folded(table) if chart else _table(table)


def _folded(table: Table) -> str:
    if len(table.rows) <= _OPEN_ROWS:
        return _table(table)
    return f"<details><summary>All {len(table.rows):,} rows</summary>{_table(table)}</details>"


def _table(table: Table) -> str:
    styles = ["number" if at and table.is_numeric(at) else "" for at in range(len(table.columns))]
    head = "".join(_tag("th", name, style) for name, style in zip(table.columns, styles, strict=True))
    rows = "".join(f"<tr>{''.join(map(_cell, row, styles))}</tr>" for row in table.rows)
    return f'<div class="wide"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>'


def _cell(cell: Cell, style: str) -> str:
    if isinstance(cell, Estimate) and cell.games:
        return f'<td class="number">{cell.short} {_tag("span", cell.interval, "note")}</td>'
    return _tag("td", spell_cell(cell), style)
