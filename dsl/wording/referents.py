"""What "it", "they" and "that card" would mean at each point of a paragraph."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from attrs import define, field

from rulebender.dsl.program import Local, Type, tree as t
from rulebender.dsl.wording.ledger import MOVE_IT
from rulebender.dsl.wording.names import Names
from rulebender.dsl.wording.sentence_parts import Noun

# A name stands for an expression, for fixed words, or for words that introduce it and are then replaced.
Meaning = t.Expression | Noun | Callable[[], Noun]

LETTERS = "XYZWVUTS"  # which stand for numbers
_SEVERAL = re.compile(r"(?<!number of )\b(each|every|all|cards|[A-Z][a-z]+s)\b")
_BY_A_PLAYER = re.compile(
    r"(they|your opponent|(that|the|each|an?|another)( \w+)? player) |choose [\w ]*\b(player|opponent) "
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


@define
class Referents(Names):
    meanings: dict[Local, Meaning] = field(factory=dict)

    # The locals that "that card" might mean, and for some a word that tells them apart: "the played card".
    in_scope: list[Local] = field(factory=list)
    roles: dict[Local, str] = field(factory=dict)
    # Other ways to point at each, the best first: "the card you chose".
    descriptions: dict[Local, list[str]] = field(factory=dict)

    # The identities of what "it" and "they" would mean now, and of all that has been mentioned.
    last: Hashable = None
    last_player: Hashable = None
    mentions: list[Hashable] = field(factory=list)
    # How many of those mentions came before an instruction that was about nothing that has a pronoun.
    faded: int = 0
    # What "it" has stood for in this instruction, and so the only thing that it still can.
    it_meant: Hashable = None

    # The fixed words of a `says`, up to the hole that is being filled.
    words_before: str = ""

    def forget(self, mentioned: list[Hashable], keeps_last: bool = False) -> None:
        """A pronoun does not reach back over a whole instruction, nor into one that was about several things."""
        if not mentioned:
            self.faded = len(self.mentions)
        if self.last_player not in mentioned:
            self.last_player = None
        if self.last not in mentioned:
            self.last = None
        self.it_meant = None
        if not keeps_last:
            self.drop_rivals(mentioned)

    def drop_rivals(self, mentioned: list[Hashable]) -> None:
        if len(set(mentioned) - {self.last_player}) > 1:
            self.last = None

    def heed_plurals(self, clause: str) -> None:
        """After "discard each Hero in your opponent's party", "they" would be the Heroes, and not their owner."""
        if _SEVERAL.search(clause) and re.search(r"'s |\btheir ", clause) and not _BY_A_PLAYER.match(clause):
            self.last_player = None

    def point_at(self, local: Local) -> None:
        """Makes "it" mean what has just been brought in."""
        if not self.is_player(local.type):
            self.last = self.it_meant = local
            self.mentions.append(local)

    def name_anew(self, local: Local) -> None:
        """After "if a Hero was chosen", a pronoun can no longer mean anything else."""
        if not self.is_player(local.type) and self.last is not local:
            self.last = None
            self.faded = len(self.mentions)

    def was_said_last(self, identity: Hashable) -> bool:
        """Whether "there is one" or "there is none" would be about this."""
        recent = [one for one in self.mentions[self.faded :] if one == identity or one != self.last_player]
        return recent[-1:] == [identity]

    def introduce(self, local: Local, words: Noun) -> None:
        self.meanings[local] = words
        if local not in self.in_scope:
            self.in_scope.append(local)

    def take_over(self, old: Local, new: Local) -> None:
        """Gives one local the words of another, which is used no more."""
        self.meanings[new] = self.meanings[old]
        if old in self.roles:
            self.roles[new] = self.roles[old]
        if self.last is old:
            self.point_at(new)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is introduced within this is no rival for what is introduced after it."""
        outer = len(self.in_scope)
        yield
        del self.in_scope[outer:]

    def rivals(self, local: Local) -> list[Local]:
        """All that go by the same words as this one, itself included."""
        words = self.meanings.get(local)
        if local not in self.in_scope or not isinstance(words, Noun):
            return [local]
        return [other for other in self.in_scope if self.meanings.get(other) == words]

    def told_apart(self, local: Local, words: Noun) -> Noun:
        """Words that cannot be taken for another local's: "the attacking Hero", or "the first chosen Hero"."""
        rivals = self.rivals(local)
        noun = self.called(local.type, words.plural)
        if len(rivals) == 1:
            has_another = any(other.type is local.type and other is not local for other in self.in_scope)
            is_unclear = has_another and words == self.that(local.type) and self.roles.get(local) == "destination"
            return Noun(f"the destination {noun}") if is_unclear else words
        roles = [self.roles.get(rival) for rival in rivals]
        if local in self.roles and roles.count(self.roles[local]) == 1:
            return Noun(f"the {self.roles[local]} {noun}", words.plural)
        for description in self.descriptions.get(local, ()):
            if not any(description in self.descriptions.get(rival, ()) for rival in rivals if rival is not local):
                return Noun(description, words.plural)
        self.awkward(
            local.span, f"it has several {self.called(local.type, many=True)} that only their order tells apart"
        )
        if words.plural or len(rivals) > len(_ORDINALS):
            self.doubt(local.span, f"a reader could not tell this from another `{words.text}`", MOVE_IT)
            return words
        ordinal = _ORDINALS[rivals.index(local)]
        if words.text.startswith("the "):
            return Noun(words.text.replace("the", f"the {ordinal}", 1))
        return Noun(f"the {ordinal} of those {self.called(local.type, many=True)}")

    def has_just_brought_in(self, type_: Type) -> bool:
        """Whether the `says` that is being filled has its own "a card", which "that card" would point at."""
        return bool(re.search(rf"\ban? (\w+ )?(card|{re.escape(self.called(type_))})", self.words_before))

    def make_way(self, earlier: list[Local], text: str) -> None:
        """After "draw a card", "that card" would no longer mean one that was introduced before."""
        for local in earlier:
            that = self.that(local.type)
            brings_in = rf"\b(an?|\d+|top|bottom|many|[{LETTERS}]) (\w+ )?{re.escape(self.called(local.type))}"
            if self.meanings.get(local) == that and re.search(brings_in, text):
                role = self.roles.get(local, "original")
                self.meanings[local] = Noun(f"the {role} {self.called(local.type, that.plural)}", that.plural)
