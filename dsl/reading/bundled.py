"""The games that come with Rulebender, as they are today and as earlier releases had them.

Today's are in the folders under rules/. Those of release N are in rules/release-N.zip, and are named `NAME@N`. They are
kept so that old saved games, and scripts written against an old game, go on as they were. A file in an archive has a
path that runs through the archive, as if that were a folder.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from rulebender.dsl.diagnostics import BUNDLED
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.source import decode

GAME_LINE = re.compile(r'^(replace\s+)?game\s*"', re.MULTILINE)
_IN_AN_ARCHIVE = re.compile(re.escape(BUNDLED.as_posix()) + r"/release-([0-9]+)\.zip/")
_OF_A_RELEASE = re.compile(r".+@([0-9]{1,4})")


def declares_game(script: bytes) -> bool:
    return bool(GAME_LINE.search(decode(script)))


@cache
def bundled_games() -> Mapping[str, Path]:
    """Today's entry files, by name."""
    scripts = sorted(BUNDLED.glob("*/*.rules"))
    return {script.stem: script for script in scripts if declares_game(read_file(script))}


@cache
def released_games(release: int) -> Mapping[str, str]:
    """The entry files of an earlier release, by the names that they had then."""
    games = {}
    for name, content in archived_files(release).items():
        path = Path(name)
        if path.parent.parent == _archive(release) and path.suffix == ".rules" and declares_game(content):
            games[path.stem] = name
    return games


def released_game(name: str) -> str | None:
    """The entry file for a name such as `NAME@1`."""
    found = _OF_A_RELEASE.fullmatch(name)
    if not found:
        return None
    plain_name = name.rpartition("@")[0]
    return released_games(int(found[1])).get(plain_name)


def release_holding(path: str) -> int | None:
    """The number of the release whose archive this path runs through."""
    found = _IN_AN_ARCHIVE.match(path)
    return int(found[1]) if found else None


@cache
def archived_files(release: int) -> Mapping[str, bytes]:
    """By path. There are none if there is no such release."""
    import zipfile  # slow to import, and seldom needed

    archive = _archive(release)
    if not archive.is_file():
        return {}
    with zipfile.ZipFile(archive) as opened:
        return {(archive / name).as_posix(): opened.read(name) for name in opened.namelist()}


def _archive(release: int) -> Path:
    return BUNDLED / f"release-{release}.zip"
