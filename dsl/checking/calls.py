"""Checks whatever is written `name(arguments)`: an effect, a value, an ability, or a design written in place.

A script's own names come first and the built-in functions last, so that a new built-in never breaks a script.
"""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from rulebender.dsl.checking import builtin_calls
from rulebender.dsl.checking.constants import constant
from rulebender.dsl.diagnostics import either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import UNKNOWN, CallMode, Design, Kind, Role, Routine, Type, describe, tree as t
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.dsl.source import Span

if TYPE_CHECKING:
    from rulebender.dsl.checking.expressions import ExpressionChecker

WHERE_TO_OBSERVE = "only a test's `expect`, `if` or `while` can ask this, alone or with `and`, `or` and `not`"

# Names that people bring from Python, and keywords that were read as names because their line was not as it should be.
# These are not misspellings, so they get advice and not the nearest name.
BORROWED_NAMES = {
    "len": "write `count(...)`",
    "range": "write `1..3`",
    "pass": "write `do nothing`",
    "print": 'write `log "..."`',
    "log": 'write `log "..."`',
    "fail": 'write `fail "..."`',
    "top": "write `top of deck`, or `top 3 of deck`",
    "bottom": "write `bottom of deck`, or `bottom 3 of deck`",
    "every": "write a kind after it, as in `every Card`",
    "the": 'write a card after it, as in `the "Scout"`',
    "random": "write `random from ...`",
    "create": 'write `create "Scout" in zone`',
    "move": "write `move card to zone`",
    "shuffle": "write a zone after it",
    "whether": "write `show whether card.rank > 3`, with no bracket straight after `whether`",
    "show": "write `show card`, or `show card to player`",
    "destroy": "write one thing or one list after it",
    "end": "write `end with ...`",
    "do": "write `do nothing`",
    "not": "write a condition after it",
    "answer": 'a test can say `answer "..."`',
    "chance": "a test can say `chance 6`",
    "expect": "a test can say `expect` and a condition",
    **dict.fromkeys(("asked", "offered", "logged", "reported"), WHERE_TO_OBSERVE),
}


def call(code: ExpressionChecker, node: s.Call) -> t.Expression:
    if node.receiver:
        return _method(code, code.check(node.receiver), node)
    word = node.name.name
    scope = code.scope
    if word == "original":
        if not scope.routine.replaces:
            return code.error(node.name.span, "there is no `original` here", "it belongs in a `replace` or an `on`")
        return _routine(code, scope.routine.replaces, node, CallMode.ORIGINAL)
    if routine := code.program.routines.get(word):
        mode = CallMode.ONWARD if routine is scope.replacing else CallMode.PLAIN
        return _routine(code, routine, node, mode)
    this = scope.peek("self")
    if this and isinstance(this.type, Kind) and (ability := this.type.ability(word)):
        return perform(code, scope.use(node.name.span, this), ability, node)
    if kind := code.program.kinds.get(word):
        return _design(code, kind, node)
    if word == "old":
        return builtin_calls.old(code, node)
    if builtin := BUILTINS.get(word):
        return builtin_calls.call(code, builtin, node)
    return _unknown_call(code, node.name)


def _unknown_call(code: ExpressionChecker, name: s.Name) -> t.Expression:
    word = name.name
    sort = "kind" if word[0].isupper() else "effect or value"
    message = f"there is no {sort} named `{word}`"
    if word in BORROWED_NAMES:
        return code.context.unknown(name.span, word, message, (), BORROWED_NAMES[word])
    return code.context.unknown(name.span, word, message, chain(BUILTINS, code.program.kinds, code.program.routines))


def _method(code: ExpressionChecker, thing: t.Expression, node: s.Call) -> t.Expression:
    word = node.name.name
    type_ = thing.type
    if type_ is UNKNOWN:
        return thing
    if isinstance(type_, Kind) and (ability := type_.ability(word)):
        return perform(code, thing, ability, node)
    message = f"{describe(type_)} has no ability `{word}`"
    if word in code.program.routines or word in BUILTINS:
        return code.error(node.name.span, message, f"write `{word}({thing.span.text}, ...)`")
    known = type_.ability_names() if isinstance(type_, Kind) else []
    return code.context.unknown(node.name.span, word, message, known)


def perform(code: ExpressionChecker, thing: t.Expression, ability: Routine, node: s.Call) -> t.Expression:
    code.changes_game(node.span, "use an ability")
    code.context.refer(node.name.span, ability)
    return t.Perform(node.span, ability.result, thing, ability, _arguments(code, ability, node))


def _routine(code: ExpressionChecker, routine: Routine, node: s.Call, mode: CallMode) -> t.Expression:
    if routine.role is not Role.VALUE:
        code.changes_game(node.span, f"run `{routine.name}`")
    code.context.refer(node.name.span, routine)
    arguments = _arguments(code, routine, node)
    return t.Call(node.span, result_of(code, routine, node.span), routine, arguments, mode)


def result_of(code: ExpressionChecker, routine: Routine, span: Span) -> Type:
    """What a call gives. If that is still unknown, the call is within the very body that was to tell."""
    code.context.settle_type(routine)
    if routine.result is UNKNOWN and not routine.body:
        code.error(span, f"`{routine.name}` uses itself, so it must say what it gives", "add `gives int`, for example")
    return routine.result


def _design(code: ExpressionChecker, kind: Kind, node: s.Call) -> t.Expression:
    """A design written in place, such as `Strike(2)`. Its arguments are its printed fields."""
    code.context.refer(node.name.span, kind)
    fields = {field.name: field for field in kind.printable_fields()}
    design = Design("", node.span, kind)
    for word, written in _by_name(code, list(fields), node).items():
        field = fields[word]
        design.values[field] = constant(code.context, code.expect(written, field.type))
    face = (kind, frozenset(design.values.items()))
    return t.Const(node.span, kind, code.context.parts.setdefault(face, design))


def _arguments(code: ExpressionChecker, routine: Routine, node: s.Call) -> tuple[t.Expression, ...]:
    """The arguments in the order of the parameters."""
    names = [parameter.name for parameter in routine.parameters]
    given = _by_name(code, names, node)
    if len(node.arguments) < len(names):
        missing = either((f"`{word}`" for word in names if word not in given), "and")
        code.error(node.span, f"`{node.name.name}` needs {missing}", f"it takes ({', '.join(names)})")
    arguments = []
    for parameter in routine.parameters:
        if parameter.name in given:
            arguments.append(code.expect(given[parameter.name], parameter.type))
    return tuple(arguments)


def _by_name(code: ExpressionChecker, names: list[str], node: s.Call) -> dict[str, s.Expression]:
    """The arguments by name, whether they were given by name or in order."""
    callee = node.name.name
    given: dict[str, s.Expression] = {}
    for index, argument in enumerate(node.arguments):
        if isinstance(argument, s.Setting):
            word = argument.name.name
            if word not in names:
                code.context.unknown(argument.name.span, word, f"`{callee}` has no `{word}`", names)
            elif word in given:
                code.error(argument.name.span, f"`{word}` is given twice")
            else:
                given[word] = argument.value
        elif index < len(names) and names[index] not in given:
            given[names[index]] = argument
        else:
            code.error(argument.span, f"this is one too many: `{callee}` takes ({', '.join(names)})")
    return given
