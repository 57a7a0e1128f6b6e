"""Looks for an example on which a property fails: among all of them if they are few, and else with Hypothesis."""

from collections.abc import Sequence
from pathlib import Path
from typing import Never

from attrs import define, field, frozen

from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.property_trial import Trial

EXAMPLES = 100
# What an example costs beside a plain one, if it has to compile settings or build a deck, and to play a game too.
_COST_OF_SETTINGS = 5
_COST_OF_A_GAME = 10
_PARAMS_THAT_COST_NOTHING = 3


@frozen
class Search:
    """How properties are tried. `examples` can only raise their number, and `folder` is where failures are kept."""

    seed: int = 0
    examples: int = EXAMPLES
    folder: Path | None = None

    def carry_out(self, trial: Trial) -> None:
        """Raises `Failed` for the simplest failing example that it finds."""
        rounds = self._rounds(trial)
        if not trial.test.draws_positions and _exhaust(trial, most=sum(rounds.values())):
            trial.is_exhaustive = True
            return
        # Hypothesis is slow to load, and most tests do not need it.
        from rulebender.workbench.testing.property_sampling import sample

        sample(trial, rounds, self.folder)

    def _rounds(self, trial: Trial) -> dict[str, int]:
        """The seed of each run of Hypothesis, and its number of examples. More positions need more games."""
        examples = max(self.examples, EXAMPLES)
        cost = _cost_of_an_example(trial)
        if not trial.test.draws_positions:
            return {str(self.seed): examples // cost}
        return {f"{self.seed} {number}": EXAMPLES // cost for number in range(examples // EXAMPLES)}


def _cost_of_an_example(trial: Trial) -> int:
    if trial.open and trial.test.draws_positions:
        return _COST_OF_A_GAME
    if trial.open.decks or len(trial.open.params) > _PARAMS_THAT_COST_NOTHING:
        return _COST_OF_SETTINGS
    return 1


# ---------------------------------------------------------------- trying every example


class _TooMany(Exception):
    pass


def _exhaust(trial: Trial, most: int) -> bool:
    """Plays every example, simplest first. It gives up as soon as there could be more than `most`."""
    indexes: list[int] | None = []
    while indexes is not None:
        path = _Path(indexes, most)
        try:
            trial.play(path.pick, _no_deck, games="")
        except _TooMany:
            return False
        indexes = path.following()
    return True


def _no_deck(_rules: Rules, _name: str) -> Never:
    raise _TooMany


@define
class _Path:
    """One example, which makes the picks `given` and then takes the first of everything.

    Lists may differ from one example to the next. But if no example's sizes multiply to more than `most`, there cannot
    be more examples than that.
    """

    given: Sequence[int]
    most: int
    _picks: list[tuple[int, int]] = field(factory=list)  # the index and the size of each
    _ways: int = 1

    def pick(self, size: int) -> int:
        self._ways *= size
        if self._ways > self.most:
            raise _TooMany
        place = len(self._picks)
        index = self.given[place] if place < len(self.given) else 0
        self._picks.append((index, size))
        return index

    def following(self) -> list[int] | None:
        """The picks of the next example, counting as an odometer does. None after the last."""
        indexes = [index for index, _ in self._picks]
        for place, (index, size) in reversed(list(enumerate(self._picks))):
            if index + 1 < size:
                return [*indexes[:place], index + 1]
        return None
