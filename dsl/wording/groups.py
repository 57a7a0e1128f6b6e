"""Lists in words. The same list is "the cards in your hand", "a card in your hand" or "each card in your hand"."""

from __future__ import annotations

import re
from collections.abc import Callable

from attrs import define, field

from rulebender.dsl.program import INT, Enum, Kind, Local, Member, Routine, Type, tree as t
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.dsl.wording import amounts, conditions, english, nouns
from rulebender.dsl.wording.english import IT, PREPOSITIONS, THEM, THIS, YOU, Noun
from rulebender.dsl.wording.voice import Voice

_SURFACES = re.compile(r"\b(bench|board|field|battlefield|table|track|stack|sidelines|map|grid)$")
# "the Spaces next to it" has a singular, "a Space next to it". "the Spaces that are empty" is left alone.
_PLAIN_PLURAL = re.compile(rf"the ((?:[a-z]+ )??[\w-]+s)( (?:{PREPOSITIONS}|next|within|near|that you) .*)?")


@define
class Group:
    """Things of a `type` in a `place`, or else a `whole` that has its own name, such as "your Characters".

    Each of `details` gives the words that follow, for one thing or for many. A group is said once.
    """

    voice: Voice
    type: Type
    place: str = ""
    whole: str = ""
    pile: bool = False
    narrowed: bool = False
    other: bool = False
    owner: t.Expression | None = None
    alternatives: list[str] = field(factory=list)
    adjectives: list[str] = field(factory=list)
    details: list[Callable[[bool], str]] = field(factory=list)

    def _head(self, many: bool) -> str:
        return " ".join([*["other"] * self.other, *self.adjectives, self.voice.called(self.type, many)])

    def _tail(self, many: bool) -> str:
        return "".join(detail(many) for detail in self.details)

    def _definite(self) -> str:
        """The name of them all, if there is one that "one of" can go before."""
        whose = nouns.noun(self.voice, self.owner).possessive if self.owner else "the"
        if self.owner and not self.whole:
            return f"{whose} {self._head(True)}{self.place}"
        if self.whole and (self.narrowed or self.other or self.adjectives or self.owner):
            for kind in self.type.lineage() if isinstance(self.type, Kind) and not self.owner else ():
                start, found, end = self.whole.rpartition(f" {self.voice.called(kind, True)}")
                if found and not end and (start == "your" or start.endswith("'s")):
                    return f"{start} {self._head(True)}"
            return f"{whose} {self._head(True)} among {self.whole}"
        return self.whole

    def all(self) -> str:
        return (self._definite() or f"the {self._head(True)}{self.place}") + self._tail(True)

    def several(self) -> str:
        """With no article: "Attacks in your hand"."""
        return (self._definite().removeprefix("the ") or self._head(True) + self.place) + self._tail(True)

    def one(self, article: str = "a") -> str:
        if self.alternatives and article == "a" and not self.details:
            return english.listing(self.alternatives, "or")
        definite = self._definite()
        if (match := _PLAIN_PLURAL.fullmatch(definite)) and english.is_plural(match[1]):
            said = f"{english.singular(match[1])}{match[2] or ''}{self._tail(False)}"
        elif definite:
            lead = {"a": "one", "a random": "a random one", "the": "the one"}.get(article, article)
            return f"{lead} of {definite}{self._tail(False)}"
        else:
            said = f"{self._head(False)}{self.place}{self._tail(False)}"
        return english.indefinite(said).replace("an other ", "another ", 1) if article == "a" else f"{article} {said}"

    def some(self, amount: str, one: bool = False) -> str:
        if definite := self._definite():
            return f"{amount} of {definite}{self._tail(True)}"
        return f"{amount} {self._head(not one)}{self.place}{self._tail(not one)}"

    def picked(self) -> Group:
        """A card is picked *from* a hand, but a fighter stays *in* its party."""
        self.place = f" from {self.place[4:]}" if self.pile else self.place
        return self

    def absorb(self, local: Local, test: t.Expression) -> bool:
        """Takes in a test of one of them, if that can be said with an adjective."""
        voice = self.voice

        def about(value: t.Expression) -> bool:
            return isinstance(value, t.Get) and value.local is local

        match test:
            case t.IsKind(thing=thing, kind=kind) if about(thing):
                if not isinstance(self.type, Kind) or not self.type.is_a(kind):
                    self.type, self.narrowed = kind, True
            case t.Apply(name="not", arguments=(t.Apply(name="==", arguments=(thing, other)),)) if about(
                thing
            ) and voice.means(other, YOU if voice.is_player(local.type) else THIS):
                self.other = True
            case t.Apply(name="in play", arguments=(thing,)) if about(thing) and not (self.place or self.whole):
                self.place = " in play"
            case t.Apply(name="==", arguments=(left, right)):
                known = voice.constant(right)
                match left:
                    case t.Read(thing=t.Expr() as thing, type=Enum()) if about(thing) and known:
                        if not isinstance(known.value, Member):
                            return False
                        self.adjectives.append(voice.settings.words(known.value))
                    case _ if (owned := _owned(left)) and about(owned) and not _mentions(right, local):
                        self.owner = right
                    case _:
                        return False
            case _:
                return False
        return True


def _mentions(value: t.Expression, local: Local) -> bool:
    """`none` is no more an owner to speak of than the thing itself is."""
    return any(isinstance(node, t.Const) or (isinstance(node, t.Get) and node.local is local) for node in t.walk(value))


def _owned(value: t.Expression) -> t.Expression | None:
    """The thing whose owner or controller this is."""
    if isinstance(value, t.Read) and value.field.name == "owner":
        return value.thing
    return value.arguments[0] if isinstance(value, t.Apply) and value.name == "controller" else None


def within(zone: str) -> str:
    return f"{'on' if _SURFACES.search(zone) else 'in'} {zone}"


def group(voice: Voice, value: t.Expression) -> Group:
    value = voice.resolve(value)
    made = Group(voice, getattr(value.type, "item", value.type))
    match value:
        case t.Get(local=local) if voice.last != voice.identity(value):
            if isinstance(meaning := nouns.recall(voice, local), t.Expr):
                with voice.inside():
                    return group(voice, meaning)
            made.whole = meaning.text
        case t.Const(value=tuple() as items) if isinstance(made.type, Enum) and len(items) == len(made.type.members):
            pass
        case t.Apply(name="contents", arguments=(zone,)):
            said = nouns.noun(voice, zone).text
            if said.endswith((f" {voice.called(made.type)}", f" {voice.called(made.type, True)}")):
                made.whole = said
            else:
                made.place = f" {within(said)}"
                made.pile = isinstance(zone, t.Read) and not zone.field.in_play
        case t.Every(printed=printed):
            made.adjectives += ["printed"] * printed
        case t.Apply(name="players") | t.Cells():
            pass
        case t.Call(routine=Routine(parameters=(), body=(t.Return(value=t.Query() as query),)) as routine) if (
            not routine.worded.says and voice.depth < 3
        ):
            with voice.inside():
                return group(voice, query)
        case t.Query(result=None):
            return filtered(voice, value)
        case t.Query(result=t.Expr() as result):
            voice.meanings[value.local] = lambda: Noun(filtered(voice, value).one("each"))
            made.whole = nouns.noun(voice, result).text
        case t.Apply(name="range", arguments=(low, high)):
            made.place = f" from {nouns.noun(voice, low).text} to {nouns.noun(voice, high).text}"
        case t.Apply(name="neighbours", arguments=(cell,)):
            made.place = f" next to {nouns.noun(voice, cell).text}"
        case t.Apply(name="list", arguments=items):
            made.alternatives = [nouns.noun(voice, item).text for item in items]
            made.whole = english.listing(made.alternatives) or "nothing"
        case t.Apply(name="without", arguments=(items, left_out)):
            known = voice.resolve(items)
            if isinstance(known, t.Get) and voice.meanings.get(known.local) == voice.that(known.type):
                made.whole = "the rest"
            else:
                made = group(voice, items)
                made.details.append(lambda _: f" other than {nouns.noun(voice, left_out).text}")
        case t.Apply(name="join", arguments=parts):
            made.whole = " and ".join(group(voice, part).all() for part in parts)
        case t.Apply(name="top" | "bottom" as end, arguments=(number, items)):
            amount = amounts.amount(voice, number, countable=True, each=False)
            counted = f"{amount.text} {voice.called(made.type, amount.number != 1)}".removeprefix("1 ")
            source = items.arguments[0] if isinstance(items, t.Apply) and items.name == "contents" else items
            made.whole = f"the {end} {counted} of {nouns.noun(voice, source).text}"
        case t.Apply(name=name, arguments=arguments) if name != "if":
            said = BUILTINS[name].says if name in BUILTINS else "{0}"
            made.whole = said.format(*(nouns.noun(voice, argument).text for argument in arguments))
        case _:
            made.whole = nouns.noun(voice, value).text
    return made


def filtered(voice: Voice, query: t.Query) -> Group:
    """The items that a query goes through, whatever it gives for them."""
    made = group(voice, query.items)
    tests = [test for test in conditions.conjuncts(query.where) if not made.absorb(query.local, test)]
    if tests:
        made.details.append(lambda many: relative(voice, query.local, tests, many))
    if key := query.key:
        made.details.append(lambda many: _ranking(voice, query, key))
    return made


def relative(voice: Voice, local: Local, tests: list[t.Expression], many: bool) -> str:
    """ " that has damage", " whose cost is 2", or failing those, " for which ..."."""
    pronoun = THEM if many else IT
    later = voice.meanings.get(local)
    voice.meanings[local] = pronoun
    who = "who" if voice.is_player(local.type) else "that"
    said = []
    for test in tests:
        text = conditions.condition(voice, test)
        first, _, rest = text.partition(" ")
        if first in (pronoun.subject, "they") and f" or {first} " not in rest:
            said.append(f"{who} {rest}")
        else:
            said.append(f"whose {rest}" if first == pronoun.possessive else f"for which {text}")
    voice.meanings[local] = later or voice.that(local.type)
    return " " + english.listing([said[0], *(text.removeprefix(f"{who} ") for text in said[1:])])


def _ranking(voice: Voice, query: t.Query, key: t.Expression) -> str:
    later, voice.meanings[query.local] = voice.meanings.get(query.local), IT
    said = re.sub("^(its|the|their) ", "", nouns.noun(voice, key).text).replace("from it to", "from")
    voice.meanings[query.local] = later or voice.that(query.local.type)
    if query.ranking == "sorted":
        return f", in order of {said}"
    rank = query.ranking if key.type is INT else {"lowest": "earliest", "highest": "latest"}[query.ranking]
    return f" with the {rank} {said}"
