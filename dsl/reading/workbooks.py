"""The tabs of an xlsx workbook as tables."""

import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from itertools import islice
from typing import Any

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, RulesError
from rulebender.dsl.reading.tables import Table, tidy
from rulebender.dsl.source import Span, printable

UNPACKED_BYTES = 2 * limits.FILE_BYTES
CELLS = 2_000_000
_LAST_ROW = 2**20
_PICTURES = re.compile(r"xl/media/[^/]*\.(png|jpe?g|gif|emf|bmp|tiff?)", re.IGNORECASE)


class _Refused(Exception):
    """What is wrong with the workbook, and a hint."""


def read_workbook(path: str, name: str, content: bytes, where: Span | None) -> list[Table]:
    """Hidden tabs, and those whose names start with `#`, are left out."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of every feature that it would drop on saving
            return _tables(path, name, _unpacked(content))
    except ImportError:
        problem, hint = "needs openpyxl", 'in the Rulebender folder, run `python -m pip install ".[cards]"`'
    except _Refused as refusal:
        problem, hint = refusal.args
    except Exception:  # a damaged workbook can raise nearly anything from within zipfile, XML or openpyxl
        problem, hint = "is damaged, or is not an xlsx workbook", "save it again as xlsx or CSV"
    raise RulesError([Diagnostic(where, f"`{name}` {problem}", hint)])


def _unpacked(content: bytes) -> dict[str, bytes]:
    """Its parts, but for pictures. Nothing else is ever unpacked, so the limit holds whatever the parts refer to."""
    parts, room = {}, UNPACKED_BYTES
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if not _PICTURES.fullmatch(entry.filename):
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError(entry.compress_type)
                with archive.open(entry) as part:
                    parts[entry.filename] = data = part.read(room + 1)
                if (room := room - len(data)) < 0:
                    raise _Refused(f"is over the limit of {UNPACKED_BYTES:,} bytes once unpacked", "")
                if b"<!ENTITY" in data.replace(b"\0", b""):
                    raise ValueError(entry.filename)
    return parts


def _tables(path: str, name: str, parts: dict[str, bytes]) -> list[Table]:
    from openpyxl import load_workbook

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for part, data in parts.items():
            archive.writestr(part, data)

    def tabs(values: bool) -> list[Any]:
        book = load_workbook(packed, read_only=True, data_only=values, keep_links=False)
        return [tab for tab in book.worksheets if tab.sheet_state == "visible" and not tab.title.startswith("#")]

    tables, room = [], CELLS
    for index, tab in enumerate(shown := tabs(True)):
        title = printable(f"[{tab.title}]") if len(shown) > 1 else ""
        tables.append(table := Table(path + title, name + title, {}))
        xml = parts[tab._worksheet_path]
        formulas = tabs(False)[index] if re.search(rb"<(\w+:)?f[ >/]", xml) else None
        room = _merge(table, xml, _read(table, tab, formulas, room))
    return tables


def _spend(room: int, cells: int) -> int:
    if cells > room:
        raise _Refused(f"is over the limit of {CELLS:,} cells", "delete the empty rows and columns")
    return room - cells


def _read(table: Table, tab: Any, formulas: Any, room: int) -> int:
    for sheet in filter(None, (tab, formulas)):
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut rows off
    written = formulas.iter_rows() if formulas else None
    for number, cells in enumerate(islice(tab.iter_rows(), _LAST_ROW), 1):
        room = _spend(room, len(cells))
        typed, texts = next(written) if written else cells, []
        for column, (cell, original) in enumerate(zip(cells, typed, strict=True), 1):
            texts.append(_text(cell.value))
            if original.data_type == "f" and cell.value is None and cell.data_type != "str":
                texts[-1] = _text(original.value) if isinstance(original.value, str) else "="
                table.faults[number, column] = "is a formula with no saved result: open the workbook and save it"
            elif cell.data_type == "e":
                table.faults[number, column] = "is a formula that failed"
            elif isinstance(cell.value, datetime.date | datetime.time | datetime.timedelta):
                table.faults[number, column] = "has been turned into a date: format it as text and type it again"
        if row := tidy(texts):
            table.rows[number] = row
    return room


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    text = "" if value is None else str(value).replace("_x000D_", "").replace("\r", "")
    return unicodedata.normalize("NFC", text)


def _merge(table: Table, xml: bytes, room: int) -> int:
    """A cell merged down several rows holds for each of them."""
    from openpyxl.utils import column_index_from_string

    for letters, top, bottom in re.findall(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):[A-Z]+([0-9]{1,7})"', xml):
        column = column_index_from_string(letters.decode())
        shared = table.rows.get(int(top), [])[column - 1 : column]
        below = range(int(top) + 1, int(bottom) + 1)
        room = _spend(room, len(below) * column)
        for row in filter(None, map(table.rows.get, below)) if shared else ():
            row += [""] * (column - len(row))
            row[column - 1] = shared[0]
    return room
