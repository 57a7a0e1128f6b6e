"""A hook's brackets and condition, shared out between the nouns of its trigger and an "if" that follows.

The checker has made one guard of the whole pattern. Read out, `after play(card: Spell) if card.cost > 2` would be "when
a card is played, if it is a Spell and its cost is more than 2". So each test that a noun can carry is moved into that
noun ("when a Spell is played"), and only the others are left for the "if".
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from attrs import define

from rulebender.dsl.program import INT, Hook, Kind, Local, Operator, Timing, tree as t
from rulebender.dsl.wording import conditions, english, groups, nouns
from rulebender.dsl.wording.context import ANY_AMOUNT, THAT_AMOUNT, Context
from rulebender.dsl.wording.english import Noun
from rulebender.dsl.wording.says_templates import SaysTemplate


@define
class Pattern:
    """`template` is the `says` of what is hooked.

    `tests` are what the nouns cannot say. `narrowed` are the parameters that must match something.
    """

    context: Context
    hook: Hook
    template: SaysTemplate
    tests: list[t.Expression]
    narrowed: list[Local]

    def unmentioned(self) -> str:
        """Words for the parameters that matter here, but that the `says` leaves out."""
        text = ""
        for declared, own in zip(self.template.routine.parameters, self.hook.routine.parameters, strict=False):
            if own in self.narrowed and not self.template.mentions(declared):
                joint = "for" if self.context.is_player(own.type) else "with"
                text += f" {joint} {nouns.words(self.context, t.use_of(own))}"
        return text

    def condition(self) -> str:
        return conditions.all_of(self.context, self.tests)


@contextmanager
def matching(context: Context, hook: Hook) -> Iterator[Pattern]:
    """Within this, the `says` of what is hooked speaks of what the hook matches: "an Attack"."""
    context.adopt(hook.routine)
    parameters = hook.routine.parameters
    guard = conditions.conjuncts(hook.routine.guard)
    tests = [test for test in guard if not _goes_unsaid(context, test, parameters)]
    narrowed = []
    for local in parameters:
        left = _describe(context, hook, local, tests)
        if len(left) < len(tests):
            narrowed.append(local)
        tests = left

    worded = hook.target.worded
    with context.inside(worded.parameters, tuple(map(t.use_of, parameters[: len(worded.parameters)]))):
        yield Pattern(context, hook, SaysTemplate(context, worded), tests, narrowed)

    # The hook's body points back at the trigger, even at a parameter that the trigger did not mention.
    for local in parameters:
        if context.meanings[local] is ANY_AMOUNT:
            context.meanings[local] = THAT_AMOUNT
        elif callable(context.meanings[local]):
            context.meanings[local] = context.that(local.type)


def _describe(context: Context, hook: Hook, local: Local, tests: list[t.Expression]) -> list[t.Expression]:
    """Gives a parameter its meaning, and returns the tests which that meaning does not express."""
    for test in tests:
        if required := _required_value(test, local, hook.routine.parameters):
            context.meanings[local] = required
            return [other for other in tests if other is not test]
    if local.type is INT:
        context.meanings[local] = ANY_AMOUNT
        return tests
    matched = groups.Group(context, groups.member_type(local.type))
    context.meanings[local] = partial(_introduce, matched, local, hook)
    return matched.absorb(local, tests)


def _introduce(matched: groups.Group, local: Local, hook: Hook) -> Noun:
    """The words for a parameter's first mention. This also sets the words for its later ones."""
    context = matched.context
    is_list = matched.type is not local.type and not isinstance(local.type, Kind)
    if is_list:
        return Noun(matched.several(), plural=True)
    if hook.timing is not Timing.MODIFY:
        context.meanings[local] = context.that(matched.type)
        return Noun(matched.one())

    # A modifier is a fact about all that it matches: "Attacks cost 1 less", "each player has +1 luck".
    if context.is_player(local.type):
        context.meanings[local] = context.that(local.type)
        return Noun(matched.one("each"))
    context.meanings[local] = english.THEM
    return Noun(matched.several(), plural=True)


def _required_value(test: t.Expression, local: Local, parameters: tuple[Local, ...]) -> t.Expression | None:
    """What the parameter must be, if the test says so in terms of nothing else that was passed."""
    match test:
        case t.Apply(name=Operator.EQUAL | Operator.SAME_DESIGN, arguments=(left, right)) if t.is_use_of(local, left):
            if not any(isinstance(node, t.Get) and node.local in parameters for node in t.walk(right)):
                return right
    return None


def _goes_unsaid(context: Context, test: t.Expression, parameters: tuple[Local, ...]) -> bool:
    match test:
        case t.Apply(name=Operator.GREATER, arguments=(t.Get(local=local), t.Const(value=0))):
            return local in parameters  # "when you draw cards" already means more than none
    return context.always_holds(test)
