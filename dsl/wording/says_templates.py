"""Turns the `says` of an effect or value into a clause or a noun, with its arguments in the holes.

One `says` serves for orders, triggers and conditions, so it is taken apart first. "{player} draws {n} card(s)" has a
subject, and gives "draw a card" and "when your opponent draws cards". "discard {card}" is an order, and as a trigger
goes into the passive: "when this is discarded".

The taking apart is done by regular expressions, on one string in which a numbered mark stands for each hole. They know
only the shapes of sentence that rules use. Words that fit none of them are taken for an order, and left as they are.
"""

from __future__ import annotations

import re

from rulebender.dsl.program import BOOL, INT, Enum, Kind, ListOf, Local, Role, Routine, ZoneOf, tree as t
from rulebender.dsl.wording import amounts, english, nouns
from rulebender.dsl.wording.context import ANY_AMOUNT, Context
from rulebender.dsl.wording.english import PREPOSITIONS, YOU, Clause, Noun

# A hole is its number between two marks. No script's text can hold this character.
MARK = "\0"
HOLE = r"\x00\d+\x00"

# A verb in the third person, perhaps after an adverb. "card(s)" and "player's" are not verbs.
_VERB = r"(?:\w+ly )?(?:is|are|has|have|can|cannot|may|must|\w*[^\Wsu]s|\w+sses)(?![\w('])"
# The shapes of a statement, by what its subject is: a hole or "you", one word, or a phrase with a determiner.
_STATEMENTS = (
    rf"(?P<subject>{HOLE}|you) (?P<verb>(?:\w+ly )?\w+)(?P<rest>.*)",
    rf"(?P<subject>this|[A-Z]\S*|\w+(?= (?:is|are|has) )) (?P<verb>{_VERB})(?P<rest>.*)",
    rf"(?P<subject>(?:{HOLE}'s|[Tt]he|[Aa]n?|each|every|this|your|no) .+?) (?P<verb>{_VERB})(?P<rest>.*)",
)
# The second verb in "shuffles their deck and looks at the top card".
_FURTHER_VERB = re.compile(rf"\b(and|then|or) (\w+s) (?=(?:an?|the|its?|them|their|all|\d+|{PREPOSITIONS})\b|\x00)")
# What an order acts on: the words after its verb, up to a comma or a preposition.
_OBJECT = re.compile(rf"(?!(?:{PREPOSITIONS})\b).*?[^\W\d].*?(?=,| (?:{PREPOSITIONS})\b|$)")
_END_OF_UNIT = re.compile(rf",| (?:{PREPOSITIONS}|and|or)\b")
# Verbs whose passive would be clumsy: "when this moves", not "when this is moved".
_ACTIVE_EVENTS = {"make": "becomes", "move": "moves", "return": "returns"}
_AUXILIARIES = ("is", "has", "can", "was", "may", "must")

Parts = list[str | t.Expression]


def clause(context: Context, routine: Routine, arguments: tuple[t.Expression, ...]) -> Clause:
    """A call of an effect, or of a value that is true or false."""
    if not context.can_expand:
        context.vague = True
        return Clause(None, english.spaced(routine.name))
    with context.inside(routine.worded.parameters, arguments):
        return SaysTemplate(context, routine.worded).clause()


def noun(context: Context, routine: Routine, arguments: tuple[t.Expression, ...]) -> Noun:
    """A call of any other value."""
    if not context.can_expand:
        context.vague = True
        return Noun(f"the {english.spaced(routine.name)}")
    with context.inside(routine.worded.parameters, arguments):
        text = SaysTemplate(context, routine.worded).noun().text
    # "Your points" is plural. In "the number of points", the last word is not the head.
    ends_in_its_head = not re.search(f" (of|{PREPOSITIONS}) ", text)
    is_count = routine.result is INT and english.is_plural(text) and ends_in_its_head
    return Noun(text, plural=is_count or isinstance(routine.result, ListOf))


def is_about(context: Context, routine: Routine, index: int) -> bool:
    """Whether the parameter at this index is the subject of the routine's wording."""
    template = SaysTemplate(context, routine.worded)
    return template.text.startswith(MARK) and t.is_use_of(routine.worded.parameters[index], template.holes[0])


class SaysTemplate:
    """A routine's `says`, ready to be bent. Use it within `Context.inside`, where the parameters have meanings."""

    def __init__(self, context: Context, routine: Routine) -> None:
        self.context = context
        self.routine = routine
        self.holes: list[t.Expression] = []
        text = ""
        for part in routine.says.parts if routine.says else _guess_from_name(context, routine):
            if isinstance(part, str):
                text += part
            else:
                text += f"{MARK}{len(self.holes)}{MARK}"
                self.holes.append(part)
        self.text = text.strip().rstrip(".!")

    def mentions(self, local: Local) -> bool:
        return any(t.is_use_of(local, node) for node in t.walk(tuple(self.holes)))

    def _hole(self, mark: str) -> t.Expression:
        return self.holes[int(mark.strip(MARK))]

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
        if text == "you":
            return YOU
        return Noun(self.fill(self._with_true_owner(text)))

    def _with_true_owner(self, text: str) -> str:
        """The words "your opponent" are said of a parameter called `you`, who may be somebody else here."""
        if not text.startswith("your "):
            return text
        for local in self.routine.parameters:
            if local.name == "you" and not self.mentions(local):
                owner = nouns.noun(self.context, t.use_of(local))
                return owner.possessive + text.removeprefix("your")
        return text

    # ------------------------------------------------------------ as a clause

    def clause(self) -> Clause:
        """As it was written: a statement, or an order with no subject."""
        return self._statement() or self._order()

    def event(self) -> Clause:
        """As something that happens, which always has a subject."""
        return self._statement() or self._order_as_event()

    def _statement(self) -> Clause | None:
        for shape in _STATEMENTS:
            if match := re.fullmatch(shape, self.text):
                break
        else:
            return None
        subject = self.noun(match["subject"])
        verb = match["verb"]
        rest = match["rest"]
        if verb in ("are", "have") or match["subject"] == "you":
            # It was written in the plural, and a clause keeps its verb in the singular.
            verb = english.third_person(verb)
            if MARK not in match["subject"]:
                subject = Noun(subject.text, plural=True)
        if subject.plural:
            rest = _FURTHER_VERB.sub(lambda further: f"{further[1]} {english.plain(further[2])} ", rest)
        if subject == YOU:
            rest = re.sub(r"\btheir\b", "your", rest)
        return Clause(subject, verb, self.fill(rest, after_verb=True))

    def _order(self) -> Clause:
        verb = re.split(r"\W", self.text, maxsplit=1)[0]
        rest = self.fill(self.text.removeprefix(verb), after_verb=True)
        rest = re.sub(r"^ (up|out|back|down|away) (it|them|this)\b", r" \2 \1", rest)  # "pick it up"
        return Clause(None, verb, rest)

    def _order_as_event(self) -> Clause:
        """What the order acts on becomes the subject. If it acts on nothing, the subject is whoever does it."""
        verb, _, rest = self.text.partition(" ")
        acted_on = self._object(rest)
        if not acted_on:
            doer = self._doer()
            return Clause(doer, english.third_person(verb.lower()), self.fill(self.text.removeprefix(verb)))

        said = self.noun(acted_on)
        is_several = "(s)" in acted_on and english.is_plural(said.text)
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
        phrase = _OBJECT.match(after_verb)
        return phrase[0] if phrase else ""

    def _doer(self) -> Noun:
        for local in self.routine.parameters:
            if isinstance(local.type, Kind):
                return nouns.noun(self.context, t.use_of(local))
        return Noun("anyone")

    # ------------------------------------------------------------ filling the holes

    def fill(self, text: str, after_verb: bool = False) -> str:
        """A part of the text with words in its holes. Straight after a verb, "1 card(s)" reads "a card"."""
        pieces = re.split(f"({HOLE})", text)
        holes = [self._hole(mark) for mark in pieces[1::2]]
        opening, *after_holes = pieces[::2]

        is_one = False  # whether the last number was 1, for a "(s)" that follows it
        said = english.agreeing(opening, is_one)
        for index, value in enumerate(holes):
            following = after_holes[index]
            if value.type is INT:
                unit = _END_OF_UNIT.split(MARK.join(after_holes[index:]))[0]
                countable = "(s)" in unit
                amount = amounts.amount(self.context, value, countable)
                is_one = amount.number == 1
                if amount is ANY_AMOUNT and unit.strip():
                    # "When you draw cards" needs no number.
                    said = said.rstrip("+-")
                    following = following.lstrip()
                elif amount.text == "1" and countable and after_verb and said == " ":
                    said += english.article_for(following.lstrip())
                else:
                    said += amount.text
            else:
                words, following = self._place(value, said, following, is_one)
                said += words
            said += english.agreeing(following, is_one)
        return said

    def _place(self, value: t.Expression, before: str, after: str, is_one: bool) -> tuple[str, str]:
        """The words for a hole, and the text after it, each bent to suit the other."""
        said = nouns.noun(self.context, value)
        if after.startswith("'s"):
            return said.possessive, after.removeprefix("'s")

        # "2 fire token(s)" is fine for a known member, and otherwise becomes "2 tokens of that element".
        unit = re.match(r" (\w+\(s\))", after)
        if unit and isinstance(value.type, Enum) and not self.context.constant(value):
            return f"{english.agreeing(unit[1], is_one)} of {said.text}", after[unit.end() :]

        # A hole in the middle may be the subject of a verb, which must then agree: "until you pass".
        verb = re.match(rf" ({_VERB}|\w+ed\b)", after)
        follows_preposition = re.search(rf"\b({PREPOSITIONS}|of) $", before)
        if verb and said.plural and before.strip() and not follows_preposition:
            return Clause(said, verb[1]).statement(), after[verb.end() :]
        return said.text, after


# ---------------------------------------------------------------- routines without a `says`


def _guess_from_name(context: Context, routine: Routine) -> Parts:
    """A `says` made of the routine's name and parameters."""
    words = context.label(routine.name)
    holes = [t.use_of(local) for local in routine.parameters]
    if routine.role is not Role.VALUE:
        parts = _guess_effect(context, words, holes)
    elif routine.result is BOOL:
        parts = _guess_claim(words, holes)
    else:
        parts = _guess_noun(words, holes)

    left_over = [hole for hole in holes if hole not in parts]
    for index, hole in enumerate(left_over):
        if index > 0:
            parts.append(" and ")
        elif hole.type is INT:
            parts.append(" by ")
        else:
            parts.append(" for ")
        parts.append(hole)
    return parts


def _guess_noun(words: str, holes: list[t.Get]) -> Parts:
    if holes and re.search(f" ({PREPOSITIONS}|of|near)$", words):
        return [f"the {words} ", holes[0]]
    if holes and isinstance(holes[0].type, Kind):
        return [holes[0], f"'s {words}"]
    return [f"the {words}"]


def _guess_claim(words: str, holes: list[t.Get]) -> Parts:
    first_word = words.partition(" ")[0]
    starts_with_verb = first_word in _AUXILIARIES or english.is_plural(first_word)
    subject = holes[0] if holes else "it"
    predicate = f" {words}" if starts_with_verb else f" is {words}"
    if first_word == "can" and len(holes) > 1:
        return [subject, predicate, " ", holes[1]]
    return [subject, predicate]


def _guess_effect(context: Context, words: str, holes: list[t.Get]) -> Parts:
    if not holes:
        return [words]
    first = holes[0]
    verb, _, rest = words.partition(" ")
    does = f" {english.third_person(verb)} {rest}".rstrip()
    if context.is_player(first.type):
        if len(holes) > 1 and not rest:
            return [first, does, " ", holes[1]]
        return [first, does]
    # The name lacks an object if it is a bare verb, or goes on with a preposition: "wake {hero} up".
    lacks_object = re.match(rf"({PREPOSITIONS})\b|$", rest)
    if lacks_object and isinstance(first.type, Kind | ListOf | ZoneOf):
        return [f"{verb} ", first, f" {rest}".rstrip()]
    if isinstance(first.type, Kind):
        return [first, does]
    return [words]
