"""Writes a set of files into a folder that may hold the user's own.

An index in the folder has a hash of each file that was written there. A file is replaced only if it still has that
hash, and none is ever removed.
"""

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.disk import read_file, reason_of
from rulebender.interpreter.output import check_output, write_output

INDEX = "printed.json"
_FORMAT = "rulebender images"
_LARGEST_FILE = 1_000_000_000
_LONGEST_STEM = 50  # letters, each of which may take four of the 255 bytes that a name can have
_WINDOWS_DEVICES = re.compile("con|prn|aux|nul|(com|lpt)[0-9]")

Json = dict[str, Any]


class Occupied(Exception):
    """Something of the user's is in the way."""


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A different stem for each name, which is safe on any system and in a web address. None has an underscore."""
    stems: dict[str, str] = {}
    taken = set()
    for name in dict.fromkeys(names):
        plain = re.sub("['\u2019]", "", unicodedata.normalize("NFKC", name).casefold())
        kept = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in plain)
        first_choice = "-".join(kept.split())[:_LONGEST_STEM].rstrip("-") or "card"
        stem = first_choice
        number = 1
        while stem in taken or _WINDOWS_DEVICES.fullmatch(stem):
            number += 1
            stem = f"{first_choice}--{number}"  # no name gives two hyphens
        taken.add(stem)
        stems[name] = stem
    return stems


def written_in(folder: Path) -> dict[str, str]:
    """The hash of each file that was written here, by name."""
    index = _index_of(folder)
    return dict(index["files"]) if index else {}


def check_folder(folder: Path) -> None:
    """Raises `Occupied`. Call it before long work, to spare the wait."""
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise Occupied(f"`{folder}` is a file, and these are written into a folder")
    if os.path.lexists(folder / INDEX) and _index_of(folder) is None:
        raise Occupied(f"`{folder / INDEX}` was not written by `print`; move it, or write to another folder")


def write_folder(folder: Path, files: Mapping[str, bytes], cards: list[Json], stamps: list[str]) -> list[str]:
    """Raises `Occupied` before it has written anything. Gives the names of the files left there by earlier runs."""
    check_folder(folder)
    earlier = written_in(folder)
    hashes = {name: _hash(content) for name, content in files.items()}
    for name in files:
        path = folder / name
        if os.path.lexists(path) and not _holds(path, [hashes[name], earlier.get(name)]):
            why = "has been changed since it was written" if name in earlier else "was not written by `print`"
            raise Occupied(f"`{path}` {why}; move it, or write to another folder")
        check_output(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise RulesError(f"`{folder}` cannot be made: {reason_of(error)}") from None
    left = {name: known for name, known in earlier.items() if name not in files and os.path.isfile(folder / name)}
    for name, content in files.items():
        write_output(folder / name, content)
    names = {card["name"] for card in cards}
    still_there = [card for card in _earlier_cards(folder, left) if str(card.get("name")) not in names]
    index = {"format": _FORMAT, "cards": [*still_there, *cards], "stamps": stamps, "files": left | hashes}
    write_output(folder / INDEX, json.dumps(index, indent=2, ensure_ascii=False) + "\n")
    return list(left)


def _earlier_cards(folder: Path, left: Mapping[str, str]) -> list[Json]:
    """Those of the index whose images are left in the folder."""
    cards = (_index_of(folder) or {}).get("cards")
    if not isinstance(cards, list):
        return []
    return [card for card in cards if isinstance(card, dict) and str(card.get("face")) in left]


def _index_of(folder: Path) -> Json | None:
    if not os.path.isfile(folder / INDEX):
        return None
    try:
        index = json.loads(read_file(folder / INDEX, limit=_LARGEST_FILE))
    except (RulesError, ValueError, RecursionError):
        return None
    if not isinstance(index, dict) or index.get("format") != _FORMAT or not isinstance(index.get("files"), dict):
        return None
    return index


def _holds(path: Path, hashes: list[str | None]) -> bool:
    return path.is_file() and not path.is_symlink() and _hash(read_file(path, limit=_LARGEST_FILE)) in hashes


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
