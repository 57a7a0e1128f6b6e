"""From an experiment's seed to the seeds of its games."""

from rulebender.workbench.lab.errors import QuestionError

MOST_GAMES = 10**9
_FIRST_SEEDS = 1 << 61  # leaves room above for every game's seed to fit in 63 bits


def seeds_of(seed: int, count: int, skip: int = 0) -> range:
    """Each experiment's seed has a billion games of its own, so that two seeds share none."""
    if not 1 <= count <= MOST_GAMES:
        raise QuestionError(f"the number of games goes from 1 to {MOST_GAMES:,}", "games")
    first = seed * MOST_GAMES % _FIRST_SEEDS + skip
    return range(first, first + count)
