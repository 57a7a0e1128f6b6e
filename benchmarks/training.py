"""How well trained players play. It takes about an hour of CPU, most of it in the searches.

    python benchmarks/training.py FOLDER [PART ...]

The parts are river, hill, wood, cardbending, pro-bending and equalist-uprising. Players are trained with the defaults
and kept in the folder. One that is there already is used again. Intervals are at 95%, and times are CPU time.

In the bundled games the guided search is given as many iterations as fit in the time that `mcts` takes for a move.
"""

import subprocess
import sys
import time
from pathlib import Path

import rulebender
from rulebender.workbench.bots import play_games, prepare
from rulebender.workbench.lab.statistics.intervals import wilson

MILLRACE = str(Path(__file__).parent.parent / "examples" / "originals" / "millrace")
STRONGEST_STRATEGY = {"river": "river_guilds", "hill": "hill_fairs", "wood": "wood_oaks"}
GAMES = {"cardbending": 200, "pro-bending": 200, "equalist-uprising": 60}
FIRST_GUESS = 60  # of the iterations that fit
TIMED_SEEDS = range(10**6, 10**6 + 4)


def trained(folder: Path, name: str, game: str, *options: str) -> str:
    path = folder / f"{name}.json"
    if not path.exists():
        subprocess.run(["rulebender", "train", game, "--out", str(path), *options], check=True, capture_output=True)
    return str(path)


def milliseconds_a_move(rules: rulebender.Rules, player: str) -> float:
    """In games against itself."""
    prepare(rules, [player])
    start = time.process_time()
    records = play_games(rules, [player], TIMED_SEEDS)
    return 1000 * (time.process_time() - start) / sum(record.decisions for record in records)


def duel(rules: rulebender.Rules, title: str, player: str, rival: str, games: int) -> None:
    """Each seed is played from both seats."""
    wins = losses = 0
    for seat, players in enumerate([[player, rival], [rival, player]]):
        for record in play_games(rules, players, range(games // 2)):
            wins += record.winners == (seat,)
            losses += record.winners == (1 - seat,)
    print(f"{title} against {rival}: {wins} of {wins + losses} decided, {wilson(wins, wins + losses)}", flush=True)


def together(rules: rulebender.Rules, title: str, player: str, games: int) -> None:
    wins = sum(bool(record.winners) for record in play_games(rules, [player], range(games)))
    print(f"{title}: {wins} of {games} won, {wilson(wins, games)}", flush=True)


def deck_builder(folder: Path, card_set: str) -> None:
    player = trained(folder, card_set, MILLRACE, "--set", f"card_set={card_set}")
    rules = rulebender.load(MILLRACE, {"card_set": card_set})
    for rival in ("money", STRONGEST_STRATEGY[card_set]):
        duel(rules, f"Millrace, {card_set} cards, alone", player, rival, 2000)


def bundled(folder: Path, game: str) -> None:
    player = trained(folder, game, game)
    rules = rulebender.load(game)
    allowed = milliseconds_a_move(rules, "mcts")
    iterations = int(FIRST_GUESS * allowed / milliseconds_a_move(rules, f"mcts:{FIRST_GUESS}:{player}"))
    while (taken := milliseconds_a_move(rules, f"mcts:{iterations}:{player}")) > allowed:
        iterations = int(0.97 * iterations * allowed / taken)
    print(f"{game}: mcts takes {allowed:.2f} ms a move, and {iterations} guided iterations take {taken:.2f}")
    guided = f"mcts:{iterations}:{player}"
    if game == "equalist-uprising":
        for title, name in (("alone", player), ("guiding", guided), ("mcts", "mcts")):
            together(rules, f"{game}, {title}", name, GAMES[game])
    else:
        for title, name in (("alone", player), ("guiding", guided)):
            duel(rules, f"{game}, {title}", name, "mcts", GAMES[game])


def main(folder: Path, parts: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    for part in parts:
        if part in GAMES:
            bundled(folder, part)
        else:
            deck_builder(folder, part)


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or [*STRONGEST_STRATEGY, *GAMES])
