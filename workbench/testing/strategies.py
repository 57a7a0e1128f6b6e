"""Hypothesis strategies for a game's settings, its decks and the positions that can be reached in it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from rulebender.dsl import limits
from rulebender.dsl.program import Deck, Design, Param, show
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.drawn_settings import is_deck, params_named, sound_variant
from rulebender.workbench.testing.recipes import Recipe
from rulebender.workbench.testing.referee import WATCHED_DECISIONS

__all__ = ["GameMachine", "decks", "finished_games", "games", "seeds", "variants"]

_MOST_EDITS = 8
_MOST_REPEATS_OF_AN_EDIT = 4

# Hypothesis favours small and repeated integers, which as seeds would only replay the same games.
seeds = st.binary(min_size=4, max_size=4).map(lambda drawn: int.from_bytes(drawn) % limits.NUMBER)


# ---------------------------------------------------------------- settings


@st.composite
def variants(draw: st.DrawFn, rules: Rules, vary: Collection[str] = ("all",)) -> Rules:
    """The rules under other settings: always legal, and never newly `unsound`. What was set already stays."""
    params = [param for param in params_named(rules, vary) if param.name not in rules.changed]
    changes = {}
    for param in params:
        if not is_deck(param) and draw(st.booleans()):
            changes[param.name] = draw(_values_of(param))
    variant = _nearest_sound_variant(rules, changes)
    # Decks come second, because the other settings may say what a legal deck is.
    lists = {param.name: draw(decks(variant, param.name)) for param in params if is_deck(param)}
    return sound_variant(variant, lists) or variant


def _values_of(param: Param) -> st.SearchStrategy[object]:
    if param.bounds and not param.choices:
        return st.integers(*param.bounds)
    return st.sampled_from([show(choice) for choice in param.choices])


def _nearest_sound_variant(rules: Rules, wanted: Mapping[str, object]) -> Rules:
    """Gives changes up until the rest are sound: first those that are wrong by themselves, and then the latest."""
    changes = dict(wanted)
    while True:
        if variant := sound_variant(rules, changes):
            return variant
        wrong_alone = (name for name, value in changes.items() if not sound_variant(rules, {name: value}))
        latest = list(changes)[-1]
        del changes[next(wrong_alone, latest)]


# ---------------------------------------------------------------- decks


class _Edit(Enum):
    SWAP = auto()  # a card gives way to any card
    MORE = auto()  # a card gives way to a copy of one that the deck has already
    ADD = auto()
    DROP = auto()


@st.composite
def decks(draw: st.DrawFn, rules: Rules, name: str) -> tuple[str, ...]:
    """Card names that pass the `legal deck` rules for a deck param.

    Random piles are almost never legal. So these start from a legal deck, and keep each edit that leaves it legal.
    """
    param = rules.program.params.get(name)
    current = rules.settings.params[param] if param else None
    if not param or not isinstance(current, Deck):
        raise ValueError(f"there is no deck param named `{name}`")
    deck = _starting_deck(draw, rules, param, current)
    pool = [design for design in rules.program.designs.values() if design.kind.is_a(current.kind)]
    edits = st.lists(st.sampled_from(tuple(_Edit)), max_size=_MOST_EDITS if pool else 0)
    for edit in draw(edits):
        card = draw(st.sampled_from(deck if edit is _Edit.MORE and deck else pool))
        for _ in range(draw(st.integers(1, _MOST_REPEATS_OF_AN_EDIT))):
            edited = _edited(draw, deck, edit, card)
            if not edited or not _is_legal(rules, param, edited):
                break
            deck = edited
    copies = Counter(design.name for design in deck)
    return tuple(copies.elements())


def _starting_deck(draw: st.DrawFn, rules: Rules, param: Param, current: Deck) -> list[Design]:
    """One of the decks that the param offers, or every other card from each of two."""
    offered = [deck.designs for deck in (current, *param.choices) if isinstance(deck, Deck)]
    legal = [designs for designs in offered if _is_legal(rules, param, designs)]
    starts = st.sampled_from(legal or [current.designs])
    deck = list(draw(starts))
    if not draw(st.booleans()):
        return deck
    mixed = [*deck[::2], *draw(starts)[1::2]]
    return mixed if _is_legal(rules, param, mixed) else deck


def _edited(draw: st.DrawFn, deck: Sequence[Design], edit: _Edit, card: Design) -> list[Design]:
    edited = list(deck)
    if edit is not _Edit.ADD and edited:
        del edited[draw(st.integers(0, len(edited) - 1))]
    if edit is not _Edit.DROP:
        edited.append(card)
    return edited


def _is_legal(rules: Rules, param: Param, designs: Sequence[Design]) -> bool:
    for check in rules.program.legality:
        applies = check.parameters and check.parameters[0].type == param.type
        if applies and not rules.allows_deck(check, designs):
            return False
    return True


# ---------------------------------------------------------------- games


def recipes(rules: Rules, vary: Collection[str] = ()) -> st.SearchStrategy[Recipe]:
    settings = variants(rules, vary) if vary else st.just(rules)
    tastes = st.just(0) | seeds
    overrides = st.dictionaries(keys=st.integers(0, 200), values=st.integers(0, 20), max_size=6)
    return st.builds(Recipe, settings, seeds, tastes, overrides)


def finished_games(rules: Rules, vary: Collection[str] = (), *, check: bool = False) -> st.SearchStrategy[Game]:
    """Games played to their end, or to the limit on decisions. With `check`, a broken invariant raises `GameError`."""
    return recipes(rules, vary).map(partial(_finished, check=check))


@st.composite
def games(draw: st.DrawFn, rules: Rules, vary: Collection[str] = (), *, check: bool = False) -> Game:
    """Games at any point from their start to their end, reached by legal play. They shrink to earlier points."""
    positions = _positions(draw(recipes(rules, vary)), check)
    points = [*positions, positions[-1]]  # the end is worth drawing twice as often as any other point
    return points[draw(st.integers(0, WATCHED_DECISIONS)) % len(points)]


def _finished(recipe: Recipe, check: bool) -> Game:
    return _positions(recipe, check)[-1].play_out()


def _positions(recipe: Recipe, check: bool) -> list[Game]:
    policy = recipe.policy()
    game = recipe.rules.start(recipe.seed, check=check)
    positions = [game]
    while game.decision and game.decisions < WATCHED_DECISIONS:
        game = game.choose(policy(game))
        positions.append(game)
    return positions


class GameMachine(RuleBasedStateMachine):
    """Subclass it, set `game_rules`, and write `@invariant()` methods that read `self.game` and `self.before`.

    The script's own invariants are on. Hypothesis takes only some fifty steps, so a step may be a run of random
    answers; `check_decision` is called after every one of them.
    """

    game_rules: ClassVar[Rules]
    vary: ClassVar[Collection[str]] = ()
    game: Game
    before: Game

    def check_decision(self, before: Game, after: Game) -> None:
        """Override it to assert something of each decision."""

    @initialize(data=st.data(), seed=seeds)
    def start(self, data: st.DataObject, seed: int) -> None:
        rules = self.game_rules
        if self.vary:
            rules = data.draw(variants(rules, self.vary), label="rules")
        self.game = rules.start(seed, check=True)
        self.before = self.game

    @rule(option=st.integers(0, 255))
    def answer(self, option: int) -> None:
        if self.game.decision:
            self._take(option % len(self.game.decision.options))

    @rule(decisions=st.integers(1, 40))
    def play_on(self, decisions: int) -> None:
        for _ in range(decisions):
            if self.game.decision:
                self._take(self.game.random_option())

    def _take(self, index: int) -> None:
        after = self.game.choose(index)
        self.before = self.game
        self.game = after
        self.check_decision(self.before, self.game)
