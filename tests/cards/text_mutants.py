"""Small changes to a card's code, each made in place and then undone."""

from contextlib import contextmanager

import attrs
from attrs import evolve, frozen

from rulebender.dsl.program import (
    BOOL,
    INT,
    Assignment,
    ChoiceForm,
    Design,
    Member,
    Operation,
    Operator,
    Outcome,
    Param,
    Primitive,
    Ranking,
    Timing,
    Until,
    tree as t,
)
from rulebender.dsl.wording.card_text import abilities_of, hooks_of
from rulebender.dsl.wording.outside_rules import outside_rules_of
from rulebender.dsl.wording.vocabulary import vocabulary_of

PAIRS = [
    (Operator.ADD, Operator.SUBTRACT),
    (Operator.MULTIPLY, Operator.DIVIDE),
    (Operator.LESS, Operator.AT_MOST),
    (Operator.GREATER, Operator.AT_LEAST),
    (Operator.AND, Operator.OR),
    (Operator.TOP, Operator.BOTTOM),
    (Primitive.FIRST, Primitive.LAST),
    (Primitive.MIN, Primitive.MAX),
    (Primitive.ANY, Primitive.ALL),
    (Assignment.ADD, Assignment.SUBTRACT),
    (ChoiceForm.ONE, ChoiceForm.MAY),
    (ChoiceForm.EXACTLY, ChoiceForm.UP_TO),
    (Ranking.LOWEST, Ranking.HIGHEST),
    (Outcome.WON, Outcome.LOST),
    (Timing.BEFORE, Timing.AFTER),
    (Operation.ADD, Operation.SUBTRACT),
    (Operation.AT_LEAST, Operation.AT_MOST),
    (Operation.SET_TO, Operation.MULTIPLY_BY),
    (Until.END, Until.END_NEXT),
]
OPPOSITES = {(type(one), one): other for pair in PAIRS for one, other in (pair, pair[::-1])}


@frozen
class Mutant:
    """It gives one attribute of a node, routine or hook another value."""

    owner: object
    attribute: str
    value: object
    description: str

    @contextmanager
    def planted(self):
        old = getattr(self.owner, self.attribute)
        object.__setattr__(self.owner, self.attribute, self.value)
        outside_rules_of.cache_clear()
        try:
            yield
        finally:
            outside_rules_of.cache_clear()
            object.__setattr__(self.owner, self.attribute, old)


def mutants_of(design, program):
    """Of its abilities and hooks, the hooks at the margin that are about it, and what they call with no `says`."""
    outside = outside_rules_of(program).get(design)
    hooks = [*hooks_of(design), *(outside.hooks if outside else ())]
    routines = [ability.code for ability in abilities_of(design)] + [hook.routine for hook in hooks]
    for hook in hooks:
        yield from _of_tags(hook, hook.routine.span)
    for routine in routines:  # the list grows as calls are found
        called = (node.routine for node in t.walk(routine) if isinstance(node, t.Call))
        routines += [one for one in dict.fromkeys(called) if one not in routines and _is_part_of_card(one, program)]
        yield from _of_routine(routine, program)


def _is_part_of_card(routine, program):
    """A `says` is taken at its word, and so is a term of the game."""
    return not (routine.worded.says or routine.built_in or vocabulary_of(program).is_term(routine))


def _of_routine(routine, program):
    if routine.guard:
        yield Mutant(routine, "guard", None, f"the guard of `{_line(routine.span)}` dropped")
    yield from _of_parts(routine, ("guard", "body"), program)


def _of_parts(owner, attributes, program):
    for attribute in attributes:
        for changed, description in _changes(getattr(owner, attribute), program):
            yield Mutant(owner, attribute, changed, description)
    for node in t.parts_of(owner) if not isinstance(owner, t.Lasting) else ():
        yield from _of_node(node, program)


def _of_node(node, program):
    if isinstance(node, t.Text | t.Const) or _only_logs(node):
        return
    yield from _of_tags(node, node.span)
    if isinstance(node, t.Lasting):
        for hook in node.hooks:
            yield from _of_tags(hook, hook.routine.span)
            yield from _of_routine(hook.routine, program)
        if node.afterwards:
            yield from _of_routine(node.afterwards, program)
        return
    attributes = [name for name in attrs.fields_dict(type(node)) if name != "target"]
    yield from _of_parts(node, attributes, program)


def _of_tags(owner, span):
    for name in attrs.fields_dict(type(owner)):
        value = getattr(owner, name)
        if isinstance(value, str) and (other := OPPOSITES.get((type(value), value))):
            if _can_take(owner, other):
                yield Mutant(owner, name, other, f"`{value}` made `{other}` in `{_line(span)}`")
        elif name in ("secret", "unless_forced") and _can_take(owner, name):
            yield Mutant(owner, name, not value, f"`{name}` flipped in `{_line(span)}`")
    if isinstance(owner, t.Lasting) and any(hook.timing is Timing.AFTER for hook in owner.hooks):
        yield Mutant(owner, "once", not owner.once, f"`once` flipped in `{_line(span)}`")
    for name in ("where", "position", "guard"):
        if isinstance(owner, t.Node) and getattr(owner, name, None):
            yield Mutant(owner, name, None, f"the `{name}` of `{_line(span)}` dropped")


def _can_take(owner, tag):
    """Whether a script could have it there."""
    match tag:
        case "secret":
            return owner.form not in (ChoiceForm.AGREE, ChoiceForm.ORDER)
        case Operation.MULTIPLY_BY:
            return owner.target.result is INT
        case Primitive.ALL:
            return owner.arguments[0].type.item is BOOL
    return True


def _changes(part, program):
    """Other values for an attribute, which is a node or holds some."""
    if isinstance(part, t.Expr):
        for other, how in _other_expressions(part, program):
            yield other, f"`{_line(part.span)}` {how}"
    if not isinstance(part, tuple):
        return
    for index, item in enumerate(part):
        before, after = part[:index], part[index + 1 :]
        for other, description in _changes(item, program):
            yield (*before, other, *after), description
        if (isinstance(item, t.Option) and len(part) > 1) or _can_be_dropped(item):
            yield (*before, *after), f"`{_line(item.span)}` dropped"
        if after and _can_be_dropped(item) and _can_be_dropped(after[0]) and item.span.text != after[0].span.text:
            yield (*before, after[0], item, *after[1:]), f"`{_line(item.span)}` put after the next line"


def _can_be_dropped(node):
    if isinstance(node, t.Return):
        return node.value is None
    return isinstance(node, t.Statement) and not isinstance(node, t.Let | t.Offer | t.Forbid) and not _only_logs(node)


def _only_logs(node):
    if isinstance(node, t.If) and not t.has_effects(node):
        lines = [line for block in t.blocks_in(node) for line in block]
        return all(map(_only_logs, lines))
    return isinstance(node, t.Log | t.Fail)


def _other_expressions(node, program):
    span = node.span
    if node.type is BOOL:
        yield t.Apply(span, BOOL, Operator.NOT, (node,)), "negated"
    if node.type is program.kinds["Player"] and not isinstance(node, t.Const):
        yield t.Apply(span, node.type, Primitive.NEXT, (node,)), "made the next player"
    match node:
        case t.Const(value=int(number) | Param(default=int(number))) if node.type is INT:
            yield evolve(node, value=number + 1), "made one greater"
        case t.Const(value=Member() as member):
            members = list(member.enum.members.values())
            yield evolve(node, value=members[member.number % len(members)]), "made another member"
        case t.Const(value=Design() as design) if design.name:
            alike = (other for other in program.designs.values() if other.kind.named is design.kind.named)
            if other := next((other for other in alike if other is not design), None):
                yield evolve(node, value=other), "made another card"
        case t.Apply(name=Operator.AND | Operator.OR, arguments=parts):
            for index in range(len(parts)):
                rest = parts[:index] + parts[index + 1 :]
                yield evolve(node, arguments=rest) if len(rest) > 1 else rest[0], f"without part {index + 1}"


def _line(span):
    return span.text.partition("\n")[0]
