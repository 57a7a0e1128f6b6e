"""As much English grammar as cards need. Nothing here knows about scripts."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

_PLURALS = {"die": "dice", "child": "children", "foot": "feet", "man": "men", "woman": "women", "mouse": "mice"}
_PLURALS |= {"person": "people", "hero": "heroes", "tooth": "teeth", "sheep": "sheep", "fish": "fish", "life": "lives"}
_PLURALS |= {f"{stem}f": f"{stem}ves" for stem in ("el", "wol", "dwar", "thie", "lea", "hal", "shel")}
_SINGULARS = {many: one for one, many in _PLURALS.items()}
_PLAIN = {"is": "be", "has": "have", "does": "do", "goes": "go", "dies": "die", "lies": "lie", "ties": "tie"}
_PLAIN |= {"focuses": "focus", "undoes": "undo"}
_PARTICIPLES = dict(
    re.findall(
        r"(\w+):(\w+)",
        """bind:bound bite:bitten break:broken bring:brought build:built buy:bought cast:cast catch:caught choose:chosen
        cut:cut deal:dealt dig:dug do:done draw:drawn eat:eaten feed:fed fight:fought find:found freeze:frozen get:got
        give:given grow:grown hide:hidden hit:hit hold:held hurt:hurt keep:kept lay:laid lead:led leave:left lose:lost
        make:made pay:paid put:put read:read see:seen sell:sold send:sent set:set shoot:shot show:shown sink:sunk
        slay:slain spend:spent split:split spread:spread steal:stolen strike:struck take:taken throw:thrown wake:woken
        win:won equip:equipped control:controlled repel:repelled dispel:dispelled""",
    )
)
_MODALS = ("can", "cannot", "may", "must", "will", "would", "was", "were", "had", "did")
# What befalls a player is not an order: "you get +1 power", but "draw a card".
_BEFALLS = ("be", "get", "have", "lose", "suffer", "win", "become", "go", *_MODALS)
PREPOSITIONS = "to|from|in|into|on|onto|with|at|for|out|back|towards|under|by|as|up"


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
        special = {"you": "your", "it": "its", "them": "their", "this": "this card's"}
        return special.get(self.text) or self.text + ("'" if self.plural and self.text.endswith("s") else "'s")

    def owning(self, what: str) -> str:
        """`its power`, but `the power of the top card of your deck`."""
        long = re.search(rf" ({PREPOSITIONS}|of|that|who|whose) ", self.text) or self.text.count("'s ") > 1
        return f"the {what} of {self.text}" if long else f"{self.possessive} {what}"


YOU, THIS, IT, THEM = Noun("you", plural=True), Noun("this"), Noun("it"), Noun("them", plural=True)


@frozen
class Clause:
    """`verb` is in the form that follows "it", or with no subject, that of an order. `rest` brings its own space."""

    subject: Noun | None
    verb: str
    rest: str = ""
    negative: bool = False

    def negated(self, really: bool = True) -> "Clause":
        return evolve(self, negative=self.negative != really)

    @property
    def infinitive(self) -> str:
        return (plain(self.verb) if self.subject else self.verb) + self.rest

    def predicate(self, many: bool) -> str:
        verb = ("are" if self.verb == "is" else plain(self.verb)) if many else self.verb
        if not self.negative:
            return verb + self.rest
        if self.verb == "can":
            return f"cannot{self.rest}"
        if self.verb in ("is", "has") and (match := re.match(r" (an?|any) ", self.rest)) and self._counts():
            return f"{verb} no {self.rest[match.end() :]}"
        if self.verb == "is" or self.verb in _MODALS or (self.verb, self.rest) == ("does", ""):
            return f"{verb} not{self.rest}"
        if self.verb == plain(self.verb):
            return f"never {verb}{self.rest}"
        return f"{'do' if many else 'does'} not {self.infinitive}"

    def _counts(self) -> bool:
        return self.verb == "has" or (self.subject is not None and self.subject.text == "there")

    def statement(self) -> str:
        return f"{self.subject.subject} {self.predicate(self.subject.plural)}" if self.subject else self.infinitive

    def order(self) -> str:
        """As an instruction on a card, which leaves out "you"."""
        return self.infinitive if self.subject == YOU and plain(self.verb) not in _BEFALLS else self.statement()

    def modal(self, word: str, subject: Noun = YOU) -> str:
        return f"{(self.subject or subject).subject} {word} {self.infinitive.removeprefix('may ')}"


def plural(noun: str) -> str:
    start, space, word = noun.rpartition(" ")
    if irregular := _PLURALS.get(word.lower()):
        return start + space + word[0] + irregular[1:]
    return _with_s(noun)


def is_plural(word: str) -> bool:
    return bool(re.search("[^sui]s$", word))


def singular(noun: str) -> str:
    start, space, word = noun.rpartition(" ")
    if irregular := _SINGULARS.get(word.lower()):
        return start + space + word[0] + irregular[1:]
    return start + space + _without_s(word) if is_plural(word) else noun


def third_person(verb: str) -> str:
    irregular = {"be": "is", "are": "is", "have": "has", "do": "does", "go": "goes"}
    return verb if verb in _MODALS else irregular.get(verb) or _with_s(verb)


def plain(verb: str) -> str:
    adverb, space, word = verb.rpartition(" ")
    return adverb + space + (word if word in _MODALS else _PLAIN.get(word) or _without_s(word))


def participle(verb: str) -> str:
    if irregular := _PARTICIPLES.get(verb):
        return str(irregular)
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb):
        return f"{verb}{verb[-1]}ed"
    return re.sub("(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")


def _without_s(word: str) -> str:
    if re.search("..ies$", word):
        return f"{word[:-3]}y"
    return word[:-2] if re.search("(ss|x|zz|ch|sh)es$", word) else re.sub("(?<!s)s$", "", word)


def agreeing(text: str, one: bool | None = None) -> str:
    """With each `card(s)` following the last number. Before any, `one` decides; if it is None, `(s)` stays."""

    def word(match: re.Match[str]) -> str:
        nonlocal one
        if match[1]:
            one = match[1] == "1"
        return match[0] if match[1] or one is None else match[2] if one else plural(match[2])

    return re.sub(r"\b(\d+)\b|\b(\w+)\(s\)", word, text)


def indefinite(noun: str) -> str:
    vowel = re.match(r"(?!uni|us[eu]|eu|one\b|once)[aeiouàáâèéê]|hour|hono|heir|(8|11\b|18\b)", noun.lower())
    return f"{'an' if vowel else 'a'} {noun}"


def listing(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capital(text) + ("" if text.endswith((".", "!", "?")) else ".")


def spaced(name: str) -> str:
    """`enter_play` or `MartialArts` as words."""
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", name).replace("_", " ").strip() or "it"
