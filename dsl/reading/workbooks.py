"""The tabs of an xlsx workbook as tables.

A workbook is a zip of XML, and may come from a stranger. A small one can unpack to gigabytes, or claim a million empty
rows. So it is unpacked here first, within a limit, and openpyxl is given a copy that holds only what was let through.
The cells that it yields are counted too.
"""

import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import error_at
from rulebender.dsl.reading.tables import Table, tidy
from rulebender.dsl.source import Span, printable

UNPACKED_BYTES = 2 * limits.FILE_BYTES
CELLS = 2_000_000
_LAST_ROW = 2**20
_PICTURES = re.compile(r"xl/media/[^/]*\.(png|jpe?g|gif|emf|bmp|tiff?)", re.IGNORECASE)
_FORMULA_TAG = re.compile(rb"<(\w+:)?f[ >/]")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):[A-Z]+([0-9]{1,7})"')


class _Refused(Exception):
    """A workbook that is sound, but too large. `problem` follows the file's name."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.hint = hint


class _CellBudget:
    """Counts the cells of a whole workbook, empty ones included."""

    def __init__(self) -> None:
        self._left = CELLS

    def spend(self, cells: int) -> None:
        if cells > self._left:
            raise _Refused(f"is over the limit of {CELLS:,} cells", "delete the empty rows and columns")
        self._left -= cells


def read_workbook(path: str, name: str, content: bytes, where: Span | None) -> list[Table]:
    """Hidden tabs, and those whose names start with `#`, are left out."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of every feature that it would drop on saving
            return _tables(path, name, _unpack(content))
    except ImportError:
        hint = 'in the Rulebender folder, run `python -m pip install ".[cards]"`'
        raise error_at(where, f"`{name}` needs openpyxl", hint) from None
    except _Refused as refusal:
        raise error_at(where, f"`{name}` {refusal.problem}", refusal.hint) from None
    except Exception:  # a damaged workbook can raise nearly anything from within zipfile, XML or openpyxl
        hint = "save it again as xlsx or CSV"
        raise error_at(where, f"`{name}` is damaged, or is not an xlsx workbook", hint) from None


def _unpack(content: bytes) -> dict[str, bytes]:
    """Its parts, but for pictures. Nothing else is ever unpacked, so the limit holds whatever the parts refer to."""
    parts = {}
    room = UNPACKED_BYTES
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if _PICTURES.fullmatch(entry.filename):
                continue
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError(entry.compress_type)
            with archive.open(entry) as part:
                data = part.read(room + 1)
            if len(data) > room:
                raise _Refused(f"is over the limit of {UNPACKED_BYTES:,} bytes once unpacked")
            # Entities can multiply as they are expanded. Without its zero bytes, UTF-16 shows them too.
            if b"<!ENTITY" in data.replace(b"\0", b""):
                raise ValueError(entry.filename)
            room -= len(data)
            parts[entry.filename] = data
    return parts


def _tables(path: str, name: str, parts: dict[str, bytes]) -> list[Table]:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for part, data in parts.items():
            archive.writestr(part, data)

    tables = []
    budget = _CellBudget()
    tabs = _visible_tabs(packed, data_only=True)
    for index, tab in enumerate(tabs):
        title = printable(f"[{tab.title}]") if len(tabs) > 1 else ""
        table = Table(path + title, name + title, {})
        xml = parts[tab._worksheet_path]
        # openpyxl gives either formulas or their results, so a tab that has any is read twice.
        with_formulas = _visible_tabs(packed, data_only=False)[index] if _FORMULA_TAG.search(xml) else None
        _read_tab(table, tab, with_formulas, budget)
        _spread_merged_cells(table, xml, budget)
        tables.append(table)
    return tables


def _visible_tabs(packed: io.BytesIO, *, data_only: bool) -> list[Any]:
    from openpyxl import load_workbook

    book = load_workbook(packed, read_only=True, data_only=data_only, keep_links=False)
    return [tab for tab in book.worksheets if tab.sheet_state == "visible" and not tab.title.startswith("#")]


def _rows(tab: Any) -> Iterator[Any]:
    tab.reset_dimensions()  # some programs write a wrong size, which would cut rows off
    return islice(tab.iter_rows(), _LAST_ROW)


def _read_tab(table: Table, tab: Any, with_formulas: Any, budget: _CellBudget) -> None:
    rows_as_typed = _rows(with_formulas) if with_formulas else None
    for number, cells in enumerate(_rows(tab), 1):
        budget.spend(len(cells))
        cells_as_typed = next(rows_as_typed) if rows_as_typed else cells
        texts = []
        for column, (cell, as_typed) in enumerate(zip(cells, cells_as_typed, strict=True), 1):
            text, fault = _read_cell(cell, as_typed)
            texts.append(text)
            if fault:
                table.faults[number, column] = fault
        if row := tidy(texts):
            table.rows[number] = row


def _read_cell(cell: Any, as_typed: Any) -> tuple[str, str]:
    """A cell's text, and what is wrong with it, if anything."""
    has_no_result = cell.value is None and cell.data_type != "str"  # a result of "" is saved with that type
    if as_typed.data_type == "f" and has_no_result:
        formula = _text(as_typed.value) if isinstance(as_typed.value, str) else "="
        return formula, "is a formula with no saved result: open the workbook and save it"
    text = _text(cell.value)
    if cell.data_type == "e":
        return text, "is a formula that failed"
    if isinstance(cell.value, datetime.date | datetime.time | datetime.timedelta):
        return text, "has been turned into a date: format it as text and type it again"
    return text, ""


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as a spreadsheet shows
    without_returns = str(value).replace("_x000D_", "").replace("\r", "")
    return unicodedata.normalize("NFC", without_returns)


def _spread_merged_cells(table: Table, xml: bytes, budget: _CellBudget) -> None:
    """A cell merged down several rows holds for each of them."""
    from openpyxl.utils import column_index_from_string

    for letters, top, bottom in _MERGED.findall(xml):
        column = column_index_from_string(letters.decode())
        below = range(int(top) + 1, int(bottom) + 1)
        budget.spend(len(below) * column)
        top_row = table.rows.get(int(top), [])
        if len(top_row) < column:
            continue
        for number in below:
            if row := table.rows.get(number):
                row += [""] * (column - len(row))
                row[column - 1] = top_row[column - 1]
