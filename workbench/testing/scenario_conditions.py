"""Judges the conditions of a test, and says why one fails.

What a seat knows and reads is taken from its view and its log, which are what a player in that seat is given.
"""

from collections.abc import Iterable
from typing import assert_never

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import either, error_at
from rulebender.dsl.program import Routine, steps as st
from rulebender.dsl.source import Span
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.history.words import AS_SCRIPTED, in_words
from rulebender.workbench.testing.scenario_knowledge import facts_about
from rulebender.workbench.testing.scenario_moment import Moment

_MOST_LISTED = 12


def holds(moment: Moment, condition: st.Condition) -> bool:
    """For an `if` or a `while`."""
    match condition:
        case st.Holds():
            return moment.run(condition.routine).is_true
        case st.Asked():
            seat = moment.run(condition.player).seat
            decision = moment.game.decision
            return decision is not None and seat is not None and decision.player == seat
        case st.Offered():
            return moment.offers(condition.label)
        case st.OnlyOffered():
            return _missing_and_extra(moment, condition) == ([], [])
        case st.Logged():
            return _line_saying(moment, condition) is not None
        case st.Reported():
            return moment.error is not None and moment.filled(condition.label).text in moment.error.located()
        case st.Knows():
            facts = facts_about(moment, condition.subject, _seat(moment, condition.player))
            return all(fact.is_known != condition.denied for fact in facts)
        case st.Not():
            return not holds(moment, condition.condition)
        case st.AllOf():
            return all(holds(moment, part) for part in condition.conditions)
        case st.AnyOf():
            return any(holds(moment, part) for part in condition.conditions)
        case _:
            assert_never(condition)


def expect(moment: Moment, condition: st.Condition) -> None:
    """Raises `RulesError` at the part of the condition that fails, if one does."""
    miss = _miss(moment, condition, wanted=True)
    if not miss:
        return
    message = miss.message or _usual_message(miss, is_whole=miss.span == condition.span)
    hints = list(miss.hints)
    if moment.game.decision and not miss.message:
        hints.append(moment.what_is_asked())
    raise error_at(miss.span, message, "; ".join(dict.fromkeys(filter(None, hints))))


@frozen
class _Miss:
    """A part of an expectation that is not as `wanted`. It has a `message` if there is a better one than the usual."""

    span: Span
    wanted: bool
    hints: tuple[str, ...] = ()
    message: str = ""


def _usual_message(miss: _Miss, is_whole: bool) -> str:
    if is_whole:
        return "this expectation fails"
    if miss.wanted:
        return "this part of the expectation fails"
    return "this part holds, and the expectation says `not`"


def _miss(moment: Moment, condition: st.Condition, wanted: bool) -> _Miss | None:
    match condition:
        case st.Not(condition=inner):
            miss = _miss(moment, inner, not wanted)
            if miss and miss.span == inner.span:
                return evolve(miss, span=condition.span, wanted=wanted)
            return miss
        case st.AllOf() | st.AnyOf():
            misses = (_miss(moment, part, wanted) for part in condition.conditions)
            needs_every_part = isinstance(condition, st.AllOf) == wanted
            if needs_every_part:
                return next(filter(None, misses), None)
            return _if_all_miss(condition.span, wanted, misses)
        case st.Offered() | st.OnlyOffered() if not moment.game.decision:
            # With nothing on offer, `is not offered` would pass whatever the rules were.
            return _Miss(condition.span, wanted, (moment.what_is_asked(),))
    if holds(moment, condition) == wanted:
        return None
    return _explained(moment, condition, _Miss(condition.span, wanted))


def _if_all_miss(span: Span, wanted: bool, misses: Iterable[_Miss | None]) -> _Miss | None:
    hints: list[str] = []
    for miss in misses:
        if not miss:
            return None
        if miss.message:
            hints.append(f"`{miss.span.text}`: {miss.message}")
        hints += miss.hints
    return _Miss(span, wanted, tuple(hints))


def _explained(moment: Moment, condition: st.Condition, miss: _Miss) -> _Miss:
    match condition:
        case st.Holds():
            return evolve(miss, hints=tuple(_value_in_words(moment, side) for side in condition.sides))
        case st.Asked():
            return evolve(miss, hints=(moment.what_is_asked(),))
        case st.Offered():
            puzzle = moment.why_not_offered(moment.filled(condition.label)) if miss.wanted else ""
            return evolve(miss, hints=(_label_in_words(moment, condition.label), puzzle))
        case st.OnlyOffered() if miss.wanted:
            missing, extra = _missing_and_extra(moment, condition)
            hints = (_listed("missing", missing), _listed("extra", extra))
            return evolve(miss, message="the options are not these", hints=hints)
        case st.Logged():
            return _about_the_log(moment, condition, miss)
        case st.Reported() if moment.error:
            return evolve(miss, message="the error was another", hints=(moment.error.message,))
        case st.Reported():
            return evolve(miss, message="nothing was reported")
        case st.Knows():
            return evolve(miss, hints=_what_is_known(moment, condition))
    return miss


def _listed(heading: str, items: list[str]) -> str:
    if len(items) > _MOST_LISTED:
        items = [*items[:_MOST_LISTED], f"{len(items) - _MOST_LISTED} more"]
    return f"{heading}: {either(items, 'and')}" if items else ""


def _value_in_words(moment: Moment, side: Routine) -> str:
    """Empty if it cannot be worked out, or would only repeat what is written."""
    try:
        run = moment.run(side)
    except GameError:
        return ""
    written = side.span.text
    value = in_words(run.value(side.result), run.game.state, AS_SCRIPTED)
    if value.strip('"') == written.strip('"'):
        return ""
    return f"`{written}` is {value}"


def _label_in_words(moment: Moment, label: st.Label) -> str:
    return f'`{label.span.text}` is "{moment.filled(label).text}"' if label.routine else ""


def _seat(moment: Moment, player: Routine) -> int:
    seat = moment.run(player).seat
    if seat is None:
        raise error_at(player.span, "this player is `none`")
    return seat


def _missing_and_extra(moment: Moment, condition: st.OnlyOffered) -> tuple[list[str], list[str]]:
    """Options that come to the same thing count as one."""
    options = moment.game.decision.options if moment.game.decision else ()
    missing = []
    named = set()
    for label in map(moment.filled, condition.labels):
        index = label.option_in(moment.game)
        if index is None:
            missing.append(f'"{label.text}"')
        else:
            named.add(options[index].same_as)
    extra = [f'"{option.label}"' for option in options if option.same_as == option.index and option.index not in named]
    return missing, extra


def _line_saying(moment: Moment, condition: st.Logged) -> str | None:
    seat = _seat(moment, condition.reader) if condition.reader else None
    return moment.logs[seat].line_saying(moment.game, moment.filled(condition.label).text)


def _about_the_log(moment: Moment, condition: st.Logged, miss: _Miss) -> _Miss:
    hints = [_label_in_words(moment, condition.label)]
    log = "the log"
    if condition.reader:
        seat = _seat(moment, condition.reader)
        log = f"Player {seat + 1}'s log"
        if miss.wanted and (lines := moment.logs[seat].lines(moment.game)):
            hints.append(f'its last line is "{lines[-1].text}"')
    if miss.wanted:
        return evolve(miss, message=f"{log} does not say this", hints=tuple(hints))
    hints.append(f'it says "{_line_saying(moment, condition)}"')
    return evolve(miss, message=f"{log} says this", hints=tuple(hints))


def _what_is_known(moment: Moment, condition: st.Knows) -> tuple[str, ...]:
    seat = _seat(moment, condition.player)
    facts = facts_about(moment, condition.subject, seat)
    known = [fact.words for fact in facts if fact.is_known]
    hidden = [fact.words for fact in facts if not fact.is_known]
    return _listed(f"known to Player {seat + 1}", known), _listed(f"hidden from Player {seat + 1}", hidden)
