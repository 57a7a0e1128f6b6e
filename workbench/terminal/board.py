"""Draws a grid, with the figures and tokens on it.

A *figure* is a thing that lies in a cell, and a *token* is a cell's field that is set. Cells are drawn as boxes where
there is room and something to put in them. Otherwise each is a mark or two, which a legend explains.
"""

import re
from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from rulebender.interpreter.history.state import Grid, Key, Keyed, Ref, Thing, key_parts
from rulebender.interpreter.history.words import in_words, key_in_words
from rulebender.workbench.session.script_values import Shown
from rulebender.workbench.terminal.sight import Sight, seat_colour

_NARROWEST_BOX = 7
_WIDEST_BOX = 18
_COLUMNS_OF_A_WIDE_GRID = 20
_PLAIN_NAME = re.compile(r"(?P<column>[a-z]+)(?P<row>[0-9]+)")


class Board:
    def __init__(self, sight: Sight, grid: Grid) -> None:
        self.grid = grid
        self._sight = sight
        self._cells = [sight.view.things[id_] for id_ in grid.cells]
        self._legend: dict[str, Text] = {}

    def all_figures(self) -> list[Thing]:
        return [figure for cell in self._cells for figure in self._figures(cell)]

    def contents(self) -> list[object]:
        """All that the drawing depends on."""
        contents: list[object] = []
        for cell in self._cells:
            contents.append([(figure.name, figure.owner) for figure in self._figures(cell)])
            contents.append(self._sight.fields(cell))
        return contents

    def draw(self, width: int) -> Iterator[RenderableType]:
        room = (width - 1) // self.grid.columns - 1
        has_plain_names = all(_PLAIN_NAME.fullmatch(cell.name) for cell in self._cells)
        has_symbols = all(map(self._sight.symbol, self.all_figures()))
        if room < _NARROWEST_BOX or (has_plain_names and has_symbols):
            yield self._marks()
        else:
            yield self._boxes(min(room, _WIDEST_BOX))
        if self._legend:
            entries = (Text.assemble(mark, (f" {meaning}", "dim")) for meaning, mark in sorted(self._legend.items()))
            yield Text("   ").join(entries)

    def _figures(self, cell: Thing) -> list[Thing]:
        view = self._sight.view
        figures: list[Thing] = []
        for zone in filter(view.box.is_shown, cell.zones):
            figures += view.zone(cell, zone)
        return figures

    def _rows(self) -> Iterator[list[Thing]]:
        columns = self.grid.columns
        for start in range(0, len(self._cells), columns):
            yield self._cells[start : start + columns]

    # ------------------------------------------------------------ as boxes

    def _boxes(self, room: int) -> Table:
        table = Table(box=box.SQUARE, show_header=False, show_lines=True, padding=0, border_style="dim")
        for _ in range(self.grid.columns):
            table.add_column(width=room, overflow="fold")
        for row in self._rows():
            table.add_row(*(self._box(cell, room) for cell in row))
        return table

    def _box(self, cell: Thing, room: int) -> Text:
        names = [self._name(figure, room) for figure in self._figures(cell)]
        lines = [Text(cell.name, "dim"), *names]
        tokens = Text(" ").join(self._tokens(cell))
        if tokens or not names:  # an empty box is as tall as one with a figure
            lines.append(tokens)
        return Text("\n").join(lines)

    def _name(self, figure: Thing, room: int) -> Text:
        prefix = ""
        if figure.owner is not None:
            prefix = f"{figure.owner + 1}:"
            self._legend[f"Player {figure.owner + 1}'s"] = Text(prefix, seat_colour(figure.owner))
        name = Text(prefix + figure.name, f"bold {seat_colour(figure.owner)}")
        return name if name.cell_len <= room else _shortened(name, room)

    # ------------------------------------------------------------ as marks

    def _marks(self) -> Table:
        right_padding = 1 if self.grid.columns < _COLUMNS_OF_A_WIDE_GRID else 0
        table = Table(box=None, header_style="dim", padding=(0, right_padding, 0, 1))
        table.add_column(style="dim", justify="right")
        for number, cell in enumerate(self._cells[: self.grid.columns], 1):
            table.add_column(_coordinate(cell, "column", number), justify="center", overflow="fold")
        for number, row in enumerate(self._rows(), 1):
            table.add_row(_coordinate(row[0], "row", number), *map(self._cell_marks, row))
        return table

    def _cell_marks(self, cell: Thing) -> Text:
        marks = [*map(self._mark, self._figures(cell)), *self._tokens(cell)]
        return Text(" ").join(marks) or Text(".", "dim")

    def _mark(self, figure: Thing) -> Text:
        initial = figure.name[:1] if figure.face else "?"
        symbol = self._sight.symbol(figure) or initial
        meaning = figure.name
        if figure.owner is not None:
            meaning = f"Player {figure.owner + 1}'s {figure.name}"
            owners = {other.owner for other in self.all_figures() if other.name == figure.name}
            if len(owners) > 1:
                symbol += str(figure.owner + 1)
        return self._explained(Text(symbol, f"bold {seat_colour(figure.owner)}"), meaning)

    # ------------------------------------------------------------ in both

    def _tokens(self, cell: Thing) -> list[Text]:
        tokens = []
        for name, value in self._sight.fields(cell).items():
            if isinstance(value, Keyed):
                tokens += [self._key_mark(key) + self._token(name, part) for key, part in value.items() if part]
            else:
                tokens.append(self._token(name, value))
        return tokens

    def _key_mark(self, key: Key) -> Text:
        """Says which value of a field with keys a token is, as `2:` does for the second player's."""
        mark = Text()
        for part in key_parts(key):
            if isinstance(part, int):
                mark += self._explained(Text(f"{part + 1}:", seat_colour(part)), f"Player {part + 1}'s")
            else:
                mark += Text(f"{key_in_words(part, self._sight.view)}:", self._sight.colour([part]))
        return mark

    def _token(self, name: str, value: Shown) -> Text:
        sight = self._sight
        players = sight.view.box.players
        if isinstance(value, int):
            label = sight.view.box.label(name)
            symbol = Text(sight.hint(name, "symbol") or label[:1].upper(), sight.colour([name]))
            amount = "" if value is True else str(int(value))
            return self._explained(symbol, label) + amount
        if isinstance(value, Ref) and value.id in players:
            seat = players.index(value.id)
            return self._explained(Text(str(seat + 1), f"bold {seat_colour(seat)}"), f"Player {seat + 1}")
        if isinstance(value, tuple) and name in self._cells[0].fields:
            return self._token(name, len(value))  # there is no room for a field's items, which `look` shows
        words = in_words(value, sight.view)
        return self._explained(Text(sight.hint(value, "symbol") or words, sight.colour([value])), words)

    def _explained(self, mark: Text, meaning: str) -> Text:
        if mark.plain.casefold() != meaning.casefold():
            self._legend[meaning] = mark
        return mark


def _coordinate(cell: Thing, part: str, number: int) -> str:
    """The letter or the number of a name such as `b3`, or else the number that is given."""
    plain = _PLAIN_NAME.fullmatch(cell.name)
    return plain[part] if plain else str(number)


def _shortened(name: Text, room: int) -> Text:
    """A name's end often tells it from its fellows, as in `Guard A`, so the middle gives way."""
    head, _, last_word = name.plain.rpartition(" ")
    tail = f" {last_word}" if head and len(last_word) <= 2 else ""
    short = Text(name.plain, name.style)
    short.truncate(room - len(tail) - 1)
    return short.append(f".{tail}")
