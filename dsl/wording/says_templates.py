"""Turns the `says` of an effect or value into a clause or a noun, with its arguments in the holes.

One `says` serves for orders, triggers and conditions, so it is taken apart first. "{player} draws {n} card(s)" has a
subject, and gives "draw a card" and "when your opponent draws cards". "discard {card}" is an order, and as a trigger
goes into the passive: "when this is discarded".
"""

from __future__ import annotations

import re

from rulebender.dsl.program import BOOL, INT, Kind, Local, Role, Routine, tree as t
from rulebender.dsl.source import Span
from rulebender.dsl.wording import agreement, english, name_guesses, nouns, says_shapes
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP, Doubt, needs_says
from rulebender.dsl.wording.says_holes import Holes
from rulebender.dsl.wording.says_shapes import HOLE, MARK, OBJECT
from rulebender.dsl.wording.sentence_parts import YOU, Clause, Noun
from rulebender.dsl.wording.vocabulary import has_empty_says

_COMMON_OPENING = re.compile(
    "(The|An?|Each|Your?|Draw|Deal|Discard|Gain|Put|Take|Destroy|Heal|Return|Reveal|Shuffle|Look|Add|Remove|Place|Lose"
    "|Pay|Choose|Play|Roll|Give|Search|Restore|Create|Spend|Flip|Move) "
)
_TAKE_IN = ("bring", "call", "cash", "hand", "send", "swap", "switch", "tag", "turn")
# Verbs whose passive would be clumsy: "when this moves", not "when this is moved".
_ACTIVE_EVENTS = {"make": "becomes", "move": "moves", "return": "returns"}


def _with_particle_last(verb: str, rest: str) -> str:
    """It is "pick it up" and "cash it in", but "invest in it"."""
    particles = "up|out|back|down|away|off" + ("|in" if verb in _TAKE_IN else "")
    return re.sub(rf"^ ({particles}) (it|them|this)\b(?! card)", r" \2 \1", rest)


class SaysTemplate(Holes):
    """A routine's `says`, ready to be bent. Use it within `Context.inside`, where the parameters have meanings."""

    def __init__(self, context: Context, routine: Routine) -> None:
        super().__init__(context, routine)
        text = ""
        for part in routine.says.parts if routine.says else name_guesses.guess(context, routine):
            if isinstance(part, str):
                text += part
            else:
                text += f"{MARK}{len(self.holes)}{MARK}"
                self.holes.append(part)
        text = text.strip()
        if routine.role in (Role.EFFECT, Role.VALUE) and (text.endswith(".") or _COMMON_OPENING.match(text)):
            text = english.uncapital(text)  # it was written as a sentence, but may not start one
        self.text = text.rstrip(".!")

    def is_usable(self, span: Span) -> bool:
        """Without a `says`, a card may use only the game's own terms. The table, like the log, may use any name."""
        context = self.context
        if has_empty_says(self.routine):
            context.doubt(span, f"the `says` of `{self.routine.name}` is empty", "give it words")
            return False
        if self.routine.says or not context.design or context.vocabulary.is_term(self.routine):
            return True
        context.ledger.doubt(needs_says(span, self.routine))
        return False

    def mentions(self, local: Local) -> bool:
        return any(t.is_use_of(local, node) for node in t.walk(tuple(self.holes)))

    def ends_with(self, parameter: Local) -> bool:
        """Whether its last words are this parameter, and are not what an order acts on."""
        is_object = not self._shape() and len(self.holes) == 1
        return self.text.endswith(MARK) and t.is_use_of(parameter, self.holes[-1]) and not is_object

    def speaks_of_you(self, parameter: Local) -> bool:
        """The words "your opponent" are said of a parameter called `you`, who may be somebody else on a card."""
        return parameter.name == "you" and self.text.startswith("your ") and self.routine.role is Role.VALUE

    @property
    def says_you(self) -> bool:
        return bool(re.search(r"\b[Yy]our?\b", self.text))

    def lacking(self, parameter: Local, span: Span) -> Doubt:
        why = f"the `says` of `{self.routine.name}` leaves out `{parameter.name}`"
        return Doubt(span, why, f"put `{{{parameter.name}}}` in that `says`")

    def check_denial(self, span: Span) -> None:
        match = self._shape()
        has_a_verb = says_shapes.has_a_plain_verb(match) if match else says_shapes.is_one_order(self.text)
        if self.routine.says and (not has_a_verb or says_shapes.is_hard_to_deny(self.text)):
            why = f"the `says` of `{self.routine.name}` cannot be turned into its opposite"
            mend = 'make it one plain claim, as in "{card} can be sold", or name the opposite in a value of its own'
            self.context.doubt(span, why, mend)

    def claim(self) -> Clause:
        """Of a value that is true or false. One that says "play {card}" tells whether you can."""
        said = self.clause()
        if said.subject:
            return said
        if said.is_set_phrase or said.verb.lower() not in english.COMMON_VERBS:
            self._misfit("is not a statement", 'give it a subject and a verb, as in "{card} can be sold"')
            return Clause(Noun(said.infinitive), "is", " so")
        return Clause(YOU, "can", f" {said.infinitive}")

    def _misfit(self, fault: str, mend: str) -> None:
        if self.routine.says:
            self.context.doubt(self.routine.says.span, f"the `says` of `{self.routine.name}` {fault}", mend)

    def subject(self) -> t.Expression | None:
        """The hole that it starts with, if it is a statement about that."""
        return self.holes[0] if re.match(rf"{HOLE} ", self.text) else None

    def verb(self) -> str:
        """Its verb, in the form of an order."""
        match = self._shape()
        verb = english.plain(match["verb"]) if match else says_shapes.first_word(self.text).lower()
        return verb.rpartition(" ")[2]

    def roles(self) -> dict[t.Expression, str]:
        """A word for the hole that does it, and one for the hole that it is done to: "attacking", "attacked"."""
        verb = self.verb()
        if verb in ("be", "have", *name_guesses.AUXILIARIES):
            return {}
        found = {}
        if subject := self.subject():
            found[subject] = english.gerund(verb)
        if done_to := re.match(rf"(?:{HOLE} )?\w+ ({HOLE})(?!')", self.text):
            found[self._hole(done_to[1])] = english.participle(verb)
        if journey := re.search(rf" from ({HOLE}) (?:to|into|onto) ({HOLE})", self.text):
            start, end = self._hole(journey[1]), self._hole(journey[2])
            if not self.context.is_player(end.type):
                found |= {start: "starting", end: "destination"}
        return found

    def statistic(self) -> str:
        """The "power" of a value that says "{hero}'s power" or "the power of {hero}"."""
        match = re.fullmatch(rf"{HOLE}'s ([\w -]+)|the ([\w-]+) of {HOLE}", self.text)
        is_known = self.routine.says or self.context.vocabulary.is_term(self.routine)
        return match[1] or match[2] if match and is_known else ""

    def adjective(self) -> str:
        """The "coastal" of a value that says "{region} is coastal", if that can stand before a noun."""
        match = re.fullmatch(rf"{HOLE} is ([a-z-]+)", self.text) if self.routine.says else None
        return match[1] if match and (english.can_come_first(match[1]) or match[1].endswith(("al", "y"))) else ""

    # ------------------------------------------------------------ as a noun

    def noun(self, text: str | None = None) -> Noun:
        """A part of the text as a noun phrase, or by default all of it."""
        if text is None:
            text = self.text
        if re.fullmatch(HOLE, text):
            return nouns.noun(self.context, self._hole(text))
        if match := re.fullmatch(rf"(?P<owner>{HOLE})'s (?P<owned>[^\x00(]+)", text):
            owner = nouns.noun(self.context, self._hole(match["owner"]))
            return Noun(owner.owning(match["owned"]))
        if match := re.fullmatch(rf"the (?P<owned>[\w-]+) of (?P<owner>{HOLE})", text):
            owner = nouns.noun(self.context, self._hole(match["owner"]))
            return Noun(owner.owning(match["owned"]))
        if text == "you":
            return YOU
        return Noun(self.fill(self._with_true_owner(text)))

    def _with_true_owner(self, text: str) -> str:
        for local in self.routine.parameters:
            if text.startswith("your ") and self.speaks_of_you(local) and not self.mentions(local):
                owner = nouns.noun(self.context, t.use_of(local))
                return owner.possessive + text.removeprefix("your")
        return text

    # ------------------------------------------------------------ as a clause

    def clause(self) -> Clause:
        """As it was written: a statement, or an order with no subject."""
        return self._statement() or self._order()

    def event(self) -> Clause:
        """As something that happens, which always has a subject."""
        if self.text == GAP:
            return Clause(Noun(GAP), "happens")
        match = self._shape()
        if not (says_shapes.has_a_plain_verb(match) if match else says_shapes.is_one_order(self.text)):
            mend = 'make it one plain order or statement, as in "destroy {card}", or hook an effect that says one'
            self._misfit('cannot follow "when"', mend)
            return Clause(Noun(f'"{self.fill(self.text)}"'), "happens")
        return self._statement() or self._order_as_event()

    def _shape(self) -> re.Match[str] | None:
        return says_shapes.statement(self.text, self.routine.role is Role.VALUE and self.routine.result is BOOL)

    def _statement(self) -> Clause | None:
        match = self._shape()
        if not match:
            return None
        subject = self.noun(match["subject"])
        verb = match["verb"]
        rest = match["rest"]
        if verb in ("and", "or"):  # "{player} and {other} each draw" has two subjects, and agrees as it is
            return Clause(Noun(subject.subject), verb, self.fill(rest))
        if verb in ("are", "have") or match["subject"] == "you":
            # It was written in the plural, and a clause keeps its verb in the singular.
            verb = english.third_person(verb)
            if not re.fullmatch(HOLE, match["subject"]):
                subject = Noun(subject.text, plural="(s)" not in match["subject"] or not re.match(r"1\b", subject.text))
        if subject.plural:
            rest = self._agreed(verb, rest, subject)
        return Clause(subject, verb, _with_particle_last(english.plain(verb), self.fill(rest, after_verb=True)))

    def _agreed(self, verb: str, rest: str, subject: Noun) -> str:
        """The words after the verb, made to agree with a plural subject."""
        rest = re.sub(HOLE, lambda mark: self._with_sign_of_another(mark[0]), rest)
        verbs = agreement.with_plural_verbs(rest)
        whole = agreement.addressed_to_you(verbs.text, verb) if subject == YOU else verbs
        if self.routine.says and (unclear := verbs.unclear or whole.unclear):
            why = f'in the `says` of `{self.routine.name}`, it is not clear whom "{unclear}" is about'
            mend = "name the player again there, as in `{player}` or `{player}'s`"
            self.context.awkward(self.routine.says.span, why, mend)
        return whole.text.replace(agreement.SOMEBODY, "")

    def _with_sign_of_another(self, mark: str) -> str:
        value = self._hole(mark)
        is_another = self.context.is_player(value.type) and not self.context.means(value, YOU)
        return mark + agreement.SOMEBODY if is_another else mark

    def _order(self) -> Clause:
        verb = says_shapes.first_word(self.text)
        rest = self.fill(self.text.removeprefix(verb), after_verb=True)
        return Clause(None, verb, _with_particle_last(verb, rest))

    def _order_as_event(self) -> Clause:
        """What the order acts on becomes the subject. If it acts on nothing, the subject is whoever does it."""
        verb = says_shapes.first_word(self.text)
        rest = self.text.removeprefix(verb).lstrip()
        acted_on = self._object(rest)
        if not acted_on:
            doer = self._doer()
            return Clause(doer, english.third_person(verb.lower()), self.fill(self.text.removeprefix(verb)))

        said = self.noun(acted_on)
        head = re.split(" of | and ", said.text)[0]
        is_several = english.is_plural(head) and ("(s)" in acted_on or head.startswith("the "))
        subject = Noun(said.text, plural=said.plural or is_several)
        remainder = self.fill(rest.removeprefix(acted_on))
        if verb in _ACTIVE_EVENTS:
            return Clause(subject, _ACTIVE_EVENTS[verb], remainder)
        done = english.participle(verb.lower())
        if verb[:1].isupper():
            done = english.capital(done)
        return Clause(subject, "is", f" {done}{remainder}")

    def _object(self, after_verb: str) -> str:
        hole = re.match(rf"{HOLE}(?!')", after_verb)
        if hole and self._hole(hole[0]).type is not INT:
            return hole[0]
        phrase = OBJECT.match(after_verb)
        return phrase[0] if phrase else ""

    def _doer(self) -> Noun:
        for local in self.routine.parameters:
            if isinstance(local.type, Kind):
                return nouns.noun(self.context, t.use_of(local))
        return Noun("anyone")
