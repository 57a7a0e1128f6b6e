"""Lays out a view: the grids, the game's own area, then each player's, with the viewer's nearest the question."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import define, field
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from rulebender.dsl.program import SeenBy
from rulebender.interpreter.history.state import Slot, Thing
from rulebender.interpreter.history.words import describe
from rulebender.workbench.session.seating import HUMAN
from rulebender.workbench.terminal.board import Board
from rulebender.workbench.terminal.rows import Row, Rows
from rulebender.workbench.terminal.sight import Sight, counted, in_runs, seat_colour

_WIDEST_MARGIN = 22
_LARGEST_PILE_LISTED = 4


@define
class _Area:
    """What one player has, or the game. Its fields, and the zones that are only worth counting, are `facts`."""

    facts: list[str] = field(factory=list)
    rows: list[Row] = field(factory=list)


def draw_table(
    sight: Sight,
    width: int,
    seat: int | None = None,
    who: Sequence[str] = (),
    heading: str = "",
    since: Sight | None = None,
) -> Group:
    """`who` says who plays each seat. With `since`, only the parts that have changed from it are drawn."""
    parts: list[RenderableType] = []
    for board in _boards(sight):
        if not since or Board(since, board.grid).contents() != board.contents():
            parts += board.draw(width)
    areas = _areas(sight, width)
    earlier = _areas(since, width) if since else {}
    margin = _margin(areas.values())
    parts += _in_force(sight, since, margin)
    for owner in sorted(areas, key=lambda owner: (owner is not None, owner == seat)):
        area = areas[owner]
        if area == _Area() or area == earlier.get(owner):
            continue
        if owner is not None:
            parts.append(_player_rule(sight, owner, seat, who))
        if area.facts:
            facts = (Text(fact[:1].upper() + fact[1:]) for fact in area.facts)
            parts.append(_flowed(facts, Text(" | ", "dim"), width))
        parts.append(Rows(area.rows, margin))
    if not parts:
        return Group()
    top = Rule(Text(heading or sight.view.box.title, "bold"), align="left", style="dim", characters="=")
    return Group(Text(), top, *parts, Rule(style="dim", characters="="))


def _boards(sight: Sight) -> list[Board]:
    box = sight.view.box
    return [Board(sight, grid) for grid in box.grids if box.is_shown(grid.name)]


def _margin(areas: Iterable[_Area]) -> int:
    widths = [row.label.cell_len for area in areas for row in area.rows]
    fitting = [width + 2 for width in widths if width < _WIDEST_MARGIN]
    return max(fitting, default=_WIDEST_MARGIN)


def _in_force(sight: Sight, since: Sight | None, margin: int) -> list[Rows]:
    now = _effects(sight)
    before = _effects(since) if since else []
    if now == before:
        return []
    return [Rows([Row(Text("In force", "dim"), Text("\n".join(now) or "nothing now"))], margin)]


def _effects(sight: Sight) -> list[str]:
    return [describe(effect, sight.view) for effect in sight.view.in_force]


def _player_rule(sight: Sight, owner: int, viewer: int | None, who: Sequence[str]) -> Rule:
    name = sight.view.players[owner].name
    if owner == viewer:
        name += " (you)"
    elif owner < len(who) and who[owner] != HUMAN:
        name += f" ({who[owner]})"
    return Rule(Text(name, f"bold {seat_colour(owner)}"), align="left", style="dim")


def _areas(sight: Sight, width: int) -> dict[int | None, _Area]:
    """By seat, with None for the game's own. A figure on a grid is described in its owner's area."""
    figures = [figure for board in _boards(sight) for figure in board.all_figures()]
    figures.sort(key=lambda figure: figure.name)
    holders: dict[int | None, Thing] = {None: sight.view.game, **dict(enumerate(sight.view.players))}
    areas = {}
    for owner, holder in holders.items():
        own = [figure for figure in figures if figure.owner == owner]
        area = _Area(list(sight.facts(sight.fields(holder))), _figure_rows(sight, own))
        for zone in sight.zones_of(holder):
            _add_zone(area, sight, holder, zone, width)
        areas[owner] = area
    return areas


def _figure_rows(sight: Sight, figures: list[Thing]) -> list[Row]:
    """Figures that are alike share a row. One that has a symbol is a mere token, whose numbers nobody needs."""
    rows = []
    for figure in figures:
        status = sight.changes(figure) if sight.symbol(figure) else sight.status(figure)
        row = Row(Text(figure.name, seat_colour(figure.owner)), Text(status))
        if status and row not in rows:
            rows.append(row)
    return rows


def _add_zone(area: _Area, sight: Sight, holder: Thing, zone: Slot, width: int) -> None:
    things = sight.view.zone(holder, zone.name)
    label = sight.heading(zone.name)
    count = f"{label} {len(things)}"
    top = things[0]
    last = things[-1]
    if any(map(sight.claims, things)):  # facts go by the places of things, even in a pile
        names = [sight.name_with_fields(thing) for thing in things]
        in_order = _flowed(names if zone.ordered else in_runs(names), Text(", "), width - _WIDEST_MARGIN)
        area.rows.append(Row(Text(label, "dim"), in_order))
        return
    if not any(thing.face for thing in things):
        area.facts.append(count)
        return
    if zone.seen_by == SeenBy.NOBODY:
        peeked = top.face and not last.face
        area.facts.append(f"{count} (top: {top.name})" if peeked else count)
        return
    contents = Text("\n").join(_contents(sight, zone, things, width - _WIDEST_MARGIN))
    is_pile = not (zone.in_play or zone.ordered or zone.is_for_some)
    if is_pile and "\n" in contents.plain and len(things) > _LARGEST_PILE_LISTED:
        area.facts.append(f"{count} (last: {last.name})" if last.face else count)
    else:
        area.rows.append(Row(Text(label, "dim"), contents))


def _contents(sight: Sight, zone: Slot, things: tuple[Thing, ...], width: int) -> Iterator[Text]:
    """What can change while in play has a line to itself. A hand is sorted as the cards were declared."""
    rest = []
    for thing in things:
        can_change = zone.in_play and set(thing.fields) - {"owner"}
        if thing.zones or can_change:
            yield Text.assemble(sight.name(thing), "  ", sight.status(thing))
        else:
            rest.append(thing)
    if zone.is_for_some and not zone.ordered:
        rest.sort(key=lambda thing: thing.face.number if thing.face else -1)
    names = [sight.name_with_fields(thing) for thing in rest]
    if names:
        yield _flowed(names if zone.ordered else counted(names), Text(", "), width)


def _flowed(items: Iterable[Text], joint: Text, width: int) -> Text:
    """Lines break between items, never within one."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + joint.cell_len + item.cell_len < width:
            lines[-1] = Text.assemble(lines[-1], joint, item)
        else:
            lines.append(item)
    return Text("\n").join(lines)
