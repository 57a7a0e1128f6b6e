"""Draws cards, whatever they then go into.

Typst draws each different *side*, a face or a back, once, and then lays copies of those drawings out on pages. A page
becomes a page of a PDF, or an image.
"""

import math
from pathlib import Path

import attrs
from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, Severity, error_at
from rulebender.dsl.program.card_sizes import POKER, CardSize
from rulebender.dsl.source import Span
from rulebender.workbench.cards.faces import Plain
from rulebender.workbench.cards.looks import Looks
from rulebender.workbench.cards.selection import Card
from rulebender.workbench.cards.typesetting import SMALLEST_SCALE, Drawn, Scratch, Typeset, scratch_folder

CARDS = 5_000
SIDES = 2_000  # Typst needs most of a megabyte for each
_NARROWEST_FACE = 52  # millimetres, on which the standard face still works at its usual size
_UNNOTICED_GAP = 0.2
_MILLIMETRES_IN_AN_INCH = 25.4


@frozen
class Cut:
    """A card's size, and the millimetres that are printed beyond each of its edges."""

    size: CardSize = POKER
    bleed: float = 0

    @property
    def width(self) -> float:
        return self.size.width + 2 * self.bleed

    @property
    def height(self) -> float:
        return self.size.height + 2 * self.bleed

    def pixels(self, dpi: int) -> tuple[int, int]:
        return round(self.width * dpi / _MILLIMETRES_IN_AN_INCH), round(self.height * dpi / _MILLIMETRES_IN_AN_INCH)


@frozen
class Placed:
    """A side with its bleed, in a box on a page. It is turned clockwise by `angle`, and stretched to fill the box."""

    side: int
    x: float
    y: float
    width: float
    height: float
    angle: int = 0


@frozen
class Page:
    """In millimetres from its top left corner. The page's `bleed` lies outside its width and height."""

    width: float
    height: float
    placed: tuple[Placed, ...]
    cut_marks: tuple[tuple[float, float, float, float], ...] = ()
    bleed: float = 0


def image_page(sides: list[int], across: int, down: int, pixels: tuple[int, int], dpi: int) -> Page:
    """Sides in rows, each on a whole number of pixels."""
    width, height = (count * _MILLIMETRES_IN_AN_INCH / dpi for count in pixels)
    placed = (Placed(side, n % across * width, n // across * height, width, height) for n, side in enumerate(sides))
    return Page(across * width, down * height, tuple(placed))


class Drawing:
    """`faces` and `backs` have the number of each card's side. Only a template's backs can differ from card to card."""

    def __init__(self, cards: list[Card], cut: Cut, *, with_backs: bool) -> None:
        self._cards = cards
        self._cut = cut
        self._looks: Looks = cards[0].looks
        self._template = self._looks.template
        self._sides = [("face", index) for index in range(len(cards))]
        self.faces = list(range(len(cards)))
        self.backs = self._add_backs() if with_backs else []
        if sum(card.copies for card in cards) > CARDS or len(self._sides) > SIDES:
            problem = f"this is over the limit for one run: {CARDS:,} cards, with {SIDES:,} different faces and backs"
            raise error_at(None, problem, "print them in parts, with --deck, --kind or --where")

    def _add_backs(self) -> list[int]:
        has_own_backs = self._template and self._template.may_draw_backs
        keys = [card.face.name if has_own_backs else card.face.back for card in self._cards]
        numbers: dict[str, int] = {}
        for index, key in enumerate(keys):
            if key not in numbers:
                numbers[key] = len(self._sides)
                self._sides.append(("back", index))
        return [numbers[key] for key in keys]

    @property
    def _scale(self) -> float:
        """How much larger than usual everything on a side is drawn."""
        size = self._cut.size
        if self._template:  # all of the card that it was written for must fit
            own = self._looks.program.looks.size
            return min(size.width / own.width, size.height / own.height)
        # Letters grow and shrink less than the card does, so that those on a small card can be read.
        growth = math.sqrt(size.width * size.height / (POKER.width * POKER.height))
        return min(math.sqrt(growth), min(size.width, size.height) / _NARROWEST_FACE)

    def draw(
        self, pages: list[Page], stamps: list[str], dpi: int | None = None, seconds: float | None = None
    ) -> tuple[Typeset, list[Diagnostic]]:
        """As a PDF, or with a `dpi` as images."""
        looks = self._looks
        with scratch_folder(self._template) as scratch:
            cards = [self._data(card, scratch) for card in self._cards]
            job: dict[str, object] = {
                "title": looks.program.title,
                "template": bool(self._template),
                "stamps": stamps,
                "cut": {**attrs.asdict(self._cut.size), "bleed": self._cut.bleed, "scale": self._scale},
                "sides": self._sides,
                "cards": cards,
                "pages": [attrs.asdict(page) for page in pages],
                "dpi": dpi,
            }
            drawn = self._drawn(cards)
            result = scratch.typeset("cards", job, drawn, looks, seconds or self._seconds(pages, dpi))
        return result, self._warnings(result, drawn)

    def _seconds(self, pages: list[Page], dpi: int | None) -> float:
        square_inches = sum(page.width * page.height for page in pages) / _MILLIMETRES_IN_AN_INCH**2
        megapixels = square_inches * (dpi or 0) ** 2 / 1e6
        return 60 + sum(card.copies for card in self._cards) / 10 + 2 * megapixels

    def _data(self, card: Card, scratch: Scratch) -> dict[str, object]:
        looks = self._looks
        face = card.marked.reworded(looks.icons.as_letters)
        picture: Path | None = looks.art.of(face.name)
        return attrs.asdict(face) | {
            "fields": {name: self._with_icons(value) for name, value in face.fields.items()},
            "game": looks.program.title,
            "picture": scratch.picture(picture) if picture else None,
            "reminders": face.reminders,
        }

    def _with_icons(self, value: Plain) -> Plain:
        return self._looks.icons.as_letters(value) if isinstance(value, str) else value

    def _drawn(self, data: list[dict[str, object]]) -> list[Drawn]:
        drawn = []
        for card, words in zip(self._cards, data, strict=True):
            hidden = ["picture", "game"] if self._template else ["picture", "game", "fields"]
            shown = {key: value for key, value in words.items() if key not in hidden}
            drawn.append(Drawn(card.face.name, card.design.span, shown))
        if self.backs or self._template:
            drawn.append(Drawn(self._looks.program.title, None, self._looks.program.title))
        if self._template:
            source = self._template.source
            drawn.append(Drawn(source.name, Span(source, 0, 1), source.text))
        return drawn

    def _leaves_a_gap(self) -> bool:
        """Whether a template has its card's length in millimetres, on a side where this card is longer."""
        if not self._template:
            return False
        own, size = self._looks.program.looks.size, self._cut.size
        sides = [(own.width, size.width), (own.height, size.height)]
        too_short = [length for length, wanted in sides if wanted - length * self._scale > _UNNOTICED_GAP]
        return any(f"{length:g}mm" in self._template.source.text for length in too_short)

    def _warnings(self, result: Typeset, drawn: list[Drawn]) -> list[Diagnostic]:
        warnings = []
        scale = self._scale
        if scale < SMALLEST_SCALE:
            problem = f"on cards of {self._cut.size} mm, all text is at {scale:.0%} of its usual size or less"
            warnings.append(Diagnostic(None, problem, "that is hard to read", Severity.WARNING))
            scale = 1
        warnings += result.warnings_about(drawn, scale)
        if self._leaves_a_gap():
            problem = f"the template names the size {self._looks.program.looks.size} mm, so may not fill this shape"
            warnings.append(Diagnostic(None, problem, "write 100% for the card's width and height", Severity.WARNING))
        warnings += [Diagnostic(None, f"the template: {remark}", "", Severity.WARNING) for remark in result.remarks]
        warnings += self._looks.art.warnings([card.face.name for card in self._cards])
        return warnings
