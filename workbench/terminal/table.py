"""Lays out a view: the game's own zones and grids, then each player's, with the viewer's nearest the question."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from rulebender.interpreter.history.state import Slot, Thing
from rulebender.workbench.terminal.board import Board
from rulebender.workbench.terminal.faces import Sight, seat_colour
from rulebender.workbench.terminal.rows import Rows

# The fields and the zones that are only worth counting, which share a line; then the rows.
_Area = tuple[list[str], list[tuple[Text, Text]]]
_MOST_MARGIN = 22
_FEW = 4


def draw_table(
    sight: Sight,
    width: int,
    seat: int | None = None,
    who: Sequence[str] = (),
    heading: str = "",
    since: Sight | None = None,
) -> Group:
    """`who` says who plays each seat. With `since`, only the parts that have changed from it are drawn."""
    view, parts = sight.view, list[RenderableType]()
    for grid in (grid for grid in view.box.grids if view.box.is_shown(grid.name)):
        if not since or Board(since, grid).contents() != Board(sight, grid).contents():
            parts += Board(sight, grid).draw(width)
    areas, before = _areas(sight, width), _areas(since, width) if since else {}
    labels = [label.cell_len for _, rows in areas.values() for label, _ in rows]
    margin = max([size + 2 for size in labels if size < _MOST_MARGIN], default=0) or _MOST_MARGIN
    for owner in sorted(areas, key=lambda owner: (owner is not None, owner == seat)):
        counts, rows = areas[owner]
        if (counts or rows) and areas[owner] != before.get(owner):
            if owner is not None:
                player_is = "you" if owner == seat else "".join(who[owner : owner + 1]).replace("human", "")
                name = view.players[owner].name + f" ({player_is})" * bool(player_is)
                parts.append(Rule(Text(name, f"bold {seat_colour(owner)}"), align="left", style="dim"))
            facts = _flowed((Text(fact[:1].upper() + fact[1:]) for fact in counts), Text(" | ", "dim"), width)
            parts += [*[facts] * bool(counts), Rows(rows, margin)]
    top = Rule(Text(heading or view.box.title, "bold"), align="left", style="dim", characters="=")
    return Group(Text(), top, *parts, Rule(style="dim", characters="=")) if parts else Group()


def _areas(sight: Sight, width: int) -> dict[int | None, _Area]:
    """By seat, with None for the game's own. A figure on a grid is described in its owner's area."""
    view = sight.view
    boards = [Board(sight, grid) for grid in view.box.grids if view.box.is_shown(grid.name)]
    figures = sorted((f for board in boards for cell in board.cells for f in board.figures(cell)), key=lambda f: f.name)
    holders: list[tuple[int | None, Thing]] = [(None, view.game), *enumerate(view.players)]
    return {owner: _area(sight, holder, [f for f in figures if f.owner == owner], width) for owner, holder in holders}


def zones_of(sight: Sight, holder: Thing) -> list[Slot]:
    """Those on show that hold something, in the order that the game's style gives."""
    slots = holder.face.slots.values() if holder.face else ()
    zones = [slot for slot in slots if slot.name in holder.zones and sight.view.box.is_shown(slot.name)]
    places = {slot: place for slot in zones if (place := sight.hint(slot.name, "place")).lstrip("-").isdigit()}
    return sorted(zones, key=lambda slot: (slot not in places, int(places.get(slot, 0))))


def _area(sight: Sight, holder: Thing, figures: list[Thing], width: int) -> _Area:
    counts = list(sight.facts(sight.fields(holder)))
    states = dict.fromkeys((f.name, f.owner, sight.status(f, numbers=not sight.symbol(f))) for f in figures)
    rows = [(Text(name, seat_colour(owner)), Text(status)) for name, owner, status in states if status]
    for zone in zones_of(sight, holder):
        things, label = sight.view.zone(holder, zone.name), sight.heading(zone.name)
        contents = Text("\n").join(_contents(sight, zone, things, width - _MOST_MARGIN))
        is_pile = not (zone.in_play or zone.ordered or zone.seen_by == "owner")
        if not any(thing.face for thing in things):
            counts.append(f"{label} {len(things)}")
        elif zone.seen_by == "nobody":
            peeked = bool(things[0].face) and not things[-1].face
            counts.append(f"{label} {len(things)}" + f" (top: {things[0].name})" * peeked)
        elif is_pile and "\n" in contents.plain and len(things) > _FEW:
            counts.append(f"{label} {len(things)}" + f" (last: {things[-1].name})" * bool(things[-1].face))
        else:
            rows.append((Text(label, "dim"), contents))
    return counts, rows


def _contents(sight: Sight, zone: Slot, things: tuple[Thing, ...], width: int) -> Iterator[Text]:
    """What can change while in play has a line to itself. A hand is sorted as the cards were declared."""
    apart = [thing for thing in things if thing.zones or (zone.in_play and set(thing.fields) - {"owner"})]
    for thing in apart:
        yield Text.assemble(sight.name(thing), "  ", sight.status(thing))
    rest = [thing for thing in things if thing not in apart]
    if zone.seen_by == "owner" and not zone.ordered:
        rest.sort(key=lambda thing: thing.face.number if thing.face else -1)
    if rest:
        yield _flowed(sight.names(rest, ordered=zone.ordered), Text(", "), width)


def _flowed(items: Iterable[Text], joint: Text, width: int) -> Text:
    """Lines break between items, never within one."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + joint.cell_len + item.cell_len < width:
            lines[-1] = Text.assemble(lines[-1], joint, item)
        else:
            lines.append(item)
    return Text("\n").join(lines)
