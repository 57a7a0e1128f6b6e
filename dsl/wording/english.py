"""The forms of English words, and guesses at what part of speech a name is. Nothing here knows about scripts."""

import re
from collections.abc import Sequence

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
    make:made pay:paid put:put read:read run:run see:seen sell:sold send:sent set:set shoot:shot show:shown sink:sunk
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
# It goes by the sound: "a unit" and "an hour", "a 1" and "an 8".
_STARTS_WITH_VOWEL = re.compile(r"(?!uni|us[eu]|eu|one\b|once)[aeiouàáâèéê]|hour|hono|heir|8|11\b|18\b")
SUPERLATIVE = re.compile(r"\b((?<!at )(most|least)|best|worst|(?!harv|inter|cont|requ|conqu|forest)\w{3,}est)\b")
MODALS = ("can", "cannot", "may", "must", "will", "would", "was", "were", "had", "did")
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


def ends_in_a_plural_head(phrase: str) -> bool:
    """It does in "your points", but not in "the number of points" or "how much it eats"."""
    return is_plural(phrase) and not re.search(rf" (of|that|who|{PREPOSITIONS}) |^(how|what) ", phrase)


def singular(noun: str) -> str:
    if irregular := _irregular(noun, _SINGULARS):
        return irregular
    start, space, word = noun.rpartition(" ")
    if is_plural(word):
        return start + space + _without_s(word)
    return noun


def third_person(verb: str) -> str:
    """From "draw" to "draws"."""
    if verb in MODALS:
        return verb
    return _THIRD_PERSON.get(verb) or _with_s(verb)


def plain(verb: str) -> str:
    """From "draws" to "draw". An adverb may come first."""
    adverb, space, word = verb.rpartition(" ")
    if word in MODALS:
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
