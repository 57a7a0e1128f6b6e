"""Cards and other things, in a few words or in full."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve, field, frozen
from rich.console import Group
from rich.text import Text

from rulebender.interpreter.history.state import Face, Hidden, Printed, Ref, State, Thing, Value
from rulebender.workbench.terminal.rows import Rows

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
        """Of the first that has one. It was picked for paper, so it is lightened, and a grey is dropped."""
        for colour in (self.hint(name, "colour") for name in names):
            if re.fullmatch("#([0-9a-fA-F]{3}){1,2}", colour):
                rgb = bytes.fromhex(colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:]))
                if max(rgb) - min(rgb) > 40:
                    return "#" + bytes((3 * part + 255) // 4 for part in rgb).hex()
        return ""

    def symbol(self, thing: Thing) -> str:
        """A character or two that can stand for it on a grid, if it has any."""
        names = [*thing.face.printed.values(), *thing.fields.values(), *thing.face.kinds[:1]] if thing.face else []
        symbols = (self.hint(name, "symbol") for name in names if isinstance(name, str))
        return thing.name if len(thing.name) <= 2 else next(filter(None, symbols), "")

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
        changed = {
            name: value
            for name, value in thing.fields.items()
            if value or (name in slots and slots[name].default) or (thing.kind == "Player" and type(value) is int)
        }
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

    def names(self, things: Iterable[Thing], *, ordered: bool = False, brief: bool = False) -> list[Text]:
        """Copies are counted rather than repeated, unless their order matters."""
        names = [Text(thing.name) if brief else self._with_fields(thing) for thing in things]
        counts, texts = Counter(name.plain for name in names), {name.plain: name for name in names}
        return names if ordered else [Text.assemble(texts[name], f" x{n}" * (n > 1)) for name, n in counts.items()]

    def listed(self, things: Iterable[Thing], *, brief: bool = False) -> Text:
        return Text(", ").join(self.names(things, brief=brief))

    def _with_fields(self, thing: Thing) -> Text:
        facts = ", ".join(self.facts(self.fields(thing)))
        return Text.assemble(self.name(thing) if thing.face else ("face down", "dim"), f" ({facts})" * bool(facts))

    def summary(self, face: Face) -> str:
        """A face's kind, members and numbers, but for what its name says."""
        printed, named = self.printed(face), re.findall(r"\w+", face.name.casefold())
        numbers = {name: value for name, value in printed.items() if isinstance(value, int)}
        members = (value for value in printed.values() if isinstance(value, str) and value.isidentifier())
        traits = [*map(self.view.box.label, face.kinds[:1] if len(face.kinds) > 1 else ()), *map(self.words, members)]
        facts = [] if all(str(number) in named for number in numbers.values()) else [*self.facts(numbers)]
        said = all(trait.casefold() in (*named, "".join(named)) for trait in traits)
        return "" if said and not facts else ", ".join([*traits, *facts])

    def parts(self, face: Face) -> list[Face]:
        """The icons or moves printed on it."""
        values = (value if isinstance(value, tuple) else (value,) for value in self.printed(face).values())
        return [self.view.box.faces[part.number] for items in values for part in items if isinstance(part, Printed)]

    def lines(self, face: Face) -> list[str]:
        """What it does: its row of icons, its text, then each part that has figures of its own."""
        icons, moves = [], []
        for part in self.parts(face):
            if facts := self.summary(evolve(part, kinds=())):
                moves.append(f"{part.name} ({facts}){f': {part.text}' * bool(part.text)}".replace("\n", " "))
            else:
                icons.append(f"[{part.name}]")
        return [*[" ".join(icons)] * bool(icons), *face.text.splitlines(), *moves]

    def gist(self, face: Face) -> str:
        """What a card is and does, as one paragraph; nothing if its name says it all."""
        lines = list(filter(None, [self.summary(face), *self.lines(face)]))
        return " ".join([*(line if line[-1] in '.]"' else f"{line}." for line in lines[:-1]), *lines[-1:]])

    def card(self, face: Face, things: Iterable[Thing] = ()) -> Group:
        """A face in full, and the state of the things that have it."""
        name = self.name(face)
        name.stylize("bold")
        prose = (value for value in self.printed(face).values() if isinstance(value, str) and not value.isidentifier())
        states = dict.fromkeys(self.status(thing, numbers=False) for thing in things)
        lines = [*map(Text, self.lines(face)), *(Text(f'"{line}"', "dim italic") for line in prose)]
        lines += [Text(f"Now: {state}") for state in states if state]
        return Group(
            Text.assemble(name, f"  {self.summary(face)}".rstrip()), Rows([(Text(), line) for line in lines], 2)
        )


def seat_colour(seat: int | None) -> str:
    return "" if seat is None else SEAT_COLOURS[seat % len(SEAT_COLOURS)]
