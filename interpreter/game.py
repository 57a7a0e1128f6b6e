"""A game in progress, as a value: answering it gives a new game, and leaves this one as it was.

The engine's memory is behind `_position`. Only the interpreter's own modules touch that. What the tools need of it is
offered, with types, by batches.py, search.py, stepping.py, routines.py and inspection.py.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, SupportsIndex

from attrs import field, frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import did_you_mean
from rulebender.dsl.program import Enum, Role, Routine
from rulebender.interpreter.commands import play_command
from rulebender.interpreter.core_language import mix
from rulebender.interpreter.decisions import Decision, Option
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.decoding.raw_events import happenings_in
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.decoding.readings import Readings
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.errors import GameError, IllegalAnswer
from rulebender.interpreter.execution.crashes import diagnose
from rulebender.interpreter.execution.position import PLAY, SEED_MASK, Argument, Crashed, Entry, Position, Ran
from rulebender.interpreter.execution.steps import Step
from rulebender.interpreter.execution.values import value_of, word_for
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Frozen, Result, State, Thing, Value
from rulebender.interpreter.history.words import Mention, say, words_for
from rulebender.interpreter.runtime import memory_map as m

if TYPE_CHECKING:
    from rulebender.interpreter.rules import Rules

_GUESSES_TRIED = 50


@frozen
class Modifier:
    """One modifier's part in a value."""

    value: str
    source: Mention | None
    operation: str
    amount: Value
    file: str
    line: int


def _as_step(where: Position | Step) -> Step:
    return where if isinstance(where, Step) else Step(where)


@frozen(eq=False, repr=False, slots=False)
class Game:
    """Two games are equal if they have the same rules, seed and history. `seed` is None in a guessed world."""

    rules: Rules
    seed: int | None
    _step: Step = field(converter=_as_step)
    _readings: Readings = field(factory=Readings)
    decision: Decision | None = field(init=False)

    @decision.default
    def _decision(self) -> Decision | None:
        return Decision(self._step) if self._step.is_waiting else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return self is other or (self._outline == other._outline and self._past() == other._past())

    def __hash__(self) -> int:
        return hash(self._outline)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        position = self._position
        return _unpickled, (self.rules, self.seed, position.memory, position.journal, position.waiting_in)

    def __repr__(self) -> str:
        return f"<Game of {self.rules.title!r}, seed {self.seed}, after {self.decisions} decisions>"

    @cached_property
    def _outline(self) -> tuple[object, ...]:
        return self.rules, self.seed, self.manual_chance, self.answers

    def _past(self) -> tuple[object, ...]:
        """A guessed world has no seed, so the memory that it began with stands for its luck."""
        journal = self._position.journal
        return journal.first().opening, happenings_in(journal.all_raw())

    # ------------------------------------------------------------ playing

    def choose(self, answer: int | str | Option) -> Game:
        """The game after an option, given by its index, its label or itself. Raises `IllegalAnswer` or `GameError`."""
        if not self.decision:
            raise IllegalAnswer("the game is over" if self.result else "the game is not waiting for an answer")
        try:
            step = self._step.after(self.decision.index_of(answer))
        except Crashed as crash:
            raise self._error(crash) from None
        return Game(self.rules, self.seed, step, self._readings.next())

    def random_option(self, seed: int | None = None) -> int:
        """What a random player answers here. Its seed is apart from chance, and by default follows from the game's."""
        if not self.decision:
            raise IllegalAnswer("the game is not waiting for an answer")
        position = self._step.bare_position()
        if seed is None:
            return position.random_option(position.registers[m.RANDOM_SEED])
        return position.random_option(whole(seed, "a seed") & SEED_MASK)

    def play_out(self) -> Game:
        """The game after random players have finished it, or have reached the limit on decisions."""
        if not self.decision or self.decisions >= limits.DECISIONS:
            return self
        every_seat = (1 << self.rules.seats) - 1
        game = self._with_registers({m.RANDOM_SEATS: every_seat})
        game = game._at(game._resume(m.AT_RANDOM).position)
        for _ in range(limits.CHANCE_PICKS):  # with `manual_chance`, it still stops for chance
            if not game.decision or game.decision.player is not None:
                break
            game = game._at(game._resume(m.AT_RANDOM).position)
        return game._with_registers({m.RANDOM_SEATS: 0})

    def guess(self, seat: int, seed: int) -> Game:
        """A game that `seat` cannot tell from this one, made from nothing but what that seat knows.

        It has no past: its events only lay out the table as it is.
        """
        seat = self._seat(seat)
        seed = whole(seed, "a seed") & SEED_MASK
        for _ in range(_GUESSES_TRIED - 1):
            with suppress(GameError):  # a world that the rules cannot reach
                return self._guessed(seat, seed)
            seed = mix(seed, 1)
        return self._guessed(seat, seed)

    def _guessed(self, seat: int, seed: int) -> Game:
        try:
            position = self._position.guessed(seat, seed)
        except Crashed as crash:
            raise self._error(crash) from None
        return Game(self.rules, None, position)._asked_again()

    # ------------------------------------------------------------ looking

    @property
    def result(self) -> Result | None:
        return None if self.decision else self._reader.result(self._step.memory())

    @property
    def decisions(self) -> int:
        """How many the players have made."""
        return int(self._step.decisions)

    @property
    def manual_chance(self) -> bool:
        return bool(self._step.bare_position().registers[m.MANUAL_CHANCE])

    @property
    def checks_invariants(self) -> bool:
        return bool(self._step.bare_position().registers[m.CHECKING])

    @property
    def answers(self) -> tuple[int, ...]:
        """The index of every option taken. With the seed, they are the whole game."""
        return tuple(self._step.answers())

    @cached_property
    def state(self) -> State:
        """The referee's table, with everything showing."""
        return self._readings.state(self._step.memory(), self._reader)

    @property
    def events(self) -> tuple[e.Event, ...]:
        return self._readings.events(self._position.journal, self._reader)

    def events_from(self, start: int) -> list[e.Event]:
        """`events[start:]`, at a cost that does not grow with the earlier ones."""
        return self._position.journal.events_from(self._reader, start)

    def view(self, seat: int) -> State:
        return self._readings.view(self.state, self._seat(seat))

    def log(self, seat: int) -> tuple[e.Event, ...]:
        """The events as that seat witnessed them."""
        return self._readings.log(self._position.journal, self._reader, self._seat(seat))

    def phases(self, seat: int | None = None) -> tuple[str, ...]:
        """The headings of the phases under way, outermost first, in words that the seat may read."""
        cause = self._position.journal.decoded(self._reader).whereabouts.cause
        return tuple(say(words_for(heading, seat)) for heading in e.headings(cause))

    def command(self) -> str | None:
        """A command line that plays this game again, if there is one."""
        if self.seed is None or self.manual_chance or self._position.waiting_in != PLAY:
            return None
        if self.rules.program.files.carried:
            return None
        return play_command(self.rules, self.seed, answers=self.answers, check=self.checks_invariants)

    # ------------------------------------------------------------ the script's values

    @property
    def metrics(self) -> Mapping[str, int | str]:
        """A truth is 1 or 0, and a member of an enum is its name."""
        metrics = self.rules.program.metrics
        return Frozen({name: metric_value(metric, self._call(metric).result) for name, metric in metrics.items()})

    def evaluate(self, name: str, *arguments: Thing | Value) -> Value | tuple[Value, ...]:
        """One of the script's values, on the referee's table."""
        routine = self._value_named(name)
        ran = self._call(routine, *self._words_for(routine, arguments))
        return value_of(ran.result, routine.result, ran.position)

    def explain(self, name: str, *arguments: Thing | Value) -> tuple[Modifier, ...]:
        """The modifiers that go into `evaluate`, in that value and in those that it reads."""
        routine = self._value_named(name)
        explaining = self._with_registers({m.EXPLAINING: 1})
        after = explaining._call(routine, *self._words_for(routine, arguments)).position
        found = []
        for raw in after.journal.raw:
            match raw:
                case (m.MODIFIED, hook, amount, _serial, *source):
                    found.append(_modifier(hook, amount, source, after))
        return tuple(found)

    def _value_named(self, name: str) -> Routine:
        routines = self.rules.program.routines
        if name in routines and routines[name].role is Role.VALUE:
            return routines[name]
        values = [key for key, routine in routines.items() if routine.role is Role.VALUE]
        raise ValueError(f"there is no value named `{name}`; {did_you_mean(name, values)}".rstrip("; "))

    def _words_for(self, routine: Routine, arguments: tuple[Thing | Value, ...]) -> list[int]:
        if len(arguments) != len(routine.parameters):
            names = ", ".join(parameter.name for parameter in routine.parameters)
            raise ValueError(f"`{routine.name}` takes ({names})")
        pairs = zip(arguments, routine.parameters, strict=True)
        return [word_for(argument, parameter, self._position) for argument, parameter in pairs]

    def _seat(self, seat: int) -> int:
        seat = whole(seat, "a seat")
        if not 0 <= seat < self.rules.seats:
            raise ValueError(f"there is no seat {seat}: they run from 0 to {self.rules.seats - 1}")
        return seat

    # ------------------------------------------------------------ for the interpreter's other modules

    @property
    def _position(self) -> Position:
        try:
            return self._step.position()
        except Crashed as crash:
            raise self._error(crash) from None

    @property
    def _reader(self) -> Reader:
        return self._step.settled.reader

    def _at(self, position: Position) -> Game:
        return Game(self.rules, self.seed, position)

    def _with_registers(self, values: Mapping[int, int]) -> Game:
        return self._at(self._position.with_registers(values))

    def _asked_again(self) -> Game:
        """With its options worked out afresh."""
        return self._at(self._resume(m.AGAIN).position) if self.decision else self

    def _resume(self, answer: int) -> Ran:
        try:
            return self._position.resume(answer)
        except Crashed as crash:
            raise self._error(crash) from None

    def _run(self, entry: str, *arguments: Argument) -> Ran:
        try:
            return self._position.run(entry, *arguments)
        except Crashed as crash:
            raise self._error(crash) from None

    def _call(self, routine: Routine, *arguments: Argument) -> Ran:
        return self._run(self._position.settled.compiled.entry(routine), *arguments)

    def _error(self, crash: Crashed) -> GameError:
        return GameError(diagnose(crash), self._at(crash.position.in_the_present()))


def whole(number: SupportsIndex, what: str) -> int:
    """Python's own integer for any other, such as NumPy's, whose arithmetic would overflow."""
    try:
        return operator.index(number)
    except TypeError:
        raise TypeError(f"{what} is a whole number, not {number!r}") from None


def _unpickled(rules: Rules, seed: int | None, memory: Memory, journal: Journal, waiting_in: Entry | None) -> Game:
    return Game(rules, seed, Position(rules._settled, memory, journal, waiting_in))


def _modifier(number: int, amount: int, source: list[int], position: Position) -> Modifier:
    reader = position.settled.reader
    hook = reader.catalog.hooks.at(number)
    value = value_of(amount, hook.target.result, position)
    return Modifier(
        value=hook.target.name,
        source=reader.mention(iter(source)),
        operation=hook.operation.value,
        amount=None if isinstance(value, tuple) else value,
        file=hook.routine.span.source.name,
        line=hook.routine.span.line,
    )


def metric_value(metric: Routine, word: int) -> int | str:
    return metric.result.name_of(word) if isinstance(metric.result, Enum) else word
