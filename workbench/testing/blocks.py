"""Writes a game as a `test` block that plays it again."""

import re
from itertools import groupby

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import Deck
from rulebender.dsl.source import printable
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.game import Game
from rulebender.workbench.testing.scenarios import find_option

_WIDTH = 116


def block_for(game: Game, name: str) -> str:
    """Script to paste beside the rules. It fails if an answer no longer fits, or an invariant breaks."""
    if game.seed is None or not 0 <= game.seed <= limits.NUMBER:
        raise RulesError(f"only a game with a seed from 0 to {limits.NUMBER:,} can be written as a test")
    program, decks, settings = game.rules.program, [], [f"seed = {game.seed}"]
    name = next(fresh for n in range(1, limits.NUMBER) if (fresh := name + f" ({n})" * (n > 1)) not in program.tests)
    for param, value in game.rules.changed.items():
        if isinstance(value, tuple) and isinstance(default := program.params[param].default, Deck):
            entries = [f"{len(list(copies))} of {quoted(card)}" for card, copies in groupby(value)]
            value = f"{param}_for_seed_{game.seed}"
            decks += [f"deck {value} of {default.kind.name} = [", *_wrapped("    ", entries, ","), "]", ""]
        text = str(value).lower() if isinstance(value, bool) else str(value)
        settings.append(f"{_bare(param)} = {_bare(text)}")
    lines = [*decks, f"test {quoted(name)} with {', '.join(settings)}:", "    start"]
    for verb, steps in groupby(_steps(game), key=lambda step: step[0]):
        lines += _wrapped(f"    {verb} ", [quoted(label) for _, label in steps], "")
    lines += [f"    expect ending is {game.result.ending}"] if game.result else []
    return printable("\n".join(lines))


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("{", "{{").replace("}", "}}").replace("\n", " ") + '"'


def _bare(text: str) -> str:
    return text if re.fullmatch(r"-?[0-9]+|[a-z]\w*", text) else quoted(text)


def _wrapped(start: str, items: list[str], end: str) -> list[str]:
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) <= _WIDTH:
            lines[-1] += f", {item}"
        else:
            lines.append(start + item)
    return [line + end for line in lines]


def _steps(game: Game) -> list[tuple[str, str]]:
    """A forced choice is left out, unless the test would spend the next answer on it."""
    decisions, answers, position = list[Decision](), game.answers, game
    for taken in range(len(answers)):
        position = (
            position.choose(answers[taken - 1])
            if taken
            else game.rules.start(game.seed, manual_chance=game.manual_chance)
        )
        assert position.decision
        decisions.append(position.decision)
    steps: list[tuple[str, str]] = []
    for decision, answer in zip(reversed(decisions), reversed(answers), strict=True):
        forced = decision.player is not None and len(decision.distinct) == 1 and not answer
        if not forced or (steps and steps[-1][0] == "answer" and find_option(decision, steps[-1][1]) is not None):
            label = decision.options[answer].label
            copy = sum(option.label == label for option in decision.options[: answer + 1])
            steps.append(("chance" if decision.player is None else "answer", label + f" #{copy}" * (copy > 1)))
    return steps[::-1]
