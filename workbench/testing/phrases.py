"""Small phrases that the reports share."""

from collections.abc import Sequence

from rulebender.dsl.diagnostics import either
from rulebender.dsl.program import show
from rulebender.dsl.source import Span
from rulebender.dsl.wording.english import plural
from rulebender.interpreter.rules import Rules

_MOST_PARAMS_NAMED = 3


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def params_in_words(names: Sequence[str]) -> str:
    if len(names) > _MOST_PARAMS_NAMED:
        return counted(len(names), "param")
    return either(names, "and")


def share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    counts = f"{part:,} of {whole:,}"
    if not whole:
        return counts
    per_mille = part * 1000 // whole
    return f"{counts} ({per_mille / 10:g}%)"


def settings_in_words(rules: Rules) -> str:
    settings = []
    for name, value in rules.changed.items():
        shown = "(a drawn deck)" if isinstance(value, tuple) else show(value)
        settings.append(f"{name}={shown}")
    return ", ".join(settings) or "default settings"


def where(span: Span | None) -> dict[str, object]:
    """A place, as the keys of a JSON report."""
    if not span:
        return {"file": None, "line": None}
    return {"file": span.source.name, "line": span.line}
