"""Who wins, how, and how soon?

This module decides which games are played, and simulate_precision.py when there have been enough. statistics/tally.py
counts them, and simulate_findings.py puts the counts into words.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from attrs import evolve

from rulebender.dsl.diagnostics import RulesError
from rulebender.workbench.lab import defaults
from rulebender.workbench.lab.checks.players import examine_players
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.experiments.simulate_claim import claim_of
from rulebender.workbench.lab.experiments.simulate_findings import findings_of
from rulebender.workbench.lab.experiments.simulate_precision import Precision, widest_margin
from rulebender.workbench.lab.param_ranges import combinations, count_combinations
from rulebender.workbench.lab.params import choices_of, seat_params
from rulebender.workbench.lab.results.csv_records import recording
from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players
from rulebender.workbench.lab.runs.runner import Runner, Session
from rulebender.workbench.lab.runs.seeds import MOST_GAMES, seeds_of
from rulebender.workbench.lab.statistics.tally import Tally

_MOST_CONFIGURATIONS = 400


def simulate(
    game: GameLike,
    *,
    games: int | None = None,
    players: Players = defaults.PLAYERS,
    seed: int = defaults.SEED,
    within: float | None = None,
    matchups: bool = False,
    swap_seats: bool = False,
    each: Mapping[str, Sequence[object]] | None = None,
    records: str | Path | None = None,
    check_players: bool = True,
    runner: Runner | None = None,
) -> Findings:
    """Plays `games` games, 1,000 by default, or until every win rate is known to `within`, such as 0.01, either way.

    `matchups` shares them among all the pairings of decks. Each seed can be played several times: with the players and
    their decks in each seat (`swap_seats`), and under `each` of some params' values. `records` is a CSV file to write.
    """
    if within is not None and not 0.0001 <= within < 0.5:
        raise QuestionError("an interval can reach from 0.01% to 50% either way", "within")
    if games is None:
        games = MOST_GAMES if within else defaults.GAMES
    base = Configuration.of(game, players)
    configs = _under_each(base, each or {})
    if matchups:
        configs = _in_every_matchup(configs)
    if swap_seats:
        configs = _in_every_seat(configs)
    configs = list(dict.fromkeys(configs))
    seeds = seeds_of(seed, math.ceil(games / len(configs)))

    tally = Tally(configs)
    with (runner or Runner()).session() as session:
        precision = Precision(tally, session, within, games) if within else None
        _play(tally, session, seeds, precision, records)
        findings = findings_of(tally, Provenance.of(base, seed, session), session)
        session.count_only(tally.games, tally.decisions)
        checks = examine_players(session, base, seed, claim_of(tally, session), check_players)

    findings = checks.added_to(evolve(findings, provenance=Provenance.of(base, seed, session)))
    widest = widest_margin(tally)
    if within and widest > within:
        warning = f"The widest interval still reaches {widest:.1%} either way, not {within:.1%}."
        return evolve(findings, warnings=[*findings.warnings, warning])
    return findings


def _play(
    tally: Tally, session: Session, seeds: range, precision: Precision | None, records: str | Path | None
) -> None:
    """A record is made of a game only if something needs it."""
    if precision:
        precision.plan()
    else:
        session.plan(len(seeds) * len(tally.configs))
    if records is None:
        if not precision:
            tally.play(session, seeds)
            return
        seeds = precision.play_those_surely_needed(seeds)

    with recording(records, tally.configs) as write, closing(session.play_rows(tally.configs, seeds)) as batches:
        for rows in precision.until_reached(batches) if precision else batches:
            tally.add_rows(rows)
            write(rows)


# ---------------------------------------------------------------- the ways in which each seed is played


def _under_each(base: Configuration, each: Mapping[str, Sequence[object]]) -> list[Configuration]:
    if count_combinations(each) > _MOST_CONFIGURATIONS:
        raise QuestionError(f"a seed can be played in at most {_MOST_CONFIGURATIONS} ways", "each")
    configs = [base.with_params(settings) for settings in combinations(each)]
    if not configs or any(config.seats != base.seats for config in configs):
        raise QuestionError("give at least one value, and keep the number of seats the same", "each")
    return configs


def _in_every_matchup(configs: Sequence[Configuration]) -> list[Configuration]:
    """Each match-up has seeds of its own: one shuffle of a deck against every opponent would tell less."""
    seeds_apart = MOST_GAMES // _MOST_CONFIGURATIONS
    found = []
    for config in configs:
        for number, matchup in enumerate(_matchups(config)):
            found.append(evolve(matchup, seed_shift=number * seeds_apart))
    if not found:
        raise QuestionError("no match-up of different decks is legal", "matchups")
    return found


def _matchups(config: Configuration) -> Iterator[Configuration]:
    """Every legal way of giving different decks to the seats."""
    rules = config.rules
    params = seat_params(rules)
    if not params:
        raise QuestionError("this game has no params like `deck_1` and `deck_2` to give each seat a deck", "matchups")
    declared = choices_of(rules.program.params[params[0]])
    in_use = [rules.params[name] for name in params]
    decks = list(dict.fromkeys(declared + in_use))
    if not 0 < math.perm(len(decks), len(params)) <= _MOST_CONFIGURATIONS:
        raise QuestionError(f"there must be from 1 to {_MOST_CONFIGURATIONS} match-ups of different decks", "matchups")
    for seated in itertools.permutations(decks, len(params)):
        with suppress(RulesError):
            yield config.with_params(dict(zip(params, seated, strict=True)))


def _in_every_seat(configs: Sequence[Configuration]) -> list[Configuration]:
    found = []
    for config in configs:
        found += [_rotated(config, places) for places in range(config.seats)]
    return found


def _rotated(config: Configuration, places: int) -> Configuration:
    """The players move round the table, and take their decks with them."""
    params = seat_params(config.rules)
    decks = [config.rules.params[name] for name in params]
    moved_decks = decks[places:] + decks[:places]
    moved_players = config.players[places:] + config.players[:places]
    return config.with_params(dict(zip(params, moved_decks, strict=True))).with_players(moved_players)
