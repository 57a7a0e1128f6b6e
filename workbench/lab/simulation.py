"""Who wins, how, and how soon?"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from attrs import evolve

from rulebender.dsl.diagnostics import RulesError
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.arms import Arm, GameLike, Players, QuestionError, choices_of, seat_params
from rulebender.workbench.lab.estimates import Z
from rulebender.workbench.lab.findings import Findings, Provenance
from rulebender.workbench.lab.records import recording
from rulebender.workbench.lab.runner import MOST_GAMES, Runner, seeds_of
from rulebender.workbench.lab.summary import summarise
from rulebender.workbench.lab.tallies import Tally

_LOOK_EVERY = 100
_MOST_ARMS = 400


def simulate(
    game: GameLike,
    *,
    games: int | None = None,
    players: Players = "random",
    seed: int = 0,
    within: float | None = None,
    matchups: bool = False,
    swap_seats: bool = False,
    each: Mapping[str, Sequence[object]] | None = None,
    records: str | Path | None = None,
    runner: Runner | None = None,
) -> Findings:
    """Plays `games` games, 1,000 by default, or until every win rate is known to `within`, such as 0.01, either way.

    `matchups` shares them among all the pairings of decks. Each seed can be played several times: with the players and
    their decks in each seat (`swap_seats`), and under `each` of some params' values. `records` is a CSV file to write.
    """
    if within is not None and not 0.0001 <= within < 0.5:
        raise QuestionError("an interval can reach from 0.01% to 50% either way", "within")
    base = Arm.of(game, players)
    arms = _arms(base, matchups, swap_seats, each or {})
    games = games if games is not None else MOST_GAMES if within else 1000
    seeds, tally, runner = seeds_of(seed, math.ceil(games / len(arms))), Tally(arms), runner or Runner()
    with runner.session() as session, recording(records, arms) as write, closing(session.play(arms, seeds)) as played:
        session.plan(min(games, math.ceil((Z / within) ** 2 / 4)) if within else len(seeds) * len(arms))
        for rows in played if within is None else _evenly(played):
            tally.add(rows)
            write(rows)
            if within:
                if (widest := _widest(tally)) <= within:
                    break
                session.plan(min(games, math.ceil(tally.games * (widest / within) ** 2)) - tally.games)
    findings = summarise(tally, Provenance.of(base, seed, session), session.seconds, runner.check)
    if within and _widest(tally) > within:
        short = f"The widest interval still reaches {_widest(tally):.1%} either way, not {within:.1%}."
        return evolve(findings, warnings=[*findings.warnings, short])
    return findings


def _widest(tally: Tally) -> float:
    rates = (ratio for key, ratio in tally.rates.items() if key[0] in ("seat", "side", "order", "player"))
    return max((ratio.rate().margin for ratio in rates), default=0.5)


def _evenly(batches: Iterator[Sequence[tuple[Record, ...]]]) -> Iterator[Sequence[tuple[Record, ...]]]:
    """Batches vary with the machine, and where a run stops must not."""
    rows = itertools.chain.from_iterable(batches)
    while some := list(itertools.islice(rows, _LOOK_EVERY)):
        yield some


def _arms(base: Arm, matchups: bool, swap_seats: bool, each: Mapping[str, Sequence[object]]) -> list[Arm]:
    if math.prod(map(len, each.values())) > _MOST_ARMS:
        raise QuestionError(f"a seed can be played in at most {_MOST_ARMS} ways", "each")
    arms = [base.with_params(dict(zip(each, values, strict=True))) for values in itertools.product(*each.values())]
    if not arms or any(len(arm.players) != len(base.players) for arm in arms):
        raise QuestionError("give at least one value, and keep the number of seats the same", "each")
    if matchups:
        # The same shuffle of a deck against every opponent would tell less than a new one for each.
        apart = MOST_GAMES // _MOST_ARMS
        arms = [evolve(met, shift=at * apart) for arm in arms for at, met in enumerate(_matchups(arm))]
    if swap_seats:
        arms = [_turned(arm, by) for arm in arms for by in range(len(arm.players))]
    if not arms:
        raise QuestionError("no match-up of different decks is legal", "matchups")
    return list(dict.fromkeys(arms))


def _matchups(arm: Arm) -> Iterator[Arm]:
    """Every legal way of giving different decks to the seats."""
    names = seat_params(arm.rules)
    if not names:
        raise QuestionError("this game has no params like `deck_1` and `deck_2` to give each seat a deck", "matchups")
    own = (arm.rules.params[name] for name in names)
    sides = list(dict.fromkeys([*choices_of(arm.rules.program.params[names[0]]), *own]))
    if not 0 < math.perm(len(sides), len(names)) <= _MOST_ARMS:
        raise QuestionError(f"there must be from 1 to {_MOST_ARMS} match-ups of different decks", "matchups")
    for seated in itertools.permutations(sides, len(names)):
        with suppress(RulesError):
            yield arm.with_params(dict(zip(names, seated, strict=True)))


def _turned(arm: Arm, by: int) -> Arm:
    names = seat_params(arm.rules)
    sides = [arm.rules.params[name] for name in names]
    turned = arm.with_params(dict(zip(names, sides[by:] + sides[:by], strict=True)))
    return evolve(turned, players=arm.players[by:] + arm.players[:by])
