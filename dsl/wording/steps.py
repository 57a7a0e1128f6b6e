"""The instructions of a card, and how they are joined into sentences."""

import re
from itertools import pairwise

from attrs import evolve, frozen

from rulebender.dsl.source import Span
from rulebender.dsl.wording import english
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import MOVE_IT
from rulebender.dsl.wording.sentence_parts import IT, THEM, YOU, Clause, Noun

NO_MORE = "nothing more happens"
# "If you do, ..." goes on from the sentence before it, and any other condition is a new step.
_NEW_CONDITION = re.compile(r"if (?!(you|they) (do( not)?|cannot)(,| and)|there is (one|none),)")
# It does not matter who does these.
_UPKEEP = ("set", "increase", "reduce", "mark", "shuffle", "reveal")
_PLAIN_PICK = re.compile(r"choose (?P<noun>an?(?: [\w-]+){1,2})(?P<where> (?:in|on|at)(?: [\w']+){1,3})?")
_ONE_PLAIN_THING = re.compile(r" (an?|another|one of)( (?!(that|who|whose|where|with|and|or|than|next)\b)[\w'-]+)+")
_ONE_OTHER = re.compile(r"your opponent|(that|the chosen) player|the player to your left")
_SHARED = re.compile(
    r"secretly choose (?!.*\b(your?|the[my]|their|another|other)\b).*|(gain|lose) (an?|\d+) (?!card)[a-z]+"
)
_POINTS_BACK = re.compile(r"\b(its?|there|none|you cannot)\b")
_PLACED = re.compile(r" (in|on|at|from|one of) | player$")
_FOR_EACH_OF_THEM = re.compile(r"((?:gain|lose|draw) \w+ \w+ for each) of (?:them|those \w+)")
_GOES_ON_TO_IT = re.compile(r" and \w+ (it|them)\b")  # a second verb, which would not agree with another subject
_GOES_ON = re.compile(r"if (you|they) do,")


@frozen
class Step:
    """One instruction. A `closed` one has a condition or an aside of its own, and so must end its sentence.

    One that `governs` would seem to take in whatever followed it in that sentence, as "if ..." does. One that `forks`
    has an "otherwise". One that `sprawls` governs several whole sentences.
    """

    text: str
    clause: Clause | None = None
    closed: bool = False
    governs: bool = False
    forks: bool = False
    sprawls: bool = False
    is_a_result: bool = False  # it says how an effect turns out, and is nothing to be done

    @property
    def only_finds_out(self) -> bool:
        """Whether it changes nothing, so that an "if" after it needs no "then"."""
        verb = self.clause.infinitive.removeprefix("secretly ") if self.clause else ""
        return verb.startswith(("choose ", "pick ", "reveal ", "look ", "roll ", "flip ", "name ", "guess "))


def step(context: Context, clause: Clause) -> Step:
    """A clause as an instruction, with the asides that were waiting for its end."""
    clause = evolve(clause, rest=context.finish(clause.rest))
    context.offers.clear()  # "if you do" would now be about this step
    context.faces.clear()
    context.heed_plurals(clause.order())
    return Step(clause.order(), None if clause.is_set_phrase else clause, closed=", " in clause.rest)


def order(context: Context, verb: str, rest: str) -> Step:
    """An instruction with no subject, such as "shuffle your deck"."""
    return step(context, Clause(None, verb, f" {rest}"))


def paragraph(steps: list[Step], lead: str = "") -> str:
    """Steps as sentences, short of the first capital and the last stop.

    After a `lead` such as "when you pass, ", the first sentence takes as many steps as it can.
    """
    if not steps:
        return ""
    steps = _paired(steps)
    taken = 1
    if lead:
        taken = max(1, _count_open(steps))
    sentences = [lead + _in_one_sentence(steps[:taken])]
    for earlier, later in pairwise(steps[taken - 1 :]):
        text = later.text
        if earlier.sprawls or earlier.text.startswith("do this "):
            text = f"after all that, {text}"
        elif (earlier.forks or earlier.text.count(". ")) and not later.governs:
            text = f"either way, {text}"
        elif _NEW_CONDITION.match(text) and not (earlier.only_finds_out or earlier.text.endswith(NO_MORE)):
            text = f"then {text}"
        elif lead and len(sentences) == 1 and not text.startswith("if "):
            text = f"then {text}"  # which shows that it is still under the lead
        sentences.append(english.capital(text))
    return ". ".join(sentences)


def _count_open(steps: list[Step]) -> int:
    """How many steps come before the first closed one."""
    for index, one in enumerate(steps):
        if one.closed:
            return index
    return len(steps)


def in_turn(steps: list[Step]) -> str:
    """Steps within one sentence: "draw a card, then discard a card"."""
    if not steps:
        return "nothing happens"
    return _in_one_sentence(_paired(steps))


def _in_one_sentence(steps: list[Step]) -> str:
    steps = _with_picks_as_subjects(steps)
    *earlier, last = steps
    if not earlier:
        return last.text
    if _GOES_ON.match(last.text):
        return f"{_in_one_sentence(earlier)}. {english.capital(last.text)}"
    texts = _with_subjects_as_needed(steps)
    if any(one.closed for one in earlier):
        return "; then ".join(texts)
    if len(texts) == 2 and texts[0].startswith("put up to ") and (each := _FOR_EACH_OF_THEM.fullmatch(texts[1])):
        return f"{texts[0]} and {each[1]}"
    return f"{', '.join(texts[:-1])}, then {texts[-1]}"


def _paired(steps: list[Step]) -> list[Step]:
    joined: list[Step] = []
    for one, following in pairwise([*steps, Step("")]):
        both = _as_one(joined[-1], one) if joined else None
        if both and not (both.subject == YOU and _POINTS_BACK.search(following.text)):
            joined[-1] = Step(both.order(), both)
        else:
            joined.append(one)
    return joined


def _as_one(first: Step, second: Step) -> Clause | None:
    """Two steps whose order cannot matter: "choose a Hero and a Room", "you and your opponent each gain 2 gold"."""
    ours, theirs = first.clause, second.clause
    if not ours or not theirs or (first.text, second.text) != (ours.order(), theirs.order()):
        return None
    if ours.subject != YOU or ours.verb != theirs.verb or not theirs.subject or first.closed or second.closed:
        return None
    if theirs.subject == YOU:
        are_plain = all(_ONE_PLAIN_THING.fullmatch(rest) for rest in (ours.rest, theirs.rest))
        depends = re.search(r"\b(chosen|its?|there|them|their|(an)?other|your [A-Z]\w+'s)\b", theirs.rest)
        shares_a_place = _PLACED.search(theirs.rest) and not _PLACED.search(ours.rest)  # or would seem to
        is_a_pair = ours.verb == "chooses" and are_plain and not (depends or shares_a_place or ours == theirs)
        return evolve(ours, rest=f"{ours.rest} and{theirs.rest}") if is_a_pair else None
    if ours.rest == theirs.rest and _ONE_OTHER.fullmatch(theirs.subject.text) and _SHARED.fullmatch(first.text):
        return evolve(ours, subject=Noun(f"you and {theirs.subject.text} each", plural=True))
    return None


def _with_picks_as_subjects(steps: list[Step]) -> list[Step]:
    """From "choose a Hero in play, then it attacks" to "a Hero of your choice in play attacks"."""
    joined: list[Step] = []
    for one in steps:
        pick = _PLAIN_PICK.fullmatch(joined[-1].text) if joined else None
        if pick and one.clause and one.clause.subject == IT and one.text.startswith("it "):
            picked = Noun(f"{pick['noun']} of your choice{pick['where'] or ''}")
            joined[-1] = evolve(one, text=picked.text + one.text[2:], clause=evolve(one.clause, subject=picked))
        else:
            joined.append(one)
    return joined


def _with_subjects_as_needed(steps: list[Step]) -> list[str]:
    """A verb with no subject goes with the last that had one: "that player draws and discards, then you score"."""
    texts: list[str] = []
    doer = None  # the last subject, if it is a player whom "they" is sure to mean
    was_anothers = False
    for one in steps:
        clause = one.clause
        if (
            clause
            and doer
            and one.text.startswith("they ")
            and not clause.negative
            and not _GOES_ON_TO_IT.search(one.text)
        ):
            deed = evolve(clause, subject=doer).statement().removeprefix(f"{doer.subject} ")
            text = deed + one.text.removeprefix(clause.order())
            if one is not steps[-1]:
                text = f"{texts.pop()} and {text}"
        elif clause and was_anothers and one.text.startswith(clause.infinitive) and clause.verb not in _UPKEEP:
            text, doer = f"you {one.text}", None
        else:
            is_a_player = clause and re.match(r"(that player|your opponent|the chosen player) ", one.text)
            text, doer = one.text, clause.subject if clause and is_a_player else None
        if not clause or re.search("player|opponent", clause.rest):
            doer = None
        if clause and clause.verb not in _UPKEEP:
            was_anothers = clause.subject not in (None, YOU)
        texts.append(text)
    return texts


def instead(steps: list[Step]) -> list[Step]:
    """Steps that take the place of an effect."""
    if not steps:
        return [Step("prevent that", Clause(None, "prevent", " that"))]
    first, *later = steps
    if first.is_a_result:
        return steps
    if later or first.closed:
        return [evolve(first, text=f"instead {first.text}"), *later]
    return [evolve(first, text=f"{first.text} instead")]


def is_tangled(steps: list[Step]) -> bool:
    """Whether one sentence cannot hold these and still show where each condition or loop ends."""
    return any(one.governs for one in steps[:-1]) or any(one.forks or one.sprawls for one in steps)


def tangled(context: Context, span: Span) -> None:
    context.doubt(span, "this is nested too deeply for a reader to see where each part ends", MOVE_IT)


def led_by(context: Context, lead: str, steps: list[Step], span: Span) -> list[Step]:
    """Steps as one, after words such as "for each player, ". With no steps, the lead is not said either."""
    if not steps:
        return []
    if not is_tangled(steps):
        return [Step(lead + in_turn(steps), closed=True, governs=True)]
    if any(one.sprawls for one in steps):
        tangled(context, span)
    elif not lead.startswith("for each") or len(steps) > 2:
        context.awkward(span, "it has several sentences under one condition or loop")
    text = f"{lead.rstrip(',: ')}: {english.capital(paragraph(steps))}"
    return [Step(text, closed=True, governs=True, sprawls=True)]


def optional(context: Context, player: Noun, steps: list[Step], span: Span, replaces: bool = False) -> Step:
    """Steps that a player may decline: "you may discard a card. If you do, draw a card".

    If they are taken in the place of an effect, the first `replaces` it, or else is the price of those that do.
    """
    first, *later = steps
    clause = first.clause if first.clause and first.clause.verb not in ("let", "note") else None
    if clause and _is_done_by(clause, player):
        offer = f"{player.subject} may {clause.infinitive.removeprefix('may ')}"
    elif player != YOU and later and not replaces:
        offer = f"{player.subject} may accept an offer"
        later = [evolve(first, text=clause.statement() if clause else first.text), *later]
    elif clause:
        offer = f"{player.subject} may have {(clause.subject or YOU).text} {clause.infinitive}"
    else:
        context.awkward(span, "what may be declined here is not one plain instruction")
        steps = instead(steps) if replaces else steps
        return led_by(context, f"if {Clause(player, 'wishes').statement()}, ", steps, span)[0]
    if not later:
        return Step(f"{offer} instead" if replaces else offer, closed=first.closed)
    lead = f"If {'you' if player == YOU else 'they'} do"
    match later:
        case [only] if _GOES_ON.match(only.text) and not replaces:
            return evolve(only, text=f"{offer}. {english.capital(only.text)}")
        case [only] if only.text.startswith("if ") and not (only.forks or only.sprawls or replaces):
            return evolve(only, text=f"{offer}. {lead} and {only.text.removeprefix('if ')}")
    (rest,) = led_by(context, f"{lead}, ", instead(later) if replaces else later, span)
    return evolve(rest, text=f"{offer}. {rest.text}")


def _is_done_by(clause: Clause, player: Noun) -> bool:
    if not clause.subject and not re.search(r"\b(you|your|them|their)\b", clause.rest):
        return True  # an order about nobody's things is for whoever is asked
    doer = clause.subject or YOU
    return doer == player or (doer == THEM and player != YOU)
