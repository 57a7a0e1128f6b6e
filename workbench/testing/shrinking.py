"""Makes a failing game short, while keeping the same fault.

A game is taken as a list of moves, each a question and the key of the option taken. An edited list seldom fits the
game exactly, so it is followed loosely, and where it is silent the last option is taken: in a menu, that is usually
the one that passes. Every candidate is really played, so whatever comes out is a true game.
"""

from __future__ import annotations

import random
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from attrs import frozen

from rulebender.dsl import limits
from rulebender.interpreter import inspection
from rulebender.interpreter.decisions import Key
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.inspection import with_other_random_players
from rulebender.interpreter.rules import Rules, Setting
from rulebender.workbench.testing.faults import ENDLESS, Broken, Fault
from rulebender.workbench.testing.laws import Policy, Referee
from rulebender.workbench.testing.strategies import sound_variant

# The box is measured in decisions, so that a seed gives the same story on any machine. The clock only guards it.
_DECISIONS_A_SECOND = 3_000
_LOOK_AHEAD = 10
_COST_OF_A_START, _COST_OF_A_GUESS, _COST_OF_A_LOOP = 8, 15, 1_500


@frozen
class Move:
    """One that is `quiet` has the same form as the last option. Without a `key`, it takes the last option."""

    question: int
    key: Key | None
    quiet: bool = True


def positions_of(game: Game) -> list[Game]:
    """The game before each of its answers."""
    assert game.seed is not None
    positions = [game.rules.start(game.seed, manual_chance=game.manual_chance)] if game.answers else []
    for answer in game.answers[:-1]:
        positions.append(positions[-1].choose(answer))
    return positions


def moves_of(game: Game, positions: Sequence[Game]) -> list[Move]:
    moves = []
    for position, answer in zip(positions, game.answers, strict=True):
        assert position.decision
        key, last = position.decision.options[answer].key, position.decision.options[-1].key
        moves.append(Move(inspection.question(position), key, key[0] == last[0]))
    return moves


def following(moves: Sequence[Move]) -> Policy:
    at = 0

    def answer(game: Game) -> int:
        nonlocal at
        assert game.decision
        options, question = game.decision.options, inspection.question(game)
        for ahead, move in enumerate(moves[at : at + _LOOK_AHEAD]):
            if move.question == question:
                at += ahead + 1
                if key := move.key if len(options) > 1 else None:
                    found = [o for o in options if o.key == key] or [o for o in options if o.key[:-1] == key[:-1]]
                    return (found or [o for o in options if o.key[0] == key[0]] or options)[-1].index
                break
        return len(options) - 1

    return answer


def _first_copy(policy: Policy, game: Game) -> int:
    assert game.decision
    return game.decision.options[policy(game)].same_as


def varied(rules: Rules, base: Rules) -> dict[str, Setting]:
    return {name: value for name, value in rules.params.items() if base.params.get(name) != value}


def shrink(fault: Fault, base: Rules, seconds: float) -> Fault:
    """`base` has the settings that the user asked for. Those that were drawn are given up where they can be."""
    if fault.law == "ending":
        return _earliest_dead_end(fault) if seconds else fault
    shrinker = _Shrinker(fault, base, seconds)
    with suppress(_Spent):
        shrinker.run()
    with suppress(_Spent):
        shrinker.take_first_copies(seconds / 8)
    return shrinker.fault


class _Spent(Exception):
    pass


class _Shrinker:
    def __init__(self, fault: Fault, base: Rules, seconds: float) -> None:
        self.base, self.dice = base, random.Random(0)
        self._allow(seconds)
        self.referee = Referee((fault.law,), self._guesses)
        self.fault, self.positions = fault, list[Game]()
        self.moves = moves_of(fault.game, positions_of(fault.game))

    @property
    def rules(self) -> Rules:
        return self.fault.game.rules

    def _guesses(self, before: Game | None, after: Game) -> Collection[int]:
        clue = self.fault.clue
        if not clue or (clue.site is not None and clue.site not in inspection.sites_run(after)):
            return ()
        self.budget -= _COST_OF_A_GUESS
        return (clue.guess,)

    def _size(self, rules: Rules, moves: Sequence[Move]) -> tuple[int, ...]:
        drawn = varied(rules, self.base).values()
        decks = [value for value in drawn if isinstance(value, tuple)]
        cards = sum(len(set(deck)) + len(deck) for deck in decks)
        return len(drawn), len(moves), cards, sum(not move.quiet for move in moves)

    def attempt(
        self,
        policy: Policy,
        start: int = 0,
        rules: Rules | None = None,
        seed: int | None = None,
        or_equal: bool = False,
    ) -> bool:
        """Plays from before the move at `start`, or afresh, and keeps the game if it shows the fault and is smaller."""
        if self.budget <= 0 or time.process_time() > self.deadline:
            raise _Spent
        rules, seed = rules or self.rules, self.fault.game.seed if seed is None else seed
        simpler = (
            len(varied(rules, self.base)) < len(varied(self.rules, self.base)) if rules is not self.rules else False
        )
        limit, positions = len(self.moves) * (1 + simpler) + 50 * simpler, self.positions[:start]
        assert seed is not None
        try:
            game = self.positions[start] if start else self.referee.start(rules, seed)
            while game.decision and len(positions) < limit:
                positions.append(game)
                game = self.referee.step(game, policy(game))
            self.referee.audit(game)
        except Broken as broken:
            self.budget -= _COST_OF_A_LOOP * (broken.fault.name == ENDLESS)
            if broken.fault.key == self.fault.key:
                moves = moves_of(broken.fault.game, positions)
                size, best = self._size(rules, moves), self._size(self.rules, self.moves)
                if not self.positions or size < best or (or_equal and size == best):
                    self.fault, self.positions, self.moves = broken.fault, positions, moves
                    return True
        finally:
            self.budget -= len(positions) - start + _COST_OF_A_START
        return False

    def run(self) -> None:
        if self.moves and not self.attempt(following(self.moves)):
            return
        self._drop_settings()
        if self.fault.name == ENDLESS:
            self._deal_again(200)  # each edit that still loops is dear, and most new deals do not
        self._edit_moves(smallest=len(self.moves) // 8)
        idle = 0
        while idle < 3 and (self.moves or varied(self.rules, self.base)):
            before = self.fault
            self._deal_again(40)
            self._edit_moves(smallest=len(self.moves) // 30)
            self._drop_settings()
            self._drop_cards()
            self._branch_off(40)
            idle = idle + 1 if self.fault is before else 0

    def take_first_copies(self, seconds: float) -> None:
        """Of options that come to the same thing, the first needs no `#2` in a test."""
        self._allow(seconds)
        for start in range(len(self.positions)):
            if start < len(self.positions) and (decision := self.positions[start].decision):
                taken = decision.options[self.fault.game.answers[start]]
                if taken.same_as != taken.index:
                    rest = following(self.moves[start:])
                    self.attempt(partial(_first_copy, rest), start, or_equal=True)

    def _allow(self, seconds: float) -> None:
        self.budget, self.deadline = seconds * _DECISIONS_A_SECOND, time.process_time() + 2 * seconds

    def _with(self, params: Mapping[str, Setting]) -> bool:
        self.budget -= 3 * _COST_OF_A_START
        rules = sound_variant(self.base, params)
        return bool(rules) and self.attempt(following(self.moves), rules=rules)

    def _drop_settings(self) -> None:
        if (drawn := varied(self.rules, self.base)) and not self._with({}):
            for dropped in drawn:
                self._with({name: value for name, value in varied(self.rules, self.base).items() if name != dropped})

    def _drop_cards(self) -> None:
        """A card is left out, or where a deck must keep its size, gives way to more of the commonest card."""
        chosen = {part for move in self.moves if not move.quiet for part in move.key or ()}
        for name, deck in varied(self.rules, self.base).items():
            for card in (card for card in dict.fromkeys(deck) if card not in chosen) if isinstance(deck, tuple) else ():
                drawn = varied(self.rules, self.base)
                counts = Counter(cards if isinstance(cards := drawn[name], tuple) else ())
                copies = counts.pop(card)
                if counts and not self._with({**drawn, name: tuple(counts.elements())}):
                    counts[counts.most_common(1)[0][0]] += copies
                    self._with({**drawn, name: tuple(counts.elements())})

    def _stretches(self, smallest: int) -> Iterator[tuple[int, int]]:
        size = len(self.moves)
        while size >= max(1, smallest):
            for start in reversed(range(0, len(self.moves), size)):
                if start < len(self.moves):
                    yield start, start + size
            size = size // 2

    def _edit_moves(self, smallest: int) -> None:
        """Passes instead of making a stretch of moves, or else leaves it out, so that later moves come sooner."""
        for start, end in self._stretches(smallest):
            stretch, rest = self.moves[start:end], self.moves[end:]
            passing = [move if move.quiet else Move(move.question, None) for move in stretch]
            if not (passing != stretch and self.attempt(following([*passing, *rest]), start)) and rest:
                self.attempt(following(rest), start)

    def _hurrying(self) -> Policy:
        """Makes the moves that seem to matter as soon as either seat can, and otherwise mostly passes."""
        dice, boldness = self.dice, self.dice.choice((0.0, 0.1, 0.5))
        keys = [move.key for move in self.moves if move.key and not move.quiet] + [
            m.key for m in self.moves[-1:] if m.key
        ]
        wanted = {key[:2]: order for order, key in enumerate(keys)}

        def answer(game: Game) -> int:
            assert game.decision
            options = game.decision.options
            if len(options) == 1 or dice.random() < boldness or options[0].key[0] == options[-1].key[0]:
                return dice.randrange(len(options))
            if liked := [option for option in options if option.key[:2] in wanted]:
                return dice.choices(liked, [(1 + wanted[option.key[:2]]) ** 2 for option in liked])[0].index
            return len(options) - 1

        return answer

    def _deal_again(self, times: int) -> None:
        for _ in range(times):
            self.attempt(self._hurrying(), seed=self.dice.randrange(100_000))

    def _branch_off(self, times: int) -> None:
        for _ in range(times * bool(self.moves)):
            self.attempt(self._hurrying(), self.dice.randrange(len(self.moves) or 1))


def _earliest_dead_end(fault: Fault) -> Fault:
    """An endless game cannot be short, but the way into it can: this bisects for the point of no return."""
    positions = [*positions_of(fault.game), fault.game]
    low, high = 0, len(positions) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if all(_goes_on(positions[middle], seed) for seed in range(3)) else (middle + 1, high)
    try:
        Referee(("ending",), lambda *_: ()).finish(positions[low])
    except Broken as broken:
        return broken.fault if broken.fault.key == fault.key else fault
    return fault


def _goes_on(game: Game, seed: int) -> bool:
    try:
        return bool(with_other_random_players(game, seed, limits.DECISIONS // 5).play_out().decision)
    except GameError:
        return False
