"""What a game's `style` hints ask to have printed, besides its cards."""

from attrs import define, field

from rulebender.dsl.program.declarations import Routine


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
