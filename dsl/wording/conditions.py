"""Conditions as clauses, to follow "if" or "while".

English has no brackets to put a "not" before, so a negation is pushed inwards until it reaches a verb. That is what the
`holds` parameter carries: whether to say that the test holds, or that it does not.
"""

from __future__ import annotations

import re
from functools import partial

from attrs import frozen

from rulebender.dsl.program import INT, Design, FieldRole, Kind, Member, Operator, Primitive, Routine, tree as t
from rulebender.dsl.wording import english, groups, nouns, says_templates, triggers
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import IT, THEM, YOU, Clause, Noun

_THERE = Noun("there")
_DEEPEST_VALUE_OPENED = 2
_MOST_NODES_OPENED = 19


@frozen
class _Comparison:
    """`measured` words it for a quantity, and `counted` for a number of things."""

    measured: str
    counted: str
    opposite: str
    mirrored: str  # the same comparison with its sides swapped


_COMPARISONS = {
    "<": _Comparison("less than {}", "fewer than {}", opposite=">=", mirrored=">"),
    "<=": _Comparison("at most {}", "{} or fewer", opposite=">", mirrored=">="),
    ">": _Comparison("more than {}", "more than {}", opposite="<=", mirrored="<"),
    ">=": _Comparison("at least {}", "{} or more", opposite="<", mirrored="<="),
    "==": _Comparison("{}", "exactly {}", opposite="!=", mirrored="=="),
    "!=": _Comparison("not {}", "other than {}", opposite="==", mirrored="!="),
}
_MEANS_SOME = ((">", 0), (">=", 1), ("!=", 0))
_MEANS_NONE = (("==", 0), ("<", 1), ("<=", 0))


def conjuncts(test: t.Expression | None) -> list[t.Expression]:
    """The tests that must all hold for this one to."""
    if test is None:
        return []
    if not isinstance(test, t.Apply) or test.name is not Operator.AND:
        return [test]
    found = []
    for part in test.arguments:
        found += conjuncts(part)
    return found


def all_of(context: Context, tests: list[t.Expression]) -> str:
    """Tests joined by "and", less those that always hold."""
    in_doubt = [test for test in tests if not context.always_holds(test)] or tests
    if len(in_doubt) == 1:
        return condition(context, in_doubt[0])
    return english.listing([_part_of_chain(context, test, holds=True) for test in in_doubt])


def condition(context: Context, test: t.Expression, holds: bool = True) -> str:
    test = context.resolve(test)
    match test:
        case t.Apply(name=Operator.NOT, arguments=(inner,)):
            return condition(context, inner, not holds)
        case t.Apply(name=Operator.AND | Operator.OR, arguments=parts):
            in_doubt = [part for part in parts if not context.constant(part)] or list(parts)
            return english.listing([_part_of_chain(context, part, holds) for part in in_doubt], _joint(test, holds))
        case t.Apply(name=Operator.IF, arguments=(choice, one, other)):
            first = f"{condition(context, choice)} and {condition(context, one, holds)}"
            return f"{first}, or else {condition(context, other, holds)}"
        case t.Get(local=local) if context.can_expand and (definition := context.definition(local)):
            with context.inside():
                return condition(context, definition, holds)
        case t.Call(routine=routine) if body := _body_to_open(context, routine):
            with context.inside(routine.parameters, test.arguments):
                return condition(context, body, holds)
    return clause(context, test, holds).statement()


def _joint(chain: t.Apply, holds: bool) -> str:
    """Negating a chain swaps its "and" and its "or"."""
    if chain.name is Operator.AND:
        return "and" if holds else "or"
    return "or" if holds else "and"


def _part_of_chain(context: Context, test: t.Expression, holds: bool) -> str:
    """A chain within a chain opens with "either" or "both", which stand for its brackets."""
    text = condition(context, test, holds)
    if isinstance(test, t.Apply) and test.name in (Operator.AND, Operator.OR):
        opening = "either" if _joint(test, holds) == "or" else "both"
        return f"{opening} {text}"
    return text


def _body_to_open(context: Context, routine: Routine) -> t.Expression | None:
    """A value with no `says` is spelt out, unless its name reads as a verb or its definition is long."""
    reads_as_verb = routine.parameters and routine.name.startswith(("is_", "has_", "can_", "was_"))
    if routine.worded.says or reads_as_verb or context.depth > _DEEPEST_VALUE_OPENED:
        return None
    match routine.body:
        case (t.Return(value=body),) if t.size(routine) <= _MOST_NODES_OPENED:
            return body
    return None


# ---------------------------------------------------------------- single tests


def clause(context: Context, test: t.Expression, holds: bool = True) -> Clause:
    """A test with no `and`, `or` or `not` at its top."""
    match test:
        case t.Apply(name=name, arguments=(left, right)) if _compares_sizes(test):
            sign = name if holds else _COMPARISONS[name].opposite
            return _comparison(context, sign, left, right)
        case t.Apply(name=Operator.EQUAL, arguments=(value, t.Const(value=None)) | (t.Const(value=None), value)):
            return _exists(context, value).negated(holds)
        case t.Apply(name=Primitive.ANY | Primitive.ALL, arguments=(t.Query(result=result) as query,)) if result:
            items = groups.filtered(context, query)
            if test.name is Primitive.ALL:
                # They all pass if there is none that fails.
                result = t.Apply(result.span, result.type, Operator.NOT, (result,))
                holds = not holds
            items.restrict(query.local, conjuncts(result))
            return _there_is(items, holds)
        case t.Apply(name=Primitive.ANY, arguments=(items,)):
            return _there_is(groups.group(context, items), holds)
        case t.Apply(name=Operator.EMPTY, arguments=(items,)) if not t.zone_listed(items):
            return _there_is(groups.group(context, items), not holds)
    return _claim(context, test).negated(not holds)


def _claim(context: Context, test: t.Expression) -> Clause:
    """A test that is negated by putting "not" with its verb."""
    noun = partial(nouns.noun, context)
    match test:
        case t.Apply():
            return _applied(context, test)
        case t.IsKind(thing=thing, kind=kind):
            return Clause(noun(thing), "is", f" {english.indefinite(context.called(kind))}")
        case t.During(routine=routine):
            return triggers.under_way(context, routine)
        case t.Call(routine=routine, arguments=arguments):
            said = says_templates.clause(context, routine, arguments)
            return said if said.subject else Clause(YOU, "can", f" {said.infinitive}")
        case t.Choice():
            return _agreement(context, test)
        case t.Read(thing=thing, field=read):
            subject = noun(thing) if thing else Noun("the game")
            return _flag(subject, nouns.keyed(context, test, context.label(read.name)))
        case t.Get(local=local):
            context.vague = True
            return _flag(IT, english.spaced(local.name))
        case t.Const():
            return Clause(Noun("the rules"), "allow", " it", negative=not context.always_holds(test))
    return _unspecified(context)


def _applied(context: Context, test: t.Apply) -> Clause:
    noun = partial(nouns.noun, context)
    words = partial(nouns.words, context)
    match test.name, test.arguments:
        case Operator.SAME_DESIGN, (thing, t.Const(value=Design() as design)):
            return Clause(noun(thing), "is", f" {english.indefinite(context.settings.name(design))}")
        case Operator.EQUAL | Operator.SAME_DESIGN, (left, right):
            return Clause(noun(left), "is", f" {words(right)}")
        case Operator.IN_PLAY, (thing,):
            return Clause(noun(thing), "is", " in play")
        case Operator.IN, (t.Const(value=Member()) as member, items):
            return Clause(noun(items), "includes", f" {words(member)}")
        case Operator.IN, (item, t.Apply(name=Operator.CONTENTS, arguments=(zone,))):
            return Clause(noun(item), "is", f" {groups.within(words(zone))}")
        case Operator.IN, (item, items):
            return Clause(noun(item), "is", f" {groups.group(context, items).one()}")
        case Operator.EMPTY, (t.Apply(name=Operator.CONTENTS, arguments=(zone,)),):
            name = words(zone)
            return Clause(Noun(name, english.is_plural(name)), "is", " empty")
        case Primitive.ADJACENT, (one, other):
            return Clause(noun(one), "is", f" next to {words(other)}")
    return _unspecified(context)


def _unspecified(context: Context) -> Clause:
    context.vague = True
    return Clause(IT, "succeeds")


def _agreement(context: Context, choice: t.Choice) -> Clause:
    question = ""
    if choice.prompt:
        for part in choice.prompt.parts:
            question += part if isinstance(part, str) else nouns.words(context, part)
    proposal = english.uncapital(question).rstrip("?")
    return Clause(nouns.noun(context, choice.player), "agrees", f" to {proposal}")


def _flag(subject: Noun, name: str) -> Clause:
    """A flag's name may bring its own verb, as `has_shield` does. Any other is a state, like `asleep`."""
    verb, space, rest = name.partition(" ")
    if verb in ("is", "has", "can", "was"):
        return Clause(subject, verb, space + rest)
    return Clause(subject, "is", f" {name}")


def _there_is(items: groups.Group, some: bool) -> Clause:
    if some:
        return Clause(_THERE, "is", f" {items.some('at least one', is_one=True)}")
    no = "none" if items.whole or items.owner else "no"
    return Clause(Noun("there", plural=True), "is", f" {items.some(no)}")


def _exists(context: Context, value: t.Expression) -> Clause:
    """That a value is not `none`."""
    value = context.resolve(value)
    if isinstance(value, t.Get):
        if value.local in context.given:
            context.vague = True  # the words that were given do not show whether it is `none`
        if value.local in context.offers:
            return Clause(context.offers[value.local], "does")
        if isinstance(value.type, Kind) and value.local in context.meanings:
            return Clause(_THERE, "is", f" any such {context.called(value.type)}")
    recently_mentioned = context.mentions[-3:]
    if context.identity(value) in recently_mentioned:
        return Clause(_THERE, "is", " one")

    said = nouns.noun(context, value)
    if said.text.startswith("the "):
        return Clause(_THERE, "is", f" {english.indefinite(said.text.removeprefix('the '))}")
    owner_name, apostrophe, owned = said.text.rpartition("'s ")
    if apostrophe:
        return Clause(Noun(owner_name), "has", f" {english.indefinite(owned)}")
    whose, _, owned = said.text.partition(" ")
    for owner in (YOU, IT, THEM):
        if whose == owner.possessive:
            return Clause(owner, "has", f" {english.indefinite(owned)}")
    return Clause(said, "exists")


# ---------------------------------------------------------------- comparisons


def _compares_sizes(test: t.Apply) -> bool:
    if test.name is Operator.EQUAL:
        return test.arguments[0].type is INT
    return test.name in _COMPARISONS


def _comparison(context: Context, sign: str, left: t.Expression, right: t.Expression) -> Clause:
    if context.number(left) is not None and context.number(right) is None:
        return _comparison(context, _COMPARISONS[sign].mirrored, right, left)

    left = context.resolve(left)
    number = context.number(right)
    if number is not None:
        bound = _Bound(sign, number)
        match left:
            case t.Apply(name=Primitive.COUNT, arguments=(items,)):
                return _count_within(groups.group(context, items), bound)
            case t.Read(thing=thing, field=read) if thing and read.role is FieldRole.VAR:
                owner = nouns.noun(context, thing)
                return _counters_within(owner, context.label(read.name), nouns.key_words(context, left), bound)
            case t.Call() if bound.means_some or bound.means_none:
                return _value_within(nouns.noun(context, left), bound)
    subject = nouns.noun(context, left)
    return Clause(subject, "is", f" {_COMPARISONS[sign].measured.format(nouns.words(context, right))}")


@frozen
class _Bound:
    """The right-hand part of a comparison with a known number, such as `>= 2`."""

    sign: str
    number: int

    @property
    def means_some(self) -> bool:
        return (self.sign, self.number) in _MEANS_SOME

    @property
    def means_none(self) -> bool:
        return (self.sign, self.number) in _MEANS_NONE

    @property
    def counted(self) -> str:
        return _COMPARISONS[self.sign].counted.format(self.number)

    @property
    def takes_singular(self) -> bool:
        """It is "more than 1 card", but "1 or more cards"."""
        return self.number == 1 and self.counted.endswith("1")


def _count_within(items: groups.Group, bound: _Bound) -> Clause:
    """Of a list: "you have 2 or more cards in your hand"."""
    if bound.means_some or bound.means_none:
        return _there_is(items, bound.means_some)
    subject = Noun("there", plural=not bound.takes_singular)
    verb = "is"
    for owner in (YOU, THEM):
        if items.bare_place.startswith(f"{owner.possessive} ") and "'s " not in items.place:
            subject = owner
            verb = "has"
    return Clause(subject, verb, f" {items.some(bound.counted, bound.takes_singular)}")


def _counters_within(owner: Noun, name: str, key_words: tuple[str, str], bound: _Bound) -> Clause:
    """Of a field: "it has 2 or more wounds"."""
    before, after = key_words
    if bound.means_some or bound.means_none:
        return Clause(owner, "has", f" any {before}{name}{after}", negative=bound.means_none)
    amount = bound.counted
    if not english.is_plural(name):
        amount = amount.replace("fewer", "less")
    unit = english.singular(name) if bound.takes_singular else name
    return Clause(owner, "has", f" {amount} {before}{unit}{after}")


def _value_within(measured: Noun, bound: _Bound) -> Clause:
    """Of a value that is tested for some or none: "there is no damage on it"."""
    match = re.match(r"the (?P<is_count>number of )?(?P<what>\w+ (?:on|in) .*)", measured.text)
    if not match:
        return Clause(measured, "is", f" {_COMPARISONS[bound.sign].measured.format(bound.number)}")
    there = Noun("there", plural=bool(match["is_count"]))
    if bound.means_none:
        return Clause(there, "is", f" no {match['what']}")
    return Clause(there, "is", f" {match['what']}")
