"""What stays the same on the page all game: the cards' faces and art, the boards and the script's style."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program.components import PICTURE_SUFFIXES
from rulebender.dsl.wording.english import spaced
from rulebender.interpreter.history.state import FieldValue, Grid, Printed, State
from rulebender.interpreter.history.words import Spelling, in_words
from rulebender.interpreter.rules import Rules
from rulebender.workbench.cards.faces import Faces
from rulebender.workbench.cards.looks import Looks
from rulebender.workbench.session.script_values import ValueFinder, cell_colours, cell_regions
from rulebender.workbench.table.boards import axes_of, border_between

Json = dict[str, Any]
ON_THE_PAGE = Spelling(secret="?", true="yes", false="no")
_ART = "art:"  # with a card's name after it, this names its picture as if that were an icon


def page_words(value: FieldValue, state: State) -> str:
    return in_words(value, state, ON_THE_PAGE)


class Artwork:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.box = rules.box
        self.values = ValueFinder(rules)
        self._faces = Faces(rules.program, rules.settings)
        self._looks = Looks(rules.program)
        self._icons = self._looks.icons
        self._drawn: dict[int, Json] = {}

    def hint(self, name: str, hint: str) -> int | str | None:
        hints = self.box.styles.get(name)
        return hints.get(hint) if hints else None

    def is_meant_as_pile(self, zone: str) -> bool | None:
        """By its hint, or else by its name. It is None if neither says."""
        hint = self.hint(zone, "pile")
        if hint is not None:
            return bool(hint)
        return True if "discard" in zone else None

    def face(self, number: int) -> Json:
        if number not in self._drawn:
            face = self._faces.face(self.rules.design(number))
            drawn = attrs.asdict(face.reworded(self._icons.as_letters))
            self._add_numbers(drawn, number)
            if self.icon_picture(_ART + face.name):
                drawn["art"] = _ART + face.name
            self._drawn[number] = drawn
        return self._drawn[number]

    @cached_property
    def icons(self) -> Json:
        """By the letters that stand for them in the text of faces."""
        icons = self._icons.by_name.values()
        return {it.letter: attrs.asdict(it) | {"hasPicture": bool(self.icon_picture(it.name))} for it in icons}

    def icon_picture(self, name: str) -> Path | None:
        """A game that came out of a save may be without its pictures, and then its icons are drawn as symbols."""
        if self.rules.program.files.carried:
            return None
        try:
            file = self._art(name.removeprefix(_ART)) if name.startswith(_ART) else self._icons.picture(name)
        except RulesError:
            return None
        return file if file and file.suffix.lower() in PICTURE_SUFFIXES and os.path.isfile(file) else None

    def _art(self, card_name: str) -> Path | None:
        return self._looks.art.of(card_name) if self._looks.can_be_read else None

    def _add_numbers(self, drawn: Json, number: int) -> None:
        """Says which field each printed number is, and which design each part, so that they can be asked about."""
        printed = self.box.faces[number].printed
        fields = {str(self.hint(name, "label") or spaced(name)): name for name in printed}
        for stat in filter(None, (drawn["cost"], *drawn["stats"])):
            stat["field"] = fields.get(stat["label"], "")
        drawn["blanks"] = self._blanks(drawn, fields, number)
        parts: dict[str, int] = {}
        for value in printed.values():
            items = value if isinstance(value, tuple) else (value,)
            parts |= {item.name: item.number for item in items if isinstance(item, Printed)}
        for part in drawn["parts"]:
            if part["name"] in parts:
                self._add_numbers(part, parts[part["name"]])
        del drawn["fields"]
        drawn["number"] = number

    def _blanks(self, drawn: Json, fields: dict[str, str], number: int) -> list[Json]:
        """The numbers that are left off the card for being 0. One is drawn while a modifier changes it."""
        printed = self.box.faces[number].printed
        on_the_card = {stat["field"] for stat in filter(None, (drawn["cost"], *drawn["stats"]))}
        return [
            {"label": label, "value": 0, "field": name}
            for label, name in fields.items()
            if type(printed[name]) is int and name not in on_the_card and self.box.is_shown(name)
            if not printed[name] and name in self.rules.program.routines
        ]

    # ------------------------------------------------------------ boards

    def board(self, grid: Grid) -> Json:
        things = self.rules.empty_table.state.things
        axes = axes_of([things[id_].name for id_ in grid.cells], grid.columns)
        return {
            "name": self.box.label(grid.name),
            "columns": grid.columns,
            "look": self.hint(grid.name, "look") or "tiles",
            "colour": self.hint(grid.name, "colour") or "",
            "axes": attrs.asdict(axes) if axes else None,
        }

    def cell(self, grid: Grid, place: int) -> Json:
        """Its colour, and the borders of regions that run along its left and top sides."""
        regions = self._cell_regions
        id_ = grid.cells[place]
        left = grid.cells[place - 1] if place % grid.columns else id_
        above = grid.cells[place - grid.columns] if place >= grid.columns else id_
        return {
            "colour": self.cell_colours[id_],
            "left": border_between(regions[id_], regions[left]),
            "top": border_between(regions[id_], regions[above]),
        }

    @cached_property
    def cell_colours(self) -> dict[int, str]:
        return cell_colours(self.rules)

    @cached_property
    def _cell_regions(self) -> dict[int, list[str]]:
        return cell_regions(self.rules)
