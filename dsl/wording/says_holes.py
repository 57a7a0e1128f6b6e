"""Puts words into the holes of a `says`, and bends the words around them to suit: "1 card(s)" becomes "a card"."""

from __future__ import annotations

import re

from rulebender.dsl.program import INT, Enum, Kind, Routine, tree as t
from rulebender.dsl.wording import amounts, english, holdings, nouns, stocks
from rulebender.dsl.wording.context import ANY_AMOUNT, Context
from rulebender.dsl.wording.english import ADVERB, PREPOSITIONS, Clause

# A hole is its number between two marks. No script's text can hold this character.
MARK = "\0"
HOLE = r"\x00\d+\x00"
# A verb in the third person, perhaps after an adverb. "card(s)" and "player's" are not verbs.
VERB = rf"{ADVERB}(?:is|are|has|have|can|cannot|may|must|\w*[^\Wsu]s|\w+sses)(?![\w('])"
_END_OF_UNIT = re.compile(rf",| (?:{PREPOSITIONS}|and|or)\b")
_OF_SEVERAL = re.compile(r" of +\S+ \w+s\b")
# A unit, and then no further clause, so that "equal to ..." can end the sentence.
_LAST_UNIT = re.compile(r" (?!(?:of|more|less|extra|times?)\b)\w(?:\(s\)|(?! (?:and|or|then) )[^,.;(])*")


class Holes:
    """What a routine's `says` has between braces."""

    def __init__(self, context: Context, routine: Routine) -> None:
        self.context = context
        self.routine = routine
        self.holes: list[t.Expression] = []

    def _hole(self, mark: str) -> t.Expression:
        return self.holes[int(mark.strip(MARK))]

    def fill(self, text: str, after_verb: bool = False) -> str:
        """A part of the text with words in its holes. Straight after a verb, "1 card(s)" reads "a card"."""
        pieces = re.split(f"({HOLE})", text)
        holes = [self._hole(mark) for mark in pieces[1::2]]
        opening, *after_holes = pieces[::2]

        outer_words = self.context.words_before
        is_one = False  # whether the last number was 1, for a "(s)" that follows it
        said = english.agreeing(opening, is_one)
        for index, value in enumerate(holes):
            following = after_holes[index]
            self.context.words_before = outer_words + said
            if re.search(r"\ban? \w", pieces[2 * index]):
                self.context.last = None  # after "gains a card", "it" would be that card
            unit = _END_OF_UNIT.split(MARK.join(after_holes[index:]))[0]
            is_limit = not unit.strip() and re.search(rf"\b({PREPOSITIONS}|most|least|than|of|against) $", said)
            if value.type is INT and is_limit and not self.context.means(value, ANY_AMOUNT):
                said += amounts.in_full(self.context, value)
            elif value.type is INT and (part := self._portion(value, following)):
                said += part
                is_one = part.endswith(" 1") or part == "1"
            elif value.type is INT:
                later = " ".join(after_holes[index:])
                countable = "(s)" in unit or bool(_OF_SEVERAL.match(later))
                can_wait = after_verb and said == " " and bool(_LAST_UNIT.fullmatch(later)) and bool(unit.strip())
                amount = amounts.amount(self.context, value, countable, can_wait=can_wait)
                is_one = amount.number == 1
                if said.endswith(tuple("$€£¥")) and not re.match(r"\d|[A-Z]\b", amount.text):
                    said = f"{said[:-1]}{amount.text.removesuffix(' amount')} {said[-1]}"
                elif amount is ANY_AMOUNT and said.endswith(" by ") and not unit.strip():
                    said = said.removesuffix(" by ")
                elif amount is ANY_AMOUNT and following.startswith(" of "):
                    said += "any"
                elif not amount.text or (amount is ANY_AMOUNT and unit.strip()):
                    # "When you draw cards" needs no number.
                    said = re.sub("-$", "less ", said).removesuffix("+")
                    following = following.lstrip()
                    if amount.text and following.startswith(("space(s)", "step(s)", "square(s)")):
                        said += "any number of "
                elif amount.text == "1" and "(s)" in unit and after_verb and said == " ":
                    said += english.article_for(following.lstrip())
                elif amount.text.startswith("-"):
                    said = said.removesuffix("+") + amount.text
                else:
                    said += amount.text
            else:
                words, following = self._place(value, said, following, is_one)
                if words == "it" and said.endswith(" in ") and holdings.is_a_place(self.context, value.type):
                    said, words = said.removesuffix("in "), "there"
                said = re.sub(r"\ban? $", f"{english.article_for(words)} ", said) + words
            said += english.agreeing(following, is_one)
        self.context.words_before = outer_words
        return said

    def _portion(self, value: t.Expression, following: str) -> str:
        """Words such as "half your", if the number is a part of the stock that the effect takes it from."""
        stock = stocks.spent_by(self.context, self.routine)
        part = stocks.portion(self.context, value, stock) if stock else None
        if not stock or not part:
            return ""
        return stocks.say(self.context, part, value, stock, has_owner=following.startswith(" of "))

    def _place(self, value: t.Expression, before: str, after: str, is_one: bool) -> tuple[str, str]:
        """The words for a hole, and the text after it, each bent to suit the other."""
        said = nouns.noun(self.context, value)
        named = re.search(r"(?:'s|\bthe|\btheir|\byour) (\w+) $", before)
        if named and isinstance(value.type, Kind) and english.capital(named[1]) in self.context.program.kinds:
            why = f"the `says` of `{self.routine.name}` has a noun straight before {{{value.span.text}}}"
            self.context.awkward(value.span, why, "take that noun out, since a card puts its own there")
        owned = re.match(rf"'s ([\w -]+?)(?=$|,| (?:{PREPOSITIONS}|and|or|then|{VERB})\b)", after)
        if owned and said.is_long:
            return said.owning(owned[1]), after[owned.end() :]
        if after.startswith("'s"):
            return said.possessive, after.removeprefix("'s")
        # "2 fire token(s)" is fine for a known member, and otherwise becomes "2 tokens of that element".
        unit = re.match(r" (\w+\(s\))", after)
        if unit and isinstance(value.type, Enum) and not self.context.constant(value):
            return f"{english.agreeing(unit[1], is_one)} of {said.text}", after[unit.end() :]

        if re.search(r"\ban? $", before):  # the `says` has an article of its own
            return re.sub("^an? ", "", said.text), after

        if (
            isinstance(value.type, Enum)
            and re.search(r"(\d|\b[A-Z]|much|many) $", before)
            and not self.context.peek(value)
        ):
            return f"of {said.text}", after

        # A hole in the middle may be the subject of a verb, which must then agree: "until you pass".
        verb = re.match(rf" ({VERB}|\w+ed\b)", after)
        follows_preposition = re.search(rf"\b({PREPOSITIONS}|of) $", before)
        if verb and said.plural and before.strip() and not follows_preposition:
            return Clause(said, verb[1]).statement(), after[verb.end() :]
        return said.text, after
