"""Whole games between named players."""

from collections.abc import Sequence

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.bots.players import RandomPlayer, player_named
from rulebender.workbench.bots.records import Record, record_of


def play_game(rules: Rules, players: Sequence[str], seed: int, check: bool = False) -> Game:
    """The game that `play_games` records for this seed, with its events. Raises `GameError` if it fails."""
    seated = [player_named(name, seed) for name in _seated(rules, players)]
    game = rules.start(seed, check=check)
    if all(isinstance(player, RandomPlayer) for player in seated):
        return game.play_out()
    while game.decision and game.decisions < limits.DECISIONS:
        game = game.choose(seated[game.decision.player or 0].choose(game))
    return game


def play_games(
    rules: Rules,
    players: Sequence[str],
    seeds: Sequence[int],
    *,
    engine: str = "auto",
    check: bool = False,
    workers: int = 1,
) -> list[Record]:
    """A record for each seed, in order, whatever the engine and the workers. One name seats that player everywhere."""
    return [_record(rules, players, seed, check) for seed in seeds]


def _record(rules: Rules, players: Sequence[str], seed: int, check: bool) -> Record:
    try:
        return record_of(play_game(rules, players, seed, check), seed)
    except GameError as error:
        return Record(seed, "", error.game.decisions if error.game else 0, (0,) * rules.seats, {}, False, str(error))


def _seated(rules: Rules, players: Sequence[str]) -> Sequence[str]:
    if len(players) not in (1, rules.seats):
        raise RulesError(
            f"{len(players)} players were named, but the game has {rules.seats} seat{'s' * (rules.seats != 1)}"
        )
    return players if len(players) > 1 else [*players] * rules.seats
