"""A new player meets the game's other quick players, so that the user learns at once whether it is any good."""

from collections.abc import Iterator

from rulebender.interpreter.rules import Rules
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Runner
from rulebender.workbench.lab.runs.seeds import seeds_of
from rulebender.workbench.lab.statistics.matches import FEWEST_SEEDS, Match
from rulebender.workbench.lab.statistics.work import work_of_a_game

_MOST_SEEDS = 500
_WORK_OF_A_TRIAL = 5_000_000  # a second or two
_MOST_STRATEGIES = 6


def trials(rules: Rules, player: str, game_length: float, engine: str, seed: int) -> Iterator[Match]:
    """A strategy that searches is left out if it would take too long."""
    base = Configuration.of(rules, "random")
    with Runner(engine=engine, resume=False).session() as session:
        for other in ["random", "greedy", *list(rules.program.strategies)[:_MOST_STRATEGIES]]:
            match = Match(base, player, other)
            work = sum(work_of_a_game(rules, config.players, max(1.0, game_length)) for config in match.configs)
            count = min(_MOST_SEEDS, int(_WORK_OF_A_TRIAL / work))
            if count >= FEWEST_SEEDS:
                match.play(session, seeds_of(seed, count))
                yield match
