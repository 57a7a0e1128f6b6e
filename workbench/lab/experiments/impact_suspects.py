"""Which cards `impact` swaps, and whose win rate tells the worth of each."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from rulebender.dsl.diagnostics import did_you_mean
from rulebender.dsl.program import Deck, Program
from rulebender.dsl.source import loosely
from rulebender.interpreter.rules import Rules
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.params import seat_params
from rulebender.workbench.lab.runs.card_swaps import Swap, deck_in
from rulebender.workbench.lab.statistics.card_usage import CardUsage


@frozen
class Suspect:
    """A card, and the `seat` whose win rate tells its worth.

    `holder` is None for a card that is nobody's, and `copies` is None for one that is in no seat's deck param.
    """

    swap: Swap
    seat: int
    holder: int | None
    copies: int | None

    @property
    def card(self) -> str:
        return self.swap.card


def card_named(program: Program, typed: str, option: str) -> str:
    """A card's name as the scripts spell it. `option` is the argument to blame if there is no such card."""
    if typed in program.designs:
        return program.designs[typed].name
    for name, design in program.designs.items():
        if loosely(name) == loosely(typed):
            return design.name
    message = f'there is no card named "{typed}"'
    hint = did_you_mean(typed, program.designs)
    raise QuestionError(f"{message}; {hint}" if hint else message, option)


def find_suspects(rules: Rules, usage: CardUsage, plain: str | None, seat: int) -> list[Suspect]:
    """The cards of each seat's deck. Without deck params, they are the cards that were seen to be drawn."""
    return list(_in_decks(rules, plain)) or list(_seen_drawn(rules, usage, plain, seat))


def narrowed(suspects: Sequence[Suspect], program: Program, cards: Sequence[str], seat: int | None) -> list[Suspect]:
    """Those that can be swapped, and that are among these cards and this seat's, where either is given."""
    kept = [suspect for suspect in suspects if _fits(program, suspect.swap)]
    if seat is not None:
        kept = [suspect for suspect in kept if suspect.seat == seat]
    if cards:
        kept = [suspect for suspect in kept if suspect.card in cards]
    kept_cards = {suspect.card for suspect in kept}
    for card in cards:
        if card not in kept_cards:
            raise QuestionError(f'"{card}" is in no deck in play, or the plain card cannot take its place', "card")
    if not kept:
        raise QuestionError("there is no card to swap: none is drawn from a hidden zone, or the plain card fits none")
    return kept


def _in_decks(rules: Rules, plain: str | None) -> Iterator[Suspect]:
    for seat, param in enumerate(seat_params(rules)):
        deck = deck_in(rules, param)
        if deck is None:
            continue
        for card in dict.fromkeys(deck.designs):
            yield Suspect(Swap(card.name, plain, param), seat, holder=seat, copies=deck.designs.count(card))


def _seen_drawn(rules: Rules, usage: CardUsage, plain: str | None, seat: int) -> Iterator[Suspect]:
    """Each is swapped everywhere. It is judged by `seat`, unless only other seats were seen to hold it."""
    for name in rules.program.designs:
        holders = {card.holder for card in usage.drawn if card.name == name}
        if not holders:
            continue
        swap = Swap(name, plain)
        seats = [holder for holder in holders if holder is not None]
        if not seats:
            yield Suspect(swap, seat, holder=None, copies=None)
            continue
        holder = seat if seat in seats else min(seats)
        yield Suspect(swap, holder, holder, copies=None)


def _fits(program: Program, swap: Swap) -> bool:
    """Whether the plain card is of a kind that can go where the card goes."""
    card = program.designs[swap.card]
    plain = program.designs[swap.plain or swap.card]
    if swap.deck_param:
        deck = program.params[swap.deck_param].default
        if isinstance(deck, Deck):
            return plain.kind.is_a(deck.kind)
    return plain.kind.named is card.kind.named
