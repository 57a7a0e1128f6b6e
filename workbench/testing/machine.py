"""A Hypothesis state machine that plays a game, for properties that are easier to write in Python."""

from collections.abc import Collection
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.strategies import seeds, variants


class GameMachine(RuleBasedStateMachine):
    """Subclass it, set `game_rules`, and write `@invariant()` methods that read `self.game` and `self.before`.

    The script's own invariants are on. Hypothesis takes only some fifty steps, so a step may be a run of random
    answers; `check_decision` is called after every one of them.
    """

    game_rules: ClassVar[Rules]
    vary: ClassVar[Collection[str]] = ()
    game: Game
    before: Game

    def check_decision(self, before: Game, after: Game) -> None:
        """Override it to assert something of each decision."""

    @initialize(data=st.data(), seed=seeds)
    def start(self, data: st.DataObject, seed: int) -> None:
        rules = data.draw(variants(self.game_rules, self.vary), label="rules") if self.vary else self.game_rules
        self.before = self.game = rules.start(seed, check=True)

    @rule(option=st.integers(0, 255))
    def answer(self, option: int) -> None:
        if self.game.decision:
            self._take(option % len(self.game.decision.options))

    @rule(decisions=st.integers(1, 40))
    def play_on(self, decisions: int) -> None:
        for _ in range(decisions):
            if self.game.decision:
                self._take(self.game.random_option())

    def _take(self, index: int) -> None:
        self.before, self.game = self.game, self.game.choose(index)
        self.check_decision(self.before, self.game)
