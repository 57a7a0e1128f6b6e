"""Conditions as clauses, to follow "if" or "while".

English has no brackets to put a "not" before, so a negation is pushed inwards until it reaches a verb. That is what the
`holds` parameter carries: whether to say that the test holds, or that it does not.
"""

from __future__ import annotations

import re
from functools import partial

from attrs import evolve, frozen

from rulebender.dsl.program import INT, Design, FieldRole, Kind, Local, Member, Operator, Primitive, Role, tree as t
from rulebender.dsl.wording import amounts, english, groups, nouns, results, rewriting, says_templates, triggers
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import IT, THEM, YOU, Clause, Noun
from rulebender.dsl.wording.ledger import GAP

_THERE = Noun("there")
_DEEPEST = 12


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


def tests_in(context: Context, test: t.Expression | None) -> list[t.Expression]:
    """As `conjuncts`, looking also into the values that stand for their definitions."""
    found = []
    for part in map(context.resolve, conjuncts(test)):
        is_chain = isinstance(part, t.Apply) and part.name is Operator.AND
        found += tests_in(context, part) if is_chain else [part]
    return found


def bound_on(context: Context, local: Local, test: t.Expression) -> str:
    """The words for a test such as `amount >= 2`, to stand in the number's place: "2 or more"."""
    match test:
        case t.Apply(name=name, arguments=(left, right)) if name in _COMPARISONS and t.is_use_of(local, left):
            number = context.number(right)
            if number is not None:
                context.ledger.note(test)
                return _Bound(name, number).counted
    return ""


def all_of(context: Context, tests: list[t.Expression]) -> str:
    """Tests joined by "and", less those that always hold."""
    in_doubt = [test for test in tests if not context.always_holds(test)] or tests
    if len(in_doubt) == 1:
        return condition(context, in_doubt[0])
    return english.listing([part_of_chain(context, test) for test in in_doubt])


def condition(context: Context, test: t.Expression, holds: bool = True) -> str:
    test = context.resolve(test)
    context.ledger.note(test)
    match test:
        case t.Apply(name=Operator.NOT, arguments=(inner,)):
            return condition(context, inner, not holds)
        case t.Apply(name=Operator.AND | Operator.OR, arguments=parts):
            in_doubt = [part for part in parts if not context.constant(part)] or list(parts)
            return english.listing([part_of_chain(context, part, holds) for part in in_doubt], _joint(test, holds))
        case t.Apply(name=Operator.IF, arguments=(choice, one, other)):
            first = f"{part_of_chain(context, choice)} and {part_of_chain(context, one, holds)}"
            second = f"{part_of_chain(context, choice, holds=False)} and {part_of_chain(context, other, holds)}"
            return f"either {first}, or else {second}"
        case t.Get(local=local) if context.can_expand and (definition := context.definition(local)):
            with context.inside():
                return condition(context, definition, holds)
        case t.Get(local=local) if local in context.outcomes:
            return says_templates.claim(nouns.words(context, test), holds)
    return clause(context, test, holds).statement()


def _joint(chain: t.Apply, holds: bool) -> str:
    """Negating a chain swaps its "and" and its "or"."""
    if chain.name is Operator.AND:
        return "and" if holds else "or"
    return "or" if holds else "and"


def part_of_chain(context: Context, test: t.Expression, holds: bool = True) -> str:
    """A chain within a chain opens with "either" or "both", which stand for its brackets."""
    text = condition(context, test, holds)
    for _ in range(_DEEPEST):
        test = context.resolve(test)
        if isinstance(test, t.Get) and (definition := context.definition(test.local)):
            test = definition
        elif isinstance(test, t.Apply) and test.name is Operator.NOT:
            test = test.arguments[0]
            holds = not holds
        else:
            break
    if isinstance(test, t.Apply) and test.name in (Operator.AND, Operator.OR):
        opening = "either" if _joint(test, holds) == "or" else "both"
        return f"{opening} {text}"
    return text


# ---------------------------------------------------------------- single tests


def clause(context: Context, test: t.Expression, holds: bool = True) -> Clause:
    """A test with no `and`, `or` or `not` at its top."""
    context.ledger.note(test)
    match test:
        case t.Apply(name=name, arguments=(left, right)) if _compares_sizes(test):
            sign = name if holds else _COMPARISONS[name].opposite
            return _comparison(context, sign, left, right)
        case t.Apply(name=Operator.EQUAL, arguments=(value, t.Const(value=None)) | (t.Const(value=None), value)):
            context.ledger.note(*test.arguments)
            return _exists(context, value, is_denied=holds).negated(holds)
        case t.Apply(name=Primitive.ALL, arguments=(t.Query() as query,)) if holds and _is_about_each(context, query):
            assert query.result
            context.meanings[query.local] = partial(groups.each_of, context, query)
            return clause(context, context.resolve(query.result))
        case t.Apply(name=Primitive.ANY | Primitive.ALL, arguments=(t.Query(result=result) as query,)) if result:
            items = groups.filtered(context, query)
            if test.name is Primitive.ALL:
                # They all pass if there is none that fails.
                result = rewriting.negation(result)
                holds = not holds
            items.restrict(query.local, tests_in(context, result))
            return _there_is(items, holds)
        case t.Apply(name=Primitive.ANY, arguments=(items,)):
            return _there_is(groups.group(context, items), holds)
        case t.Apply(name=Operator.EMPTY, arguments=(items,)) if not t.zone_listed(items):
            return _there_is(groups.group(context, items), not holds)
    return _claim(context, test).negated(not holds)


def _is_about_each(context: Context, query: t.Query) -> bool:
    """Whether its test is one plain claim, in which "each card" can stand."""
    if not query.result or rewriting.count_uses(query.local, query.result) != 1:
        return False
    match context.resolve(query.result):
        case t.Apply(name=Operator.AT_LEAST | Operator.GREATER | Operator.AT_MOST, arguments=(t.Read(), t.Const())):
            return True
        case t.Read():
            return True
    return False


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
        case t.Call():
            return _called(context, test)
        case t.Choice():
            return _agreement(context, test)
        case t.Read(thing=thing, field=read):
            return flag(noun(thing) if thing else None, nouns.keyed(context, test, context.label(read.name)))
        case t.Get(local=local) if local in context.offers:
            return Clause(context.offers[local], "does")
        case t.Const():
            return Clause(Noun("the rules"), "allow", " it", negative=not context.always_holds(test))
    return _unspecified(context, test)


def _called(context: Context, call: t.Call) -> Clause:
    routine = call.routine
    is_effect = routine.role is not Role.VALUE
    if is_effect and not results.is_a_claim(context, routine) and not results.tells_if_done(routine):
        return Clause(results.unknown(context, call), "is", " so")
    said = says_templates.clause(context, call)
    if said.subject:
        return said
    if is_effect:
        return Clause(YOU, english.third_person(said.verb), said.rest)
    return Clause(YOU, "can", f" {said.infinitive}")


def _applied(context: Context, test: t.Apply) -> Clause:
    noun = partial(nouns.noun, context)
    words = partial(nouns.words, context)
    match test.name, test.arguments:
        case Operator.SAME_DESIGN, (thing, t.Const(value=Design() as design) as named):
            context.ledger.note(named)
            return Clause(noun(thing), "is", f" {english.indefinite(context.settings.name(design))}")
        case Operator.SAME_DESIGN, (left, right) if not context.constant(right):
            return Clause(noun(left), "is", f" a copy of {words(right)}")
        case Operator.EQUAL, (t.Read() | t.Call() as left, t.Read() | t.Call() as right) if _are_alike(left, right):
            return Clause(noun(left), "is", f" the same as {words(right)}")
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
    return _unspecified(context, test)


def _are_alike(left: t.Read | t.Call, right: t.Read | t.Call) -> bool:
    """Whether they are the same field or value of two things."""
    if isinstance(left, t.Read):
        return isinstance(right, t.Read) and left.field is right.field
    return isinstance(right, t.Call) and left.routine is right.routine


def _unspecified(context: Context, test: t.Expression) -> Clause:
    context.doubt(test.span, "no words were found for this condition", "name it in a value with a `says`")
    return Clause(Noun(GAP), "is", " so")


def _agreement(context: Context, choice: t.Choice) -> Clause:
    question = ""
    if choice.prompt:
        for part in choice.prompt.parts:
            question += part if isinstance(part, str) else nouns.words(context, part)
    proposal = english.uncapital(question).rstrip("?")
    return Clause(nouns.noun(context, choice.player), "agrees", f" to {proposal}")


def flag(subject: Noun | None, name: str) -> Clause:
    """That a flag is set: "it is asleep", "it has shield", or of the game itself, "it is night"."""
    verb, space, rest = name.partition(" ")
    is_state = english.is_adjective(name)
    if not subject and not is_state and verb not in ("has", "can", "was"):
        return Clause(IT, "is", f" {name.removeprefix('is ')}")
    subject = subject or Noun("the game")
    if verb in ("is", "has", "can", "was", "must"):
        return Clause(subject, verb, space + rest)
    if is_state and rest and not re.match(rf"({english.PREPOSITIONS}|down)\b", rest) and verb.endswith("ed"):
        return Clause(subject, "has", f" {name}")  # "it has attacked this turn"
    return Clause(subject, "is" if is_state else "has", f" {name}")


def _there_is(items: groups.Group, some: bool) -> Clause:
    if some:
        return Clause(_THERE, "is", f" {items.some('at least one', is_one=True)}")
    no = "none" if items.whole or items.owner else "no"
    return Clause(Noun("there", plural=True), "is", f" {items.some(no)}")


def _exists(context: Context, value: t.Expression, is_denied: bool) -> Clause:
    """That a value is not `none`."""
    value = context.resolve(value)
    if isinstance(value, t.Get):
        meaning = context.meanings.get(value.local)
        if value.local in context.given:
            context.doubt(value.span, "the words that were given do not show whether this is `none`")
        if value.local in context.offers:
            had_no_choice = is_denied and value.local not in context.may_be_declined
            return Clause(context.offers[value.local], "can" if had_no_choice else "does")
        if isinstance(meaning, Noun) and meaning.text.startswith("the chosen "):
            return Clause(Noun(english.indefinite(context.called(value.type))), "was", " chosen")
        if isinstance(meaning, Noun) and isinstance(value.type, Kind):
            return Clause(_THERE, "is", f" any such {context.called(value.type)}")
    if context.identity(value) in context.mentions[-3:]:
        context.ledger.cover(value)
        return Clause(_THERE, "is", " one")

    said = nouns.noun(context, value)
    if said.text.startswith(("a ", "an ")):
        return Clause(_THERE, "is", f" {said.text}")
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
                context.ledger.note(left)
                return _count_within(groups.group(context, items), bound)
            case t.Read(thing=thing, field=read) if thing and read.role is FieldRole.VAR:
                context.ledger.note(left)
                owner = nouns.noun(context, thing)
                may_be_negative = context.is_player(thing.type) and not read.bounds
                bound = evolve(bound, is_literal=may_be_negative and sign in ("<", "<="))
                return _counters_within(owner, context.label(read.name), nouns.key_words(context, left), bound)
            case t.Call() if bound.means_some or bound.means_none:
                return _value_within(nouns.noun(context, left), bound)
    subject = nouns.noun(context, left)
    has_than = "than" in _COMPARISONS[sign].measured
    other = nouns.words(context, right) if has_than else amounts.in_full(context, right)
    return Clause(subject, "is", f" {_COMPARISONS[sign].measured.format(other)}")


@frozen
class _Bound:
    """The right-hand part of a comparison with a known number, such as `>= 2`."""

    sign: str
    number: int
    is_literal: bool = False  # whether "0 or less" must not become "none"

    @property
    def means_some(self) -> bool:
        return (self.sign, self.number) in _MEANS_SOME

    @property
    def means_none(self) -> bool:
        return (self.sign, self.number) in _MEANS_NONE and not self.is_literal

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
