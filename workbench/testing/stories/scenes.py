"""A scene: a table, the calls that are made on it, and the answers to what they ask."""

import random
from collections.abc import Sequence

from attrs import define, evolve, field, frozen

from rulebender.dsl.program import Invariant, Moment, Role
from rulebender.interpreter import inspection
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.routines import check_only
from rulebender.interpreter.staging import Call, Layout, NotOnTheTable, Stage, without_a_past
from rulebender.interpreter.tapping import Tap
from rulebender.workbench.testing import leaks
from rulebender.workbench.testing.faults import Broken, Fault, fault_of
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.moves import Move, following, move_of

MOST_DECISIONS = 10
FIRST_OPTIONS = -1  # a luck; see `Stagehand.play`
LAST_OPTIONS = -2

# A scene that goes on for longer than this has gone astray.
_MOST_ANSWERS = 400
_STEPS_BETWEEN_ANSWERS = 10_000
# Work is counted in raw events. These are what other things cost in that unit.
_WORK_OF_A_PIECE = 3
_WORK_OF_AN_ANSWER = 40
_WORK_OF_A_GUESS = 200


@frozen
class Answers:
    """The players' `moves`, and chance's `picks`. A pick without a key is left to luck."""

    moves: tuple[Move, ...] = ()
    picks: tuple[Move, ...] = ()


@frozen
class Cast:
    """A call that is made only to put a lasting effect in force, which no line of a test can do by itself."""

    call: Call
    answers: Answers


@frozen
class Scene:
    layout: Layout
    casts: tuple[Cast, ...]
    calls: tuple[Call, ...]
    answers: Answers


@frozen
class Given:
    """An answer, and the game that was waiting for it. A forced choice does not `matter`, nor a pick left to luck."""

    before: Game
    index: int
    matters: bool

    @property
    def is_by_a_player(self) -> bool:
        return bool(self.before.decision and self.before.decision.player is not None)

    @property
    def is_decision(self) -> bool:
        return self.matters and self.is_by_a_player


@frozen
class Act:
    """A call, and the answers that it was given."""

    call: Call
    given: list[Given] = field(factory=list)


@define
class Playing:
    """What came of a scene. `table` is the game once it was laid out, and `fault` the one that it stopped with."""

    stage: Stage
    table: Game
    casts: list[Act] = field(factory=list)
    acts: list[Act] = field(factory=list)
    fault: Fault | None = None
    is_checked_at_the_end: bool = False

    @property
    def given(self) -> list[Given]:
        return [answer for act in self.acts for answer in act.given]

    @property
    def decisions(self) -> int:
        """A choice with only one option is none."""
        return sum(answer.is_decision for answer in self.given)

    @property
    def answers_by_players(self) -> int:
        return sum(answer.is_by_a_player for answer in self.given)

    def answers(self) -> Answers:
        """Those that were really given, which may not be quite the scene's."""
        moves = [move_of(answer.before, answer.index) for answer in self.given if answer.is_by_a_player]
        picks = [move_of(answer.before, answer.index) for answer in self.given if not answer.is_by_a_player]
        return Answers(tuple(moves), tuple(picks))


def has_a_choice(game: Game) -> bool:
    decision = game.decision
    return decision is not None and len(decision.options) > 1 and len(decision.distinct) > 1


class Stagehand:
    """Plays scenes in search of one fault, checking only the `invariant` that it is about, and counts the work."""

    def __init__(self, tap: Tap, fault: Fault, invariant: Invariant | None) -> None:
        self.invariant = invariant
        self._tap = tap
        self._fault = fault
        self._empty_table = tap.table(0, manual_chance=True)
        self._mended_table = self._empty_table
        if fault.law is Law.ERROR and not invariant:
            failing = next((site for site in fault.stack if site.routine.role is not Role.VALUE), None)
            self._mended_table = tap.table(0, manual_chance=True, returning_at=failing)
        self._other_work = -tap.events
        tap.steps = _STEPS_BETWEEN_ANSWERS

    @property
    def work(self) -> int:
        return self._tap.events + self._other_work

    def play(
        self, scene: Scene, *, luck: int = FIRST_OPTIONS, mended: bool = False, most: int = _MOST_ANSWERS
    ) -> Playing | None:
        """None if it cannot be laid out, or if its table breaks the invariant already.

        `luck` is a seed for the picks that the scene leaves open. It stops once the players have given `most` answers.
        To be `mended`, the invariant goes unchecked, or the routine with the error returns when it comes to that line.
        """
        try:
            playing = self._lay_out(scene, mended=mended)
        except (GameError, Broken, NotOnTheTable):
            return None
        try:
            self._act(playing, scene, _Answerer(scene.answers, luck, most), mended=mended)
        except NotOnTheTable:
            return None
        except GameError as error:
            playing.fault = fault_of(error)
        except Broken as broken:
            playing.fault = broken.fault
        return playing

    def _lay_out(self, scene: Scene, *, mended: bool) -> Playing:
        self._other_work += _WORK_OF_AN_ANSWER + _WORK_OF_A_PIECE * len(scene.layout.pieces)
        table = self._mended_table if mended else self._empty_table
        stage = Stage(table, scene.layout, as_known=self._fault.law is Law.SECRETS)
        game = stage.game
        casts = []
        for cast in scene.casts:
            casts.append(Act(cast.call))
            game = self._perform(stage, game, casts[-1], _Answerer(cast.answers, FIRST_OPTIONS, _MOST_ANSWERS))
            if game.decision or game.result:
                raise NotOnTheTable
        if self.invariant and not mended:
            game = check_only(game, self.invariant)
        return Playing(stage, without_a_past(game), casts)

    def _act(self, playing: Playing, scene: Scene, answerer: "_Answerer", *, mended: bool) -> None:
        game = playing.table
        for call in scene.calls:
            playing.acts.append(Act(call))
            game = self._perform(playing.stage, game, playing.acts[-1], answerer)
            if game.decision or game.result:
                return
        if not mended and self.invariant and self.invariant.timing is Moment.ALWAYS:
            playing.is_checked_at_the_end = True
            check_only(game, self.invariant)

    def _perform(self, stage: Stage, game: Game, act: Act, answerer: "_Answerer") -> Game:
        game = stage.call(game, act.call)
        self._look_for_leak(None, game)
        while answer := answerer.answer(game):
            self._other_work += _WORK_OF_AN_ANSWER
            act.given.append(answer)
            game = game.choose(answer.index)
            self._look_for_leak(answer.before if answer.is_by_a_player else None, game)
        return game

    def _look_for_leak(self, before: Game | None, after: Game) -> None:
        clue = self._fault.clue
        if not clue or (clue.site is not None and clue.site not in inspection.sites_run(after)):
            return
        for guess in range(leaks.GUESSES):
            self._other_work += _WORK_OF_A_GUESS
            fault = leaks.leak(before, after, guess)
            if fault and fault.key == self._fault.key:
                raise Broken(fault)


class _Answerer:
    """Follows some answers as nearly as the game allows, as a table with fewer things offers fewer options."""

    def __init__(self, answers: Answers, luck: int, most: int) -> None:
        self._move_in = following(answers.moves)
        self._picks: Sequence[Move] = answers.picks
        self._luck = luck
        self._dice = random.Random(luck)
        self._moves_left = most
        self._picks_left = _MOST_ANSWERS

    def answer(self, game: Game) -> Given | None:
        if not game.decision:
            return None
        if game.decision.player is None:
            self._picks_left -= 1
            return self._pick(game) if self._picks_left >= 0 else None
        self._moves_left -= 1
        return Given(game, self._move_in(game), has_a_choice(game)) if self._moves_left >= 0 else None

    def _pick(self, game: Game) -> Given:
        """The picks of things that are not on this table are passed over."""
        assert game.decision
        options = game.decision.options
        question = inspection.question(game)
        indexes = {option.key[:-1]: option.index for option in reversed(options)}
        for used, pick in enumerate(self._picks, 1):
            if pick.question == question and (not pick.key or pick.key[:-1] in indexes):
                self._picks = self._picks[used:]
                if pick.key:
                    very = [option.index for option in options if option.key == pick.key]
                    return Given(game, very[0] if very else indexes[pick.key[:-1]], matters=True)
                break
        return Given(game, self._lucky(len(options)), matters=False)

    def _lucky(self, choices: int) -> int:
        if self._luck == FIRST_OPTIONS:
            return 0
        if self._luck == LAST_OPTIONS:
            return choices - 1
        return self._dice.randrange(choices)


def passive(scene: Scene) -> Scene:
    """The players take the last option of every menu, which is usually the one that passes."""
    return evolve(scene, answers=evolve(scene.answers, moves=()))
