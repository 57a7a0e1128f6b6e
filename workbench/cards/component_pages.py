"""Boards, pieces and reference cards on pages. `layouts/components.typ` draws what is shared out here."""

import math
from itertools import product

import attrs
from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, Severity
from rulebender.dsl.program.card_sizes import CardSize
from rulebender.workbench.cards.components import Board, Cell, Components
from rulebender.workbench.cards.typesetting import Drawn, Printed, scratch_folder

# Millimetres across and down that are free on both A4 and Letter, within the margins and below the heading.
_UPRIGHT = (190, 249)
_SIDEWAYS = (259, 180)
_SECONDS = 120
_REFERENCE_CARD = CardSize(95, 124)


@frozen
class Tile:
    """One page of a board. Each of its four sides has the number of the tile that joins it there, or None."""

    board: str
    number: int
    total: int
    size: int
    is_sideways: bool
    rows: tuple[tuple[Cell, ...], ...]
    above: int | None
    below: int | None
    left: int | None
    right: int | None


def tiles_of(board: Board) -> list[Tile]:
    """On the fewest pages, cut only between cells."""
    return min(_tiles(board, is_sideways=False), _tiles(board, is_sideways=True), key=len)


def _tiles(board: Board, *, is_sideways: bool) -> list[Tile]:
    width, height = _SIDEWAYS if is_sideways else _UPRIGHT
    across = _even_parts(len(board.rows[0]), width // board.size)
    down = _even_parts(len(board.rows), height // board.size)
    places = product(range(len(down)), range(len(across)))
    numbers = {place: number for number, place in enumerate(places, 1)}
    return [
        Tile(
            board=board.name,
            number=number,
            total=len(numbers),
            size=board.size,
            is_sideways=is_sideways,
            rows=tuple(cells[across[column]] for cells in board.rows[down[row]]),
            above=numbers.get((row - 1, column)),
            below=numbers.get((row + 1, column)),
            left=numbers.get((row, column - 1)),
            right=numbers.get((row, column + 1)),
        )
        for (row, column), number in numbers.items()
    ]


def _even_parts(length: int, longest: int) -> list[slice]:
    parts = math.ceil(length / longest)
    return [slice(length * part // parts, length * (part + 1) // parts) for part in range(parts)]


def fits_on_a_page(size: CardSize) -> bool:
    return size.width <= _UPRIGHT[0] and size.height <= _UPRIGHT[1]


def print_components(components: Components, paper: str = "a4", size: CardSize | None = None) -> Printed:
    """`size` is that of the reference cards."""
    size = size or _REFERENCE_CARD
    looks = components.looks
    pieces = [attrs.asdict(it.look) | {"count": it.count, "stands": it.stands} for it in components.pieces]
    cards = []
    drawn = [Drawn(board.name, board.span, _words_on(board)) for board in components.boards]
    drawn += [Drawn(piece.look.name, piece.span, attrs.asdict(piece.look)) for piece in components.pieces]
    for card in components.reference_cards:
        paragraphs = [looks.icons.as_letters(paragraph) for paragraph in card.paragraphs]
        cards.append({"name": card.name, "paragraphs": paragraphs})
        drawn.append(Drawn(card.name, card.span, [card.name, paragraphs]))
    drawn.append(Drawn(components.title, None, components.title))
    job: dict[str, object] = {
        "title": components.title,
        "paper": "us-letter" if paper == "letter" else paper,
        "tiles": [attrs.asdict(tile) for board in components.boards for tile in tiles_of(board)],
        "pieces": pieces,
        "cards": cards,
        "card": attrs.asdict(size),
        "across": int(_UPRIGHT[0] // size.width),
        "down": int(_UPRIGHT[1] // size.height),
    }
    with scratch_folder() as scratch:
        result = scratch.typeset("components", job, drawn, looks, _SECONDS)
    warnings = [*result.warnings_about(drawn), *map(_unfollowed, components.unfollowed)]
    return Printed(result.pdf, result.pages, tuple(warnings))


def _words_on(board: Board) -> list[str]:
    return [board.name, *(cell.name for row in board.rows for cell in row)]


def _unfollowed(param: str) -> Diagnostic:
    problem = f"the reference cards read the same whether or not `{param}` is set"
    return Diagnostic(None, problem, "it is listed on a further card", Severity.WARNING)
