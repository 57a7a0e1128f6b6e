"""One game played a decision at a time, as fast as Python can, and shown as numbers: what a learning agent needs.

A `Game` copies its memory and records events at every step. A `Stepper` does neither. It changes in place, and it can
say only what its `Encoding` reads straight from memory. This module needs NumPy.
"""

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.encoding.actions import SPARE as SPARE, Actions, Offer as Offer
from rulebender.interpreter.encoding.observations import Observer, Vector
from rulebender.interpreter.encoding.pieces import Pieces
from rulebender.interpreter.engines.python_engine import Failed
from rulebender.interpreter.execution.position import PLAY
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Result
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m

# Plain numbers index a list faster than an enum's members do.
_REGISTERS = int(Array.REGISTERS)
_TABLE = int(Array.TABLE)


class StepFailed(Exception):
    """The rules failed. A `Game` with the same seed and answers fails in the same place, and says why."""


class Stepper:
    """`seat` is the one that is asked, or None once the game is over."""

    def __init__(self, game: Game) -> None:
        """From a game that is waiting, or from a `Rules.table`, which must then be given its `start`."""
        self.rules = game.rules
        self.seat = game.decision.player if game.decision else None
        self._memory = game._position.copy_of_memory()
        self._memory[_REGISTERS][m.UNNOTED] = 1

    def start(self) -> None:
        self._play()

    def answer(self, option: int) -> None:
        self._memory[_REGISTERS][m.ANSWER] = option
        self._play()

    @property
    def decisions(self) -> int:
        return self._memory[_REGISTERS][m.DECISIONS]

    @property
    def result(self) -> Result | None:
        return self.rules._settled.reader.result(self._memory)

    def _play(self) -> None:
        settled = self.rules._settled
        try:
            settled.compiled.quiet.run(PLAY.name, (), self._memory, settled.data, [])
        except Failed:
            raise StepFailed from None
        registers = self._memory[_REGISTERS]
        self.seat = registers[m.ASKED] if registers[m.STATUS] == m.WAITING else None


class Encoding:
    """A fixed numbering of a game's actions, and of the features of a seat's view.

    `numbers` get actions of their own where a script does not bound a choice of number, and so do the first `alike`
    things of one design in a decision. The first `depth` things of a zone are listed one by one.
    """

    def __init__(self, rules: Rules, numbers: range, alike: int, depth: int) -> None:
        pieces = Pieces(rules.empty_table._position)
        self._actions = Actions(pieces, numbers, alike)
        self._observers = [Observer(pieces, seat, depth) for seat in range(rules.seats)]
        self.feature_names = self._observers[0].names
        self.action_count = self._actions.size
        # Options with no action of their own take the SPARE ones from here on, a page at a time.
        self.first_spare = self._actions.first_spare
        self.next_page = self._actions.next_page

    def describe(self, action: int) -> str:
        return self._actions.describe(action)

    def offer(self, stepper: Stepper) -> Offer:
        return self._actions.offered(stepper._memory)

    def observe(self, stepper: Stepper, seat: int, asked: int | None) -> Vector:
        return self._observers[seat].observe(stepper._memory[_TABLE], asked)
