"""Turns the `says` of an effect or value into a clause or a noun, with its arguments in the holes.

One wording serves for orders, triggers and conditions, so it is taken apart first. "{player} draws {n} card(s)" has a
subject, and gives "draw a card" and "when your opponent draws cards". "discard {card}" is an order, and as a trigger
goes into the passive: "when this is discarded".
"""

from __future__ import annotations

import re

from rulebender.dsl.program import BOOL, INT, Enum, Kind, ListOf, Local, Routine, ZoneOf, tree as t
from rulebender.dsl.wording import amounts, english, nouns
from rulebender.dsl.wording.english import PREPOSITIONS, YOU, Clause, Noun
from rulebender.dsl.wording.voice import ANY_AMOUNT, Voice

HOLE = r"\x00\d+\x00"
_VERB = r"(?:\w+ly )?(?:is|are|has|have|can|cannot|may|must|\w*[^\Wsu]s|\w+sses)(?![\w('])"
_STATEMENTS = (
    rf"({HOLE}|you) ((?:\w+ly )?\w+)(.*)",
    rf"(this|[A-Z]\S*|\w+(?= (?:is|are|has) )) ({_VERB})(.*)",
    rf"((?:{HOLE}'s|[Tt]he|[Aa]n?|each|every|this|your|no) .+?) ({_VERB})(.*)",
)
_AS_EVENTS = {"make": "becomes", "move": "moves", "return": "returns"}
_FURTHER_VERB = re.compile(rf"\b(and|then|or) (\w+s) (?=(?:an?|the|its?|them|their|all|\d+|{PREPOSITIONS})\b|\x00)")


class Wording:
    """A `says` as one string, in which a numbered mark stands for each hole. Use it within `Voice.inside`."""

    def __init__(self, voice: Voice, routine: Routine) -> None:
        self.voice, self.routine = voice, routine
        parts = routine.says.parts if routine.says else _from_name(voice, routine)
        self.holes = [part for part in parts if isinstance(part, t.Expr)]
        marks = (f"\0{index}\0" for index in range(len(self.holes)))
        self.text = "".join(part if isinstance(part, str) else next(marks) for part in parts).strip().rstrip(".!")

    def mentions(self, local: Local) -> bool:
        return any(isinstance(node, t.Get) and node.local is local for node in t.walk(tuple(self.holes)))

    def hole(self, mark: str) -> t.Expression:
        return self.holes[int(mark.strip("\0"))]

    def noun(self, text: str | None = None) -> Noun:
        text = self.text if text is None else text
        if re.fullmatch(HOLE, text):
            return nouns.noun(self.voice, self.hole(text))
        if match := re.fullmatch(rf"({HOLE})'s ([^\x00(]+)", text):
            return Noun(nouns.noun(self.voice, self.hole(match[1])).owning(match[2]))
        return YOU if text == "you" else Noun(self.fill(self._whose(text)))

    def _whose(self, text: str) -> str:
        """ "your opponent" is said of a parameter called `you`, who may be somebody else here."""
        for local in self.routine.parameters:
            if local.name == "you" and text.startswith("your ") and not self.mentions(local):
                owner = nouns.noun(self.voice, t.Get(local.span, local.type, local))
                return owner.possessive + text.removeprefix("your")
        return text

    def clause(self) -> Clause:
        return self._statement() or self._order()

    def event(self) -> Clause:
        """As something that happens, which always has a subject."""
        if statement := self._statement():
            return statement
        verb, _, rest = self.text.partition(" ")
        match = re.match(rf"{HOLE}(?!')", rest)
        if not match or self.hole(match[0]).type is INT:
            match = re.match(rf"(?!(?:{PREPOSITIONS})\b).*?[^\W\d].*?(?=,| (?:{PREPOSITIONS})\b|$)", rest)
        if not match:
            doers = [local for local in self.routine.parameters if isinstance(local.type, Kind)]
            doer = nouns.noun(self.voice, t.Get(doers[0].span, doers[0].type, doers[0])) if doers else Noun("anyone")
            return Clause(doer, english.third_person(verb.lower()), self.fill(self.text[len(verb) :]))
        subject = self.noun(match[0])
        many = subject.plural or ("(s)" in match[0] and english.is_plural(subject.text))
        if verb in _AS_EVENTS:
            return Clause(Noun(subject.text, many), _AS_EVENTS[verb], self.fill(rest[match.end() :]))
        done = english.participle(verb.lower())
        done = english.capital(done) if verb[:1].isupper() else done
        return Clause(Noun(subject.text, many), "is", f" {done}{self.fill(rest[match.end() :])}")

    def _order(self) -> Clause:
        verb = re.match(r"\w*", self.text)
        assert verb
        rest = self.fill(self.text[verb.end() :], after_verb=True)
        return Clause(None, verb[0], re.sub(r"^ (up|out|back|down|away) (it|them|this)\b", r" \2 \1", rest))

    def _statement(self) -> Clause | None:
        match = next(filter(None, (re.fullmatch(pattern, self.text) for pattern in _STATEMENTS)), None)
        if not match:
            return None
        subject, verb, rest = self.noun(match[1]), match[2], match[3]
        if verb in ("are", "have") or match[1] == "you":
            subject = subject if "\0" in match[1] else Noun(subject.text, plural=True)
            verb = english.third_person(verb)
        if subject.plural:
            rest = _FURTHER_VERB.sub(lambda more: f"{more[1]} {english.plain(more[2])} ", rest)
            rest = re.sub(r"\btheir\b", "your" if subject == YOU else "their", rest)
        return Clause(subject, verb, self.fill(rest, after_verb=True))

    def fill(self, text: str, after_verb: bool = False) -> str:
        """Straight after a verb, "1 card(s)" reads "a card"."""
        said, one = "", False
        pieces = re.split(f"({HOLE})", text)
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                said += english.agreeing(piece, one)
                continue
            value, following = self.hole(piece), pieces[index + 1]
            if value.type is not INT:
                words, pieces[index + 1] = self._placed(value, said, following, one)
                said += words
                continue
            unit = re.split(rf",| (?:{PREPOSITIONS}|and|or)\b", "\0".join(pieces[index + 1 :: 2]))[0]
            amount = amounts.amount(self.voice, value, countable="(s)" in unit)
            one = amount.number == 1
            if amount is ANY_AMOUNT and unit.strip():
                said, pieces[index + 1] = said.rstrip("+-"), following.lstrip()
            elif amount.text == "1" and after_verb and said == " " and "(s)" in unit:
                said += english.indefinite(following.lstrip()).partition(" ")[0]
            else:
                said += amount.text
        return said

    def _placed(self, value: t.Expression, before: str, after: str, one: bool) -> tuple[str, str]:
        """The words for a hole, and the text after it, each bent to suit the other."""
        noun = nouns.noun(self.voice, value)
        if after.startswith("'s"):
            return noun.possessive, after.removeprefix("'s")
        if (
            isinstance(value.type, Enum)
            and not self.voice.constant(value)
            and (unit := re.match(r" (\w+\(s\))", after))
        ):
            return f"{english.agreeing(unit[1], one)} of {noun.text}", after[unit.end() :]
        verb = re.match(rf" ({_VERB}|\w+ed\b)", after)
        if verb and noun.plural and before.strip() and not re.search(rf"\b({PREPOSITIONS}|of) $", before):
            return Clause(noun, verb[1]).statement(), after[verb.end() :]
        return noun.text, after


def _from_name(voice: Voice, routine: Routine) -> tuple[str | t.Expression, ...]:
    """The wording of what has no `says`, guessed from its name and parameters."""
    words = voice.label(routine.name)
    holes = [t.Get(local.span, local.type, local) for local in routine.parameters]
    verb, _, rest = words.partition(" ")
    parts: list[str | t.Expression]
    if (
        holes
        and routine.role == "value"
        and routine.result is not BOOL
        and re.search(f" ({PREPOSITIONS}|of|near)$", words)
    ):
        parts = [f"the {words} ", holes.pop(0)]
    elif routine.role == "value" and routine.result is not BOOL:
        parts = [holes.pop(0), f"'s {words}"] if holes and isinstance(holes[0].type, Kind) else [f"the {words}"]
    elif routine.role == "value":
        auxiliary = verb in ("is", "has", "can", "was", "may", "must") or english.is_plural(verb)
        parts = [holes.pop(0) if holes else "it", f" {words}" if auxiliary else f" is {words}"]
        parts += [" ", holes.pop(0)] if holes and verb == "can" else []
    elif holes and voice.is_player(holes[0].type):
        parts = [holes.pop(0), f" {english.third_person(verb)} {rest}".rstrip()]
        parts += [" ", holes.pop(0)] if holes and not rest else []
    elif holes and isinstance(holes[0].type, Kind | ListOf | ZoneOf) and re.match(f"({PREPOSITIONS})\\b|$", rest):
        parts = [f"{verb} ", holes.pop(0), f" {rest}".rstrip()]
    elif holes and isinstance(holes[0].type, Kind):
        parts = [holes.pop(0), f" {english.third_person(verb)} {rest}"]
    else:
        parts = [words]
    for index, hole in enumerate(holes):
        parts += [" and " if index else " by " if hole.type is INT else " for ", hole]
    return tuple(parts)


def is_about(voice: Voice, routine: Routine, index: int) -> bool:
    """Whether that parameter is the subject of the wording."""
    wording = Wording(voice, routine.worded)
    first = wording.holes[0] if wording.text.startswith("\0") else None
    return isinstance(first, t.Get) and first.local is routine.worded.parameters[index]


def clause(voice: Voice, routine: Routine, arguments: tuple[t.Expression, ...]) -> Clause:
    worded = routine.worded
    if not voice.patient:
        return Clause(None, english.spaced(routine.name))
    with voice.inside(worded.parameters, arguments):
        return Wording(voice, worded).clause()


def noun(voice: Voice, routine: Routine, arguments: tuple[t.Expression, ...]) -> Noun:
    worded = routine.worded
    if not voice.patient:
        return Noun(f"the {english.spaced(routine.name)}")
    with voice.inside(worded.parameters, arguments):
        text = Wording(voice, worded).noun().text
    counted = routine.result is INT and english.is_plural(text) and not re.search(f" (of|{PREPOSITIONS}) ", text)
    return Noun(text, counted or isinstance(routine.result, ListOf))
