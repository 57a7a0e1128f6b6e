"""How much the bots gain from the clues in Beacons: python benchmarks/clues.py [GAMES]

The same bots play the same deals twice. The second time, a signal costs its flag and names its cards as before, but
tells no fact, so the bots' guesses cannot obey it.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import rulebender

BEACONS = Path(__file__).resolve().parents[1] / "examples" / "classics" / "beacons.rules"
BOT = "mcts"


def without_facts(folder: Path) -> Path:
    lines = BEACONS.read_text(encoding="utf-8").splitlines(keepends=True)
    path = folder / "deaf.rules"
    path.write_text("".join(line for line in lines if "show whether" not in line), encoding="utf-8")
    return path


def payoffs(path: Path, seats: int, games: int) -> list[int]:
    records = rulebender.play_games(rulebender.load(path, {"player_count": seats}), [BOT], range(games))
    return [record.payoffs[0] for record in records]


def mean_and_margin(numbers: list[int]) -> str:
    """With a 95% interval, by the normal approximation."""
    margin = 1.96 * statistics.stdev(numbers) / len(numbers) ** 0.5
    return f"{statistics.mean(numbers):.1f} ± {margin:.1f}"


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 40
    print("| players | with the clues | without | gain on the same deal |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        deaf = without_facts(Path(folder))
        for seats in (2, 4):
            told = payoffs(BEACONS, seats, games)
            untold = payoffs(deaf, seats, games)
            gains = [one - other for one, other in zip(told, untold, strict=True)]
            print(f"| {seats} | {' | '.join(map(mean_and_margin, (told, untold, gains)))} |", flush=True)


if __name__ == "__main__":
    main()
