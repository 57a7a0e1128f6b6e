"""The whole `simulate` command with one worker and with two, here and on a Dask cluster, and the memory that it needs.

    pip install ".[cluster]"
    python benchmarks/workers.py [GAMES [GAMES_FOR_MEMORY]]

It needs two idle cores, and Linux or macOS. Times are by the clock, and the best of two. Start-up is taken apart, by
subtracting the time of a short run. The cluster is started here, and listens only on 127.0.0.1.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from distributed import LocalCluster

CLASSICS = Path(__file__).parent.parent / "examples" / "classics"
RULEBENDER = [sys.executable, "-P", "-c", "from rulebender.workbench.cli import main; main()"]
SAMPLES = 2
FEW_GAMES = 1000
BYTES_IN_A_UNIT = 1 if sys.platform == "darwin" else 1024  # of `ru_maxrss`

NEVER_ALIKE = """
ending over
var luck = 0
game "Lottery" for 2 players:
    luck = roll(1000) * 1000000 - roll(1000) * 1000 + roll(1000)
    end with over, won by random from players
metric number = luck
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    results: object


def simulate(game: Path, games: int, *options: str) -> Run:
    command = [*RULEBENDER, "simulate", str(game), "--games", str(games), "--json", *options]
    with tempfile.TemporaryFile() as printed:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=printed)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0
        printed.seek(0)
        results = json.load(printed)
    assert results["games"] == games
    del results["play_seconds"]
    return Run(seconds, usage.ru_maxrss * BYTES_IN_A_UNIT / 1e6, results)


def rate_and_results(games: int, *options: str) -> tuple[float, object]:
    game = CLASSICS / "tic_tac_toe.rules"
    short = [simulate(game, FEW_GAMES, *options) for _ in range(SAMPLES)]
    long = [simulate(game, FEW_GAMES + games, *options) for _ in range(SAMPLES)]
    seconds = min(run.seconds for run in long) - min(run.seconds for run in short)
    return games / seconds, long[0].results


def on_a_cluster(games: int, workers: int) -> tuple[float, object]:
    with LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        return rate_and_results(games, "--scheduler", cluster.scheduler_address)


def show_workers(games: int) -> None:
    print(f"{'tic-tac-toe, games a second':28}{'one worker':>12}{'two':>12}{'ratio':>7}  results")
    here = [rate_and_results(games, "--workers", str(workers)) for workers in (1, 2)]
    dask = [on_a_cluster(games, workers) for workers in (1, 2)]
    _, expected = here[0]
    for place, ((one, first), (two, second)) in {"here": here, "on Dask": dask}.items():
        verdict = "the same" if first == second == expected else "DIFFERENT"
        print(f"{place:28}{one:12,.0f}{two:12,.0f}{two / one:7.2f}  {verdict}", flush=True)


def show_memory(most_games: int) -> None:
    print(f"\n{'one worker':28}{'games':>12}{'most MB':>12}")
    with tempfile.TemporaryDirectory() as folder:
        lottery = Path(folder) / "never_alike.rules"
        lottery.write_text(NEVER_ALIKE, encoding="utf-8")
        for game, most in ((CLASSICS / "kuhn_poker.rules", most_games), (lottery, most_games // 100)):
            simulate(game, FEW_GAMES)  # building the machine code takes more memory than playing
            for games in (most // 10, most):
                print(f"{game.stem:28}{games:12,}{simulate(game, games, '--workers', '1').megabytes:12.0f}", flush=True)


if __name__ == "__main__":
    show_workers(int(sys.argv[1]) if sys.argv[1:] else 36_000_000)
    show_memory(int(sys.argv[2]) if sys.argv[2:] else 100_000_000)
