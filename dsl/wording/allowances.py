"""A flag that only keeps a card from acting twice, worded as "only once each turn" and not as a flag.

var used = false
after hit(self) if not used:
    used = true
    draw(you, 1)
before turn: used = false
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rulebender.dsl.program import BOOL, CallMode, Field, FieldRole, Hook, Role, Routine, Timing, tree as t
from rulebender.dsl.wording import conditions, lasting_blocks, leavers, triggers
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.rewriting import negation

_EVERY_SO_OFTEN = ("do this only once each ", "do this only once per ")


@frozen
class Allowance:
    """`routine` tests the flag at `read` and sets it at `spending`. The hook `renewal` does nothing but clear it.

    It `can_be_wasted` if a trigger sets the flag, and only then tests whether there is anything to do.
    """

    routine: Routine
    read: t.Read
    spending: t.Assign
    renewal: Hook | None
    can_be_wasted: bool


def find(context: Context, routines: Sequence[Routine], hooks: Sequence[Hook]) -> list[Allowance]:
    """The flags of the card's own that are used in this way and in no other."""
    assert context.design
    kind = context.design.kind
    found = []
    for flag in kind.fields.values() if kind.card else ():
        if flag.role is FieldRole.VAR and flag.type is BOOL and not flag.keys and not kind.defaults.get(flag):
            found.append(_allowance(flag, routines, hooks))
    return list(filter(None, found))


def _allowance(flag: Field, routines: Sequence[Routine], hooks: Sequence[Hook]) -> Allowance | None:
    renewal = next((hook for hook in hooks if _only_clears(hook, flag)), None)
    users = [routine for routine in routines if _reads(routine, flag) and not (renewal and routine is renewal.routine)]
    if len(users) != 1 or len(_reads(users[0], flag)) != 2:
        return None
    (routine,) = users
    tests, lines = _innermost(conditions.conjuncts(routine.guard), routine.body)
    read = next((negation(test) for test in tests if negation(test) in _reads(test, flag)), None)
    spending = next((line for line in lines if _sets(line, flag, True)), None)
    if not isinstance(read, t.Read) or not isinstance(spending, t.Assign):
        return None
    is_chosen = any(isinstance(node, t.Offer) for node in t.walk(routine.body))
    has_later_test = any(isinstance(line, t.If) and not line.otherwise for line in lines[lines.index(spending) :])
    always_acts = any(isinstance(line, t.Do | t.Assign | t.Move) and line is not spending for line in lines[:2])
    return Allowance(routine, read, spending, renewal, has_later_test and not always_acts and not is_chosen)


def _innermost(tests: list[t.Expression], block: t.Block) -> tuple[list[t.Expression], t.Block]:
    """The lines that do all that a block does, and the tests that they wait on."""
    match block:
        case (t.If(branches=((test, (t.Return(value=None),)),), otherwise=()), *rest):
            return _innermost([*tests, negation(test)], tuple(rest))
        case (t.If(branches=((test, body),), otherwise=()),):
            return _innermost(tests + conditions.conjuncts(test), body)
        case (t.If(branches=((test, body),), otherwise=(t.Do(call=t.Call(how=CallMode.ONWARD) as usual),)),):
            if all(isinstance(argument, t.Get) for argument in usual.arguments):  # the effect goes on as it would
                return _innermost(tests + conditions.conjuncts(test), body)
        case (t.Offer(option=option),):
            return _innermost(tests + conditions.conjuncts(option.guard), option.body)
    return tests, block


def _reads(code: object, flag: Field) -> list[t.Read]:
    return [node for node in t.walk(code) if isinstance(node, t.Read) and node.field is flag]


def _sets(line: t.Statement, flag: Field, truth: bool) -> bool:
    match line:
        case t.Assign(target=t.Read(field=field), value=t.Const(value=bool() as value)):
            return field is flag and value == truth
    return False


def _only_clears(hook: Hook, flag: Field) -> bool:
    body = hook.routine.body
    is_timed = hook.target.role is Role.PHASE and hook.timing in (Timing.BEFORE, Timing.AFTER)
    return is_timed and len(body) == 1 and _sets(body[0], flag, False)


def leave_out(context: Context, allowance: Allowance) -> None:
    """Has the routine worded as if the flag were clear, and were not set."""
    read = allowance.read
    context.stand_ins[read] = t.Const(read.span, BOOL, False)
    context.left_out.add(allowance.spending)
    context.ledger.cover(read)


def limit(context: Context, allowance: Allowance) -> str:
    """The sentence that says how often."""
    how_often = _how_often(context, allowance)
    return f"{how_often}. It counts even if it does nothing" if allowance.can_be_wasted else how_often


def _how_often(context: Context, allowance: Allowance) -> str:
    renewal = allowance.renewal
    if not renewal:
        assert context.design
        is_reset = leavers.can_leave_play(context.program, context.design.kind)  # which clears the flag
        return "do this only once while this is in play" if is_reset else "do this only once per game"
    if not renewal.routine.guard:
        return f"do this only once {triggers.phase(context, renewal.target.worded, 'each')}"
    context.ledger.cover(*renewal.routine.body)
    when = lasting_blocks.moment(context, renewal, "the next")
    context.ledger.audit(renewal.routine)
    return f"once you have, you cannot do this again until {when}"


def with_limit_first(sentences: list[str]) -> list[str]:
    """Of a paragraph and its limits. What a player may do at will reads "once each round, during your turn, ..."."""
    match sentences:
        case [text, limit_] if text.startswith("during ") and limit_.startswith(_EVERY_SO_OFTEN):
            return [f"{limit_.removeprefix('do this only ')}, {text}"]
    return sentences
