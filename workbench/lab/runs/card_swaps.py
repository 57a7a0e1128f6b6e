"""Taking a card away: by putting a plain card in its place, or by forbidding it.

Chance is keyed on a card's name, so a stand-in with the card's own name lands wherever the card would have in every
shuffle. The rest of the game's luck stays as it was, and the two games differ only by what the card does.

Compiling a game takes far longer than changing its settings. So one program is compiled that holds a stand-in for every
card, with no copies in play, and each swap is only a change of settings in that program.
"""

from functools import lru_cache
from statistics import median_low

from attrs import evolve, frozen

from rulebender.dsl.program import INT, Deck, Design, Field, FieldRole, Kind, Program, tree as t
from rulebender.interpreter.rules import CompiledGame, Rules


@frozen
class Swap:
    """`card` gives way to the card named `plain`, or without one, to a plain card of its own kind.

    It does so in the deck that the param `deck_param` holds, or where it is created for the seat `owner`, or with
    neither, everywhere.
    """

    card: str
    plain: str | None = None
    deck_param: str | None = None
    owner: int | None = None


@frozen
class Ban:
    """These seats cannot take the card, unless they have no other option."""

    card: str
    seats: tuple[int, ...]


def swapped(rules: Rules, swap: Swap | Ban) -> Rules:
    if isinstance(swap, Ban):
        return rules.with_ban(rules.program.designs[swap.card], swap.seats)
    compiled = _with_stand_ins(rules.program, swap.plain)
    settings = dict(rules.changed)
    if swap.deck_param:
        deck = deck_in(rules, swap.deck_param)
        assert deck
        names = [card.name for card in deck.designs]
        settings[swap.deck_param] = tuple(_alias(name) if name == swap.card else name for name in names)
        return compiled.unchecked_rules(settings)
    designs = compiled.program.designs
    card, stand_in = designs[swap.card], designs[_alias(swap.card)]
    if swap.owner is not None:
        return compiled.unchecked_rules(settings).with_ban(card, (swap.owner,), stand_in)
    return compiled.unchecked_rules(settings).with_reprint(card, stand_in)


def changes_nothing(program: Program, swap: Swap) -> bool:
    """Whether the card is just like its stand-in already."""
    card = program.designs[swap.card]
    stand_in = _stand_in(program, card, swap.plain)
    if card.kind is not stand_in.kind:
        return False
    return all(card.value(field) == stand_in.value(field) for field in _declared_fields(card.kind))


def may_matter_otherwise(program: Program, card: Design) -> bool:
    """Whether something sets it apart that its own plain card would keep: a field such as a suit, or its very name."""
    others = [design for design in program.designs.values() if design.kind.named is card.kind.named]
    for field in _declared_fields(card.kind.named):
        if field.type is not INT and any(other.value(field) != card.value(field) for other in others):
            return True
    return card in _named_by_the_rules(program)


@lru_cache(maxsize=2)
def _named_by_the_rules(program: Program) -> set[Design]:
    constants = [node.value for node in t.walk(tuple(program.all_routines())) if isinstance(node, t.Const)]
    items = [item for constant in constants for item in (constant if isinstance(constant, tuple) else [constant])]
    return {item for item in items if isinstance(item, Design)}


def deck_in(rules: Rules, param: str) -> Deck | None:
    """The deck that a param is set to, if it is one that holds a deck."""
    value = rules.settings.params[rules.program.params[param]]
    return value if isinstance(value, Deck) else None


@lru_cache(maxsize=2)
def _with_stand_ins(program: Program, plain: str | None) -> CompiledGame:
    stand_ins = {_alias(name): _stand_in(program, card, plain) for name, card in program.designs.items()}
    return CompiledGame(evolve(program, designs={**program.designs, **stand_ins}))


def _alias(name: str) -> str:
    """The name under which a card's stand-in is listed. No script can write it."""
    return f"\n{name}"


def _stand_in(program: Program, card: Design, plain: str | None) -> Design:
    """Without a named `plain` card, it has no script, and each of its numbers is the median of the card's kind."""
    if plain:
        model = program.designs[plain]
        kind = model.kind
        values = {field: model.value(field) for field in _printed_fields(kind)}
    else:
        kind = card.kind.named
        values = {field: card.value(field) for field in _printed_fields(kind)}
        values |= _median_numbers(program, kind)
    built_in = program.kinds["Thing"].fields
    values[built_in["copies"]] = 0
    values[built_in["back"]] = card.value(built_in["back"])
    return Design(card.name, card.span, kind, values)


def _median_numbers(program: Program, kind: Kind) -> dict[Field, int]:
    cards = [design for design in program.designs.values() if design.kind.named is kind]
    medians = {}
    for field in _declared_fields(kind):
        if field.type is not INT:
            continue
        values = [card.value(field) for card in cards]
        numbers = [value for value in values if isinstance(value, int)]
        if numbers:
            medians[field] = median_low(numbers)
    return medians


def _printed_fields(kind: Kind) -> list[Field]:
    return [field for field in kind.all_fields() if field.role is FieldRole.PRINTED]


def _declared_fields(kind: Kind) -> list[Field]:
    """The printed fields, without those that every thing has, such as `copies`."""
    return [field for field in _printed_fields(kind) if field.kind.parent]
