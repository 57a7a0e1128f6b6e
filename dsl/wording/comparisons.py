"""Comparisons of numbers as clauses: "you have 2 or more cards in your hand"."""

from __future__ import annotations

import re
from functools import partial

from attrs import evolve, frozen

from rulebender.dsl.program import INT, FieldRole, Local, Operator, Primitive, tree as t
from rulebender.dsl.wording import (
    amounts,
    claims,
    english,
    field_nouns,
    groups,
    holdings,
    lists,
    nouns,
    positions,
    rivalries,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.rewriting import is_same, substituted
from rulebender.dsl.wording.sentence_parts import THEM, YOU, Clause, Noun


def bound_on(context: Context, local: Local, test: t.Expression) -> str:
    """The words for a test such as `amount >= 2`, to stand in the number's place: "2 or more"."""
    match test:
        case t.Apply(name=name, arguments=(left, right)) if name in _COMPARISONS and t.is_use_of(local, left):
            number = context.number(right)
            if number is not None:
                context.ledger.note(test)
                return Bound(name, number).counted
    return ""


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
_OF_SOMEBODYS = (
    r"(?P<amount>.+?) of your (?P<opponent>opponent's )?(?P<things>(?:other )?(?:[A-Z][\w-]*s|cards))"
    r"(?P<where> (?:in|on|at|there)\b.*)?"
)
_MEANS_SOME = ((">", 0), (">=", 1), ("!=", 0))
_MEANS_NONE = (("==", 0), ("<", 1), ("<=", 0))


def opposite(sign: str) -> str:
    return _COMPARISONS[sign].opposite


def compares_sizes(test: t.Apply) -> bool:
    if test.name is Operator.EQUAL:
        return test.arguments[0].type is INT
    return test.name in _COMPARISONS


def comparison(context: Context, sign: str, left: t.Expression, right: t.Expression) -> Clause:
    if context.number(left) is not None and context.number(right) is None:
        return comparison(context, _COMPARISONS[sign].mirrored, right, left)

    if clause := positions.relation(context, sign, left, right):
        return clause
    left = context.resolve(left)
    number = context.number(right)
    if number is not None:
        bound = Bound(sign, number)
        match left:
            case t.Read() if held := holdings.holding(context, left):
                context.ledger.note(left)
                owner = nouns.noun(context, held.player)
                return _counters_within(owner, held.unit, ("", f" {holdings.at(context, held.place)}"), bound)
            case t.Apply(name=Primitive.COUNT, arguments=(items,)):
                context.ledger.note(left)
                return _count_within(lists.counted(context, items), bound)
            case t.Read(thing=thing, field=read, keys=()) if thing and _is_a_printed_count(context, left):
                context.ledger.note(left)
                name = field_nouns.as_printed(left, context.label(read.name))
                return _counters_within(nouns.noun(context, thing), name, ("", ""), evolve(bound, is_literal=True))
            case t.Read(thing=thing, field=read) if thing and not field_nouns.is_a_measure(context, left):
                context.ledger.note(left)
                owner = nouns.noun(context, thing)
                may_be_negative = context.is_player(thing.type) and not read.bounds
                bound = evolve(bound, is_literal=may_be_negative and sign in ("<", "<="))
                if field_nouns.is_stock(context, left):
                    return _counters_within(owner, "", (field_nouns.stock_unit(context, left), ""), bound)
                return _counters_within(owner, context.label(read.name), field_nouns.key_words(context, left), bound)
            case t.Apply(name=Operator.REMAINDER, arguments=(divided, divisor)) if sign in ("==", "!="):
                if number in (0, 1) and context.number(divisor) == 2:
                    context.ledger.note(left)
                    is_even = (number == 0) == (sign == "==")
                    return Clause(nouns.noun(context, divided), "is", " even" if is_even else " odd")
                if number == 0:
                    context.ledger.note(left)
                    subject = nouns.noun(context, divided)
                    return Clause(subject, "is", f" a multiple of {nouns.words(context, divisor)}", sign == "!=")
            case t.Call() if bound.means_some or bound.means_none:
                return _value_within(nouns.noun(context, left), bound)
    if clause := _with_extreme(context, sign, left, right) or rivalries.rivalry(context, sign, left, right):
        return clause
    subject = nouns.noun(context, left)
    if sign == "==" and number is None:
        other = nouns.words(context, right)
        if len(other) > 1:
            other = f"{'the same as' if claims.are_alike(left, context.resolve(right)) else 'equal to'} {other}"
        return Clause(subject, "is", f" {other}")
    has_than = "than" in _COMPARISONS[sign].measured
    other = nouns.words(context, right) if has_than else amounts.in_full(context, right)
    return Clause(subject, "is", f" {_COMPARISONS[sign].measured.format(other)}")


def _is_a_printed_count(context: Context, read: t.Read) -> bool:
    return read.field.role is FieldRole.PRINTED and english.is_plural(context.in_words(read.field.name))


def _with_extreme(context: Context, sign: str, left: t.Expression, right: t.Expression) -> Clause | None:
    """To have more than the `max` of what others have is to have more than each of them."""
    match context.resolve(right):
        case t.Apply(name=Primitive.MAX | Primitive.MIN as end, arguments=(t.Query(result=result) as query,)) if result:
            context.ledger.note(context.resolve(right))
        case _:
            return None
    beyond = ">" if end is Primitive.MAX else "<"
    if sign.startswith(beyond):
        context.meanings[query.local] = partial(lists.each_of, context, query)
        return comparison(context, sign, left, result)
    is_everyone = isinstance(query.items, t.Apply) and query.items.name is Operator.PLAYERS and not query.where
    players = [node for node in t.walk(left) if isinstance(node, t.Get) and context.is_player(node.type)]
    is_one_of_them = is_everyone and any(is_same(substituted(result, {query.local: one}), left) for one in players)
    if is_one_of_them and sign == "==":
        context.ledger.cover(query.items)
        context.meanings[query.local] = Noun("each other player")
        return comparison(context, f"{beyond}=", left, result)
    if is_one_of_them and sign in ("!=", _COMPARISONS[beyond].mirrored):
        context.ledger.cover(query.items)
        context.meanings[query.local] = Noun("another player")
        return comparison(context, beyond, result, left)
    return None


@frozen
class Bound:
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


def _count_within(items: groups.Group, bound: Bound) -> Clause:
    """Of a list: "you have 2 or more cards in your hand"."""
    if bound.means_some or bound.means_none:
        return claims.there_is(items, bound.means_some)
    subject = Noun("there", plural=not bound.takes_singular)
    verb = "is"
    for owner in (YOU, THEM):
        if items.bare_place.startswith(f"{owner.possessive} ") and "'s " not in items.place:
            subject = owner
            verb = "has"
    counted = items.some(bound.counted, bound.takes_singular)
    if not bound.takes_singular:
        counted = re.sub(r"^([\w ]+?) of the (?=\w+s (?:who|that|with) )", r"\1 ", counted)
    if done := re.fullmatch(r"(.+) (\w+ this way)", counted):
        return Clause(Noun(done[1], plural=not bound.takes_singular), "is", f" {done[2]}")
    if owned := re.fullmatch(_OF_SOMEBODYS, counted):
        unit = english.singular(owned["things"]) if bound.takes_singular else owned["things"]
        owner = Noun("your opponent") if owned["opponent"] else YOU
        return Clause(owner, "has", f" {owned['amount']} {unit}{owned['where'] or ''}")
    if verb == "is" and (done := re.fullmatch(r"([\w -]+) that you (\w+)", counted)):
        return Clause(YOU, english.third_person(done[2]), f" {done[1]}")
    return Clause(subject, verb, f" {counted}")


def _counters_within(owner: Noun, name: str, key_words: tuple[str, str], bound: Bound) -> Clause:
    """Of a field: "it has 2 or more wounds"."""
    before, after = key_words
    if bound.means_some and after.startswith(" of "):
        return Clause(owner, "has", f" at least 1 {before}{english.singular(name)}{after}")
    if bound.means_some or bound.means_none:
        return Clause(owner, "has", f" any {before}{name}{after}", negative=bound.means_none)
    amount = bound.counted
    if not english.is_plural(name):
        amount = amount.replace("fewer", "less")
    unit = english.singular(name) if bound.takes_singular else name
    return Clause(owner, "has", f" {amount} {before}{unit}{after}")


def _value_within(measured: Noun, bound: Bound) -> Clause:
    """Of a value that is tested for some or none: "there is no damage on it"."""
    match = re.match(r"the (?P<is_count>number of )?(?P<what>\w+ (?:on|in) .*)", measured.text)
    if not match:
        return Clause(measured, "is", f" {_COMPARISONS[bound.sign].measured.format(bound.number)}")
    there = Noun("there", plural=bool(match["is_count"]))
    if bound.means_none:
        return Clause(there, "is", f" no {match['what']}")
    return Clause(there, "is", f" {match['what']}")
