"""How level the sides of Pro-bending are, and how often the co-op is won. The figures are in docs/experiments.md.

    python benchmarks/balance_arena.py match PLAYER GAMES     # GAMES of each pairing
    python benchmarks/balance_arena.py co-op PLAYER GAMES [NAME=NUMBER ...]

PLAYER takes both seats. The intervals are Wilson's, at 95%.
"""

import argparse
import itertools

import rulebender
from rulebender.workbench.lab.statistics.intervals import Estimate, wilson

TEAMS = ("fire_ferrets", "wolfbats")
SIDES = (*TEAMS, "korra", "amon")
PAIRINGS = [
    (first, second) for first, second in itertools.product(SIDES, repeat=2) if first != second or first in TEAMS
]
FIRST_SEED = 1_000_000  # the cards were tuned on lower ones


def play(rules: rulebender.Rules, player: str, seeds: range) -> list[rulebender.Record]:
    records = rulebender.play_games(rules, [player], seeds)
    for record in records:
        if not record.finished:
            raise SystemExit(f"The game with seed {record.seed} did not finish. {record.error or ''}")
    return records


def share(outcomes: list[bool]) -> Estimate:
    return wilson(sum(outcomes), len(outcomes))


def wins(records: list[rulebender.Record], seat: int) -> list[bool]:
    """For each game that was decided, whether this seat won it."""
    return [record.winners == (seat,) for record in records if len(record.winners) == 1]


def ended_by(records: list[rulebender.Record], ending: str) -> Estimate:
    return share([record.ending == ending for record in records])


def measure_match(rules: rulebender.Rules, player: str, games: int) -> None:
    """A side's own rate leaves out its games against itself, which could only pull it towards a half."""
    results: dict[str, list[bool]] = {side: [] for side in SIDES}
    everything = []
    print(f"{'first':14}{'second':14}{'the first wins':26}the referee ends it")
    for number, (first, second) in enumerate(PAIRINGS):
        start = FIRST_SEED + number * games
        records = play(rules.with_params({"side_1": first, "side_2": second}), player, range(start, start + games))
        print(f"{first:14}{second:14}{share(wins(records, 0))!s:26}{ended_by(records, 'referee_decision')}", flush=True)
        everything += records
        if first != second:
            results[first] += wins(records, 0)
            results[second] += wins(records, 1)
    for side, outcomes in results.items():
        print(f"{side} wins {share(outcomes)} of {len(outcomes):,} decided games against other sides")
    print(f"The first player wins {share(wins(everything, 0))} of decided games")
    print(f"The referee ends {ended_by(everything, 'referee_decision')} of {len(everything):,} games")


def measure_co_op(rules: rulebender.Rules, player: str, games: int) -> None:
    records = play(rules, player, range(FIRST_SEED, FIRST_SEED + games))
    for ending in ("amon_defeated", "team_eliminated", "bomb"):
        print(f"{ending:18}{ended_by(records, ending)} of {games:,} games")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", choices=["match", "co-op"])
    parser.add_argument("player")
    parser.add_argument("games", type=int)
    parser.add_argument("settings", nargs="*", metavar="NAME=NUMBER")
    options = parser.parse_args()
    params = {name: int(number) for name, _, number in (setting.partition("=") for setting in options.settings)}
    if options.game == "match":
        measure_match(rulebender.load("pro-bending", params), options.player, options.games)
    else:
        measure_co_op(rulebender.load("equalist-uprising", params), options.player, options.games)


if __name__ == "__main__":
    main()
