"""Hands work to an engine's machines: a batch of whole games, or one search.

The work is described in the JOB array, and the machine does all of it without coming back to Python. Machine code has
a fixed amount of memory. Work that outgrows it is done again on the Python engine, which gives the same result.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from attrs import frozen

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.machines import BOT_GAMES, DECIDE, LIST_SEEDS, RANDOM_GAMES, Machine, machine_for
from rulebender.interpreter.engines.native.engine import NoRoom
from rulebender.interpreter.execution.position import SEED_MASK, Position
from rulebender.interpreter.execution.settled import Settled
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.trained.loading import arrays_for
from rulebender.interpreter.trained.player import TrainedPlayer

T = TypeVar("T")
Arrays = Mapping[Array, Sequence[int]]
Task = Callable[[Machine], T]

AT_RANDOM = 0  # as a seat's budget
WORD_BYTES = 8
_PYTHON = "python"
_WORDS_IN_A_BATCH = 1 << 16
_BATCHES_FOR_A_WORKER = 8  # several, as some take longer than others

# With a score to judge by, short rollouts say more than long ones, whose end is mostly the random players' doing.
_HORIZON = 40
_HORIZON_WITHOUT_SCORE = 400


@frozen
class Seat:
    """How the engine answers for a seat. A strategy's `orders` thin out the options, and the `budget` picks one."""

    budget: int = AT_RANDOM
    orders: tuple[int, ...] = ()
    trained: TrainedPlayer | None = None

    @property
    def is_random(self) -> bool:
        return self == Seat()


def entry_for(settled: Settled, seats: Sequence[Seat]) -> str:
    is_unwatched = all(seat.is_random for seat in seats) and not settled.data[m.BANNED_SEATS]
    return RANDOM_GAMES if is_unwatched else BOT_GAMES


def horizon(settled: Settled) -> int:
    """How many decisions a search looks ahead."""
    return _HORIZON if settled.compiled.has_score else _HORIZON_WITHOUT_SCORE


def row_width(settled: Settled) -> int:
    """How many words the engine writes down of each game."""
    return m.ROW_HEADER + settled.data[m.SEATS] + len(settled.compiled.program.metrics)


class Lineup:
    """A table that games start from, and how each seat is answered. Line-ups of equal `code` can share a machine."""

    def __init__(self, table: Position, seats: Sequence[Seat]) -> None:
        random_seats = _mask(seat.is_random for seat in seats)
        strategy_seats = _mask(bool(seat.orders) for seat in seats)
        self._table = table.with_registers({m.RANDOM_SEATS: random_seats, m.STRATEGY_SEATS: strategy_seats})
        self._entry = entry_for(table.settled, seats)
        self._check = bool(table.registers[m.CHECKING])
        self._trained = arrays_for(table.settled.reader, [seat.trained for seat in seats])
        self._job = _blank_job(table)
        for number, seat in enumerate(seats):
            _write_seat(self._job, number, seat)
        self.width = row_width(table.settled)
        self.code = (table.settled.compiled, self._entry, self._check, bool(self._trained))

    def machine(self, engine: str) -> Machine:
        compiled = self._table.settled.compiled
        return machine_for(compiled, engine, self._entry, self._check, trained_players=bool(self._trained))

    def play(self, machine: Machine, seeds: Sequence[int]) -> bool:
        """Leaves the games' rows in the machine, and says whether it had room to play them."""
        try:
            if isinstance(seeds, range) and seeds.step == 1:
                load(machine, self._table, [*self._job, seeds.start & SEED_MASK, len(seeds)], self._trained)
                machine.run(LIST_SEEDS)
            else:
                load(machine, self._table, array("q", self._job) + _as_words(seeds), self._trained)
            finish(machine, self._entry)
        except NoRoom:
            return False
        return True


def play_rows(lineup: Lineup, seeds: Sequence[int], engine: str, workers: int) -> bytes:
    """The rows of the games, end to end."""

    def play(machine: Machine, batch: Sequence[int]) -> bytes | None:
        return machine.read(Array.ROWS) if lineup.play(machine, batch) else None

    batches = _batches(seeds, lineup.width, workers)
    count = 1 if engine == _PYTHON else max(1, min(workers, len(batches)))
    machines = [lineup.machine(engine) for _ in range(count)]
    played = run(machines, [partial(play, batch=batch) for batch in batches], engine)
    for index, rows in enumerate(played):
        if rows is None:
            played[index] = play(lineup.machine(_PYTHON), batches[index])
    return b"".join(filter(None, played))


def search(position: Position, seat: Seat, seed: int, engine: str) -> int:
    """The index of the option that the search settles on."""
    trained = arrays_for(position.settled.reader, [seat.trained] * position.settled.data[m.SEATS])
    job = _blank_job(position)
    job[m.BUDGET] = seat.budget
    job[m.BOT_SEED] = seed & SEED_MASK

    def decide(machine: Machine) -> int:
        load(machine, position, job, trained)
        return finish(machine, DECIDE)

    try:
        machine = machine_for(position.settled.compiled, engine, DECIDE, trained_players=bool(trained))
        (index,) = run([machine], [decide], engine)
    except NoRoom:
        return search(position, seat, seed, _PYTHON)
    return index


def _mask(truths: Iterable[bool]) -> int:
    return sum(1 << seat for seat, is_so in enumerate(truths) if is_so)


def _write_seat(job: list[int], number: int, seat: Seat) -> None:
    job[m.BUDGETS + number] = seat.budget
    orders = [len(seat.orders), *seat.orders]
    start = m.ORDERS + number * m.ORDERS_SIZE
    job[start : start + len(orders)] = orders


def _batches(seeds: Sequence[int], width: int, workers: int) -> list[Sequence[int]]:
    wanted = 1 if workers == 1 else _BATCHES_FOR_A_WORKER * workers
    size = max(1, min(_WORDS_IN_A_BATCH // width, len(seeds) // wanted))
    return [seeds[start : start + size] for start in range(0, len(seeds), size)]


def _as_words(seeds: Sequence[int]) -> "array[int]":
    try:
        return array("q", seeds)
    except OverflowError:
        return array("q", [seed & SEED_MASK for seed in seeds])


def _blank_job(position: Position) -> list[int]:
    job = [0] * m.SEEDS
    job[m.HORIZON] = horizon(position.settled)
    return job


def load(machine: Machine, position: Position, job: Sequence[int], trained: Arrays | None = None) -> None:
    """The arrays from WORDS on hold only labels and the like, which a machine does not make."""
    given: dict[Array, Sequence[int]] = {Array.DATA: position.settled.data, Array.JOB: job, **(trained or {})}
    given.update(zip(Array, position.memory[: Array.WORDS], strict=False))
    for each in Array:
        machine.write(each, given.get(each, ()))


def finish(machine: Machine, entry: str) -> int:
    """Each failure of the rules uses up a game or an iteration, so this ends."""
    while True:
        result = machine.run(entry)
        if result is not None:
            return result


def run(machines: list[Machine], tasks: Sequence[Task[T]], engine: str) -> list[T]:
    """Machine code runs in other threads, even for one worker, so that this one is free to hear Ctrl-C."""
    if engine == _PYTHON:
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
        return results_of(pool, [partial(work, task) for task in tasks], machines)
    finally:
        pool.shutdown(cancel_futures=True)


def results_of(pool: Executor, calls: Sequence[Callable[[], T]], machines: Iterable[Machine]) -> list[T]:
    """The machines that the calls use are stopped if the wait is cut short."""
    try:
        futures = [pool.submit(call) for call in calls]
        while wait(futures, timeout=0.1).not_done:  # on Windows, only a wait that ends lets Ctrl-C through
            pass
        return [future.result() for future in futures]
    except BaseException:
        for machine in machines:
            machine.stop()
        raise
