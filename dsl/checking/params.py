"""Checks `param` declarations.

A param lists its values with `or`, the default first. Bare words that are all decks make it a deck param. Other bare
words, if there are several, are new: they become the members of an enum that belongs to the param, its rulings.
"""

from rulebender.dsl.checking.constants import bounds, constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.names import LITERALS
from rulebender.dsl.checking.statements import before_play
from rulebender.dsl.checking.type_declarations import add_member
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, INT, UNKNOWN, Constant, Enum, ListOf, Param, Type


def declare(context: Context, node: s.Param) -> Param:
    type_, values = _type_and_values(context, node)
    default = values[0]
    param = Param(node.name.name, node.name.span, type_, default, choices=_choices(type_, values))
    if node.says:
        param.says = node.says.text
    if node.bounds:
        param.bounds = bounds(context, before_play(context, node.span).expect(node.bounds, ListOf(type_)))
    if isinstance(default, int) and not param.allows(default):
        context.error(node.values[0].span, f"{default} is outside the param's own range")
    return param


def _choices(type_: Type, values: list[Constant]) -> tuple[Constant, ...]:
    """What the param can be set to, the default first. A number with one listed value can be anything."""
    default = values[0]
    if len(values) > 1 or isinstance(type_, ListOf):
        return tuple(dict.fromkeys(values))
    if type_ is BOOL:
        return (default, not default)
    if isinstance(type_, Enum):
        return tuple(dict.fromkeys([default, *type_.members.values()]))
    return ()


def _type_and_values(context: Context, node: s.Param) -> tuple[Type, list[Constant]]:
    words = [value for value in node.values if isinstance(value, s.Name) and value.name not in LITERALS]
    only_words = not node.type and len(words) == len(node.values)
    if only_words and all(word.name in context.program.decks for word in words):
        return _decks(context, words)
    if only_words and len(words) > 1:
        rulings = Enum(node.name.name, node.name.span)
        return rulings, [add_member(context, rulings, word) for word in words]

    code = before_play(context, node.span)
    type_ = context.type(node.type) if node.type else code.check(node.values[0]).type
    values = [constant(context, code.expect(value, type_)) for value in node.values]
    can_be_set = type_ in (INT, BOOL, UNKNOWN) or isinstance(type_, Enum)
    if not can_be_set or any(isinstance(value, Param) for value in values):
        context.error(node.values[0].span, "a param is a number, true or false, a ruling or a deck")
        return UNKNOWN, [None]
    return type_, values


def _decks(context: Context, names: list[s.Name]) -> tuple[Type, list[Constant]]:
    """The first deck gives the param its kind. If it is the only one named, any deck of that kind can be chosen."""
    all_decks = context.program.decks
    decks = []
    for name in names:
        context.refer(name.span, all_decks[name.name])
        decks.append(all_decks[name.name])
    kind = decks[0].kind
    if len(decks) == 1:
        decks += all_decks.values()
    return ListOf(kind), [deck for deck in decks if deck.kind.is_a(kind)]
