"""Plays many games in search of one that breaks an invariant or a law.

A hunt has four stages, and each is skipped once a fault has been found.

1. `retry` plays the failures that were saved last time. A hole that has not been mended is then found at once, and
   one that took luck to find is not lost.
2. `explore` plays games that Hypothesis has drawn, with lopsided players and, if asked, under other settings. The
   referee watches each step. These games are slow, but only they are searched for leaks.
3. `sweep`, if it is asked for, plays random games in machine code.
4. `guide` is the guided hunt, in machine code too. Those two check only invariants, errors and endings.

Whichever stage finds a fault, the game is played under the referee. So every fault is reported in the same way, and
only the first game that shows each hole is paid for. All the luck comes from the seed that is given.
"""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from itertools import count, cycle

from attrs import define, field, frozen

from rulebender.dsl import limits
from rulebender.interpreter.batches import chosen_engine
from rulebender.interpreter.game import Game
from rulebender.interpreter.records import Record
from rulebender.interpreter.rules import Rules, load_files
from rulebender.workbench.bots import play_games
from rulebender.workbench.testing import leaks
from rulebender.workbench.testing.drawn_recipes import drawn_recipes
from rulebender.workbench.testing.faults import Broken, Fault, FaultKey
from rulebender.workbench.testing.guided_stage import FailingLine, GuidedStage
from rulebender.workbench.testing.laws import FREE_LAWS, Law
from rulebender.workbench.testing.moves import following
from rulebender.workbench.testing.recipes import Recipe
from rulebender.workbench.testing.referee import NovelSteps, Policy, Referee, every_guess_in, no_guesses
from rulebender.workbench.testing.saved_failures import SavedFailure
from rulebender.workbench.testing.shrinking import shrink

_GAMES_BETWEEN_AUDITS = 10
_FEWEST_GAMES = 10
_SMALLEST_NATIVE_BATCH = 50
_LARGEST_NATIVE_BATCH = 250


@frozen
class Find:
    """`fault` is shrunk. The game that first showed it had `length` decisions, and came after `games` others.

    It is `remembered` if that game was a saved failure, which has failed in the same way again.
    """

    fault: Fault
    length: int
    games: int
    remembered: bool


@define
class Hunt:
    """It stops at the first fault, unless it is to `keep_going`.

    `watch` is shown every game, as far as it got. `on_fault` is told of each new fault before that is shrunk.
    """

    rules: Rules
    laws: Collection[Law] = tuple(FREE_LAWS)
    shrink_seconds: float = 10
    keep_going: bool = False
    watch: Callable[[Game], object] = lambda _: None
    on_fault: Callable[[Fault], object] = lambda _: None
    games: int = field(default=0, init=False)
    decisions: int = field(default=0, init=False)
    native_games: int = field(default=0, init=False)
    guided: GuidedStage | None = field(default=None, init=False)
    endings: Counter[str] = field(factory=Counter, init=False)
    finds: dict[FaultKey, Find] = field(factory=dict, init=False)
    _variants: list[Rules] = field(factory=list, init=False)
    _novel_steps: NovelSteps = field(factory=NovelSteps, init=False)

    @property
    def is_over(self) -> bool:
        return bool(self.finds) and not self.keep_going

    # ------------------------------------------------------------ the stages

    def retry(self, failures: Iterable[SavedFailure]) -> None:
        for saved in failures:
            if self.is_over:
                return
            last = len(saved.moves)
            guesses = no_guesses if saved.manual_chance else every_guess_in(range(last, last + 1))
            self._play(Referee(self.laws, guesses), saved.rules, saved.seed, _as_saved_then_at_random(saved), saved)

    def explore(self, examples: int, seed: int, vary: Collection[str] = (), most_decisions: int | None = None) -> None:
        """It begins no more games once there have been `most_decisions` in all, unless it has played very few."""
        if self.is_over:
            return
        referee = Referee(self.laws, self._novel_steps if leaks.has_secrets(self.rules) else no_guesses)
        for recipe in drawn_recipes(self.rules, vary, seed, examples):
            if recipe.rules is not self.rules:
                self._variants.append(recipe.rules)
            self._play(referee, recipe.rules, recipe.seed, recipe.policy())
            has_had_enough = most_decisions and self.decisions >= most_decisions and self.games >= _FEWEST_GAMES
            if self.is_over or has_had_enough:
                return

    def guide(self, stage: GuidedStage) -> None:
        if self.is_over:
            return
        self.guided = stage
        stage.is_known = lambda invariant: (Law.INVARIANT.value, invariant) in self.finds
        with closing(stage.run(self.rules, self._variants)) as failures:
            for failing in failures:
                self._confirm(failing, stage)
                if self.is_over:
                    return

    def _confirm(self, failing: FailingLine, stage: GuidedStage) -> None:
        """It has been shortened already, as far as its answers go."""
        referee = Referee(self.laws)
        line = failing.line
        try:
            game = referee.start(failing.rules, line.seed, manual_chance=line.manual_chance)
            for answer in line.answers:
                game = referee.step(game, answer)
            if failing.never_ends:
                referee.finish(game)  # which other random players may well manage
                return
        except Broken as broken:
            fault = broken.fault
        else:
            stage.cut_off += 1  # it met a limit that the game itself does not, such as that on steps
            return
        if fault.key in self.finds:
            return
        has_drawn_settings = failing.rules != self.rules and not line.manual_chance
        if fault.law is Law.ENDING or has_drawn_settings:
            fault = shrink(fault, self.rules, self.shrink_seconds)
        games = self.games + self.native_games + stage.tries_so_far
        self.finds[fault.key] = Find(fault, failing.length, games, remembered=False)

    def sweep(self, games: int, seed: int, progress: Callable[[], object] = lambda: None) -> None:
        """Does nothing where there is no native engine. The batches take turns with the settings explored so far."""
        if not games or self.is_over or chosen_engine("auto") != "native":
            return
        dice = random.Random(seed)
        variants = self._variants or [self.rules]
        # The hunt's own rules may have probes planted in them, which would only slow these games down.
        unprobed = load_files(self.rules.program.files, self.rules.changed)
        batch_size = max(_SMALLEST_NATIVE_BATCH, min(_LARGEST_NATIVE_BATCH, games // len(variants)))
        for done, rules in zip(range(0, games, batch_size), cycle(variants)):
            seeds = [dice.randrange(limits.NUMBER) for _ in range(min(batch_size, games - done))]
            progress()
            records = play_games(unprobed.with_params(rules.params), ["random"], seeds, check=True)
            self.native_games += len(records)
            for record in self._shortest_failures(records):
                self._play(Referee(self.laws), rules, record.seed, Recipe(rules, record.seed).policy())
                if self.is_over:
                    return

    def _shortest_failures(self, records: Sequence[Record]) -> list[Record]:
        """For each message, the shortest game that failed with it. The shortest of those come first."""
        shortest = {}
        for record in sorted(records, key=lambda record: record.decisions, reverse=True):
            is_endless = not record.ending and Law.ENDING in self.laws
            if record.error or is_endless:
                message = str(record.error).partition("\n")[0]
                shortest[message] = record
        return sorted(shortest.values(), key=lambda record: record.decisions)

    # ------------------------------------------------------------ one game

    def _play(
        self, referee: Referee, rules: Rules, seed: int, policy: Policy, saved: SavedFailure | None = None
    ) -> None:
        try:
            start = referee.start(rules, seed, manual_chance=saved is not None and saved.manual_chance)
            game = referee.play(start, policy)
            if saved or self.games % _GAMES_BETWEEN_AUDITS == 0:
                referee.audit(game)
        except Broken as broken:
            game = broken.fault.game
            if broken.fault.key not in self.finds:
                self._keep(broken.fault, saved)
        else:
            self.endings[game.result.ending if game.result else "no end"] += 1
        self.games += 1
        self.decisions += game.decisions
        self.watch(game)

    def _keep(self, fault: Fault, saved: SavedFailure | None) -> None:
        self.on_fault(fault)
        length = fault.game.decisions
        remembered = saved is not None and saved.key == fault.key
        is_shrunk_already = saved is not None and remembered and length == len(saved.moves)
        if not is_shrunk_already and not fault.game.manual_chance:
            fault = shrink(fault, self.rules, self.shrink_seconds)
        self.finds[fault.key] = Find(fault, length, self.games + self.native_games, remembered)


def _as_saved_then_at_random(saved: SavedFailure) -> Policy:
    as_saved = following(saved.moves)
    answers_given = count()

    def answer(game: Game) -> int:
        if next(answers_given) < len(saved.moves):
            return as_saved(game)
        return game.random_option()

    return answer
