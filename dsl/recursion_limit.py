"""Scripts are checked and run by recursion, within limits of their own, which Python's default would undercut."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rulebender.dsl import limits

_FRAMES = 12 * limits.CALL_DEPTH


class _Headroom:
    """Raises Python's limit for as long as any thread is inside, and then puts it back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0  # how many have entered and not yet left
        self._before = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._before = sys.getrecursionlimit()
                sys.setrecursionlimit(self._before + _FRAMES)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                sys.setrecursionlimit(self._before)


headroom = _Headroom()


@contextmanager
def building_trees() -> Iterator[None]:
    """Headroom, with the cycle collector paused: it would spend half the time going over trees that are all in use."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        with headroom:
            yield
    finally:
        if collecting:
            gc.enable()
