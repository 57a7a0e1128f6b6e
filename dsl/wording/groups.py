"""Lists in words. The same list is "the cards in your hand", "a card in your hand" or "each card in your hand".

Which of those is wanted depends on what is done with the list, so a list is not worded at once. It becomes a `Group`,
which keeps the parts of the phrase apart: the noun, its adjectives, the place, and the clauses that follow. A query's
tests are added to those parts, and whoever uses the list then asks for the form that fits.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from attrs import define, field

from rulebender.dsl.program import Kind, ListOf, Primitive, Type, ZoneOf, tree as t
from rulebender.dsl.wording import english, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import PREPOSITIONS

# "the Spaces next to it" has a singular, "a Space next to it". "the Spaces that are empty" is left alone.
_PLAIN_PLURAL = re.compile(
    rf"the (?P<head>(?:[a-z]+ )??[\w-]+s)(?P<rest> (?:{PREPOSITIONS}|next|within|near|that you) .*)?"
)
# What an article becomes before "of your Heroes".
_BEFORE_OF = {"a": "one", "a random": "a random one", "the": "the one"}
# After a place, this would seem to be about the place: "a card from your hand whose cost is at most 4".
_LIMIT = re.compile(
    r" whose (?P<measure>\w+(?: \w+)?) is (?P<sign>at most |at least |(?:less|more) than |)(?P<number>\d+)"
)
_BOUNDS = {
    "at most ": "{} or less",
    "at least ": "{} or more",
    "less than ": "below {}",
    "more than ": "above {}",
    "": "{}",
}
ANYWHERE = " in any zone"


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
    has_moved: bool = False  # whether they may no longer be where they were when the sentence speaks of them
    chooser: str = ""  # the "your" of "a card of your choice"
    owner: t.Expression | None = None
    alternatives: list[str] = field(factory=list)  # the items of a list that was written out
    adjectives: list[str] = field(factory=list)
    details: list[Callable[[bool], str]] = field(factory=list)  # the words that follow, given whether for many

    def all(self) -> str:
        """All of them: "the Attacks in your hand"."""
        name = self._definite() or f"the {self._head(many=True)}{self.place}"
        return self._with_tail(name, many=True)

    def several(self) -> str:
        """With no article: "Attacks in your hand"."""
        name = self._definite().removeprefix("the ") or self._head(many=True) + self.place
        return self._with_tail(name, many=True)

    def one(self, article: str = "a") -> str:
        """One of them: "an Attack in your hand", or with another article, "each of your Heroes"."""
        is_whole = not (self.details or self.narrowed or self.other or self.adjectives or self.owner)
        if self.alternatives and article == "a" and is_whole:
            return english.listing(self.alternatives, "or") + self._choice_aside
        if article != "each":
            self.place = self.place.replace(" and ", " or ")
        definite = self._definite()
        plain = _PLAIN_PLURAL.fullmatch(definite)
        if plain and english.is_plural(plain["head"]):
            name = english.singular(plain["head"]) + self._of_choice + (plain["rest"] or "")
        elif definite:
            return f"{_BEFORE_OF.get(article, article)} of {definite}{self._tail(many=False)}{self._choice_aside}"
        else:
            name = self._head(many=False) + self._of_choice + self.place
        name = self._with_tail(name, many=False)
        if article == "a":
            return english.indefinite(name).replace("an other ", "another ", 1)
        return f"{article} {name}"

    def some(self, amount: str, is_one: bool = False) -> str:
        """An amount of them: "2 Attacks in your hand", or "2 of your Heroes"."""
        definite = self._definite()
        if definite.endswith(f" among {self.whole}") and definite.startswith("the ") and not amount.startswith("any"):
            amount = "no" if amount == "none" else amount
            return f"{amount} {self._head(not is_one)}{self._of_choice} among {self.whole}{self._tail(not is_one)}"
        if definite:
            return f"{amount} of {definite}{self._tail(many=True)}{self._choice_aside}"
        many = not is_one
        return self._with_tail(f"{amount} {self._head(many)}{self._of_choice}{self.place}", many)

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
        return re.sub("^ (in|on|at) ", "", self.place)

    @property
    def _of_choice(self) -> str:
        return f" of {self.chooser} choice" if self.chooser else ""

    @property
    def _choice_aside(self) -> str:
        return f" ({self.chooser} choice)" if self.chooser else ""

    def _head(self, many: bool) -> str:
        noun = self.context.called(self.type, many)
        if self.name:
            noun = self.context.plural(self.name) if many else self.name
        words = [*self.adjectives, noun]
        if self.other:
            words.insert(0, "other")
        return " ".join(words)

    def _tail(self, many: bool) -> str:
        tail = ""
        for detail in self.details:
            words = detail(many)
            is_second_clause = tail.startswith(" that ") and words.startswith((" that ", " whose "))
            tail += f" and{words}" if is_second_clause else words
        return tail

    def _with_tail(self, name: str, many: bool) -> str:
        """In "a Space next to your Space that is dry", it would seem to be your Space that is dry."""
        tail = self._tail(many)
        if self.place and name.endswith(self.place) and (limit := _LIMIT.fullmatch(tail)):
            bound = _BOUNDS[limit["sign"]].format(limit["number"])
            return f"{name.removesuffix(self.place)} with {limit['measure']} {bound}{self.place}"
        is_beside_its_like = self.place.startswith(" next to ") and self.context.called(self.type) in self.place
        is_a_clause = tail.startswith((" that ", " where ", " with "))
        if not (is_beside_its_like and is_a_clause and name.endswith(self.place)):
            return name + tail
        return f"{name.removesuffix(self.place)}{tail} and that {'are' if many else 'is'}{self.place}"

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
        if parts := self._parts_of_whole():
            return f"{parts['whose']} {head}{parts['where'] or ''}"
        return f"the {head} among {self.whole}"

    def _parts_of_whole(self) -> re.Match[str] | None:
        """A whole such as "your Heroes at this camp" lets a part of it be "your other Heroes at this camp"."""
        kinds = self.type.lineage() if isinstance(self.type, Kind) else ()
        names = "|".join(re.escape(self.context.called(kind, many=True)) for kind in kinds)
        if english.SUPERLATIVE.search(self.whole):
            return None  # the Heroes among your dearest cards are not your dearest Heroes
        return re.fullmatch(
            rf"(?P<whose>your|.*'s) (?:{names})(?P<where> (?:at|in|on|that|with) .+| t?here)?", self.whole
        )


def owned(value: t.Expression) -> t.Expression | None:
    """The thing whose owner or controller this is."""
    if isinstance(value, t.Read) and value.field.name == "owner":
        return value.thing
    if isinstance(value, t.Apply) and value.name is Primitive.CONTROLLER:
        return value.arguments[0]
    return None


def member_type(type_: Type) -> Type:
    """What a list or zone holds. Anything else is taken for a group of one."""
    return type_.item if isinstance(type_, ListOf | ZoneOf) else type_
