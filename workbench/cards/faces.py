"""What is printed on a card, as plain data. Listings, exports and templates all start from this."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator

import attrs
from attrs import evolve, frozen

from rulebender.dsl.program import BOOL, INT, TEXT, Constant, Design, Field, FieldRole, Kind, Member, Program
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording import rules_text
from rulebender.dsl.wording.english import spaced

_COSTS = ("cost", "price")
_FLAVOUR = ("flavour", "flavor")
_NESTING = 3

Plain = int | str | None | list["Plain"]


@frozen
class Stat:
    """The value is text where a number is shown as a letter, such as X."""

    label: str
    value: int | str


@frozen
class Tag:
    """A member of an enum, or a bool that is true."""

    label: str
    symbol: str = ""
    colour: str = ""


@frozen
class Icon:
    name: str
    symbol: str
    colour: str
    value: int | str | None
    reminder: str


@frozen
class Row:
    label: str
    icons: tuple[Icon, ...]

    def line(self) -> str:
        names = " / ".join(icon.name for icon in self.icons)
        return f"{self.label}: {names}" if self.label else names

    def reworded(self, reword: Callable[[str], str]) -> Row:
        icons = (evolve(icon, name=reword(icon.name), reminder=reword(icon.reminder)) for icon in self.icons)
        return Row(self.label, tuple(icons))


@frozen
class Face:
    """`parts` are the cards declared inside it, such as moves. `fields` has every printed field by its name."""

    name: str
    kind: str
    colour: str
    symbol: str
    cost: Stat | None
    tags: tuple[Tag, ...]
    stats: tuple[Stat, ...]
    rows: tuple[Row, ...]
    text: tuple[str, ...]
    parts: tuple[Face, ...]
    flavour: str
    back: str
    fields: dict[str, Plain]

    @property
    def reminders(self) -> dict[str, str]:
        return {icon.name: icon.reminder for row in self.rows for icon in row.icons if icon.reminder}

    def details(self) -> str:
        stats = (f"{stat.label} {stat.value}" for stat in filter(None, (self.cost, *self.stats)))
        return ", ".join([*(tag.label for tag in self.tags), *stats])

    def lines(self) -> list[str]:
        """Its icons, text and parts, as words."""
        return [*(row.line() for row in self.rows), *self.text, *(part.line_as_a_part() for part in self.parts)]

    def line_as_a_part(self) -> str:
        line = self.name
        if details := self.details():
            line += f" ({details})"
        if lines := self.lines():
            line += f": {' '.join(lines)}"
        return line

    def reworded(self, reword: Callable[[str], str]) -> Face:
        """With a change made to each text that may hold the mark of an icon."""
        return evolve(
            self,
            rows=tuple(row.reworded(reword) for row in self.rows),
            text=tuple(map(reword, self.text)),
            parts=tuple(part.reworded(reword) for part in self.parts),
            flavour=reword(self.flavour),
        )

    def fingerprint(self) -> str:
        """Earlier PDFs and exports hold this, so a new attribute of `Face` must be left out of it."""
        return hashlib.sha256(json.dumps(attrs.asdict(self), sort_keys=True).encode()).hexdigest()[:12]


def printed_fields(kind: Kind) -> list[Field]:
    """Those that the game declares, without the ones that every thing has."""
    return [field for field in kind.all_fields() if field.role is FieldRole.PRINTED and field.kind.parent]


def is_part(program: Program, value: Constant) -> bool:
    """Whether it is a card declared inside another."""
    return isinstance(value, Design) and bool(value.name) and program.designs.get(value.name) is not value


class Faces:
    """Makes the faces of one game."""

    def __init__(self, program: Program, settings: Settings) -> None:
        self.program = program
        self.settings = settings
        self._common = program.kinds["Thing"].fields
        # A free card shows a cost of 0 only if others of its kind cost something.
        self._paid_for: set[Kind] = set()
        for card in program.designs.values():
            for design in (card, *self._inside(card)):
                cost = self._cost(design.kind)
                if cost and settings.value(design, cost):
                    self._paid_for.add(design.kind.named)

    def copies(self, design: Design) -> int:
        copies = self.settings.value(design, self._common["copies"])
        return max(0, copies) if isinstance(copies, int) else 1

    def face(self, design: Design, depth: int = 0) -> Face:
        settings = self.settings
        values = {field: settings.value(design, field) for field in printed_fields(design.kind)}
        shown = {field: value for field, value in values.items() if self._is_shown(field)}
        cost = self._cost(design.kind)
        stats = self._stats(design, shown, cost)
        tags = tuple(filter(None, (self._tag(field, value) for field, value in shown.items())))
        tag_colours = [tag.colour for tag in tags if tag.colour]
        tag_symbols = [tag.symbol for tag in tags if tag.symbol]
        inside = list(self._inside(design)) if depth < _NESTING else []
        wording = filter(None, rules_text(design, self.program, settings).split("\n"))
        kind = self._label(design.kind.name)
        back = str(settings.value(design, self._common["back"]))
        return Face(
            name=settings.name(design),
            kind=kind,
            colour=tag_colours[-1] if tag_colours else self._inherited(design.kind, "colour"),
            symbol=self._inherited(design.kind, "symbol") or "".join(tag_symbols[-1:]),
            cost=stats.get(cost) if cost else None,
            tags=tuple(tag for tag in tags if tag.label.lower() != kind.lower()),
            stats=tuple(stat for field, stat in stats.items() if field is not cost),
            rows=self._rows([part for part in inside if not part.name]),
            text=(*self._notes(shown), *wording),
            parts=tuple(self.face(part, depth + 1) for part in inside if is_part(self.program, part)),
            flavour=next((str(value or "") for field, value in shown.items() if field.name in _FLAVOUR), ""),
            back=back.partition(":")[0],
            fields={field.name: self._plain(value) for field, value in values.items()},
        )

    def _stats(self, design: Design, shown: dict[Field, Constant], cost: Field | None) -> dict[Field, Stat]:
        """A 0 is left off where the kind gives the field a default, as the card then need not have mentioned it."""
        optional = {field for kind in design.kind.lineage() for field in kind.defaults}
        if cost and design.kind.named in self._paid_for:
            optional.discard(cost)
        stats = {}
        for field, value in shown.items():
            if letters := self.settings.shown_as(design, field):
                stats[field] = Stat(self._label(field.name), letters)
            elif field.type is INT and isinstance(value, int) and (value or field not in optional):
                stats[field] = Stat(self._label(field.name), value)
        return stats

    def _is_shown(self, field: Field) -> bool:
        return self._hint(field.name, "shown") != str(False)

    def _hint(self, name: str, hint: str) -> str:
        return str(self.settings.styles.get(name, {}).get(hint, ""))

    def _inherited(self, kind: Kind, hint: str) -> str:
        return next(filter(None, (self._hint(ancestor.name, hint) for ancestor in kind.lineage())), "")

    def _label(self, name: str) -> str:
        return self._hint(name, "label") or spaced(name)

    def _cost(self, kind: Kind) -> Field | None:
        """The number for the card's corner."""
        numbers = [field for field in printed_fields(kind) if field.type is INT]
        first = [field for field in numbers if self._hint(field.name, "place") == "1"]
        named_so = [field for field in numbers if field.name in _COSTS]
        return next(iter(first or named_so), None)

    def _inside(self, design: Design) -> Iterator[Design]:
        for field in printed_fields(design.kind):
            value = self.settings.value(design, field)
            if self._is_shown(field):
                yield from (item for item in _items(value) if isinstance(item, Design))

    def _tag(self, field: Field, value: Constant) -> Tag | None:
        if isinstance(value, Member):
            words = self.settings.words(value)
            means_little_alone = len(words) < 3  # such as the "II" of a tier
            label = f"{self._label(field.name)} {words}" if means_little_alone else words
            return Tag(label, self._hint(value.name, "symbol"), self._hint(value.name, "colour"))
        if field.type is BOOL and value:
            return Tag(self._label(field.name), self._hint(field.name, "symbol"), self._hint(field.name, "colour"))
        return None

    def _is_drawn(self, item: Constant) -> bool:
        return isinstance(item, Design) and (not item.name or is_part(self.program, item))

    def _is_keyword(self, item: Constant) -> bool:
        """If so, it has a line of the rules text."""
        return isinstance(item, Member) and bool(self._hint(item.name, "reminder"))

    def _notes(self, shown: dict[Field, Constant]) -> Iterator[str]:
        """Whatever has no place of its own is written out, so that nothing printed is lost."""
        for field, value in shown.items():
            if field.name in _FLAVOUR or not (field.type is TEXT or isinstance(value, tuple | Design)):
                continue
            rest = tuple(item for item in _items(value) if not self._is_drawn(item) and not self._is_keyword(item))
            if value and rest:
                label = self._label(field.name)
                yield f"{label[:1].upper()}{label[1:]}: {self.settings.words(rest)}"

    def _rows(self, designs: list[Design]) -> tuple[Row, ...]:
        """An icon that holds icons is a row of its own, labelled by its other fields."""
        rows = []
        loose = []
        for design in designs:
            if icons := list(self._inside(design)):
                values = (self.settings.value(design, field) for field in printed_fields(design.kind))
                words = (self.settings.words(value) for value in values if value and not isinstance(value, tuple))
                rows.append(Row(" ".join(words), tuple(map(self._icon, icons))))
            else:
                loose.append(self._icon(design))
        if loose:
            rows.insert(0, Row("", tuple(loose)))
        return tuple(rows)

    def _icon(self, design: Design) -> Icon:
        name = self.settings.name(design)
        initials = "".join(word[0] for word in name.split() if word[0].isalpha())[:2].upper()
        fields = (field for field in printed_fields(design.kind) if field.type is INT)
        numbers = (self.settings.shown_as(design, field) or self.settings.value(design, field) for field in fields)
        written = self.settings.value(design, self._common["text"])
        return Icon(
            name=name,
            symbol=self._inherited(design.kind, "symbol") or initials,
            colour=self._inherited(design.kind, "colour"),
            value=next((number for number in numbers if isinstance(number, int | str)), None),
            reminder=rules_text(design, self.program, self.settings) if written else "",
        )

    def _plain(self, value: Constant) -> Plain:
        match self.settings.resolve(value):
            case Member() as member:
                return member.name
            case tuple() as items:
                return [self._plain(item) for item in items]
            case int() | str() | None as simple:
                return simple
        return self.settings.words(value)


def _items(value: Constant) -> tuple[Constant, ...]:
    return value if isinstance(value, tuple) else (value,)
