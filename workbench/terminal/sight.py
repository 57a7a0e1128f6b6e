"""A seat's view, and how the things in it are named, coloured and summed up in a few words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from attrs import field, frozen
from rich.text import Text

from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import HIDDEN, Face, FieldValue, Keyed, Slot, State, Thing, by_key
from rulebender.workbench.session.field_summaries import briefly, tag, value_of_each
from rulebender.workbench.session.hearsay import claims_about, fields_as_told
from rulebender.workbench.session.script_values import Evaluator, Shown, ValueFinder

_SEAT_COLOURS = ("cyan", "magenta", "yellow", "green", "red", "blue")
_BUILT_IN = ("owner", "payoff", "ending", "seat", "column", "row")
_HEX_COLOUR = re.compile("#([0-9a-fA-F]{3}){1,2}")
_GREYEST = 40  # the least spread between red, green and blue that still counts as a colour


def seat_colour(seat: int | None) -> str:
    return "" if seat is None else _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]


def sight_of(game: Game, seat: int) -> "Sight":
    view = game.view(seat)
    finder = ValueFinder(game.rules)
    evaluator = Evaluator(game, seat)
    values = {}
    for thing in view.things.values():
        results = {call.name: evaluator.result(call) for call in finder.shown(thing)}
        values[thing.id] = {name: result for name, result in results.items() if result != HIDDEN}
    return Sight(view, values)


@frozen
class Sight:
    """`values` are the script's shown values, by thing and name."""

    view: State
    values: Mapping[int, Mapping[str, Shown]] = field(factory=dict)

    # ------------------------------------------------------------ the script's style

    def hint(self, name: object, key: str) -> str:
        hints = self.view.box.styles.get(str(name))
        return str(hints.get(key, "")) if hints else ""

    def heading(self, name: str) -> str:
        label = self.view.box.label(name)
        return label[:1].upper() + label[1:]

    def colour(self, names: Iterable[object]) -> str:
        """Of the first name that has one that suits a terminal."""
        colours = (_for_a_terminal(self.hint(name, "colour")) for name in names)
        return next(filter(None, colours), "")

    def symbol(self, thing: Thing) -> str:
        """A character or two that can stand for it on a grid, if it has any."""
        if len(thing.name) <= 2:
            return thing.name
        if not thing.face:
            return ""
        names = [*thing.face.printed.values(), *thing.fields.values(), *thing.face.kinds[:1]]
        symbols = (self.hint(name, "symbol") for name in names if isinstance(name, str))
        return next(filter(None, symbols), "")

    def zones_of(self, holder: Thing) -> list[Slot]:
        """Those on show that hold something, in the order that the game's style gives."""
        slots = holder.face.slots.values() if holder.face else ()
        zones = [slot for slot in slots if slot.name in holder.zones and self.view.box.is_shown(slot.name)]
        return sorted(zones, key=self._place)

    def _place(self, zone: Slot) -> float:
        place = self.hint(zone.name, "place")
        return int(place) if place.lstrip("-").isdigit() else float("inf")

    # ------------------------------------------------------------ what is worth a mention

    def fields(self, thing: Thing) -> dict[str, FieldValue]:
        """Its changing fields and its shown values, but for those that are still nothing."""
        slots = thing.face.slots if thing.face else {}
        found: dict[str, FieldValue] = {}
        for name, value in fields_as_told(thing, self.view).items():
            began_as_something = name in slots and any(by_key(slots[name].default).values())
            is_a_players_number = thing.kind == "Player" and type(value) is int
            if any(by_key(value).values()) or began_as_something or is_a_players_number:
                found[name] = value
        for name, result in self.values.get(thing.id, {}).items():
            if result or type(result) is int:
                found[name] = result
        return self._on_show(found)

    def printed(self, face: Face) -> dict[str, FieldValue]:
        return self._on_show({name: value for name, value in face.printed.items() if value or name in face.shown_as})

    def numbers(self, face: Face) -> dict[str, FieldValue]:
        """Its printed numbers, or the letters that stand for them."""
        printed = self.printed(face).items()
        return {name: face.shown_as.get(name, value) for name, value in printed if type(value) is int}

    def _on_show(self, values: Mapping[str, FieldValue]) -> dict[str, FieldValue]:
        box = self.view.box
        return {name: value for name, value in values.items() if name not in _BUILT_IN and box.is_shown(name)}

    # ------------------------------------------------------------ words

    def facts(self, values: Mapping[str, FieldValue]) -> Iterator[str]:
        for name, value in values.items():
            label = self.view.box.label(name)
            if isinstance(value, Keyed):
                yield f"{label} [{self._by_key(value)}]"
            elif isinstance(value, bool):
                yield label if value else f"not {label}"
            elif isinstance(value, int):
                yield f"{label} {value}"
            else:
                yield f"{label}: {briefly(value, self.view)}"

    def _by_key(self, values: Keyed) -> str:
        """Those that are nothing are left out, and for one that is true, its key is enough."""
        if shared := value_of_each(values):
            return "all" if shared is True else f"each: {briefly(shared, self.view)}"
        parts = []
        for key, value in values.items():
            if value:
                parts.append(tag(key, self.view) + ("" if value is True else f": {briefly(value, self.view)}"))
        return "; ".join(parts) or "none"

    def claims(self, thing: Thing) -> list[str]:
        """What the seat has been told of a face that it cannot see, or else what the holder has."""
        words = "; ".join(claim.words for claim in claims_about(thing, self.view))
        if not words:
            return []
        return [f"told: {words}" if thing.face else words]

    def status(self, thing: Thing) -> str:
        """Its printed numbers, what has changed on it, and what it holds."""
        return self._status(thing, self.numbers(thing.face) if thing.face else {})

    def changes(self, thing: Thing) -> str:
        """Its status without the printed numbers."""
        return self._status(thing, {})

    def _status(self, thing: Thing, numbers: Mapping[str, FieldValue]) -> str:
        facts = [*_how_it_lies(thing), *self.claims(thing), *self.facts({**numbers, **self.fields(thing)})]
        for zone in filter(self.view.box.is_shown, thing.zones):
            label = self.view.box.label(zone)
            held = self.view.zone(thing, zone)
            if any(one.face for one in held):
                facts.append(f"{label}: {listed(map(self.name_with_fields, held))}")
            else:
                facts.append(f"{label} {len(held)}")
        return ", ".join(facts)

    def name(self, thing: Thing | Face) -> Text:
        face = thing.face if isinstance(thing, Thing) else thing
        if not face:
            return Text(thing.name, "dim")
        members = [value for value in face.printed.values() if isinstance(value, str)]
        return Text(face.name, self.colour([*reversed(members), *face.kinds]))

    def name_with_fields(self, thing: Thing) -> Text:
        name = self.name(thing) if thing.face else Text("face down", "dim")
        facts = ", ".join([*_how_it_lies(thing), *self.claims(thing), *self.facts(self.fields(thing))])
        return Text.assemble(name, f" ({facts})" if facts else "")


def _how_it_lies(thing: Thing) -> list[str]:
    """A seat that knows a face-down thing must be able to tell that the others may not."""
    return ["face down"] if thing.face and thing.unseen else []


def counted(names: Iterable[Text]) -> list[Text]:
    """Copies are counted rather than repeated."""
    texts = {}
    counts: Counter[str] = Counter()
    for name in names:
        texts[name.plain] = name
        counts[name.plain] += 1
    return [Text.assemble(texts[name], f" x{count}" if count > 1 else "") for name, count in counts.items()]


def in_runs(names: Iterable[Text]) -> list[Text]:
    """As `counted`, but only copies that come one after another are counted, so that the order shows."""
    return [run for _, same in groupby(names, key=lambda name: name.plain) for run in counted(same)]


def listed(names: Iterable[Text]) -> Text:
    return Text(", ").join(counted(names))


def _for_a_terminal(colour: str) -> str:
    """A style's colour was picked for paper. So it is lightened, and a grey, which may not show at all, is dropped."""
    if not _HEX_COLOUR.fullmatch(colour):
        return ""
    digits = colour[1:]
    if len(digits) == 3:
        digits = "".join(2 * digit for digit in digits)
    rgb = bytes.fromhex(digits)
    if max(rgb) - min(rgb) <= _GREYEST:
        return ""
    return "#" + bytes((3 * part + 255) // 4 for part in rgb).hex()
