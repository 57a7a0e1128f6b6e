"""As much English grammar as cards need. Nothing here knows about scripts."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import either

_PLURALS = {
    "child": "children",
    "die": "dice",
    "dwarf": "dwarves",
    "elf": "elves",
    "fish": "fish",
    "foot": "feet",
    "half": "halves",
    "knife": "knives",
    "hero": "heroes",
    "leaf": "leaves",
    "life": "lives",
    "man": "men",
    "mouse": "mice",
    "person": "people",
    "sheep": "sheep",
    "shelf": "shelves",
    "thief": "thieves",
    "tooth": "teeth",
    "wolf": "wolves",
    "woman": "women",
}
_SINGULARS = {many: one for one, many in _PLURALS.items()}
_IN_IES = ("brownies", "cookies", "genies", "goalies", "movies", "pixies", "roadies", "rookies", "zombies")
_THIRD_PERSON = {"be": "is", "are": "is", "have": "has", "do": "does", "go": "goes"}
_PLAIN = {
    "dies": "die",
    "does": "do",
    "focuses": "focus",
    "goes": "go",
    "has": "have",
    "is": "be",
    "lies": "lie",
    "ties": "tie",
    "undoes": "undo",
}
_IRREGULAR_PARTICIPLES = """
    bind:bound bite:bitten break:broken bring:brought build:built buy:bought cast:cast catch:caught choose:chosen
    cut:cut deal:dealt dig:dug do:done draw:drawn eat:eaten feed:fed fight:fought find:found freeze:frozen get:got
    give:given grow:grown hide:hidden hit:hit hold:held hurt:hurt keep:kept lay:laid lead:led leave:left lose:lost
    make:made pay:paid put:put read:read see:seen sell:sold send:sent set:set shoot:shot show:shown sink:sunk
    slay:slain spend:spent split:split spread:spread steal:stolen strike:struck take:taken throw:thrown wake:woken
    win:won equip:equipped control:controlled repel:repelled dispel:dispelled
"""
_PARTICIPLES: dict[str, str] = dict(re.findall(r"(\w+):(\w+)", _IRREGULAR_PARTICIPLES))
_REGULAR_VERBS = """
    add advance attack bid claim collect create destroy discard exchange flip gain have heal keep look move name pass
    pick place play receive remove repeat replace restore return reveal roll score search shuffle skip swap trade turn
    become are
"""
COMMON_VERBS = frozenset([*_REGULAR_VERBS.split(), *_PARTICIPLES])
_OPPOSITES_OF_NONE = {"nobody": "somebody", "no one": "someone", "nothing": "something", "no": "at least one"}
_POSSESSIVES = {"you": "your", "it": "its", "them": "their", "this": "this card's"}
# It goes by the sound: "a unit" and "an hour", "a 1" and "an 8".
_STARTS_WITH_VOWEL = re.compile(r"(?!uni|us[eu]|eu|one\b|once)[aeiouàáâèéê]|hour|hono|heir|8|11\b|18\b")
_MODALS = ("can", "cannot", "may", "must", "will", "would", "was", "were", "had", "did")
# What befalls a player is not an order: "you get +1 power", but "draw a card".
_BEFALLS = ("be", "get", "have", "suffer", "win", "become", "go", *_MODALS)
PREPOSITIONS = "to|from|in|into|on|onto|with|at|for|out|back|towards|under|by|as|up"
ADVERB = r"(?:\w+ly |then |also |either |now |first )?"  # if there is one, before a verb
_NO_VERB = re.compile(
    "to|from|in|into|on|with|at|for|by|as|until|if|unless|when|whenever|while|after|before|during|once|then|instead"
    "|the|an?|all|any|each|every|both|no|not|this|that|it|its|they|their|there|your?|next|other|only|nothing"
    r"|(?:no|every|some|any)(?:body|one)|whoever|\d.*|\w*[^\Wsui]s|"
)
_MEASURES = re.compile(
    r"\b(age|bid|bonus|cost|count|depth|distance|guess|height|level|limit|number|place|position|price|rank|rating|row"
    r"|column|score|size|speed|stage|step|tally|tier|total|track|value|lap|floor|space|square|initiative|range|rate|demand|round)$"
)
_ADJECTIVE = re.compile(
    rf"\w+[^e]ed|\w\w+(?<!tok)(?<!ch)en|\w+(ing|ive|[ai]ble|ous|ic|ful|less|ary|ent|ish|ile)|un\w+|{PREPOSITIONS}|down"
    r"|\w\w+[dknpsvwz]y|stormy|foggy|misty|rusty|frosty|thirsty|guilty|fiery|icy|friendly|deadly|stealthy|healthy|solid"
    "|fake|real|vacant|dormant|bankrupt|public|private|airborne|aloft|prone|idle|mad|sad|happy|rich|poor|wary|weary|lame|inert"
    "|asleep|awake|alive|dead|ready|open|face|rare|unique|elite|swift|quick|fast|slow|safe|free|full|empty|busy|angry"
    "|hungry|heavy|holy|evil|wild|sick|stuck|lit|dark|wet|dry|hot|cold|new|old|loyal|royal|neutral|special|immune|blind"
    "|weak|strong|tough|small|large|common|secret|over|off|lucky|dirty|clean|calm|ripe|used"
)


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
        if subject.text == "there" and subject.plural and re.match(r" \w+s\b", self.rest):
            return f"{verb} no{self.rest}"
        is_bare_do = self.verb == "does" and not self.rest
        is_perfect = self.verb == "has" and is_a_participle(self.rest.strip().partition(" ")[0])
        if self.verb == "is" or self.verb in _MODALS or is_bare_do or is_perfect:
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


# ---------------------------------------------------------------- the forms of words


def plural(noun: str) -> str:
    return _irregular(noun, _PLURALS) or _with_s(noun)


def _irregular(noun: str, forms: dict[str, str]) -> str:
    """The noun with its last word in the listed form, which keeps any capital. It is empty if no form is listed."""
    start, space, word = noun.rpartition(" ")
    form = forms.get(word.lower())
    if not form:
        return ""
    return start + space + word[0] + form[1:]


def is_plural(word: str) -> bool:
    return bool(re.search("[^sui]s$", word))


def singular(noun: str) -> str:
    if irregular := _irregular(noun, _SINGULARS):
        return irregular
    start, space, word = noun.rpartition(" ")
    if is_plural(word):
        return start + space + _without_s(word)
    return noun


def third_person(verb: str) -> str:
    """From "draw" to "draws"."""
    if verb in _MODALS:
        return verb
    return _THIRD_PERSON.get(verb) or _with_s(verb)


def plain(verb: str) -> str:
    """From "draws" to "draw". An adverb may come first."""
    adverb, space, word = verb.rpartition(" ")
    if word in _MODALS:
        return verb
    return adverb + space + (_PLAIN.get(word) or _without_s(word))


def participle(verb: str) -> str:
    """From "draw" to "drawn". An adverb may come first."""
    adverb, _, word = verb.rpartition(" ")
    if adverb:
        return f"{adverb} {participle(word)}"
    if verb in _PARTICIPLES:
        return _PARTICIPLES[verb]
    is_short = re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb)
    if is_short:
        return f"{verb}{verb[-1]}ed"
    stem = re.sub("(?<=[^aeiou])y$", "i", verb).removesuffix("e")
    return f"{stem}ed"


def gerund(verb: str) -> str:
    """From "move" to "moving"."""
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb):
        return f"{verb}{verb[-1]}ing"
    return re.sub("(?<=[^e])e$", "", re.sub("ie$", "y", verb)) + "ing"


def is_adjective(name: str) -> bool:
    """A guess at whether a thing can *be* this, as with "frozen", rather than have it, as with "shield"."""
    first = name.lower().partition(" ")[0]
    return bool(_ADJECTIVE.fullmatch(first)) or first in _PARTICIPLES.values()


def is_a_substance(name: str) -> bool:
    """A guess at whether one has more of this, as with "gold", and not a higher one, as with "rank"."""
    return not _MEASURES.search(name) and not is_plural(name)


def is_a_participle(word: str) -> bool:
    is_irregular = word in _PARTICIPLES.values() and word not in _PARTICIPLES
    return is_irregular or bool(re.fullmatch(r"\w\w+[^e]ed", word))


def can_start_an_order(word: str) -> bool:
    return not _NO_VERB.fullmatch(word.lower())


def can_come_first(name: str) -> bool:
    """Whether it is an adjective that can stand before its noun: "a frozen Hero", but not "an asleep Hero"."""
    return is_adjective(name) and not re.fullmatch(rf".* .*|asleep|awake|alive|down|off|over|{PREPOSITIONS}", name)


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word.removesuffix('y')}ies"
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return f"{word}es"
    return f"{word}s"


def _without_s(word: str) -> str:
    if re.search("..ies$", word) and not word.lower().endswith(_IN_IES):
        return f"{word.removesuffix('ies')}y"
    if word.endswith(("sses", "xes", "zzes", "ches", "shes")):
        return word.removesuffix("es")
    if word.endswith("ss"):
        return word
    return word.removesuffix("s")


# ---------------------------------------------------------------- phrases


def agreeing(text: str, is_one: bool | None = None) -> str:
    """The text with each `card(s)` made to agree with the last number before it.

    Before any number, `is_one` decides. If that is None, the `(s)` stays.
    """

    def agree(match: re.Match[str]) -> str:
        nonlocal is_one
        if match["number"]:
            is_one = match["number"] == "1"
            return match[0]
        if is_one is None:
            return match[0]
        return match["noun"] if is_one else plural(match["noun"])

    return re.sub(r"\b(?P<number>\d+)\b|\b(?P<noun>\w+)\(s\)", agree, text)


def article_for(noun: str) -> str:
    return "an" if _STARTS_WITH_VOWEL.match(noun.lower()) else "a"


def indefinite(noun: str) -> str:
    if noun.startswith(("The ", "A ", "An ")):
        return noun
    return f"{article_for(noun)} {noun}"


def owner_in(phrase: str, owned: str) -> str:
    """From "your hand" to "you", and from "the hand of a player" to "a player"."""
    whose = phrase.removeprefix(f"the {owned} of ").removesuffix(f" {owned}")
    owners = {possessive: owner for owner, possessive in _POSSESSIVES.items()}
    return owners.get(whose) or whose.removesuffix("'s")


def listing(items: Sequence[str], joint: str = "and") -> str:
    """Items as "a", "a and b", or "a, b and c"."""
    return either(items, joint)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapital(text: str) -> str:
    return text[:1].lower() + text[1:]


def sentence(text: str) -> str:
    if text.endswith((".", "!", "?")):
        return capital(text)
    return f"{capital(text)}."


def spaced(name: str) -> str:
    """`enter_play` or `MartialArts` as words."""
    words = re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", name).replace("_", " ")
    return words.strip() or "it"
