"""The weights of a player in training, and the steps that they take (by the method called Adam).

Only sums, products, quotients and square roots are used, item by item or in a fixed order. Every processor rounds those
alike, so a seed gives the same player everywhere.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rulebender.interpreter.practice import layout
from rulebender.interpreter.trained.player import Feature, Sort

Floats = NDArray[np.float32]

_MOMENTUM = 0.8
_MEMORY = 0.995  # of how large each weight's lessons have been
_FIRST_SPREAD = 0.05
_LEAST_SIZE = 1e-5  # of a lesson, that moves a weight at the full rate
_TABLE_SLOWNESS = 0.5  # the table's rows learn more slowly, as so many of them add up in an impression
_ALWAYS = Feature(Sort.ALWAYS, 0, 0, ())


class Weights:
    """Features of the table are learnt as differences from their mean amounts.

    Most of them are there in most positions, and would otherwise all push the impression the same way at every step.
    """

    def __init__(self, seed: int) -> None:
        self._luck = np.random.PCG64(seed)
        self._weights = _rows(layout.FIRST_FEATURE_ROW)
        self._momentum = _rows(layout.FIRST_FEATURE_ROW)
        self._squares = _rows(layout.FIRST_FEATURE_ROW)
        self._filled = _rows(layout.FIRST_FEATURE_ROW, 1)  # how much of its memory each row's `_squares` has had
        self._means = _rows(layout.FIRST_FEATURE_ROW, 1)
        self._is_of_table = _rows(layout.FIRST_FEATURE_ROW, 1)
        self._always = 0
        self._make_room()

    def _make_room(self) -> None:
        """Working space is kept from step to step, since getting so much fresh memory takes longer than filling it."""
        self._gains = np.zeros_like(self._weights)
        self._spare = np.zeros_like(self._weights)
        self._whole = np.zeros(self._weights.shape, np.int64)

    def grow(self, features: Sequence[Feature]) -> None:
        """Adds a row for each of the features that has none yet."""
        new = features[len(self._weights) - layout.FIRST_FEATURE_ROW :]
        if not new:
            return
        if _ALWAYS in new:
            self._always = len(self._weights) + new.index(_ALWAYS)
        is_of_table = np.array([[feature.sort.is_of_the_table] for feature in new], np.float32)
        drawn = self._luck.random_raw((len(new), layout.ROW)) % 2001
        first = (drawn.astype(np.float32) - 1000) * np.float32(_FIRST_SPREAD / 1000) * is_of_table
        self._weights = np.vstack([self._weights, first])
        self._is_of_table = np.vstack([self._is_of_table, is_of_table])
        self._momentum, self._squares, self._filled, self._means = (
            np.vstack([rows, _rows(len(new), rows.shape[1])])
            for rows in (self._momentum, self._squares, self._filled, self._means)
        )
        self._make_room()

    def step(self, lessons: NDArray[np.int64], rate: float) -> None:
        decisions = int(lessons[0, layout.APPRAISED])
        if not decisions or not self._always:
            return
        gains = self._gains
        gains[:] = lessons[:, : layout.ROW]
        gains[0] = 0
        amounts = gains[:, layout.STEADY :] * self._is_of_table / np.float32(decisions * layout.ONE_AMOUNT)
        amounts[self._always] = 0
        self._filled = self._filled * _MEMORY + (1 - _MEMORY)
        self._means += (amounts - self._means) * ((1 - _MEMORY) / self._filled)
        gains *= np.float32(1 / (decisions * layout.ONE * layout.ONE * layout.ONE_AMOUNT))
        spare = self._spare
        gains -= np.multiply(self._means, gains[self._always], out=spare)

        self._momentum *= _MOMENTUM
        self._momentum += np.multiply(gains, 1 - _MOMENTUM, out=spare)
        gains *= gains
        self._squares *= _MEMORY
        self._squares += np.multiply(gains, 1 - _MEMORY, out=spare)
        sizes = np.sqrt(self._squares, out=spare)
        sizes += _LEAST_SIZE
        moves = np.divide(self._momentum, sizes, out=spare)
        moves *= rate * np.sqrt(self._filled) * (1 - _TABLE_SLOWNESS * self._is_of_table)
        self._weights += moves

    def whole_numbers(self) -> memoryview:
        """As the engine takes them, with the means moved into the row that is always there. The next call reuses it."""
        offsets = np.multiply(self._weights, self._means, out=self._spare).sum(axis=0)
        weights = np.multiply(self._weights, layout.ONE, out=self._spare)
        weights[self._always] -= offsets * layout.ONE
        np.clip(weights, -layout.MOST_WEIGHT, layout.MOST_WEIGHT, out=weights)
        self._whole[:] = weights
        return self._whole.data


def _rows(count: int, width: int = layout.ROW) -> Floats:
    return np.zeros((count, width), np.float32)
