"""Whether a thing has its abilities. None of this is called unless a script hooks or replaces `has_abilities`.

It is a value like any other, but for one thing: whether each of its modifiers counts depends on the value itself.
docs/language/abilities.md gives the order in which they are settled.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend
from rulebender.interpreter.runtime.live_hooks import applies, candidates
from rulebender.interpreter.runtime.looking_back import come_back, departure_of, recall, stood_for
from rulebender.interpreter.runtime.modifiers import explain
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    dispatch,
    lists,
    push,
    registers,
    script,
    triggers,
    truncate,
)
from rulebender.interpreter.runtime.things import is_fixture


def may_act(this: int) -> int:
    """The code of a design, a player, a cell or the game is never switched off."""
    return this <= 0 or is_fixture(this) or script("has_abilities", this)


def could_act(this: int, otherwise: int) -> int:
    """As `may_act`, but just before the thing left play; or if it has not, at the departure `otherwise`."""
    departure = departure_of(this)
    if departure == m.NO_DEPARTURE:
        departure = otherwise
    this = stood_for(this)
    present = recall(departure)
    result = may_act(this)
    come_back(present)
    return result


def may_watch(this: int) -> int:
    """For the condition of an `after` hook."""
    record = registers[m.TRIGGER]
    if record == m.NO_TRIGGER or triggers[record + m.DONE]:  # nothing has left, so the trigger has no record yet
        return may_act(this)
    return could_act(this, triggers[record + m.ARGUMENT_LEFT])


def judge_abilities(thing: int, point: int, about: int) -> int:
    """The whole of the value `has_abilities`. `point` is that of its modifiers, or 0 if the script has none."""
    if registers[m.JUDGING]:
        return 1
    registers[m.JUDGING] = 1
    start = len(lists)
    push(lists, thing)
    if point:
        candidates(point, start, about)
    first = len(lists)
    for pair in range(start + 1, first, m.PAIR_SIZE):
        push(lists, m.UNSETTLED, lists[pair + m.PAIR_HOOK], lists[pair + m.PAIR_THIS])
    end = len(lists)

    for _ in range(first, end, m.CANDIDATE_SIZE):
        modifier = next_to_settle(first, end)
        card = card_behind(modifier)
        counts = not card or verdict_on(card, first, end, card)
        lists[modifier + m.CANDIDATE_NOTE] = m.COUNTS if counts else m.SWITCHED_OFF
    result = verdict_on(thing, first, end, 0)
    truncate(lists, start)
    registers[m.JUDGING] = 0
    return result


def card_behind(modifier: int) -> int:
    """The card that must have its abilities for the modifier to count, or 0 if it counts in any case."""
    this = lists[modifier + m.CANDIDATE_THIS]
    if data[lists[modifier + m.CANDIDATE_HOOK] + m.LASTING] or this < 0 or is_fixture(this):
        return 0
    return this


def next_to_settle(first: int, end: int) -> int:
    """The oldest that waits for no other, or if they all wait for one another, the oldest."""
    oldest_unsettled = 0
    for modifier in range(first, end, m.CANDIDATE_SIZE):
        if lists[modifier + m.CANDIDATE_NOTE] == m.UNSETTLED:
            if not waits_for_another(card_behind(modifier), first, end):
                return modifier
            oldest_unsettled = oldest_unsettled or modifier
    return oldest_unsettled


def waits_for_another(card: int, first: int, end: int) -> int:
    if not card:
        return 0
    for other in range(first, end, m.CANDIDATE_SIZE):
        if lists[other + m.CANDIDATE_NOTE] == m.UNSETTLED and card_behind(other) != card and is_about(other, card):
            return 1
    return 0


def verdict_on(thing: int, first: int, end: int, ignored_card: int) -> int:
    """By the modifiers that count so far, but for those of one card. The newest decides."""
    verdict = script("own_abilities", thing)
    arguments = len(lists)
    push(lists, thing)
    for modifier in range(first, end, m.CANDIDATE_SIZE):
        hook = lists[modifier + m.CANDIDATE_HOOK]
        this = lists[modifier + m.CANDIDATE_THIS]
        is_heard = lists[modifier + m.CANDIDATE_NOTE] == m.COUNTS and this != ignored_card
        if is_heard and is_about(modifier, thing):
            verdict = dispatch("amounts", data[hook + m.BODY], this, arguments)
            if RECORDING:
                explain_verdict(hook, this, arguments, verdict, ignored_card)
    truncate(lists, arguments)
    return verdict


def explain_verdict(hook: int, this: int, arguments: int, verdict: int, ignored_card: int) -> None:
    """Only the last verdict is the value's. The others are on the cards behind its modifiers."""
    if not ignored_card:
        explain(hook, this, arguments, verdict)


def is_about(modifier: int, thing: int) -> int:
    spend(1)
    arguments = len(lists)
    push(lists, thing)
    result = applies(lists[modifier + m.CANDIDATE_HOOK], lists[modifier + m.CANDIDATE_THIS], arguments)
    truncate(lists, arguments)
    return result
