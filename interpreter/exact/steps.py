"""What can follow one position.

A position is packed into bytes, which are equal only if the memory is. It has a *stage*, which says what comes next.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.exact.dealer import Trait
from rulebender.interpreter.exact.machine import Machine
from rulebender.interpreter.exact.seating import NeedsABot, NeedsAGuess
from rulebender.interpreter.exact.shuffling import Shuffle
from rulebender.interpreter.exact.tidying import tidy
from rulebender.interpreter.exact.unknowns import Memory, StartOver, Undecided, changed, places_of_unknowns, rolled
from rulebender.interpreter.execution.position import PLAY
from rulebender.interpreter.history.state import Result
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import core_name

_PREFERRED_OPTIONS = core_name("preferred_options")
_MOST_PAUSES = 20  # in one step
_CANDIDATES = Array.LABELS  # no labels are made, so this has the options that the answer will be one of


class StartOverForAMetric(StartOver):
    """It was a metric, and not the game, that told some cards apart."""


class Stage(IntEnum):
    GOING = 0  # any answer has been given
    ASKING = 1
    SHUFFLING = 2
    OVER = 3


class End(NamedTuple):
    result: Result
    metrics: tuple[int, ...]


class Step(NamedTuple):
    """Each of the `ways` has a weight, which says how likely it is beside the others.

    If there may be very many, they are made one at a time. Then `size` says how many, and `cause` why.
    """

    ways: Iterable[tuple[int, bytes | End]]
    is_decision: bool = False
    size: int = 0
    cause: Shuffle | Undecided | None = None


class Stepper:
    """`metrics` has the entries of those that are wanted."""

    def __init__(self, machine: Machine, metrics: list[str]) -> None:
        self._machine = machine
        self._metrics = metrics

    def start(self) -> bytes:
        return self._packed(Stage.GOING, self._machine.empty_table())

    def step(self, position: bytes) -> Step:
        """Raises `StartOver`, or `Crashed` if the rules fail."""
        number, memory = self._machine.unpacked(position)
        stage = Stage(number)
        try:
            return self._step(stage, memory)
        except Undecided as undecided:
            return Step(self._cases(stage, memory, undecided), size=undecided.size, cause=undecided)

    def _step(self, stage: Stage, memory: Memory) -> Step:
        match stage:
            case Stage.GOING:
                return Step([(1, self._played_on(memory))])
            case Stage.ASKING:
                return Step(self._answers(memory), is_decision=memory[Array.REGISTERS][m.ASKED] != m.CHANCE)
            case Stage.SHUFFLING:
                shuffle = Shuffle(memory, self._machine.dealer, self._machine.hopes)
                ways = ((1, self._packed(Stage.GOING, _unasked(outcome))) for outcome in shuffle.outcomes())
                return Step(ways, size=shuffle.count, cause=shuffle)
            case Stage.OVER:
                return Step([(1, self._end_of(_copy_of(memory)))])

    def _cases(self, stage: Stage, memory: Memory, undecided: Undecided) -> Iterator[tuple[int, bytes]]:
        sorter = self._machine.sorter
        places = places_of_unknowns(memory)
        batches = sorter.batches(memory)
        for case in undecided.cases:
            settled = changed(memory, places, case.changes)
            sorter.sort(settled, batches)
            yield case.weight, self._packed(stage, settled)

    def _played_on(self, memory: Memory) -> bytes:
        """The next position. A pause is worth being one only if chance must be settled before the next."""
        stage, memory = self._run(memory)
        for _ in range(_MOST_PAUSES):
            if stage is not Stage.GOING or memory[Array.REGISTERS][m.ASKED] != m.NOBODY_ASKED:
                break
            try:
                stage, memory = self._run(memory)
            except Undecided:
                break
        return self._packed(stage, memory)

    def _run(self, before: Memory) -> tuple[Stage, Memory]:
        """Plays on, in a copy, to the next place where the game waits."""
        machine = self._machine
        memory = _copy_of(before)
        machine.run(memory, PLAY.name)
        has_made_traits = machine.dealer.has_made_traits
        stage = self._stage_reached(memory)
        tidy(memory, machine.dealer.features.stored_lists)
        if has_made_traits:
            _settle_traits(memory)
        machine.sorter.sort(memory, machine.sorter.batches(memory))
        return stage, memory

    def _stage_reached(self, memory: Memory) -> Stage:
        """It also readies the memory for that stage."""
        registers = memory[Array.REGISTERS]
        if registers[m.STATUS] >= m.OVER:
            _drop_all_but_the_table(memory)
            return Stage.OVER
        if registers[m.ASKED] == m.NOBODY_ASKED:
            return Stage.GOING
        if registers[m.ASKED] == m.SHUFFLER:
            return Stage.SHUFFLING
        if registers[m.ASKED] == m.CHANCE and not memory[Array.OPTIONS][m.BRANCH] & m.THINGS_MASK:
            _put_off_roll(memory)
            return Stage.GOING
        memory[_CANDIDATES][:] = self._candidates(memory)
        return Stage.ASKING

    def _candidates(self, memory: Memory) -> Iterable[int]:
        """The indexes of the options that the answer is to be one of, each as likely as the next."""
        registers = memory[Array.REGISTERS]
        count = len(memory[Array.OPTIONS]) // registers[m.WIDTH]
        follower = None if registers[m.ASKED] == m.CHANCE else self._machine.seating[registers[m.ASKED]]
        if not follower or count == 1:
            return range(count)

        scratch = _copy_of(memory)
        scratch[Array.REGISTERS][m.UNWINDING] = 0
        scratch[Array.LISTS] += [len(follower.orders), *follower.orders]
        start = self._machine.run(scratch, _PREFERRED_OPTIONS, len(memory[Array.LISTS]), 0)
        if start == m.NEEDS_A_GUESS:
            raise NeedsAGuess(follower)
        records = scratch[Array.BUILDING][start:]
        if len(records) > 1 and not follower.breaks_ties_at_random:
            raise NeedsABot(follower)
        return [record // registers[m.WIDTH] for record in records]

    def _answers(self, memory: Memory) -> Iterator[tuple[int, bytes]]:
        candidates, memory[_CANDIDATES] = memory[_CANDIDATES], []
        for index in candidates:
            memory[Array.REGISTERS][m.ANSWER] = index
            yield 1, self._packed(Stage.GOING, memory)

    def _end_of(self, memory: Memory) -> End:
        result = self._machine.settled.reader.result(memory)
        assert result
        try:
            return End(result, tuple(self._machine.run(memory, metric) for metric in self._metrics))
        except StartOver:
            raise StartOverForAMetric from None

    def _packed(self, stage: Stage, memory: Memory) -> bytes:
        return self._machine.packed(int(stage), memory)


def _copy_of(memory: Memory) -> Memory:
    return list(map(list.copy, memory))


def _unasked(memory: Memory) -> Memory:
    memory[Array.REGISTERS][m.ASKED] = m.NOBODY_ASKED
    memory[Array.REGISTERS][m.WIDTH] = 0
    return memory


def _drop_all_but_the_table(memory: Memory) -> None:
    """Only the metrics will run now."""
    memory[Array.FRAMES].clear()
    memory[Array.OPTIONS].clear()
    memory[Array.REGISTERS][m.UNWINDING] = 0
    _unasked(memory)


def _settle_traits(memory: Memory) -> None:
    for array, address in places_of_unknowns(memory):
        if isinstance(trait := memory[array][address], Trait):
            memory[array][address] = trait.number()


def _put_off_roll(memory: Memory) -> None:
    """Leaves chance a single option, which is an unknown that may be any of those that it had."""
    options = memory[Array.OPTIONS]
    faces = [int(face) for face in options[m.ARGUMENTS :: memory[Array.REGISTERS][m.WIDTH]]]
    options[:] = [0, options[m.BRANCH], rolled(faces)]
