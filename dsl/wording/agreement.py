"""Makes the rest of a `says` agree with "you": "{player} draws a card, then shuffles their deck".

A later verb or "their" may be another player's. Where it cannot be told whose it is, the card is flagged.
"""

from __future__ import annotations

import re

from attrs import frozen

from rulebender.dsl.wording import english
from rulebender.dsl.wording.english import ADVERB, PREPOSITIONS

# This is put after each hole that holds another player.
SOMEBODY = "\x15"

_PEOPLE = "opponent|player|rival|neighbou?r|owner|controller|holder|target|victim|winner|loser|leader|partner|teammate"
_OTHER = re.compile(rf"{SOMEBODY}|\b(?:(?:{_PEOPLE})s?|anyone|everyone|someone|whoever|others)\b")
_PRONOUN = re.compile(
    r"\b(their own|their|theirs|they|themselves|(?:(?<=behind )|(?<=ahead of )|(?<=next to )|(?<=near )|(?<=than )"
    r"|(?<=front of ))them)\b"
)
_YOURS = {"their own": "your own", "their": "your", "theirs": "yours", "they": "you", "them": "you"}

_LATER_VERB = re.compile(
    rf"(?P<joint>[,;] (?:(?:and|then|or|but) )*| (?:(?:and|then|or|but) )+)(?P<adverb>{ADVERB})(?P<verb>\w+s)\b"
)
_AFTER_A_VERB = re.compile(
    rf" (?:(?:an?|the|its?|them|their|all|one|any|that|this|each|half|another|\d+|{PREPOSITIONS})\b|[\x00$+])"
)
_IS_A_NOUN = ("cards", "coins", "points", "tokens", "players", "its", "this", "as", "plus", "minus", "unless", "less")
_THIRD_PERSON = rf"{ADVERB}(?:may|must|can|cannot|\w*[^\Wsu]s)\b(?!\()"
# A clause with a subject of its own, whose verbs are then not the doer's.
_NEW_SUBJECT = re.compile(
    rf", (?:who|which) |[.:] |(?:[,;]| and| then) (?:(?:each|every|that|the|an?|their|any) (?:\w+ )?(?:{_PEOPLE})"
    rf"|everyone|it|\x00\d+\x00{SOMEBODY}?) (?:who |{_THIRD_PERSON})"
)
_PAID_TO_THE_DOER = re.compile(rf"((?:{_OTHER.pattern}) (?:pays|gives|shows|tells|owes)) them\b(?! (?:to|back)\b)")
# Nobody sits beside themselves, so here the pronoun is the doer's.
_SEAT = re.compile(
    rf"(?:{_PEOPLE})s? (?:\w+ly |just |seated |who (?:is|sits) )?(?:(?:on|to|at) their (?:left|right)"
    r"|(?:behind|ahead of|next to|beside|opposite|before|after|near"
    r"|(?:nearest|closest)(?: to)?|left of|right of) them)\b"
)
_OWN_VERB = re.compile(rf"(?:{_OTHER.pattern}) (?:who(?:se)? |{_THIRD_PERSON})")
_OPEN_CLAUSE = re.compile(rf" (?:who|that|which) {_THIRD_PERSON}[^,;]*$")


@frozen
class Agreed:
    """`unclear` is a word that may belong to either of two subjects."""

    text: str
    unclear: str = ""


def with_plural_verbs(rest: str) -> Agreed:
    """The words after the first verb, for a subject such as "you" or "they"."""
    new_subject = _NEW_SUBJECT.search(rest)
    end = new_subject.start() if new_subject else len(rest)
    unclear = []

    def agree(match: re.Match[str]) -> str:
        verb = "are" if match["verb"] == "is" else english.plain(match["verb"])
        is_placed_as_one = bool(_AFTER_A_VERB.match(rest, match.end())) or match["joint"].endswith("then ")
        is_a_verb = verb in english.COMMON_VERBS or (is_placed_as_one and match["verb"] not in _IS_A_NOUN)
        is_listed = match["joint"] == ", " and verb not in english.COMMON_VERBS
        if not is_a_verb or is_listed:
            return match[0]
        if match["joint"] in (" and ", " or ") and _OPEN_CLAUSE.search(rest[: match.start()]):
            unclear.append(match["verb"])
        return match["joint"] + match["adverb"] + verb

    text = _LATER_VERB.sub(agree, rest[:end]) + rest[end:]
    return Agreed(text, "".join(unclear[:1]))


def names_another(text: str) -> bool:
    return bool(_OTHER.search(text))


def addressed_to_you(rest: str, verb: str = "") -> Agreed:
    """Once another player has been named, "their" is that player's only within a clause about them."""
    other = _OTHER.search(rest)
    end = other.start() if other else len(rest)
    if seat := _SEAT.match(rest, end):
        rest = rest[:end] + re.sub(r"\bthem\b", "you", seat[0].replace("their", "your")) + rest[seat.end() :]
    unclear = []

    def yours(match: re.Match[str]) -> str:
        since = rest[end : match.start()]
        if match.start() < end or (match[0] in ("they", "them") and since.endswith(" than ")):
            return _YOURS.get(match[0], "yourself")
        is_caused = re.search(r"\b(has|(make|have|let|force|ask)s?) [^,]*$", verb + rest[:end])
        is_in_their_clause = (is_caused or _OWN_VERB.match(since)) and not re.search(r",| (and|then|or) ", since)
        if not is_in_their_clause and not _NEW_SUBJECT.search(rest[: match.start()]):
            unclear.append(match[0])
        return match[0]

    text = _PAID_TO_THE_DOER.sub(r"\1 you", _PRONOUN.sub(yours, rest))
    return Agreed(text, "".join(unclear[:1]))
