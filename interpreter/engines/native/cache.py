"""Keeps machine code on disk, since a large game takes seconds to build and a moment to load.

A build is filed under a key, which builds.py makes from all that the code depends on. So nothing is ever stale, and
nothing needs clearing. Params and the numbers on cards are data, not code, so a sweep over them uses one build.
"""

from rulebender.dsl.cache.store import Store

_BUILDS = Store("native", ".build", most_bytes=200_000_000)

find = _BUILDS.find
keep = _BUILDS.keep
