"""How much does playing two versions of a game on the same seeds cut the variance of their difference?

Each change is played by random players on the base game's seeds, and again on seeds of its own.

    python benchmarks/pairing.py [GAMES]
"""

import sys
from statistics import variance

import rulebender

CHANGES: list[tuple[str, dict[str, object]]] = [
    ("cardbending", {"Flame Jab.power": 5}),
    ("cardbending", {"Ferry Guard.health": 9}),
    ("cardbending", {"Wildfire.cost": 3}),
    ("cardbending", {"damage_order": "leader_first"}),
    ("cardbending", {"hand_size": 9}),
    ("pro-bending", {"Disc Toss.chi": 3}),
    ("pro-bending", {"knockout_chi": 2}),
]


def wins(rules: rulebender.Rules, seeds: range) -> list[int]:
    return [int(0 in record.winners) for record in rulebender.play_games(rules, ["random"], seeds)]


def spread(before: list[int], after: list[int]) -> float:
    return variance(new - old for old, new in zip(before, after, strict=True))


def main(games: int) -> None:
    seeds, others = range(games), range(games, 2 * games)
    bases = {game: wins(rulebender.load(game), seeds) for game in dict(CHANGES)}
    print(f"Variance of the difference in the first seat's wins, over {games:,} pairs of games")
    print(f"{'game':<14}{'change':<30}{'independent':>12}{'paired':>10}{'cut':>8}")
    for game, change in CHANGES:
        changed = rulebender.load(game, change)
        apart, paired = (spread(bases[game], wins(changed, its)) for its in (others, seeds))
        words = ", ".join(f"{name}={value}" for name, value in change.items())
        print(f"{game:<14}{words:<30}{apart:>12.4f}{paired:>10.4f}{apart / paired if paired else float('inf'):>7.1f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
