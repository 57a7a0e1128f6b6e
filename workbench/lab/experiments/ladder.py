"""How much does skill matter?

Players of rising skill, the *rungs*, each meet all the others (statistics/matches.py). In a game of luck they come out
level. The more that skill matters, the further apart they stand.

Rivals meet on seeds of their own for each pairing, so that a player's results against the others are independent, and
their mean has a simple interval. In a game that is played together, all play the same seeds, and only once.
"""

import itertools
import math
from collections.abc import Sequence
from contextlib import closing

from attrs import evolve

from rulebender.workbench.lab import defaults
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.experiments.ladder_findings import Ranking, answer_of
from rulebender.workbench.lab.results.findings import NO_GAMES, Findings
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.runs.batches import Schedule
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players, player_names
from rulebender.workbench.lab.runs.runner import Runner, Session
from rulebender.workbench.lab.runs.seeds import MOST_GAMES, seeds_of
from rulebender.workbench.lab.statistics.matches import Match
from rulebender.workbench.lab.statistics.scoring import is_played_together
from rulebender.workbench.lab.statistics.work import work_of_a_game

_SEARCHES = ("mcts:25", "mcts:100", "mcts:400")
_USUAL_RUNGS = ("random", "greedy", *_SEARCHES)
_MOST_RUNGS = 30
_USUAL_WORK = 120_000_000  # about a minute
_FEWEST_GAMES = 20
_PILOT_GAMES = 20


def ladder(
    game: GameLike,
    *,
    players: Players | None = None,
    also: Players | None = None,
    games: int | None = None,
    seed: int = defaults.SEED,
    runner: Runner | None = None,
) -> Findings:
    """Plays each of `players` and `also` against all the others, `games` times, with the seats swapped.

    By default the players are random, greedy, mcts at three budgets and the game's own strategies, and each pairing has
    from 20 to 1,000 games, by what its players cost.
    """
    base = Configuration.of(game, "random")
    rungs = _rungs(base, players, also)
    matches = [Match(base, higher, lower) for lower, higher in itertools.combinations(rungs, 2)]
    with (runner or Runner()).session() as session:
        length = 0.0 if games else _usual_length(session, base, seed)
        if is_played_together(base.rules):
            _play_together(session, matches, rungs, seeds_of(seed, games or _games_for(base, rungs, length)))
        else:
            _play_as_rivals(session, matches, games, length, seed)

    played = [match for match in matches if match.games]
    ranking = Ranking(played)
    errors, unfinished = ranking.mishaps()
    warnings = []
    if errors or unfinished:
        warnings.append(f"Of all the games, {unfinished:,} were unfinished and {errors:,} failed. Nobody won those.")
    return Findings(
        question=f"How much does skill matter in {base.rules.title}?",
        answer=list(answer_of(ranking, [name for name in _SEARCHES if name in rungs])) if played else [NO_GAMES],
        tables=list(ranking.tables()),
        facts={
            "games": ranking.games(),
            "ladder": [{"player": name, "value": level} for name, level in ranking.levels.items()],
            "matches": [match.facts() for match in played],
            "unfinished": unfinished,
            "errors": errors,
        },
        provenance=evolve(Provenance.of(base, seed, session), players=tuple(rungs)),
        warnings=warnings,
    )


def _rungs(base: Configuration, players: Players | None, also: Players | None) -> list[str]:
    names = player_names(players) if players else [*_USUAL_RUNGS, *base.rules.program.strategies]
    rungs = list(dict.fromkeys(names + player_names(also or ())))
    if not 2 <= len(rungs) <= _MOST_RUNGS:
        raise QuestionError(f"a ladder has from 2 to {_MOST_RUNGS} different players", "players")
    for name in rungs:
        try:
            Configuration.of(base.rules, [name])
        except QuestionError as error:
            raise QuestionError(error.message, "players" if name in names else "also") from None
    return rungs


# ---------------------------------------------------------------- playing


def _usual_length(session: Session, base: Configuration, seed: int) -> float:
    for _ways in session.play([base.with_players(["greedy"])], seeds_of(seed, _PILOT_GAMES)):
        pass
    return max(1.0, session.decisions / max(1, session.played))


def _games_for(base: Configuration, players: Sequence[str], length: float, sharers: int = 0) -> int:
    """As many games as a fair share of the usual work pays for. Each of the players has a share, or each sharer."""
    work = work_of_a_game(base.rules, players, length) * (sharers or len(players))
    return max(_FEWEST_GAMES, min(defaults.GAMES, int(_USUAL_WORK / work)))


def _play_as_rivals(session: Session, matches: Sequence[Match], games: int | None, length: float, seed: int) -> None:
    seeds = []
    for number, match in enumerate(matches):
        seating = match.configs[0].players
        wanted = games or _games_for(match.base, seating, length, sharers=len(matches))
        seeds.append(seeds_of(seed, math.ceil(wanted / len(seating)), skip=number * (MOST_GAMES // len(matches))))
    session.plan(sum(map(len, seeds)) * matches[0].base.seats)
    for match, own_seeds in zip(matches, seeds, strict=True):
        match.play(session, own_seeds)


def _play_together(session: Session, matches: Sequence[Match], rungs: Sequence[str], seeds: range) -> None:
    configs = [matches[0].base.with_players([name]) for name in rungs]
    session.plan(len(configs) * len(seeds))
    pairs = [(rungs.index(match.challenger), rungs.index(match.defender)) for match in matches]
    with closing(session.play_groups(Schedule(configs, pairs), seeds)) as lots:
        for lot in lots:
            for match, ways in zip(matches, lot, strict=True):
                match.add(ways)
