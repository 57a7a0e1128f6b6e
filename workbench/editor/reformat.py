"""Formats scripts on disk, keeping each one's encoding and line ends."""

import difflib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.formatter import format_script
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.source import Source, decode
from rulebender.interpreter.output import Output, write_output

_BYTE_ORDER_MARK = "\ufeff"
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252")


def scripts_in(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the scripts in the folders named. Hidden folders, environments and links are skipped."""
    found: list[Path] = []
    for path in paths:
        if not os.path.isdir(path):
            found.append(path)
        elif scripts := list(_scripts_beneath(path)):
            found += scripts
        else:
            raise RulesError(f"the folder `{path}` has no .rules file")
    return list(dict.fromkeys(found))


def _scripts_beneath(top: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if _is_the_users(Path(folder, name)))
        for name in sorted(names):
            script = Path(folder, name)
            if name.endswith(".rules") and not script.is_symlink():
                yield script


def _is_the_users(folder: Path) -> bool:
    return not folder.name.startswith(".") and not (folder / "pyvenv.cfg").exists()


@frozen
class Reformat:
    """A script's bytes, and its text `before` and `after` it is laid out."""

    path: Path
    content: bytes
    before: str
    after: str

    @classmethod
    def of(cls, path: Path) -> "Reformat":
        content = read_file(path)
        source = Source(path.absolute().as_posix(), path.name, decode(content))
        return cls(path, content, source.text, format_script(source))

    def diff(self) -> str:
        name = str(self.path)
        return "\n".join(difflib.unified_diff(self.before.split("\n"), self.after.split("\n"), name, name, lineterm=""))

    def write(self) -> None:
        write_output(self.path, self._encoded(), Output.REFORMATTED_SCRIPT)

    def _encoded(self) -> bytes:
        """The file's encoding is the first that reads it as the checker did."""
        for encoding in _ENCODINGS:
            with suppress(UnicodeError):
                as_saved = self.content.decode(encoding)
                if decode(as_saved.encode()) != self.before:
                    continue
                text = self.after.replace("\n", "\r\n") if "\r\n" in as_saved else self.after
                if as_saved.startswith(_BYTE_ORDER_MARK):
                    text = _BYTE_ORDER_MARK + text
                return text.encode(encoding)
        raise RulesError(f"`{self.path}` is in an encoding that could not be kept: save it as UTF-8")
