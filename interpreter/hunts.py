"""The guided hunt and the walk through every position, as the tools see them. runtime/hunt/ does the work.

All effort is counted in *work*, which the engine adds up as it plays. So a seed gives the same result on any machine.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

from attrs import frozen

from rulebender.dsl.program import Program
from rulebender.interpreter.core_language import Array, mix
from rulebender.interpreter.decoding.marks import (
    Approach as Approach,
    Lead as Lead,
    Line as Line,
    MarkReader,
    Reach as Reach,
)
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.engines.drivers import HUNT, SHORTEN, WALK
from rulebender.interpreter.engines.machines import chosen_engine, machine_for
from rulebender.interpreter.engines.native.engine import NoRoom
from rulebender.interpreter.execution.jobs import load
from rulebender.interpreter.execution.position import Position
from rulebender.interpreter.execution.settled import Settled
from rulebender.interpreter.lowering.probes import Probes
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h

_WORK_IN_A_SECOND = {"native": 350_000_000, "python": 2_500_000}
_SLICES_IN_A_SECOND = 5  # between which Ctrl-C is heard


class Walked(Enum):
    """How far a walk has got."""

    PARTLY = h.WALKING
    EVERYWHERE = h.WALKED_ALL
    TOO_LARGE = h.GAVE_UP


@frozen
class Probed:
    """A program that has been lowered for hunting. Any number of hunters can share it, under any settings."""

    engine: str
    _compiled: Compiled

    @classmethod
    def of(cls, program: Program, engine: str | None = None) -> "Probed":
        return cls(chosen_engine(engine), Compiled(program, probes=Probes()))

    def work_in(self, seconds: float) -> int:
        """Roughly what this engine does in so much time."""
        return int(seconds * _WORK_IN_A_SECOND[self.engine])


class Hunter:
    """One hunt or walk, under the settings of some rules. Each call goes on from where the last one stopped.

    If it `dictates` chance, it can give a position new luck, and its lines are games with `manual_chance`. Otherwise
    each game's luck follows from a seed. With `must_end`, a game that random players cannot finish is a failure.
    """

    def __init__(self, probed: Probed, rules: Rules, seed: int, *, dictates: bool, must_end: bool = False) -> None:
        compiled = probed._compiled
        probes = compiled.plan.probes
        assert probes
        settled = Settled.of(compiled, rules.settings)
        self._slice = probed.work_in(1) // _SLICES_IN_A_SECOND
        self._machine = machine_for(compiled, probed.engine, HUNT)
        self._reader = MarkReader(compiled.plan, settled.data, self._machine)

        table = Position.set_up(settled).with_registers({m.CHECKING: 1, m.UNNOTED: 1, m.FACTLESS: 1})
        job = [0] * (h.COUNTS + probes.counters)
        job[h.DICE] = mix(seed, 0) >> 1
        job[h.DICTATES] = int(dictates)
        job[h.HAS_SCORE] = int(compiled.has_score)
        job[h.MUST_END] = int(must_end)
        load(self._machine, table, job)
        self._machine.write(Array.MARKS, _blank_marks(probes))
        self._machine.write(Array.TRAILS, [0] * h.FIRST_TRAIL)

    # ------------------------------------------------------------ working

    def recall(self, trails: Iterable[Sequence[int]]) -> None:
        """Before it begins. It will first follow these `trails` of an earlier hunt, as nearly as the rules allow."""
        words = [0] * h.FIRST_TRAIL
        for answers in trails:
            words += [len(answers), *[0] * (h.ANSWERS - 1), *answers]
        self._machine.write(Array.TRAILS, words)
        self._set(h.REMEMBERED, h.FIRST_TRAIL)
        self._set(h.REMEMBERED_END, len(words))

    def hunt(self, work: int) -> Iterator[None]:
        """Does so much more work, and yields often. The caller may look at the `failures` then, or stop."""
        yield from self._work_at(HUNT, work)

    def walk(self, work: int) -> Iterator[None]:
        """Likewise, but it ends as soon as `walked` is settled. Only a hunter that dictates chance can walk."""
        if not self._machine.words(Array.TREE):
            self._machine.fill_with_zeros(Array.TREE, h.PRINTS)
        for _ in self._work_at(WALK, work):
            yield
            if self.walked is not Walked.PARTLY:
                return

    def shorten(self, lead: Lead, work: int) -> None:
        """Spends so much work on making the `line_to` a lead shorter. It stops early if half of that brings nothing."""
        self._set(h.SHORTENING, lead.mark)
        line = self.line_to(lead)
        last_gain = self.work
        for _ in self._work_at(SHORTEN, work):
            if (latest := self.line_to(lead)) != line:
                line, last_gain = latest, self.work
            if not line.answers or self.work - last_gain > work // 2:
                break
        self._set(h.SHORTENING, 0)

    def _work_at(self, entry: str, work: int) -> Iterator[None]:
        """What is done between its yields, such as shortening, is not counted against it."""
        while work > 0:
            began = self.work
            self._set(h.PAUSE_AT, began + min(work, self._slice))
            self._set(h.STOP_AT, began + work + self._slice)
            self._run(entry)
            work -= self.work - began
            yield

    def _run(self, entry: str) -> None:
        """Each failure of the rules uses up a try, and some work, so this ends."""
        while True:
            try:
                if self._machine.run(entry) is not None:
                    return
                self._set(h.FAILURE, self._machine.failure)
            except NoRoom:
                self._set(h.FAILURE, h.NO_ROOM)
                if not self._get(h.TRAIL):  # not even the empty table fits
                    self._set(h.CUT_OFF, self._get(h.CUT_OFF) + 1)
                    self._set(h.WORK, self._get(h.STOP_AT))
                    return

    def _get(self, word: int) -> int:
        return int(self._machine.words(Array.JOB)[word])

    def _set(self, word: int, value: int) -> None:
        self._machine.words(Array.JOB)[word] = value

    # ------------------------------------------------------------ what it has found

    @property
    def work(self) -> int:
        return self._get(h.WORK)

    @property
    def tries(self) -> int:
        """How many lines of play it has tried, whole games or not."""
        return self._get(h.TRIES)

    @property
    def cut_off(self) -> int:
        """How many of those outgrew the hunt's memory, or asked chance to pick among too many."""
        return self._get(h.CUT_OFF)

    @property
    def walked(self) -> Walked:
        return Walked(self._get(h.WALK_STATE))

    @property
    def positions(self) -> int:
        """How many different ones the walk has met, at which a player is asked or the game is over."""
        return self._get(h.POSITIONS)

    def failures(self) -> list[Lead]:
        """One for each way in which the rules have failed, in the order of finding."""
        return self._reader.failures() if self._get(h.FAILURES_FOUND) else []

    def reach(self) -> Reach:
        return self._reader.reach()

    def approaches(self) -> list[Approach]:
        """For each comparison that has only ever come out one way, how near it came to the other."""
        return self._reader.approaches()

    def line_to(self, lead: Lead) -> Line:
        return self._reader.line_to(lead)

    def trails(self, most_answers: int) -> list[list[int]]:
        """What a later hunt can `recall`. If they are too long in all, the least useful are left out."""
        return self._reader.trails(most_answers)


def _blank_marks(probes: Probes) -> list[int]:
    words = [0] * probes.next_address
    words[h.STATIC_END] = len(words)
    for address, mark in probes.by_address():
        words[address + h.SORT] = mark.sort
        words[address + h.TWIN] = mark.twin
        words[address + h.HINTS] = mark.hints
    return words
