"""A game at one moment: a plain value that can be kept, forked and pickled."""

from __future__ import annotations

import operator
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.checking.constants import show
from rulebender.dsl.diagnostics import Diagnostic, did_you_mean, either, nearby
from rulebender.dsl.program import BOOL, TEXT, Enum, Kind, ListOf, Routine, Type, ZoneOf, describe
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decisions import Decision, Option
from rulebender.interpreter.decoding.journal import History, Opening
from rulebender.interpreter.engines.python_engine import Failed, Memory, RawEvent
from rulebender.interpreter.errors import GameError, IllegalAnswer
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Frozen, Printed, Ref, Result, State, Thing, Value
from rulebender.interpreter.history.views import log_of, view_of, words_for
from rulebender.interpreter.lowering.catalog import Site
from rulebender.interpreter.runtime import memory_map as m

if TYPE_CHECKING:
    from rulebender.interpreter.rules import Rules

_REGISTERS, _TABLE = int(Array.REGISTERS), int(Array.TABLE)
_WORD = (1 << 62) - 1
Argument = int | list[int]


@frozen
class Modifier:
    """One modifier's part in a value."""

    value: str
    source: e.Mention | None
    operation: str
    amount: Value
    file: str
    line: int


class Game:
    """Nothing changes a game: `choose` gives a new one. `seed` is None in a guessed world.

    `memory` is the engine's, and `waiting_in` is the entry, with its number of arguments, that an answer re-enters.
    """

    def __init__(
        self,
        rules: Rules,
        memory: Memory,
        history: History,
        seed: int | None,
        waiting_in: tuple[str, int] | None = None,
    ) -> None:
        self.rules, self.memory, self.history, self.seed, self.waiting_in = rules, memory, history, seed, waiting_in
        self.decision = (
            Decision(rules.reader, memory) if waiting_in and memory[_REGISTERS][m.STATUS] == m.WAITING else None
        )

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Game, (self.rules, self.memory, self.history, self.seed, self.waiting_in)

    def __repr__(self) -> str:
        return f"<Game of {self.rules.title!r}, seed {self.seed}, after {self.decisions} decisions>"

    # ------------------------------------------------------------ playing

    def choose(self, answer: int | str | Option) -> Game:
        """The game after an option, given by its index, its label or itself. Raises `IllegalAnswer` or `GameError`."""
        if not self.decision:
            raise IllegalAnswer("the game is over" if self.result else "the game is not waiting for an answer")
        options = self.decision.options
        if type(answer) is not int:
            answer = option_index(answer, options)
        if not 0 <= answer < len(options):
            raise IllegalAnswer(f"there is no option {answer}: they run from 0 to {len(options) - 1}")
        return self.resume(answer)[0]

    def random_option(self, seed: int | None = None) -> int:
        """What a random player answers here. Its seed is apart from chance, and by default follows from the game's."""
        if not self.decision:
            raise IllegalAnswer("the game is not waiting for an answer")
        salt = self.memory[_REGISTERS][m.RANDOM_SEED] if seed is None else whole(seed, "a seed") & _WORD
        memory = [list(array) if number == Array.TALLIES else array for number, array in enumerate(self.memory)]
        return self.rules.compiled.recording.run("_random_option", (salt,), memory, self.rules.data, [])

    def play_out(self) -> Game:
        """The game after random players have finished it, or have reached the limit on decisions."""
        if not self.decision or self.decisions >= limits.DECISIONS:
            return self
        memory = self.thaw()
        memory[_REGISTERS][m.RANDOM_SEATS] = (1 << self.rules.seats) - 1
        game = self.resume(m.AT_RANDOM, memory)[0]
        for _ in range(limits.CHANCE_PICKS):
            if not game.decision or game.decision.player is not None:
                break
            game = game.resume(m.AT_RANDOM)[0]
        game.memory[_REGISTERS][m.RANDOM_SEATS] = 0
        return game

    def guess(self, seat: int, seed: int) -> Game:
        """A game that `seat` cannot tell from this one, made from nothing but what that seat knows.

        It has no past: its events only lay out the table as it is.
        """
        memory = self.thaw()
        self.rules.compiled.recording.run(
            "_guess", (self._seat(seat), whole(seed, "a seed") & _WORD), memory, self.rules.data, []
        )
        history = History(None, (), opening=Opening(self.rules.reader, memory))
        guessed = Game(self.rules, memory, history, None, self.waiting_in)
        return guessed.resume(m.AGAIN)[0] if guessed.decision else guessed

    # ------------------------------------------------------------ looking

    @property
    def result(self) -> Result | None:
        return self.rules.reader.result(self.memory)

    @property
    def decisions(self) -> int:
        """How many the players have made."""
        return int(self.memory[_REGISTERS][m.DECISIONS])

    @property
    def manual_chance(self) -> bool:
        return bool(self.memory[_REGISTERS][m.MANUAL_CHANCE])

    @property
    def answers(self) -> tuple[int, ...]:
        """The index of every option taken. With the seed, they are the whole game."""
        return tuple(raw[2] for raw in self.history.all_raw() if raw[0] == m.CHOSE)

    @cached_property
    def state(self) -> State:
        """The referee's table, with everything showing."""
        return self.rules.reader.state(self.memory)

    @property
    def events(self) -> tuple[e.Event, ...]:
        return self.history.read(self.rules.reader)[0]

    def view(self, seat: int) -> State:
        return view_of(self.state, self._seat(seat))

    def log(self, seat: int) -> tuple[e.Event, ...]:
        """The events as that seat witnessed them."""
        return log_of(self.events, self._seat(seat))

    def phases(self, seat: int | None = None) -> tuple[str, ...]:
        """The headings of the phases under way, outermost first, in words that the seat may read."""
        cause = self.history.read(self.rules.reader)[1]
        return tuple(e.say(words_for(c.heading, seat)) for c in (cause.chain() if cause else ()) if c.heading)[::-1]

    @property
    def metrics(self) -> Mapping[str, int]:
        return Frozen({name: self.call(metric)[0] for name, metric in self.rules.program.metrics.items()})

    def evaluate(self, name: str, *arguments: Thing | Value) -> Value | tuple[Value, ...]:
        """One of the script's values, on the referee's table."""
        routine = self._value(name, len(arguments))
        return self.read(routine.result, *self.call(routine, *map(self._word, arguments, routine.parameters)))

    def explain(self, name: str, *arguments: Thing | Value) -> tuple[Modifier, ...]:
        """The modifiers that go into `evaluate`, in that value and in those that it reads."""
        routine, memory, reader = self._value(name, len(arguments)), self.thaw(), self.rules.reader
        memory[_REGISTERS][m.EXPLAINING] = 1
        after = self.with_memory(memory).call(routine, *map(self._word, arguments, routine.parameters))[1]
        found = []
        for _, number, amount, *words in (raw for raw in after.history.raw if raw[0] == m.MODIFIED):
            hook = reader.catalog.hooks.at(number)
            span, value = hook.routine.span, self.read(hook.target.result, amount, after)
            shown = None if isinstance(value, tuple) else value
            found.append(
                Modifier(
                    hook.target.name, reader.mention(iter(words)), hook.operation, shown, span.source.name, span.line
                )
            )
        return tuple(found)

    def command(self) -> str | None:
        """A command line that plays this game again, if there is one."""
        if self.seed is None or self.manual_chance or (self.waiting_in or ("",))[0] != "play":
            return None
        words = ["rulebender", "play", nearby(self.rules.name), "--seed", str(self.seed)]
        for name, value in self.rules.changed.items():
            typed = (getattr(value, "path", "") or "YOUR_DECK_LIST") if isinstance(value, tuple) else show(value)
            words += ["--set", f"{name}={typed}"]
        words += ["--check"] * self.memory[_REGISTERS][m.CHECKING]
        return shlex.join([*words, *(["--answers", ",".join(map(str, self.answers))] if self.answers else [])])

    # ------------------------------------------------------------ running the engine; not part of the public interface

    def thaw(self) -> list[list[int]]:
        return list(map(list.copy, self.memory))

    def with_memory(self, memory: Memory) -> Game:
        return Game(self.rules, memory, self.history, self.seed, self.waiting_in)

    def resume(self, answer: int, memory: Memory | None = None) -> tuple[Game, int]:
        assert self.waiting_in
        memory = memory or self.thaw()
        memory[_REGISTERS][m.ANSWER] = answer
        return self._run(self.waiting_in[0], (0,) * self.waiting_in[1], memory, self.waiting_in)

    def run(self, entry: str, *arguments: Argument) -> tuple[Game, int]:
        """The game after a function of the core program, and its result. A game that was waiting goes on waiting."""
        memory = self.thaw()
        registers, lists = memory[_REGISTERS], memory[Array.LISTS]
        words = []
        for argument in arguments:
            words.append(len(lists) if isinstance(argument, list) else argument)
            lists += [len(argument), *argument] if isinstance(argument, list) else []
        unwinding, registers[m.UNWINDING], registers[m.FUEL] = registers[m.UNWINDING], 0, limits.STEPS
        game, result = self._run(entry, words, memory, (entry, len(words)))
        if registers[m.UNWINDING]:
            return game, result
        registers[m.UNWINDING] = unwinding
        return Game(self.rules, memory, game.history, self.seed, self.waiting_in), result

    def call(self, routine: Routine, *arguments: Argument) -> tuple[int, Game]:
        game, result = self.run(self.rules.compiled.entry(routine), *arguments)
        return result, game

    def _run(
        self, entry: str, arguments: Sequence[int], memory: Memory, waiting_in: tuple[str, int]
    ) -> tuple[Game, int]:
        raw: list[RawEvent] = []
        rules = self.rules
        try:
            result = rules.compiled.recording.run(entry, arguments, memory, rules.data, raw)
        except Failed as failed:
            memory[_REGISTERS][m.STATUS] = m.RUNNING
            raise _error(failed, Game(rules, memory, History(self.history, raw), self.seed, waiting_in)) from None
        return Game(rules, memory, History(self.history, raw), self.seed, waiting_in), result

    def items(self, address: int) -> list[int]:
        lists = self.memory[Array.LISTS]
        return lists[address + 1 : address + 1 + lists[address]]

    def read(self, type_: Type, word: int, after: Game) -> Value | tuple[Value, ...]:
        """A function's result, from the game that it left."""
        reader, table = self.rules.reader, after.memory[_TABLE]

        def one(type_: Type, word: int) -> Value:
            return reader.value(reader.reference(table, word) if isinstance(type_, Kind) else word, type_)

        if isinstance(type_, ListOf):
            return tuple(one(type_.item, item) for item in after.items(word))
        if isinstance(type_, ZoneOf):
            things = [table[word + m.FIRST]]
            while things[-1]:
                things.append(table[things[-1] + m.NEXT])
            return tuple(one(type_.item, thing) for thing in things[:-1])
        return one(type_, word)

    def _value(self, name: str, count: int) -> Routine:
        values = {key: routine for key, routine in self.rules.program.routines.items() if routine.role == "value"}
        if name not in values:
            raise ValueError(f"there is no value named `{name}`; {did_you_mean(name, values)}".rstrip("; "))
        if count != len(values[name].parameters):
            raise ValueError(f"`{name}` takes ({', '.join(local.name for local in values[name].parameters)})")
        return values[name]

    def _word(self, argument: Thing | Value, parameter: Any) -> int:
        reader, table, type_ = self.rules.reader, self.memory[_TABLE], parameter.type
        match argument, type_:
            case None, Kind() | Enum():
                return 0
            case Thing(id=id_) | Ref(id=id_), Kind():
                for thing in reader.addresses(table):
                    number = reader.data[table[thing] + m.NUMBER]
                    if table[thing + m.ID] == id_ and reader.catalog.designs.at(number).kind.is_a(type_):
                        return thing
            case Printed(number=number), Kind() if reader.catalog.designs.at(number).kind.is_a(type_):
                return -reader.plan.face(reader.catalog.designs.at(number))
            case str(), Enum() if argument in type_.members:
                return type_.members[argument].number
            case int(), _ if not isinstance(type_, Kind | Enum | ListOf | ZoneOf) and type_ is not TEXT:
                if abs(argument) <= (1 if type_ is BOOL else limits.NUMBER):
                    return int(argument)
        raise ValueError(f"`{parameter.name}` must be {describe(type_)}, not {argument!r}")

    def _seat(self, seat: int) -> int:
        if not 0 <= (seat := whole(seat, "a seat")) < self.rules.seats:
            raise ValueError(f"there is no seat {seat}: they run from 0 to {self.rules.seats - 1}")
        return seat


def whole(number: SupportsIndex, what: str) -> int:
    """Python's own integer for any other, such as NumPy's, whose arithmetic would overflow."""
    try:
        return operator.index(number)
    except TypeError:
        raise TypeError(f"{what} is a whole number, not {number!r}") from None


def option_index(answer: object, options: Sequence[Option]) -> int:
    if isinstance(answer, Option):
        if answer not in options:
            raise IllegalAnswer(f"{answer.label!r} is an option of another decision")
        return answer.index
    if isinstance(answer, str):
        labels = [option.label for option in options]
        if answer not in labels:
            offered = f"the options are {either(map(repr, dict.fromkeys(labels)), 'and')}"
            raise IllegalAnswer(f"there is no option {answer!r}; {did_you_mean(answer, labels) or offered}")
        return labels.index(answer)
    try:
        return operator.index(answer)  # type: ignore[arg-type]
    except TypeError:
        raise IllegalAnswer(f"an answer is an option, its index or its label, not {answer!r}") from None


def _error(failed: Failed, game: Game) -> GameError:
    catalog = game.rules.compiled.catalog
    failure, stack = catalog.failures[failed.failure], [catalog.sites[site] for site in reversed(failed.sites)]
    message = e.say(game.rules.reader.words(iter(game.memory[Array.WORDS]))) if failure.worded else failure.message
    if failed.failure in (m.ENDLESS, m.TOO_DEEP):
        # A trigger that was held until its cause had returned is part of the loop, but not of the stack.
        fired = Counter(catalog.hooks.at(raw[1]).routine for raw in game.history.raw[-2000:] if raw[0] == m.FIRED)
        absent = [
            hook for hook, times in fired.items() if times > 2 and all(site.routine is not hook for site in stack)
        ]
        stack[1:1] = [Site(hook.span, hook, "hook") for hook in absent]
    span = failure.span or next((site.span for site in stack if site.span.source.name != "prelude.rules"), None)
    return GameError(Diagnostic(span, message), stack, game, failure.invariant.name if failure.invariant else None)
