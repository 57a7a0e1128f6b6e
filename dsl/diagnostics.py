"""Errors and warnings, as their author sees them.

A diagnostic has a place, a message that says what is wrong, and often a hint that says what to do. It is shown with its
line, and the hint stands beside the marks:

    my_cards.rules:4:11: error: there is no effect named `enter_paly`
      4 |     after enter_paly(self): damage(foe.active, 2)
        |           ^^^^^^^^^^ did you mean `enter_play`?
"""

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

BUNDLED = Path(__file__).resolve().parent.parent / "rules"

_WIDTH = 160  # of a line, beyond which only the part around the error is shown
_MOST_CANDIDATES = 2_000
_MOST_LETTERS_COMPARED = 80
_LEAST_LIKENESS = 0.65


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
        summary = f"{self.severity}: {self.message}"
        if self.span:
            return printable(f"{place(self.span)}: {summary}\n{_marked_line(self.span)} {self.hint}".rstrip())
        if self.hint:
            return printable(f"{summary}; {self.hint}")
        return printable(summary)


def _marked_line(span: Span) -> str:
    """The line on which a span starts, and under it a line that marks the span."""
    line, column = span.source.locate(span.start)
    skipped = column - _WIDTH // 2 if column > _WIDTH else 0
    shown = span.source.line(line)[skipped : skipped + _WIDTH * 2]
    before = shown[: column - 1 - skipped]
    marked = min(span.end - span.start, len(shown) - len(before))
    marks = " " * len(before.expandtabs(4)) + "^" * max(1, marked)
    number = str(span.line)
    return f"  {number} | {shown.expandtabs(4)}\n  {' ' * len(number)} | {marks}"


def nearby(path: str) -> str:
    """The path from the working folder, if it lies within it. A bundled game's starts at the game's own folder."""
    path = os.path.normpath(path)
    here = os.path.join(os.getcwd(), "")
    bundled = os.path.join(BUNDLED, "")
    is_in_checkout = bundled == os.path.join(here, "rules", "")
    if path.startswith(bundled) and not is_in_checkout:
        return path.removeprefix(bundled)
    return path.removeprefix(here)


def place(span: Span) -> str:
    return f"{nearby(span.source.path)}:{span.line}:{span.column}"


class RulesError(Exception):
    """The rules, a file that they use, or their settings are at fault."""

    def __init__(self, diagnostics: Iterable[Diagnostic] | str) -> None:
        if isinstance(diagnostics, str):
            diagnostics = [Diagnostic(None, diagnostics)]
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        lines = [str(diagnostic) for diagnostic in self.diagnostics[: limits.ERRORS]]
        if left_out := len(self.diagnostics) - len(lines):
            lines.append(f"... and {left_out} more")
        return "\n".join(lines)


def error_at(span: Span | None, message: str, hint: str = "") -> RulesError:
    """An exception of one error, for the caller to raise."""
    return RulesError([Diagnostic(span, message, hint)])


class Problems:
    """Collects diagnostics, so that one run reports them all."""

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []

    def error(self, span: Span | None, message: str, hint: str = "") -> None:
        self.found.append(Diagnostic(span, message, hint))

    def unknown(self, span: Span | None, message: str, name: str, known: Iterable[str], otherwise: str = "") -> None:
        """An error whose hint is the nearest known name, or else `otherwise`."""
        hint = ""
        if len(self.found) < limits.ERRORS:  # the search is slow, and later errors are not shown
            hint = did_you_mean(name, known) or otherwise
        self.error(span, message, hint)

    def in_order(self) -> list[Diagnostic]:
        """The diagnostics by file and line, each once."""
        return sorted(dict.fromkeys(self.found), key=_position)

    def raise_any(self) -> None:
        if self.found:
            raise RulesError(self.in_order())


def _position(diagnostic: Diagnostic) -> tuple[str, int, int]:
    span = diagnostic.span
    if not span:
        return "", 0, 0
    return span.source.path, span.line, span.column


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint with the known name that is nearest to this one. It is empty if none is near."""

    def folded(word: str) -> str:
        return word.casefold()[:_MOST_LETTERS_COMPARED]

    def starts_alike(candidate: str) -> bool:
        return candidate[:1].isupper() == name[:1].isupper()

    # Of two that differ only in case, the one that starts like the name comes later, and so is kept.
    candidates = sorted(islice(known, _MOST_CANDIDATES), key=starts_alike)
    by_folded = {folded(candidate): candidate for candidate in candidates if candidate != name}
    nearest = difflib.get_close_matches(folded(name), by_folded, n=1, cutoff=_LEAST_LIKENESS)
    if not nearest:
        return ""
    return f"did you mean `{by_folded[nearest[0]]}`?"


def a_or_an(noun: str) -> str:
    starts_with_vowel = re.match("(?i)(?!uni|us[eu]|ut|eu|one)[aeiou]", noun)
    return f"an {noun}" if starts_with_vowel else f"a {noun}"


def plural(number: int, noun: str) -> str:
    """Such as "1 card" or "1,200 cards"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def either(words: Iterable[str], joint: str = "or") -> str:
    """Words as "a", "a or b", or "a, b or c"."""
    listed = list(words)
    if len(listed) < 2:
        return "".join(listed)
    *earlier, last = listed
    return f"{', '.join(earlier)} {joint} {last}"
