"""How the game ended, as a link is told it."""

from __future__ import annotations

from collections.abc import Sequence

from rulebender.interpreter.game import Game
from rulebender.interpreter.history.endings import Ending
from rulebender.workbench.session.script_values import Evaluator, ValueFinder
from rulebender.workbench.table.artwork import Json


def ending_for(game: Game, readers: Sequence[int | None], you: int | None) -> Json:
    """It has only what all the `readers` know. The referee is None."""
    first, *others = (_as_read(game, reader, you) for reader in readers)
    return {key: part if all(other[key] == part for other in others) else None for key, part in first.items()}


def _as_read(game: Game, seat: int | None, you: int | None) -> Json:
    ending = Ending.of(game.events, seat)
    return {
        "reason": ending.reason,
        "verdict": ending.verdict(you),
        "score": ending.score(),
        "points": _points(game, seat),
    }


def _points(game: Game, seat: int | None) -> Json | None:
    """Each player's field or value named `points`, or `score`, if the seat knows them all."""
    for name in ("points", "score"):
        numbers = _of_each_player(game, seat, name)
        if all(type(number) is int for number in numbers):
            return {"label": game.rules.box.label(name), "numbers": numbers}
    return None


def _of_each_player(game: Game, seat: int | None, name: str) -> list[object]:
    state = game.state if seat is None else game.view(seat)
    finder = ValueFinder(game.rules)
    evaluator = Evaluator(game, seat)
    numbers: list[object] = []
    for player in state.players:
        # A value named `score` is the bots' estimate, and means nothing to people unless it is on the table.
        calls = finder.shown(player) if name == "score" else finder.about(player)
        results = (evaluator.result(call) for call in calls if call.name == name)
        numbers.append(next(results, player.fields.get(name)))
    return numbers
