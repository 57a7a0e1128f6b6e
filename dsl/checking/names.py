"""What a name, a field or a call stands for."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from rulebender.dsl.checking.constants import constant
from rulebender.dsl.diagnostics import either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    UNKNOWN,
    CallMode,
    Design,
    Enum,
    Field,
    Kind,
    ListOf,
    Local,
    Member,
    Operator,
    Primitive,
    Routine,
    Type,
    ZoneOf,
    describe,
    fits,
    tree as t,
)
from rulebender.dsl.program.builtins import BUILTINS, Builtin
from rulebender.dsl.source import Span

if TYPE_CHECKING:
    from rulebender.dsl.checking.expressions import Expressions

WORDS: dict[str, tuple[Type, bool | None]] = {"true": (BOOL, True), "false": (BOOL, False), "none": (NONE, None)}
_BORROWED = {
    "len": "write `count(...)`",
    "range": "write `1..3`",
    "pass": "write `do nothing`",
    "print": 'write `log "..."`',
}
_OF_SELF = ("zone", "holder", "controller")


def name(code: Expressions, node: s.Name, hint: Type | None) -> t.Expression:
    """Looks among locals, members of the expected enum, the fields of `self`, the game's names, and other members."""
    word, span, program, context = node.name, node.span, code.program, code.context
    if word in WORDS:
        return t.Const(span, *WORDS[word])
    if local := code.scope.peek(word):
        context.refer(span, local)
        return code.scope.get(span, local)
    if isinstance(hint, Enum) and word in hint.members:
        return _member(code, span, hint.members[word])
    this = code.scope.peek("self")
    own = this.type if this and isinstance(this.type, Kind) else None
    if this and own and (own.find(word) or word in _OF_SELF):
        return attribute(code, code.scope.get(span, this), node, span)
    if found := program.kinds["Game"].fields.get(word):
        context.refer(span, found)
        return t.Read(span, found.type, None, found)
    members = context.members.get(word, [])
    if declared := program.params.get(word) or ((not members or isinstance(hint, ListOf)) and program.decks.get(word)):
        context.refer(span, declared)
        return t.Const(span, program.params[word].type if word in program.params else _deck(code, word), declared)
    if grid := program.grids.get(word):
        context.refer(span, grid)
        return t.Cells(span, ListOf(grid.kind), grid)
    if word == "players":
        return t.Apply(span, ListOf(code.player), Operator.PLAYERS, ())
    if word in program.routines or word in program.kinds or word == "original" or (own and own.ability(word)):
        return _bare(code, node)
    if len(members) == 1:
        return _member(code, span, members[0])
    if members:
        owners = either(member.enum.name for member in members)
        return code.error(span, f"`{word}` could belong to {owners}", "compare it with something of that type")
    if word in ("self", "you"):
        return code.error(span, f"there is no `{word}` here", f"`{word}` belongs to cards and kinds")
    nearby = [*code.scope.names(), *(field.name for field in (own.all_fields() if own else ())), "players", *WORDS]
    groups = (
        program.kinds["Game"].fields,
        program.params,
        program.grids,
        program.routines,
        program.kinds,
        program.decks,
    )
    known = chain(nearby, *groups, context.members)
    return context.unknown(
        span, word, f"there is nothing named `{word}`", () if word in _BORROWED else known, _advice(code, word)
    )


def _advice(code: Expressions, word: str) -> str:
    """For a name that is not a misspelling."""
    if word in code.player.fields:
        return f"say whose, as in `player.{word}`"
    if word in code.program.designs:
        return f'a card\'s name goes in quotes: "{word}"'
    return _BORROWED.get(word, "a new name starts with `let` or `var`")


def _deck(code: Expressions, word: str) -> Type:
    return ListOf(code.program.decks[word].kind)


def _member(code: Expressions, span: Span, member: Member) -> t.Expression:
    code.context.refer(span, member)
    return t.Const(span, member.enum, member)


def _bare(code: Expressions, node: s.Name) -> t.Expression:
    routine = code.program.routines.get(node.name)
    if routine and [parameter.name for parameter in routine.parameters] in (["you"], ["self"]):
        implied = routine.parameters[0].name
        if not code.scope.peek(implied):
            return code.error(node.span, f"there is no `{implied}` here", f"say whose: `{node.name}(...)`")
        return call(code, s.Call(node.span, None, node, (s.Name(node.span, implied),)))
    return call(code, s.Call(node.span, None, node, ()))


def attribute(code: Expressions, thing: t.Expression, node: s.Name, span: Span) -> t.Expression:
    word, kind = node.name, thing.type
    if kind is UNKNOWN:
        return t.Const(span, UNKNOWN, None)
    if isinstance(kind, Kind):
        if found := kind.find(word):
            code.context.refer(node.span, found)
            return t.Read(span, found.type, thing if found.role == "printed" else code.made(thing), found)
        if (ability := kind.ability(word)) and not ability.parameters:
            return _perform(code, thing, ability, s.Call(span, None, node, ()))
    if (routine := code.program.routines.get(word)) and _reads_like_a_field(routine, kind):
        code.context.refer(node.span, routine)
        return t.Call(span, _result(code, routine, span), routine, (thing,))
    builtins = {
        builtin.name: builtin
        for builtin in BUILTINS.values()
        if builtin.parameters[1:] == () and fits(kind, code.program.kinds.get(builtin.parameters[0], NONE))
    }
    if word in builtins:
        return _applied(code, builtins[word], (thing,), span)
    message = f"{describe(kind)} has no `{word}`"
    if not isinstance(kind, Kind):
        return code.error(
            node.span,
            message,
            f"write `{word if word in BUILTINS else 'count'}(...)`" * isinstance(kind, ListOf | ZoneOf),
        )
    if below := [other.name for other in code.program.kinds.values() if word in other.fields and other.is_a(kind)]:
        return code.error(node.span, message, f"test it first with `is {below[0]}`, or write `(... as {below[0]})`")
    values = (name for name, routine in code.program.routines.items() if _reads_like_a_field(routine, kind))
    own = [field.name for field in kind.all_fields() if field.kind.parent]
    listed = f"it has {either(own[-20:], 'and')}" if own else ""
    return code.context.unknown(node.span, word, message, chain(own, code.thing.fields, builtins, values), listed)


def _reads_like_a_field(routine: Routine, of: Type) -> bool:
    return routine.role == "value" and len(routine.parameters) == 1 and fits(of, routine.parameters[0].type)


def call(code: Expressions, node: s.Call) -> t.Expression:
    word, scope, program = node.name.name, code.scope, code.program
    if node.receiver:
        return _method(code, code.check(node.receiver), node)
    if word == "original":
        if not (earlier := scope.routine.replaces):
            return code.error(node.name.span, "there is no `original` here", "it belongs in a `replace` or an `on`")
        return _call(code, earlier, node, CallMode.ORIGINAL)
    if routine := program.routines.get(word):
        return _call(code, routine, node, CallMode.ONWARD if routine is scope.replacing else CallMode.PLAIN)
    this = scope.peek("self")
    if this and isinstance(this.type, Kind) and (ability := this.type.ability(word)):
        return _perform(code, scope.get(node.name.span, this), ability, node)
    if kind := program.kinds.get(word):
        return _design(code, kind, node)
    if word in BUILTINS or word == "old":
        return _builtin(code, node)
    message = f"there is no {'kind' if word[0].isupper() else 'effect or value'} named `{word}`"
    known = () if word in _BORROWED else chain(BUILTINS, program.kinds, program.routines)
    return code.context.unknown(node.name.span, word, message, known, _BORROWED.get(word, ""))


def _method(code: Expressions, thing: t.Expression, node: s.Call) -> t.Expression:
    kind, word = thing.type, node.name.name
    if isinstance(kind, Kind) and (ability := kind.ability(word)):
        return _perform(code, thing, ability, node)
    if kind is UNKNOWN:
        return thing
    message = f"{describe(kind)} has no ability `{word}`"
    if word in code.program.routines or word in BUILTINS:
        return code.error(node.name.span, message, f"write `{word}({thing.span.text}, ...)`")
    known = [name for ancestor in kind.lineage() for name in ancestor.abilities] if isinstance(kind, Kind) else []
    return code.context.unknown(node.name.span, word, message, known)


def _perform(code: Expressions, thing: t.Expression, ability: Routine, node: s.Call) -> t.Expression:
    code.changing(node.span, "use an ability")
    code.context.refer(node.name.span, ability)
    return t.Perform(node.span, ability.result, thing, ability, _arguments(code, ability.parameters, node))


def _call(code: Expressions, routine: Routine, node: s.Call, how: CallMode) -> t.Expression:
    if routine.role != "value":
        code.changing(node.span, f"run `{routine.name}`")
    code.context.refer(node.name.span, routine)
    arguments = _arguments(code, routine.parameters, node)
    return t.Call(node.span, _result(code, routine, node.span), routine, arguments, how)


def _result(code: Expressions, routine: Routine, span: Span) -> Type:
    code.context.finish(routine)
    if routine.result is UNKNOWN and not routine.body:
        code.error(span, f"`{routine.name}` uses itself, so it must say what it gives", "add `gives int`, for example")
    return routine.result


def _pair(code: Expressions, names: list[str], node: s.Call) -> dict[str, s.Expr]:
    """The arguments by name, whether they were given by name or in order."""
    paired: dict[str, s.Expr] = {}
    for index, argument in enumerate(node.arguments):
        if isinstance(argument, s.Setting):
            word = argument.name.name
            if word not in names:
                code.context.unknown(argument.name.span, word, f"`{node.name.name}` has no `{word}`", names)
            elif word in paired:
                code.error(argument.name.span, f"`{word}` is given twice")
            else:
                paired[word] = argument.value
        elif index < len(names) and names[index] not in paired:
            paired[names[index]] = argument
        else:
            code.error(argument.span, f"this is one too many: `{node.name.name}` takes ({', '.join(names)})")
    return paired


def _arguments(code: Expressions, parameters: tuple[Local, ...], node: s.Call) -> tuple[t.Expression, ...]:
    names = [parameter.name for parameter in parameters]
    given = _pair(code, names, node)
    if len(node.arguments) < len(names):
        missing = either((f"`{word}`" for word in names if word not in given), "and")
        code.error(node.span, f"`{node.name.name}` needs {missing}", f"it takes ({', '.join(names)})")
    return tuple(code.expect(given[p.name], p.type) for p in parameters if p.name in given)


def printed_fields(kind: Kind) -> list[Field]:
    """In the order that a design written in place takes them: from the topmost kind down, and last every thing's."""
    fields = (field for field in kind.all_fields() if field.role == "printed")
    return sorted(fields, key=lambda field: field.kind.parent is None)


def _design(code: Expressions, kind: Kind, node: s.Call) -> t.Expression:
    code.context.refer(node.name.span, kind)
    fields = {field.name: field for field in printed_fields(kind)}
    design = Design("", node.span, kind)
    for word, value in _pair(code, list(fields), node).items():
        design.values[fields[word]] = constant(code.context, code.expect(value, fields[word].type))
    design = code.context.parts.setdefault((kind, frozenset(design.values.items())), design)
    return t.Const(node.span, kind, design)


def _builtin(code: Expressions, node: s.Call) -> t.Expression:
    word = node.name.name
    builtin = BUILTINS.get(word)
    given = tuple(argument for argument in node.arguments if isinstance(argument, s.Expr))
    if word in ("min", "max") and len(given) > 1:
        numbers = t.Apply(node.span, ListOf(INT), Operator.LIST, tuple(code.expect(number, INT) for number in given))
        return t.Apply(node.span, INT, Primitive(word), (numbers,))
    wanted = len(builtin.parameters) if builtin else 1
    if len(given) != wanted or len(node.arguments) != wanted:
        return code.error(node.span, f"`{word}` takes {wanted} thing{'s' * (wanted > 1)} in its brackets")
    if not builtin:
        if not code.scope.in_invariant:
            return code.error(node.span, "only an invariant can use `old`")
        value = code.listed(code.check(given[0]))
        return t.Apply(node.span, value.type, Operator.OLD, (value,))
    if word == "roll":
        code.changing(node.span, "roll a die")
        sides = t.Apply(
            node.span, ListOf(INT), Operator.RANGE, (t.Const(node.span, INT, 1), code.expect(given[0], INT))
        )
        return t.Apply(node.span, INT, Operator.RANDOM, (sides,))
    types = (_named(code, parameter) for parameter in builtin.parameters)
    return _applied(code, builtin, tuple(map(code.expect, given, types)), node.span)


def _named(code: Expressions, word: str) -> Type:
    lists: dict[str, Type] = {"list": ListOf(UNKNOWN), "ints": ListOf(INT), "bools": ListOf(BOOL)}
    return {"int": INT, "bool": BOOL, "zone": ZoneOf(code.thing), **lists}.get(word) or code.program.kinds[word]


def _applied(code: Expressions, builtin: Builtin, arguments: tuple[t.Expression, ...], span: Span) -> t.Expression:
    first = arguments[0].type
    if builtin.name == "count" and first == ListOf(BOOL) and isinstance(arguments[0], t.Query):
        code.error(span, "this would count the false ones too", "write `count(item in ... where ...)`")
    relative = {"same": first, "several": ListOf(first), "item": first.item if isinstance(first, ListOf) else UNKNOWN}
    return t.Apply(span, relative.get(builtin.gives) or _named(code, builtin.gives), Primitive(builtin.name), arguments)
