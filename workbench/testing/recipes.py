"""A whole game from a few draws. One draw for each decision would be thousands, and would never finish shrinking."""

import random
from collections.abc import Mapping

from attrs import field, frozen

from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.laws import Policy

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
        dice, likings = random.Random(self.seed), dict[tuple[int | None, object], int]()

        def liking(seat: int | None, form: object) -> int:
            if (seat, form) not in likings:
                likings[seat, form] = random.Random(f"{self.taste} {seat} {form}").choice(_LIKINGS)
            return likings[seat, form]

        def answer(game: Game) -> int:
            assert game.decision
            options = game.decision.options
            if len(options) == 1 or game.decisions in self.overrides:
                return self.overrides.get(game.decisions, 0) % len(options)
            if not self.taste:
                return game.random_option()
            return dice.choices(options, [liking(game.decision.player, option.key[0]) for option in options])[0].index

        return answer
