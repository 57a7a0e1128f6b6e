"""Plays the examples of one property, and keeps count of them."""

from collections.abc import Callable, Mapping

from attrs import define, evolve, field, frozen

from rulebender.dsl import limits
from rulebender.dsl.program import steps as st
from rulebender.dsl.program.steps import Test
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.drawn_settings import sound_variant
from rulebender.workbench.testing.property_example import Discarded, DrawnPosition, Example, Pick
from rulebender.workbench.testing.property_positions import Positions
from rulebender.workbench.testing.property_settings import DrawDeck, OpenSettings, drawn_deck, drawn_value
from rulebender.workbench.testing.scenario_runner import Played, play_test

_VARIANTS_KEPT = 100


@frozen
class Case:
    """All that it takes to play an example again. `games` is the seed of its positions."""

    settings: Mapping[str, object]
    seed: int
    games: str
    indexes: tuple[int, ...] = ()


class Failed(Exception):
    def __init__(self, case: Case, played: Played) -> None:
        super().__init__()
        self.case = case
        self.played = played
        self.remarks: list[str] = []


@define
class Trial:
    """`rules` have the test's own settings. `positions` gives those of a seed, which other properties share."""

    test: Test
    rules: Rules
    open: OpenSettings
    positions: Callable[[str], Positions]
    kept: dict[str, Case] = field(factory=dict)  # the different examples that passed
    discarded: set[str] = field(factory=set)
    reached: set[st.Expect | st.Check] = field(factory=set)
    last: Played | None = None
    is_exhaustive: bool = False
    is_remembered: bool = False  # whether it failed on an example from an earlier run
    _variants: dict[str, Rules | None] = field(factory=dict)
    _own_positions: Positions = field(factory=Positions)

    @property
    def unreached(self) -> list[st.Expect | st.Check]:
        expectations = (part for part in st.walk(self.test.steps) if isinstance(part, st.Expect | st.Check))
        return [part for part in expectations if part not in self.reached]

    def play(self, pick: Pick, draw_deck: DrawDeck, games: str, *, steering: bool = False) -> Example | None:
        """One example, or None if it is discarded. Raises `Failed`."""
        settings = {param.name: drawn_value(param, pick) for param in self.open.params}
        for param in self.open.decks:
            if rules := self._variant(settings):
                settings |= drawn_deck(param, rules, draw_deck)
        needs_a_seed = self.open.seed or (bool(self.open) and self.test.draws_positions)
        case = Case(settings, pick(limits.NUMBER) if needs_a_seed else self.test.seed, games)
        rules = self._variant(settings)
        if not rules:
            self.discarded.add(repr(case))
            return None

        example = Example(pick, self._positions_for(case), margins={} if steering else None)
        try:
            self.last = play_test(rules, evolve(self.test, seed=case.seed), example)
        except Discarded:
            example.reached.clear()
        else:
            if self.last.error:
                raise Failed(evolve(case, indexes=tuple(example.indexes)), self.last)
        case = evolve(case, indexes=tuple(example.indexes))
        if not example.reached:
            self.discarded.add(repr(case))
            return None
        self.reached |= example.reached
        self.kept[repr(case)] = case
        return example

    def again(self, case: Case, rules: Rules) -> Played:
        """If the rules or the case have been changed, a list may be shorter. Its last item is then taken."""
        indexes = iter(case.indexes)
        example = Example(lambda size: min(next(indexes, 0), size - 1), self._positions_for(case))
        try:
            return play_test(rules, evolve(self.test, seed=case.seed), example)
        except Discarded:
            return Played(None)

    def at_its_earliest(self, failed: Failed) -> Played:
        """The first position that fails with the same picks. Hypothesis shrinks by halving, and so may pass it by."""
        position = next((drawn for drawn in failed.played.drawn if isinstance(drawn, DrawnPosition)), None)
        if not position:
            return failed.played
        indexes = list(failed.case.indexes)
        for earlier in range(indexes[position.place]):
            indexes[position.place] = earlier
            result = self.again(evolve(failed.case, indexes=tuple(indexes)), position.game.rules)
            if result.error:
                return result
        return failed.played

    def _positions_for(self, case: Case) -> Positions:
        """Under settings of its own, an example has one game to itself."""
        if not self.open:
            return self.positions(case.games)
        seed = f"{case.games} {case.seed}"
        if self._own_positions.seed != seed:
            self._own_positions = Positions(seed, games=1, most_games=1)
        return self._own_positions

    def _variant(self, settings: Mapping[str, object]) -> Rules | None:
        key = repr(settings)
        if key not in self._variants:
            if len(self._variants) >= _VARIANTS_KEPT:
                self._variants.clear()
            self._variants[key] = sound_variant(self.rules, settings)
        return self._variants[key]
