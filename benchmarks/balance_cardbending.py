"""How level Cardbending's decks and seats are, and what it costs to lay Jing by a fixed rule.

    python benchmarks/balance_cardbending.py decks PLAYER [--games 100] [--seed 1000000]
    python benchmarks/balance_cardbending.py rows PLAYER [--games 100] [--rule positive,negative,1]

PLAYER takes both seats. `--games` is the number for each seating of two decks, and every game has a seed of its own.
A rate is a share of the decided games, with Wilson's interval at 95%. docs/experiments.md has the figures, and says how
the players were trained.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations, product
from pathlib import Path

import rulebender
from rulebender.workbench.lab.statistics.intervals import wilson

FIXED_ROW = Path(__file__).parents[1] / "examples" / "experiments" / "fixed_jing_row.rules"
DECKS = ("air", "earth", "fire", "water")
KINDS = ("positive", "negative", "neutral")
ROW_RULES = [f"{first},{second},{in_turn}" for in_turn in (1, 2, 3) for first, second in permutations(KINDS, 2)]


class Table:
    """Plays games on seeds that it has not yet used, and counts those that nobody won."""

    def __init__(self, player: str, games: int, seed: int) -> None:
        self._player = player
        self._games = games
        self._seed = seed
        self.played = 0
        self.undecided = 0

    def decided_games(self, rules: rulebender.Rules) -> Iterator[rulebender.Record]:
        start = self._seed + self.played
        self.played += self._games
        for record in rulebender.play_games(rules, [self._player], range(start, start + self._games), workers=1):
            if record.error:
                raise SystemExit(f"Seed {record.seed}: {record.error}")
            if len(record.winners) == 1:
                yield record
            else:
                self.undecided += 1


def report(title: str, wins: list[bool]) -> None:
    rate = wilson(sum(wins), len(wins))
    print(f"{title:32}{rate.value:6.1%} ({100 * rate.low:.1f} to {100 * rate.high:.1f}) of {len(wins):,}", flush=True)


def measure_decks(table: Table) -> None:
    rules = rulebender.load("cardbending")
    by_deck, by_pairing, by_place = defaultdict(list), defaultdict(list), defaultdict(list)
    for decks in permutations(DECKS, 2):
        one, other = sorted(decks)
        for record in table.decided_games(rules.with_params({"deck_1": decks[0], "deck_2": decks[1]})):
            (winner,) = record.winners
            for seat, deck in enumerate(decks):
                by_deck[deck].append(seat == winner)
            by_pairing[f"{one} against {other}"].append(decks[winner] == one)
            by_place["the first seat"].append(winner == 0)
            by_place["whoever leads first"].append(winner == record.metrics["first_player"])
    for group in (by_deck, by_pairing, by_place):
        for title, wins in sorted(group.items()):
            report(title, wins)


def measure_rows(table: Table, row_rules: list[str]) -> None:
    """Each deck meets each, itself too, with the fixed row in either seat. So only the row tells the sides apart."""
    rules = rulebender.load(FIXED_ROW)
    for row_rule in row_rules:
        first, second, in_turn = row_rule.split(",")
        row = {"first_kind": first, "second_kind": second, "kinds_in_turn": int(in_turn)}
        by_deck = defaultdict(list)
        for seat, decks in product((0, 1), product(DECKS, repeat=2)):
            seating = {"fixed_seat": f"seat_{seat + 1}", "deck_1": decks[0], "deck_2": decks[1]}
            for record in table.decided_games(rules.with_params(row | seating)):
                by_deck[decks[seat]].append(record.winners == (seat,))
        report(row_rule, [won for wins in by_deck.values() for won in wins])
        if len(row_rules) == 1:
            for deck, wins in by_deck.items():
                report(f"  when it has {deck}", wins)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("question", choices=("decks", "rows"))
    parser.add_argument("player")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1_000_000)
    parser.add_argument("--rule", choices=ROW_RULES, action="append", help="first_kind,second_kind,kinds_in_turn")
    options = parser.parse_args()
    table = Table(options.player, options.games, options.seed)
    if options.question == "decks":
        measure_decks(table)
    else:
        measure_rows(table, options.rule or ROW_RULES)
    print(f"{table.played:,} games, of which {table.undecided / table.played:.1%} were not decided")


if __name__ == "__main__":
    main()
