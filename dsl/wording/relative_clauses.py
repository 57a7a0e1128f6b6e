"""The words that follow a noun to narrow it: "that you control", "whose cost is 2", "with the most gold".

A test is first worded as a whole statement, with a mark in the place of the item. Where the mark falls decides which
relative pronoun can take its place. If none can, the card is flagged.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from rulebender.dsl.program import INT, Local, Ranking, tree as t
from rulebender.dsl.wording import conditions, english, holdings, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import IT, ITEM_MARKS, THEM, Clause, Noun, owner_in

_NAME_THE_TEST = 'name this test in a value with a `says` that starts or ends with the thing, as in "{card} is cheap"'
_NAME_THE_MEASURE = 'name this in a value with a `says`, such as "{card}\'s worth"'
_PHRASES = ("of the ", "other than ", "within ", "next to ", "in the same ", "on the same ", "at the same ")
_NEEDS_NO_VERB = "within|next to|of the (?:chosen|named)|(?:in|on|at) the same"
_JOINT = re.compile(r" (and|or) (?!more\b|fewer\b|less\b)")
# No relative pronoun can reach a mark that comes after one of these.
_BARRIER = re.compile(
    r" (that|who|whose|where|which|with|than|as) (?!\d|\w+ (is|has|\w+s)\b)|^the (number|amount|total) "
)


def clauses(context: Context, local: Local, tests: list[t.Expression], many: bool) -> str:
    said: list[str] = []
    with _marked(context, local, many) as mark:
        for test in tests:
            context.last = None  # "it" would be taken for the item
            text = conditions.part_of_chain(context, test) if len(tests) > 1 else conditions.condition(context, test)
            clause = _relative(context, local, text, mark)
            if not clause:
                context.awkward(test.span, "this test does not read as a description", _NAME_THE_TEST)
                clause = f"for {'whom' if context.is_player(local.type) else 'which'} {text}"
            said.append(_with_pronouns(clause, mark, many or context.is_player(local.type)))
    left_out = [one.removeprefix("other than ") for one in said if one.startswith("other than ")]
    if len(left_out) > 1:
        said = [f"other than {english.listing(left_out)}", *(one for one in said if not one.startswith("other than "))]
    phrases = [one for one in said if one.startswith(_PHRASES)][:1]
    that_is = "that are" if many else "that is"
    later = [f"{that_is} {one}" if one.startswith(_PHRASES) else one for one in said if one not in phrases]
    others = _without_repeats(later)
    return "".join(f" {words}" for words in (*phrases, english.listing(others) if others else "") if words)


@contextmanager
def _marked(context: Context, local: Local, many: bool) -> Iterator[str]:
    """A clause within a clause has a mark of its own."""
    taken = [meaning.text for meaning in context.meanings.values() if isinstance(meaning, Noun)]
    mark = next((one for one in ITEM_MARKS if one not in taken), ITEM_MARKS[-1])
    outer_meaning = context.meanings.get(local)
    context.meanings[local] = Noun(mark, plural=many)
    if context.is_player(local.type):
        context.last_player = None
    mentioned_before = len(context.mentions)
    yield mark
    context.drop_rivals(context.mentions[mentioned_before:])
    if not context.is_player(local.type):
        context.last = None
    context.meanings[local] = outer_meaning or context.that(local.type)


def _relative(context: Context, local: Local, text: str, mark: str) -> str:
    """The statement as a relative clause, or nothing if it cannot be one."""
    who = "who" if context.is_player(local.type) else "that"
    text = text.removeprefix("either ")
    if other := re.fullmatch(rf"{mark} (?:is|are) not ((?:the|that|this|your|their) [\w ']+|it|them|you|this)", text):
        return f"other than {other[1]}"
    text = re.sub(rf"({mark} are(?: not)?) one of ", r"\1 among ", text)
    near = re.fullmatch(rf"{mark} (?:is|are) ((?:{_NEEDS_NO_VERB}) [^{mark}]+)", text)
    if near and not _JOINT.search(text):
        return near[1]
    is_about_it_throughout = all(text[joint.end() :].startswith(mark) for joint in _JOINT.finditer(text))
    if text.startswith(f"{mark} ") and (is_about_it_throughout or " or " not in _without_bounds(text)):
        verb = text.split(" ")[1]
        rest = text.replace(f" or {mark} {verb} a", " or a").replace(f" or {mark} ", " or ")
        rest = re.sub(r"^(. (?:has|have)) any (?=\w+s\b)", r"\1 ", rest)
        return who + rest.removeprefix(mark).replace(f" or {mark}'s ", " or whose ")
    if same := re.fullmatch(rf"{mark}'s ([\w ]+) is the same as (?:the \1 of (.+)|(.+) \1)", text):
        model = same[2] or owner_in(f"{same[3]} {same[1]}", same[1])
        return f"{'in' if holdings.is_a_place_name(same[1]) else 'with'} the same {same[1]} as {model}"
    if text.startswith(f"{mark}'s ") and is_about_it_throughout:
        rest = text.replace(f" or {mark}'s ", " or whose ").replace(f" or {mark} ", f" or {who} ")
        return "whose" + rest.removeprefix(f"{mark}'s")
    if title := re.fullmatch(rf"(you are(?: not)?) {mark}'s ([\w ]+)", text):
        return f"whose {title[2]} is{title[1].removeprefix('you are')} you"
    if text.count(mark) != 1 or _JOINT.search(text):
        return ""
    if there := re.fullmatch(rf"there (?:is|are) (.+ (?:in|on|at) {mark}(?:'s [\w ]+)?)", text):
        return f"with {there[1]}"

    before, _, after = text.partition(f" {mark}")
    if mark in before or _BARRIER.search(before) or not re.match(r"$| (than|as) ", after):
        return ""
    start, _, last_word = before.rpartition(" ")
    is_at_it = last_word in ("in", "at") and re.search(r"\b(is|are|has|have)\b", start) and who == "that"
    if is_at_it or (last_word in ("in", "on", "at") and holdings.is_a_place(context, local.type)):
        return f"where {start.replace(' any ', ' ')}{after}"
    if last_word == "of" and not re.search(r"\b(has|have|holds?|owns?|controls?)\b", start):
        return ""
    if last_word in ("on", "of") or (last_word == "in" and re.search(r"\b(holds?|owns?)\b", start)):
        return f"{last_word} which {start}{after}"
    return f"that {before}{after}"


def _without_bounds(text: str) -> str:
    return re.sub(r" or (more|fewer|less)\b", "", text)


def _with_pronouns(text: str, mark: str, are_they: bool) -> str:
    pronoun = THEM if are_they else IT
    text = text.replace(f"{mark}'s", pronoun.possessive)
    if are_they:
        text = re.sub(rf"{mark} (is|has|does|\w+[^su]s)\b", lambda said: _they(said[1]), text)
        text = re.sub(rf"\b(that|where|which|whom|and|or) {mark}", r"\1 they", text)
    return text.replace(mark, pronoun.text)


def _they(verb: str) -> str:
    return Clause(THEM, verb).statement()


def _without_repeats(said: list[str]) -> list[str]:
    """From "that is red and that has wings" to "that is red and has wings"."""
    shared = re.compile(r"(that|who) (?=(is|are|has|have|can|does|do)\b)")
    shorter = said[:1]
    for earlier, later in pairwise(said):
        start = shared.match(later)
        shorter.append(later[start.end() :] if start and shared.match(earlier) else later)
    return shorter


def ranking(context: Context, query: t.Query, key: t.Expression) -> str:
    """The words for `with highest`, `with lowest` or `sorted by`."""
    with _marked(context, query.local, many=False) as mark:
        context.last = None
        measure = nouns.words(context, key)
    is_player = context.is_player(query.local.type)
    there = re.fullmatch(rf"(?!the (?:number|amount) )([^{mark}]+) (at|in|on) {mark}", measure)
    if there and query.ranking is not Ranking.SORTED and key.type is INT and not is_player:
        verb = "are" if english.is_plural(there[1]) else "is"
        return f" {'on which' if there[2] == 'on' else 'where'} {there[1]} {verb} {query.ranking}"
    measure = re.sub(rf"^({mark}'s|the) ", "", measure).replace(f"from {mark} to", "from")
    measure = re.sub(rf" (to|of) {mark}$", "", measure) if measure.count(" of ") < 2 else measure
    is_lowest = query.ranking is Ranking.LOWEST

    if query.ranking is not Ranking.SORTED and (counted := re.fullmatch("(number|amount) of (.+)", measure)):
        least = "fewest" if counted[1] == "number" else "least"
        if words := _with_most(counted[2], least if is_lowest else "most", mark, is_player):
            return _with_pronouns(words, mark, is_player)
    if mark in measure or (isinstance(context.resolve(key), t.Apply) and re.search(" (plus|minus|times) ", measure)):
        _flag_measure(context, key)
    measure = _with_pronouns(measure, mark, is_player)
    if query.ranking is Ranking.SORTED:
        return f" (in order of {measure}, lowest first)"
    if key.type is not INT:
        return f" with the {'earliest' if is_lowest else 'latest'} {measure}"
    if measure.startswith("distance from "):
        return f" {'nearest to' if is_lowest else 'furthest from'} {measure.removeprefix('distance from ')}"
    if isinstance(key, t.Read) and is_player and english.is_a_substance(measure):
        return f" with the {'least' if is_lowest else 'most'} {measure}"
    return f" with the {query.ranking} {measure}"


def _flag_measure(context: Context, key: t.Expression) -> None:
    if isinstance(key, t.Call) and key.routine.worded.says:
        why = f'the `says` of `{key.routine.name}` cannot follow "with the highest" or "with the lowest"'
        context.awkward(key.span, why, 'start it with the thing that is measured, as in "{card}\'s worth"')
    else:
        context.awkward(key.span, "this measure has no name that a card could use", _NAME_THE_MEASURE)


def _with_most(counted: str, most: str, mark: str, is_player: bool) -> str:
    """Of what follows "the number of"."""
    if match := re.fullmatch(rf"([\w -]+?) (you have|they have|.+ has) (in|on|at) {mark}", counted):
        return f" {'on which' if match[3] == 'on' else 'where'} {match[2]} the {most} {match[1]}"
    if match := re.fullmatch(rf"(.+?) (?:{mark} has|(?:on|in|at) {mark})((?: .+)?)", counted):
        return f" with the {most} {match[1]}{match[2]}"
    if re.fullmatch(rf".+? (in|on) {mark}'s .+", counted):
        return f" with the {most} {counted}".replace(f"in {mark}'s hand", "in hand")
    if match := re.fullmatch(rf"(.+?) that {mark} (\w+)", counted):
        return f" {'who' if is_player else 'that'} {match[2]} the {most} {match[1]}"
    return ""
