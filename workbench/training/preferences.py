"""What a trained player prefers, in words. It is told from what the player took in its last games of practice."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from rulebender.interpreter.practice import layout
from rulebender.interpreter.trained.player import Feature, Sort

_FEWEST_OFFERS = 100
_CLEAR_GAP = 0.1  # from the rate of a random player
_CLEAR_SHIFT = 0.2  # between the rates in the two halves of a game
_MOST_OF_A_QUESTION = 6

# As in `take_actions #1 "Play {card}" @1`: the effect, which of its questions it is, the line, and the gap.
_NAME = re.compile(r"(?P<question>.+?) #\d+ ?(?P<line>.*?)\+*(?: ?@\d+)?", re.DOTALL)
_GAP = re.compile(r"\{[^{}]*\}")


@frozen
class Preference:
    """`rate` is how often the option was taken when it was offered, and `by_chance` how often at random."""

    option: str
    question: str
    offers: int
    rate: float
    by_chance: float
    early_rate: float | None
    late_rate: float | None

    @property
    def weight(self) -> float:
        """In how many more decisions it was taken than a random player would have."""
        return (self.rate - self.by_chance) * self.offers

    def __str__(self) -> str:
        text = f"{self.option} (in {self.question}): {self.rate:.0%} of the times that it can"
        if self.early_rate is not None and self.late_rate is not None:
            shift = abs(self.late_rate - self.early_rate)
            if shift >= _CLEAR_SHIFT:
                text += f"; {self.early_rate:.0%} early in the game and {self.late_rate:.0%} late"
        return f"{text}. At random it would be {self.by_chance:.0%}."


def preferences_in(features: Sequence[Feature], choices: NDArray[np.int64]) -> list[Preference]:
    """The clear ones, from the most favoured to the most shunned. `choices` has the counts of each row."""
    totals: dict[tuple[str, str], NDArray[np.int64]] = {}
    for row, feature in enumerate(features, layout.FIRST_FEATURE_ROW):
        if name := _option_named_by(feature):
            totals[name] = totals.get(name, 0) + choices[row]
    found = [_preference(*name, counts) for name, counts in totals.items()]
    clear = [each for each in found if each.offers >= _FEWEST_OFFERS and abs(each.rate - each.by_chance) >= _CLEAR_GAP]
    return sorted(clear, key=lambda each: -each.weight)


def most_telling(preferences: Sequence[Preference], count: int) -> Iterator[Preference]:
    """The first so many, but only a few of any one question."""
    questions: list[str] = []
    for preference in preferences:
        if len(questions) < count and questions.count(preference.question) < _MOST_OF_A_QUESTION:
            questions.append(preference.question)
            yield preference


def _option_named_by(feature: Feature) -> tuple[str, str] | None:
    """The option's words and its question, if the feature stands for a line, or for what fills its gap."""
    name = _NAME.fullmatch(str(feature.terms[0])) if feature.terms else None
    if not name:
        return None
    line = name["line"].removeprefix('"').removesuffix('"')
    match feature.sort, feature.terms[1:]:
        case Sort.LINE, () if line and not _GAP.search(line):
            return line, name["question"]
        case (Sort.CARD, (filling,)) | (Sort.ARGUMENT, ("is", filling)):
            return _filled(line, str(filling) or "a face-down card"), name["question"]
    return None


def _filled(line: str, filling: str) -> str:
    if len(_GAP.findall(line)) == 1:
        return _GAP.sub(lambda _: filling, line)
    return f"{line}, with {filling}" if line else filling


def _preference(option: str, question: str, counts: NDArray[np.int64]) -> Preference:
    early, late = counts.reshape(2, layout.HALF_SIZE).tolist()
    offers = early[layout.OFFERED] + late[layout.OFFERED]
    rate = (early[layout.CHOSEN] + late[layout.CHOSEN]) / max(1, offers)
    by_chance = (early[layout.BY_CHANCE] + late[layout.BY_CHANCE]) / layout.ONE / max(1, offers)
    return Preference(option, question, offers, rate, by_chance, _rate_in(early), _rate_in(late))


def _rate_in(half: list[int]) -> float | None:
    offers = half[layout.OFFERED]
    return half[layout.CHOSEN] / offers if offers >= _FEWEST_OFFERS else None
