"""A whole game from a few draws. One draw for each decision would be thousands, and would never finish shrinking."""

import random
from collections.abc import Mapping

from attrs import field, frozen

from rulebender.interpreter.decisions import Option
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.referee import Policy

# The weights that a form of option may get: it is shunned, ordinary (twice as often) or a favourite.
_LIKINGS = (1, 20, 20, 400)


@frozen
class Recipe:
    """The players answer at random, but for the `overrides`, which map a decision's number to an option's.

    With a `taste` other than 0, each seat has forms of option that it likes or shuns all game long. That reaches
    tables which even-handed play almost never does, such as those of a player who never passes.
    """

    rules: Rules
    seed: int
    taste: int = 0
    overrides: Mapping[int, int] = field(factory=dict)

    def policy(self) -> Policy:
        """The answers for one playing, from its start."""
        return _Players(self).answer


def form_of(option: Option) -> object:
    """The option's name in the script, which is the same whichever things it is about."""
    return option.key[0]


class _Players:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._dice = random.Random(recipe.seed)
        self._likings: dict[tuple[int | None, object], int] = {}

    def answer(self, game: Game) -> int:
        assert game.decision
        options = game.decision.options
        if len(options) == 1:
            return 0
        if game.decisions in self._recipe.overrides:
            return self._recipe.overrides[game.decisions] % len(options)
        if not self._recipe.taste:
            return game.random_option()
        weights = [self._liking(game.decision.player, form_of(option)) for option in options]
        (taken,) = self._dice.choices(options, weights)
        return taken.index

    def _liking(self, seat: int | None, form: object) -> int:
        if (seat, form) not in self._likings:
            dice = random.Random(f"{self._recipe.taste} {seat} {form}")
            self._likings[seat, form] = dice.choice(_LIKINGS)
        return self._likings[seat, form]
