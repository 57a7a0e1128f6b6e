"""Whole games between named players.

The engine can play the built-in bots by itself, many games in one call, with no events made. A user's class has to be
asked from Python, so a game with one is played a decision at a time. Both ways give the same game for a seed.
"""

from collections.abc import Sequence

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.batches import chosen_engine, play_batch, prepare_batch
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.records import Record, record_of
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.search import AtRandom, Strategy, prepare_search, searches
from rulebender.workbench.bots.players import Bot, player_named


def prepare(rules: Rules, players: Sequence[str], engine: str | None = "auto", check: bool = False) -> str:
    """Checks the names, builds what `play_games` will need, and says which engine that is: `native` or `python`."""
    strategies = strategies_of(rules, players)
    engine = chosen_engine(engine)
    if len(strategies) == rules.seats:
        prepare_batch(rules, strategies, engine=engine, check=check)
        return engine
    for strategy in strategies:
        if searches(strategy, rules):
            prepare_search(rules, strategy, engine)
    return engine


def play_game(
    rules: Rules, players: Sequence[str], seed: int, check: bool = False, engine: str | None = "auto"
) -> Game:
    """The game that `play_games` records for this seed, with its events. Raises `GameError` if it fails."""
    seated = [player_named(name, seed, engine, rules=rules) for name in _seated(rules, players)]
    game = rules.start(seed, check=check)
    if all(isinstance(player, Bot) and player.strategy == AtRandom() for player in seated):
        return game.play_out()
    while game.decision and game.decisions < limits.DECISIONS:
        seat = game.decision.player
        assert seat is not None  # chance asks only if it is manual
        game = game.choose(seated[seat].choose(game))
    return game


def play_games(
    rules: Rules,
    players: Sequence[str],
    seeds: Sequence[int],
    *,
    engine: str | None = "auto",
    check: bool = False,
    workers: int = 1,
) -> list[Record]:
    """A record for each seed, in order, whatever the engine and the workers. One name seats that player everywhere."""
    strategies = strategies_of(rules, players)
    engine = chosen_engine(engine)

    if len(strategies) < rules.seats:
        return [record_by_stepping(rules, players, seed, check, engine) for seed in seeds]
    batch = play_batch(rules, strategies, seeds, engine=engine, check=check, workers=workers)
    records = batch.records()
    for index in batch.failed():  # a batch does not say why
        records[index] = record_by_stepping(rules, players, seeds[index], check, engine)
    return records


def record_by_stepping(rules: Rules, players: Sequence[str], seed: int, check: bool, engine: str) -> Record:
    try:
        return record_of(play_game(rules, players, seed, check, engine), seed)
    except GameError as error:
        decisions = error.game.decisions if error.game else 0
        no_payoffs = (0,) * rules.seats
        return Record(seed, "", decisions, no_payoffs, finished=False, error=str(error))


def strategies_of(rules: Rules, players: Sequence[str]) -> list[Strategy]:
    """Of the seats that the engine can play by itself, which leaves out those where a user's class sits."""
    rules.need_game()
    seated = [player_named(name, rules=rules) for name in _seated(rules, players)]
    return [player.strategy for player in seated if isinstance(player, Bot)]


def _seated(rules: Rules, players: Sequence[str]) -> Sequence[str]:
    """A name for each seat."""
    if len(players) == 1:
        return list(players) * rules.seats
    if len(players) != rules.seats:
        seats = "1 seat" if rules.seats == 1 else f"{rules.seats} seats"
        raise RulesError(f"{len(players)} players were named, but the game has {seats}")
    return players
