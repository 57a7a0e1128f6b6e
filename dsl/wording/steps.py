"""The instructions of a card, and how they are joined into sentences."""

import re

from attrs import evolve, frozen

from rulebender.dsl.wording import english
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import THEM, YOU, Clause, Noun

# "If you do, ..." goes on from the sentence before it, and any other condition is a new step.
_NEW_CONDITION = re.compile(r"if (?!(you|they) do\b)")


@frozen
class Step:
    """One instruction. A `closed` one has a condition or an aside of its own, and so must end its sentence."""

    text: str
    clause: Clause | None = None
    closed: bool = False


def step(context: Context, clause: Clause) -> Step:
    """A clause as an instruction, with the asides that were waiting for its end."""
    clause = evolve(clause, rest=context.finish(clause.rest))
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
    for later in steps[taken:]:
        text = later.text
        if _NEW_CONDITION.match(text):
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


def nested(steps: list[Step]) -> str:
    """Steps under a condition or in a loop, where a full stop would seem to end that."""
    return in_turn(steps).replace(". Otherwise, ", ", or else ").replace(". If ", "; if ")


def led_by(lead: str, steps: list[Step]) -> list[Step]:
    """Steps as one, after words such as "for each player, ". With no steps, the lead is not said either."""
    if not steps:
        return []
    return [Step(lead + nested(steps), closed=True)]


def optional(player: Noun, steps: list[Step]) -> Step:
    """Steps that a player may decline: "you may discard a card. If you do, draw a card"."""
    first, *later = steps
    clause = first.clause
    if clause and _is_done_by(clause, player):
        offer = evolve(clause, subject=player).modal("may")
    elif clause and clause.subject:
        offer = f"{player.subject} may have {clause.subject.text} {clause.infinitive}"
    else:
        return Step(f"if {Clause(player, 'wishes').statement()}, {in_turn(steps)}", closed=True)
    if not later:
        return Step(offer, closed=first.closed)
    pronoun = "you" if player == YOU else "they"
    return Step(f"{offer}. If {pronoun} do, {in_turn(later)}", closed=True)


def _is_done_by(clause: Clause, player: Noun) -> bool:
    doer = clause.subject or YOU
    return doer == player or (doer == THEM and player != YOU)
