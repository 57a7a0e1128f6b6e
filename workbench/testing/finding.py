"""`rulebender find`: a short game in which something comes about, or the one in which a number is highest."""

from collections.abc import Callable
from enum import StrEnum

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import Program, tree as t
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.hunts import Approach, Hunter, Lead, Line, Probed
from rulebender.interpreter.rules import CompiledGame, Rules
from rulebender.workbench.testing.faults import Fault, fault_of
from rulebender.workbench.testing.questions import CEILING, Question, program_asking
from rulebender.workbench.testing.searching import Search

_SHARE_FOR_SHORTENING = 0.2  # of the effort, and on top of it
_NEAR_THE_LIMIT = limits.DECISIONS * 9 // 10


class Verdict(StrEnum):
    FOUND = "found"
    IMPOSSIBLE = "impossible"
    NOT_FOUND = "not found"


@frozen
class Finding:
    """`game` is a game of the rules as they are, up to the first decision after what was sought. `moment` tells it.

    `positions` is how many there are in all, if the search met every one. `error` is one that stopped some games.
    """

    verdict: Verdict
    tries: int
    positions: int | None
    cut_off: int
    error: str | None
    game: Game | None = None
    moment: Fault | None = None
    value: int | None = None

    @property
    def seems_endless(self) -> bool:
        """Whether the number went on growing for about as long as a game may last, or as far as a number may."""
        if self.value is None or not self.game or self.positions is not None:
            return False
        return self.game.decisions >= _NEAR_THE_LIMIT or abs(self.value) > limits.NUMBER // 4


@frozen
class _Answer:
    hunter: Hunter
    lead: Lead
    height: int | None = None  # of the number; for the least, of its negative


def find(
    rules: Rules,
    question: Question,
    seed: int,
    effort: float,
    progress: Callable[[str], object] = lambda _: None,
    engine: str | None = None,
) -> Finding:
    """Raises `BadQuestion`, or `RulesError` if the question cannot be worked out in some game."""
    rules.need_game()
    program = program_asking(question, rules.program.files)
    asking = CompiledGame(program).rules(rules.changed)
    probed = Probed.of(program, engine)
    search = Search(probed, asking, seed, effort)

    answer = None
    errors = []
    for failure in search.run():
        progress(f"Searching: {search.share_done:.0%}")
        if not failure:
            continue
        hunter, lead = failure
        if lead.invariant:
            answer = _Answer(hunter, lead, limits.NUMBER if question.number else None)
            break
        if lead.is_in_invariant:
            raise _unanswerable(asking, hunter.line_to(lead))
        errors.append(_message_of(asking, hunter.line_to(lead)))
    if question.number and not answer:
        answer = _highest(search, program)

    # A game that stopped only in the search, as one near the limit on steps may, has more positions behind it.
    is_exhaustive = search.is_exhaustive and None not in errors
    positions = search.positions if is_exhaustive else None
    error = next(filter(None, errors), None)
    if not answer:
        verdict = Verdict.IMPOSSIBLE if is_exhaustive else Verdict.NOT_FOUND
        return Finding(verdict, search.tries, positions, search.cut_off, error)

    progress("Found a game; shortening it")
    answer = _shortened(answer, search, program, probed.work_in(effort * _SHARE_FOR_SHORTENING))
    line = answer.hunter.line_to(answer.lead)
    value = None
    if answer.height is not None:
        asking = asking.with_params({CEILING: answer.height})
        value = -answer.height if question.least else answer.height
    moment = _failure_in(asking, line)
    assert moment and moment.invariant, "the engines disagree about a game"
    game = _played(rules, line)
    return Finding(Verdict.FOUND, search.tries, positions, search.cut_off, error, game, fault_of(moment), value)


def _shortened(answer: _Answer, search: Search, program: Program, work: int) -> _Answer:
    """A shorter line may turn out to go higher, too."""
    if not search.is_exhaustive:
        answer.hunter.shorten(answer.lead, work)
    if answer.lead.invariant:
        return answer
    return _highest(search, program) or answer


def _highest(search: Search, program: Program) -> _Answer | None:
    """Of equally high ones, the shortest."""
    answers = [
        _Answer(hunter, approach.lead, approach.values[1])
        for hunter in search.hunters
        for approach in hunter.approaches()
        if approach.values and _is_of_the_ceiling(approach, program)
    ]
    return max(answers, key=_merit, default=None)


def _merit(answer: _Answer) -> tuple[int, int]:
    return answer.height or 0, -answer.hunter.line_to(answer.lead).decisions


def _is_of_the_ceiling(approach: Approach, program: Program) -> bool:
    return isinstance(approach.high, t.Const) and approach.high.value is program.params[CEILING]


def _failure_in(rules: Rules, line: Line) -> GameError | None:
    try:
        rules.replay(line.seed, line.answers, manual_chance=line.manual_chance, check=True)
    except GameError as error:
        return error
    return None


def _message_of(rules: Rules, line: Line) -> str | None:
    error = _failure_in(rules, line)
    return error.message if error else None


def _unanswerable(rules: Rules, line: Line) -> RulesError:
    """Games would stop there, and what lies beyond them would never be searched."""
    return RulesError(f"in some games, what is sought cannot be worked out: {_message_of(rules, line)}")


def _played(rules: Rules, line: Line) -> Game:
    """If the rules fail just after what was sought, it is the game as far as it got."""
    try:
        return rules.replay(line.seed, line.answers, manual_chance=line.manual_chance)
    except GameError as error:
        assert error.game
        return error.game
