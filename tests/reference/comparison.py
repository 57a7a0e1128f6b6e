"""Plays a case on the reference and on the engines, and says where they first differ.

Each side gives a list of `Scene`s: one at each decision, and one at the end. Things are named by where they lie, since
the engines and the reference number them differently.
"""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import cycle, product
from unittest.mock import patch

from attrs import evolve, frozen

from rulebender.dsl.checking.checker import check
from rulebender.dsl.program import Design, Enum, FieldRole, Member, Program
from rulebender.dsl.reading.files import Files
from rulebender.dsl.recursion_limit import headroom
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.native import builds
from rulebender.interpreter.engines.native.engine import NativeEngine, NativeMachine
from rulebender.interpreter.engines.native.functions import Assumptions
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.execution.position import PLAY
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events
from rulebender.interpreter.history.state import Printed, Ref, State, by_key
from rulebender.interpreter.history.words import say
from rulebender.interpreter.rules import CompiledGame, Rules
from rulebender.interpreter.runtime import memory_map as m

from .definition import frames, statements
from .definition.table import Thing
from .writing import Case

_MOST_STEPS = 60_000
_MOST_DECISIONS = 150
_MOST_THINGS = 70  # lasting blocks included


@frozen
class Scene:
    """`moment` says who is asked, or how the game has stopped. Machine code gives no `labels` and no `log`."""

    moment: str
    table: Mapping[str, object]
    options: tuple[tuple[str, ...], ...] = ()
    labels: tuple[str, ...] | None = ()
    log: tuple[str, ...] | None = ()


Engine = Callable[[Rules, bytes], Iterator[Scene]]


class TooLong(Exception):
    """The game is too long to be worth comparing in full."""


def checked(case: Case) -> Program:
    """Raises `RulesError`."""
    return check(Files("/written/game.rules", {"/written/game.rules": case.script.encode()}, games={}))


# ---------------------------------------------------------------- the reference


class ReferenceRun:
    """A game that grows too long stops early, and is compared as far as its last decision."""

    def __init__(self, program: Program, answers: bytes) -> None:
        self.scenes: list[Scene] = []
        self.noted: Counter[object] = Counter()
        self._steps = 0
        self._answers = cycle(answers)
        self._game = frames.Game(program, self._ask, self._note)
        try:
            with headroom:
                statements.play(self._game)
        except frames.GameOver as over:
            self.scenes.append(self._scene("finished" if over.args[0] else "unfinished"))
        except frames.Failure as failure:
            self.noted["an error"] += 1
            self.scenes.append(self._scene(f"failed: {failure}"))
        except TooLong:
            pass

    def _note(self, what: object) -> None:
        self.noted[what] += 1
        self._steps += 1
        table = self._game.table
        if self._steps > _MOST_STEPS or len(table.things) + len(table.in_force) > _MOST_THINGS:
            raise TooLong

    def _ask(self, player: Thing | None, options: list[frames.Option]) -> int:
        if len(self.scenes) >= _MOST_DECISIONS:
            raise TooLong
        seat = self._game.players.index(player) if player else None
        things = [[item for item in option.about if isinstance(item, Thing)] for option in options]
        about = tuple(tuple(map(self._plain, listed)) for listed in things)
        labels = tuple(option.label for option in options)
        self.scenes.append(evolve(self._scene(f"asking {seat}"), options=about, labels=labels))
        return next(self._answers) % len(options)

    def _scene(self, moment: str) -> Scene:
        game = self._game
        table: dict[str, object] = {}
        for thing in game.table.existing():
            record = game.table.things[thing]
            name = self._plain(thing)
            for field in record.design.kind.all_fields():
                if field.role is FieldRole.VAR and field.name != "owner":
                    ranges = (key.members.values() if isinstance(key, Enum) else game.players for key in field.keys)
                    values = [self._plain(game.table.value(thing, (field, keys))) for keys in product(*ranges)]
                    table[f"{name}.{field.name}"] = values
            if record.ruled_out:
                table[f"facts of {name}"] = {
                    (game.players.index(hearer), slot[0].name if slot else "", self._plain(value))
                    for hearer, slot, value in record.ruled_out
                }
            if record.zone:
                known = [seat for seat, player in enumerate(game.players) if player in record.known_to]
                table[name] = (record.design.name, self._plain(record.owner), known)
        table["in force"] = [
            {local.name: self._plain(value) for local, value in game.table.kept[block].items() if local.name}
            for block in game.table.in_force
        ]
        return Scene(moment, table, log=tuple(game.log))

    def _plain(self, value: object) -> object:
        table = self._game.table
        match value:
            case Thing() if not table.things[value].exists:
                return None
            case Thing() if zone := table.zone(value):
                return f"{self._plain(zone.holder)}.{zone.field.name}[{table.position(value)}]"
            case Thing():
                return table.design(value).name
            case Design() | Member():
                return value.name
            case tuple():
                return tuple(map(self._plain, value))
        return value


# ---------------------------------------------------------------- the engines


def on_python(rules: Rules, answers: bytes) -> Iterator[Scene]:
    try:
        game = rules.start(0, manual_chance=True)
        for answer in cycle(answers):
            yield _with_words(_scene(game), game)
            if not game.decision:
                return
            game = game.choose(answer % len(game.decision.options))
    except GameError as error:
        yield _with_words(evolve(_scene(error.game), moment=f"failed: {error.message}"), error.game)


def on_machine_code(rules: Rules, answers: bytes) -> Iterator[Scene]:
    return _on_machine(_built(rules), rules, answers)


def on_unoptimised_machine_code(rules: Rules, answers: bytes) -> Iterator[Scene]:
    with patch.multiple(builds, _PASSES=(), _CODE_GENERATION=builds._CODE_GENERATION | {"opt": 0}):
        return _on_machine(_built(rules), rules, answers)


def _built(rules: Rules) -> NativeMachine:
    """As it is for bots, but with no assumptions, so that chance can be dictated."""
    return NativeMachine(NativeEngine(rules._settled.compiled.core, (PLAY.name,), Assumptions({}, resumes=True)))


def _on_machine(machine: NativeMachine, rules: Rules, answers: bytes) -> Iterator[Scene]:
    start = rules.table(0, manual_chance=True)._position
    memory = start.copy_of_memory()
    machine.write(Array.DATA, rules._settled.data)
    for index, words in enumerate(memory):
        machine.write(Array(index), words)
    for answer in cycle(answers):
        has_failed = machine.run(PLAY.name) is None
        memory = [array("q", machine.read(Array(index))).tolist() for index in range(len(memory))]
        registers = memory[Array.REGISTERS]
        position = evolve(start, memory=memory, waiting_in=None if has_failed else PLAY)
        game = Game(rules, 0, position.in_the_present())
        scene = evolve(_scene(game), labels=None, log=None)
        yield evolve(scene, moment="failed") if has_failed else scene
        if not game.decision:
            return
        registers[m.ANSWER] = answer % len(game.decision.options)
        machine.write(Array.REGISTERS, registers)


def _scene(game: Game) -> Scene:
    state = game.state
    names = _names(state)

    def plain(value: object) -> object:
        match value:
            case Ref():
                return names[value.id]
            case Printed():
                return value.name
            case tuple():
                return tuple(map(plain, value))
        return value

    table: dict[str, object] = {}
    for thing in state.things.values():
        name = names[thing.id]
        for field in thing.fields.keys() - {"owner"}:
            table[f"{name}.{field}"] = [plain(value) for value in by_key(thing.fields[field]).values()]
        if thing.facts:
            table[f"facts of {name}"] = {
                (seat, fact.field, value if fact.field else state.box.faces[value].name)
                for fact in thing.facts
                for seat in range(len(state.players))
                if fact.seat in (None, seat)
                for value in fact.ruled_out
            }
        if name.endswith("]"):
            owner = None if thing.owner is None else state.players[thing.owner].name
            table[name] = (thing.name, owner, [seat for seat in range(len(state.players)) if thing.is_known_to(seat)])
    table["in force"] = [
        {name: plain(value) for name, value in block.kept.items() if name.isidentifier()} for block in state.in_force
    ]
    if not game.decision:
        return Scene("finished" if state.result and state.result.finished else "unfinished", table)
    options = tuple(tuple(names.get(id_) for id_ in option.things) for option in game.decision.options)
    return Scene(f"asking {game.decision.player}", table, options)


def _names(state: State) -> dict[int, str]:
    places = {thing.id: place for thing, place in state.places()}

    def name(id_: int) -> str:
        if id_ not in places:
            return state.things[id_].name
        place = places[id_]
        position = state.things[place.holder].zones[place.zone].index(id_) + 1
        return f"{name(place.holder)}.{place.zone}[{position}]"

    return {id_: name(id_) for id_ in state.things}


def _with_words(scene: Scene, game: Game) -> Scene:
    """Labels lose the numbers that tell like ones apart."""
    options = game.decision.options if game.decision else ()
    labels = tuple(re.sub(r" \(.*\)$", "", option.label) for option in options)
    log = tuple(say(event.words) for event in game.events if isinstance(event, events.Said))
    return evolve(scene, labels=labels, log=log)


# ---------------------------------------------------------------- comparing


def rules_of(program: Program) -> Rules:
    return CompiledGame(program).rules({})


def first_difference(expected: list[Scene], scenes: Iterator[Scene]) -> str | None:
    for number, (wanted, got) in enumerate(zip(expected, scenes, strict=False), 1):
        if found := list(_differences(wanted, got)):
            lines = (f"{what}: the reference has {one!r}, and the engine {other!r}" for what, one, other in found[:6])
            return "\n".join([f"At scene {number} ({wanted.moment}):", *lines])
    return None


def _differences(wanted: Scene, got: Scene) -> Iterator[tuple[str, object, object]]:
    if not _is_same_moment(wanted.moment, got.moment):
        yield "the moment", wanted.moment, got.moment
    for part in ("options", "labels", "log"):
        if getattr(got, part) not in (None, getattr(wanted, part)):
            yield f"the {part}", getattr(wanted, part), getattr(got, part)
    for key in {**wanted.table, **got.table}:
        if wanted.table.get(key, "nothing") != got.table.get(key, "nothing"):
            yield key, wanted.table.get(key, "nothing"), got.table.get(key, "nothing")


def _is_same_moment(wanted: str, got: str) -> bool:
    """The reference has only some words of an error's message, and machine code has none."""
    if wanted.startswith("failed") and got.startswith("failed"):
        return got == "failed" or wanted.removeprefix("failed: ") in got
    return wanted == got
