"""Draws the settings that a test's heading leaves open, as in `with any stake`."""

from collections.abc import Callable, Sequence

from attrs import frozen

from rulebender.dsl.program import Deck, Param, show
from rulebender.dsl.program.steps import Test
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.drawn_settings import is_deck, params_named
from rulebender.workbench.testing.property_example import Pick

# Given the rules and the name of a deck param, the cards of a legal deck for it.
DrawDeck = Callable[[Rules, str], Sequence[str]]


@frozen
class OpenSettings:
    """The params to draw, apart from the `decks`, and whether to draw the seed too."""

    params: tuple[Param, ...]
    decks: tuple[Param, ...]
    seed: bool

    def __bool__(self) -> bool:
        return bool(self.params or self.decks or self.seed)


def open_settings(test: Test, rules: Rules, fixed: Sequence[str]) -> OpenSettings:
    words = [word for word in test.varied if word != "seed" or word in rules.program.params]
    params = [param for param in params_named(rules, words) if param.name not in fixed]
    return OpenSettings(
        params=tuple(param for param in params if not is_deck(param)),
        decks=tuple(param for param in params if is_deck(param)),
        seed=len(words) < len(test.varied),
    )


def drawn_deck(param: Param, rules: Rules, draw: DrawDeck) -> dict[str, object]:
    """As a setting, unless it has the very cards that the param has already."""
    cards = tuple(draw(rules, param.name))
    present = rules.settings.params[param]
    assert isinstance(present, Deck)
    if sorted(cards) == sorted(design.name for design in present.designs):
        return {}
    return {param.name: cards}


def drawn_value(param: Param, pick: Pick) -> object:
    """The default comes first, so a failure keeps only the settings that it needs."""
    if param.choices or not param.bounds:
        others = [choice for choice in param.choices if choice != param.default]
        return show([param.default, *others][pick(len(others) + 1)])
    low, high = param.bounds
    assert isinstance(param.default, int)
    index = pick(high - low + 1)
    if not index:
        return param.default
    number = low + index - 1
    return number if number < param.default else number + 1
