"""The batches of an unfinished experiment, kept on disk so that an interrupted run can go on.

A journal is a file in the user's cache folder, with a heading and then a line of JSON for each batch. Its name is a
hash of all that decides how the games come out, so the same question finds it again, and no other question does. The
number of games is not in the hash: a longer run takes up where a shorter one stopped.

A journal only saves time. A line that is torn, or a file that cannot be written, costs playing those games again, and
is never an error.

No option names the file. It is created through interpreter/output.py like any other output, but is then appended to,
which that guard cannot watch. So only a file that begins with the heading is ever appended to or deleted.
"""

import hashlib
import itertools
import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rulebender.dsl.cache.store import cache_folder
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.output import write_output
from rulebender.version import VERSION
from rulebender.workbench.lab.runs.batches import Batch, Schedule
from rulebender.workbench.lab.runs.configurations import Configuration

_HEADING = b'"Rulebender: the games of an unfinished experiment"'
_KEPT_SECONDS = 30 * 24 * 3600


class Journal:
    def __init__(self, schedule: Schedule, first_seed: int, check: bool) -> None:
        # A failed game's error names its script, so a copy of the game elsewhere is another question.
        paths = [config.files.entry for config in schedule.configs]
        question = (VERSION, schedule, paths, first_seed, check, _player_files(schedule.configs))
        name = hashlib.sha256(ascii(question).encode("ascii")).hexdigest()[:24]
        self._path = cache_folder() / "runs" / f"{name}.jsonl"
        self._first_seed = first_seed

    def read(self, stop: int) -> Iterator[Batch]:
        """The batches that follow on from the first seed, short of `stop`, with no gap and no overlap."""
        next_seed = self._first_seed
        with suppress(OSError), self._path.open(encoding="ascii", errors="replace") as file:
            for line in file:
                batch = _decode(line)
                if batch and batch.seeds.start == next_seed and batch.seeds.stop <= stop:
                    yield batch
                    next_seed = batch.seeds.stop

    def add(self, batch: Batch) -> None:
        with suppress(OSError, RulesError):
            if not os.path.lexists(self._path):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_output(self._path, _HEADING)
            if _is_journal(self._path):
                with self._path.open("ab") as file:
                    # The line break comes first, to close a line that was torn.
                    file.write(b"\n" + _encode(batch))

    def discard(self) -> None:
        """Forgets this run, and any other that was given up long ago."""
        for path in self._path.parent.glob("*.jsonl"):
            with suppress(OSError):
                is_stale = time.time() - path.stat().st_mtime > _KEPT_SECONDS
                if (path == self._path or is_stale) and _is_journal(path):
                    path.unlink()


def _is_journal(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_HEADING)) == _HEADING


def _player_files(configs: Sequence[Configuration]) -> list[bytes]:
    """What is in each file that a player's name mentions between colons, since an edit makes it another player."""
    paths = set()
    for player in {player for config in configs for player in config.players}:
        parts = player.split(":")
        for start, stop in itertools.combinations(range(len(parts) + 1), 2):  # a path may have a colon of its own
            paths.add(os.path.expanduser(":".join(parts[start:stop]).strip()))
    return [Path(path).read_bytes() for path in sorted(paths) if Path(path).suffix and os.path.isfile(path)]


def _encode(batch: Batch) -> bytes:
    seeds = batch.seeds
    fields = [seeds.start, seeds.stop, batch.counts, batch.games, batch.decisions]
    fields += [batch.engine, batch.began, batch.seconds]
    return json.dumps(fields, separators=(",", ":"), check_circular=False).encode("ascii")


def _decode(line: str) -> Batch | None:
    try:
        start, stop, groups, games, decisions, engine, began, seconds = json.loads(line)
        counts = []
        for group in groups:
            counts.append([(index, times, tuple(map(tuple, summaries))) for index, times, summaries in group])
        return Batch(range(start, stop), counts, games, decisions, engine, began, seconds)
    except (ValueError, TypeError):
        return None
