"""Plays an experiment's games, here or elsewhere, and hands over how they came out, in the order of their seeds.

A game follows from its configuration and its seed alone. So how the seeds are cut into batches, and which process plays
each, changes nothing in the result. That leaves the runner free to go by the clock:

- A batch is sized to take a fraction of a second (pacing.py). That keeps the progress bar moving and Ctrl-C quick,
  whether a game takes a microsecond or a minute.
- Starting processes takes seconds, so unless the user names a number of workers, a run begins in this process. It moves
  to a pool once the games that are left look like taking long enough.
- Only a few batches are under way at once, and each is counted (ways.py) and forgotten. More games need no more memory.

Each batch is also added to a journal (journal.py). After Ctrl-C the games simply run out early, and the experiment
reports on those that it got. To go on, the experiment is run again from its start, and its first games come from the
journal. So no experiment has any state of its own to save, not even a search in mid-course.
"""

from __future__ import annotations

import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import ExitStack, closing, contextmanager

from attrs import define, field

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.batches import is_worth_building
from rulebender.interpreter.summaries import PAYOFFS
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.runs.batches import Batch, Schedule, play_batch
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.journal import Journal
from rulebender.workbench.lab.runs.pacing import Pace
from rulebender.workbench.lab.runs.ways import Row, Way, gather
from rulebender.workbench.lab.runs.workers import Pool, WorkersLostError, cluster_pool, count_cores, local_pool

_BATCHES_FOR_A_WORKER = 2  # one to play, and one to go on with
_SECONDS_WORTH_A_POOL = 6
_SECONDS_TO_FIND_THE_PACE = 1  # the Python engine compiles as it goes, so its first games are slow
_SECONDS_BETWEEN_LOOKS = 0.1  # for Ctrl-C, while waiting for a worker


@define
class Runner:
    """Where and how games are played.

    `workers` is a number of processes, or None for every core once a run proves long enough to need them. Windows
    allows 61 at most, so no more are used there. `scheduler` is a Dask scheduler's address. `check` checks the
    invariants. With `resume`, batches are kept on disk until the experiment is over. `progress` is told the games
    played, and the games planned, whenever either changes.
    """

    engine: str = "auto"
    workers: int | None = 1
    scheduler: str | None = None
    check: bool = False
    resume: bool = True
    progress: Callable[[int, int], None] | None = None

    @contextmanager
    def session(self) -> Iterator[Session]:
        """One experiment. Within it Ctrl-C ends the games early, and at its end any workers are stopped."""
        if self.workers is not None and self.workers < 1:
            raise QuestionError("there must be at least one worker", "workers")
        with ExitStack() as cleanup:
            session = Session(self, cleanup)
            if threading.current_thread() is threading.main_thread():
                previous_handler = signal.signal(signal.SIGINT, session.interrupt)
                cleanup.callback(signal.signal, signal.SIGINT, previous_handler or signal.default_int_handler)
            yield session
        if not session.interrupted:
            for journal in session.journals:
                journal.discard()


@define
class Session:
    """One experiment's games. `planned`, `played` and `resumed` count them, and `seconds` is the time spent in play.

    `decisions` is the number made in all the games played.
    """

    runner: Runner
    _cleanup: ExitStack
    interrupted: bool = False
    engine: str = ""
    planned: int = 0
    played: int = 0
    resumed: int = 0
    decisions: int = 0
    seconds: float = 0.0
    journals: list[Journal] = field(factory=list)
    # The warnings of `check` about unfair guesses, for each game that a bot has played.
    unfair_guesses: dict[str, None] = field(factory=dict)
    _seen_rivals: bool = False
    _seen_allies: bool = False
    _pool: Pool | None = None
    _busy_until: float = 0.0
    _seconds_a_game: dict[tuple[str, ...], float] = field(factory=dict)  # by who is playing

    def interrupt(self, *_: object) -> None:
        """The first Ctrl-C asks for the result so far. The second stops at once."""
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True

    @property
    def is_co_operative(self) -> bool:
        """Whether the games so far were all won or lost together."""
        return self._seen_allies and not self._seen_rivals

    def count_only(self, games: int, decisions: int) -> None:
        """For an experiment that stopped within a batch, whose size depends on the machine: these are what it used."""
        self.played = games
        self.decisions = decisions

    def plan(self, games: int) -> None:
        """Says how many games are still to come."""
        self.planned = self.played + games
        if self.runner.progress:
            self.runner.progress(self.played, self.planned)

    def play(self, configs: Sequence[Configuration], seeds: range) -> Generator[Sequence[Way], None, None]:
        """The ways in which the seeds came out, some at a time. A caller that stops early must close the generator."""
        with closing(self.play_groups(Schedule(configs, [range(len(configs))]), seeds)) as lots:
            for (ways,) in lots:
                yield ways

    def play_rows(self, configs: Sequence[Configuration], seeds: range) -> Generator[Sequence[Row], None, None]:
        """Likewise, a row of records for every seed. That takes longer than playing a small game does."""
        with closing(self.play_groups(Schedule(configs, [range(len(configs))], one_by_one=True), seeds)) as lots:
            for (ways,) in lots:
                yield [way.row for way in ways]

    def play_groups(self, schedule: Schedule, seeds: range) -> Generator[Sequence[Sequence[Way]], None, None]:
        """Likewise, the ways of each group of configurations."""
        for config in schedule.configs:
            self.unfair_guesses |= dict.fromkeys(config.unfair_guesses())
        with closing(self._batches(schedule, seeds)) as batches:
            yield from gather(batches, schedule, self.runner.check)

    def _batches(self, schedule: Schedule, seeds: range) -> Generator[Batch, None, None]:
        journal = None
        if self.runner.resume:
            journal = Journal(schedule, seeds.start, self.runner.check)
            self.journals.append(journal)
            for batch in journal.read(seeds.stop):
                if self.interrupted:
                    return
                seeds = seeds[len(batch.seeds) :]
                self.resumed += batch.games
                self._count(batch, schedule)
                yield batch
        for batch in self._new_batches(schedule, seeds):
            if journal:
                journal.add(batch)
            self._count(batch, schedule)
            yield batch

    # ------------------------------------------------------------ keeping count

    def _count(self, batch: Batch, schedule: Schedule) -> None:
        self.engine = batch.engine
        self.played += batch.games
        self.decisions += batch.decisions
        self._count_time(batch)
        self._note_co_operation(batch, schedule)
        self.plan(max(0, self.planned - self.played))

    def _count_time(self, batch: Batch) -> None:
        """Time in which several workers were playing counts once."""
        ended = batch.began + batch.seconds
        not_yet_counted = min(batch.seconds, ended - self._busy_until)
        self.seconds += max(0.0, not_yet_counted)
        self._busy_until = max(self._busy_until, ended)

    def _note_co_operation(self, batch: Batch, schedule: Schedule) -> None:
        for config, summary in batch.summaries(schedule):
            if self._seen_rivals:
                return
            payoffs = summary[PAYOFFS : PAYOFFS + config.seats]
            if len(set(payoffs)) > 1:
                self._seen_rivals = True
            elif len(payoffs) > 1 and any(payoffs):
                self._seen_allies = True

    # ------------------------------------------------------------ sharing out the work

    def _new_batches(self, schedule: Schedule, seeds: range) -> Iterator[Batch]:
        engine = self._engine_for(schedule.configs)
        pace = Pace(schedule, self._seconds_a_game, is_on_a_cluster=bool(self.runner.scheduler))
        under_way: deque[Future[Batch]] = deque()
        with self._watching(under_way):
            while (seeds or under_way) and not self.interrupted:
                pool = self._pool_for(schedule.configs)
                is_busy = pool is not None and len(under_way) >= _BATCHES_FOR_A_WORKER * pool.size
                if is_busy or not seeds:
                    # Only the oldest will do, as the batches must come out in order.
                    if wait([under_way[0]], timeout=_SECONDS_BETWEEN_LOOKS).done:
                        yield pace.noted(under_way.popleft().result())
                    continue
                size = pace.next_size(len(seeds), pool.size if pool else 1)
                batch_seeds = seeds[:size]
                seeds = seeds[size:]
                if pool:
                    under_way.append(pool.executor.submit(play_batch, schedule, batch_seeds, engine, self.runner.check))
                else:
                    yield pace.noted(play_batch(schedule, batch_seeds, engine, self.runner.check))

    @contextmanager
    def _watching(self, under_way: deque[Future[Batch]]) -> Iterator[None]:
        """Reports the loss of the workers in plain words, and calls off the batches that are left at the end."""
        try:
            yield
        except RulesError:
            raise
        except Exception as error:
            # Dask reports a lost cluster by errors of many types.
            if not self.runner.scheduler and not isinstance(error, BrokenExecutor | CancelledError):
                raise
            if not self.interrupted:
                raise self._workers_lost(error) from None
        finally:
            for future in under_way:
                future.cancel()

    def _workers_lost(self, error: Exception) -> RulesError:
        cause = str(error) if isinstance(error, WorkersLostError) else f"{type(error).__name__}: {error}"
        message = f"the workers were lost ({cause})"
        if self.runner.resume:
            message += "; run this again to go on from here"
        return RulesError(message)

    def _engine_for(self, configs: Sequence[Configuration]) -> str:
        all_random = all(set(config.players) == {"random"} for config in configs)
        if self.runner.engine == "auto" and all_random and not is_worth_building(configs[0].rules, self.planned):
            return "python"
        return self.runner.engine

    def _pool_for(self, configs: Sequence[Configuration]) -> Pool | None:
        """None means playing in this process. Once started, a pool serves the rest of the session."""
        if not self._pool:
            self._pool = self._start_pool(configs)
            if self._pool:
                self._cleanup.callback(self._pool.close)
        return self._pool

    def _start_pool(self, configs: Sequence[Configuration]) -> Pool | None:
        if self.runner.scheduler:
            return cluster_pool(self.runner.scheduler)
        workers = self.runner.workers
        if workers is None:
            pace = self._seconds_a_game.get(configs[0].players, 0.0)
            seconds_left = (self.planned - self.played) * pace
            is_long = seconds_left > _SECONDS_WORTH_A_POOL and self.seconds > _SECONDS_TO_FIND_THE_PACE
            workers = count_cores() if is_long else 1
        if workers == 1:
            return None
        return local_pool(workers)
