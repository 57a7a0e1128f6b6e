"""What the players do with each card, from watching some games in full.

The engine does not know what "drawing" or "playing" a card is, so both are inferred. A card is drawn when it leaves a
zone that nobody can see. It is playable when an option is about it, and played when that option is taken.

An option that is only the card's name may be a discard or a target. So if the game also offers cards in words of its
own, such as "Play {card}", only those options count.
"""

import re
from collections import defaultdict
from enum import Enum, auto
from typing import NamedTuple

from rulebender.dsl.program import Design, Timing
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.workbench.bots import play_game
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.statistics.card_moves import CardMoves
from rulebender.workbench.lab.statistics.market_usage import MarketUsage
from rulebender.workbench.lab.statistics.option_usage import decisions_of

_COPY_NUMBER = re.compile(r" \(\d+\)$")  # which tells apart the options that would have the same label


class Shares(NamedTuple):
    """Of the watched games, those in which each happened. It is None where it does not apply to the card."""

    drawn: float | None
    playable: float | None
    played: float | None


class _Deed(Enum):
    DRAWN = auto()
    NAMED = auto()  # by an option that is only the card's name
    PICKED = auto()  # which is to take that option
    OFFERED = auto()  # by an option in words
    TAKEN = auto()


class CardUsage:
    """`given` and `dealt` have each seat and card of which that was true in some game. card_moves.py defines them."""

    def __init__(self, config: Configuration) -> None:
        self.games = 0
        self.seen: set[str] = set()
        self.given: set[tuple[int, str]] = set()
        self.dealt: set[tuple[int, str]] = set()
        self.dealt_unevenly: set[str] = set()
        self.market = MarketUsage(config.rules)
        self._config = config
        # The numbers of the games in which it happened to each card, by the seat that had or chose it.
        self._games: defaultdict[tuple[_Deed, str], set[tuple[int, int | None]]] = defaultdict(set)
        self._cards_that_acted: set[str] = set()
        self._was_branch_taken: dict[str, bool] = {}

    def watch(self, seed: int) -> None:
        """Plays a game and counts what happens in it, unless it fails."""
        try:
            game = play_game(self._config.rules, self._config.players, seed)
        except GameError:
            return
        self.games += 1
        moves = CardMoves(game)
        decisions = decisions_of(game)
        for event in game.events:
            if isinstance(event, e.Chose) and event.seat is not None:
                decision, answer = next(decisions)
                self._count_options(decision, answer)
                self.market.note(self.games, decision, answer, moves)
            moves.follow([event])
        self.market.settle(moves)

        self.seen |= moves.names
        self.given |= set(moves.given)
        self.dealt |= set(moves.dealt)
        self.dealt_unevenly |= {name for _, name in moves.dealt if moves.main_holder(name) is not None}
        for seat, name in moves.drawn:
            self._games[_Deed.DRAWN, name].add((self.games, seat))
        self._cards_that_acted |= _cards_that_acted(game)

    def shares(self, card: str, seat: int | None) -> Shares:
        """For one seat, or with None, for any. What never happens to any card of its kind does not apply to it."""
        designs = self._config.rules.program.designs
        kind = designs[card].kind.named
        deeds = {deed for deed, name in self._games if name in designs and designs[name].kind.named is kind}
        drawn = self._share(_Deed.DRAWN, card, seat) if _Deed.DRAWN in deeds else None
        if not deeds & {_Deed.NAMED, _Deed.OFFERED}:
            return Shares(drawn, None, None)
        is_worded = any(deed is _Deed.OFFERED and self.is_drawn(name) for deed, name in self._games)
        if is_worded or _Deed.OFFERED in deeds:
            return Shares(drawn, self._share(_Deed.OFFERED, card, seat), self._share(_Deed.TAKEN, card, seat))
        return Shares(drawn, self._share(_Deed.NAMED, card, seat), self._share(_Deed.PICKED, card, seat))

    def shares_in_the_market(self, card: str) -> Shares:
        games = max(1, self.games)
        return Shares(None, self.market.games_offered(card) / games, self.market.games_taken(card) / games)

    def is_drawn(self, card: str) -> bool:
        return (_Deed.DRAWN, card) in self._games

    def is_named_by_its_holder(self, card: str) -> bool:
        named = [*self._games.get((_Deed.NAMED, card), ()), *self._games.get((_Deed.OFFERED, card), ())]
        return any((seat, card) in self.given for _, seat in named)

    def never_acted(self, card: Design) -> bool:
        """Whether it has a script that acts, which left no trace. A modifier never leaves one, and is not judged."""
        kind = card.kind
        if not kind.card:
            return False
        can_act = bool(kind.implementations) or any(
            hook.timing not in (Timing.MODIFY, Timing.FORBID) for hook in kind.hooks
        )
        return can_act and card.name not in self._cards_that_acted

    def options_never_taken(self) -> list[str]:
        """The lines of menus that were offered, and never picked."""
        return [branch for branch, was_taken in self._was_branch_taken.items() if not was_taken]

    def _share(self, deed: _Deed, card: str, seat: int | None) -> float:
        games = {game for game, doer in self._games.get((deed, card), ()) if seat in (None, doer)}
        return len(games) / max(1, self.games)

    def _count_options(self, decision: Decision, answer: int) -> None:
        for option in decision.options:
            is_taken = option.index == answer
            branch = str(option.key[0])
            self._was_branch_taken[branch] = is_taken or self._was_branch_taken.get(branch, False)
            if not option.faces:
                continue
            name = self._config.rules.face_name(option.faces[0])
            is_name_alone = _COPY_NUMBER.sub("", option.label) == name
            offered, taken = (_Deed.NAMED, _Deed.PICKED) if is_name_alone else (_Deed.OFFERED, _Deed.TAKEN)
            self._games[offered, name].add((self.games, decision.player))
            if is_taken:
                self._games[taken, name].add((self.games, decision.player))


def _cards_that_acted(game: Game) -> set[str]:
    names = set()
    for event in game.events:
        if isinstance(event, e.Fired) and event.source.name:
            names.add(event.source.name)
        if not event.cause:
            continue
        for cause in event.cause.chain():
            if cause.source and cause.source.name:
                names.add(cause.source.name)
    return names
