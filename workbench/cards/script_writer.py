"""Writes a checked card back as script, for an export."""

import re
import textwrap
from collections.abc import Iterable

from attrs import frozen

from rulebender.dsl.program import (
    Constant,
    Design,
    Field,
    Kind,
    Program,
    SeenBy,
    Template,
    quoted,
    show,
    spell,
    spell_keys,
)
from rulebender.dsl.settings import Settings
from rulebender.dsl.source import Span
from rulebender.workbench.cards.faces import is_part, printed_fields

_SEEN_BY = {
    SeenBy.ALL: "",
    SeenBy.OWNER: ", private",
    SeenBy.NOBODY: ", hidden",
    SeenBy.TEAM: ", private to team",
    SeenBy.OTHERS: ", hidden from owner",
}
_TAB = 4


@frozen
class ScriptWriter:
    program: Program
    settings: Settings

    def is_given(self, design: Design, field: Field) -> bool:
        """Whether the card, or `--set`, gives the field a value of its own."""
        return field in design.values or (design, field) in self.settings.printed

    def values(self, design: Design, fields: Iterable[Field]) -> dict[Field, Constant]:
        """With `--set` applied, but params and `{gaps}` as they were written. Parts are left to `script`."""
        values: dict[Field, Constant] = {}
        for field in fields:
            value = self.settings.printed.get((design, field), design.value(field))
            if not isinstance(value, tuple) or not value:
                values[field] = value
            elif others := tuple(item for item in value if not is_part(self.program, item)):
                values[field] = others
        return values

    def constant(self, value: Constant) -> str:
        match value:
            case str() | Template():
                return quoted(value)
            case tuple():
                return f"[{', '.join(map(self.constant, value))}]"
            case Design(name=""):
                return self._icon(value)
            case Design():
                return quoted(value.name)
        return show(value)

    def _icon(self, icon: Design) -> str:
        """Its fields go without their names if they are its kind's own, in their order."""
        if not icon.values:
            return icon.kind.name
        own = printed_fields(icon.kind.named)
        is_in_order = list(icon.values) == own[: len(icon.values)] and all(field.kind is icon.kind for field in own)
        if is_in_order:
            given = [self.constant(value) for value in icon.values.values()]
        else:
            given = [self._assignment(field, value) for field, value in icon.values.items()]
        return f"{icon.kind.name}({', '.join(given)})"

    def _assignment(self, field: Field, value: Constant) -> str:
        return f"{field.name} = {self.constant(value)}"

    def script(self, design: Design) -> str:
        """Its `var` fields, code and parts."""
        lines = []
        kind = design.kind
        if kind.card:  # a card with fields or code of its own has a kind of its own
            lines += [self._var(kind, field) for field in kind.fields.values()]
            routines = [*kind.implementations.values(), *(hook.routine for hook in kind.hooks)]
            routines.sort(key=lambda routine: routine.span.start)
            lines += [_from_the_margin(routine.span) for routine in routines]
        for value in design.values.values():
            if isinstance(value, tuple):
                lines += [
                    self._part(item) for item in value if isinstance(item, Design) and is_part(self.program, item)
                ]
        return "\n".join(lines)

    def _var(self, kind: Kind, field: Field) -> str:
        line = f"var {field.name}{spell_keys(field)}: {spell(field.type)}"
        if field in kind.defaults:
            line += f" = {self.constant(kind.defaults[field])}"
        if field.bounds:
            lowest, highest = field.bounds
            line += f" in {show(lowest)}..{show(highest)}"
        return line + _SEEN_BY[field.seen_by]

    def _part(self, part: Design) -> str:
        heading = f"{part.kind.name} {quoted(part.name)}"
        lines = [self._assignment(field, value) for field, value in self.values(part, part.values).items()]
        body = "\n".join(filter(None, [*lines, self.script(part)]))
        if not body:
            return heading
        return f"{heading}:\n{textwrap.indent(body, '    ')}"


def _from_the_margin(span: Span) -> str:
    """Some code as it was written, without the indentation of its first line."""
    number, _column = span.source.locate(span.start)
    first_line = span.source.line(number).expandtabs(_TAB)
    margin = len(first_line) - len(first_line.lstrip())
    first, *rest = span.text.rstrip().split("\n")
    moved = [re.sub(r"^[ \t]+", lambda indent: indent[0].expandtabs(_TAB)[margin:], line) for line in rest]
    return "\n".join([first, *moved])
