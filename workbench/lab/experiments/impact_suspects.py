"""How `impact` tests each card, and whose result tells its worth. A card that cannot be tested is given a reason."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

from attrs import evolve, field, frozen

from rulebender.dsl.diagnostics import did_you_mean, plural
from rulebender.dsl.program import Deck, Program
from rulebender.dsl.source import loosely
from rulebender.interpreter.rules import Rules
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.params import seat_params
from rulebender.workbench.lab.runs.card_swaps import Ban, Swap, changes_nothing, deck_in, may_matter_otherwise
from rulebender.workbench.lab.statistics.card_usage import CardUsage
from rulebender.workbench.lab.statistics.scoring import is_played_together


class Source(StrEnum):
    """How a seat comes by a card."""

    OWN = "own"  # it is in the seat's deck, or is created for the seat
    MARKET = "market"
    DEALT = "dealt"  # from cards that nobody had, to whichever seat luck decides
    NOBODY = "nobody"


@frozen
class Suspect:
    """`changes` has each seat that takes its turn to go without the card, and the change that takes it away.

    A card that is plain already needs no change. One that is `DEALT` is changed for all, and judged by who got it.
    """

    card: str
    source: Source
    changes: Mapping[int, Swap | Ban | None]
    copies: int | None = None

    @property
    def seat(self) -> int | None:
        """The seat whose result is measured, if that is always the same."""
        if self.source is Source.DEALT or len(self.changes) > 1:
            return None
        return next(iter(self.changes))

    @property
    def is_plain(self) -> bool:
        return not any(self.changes.values())


@frozen
class Lineup:
    """Every card is among the `suspects`, or is `unmeasured` for some reason."""

    suspects: list[Suspect] = field(factory=list)
    unmeasured: dict[str, str] = field(factory=dict)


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


def line_up(rules: Rules, usage: CardUsage, plain: str | None, cards: Sequence[str], seat: int | None) -> Lineup:
    """Of the `cards`, or without any, of all that the scripts have. With a `seat`, only that seat's count."""
    program = rules.program
    in_decks = list(_in_decks(rules, plain))
    lineup = Lineup()
    for name in dict.fromkeys(cards or program.designs):
        found = [suspect for suspect in in_decks if suspect.card == name]
        if not found or usage.market.is_on_sale(name):
            found += _seen_in_play(name, rules, usage, plain, seat or 0, is_wanted=bool(cards))
        own = [_for_seat(suspect, seat) for suspect in found if seat is None or seat in suspect.changes]
        kept = [suspect for suspect in own if all(_fits(program, change) for change in suspect.changes.values())]
        kept = [_without_idle_changes(program, suspect) for suspect in kept]
        is_all_plain = bool(kept) and all(suspect.is_plain for suspect in kept)
        if is_all_plain and not plain and may_matter_otherwise(program, program.designs[name]):
            lineup.unmeasured[name] = "it has no script or unusual number to take away: name a stand-in with --plain"
        elif kept:
            lineup.suspects.extend(kept)
        elif own:
            lineup.unmeasured[name] = f'"{plain}" is of another kind, and cannot take its place'
        elif found:
            lineup.unmeasured[name] = "only other seats have it"
        else:
            lineup.unmeasured[name] = _why_unseen(name, usage, has_decks=bool(in_decks))
    return lineup


def _in_decks(rules: Rules, plain: str | None) -> Iterator[Suspect]:
    for seat, param in enumerate(seat_params(rules)):
        deck = deck_in(rules, param)
        if deck is None:
            continue
        for card in dict.fromkeys(deck.designs):
            yield Suspect(card.name, Source.OWN, {seat: Swap(card.name, plain, param)}, deck.designs.count(card))


def _seen_in_play(
    name: str, rules: Rules, usage: CardUsage, plain: str | None, seat: int, *, is_wanted: bool
) -> list[Suspect]:
    """A piece that just lies on the table may be one that the rules need, so it is swapped only if it `is_wanted`."""
    seats = range(rules.seats)
    together = is_played_together(rules)
    owners = sorted(owner for owner, card in usage.given if card == name)
    is_dealt = any(card == name for _, card in usage.dealt)
    is_used = is_wanted or usage.is_drawn(name) or usage.is_named_by_its_holder(name)
    is_only_offered = usage.market.is_on_offer(name) and not (owners or is_dealt or usage.is_drawn(name))
    everywhere = Swap(name, plain)

    if usage.market.is_on_sale(name) or is_only_offered:
        if together:
            return [Suspect(name, Source.MARKET, {seat: Ban(name, tuple(seats))})]
        return [Suspect(name, Source.MARKET, {banned: Ban(name, (banned,)) for banned in seats})]
    if together and (is_dealt or (owners and is_used)):
        return [Suspect(name, Source.DEALT, {seat: everywhere})]
    if owners and is_used and not is_dealt:
        return [Suspect(name, Source.OWN, {owner: Swap(name, plain, owner=owner) for owner in owners})]
    if is_dealt:
        return [Suspect(name, Source.DEALT, {seat: everywhere})] if name in usage.dealt_unevenly else []
    if name in usage.seen and is_used:
        return [Suspect(name, Source.NOBODY, {seat: everywhere})]
    return []


def _why_unseen(name: str, usage: CardUsage, *, has_decks: bool) -> str:
    games = plural(usage.games, "watched game")
    if any(card == name for _, card in usage.dealt):
        return f"no seat was dealt more copies than every other in {games}, so its worth cannot be credited to one"
    if name in usage.seen:
        return f"it is in the game, but was never drawn, dealt or on offer in {games}"
    if has_decks:
        return f"it is in no seat's deck, and did not appear in {games}"
    return f"it did not appear in {games}"


def _for_seat(suspect: Suspect, seat: int | None) -> Suspect:
    return suspect if seat is None else evolve(suspect, changes={seat: suspect.changes[seat]})


def _without_idle_changes(program: Program, suspect: Suspect) -> Suspect:
    if all(isinstance(change, Swap) and changes_nothing(program, change) for change in suspect.changes.values()):
        return evolve(suspect, changes=dict.fromkeys(suspect.changes))
    return suspect


def _fits(program: Program, change: Swap | Ban | None) -> bool:
    """Whether the plain card is of a kind that can go where the card goes."""
    if not isinstance(change, Swap):
        return True
    card = program.designs[change.card]
    plain = program.designs[change.plain or change.card]
    if change.deck_param:
        deck = program.params[change.deck_param].default
        if isinstance(deck, Deck):
            return plain.kind.is_a(deck.kind)
    return plain.kind.named is card.kind.named
