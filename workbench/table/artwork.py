"""What stays the same on the page all game: the cards' faces, the cells' colours and the script's style."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program.components import PICTURE_SUFFIXES
from rulebender.dsl.wording.english import spaced
from rulebender.interpreter.history.state import FieldValue, Printed, State
from rulebender.interpreter.history.words import Spelling, in_words
from rulebender.interpreter.rules import Rules
from rulebender.workbench.cards.faces import Faces
from rulebender.workbench.cards.text_icons import TextIcons
from rulebender.workbench.session.script_values import ValueFinder, cell_colours

Json = dict[str, Any]
ON_THE_PAGE = Spelling(secret="?", true="yes", false="no")


def page_words(value: FieldValue, state: State) -> str:
    return in_words(value, state, ON_THE_PAGE)


class Artwork:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.box = rules.box
        self.values = ValueFinder(rules)
        self._faces = Faces(rules.program, rules.settings)
        self._icons = TextIcons(rules.program)
        self._drawn: dict[int, Json] = {}

    def hint(self, name: str, hint: str) -> int | str | None:
        hints = self.box.styles.get(name)
        return hints.get(hint) if hints else None

    def face(self, number: int) -> Json:
        if number not in self._drawn:
            face = self._faces.face(self.rules.design(number))
            drawn = attrs.asdict(face.reworded(self._icons.as_letters))
            self._add_numbers(drawn, number)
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
            file = self._icons.picture(name)
        except RulesError:
            return None
        return file if file and file.suffix.lower() in PICTURE_SUFFIXES and os.path.isfile(file) else None

    def _add_numbers(self, drawn: Json, number: int) -> None:
        """Says which field each printed number is, and which design each part, so that they can be asked about."""
        printed = self.box.faces[number].printed
        fields = {str(self.hint(name, "label") or spaced(name)): name for name in printed}
        for stat in filter(None, (drawn["cost"], *drawn["stats"])):
            stat["field"] = fields.get(stat["label"], "")
        parts: dict[str, int] = {}
        for value in printed.values():
            items = value if isinstance(value, tuple) else (value,)
            parts |= {item.name: item.number for item in items if isinstance(item, Printed)}
        for part in drawn["parts"]:
            if part["name"] in parts:
                self._add_numbers(part, parts[part["name"]])
        del drawn["fields"]
        drawn["number"] = number

    @cached_property
    def cell_colours(self) -> dict[int, str]:
        return cell_colours(self.rules)
