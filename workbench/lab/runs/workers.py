"""Where batches are played when one process is not enough: in other processes here, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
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


@frozen
class Pool:
    """`size` is the number of batches that it can play at once."""

    executor: Executor
    size: int
    close: Callable[[], None]


def count_cores() -> int:
    """Those that this process is allowed to use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


# ---------------------------------------------------------------- on this machine


def local_pool(workers: int) -> Pool:
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_start_worker)

    def close() -> None:
        # Batches that nobody will read are not worth waiting for. Before Python 3.14 there is no public way to say so.
        for process in list(executor._processes.values()):  # noqa: SLF001
            process.terminate()
        executor.shutdown(cancel_futures=True)

    return Pool(executor, workers, close)


def _start_worker() -> None:
    """Ctrl-C is for the parent to deal with, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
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
        _check_versions(client)
    except BaseException:
        client.close()  # type: ignore[no-untyped-call]
        raise
    threads = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
    return Pool(client.get_executor(pure=False), threads, client.close)  # type: ignore[no-untyped-call]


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

    for worker, version in client.run(installed_version).items():
        if version != VERSION:
            raise RulesError(f"the worker at {worker} needs Rulebender {VERSION}, and has {version}")
