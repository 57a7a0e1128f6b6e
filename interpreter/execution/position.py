"""The engine's side of a game: its memory, and its past.

A position never changes. To go on, it copies its memory, which is a few flat lists of numbers, and lets the Python
engine change the copy. A game that waits for an answer has saved its frames in that memory, so answering is a matter of
setting a register and calling the same entry again.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from rulebender.dsl import limits
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.decoding.lasting import live_records
from rulebender.interpreter.engines.python_engine import Failed, Memory, RawEvent
from rulebender.interpreter.execution.settled import Settled
from rulebender.interpreter.runtime import memory_map as m

Argument = int | list[int]
SEED_MASK = (1 << 62) - 1

# Plain numbers index a list faster than an enum's members do.
_REGISTERS = int(Array.REGISTERS)
_TABLE = int(Array.TABLE)
_NOTES = int(Array.NOTES)


class Entry(NamedTuple):
    """A function of the core program, which an answer enters again."""

    name: str
    argument_count: int


PLAY = Entry("play", 0)


class Ran(NamedTuple):
    """`result` means something only if the function has returned."""

    position: Position
    result: int


class Crashed(Exception):
    """The rules failed. `position` is as far as they got."""

    def __init__(self, failed: Failed, position: Position) -> None:
        self.failed = failed
        self.position = position


@frozen(eq=False, repr=False)
class Position:
    settled: Settled
    memory: Memory
    journal: Journal
    waiting_in: Entry | None = None

    @classmethod
    def set_up(cls, settled: Settled) -> Position:
        """The game, the cells and the players, before anything has been dealt."""
        memory: list[list[int]] = [[] for array in Array if array < Array.DATA]
        memory[Array.TABLE] = [0] * settled.compiled.plan.layout.game
        memory[Array.LISTS] = [0]
        memory[Array.TALLIES] = [0] * m.TALLY_SLOTS
        memory[Array.REGISTERS] = [0] * m.REGISTER_COUNT
        memory[Array.REGISTERS][m.FUEL] = limits.STEPS
        memory[Array.REGISTERS][m.DECISION_LIMIT] = limits.DECISIONS
        memory[Array.REGISTERS][m.TRIGGER] = m.NO_TRIGGER
        raw: list[RawEvent] = []
        settled.compiled.recording.run("set_up", (), memory, settled.data, raw)
        return cls(settled, memory, Journal(None, raw))

    @property
    def registers(self) -> list[int]:
        return self.memory[_REGISTERS]

    @property
    def table(self) -> list[int]:
        return self.memory[_TABLE]

    @property
    def is_waiting(self) -> bool:
        return self.waiting_in is not None and self.memory[_REGISTERS][m.STATUS] == m.WAITING

    def copy_of_memory(self) -> list[list[int]]:
        return list(map(list.copy, self.memory))

    def with_registers(self, values: Mapping[int, int]) -> Position:
        """The other arrays are shared, as nothing writes to a position's memory."""
        registers = list(self.registers)
        for register, value in values.items():
            registers[register] = value
        memory = list(self.memory)
        memory[_REGISTERS] = registers
        return evolve(self, memory=memory)

    def with_own_table(self) -> Position:
        """Its table is a copy, which the caller may alter before it lets anybody else see the position."""
        memory = list(self.memory)
        memory[_TABLE] = list(self.table)
        return evolve(self, memory=memory)

    def sown(self, seed: int) -> Position:
        memory = self.copy_of_memory()
        self._run_silently("_sow", (seed & SEED_MASK,), memory)
        return evolve(self, memory=memory)

    def resume(self, answer: int) -> Ran:
        """`answer` is an option's index, AGAIN or AT_RANDOM."""
        assert self.waiting_in
        memory = self.copy_of_memory()
        memory[_REGISTERS][m.ANSWER] = answer
        # The true arguments are among the saved frames.
        return self._run(self.waiting_in, (0,) * self.waiting_in.argument_count, memory)

    def run(self, name: str, *arguments: Argument) -> Ran:
        """Calls a function of the core program. A game that was waiting goes on waiting, unless the function asks."""
        memory = self.copy_of_memory()
        words = [_stored(argument, memory[Array.LISTS]) for argument in arguments]
        registers = memory[_REGISTERS]
        registers[m.UNWINDING] = 0
        registers[m.FUEL] = limits.STEPS
        ran = self._run(Entry(name, len(words)), words, memory)
        if registers[m.UNWINDING]:
            return ran
        registers[m.UNWINDING] = self.registers[m.UNWINDING]
        return Ran(evolve(ran.position, waiting_in=self.waiting_in), ran.result)

    def random_option(self, seed: int) -> int:
        memory = list(self.memory)
        memory[Array.TALLIES] = list(memory[Array.TALLIES])  # all that a random draw changes
        return self._run_silently("_random_option", (seed,), memory)

    def guessed(self, seat: int, seed: int, entry: str = "_guess") -> Position:
        """A world with no past, in which all that the seat does not know is drawn afresh. Its options are stale."""
        memory = self.copy_of_memory()
        try:
            self._run_silently(entry, (seat, seed & SEED_MASK), memory)
        except Failed as failed:  # a secret that the script holds cannot be worked out in this world
            raise Crashed(failed, self) from None
        for record in live_records(memory):
            if not self.settled.reader.lasting.is_seen(self.table, record, seat):
                memory[_TABLE][record + m.ALIVE] |= m.UNTOLD
        return Position(self.settled, memory, Journal(None, (), opening=memory), self.waiting_in)

    def in_the_present(self) -> Position:
        """Rules that fail while a trigger looks back leave the earlier table in place. This puts that right."""
        if not self.registers[m.SET_ASIDE]:
            return self
        memory = self.copy_of_memory()
        past = memory[Array.PAST]
        start = self.registers[m.SET_ASIDE] - 1
        table_at = start + m.OLD_TABLE
        hooks_at = table_at + past[start + m.OLD_TABLE_SIZE]
        memory[_TABLE] = past[table_at:hooks_at]
        memory[Array.HOOKS] = past[hooks_at : hooks_at + past[start + m.OLD_HOOKS_SIZE]]
        memory[Array.PAST] = past[:start]
        memory[_REGISTERS][m.SET_ASIDE] = 0
        return Position(self.settled, memory, self.journal, self.waiting_in)

    def _run(self, entry: Entry, arguments: Sequence[int], memory: Memory) -> Ran:
        settled = self.settled
        raw: list[RawEvent] = []
        after = Position(settled, memory, Journal(self.journal, raw), entry)
        try:
            result = settled.compiled.recording.run(entry.name, arguments, memory, settled.data, raw)
        except Failed as failed:
            memory[_REGISTERS][m.STATUS] = m.RUNNING
            raise Crashed(failed, after) from None
        if memory[_NOTES] and memory[_REGISTERS][m.UNWINDING]:
            self._run_silently("_drop_unused_notes", (), memory)
        return Ran(after, result)

    def _run_silently(self, name: str, arguments: Sequence[int], memory: Memory) -> int:
        """For the runtime's own functions, whose events are not wanted."""
        return self.settled.compiled.recording.run(name, arguments, memory, self.settled.data, [])


def _stored(argument: Argument, lists: list[int]) -> int:
    """A list is passed as its address."""
    if not isinstance(argument, list):
        return argument
    address = len(lists)
    lists += [len(argument), *argument]
    return address
