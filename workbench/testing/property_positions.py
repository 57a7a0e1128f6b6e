"""The positions that `for any position` picks from.

Playing a game costs as much as twenty examples. So a few games are played once, and every example of every property
takes a position from those. A game is a value, so none of them can spoil it for another.
"""

import random
from collections.abc import Iterator, Sequence

from attrs import define, field

from rulebender.dsl import limits
from rulebender.dsl.program import steps as st
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.routines import answer_routine, run_game
from rulebender.workbench.testing.recipes import Recipe
from rulebender.workbench.testing.referee import WATCHED_DECISIONS
from rulebender.workbench.testing.scenario_conditions import holds
from rulebender.workbench.testing.scenario_moment import Logs, Moment, Names

GAMES = 5
MOST_GAMES = 20


@define
class Positions:
    """Of so many `games`, which follow from the `seed`. Up to `most_games` are played if too few positions fit."""

    seed: str = ""
    games: int = GAMES
    most_games: int = MOST_GAMES
    _played: dict[object, list[Game] | GameError] = field(factory=dict)
    _fitting: dict[object, list[Game]] = field(factory=dict)

    def fitting(self, table: Game, step: st.AnyPosition, names: Names) -> list[Game]:
        """Those with the fewest decisions come first. Raises `GameError` if a game or the `where` stops with one."""
        key = (table.rules, step, repr(list(names.values())))
        if key not in self._fitting:
            if len(self._played) > MOST_GAMES:  # under many settings, they would fill the memory
                self._played.clear()
                self._fitting.clear()
            found: list[Game] = []
            for number in range(self.most_games):
                if number >= self.games and len(found) >= self.games:
                    break
                found += _where(step.where, self._game(table, number), names)
            self._fitting[key] = sorted(found, key=lambda game: game.decisions)
        return self._fitting[key]

    def _game(self, table: Game, number: int) -> list[Game]:
        key = (table.rules, table.manual_chance, number)
        if key not in self._played:
            seed = random.Random(f"{self.seed} {number}").randrange(limits.NUMBER)
            is_lopsided = number % 2 == 1
            recipe = Recipe(table.rules, seed, taste=seed if is_lopsided else 0)
            try:
                self._played[key] = list(_positions_in(recipe, table.manual_chance))
            except GameError as error:
                self._played[key] = error
        played = self._played[key]
        if isinstance(played, GameError):
            raise played
        return played


def _positions_in(recipe: Recipe, manual_chance: bool) -> Iterator[Game]:
    """Each real choice, and the end. A plain test goes past forced choices, and so could not be written for one."""
    policy = recipe.policy()
    game = run_game(recipe.rules.table(recipe.seed, manual_chance=manual_chance)).game
    for _ in range(limits.DECISIONS):
        decision = game.decision
        if not decision:
            yield game
        if not decision or game.decisions >= WATCHED_DECISIONS:
            return
        if decision.player is None:
            game = answer_routine(game, None).game
            continue
        if len(decision.distinct) > 1:
            yield game
        game = game.choose(policy(game))


def _where(condition: st.Condition | None, positions: Sequence[Game], names: Names) -> list[Game]:
    logs = Logs()
    return [game for game in positions if not condition or holds(Moment(game, names, logs), condition)]
