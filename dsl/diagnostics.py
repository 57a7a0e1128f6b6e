"""Errors and warnings, as their author sees them."""

import difflib
import os
import re
from collections.abc import Iterable
from enum import StrEnum
from itertools import islice
from pathlib import Path

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.source import Span, printable

_WIDTH = 160
BUNDLED = Path(__file__).resolve().parent.parent / "rules"
_BUNDLED = os.path.join(BUNDLED, "")


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@frozen
class Diagnostic:
    span: Span | None
    message: str
    hint: str = ""
    severity: Severity = Severity.ERROR

    def __str__(self) -> str:
        span = self.span
        if span is None:
            return printable(f"{self.severity}: {self.message}" + (f"; {self.hint}" if self.hint else ""))
        line, column = span.source.locate(span.start)
        skip = max(0, column - _WIDTH // 2) if column > _WIDTH else 0
        shown = span.source.line(line)[skip : skip + _WIDTH * 2]
        before = shown[: column - 1 - skip]
        carets = "^" * max(1, min(span.end - span.start, len(shown) - len(before)))
        margin = f"  {span.line} | "
        return printable(
            f"{place(span)}: {self.severity}: {self.message}\n"
            f"{margin}{shown.expandtabs(4)}\n"
            f"{'| ':>{len(margin)}}{' ' * len(before.expandtabs(4))}{carets} {self.hint}".rstrip()
        )


def nearby(path: str) -> str:
    """The path from the working folder, if it lies within it. A bundled game's starts at the game's own folder."""
    path, here = os.path.normpath(path), os.getcwd()
    bundled = path.startswith(_BUNDLED) and os.path.join(here, "rules", "") != _BUNDLED
    return path.removeprefix(_BUNDLED if bundled else os.path.join(here, ""))


def place(span: Span) -> str:
    return f"{nearby(span.source.path)}:{span.line}:{span.column}"


class RulesError(Exception):
    """The rules, a file that they use, or their settings are at fault."""

    def __init__(self, diagnostics: Iterable[Diagnostic] | str) -> None:
        self.diagnostics = (Diagnostic(None, diagnostics),) if isinstance(diagnostics, str) else tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        shown = [str(diagnostic) for diagnostic in self.diagnostics[: limits.ERRORS]]
        more = len(self.diagnostics) - len(shown)
        return "\n".join([*shown, f"... and {more} more"] if more else shown)


class Problems:
    """Collects diagnostics, so that one run reports them all."""

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []

    def error(self, span: Span | None, message: str, hint: str = "") -> None:
        self.found.append(Diagnostic(span, message, hint))

    def unknown(self, span: Span | None, message: str, name: str, known: Iterable[str], otherwise: str = "") -> None:
        """An error with the nearest known name; the search is slow, so it is skipped for errors that go unshown."""
        self.error(span, message, (did_you_mean(name, known) or otherwise) if len(self.found) < limits.ERRORS else "")

    def in_order(self) -> list[Diagnostic]:
        def key(found: Diagnostic) -> tuple[str, int, int]:
            return (found.span.source.path, found.span.line, found.span.column) if found.span else ("", 0, 0)

        return sorted(dict.fromkeys(self.found), key=key)

    def raise_any(self) -> None:
        if self.found:
            raise RulesError(self.in_order())


def did_you_mean(name: str, known: Iterable[str]) -> str:
    # Of two that differ only in case, the one that starts like the name is kept.
    candidates = sorted(islice(known, 2_000), key=lambda candidate: candidate[:1].isupper() == name[:1].isupper())
    folded = {candidate.casefold()[:80]: candidate for candidate in candidates if candidate != name}
    near = difflib.get_close_matches(name.casefold()[:80], folded, n=1, cutoff=0.65)
    return f"did you mean `{folded[near[0]]}`?" if near else ""


def a_or_an(noun: str) -> str:
    return f"{'an' if re.match('(?i)(?!uni|us[eu]|ut|eu|one)[aeiou]', noun) else 'a'} {noun}"


def either(words: Iterable[str], joint: str = "or") -> str:
    """`a`, `a or b`, `a, b or c`."""
    *rest, last = list(words) or [""]
    return f"{', '.join(rest)} {joint} {last}" if rest else last
