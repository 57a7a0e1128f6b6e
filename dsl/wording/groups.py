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
    Design,
    Enum,
    Kind,
    ListOf,
    Local,
    Member,
    Operator,
    Primitive,
    Ranking,
    Type,
    ZoneOf,
    tree as t,
)
from rulebender.dsl.wording import amounts, conditions, english, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import IT, PREPOSITIONS, THEM, THIS, YOU, Noun
from rulebender.dsl.wording.ledger import GAP

# The zones that things are "on", and not "in".
_SURFACES = re.compile(r"\b(bench|board|field|battlefield|table|track|stack|sidelines|map|grid)$")
# "the Spaces next to it" has a singular, "a Space next to it". "the Spaces that are empty" is left alone.
_PLAIN_PLURAL = re.compile(
    rf"the (?P<head>(?:[a-z]+ )??[\w-]+s)(?P<rest> (?:{PREPOSITIONS}|next|within|near|that you) .*)?"
)
# What an article becomes before "of your Heroes".
_BEFORE_OF = {"a": "one", "a random": "a random one", "the": "the one"}
_ANYWHERE = " in any zone"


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
    name: str = ""  # of the one design that they are all of
    is_ranked: bool = False
    is_cut: bool = False  # whether they are the top or bottom few of a pile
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
        is_whole = not (self.details or self.narrowed or self.other or self.adjectives or self.owner)
        if self.alternatives and article == "a" and is_whole:
            return english.listing(self.alternatives, "or")
        if article != "each":
            self.place = self.place.replace(" and ", " or ")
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
    def are_alike(self) -> bool:
        """Whether any one of them is as good as another."""
        return bool(self.name) and not self.details

    @property
    def is_definite(self) -> bool:
        return bool(self.whole or self.owner)

    @property
    def bare_place(self) -> str:
        """The place without its "in" or "on"."""
        return re.sub("^ (in|on) ", "", self.place)

    def _head(self, many: bool) -> str:
        noun = self.context.called(self.type, many)
        if self.name:
            noun = self.context.plural(self.name) if many else self.name
        words = [*self.adjectives, noun]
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
        is_part = self.narrowed or self.other or self.adjectives or (self.is_cut and self.details)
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
        test = self.context.resolve(test)
        owner = self.owner
        if not self._express(local, test):
            return False
        if self.owner is owner:
            self.context.ledger.cover(test)
        else:  # the owner has still to be said
            self.context.ledger.note(test, t.parts_of(test)[0])
        return True

    def _express(self, local: Local, test: t.Expression) -> bool:
        context = self.context
        if context.always_holds(test):
            return True
        match test:
            case t.Apply(name=Operator.SAME_DESIGN, arguments=(thing, design)) if t.is_use_of(local, thing):
                known = context.constant(design)
                if known and isinstance(known.value, Design) and not self.name:
                    self.name = context.settings.name(known.value)
                    self.narrowed = True
                    return True
            case t.Apply(name=Operator.NOT, arguments=(t.IsKind(thing=thing, kind=kind),)) if t.is_use_of(local, thing):
                self.adjectives.append(f"non-{context.called(kind)}")
                return True
            case t.Read(thing=thing, field=flag, keys=()) if t.is_use_of(local, thing):
                word = context.label(flag.name).removeprefix("is ")
                if english.can_come_first(word):
                    self.adjectives.append(word)
                    return True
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
                if t.is_use_of(local, thing) and self.place in ("", _ANYWHERE) and not self.whole:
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
                self.adjectives.append(nouns.words(self.context, known))
                return True
        if t.is_use_of(local, _owned(left)) and _is_somebody_else(right, local) and not self.owner:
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
    context.ledger.note(value)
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
        case t.Every(kind=kind) if _can_be_in_or_out_of_play(context, kind):
            return Group(context, type_, place=_ANYWHERE)
        case t.Every() | t.Cells():
            return Group(context, type_)
        case t.Query(result=result):
            if not result:
                return filtered(context, value)
            context.meanings[value.local] = partial(each_of, context, value)
            return Group(context, type_, whole=nouns.words(context, result))
        case t.Apply() if value.name is not Operator.IF:
            return _applied(context, value, type_)
    return Group(context, type_, whole=nouns.words(context, value))


def _can_be_in_or_out_of_play(context: Context, kind: Kind) -> bool:
    """If so, a reader would take "each Hero" to mean those in play."""
    in_play = set()
    for holder in context.program.kinds.values():
        for zone in holder.fields.values():
            if isinstance(zone.type, ZoneOf) and (kind.is_a(zone.type.item) or zone.type.item.is_a(kind)):
                in_play.add(zone.in_play)
    return len(in_play) == 2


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
            match context.resolve(left_out):
                case t.Apply(name=Operator.LIST, arguments=(one,)):
                    if context.means(one, YOU) or context.means(one, THIS):
                        remainder.other = True
                        return remainder
            remainder.details.append(lambda _: f" other than {words(left_out)}")
            return remainder
        case Operator.JOIN, _:
            return _joined(context, value, type_)
        case Primitive.DISTINCT, (items,):
            return _different(context, items, type_)
        case Operator.TOP | Operator.BOTTOM, (number, items):
            amount = amounts.amount(context, number, countable=True, for_each=False)
            counted = f"{amount.text} {context.called(type_, many=amount.number != 1)}".removeprefix("1 ")
            source = words(t.zone_listed(items) or items)
            return Group(context, type_, whole=f"the {value.name} {counted} of {source}", is_cut=True)
        case Primitive(), _:
            return Group(context, type_, whole=nouns.by_table(context, value.name, value.arguments))
        case Operator.RANDOM | Operator.AT | Operator.THE, _:
            return Group(context, type_, whole=words(value))
    context.doubt(value.span, "no words were found for this")
    return Group(context, type_, whole=GAP)


def _joined(context: Context, value: t.Apply, type_: Type) -> Group:
    """Zones are named together: "the cards in your hand and deck"."""
    parts = _parts_joined(context, value)
    zones = list(filter(None, map(t.zone_listed, parts)))
    if len(zones) < len(parts) or any(member_type(zone.type) is not type_ for zone in zones):
        return Group(context, type_, whole=" and ".join(group(context, part).all() for part in parts))
    names = [nouns.words(context, zone) for zone in zones]
    whose = names[0].partition(" ")[0]
    later = [name.removeprefix(f"{whose} ") for name in names[1:]]
    if whose in ("your", "their") and not any("'" in name for name in later):
        names[1:] = later
    return Group(context, type_, place=f" {english.listing([within(names[0]), *names[1:]])}")


def _parts_joined(context: Context, value: t.Expression) -> list[t.Expression]:
    value = context.resolve(value)
    if not isinstance(value, t.Apply) or value.name is not Operator.JOIN:
        return [value]
    context.ledger.note(value)
    return [part for argument in value.arguments for part in _parts_joined(context, argument)]


def _different(context: Context, items: t.Expression, type_: Type) -> Group:
    """From `distinct(card.colour for card in hand)` to "different colours among the cards in your hand"."""
    match context.resolve(items):
        case t.Query(local=local, result=t.Read(thing=thing, field=read, keys=()) as result) as query:
            if t.is_use_of(local, thing):
                context.ledger.note(result)
                name = context.label(read.name)
                among = f" among {filtered(context, query).all()}"
                return Group(context, type_, place=among, name=name, adjectives=["different"])
    return Group(context, type_, whole=f"the different ones of {group(context, items).all()}")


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
    items.restrict(query.local, conditions.tests_in(context, query.where))
    if key := query.key:
        items.is_ranked = query.ranking is not Ranking.SORTED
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
    follows_a_verb = False
    for test in tests:
        context.last = None  # "it" would be taken for the item
        text = conditions.part_of_chain(context, test) if len(tests) > 1 else conditions.condition(context, test)
        first, _, rest = text.partition(" ")
        is_subject = first in (pronoun.subject, "they") and f" or {first} " not in rest
        if is_subject:
            clauses.append(rest if follows_a_verb else f"{who} {rest}")
        elif first == pronoun.possessive:
            clauses.append(f"whose {rest}")
        elif match := re.fullmatch(rf"the distance from {pronoun.text} to (.+) is at most (\w+)", text):
            clauses.append(f"within {match[2]} of {match[1]}")
        else:
            clauses.append(f"for which {text}")
        follows_a_verb = is_subject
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
    if counted := re.fullmatch(r"number of (.+?)(?: it has| on it| in its (.+))", measure):
        where = f" in {'their' if context.is_player(query.local.type) else 'its'} {counted[2]}" if counted[2] else ""
        return f" with the {'fewest' if query.ranking is Ranking.LOWEST else 'most'} {counted[1]}{where}"
    if key.type is INT:
        return f" with the {query.ranking} {measure}"
    end = "earliest" if query.ranking is Ranking.LOWEST else "latest"
    return f" with the {end} {measure}"
