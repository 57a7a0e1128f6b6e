"""What every seat knows, which is all that a shared screen may show while it changes hands.

It is made only from the seats' own views, by keeping what they all agree on. So it holds no seat's secret.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import and_
from typing import Any

from attrs import evolve

from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import HIDDEN, Frozen, Keyed, Lasting, State, Thing
from rulebender.workbench.session.script_values import Evaluator, Shown, ValueCall


class Onlooker:
    def __init__(self, game: Game) -> None:
        seats = range(game.rules.seats)
        self.view = _common_view([game.view(seat) for seat in seats])
        self.phases = _common_phases([game.phases(seat) for seat in seats])
        self._evaluators = [Evaluator(game, seat) for seat in seats]

    def result(self, call: ValueCall) -> Shown:
        """It is HIDDEN unless every seat can work it out."""
        results = [evaluator.result(call) for evaluator in self._evaluators]
        return results[0] if _are_alike(results) else HIDDEN


def _common_view(views: Sequence[State]) -> State:
    things = {id_: _common_thing([view.things[id_] for view in views]) for id_ in views[0].things}
    first, *others = map(_effects, views)
    in_force = tuple(effect for effect in first if all(effect in effects for effects in others))
    return evolve(views[0], things=Frozen(things), in_force=in_force)


def _common_phases(headings: Sequence[Sequence[str]]) -> list[str]:
    return [versions[0] for versions in zip(*headings, strict=True) if _are_alike(versions)]


def _effects(view: State) -> list[Lasting]:
    """Who knows an effect is left out, since seats on secret teams are told different things about that."""
    return [evolve(effect, known=0) for effect in view.in_force]


def _common_thing(sights: Sequence[Thing]) -> Thing:
    first = sights[0]
    names = [name for name in first.fields if all(name in sight.fields for sight in sights)]
    return evolve(
        first,
        face=first.face if all(sight.face for sight in sights) else None,
        known=reduce(and_, (sight.known for sight in sights)),
        fields=Frozen({name: _common_value([sight.fields[name] for sight in sights]) for name in names}),
        facts=tuple(fact for fact in first.facts if fact.seat is None),
    )


def _common_value(values: Sequence[Any]) -> Any:
    """A view has every key of a field and every item of a list, if only as HIDDEN."""
    first = values[0]
    if isinstance(first, Keyed):
        return Keyed({key: _common_value([value[key] for value in values]) for key in first})
    if isinstance(first, tuple):
        return tuple(map(_common_value, zip(*values, strict=True)))
    return first if _are_alike(values) else HIDDEN


def _are_alike(values: Sequence[object]) -> bool:
    return all(value == values[0] for value in values)
