"""How a `let` is worded. Cards have no variables, so the local's name is never printed.

Where it can be, the definition is said in the place where the name is used, and the `let` itself says nothing. That is
wrong if the definition does something, or if the table may have changed by then. In those cases the `let` becomes a
step ("choose a Hero", "let X be ..."), and the name becomes a way to point back at it ("the chosen Hero", "X").
"""

from __future__ import annotations

from functools import partial

from rulebender.dsl.program import BOOL, INT, ChoiceForm, FieldRole, ListOf, Local, Operator, Primitive, Role, tree as t
from rulebender.dsl.wording import (
    calls,
    conditions,
    dice,
    english,
    nouns,
    picks,
    results,
    says_calls,
    says_templates,
    stocks,
)
from rulebender.dsl.wording.context import Context, is_brief
from rulebender.dsl.wording.ledger import GAP, MOVE_IT
from rulebender.dsl.wording.rewriting import count_uses, tested_for_something
from rulebender.dsl.wording.sentence_parts import THEM, YOU, Noun
from rulebender.dsl.wording.steps import Step, order

# The statements that are one instruction.
SIMPLE = (t.Do, t.Move, t.Assign, t.Destroy, t.Show, t.Tell)


def let(context: Context, node: t.Let, rest: t.Block) -> list[Step]:
    """The steps of a `let`, if it needs any. `rest` is the statements in which the name can be used."""
    local = node.local
    value = node.value
    if local.mutable and local.type is not INT:
        context.doubt(node.span, "a card's text has no way to keep track of this `var`", MOVE_IT)
        context.meanings[local] = Noun(GAP)
        context.outcomes.add(local)
        return []
    if local in context.kept and _is_named(context, value):
        assert isinstance(value, t.Get)
        context.take_over(value.local, local)
        return []
    if local.mutable or local in context.kept:
        return name(context, node)

    if _is_an_amount_for_the_next_line(context, node, rest):
        context.meanings[local] = value
        return []

    acting = any(acts(part) and part not in context.stand_ins for part in t.walk(value))
    is_repeated = local.type is INT and not is_brief(value) and count_uses(local, rest) > 1
    if is_repeated and not context.peek(value) and not context.vague:
        return name(context, node)  # "that much" could be taken for another number
    is_drawn_on = isinstance(value, t.Apply) and value.name is Primitive.FIRST and count_uses(local, rest[:1]) == 1
    if not acting and not _goes_stale(node, rest) and not (is_drawn_on and isinstance(rest[0], SIMPLE)):
        context.meanings[local] = value
        return []
    following = _first_instruction(context, local, rest)
    if acting and not (following and _can_be_picked_in_place(context, node, following, rest)):
        return name(context, node)
    if following and local.type not in (INT, BOOL) and count_uses(local, following):
        # The very next statement can introduce it, before anything has changed.
        is_list = isinstance(local.type, ListOf)
        context.meanings[local] = value if is_list and _is_long(value) else partial(nouns.noun, context, value)
        _note_role(context, node, following, local)
        if isinstance(following, t.For) and len(following.body) == 1:
            _note_role(context, t.Let(node.span, following.each.local, value), following.body[0], local)
        context.in_scope.append(local)
        return []
    return name(context, node)


def _is_an_amount_for_the_next_line(context: Context, pick: t.Let, rest: t.Block) -> bool:
    match pick.value, rest:
        case t.Choice() as choice, (t.Do(call=t.Call() as call), *_) if count_uses(pick.local, rest) == 1:
            is_passed = any(t.is_use_of(pick.local, argument) for argument in call.arguments)
            return is_passed and stocks.is_picked_in_place(context, choice, call)
    return False


def _note_role(context: Context, pick: t.Let, line: t.Statement, local: Local) -> None:
    """After "trash a card", it can be called "the trashed card"."""
    if isinstance(line, t.Do) and isinstance(line.call, t.Call) and is_done_to(context, pick, line):
        verb = says_templates.SaysTemplate(context, line.call.routine.worded).verb()
        context.roles[local] = english.participle(verb)
    elif isinstance(line, t.Show) and not line.player and t.is_use_of(local, line.what):
        context.roles[local] = "revealed"
    elif role := _role_in(context, line, local):
        context.roles[local] = role


def is_moved_by(line: t.Statement, local: Local) -> bool:
    """Whether a line only puts the thing somewhere."""
    is_moved = isinstance(line, t.Move) and t.is_use_of(local, line.what)
    return is_moved and count_uses(local, line) == 1 and not any(map(acts, t.walk(line)))


def is_object_of(context: Context, line: t.Statement, local: Local) -> bool:
    """Whether a line is something that you do to the thing, as `sell(you, card, buyer)` is."""
    if not isinstance(line, t.Do) or not isinstance(line.call, t.Call) or not says_calls.is_yours(context, line.call):
        return False
    verb = says_templates.SaysTemplate(context, line.call.routine.worded).verb()
    return _role_in(context, line, local) == english.participle(verb)


def _role_in(context: Context, line: t.Statement, local: Local) -> str:
    """The word that the `says` of a call has for one of its arguments, such as "destination"."""
    if not isinstance(line, t.Do) or not isinstance(line.call, t.Call):
        return ""
    routine = line.call.routine.worded
    passed = dict(zip(routine.parameters, line.call.arguments, strict=False))
    for hole, role in says_templates.SaysTemplate(context, routine).roles().items():
        if isinstance(hole, t.Get) and t.is_use_of(local, passed.get(hole.local)):
            return role
    return ""


def _is_long(value: t.Expression) -> bool:
    """A list that is defined at length is said once anyway, and can then be taken apart: "each card that ..."."""
    return isinstance(value, t.Query | t.Choice) or (isinstance(value, t.Apply) and not t.zone_listed(value))


def _is_named(context: Context, value: t.Expression) -> bool:
    return isinstance(value, t.Get) and isinstance(context.meanings.get(value.local), Noun)


def name(context: Context, node: t.Let) -> list[Step]:
    """A `let` as a step of its own, which leaves the name with words that point back at it."""
    local = node.local
    value = node.value
    if _changes_the_table(node):
        context.origins.clear()
    if isinstance(value, t.Call) and acts(value):
        return results.call(context, value, local)
    if isinstance(value, t.Perform):
        context.meanings[local] = results.unknown(context, value)
        context.outcomes.add(local)
        return calls.do(context, value)
    if local.type is INT:
        return dice.roll(context, node) or _let_letter(context, node)
    if local.type is BOOL:
        noting = order(context, "note", f"whether {conditions.condition(context, value)}")
        if Noun("that was so") in context.meanings.values():
            context.doubt(node.span, "a card's text cannot keep two such conditions apart", MOVE_IT)
        context.awkward(node.span, "it has to remember a condition for later")
        context.meanings[local] = Noun("that was so")
        context.outcomes.add(local)
        return [noting]

    many = isinstance(local.type, ListOf)
    later_name = context.that(local.type)
    if isinstance(value, t.Choice):
        later_name = Noun(
            f"the {'named' if picks.is_naming(value) else 'chosen'} {context.called(local.type, many)}", many
        )
        context.descriptions[local] = picks.descriptions(context, local, value)
        if picks.is_told_from_the_others(context, local, later_name):
            context.introduce(local, later_name)  # within its own words, "the chosen Hero" could already be this one
        steps = [calls.choose(context, value)]
        if zone := picks.source(context, value):
            context.origins[local] = zone
        context.offers[local] = YOU if context.means(value.player, YOU) else THEM
        if context.is_player(local.type) and context.means(value.player, YOU):
            context.last_player = local
            context.mentions.append(local)
        if value.form is ChoiceForm.MAY:
            context.may_be_declined.add(local)
    elif isinstance(value, t.Create):
        steps = calls.do(context, value)
        context.roles[local] = "new"
    elif acts(value):
        steps = [order(context, "pick", nouns.words(context, value))]
        context.roles[local] = "picked"
    elif context.identity(value) == context.last:
        context.ledger.cover(value)
        steps = []
    else:
        context.awkward(node.span, "it has to remember this for later")
        steps = [order(context, "note", nouns.words(context, value))]
        later_name = Noun(f"the noted {context.called(local.type, many)}", many)
    context.introduce(local, later_name)
    context.point_at(local)
    return steps


def _let_letter(context: Context, node: t.Let) -> list[Step]:
    choice = node.value
    if not isinstance(choice, t.Choice):
        context.awkward(node.span, "it needs a letter to remember a number, and reads like algebra")
        letter = context.letter(node.span)
        naming = order(context, "let", f"{letter} be {nouns.words(context, choice)}")
        context.meanings[node.local] = Noun(letter)
        return [naming]

    is_yours = context.means(choice.player, YOU)
    whose = picks.YOUR_NUMBER if is_yours else picks.THEIR_NUMBER
    if (choice.secret or not is_yours) and whose not in context.meanings.values():
        context.meanings[node.local] = whose
        return [calls.choose(context, choice)]
    letter = context.letter(node.span)
    context.meanings[node.local] = Noun(letter)
    return [calls.choose(context, choice, letter)]


def _first_instruction(context: Context, local: Local, rest: t.Block) -> t.Statement | None:
    """The next statement, looking past a test that there is such a thing. None if it is not said at once."""
    match rest:
        case (t.If(branches=((test, (first, *_) as body),), otherwise=()), *_) if tested_for_something(test) is local:
            return first if picks.is_all_about(context, local, body) and isinstance(first, SIMPLE) else None
        case (t.If(branches=((test, _), *_)), *_):
            may_be_none = any(isinstance(node, t.Const) and node.value is None for node in t.walk(test))
            return rest[0] if count_uses(local, test) and not may_be_none else None
        case (t.For(each=query), *_):
            return rest[0] if count_uses(local, query) else None
        case (t.Let() | t.Lasting() | t.Repeat() | t.While() | t.Menu() | t.AtOnce(), *_) | ():
            return None
    return rest[0]


def _can_be_picked_in_place(context: Context, node: t.Let, following: t.Statement, rest: t.Block) -> bool:
    """Whether it reads as a noun in the next instruction: "a random card", or "a card" that you choose."""
    match node.value:
        case t.Apply(name=Operator.RANDOM):
            pass
        case t.Choice(player=player, form=form, secret=False) if form is not ChoiceForm.MAY:
            chosen = Noun(f"the chosen {context.called(node.local.type)}")
            is_still_needed = any(
                context.meanings.get(one) == chosen and count_uses(one, rest[1:]) for one in context.in_scope
            )
            if not context.means(player, YOU) or is_still_needed:
                return False  # a later "the chosen Hero" could be either
        case _:
            return False
    if is_done_to(context, node, following):
        return True
    match following:
        case t.For(each=t.Query(items=items, where=None), body=(_,)):
            return t.is_use_of(node.local, items)
        case t.Do(call=t.Call() as call) if says_calls.is_yours(context, call):
            is_passed = any(t.is_use_of(node.local, argument) for argument in call.arguments)
            is_destination = _role_in(context, following, node.local) == "destination"
            if is_passed and is_destination and count_uses(node.local, following) == 1:
                return True
        case t.Move() | t.Destroy() | t.Show():
            pass
        case _:
            return False
    counts = [one for one in t.walk(rest[1:2]) if isinstance(one, t.Apply) and one.name is Primitive.COUNT]
    counted = sum(t.is_use_of(node.local, count.arguments[0]) for count in counts)  # "for each of them"
    return (
        rest[0] is following and count_uses(node.local, following) == 1 and count_uses(node.local, rest[1:]) == counted
    )


def is_done_to(context: Context, pick: t.Let, line: t.Statement) -> bool:
    """Whether a line is something that you do to the thing and to no other, as `trash(card)` is."""
    if isinstance(pick.value, t.Choice) and (pick.value.secret or not context.means(pick.value.player, YOU)):
        return False
    match line:
        case t.Do(call=t.Call(routine=routine) as call) if routine.worded.says:
            others = [argument for argument in call.arguments if not context.means(argument, YOU)]
            return len(others) == 1 and t.is_use_of(pick.local, others[0]) and says_calls.is_yours(context, call)
    return False


def _goes_stale(node: t.Let, rest: t.Block) -> bool:
    """Whether saying its definition where it is used might mean something else by then."""
    return any(map(_can_change, t.walk(node.value))) and _is_used_later(node.local, rest)


def _can_change(node: t.Node) -> bool:
    if isinstance(node, t.Read):
        return node.field.role is not FieldRole.PRINTED and node.field.name != "owner"
    if isinstance(node, t.Get):
        return node.local.mutable
    if isinstance(node, t.Apply):
        return node.name in ("controller", "holder", "zone", "position", Operator.IN_PLAY)
    return isinstance(node, t.Call | t.Every)


def _is_used_later(local: Local, rest: t.Block) -> bool:
    """Whether a name is still needed once the next statement has changed the table."""
    for index, node in enumerate(rest):
        later = rest[index + 1 :]
        if isinstance(node, t.For):
            return count_uses(local, (node.body, later)) > 0
        if isinstance(node, t.Lasting | t.While) or (isinstance(node, t.Repeat) and count_uses(local, node.body)):
            return count_uses(local, rest[index:]) > 0  # these come back to it after they have changed things
        if not isinstance(node, t.Let | t.Show | t.Tell) or _changes_the_table(node):
            return count_uses(local, later) > 0 or any(_is_used_later(local, block) for block in t.blocks_in(node))
    return False


def _changes_the_table(line: t.Statement) -> bool:
    return any(acts(node) and not isinstance(node, t.Choice | t.Apply) for node in t.walk(line))


def acts(node: t.Node) -> bool:
    """Whether a node asks, draws on chance or changes the game."""
    match node:
        case t.Choice() | t.Create() | t.Perform() | t.Apply(name=Operator.RANDOM):
            return True
        case t.Call(routine=routine):
            return routine.role is not Role.VALUE
    return False
