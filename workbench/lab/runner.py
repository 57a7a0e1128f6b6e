"""Plays an experiment's games, here or elsewhere, and hands them over in the order of their seeds.

A game follows from its arm and its seed alone. So how the seeds are cut into batches, and who plays each, changes
nothing in the result.
"""

from __future__ import annotations

import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import ExitStack, contextmanager

from attrs import define, field

from rulebender.dsl.diagnostics import RulesError
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.arms import Arm, QuestionError
from rulebender.workbench.lab.batches import Batch, Journal, play_batch
from rulebender.workbench.lab.pools import Pool, cluster_pool, cores, local_pool

MOST_GAMES = 10**9
_BATCH_SECONDS, _BATCH_GAMES = 0.4, 2000
_WORTH_A_POOL_SECONDS = 6
_FEW_GAMES = 100  # random players finish so many sooner than machine code is built


def seeds_of(seed: int, count: int, skip: int = 0) -> range:
    """Each experiment's seed has a billion games of its own, so that two seeds share none."""
    if not 1 <= count <= MOST_GAMES:
        raise QuestionError(f"the number of games goes from 1 to {MOST_GAMES:,}", "games")
    first = seed * MOST_GAMES % (1 << 61) + skip
    return range(first, first + count)


@define
class Runner:
    """Where and how games are played.

    `workers` is a number of processes, or None for every core once a run proves long enough to need them. `scheduler`
    is a Dask scheduler's address. `check` checks the invariants. With `resume`, batches are kept on disk until the
    experiment is over. `progress` is told the games played, and the games planned, whenever either changes.
    """

    engine: str = "auto"
    workers: int | None = 1
    scheduler: str | None = None
    check: bool = False
    resume: bool = True
    progress: Callable[[int, int], None] | None = None

    @contextmanager
    def session(self) -> Iterator[Session]:
        if self.workers is not None and self.workers < 1:
            raise QuestionError("there must be at least one worker", "workers")
        with ExitStack() as stack:
            session = Session(self, stack)
            if threading.current_thread() is threading.main_thread():
                previous = signal.signal(signal.SIGINT, session.interrupt)
                stack.callback(signal.signal, signal.SIGINT, previous or signal.default_int_handler)
            yield session
        if not session.interrupted:
            for journal in session.journals:
                journal.discard()


@define
class Session:
    """One experiment's runs. After Ctrl-C they stop early, and what has been played so far is the result."""

    runner: Runner
    _stack: ExitStack
    interrupted: bool = False
    engine: str = ""
    planned: int = 0
    played: int = 0
    resumed: int = 0
    seconds: float = 0.0
    journals: list[Journal] = field(factory=list)
    _rivals: bool = False
    _allies: bool = False
    _pool: Pool | None = None
    _busy_until: float = 0.0
    _seconds_a_game: dict[tuple[str, ...], float] = field(factory=dict)

    def interrupt(self, *_: object) -> None:
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True

    @property
    def co_operative(self) -> bool:
        """Whether the games so far were all won or lost together."""
        return self._allies and not self._rivals

    def plan(self, games: int) -> None:
        """Says how many games are still to come."""
        self.planned = self.played + games
        if self.runner.progress:
            self.runner.progress(self.played, self.planned)

    def play(self, arms: Sequence[Arm], seeds: range) -> Generator[Sequence[tuple[Record, ...]], None, None]:
        """Rows of records, some at a time: a row for each seed, and in it a record for each arm."""
        journal, done = Journal(arms, seeds.start, self.runner.check), 0
        if self.runner.resume:
            self.journals.append(journal)
            for batch in journal.read():
                if self.interrupted or done == len(seeds):
                    return
                rows = batch.rows[: len(seeds) - done]
                done, self.resumed = done + len(rows), self.resumed + len(rows) * len(arms)
                self._count(batch, len(rows))
                yield rows
        for batch in self._batches(arms, seeds[done:]):
            if self.runner.resume:
                journal.add(batch)
            self._seconds_a_game[arms[0].players] = batch.seconds / (len(batch.rows) * len(arms))
            self._count(batch, len(batch.rows))
            yield batch.rows

    def _count(self, batch: Batch, rows: int) -> None:
        """Time in which several workers were playing counts once."""
        ended = batch.began + batch.seconds
        self.seconds += max(0.0, min(batch.seconds, ended - self._busy_until)) * rows / len(batch.rows)
        self._busy_until, self.engine = max(self._busy_until, ended), batch.engine
        self.played += rows * len(batch.rows[0])
        for payoffs in () if self._rivals else {record.payoffs for row in batch.rows[:rows] for record in row}:
            self._rivals |= len(set(payoffs)) > 1
            self._allies |= len(payoffs) > 1 and any(payoffs)
        self.plan(max(0, self.planned - self.played))

    def _batches(self, arms: Sequence[Arm], seeds: range) -> Iterator[Batch]:
        waiting: deque[Future[Batch]] = deque()
        size, engine = 0, self.runner.engine
        if engine == "auto" and self.planned <= _FEW_GAMES and all({*arm.players} == {"random"} for arm in arms):
            engine = "python"
        try:
            while (seeds or waiting) and not self.interrupted:
                pace = self._seconds_a_game.get(arms[0].players)
                pool = self._pool_for((self.planned - self.played) * (pace or 0))
                if seeds and (not pool or len(waiting) < 2 * pool.size()):
                    # A batch may grow only so fast, since the first few games say little about the rest.
                    games = min(_BATCH_GAMES, _BATCH_SECONDS / max(pace, 1e-9)) if pace is not None else 0
                    size = max(1, min(int(games / len(arms)), 8 * size or _BATCH_GAMES))
                    job, seeds = (arms, seeds[:size], engine, self.runner.check), seeds[size:]
                    if pool:
                        waiting.append(pool.executor.submit(play_batch, *job))
                    else:
                        yield play_batch(*job)
                elif wait([waiting[0]], timeout=0.1).done:
                    yield waiting.popleft().result()
        except RulesError:
            raise
        except Exception as error:
            if not self.runner.scheduler and not isinstance(error, BrokenExecutor | CancelledError):
                raise
            if not self.interrupted:
                raise RulesError(
                    f"the workers were lost ({type(error).__name__}: {error}); run this again to go on from here"
                ) from None
        finally:
            for future in waiting:
                future.cancel()

    def _pool_for(self, seconds_left: float) -> Pool | None:
        runner = self.runner
        workers = runner.workers or (cores() if seconds_left > _WORTH_A_POOL_SECONDS else 1)
        if not self._pool and (runner.scheduler or workers > 1):
            self._pool = cluster_pool(runner.scheduler) if runner.scheduler else local_pool(workers)
            self._stack.callback(self._pool.close)
        return self._pool
