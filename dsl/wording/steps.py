"""The instructions of a card, and how they are joined into sentences."""

import re
from itertools import pairwise

from attrs import evolve, frozen

from rulebender.dsl.source import Span
from rulebender.dsl.wording import english
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import THEM, YOU, Clause, Noun
from rulebender.dsl.wording.ledger import MOVE_IT

# "If you do, ..." goes on from the sentence before it, and any other condition is a new step.
_NEW_CONDITION = re.compile(r"if (?!(you|they) (do|cannot)\b)")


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


def step(context: Context, clause: Clause) -> Step:
    """A clause as an instruction, with the asides that were waiting for its end."""
    clause = evolve(clause, rest=context.finish(clause.rest))
    context.offers.clear()  # "if you do" would now be about this step
    return Step(clause.order(), clause, closed=", " in clause.rest)


def order(context: Context, verb: str, rest: str) -> Step:
    """An instruction with no subject, such as "shuffle your deck"."""
    return step(context, Clause(None, verb, f" {rest}"))


def paragraph(steps: list[Step], lead: str = "") -> str:
    """Steps as sentences, short of the first capital and the last stop.

    After a `lead` such as "when you pass, ", the first sentence takes as many steps as it can.
    """
    if not steps:
        return ""
    taken = 1
    if lead:
        taken = max(1, _count_open(steps))
    sentences = [lead + in_turn(steps[:taken])]
    for earlier, later in pairwise(steps[taken - 1 :]):
        text = later.text
        if earlier.sprawls:
            text = f"after all that, {text}"
        elif (earlier.forks or earlier.text.count(". ")) and not later.governs:
            text = f"either way, {text}"
        elif _NEW_CONDITION.match(text):
            text = f"then {text}"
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
    *earlier, last = steps
    if not earlier:
        return last.text
    if any(one.closed for one in earlier):
        return "; then ".join(one.text for one in steps)
    return f"{', '.join(one.text for one in earlier)}, then {last.text}"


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
    text = f"{lead.rstrip(',: ')}: {english.capital(paragraph(steps))}"
    return [Step(text, closed=True, governs=True, sprawls=True)]


def optional(context: Context, player: Noun, steps: list[Step], span: Span) -> Step:
    """Steps that a player may decline: "you may discard a card. If you do, draw a card"."""
    first, *later = steps
    clause = first.clause if first.clause and first.clause.verb not in ("let", "note") else None
    if clause and _is_done_by(clause, player):
        offer = evolve(clause, subject=player).modal("may")
    elif clause:
        offer = f"{player.subject} may have {(clause.subject or YOU).text} {clause.infinitive}"
    else:
        return led_by(context, f"if {Clause(player, 'wishes').statement()}, ", steps, span)[0]
    if not later:
        return Step(offer, closed=first.closed)
    pronoun = "you" if player == YOU else "they"
    (rest,) = led_by(context, f"If {pronoun} do, ", later, span)
    return evolve(rest, text=f"{offer}. {rest.text}")


def _is_done_by(clause: Clause, player: Noun) -> bool:
    doer = clause.subject or YOU
    return doer == player or (doer == THEM and player != YOU)
