"""What the players do with each card, from watching some games in full.

The engine does not know what "drawing" or "playing" a card is, so both are inferred. A card is drawn when it leaves a
zone that nobody can see. It is playable when an option is about it, and played when that option is taken.

An option that is only the card's name may be a discard or a target. So if the game also offers cards in words of its
own, such as "Play {card}", only those options count.
"""

import re
from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from attrs import define, field

from rulebender.dsl.program import Design, Program, SeenBy, Timing
from rulebender.interpreter.decisions import Option
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.workbench.bots import play_game
from rulebender.workbench.lab.runs.configurations import Configuration

_COPY_NUMBER = re.compile(r" \(\d+\)$")  # which tells apart the options that would have the same label


class HeldCard(NamedTuple):
    """`holder` is the seat that owns the card, or that is choosing it."""

    holder: int | None
    name: str


class _Label(Enum):
    NAME_ALONE = auto()
    WORDED = auto()


class _Offer(NamedTuple):
    card: HeldCard
    label: _Label


@define
class CardUsage:
    """Each counter has the number of games in which that happened at least once."""

    config: Configuration
    games: int = 0
    drawn: Counter[HeldCard] = field(factory=Counter)
    _offered: Counter[_Offer] = field(factory=Counter)
    _taken: Counter[_Offer] = field(factory=Counter)
    _cards_that_acted: set[str] = field(factory=set)
    _was_branch_taken: dict[str, bool] = field(factory=dict)

    def watch(self, seed: int) -> None:
        """Plays a game and counts what happens in it, unless it fails."""
        try:
            game = play_game(self.config.rules, self.config.players, seed)
        except GameError:
            return
        self.games += 1
        self.drawn.update(_cards_drawn(game))
        self._cards_that_acted |= _cards_that_acted(game)
        self._count_choices(seed, game.answers)

    def share_drawn(self, card: HeldCard) -> float:
        return self._share(self.drawn[card])

    def share_playable(self, card: HeldCard) -> float:
        return self._share(self._offered[_Offer(card, self._label_of_a_play())])

    def share_played(self, card: HeldCard) -> float:
        return self._share(self._taken[_Offer(card, self._label_of_a_play())])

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

    def _share(self, games: int) -> float:
        return games / max(1, self.games)

    def _label_of_a_play(self) -> _Label:
        if any(self._offered[_Offer(card, _Label.WORDED)] for card in self.drawn):
            return _Label.WORDED
        return _Label.NAME_ALONE

    def _count_choices(self, seed: int, answers: tuple[int, ...]) -> None:
        """Events do not record the options that were passed over, so the game is played again."""
        offered = set()
        taken = set()
        game = self.config.rules.start(seed)
        for answer in answers:
            assert game.decision
            for option in game.decision.options:
                is_taken = option.index == answer
                self._note_branch(option, is_taken)
                offer = _offer_in(game, option)
                if offer:
                    offered.add(offer)
                if offer and is_taken:
                    taken.add(offer)
            game = game.choose(answer)
        self._offered.update(offered)
        self._taken.update(taken)

    def _note_branch(self, option: Option, is_taken: bool) -> None:
        branch, *_arguments = option.key
        if not self._was_branch_taken.get(str(branch)):
            self._was_branch_taken[str(branch)] = is_taken


def _offer_in(game: Game, option: Option) -> _Offer | None:
    """The first card that an option is about, if there is one."""
    assert game.decision
    if not option.faces:
        return None
    name = game.rules.face_name(option.faces[0])
    card = HeldCard(game.decision.player, name)
    if _COPY_NUMBER.sub("", option.label) == name:
        return _Offer(card, _Label.NAME_ALONE)
    return _Offer(card, _Label.WORDED)


def _cards_drawn(game: Game) -> set[HeldCard]:
    hidden = _hidden_zones(game.rules.program)
    cards_by_id: dict[int, HeldCard] = {}
    drawn = set()
    for event in game.events:
        match event:
            case e.Created(thing=thing):
                cards_by_id[thing.id] = HeldCard(thing.owner, thing.name)
            case e.Shuffled(order=order, first_id=first_id):
                cards_by_id |= {new_id: cards_by_id[old_id] for new_id, old_id in enumerate(order, first_id)}
            case e.Moved() if event.origin.zone in hidden and event.place.zone not in hidden:
                drawn.add(cards_by_id[event.thing])
    return drawn


def _hidden_zones(program: Program) -> set[str]:
    names: set[str] = set()
    for kind in program.all_kinds():
        names.update(name for name, declared in kind.fields.items() if declared.seen_by is SeenBy.NOBODY)
    return names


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
