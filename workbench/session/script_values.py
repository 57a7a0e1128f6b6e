"""The values that a script works out for a thing, such as its health with all modifiers, as a seat may see them.

A value runs on the whole table, so it may read a secret. A seat is shown it only if it has read none.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from attrs import frozen

from rulebender.dsl.program import BOOL, INT, Enum, Kind, ListOf, Role, Routine, ZoneOf
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Printed, Ref, Thing, Value
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.seen_values import SeenValues

Shown = Value | tuple[Value, ...]


@frozen
class ValueCall:
    """One of the script's values, with its arguments."""

    routine: Routine
    arguments: tuple[Ref | Printed, ...]

    @property
    def name(self) -> str:
        return self.routine.name


@frozen
class _Candidate:
    """Something that could be a value's argument."""

    argument: Ref | Printed
    kind: Kind


class ValueFinder:
    """Says which values are about which things."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._values = {name: routine for name, routine in rules.program.routines.items() if self._is_wanted(routine)}
        self._by_kind: dict[Kind, list[Routine]] = {}

    def _is_wanted(self, routine: Routine) -> bool:
        """A value that gives a zone, or that takes any thing at all, is plumbing unless its style says `shown`."""
        kinds = [parameter.type for parameter in routine.parameters if isinstance(parameter.type, Kind)]
        if routine.role is not Role.VALUE or len(kinds) < len(routine.parameters):
            return False
        is_plumbing = isinstance(routine.result, ZoneOf) or not all(kind.parent for kind in kinds)
        return self._is_shown(routine) or not is_plumbing

    def _is_shown(self, routine: Routine) -> bool:
        hints = self._rules.program.styles.get(routine.name, {})
        return bool(hints.get("shown", hints.get("prominent")))

    def about(self, thing: Thing) -> list[ValueCall]:
        """The values whose only parameter it fits; for the game, those that have none."""
        if not thing.face:
            return []
        kind = self._kind(thing.face.number)
        if kind not in self._by_kind:
            self._by_kind[kind] = [routine for routine in self._values.values() if _is_about(routine, kind)]
        return [ValueCall(routine, (Ref(thing.id),) * len(routine.parameters)) for routine in self._by_kind[kind]]

    def shown(self, thing: Thing) -> list[ValueCall]:
        """Those that the script's style puts on the table."""
        return [call for call in self.about(thing) if self._is_shown(call.routine)]

    def plain(self, thing: Thing) -> list[ValueCall]:
        """Those that give one word or number."""
        return [call for call in self.about(thing) if not isinstance(call.routine.result, ListOf)]

    def giving_members(self, thing: Thing) -> list[ValueCall]:
        return [call for call in self.about(thing) if isinstance(call.routine.result, Enum)]

    def behind_print(self, thing: Thing, player: Thing | None, part: int | None = None) -> Iterator[ValueCall]:
        """The values that are named after a number printed on a thing, or on the design `part` within it.

        Their parameters are filled from that design, the thing and its player, so `cost(card, player)` is found.
        """
        if not thing.face:
            return
        face = thing.face if part is None else self._rules.box.faces[part]
        candidates = []
        if part is not None:
            candidates.append(_Candidate(Printed(face.name, part), self._kind(part)))
        for other in (thing, player):
            if other and other.face:
                candidates.append(_Candidate(Ref(other.id), self._kind(other.face.number)))
        bearer = candidates[0].argument
        for name, printed in face.printed.items():
            routine = self._values.get(name)
            if routine and routine.result is INT and type(printed) is int:
                arguments = _arguments_for(routine, candidates)
                if bearer in arguments:
                    yield ValueCall(routine, arguments)

    def _kind(self, face: int) -> Kind:
        return self._rules.design(face).kind


def _arguments_for(routine: Routine, candidates: list[_Candidate]) -> tuple[Ref | Printed, ...]:
    """Each candidate is used at most once. There are none if a parameter cannot be filled."""
    left = list(candidates)
    arguments = []
    for parameter in routine.parameters:
        assert isinstance(parameter.type, Kind)
        fitting = [candidate for candidate in left if candidate.kind.is_a(parameter.type)]
        if not fitting:
            return ()
        left.remove(fitting[0])
        arguments.append(fitting[0].argument)
    return tuple(arguments)


def _is_about(routine: Routine, kind: Kind) -> bool:
    match [parameter.type for parameter in routine.parameters]:
        case []:
            return kind.name == "Game" and routine.result in (INT, BOOL)
        case [Kind() as wanted]:
            return kind.is_a(wanted)
    return False


class Evaluator:
    """Works values out for one seat, or with no seat for the referee."""

    def __init__(self, game: Game, seat: int | None) -> None:
        self._game = game
        self._seat = seat

    def result(self, call: ValueCall) -> Shown:
        """It is HIDDEN if the seat cannot tell, and None if the value fails."""
        try:
            return self._values.evaluate(call.name, *call.arguments)
        except (GameError, ValueError):
            return None  # a value need not make sense for a thing in every place

    @cached_property
    def _values(self) -> Game | SeenValues:
        return self._game if self._seat is None else SeenValues(self._game, self._seat)


def cell_regions(rules: Rules) -> dict[int, list[str]]:
    """The members of enums that each cell's values give at the start, such as its half of the board."""
    table = rules.empty_table
    values = ValueFinder(rules)
    evaluator = Evaluator(table, None)
    regions = {}
    for id_ in (id_ for grid in rules.box.grids for id_ in grid.cells):
        members = map(evaluator.result, values.giving_members(table.state.things[id_]))
        regions[id_] = [member for member in members if isinstance(member, str)]
    return regions


def cell_colours(rules: Rules) -> dict[int, str]:
    """A cell has the colour of one of its regions, or else of its kind."""
    things = rules.empty_table.state.things
    colours = {}
    for id_, regions in cell_regions(rules).items():
        face = things[id_].face
        assert face
        hints = (rules.program.styles.get(name, {}).get("colour") for name in (*regions, *face.kinds))
        colours[id_] = str(next(filter(None, hints), ""))
    return colours
