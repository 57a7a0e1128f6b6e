"""Makes a failing game short, while keeping the same fault.

The shrinker holds the best game so far, and plays candidates against it. A candidate takes its place if it shows the
same fault and is smaller. Every candidate is really played from a real set-up, so whatever comes out is a true game.
Candidates are made in five ways:

- settings that were drawn go back to what the user asked for;
- cards are taken out of a deck that was drawn;
- a stretch of moves is turned into passes, or left out (moves.py says how an edited list is followed);
- the game is dealt again, to players who hurry towards the moves that seemed to matter;
- the same players take over at some point of the best game.

The last two are why Hypothesis does not do the shrinking. Most of a long game is spent waiting for the right cards, and
no edit of its answers brings them sooner, but another deal may.

The effort is counted in decisions, so that a seed gives the same result on any machine. The clock is only a guard
against games whose decisions are very slow.
"""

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
from rulebender.interpreter.rules import Rules, Setting
from rulebender.workbench.testing.drawn_settings import settings_drawn, sound_variant
from rulebender.workbench.testing.faults import Broken, Fault
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.moves import Move, following, moves_of, positions_of
from rulebender.workbench.testing.recipes import form_of
from rulebender.workbench.testing.referee import Policy, Referee

_DECISIONS_A_SECOND = 3_000
# What other work costs, in decisions.
_COST_OF_A_START = 8
_COST_OF_NEW_SETTINGS = 24
_COST_OF_A_GUESS = 15
_COST_OF_A_LOOP = 1_500

_TRIES_A_ROUND = 40
_DEALS_FOR_A_LOOP = 200
_FRUITLESS_ROUNDS = 3
_SEEDS = 100_000  # few enough that one is easy to type
_PLAYOUTS_OF_A_DEAD_END = 3


def shrink(fault: Fault, base: Rules, seconds: float) -> Fault:
    """`base` has the settings that the user asked for. Those that were drawn are given up where they can be."""
    if fault.law is Law.ENDING:
        return _earliest_dead_end(fault) if seconds else fault
    shrinker = _Shrinker(fault, base, _Budget(seconds))
    with suppress(_Spent):
        shrinker.shorten()
    shrinker.budget = _Budget(seconds / 8)
    with suppress(_Spent):
        shrinker.take_first_copies()
    return shrinker.best.fault


class _Spent(Exception):
    """The budget has run out, and the best game so far stands."""


class _Budget:
    def __init__(self, seconds: float) -> None:
        self._decisions = seconds * _DECISIONS_A_SECOND
        self._deadline = time.process_time() + 2 * seconds

    def spend(self, decisions: int) -> None:
        self._decisions -= decisions

    def stop_if_spent(self) -> None:
        if self._decisions <= 0 or time.process_time() > self._deadline:
            raise _Spent


@frozen(order=True)
class _Size:
    """How much a reader has to take in. The fields are compared in this order."""

    settings_drawn: int
    moves: int
    cards_drawn: int
    loud_moves: int


@frozen
class _Candidate:
    """A game that shows the fault. It has a position before each move, once the shrinker has played it itself."""

    fault: Fault
    moves: Sequence[Move]
    positions: Sequence[Game] = ()

    @property
    def rules(self) -> Rules:
        return self.fault.game.rules


class _Shrinker:
    def __init__(self, fault: Fault, base: Rules, budget: _Budget) -> None:
        self.budget = budget
        self.best = _Candidate(fault, moves_of(fault.game, positions_of(fault.game)))
        self._base = base
        self._dice = random.Random(0)
        self._referee = Referee((fault.law,), self._guesses)

    def shorten(self) -> None:
        if self.best.moves and not self._try(following(self.best.moves)):
            return  # the fault does not come again, so no candidate could be judged
        self._drop_settings()
        if self.best.fault.is_endless_loop:
            self._deal_again(_DEALS_FOR_A_LOOP)  # each edit that still loops is dear, and most new deals do not
        self._edit_moves(shortest_stretch=len(self.best.moves) // 8)
        fruitless = 0
        while fruitless < _FRUITLESS_ROUNDS and (self.best.moves or self._drawn()):
            before = self.best
            self._deal_again(_TRIES_A_ROUND)
            self._edit_moves(shortest_stretch=len(self.best.moves) // 30)
            self._drop_settings()
            self._drop_cards()
            self._branch_off(_TRIES_A_ROUND)
            fruitless = fruitless + 1 if self.best is before else 0

    def take_first_copies(self) -> None:
        """Of options that come to the same thing, the first needs no `#2` in a test."""
        start = 0
        while start < len(self.best.positions):
            decision = self.best.positions[start].decision
            assert decision
            taken = decision.options[self.best.fault.game.answers[start]]
            if taken.same_as != taken.index:
                policy = partial(_first_copy, following(self.best.moves[start:]))
                found = self._play(policy, start)
                if found and self._size(found) <= self._size(self.best):
                    self.best = found
            start += 1

    # ------------------------------------------------------------ playing candidates

    def _try(self, policy: Policy, start: int = 0, *, rules: Rules | None = None, seed: int | None = None) -> bool:
        """Plays a candidate, and says whether it has become the best."""
        found = self._play(policy, start, rules=rules, seed=seed)
        if not found:
            return False
        if self.best.positions and self._size(found) >= self._size(self.best):
            return False
        self.best = found
        return True

    def _play(
        self, policy: Policy, start: int, *, rules: Rules | None = None, seed: int | None = None
    ) -> _Candidate | None:
        """Plays on from before the best game's move at `start`. From 0, it may have other rules or another seed."""
        self.budget.stop_if_spent()
        rules = rules or self.best.rules
        seed = self.best.fault.game.seed if seed is None else seed
        assert seed is not None
        most_moves = self._most_moves(rules)
        positions = list(self.best.positions[:start])
        try:
            game = self.best.positions[start] if start else self._referee.start(rules, seed)
            while game.decision and len(positions) < most_moves:
                positions.append(game)
                game = self._referee.step(game, policy(game))
            self._referee.audit(game)
        except Broken as broken:
            fault = broken.fault
            if fault.is_endless_loop:
                self.budget.spend(_COST_OF_A_LOOP)
            if fault.key == self.best.fault.key:
                return _Candidate(fault, moves_of(fault.game, positions), positions)
        finally:
            self.budget.spend(_COST_OF_A_START + len(positions) - start)
        return None

    def _most_moves(self, rules: Rules) -> int:
        """A longer game cannot be better, unless it does without a drawn setting."""
        length = len(self.best.moves)
        if rules is not self.best.rules and len(settings_drawn(rules, self._base)) < len(self._drawn()):
            return 2 * length + 50
        return length

    def _guesses(self, before: Game | None, after: Game) -> Collection[int]:
        """A leak is looked for only where it was found, and with the guess that found it."""
        clue = self.best.fault.clue
        if not clue:
            return ()
        if clue.site is not None and clue.site not in inspection.sites_run(after):
            return ()
        self.budget.spend(_COST_OF_A_GUESS)
        return (clue.guess,)

    def _size(self, candidate: _Candidate) -> _Size:
        drawn = settings_drawn(candidate.rules, self._base)
        decks = [value for value in drawn.values() if isinstance(value, tuple)]
        return _Size(
            settings_drawn=len(drawn),
            moves=len(candidate.moves),
            cards_drawn=sum(len(set(deck)) + len(deck) for deck in decks),
            loud_moves=sum(1 for move in candidate.moves if not move.quiet),
        )

    # ------------------------------------------------------------ simpler settings

    def _drawn(self) -> dict[str, Setting]:
        return settings_drawn(self.best.rules, self._base)

    def _try_settings(self, drawn: Mapping[str, Setting]) -> bool:
        self.budget.spend(_COST_OF_NEW_SETTINGS)
        rules = sound_variant(self._base, drawn)
        return rules is not None and self._try(following(self.best.moves), rules=rules)

    def _drop_settings(self) -> None:
        """All at once if it can, and otherwise one by one."""
        names = list(self._drawn())
        if not names or self._try_settings({}):
            return
        for dropped in names:
            self._try_settings({name: value for name, value in self._drawn().items() if name != dropped})

    def _drop_cards(self) -> None:
        """Tries the drawn decks without each card that no loud move names."""
        named: set[object] = set()
        for key in _loud_keys(self.best.moves):
            named.update(key)
        for name, deck in self._drawn().items():
            if not isinstance(deck, tuple):
                continue
            for card in dict.fromkeys(deck):
                if card not in named:
                    self._drop_card(name, card)

    def _drop_card(self, param: str, card: str) -> None:
        """The card is left out or, where a deck must keep its size, gives way to more of the commonest card."""
        drawn = self._drawn()
        deck = drawn.get(param)
        if not isinstance(deck, tuple):
            return
        counts = Counter(deck)
        copies = counts.pop(card)
        if not counts or self._try_settings({**drawn, param: tuple(counts.elements())}):
            return
        commonest = max(counts, key=counts.__getitem__)
        counts[commonest] += copies
        self._try_settings({**drawn, param: tuple(counts.elements())})

    # ------------------------------------------------------------ fewer moves

    def _edit_moves(self, shortest_stretch: int) -> None:
        """Passes instead of making a stretch of moves, or else leaves it out, so that later moves come sooner."""
        for start, end in self._stretches(shortest_stretch):
            stretch = list(self.best.moves[start:end])
            rest = self.best.moves[end:]
            passing = [move if move.quiet else Move(move.question, None) for move in stretch]
            if passing != stretch and self._try(following([*passing, *rest]), start):
                continue
            if rest:
                self._try(following(rest), start)

    def _stretches(self, shortest: int) -> Iterator[tuple[int, int]]:
        """The whole game, then its halves, and so on, the latest first. The game may get shorter meanwhile."""
        length = len(self.best.moves)
        while length >= max(1, shortest):
            for start in reversed(range(0, len(self.best.moves), length)):
                if start < len(self.best.moves):
                    yield start, start + length
            length //= 2

    def _deal_again(self, times: int) -> None:
        for _ in range(times):
            players = _HurryingPlayers(self.best.moves, self._dice)
            self._try(players.answer, seed=self._dice.randrange(_SEEDS))

    def _branch_off(self, times: int) -> None:
        for _ in range(times):
            if not self.best.moves:
                return
            players = _HurryingPlayers(self.best.moves, self._dice)
            self._try(players.answer, self._dice.randrange(len(self.best.moves)))


class _HurryingPlayers:
    """Make the moves that seem to matter as soon as either seat can, and otherwise mostly pass.

    The moves that seem to matter are a failing game's loud ones, and its last. Later ones are liked more.
    """

    def __init__(self, moves: Sequence[Move], dice: random.Random) -> None:
        self._dice = dice
        self._boldness = dice.choice((0.0, 0.1, 0.5))  # the share of answers that are left to chance
        keys = _loud_keys(moves)
        if moves and moves[-1].key:
            keys.append(moves[-1].key)
        self._likings = {_gist(key): rank**2 for rank, key in enumerate(keys, 1)}

    def answer(self, game: Game) -> int:
        assert game.decision
        options = game.decision.options
        is_bold = len(options) == 1 or self._dice.random() < self._boldness
        if is_bold or form_of(options[0]) == form_of(options[-1]):  # a pick among things has no way to pass
            return self._dice.randrange(len(options))
        liked = [option for option in options if _gist(option.key) in self._likings]
        if not liked:
            return len(options) - 1
        weights = [self._likings[_gist(option.key)] for option in liked]
        (taken,) = self._dice.choices(liked, weights)
        return taken.index


def _gist(key: Key) -> tuple[object, ...]:
    """An option's form and the first thing that it is about, whoever owns that."""
    return key[:2]


def _loud_keys(moves: Sequence[Move]) -> list[Key]:
    return [move.key for move in moves if move.key and not move.quiet]


def _first_copy(policy: Policy, game: Game) -> int:
    assert game.decision
    return game.decision.options[policy(game)].same_as


# ---------------------------------------------------------------- games that do not end


def _earliest_dead_end(fault: Fault) -> Fault:
    """An endless game cannot be short, but the way into it can: this bisects for the point of no return."""
    positions = [*positions_of(fault.game), fault.game]
    low = 0
    high = len(positions) - 1
    while low < high:
        middle = (low + high) // 2
        if all(_goes_on(positions[middle], seed) for seed in range(_PLAYOUTS_OF_A_DEAD_END)):
            high = middle
        else:
            low = middle + 1
    try:
        Referee((Law.ENDING,)).finish(positions[low])
    except Broken as broken:
        if broken.fault.key == fault.key:
            return broken.fault
    return fault


def _goes_on(game: Game, seed: int) -> bool:
    """Whether random players fail to end the game in a fair share of the limit on decisions."""
    try:
        last = inspection.with_other_random_players(game, seed, limits.DECISIONS // 5).play_out()
    except GameError:
        return False
    return last.decision is not None
