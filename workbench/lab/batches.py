"""A batch of games: what a worker plays, and how it is kept on disk until its experiment is over."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen
from platformdirs import user_cache_path

import rulebender
from rulebender.workbench.bots import Record, play_games, prepare
from rulebender.workbench.lab.arms import Arm

_KEPT_SECONDS = 30 * 24 * 3600


@frozen
class Batch:
    """`rows` has, for each seed in order, a record of each arm. The times are of playing alone."""

    rows: Sequence[tuple[Record, ...]]
    engine: str
    began: float
    seconds: float


def play_batch(arms: Sequence[Arm], seeds: range, engine: str, check: bool) -> Batch:
    used = [prepare(arm.rules, arm.players, engine=engine, check=check) for arm in arms]
    began, clock = time.time(), time.perf_counter()
    played = []
    for arm in arms:
        own = range(seeds.start + arm.shift, seeds.stop + arm.shift)
        played.append(play_games(arm.rules, arm.players, own, engine=engine, check=check))
    return Batch(list(zip(*played, strict=True)), used[0], began, time.perf_counter() - clock)


class Journal:
    """The batches played so far, a line each. One that cannot be written, or is torn, only costs playing them again."""

    def __init__(self, arms: Sequence[Arm], first_seed: int, check: bool) -> None:
        question = (rulebender.__version__, arms, first_seed, check, _own_players(arms))
        name = hashlib.sha256(ascii(question).encode("ascii")).hexdigest()[:24]
        self.path = user_cache_path("rulebender", appauthor=False) / "runs" / f"{name}.jsonl"
        self._first_seed = first_seed

    def read(self) -> Iterator[Batch]:
        """Those that follow on from the first seed without a gap."""
        wanted = self._first_seed
        with suppress(OSError), self.path.open(encoding="ascii", errors="replace") as file:
            for line in file:
                if (batch := _decode(line)) and batch.rows[0][0].seed <= wanted <= batch.rows[-1][0].seed:
                    rows = batch.rows[wanted - batch.rows[0][0].seed :]
                    yield Batch(rows, batch.engine, batch.began, batch.seconds * len(rows) / len(batch.rows))
                    wanted += len(rows)

    def add(self, batch: Batch) -> None:
        rows = [
            [(r.seed, r.ending, r.decisions, r.payoffs, dict(r.metrics), r.finished, r.error) for r in row]
            for row in batch.rows
        ]
        line = json.dumps([batch.engine, batch.began, batch.seconds, rows], separators=(",", ":"))
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="ascii") as file:
                file.write(f"\n{line}")  # the line break comes first, to close a line that was torn

    def discard(self) -> None:
        """Forgets this run, and any other that was given up long ago."""
        with suppress(OSError):
            self.path.unlink()
            for other in self.path.parent.glob("*.jsonl"):
                if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                    other.unlink()


def _decode(line: str) -> Batch | None:
    try:
        engine, began, seconds, rows = json.loads(line)
        records = [tuple(Record(r[0], r[1], r[2], tuple(r[3]), r[4], r[5], r[6]) for r in row) for row in rows]
    except (ValueError, TypeError, LookupError):
        return None
    return Batch(records, engine, began, seconds) if records else None


def _own_players(arms: Sequence[Arm]) -> list[bytes]:
    """The source of players written as `file.py:Class`, since an edit to one makes it another player."""
    files = sorted({Path(name.rpartition(":")[0]).expanduser() for arm in arms for name in arm.players})
    return [file.read_bytes() for file in files if file.suffix == ".py" and file.is_file()]
