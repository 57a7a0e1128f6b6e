"""Cards as a PDF: several to a sheet of paper with cut marks, or each on a page of its own."""

from collections.abc import Iterator

from attrs import frozen

from rulebender.dsl.program import Program
from rulebender.workbench.cards.drawing import Cut, Drawing, Page, Placed
from rulebender.workbench.cards.selection import Card
from rulebender.workbench.cards.typesetting import Printed

ONE_TO_A_PAGE = "card"
_PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
# In millimetres. Cut marks lie in the margin, a little way from the cards.
_MARGIN = 6
_MARK_FROM = 1
_MARK_TO = 5


@frozen
class Sheet:
    """How cards lie on a sheet of paper. They are `turned` on their sides if more fit that way."""

    paper: tuple[float, float]
    cut: Cut
    turned: bool

    @property
    def _box(self) -> tuple[float, float]:
        return (self.cut.height, self.cut.width) if self.turned else (self.cut.width, self.cut.height)

    def _count(self, axis: int) -> int:
        return int((self.paper[axis] - 2 * _MARGIN) // self._box[axis])

    def _edge(self, axis: int, boxes: int) -> float:
        """The block of cards is centred, so that faces and backs meet when the sheet is turned over."""
        return self.paper[axis] / 2 + (boxes - self._count(axis) / 2) * self._box[axis]

    @property
    def holds(self) -> int:
        return self._count(0) * self._count(1)

    def page(self, sides: list[int], *, mirrored: bool) -> Page:
        """Backs are `mirrored`, for a printer that turns the sheet on its long edge."""
        angle = 90 if self.turned else 0
        placed = []
        for index, side in enumerate(sides):
            row, column = divmod(index, self._count(0))
            if mirrored:
                column = self._count(0) - 1 - column
            corner = (self._edge(0, column), self._edge(1, row))
            placed.append(Placed(side, *corner, *self._box, -angle if mirrored else angle))
        return Page(*self.paper, tuple(placed), tuple(self._cut_marks()))

    def _cut_marks(self) -> Iterator[tuple[float, float, float, float]]:
        for x in self._cuts(0):
            yield from ((x, start, x, end) for start, end in self._margins(1))
        for y in self._cuts(1):
            yield from ((start, y, end, y) for start, end in self._margins(0))

    def _cuts(self, axis: int) -> list[float]:
        cuts = set()
        for box in range(self._count(axis)):
            cuts |= {self._edge(axis, box) + self.cut.bleed, self._edge(axis, box + 1) - self.cut.bleed}
        return sorted(cuts)

    def _margins(self, axis: int) -> list[tuple[float, float]]:
        first, last = self._edge(axis, 0), self._edge(axis, self._count(axis))
        return [(first - _MARK_TO, first - _MARK_FROM), (last + _MARK_FROM, last + _MARK_TO)]


def sheet_for(paper: str, cut: Cut) -> Sheet:
    """It holds no cards if they are too large."""
    sheets = [Sheet(_PAPERS[paper], cut, turned) for turned in (False, True)]
    return max(sheets, key=lambda sheet: sheet.holds)


def print_cards(
    program: Program,
    cards: list[Card],
    paper: str = "a4",
    backs: bool = False,
    on_paper: list[str] | None = None,
    seconds: float | None = None,
    cut: Cut | None = None,
) -> Printed:
    """For a later `--since`, the PDF records the stamps `on_paper`. By default, those are of these cards."""
    cut = cut or Cut(program.looks.size)
    drawing = Drawing(cards, cut, with_backs=backs)
    order = [index for index, card in enumerate(cards) for _ in range(card.copies)]
    sheet = None if paper == ONE_TO_A_PAGE else sheet_for(paper, cut)
    at_once = sheet.holds if sheet else 1
    pages = []
    for start in range(0, len(order), at_once):
        for numbers in filter(None, (drawing.faces, drawing.backs)):
            sides = [numbers[index] for index in order[start : start + at_once]]
            pages.append(sheet.page(sides, mirrored=numbers is drawing.backs) if sheet else _own_page(sides[0], cut))
    result, warnings = drawing.draw(pages, on_paper or [card.stamp for card in cards], seconds=seconds)
    return Printed(result.pdf, len(pages), tuple(warnings))


def _own_page(side: int, cut: Cut) -> Page:
    placed = Placed(side, -cut.bleed, -cut.bleed, cut.width, cut.height)
    return Page(cut.size.width, cut.size.height, (placed,), bleed=cut.bleed)
