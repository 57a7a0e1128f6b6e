"""What a test can look at, at one moment: the game, its own names, and the logs."""

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError, either, error_at
from rulebender.dsl.program import Local, Routine, steps as st
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.narration import UNSETTLED_LINES, Line, Narrator
from rulebender.interpreter.history.views import Witness
from rulebender.interpreter.history.words import say
from rulebender.interpreter.routines import EventReader, Kept, Run, run_routine
from rulebender.workbench.testing.scenario_labels import FilledLabel

Names = dict[Local, Kept]


class Log:
    """One seat's log, or the referee's, of a game that only goes on. A loop may read it at every turn."""

    def __init__(self, seat: int | None) -> None:
        self._events = EventReader()
        self._witness = None if seat is None else Witness(seat)
        self._narrator = Narrator()
        self._searched: dict[str, int] = {}  # for some words, how many lines are known not to have them

    def lines(self, game: Game) -> list[Line]:
        for event in self._events.new_in(game):
            for seen in self._witness.see(event) if self._witness else [event]:
                self._narrator.hear(seen)
        return self._narrator.lines

    def line_saying(self, game: Game, words: str) -> str | None:
        lines = self.lines(game)
        for line in lines[self._searched.get(words, 0) :]:
            if words in line.text:
                return line.text
        self._searched[words] = max(0, len(lines) - UNSETTLED_LINES)
        return next((text for text in self._narrator.left_out if words in text), None)


class Logs(dict[int | None, Log]):
    def __missing__(self, seat: int | None) -> Log:
        self[seat] = Log(seat)
        return self[seat]


@frozen
class Moment:
    """`error` is the one that the game has just stopped with, if any."""

    game: Game
    names: Names
    logs: Logs
    error: GameError | None = None

    def can_run(self, routine: Routine) -> bool:
        return all(local in self.names for local in routine.parameters)

    def run(self, routine: Routine) -> Run:
        for local in routine.parameters:
            if local not in self.names:
                raise self._unfinished(routine, local)
        return run_routine(self.game, routine, *(self.names[local] for local in routine.parameters))

    def _unfinished(self, routine: Routine, local: Local) -> RulesError:
        if self.game.decision and not local.mutable:
            problem = "this uses a name whose `let` is still waiting for an answer"
        else:
            problem = f"`{local.name}` has no value, because the line that sets it has not finished"
        return error_at(routine.span, problem, self.what_is_asked())

    def filled(self, label: st.Label) -> FilledLabel:
        if not label.routine:
            return FilledLabel(label.text)
        words = self.run(label.routine).last_said
        return FilledLabel(say(words), words)

    def offers(self, label: st.Label) -> bool:
        return self.filled(label).option_in(self.game) is not None

    def what_is_asked(self) -> str:
        decision = self.game.decision
        if not decision:
            return "the game is over" if self.game.result else "no decision is waiting"
        who = "chance" if decision.player is None else f"Player {decision.player + 1}"
        labels = either(f'"{option.label}"' for option in decision.distinct)
        return f'{who} is asked "{decision.prompt}": {labels}'

    def why_not_offered(self, label: FilledLabel) -> str:
        """A hint for the puzzling case, in which an option reads just like the label."""
        if label.words and FilledLabel(label.text).option_in(self.game) is not None:
            return "the option with these words is about another thing of that name"
        return ""
