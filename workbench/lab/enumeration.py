"""Exact answers for small games, by following every way that chance and random players can go."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from fractions import Fraction

from rulebender.interpreter.game import Game
from rulebender.interpreter.inspection import fingerprint, memory_words
from rulebender.workbench.lab.arms import Arm, GameLike, QuestionError
from rulebender.workbench.lab.findings import Cell, Findings, Provenance, Table, plural

_MOST_WAITING_WORDS = 20_000_000
Chances = defaultdict[tuple[str, str | int], Fraction]


def exact(game: GameLike, *, limit: int = 100_000) -> Findings:
    """The chance of each winner, ending and value of a metric, as fractions, when every player picks at random.

    It gives up, with an error, on a game that takes more than `limit` steps to walk.
    """
    arm = Arm.of(game, "random")
    rules, chances = arm.rules, Chances(Fraction)
    payoffs, length = [Fraction(0)] * rules.seats, Fraction(0)
    for ended, chance in _endings(rules.start(0, manual_chance=True), limit):
        result = ended.result
        assert result
        how = "unfinished" if not result.finished else "draws" if result.is_draw else "losses"
        keys: list[tuple[str, str | int]] = [("wins", seat) for seat in result.winners] or [(how, "")]
        keys += [("ending", result.ending), *((f"metric {name}", int(n)) for name, n in ended.metrics.items())]
        for key in keys:
            chances[key] += chance
        payoffs = [total + chance * payoff for total, payoff in zip(payoffs, result.payoffs, strict=True)]
        length += chance * ended.decisions

    def spread(group: str) -> dict[str | int, Fraction]:
        return dict(sorted((value, chance) for (name, value), chance in chances.items() if name == group))

    wins = [chances["wins", seat] for seat in range(rules.seats)]
    apart = {name: chances[name, ""] for name in ("draws", "losses", "unfinished")}
    metrics = {name: spread(f"metric {name}") for name in rules.program.metrics}
    varying = {name: found for name, found in metrics.items() if len(found) > 1}
    means = {
        name: sum((int(n) * chance for n, chance in found.items()), Fraction(0)) for name, found in metrics.items()
    }
    results = {f"Player {seat + 1} wins": chance for seat, chance in enumerate(wins)}
    results |= {"everybody loses" if name == "losses" else name: chance for name, chance in apart.items() if chance}
    results |= {f"ending {name}": chance for name, chance in spread("ending").items()}
    results |= {f"{name} = {value}": chance for name, found in varying.items() for value, chance in found.items()}
    averages = {f"payoff of Player {seat + 1}": payoff for seat, payoff in enumerate(payoffs)}
    averages |= {"game length in decisions": length, **means}
    told = [f"Player {seat + 1} wins {chance} ({float(chance):.1%})" for seat, chance in enumerate(wins) if any(wins)]
    told += [f"the mean {name} is {mean} ({float(mean):.3f})" for name, mean in means.items() if name in varying]
    return Findings(
        f"What are the exact chances in {rules.title}?",
        [f"Exactly, with random players: {', '.join(told) or 'nobody wins'}."],
        [
            Table("Chances", ("event", "chance", "about"), _rows(results)),
            Table("Means", ("measure", "mean", "about"), _rows(averages)),
        ],
        {"wins": wins, **apart, "endings": spread("ending"), "payoffs": payoffs, "length": length, "metrics": metrics},
        Provenance.of(arm, None, None),
    )


def _rows(fractions: dict[str, Fraction]) -> list[list[Cell]]:
    return [[name, fraction, f"{float(fraction):.6f}"] for name, fraction in fractions.items()]


def _endings(start: Game, limit: int) -> Iterator[tuple[Game, Fraction]]:
    """Goes a decision at a time, and merges the ways that lead to the very same memory."""
    if not start.decision:
        yield start, Fraction(1)
    waiting, steps = [(start, Fraction(1))] if start.decision else [], 0
    while waiting:
        merged: dict[Hashable, tuple[Game, Fraction]] = {}
        for game, chance in waiting:
            assert game.decision
            share = chance / len(game.decision.options)
            for option in game.decision.options:
                steps += 1
                if steps > limit or len(merged) * memory_words(game) > _MOST_WAITING_WORDS:
                    raise QuestionError(
                        f"this game is too large to walk: it was given up after {plural(steps - 1, 'step')}; "
                        "simulate it, or ask a smaller question as docs/lab.md shows",
                        "exact",
                    )
                after = game.choose(option.index)
                if not after.decision:
                    yield after, share
                    continue
                key = fingerprint(after)
                merged[key] = after, share + (merged[key][1] if key in merged else 0)
        waiting = list(merged.values())
