"""Lines of script, as the designer's explanations quote them."""

from __future__ import annotations

from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.source import Span
from rulebender.interpreter.history import events as e
from rulebender.interpreter.rules import Rules
from rulebender.workbench.table.artwork import Json

_LONGEST_LINE = 240


def quoted(rules: Rules, file: str, line: int) -> Json:
    sources = (source for source in (*rules.program.sources, prelude()) if source.name == file)
    code = next((source.line(line) for source in sources), "")
    return {"place": f"{file}:{line}", "code": code.strip()[:_LONGEST_LINE]}


def quoted_span(rules: Rules, span: Span) -> Json:
    return quoted(rules, span.source.name, span.line)


def in_scripts(cause: e.Cause | None) -> list[e.Cause]:
    """The links of a cause, innermost first, but for those of the prelude. A seat's log has none."""
    return [link for link in cause.chain() if link.file] if cause else []


def card_name(source: e.Mention | None) -> str | None:
    return source.name if source and source.kind != "Game" else None
