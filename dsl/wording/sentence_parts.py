"""Nouns and clauses, with as much English grammar as cards need. Nothing here knows about scripts."""

import re

from attrs import evolve, frozen

from rulebender.dsl.wording.english import MODALS, PREPOSITIONS, can_start_an_order, is_a_participle, plain

_OPPOSITES_OF_NONE = {"nobody": "somebody", "no one": "someone", "nothing": "something", "no": "at least one"}
_POSSESSIVES = {"you": "your", "it": "its", "them": "their", "this": "this card's"}
# What befalls a player is not an order: "you get +1 power", but "draw a card".
_BEFALLS = ("be", "get", "have", "suffer", "win", "become", "go", *MODALS)


@frozen
class Noun:
    """A noun phrase, in the form that follows a verb. `number` is its value if it is a known number."""

    text: str
    plural: bool = False
    number: int | None = None

    @property
    def subject(self) -> str:
        return "they" if self.text == "them" else self.text

    @property
    def possessive(self) -> str:
        if self.text in _POSSESSIVES:
            return _POSSESSIVES[self.text]
        if self.plural and self.text.endswith("s"):
            return f"{self.text}'"
        return f"{self.text}'s"

    def owning(self, what: str) -> str:
        """It is "its power", but "the power of the top card of your deck"."""
        if self.is_long:
            return f"the {what} of {self.text}"
        return f"{self.possessive} {what}"

    @property
    def is_long(self) -> bool:
        """Whether an "'s" at its end would seem to belong to its last word alone."""
        has_clause = re.search(rf" ({PREPOSITIONS}|of|that|who|whose|after|and|or|than) ", self.text)
        return bool(has_clause) or self.text.removeprefix("your opponent's ").count("'s ") > 0


YOU = Noun("you", plural=True)
THIS = Noun("this")
IT = Noun("it")
THEM = Noun("them", plural=True)
# These stand for the item within a relative clause that is being made. They are control characters.
ITEM_MARKS = ("\x11", "\x12", "\x13", "\x14")


@frozen
class Clause:
    """`verb` is in the form that follows "it", or with no subject, that of an order. `rest` brings its own space."""

    subject: Noun | None
    verb: str
    rest: str = ""
    negative: bool = False

    @property
    def is_set_phrase(self) -> bool:
        """Whether it is neither a statement nor an order, and so can only be printed as it is."""
        return not self.subject and not can_start_an_order(self.verb)

    def negated(self, really: bool = True) -> "Clause":
        if not really:
            return self
        return evolve(self, negative=not self.negative)

    @property
    def infinitive(self) -> str:
        verb = plain(self.verb) if self.subject else self.verb
        return verb + self.rest

    def statement(self) -> str:
        if not self.subject:
            return self.infinitive
        if self.negative and (something := _opposite_of_none(self.subject)):
            return Clause(something, self.verb, self.rest).statement()
        return f"{self.subject.subject} {self._predicate(self.subject)}"

    def order(self) -> str:
        """As an instruction on a card, which leaves out "you"."""
        if self.subject == YOU and plain(self.verb) not in _BEFALLS and self.rest != " the game":
            return self.infinitive
        return self.statement()

    def modal(self, word: str) -> str:
        """With a word such as "may" or "would". An order is addressed to "you"."""
        subject = self.subject or YOU
        return f"{subject.subject} {word} {self.infinitive.removeprefix('may ')}"

    def _predicate(self, subject: Noun) -> str:
        verb = self.verb
        if subject.plural:
            verb = "are" if verb == "is" else plain(verb)
        if not self.negative:
            return verb + self.rest

        if self.verb in ("can", "cannot"):
            return ("cannot" if self.verb == "can" else "can") + self.rest
        if self.rest.startswith((" no ", " not ")):  # two negatives make a positive
            return verb + re.sub("^ no ", " any ", self.rest).removeprefix(" not")
        # It is "has no shield" and "there is no shield", but "it is not a shield".
        is_about_having = self.verb == "has" or (self.verb == "is" and subject.text == "there")
        article = re.match(r" (an?|any) ", self.rest)
        if is_about_having and article:
            return f"{verb} no {self.rest[article.end() :]}"
        if subject.text == "there" and self.rest == " one":
            return "is none"
        if subject.text == "there" and subject.plural and re.match(r" \w+s\b", self.rest):
            return f"{verb} no{self.rest}"
        is_bare_do = self.verb == "does" and not self.rest
        is_perfect = self.verb == "has" and is_a_participle(self.rest.strip().partition(" ")[0])
        if self.verb == "is" or self.verb in MODALS or is_bare_do or is_perfect:
            return f"{verb} not{self.rest}"
        # A verb with no "s" to take off may be in the past, where "does not" cannot go before it.
        if self.verb.endswith("ed") and is_a_participle(self.verb):
            return f"{'have' if subject.plural else 'has'} not {verb}{self.rest}"
        if self.verb == plain(self.verb):
            return f"never {verb}{self.rest}"
        auxiliary = "do" if subject.plural else "does"
        return f"{auxiliary} not {self.infinitive}"


def _opposite_of_none(subject: Noun) -> Noun | None:
    """To deny that "no card is red" is to say that "at least one card is red"."""
    for nothing, something in _OPPOSITES_OF_NONE.items():
        if re.match(rf"{nothing}\b", subject.text):
            something = "some" if nothing == "no" and subject.plural else something
            return Noun(something + subject.text.removeprefix(nothing), subject.plural)
    return None


def owner_in(phrase: str, owned: str) -> str:
    """From "your hand" to "you", and from "the hand of a player" to "a player"."""
    whose = phrase.removeprefix(f"the {owned} of ").removesuffix(f" {owned}")
    owners = {possessive: owner for owner, possessive in _POSSESSIVES.items()}
    return owners.get(whose) or whose.removesuffix("'s")
