"""The experiments behind docs/experiments.md. Each prints its answer, and writes a report and a chart.

Each function returns what it found, and the title of the table to print and to draw. To run one:

    python examples/experiments/experiments.py decks --out reports
"""

import argparse
from pathlib import Path

import rulebender

RUNNER = rulebender.Runner(workers=None)

# The co-op with its retired cards. Quick bots win today's too seldom to show what a setting changes.
EASIER_CO_OP = Path(__file__).resolve().parents[2] / "benchmarks" / "rare_bugs" / "games" / "earlier_uprising.rules"


def decks(games, players):
    """Does every Cardbending deck hold its own against the other three?"""
    found = rulebender.simulate(
        "cardbending", matchups=True, games=games or 1800, players=players or "mcts:40", seed=10, runner=RUNNER
    )
    return found, "By deck"


def co_op(games, players):
    """How often is the co-op won, and how is it lost?"""
    found = rulebender.simulate(EASIER_CO_OP, games=games or 240, players=players or "mcts:40", seed=10, runner=RUNNER)
    return found, "Endings"


def co_op_knobs(games, players):
    """Which settings of the co-op give a 40% win rate?"""
    knobs = {"wound_cards": [1, 2, 3], "martial_arts_bonus": [0, 1], "starting_chi": [0, 3]}
    found = rulebender.tune(EASIER_CO_OP, knobs, 0.4, games=games or 100, players=players or "greedy", runner=RUNNER)
    return found, "The search"


def amons_card(games, players):
    """Does it matter whether Amon's face-down card is burnt or played (AI-R2)?"""
    found = rulebender.compare(
        EASIER_CO_OP,
        params={"facedown_card": "played"},
        games=games or 500,
        players=players or "greedy",
        scenarios=False,
        runner=RUNNER,
    )
    return found, "Changes in rates"


EXPERIMENTS = {experiment.__name__: experiment for experiment in (decks, co_op, co_op_knobs, amons_card)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="+", choices=EXPERIMENTS)
    parser.add_argument("--games", type=int)
    parser.add_argument("--players")
    parser.add_argument("--out", type=Path, default=Path("reports"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.names:
        found, table_title = EXPERIMENTS[name](options.games, options.players)
        print(found)
        print(found.to_pandas(table_title).to_string(index=False))
        print(found.provenance, end="\n\n")
        found.report(options.out / f"{name}.html")
        (options.out / f"{name}.svg").write_text(found.to_svg(table_title), encoding="utf-8")


# The workers import this file, and must not run the experiments themselves.
if __name__ == "__main__":
    main()
