"""How a `let` is worded. Cards have no variables, so the local's name is never printed.

Where it can be, the definition is said in the place where the name is used, and the `let` itself says nothing. That is
wrong if the definition does something, or if the table may have changed by then. In those cases the `let` becomes a
step ("choose a Hero", "let X be ..."), and the name becomes a way to point back at it ("the chosen Hero", "X").
"""

from __future__ import annotations

from functools import partial

from rulebender.dsl.program import (
    BOOL,
    INT,
    Assignment,
    ChoiceForm,
    FieldRole,
    ListOf,
    Local,
    Operator,
    Role,
    tree as t,
)
from rulebender.dsl.wording import calls, nouns, statements
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import THEM, YOU, Noun
from rulebender.dsl.wording.steps import Step, order

# Beyond this many statements, a name is assumed to be used, so that a long block is not searched once for each line.
_MOST_STATEMENTS_SEARCHED = 40


def let(context: Context, node: t.Let, rest: t.Block) -> list[Step]:
    """The steps of a `let`, if it needs any. `rest` is the statements in which the name can be used."""
    local = node.local
    value = node.value
    if local.mutable and local.type is not INT:
        if context.constant(value):
            return []
        start = t.Assign(node.span, t.use_of(local), Assignment.SET, value)
        return statements.statement(context, start)
    if not local.mutable and (value.type is BOOL or _can_be_said_in_place(context, node, rest)):
        context.meanings[local] = value
        return []
    if local.type is INT:
        return _let_letter(context, node)

    if isinstance(value, t.Choice):
        steps = [calls.choose(context, value)]
        many = isinstance(local.type, ListOf)
        later_name = Noun(f"the chosen {context.called(local.type, many)}", many)
        if value.form is ChoiceForm.MAY:
            context.offers[local] = YOU if context.means(value.player, YOU) else THEM
    elif _any_part_acts(value):
        steps = calls.do(context, value) or [order(context, "take", nouns.words(context, value))]
        later_name = context.that(local.type)
    elif count_uses(local, rest[:1]) and not isinstance(rest[0], t.Lasting):
        # The very next statement can introduce it, before anything has changed.
        context.meanings[local] = partial(nouns.noun, context, value)
        return []
    else:
        steps = [order(context, "note", nouns.words(context, value))]
        later_name = context.that(local.type)
        if isinstance(local.type, ListOf):  # "those cards" could be any that are named in between
            later_name = Noun(f"the noted {context.called(local.type, many=True)}", plural=True)

    context.meanings[local] = later_name
    if not context.is_player(local.type):
        context.last = local
    return steps


def _let_letter(context: Context, node: t.Let) -> list[Step]:
    letter = context.letter()
    match node.value:
        case t.Choice(items=t.Apply(name=Operator.RANGE)) as choice:
            naming = calls.choose(context, choice, letter)
        case value:
            naming = order(context, "let", f"{letter} be {nouns.words(context, value)}")
    context.meanings[node.local] = Noun(letter)
    return [naming]


def _can_be_said_in_place(context: Context, node: t.Let, rest: t.Block) -> bool:
    """A calculation can, unless it goes stale. A pick can if it is used once, and at once."""
    if not _any_part_acts(node.value):
        return not _goes_stale(node, rest)
    if not rest or not isinstance(rest[0], t.Do | t.Move | t.Destroy | t.Show | t.Tell):
        return False
    used_once = count_uses(node.local, rest[:1]) == 1 and not _is_used_later(node.local, rest)
    return used_once and _is_simple_pick(context, node.value)


def _is_simple_pick(context: Context, value: t.Expression) -> bool:
    """Whether it reads as a noun: "a random card", or "a card" that you choose and cannot decline."""
    match value:
        case t.Apply(name=Operator.RANDOM):
            return True
        case t.Choice(player=player, form=form):
            return form is not ChoiceForm.MAY and context.means(player, YOU)
    return False


def _goes_stale(node: t.Let, rest: t.Block) -> bool:
    """Whether saying its definition where it is used might mean something else by then."""
    if isinstance(node.local.type, ListOf):
        is_snapshot = any(map(_is_list_in_a_var, t.walk(node.value))) and _is_used_later(node.local, rest)
        return is_snapshot or _is_kept(node.local, rest)
    return any(map(_can_change, t.walk(node.value))) and _is_used_later(node.local, rest)


def _is_list_in_a_var(node: t.Node) -> bool:
    return isinstance(node, t.Read) and isinstance(node.type, ListOf) and node.field.role is FieldRole.VAR


def _is_kept(local: Local, rest: t.Block) -> bool:
    """Whether a lasting block keeps it, and so goes on meaning the same items whatever comes and goes."""
    searched = t.walk(rest[:_MOST_STATEMENTS_SEARCHED])
    return any(isinstance(node, t.Lasting) and local in node.captures for node in searched)


def _can_change(node: t.Node) -> bool:
    if isinstance(node, t.Read):
        return node.field.role is not FieldRole.PRINTED and node.field.name != "owner"
    return isinstance(node, t.Call)


def _is_used_later(local: Local, rest: t.Block) -> bool:
    """Whether a name is still needed once the next statement has changed the table."""
    if len(rest) > _MOST_STATEMENTS_SEARCHED:
        return True
    for index, node in enumerate(rest):
        if isinstance(node, t.Lasting | t.For | t.While | t.Repeat):
            return count_uses(local, rest[index:]) > 0  # these come back to it after they have changed things
        if not isinstance(node, t.Let):
            return count_uses(local, rest[index + 1 :]) > 0
    return False


def _any_part_acts(value: t.Expression) -> bool:
    return any(map(acts, t.walk(value)))


def acts(node: t.Node) -> bool:
    """Whether a node asks, draws on chance or changes the game."""
    match node:
        case t.Choice() | t.Create() | t.Perform() | t.Apply(name=Operator.RANDOM):
            return True
        case t.Call(routine=routine):
            return routine.role is not Role.VALUE
    return False


def count_uses(local: Local, nodes: t.Block) -> int:
    return sum(1 for node in t.walk(nodes) if t.is_use_of(local, node))
