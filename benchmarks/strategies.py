"""How long plain money takes to get four Manors in Millrace, and what it costs to play by a strategy.

    python benchmarks/strategies.py [GAMES]

The same buying is played four ways: written into the rules, so that nobody is asked; by the strategy `money`; by one
that also counts its own cards; and by one that reads a secret, and so needs a guess.
Speeds are in games for each second of processor time.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import rulebender
from rulebender.workbench.bots import play_games, prepare

MILLRACE = Path(__file__).parents[1] / "examples" / "originals" / "millrace"

BOUGHT_BY_THE_RULES = """
replace effect play_actions(player: Player): do nothing

replace effect buy_cards(player: Player):
    if player.coins >= 8: gain_a(player, "Manor")
    else if player.coins >= 6: gain_a(player, "Sovereign")
    else if player.coins >= 3: gain_a(player, "Shilling")
"""
COUNTING = """
strategy counting:
    prefer "Buy {card}" if card is Coin and owned(you, card) > 99
    otherwise play as money

strategy peeking:
    prefer "Buy {card}" if card is Coin and first(you.deck) is "Swamp"
    otherwise play as money
"""


def variant(folder: str, text: str) -> rulebender.Rules:
    path = Path(folder) / "variant.rules"
    path.write_text(f'import "millrace.rules"\n{text}', encoding="utf-8")
    return rulebender.load(path)


def speed(rules: rulebender.Rules, player: str, games: int) -> tuple[float, list[tuple[int, ...]]]:
    """The best of three runs, and the payoffs."""
    prepare(rules, [player])
    times = []
    for _ in range(3):
        start = time.process_time()
        records = play_games(rules, [player], range(games))
        times.append(time.process_time() - start)
    return games / min(times), [record.payoffs for record in records]


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(MILLRACE, folder, dirs_exist_ok=True)
        written_in = variant(folder, BOUGHT_BY_THE_RULES)
        counting = variant(folder, COUNTING)

    alone = rulebender.load(MILLRACE / "four-manors.rules")
    turns = [int(record.metrics["length"]) for record in play_games(alone, ["money"], range(games))]
    margin = 1.96 * statistics.stdev(turns) / games**0.5
    print(f"`money` gets four Manors in {statistics.mean(turns):.2f} turns, give or take {margin:.2f}")

    usual, payoffs = speed(written_in, "random", games)
    print(f"{'written into the rules':24}{usual:9,.0f} games a second")
    for player in ("money", "counting", "peeking"):
        rate, theirs = speed(counting, player, games)
        assert theirs == payoffs, "the games differ"
        print(f"{player:24}{rate:9,.0f} games a second, {rate / usual:.0%} of that")


if __name__ == "__main__":
    main()
