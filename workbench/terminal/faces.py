"""Cards and other things, in a few words or in full."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from attrs import field, frozen
from rich.color import Color, ColorParseError
from rich.text import Text

from rulebender.interpreter.state import Face, Hidden, Printed, Ref, State, Thing, Value

Shown = Value | tuple[Value, ...]
SEAT_COLOURS = ("cyan", "magenta", "yellow", "green", "red", "blue")
_BUILT_IN = ("owner", "payoff", "ending", "seat", "column", "row")


@frozen
class Sight:
    """A view, and how to word what is in it. `values` are the script's shown values, by thing and name."""

    view: State
    values: Mapping[int, Mapping[str, Shown]] = field(factory=dict)

    def hint(self, name: object, key: str) -> str:
        return str(self.view.box.styles.get(str(name), {}).get(key, ""))  # type: ignore[call-overload]

    def heading(self, name: str) -> str:
        label = self.view.box.label(name)
        return label[:1].upper() + label[1:]

    def colour(self, names: Iterable[object]) -> str:
        """Of the first that has one. It was picked for paper, so greys are left to the terminal's own theme."""
        for colour in filter(None, (self.hint(name, "colour") for name in names)):
            try:
                rgb = Color.parse(
                    "#" + "".join(2 * c for c in colour[1:]) if len(colour) == 4 else colour
                ).get_truecolor()
            except ColorParseError:
                continue
            if max(rgb) - min(rgb) > 40:
                return "#" + "".join(f"{(3 * part + 255) // 4:02x}" for part in rgb)
        return ""

    def name(self, thing: Thing | Face) -> Text:
        face = thing.face if isinstance(thing, Thing) else thing
        if not face:
            return Text(thing.name, "dim")
        members = [value for value in face.printed.values() if isinstance(value, str)]
        return Text(face.name, self.colour([*reversed(members), *face.kinds]))

    def words(self, value: Shown) -> str:
        match value:
            case Ref(id_):
                return self.view.things[id_].name if id_ in self.view.things else "something"
            case Printed(name):
                return name
            case Hidden():
                return "secret"
            case tuple():
                return ", ".join(map(self.words, value))
            case str():
                return self.view.box.label(value)
        return str(value).lower()

    def fields(self, thing: Thing) -> dict[str, Shown]:
        """Its changing fields and shown values that are worth a mention: nothing that is still nothing."""
        slots, values = thing.face.slots if thing.face else {}, self.values.get(thing.id, {})
        changed = {name: v for name, v in thing.fields.items() if v or (name in slots and slots[name].default)}
        shown = {**changed, **{name: v for name, v in values.items() if v or type(v) is int}}
        return {name: value for name, value in shown.items() if name not in _BUILT_IN and self.view.box.is_shown(name)}

    def facts(self, values: Mapping[str, Shown]) -> Iterator[str]:
        for name, value in values.items():
            label = self.view.box.label(name)
            if isinstance(value, bool):
                yield label if value else f"not {label}"
            else:
                yield f"{label}{' ' if isinstance(value, int) else ': '}{self.words(value)}"

    def printed(self, face: Face) -> dict[str, Shown]:
        shown = self.view.box.is_shown
        return {name: value for name, value in face.printed.items() if value and name not in _BUILT_IN and shown(name)}

    def status(self, thing: Thing, *, numbers: bool = True) -> str:
        """Its printed numbers, what has changed on it, and what it holds."""
        printed = self.printed(thing.face) if thing.face and numbers else {}
        facts = [*self.facts({**{n: v for n, v in printed.items() if type(v) is int}, **self.fields(thing)})]
        for zone in filter(self.view.box.is_shown, thing.zones):
            held = self.view.zone(thing, zone)
            known = any(one.face for one in held)
            facts.append(f"{self.view.box.label(zone)}{f': {self.listed(held)}' if known else f' {len(held)}'}")
        return ", ".join(facts)

    def listed(self, things: Iterable[Thing], *, ordered: bool = False) -> Text:
        """Copies are counted rather than repeated, unless their order matters."""
        names = [self._brief(thing) for thing in things]
        if ordered:
            return Text(", ").join(names)
        counts, texts = Counter(name.plain for name in names), {name.plain: name for name in names}
        return Text(", ").join(Text.assemble(texts[name], f" x{n}" * (n > 1)) for name, n in counts.items())

    def _brief(self, thing: Thing) -> Text:
        facts = ", ".join(self.facts(self.fields(thing)))
        return Text.assemble(self.name(thing) if thing.face else ("face down", "dim"), f" ({facts})" * bool(facts))

    def summary(self, face: Face, *, prose: bool = False) -> str:
        """A face's printed fields on one line, but for what its name or text says. Flavour and the like are `prose`."""
        numbers, traits = {}, []
        for name, value in self.printed(face).items():
            if isinstance(value, int):
                numbers[name] = value
            elif isinstance(value, str) and not value.isidentifier():
                traits += [f'"{value}"'] * prose
            elif not all(self.words(item) in face.text for item in value) if isinstance(value, tuple) else True:
                traits.append(self.words(value))
        named = face.name.casefold().split()
        facts = [*(trait for trait in traits if trait.casefold() not in named and trait[:1] != '"')]
        facts += [fact for fact, n in zip(self.facts(numbers), numbers.values(), strict=True) if str(n) not in named]
        return ", ".join(facts) + "".join(f"\n{trait}" for trait in traits if trait[:1] == '"')

    def gist(self, face: Face) -> str:
        """What a card is and does, as one paragraph; nothing if its name says it all."""
        kind = self.kind(face)
        facts = ", ".join(filter(None, [kind * (kind not in face.name and len(face.kinds) > 1), self.summary(face)]))
        return " ".join(filter(None, [f"{facts}." if facts and face.text else facts, *face.text.split("\n")]))

    def kind(self, face: Face) -> str:
        return self.view.box.label(face.kinds[0]) if face.kinds else ""

    def card(self, face: Face, things: Iterable[Thing] = ()) -> Text:
        """A face in full, and the state of the things that have it."""
        facts, _, prose = self.summary(face, prose=True).partition("\n")
        name = self.name(face)
        name.stylize("bold")
        lines = [Text.assemble(name, "  ", ", ".join(filter(None, [self.kind(face), facts])))]
        lines += [Text(f"  {line}") for line in face.text.splitlines()]
        lines += [Text(f"  {line}", "dim italic") for line in prose.splitlines()]
        states = dict.fromkeys(self.status(thing, numbers=False) for thing in things)
        return Text("\n").join([*lines, *(Text(f"  Now: {state}") for state in states if state)])


def seat_colour(seat: int | None) -> str:
    return "" if seat is None else SEAT_COLOURS[seat % len(SEAT_COLOURS)]
