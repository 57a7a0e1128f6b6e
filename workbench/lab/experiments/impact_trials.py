"""Playing a game with and without each card, on the same seeds, and crediting the difference to whoever had it."""

import itertools
import math
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache

from attrs import define, evolve

from rulebender.workbench.bots import Record, play_game
from rulebender.workbench.lab.experiments.impact_suspects import Source, Suspect
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.card_moves import CardMoves, moves_in
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.measures import success
from rulebender.workbench.lab.statistics.outcomes import verdict_of
from rulebender.workbench.lab.statistics.pairing import Contrast, against_the_first
from rulebender.workbench.lab.statistics.scoring import is_played_together


@define
class CardTrial:
    """`contrast` has the games of every seat that went without the card, each measured for that seat."""

    suspect: Suspect
    contrast: Contrast

    def impact(self, comparisons: int = 1) -> Estimate:
        """What the card adds is the opposite of what taking it away does. Subtracting from 0 never gives -0.0."""
        change = self.contrast.main.change(comparisons)
        return evolve(change, value=0.0 - change.value, low=-change.high, high=-change.low)


def try_cards(
    session: Session, base: Configuration, suspects: Sequence[Suspect], seeds: range
) -> tuple[Contrast, list[CardTrial]]:
    """The game as it stands, and a trial of each card. Seats that take turns to go without share out the seeds."""
    as_it_stands = Contrast.of(base)
    trials = [CardTrial(suspect, Contrast.of(base, success(base, 0))) for suspect in suspects]
    turns = math.lcm(*(len(suspect.changes) for suspect in suspects))
    session.plan((1 + sum(not suspect.is_plain for suspect in suspects)) * len(seeds))
    for turn in range(turns):
        own_seeds = seeds[turn * len(seeds) // turns : (turn + 1) * len(seeds) // turns]
        if own_seeds:
            _play_turn(session, as_it_stands, trials, turn, own_seeds)
    for trial in trials:
        trial.contrast.main.measure = trial.contrast.main.measure.worded_for(session)
    return as_it_stands, trials


def _play_turn(session: Session, as_it_stands: Contrast, trials: Sequence[CardTrial], turn: int, seeds: range) -> None:
    base = as_it_stands.config
    seats = [list(trial.suspect.changes)[turn % len(trial.suspect.changes)] for trial in trials]
    changed = [evolve(base, swap=trial.suspect.changes[seat]) for trial, seat in zip(trials, seats, strict=True)]
    configs = list(dict.fromkeys([base, *changed]))
    columns = [configs.index(config) for config in changed]
    measures = [success(base, seat) for seat in range(base.seats)]
    has_rivals = not is_played_together(base.rules)

    def add(trial: CardTrial, holder: int | None, before: Record, after: Record, times: int) -> None:
        trial.contrast.count(before, after, times)
        if holder is None:
            trial.contrast.main.add_readings(0, 0, before.seed, times)
        else:
            trial.contrast.main.add(before, after, times, measures[holder])

    if has_rivals and any(trial.suspect.source is Source.DEALT for trial in trials):
        # Who was dealt a card differs between seeds that came out alike.
        with closing(session.play_rows(configs, seeds)) as batches:
            for row in itertools.chain.from_iterable(batches):
                as_it_stands.add(row[0], row[0], times=1)
                for trial, seat, column in zip(trials, seats, columns, strict=True):
                    holder: int | None = seat
                    if trial.suspect.source is Source.DEALT:
                        holder = _holder(base, trial.suspect.card, row[0], row[column])
                    add(trial, holder, row[0], row[column], times=1)
        return

    with closing(session.play_groups(against_the_first(configs), seeds)) as lots:
        for lot in lots:
            for row, times in lot[0]:
                as_it_stands.add(row[0], row[0], times)
            for trial, seat, column in zip(trials, seats, columns, strict=True):
                for row, times in lot[column]:
                    add(trial, seat, row[0], row[-1], times)


def _holder(base: Configuration, card: str, before: Record, after: Record) -> int | None:
    """Finding out means watching the game, which is done only if the card changed who won it."""
    if before.error or verdict_of(before).winners == verdict_of(after).winners:
        return None
    return _moves(base, before.seed).main_holder(card)


@lru_cache(maxsize=1)
def _moves(base: Configuration, seed: int) -> CardMoves:
    return moves_in(play_game(base.rules, base.players, seed))
