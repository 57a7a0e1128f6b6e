"""Has Hypothesis draw the examples of a property, steer towards a failure, shrink it and remember it."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest import SkipTest

import hypothesis
from hypothesis import Phase, strategies as st
from hypothesis.errors import Unsatisfiable

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.property_memory import Memory, forget, memory_path
from rulebender.workbench.testing.property_trial import Failed, Trial
from rulebender.workbench.testing.seeded_hypothesis import run_examples
from rulebender.workbench.testing.strategies import decks

_MOST_RUNS = 5
_LONGEST_PLAIN_LIST = 100
_PARTS_OF_A_LONG_LIST = 8


def sample(trial: Trial, rounds: Mapping[str, int], folder: Path | None) -> None:
    """Each of the `rounds` is a seed and a number of examples. What failed last time goes first. Raises `Failed`."""
    path = memory_path(folder, trial.rules.name, trial.test.name) if folder else None
    if path and (memory := Memory.read(path)):
        trial.is_remembered = True
        with suppress(Unsatisfiable, SkipTest):  # Hypothesis's ways to say that nothing in the memory can be played
            _run(trial, memory, memory.seed, max(rounds.values()), [Phase.reuse, Phase.shrink])
        trial.is_remembered = False
        forget(path)
    for seed, count in rounds.items():
        memory = Memory(seed)
        try:
            _round(trial, memory, count)
        except Failed as failure:
            if path:
                _remember(memory, path, failure)
            raise


def _remember(memory: Memory, path: Path, failure: Failed) -> None:
    try:
        memory.write(path)
    except RulesError as error:
        failure.remarks.append(f"This example will not be remembered: {error.diagnostics[0].message}")


def _round(trial: Trial, memory: Memory, count: int) -> None:
    """Hypothesis is not told of discards, as its limit on those is high. It is run again if they were the most."""
    enough = len(trial.kept) + count // 2
    for number in range(_MOST_RUNS):
        discarded = len(trial.discarded)
        _run(trial, memory, f"{memory.seed} {number}", count, [Phase.generate, Phase.target, Phase.shrink])
        if len(trial.kept) >= enough or len(trial.discarded) == discarded:
            return


def _run(trial: Trial, memory: Memory, seed: str, count: int, phases: Collection[Phase]) -> None:
    def play(data: st.DataObject) -> None:
        def draw_deck(rules: Rules, name: str) -> tuple[str, ...]:
            return data.draw(decks(rules, name))

        example = trial.play(partial(_pick, data), draw_deck, memory.seed, steering=True)
        if example and example.margins:
            for comparison, margin in example.margins.items():
                hypothesis.target(-margin, label=str(comparison.span.start))

    run_examples(play, f"{seed} {trial.test.name}", count, phases, memory)


def _pick(data: st.DataObject, size: int) -> int:
    """Hypothesis favours small numbers. So in a long list it first draws where to start, which may be the very end."""
    last = size - 1
    if size <= _LONGEST_PLAIN_LIST:
        return data.draw(st.integers(0, last))
    start = last * data.draw(st.integers(0, _PARTS_OF_A_LONG_LIST)) // _PARTS_OF_A_LONG_LIST
    return data.draw(st.integers(start, last))
