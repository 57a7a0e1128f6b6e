"""Putting a plain card in another's place.

Chance is keyed on a card's name, so a stand-in with the card's own name lands wherever the card would have in every
shuffle. The rest of the game's luck stays as it was, and the two games differ only by what the card does.
"""

from functools import lru_cache
from statistics import median_low

from attrs import evolve, frozen

from rulebender.dsl.program import INT, Deck, Design, Field, Program
from rulebender.interpreter.rules import CompiledGame, Rules


@frozen
class Swap:
    """`card` gives way to the card named `plain`, or else to a plain one of its own kind: in the deck that the param
    `deck` holds, or else everywhere."""

    card: str
    plain: str | None = None
    deck: str | None = None


def stand_in(program: Program, card: Design, plain: str | None) -> Design:
    """Without a named `plain`, it has no script, and each of its numbers is the median of the card's kind."""
    model = program.designs[plain] if plain else card
    kind = model.kind if plain else card.kind.named
    values = {field: model.value(field) for field in kind.all_fields() if field.role == "printed"}
    if not plain:
        values |= _typical_numbers(program, card)
    thing = program.kinds["Thing"].fields
    return Design(card.name, card.span, kind, {**values, thing["copies"]: 0, thing["back"]: card.value(thing["back"])})


def _typical_numbers(program: Program, card: Design) -> dict[Field, int]:
    kind = card.kind.named
    fellows = [design for design in program.designs.values() if design.kind.named is kind]
    typical = {}
    for field in kind.all_fields():
        if field.role == "printed" and field.type is INT and field.kind.parent:
            numbers = [value for design in fellows if isinstance(value := design.value(field), int)]
            if numbers:
                typical[field] = median_low(numbers)
    return typical


def swapped(rules: Rules, swap: Swap) -> Rules:
    compiled = _with_stand_ins(rules.program, swap.plain)
    settings = dict(rules.changed)
    if swap.deck:
        deck = rules.settings.params[rules.program.params[swap.deck]]
        assert isinstance(deck, Deck)
        settings[swap.deck] = tuple(_alias(card.name) if card.name == swap.card else card.name for card in deck.designs)
    changed = compiled.unchecked_rules(settings)
    if swap.deck:
        return changed
    designs = compiled.program.designs
    return changed.with_reprint(designs[swap.card], designs[_alias(swap.card)])


def _alias(name: str) -> str:
    """A name that no script can write."""
    return f"\n{name}"


@lru_cache(maxsize=2)
def _with_stand_ins(program: Program, plain: str | None) -> CompiledGame:
    """One program holds every card's stand-in, with no copies, so that all the swaps share one build."""
    stand_ins = {_alias(name): stand_in(program, card, plain) for name, card in program.designs.items()}
    return CompiledGame(evolve(program, designs={**program.designs, **stand_ins}))
