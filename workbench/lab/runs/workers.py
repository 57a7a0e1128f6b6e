"""Where batches are played when one process is not enough: in other processes here, or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.commands import shell_line
from rulebender.version import VERSION
from rulebender.workbench.extras import require

if TYPE_CHECKING:
    from distributed import Client

_MOST_WORKERS_ON_WINDOWS = 61  # `ProcessPoolExecutor` refuses more there
_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER_TO_JOIN = 60
_SECONDS_FOR_A_WORKER_TO_RETURN = 15
_SECONDS_BETWEEN_COUNTS = 0.5


@frozen
class Pool:
    """`count` gives its `size`, which on a cluster changes as workers come and go."""

    executor: Executor
    count: Callable[[], int]
    close: Callable[[], None]

    @property
    def size(self) -> int:
        """The number of batches that it can play at once. It raises if a cluster has become unusable."""
        return self.count()


def count_cores() -> int:
    """Those that this process is allowed to use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


# ---------------------------------------------------------------- on this machine


def local_pool(workers: int) -> Pool:
    import multiprocessing  # slow to import, and a short run has no need of it
    from concurrent.futures import ProcessPoolExecutor

    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_start_worker)

    def close() -> None:
        # Batches that nobody will read are not worth waiting for. Before Python 3.14 there is no public way to say so.
        for process in list(executor._processes.values()):  # noqa: SLF001
            process.terminate()
        executor.shutdown(cancel_futures=True)

    return Pool(executor, lambda: workers, close)


def _start_worker() -> None:
    """Ctrl-C is for the parent to deal with, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)


# ---------------------------------------------------------------- on a cluster


def cluster_pool(address: str) -> Pool:
    require("cluster", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise RulesError(f"there is no Dask scheduler at `{address}`: {error}") from None
    try:
        _wait_for_a_worker(client, address)
        census = _Census(client)
    except BaseException:
        client.close()  # type: ignore[no-untyped-call]
        raise
    return Pool(client.get_executor(pure=False), census.threads, client.close)  # type: ignore[no-untyped-call]


class WorkersLostError(Exception):
    """A cluster has had no workers for too long. Dask itself would wait for ever."""


class _Census:
    """Keeps up with a cluster's workers, and checks each newcomer's version."""

    def __init__(self, client: "Client") -> None:
        self._client = client
        self._threads: dict[str, int] = {}  # by the worker's address
        self._counted_at = self._staffed_at = time.monotonic()
        self._count()

    def threads(self) -> int:
        if time.monotonic() - self._counted_at >= _SECONDS_BETWEEN_COUNTS:
            self._count()
        return max(1, sum(self._threads.values()))

    def _count(self) -> None:
        threads = self._client.nthreads()  # type: ignore[no-untyped-call]
        if threads.keys() - self._threads.keys():
            _check_versions(self._client)
        self._threads = threads
        self._counted_at = time.monotonic()
        if threads:
            self._staffed_at = self._counted_at
        elif self._counted_at - self._staffed_at >= _SECONDS_FOR_A_WORKER_TO_RETURN:
            raise WorkersLostError(f"the scheduler has had none for {_SECONDS_FOR_A_WORKER_TO_RETURN} seconds")


def _wait_for_a_worker(client: "Client", address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER_TO_JOIN)
    except TimeoutError:
        command = shell_line(["dask", "worker", address])
        raise RulesError(f"the scheduler has no workers: start one with `{command}`") from None


def _check_versions(client: "Client") -> None:
    def installed_version() -> str:
        # A local function is sent whole, so it runs even on a worker that lacks the package.
        try:
            return str(__import__("rulebender").__version__)
        except (ImportError, AttributeError):
            return "none"

    for worker, version in client.run(installed_version, on_error="ignore").items():  # one may just have left
        if version != VERSION:
            raise RulesError(f"the worker at {worker} needs Rulebender {VERSION}, and has {version}")
