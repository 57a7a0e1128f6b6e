"""Lays out a view: the game's own zones and grids, then each player's, with the viewer's nearest the question."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from rulebender.interpreter.state import Slot, Thing
from rulebender.workbench.terminal.board import Board
from rulebender.workbench.terminal.faces import Sight, seat_colour

_LABELS = 16


def draw_table(sight: Sight, width: int, seat: int | None = None, who: Sequence[str] = (), heading: str = "") -> Group:
    """`who` says who plays each seat."""
    view, parts = sight.view, list[RenderableType]()
    parts.append(Rule(Text(heading or view.box.title, "bold"), align="left", style="dim"))
    figures = []
    for board in (Board(sight, grid) for grid in view.box.grids if view.box.is_shown(grid.name)):
        parts += board.draw(width)
        figures += [figure for cell in board.cells for figure in board.figures(cell)]
    parts += _area(sight, view.game, [figure for figure in figures if figure.owner is None], width)
    for number, player in sorted(enumerate(view.players), key=lambda pair: pair[0] == seat):
        if area := _area(sight, player, [figure for figure in figures if figure.owner == number], width):
            player_is = "you" if number == seat else "".join(who[number : number + 1]).replace("human", "")
            name = Text(player.name + f" ({player_is})" * bool(player_is), f"bold {seat_colour(number)}")
            parts += [Rule(name, align="left", style="dim"), *area]
    return Group(*parts, Rule(style="dim"))


def zones_of(sight: Sight, holder: Thing) -> list[Slot]:
    """Those on show that hold something, in the order that the game's style gives."""
    slots = holder.face.slots.values() if holder.face else ()
    zones = [slot for slot in slots if slot.name in holder.zones and sight.view.box.is_shown(slot.name)]
    places = {slot: place for slot in zones if (place := sight.hint(slot.name, "place")).lstrip("-").isdigit()}
    return sorted(zones, key=lambda slot: (slot not in places, int(places.get(slot, 0))))


def _area(sight: Sight, holder: Thing, figures: list[Thing], width: int) -> list[RenderableType]:
    """Zones that are only worth counting share a line with the holder's own fields."""
    rows, counts = Table.grid(padding=(0, 1)), list(sight.facts(sight.fields(holder)))
    rows.add_column(style="dim", width=_LABELS, overflow="fold")
    rows.add_column(overflow="fold")
    for figure in figures:
        if status := sight.status(figure):
            rows.add_row(Text(figure.name, f"not dim {seat_colour(figure.owner)}"), status)
    for zone in zones_of(sight, holder):
        things, label = sight.view.zone(holder, zone.name), sight.heading(zone.name)
        contents = Text("\n").join(_contents(sight, zone, things))
        is_pile = not (zone.in_play or zone.ordered or zone.seen_by == "owner")
        if not any(thing.face for thing in things):
            counts.append(f"{label} {len(things)}")
        elif is_pile and contents.cell_len > width - _LABELS - 1:
            counts.append(f"{label} {len(things)}" + f" (last: {things[-1].name})" * bool(things[-1].face))
        else:
            rows.add_row(label, contents)
    return [*([_flowed(counts, width)] if counts else []), *([rows] if rows.row_count else [])]


def _contents(sight: Sight, zone: Slot, things: tuple[Thing, ...]) -> Iterator[Text]:
    """What can change while in play has a line to itself."""
    apart = [thing for thing in things if thing.zones or (zone.in_play and set(thing.fields) - {"owner"})]
    for thing in apart:
        yield Text.assemble(sight.name(thing), "  ", sight.status(thing))
    if rest := [thing for thing in things if thing not in apart]:
        yield sight.listed(rest, ordered=zone.ordered)


def _flowed(facts: list[str], width: int) -> Text:
    """Lines break between facts, never within one."""
    lines = [Text()]
    for fact in facts:
        if lines[-1] and lines[-1].cell_len + len(fact) + 3 > width:
            lines.append(Text())
        lines[-1].append(" | " * bool(lines[-1]), "dim").append(fact[:1].upper() + fact[1:])
    return Text("\n").join(lines)
