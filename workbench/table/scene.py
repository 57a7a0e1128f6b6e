"""A game as the page draws it. A seat's scene is made from that seat's view, and never from the table itself."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import attrs

from rulebender.dsl.wording.english import spaced
from rulebender.interpreter.decisions import Decision, Option
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Hidden, Printed, Ref, Slot, State, Thing
from rulebender.interpreter.rules import Rules
from rulebender.workbench.cards.faces import Faces
from rulebender.workbench.table.figures import Reckoner, Result, Sums

Json = dict[str, Any]
_LONGEST_SPREAD = 8
_DEEPEST = 8
_FIXTURES = ("Game", "Player", "Cell")
_ENGINE_FIELDS = ("ending", "payoff")


class Artwork:
    """What stays the same all game."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.box, self.sums = rules, rules.box, Sums(rules)
        self._faces = Faces(rules.program, rules.settings)
        self._drawn: dict[int, Json] = {}

    def face(self, number: int) -> Json:
        if number not in self._drawn:
            face = self._faces.face(self.rules.design(number))
            self._drawn[number] = self._numbered(attrs.asdict(face), number)
        return self._drawn[number]

    def _numbered(self, drawn: Json, number: int) -> Json:
        """Says which field each printed number is, and which design each part, so that they can be asked about."""
        printed = self.box.faces[number].printed
        fields = {str(self.hint(name, "label") or spaced(name)): name for name in printed}
        for stat in filter(None, (drawn["cost"], *drawn["stats"])):
            stat["field"] = fields.get(stat["label"], "")
        inside = [item for value in printed.values() for item in (value if isinstance(value, tuple) else (value,))]
        parts = {item.name: item.number for item in inside if isinstance(item, Printed)}
        for part in drawn["parts"]:
            if part["name"] in parts:
                self._numbered(part, parts[part["name"]])
        del drawn["fields"]
        drawn["number"] = number
        return drawn

    def hint(self, name: str, hint: str) -> int | str | None:
        return self.box.styles[name].get(hint) if name in self.box.styles else None

    @cached_property
    def tints(self) -> dict[int, str]:
        """A cell has the colour of its kind, or of an enum's member that one of its values gives at the start."""
        table = self.rules.empty_table
        reckoner, tints = Reckoner(table, None), {}
        for cell in (table.state.things[id_] for grid in self.box.grids for id_ in grid.cells):
            names = [*map(reckoner.result, self.sums.colouring(cell)), *(cell.face.kinds if cell.face else ())]
            colours = (self.hint(name, "colour") for name in names if isinstance(name, str))
            tints[cell.id] = str(next(filter(None, colours), ""))
        return tints

    @cached_property
    def has_secrets(self) -> bool:
        """Whether one seat may know what another does not, so that a shared screen must be handed over."""
        return any(slot.seen_by == "owner" for face in self.box.faces for slot in face.slots.values())


class Scene:
    """With no seat, everything shows."""

    def __init__(self, artwork: Artwork, game: Game, seat: int | None) -> None:
        self.artwork, self.box, self.game, self.seat = artwork, artwork.box, game, seat
        self.state: State = game.state if seat is None else game.view(seat)
        self._reckoner = Reckoner(game, seat)
        self._faces: set[int] = set()
        cells = [self.state.things[id_] for grid in self.box.grids for id_ in grid.cells]
        figures = (id_ for cell in cells for held in cell.zones.values() for id_ in held)
        self._off_cards = {*figures, *(cell.id for cell in cells), *self.box.players}

    def drawn(self, *, with_decision: bool) -> Json:
        state, decision = self.state, self.game.decision
        grids = [
            {"name": self.box.label(grid.name), "columns": grid.columns, "cells": list(map(self._cell, grid.cells))}
            for grid in self.box.grids
            if self.box.is_shown(grid.name)
        ]
        return {
            "grids": grids,
            "shared": self._thing(state.game, None),
            "players": [self._thing(player, player) for player in state.players],
            "decision": self._decision(decision) if decision and with_decision else None,
            "faces": {number: self.artwork.face(number) for number in sorted(self._faces)},
        }

    def _cell(self, id_: int) -> Json:
        return self._thing(self.state.things[id_], None) | {"colour": self.artwork.tints[id_]}

    def _thing(self, thing: Thing, player: Thing | None, within: Slot | None = None, depth: int = 0) -> Json:
        drawn: Json = {"id": thing.id, "name": thing.name, "owner": thing.owner}
        if within and thing.face:
            self._faces.add(thing.face.number)
            drawn["face"] = thing.face.number
        elif within:
            drawn["back"] = True
        player = player or (None if thing.owner is None else self.state.players[thing.owner])
        at_hand = not within or within.in_play or within.seen_by == "owner"
        drawn["counters"] = list(self._counters(thing, with_values=at_hand, as_card=thing.id not in self._off_cards))
        drawn["zones"] = [self._zone(thing, slot, player, depth) for slot in self._zones(thing) if depth < _DEEPEST]
        if within and at_hand and (changed := dict(self._changed_print(thing, player))):
            drawn["now"] = changed
        return drawn

    def _zones(self, thing: Thing) -> list[Slot]:
        slots = thing.face.slots.values() if thing.face else [Slot(name, "zone", "") for name in thing.zones]
        zones = [slot for slot in slots if slot.role == "zone" and self.box.is_shown(slot.name)]
        return sorted(zones, key=lambda slot: int(self.artwork.hint(slot.name, "place") or 1_000))

    def _zone(self, holder: Thing, slot: Slot, player: Thing | None, depth: int) -> Json:
        things = self.state.zone(holder, slot.name)
        pile = self.artwork.hint(slot.name, "pile")
        if pile is None:
            spread = slot.in_play or slot.ordered or slot.seen_by == "owner"
            pile = slot.seen_by == "nobody" or "discard" in slot.name or (not spread and len(things) > _LONGEST_SPREAD)
        return {
            "name": slot.name,
            "label": self.box.label(slot.name),
            "pile": bool(pile),
            "hidden": slot.seen_by == "nobody",
            "private": slot.seen_by == "owner",
            "ordered": slot.ordered,
            "inPlay": slot.in_play,
            "things": [self._thing(thing, player, slot, depth + 1) for thing in things],
        }

    def _counters(self, thing: Thing, *, with_values: bool, as_card: bool) -> Iterator[Json]:
        """A player's and the game's numbers always show; anything else only once it is set.

        A value that is named after a printed number takes that number's place on a card, and needs no counter.
        """
        values: dict[str, Result] = {
            name: value
            for name, value in thing.fields.items()
            if self.box.is_shown(name) and name not in _ENGINE_FIELDS
        }
        for found in self.artwork.sums.shown(thing) if with_values else ():
            if thing.face and (found.name not in thing.face.printed or not as_card):
                values[found.name] = self._reckoner.result(found)
        for name, value in values.items():
            if value or (type(value) is int and thing.kind in ("Game", "Player")):
                yield self._counter(name, value)

    def _counter(self, name: str, value: Result) -> Json:
        styled = value if isinstance(value, str) else name
        counter = {
            "name": name,
            "label": self.box.label(name),
            "text": "" if value is True else words(value, self.state),
            "symbol": self.artwork.hint(styled, "symbol") or "",
            "colour": self.artwork.hint(styled, "colour") or self.artwork.hint(name, "colour") or "",
            "form": "member" if isinstance(value, str) else "number" if type(value) is int else "other",
        }
        if isinstance(value, Ref) and value.id in self.box.players:
            counter |= {"form": "player", "seat": self.box.players.index(value.id)}
        return counter

    def _changed_print(self, thing: Thing, player: Thing | None) -> Iterator[tuple[str, int]]:
        for found in self.artwork.sums.behind_print(self.state, thing, player):
            now = self._reckoner.result(found)
            if thing.face and type(now) is int and now != thing.face.printed[found.name]:
                yield found.name, now

    def _decision(self, decision: Decision) -> Json:
        alike: dict[int, list[Option]] = {}
        for option in decision.options:
            alike.setdefault(option.same_as, []).append(option)
        options = []
        for index, twins in alike.items():
            faces = [
                face for face in twins[0].faces if self.box.faces[face].kinds[-1] not in ("Game", "Player", "Cell")
            ]
            self._faces.update(faces)
            things = [id_ for twin in twins for id_ in twin.things] or self._line_of_cells(twins[0], decision)
            options.append({"index": index, "label": twins[0].label, "things": things, "faces": faces})
        return {"prompt": decision.prompt, "options": options}

    def _line_of_cells(self, option: Option, decision: Decision) -> list[int]:
        """An option that is one number, and speaks of a column or a row, is about the cells in it."""
        number = option.key[1] if len(option.key) == 3 and len(self.box.grids) == 1 else None
        named = re.search(r"\b(column|row)\b", f"{option.label} {decision.prompt}".lower())
        if type(number) is not int or not named:
            return []
        cells = (self.state.things[id_] for id_ in self.box.grids[0].cells)
        return [cell.id for cell in cells if cell.face and cell.face.printed.get(named[1]) == number]


def words(value: Result, state: State) -> str:
    match value:
        case tuple():
            return ", ".join(words(item, state) for item in value) or "nothing"
        case Ref(id_):
            return state.things[id_].name if id_ in state.things else "?"
        case Printed(name):
            return name
        case Hidden():
            return "?"
        case str():
            return state.box.label(value)
        case bool():
            return "yes" if value else "no"
    return "none" if value is None else str(value)
