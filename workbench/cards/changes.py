"""What has changed since an earlier PDF, folder of images or export, going by its stamps."""

from collections.abc import Iterator

from attrs import evolve

from rulebender.dsl.diagnostics import Diagnostic, Severity
from rulebender.dsl.program.card_sizes import CardSize
from rulebender.workbench.cards.selection import Card
from rulebender.workbench.cards.stamps import Stamp, Stamps, digest
from rulebender.workbench.cards.written_texts import written_texts


def changed_since(cards: list[Card], earlier: Stamps) -> list[Card]:
    """Those that are new or look different, and any further copies of the rest."""
    return Changes(cards, earlier).cards


class Changes:
    """`size` and `backs` are as the cards are now to be printed, if they are."""

    def __init__(self, wanted: list[Card], earlier: Stamps, size: CardSize | None = None, backs: bool = False) -> None:
        self._wanted = wanted
        self._earlier = earlier
        self._stamps: list[Stamp] = []
        self._matched: set[Stamp] = set()
        self.cards: list[Card] = []
        for card in wanted:
            back = digest(f"{card.looks.program.title}\n{card.face.back}") if backs else ""
            stamp = evolve(card.stamped(), size=str(size or ""), back=back)
            alike = earlier.like(stamp, or_by_face=_may_match_by_face(card))
            on_paper = max((other.copies for other in alike), default=0)
            self._matched.update(alike)
            self._stamps.append(evolve(stamp, copies=max(card.copies, on_paper)))
            if card.copies > on_paper:
                self.cards.append(evolve(card, copies=card.copies - on_paper))

    def on_paper(self) -> list[str]:
        """The stamps of all that is on paper once these cards are, so that the new file can be the next `--since`."""
        return list(map(str, self._earlier.followed_by(self._stamps, self._matched)))

    def doubts(self) -> Iterator[Diagnostic]:
        has_a_template = any(card.looks.template for card in self._wanted)
        if has_a_template and any(not stamp.look for stamp in self._matched):
            problem = "the earlier file does not record its template or pictures, so a change in those is not noticed"
            yield Diagnostic(None, problem, "if they have changed, print without --since", Severity.WARNING)


def _may_match_by_face(card: Card) -> bool:
    """When stamps had no look, only a template could show art."""
    return bool(card.looks.template) or not card.looks.art.of(card.face.name)


def stale_texts(cards: list[Card], earlier: Stamps, earlier_name: str) -> list[Diagnostic]:
    """A warning for each written text that is as it was, above a script that is not."""
    before = earlier.written_texts()
    found = {}
    for card in cards:
        for design, now in written_texts(card.design, card.looks.program, card.settings).items():
            then = before.get(now.name)
            if then and then.text == now.text and then.script != now.script:
                name = card.settings.name(design)
                problem = f'the script of "{name}" has changed since {earlier_name}, but its written text has not'
                found[now.name] = Diagnostic(design.span, problem, "see that the text is still true", Severity.WARNING)
    return list(found.values())
