"""Where a game stands after an answer, worked out no further than somebody has asked.

Most of the Python engine's time goes on events and labels, and a learning agent reads neither. So once a program has
taken many steps that nobody read, such steps are taken in machine code. If somebody does then ask for events or labels,
the Python engine takes the same steps again, from the last position that it made. The results are the same either way.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.decoding.raw_events import answers_in
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.engines.python_engine import Memory, PythonEngine
from rulebender.interpreter.execution.position import PLAY, Position
from rulebender.interpreter.execution.settled import Settled
from rulebender.interpreter.runtime import memory_map as m

if TYPE_CHECKING:
    from rulebender.interpreter.engines.packed_steps import PackedStepper

# So many steps take the Python engine about as long as machine code takes to load from the cache, or to build.
UNREAD_BEFORE_LOADING = 500
UNREAD_BEFORE_BUILDING = 20_000
_UNREAD_IN_A_ROW = 2

_REGISTERS = int(Array.REGISTERS)
_OPTIONS = int(Array.OPTIONS)


class Step:
    """One that the Python engine took. `asked` and `option_count` mean something only while it `is_waiting`."""

    def __init__(self, position: Position, unread_before: int = 0) -> None:
        registers = position.memory[_REGISTERS]
        self.settled = position.settled
        self.is_waiting = position.is_waiting
        self.asked = registers[m.ASKED]
        self.option_count = len(position.memory[_OPTIONS]) // registers[m.WIDTH] if self.is_waiting else 0
        self.decisions = registers[m.DECISIONS]
        self._trail = _Trail(position)
        self._unread = unread_before + 1  # how many steps in a row, up to this one

    def position(self) -> Position:
        """With its labels and its past. Raises `Crashed` if the rules fail in making those."""
        self._unread = 0
        return self._trail.position()

    def bare_position(self) -> Position:
        """It may have no labels and no past, and so cannot be resumed."""
        return self._trail.position()

    def memory(self) -> Memory:
        return self.bare_position().memory

    def labelled_memory(self) -> Memory:
        return self.position().memory

    def answers(self) -> list[int]:
        known, later = self._trail.since_last_position()
        return [*answers_in(known.journal.all_raw()), *(trail.answer for trail in later)]

    def after(self, answer: int) -> Step:
        """Raises `Crashed`."""
        if self._unread >= _UNREAD_IN_A_ROW and (quick := self._in_machine_code(answer)):
            return quick
        return Step(self._trail.position().resume(answer).position, self._unread)

    def _in_machine_code(self, answer: int) -> Step | None:
        position = self._trail.position()
        stepper = _stepper_if_worth_it(position)
        if not stepper:
            return None
        return _PackedStep.taken(stepper, self, stepper.pack(position.memory), answer)


class _PackedStep(Step):
    """One that machine code took."""

    def __init__(self, stepper: PackedStepper, settled: Settled, packed: bytes, trail: _Trail) -> None:
        self.settled = settled
        self.is_waiting, self.asked, self.option_count, self.decisions = stepper.outline_of(packed)
        self._stepper = stepper
        self._packed = packed
        self._trail = trail
        self._unread = _UNREAD_IN_A_ROW

    @classmethod
    def taken(cls, stepper: PackedStepper, before: Step, packed: bytes, answer: int) -> Step | None:
        after = stepper.step(packed, before.settled.data, answer)
        if after is None:
            return None
        return cls(stepper, before.settled, after, _Trail(before._trail, answer))

    def bare_position(self) -> Position:
        return self._unpacked

    @cached_property
    def _unpacked(self) -> Position:
        return Position(self.settled, self._stepper.unpack(self._packed), Journal(None, ()), PLAY)

    def _in_machine_code(self, answer: int) -> Step | None:
        return self.taken(self._stepper, self, self._packed, answer)


class _Trail:
    """The way to a position: either the position itself, or the way to the one before, and an answer."""

    __slots__ = ("answer", "origin")

    def __init__(self, origin: Position | _Trail, answer: int = 0) -> None:
        self.origin = origin
        self.answer = answer

    def position(self) -> Position:
        if isinstance(self.origin, Position):
            return self.origin
        position, later = self.since_last_position()
        later.reverse()
        while later:  # each is let go as soon as it is done, unless a game still needs it
            trail = later.pop()
            trail.origin = position = position.resume(trail.answer).position
        return position

    def since_last_position(self) -> tuple[Position, list[_Trail]]:
        """The last position that has been made, and the links after it, oldest first."""
        later = []
        trail = self
        while isinstance(origin := trail.origin, _Trail):
            later.append(trail)
            trail = origin
        return origin, later[::-1]


class _Demand:
    """How many unread steps a program has taken, and its machine code once that has been built."""

    def __init__(self) -> None:
        self.unread = 0
        self.stepper: PackedStepper | None = None


_demands: WeakKeyDictionary[Compiled, _Demand] = WeakKeyDictionary()


def _stepper_if_worth_it(position: Position) -> PackedStepper | None:
    compiled = position.settled.compiled
    is_observed = compiled.covering or type(compiled.recording) is not PythonEngine
    is_plain = position.waiting_in == PLAY and not any(position.registers[it] for it in m.OFF_IN_PLAIN_PLAY)
    if is_observed or not is_plain:
        return None
    demand = _demands.get(compiled) or _demands.setdefault(compiled, _Demand())
    demand.unread += 1
    if not demand.stepper and (demand.unread == UNREAD_BEFORE_LOADING or demand.unread > UNREAD_BEFORE_BUILDING):
        demand.stepper = _new_stepper(compiled, may_build=demand.unread > UNREAD_BEFORE_BUILDING)
    return demand.stepper


def _new_stepper(compiled: Compiled, may_build: bool) -> PackedStepper | None:
    # These are slow to import, and few programs come this far.
    from rulebender.interpreter.engines.native.builds import why_unavailable
    from rulebender.interpreter.engines.packed_steps import PackedStepper

    if why_unavailable():
        return None
    return PackedStepper(compiled) if may_build or PackedStepper.is_built(compiled) else None
