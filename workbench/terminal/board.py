"""Draws a grid, with the figures and tokens on it."""

import re
from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from rulebender.interpreter.history.state import Grid, Ref, Thing
from rulebender.workbench.terminal.faces import Sight, seat_colour

_NARROWEST_BOX = 7


class Board:
    """`legend` explains the symbols that have been drawn."""

    def __init__(self, sight: Sight, grid: Grid) -> None:
        self.sight, self.grid = sight, grid
        self.cells = [sight.view.things[id_] for id_ in grid.cells]
        self.legend: dict[str, Text] = {}

    def figures(self, cell: Thing) -> list[Thing]:
        view = self.sight.view
        return [thing for zone in cell.zones if view.box.is_shown(zone) for thing in view.zone(cell, zone)]

    def contents(self) -> list[object]:
        """All that the drawing depends on."""
        return [([(f.name, f.owner) for f in self.figures(cell)], self.sight.fields(cell)) for cell in self.cells]

    def draw(self, width: int) -> Iterator[RenderableType]:
        """Boxes where there is room and something to put in them, and otherwise a mark or two for each cell."""
        room = (width - 1) // self.grid.columns - 1
        plain = all(re.fullmatch(r"[a-z]+[0-9]+", cell.name) for cell in self.cells)
        marked = all(self.sight.symbol(figure) for cell in self.cells for figure in self.figures(cell))
        yield self._marks() if room < _NARROWEST_BOX or (plain and marked) else self._boxes(min(room, 18))
        if self.legend:
            entries = (Text.assemble(mark, (f" {meaning}", "dim")) for meaning, mark in sorted(self.legend.items()))
            yield Text("   ").join(entries)

    def _rows(self) -> Iterator[list[Thing]]:
        columns = self.grid.columns
        return (self.cells[start : start + columns] for start in range(0, len(self.cells), columns))

    def _boxes(self, room: int) -> Table:
        table = Table(box=box.SQUARE, show_header=False, show_lines=True, padding=0, border_style="dim")
        for _ in range(self.grid.columns):
            table.add_column(width=room, overflow="fold")
        for row in self._rows():
            table.add_row(*(self._box(cell, room) for cell in row))
        return table

    def _box(self, cell: Thing, room: int) -> Text:
        lines = [Text(cell.name, "dim")]
        for figure in self.figures(cell):
            owner = "" if figure.owner is None else f"{figure.owner + 1}:"
            if owner:
                self.legend[f"Player {owner[:-1]}'s"] = Text(owner, seat_colour(figure.owner))
            name = Text(owner + figure.name, f"bold {seat_colour(figure.owner)}")
            lines.append(name if name.cell_len <= room else _shortened(name, room))
        tokens = Text(" ").join(self._tokens(cell))
        return Text("\n").join([*lines, tokens] if tokens or len(lines) == 1 else lines)

    def _marks(self) -> Table:
        table = Table(box=None, header_style="dim", padding=(0, 1 if self.grid.columns < 20 else 0, 0, 1))
        plain = [re.fullmatch(r"([a-z]+)([0-9]+)", cell.name) for cell in self.cells]
        table.add_column(style="dim", justify="right")
        for column, name in enumerate(plain[: self.grid.columns], 1):
            table.add_column(name[1] if name else str(column), justify="center", overflow="fold")
        for number, row in enumerate(self._rows()):
            marks = (Text(" ").join([*map(self._mark, self.figures(cell)), *self._tokens(cell)]) for cell in row)
            name = plain[number * self.grid.columns]
            table.add_row(name[2] if name else str(number + 1), *(mark or Text(".", "dim") for mark in marks))
        return table

    def _mark(self, figure: Thing) -> Text:
        symbol = self.sight.symbol(figure) or (figure.name[:1] if figure.face else "?")
        owners = {other.owner for cell in self.cells for other in self.figures(cell) if other.name == figure.name}
        if len(owners) > 1 and figure.owner is not None:
            symbol += str(figure.owner + 1)
        meaning = figure.name if figure.owner is None else f"Player {figure.owner + 1}'s {figure.name}"
        return self._explained(Text(symbol, f"bold {seat_colour(figure.owner)}"), meaning)

    def _tokens(self, cell: Thing) -> Iterator[Text]:
        sight, box = self.sight, self.sight.view.box
        for name, value in sight.fields(cell).items():
            label = box.label(name)
            if isinstance(value, int):
                symbol = Text(sight.hint(name, "symbol") or label[:1].upper(), sight.colour([name]))
                yield self._explained(symbol, label) + ("" if value is True else str(int(value)))
            elif isinstance(value, Ref) and value.id in box.players:
                seat = box.players.index(value.id)
                yield self._explained(Text(str(seat + 1), f"bold {seat_colour(seat)}"), f"Player {seat + 1}")
            else:
                words = sight.words(value)
                yield self._explained(Text(sight.hint(value, "symbol") or words, sight.colour([value])), words)

    def _explained(self, mark: Text, meaning: str) -> Text:
        if mark.plain.casefold() != meaning.casefold():
            self.legend[meaning] = mark
        return mark


def _shortened(name: Text, room: int) -> Text:
    """A name's end often tells it from its fellows, as in `Guard A`, so the middle gives way."""
    head, _, tail = name.plain.rpartition(" ")
    tail = f" {tail}" if head and len(tail) <= 2 else ""
    short = Text(name.plain, name.style)
    short.truncate(room - len(tail) - 1)
    return short.append(f".{tail}")
