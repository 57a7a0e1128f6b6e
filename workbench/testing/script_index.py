"""Which `.rules` files of a project are Rulebender scripts, and which game each belongs to.

pytest loads the plugin in every project where Rulebender is installed, and udev, Suricata, Firebase, Prometheus and
others all name their files `.rules`. Those must be left alone. But "it does not parse" cannot be the test, because a
script with a syntax error must fail loudly. So a file counts as a script if it shows any sign of being one:

- it has a heading that only this language has, such as `game "..."` or `zone hand of Card`;
- it has a `test` block that looks like ours;
- it imports a file with such a sign, or is imported by one.

A file of tests seldom stands alone: some game imports it, and its tests run under that game. Importers are looked for
in the file's folder and in those above it, up to the project's root.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Problems, RulesError
from rulebender.dsl.parsing import syntax
from rulebender.dsl.parsing.imports import Loader
from rulebender.dsl.parsing.parser import parse
from rulebender.dsl.reading.bundled import declares_game
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source, decode

_TEST_LINE = re.compile(r'^(replace\s+)?test\s*"', re.MULTILINE)
_IMPORT_LINE = re.compile(r'^import\s*"', re.MULTILINE)
_STEP_LINE = re.compile(r"^[ \t]+((expect|answer|chance)[ \t]|start[ \t]*$)", re.MULTILINE)
_HEADING_OF_OURS = re.compile(
    r"""
    ^(replace[ ]+)?
    (   (effect|phase)[ ]+[a-z]\w*[ ]*(\(.*:|:|says[ ]*")
    |   invariant[ ]*".*:
    |   kind[ ]+[A-Z]\w*[ ]*(:|$|is[ ])
    |   (zone|deck|grid)[ ]+\w+[ ]+of[ ]+[A-Z]
    |   each[ ]+player[ ]*:
    |   cards[ ]+(of[ ]+\w+[ ]+)?from[ ]*"
    )
    """,
    re.MULTILINE | re.VERBOSE,
)


class ScriptIndex:
    """Its methods take resolved paths, and never fail, whatever a file holds."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._files_behind = cache(_files_behind)

    def is_script(self, path: Path) -> bool:
        content = _content_of(path)
        if _shows_a_sign(content):
            return True
        text = decode(content)
        if not _TEST_LINE.search(text) and not _IMPORT_LINE.search(text):
            return False  # it has no tests and is no game, so there would be nothing to run
        for holder in (path, *self._importers_of(path)):
            if any(map(_shows_a_sign, self._files_behind(holder).values())):
                return True
        return False

    def has_tests(self, path: Path) -> bool:
        return bool(_TEST_LINE.search(decode(_content_of(path))))

    def entry_for(self, path: Path) -> Path:
        """The smallest game that holds the file, since a variant may change what the tests of its game expect.

        If no game does, it is the script that brings the most parts together.
        """
        holders = [path, *self._importers_of(path)]
        games = [holder for holder in holders if any(map(declares_game, self._files_behind(holder).values()))]
        if not games:
            return max(holders, key=lambda holder: len(self._files_behind(holder)))
        return min(games, key=lambda game: len(self._files_behind(game).keys() & games))

    def _importers_of(self, path: Path) -> Iterator[Path]:
        for folder in path.parents:
            if folder != path.parent and not folder.is_relative_to(self._root):
                return
            for script in _rules_files_in(folder):
                if script != path and path in self._files_behind(script):
                    yield script


def _rules_files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("*.rules")):
        with suppress(OSError):
            if path.is_file():  # and so not a link that dangles or goes round
                yield path.resolve()


def _content_of(path: Path) -> bytes:
    """Empty if it cannot be read. A script that is too large is still recognised, so that the limit is reported."""
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES)
    except OSError:
        return b""


def _files_behind(path: Path) -> dict[Path, bytes]:
    """A script and all that it imports, as far as they can be read. A bundled file may lie within an archive."""
    content = _content_of(path)
    if not _IMPORT_LINE.search(decode(content)):
        # Another tool's file may be large, and is not worth parsing or keeping.
        return {path: content if _shows_a_sign(content) else b""}
    files = Files(path.as_posix())
    loader = Loader(files, Problems(), tests=False)
    with suppress(RulesError):
        loader.load(files.entry)
    return {Path(name): files.read(name) for name in loader.sources}


def _shows_a_sign(content: bytes) -> bool:
    text = decode(content)
    return declares_game(content) or bool(_HEADING_OF_OURS.search(text)) or _has_a_test_of_ours(text)


def _has_a_test_of_ours(text: str) -> bool:
    """Other languages have `test "..."` lines too. In a file with errors, one likeness may be chance, but not two."""
    if not _TEST_LINE.search(text):
        return False
    script = parse(Source("", "", text))
    if not script.errors:
        return True
    likenesses = [
        any(isinstance(declaration, syntax.Test) for declaration in script.declarations),
        any(not isinstance(declaration, syntax.Test) for declaration in script.declarations),
        bool(_STEP_LINE.search(text)),
    ]
    return likenesses.count(True) >= 2
