"""Hands work to an engine: a batch of whole games, or one search."""

from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.machines import BOT_GAMES, DECIDE, RANDOM_GAMES, Machine, machine_for
from rulebender.interpreter.engines.native.engine import NoRoom
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
from rulebender.workbench.bots.records import row_width

T = TypeVar("T")
Task = Callable[[Machine], T]

RANDOM, USUAL = 0, -2  # as budgets
_SEEDS = 1 << 62
_BATCH_WORDS = 1 << 16
# With a score to judge by, short rollouts say more than long ones, whose end is mostly the random players' doing.
_HORIZON, _HORIZON_WITHOUT_SCORE = 40, 400
_ITERATIONS, _ITERATIONS_WITHOUT_SCORE = 200, 3000


def entry_for(budgets: Sequence[int]) -> str:
    return BOT_GAMES if any(budgets) else RANDOM_GAMES


def play_rows(
    rules: Rules, budgets: Sequence[int], seeds: Sequence[int], engine: str, check: bool = False, workers: int = 1
) -> bytes:
    """The games' rows of 64-bit words, as runtime/memory.py lays them out, end to end."""
    entry, memory = entry_for(budgets), rules.empty_table.thaw()
    memory[Array.REGISTERS][m.CHECKING] = int(check)
    memory[Array.REGISTERS][m.RANDOM_SEATS] = sum(1 << seat for seat, budget in enumerate(budgets) if not budget)
    job = _job(rules)
    job[m.BUDGETS : m.BUDGETS + len(budgets)] = [_iterations(rules, budget) for budget in budgets]

    def play(machine: Machine, batch: Sequence[int]) -> bytes:
        try:
            _load(machine, rules, memory, array("q", job) + _words(batch))
            _finish(machine, entry)
            return machine.read(Array.ROWS)
        except NoRoom:
            return b""

    size = max(1, min(_BATCH_WORDS // row_width(rules), len(seeds) // (1 if workers == 1 else 8 * workers)))
    batches = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    count = 1 if engine == "python" else max(1, min(workers, len(batches)))
    machines = [machine_for(rules.compiled, engine, entry, check) for _ in range(count)]
    played = _run(machines, [partial(play, batch=batch) for batch in batches], engine)
    return b"".join(
        rows or play(machine_for(rules.compiled, "python", entry), batch)
        for batch, rows in zip(batches, played, strict=True)
    )


def search(game: Game, budget: int, seed: int, engine: str) -> int:
    """The index of the option that the search settles on."""
    rules, job = game.rules, _job(game.rules)
    job[m.BUDGET], job[m.BOT_SEED] = _iterations(rules, budget), seed % _SEEDS

    def decide(machine: Machine) -> int:
        _load(machine, rules, game.memory, job)
        return _finish(machine, DECIDE)

    try:
        return _run([machine_for(rules.compiled, engine, DECIDE)], [decide], engine)[0]
    except NoRoom:
        return search(game, budget, seed, "python")


def _words(seeds: Sequence[int]) -> "array[int]":
    try:
        return array("q", seeds)
    except OverflowError:
        return array("q", [seed % _SEEDS for seed in seeds])


def _has_score(rules: Rules) -> bool:
    return rules.compiled.has_score


def _iterations(rules: Rules, budget: int) -> int:
    return budget if budget != USUAL else _ITERATIONS if _has_score(rules) else _ITERATIONS_WITHOUT_SCORE


def _job(rules: Rules) -> list[int]:
    job = [0] * m.SEEDS
    job[m.HORIZON] = _HORIZON if _has_score(rules) else _HORIZON_WITHOUT_SCORE
    return job


def _load(machine: Machine, rules: Rules, memory: Memory, job: Sequence[int]) -> None:
    given: dict[Array, Sequence[int]] = {Array.DATA: rules.data, Array.JOB: job}
    given.update(zip(Array, memory[: Array.WORDS], strict=False))
    for each in Array:
        machine.write(each, given.get(each, ()))


def _finish(machine: Machine, entry: str) -> int:
    """Each failure of the rules uses up a game or an iteration, so this ends."""
    while (result := machine.run(entry)) is None:
        pass
    return result


def _run(machines: list[Machine], tasks: Sequence[Task[T]], engine: str) -> list[T]:
    """Machine code runs in other threads, even for one worker, so that this one is free to hear Ctrl-C."""
    if engine == "python":
        return [task(machines[0]) for task in tasks]
    idle: SimpleQueue[Machine] = SimpleQueue()
    for machine in machines:
        idle.put(machine)

    def work(task: Task[T]) -> T:
        machine = idle.get()
        try:
            return task(machine)
        finally:
            idle.put(machine)

    pool = ThreadPoolExecutor(len(machines))
    try:
        futures = [pool.submit(work, task) for task in tasks]
        while wait(futures, timeout=0.1).not_done:  # on Windows, only a wait that ends lets Ctrl-C through
            pass
        return [future.result() for future in futures]
    finally:
        for machine in machines:
            machine.stop()
        pool.shutdown(cancel_futures=True)
