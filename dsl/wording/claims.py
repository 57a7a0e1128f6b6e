"""A single test as a clause, which can then be denied: "it is in play", "there are no Heroes"."""

from __future__ import annotations

import re
from functools import partial

from rulebender.dsl.program import Design, Enum, FieldRole, Kind, Member, Operator, Primitive, Role, tree as t
from rulebender.dsl.wording import (
    comparisons,
    conditions,
    english,
    field_nouns,
    groups,
    lists,
    narrowing,
    nouns,
    picks,
    positions,
    results,
    rewriting,
    says_calls,
    says_templates,
    triggers,
    zones,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP, MOVE_IT
from rulebender.dsl.wording.sentence_parts import IT, THEM, YOU, Clause, Noun

_THERE = Noun("there")
_FLAG_VERBS = ("is_", "has_", "can_", "was_", "must_")


def clause(context: Context, test: t.Expression, holds: bool = True) -> Clause:
    """A test with no `and`, `or` or `not` at its top."""
    context.ledger.note(test)
    if matching := picks.compared(context, test):
        return matching.negated(not holds)
    match test:
        case t.Apply(name=name, arguments=(left, right)) if comparisons.compares_sizes(test):
            sign = name if holds else comparisons.opposite(name)
            return comparisons.comparison(context, sign, left, right)
        case t.Apply(name=Operator.EQUAL, arguments=(value, t.Const(value=None)) | (t.Const(value=None), value)):
            context.ledger.note(*test.arguments)
            return _exists(context, value, is_denied=holds).negated(holds)
        case t.Apply(name=Primitive.ALL, arguments=(t.Query() as query,)) if holds and _is_about_each(context, query):
            assert query.result
            context.meanings[query.local] = partial(lists.each_of, context, query)
            return clause(context, context.resolve(query.result))
        case t.Apply(name=Primitive.ANY | Primitive.ALL, arguments=(t.Query(result=result) as query,)) if result:
            items = lists.filtered(context, query)
            if test.name is Primitive.ALL:
                # They all pass if there is none that fails.
                result = rewriting.negation(result)
                holds = not holds
            narrowing.restrict(items, query.local, conditions.tests_in(context, result))
            return there_is(items, holds)
        case t.Apply(name=Primitive.ANY, arguments=(items,)):
            return there_is(lists.group(context, items), holds)
        case t.Apply(name=Operator.EMPTY, arguments=(items,)) if not _is_a_named_zone(context, items):
            return there_is(lists.group(context, items), not holds)
        case t.Call(routine=routine) if not holds:
            says_templates.SaysTemplate(context, routine.worded).check_denial(test.span)
    return _claim(context, test).negated(not holds)


def _is_a_named_zone(context: Context, items: t.Expression) -> bool:
    zone = t.zone_listed(items)
    return zone is not None and not zones.needs_no_name(context, zone)


def _is_about_each(context: Context, query: t.Query) -> bool:
    """Whether its test is one plain claim, in which "each card" can stand."""
    if not query.result or rewriting.count_uses(query.local, query.result) != 1:
        return False
    match context.resolve(query.result):
        case t.Apply() as test if not rewriting.compared_with_none(test):
            return comparisons.compares_sizes(test) or test.name in (Operator.EQUAL, Operator.SAME_DESIGN)
        case t.Read() | t.IsKind():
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
            check_flag_name(context, test)
            return flag(noun(thing) if thing else None, field_nouns.keyed(context, test, context.label(read.name)))
        case t.Get(local=local) if local in context.offers:
            return Clause(context.offers[local], "does")
        case t.Const():
            return Clause(Noun("the rules"), "allow", " it", negative=not context.always_holds(test))
    return _unspecified(context, test)


def _called(context: Context, call: t.Call) -> Clause:
    routine = call.routine
    is_effect = routine.role is not Role.VALUE
    if is_effect and not results.is_a_claim(context, routine) and not results.tells_if_done(routine):
        context.doubt(call.span, "this acts in the middle of a test", "give it a `let` or an `if` of its own")
        context.ledger.cover(call)
        return Clause(Noun(GAP), "is", " so")
    if is_effect and not results.is_a_claim(context, routine):
        context.awkward(call.span, "this acts in the middle of a test", "give it an `if` of its own")
    if not is_effect:
        return says_calls.claim_of(context, call)
    said = says_calls.clause(context, call)
    return said if said.subject else Clause(YOU, english.third_person(said.verb), said.rest)


def _applied(context: Context, test: t.Apply) -> Clause:
    noun = partial(nouns.noun, context)
    words = partial(nouns.words, context)
    match test.name, test.arguments:
        case Operator.SAME_DESIGN, (thing, t.Const(value=Design() as design) as named):
            context.ledger.note(named)
            return Clause(noun(thing), "is", f" {english.indefinite(context.settings.name(design))}")
        case Operator.SAME_DESIGN, (left, right) if not context.constant(right):
            return Clause(noun(left), "is", f" a copy of {words(right)}")
        case Operator.EQUAL, (left, right) if together := positions.togetherness(context, left, right):
            return together
        case Operator.EQUAL, (left, right) if (owned := groups.owned(left)) and not groups.owned(right):
            context.ledger.note(left)
            return Clause(noun(right), "owns" if isinstance(left, t.Read) else "controls", f" {words(owned)}")
        case Operator.EQUAL, (t.Read(thing=thing) as sort, pick) if thing and _is_of_a_picked_sort(context, sort, pick):
            context.ledger.note(sort)
            return Clause(noun(thing), "is", f" {nouns.of_sort(context, pick, words(pick))}")
        case Operator.EQUAL, (t.Read() | t.Call() as left, t.Read() | t.Call() as right) if are_alike(left, right):
            return Clause(noun(left), "is", f" the same as {words(right)}")
        case Operator.EQUAL, (title, player) if context.means(player, YOU) and _is_a_title(context, title):
            return Clause(YOU, "is", f" {nouns.title(context, title)}")
        case Operator.EQUAL | Operator.SAME_DESIGN, (left, right):
            return Clause(noun(left), "is", f" {words(right)}")
        case Operator.IN_PLAY, (thing,):
            return Clause(noun(thing), "is", " in play")
        case Operator.IN, (t.Const(value=Member()) as member, items):
            return Clause(noun(items), "includes", f" {words(member)}")
        case Operator.IN, (item, t.Apply(name=Operator.CONTENTS, arguments=(zone,))):
            return Clause(noun(item), "is", f" {zones.place(context, zone)}")
        case Operator.IN, (item, items):
            return Clause(noun(item), "is", f" {lists.group(context, items).one()}")
        case Operator.EMPTY, (t.Apply(name=Operator.CONTENTS, arguments=(zone,)),):
            name = words(zone)
            return Clause(Noun(name, english.is_plural(name)), "is", " empty")
        case Primitive.ADJACENT, (one, other):
            return positions.adjacency(context, one, other)
    return _unspecified(context, test)


def _is_of_a_picked_sort(context: Context, sort: t.Read, pick: t.Expression) -> bool:
    is_named_for_it = isinstance(sort.type, Enum) and context.in_words(sort.field.name) == context.called(sort.type)
    return is_named_for_it and sort.field.role is FieldRole.PRINTED and picks.is_a_picked_sort(context, pick)


def _is_a_title(context: Context, player: t.Expression) -> bool:
    """Such as "the leader" or "the winner"."""
    return isinstance(player, t.Read | t.Call) or (isinstance(player, t.Get) and player.local in context.outcomes)


def are_alike(left: t.Expression, right: t.Expression) -> bool:
    """Whether they are the same field or value of two things."""
    if isinstance(left, t.Read):
        return isinstance(right, t.Read) and left.field is right.field
    return isinstance(left, t.Call) and isinstance(right, t.Call) and left.routine is right.routine


def _unspecified(context: Context, test: t.Expression) -> Clause:
    context.doubt(test.span, "no words were found for this condition", "name it in a value with a `says`")
    return Clause(Noun(GAP), "is", " so")


def _agreement(context: Context, choice: t.Choice) -> Clause:
    mend = f"make this the last test of an `if` whose lines are what is agreed to, {MOVE_IT}"
    context.awkward(choice.span, "the question would have to be quoted", mend)
    question = ""
    if choice.prompt:
        for part in choice.prompt.parts:
            question += part if isinstance(part, str) else nouns.words(context, part)
    proposal = english.uncapital(question).rstrip("?")
    return Clause(nouns.noun(context, choice.player), "agrees", f" to {proposal}")


def check_flag_name(context: Context, read: t.Read) -> None:
    """A name such as `skip_turn` is neither a state that a thing is in, nor something that it has."""
    name = read.field.name
    reads_well = "_" not in name or name.startswith(_FLAG_VERBS) or english.is_adjective(english.spaced(name))
    is_explained = context.style_label(name) or context.hint(name, "reminder") or read.field.role is FieldRole.PRINTED
    if context.design and not reads_well and not is_explained:
        mend = "use it through an effect or a value with a `says`"
        context.doubt(read.span, f"`{name}` is the script's own name, and would mean nothing on a card", mend)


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


def there_is(items: groups.Group, some: bool) -> Clause:
    if some:
        if items.is_definite or items.alternatives:
            return Clause(_THERE, "is", f" {items.some('at least one', is_one=True)}")
        return Clause(_THERE, "is", f" {items.one()}")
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
            if value.local in context.may_be_declined:
                return Clause(context.offers[value.local], "does")
            if is_denied:
                return Clause(context.offers[value.local], "can")
            if context.was_said_last(value.local) or not isinstance(value.type, Kind):
                return Clause(_THERE, "is", " one")
        if isinstance(meaning, Noun) and meaning.text.startswith("the chosen "):
            if len(context.rivals(value.local)) > 1:
                context.awkward(value.span, "a reader could not tell which of the picks this asks about")
            context.name_anew(value.local)
            return Clause(Noun(english.indefinite(context.called(value.type))), "was", " chosen")
        if isinstance(meaning, Noun) and isinstance(value.type, Kind) and not context.was_said_last(value.local):
            context.name_anew(value.local)
            return Clause(_THERE, "is", f" any such {context.called(value.type)}")
    if context.was_said_last(context.identity(value)):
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
