"""Puts words into the holes of a `says`, and bends the words around them to suit: "1 card(s)" becomes "a card"."""

from __future__ import annotations

import re

from rulebender.dsl.program import INT, Enum, Kind, Routine, tree as t
from rulebender.dsl.wording import agreement, amounts, english, holdings, nouns, stocks
from rulebender.dsl.wording.context import ANY_AMOUNT, Context
from rulebender.dsl.wording.english import PREPOSITIONS
from rulebender.dsl.wording.says_shapes import HOLE, MARK, VERB
from rulebender.dsl.wording.sentence_parts import YOU, Clause

_END_OF_UNIT = re.compile(rf",| (?:{PREPOSITIONS}|and|or)\b")
_OF_SEVERAL = re.compile(r" of +\S+ \w+s\b")
# A unit, and then no further clause, so that "equal to ..." can end the sentence.
_LAST_UNIT = re.compile(r" (?!(?:of|more|less|extra|times?)\b)\w(?:\(s\)|(?! (?:and|or|then|many|much) )[^,.;(])*")
# A "for each" at the end of the sentence would seem to go with this, and not with the number before it.
_ANOTHER_CLAUSE = re.compile(r"[,;.] | (and|or|then|unless|if) |\d")
_HOW_OFTEN = {"1": "once", "2": "twice"}
_TIMES = re.compile(r"^ time(s|\(s\))(?=$|,| (and|then)\b)")
_CURRENCIES = tuple("$€£¥")
# A number cannot be left out after the first of these, or before the second.
_NEEDS_A_NUMBER = re.compile(r"\b(than|up to|at least|at most|exactly|all but|half|half of|every|per|within) \W?$")
_QUALIFIES_A_NUMBER = re.compile(r" (or|and|to|times?|out of)\b|[^ ,.]")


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
        pieces = re.split(f"({HOLE})", self._addressed(text))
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
                said, following, is_one = self._number(value, said, following, later, unit, after_verb)
            else:
                words, following = self._place(value, said, following, is_one)
                if words == "it" and said.endswith(" in ") and holdings.is_a_place(self.context, value.type):
                    said, words = said.removesuffix("in "), "there"
                said = re.sub(r"\ban? $", f"{english.article_for(words)} ", said) + words
            said += english.agreeing(following, is_one)
        self.context.words_before = outer_words
        return said

    def _number(
        self, value: t.Expression, said: str, following: str, later: str, unit: str, after_verb: bool
    ) -> tuple[str, str, bool]:
        """The words up to and with a number, those that follow it, and whether it is 1."""
        countable = "(s)" in unit or bool(_OF_SEVERAL.match(later))
        is_money = said.endswith(_CURRENCIES)
        is_last = said == " " and bool(_LAST_UNIT.fullmatch(later)) and bool(unit.strip())
        can_wait = after_verb and (is_last or (is_money and len(said) == 2 and not later))
        scale = amounts.scale_between(said, following)
        is_the_last_number = not self._has_a_later_number(value) and not _ANOTHER_CLAUSE.search(later)
        amount = amounts.amount(self.context, value, countable, is_the_last_number, can_wait, scale)
        if amount is ANY_AMOUNT and (_NEEDS_A_NUMBER.search(said) or _QUALIFIES_A_NUMBER.match(following)):
            why = f"the `says` of `{self.routine.name}` does not read well without a number for {{{value.span.text}}}"
            mend = "leave that `says` as it is, and hook a smaller effect that it calls, such as one for a single step"
            self.context.awkward(value.span, why, mend)

        if is_money and amount is ANY_AMOUNT and not unit.strip() and said[:-1].endswith((" for ", " at ", " by ")):
            said = said[:-1].rsplit(" ", 2)[0]
        elif is_money and not re.match(r"\d|[A-Z]\b", amount.text):
            said = said[:-1] + f"{'' if amount is ANY_AMOUNT else amount.text} money".lstrip()
        elif amount is ANY_AMOUNT and said.endswith(" by ") and not unit.strip():
            said = said.removesuffix(" by ")
        elif amount is ANY_AMOUNT and after_verb and said == " " and not later:
            said = ""  # "when you scout"
        elif amount is ANY_AMOUNT and following.startswith(" of "):
            said += "any"
        elif amount is ANY_AMOUNT and _TIMES.match(following):
            said, following = said.rstrip(), _TIMES.sub("", following)
        elif amount is ANY_AMOUNT and said.endswith(" for ") and unit.strip():
            said += "any number of" if countable else "any amount of"  # "for coins" would leave out a price of 0
        elif not amount.text or (amount is ANY_AMOUNT and unit.strip()):
            # "When you draw cards" needs no number.
            said = re.sub("-$", "less ", said).removesuffix("+")
            following = following.lstrip()
            if amount.text and following.startswith(("space(s)", "step(s)", "square(s)")):
                said += "any number of "
        elif amount.text == "1" and "(s)" in unit and after_verb and said == " ":
            said += english.article_for(following.lstrip())
        elif amount.text in _HOW_OFTEN and _TIMES.match(following) and not _NEEDS_A_NUMBER.search(said):
            said, following = said + _HOW_OFTEN[amount.text], _TIMES.sub("", following)
        elif said.endswith(("+", "-")):
            said = said[:-1] + scale.words(amount.text)
        else:
            said += amount.text
        return said, following, amount.number == 1

    def _has_a_later_number(self, value: t.Expression) -> bool:
        return any(hole.type is INT for hole in self.holes[self.holes.index(value) + 1 :])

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
            return nouns.of_sort(self.context, value, said.text), after

        # A hole in the middle may be the subject of a verb, which must then agree: "until you pass".
        verb = re.match(rf" ({VERB}|\w+ed\b)", after)
        follows_preposition = re.search(rf"\b(?!as )({PREPOSITIONS}|of) $", before)
        if verb and said.plural and before.strip() and not follows_preposition:
            return Clause(said, verb[1]).statement(), after[verb.end() :]
        return said.text, after

    def _addressed(self, text: str) -> str:
        """After a hole that holds you, "their" is yours: "shuffle your hand into your deck"."""
        you = next((mark for mark in re.finditer(HOLE, text) if self.context.means(self._hole(mark[0]), YOU)), None)
        if not you or "their owner" in text:
            return text
        before, rest = text[: you.end()], text[you.end() :]
        agreed = agreement.addressed_to_you(rest)
        if agreed == agreement.Agreed(rest):
            return text
        players = [hole for hole in self.holes if self.context.is_player(hole.type)]
        has_another = agreement.names_another(before) or not all(self.context.means(one, YOU) for one in players)
        if has_another and not re.match(f" {VERB}", rest):
            return text  # "your opponent pays you half their gold"
        if has_another or agreed.unclear:
            why = f'in the `says` of `{self.routine.name}`, it is not clear whom "their" or "they" is about'
            mend = "name the player again there, as in `{player}` or `{player}'s`"
            self.context.awkward(self._hole(you[0]).span, why, mend)
            return text
        return before + agreed.text
