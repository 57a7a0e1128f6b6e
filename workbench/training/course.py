"""A course of training: batches of games, each followed by one step of the weights.

Its length is an amount of counted work, so that a seed gives the same player on any machine and any number of workers.
The clock only stops a machine that is too slow to do that work in the time allowed.
"""

import math
import time
from array import array
from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from rulebender.interpreter.practice import Drill, Practice, ScoreReward, layout
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.trained.player import TrainedPlayer
from rulebender.workbench.training.experience import Experience
from rulebender.workbench.training.weights import Weights

_WORK_IN_A_MINUTE = 42 * 10**9  # which leaves time for loading, building and the trials, and for a slower processor
_LEAST_SECONDS = 15  # before the clock may stop a course
_WORK_OF_A_ROW = 900  # in each step of the weights
_WORK_OF_LOADING_A_ROW = 450  # for each further variant in a batch
_WORK_OF_A_BATCH = 1_000_000

_DECISIONS_IN_A_BATCH = 1_000  # in a course of one minute. A longer one has both more batches and larger ones
_FEWEST_GAMES = 4
_MOST_GAMES = 2_000
_VARIANTS_IN_A_BATCH = 4

_RATE = 0.006  # of learning. It falls to nothing by the end
_BATCHES_OF_WARMING_UP = 20
_FIRST_CURIOSITY = 0.25  # as a share of how far the player's expectations are out
_LAST_CURIOSITY = 0.01
_WHIM = 10  # the most that one adds to a liking, in doublings
_WHIMS_FADE = 0.5  # from this share of the work
_WHIMS_END = 0.85
_CARE = 0.25  # the share of its curiosity that is left to a player who needs the score
_SCORE_WEIGHT = 1.0
_BATCH_GROWTH_WITH_SCORE = 3  # with smaller batches, luck often settles such a player on a plan that never wins

_OPENING = 0.01  # the share of the work after which it is settled whether payoffs are enough to learn from
_CLOSING = 0.95  # from here on, the player's choices are counted
_BATCHES_BETWEEN_LOOKS = 8  # for new features, once the warming up is over
_FIRST_SEED = 3 << 60  # beyond those of the lab, so that no game that is measured has been practised


class Course:
    """`variants` are settings of one game, which are practised in turn."""

    def __init__(self, variants: Sequence[Rules], minutes: float, seed: int, engine: str | None, workers: int) -> None:
        self._variants = variants
        self._workers = workers
        self._seconds = 60 * minutes
        self._work = minutes * _WORK_IN_A_MINUTE
        self._luck = Random(seed)
        self._next_seed = _FIRST_SEED + self._luck.getrandbits(59)
        self._practice = Practice(variants[0], engine, workers)
        self._weights = Weights(seed)
        self._batches = 0
        self._decisions_in_a_batch = int(_DECISIONS_IN_A_BATCH * math.sqrt(minutes))
        self._batch_size = _FEWEST_GAMES
        self._surprise = 0.0
        self._usual_scores: tuple[int, int] | None = None
        self._is_opening = True
        self._hurry = 0.0
        self.experience = Experience()
        self.choices = np.zeros((layout.MOST_ROWS, 2 * layout.HALF_SIZE), np.int64)

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return min(1.0, max(self.experience.work / self._work, self._hurry))

    @property
    def was_hurried(self) -> bool:
        return self._hurry > 0

    @property
    def used_score(self) -> bool:
        return self._usual_scores is not None

    def run(self, seconds_used: float, show_progress: Callable[[], None]) -> None:
        """`seconds_used` are those of the allowance that have gone on other things, or must be kept for them."""
        start = time.process_time()
        seconds = max(self._seconds - seconds_used, 0.9 * self._seconds, _LEAST_SECONDS)
        while self.progress < 1:
            self._take_batch()
            show_progress()
            # Once the clock is nearly out, it drives what is left of the course, which then still ends gently.
            clock = (time.process_time() - start) / seconds
            if clock > _CLOSING and clock > self.progress:
                self._hurry = clock

    def player(self) -> TrainedPlayer:
        weights = array("q", self._weights.whole_numbers().tobytes())
        features = tuple(self._practice.features[: len(weights) // layout.ROW - layout.FIRST_FEATURE_ROW])
        return TrainedPlayer(self._variants[0].title, self.experience.payoff_scale, features, weights)

    def _take_batch(self) -> None:
        drill = self._drill()
        shares = self._practice.play(self._weights.whole_numbers(), self._games(), drill)
        lessons = np.frombuffer(shares[0].lessons, np.int64)
        for share in shares[1:]:
            lessons = lessons + np.frombuffer(share.lessons, np.int64)
        lessons = lessons.reshape(-1, layout.LESSON_SIZE)

        self._batches += 1
        warmth = min(1.0, self._batches / _BATCHES_OF_WARMING_UP)
        self._weights.step(lessons, _RATE * warmth * (1 - self.progress))
        self._practice.add_features(shares)
        self._weights.grow(self._practice.features)
        if drill.counts_choices:
            self.choices[: len(lessons)] += lessons[:, layout.LESSON_COUNTS : layout.LAST_OFFERED]

        self.experience.add(shares)
        self.experience.work += _WORK_OF_A_BATCH + len(lessons) * _WORK_OF_A_ROW
        self._adjust(lessons)

    def _drill(self) -> Drill:
        curiosity = _FIRST_CURIOSITY + (_LAST_CURIOSITY - _FIRST_CURIOSITY) * self.progress
        whims_left = (_WHIMS_END - self.progress) / (_WHIMS_END - _WHIMS_FADE)
        if self.used_score:  # a game that is so hard to win is lost by any straying
            curiosity *= _CARE
            whims_left = 0
        return Drill(
            payoff_scale=self.experience.payoff_scale,
            unfinished_payoff=self.experience.lowest_payoff,  # or a player who is losing would learn to stall
            curiosity=curiosity * self._surprise,
            whim=_WHIM * max(0.0, min(1.0, whims_left)),
            score_reward=self._score_reward(),
            finds_features=self._batches < _BATCHES_OF_WARMING_UP or self._batches % _BATCHES_BETWEEN_LOOKS == 0,
            counts_choices=self.progress >= _CLOSING,
        )

    def _score_reward(self) -> ScoreReward | None:
        """In the opening the score is only measured. If it is needed, it counts for less and less."""
        if self._usual_scores:
            return ScoreReward(_SCORE_WEIGHT * max(0.0, 1 - self.progress), self._usual_scores)
        if self._is_opening and self._practice.has_score and self.experience.payoffs_hardly_differ:
            return ScoreReward(0, (0, 0))
        return None

    def _games(self) -> list[tuple[Rules, Sequence[int]]]:
        """The seeds of a batch, shared among some variants, and then among the workers."""
        count = min(len(self._variants), _VARIANTS_IN_A_BATCH)
        each = -(-self._batch_size // count)
        piece = -(-each * count // max(count, self._workers))
        self.experience.work += (count - 1) * self._practice.row_count * _WORK_OF_LOADING_A_ROW
        games: list[tuple[Rules, Sequence[int]]] = []
        for rules in self._luck.sample(self._variants, count):
            seeds = range(self._next_seed, self._next_seed + each)
            self._next_seed += each
            games += [(rules, seeds[start : start + piece]) for start in range(0, each, piece)]
        return games

    def _adjust(self, lessons: NDArray[np.int64]) -> None:
        decisions = max(1, int(lessons[0, layout.APPRAISED]))
        surprise = int(lessons[0, layout.SURPRISE]) / decisions / layout.ONE
        self._surprise += (surprise - self._surprise) / 10
        fitting = self._batch_size * self._decisions_in_a_batch // decisions
        self._batch_size = max(_FEWEST_GAMES, min(_MOST_GAMES, 2 * self._batch_size, (self._batch_size + fitting) // 2))
        if self._is_opening and self.progress >= _OPENING and self._batches >= _BATCHES_OF_WARMING_UP:
            self._is_opening = False
            low, high = self.experience.scores
            if self.experience.payoffs_hardly_differ and low < high:
                self._usual_scores = low, high
                self._decisions_in_a_batch *= _BATCH_GROWTH_WITH_SCORE
