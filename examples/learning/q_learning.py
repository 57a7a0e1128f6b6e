"""Teaches a table of action values to play a small game against the random player.

It knows nothing of the game: a state is the bytes of an observation. Run: python examples/learning/q_learning.py
"""

import argparse
import math
import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import rulebender

TIC_TAC_TOE = Path(__file__).resolve().parent.parent / "classics" / "tic_tac_toe.rules"
LEARNING_RATE, EXPLORATION = 0.3, 0.1

Values = defaultdict[bytes, defaultdict[int, float]]


def play(env: Any, values: Values, learner: str, chance: random.Random, *, learning: bool) -> float:
    """One game, with random players in the other seats. Gives the learner's payoff."""
    env.reset(seed=chance.randrange(10**9))
    taken, payoff = [], 0.0
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            payoff = reward if agent == learner else payoff
            env.step(None)
            continue
        legal = observation["action_mask"].nonzero()[0].tolist()
        chance.shuffle(legal)
        action = legal[0]
        if agent == learner:
            known = values[observation["observation"].tobytes()]
            if not (learning and chance.random() < EXPLORATION):
                action = max(legal, key=known.__getitem__)
            taken.append((known, action, legal))
        env.step(action)
    target = payoff
    for known, action, legal in reversed(taken) if learning else ():
        known[action] += LEARNING_RATE * (target - known[action])
        target = max(known[each] for each in legal)
    return payoff


def play_many(env: Any, values: Values, games: int, chance: random.Random, *, learning: bool) -> Counter[str]:
    """The learner takes each seat in turn."""
    seats = env.possible_agents
    payoffs = (play(env, values, seats[game % len(seats)], chance, learning=learning) for game in range(games))
    return Counter("wins" if payoff > 0 else "loses" if payoff < 0 else "draws" for payoff in payoffs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default=TIC_TAC_TOE)
    parser.add_argument("--games", type=int, default=30_000, help="to learn from")
    parser.add_argument("--trials", type=int, default=2_000, help="fresh games in each test")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    env, chance = rulebender.pettingzoo_env(options.game), random.Random(options.seed)
    values: Values = defaultdict(lambda: defaultdict(float))
    trials, played = max(1, options.trials), 0
    for total in (0, options.games // 10, options.games):
        play_many(env, values, total - played, chance, learning=True)
        played, results = total, play_many(env, values, trials, chance, learning=False)
        wins, draws, losses = (results[outcome] / trials for outcome in ("wins", "draws", "loses"))
        margin = 196 * math.sqrt(wins * (1 - wins) / trials)
        print(f"after {total:>6} games: wins {wins:.1%} +/- {margin:.1f}, draws {draws:.1%}, loses {losses:.1%}")


if __name__ == "__main__":
    main()
