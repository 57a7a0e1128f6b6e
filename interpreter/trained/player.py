"""A trained player."""

from array import array
from enum import StrEnum
from typing import NamedTuple

from attrs import frozen

from rulebender.interpreter.runtime.learning import learning_map as p

Term = str | int


class Sort(StrEnum):
    """What a feature tells. docs/training.md lists the terms of each."""

    # Of the table.
    ALWAYS = "always"
    ON_OFFER = "on offer"
    HAS = "has"
    LIES = "lies"
    STANDS = "stands"
    ZONE_SIZE = "zone size"
    NEAR = "near"
    TOTAL = "total"
    TOTAL_LEAD = "total lead"
    LEAD = "lead"
    FIELD_OF = "field of"
    FIELD_IN = "field in"
    UNDERFOOT = "underfoot"

    # Of an option.
    LINE = "line"
    CARD = "card"
    PLACE = "place"
    HOLDS = "holds"
    ARGUMENT = "argument"
    PRINTED = "printed"
    ITS_FIELD = "its field"

    @property
    def is_of_the_table(self) -> bool:
        sorts = list(Sort)
        return sorts.index(self) < sorts.index(Sort.LINE)


class Feature(NamedTuple):
    """`whose` is 1 for the seat's own, 2 for the next seat's, and so on. `seat` counts from 1. Either may be 0."""

    sort: Sort
    whose: int
    seat: int
    terms: tuple[Term, ...]


@frozen(eq=False)
class TrainedPlayer:
    """`weights` has the rows end to end: one that is unused, those of the values, and then one for each feature."""

    game: str
    payoff_scale: int
    features: tuple[Feature, ...]
    weights: "array[int]"

    def row(self, number: int) -> list[int]:
        return self.weights[number * p.ROW : (number + 1) * p.ROW].tolist()
