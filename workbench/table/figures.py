"""The numbers that a script works out for a thing, such as its health with all modifiers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from rulebender.dsl.program import BOOL, INT, Enum, Kind, ListOf, Routine, ZoneOf
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import HIDDEN, Printed, Ref, State, Thing, Value
from rulebender.interpreter.rules import Rules

Result = Value | tuple[Value, ...]
_GUESSES = 3


@frozen
class Sum:
    """A value with its arguments."""

    routine: Routine
    arguments: tuple[Ref | Printed, ...]

    @property
    def name(self) -> str:
        return self.routine.name


class Sums:
    """Which values are about which things."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.styles = rules.program.styles
        self.values = {
            name: routine
            for name, routine in rules.program.routines.items()
            if routine.role == "value" and not isinstance(routine.result, ZoneOf)
            if all(isinstance(local.type, Kind) and local.type.parent for local in routine.parameters)
        }
        self._own: dict[Kind, list[Routine]] = {}

    def about(self, thing: Thing) -> list[Sum]:
        """The values whose only parameter it fits; for the game, those that have none."""
        if not thing.face:
            return []
        kind = self._kind(thing.face.number)
        if kind not in self._own:
            self._own[kind] = [routine for routine in self.values.values() if _is_about(routine, kind)]
        return [Sum(routine, (Ref(thing.id),) * len(routine.parameters)) for routine in self._own[kind]]

    def shown(self, thing: Thing) -> list[Sum]:
        return [found for found in self.about(thing) if self.styles.get(found.name, {}).get("shown")]

    def plain(self, thing: Thing) -> list[Sum]:
        """Those that give one word or number."""
        return [found for found in self.about(thing) if not isinstance(found.routine.result, ListOf)]

    def colouring(self, thing: Thing) -> list[Sum]:
        return [found for found in self.about(thing) if isinstance(found.routine.result, Enum)]

    def behind_print(self, state: State, thing: Thing, player: Thing | None, part: int | None = None) -> Iterator[Sum]:
        """Values named after a number printed on a thing, or on a design within it.

        Their parameters are filled from that design, the thing and its player, so `cost(card, player)` is found.
        """
        if not thing.face:
            return
        face = thing.face if part is None else state.box.faces[part]
        known: list[tuple[Ref | Printed, int]] = [] if part is None else [(Printed(face.name, part), part)]
        known += [(Ref(it.id), it.face.number) for it in (thing, player) if it and it.face]
        for name, printed in face.printed.items():
            routine = self.values.get(name)
            if routine and routine.result is INT and type(printed) is int:
                arguments = self._fill(routine, known)
                if arguments and known[0][0] in arguments:
                    yield Sum(routine, arguments)

    def _fill(self, routine: Routine, known: Sequence[tuple[Ref | Printed, int]]) -> tuple[Ref | Printed, ...]:
        left, arguments = list(known), []
        for local in routine.parameters:
            fitting = [it for it in left if isinstance(local.type, Kind) and self._kind(it[1]).is_a(local.type)]
            if not fitting:
                return ()
            left.remove(fitting[0])
            arguments.append(fitting[0][0])
        return tuple(arguments)

    def _kind(self, face: int) -> Kind:
        return self.rules.design(face).kind


def _is_about(routine: Routine, kind: Kind) -> bool:
    match [local.type for local in routine.parameters]:
        case []:
            return kind.name == "Game" and routine.result in (INT, BOOL)
        case [Kind() as wanted]:
            return kind.is_a(wanted)
    return False


class Reckoner:
    """Works values out for one seat, in worlds guessed from what it knows, so that none can give a secret away.

    One that differs between those worlds is HIDDEN. One that fails is None.
    """

    def __init__(self, game: Game, seat: int | None) -> None:
        self.game, self.seat = game, seat

    @cached_property
    def _worlds(self) -> list[Game]:
        if self.seat is None:
            return [self.game]
        try:
            return [self.game.guess(self.seat, seed) for seed in range(_GUESSES)]
        except GameError:
            return []

    def result(self, found: Sum) -> Result:
        results = {_evaluate(world, found) for world in self._worlds}
        return results.pop() if len(results) == 1 else HIDDEN


def _evaluate(game: Game, found: Sum) -> Result:
    try:
        return game.evaluate(found.name, *found.arguments)
    except (GameError, ValueError):
        return None
