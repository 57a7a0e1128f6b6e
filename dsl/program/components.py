"""What a game's `style` hints say about printing: how its cards look, and what else goes in the box."""

from attrs import define, field

from rulebender.dsl.program.card_sizes import POKER, CardSize
from rulebender.dsl.program.declarations import Routine
from rulebender.dsl.source import Span

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


@define(eq=False, repr=False)
class CardHints:
    """Each path is as it was written, with its place. The files are read only when cards are drawn."""

    size: CardSize = POKER
    art_folder: tuple[Span, str] | None = None
    icon_pictures: dict[str, tuple[Span, str]] = field(factory=dict)


@define(eq=False, repr=False)
class ComponentHints:
    """The first three are by the name that was styled. None of this is in a game, or in its save.

    Counts and text may depend on the settings, so they are code, which is compiled only for printing. A supply returns
    its count. A reference card has a routine for its heading and for each further text, which logs that text.
    """

    sizes: dict[str, int] = field(factory=dict)
    standees: dict[str, bool] = field(factory=dict)
    supplies: dict[str, Routine] = field(factory=dict)
    reference_cards: list[tuple[Routine, ...]] = field(factory=list)

    def routines(self) -> list[Routine]:
        routines = list(self.supplies.values())
        for card in self.reference_cards:
            routines += card
        return routines
