"""A hook's brackets and condition, shared out between the nouns of its trigger and an "if" that follows.

The checker has made one guard of the whole pattern. Read out, `after play(card: Spell) if card.cost > 2` would be "when
a card is played, if it is a Spell and its cost is more than 2". So each test that a noun can carry is moved into that
noun ("when a Spell is played"), and only the others are left for the "if".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from attrs import define

from rulebender.dsl.program import INT, Design, FieldRole, Hook, Kind, Local, Operator, Role, Timing, tree as t
from rulebender.dsl.wording import comparisons, conditions, groups, holdings, keywords, narrowing, nouns, stocks
from rulebender.dsl.wording.context import ANY_AMOUNT, THAT_AMOUNT, Context
from rulebender.dsl.wording.ledger import GAP
from rulebender.dsl.wording.rewriting import count_uses, substituted
from rulebender.dsl.wording.says_shapes import MARK
from rulebender.dsl.wording.says_templates import SaysTemplate
from rulebender.dsl.wording.sentence_parts import THEM, THIS, YOU, Noun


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
            is_said = self.template.says_you and self.context.means(t.use_of(own), YOU)
            is_said |= self.template.mentions(declared) or self.template.speaks_of_you(declared)
            if own in self.narrowed and not is_said:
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
    worded = hook.target.worded
    template = SaysTemplate(context, worded)
    if not template.is_usable(hook.routine.span):
        template.text = GAP
    context.ledger.quoted.add(worded)
    pairs = zip(worded.parameters, parameters, strict=False)
    unnamed = {own: said for said, own in pairs if not template.mentions(said) and not template.speaks_of_you(said)}
    guard = conditions.tests_in(context, hook.routine.guard)
    tests = [test for test in guard if not _goes_unsaid(context, test, set(parameters) - set(unnamed))]
    narrowed = []
    for index, local in enumerate(parameters):
        is_last = index < len(worded.parameters) and template.ends_with(worded.parameters[index])
        left = _describe(context, hook, local, tests, local not in unnamed, is_last)
        if len(left) < len(tests):
            narrowed.append(local)
        tests = left
    tests = _without_all_of_it(context, hook, template, tests)
    _find_reader(context, hook, narrowed, tests)
    for own, declared in unnamed.items():
        is_used = own not in narrowed and count_uses(own, (tuple(tests), hook.routine.body))
        owns_the_phase = worded.role is Role.PHASE and own is parameters[0] and own.type is not INT
        has_words = owns_the_phase or context.meanings[own] == YOU
        is_taken_for_you = context.is_player(own.type) and template.says_you and not context.means(t.use_of(own), YOU)
        if (is_taken_for_you or (is_used and not has_words)) and template.text != GAP:
            context.ledger.doubt(template.lacking(declared, hook.routine.span))
    for hole, role in template.roles().items():
        if isinstance(hole, t.Get) and hole.local in worded.parameters:
            context.roles[parameters[worded.parameters.index(hole.local)]] = role

    with context.inside(worded.parameters, tuple(map(t.use_of, parameters[: len(worded.parameters)]))):
        if hook.timing is not Timing.INSTEAD:  # the reminder would tell of the very thing that does not happen
            keywords.remind_of_call(context, worded, is_hooked=True)
        yield Pattern(context, hook, template, tests, narrowed)

    # The hook's body points back at the trigger, even at a parameter that the trigger did not mention.
    for local in parameters:
        if context.meanings[local] is ANY_AMOUNT:
            context.meanings[local] = THAT_AMOUNT
        elif callable(context.meanings[local]):
            context.meanings[local] = context.that(local.type)


def _describe(
    context: Context, hook: Hook, local: Local, tests: list[t.Expression], is_named: bool, is_last: bool
) -> list[t.Expression]:
    """Gives a parameter its meaning, and returns the tests which that meaning does not express."""
    for test in tests:
        if required := _required_value(test, local, hook.routine.parameters):
            context.ledger.note(test)
            context.meanings[local] = required
            if hook in context.program.hooks and design_named(required) is context.design is not None:
                context.ledger.cover(test)
                context.meanings[local] = THIS
            return [other for other in tests if other is not test]
    if local.type is INT:
        context.meanings[local] = ANY_AMOUNT
        for test in tests:
            if is_named and (bound := comparisons.bound_on(context, local, test)):
                context.bounds[local] = bound
                return [other for other in tests if other is not test]
        return tests
    matched = groups.Group(context, groups.member_type(local.type), has_moved=hook.timing is Timing.AFTER)
    context.meanings[local] = partial(_introduce, matched, local, hook)
    left = narrowing.absorb(matched, local, tests)
    if not is_named:
        return left

    # "Heroes whose might is 1 cannot fight" leaves no doubt that it goes by each one's own might.
    others = [other for other in hook.routine.parameters if other is not local]
    own = [test for test in left if count_uses(local, test) and not any(count_uses(other, test) for other in others)]
    if hook.timing is not Timing.MODIFY:
        own = [test for test in own if is_last and _describes(context, test)]
    narrowing.restrict(matched, local, own)
    return [test for test in left if test not in own]


def _without_all_of_it(
    context: Context, hook: Hook, template: SaysTemplate, tests: list[t.Expression]
) -> list[t.Expression]:
    """The tests, less one that the amount is the whole stock: "if all of your troops would be removed"."""
    stock = stocks.spent_by(context, template.routine)
    if not stock or f"{MARK} of " not in template.text or hook.timing is Timing.AFTER:
        return tests
    own = dict(zip(template.routine.parameters, map(t.use_of, hook.routine.parameters), strict=False))
    whole = context.identity(substituted(stock, own))
    for test in tests:
        match test:
            case t.Apply(name=Operator.AT_LEAST, arguments=(t.Get(local=local), limit)):
                is_open = context.meanings.get(local) is ANY_AMOUNT and local not in context.bounds
                if is_open and context.identity(limit) == whole:
                    context.ledger.cover(test)
                    context.bounds[local] = "all"
                    return [other for other in tests if other is not test]
    return tests


def _describes(context: Context, test: t.Expression) -> bool:
    """Whether a test reads well straight after the noun that ends a trigger: "a Region that you control"."""
    match test:
        case t.Call(routine=routine):
            return bool(routine.worded.says) and routine.role is Role.VALUE
        case t.Apply(arguments=(t.Read(thing=t.Get(), field=read), t.Const())) if read.role is FieldRole.PRINTED:
            return read.type is INT
        case t.Apply(arguments=(left, t.Const())):
            return bool(holdings.holding(context, left))
    return False


def _find_reader(context: Context, hook: Hook, narrowed: list[Local], tests: list[t.Expression]) -> None:
    """A card's own cost or worth for a player is read by that player, who is therefore "you"."""
    routine = hook.routine
    if hook.timing is not Timing.MODIFY or not any(context.means(t.use_of(own), THIS) for own in routine.parameters):
        return
    code = (tuple(tests), routine.body)
    players = [own for own in routine.parameters if context.is_player(own.type)]
    if len(players) != 1 or players[0] in narrowed or (routine.you and count_uses(routine.you, code)):
        return
    if count_uses(players[0], code):
        context.meanings[players[0]] = YOU


def design_named(value: t.Expression) -> Design | None:
    """The design of `"Scout"` or of `the "Scout"`."""
    match value:
        case t.Const(value=Design() as design):
            return design
        case t.Apply(name=Operator.THE, arguments=(named,)):
            return design_named(named)
    return None


def _introduce(matched: groups.Group, local: Local, hook: Hook) -> Noun:
    """The words for a parameter's first mention. This also sets the words for its later ones."""
    context = matched.context
    is_list = matched.type is not local.type and not isinstance(local.type, Kind)
    if is_list:
        return Noun(matched.several(), plural=True)
    if hook.timing is not Timing.MODIFY:
        context.introduce(local, context.that(matched.type))
        return Noun(matched.one())

    # A modifier is a fact about all that it matches: "Attacks cost 1 less", "each player has +1 luck".
    if context.is_player(local.type):
        context.meanings[local] = context.that(local.type)
        return Noun(matched.one("each"))
    if re.search(r"\ban? \w+ (of|in|at|on|from) $", context.words_before):  # "a share of any Company"
        context.meanings[local] = context.that(matched.type)
        return Noun(matched.one("any"))
    context.meanings[local] = THEM
    return Noun(matched.several(), plural=True)


def _required_value(test: t.Expression, local: Local, parameters: tuple[Local, ...]) -> t.Expression | None:
    """What the parameter must be, if the test says so in terms of nothing else that was passed."""
    match test:
        case t.Apply(name=Operator.EQUAL | Operator.SAME_DESIGN, arguments=(left, right)) if t.is_use_of(local, left):
            if not any(isinstance(node, t.Get) and node.local in parameters for node in t.walk(right)):
                return right
    return None


def _goes_unsaid(context: Context, test: t.Expression, named: set[Local]) -> bool:
    match test:
        case t.Apply(name=Operator.GREATER, arguments=(t.Get(local=local), t.Const(value=0))) if local in named:
            context.ledger.cover(test)
            return True  # "when you draw cards" already means more than none
    return context.always_holds(test)
