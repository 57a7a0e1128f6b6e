"""How `--since` knows what is on paper already.

Every export, PDF and folder of images holds a *stamp* for each card: fingerprints of how it looks, and its number of
copies. A stamp is plain text, so it is found again even in a file that a spreadsheet has saved.
"""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program.card_sizes import POKER
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.reading.tables import read_tabs
from rulebender.dsl.source import decode
from rulebender.workbench.cards.output_folder import INDEX

_STAMP = re.compile(r"face:([0-9a-f]{12})x([0-9]{1,10})((?:/[a-z]+:[0-9a-z.]*[0-9a-z])*)")
_LARGEST_FILE = 1_000_000_000


def digest(content: str | bytes) -> str:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:12]


@frozen
class WrittenText:
    """Fingerprints of a card or move that has a written `text`: of its name, that text, and its script."""

    name: str
    text: str
    script: str


@frozen
class Stamp:
    """`face` covers only what the script says, and is all that the oldest stamps have. `look` covers all that shows.

    An export has no `size`, and only a card that was printed with its back has `back`.
    """

    face: str
    copies: int
    look: str = ""
    size: str = ""
    back: str = ""
    texts: tuple[WrittenText, ...] = ()

    def __str__(self) -> str:
        parts = [("look", self.look), ("size", self.size), ("back", self.back)]
        parts += [("text", f"{it.name}.{it.text}.{it.script}") for it in self.texts]
        return f"face:{self.face}x{self.copies}" + "".join(f"/{key}:{value}" for key, value in parts if value)

    def agrees_with(self, other: "Stamp") -> bool:
        """In the size and the back, as far as both know them."""
        pairs = [(self.size, other.size), (self.back, other.back)]
        return all(mine == theirs for mine, theirs in pairs if mine and theirs)


class Stamps:
    """Those of an earlier file."""

    def __init__(self, stamps: Iterable[Stamp] = ()) -> None:
        self.all = list(dict.fromkeys(stamps))
        self._by_look = defaultdict(list)
        self._by_face = defaultdict(list)
        for stamp in self.all:
            if stamp.look:
                self._by_look[stamp.look].append(stamp)
            else:
                self._by_face[stamp.face].append(stamp)

    def like(self, stamp: Stamp, *, or_by_face: bool) -> list[Stamp]:
        """Those of a card that looks the same. A stamp without a look can be compared only by its face."""
        found = self._by_look.get(stamp.look, [])
        if or_by_face:
            found = found + self._by_face.get(stamp.face, [])
        return [other for other in found if other.agrees_with(stamp)]

    def written_texts(self) -> dict[str, WrittenText]:
        return {text.name: text for stamp in self.all for text in stamp.texts}

    def followed_by(self, newer: list[Stamp], replaced: set[Stamp]) -> list[Stamp]:
        """What is on paper once the newer cards are too. A written text is remembered only as it was last."""
        known = {text.name for stamp in newer for text in stamp.texts}
        kept = []
        for stamp in self.all:
            if stamp not in replaced:
                kept.append(evolve(stamp, texts=tuple(text for text in stamp.texts if text.name not in known)))
        return [*newer, *kept]


def read_stamps(path: Path) -> Stamps:
    """From an earlier export, PDF or folder of images."""
    found = _STAMP.findall(_text_of(path / INDEX if os.path.isdir(path) else path))
    if not found:
        raise RulesError(f"`{path}` lists no cards' faces: give a PDF from `print`, or an export from `cards`")
    return Stamps(_stamp(*parts) for parts in found)


def _stamp(face: str, copies: str, rest: str) -> Stamp:
    if not rest:
        return Stamp(face, int(copies), size=str(POKER))  # when stamps had no more than this, there was one size
    pairs = re.findall("/([a-z]+):([^/]+)", rest)
    triples = [value.split(".") for key, value in pairs if key == "text"]
    texts = tuple(WrittenText(*triple) for triple in triples if len(triple) == 3)
    parts = dict(pairs)
    return Stamp(face, int(copies), parts.get("look", ""), parts.get("size", ""), parts.get("back", ""), texts)


def _text_of(path: Path) -> str:
    content = read_file(path, limit=_LARGEST_FILE)
    if content.startswith(b"%PDF"):
        return content.decode("latin-1")
    if not content.startswith(b"PK"):  # as a workbook does, being a zip file
        return decode(content)
    cells: list[str] = []
    for table in read_tabs(str(path), path.name, content, None):
        for row in table.rows.values():
            cells += row
    return "\n".join(cells)
