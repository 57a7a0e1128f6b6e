"""Plays many games in search of one that breaks an invariant or a law."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import cycle

import hypothesis
from attrs import define, evolve, field, frozen

from rulebender.dsl import limits
from rulebender.interpreter.batches import chosen_engine
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules, load_files
from rulebender.workbench.bots import play_games
from rulebender.workbench.testing import leaks
from rulebender.workbench.testing.faults import Broken, Fault
from rulebender.workbench.testing.laws import LAWS, Novelty, Policy, Referee
from rulebender.workbench.testing.recipes import Recipe
from rulebender.workbench.testing.remembered import Remembered
from rulebender.workbench.testing.shrinking import following, shrink
from rulebender.workbench.testing.strategies import recipes

_BATCH = 25
_AUDIT_EVERY = 10


@frozen
class Find:
    """`fault` is shrunk. The game that first showed it had `length` decisions, and came after `games` others."""

    fault: Fault
    length: int
    games: int
    remembered: bool


def drawn_recipes(rules: Rules, vary: Collection[str], seed: int, count: int) -> Iterator[Recipe]:
    """Hypothesis only draws. Playing outside it keeps a long game from counting against its health checks."""
    seeds: set[int] = set()
    for done in range(0, count, _BATCH):
        batch: list[Recipe] = []

        @hypothesis.seed(f"{seed} {done}")
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=_BATCH,
            phases=[hypothesis.Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(recipes(rules, vary))
        def draw(recipe: Recipe) -> None:
            batch.append(recipe)  # noqa: B023

        draw()
        for recipe in batch[: count - done]:
            # It likes to draw an example again with one part changed, and a new deal finds more than that would.
            while recipe.seed in seeds:
                recipe = evolve(recipe, seed=(recipe.seed * 31 + seed + len(seeds)) % limits.NUMBER)
            seeds.add(recipe.seed)
            yield recipe


@define
class Hunt:
    """It stops at the first fault, unless it is to `keep_going`. `watch` is shown every game, as far as it got."""

    rules: Rules
    laws: Collection[str] = tuple(LAWS)
    shrink_seconds: float = 10
    keep_going: bool = False
    watch: Callable[[Game], object] = lambda _: None
    on_fault: Callable[[Fault], object] = lambda _: None
    games: int = field(default=0, init=False)
    decisions: int = field(default=0, init=False)
    native_games: int = field(default=0, init=False)
    endings: Counter[str] = field(factory=Counter, init=False)
    finds: dict[tuple[str, str], Find] = field(factory=dict, init=False)
    _drawn: list[Rules] = field(factory=list, init=False)
    _novelty: Novelty = field(factory=Novelty, init=False)

    @property
    def is_over(self) -> bool:
        return bool(self.finds) and not self.keep_going

    def retry(self, earlier: Iterable[Remembered]) -> None:
        for known in earlier:
            if not self.is_over:
                self._retry(known)

    def _retry(self, known: Remembered) -> None:
        follow, last = following(known.moves), len(known.moves)

        def answer(game: Game) -> int:
            return follow(game) if game.decisions < last else game.random_option()

        referee = Referee(self.laws, lambda _, after: range(leaks.GUESSES * (after.decisions == last)))
        self._play(referee, known.rules, known.seed, answer, known)

    def explore(self, examples: int, seed: int, vary: Collection[str] = ()) -> None:
        guesses = self._novelty if leaks.has_secrets(self.rules) else lambda *_: ()
        for recipe in drawn_recipes(self.rules, vary, seed, examples * (not self.is_over)):
            self._drawn += [recipe.rules] * (recipe.rules is not self.rules)
            self._play(Referee(self.laws, guesses), recipe.rules, recipe.seed, recipe.policy())
            if self.is_over:
                return

    def sweep(self, games: int, seed: int, progress: Callable[[], object] = lambda: None) -> None:
        """Many more random games in machine code, if there is that engine, under the settings explored so far.

        It cannot look for leaks or measure coverage. The shortest failure of a batch is played again here, and shrunk.
        """
        if not games or self.is_over or chosen_engine("auto") != "native":
            return
        dice, settings = random.Random(seed), self._drawn or [self.rules]
        plain, batch = (
            load_files(self.rules.program.files, self.rules.changed),
            max(50, min(250, games // len(settings))),
        )
        for done, rules in zip(range(0, games, batch), cycle(settings)):
            seeds = [dice.randrange(limits.NUMBER) for _ in range(min(batch, games - done))]
            progress()
            records = play_games(plain.with_params(rules.params), ["random"], seeds, check=True)
            self.native_games += len(records)
            failed = [r for r in records if r.error or (not r.ending and "ending" in self.laws)]
            shortest = {str(r.error).partition("\n")[0]: r for r in sorted(failed, key=lambda r: -r.decisions)}
            for record in sorted(shortest.values(), key=lambda r: r.decisions):
                self._play(Referee(self.laws, lambda *_: ()), rules, record.seed, Recipe(rules, record.seed).policy())
                if self.is_over:
                    return

    def _play(self, referee: Referee, rules: Rules, seed: int, policy: Policy, known: Remembered | None = None) -> None:
        try:
            game = referee.play(referee.start(rules, seed), policy)
            if self.games % _AUDIT_EVERY == 0 or known:
                referee.audit(game)
            self.endings[game.result.ending if game.result else "no end"] += 1
        except Broken as broken:
            game = (fault := broken.fault).game
            if fault.key not in self.finds:
                self.on_fault(fault)
                again = known if known and known.key == fault.key else None
                fault = (
                    fault
                    if again and game.decisions == len(again.moves)
                    else shrink(fault, self.rules, self.shrink_seconds)
                )
                self.finds[fault.key] = Find(fault, game.decisions, self.games + self.native_games, bool(again))
        self.games += 1
        self.decisions += game.decisions
        self.watch(game)
