"""Command lines that play a game again, quoted so that they can be pasted."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rulebender.dsl.diagnostics import nearby
from rulebender.dsl.program import show

if TYPE_CHECKING:
    from rulebender.interpreter.rules import Rules, Setting

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=-]+")
_BACKSLASHES_BEFORE_A_QUOTE = re.compile(r'(\\+)(?="|$)')


def play_command(
    rules: Rules, seed: int, *, players: Sequence[str] = (), answers: Sequence[int] = (), check: bool = False
) -> str:
    words = ["rulebender", "play", nearby(rules.name), "--seed", str(seed)]
    if players:
        words += ["--players", ",".join(players)]
    for name, value in rules.changed.items():
        words += ["--set", f"{name}={_as_typed(value)}"]
    if check:
        words.append("--check")
    if answers:
        words += ["--answers", ",".join(map(str, answers))]
    return shell_line(words)


def _as_typed(value: Setting) -> str:
    """A list of cards that came from no file cannot be typed."""
    if isinstance(value, tuple):
        return getattr(value, "path", "") or "YOUR_DECK_LIST"
    return show(value)


def shell_line(words: Iterable[str], system: str = os.name) -> str:
    if system == "nt":
        return " ".join(map(_quoted_for_windows, words))
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Double quotes are the one form that both cmd and PowerShell read. PowerShell needs them around a comma."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    escaped = _BACKSLASHES_BEFORE_A_QUOTE.sub(r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
