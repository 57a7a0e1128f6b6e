"""Keeps machine code from running off the end of its thread's stack.

The limit on the depth of calls does not do that, because a call takes more stack the more locals its routine has, and
a thread may have been given little. So a run is told how many bytes it may use, and some functions begin by checking
that they are within them. A run that is not has no room, and the Python engine takes it over. There it goes on to its
end, or to the usual error about nested calls, so the size of the stack changes no result.
"""

import ctypes
import sys
import threading
from collections.abc import Container, Mapping
from functools import cache

from rulebender.interpreter import core_language as c

# Python's threads have at least this much on the systems that are not asked: 2 MB on Windows, and 16 MB on macOS.
_ASSUMED_BYTES = 1 << 20

# How much stack a chain of calls may take between two checks, by the estimates of `functions_to_check`.
_UNCHECKED_BYTES = 16_384

_this_thread = threading.local()


def room() -> int:
    """How many bytes a run on this thread may use. The other half is for its callers, and for unchecked calls."""
    if not hasattr(_this_thread, "stack_size"):  # to ask about the main thread takes a third of a millisecond
        _this_thread.stack_size = _thread_stack_size()
    return int(_this_thread.stack_size) // 2


def functions_to_check(program: c.Program, frame_bytes: Mapping[str, int], inlined: Container[str]) -> set[str]:
    """Those that can recur, and enough of the others to break up any long chain of calls.

    `frame_bytes` estimates the frame of each function in the build. No inlined function needs the check, as every cycle
    of calls has one that is not inlined.
    """
    checked = set()
    unchecked_bytes: dict[str, int] = {}  # the most that a call can take before it meets a check
    for group in program.call_groups():
        recurs = program.recurs(group)
        for name in group:
            deepest = max((unchecked_bytes.get(callee, 0) for callee in program.callees(name)), default=0)
            unchecked_bytes[name] = deepest + frame_bytes.get(name, 0)
            has_frame = name in frame_bytes and name not in inlined
            if has_frame and (recurs or unchecked_bytes[name] > _UNCHECKED_BYTES):
                checked.add(name)
                unchecked_bytes[name] = 0
    return checked


def _thread_stack_size() -> int:
    """On Linux the size follows `ulimit -s`, and so has to be asked for."""
    library = _thread_library()
    if library is None:
        return _ASSUMED_BYTES
    attributes = (ctypes.c_int64 * 16)()  # room for a pthread_attr_t
    if library.pthread_getattr_np(ctypes.c_void_p(library.pthread_self()), attributes) != 0:
        return _ASSUMED_BYTES
    size = ctypes.c_size_t(_ASSUMED_BYTES)
    library.pthread_attr_getstacksize(attributes, ctypes.byref(size))
    library.pthread_attr_destroy(attributes)
    return size.value


@cache
def _thread_library() -> ctypes.CDLL | None:
    if sys.platform != "linux":
        return None
    library = ctypes.CDLL(None)
    library.pthread_self.restype = ctypes.c_void_p
    return library
