"""Scripts are checked and run by recursion, within limits of their own, which Python's default would undercut."""

import sys
import threading

from rulebender.dsl import limits

_FRAMES = 12 * limits.CALL_DEPTH


class _Headroom:
    """Raises Python's limit for as long as any thread is inside, and then puts it back."""

    def __init__(self) -> None:
        self._lock, self._inside, self._before = threading.Lock(), 0, 0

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
