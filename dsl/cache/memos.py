"""Many small results in one file of the cache, which is written as the process ends."""

import atexit
import marshal
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from rulebender.dsl.cache import installation

T = TypeVar("T")

_MOST_UNUSED = 5_000  # the results that are kept although this process had no need of them

_unsaved: set["Memo"] = set()


class Memo:
    """`subject` and a result's name must together say all that it depends on. A result is anything `marshal` takes."""

    def __init__(self, *subject: object) -> None:
        self._key = installation.key_of(*subject)
        self._used: dict[str, bytes] = {}

    def find(self, name: str) -> Any:
        if not installation.is_on():
            return None
        if name not in self._used and name in self._kept:
            self._used[name] = self._kept[name]
        return marshal.loads(self._used[name]) if name in self._used else None

    def get(self, name: str, work_out: Callable[[], T]) -> T:
        """The result that is kept, or else the one that is worked out, which is then kept."""
        result: T | None = self.find(name)
        if result is None:
            result = work_out()
            self.keep(name, result)
        return result

    def keep(self, name: str, result: Any) -> None:
        if installation.is_on():
            self._used[name] = marshal.dumps(result)
            _unsaved.add(self)

    @cached_property
    def _kept(self) -> dict[str, bytes]:
        """The most lately used come first."""
        content = installation.find(self._key)
        return marshal.loads(content) if content else {}

    def _as_bytes(self) -> bytes:
        unused = ((name, result) for name, result in self._kept.items() if name not in self._used)
        return marshal.dumps(self._used | dict(islice(unused, _MOST_UNUSED)))


@atexit.register
def save_memos() -> None:
    memos = list(_unsaved)
    _unsaved.clear()
    if memos:
        installation.keep({memo._key: memo._as_bytes() for memo in memos})
