"""The laws that every game gets free, and the referee who watches a game for them and for its own invariants."""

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

LAWS = {
    "conservation": "things are conserved",
    "events": "the events add up to the table",
    "options": "a decision has an option",
    "ending": "the game ends",
    "secrets": "no seat learns from what it cannot see",
}
Policy = Callable[[Game], int]
Guesses = Callable[[Game | None, Game], Collection[int]]

# From here on a game is left to the engine's own random players, who are far quicker.
WATCHED_DECISIONS = 1_000
_DECISIONS_OF_A_SAMPLE = 100


def _broken(law: str, game: Game, message: str, *details: str) -> Broken:
    return Broken(Fault(law, LAWS[law], message, game, details=details))


class Referee:
    """Plays games with their invariants on, and raises `Broken` at the first fault.

    Looking for a leak costs some twenty decisions, so `guesses` says which twins, if any, a step is compared with.
    """

    def __init__(self, laws: Collection[str], guesses: Guesses) -> None:
        self.laws, self.guesses = laws, guesses

    def start(self, rules: Rules, seed: int) -> Game:
        return self._judged(None, lambda: rules.start(seed, check=True))

    def step(self, game: Game, index: int) -> Game:
        return self._judged(game, lambda: game.choose(index))

    def _judged(self, before: Game | None, play: Callable[[], Game]) -> Game:
        try:
            after = play()
            _ = after.result and after.metrics  # one that fails would spoil every experiment
        except GameError as error:
            raise Broken(fault_of(error)) from None
        if "options" in self.laws and not (after.decision.options if after.decision else after.result):
            raise _broken("options", after, "the game is not over, and nobody has an option")
        for guess in self.guesses(before, after) if "secrets" in self.laws else ():
            if fault := leaks.leak(before, after, guess):
                raise Broken(fault)
        return after

    def play(self, game: Game, policy: Policy) -> Game:
        """The game at its end."""
        while game.decision and game.decisions < WATCHED_DECISIONS:
            game = self.step(game, policy(game))
        return self.finish(game)

    def finish(self, game: Game) -> Game:
        """Random players must be able to end the game from here."""
        try:
            last = game.play_out() if "ending" in self.laws else game
        except GameError as error:
            raise Broken(fault_of(error)) from None
        if last.decision and "ending" in self.laws:
            message = (
                f"the game does not end: random players go on from here to decision {limits.DECISIONS:,}, the limit"
            )
            lines = narrate(_after(game, _DECISIONS_OF_A_SAMPLE).events)[-6:]
            raise _broken("ending", game, message, "They go on like this:", *(f"  {line.text}" for line in lines))
        return last

    def audit(self, game: Game) -> None:
        """Holds the table against the whole of its history."""
        if "conservation" in self.laws:
            _conserved(game)
        if "events" in self.laws:
            if fold(game.events) != game.state:
                raise _broken("events", game, "the events do not add up to the table")
            seat = game.decisions % game.rules.seats
            if fold(game.log(seat)) != game.view(seat):
                raise _broken("events", game, f"Player {seat + 1}'s log does not add up to their view")


def _after(game: Game, decisions: int) -> Game:
    for _ in range(min(decisions, limits.DECISIONS - game.decisions)):
        game = game.choose(game.random_option())
    return game


def _conserved(game: Game) -> None:
    made = sum(isinstance(event, e.Created) and bool(event.place) for event in game.events)
    destroyed = sum(isinstance(event, e.Removed) for event in game.events)
    places = Counter(id_ for thing in game.state.things.values() for held in thing.zones.values() for id_ in held)
    if places.total() != made - destroyed or len(places) != places.total():
        count = (
            f"{made} were made and {destroyed} destroyed, yet the zones hold {len(places)} in {places.total()} places"
        )
        raise _broken("conservation", game, f"things are not conserved: {count}")


class Novelty:
    """Picks the steps to search for leaks: those that run a line seldom searched so far, and a few of the rest."""

    _ENOUGH, _EVERY = 3 * leaks.GUESSES, 41

    def __init__(self) -> None:
        self._searched: Counter[int] = Counter()
        self._steps = 0

    def __call__(self, before: Game | None, after: Game) -> Collection[int]:
        self._steps += 1
        sites = set(inspection.sites_run(after))
        if self._steps % self._EVERY and all(self._searched[site] >= self._ENOUGH for site in sites):
            return ()
        self._searched.update(sites)
        return (self._steps % leaks.GUESSES,)


def review(game: Game, laws: Collection[str]) -> None:
    """Checks the free laws at the point that a game has reached, with a close look at its last few steps."""
    assert game.seed is not None
    answers = game.answers
    referee = Referee(laws, lambda _, after: range(leaks.GUESSES * (after.decisions + 8 > len(answers))))
    again = referee.start(game.rules, game.seed)
    for answer in answers:
        again = referee.step(again, answer)
    referee.audit(again)
    try:
        referee.finish(again)
    except Broken as broken:
        # What else random players would go on to break is not this game's fault.
        if broken.fault.law == "ending":
            raise
