"""The grammar of a `says`, and so what it can safely be turned into.

This works on one string, in which a numbered mark stands for each hole. It knows only the shapes of sentence that rules
use. Words of any other shape can be printed as they are, but never denied or made into a trigger.
"""

import re

from rulebender.dsl.wording import english
from rulebender.dsl.wording.english import ADVERB, PREPOSITIONS

# A hole is its number between two marks. No script's text can hold this character.
MARK = "\0"
HOLE = r"\x00\d+\x00"
# A verb in the third person, perhaps after an adverb. "card(s)" and "player's" are not verbs.
VERB = rf"{ADVERB}(?:is|are|has|have|can|cannot|may|must|\w*[^\Wsu]s|\w+sses)(?![\w('])"

_AUXILIARY = "is|are|has|have|can|cannot|may|must|was|were"
# The shapes of a statement, by what its subject is: a hole or "you", one word, or a phrase with a determiner.
_STATEMENTS = (
    re.compile(rf"(?P<subject>{HOLE}|you) (?P<verb>{ADVERB}\w+)(?P<rest>.*)"),
    re.compile(rf"(?P<subject>this|everyone|[A-Z]\S*|\w+(?= (?:is|are|has) )) (?P<verb>{VERB})(?P<rest>.*)"),
    re.compile(rf"(?P<subject>(?:{HOLE}'s|[Tt]he|[Aa]n?|each|every|this|your|no) .+?) (?P<verb>{VERB})(?P<rest>.*)"),
)
# Any subject that has no clause of its own, before a word that can only be a verb: "shares of {company} can be sold".
_BEFORE_AN_AUXILIARY = re.compile(
    r"(?P<subject>(?:(?!\b(?:that|what|who|whose|which|where|when|while|if|until|unless|than|you|they|it)\b)[^,;:.])+?)"
    rf" (?P<verb>{_AUXILIARY})(?P<rest>\b.*)"
)
_FINITE = re.compile(rf"{VERB}|{ADVERB}(?:\w+ed|were|had|did|will|would)")
_HARD_TO_DENY = re.compile(
    r"^(an?|all|any\w*|both|each|every\w*|some\w*|only|at|exactly|most|\d+) | (and|but|if|unless|while|until) |[,;:]"
    rf"| or (?!more|less|fewer){VERB}|\b(must|only|never|always|n?either|nor|no (longer|more|fewer|less))\b"
)
_SECOND_VERB = re.compile(rf"(?:[,;.]| and| then| or| but) {ADVERB}(\w+)")

# What an order acts on: the words after its verb, up to a comma or a preposition.
OBJECT = re.compile(rf"(?!(?:{PREPOSITIONS})\b).*?[^\W\d].*?(?=,| (?:{PREPOSITIONS})\b|$)")


def statement(text: str, is_a_claim: bool = False) -> re.Match[str] | None:
    """Its `subject`, `verb` and `rest`, if it has a subject. A claim is true or false, and so is seldom an order."""
    guess = next(filter(None, (shape.fullmatch(text) for shape in _STATEMENTS)), None)
    if guess and _is_surely_right(guess):
        return guess
    if not guess and english.can_start_an_order(first_word(text)) and not is_a_claim:
        return None
    return _BEFORE_AN_AUXILIARY.fullmatch(text) or guess


def _is_surely_right(guess: re.Match[str]) -> bool:
    """In "the top cards are red", the first word with an "s" is no verb."""
    verb = guess["verb"].rpartition(" ")[2]
    if re.fullmatch(_AUXILIARY, verb) or english.plain(verb) in english.COMMON_VERBS:
        return True
    if re.fullmatch(f"{HOLE}|you", guess["subject"]):
        return has_a_plain_verb(guess)
    return not re.match(rf" ({_AUXILIARY}|of)\b", guess["rest"])


def first_word(text: str) -> str:
    """With any adverb before it: "secretly choose"."""
    match = re.match(r"(?:\w{3,}(?<!pp)ly (?=[a-z]+\b)(?!(?:an?|the|all|each|your)\b))?\w*", text)
    return match[0] if match else ""


def has_a_plain_verb(match: re.Match[str]) -> bool:
    """Whether a statement's verb is one that "not" or "would" can go with, as "in" of "{card} in play" is not."""
    verb = match["verb"]
    return match["subject"] == "you" or bool(_FINITE.fullmatch(verb)) or english.is_a_participle(verb)


def is_one_order(text: str) -> bool:
    """Whether it has a passive. "Destroy {card} and draw a card" has none."""
    later = [word for word in _SECOND_VERB.findall(text) if word in english.COMMON_VERBS]
    has_two_verbs = later or re.search(r"^(have|let) | then |[.;:] ", text)
    return english.can_start_an_order(first_word(text)) and not has_two_verbs


def is_hard_to_deny(text: str) -> bool:
    """A "not" after the verb denies only the first part of a compound, and turns "each" into "none"."""
    return bool(_HARD_TO_DENY.search(text))
