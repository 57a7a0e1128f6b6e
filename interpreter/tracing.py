"""Plays a game again, and notes which effects were called, and how the table stood at each line near its end.

A trace is always of a game with manual chance. The luck of a seeded game is turned into answers first. Things go by
the lasting ids of staging.py, which are their addresses.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count

from attrs import define, field, frozen

from rulebender.dsl.program import Invariant, Kind, ListOf, Routine, Type, ZoneOf
from rulebender.interpreter.core_language import Array, mix
from rulebender.interpreter.decoding.lasting import _without_tag, live_records
from rulebender.interpreter.decoding.reader import Reader, items_at
from rulebender.interpreter.engines.python_engine import Memory, RawEvent
from rulebender.interpreter.errors import GameError, IllegalAnswer
from rulebender.interpreter.execution.position import PLAY
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Kept, Ref, State, Value
from rulebender.interpreter.lowering.functions.routines import checking_only
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.staging import Call
from rulebender.interpreter.tapping import Tap

# The copies of the table may take so many words in all. The oldest are let go first.
_WORDS_KEPT = 5_000_000
_WHEREABOUTS = (m.AT, m.ENTER, m.LEAVE)


@define(eq=False)
class Frame:
    """One run of an effect, a phase or the `game` block. Times, such as `start`, only put things in order."""

    call: Call
    parent: Frame | None
    start: int
    end: int | None = None

    def lineage(self) -> Iterator[Frame]:
        """From itself outwards."""
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.parent

    def is_open_at(self, time: int) -> bool:
        return self.start <= time and (self.end is None or time < self.end)


@frozen(eq=False)
class Step:
    """One answer, and the game that was waiting for it."""

    time: int
    frame: Frame
    before: Game
    index: int


@frozen
class Change:
    """The line at this `site` changed something: the fields or zones with these `names`, or which things exist."""

    site: int
    names: tuple[str, ...]
    makes_or_destroys: bool = False


@frozen(eq=False)
class Snapshot:
    """The table from this time until the next snapshot. The `casters` began the lasting effects that are in force."""

    time: int
    casters: tuple[Frame, ...]
    _memory: Memory
    _reader: Reader

    def state(self) -> State:
        memory = list(self._memory)
        table = memory[Array.TABLE] = list(memory[Array.TABLE])
        for thing in self._reader.addresses(table):
            table[thing + m.ID] = _lasting_id(table, thing)
        return self._reader.state(memory)


@frozen
class Trace:
    """`game` is as far as it got. `frames`, `snapshots` and `changes` are only those near the end."""

    game: Game
    error: GameError | None
    steps: Sequence[Step]
    frames: Sequence[Frame]
    snapshots: Sequence[Snapshot]
    changes: Sequence[tuple[int, Change]]


def trace(tap: Tap, game: Game, invariant: Invariant | None, decisions: int, last_steps: int) -> Trace:
    """Notes the last so many `decisions` closely. From the last one on, the engine takes at most `last_steps`."""
    assert game.seed is not None
    checking = {m.CHECKING: checking_only(game.rules.program, invariant) if invariant else 0}
    usual_steps = tap.steps

    def replay(answer_to: Callable[[Game], int | None], *, manual_chance: bool) -> _Recorder:
        assert game.seed is not None
        table = tap.table(game.seed, manual_chance=manual_chance)._with_registers(checking)
        recorder = tap.listener = _Recorder(table)

        def prepare(made: int) -> None:
            recorder.is_near_the_end = manual_chance and made >= game.decisions - decisions
            tap.steps = last_steps if made >= game.decisions else usual_steps

        try:
            prepare(0)
            recorder.game = table._at(table._run(PLAY.name).position)
            while (decision := recorder.game.decision) and (index := answer_to(recorder.game)) is not None:
                prepare(recorder.game.decisions + (decision.player is not None))
                recorder.choose(index)
        except GameError as error:
            recorder.stop_at(error)
        except IllegalAnswer:
            pass  # the caller sees that the game has not failed as it did
        finally:
            tap.listener = None
            tap.steps = usual_steps
        return recorder

    recorder = replay(_in_turn(game.answers), manual_chance=game.manual_chance)
    if not game.manual_chance:
        recorder = replay(_AsSeeded(game.answers, recorder.draws).answer, manual_chance=True)
    return recorder.trace()


def _in_turn(answers: Iterable[int]) -> Callable[[Game], int | None]:
    remaining = iter(answers)
    return lambda _: next(remaining, None)


def is_shuffling(game: Game) -> bool:
    """Whether it is waiting for chance to pick the next card of a shuffle."""
    options = game._position.memory[Array.OPTIONS]
    return bool(game.decision) and options[m.BRANCH] >> m.BRANCH_SHIFT == m.SHUFFLE_BRANCH


class _AsSeeded:
    """Answers for chance as the numbers that a seeded game drew did. See runtime/shuffles.py."""

    def __init__(self, answers: Iterable[int], draws: Iterable[int]) -> None:
        self._answers = iter(answers)
        self._draws = iter(draws)
        self._salt: int | None = None  # of the shuffle that is under way

    def answer(self, game: Game) -> int | None:
        assert game.decision
        if game.decision.player is not None:
            return next(self._answers, None)
        choices = len(game.decision.options)
        with suppress(StopIteration):
            if not is_shuffling(game):
                return next(self._draws) % choices
            salt = next(self._draws) if self._salt is None else self._salt
            self._salt = salt if choices > 1 else None
            position = game._position
            keys = position.memory[Array.OPTIONS][m.OPTION_KEY :: position.registers[m.WIDTH]]
            return min(range(choices), key=lambda index: mix(keys[index], salt))
        return None


@define
class _Recorder:
    game: Game
    is_near_the_end: bool = False
    draws: list[int] = field(factory=list)
    _error: GameError | None = None
    _clock: Iterator[int] = field(factory=count)
    _frame: Frame | None = None
    _site: int = 0
    _steps: list[Step] = field(factory=list)
    _frames: list[Frame] = field(factory=list)
    _changes: list[tuple[int, Change]] = field(factory=list)
    _snapshots: deque[Snapshot] = field(factory=deque)
    _has_changed: bool = True
    _casters: dict[int, Frame] = field(factory=dict)  # by the address of the lasting block that each began

    @property
    def _reader(self) -> Reader:
        return self.game._position.settled.reader

    def choose(self, index: int) -> None:
        assert self._frame
        self._steps.append(Step(next(self._clock), self._frame, self.game, index))
        self.game = self.game.choose(index)

    def stop_at(self, error: GameError) -> None:
        self._error = error
        self.game = error.game or self.game

    def trace(self) -> Trace:
        return Trace(self.game, self._error, self._steps, self._frames, list(self._snapshots), self._changes)

    def called(self, routine: Routine, arguments: Sequence[int], memory: Memory) -> None:
        self._note_table(memory)
        pairs = zip(arguments, routine.parameters, strict=True)
        values = tuple(self._argument(_without_tag(word), parameter.type, memory) for word, parameter in pairs)
        self._frame = Frame(Call(routine, values), self._frame, next(self._clock))
        if self.is_near_the_end:
            self._frames.append(self._frame)

    def returned(self) -> None:
        assert self._frame
        self._frame.end = next(self._clock)
        self._frame = self._frame.parent

    def drew(self, number: int) -> None:
        self.draws.append(number)

    def happened(self, raw: RawEvent, memory: Memory) -> None:
        sort = raw[0]
        if sort == m.AT:
            self._site = raw[1]
            self._note_table(memory)
        if sort == m.LASTING_BEGAN and self._frame:
            self._casters[live_records(memory)[-1]] = self._frame
        if sort not in _WHEREABOUTS:
            self._has_changed = True
            if self.is_near_the_end and (change := _change_in(raw, self._site, self._reader)):
                self._changes.append((next(self._clock), change))

    def _note_table(self, memory: Memory) -> None:
        if not (self.is_near_the_end and self._has_changed and self._frame):
            return
        if memory[Array.REGISTERS][m.SET_ASIDE]:  # a trigger is looking back at an earlier table
            return
        copies = list(memory)
        for array in (Array.TABLE, Array.HOOKS, Array.REGISTERS):
            copies[array] = list(memory[array])
        casters = dict.fromkeys(self._casters[record] for record in live_records(memory) if record in self._casters)
        self._snapshots.append(Snapshot(next(self._clock), tuple(casters), copies, self._reader))
        self._has_changed = False
        while len(self._snapshots) * len(memory[Array.TABLE]) > _WORDS_KEPT:
            self._snapshots.popleft()

    def _argument(self, word: int, type_: Type, memory: Memory) -> Kept:
        table = memory[Array.TABLE]
        if isinstance(type_, ListOf):
            return tuple(self._value(item, type_.item, table) for item in items_at(memory[Array.LISTS], word))
        if isinstance(type_, ZoneOf):
            if not word:
                return None
            number = self._reader.data[table[word + m.FIELD] + m.FIELD_NUMBER]
            return self._reader.place(_lasting_id(table, table[word + m.HOLDER]), number)
        return self._value(word, type_, table)

    def _value(self, word: int, type_: Type, table: list[int]) -> Value:
        if isinstance(type_, Kind) and word > 0:
            return Ref(_lasting_id(table, word))
        return self._reader.stored_value(table, word, type_)


def _lasting_id(table: list[int], thing: int) -> int:
    is_fixture = table[thing + m.ID] and not table[thing + m.ZONE]
    return table[thing + m.ID] if is_fixture else thing


def changes_in(game: Game) -> list[Change]:
    """All that its lines have changed, in order."""
    reader = game._position.settled.reader
    changes = []
    site = 0
    for raw in game._position.journal.all_raw():
        if raw[0] == m.AT:
            site = raw[1]
        elif change := _change_in(raw, site, reader):
            changes.append(change)
    return changes


def _change_in(raw: RawEvent, site: int, reader: Reader) -> Change | None:
    def names(*numbers: int) -> tuple[str, ...]:
        return tuple(reader.catalog.fields.at(number & m.FIELD_MASK).name for number in numbers)

    match raw:
        case (m.MOVED, _id, _origin_holder, origin, _holder, zone, *_):
            return Change(site, names(origin, zone))
        case (m.CHANGED | m.APPENDED, _id, number, *_):
            return Change(site, names(number))
        case (m.CREATED, _, _, _, holder, zone, _) | (m.REMOVED, _, holder, zone) if holder:
            return Change(site, names(zone), makes_or_destroys=True)
        case (m.SHUFFLED, *_):
            return Change(site, ())
    return None
