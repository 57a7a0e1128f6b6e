"""Which cards are in a shared market, and how often they are taken, from watching some games in full.

The engine does not know what a market is, so that is inferred. A card is *on offer* when an option names it while no
player has it. That might be to attack it, or to guess it. So a line of a menu, or a pick, counts as a *stall* only if
those who take its options usually get the card.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from attrs import define, field

from rulebender.interpreter.decisions import Decision, Option
from rulebender.interpreter.rules import Rules
from rulebender.workbench.lab.statistics.card_moves import CardMoves


class _Offer(NamedTuple):
    """`branch` is the name of a line of a menu, or of a pick."""

    branch: str
    card: str


class _Purchase(NamedTuple):
    """An offer that a seat took, when it had gained so many copies `before`."""

    offer: _Offer
    seat: int
    before: int


def _sets() -> defaultdict[_Offer, set[int]]:
    return defaultdict(set)


@define
class MarketUsage:
    """`_offered` and `_taken` have the numbers of the games in which that happened."""

    rules: Rules
    _offered: defaultdict[_Offer, set[int]] = field(factory=_sets)
    _taken: defaultdict[_Offer, set[int]] = field(factory=_sets)
    _tries: Counter[str] = field(factory=Counter)
    _gains: Counter[str] = field(factory=Counter)
    _waiting: list[_Purchase] = field(factory=list)

    def note(self, game: int, decision: Decision, answer: int, moves: CardMoves) -> None:
        """`moves` has been followed up to the decision."""
        assert decision.player is not None
        # A pick of several hands over nothing until its last decision.
        place = (decision.player, decision.options[0].key[0])
        if any((purchase.seat, purchase.offer.branch) != place for purchase in self._waiting):
            self.settle(moves)
        for option in decision.options:
            for offer in self._offers_in(option, moves):
                self._offered[offer].add(game)
                if option.index == answer:
                    self._taken[offer].add(game)
                    self._waiting.append(_Purchase(offer, decision.player, moves.gained(decision.player, offer.card)))

    def settle(self, moves: CardMoves) -> None:
        """Sees whether the offers that were last taken gave their cards. Call it at the end of each game too."""
        for offer, seat, before in self._waiting:
            self._tries[offer.branch] += 1
            self._gains[offer.branch] += moves.gained(seat, offer.card) > before
        self._waiting.clear()

    def is_on_offer(self, card: str) -> bool:
        return any(offer.card == card for offer in self._offered)

    def is_on_sale(self, card: str) -> bool:
        return any(offer.card == card and self._is_a_stall(offer.branch) for offer in self._offered)

    def games_offered(self, card: str) -> int:
        return self._games(self._offered, card)

    def games_taken(self, card: str) -> int:
        return self._games(self._taken, card)

    def _games(self, games: defaultdict[_Offer, set[int]], card: str) -> int:
        return len({game for offer, numbers in games.items() if offer.card == card for game in numbers})

    def _is_a_stall(self, branch: str) -> bool:
        """One that these players never use is taken to be one, so that what it offers is not passed over."""
        return 2 * self._gains[branch] >= self._tries[branch]

    def _offers_in(self, option: Option, moves: CardMoves) -> list[_Offer]:
        """A thing that somebody has, such as a card in hand, is not on offer."""
        things = option.things
        held = {moves.name_of(thing) for thing in things if not moves.is_nobodys(thing)}
        names = [name for name in map(self.rules.face_name, option.faces) if name not in held]
        return [_Offer(str(option.key[0]), name) for name in names if name in self.rules.program.designs]
