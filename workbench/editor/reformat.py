"""Formats scripts on disk, keeping each one's encoding and line ends."""

import difflib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.formatter import format_script
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.source import Source, decode
from rulebender.interpreter.output import Output, write_output

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252")


def scripts_in(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the scripts in the folders named. Hidden folders, environments and links are skipped."""
    found: list[Path] = []
    for path in paths:
        if not os.path.isdir(path):
            found.append(path)
            continue
        before = len(found)
        for folder, inner, names in os.walk(path):
            inner[:] = sorted(n for n in inner if n[0] != "." and not Path(folder, n, "pyvenv.cfg").exists())
            scripts = (Path(folder, name) for name in sorted(names) if name.endswith(".rules"))
            found += (script for script in scripts if not script.is_symlink())
        if len(found) == before:
            raise RulesError(f"the folder `{path}` has no .rules file")
    return list(dict.fromkeys(found))


@frozen
class Reformat:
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
        for encoding in _ENCODINGS:
            with suppress(UnicodeError):
                saved = self.content.decode(encoding)
                if decode(saved.encode()) == self.before:
                    mark = "\ufeff" * saved.startswith("\ufeff")
                    text = self.after.replace("\n", "\r\n") if "\r\n" in saved else self.after
                    write_output(self.path.resolve(), (mark + text).encode(encoding), Output.REFORMATTED_SCRIPT)
                    return
        raise RulesError(f"`{self.path}` is in an encoding that could not be kept: save it as UTF-8")
