"""How well the bots play, and how long they think.

    python benchmarks/bots.py [GAMES] [PLAYER]

Seats are swapped from seed to seed. The intervals are Wilson's, at 95%, and times are CPU time.
"""

import math
import sys
import time
from pathlib import Path

import rulebender
from rulebender.workbench.bots import play_games, player_named, prepare

TIC_TAC_TOE = Path(__file__).parent.parent / "examples" / "classics" / "tic_tac_toe.rules"


def report(title: str, wins: int, games: int, seconds: float, decisions: float) -> None:
    middle, spread = wins + 1.92, 1.96 * math.sqrt(wins * (games - wins) / games + 0.96)
    interval = f"{max(0, middle - spread) / (games + 3.84):.0%} to {(middle + spread) / (games + 3.84):.0%}"
    print(f"{title:44}{wins:5} of {games:<6}{interval:14}{1000 * seconds / decisions:8.3f} ms a move", flush=True)


def duel(tables: list[rulebender.Rules], title: str, player: str, rival: str, games: int) -> None:
    prepare(tables[0], [player, rival])
    wins = decisions = 0
    start = time.process_time()
    for seed in range(games):
        players = [rival, player] if seed % 2 else [player, rival]
        (record,) = play_games(tables[seed // 2 % len(tables)], players, [seed])
        wins, decisions = wins + (record.winners == (seed % 2,)), decisions + record.decisions
    report(f"{title}: {player} beats {rival}", wins, games, time.process_time() - start, decisions / 2)


def together(rules: rulebender.Rules, player: str, games: int) -> None:
    prepare(rules, [player])
    start = time.process_time()
    records = play_games(rules, [player], range(games))
    wins, decisions = sum(bool(record.winners) for record in records), sum(record.decisions for record in records)
    report(f"Co-op: {player} wins", wins, games, time.process_time() - start, decisions)


def lines_lost(game: rulebender.Game, seat: int, player: str, seed: int) -> tuple[int, int]:
    """Against every possible reply: how many games the player loses, and how many there are."""
    if not game.decision:
        return int(bool(game.result and game.result.payoffs[seat] < 0)), 1
    mine = game.decision.player == seat
    answers = [player_named(player, seed).choose(game)] if mine else range(len(game.decision.options))
    counts = [lines_lost(game.choose(answer), seat, player, seed) for answer in answers]
    return sum(lost for lost, _ in counts), sum(played for _, played in counts)


def main(games: int, player: str) -> None:
    start = rulebender.load(TIC_TAC_TOE).start(0)
    lost, played = map(sum, zip(*(lines_lost(start, n % 2, player, n) for n in range(10)), strict=True))
    print(f"Tic-tac-toe: {player} loses {lost} of {played} games, against every reply, under 10 seeds", flush=True)
    cardbending = rulebender.load("cardbending")
    mirrors = [cardbending.with_params({"deck_1": deck, "deck_2": deck}) for deck in cardbending.program.decks]
    duel(mirrors, "Cardbending mirrors", "greedy", "random", 5 * games)
    duel(mirrors, "Cardbending mirrors", player, "random", games)
    duel(mirrors, "Cardbending mirrors", player, "greedy", games)
    duel([rulebender.load("pro-bending")], "Pro-bending", player, "greedy", games // 2)
    co_op = rulebender.load("equalist-uprising")
    for name, count in (("random", 50 * games), ("greedy", 5 * games), (player, games // 2)):
        together(co_op, name, count)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40, sys.argv[2] if sys.argv[2:] else "mcts")
