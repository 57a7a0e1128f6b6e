"""Where batches are played when one process is not enough: other processes here, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import TYPE_CHECKING

from attrs import frozen

import rulebender
from rulebender.dsl.diagnostics import RulesError
from rulebender.workbench.extras import require

if TYPE_CHECKING:
    from distributed import Client

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


@frozen
class Pool:
    executor: Executor
    size: Callable[[], int]
    close: Callable[[], None]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def local_pool(workers: int) -> Pool:
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)

    def close() -> None:
        # Batches that nobody will read are not worth waiting for. Before Python 3.14 there is no public way to say so.
        for process in list(executor._processes.values()):  # noqa: SLF001
            process.terminate()
        executor.shutdown(cancel_futures=True)

    return Pool(executor, lambda: workers, close)


def _start_worker() -> None:
    """Ctrl-C is the parent's to deal with, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def cluster_pool(address: str) -> Pool:
    require("cluster", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise RulesError(f"there is no Dask scheduler at `{address}`: {error}") from None
    try:
        _check_workers(client, address)
    except BaseException:
        client.close()  # type: ignore[no-untyped-call]
        raise
    size = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
    return Pool(client.get_executor(pure=False), lambda: size, client.close)  # type: ignore[no-untyped-call]


def _check_workers(client: "Client", address: str) -> None:
    def version() -> str:
        # Being local, this is sent whole, and so runs on a worker that lacks the package.
        try:
            return str(__import__("rulebender").__version__)
        except (ImportError, AttributeError):
            return "none"

    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise RulesError(f"the scheduler has no workers: start one with `dask worker {address}`") from None
    for worker, found in client.run(version).items():
        if found != rulebender.__version__:
            raise RulesError(f"the worker at {worker} needs Rulebender {rulebender.__version__}, and has {found}")
