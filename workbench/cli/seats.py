"""What `play` and `serve` both make of `--players`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulebender.workbench.cli.options import bad_usage, blaming, note, parse_settings

if TYPE_CHECKING:
    from rulebender.interpreter.rules import Rules
    from rulebender.workbench.session.seating import Seating


def rules_for_players(rules: Rules, settings: Sequence[str] | None, count: int | None) -> Rules:
    """Naming so many players sets the number of seats, if the game has a choice and `--set` has not made it."""
    if count is None or "player_count" not in rules.program.params or "player_count" in parse_settings(settings):
        return rules
    with blaming("--players"):
        return rules.with_params({"player_count": count})


def seating_of(names: Sequence[str], rules: Rules) -> Seating:
    from rulebender.workbench.session.seating import BadPlayers, Seating

    try:
        return Seating(names, rules)
    except BadPlayers as error:
        raise bad_usage(str(error), "--players") from None


def warn_if_unsound(rules: Rules) -> None:
    for reason in rules.unsound:
        note(f"warning: these settings are known to break the game: {reason}")
