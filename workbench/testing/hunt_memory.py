"""What a guided hunt has kept, stored for the next run to go on from.

The file is JSON. Each trail is its answers as little-endian 64-bit words, compressed and written in base64. An answer
names its option by a hash, so a trail can still be followed, loosely, after the rules have been edited. It only
guides the hunt: a file that is damaged, or of another version, is passed over, and nothing but depth is lost.
"""

import base64
import hashlib
import json
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from rulebender.interpreter.output import write_output
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.kept_files import UNREADABLE, game_slug, make_folder

_FORMAT = "rulebender hunt"
_VERSION = 1
MOST_ANSWERS = 200_000


@frozen
class Memory:
    """`runs` is how many have gone into it."""

    runs: int = 0
    trails: Sequence[Sequence[int]] = ()


def recall(rules: Rules, folder: Path) -> Memory:
    try:
        stored = json.loads(_path(rules, folder).read_bytes())
        if (stored["format"], stored["version"]) != (_FORMAT, _VERSION):
            return Memory()
        return Memory(int(stored["runs"]) % 2**32, _unpacked(stored["answers"], stored["lengths"]))
    except (*UNREADABLE, OverflowError, struct.error, zlib.error):
        return Memory()


def remember(memory: Memory, rules: Rules, folder: Path) -> None:
    """Raises `RulesError` if it cannot be written."""
    answers = [answer for trail in memory.trails for answer in trail]
    packed = zlib.compress(struct.pack(f"<{len(answers)}q", *answers))
    stored = {
        "format": _FORMAT,
        "version": _VERSION,
        "runs": memory.runs,
        "lengths": [len(trail) for trail in memory.trails],
        "answers": base64.b64encode(packed).decode("ascii"),
    }
    make_folder(folder)
    write_output(_path(rules, folder), json.dumps(stored) + "\n")


def _unpacked(text: str, lengths: Sequence[int]) -> list[Sequence[int]]:
    packed = zlib.decompressobj().decompress(base64.b64decode(text), 8 * MOST_ANSWERS)
    answers = struct.unpack(f"<{len(packed) // 8}q", packed)
    if sum(lengths) != len(answers) or min(lengths, default=1) < 1:
        raise ValueError("the lengths do not fit the answers")
    trails: list[Sequence[int]] = []
    start = 0
    for length in lengths:
        trails.append(answers[start : start + length])
        start += length
    return trails


def _path(rules: Rules, folder: Path) -> Path:
    """There is one for each game, and each choice of settings."""
    about = repr((Path(rules.name).parts[-2:], sorted(rules.changed.items())))
    mark = hashlib.sha256(about.encode("utf-8", "replace")).hexdigest()[:8]
    return folder / f"{game_slug(rules)}.hunt-{mark}.json"
