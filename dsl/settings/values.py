"""The value of every param and printed field in one game, and how players read it.

A checked program leaves params open, and is never changed by a setting. So one program serves all the variants of a
sweep, and whatever needs a param or a printed value asks the `Settings` for it.
"""

import re
from collections.abc import Mapping

from attrs import frozen

from rulebender.dsl.program import Constant, Deck, Design, Field, Member, Param, Template, show

OLD_TIMING = "timing@1"  # the name of that setting, which no param can have


@frozen
class Settings:
    """A value for every param, and the printed fields that differ from the scripts.

    With `has_old_timing`, triggers do not look back and durations end one by one, as in release 1. Only a game that
    was saved then, and would otherwise come out differently, is given that.
    """

    params: Mapping[Param, Constant]
    printed: Mapping[tuple[Design, Field], Constant]
    styles: Mapping[str, Mapping[str, int | str]]
    seats: int
    has_old_timing: bool = False

    @property
    def are_the_defaults(self) -> bool:
        is_changed = any(value != param.default for param, value in self.params.items())
        return not (is_changed or self.printed or self.has_old_timing)

    def resolve(self, value: Constant) -> Constant:
        """A constant with no param or deck left at its top."""
        if isinstance(value, Param):
            value = self.params[value]
        if isinstance(value, Deck):
            return value.designs
        return value

    def bounds(self, field: Field) -> tuple[int, int] | None:
        """The range that a `var` must stay within."""
        if not field.bounds:
            return None
        low, high = map(self.resolve, field.bounds)
        assert isinstance(low, int) and isinstance(high, int)
        return low, high

    def value(self, design: Design, field: Field) -> Constant:
        """What is printed in a field, with any braces in its text filled in."""
        value = self.resolve(self._as_written(design, field))
        is_of_every_thing = field.kind.parent is None
        if is_of_every_thing and field.name == "name":
            value = design.name or value or self._name_from_kind(design)
        elif is_of_every_thing and field.name == "back":
            value = value or design.kind.root.name
        if isinstance(value, Template):
            return self._fill(design, value)
        return value

    def name(self, design: Design) -> str:
        if design.name:
            return design.name
        thing = design.kind.ancestry()[0]
        return str(self.value(design, thing.fields["name"]))

    def shown_as(self, design: Design, field: Field) -> str:
        """What stands on the card in place of a printed number, such as X. For most numbers it is empty."""
        written = self._as_written(design, field)
        if not isinstance(written, Param):
            return ""
        return str(self.styles.get(written.name, {}).get("shown_as", ""))

    def words(self, value: Constant) -> str:
        """A constant as players read it."""
        match self.resolve(value):
            case Design() as design:
                return self.name(design)
            case Member() as member:
                style = self.styles.get(member.name, {})
                return str(style.get("label", member.name.replace("_", " ")))
            case tuple() as items:
                return ", ".join(map(self.words, items))
            case Template():
                return ""  # text that showed itself would never end
            case other:
                return show(other)

    def _as_written(self, design: Design, field: Field) -> Constant:
        return self.printed.get((design, field), design.value(field))

    def _name_from_kind(self, design: Design) -> str:
        """One written in place with no `name` is called by its kind's `says`, or its kind and what it was given."""
        for kind in design.kind.lineage():
            if kind.says:
                return self._fill(design, kind.says)
        kind_in_words = re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", design.kind.name)
        fields = [field for field in design.values if field.kind.parent]
        given = [self.shown_as(design, field) or self.words(self.value(design, field)) for field in fields]
        return " ".join([kind_in_words, *given])

    def _fill(self, design: Design, template: Template) -> str:
        text = ""
        for part in template.parts:
            if isinstance(part, str):
                text += part
            elif part.name == "name":
                text += design.name
            else:
                text += self.shown_as(design, part) or self.words(self._as_written(design, part))
        return text
