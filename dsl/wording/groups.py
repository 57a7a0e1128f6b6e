"""Lists in words. The same list is "the cards in your hand", "a card in your hand" or "each card in your hand".

Which of those is wanted depends on what is done with the list, so a list is not worded at once. It becomes a `Group`,
which keeps the parts of the phrase apart: the noun, its adjectives, the place, and the clauses that follow. A query's
tests are added to those parts, and whoever uses the list then asks for the form that fits.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from attrs import define, field

from rulebender.dsl.program import (
    INT,
    Enum,
    Kind,
    ListOf,
    Local,
    Member,
    Operator,
    Primitive,
    Ranking,
    Routine,
    Type,
    ZoneOf,
    tree as t,
)
from rulebender.dsl.wording import amounts, conditions, english, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import IT, PREPOSITIONS, THEM, THIS, YOU, Noun

# The zones that things are "on", and not "in".
_SURFACES = re.compile(r"\b(bench|board|field|battlefield|table|track|stack|sidelines|map|grid)$")
# "the Spaces next to it" has a singular, "a Space next to it". "the Spaces that are empty" is left alone.
_PLAIN_PLURAL = re.compile(
    rf"the (?P<head>(?:[a-z]+ )??[\w-]+s)(?P<rest> (?:{PREPOSITIONS}|next|within|near|that you) .*)?"
)
# What an article becomes before "of your Heroes".
_BEFORE_OF = {"a": "one", "a random": "a random one", "the": "the one"}
_DEEPEST_QUERY_OPENED = 2


@define
class Group:
    """Things of a `type` in a `place`, or else a `whole` that has its own name, such as "your Characters".

    Saying a group mentions what is in it, so each group is said once.
    """

    context: Context
    type: Type
    place: str = ""  # with its leading space: " in your hand"
    whole: str = ""
    pile: bool = False  # whether the place is a zone that is out of play
    narrowed: bool = False  # whether `type` is narrower than what the whole holds
    other: bool = False  # whether the speaker is left out, as in "your other Heroes"
    owner: t.Expression | None = None
    alternatives: list[str] = field(factory=list)  # the items of a list that was written out
    adjectives: list[str] = field(factory=list)
    details: list[Callable[[bool], str]] = field(factory=list)  # the words that follow, given whether for many

    # ------------------------------------------------------------ the forms

    def all(self) -> str:
        """All of them: "the Attacks in your hand"."""
        name = self._definite() or f"the {self._head(many=True)}{self.place}"
        return name + self._tail(many=True)

    def several(self) -> str:
        """With no article: "Attacks in your hand"."""
        name = self._definite().removeprefix("the ") or self._head(many=True) + self.place
        return name + self._tail(many=True)

    def one(self, article: str = "a") -> str:
        """One of them: "an Attack in your hand", or with another article, "each of your Heroes"."""
        if self.alternatives and article == "a" and not self.details:
            return english.listing(self.alternatives, "or")
        definite = self._definite()
        plain = _PLAIN_PLURAL.fullmatch(definite)
        if plain and english.is_plural(plain["head"]):
            name = english.singular(plain["head"]) + (plain["rest"] or "")
        elif definite:
            return f"{_BEFORE_OF.get(article, article)} of {definite}{self._tail(many=False)}"
        else:
            name = self._head(many=False) + self.place
        name += self._tail(many=False)
        if article == "a":
            return english.indefinite(name).replace("an other ", "another ", 1)
        return f"{article} {name}"

    def some(self, amount: str, is_one: bool = False) -> str:
        """An amount of them: "2 Attacks in your hand", or "2 of your Heroes"."""
        if definite := self._definite():
            return f"{amount} of {definite}{self._tail(many=True)}"
        many = not is_one
        return f"{amount} {self._head(many)}{self.place}{self._tail(many)}"

    def picked(self) -> Group:
        """A card is picked *from* a hand, but a fighter stays *in* its party."""
        if self.pile:
            self.place = f" from {self.bare_place}"
        return self

    @property
    def bare_place(self) -> str:
        """The place without its "in" or "on"."""
        return re.sub("^ (in|on) ", "", self.place)

    def _head(self, many: bool) -> str:
        words = [*self.adjectives, self.context.called(self.type, many)]
        if self.other:
            words.insert(0, "other")
        return " ".join(words)

    def _tail(self, many: bool) -> str:
        return "".join(detail(many) for detail in self.details)

    def _definite(self) -> str:
        """The name of them all, if there is one that "one of" can go before."""
        head = self._head(many=True)
        if self.owner:
            whose = nouns.noun(self.context, self.owner).possessive
            if self.whole:
                return f"{whose} {head} among {self.whole}"
            return f"{whose} {head}{self.place}"
        is_part = self.narrowed or self.other or self.adjectives
        if not self.whole or not is_part:
            return self.whole
        if whose := self._possessive_in_whole():
            return f"{whose} {head}"
        return f"the {head} among {self.whole}"

    def _possessive_in_whole(self) -> str:
        """The "your" of a whole such as "your Heroes", which lets a part of it be "your other Heroes"."""
        if not isinstance(self.type, Kind):
            return ""
        for kind in self.type.lineage():
            ending = f" {self.context.called(kind, many=True)}"
            start = self.whole.removesuffix(ending)
            if self.whole.endswith(ending) and (start == "your" or start.endswith("'s")):
                return start
        return ""

    # ------------------------------------------------------------ narrowing

    def absorb(self, local: Local, tests: list[t.Expression]) -> list[t.Expression]:
        """Takes in the tests of `local` that the noun itself can express, and returns the others."""
        return [test for test in tests if not self._absorb(local, test)]

    def restrict(self, local: Local, tests: list[t.Expression]) -> None:
        """Takes in all the tests of `local`. Those that the noun cannot express follow it, as "that ..."."""
        if left := self.absorb(local, tests):
            self.details.append(partial(_relative_clauses, self.context, local, left))

    def _absorb(self, local: Local, test: t.Expression) -> bool:
        match test:
            case t.IsKind(thing=thing, kind=kind) if t.is_use_of(local, thing):
                if not isinstance(self.type, Kind) or not self.type.is_a(kind):
                    self.type = kind
                    self.narrowed = True
                return True
            case t.Apply(name=Operator.NOT, arguments=(t.Apply(name=Operator.EQUAL, arguments=(thing, other)),)):
                speaker = YOU if self.context.is_player(local.type) else THIS
                if t.is_use_of(local, thing) and self.context.means(other, speaker):
                    self.other = True
                    return True
            case t.Apply(name=Operator.IN_PLAY, arguments=(thing,)):
                if t.is_use_of(local, thing) and not self.place and not self.whole:
                    self.place = " in play"
                    return True
            case t.Apply(name=Operator.EQUAL, arguments=(left, right)):
                return self._absorb_equality(local, left, right)
        return False

    def _absorb_equality(self, local: Local, left: t.Expression, right: t.Expression) -> bool:
        """`card.mood is calm` becomes an adjective, and `card.owner is you` a possessive."""
        if isinstance(left, t.Read) and isinstance(left.type, Enum) and t.is_use_of(local, left.thing):
            known = self.context.constant(right)
            if not left.keys and known and isinstance(known.value, Member):
                self.adjectives.append(self.context.settings.words(known.value))
                return True
        if t.is_use_of(local, _owned(left)) and _is_somebody_else(right, local):
            self.owner = right
            return True
        return False


def _owned(value: t.Expression) -> t.Expression | None:
    """The thing whose owner or controller this is."""
    if isinstance(value, t.Read) and value.field.name == "owner":
        return value.thing
    if isinstance(value, t.Apply) and value.name is Primitive.CONTROLLER:
        return value.arguments[0]
    return None


def _is_somebody_else(owner: t.Expression, local: Local) -> bool:
    """`none` is no more an owner to speak of than the thing itself is."""
    return not any(isinstance(node, t.Const) or t.is_use_of(local, node) for node in t.walk(owner))


def within(zone: str) -> str:
    """The words for a zone with their preposition: "in your hand", but "on the bench"."""
    return f"on {zone}" if _SURFACES.search(zone) else f"in {zone}"


def member_type(type_: Type) -> Type:
    """What a list or zone holds. Anything else is taken for a group of one."""
    return type_.item if isinstance(type_, ListOf | ZoneOf) else type_


# ---------------------------------------------------------------- from expressions to groups


def group(context: Context, value: t.Expression) -> Group:
    value = context.resolve(value)
    type_ = member_type(value.type)
    match value:
        case t.Get(local=local) if context.last != context.identity(value):
            meaning = nouns.recall(context, local)
            if isinstance(meaning, Noun):
                return Group(context, type_, whole=meaning.text)
            with context.inside():
                return group(context, meaning)
        case t.Const(value=tuple() as items) if isinstance(type_, Enum) and len(items) == len(type_.members):
            return Group(context, type_)
        case t.Every(printed=True):
            return Group(context, type_, adjectives=["printed"])
        case t.Every() | t.Cells():
            return Group(context, type_)
        case t.Call(routine=routine) if query := _query_to_open(context, routine):
            with context.inside():
                return group(context, query)
        case t.Query(result=result):
            if not result:
                return filtered(context, value)
            context.meanings[value.local] = partial(each_of, context, value)
            return Group(context, type_, whole=nouns.words(context, result))
        case t.Apply() if value.name is not Operator.IF:
            return _applied(context, value, type_)
    return Group(context, type_, whole=nouns.words(context, value))


def _query_to_open(context: Context, routine: Routine) -> t.Query | None:
    """A value that is only a name for a query, and has no `says`, is worded as the query."""
    if routine.parameters or routine.worded.says or context.depth > _DEEPEST_QUERY_OPENED:
        return None
    match routine.body:
        case (t.Return(value=t.Query() as query),):
            return query
    return None


def _applied(context: Context, value: t.Apply, type_: Type) -> Group:
    words = partial(nouns.words, context)
    match value.name, value.arguments:
        case Operator.PLAYERS, _:
            return Group(context, type_)
        case Operator.CONTENTS, (zone,):
            return _contents(context, zone, type_)
        case Operator.RANGE, (low, high):
            return Group(context, type_, place=f" from {words(low)} to {words(high)}")
        case Primitive.NEIGHBOURS, (cell,):
            return Group(context, type_, place=f" next to {words(cell)}")
        case Operator.LIST, items:
            names = [words(item) for item in items]
            return Group(context, type_, whole=english.listing(names) or "nothing", alternatives=names)
        case Operator.WITHOUT, (items, left_out):
            if _was_just_mentioned(context, items):
                return Group(context, type_, whole="the rest")
            remainder = group(context, items)
            remainder.details.append(lambda _: f" other than {words(left_out)}")
            return remainder
        case Operator.JOIN, parts:
            return Group(context, type_, whole=" and ".join(group(context, part).all() for part in parts))
        case Operator.TOP | Operator.BOTTOM, (number, items):
            amount = amounts.amount(context, number, countable=True, for_each=False)
            counted = f"{amount.text} {context.called(type_, many=amount.number != 1)}".removeprefix("1 ")
            source = words(t.zone_listed(items) or items)
            return Group(context, type_, whole=f"the {value.name} {counted} of {source}")
        case Primitive(), _:
            return Group(context, type_, whole=nouns.by_table(context, value.name, value.arguments))
    return Group(context, type_, whole=words(value.arguments[0]))


def _contents(context: Context, zone: t.Expression, type_: Type) -> Group:
    name = nouns.words(context, zone)
    # A zone that is named for what it holds is not "the Heroes in your Heroes".
    if name.endswith((f" {context.called(type_)}", f" {context.called(type_, many=True)}")):
        return Group(context, type_, whole=name)
    is_pile = isinstance(zone, t.Read) and not zone.field.in_play
    return Group(context, type_, place=f" {within(name)}", pile=is_pile)


def _was_just_mentioned(context: Context, items: t.Expression) -> bool:
    """Whether it is a name that reads "those cards" by now."""
    items = context.resolve(items)
    return context.means(items, context.that(items.type))


# ---------------------------------------------------------------- queries


def filtered(context: Context, query: t.Query) -> Group:
    """The items that a query goes through, whatever it gives for them."""
    items = group(context, query.items)
    items.restrict(query.local, conditions.conjuncts(query.where))
    if key := query.key:
        items.details.append(lambda _: _ranking(context, query, key))
    return items


def each_of(context: Context, query: t.Query) -> Noun:
    return Noun(filtered(context, query).one("each"))


def one_of(context: Context, query: t.Query) -> Noun:
    return Noun(filtered(context, query).one())


def _relative_clauses(context: Context, local: Local, tests: list[t.Expression], many: bool) -> str:
    """Tests as " that has damage", as " whose cost is 2", or failing those, as " for which ...".

    Each is first worded with a pronoun for the item. If it starts with that pronoun, the relative one takes its place.
    """
    pronoun = THEM if many else IT
    who = "who" if context.is_player(local.type) else "that"
    outer_meaning = context.meanings.get(local)
    context.meanings[local] = pronoun
    clauses: list[str] = []
    for test in tests:
        text = conditions.condition(context, test)
        first, _, rest = text.partition(" ")
        if first in (pronoun.subject, "they") and f" or {first} " not in rest:
            clauses.append(rest if clauses else f"{who} {rest}")
        elif first == pronoun.possessive:
            clauses.append(f"whose {rest}")
        else:
            clauses.append(f"for which {text}")
    context.meanings[local] = outer_meaning or context.that(local.type)
    return f" {english.listing(clauses)}"


def _ranking(context: Context, query: t.Query, key: t.Expression) -> str:
    outer_meaning = context.meanings.get(query.local)
    context.meanings[query.local] = IT
    measure = re.sub("^(its|the|their) ", "", nouns.words(context, key))
    measure = measure.replace("from it to", "from")
    context.meanings[query.local] = outer_meaning or context.that(query.local.type)

    if query.ranking is Ranking.SORTED:
        return f", in order of {measure}"
    if key.type is INT:
        return f" with the {query.ranking} {measure}"
    end = "earliest" if query.ranking is Ranking.LOWEST else "latest"
    return f" with the {end} {measure}"
