"""What a bare name, or a name after a dot, stands for.

Scripts read like rulebooks because so much can be written bare: a local, a field of the card or of the game, a param, a
value, a member of an enum. `name` tries each in a fixed order, from the nearest to the furthest, so that adding a name
far away never changes what a card means.
"""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from rulebender.dsl.checking import builtin_calls, calls
from rulebender.dsl.checking.context import placeholder
from rulebender.dsl.diagnostics import either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    NONE,
    UNKNOWN,
    Enum,
    FieldRole,
    Kind,
    ListOf,
    Member,
    Operator,
    Role,
    Routine,
    Type,
    ZoneOf,
    describe,
    fits,
    tree as t,
)
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.dsl.source import Span

if TYPE_CHECKING:
    from rulebender.dsl.checking.expressions import ExpressionChecker

LITERALS = {"true": True, "false": False, "none": None}
# The built-in functions that a card can use bare, as it does its own fields.
_OF_SELF = ("zone", "holder", "controller")
_MOST_FIELDS_LISTED = 20


def name(code: ExpressionChecker, node: s.Name, hint: Type | None) -> t.Expression:
    word = node.name
    span = node.span
    if word in LITERALS:
        value = LITERALS[word]
        return t.Const(span, NONE if value is None else BOOL, value)
    if local := code.scope.peek(word):
        code.context.refer(span, local)
        return code.scope.use(span, local)
    if isinstance(hint, Enum) and word in hint.members:
        return _member(code, span, hint.members[word])

    this = code.scope.peek("self")
    own_kind = this.type if this and isinstance(this.type, Kind) else None
    if this and own_kind and (own_kind.find(word) or word in _OF_SELF):
        return attribute(code, code.scope.use(span, this), node, span)
    if found := _of_the_game(code, node, hint):
        return found
    is_ability = own_kind and own_kind.ability(word)
    if word in code.program.routines or word in code.program.kinds or word == "original" or is_ability:
        return _call_without_brackets(code, node)

    members = code.context.members.get(word, [])
    if len(members) == 1:
        return _member(code, span, members[0])
    if members:
        enums = either(member.enum.name for member in members)
        return code.error(span, f"`{word}` could belong to {enums}", "compare it with something of that type")
    return _unknown_name(code, node, own_kind)


def is_taken(code: ExpressionChecker, word: str) -> bool:
    """Whether a bare name already stands for something here."""
    program = code.program
    this = code.scope.peek("self")
    if this and isinstance(this.type, Kind) and (this.type.find(word) or this.type.ability(word) or word in _OF_SELF):
        return True
    of_the_game = (program.kinds["Game"].fields, program.params, program.decks, program.grids, ["players"])
    groups = (LITERALS, *of_the_game, program.routines, program.kinds, code.context.members)
    return bool(code.scope.peek(word)) or any(word in group for group in groups)


def _member(code: ExpressionChecker, span: Span, member: Member) -> t.Expression:
    code.context.refer(span, member)
    return t.Const(span, member.enum, member)


def _of_the_game(code: ExpressionChecker, node: s.Name, hint: Type | None) -> t.Expression | None:
    """A field of the game, a param, a deck, a grid, or `players`."""
    word = node.name
    span = node.span
    program = code.program
    if field := program.kinds["Game"].fields.get(word):
        code.context.refer(span, field)
        return t.Read(span, field.type, None, field)
    if param := program.params.get(word):
        code.context.refer(span, param)
        return t.Const(span, param.type, param)
    # A deck is often named like a member, such as `fire`. The deck is meant only where a list is wanted.
    deck = program.decks.get(word)
    if deck and (isinstance(hint, ListOf) or word not in code.context.members):
        code.context.refer(span, deck)
        return t.Const(span, ListOf(deck.kind), deck)
    if grid := program.grids.get(word):
        code.context.refer(span, grid)
        return t.Cells(span, ListOf(grid.kind), grid)
    if word == "players":
        return t.Apply(span, ListOf(code.player), Operator.PLAYERS, ())
    return None


def _call_without_brackets(code: ExpressionChecker, node: s.Name) -> t.Expression:
    """A routine whose one parameter is called `you` or `self` is given the local of that name."""
    routine = code.program.routines.get(node.name)
    parameters = [parameter.name for parameter in routine.parameters] if routine else []
    if parameters not in (["you"], ["self"]):
        return calls.call(code, s.Call(node.span, None, node, ()))
    (implied,) = parameters
    if not code.scope.peek(implied):
        return code.error(node.span, f"there is no `{implied}` here", f"say whose: `{node.name}(...)`")
    return calls.call(code, s.Call(node.span, None, node, (s.Name(node.span, implied),)))


def _unknown_name(code: ExpressionChecker, node: s.Name, own_kind: Kind | None) -> t.Expression:
    word = node.name
    program = code.program
    if word in ("self", "you"):
        return code.error(node.span, f"there is no `{word}` here", f"`{word}` belongs to cards and kinds")

    if word in code.player.fields:
        advice = f"say whose, as in `player.{word}`"
    elif word in program.designs:
        advice = f'a card\'s name goes in quotes: "{word}"'
    else:
        advice = calls.BORROWED_NAMES.get(word, "a new name starts with `let` or `var`")

    message = f"there is nothing named `{word}`"
    if word in calls.BORROWED_NAMES:
        return code.context.unknown(node.span, word, message, (), advice)
    own_fields = own_kind.all_fields() if own_kind else []
    known = chain(
        code.scope.names(),
        (field.name for field in own_fields),
        ["players", *LITERALS],
        program.kinds["Game"].fields,
        program.params,
        program.grids,
        program.routines,
        program.kinds,
        program.decks,
        code.context.members,
    )
    return code.context.unknown(node.span, word, message, known, advice)


def attribute(code: ExpressionChecker, thing: t.Expression, node: s.Name, span: Span) -> t.Expression:
    """`thing.name`: a field, an ability, or a value or built-in function that takes only the thing."""
    word = node.name
    type_ = thing.type
    if type_ is UNKNOWN:
        return placeholder(span)
    if isinstance(type_, Kind):
        if field := type_.find(word):
            code.context.refer(node.span, field)
            if field.role is not FieldRole.PRINTED:
                thing = code.on_table(thing)
            return t.Read(span, field.type, thing, field)
        ability = type_.ability(word)
        if ability and not ability.parameters:
            return calls.perform(code, thing, ability, s.Call(span, None, node, ()))
    routine = code.program.routines.get(word)
    if routine and _reads_like_a_field(routine, type_):
        code.context.refer(node.span, routine)
        return t.Call(span, calls.result_of(code, routine, span), routine, (thing,))
    if word in builtin_calls.read_like_fields(code, type_):
        return builtin_calls.applied(code, BUILTINS[word], (thing,), span)
    return _unknown_attribute(code, type_, node)


def _reads_like_a_field(routine: Routine, of: Type) -> bool:
    return routine.role is Role.VALUE and len(routine.parameters) == 1 and fits(of, routine.parameters[0].type)


def _unknown_attribute(code: ExpressionChecker, type_: Type, node: s.Name) -> t.Expression:
    word = node.name
    message = f"{describe(type_)} has no `{word}`"
    if isinstance(type_, ListOf | ZoneOf):
        function = word if word in BUILTINS else "count"
        return code.error(node.span, message, f"write `{function}(...)`")
    if not isinstance(type_, Kind):
        return code.error(node.span, message)
    for kind in code.program.kinds.values():
        if word in kind.fields and kind.is_a(type_):
            hint = f"test it first with `is {kind.name}`, or write `(... as {kind.name})`"
            return code.error(node.span, message, hint)

    own = [field.name for field in type_.all_fields() if field.kind is not code.thing]
    values = [name for name, routine in code.program.routines.items() if _reads_like_a_field(routine, type_)]
    known = chain(own, code.thing.fields, builtin_calls.read_like_fields(code, type_), values)
    listed = f"it has {either(own[-_MOST_FIELDS_LISTED:], 'and')}" if own else ""
    return code.context.unknown(node.span, word, message, known, listed)
