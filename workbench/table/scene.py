"""A game as the page draws it. A seat's scene is made from that seat's view, and never from the table itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulebender.dsl.program import FieldRole, SeenBy
from rulebender.interpreter.decisions import Decision, Option
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import (
    RESULT_FIELDS,
    FieldValue,
    Grid,
    Key,
    Keyed,
    Ref,
    Slot,
    Thing,
    key_parts,
)
from rulebender.interpreter.history.words import describe, label_for
from rulebender.workbench.session.field_summaries import briefly, tag, value_of_each
from rulebender.workbench.session.hearsay import claims_about, fields_as_told
from rulebender.workbench.session.script_values import Evaluator, Shown
from rulebender.workbench.table.artwork import ON_THE_PAGE, Artwork, Json
from rulebender.workbench.table.named_cards import FIXTURES
from rulebender.workbench.table.onlooker import Onlooker

_LONGEST_SPREAD = 8
_DEEPEST = 8
_LAST_PLACE = 1_000


class Scene:
    """With no seat, everything shows."""

    def __init__(self, artwork: Artwork, game: Game, seat: int | Onlooker | None) -> None:
        self._artwork = artwork
        self._box = artwork.box
        self._game = game
        self._evaluator: Evaluator | Onlooker
        if isinstance(seat, Onlooker):
            self._state = seat.view
            self._evaluator = seat
        else:
            self._state = game.state if seat is None else game.view(seat)
            self._evaluator = Evaluator(game, seat)
        self._faces: set[int] = set()  # those that the page will need
        self._not_drawn_as_cards = set(self._box.players)
        for id_ in (id_ for grid in self._box.grids for id_ in grid.cells):
            self._not_drawn_as_cards.update([id_], *self._state.things[id_].zones.values())

    def drawn(self, *, with_decision: bool) -> Json:
        state = self._state
        decision = self._game.decision
        scene = {
            "grids": [self._grid(grid) for grid in self._box.grids if self._box.is_shown(grid.name)],
            "shared": self._thing(state.game, None),
            "players": [self._thing(player, player) for player in state.players],
            "icons": self._artwork.icons,
            "inForce": [describe(effect, state) for effect in state.in_force],
            "decision": self._decision(decision) if decision and with_decision else None,
        }
        return scene | {"faces": {number: self._artwork.face(number) for number in sorted(self._faces)}}

    # ------------------------------------------------------------ things and zones

    def _grid(self, grid: Grid) -> Json:
        cells = []
        for place, id_ in enumerate(grid.cells):
            cells.append(self._thing(self._state.things[id_], None) | self._artwork.cell(grid, place))
        return self._artwork.board(grid) | {"cells": cells}

    def _thing(
        self, thing: Thing, player: Thing | None, within: Slot | None = None, depth: int = 0, *, buried: bool = False
    ) -> Json:
        """`player` is the one in whose area it lies, and `within` its zone. It is `buried` inside a pile."""
        drawn: Json = {"id": thing.id, "name": thing.name, "owner": thing.owner}
        if within and thing.face:
            self._faces.add(thing.face.number)
            drawn["face"] = thing.face.number
        elif within:
            drawn["back"] = True
        if thing.unseen:
            drawn["unseen"] = True
        if claims := claims_about(thing, self._state):
            colours = (self._artwork.hint(claim.member, "colour") or "" for claim in claims)
            drawn["told"] = [{"words": claim.words, "colour": hue} for claim, hue in zip(claims, colours, strict=True)]
        if not player and thing.owner is not None:
            player = self._state.players[thing.owner]
        values = self._fields(thing)
        # Values take time to work out, and mean little for a card that lies in a pile.
        if not within or within.in_play or within.is_for_some:
            values |= self._shown_values(thing)
        if within and (within.in_play or within.is_for_some or not buried):
            drawn |= self._modified_numbers(thing, player)
        drawn["counters"] = list(self._counters(thing, values))
        zones = self._zones(thing) if depth < _DEEPEST else []
        drawn["zones"] = [self._zone(thing, slot, player, depth) for slot in zones]
        return drawn

    def _zones(self, thing: Thing) -> list[Slot]:
        if thing.face:
            zones = [slot for slot in thing.face.slots.values() if slot.role == FieldRole.ZONE]
        else:
            zones = [Slot(name, FieldRole.ZONE, "") for name in thing.zones]
        shown = [slot for slot in zones if self._box.is_shown(slot.name)]
        return sorted(shown, key=lambda slot: int(self._artwork.hint(slot.name, "place") or _LAST_PLACE))

    def _zone(self, holder: Thing, slot: Slot, player: Thing | None, depth: int) -> Json:
        things = self._state.zone(holder, slot.name)
        is_pile = self._is_pile(slot, things)
        drawn = [
            self._thing(thing, player, slot, depth + 1, buried=is_pile and place > 0)
            for place, thing in enumerate(things)
        ]
        return {
            "name": slot.name,
            "label": self._box.label(slot.name),
            "pile": is_pile,
            "hidden": slot.seen_by == SeenBy.NOBODY,
            "private": slot.is_for_some,
            "ordered": slot.ordered,
            "inPlay": slot.in_play,
            "prominent": self._is_prominent(slot.name),
            "things": drawn,
        }

    def _is_pile(self, slot: Slot, things: tuple[Thing, ...]) -> bool:
        is_meant = self._artwork.is_meant_as_pile(slot.name)
        if is_meant is not None:
            return is_meant
        if slot.seen_by == SeenBy.NOBODY:
            return True
        is_always_spread = slot.in_play or slot.ordered or slot.is_for_some
        holds_more = any(thing.zones for thing in things)  # as the piles of a market do
        return not is_always_spread and not holds_more and len(things) > _LONGEST_SPREAD

    def _is_prominent(self, name: str) -> bool:
        return bool(self._artwork.hint(name, "prominent"))

    # ------------------------------------------------------------ counters

    def _fields(self, thing: Thing) -> dict[str, FieldValue]:
        fields = fields_as_told(thing, self._state)
        names = [name for name in fields if self._box.is_shown(name) and name not in RESULT_FIELDS]
        return {name: fields[name] for name in names if not self._is_plain_ground(thing, name)}

    def _is_plain_ground(self, thing: Thing, name: str) -> bool:
        """A member that every cell starts with, such as `blank`, would only crowd the board."""
        if thing.kind != "Cell" or not thing.face:
            return False
        member = thing.face.slots[name].default
        return isinstance(member, str) and thing.fields[name] == member and member not in self._box.styles

    def _shown_values(self, thing: Thing) -> dict[str, Shown]:
        """A value that is named after a printed number takes that number's place on a card, and needs no counter."""
        calls = self._artwork.values.shown(thing)
        if thing.face and thing.id not in self._not_drawn_as_cards:
            calls = [call for call in calls if call.name not in thing.face.printed]
        return {call.name: self._evaluator.result(call) for call in calls}

    def _modified_numbers(self, thing: Thing, player: Thing | None) -> Json:
        """The printed numbers that are now something else: its own, and those of designs within it, such as moves."""
        if not thing.face:
            return {}
        parts = [part["number"] for part in self._artwork.face(thing.face.number)["parts"] if "number" in part]
        by_part = {part: dict(self._changed_print(thing, player, part)) for part in parts}
        modified = {
            "now": dict(self._changed_print(thing, player)),
            "partsNow": {part: numbers for part, numbers in by_part.items() if numbers},
        }
        return {key: numbers for key, numbers in modified.items() if numbers}

    def _changed_print(self, thing: Thing, player: Thing | None, part: int | None = None) -> Iterator[tuple[str, int]]:
        face = thing.face if part is None else self._box.faces[part]
        for call in self._artwork.values.behind_print(thing, player, part):
            now = self._evaluator.result(call)
            if face and type(now) is int and now != face.printed[call.name]:
                yield call.name, now

    def _counters(self, thing: Thing, values: dict[str, FieldValue]) -> Iterator[Json]:
        if thing.face and thing.unseen:  # the seat knows it, and must be able to tell that the others may not
            yield {"name": "", "label": "face down", "text": "", "symbol": "", "colour": "", "form": "unseen"}
        for name, value in values.items():
            if not isinstance(value, Keyed):
                if _is_set(value, thing) or (type(value) is int and self._is_prominent(name)):
                    yield self._counter(name, value)
            elif self._is_prominent(name) and thing.kind in ("Game", "Player"):
                parts = ((key, part) for key, part in value.items() if _is_set(part, thing))
                yield from (self._keyed_counter(name, key, part) for key, part in parts)
            elif shared := value_of_each(value):
                yield self._counter(name, shared) | {"key": "each", "title": f"{self._box.label(name)} for each"}
            else:
                yield from (self._keyed_counter(name, key, part) for key, part in value.items() if part)

    def _keyed_counter(self, name: str, key: Key, value: Shown) -> Json:
        """It has a short tag for its key, which shows even where its label does not, and its player's colour."""
        parts = key_parts(key)
        words = {"key": tag(key, self._state), "title": label_for(name, key, self._state)}
        counter = self._counter(name, value) | words
        seats = [part for part in parts if isinstance(part, int)]
        members = [part for part in parts if isinstance(part, str)]
        if seats:
            counter["keySeat"] = seats[0]
        if members:
            counter["keyColour"] = self._artwork.hint(members[0], "colour") or ""
            counter["keySymbol"] = self._artwork.hint(members[0], "symbol") or ""
        return counter

    def _counter(self, name: str, value: Shown) -> Json:
        hint = self._artwork.hint
        styled = value if isinstance(value, str) else name  # an enum's member may have a style of its own
        counter: Json = {
            "name": name,
            "label": self._box.label(name),
            "text": "" if value is True else briefly(value, self._state, ON_THE_PAGE),
            "symbol": hint(styled, "symbol") or "",
            "colour": hint(styled, "colour") or hint(name, "colour") or "",
            "prominent": self._is_prominent(name),
        }
        if isinstance(value, Ref) and value.id in self._box.players:
            return counter | {"form": "player", "seat": self._box.players.index(value.id)}
        if isinstance(value, str):
            return counter | {"form": "member"}
        return counter | {"form": "number" if type(value) is int else "other"}

    # ------------------------------------------------------------ the decision

    def _decision(self, decision: Decision) -> Json:
        """Options that come to the same thing are one option on the page, which any of their things can pick."""
        alike: dict[int, list[Option]] = {}
        for option in decision.options:
            alike.setdefault(option.same_as, []).append(option)
        return {"prompt": decision.prompt, "options": [self._option(twins, decision) for twins in alike.values()]}

    def _option(self, twins: list[Option], decision: Decision) -> Json:
        first = twins[0]
        faces = [face for face in first.faces if self._box.faces[face].kinds[-1] not in FIXTURES]
        self._faces.update(faces)
        things = [id_ for twin in twins for id_ in twin.things] or self._line_of_cells(first, decision)
        return {"index": first.index, "label": first.label, "things": things, "faces": faces}

    def _line_of_cells(self, option: Option, decision: Decision) -> list[int]:
        """An option that is one number, and speaks of a column or a row, is about the cells in it."""
        _name, *arguments, _copy = option.key
        named = re.search(r"\b(column|row)\b", f"{option.label} {decision.prompt}".lower())
        if not named or len(self._box.grids) != 1 or [type(argument) for argument in arguments] != [int]:
            return []
        cells = (self._state.things[id_] for id_ in self._box.grids[0].cells)
        return [cell.id for cell in cells if cell.face and cell.face.printed.get(named[1]) == arguments[0]]


def _is_set(value: Shown, thing: Thing) -> bool:
    """A player's and the game's numbers show even at 0."""
    return bool(value) or (type(value) is int and thing.kind in ("Game", "Player"))
