"""Has Hypothesis draw the games that the referee watches."""

from collections.abc import Collection, Iterator

from attrs import evolve
from hypothesis import Phase

from rulebender.dsl import limits
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.recipes import Recipe
from rulebender.workbench.testing.seeded_hypothesis import run_examples
from rulebender.workbench.testing.strategies import recipes

_RECIPES_AT_A_TIME = 25


def drawn_recipes(rules: Rules, vary: Collection[str], seed: int, count: int) -> Iterator[Recipe]:
    """So many recipes, each with a seed of its own. They are drawn a few at a time, as a hunt may stop early."""
    used: set[int] = set()
    for done in range(0, count, _RECIPES_AT_A_TIME):
        batch = _draw_recipes(rules, vary, f"{seed} {done}")
        for recipe in batch[: count - done]:
            # Hypothesis likes to draw an example again with one part changed, and a new deal finds more than that.
            game_seed = recipe.seed
            while game_seed in used:
                game_seed = (game_seed * 31 + seed + len(used)) % limits.NUMBER
            used.add(game_seed)
            yield evolve(recipe, seed=game_seed)


def _draw_recipes(rules: Rules, vary: Collection[str], seed: str) -> list[Recipe]:
    """Hypothesis only draws. Playing outside it keeps a long game from counting against its health checks."""
    drawn = []
    strategy = recipes(rules, vary)
    run_examples(lambda data: drawn.append(data.draw(strategy)), seed, _RECIPES_AT_A_TIME, [Phase.generate])
    return drawn
