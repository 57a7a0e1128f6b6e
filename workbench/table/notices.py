"""What the designer is told when a game is replayed under other scripts, or set aside."""

from __future__ import annotations

import time
from pathlib import Path

from attrs import field, frozen

from rulebender.dsl.diagnostics import plural
from rulebender.interpreter.commands import shell_line
from rulebender.interpreter.history import events as e
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.saves import SavedGame
from rulebender.interpreter.timeline import Timeline, choices_in


@frozen
class Notice:
    """It stays until it is dismissed, replaced, or no longer true. Its `time` tells it from one in the same words."""

    text: str
    time: int = field(factory=lambda: time.time_ns() // 1_000_000)  # in milliseconds, as a browser counts
    ends_with_pause: bool = False


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def kept_in(branch: Path) -> str:
    return f"The game as it was is kept in {branch.name}."


def cut_short(saved: SavedGame, line: Timeline, taken: int, branch: Path) -> str:
    """The `line` took so many of the saved answers, and the `branch` has them all."""
    choices = choices_in(saved.events)
    made = sum(chose.seat is not None for chose in choices)
    why = "the rules fail" if line.failure else f'"{e.say(choices[taken].words)}" is not on offer'
    command = shell_line(["rulebender", "serve", str(branch)])
    return sentences(
        f"The game fits for {line.end} of its {plural(made, 'decision')}: then {why}.",
        f"All of it is kept in {branch.name}.",
        f"To go on with it under its own scripts:\n{command}",
    )


def first_difference(saved: SavedGame, rules: Rules) -> str:
    """One that stops the game is told by `cut_short`."""
    difference = saved.difference_under(rules)
    if not difference or difference.endswith(("is not on offer", "the rules fail")):
        return ""
    return f"The first difference: {difference}."


def seats_changed(before: int, now: int) -> str:
    if now == before:
        return ""
    news = f"The game now has {plural(now, 'seat')}."
    return f"{news} “Links and saves” has a link for each person." if now > before else news
