"""Plays a game, and holds it to its own invariants and to the free laws.

The checks differ a great deal in cost, so they are made at different times. Invariants, errors and the law of options
are checked at every step. The search for leaks costs some twenty decisions, so the caller says which steps get one.
The audit reads a game's whole history, and is made once, at its end.
"""

from collections import Counter
from collections.abc import Callable, Collection

from rulebender.dsl import limits
from rulebender.interpreter import inspection
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.fold import fold
from rulebender.interpreter.history.narration import narrate
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing import leaks
from rulebender.workbench.testing.faults import Broken, Fault, fault_of
from rulebender.workbench.testing.laws import FREE_LAWS, Law

# Gives the index of the option to take in a waiting game.
Policy = Callable[[Game], int]
# Takes the games before and after a step, and gives the guesses with which to search that step for leaks.
Guesses = Callable[[Game | None, Game], Collection[int]]

# From here on a game is left to the engine's own random players, who are far quicker.
WATCHED_DECISIONS = 1_000
# A game that does not end is shown by playing on for so many decisions, and quoting the last lines of its log.
_DECISIONS_OF_A_SAMPLE = 100
_LINES_OF_A_SAMPLE = 6
_STEPS_REVIEWED_CLOSELY = 8


# ---------------------------------------------------------------- which steps to search for leaks


def no_guesses(before: Game | None, after: Game) -> Collection[int]:
    return ()


def every_guess_in(decisions: range) -> Guesses:
    """Searches thoroughly, but only the steps after which the game has had one of these numbers of decisions."""

    def guesses(before: Game | None, after: Game) -> Collection[int]:
        if after.decisions in decisions:
            return range(leaks.GUESSES)
        return ()

    return guesses


class NovelSteps:
    """Picks the steps that run a line which has seldom been searched so far, and a few of the rest."""

    _ENOUGH_SEARCHES = 3 * leaks.GUESSES
    _ROUTINE_INTERVAL = 41  # a prime, so that it does not keep time with a game's turns

    def __init__(self) -> None:
        self._searches: Counter[int] = Counter()
        self._steps = 0

    def __call__(self, before: Game | None, after: Game) -> Collection[int]:
        self._steps += 1
        sites = set(inspection.sites_run(after))
        is_due = self._steps % self._ROUTINE_INTERVAL == 0
        is_novel = any(self._searches[site] < self._ENOUGH_SEARCHES for site in sites)
        if not is_due and not is_novel:
            return ()
        self._searches.update(sites)
        return (self._steps % leaks.GUESSES,)


# ---------------------------------------------------------------- playing


class Referee:
    """Plays games with their invariants on, and raises `Broken` at the first fault."""

    def __init__(self, laws: Collection[Law], guesses: Guesses = no_guesses) -> None:
        self.laws = laws
        self.guesses = guesses

    def start(self, rules: Rules, seed: int, *, manual_chance: bool = False) -> Game:
        return self._judged(None, lambda: rules.start(seed, manual_chance=manual_chance, check=True))

    def step(self, game: Game, index: int) -> Game:
        return self._judged(game, lambda: game.choose(index))

    def play(self, game: Game, policy: Policy) -> Game:
        """The game at its end."""
        while game.decision and game.decisions < WATCHED_DECISIONS:
            game = self.step(game, policy(game))
        return self.finish(game)

    def finish(self, game: Game) -> Game:
        """Random players must be able to end the game from here."""
        if Law.ENDING not in self.laws:
            return game
        try:
            last = game.play_out()
        except GameError as error:
            raise Broken(fault_of(error)) from None
        if last.decision:
            raise _never_ends(game)
        return last

    def audit(self, game: Game) -> None:
        """Holds the table against the whole of its history."""
        if Law.CONSERVATION in self.laws:
            _check_conservation(game)
        if Law.EVENTS in self.laws:
            _check_events(game)

    def _judged(self, before: Game | None, take_step: Callable[[], Game]) -> Game:
        try:
            after = take_step()
            if after.result:
                _ = after.metrics  # one that fails would spoil every experiment
        except GameError as error:
            raise Broken(fault_of(error)) from None
        if Law.OPTIONS in self.laws and _is_stuck(after):
            raise _broken(Law.OPTIONS, after, "the game is not over, and nobody has an option")
        if Law.SECRETS in self.laws:
            for guess in self.guesses(before, after):
                if fault := leaks.leak(before, after, guess):
                    raise Broken(fault)
        return after


def review(game: Game, laws: Collection[Law]) -> None:
    """Checks the free laws at the point that a game has reached, with a close look at its last few steps."""
    assert game.seed is not None
    end = game.decisions + 1
    referee = Referee(laws, every_guess_in(range(end - _STEPS_REVIEWED_CLOSELY, end)))
    again = referee.start(game.rules, game.seed, manual_chance=game.manual_chance)
    for answer in game.answers:
        again = referee.step(again, answer)
    referee.audit(again)
    try:
        referee.finish(again)
    except Broken as broken:
        # What else random players would go on to break is not this game's fault.
        if broken.fault.law is Law.ENDING:
            raise


# ---------------------------------------------------------------- the free laws


def _broken(law: Law, game: Game, message: str, *details: str) -> Broken:
    return Broken(Fault(law, FREE_LAWS[law], message, game, details=details))


def _is_stuck(game: Game) -> bool:
    if game.decision:
        return not game.decision.options
    return not game.result


def _never_ends(game: Game) -> Broken:
    later = game
    for _ in range(min(_DECISIONS_OF_A_SAMPLE, limits.DECISIONS - game.decisions)):
        later = later.choose(later.random_option())
    sample = [f"  {line.text}" for line in narrate(later.events)[-_LINES_OF_A_SAMPLE:]]
    message = f"the game does not end: random players go on from here to decision {limits.DECISIONS:,}, the limit"
    return _broken(Law.ENDING, game, message, "They go on like this:", *sample)


def _check_conservation(game: Game) -> None:
    """Each thing that was made in a zone, and not destroyed, must be in exactly one zone."""
    made = sum(1 for event in game.events if isinstance(event, e.Created) and event.place)
    destroyed = sum(1 for event in game.events if isinstance(event, e.Removed))
    held: list[int] = []
    for holder in game.state.things.values():
        for ids in holder.zones.values():
            held += ids
    places = len(held)
    things = len(set(held))
    if places != made - destroyed or things != places:
        count = f"{made} were made and {destroyed} destroyed, yet the zones hold {things} in {places} places"
        raise _broken(Law.CONSERVATION, game, f"things are not conserved: {count}")


def _check_events(game: Game) -> None:
    if fold(game.events) != game.state:
        raise _broken(Law.EVENTS, game, "the events do not add up to the table")
    seat = game.decisions % game.rules.seats  # one is enough, as it is another from game to game
    if fold(game.log(seat)) != game.view(seat):
        raise _broken(Law.EVENTS, game, f"Player {seat + 1}'s log does not add up to their view")
