"""The answer of `rulebender find`, for people and for programs."""

from collections.abc import Iterator
from pathlib import Path

from rulebender.dsl import limits
from rulebender.interpreter.commands import shell_line
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.finding import Finding, Verdict
from rulebender.workbench.testing.phrases import counted, settings_in_words
from rulebender.workbench.testing.questions import Question
from rulebender.workbench.testing.stories.scenes import MOST_DECISIONS
from rulebender.workbench.testing.stories.telling import story_from_the_start, story_of


def finding_lines(finding: Finding, question: Question, rules: Rules, saved: Path | None) -> Iterator[str]:
    yield f"{_verdict(finding, question)} ({settings_in_words(rules)})"
    if finding.verdict is Verdict.NOT_FOUND:
        yield "That does not make it impossible: the game has too many positions to go through. --effort looks harder."
    elif finding.value is not None:
        yield _how_sure(finding, question)
    if finding.cut_off:
        yield f"Of the tries, {finding.cut_off:,} grew too large for the search, and were cut short."
    if finding.error:
        yield f"Some games stop with an error, and were followed only that far: {finding.error}"
        yield "`rulebender test` tells more of that."
    if finding.game and finding.moment:
        yield f"\nA game of {counted(finding.game.decisions, 'decision')}:"
        for line in _story(finding.moment):
            yield f"  {line}"
    if saved:
        yield f"\nTo see all of it: {shell_line(['rulebender', 'replay', saved.as_posix()])}"


def _story(moment: Fault) -> list[str]:
    tell = story_from_the_start if moment.game.decisions <= MOST_DECISIONS else story_of
    return tell(moment).lines


def _verdict(finding: Finding, question: Question) -> str:
    match finding.verdict:
        case Verdict.IMPOSSIBLE:
            positions = counted(finding.positions or 0, "position")
            return f"Impossible: legal play can reach {positions}, and it never happens"
        case Verdict.NOT_FOUND:
            return f"Not found in {counted(finding.tries, 'try')}"
        case Verdict.FOUND if finding.value is not None:
            return f"Found: the {'least' if question.least else 'most'} is {finding.value:,}"
        case Verdict.FOUND:
            return "Found: it can happen"


def _how_sure(finding: Finding, question: Question) -> str:
    further = "lower" if question.least else "higher"
    if finding.positions is not None:
        return f"No game goes {further}: legal play can reach {counted(finding.positions, 'position')} in all."
    if finding.seems_endless:
        reason = f"a game stops at {limits.DECISIONS:,} decisions, and a number at {limits.NUMBER:,}"
        return f"It seems to have no limit of its own: {reason}."
    return f"That is the best of {counted(finding.tries, 'try')}. Another game may go {further}; --effort looks harder."


def finding_json(finding: Finding, question: Question, rules: Rules, saved: Path | None) -> dict[str, object]:
    game = finding.game
    return {
        "verdict": finding.verdict,
        "condition": question.condition or None,
        "number": question.number or None,
        "params": rules.changed,
        "value": finding.value,
        "exhaustive": finding.positions is not None,
        "positions": finding.positions,
        "tries": finding.tries,
        "cut_off": finding.cut_off,
        "seems_endless": finding.seems_endless,
        "error": finding.error,
        "seed": game and game.seed,
        "manual_chance": game and game.manual_chance,
        "answers": game and game.answers,
        "decisions": game and game.decisions,
        "story": finding.moment and _story(finding.moment),
        "saved": saved and str(saved),
    }
