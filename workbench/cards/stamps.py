"""How `--since` knows what is on paper already.

Every export and PDF holds a *stamp* for each card: a fingerprint of its face, and its number of copies. A stamp is
plain text, so it is found again even in a file that a spreadsheet has saved.
"""

import re
from pathlib import Path

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.reading.tables import read_tabs
from rulebender.dsl.source import decode

_STAMP = re.compile(r"face:([0-9a-f]{12})x([0-9]{1,10})")
_LARGEST_FILE = 1_000_000_000


def stamp(fingerprint: str, copies: int) -> str:
    return f"face:{fingerprint}x{copies}"


def read_stamps(path: Path) -> dict[str, int]:
    """The copies of each face that an earlier export or PDF holds, by fingerprint."""
    stamps = _STAMP.findall(_text_of(path))
    if not stamps:
        raise RulesError(f"`{path}` lists no cards' faces: give a PDF from `print`, or an export from `cards`")
    return {fingerprint: int(copies) for fingerprint, copies in stamps}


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
