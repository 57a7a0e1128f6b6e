"""Games that a player in training plays against itself, and what they teach. See runtime/learning/practice.py."""

from array import array
from collections.abc import Sequence
from functools import partial

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.batches import Batch
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.machines import PRACTISE, Machine, chosen_engine, machine_for
from rulebender.interpreter.engines.native.engine import NoRoom
from rulebender.interpreter.execution import jobs
from rulebender.interpreter.records import Record
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.trained.features import Numbers, Vocabulary, key_of
from rulebender.interpreter.trained.loading import add_player, index_of, zeros
from rulebender.interpreter.trained.outline import Outline
from rulebender.interpreter.trained.player import Feature

layout = p  # for reading lessons and writing weights


@frozen
class ScoreReward:
    """A game that ends on the top of the `usual` scores is worth `weight` more than one that ends on their bottom."""

    weight: float
    usual: tuple[int, int]


@frozen
class Drill:
    """How a batch is practised. Values are in units of `payoff_scale`."""

    payoff_scale: int
    unfinished_payoff: int
    curiosity: float
    whim: float
    score_reward: ScoreReward | None
    finds_features: bool
    counts_choices: bool


@frozen
class Share:
    """What came of some of a batch's games. `lessons` has `layout.LESSON_SIZE` words for each row."""

    rules: Rules
    lessons: memoryview
    records: list[Record]
    failures: int
    work: int
    steps: int
    scores: tuple[int, int]  # the lowest and the highest, if they were read
    new: set[Numbers]


class Practice:
    """`features` grows as the games show new ones. All the rules that it is given must be settings of one game."""

    def __init__(self, rules: Rules, engine: str | None, workers: int) -> None:
        self._engine = chosen_engine(engine)
        self._compiled = rules._settled.compiled
        self._outline = Outline(self._compiled.plan)
        self._vocabulary = Vocabulary(rules._settled.reader, self._outline)
        count = 1 if self._engine == "python" else workers
        self._machines = [self._machine(self._engine) for _ in range(count)]
        self.features: list[Feature] = []
        self._row_of_feature: dict[Feature, int] = {}
        self._row_of_key: dict[int, int] = {}
        self._lay_out()

    @property
    def row_count(self) -> int:
        return p.FIRST_FEATURE_ROW + len(self.features)

    @property
    def has_score(self) -> bool:
        return self._compiled.has_score

    def play(self, weights: memoryview, games: Sequence[tuple[Rules, Sequence[int]]], drill: Drill) -> list[Share]:
        """Each pair of rules and seeds gives a share, which is the same whichever worker plays it."""
        learnt = self._learnt
        lessons = self._blank_lessons
        player = learnt[p.PLAYER_OF_SEAT]
        start = learnt[player + p.WEIGHTS]
        memoryview(learnt)[start : start + p.ROW * self.row_count] = weights.cast("B").cast("q")
        learnt[player + p.PAYOFF_SCALE] = drill.payoff_scale
        thoughts = self._thoughts(drill, sum(len(seeds) for _, seeds in games))
        arrays = {Array.LEARNT: learnt, Array.THOUGHTS: thoughts, Array.LESSONS: lessons}
        tasks = [partial(self._share, rules=rules, seeds=seeds, arrays=arrays) for rules, seeds in games]
        try:
            return jobs.run(self._machines, tasks, self._engine)
        except NoRoom:
            raise RulesError("this game needs more memory than training has: see docs/limits.md") from None

    def add_features(self, shares: Sequence[Share]) -> None:
        """Gives rows to those that the shares met, as long as there is room."""
        met = sorted({numbers for share in shares for numbers in share.new})
        for numbers in met:
            feature = self._vocabulary.feature(numbers)
            if feature and feature not in self._row_of_feature and self.row_count < p.MOST_ROWS:
                self._row_of_feature[feature] = self.row_count
                self.features.append(feature)
            self._row_of_key[key_of(numbers)] = self._row_of_feature.get(feature, p.IGNORED) if feature else p.IGNORED
        if met:
            self._lay_out()

    def _lay_out(self) -> None:
        """These are kept from batch to batch, since getting so much fresh memory takes longer than filling it."""
        self._blank_lessons = zeros(p.LESSON_SIZE * self.row_count)
        self._learnt = array("q", self._outline.words)
        player = add_player(self._learnt, index_of(self._row_of_key), zeros(p.ROW * self.row_count), payoff_scale=1)
        self._learnt[p.PLAYER_OF_SEAT] = player

    def _thoughts(self, drill: Drill, game_count: int) -> "array[int]":
        thoughts = zeros(p.APPRAISALS)
        thoughts[p.UNFINISHED] = drill.unfinished_payoff
        thoughts[p.CURIOSITY] = int(drill.curiosity * p.ONE)
        thoughts[p.WHIM] = int(drill.whim * p.ONE)
        thoughts[p.COUNTING] = drill.counts_choices
        if drill.finds_features and self.row_count < p.MOST_ROWS:
            thoughts[p.ALLOWANCE] = p.MOST_NEW_WORDS // game_count
        if drill.score_reward:
            low, high = drill.score_reward.usual
            thoughts[p.SCORING] = 1
            thoughts[p.SCORE_WEIGHT] = int(drill.score_reward.weight * p.ONE)
            thoughts[p.SCORE_MIDDLE] = (low + high) // 2
            thoughts[p.SCORE_SPAN] = max(1, high - low)
        thoughts[p.LOWEST_SCORE] = limits.NUMBER
        thoughts[p.HIGHEST_SCORE] = -limits.NUMBER
        return thoughts

    def _machine(self, engine: str) -> Machine:
        return machine_for(self._compiled, engine, PRACTISE, trained_players=True)

    def _share(self, machine: Machine, rules: Rules, seeds: Sequence[int], arrays: jobs.Arrays) -> Share:
        assert rules._settled.compiled is self._compiled
        jobs.load(machine, rules.empty_table._position, [*[0] * m.SEEDS, *seeds], arrays)
        jobs.finish(machine, PRACTISE)
        batch = Batch(rules, seeds, machine.read(Array.ROWS))
        size = len(arrays[Array.LESSONS])
        found = machine.words(Array.LESSONS)[size:]
        new = set(zip(found[0::4], found[1::4], found[2::4], found[3::4], strict=True))
        thoughts = machine.words(Array.THOUGHTS)
        return Share(
            rules=rules,
            lessons=memoryview(machine.read(Array.LESSONS)).cast("q")[:size],
            records=batch.records(),
            failures=len(batch.failed()),
            work=thoughts[p.WORK],
            steps=thoughts[p.STEPS],
            scores=(thoughts[p.LOWEST_SCORE], thoughts[p.HIGHEST_SCORE]),
            new=new,
        )
