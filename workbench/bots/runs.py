"""Whole games between named players."""

from collections.abc import Sequence

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.engines.machines import DECIDE, chosen_engine, machine_for
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
from rulebender.workbench.bots.jobs import RANDOM, entry_for, play_rows
from rulebender.workbench.bots.players import Bot, player_named
from rulebender.workbench.bots.records import Record, record_of, records_of, row_width


def prepare(rules: Rules, players: Sequence[str], engine: str | None = "auto", check: bool = False) -> str:
    """Checks the names, builds what `play_games` will need, and says which engine that is: `native` or `python`."""
    budgets, engine = _budgets(rules, players), chosen_engine(engine)
    known = [budget for budget in budgets if budget is not None]
    if known == budgets:
        machine_for(rules.compiled, engine, entry_for(known), check)
    elif any(known):
        machine_for(rules.compiled, engine, DECIDE)
    return engine


def play_game(
    rules: Rules, players: Sequence[str], seed: int, check: bool = False, engine: str | None = "auto"
) -> Game:
    """The game that `play_games` records for this seed, with its events. Raises `GameError` if it fails."""
    seated = [player_named(name, seed, engine) for name in _seated(rules, players)]
    game = rules.start(seed, check=check)
    if all(isinstance(player, Bot) and player.budget == RANDOM for player in seated):
        return game.play_out()
    while game.decision and game.decisions < limits.DECISIONS:
        game = game.choose(seated[game.decision.player or 0].choose(game))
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
    budgets, engine = _budgets(rules, players), chosen_engine(engine)

    def slowly(seed: int) -> Record:
        try:
            return record_of(play_game(rules, players, seed, check, engine), seed)
        except GameError as error:
            decisions = error.game.decisions if error.game else 0
            return Record(seed, "", decisions, (0,) * rules.seats, finished=False, error=str(error))

    if None in budgets:
        return [slowly(seed) for seed in seeds]
    rows = play_rows(rules, [budget or RANDOM for budget in budgets], seeds, engine, check, max(1, workers))
    records, statuses = records_of(rules, seeds, rows), memoryview(rows).cast("q")[:: row_width(rules)].tolist()
    if m.RUNNING in statuses:
        return [slowly(r.seed) if status == m.RUNNING else r for r, status in zip(records, statuses, strict=True)]
    return records


def _budgets(rules: Rules, players: Sequence[str]) -> list[int | None]:
    """For each seat; None where a user's class sits."""
    if not rules.program.main:
        rules.start()  # says that there is no game
    seated = [player_named(name) for name in _seated(rules, players)]
    return [player.budget if isinstance(player, Bot) else None for player in seated]


def _seated(rules: Rules, players: Sequence[str]) -> Sequence[str]:
    if len(players) not in (1, rules.seats):
        seats = f"{rules.seats} seat{'s' * (rules.seats != 1)}"
        raise RulesError(f"{len(players)} players were named, but the game has {seats}")
    return players if len(players) > 1 else [*players] * rules.seats
