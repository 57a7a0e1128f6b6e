"""Checks `offer` and `forbid`.

Each becomes a hook whose routine has the effect's parameters, then the player who is asked, and then whether nothing
else is left to choose. A `forbid` also has a parameter for each pair of braces in its label, and its guard tests those
as it does the places of a pattern. Whether a label matches a line can be told only once all the code has been checked.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from attrs import evolve

from rulebender.dsl.checking import names, operators, patterns
from rulebender.dsl.checking.context import Context
from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, UNKNOWN, Hook, Kind, Local, Operator, Routine, Type, common, menus, tree as t

if TYPE_CHECKING:
    from rulebender.dsl.checking.statements import CodeChecker

_CHOOSER = "chooser"


def menu_hook(code: CodeChecker, node: s.Hook, change: s.Offer | s.Forbid, effect: Routine) -> Hook:
    routine = code.scope.routine
    about = patterns.pattern(code, evolve(node.pattern, guard=None), effect)
    chooser = Local(_CHOOSER, node.span, code.player)
    if not names.is_taken(code, _CHOOSER):
        code.scope.declare(chooser)
    routine.parameters += (chooser, Local("", node.span, BOOL))

    if isinstance(change, s.Forbid):
        routine.body = (_forbid(code, node, change, effect),)
        hook = Hook(node.timing, effect, routine, about=about)
    else:
        if change.zone:
            _require_zone(code, change.zone)
        routine.body = (_offer(code, node, change),)
        hook = Hook(node.timing, effect, routine, about=() if change.zone else about, roams=bool(change.zone))
    code.context.menu_hooks.append(hook)
    return hook


# ---------------------------------------------------------------- offer


def _offer(code: CodeChecker, node: s.Hook, offer: s.Offer) -> t.Offer:
    beside = None
    if offer.beside:
        parts = tuple(
            part if isinstance(part, str) else t.Const(part.span, UNKNOWN, None) for part in offer.beside.parts
        )
        beside = t.Text(offer.beside.span, parts)
    is_new = bool(offer.option.body)
    if offer.beside and not is_new:
        code.error(offer.beside.span, "only a new option, with a block, needs `beside`")
    return t.Offer(node.span, code.option(offer.option), is_new, beside)


def _require_zone(code: CodeChecker, written: s.Expression) -> None:
    routine = code.scope.routine
    this = routine.this
    if not (this and isinstance(this.type, Kind) and this.type.has_designs):
        code.error(written.span, "only a card's own `offer` can say `from`", "here it is active wherever its card lies")
        return
    with code.purely("a hook's condition"):
        contents = code.listed(code.zone(written))
    lies_there = t.Apply(written.span, BOOL, Operator.IN, (code.scope.use(written.span, this), contents))
    routine.guard = patterns.conjunction(routine.span, routine.guard, lies_there)


# ---------------------------------------------------------------- forbid


def _forbid(code: CodeChecker, node: s.Hook, forbid: s.Forbid, effect: Routine) -> t.Forbid:
    routine = code.scope.routine
    code.context.check_early(effect)
    start = menus.shape_of(forbid.label.parts)
    lines = [line for line in menus.lines_of(effect) if menus.begins_with(line.label, start)]
    theirs = zip(*(menus.holes(line.label) for line in lines), strict=False)

    tests = [routine.guard]
    parts: list[str | t.Expression] = []
    with code.purely("a hook's condition"):
        for written in forbid.label.parts:
            if isinstance(written, str):
                parts.append(written)
                continue
            own = Local("", written.span, UNKNOWN)
            tests.append(match_hole(code, written, next(theirs, ()), own))
            code.scope.learn(tests[-1])
            routine.parameters += (own,)
            parts.append(t.use_of(own))
        tests.append(code.expect_if_given(node.pattern.guard, BOOL))
    routine.guard = patterns.conjunction(node.span, *patterns.conjuncts(tests))
    return t.Forbid(node.span, t.Text(forbid.label.span, tuple(parts)), forbid.unless_forced)


def match_hole(
    code: CodeChecker, written: s.Expression, theirs: tuple[t.Expression, ...], own: Local
) -> t.Expression | None:
    """The test that one pair of braces makes. `theirs` is what the effect's own lines have there, if any match."""
    word = written.name if isinstance(written, s.Name) else ""
    if word == "_":
        return None
    is_their_name = any(isinstance(hole, t.Get) and hole.local.name == word for hole in theirs)
    is_new_name = word and (is_their_name or not names.is_taken(code, word)) and not code.scope.peek(word)
    shared = _shared_type(hole.type for hole in theirs)
    if is_new_name or word in code.program.kinds:
        own.type = shared or code.thing
        return patterns.match(code, written, Local(word if is_new_name else "", written.span, own.type), own)
    value = code.check(written, shared)
    own.type = shared or (code.thing if isinstance(value.type, Kind) else value.type)
    return operators.equality(code, t.use_of(own), value, written.span)


def _shared_type(types: Iterable[Type]) -> Type | None:
    """That of the first line, widened to take in each later one that it can."""
    shared = None
    for type_ in types:
        shared = (common(shared, type_) or shared) if shared else type_
    return shared


# ---------------------------------------------------------------- once all the code is known


def check_they_match(context: Context) -> None:
    """After any other error it says nothing, since the line that a hook is about may be the one that was lost."""
    if not context.problems.found:
        for hook in context.menu_hooks:
            _check_it_matches(context, hook)


def _check_it_matches(context: Context, hook: Hook) -> None:
    effect = hook.target
    change = menus.change_of(hook)
    if not menus.menus_of(effect):
        context.error(hook.routine.span, f"`{effect.name}` has no menu", _where_the_menu_is(effect))
    elif isinstance(change, t.Forbid):
        lines = menus.lines_open_to_forbidding(effect, context.menu_hooks)
        if not any(menus.matches(line, change.label) for line in lines):
            _refuse_label(context, effect, change.label, lines)
    elif change and change.is_new:
        _check_one_menu(context, effect, change)
    elif change and not menus.lines_extended(effect, change):
        _refuse_extension(context, effect, change.option.label)


def _where_the_menu_is(effect: Routine) -> str:
    called = [node.routine for node in t.walk(effect) if isinstance(node, t.Call)]
    with_menus = dict.fromkeys(f"`{routine.name}`" for routine in called if menus.menus_of(routine))
    if with_menus:
        return f"name the effect that the menu is written in, such as {either(with_menus)}"
    if any(isinstance(node, t.Choice) for node in t.walk(effect)):
        return "it has a pick: make the list that is picked from a value, and `modify` that"
    return "name the effect that the menu is written in"


def _check_one_menu(context: Context, effect: Routine, offer: t.Offer) -> None:
    joined = menus.menus_joined(effect, offer)
    if len(joined) > 1:
        message = f"this could join any of {len(joined)} menus of `{effect.name}`"
        example = joined[0].options[0].label.span.text
        hint = f"name a line that only one of them has, as in `beside {example}`"
        context.error(offer.beside.span if offer.beside else offer.option.label.span, message, hint)
    elif offer.beside and not joined:
        _refuse_label(context, effect, offer.beside, menus.lines_of(effect))


def _refuse_extension(context: Context, effect: Routine, label: t.Text) -> None:
    lines = menus.lines_of(effect)
    if any(menus.matches(line, label) for line in lines):
        hint = "put an item in the braces of one of its `for` names, or add a block to make a new option"
        context.error(label.span, "this gives that line nothing more to offer", hint)
    else:
        _refuse_label(context, effect, label, lines, "; a new option needs a block")


def _refuse_label(context: Context, effect: Routine, label: t.Text, lines: list[t.Option], advice: str = "") -> None:
    if any(menus.begins_with(line.label, menus.shape_of(label.parts)) for line in lines):
        context.error(label.span, f"what is in these braces is never what that line of `{effect.name}` has there")
        return
    labels = list(dict.fromkeys(line.label.span.text for line in lines))
    hint = did_you_mean(label.span.text, labels) or f"it has {either(labels, 'and')}{advice}"
    context.error(label.span, f"no option of `{effect.name}` begins with these words", hint)
