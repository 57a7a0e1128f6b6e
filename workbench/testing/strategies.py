"""Hypothesis strategies for a game's settings, its decks and the positions that can be reached in it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError, did_you_mean, either
from rulebender.dsl.program import Deck, Design, Param, show
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.laws import WATCHED_DECISIONS
from rulebender.workbench.testing.recipes import Recipe

__all__ = ["GameMachine", "decks", "finished_games", "games", "seeds", "variants"]

# Hypothesis favours small and repeated integers, which as seeds would only replay the same games.
seeds = st.binary(min_size=4, max_size=4).map(lambda drawn: int.from_bytes(drawn) % limits.NUMBER)


def params_named(rules: Rules, vary: Collection[str]) -> list[Param]:
    """Besides a param's own name, `decks` stands for the deck params, `params` for the others, and `all` for both."""
    every = rules.program.params
    decks = [param for param in every.values() if isinstance(param.default, Deck)]
    groups = {"all": list(every.values()), "decks": decks, "params": [p for p in every.values() if p not in decks]}
    groups |= {name: [param] for name, param in every.items()}
    for name in vary:
        if name not in groups:
            raise ValueError(
                f"there is no param `{name}` to vary; {did_you_mean(name, groups) or f'try {either(groups)}'}"
            )
        if name in every and not (every[name].choices or every[name].bounds):
            raise ValueError(f"`{name}` has no range to vary within; give it one, as in `param {name} = 3 in 1..5`")
    named = {param for name in vary for param in groups[name]}
    return [param for param in every.values() if param in named and (param.choices or param.bounds)]


def sound_variant(rules: Rules, params: Mapping[str, object]) -> Rules | None:
    """The rules with these changes, unless that is illegal or known to break the game in some new way."""
    with suppress(RulesError):
        changed = rules.with_params(params) if params else rules
        if set(changed.unsound) <= set(rules.unsound):
            return changed
    return None


@st.composite
def variants(draw: st.DrawFn, rules: Rules, vary: Collection[str] = ("all",)) -> Rules:
    """The rules under other settings: always legal, and never newly `unsound`. What was set already stays."""
    params = [param for param in params_named(rules, vary) if param.name not in rules.changed]
    changes: dict[str, object] = {}
    for param in params:
        if not isinstance(param.default, Deck) and draw(st.booleans()):
            values = st.sampled_from([show(choice) for choice in param.choices])
            changes[param.name] = draw(values if param.choices or not param.bounds else st.integers(*param.bounds))
    while not (varied := sound_variant(rules, changes)):
        # The change to give up is one that is wrong by itself, if there is one.
        del changes[next((name for name in changes if not sound_variant(rules, {name: changes[name]})), [*changes][-1])]
    lists = {param.name: draw(decks(varied, param.name)) for param in params if isinstance(param.default, Deck)}
    return sound_variant(varied, lists) or varied


@st.composite
def decks(draw: st.DrawFn, rules: Rules, name: str) -> tuple[str, ...]:
    """Card names that pass the `legal deck` rules for a deck param.

    Random piles are almost never legal. So these start from a legal deck, and keep each edit that leaves it legal.
    """
    param = rules.program.params.get(name)
    if not param or not isinstance(current := rules.settings.params[param], Deck):
        raise ValueError(f"there is no deck param named `{name}`")
    known = [deck.designs for deck in (current, *param.choices) if isinstance(deck, Deck)]
    starts = st.sampled_from([designs for designs in known if _is_legal(rules, param, designs)] or known[:1])
    pool = [design for design in rules.program.designs.values() if design.kind.is_a(current.kind)]
    deck = list(draw(starts))
    if draw(st.booleans()) and _is_legal(rules, param, mixed := [*deck[::2], *draw(starts)[1::2]]):
        deck = mixed
    for edit in draw(st.lists(st.sampled_from(("swap", "more", "add", "drop")), max_size=8 * bool(pool))):
        edited, card = deck[:], draw(st.sampled_from(deck if edit == "more" and deck else pool))
        for _ in range(draw(st.integers(1, 4))):
            if edit != "add" and edited:
                del edited[draw(st.integers(0, len(edited) - 1))]
            edited += [card] * (edit != "drop")
            if not edited or not _is_legal(rules, param, edited):
                break
            deck = edited[:]
    return tuple(Counter(design.name for design in deck).elements())


def _is_legal(rules: Rules, param: Param, designs: Sequence[Design]) -> bool:
    checks = (law for law in rules.program.legality if law.parameters and law.parameters[0].type == param.type)
    return all(rules.allows_deck(law, designs) for law in checks)


def recipes(rules: Rules, vary: Collection[str] = ()) -> st.SearchStrategy[Recipe]:
    overrides = st.dictionaries(st.integers(0, 200), st.integers(0, 20), max_size=6)
    return st.builds(Recipe, variants(rules, vary) if vary else st.just(rules), seeds, st.just(0) | seeds, overrides)


def finished_games(rules: Rules, vary: Collection[str] = (), *, check: bool = False) -> st.SearchStrategy[Game]:
    """Games played to their end, or to the limit on decisions. With `check`, a broken invariant raises `GameError`."""
    return recipes(rules, vary).map(lambda recipe: _positions(recipe, check)[-1].play_out())


@st.composite
def games(draw: st.DrawFn, rules: Rules, vary: Collection[str] = (), *, check: bool = False) -> Game:
    """Games at any point from their start to their end, reached by legal play. They shrink to earlier points."""
    positions = _positions(draw(recipes(rules, vary)), check)
    return positions[min(draw(st.integers(0, WATCHED_DECISIONS)) % (len(positions) + 1), len(positions) - 1)]


def _positions(recipe: Recipe, check: bool) -> list[Game]:
    positions, policy = [recipe.rules.start(recipe.seed, check=check)], recipe.policy()
    while (game := positions[-1]).decision and game.decisions < WATCHED_DECISIONS:
        positions.append(game.choose(policy(game)))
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
        rules = data.draw(variants(self.game_rules, self.vary), label="rules") if self.vary else self.game_rules
        self.before = self.game = rules.start(seed, check=True)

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
        self.before, self.game = self.game, self.game.choose(index)
        self.check_decision(self.before, self.game)
