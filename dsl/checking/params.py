"""Checks `param` declarations, and adds members to enums."""

from rulebender.dsl.checking.constants import bounds, constant
from rulebender.dsl.checking.kinds import before_play
from rulebender.dsl.checking.names import WORDS
from rulebender.dsl.checking.scope import Context
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, INT, UNKNOWN, Constant, Enum, ListOf, Member, Param, Type


def add_member(context: Context, enum: Enum, node: s.Name) -> Member:
    if node.name in enum.members or node.name in WORDS:
        context.error(node.span, f"`{node.name}` is already a value of {enum.name}")
    member = enum.members.setdefault(node.name, Member(node.name, node.span, enum, len(enum.members) + 1))
    context.members.setdefault(node.name, []).append(member)
    return member


def declare(context: Context, node: s.Param) -> Param:
    type_, values = _values(context, node)
    param = Param(node.name.name, node.name.span, type_, values[0], says=node.says.text if node.says else "")
    if len(values) > 1 or isinstance(type_, ListOf):
        param.choices = tuple(dict.fromkeys(values))
    elif type_ is BOOL:
        param.choices = (values[0], not values[0])
    elif isinstance(type_, Enum):
        param.choices = tuple(dict.fromkeys([values[0], *type_.members.values()]))
    if node.bounds:
        param.bounds = bounds(context, before_play(context, node.span).expect(node.bounds, ListOf(type_)))
        if param.bounds and isinstance(values[0], int) and not param.bounds[0] <= values[0] <= param.bounds[1]:
            context.error(node.values[0].span, f"{values[0]} is outside the param's own range")
    return param


def _values(context: Context, node: s.Param) -> tuple[Type, list[Constant]]:
    """The param's type, and the values that it lists, the default first."""
    decks, code = context.program.decks, before_play(context, node.span)
    words = [value for value in node.values if isinstance(value, s.Name) and value.name not in WORDS]
    if not node.type and len(words) == len(node.values):
        if all(word.name in decks for word in words):
            for word in words:
                context.refer(word.span, decks[word.name])
            kind = decks[words[0].name].kind
            others = [deck for deck in decks.values() if deck.kind.is_a(kind) and len(words) == 1]
            return ListOf(kind), [*(decks[word.name] for word in words if decks[word.name].kind.is_a(kind)), *others]
        if len(words) > 1:
            enum = Enum(node.name.name, node.name.span)
            return enum, [add_member(context, enum, word) for word in words]
    type_ = context.type(node.type) if node.type else code.check(node.values[0]).type
    values = [constant(context, code.expect(value, type_)) for value in node.values]
    if not (type_ in (INT, BOOL, UNKNOWN) or isinstance(type_, Enum)) or any(isinstance(v, Param) for v in values):
        return context.error(node.values[0].span, "a param is a number, true or false, a ruling or a deck").type, [None]
    return type_, values
