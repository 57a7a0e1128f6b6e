"""The tabs of an xlsx workbook as tables.

A workbook is a zip of XML. Its few parts that hold cells are read here directly. openpyxl takes several times as long,
loads numpy if it is there, and needs two passes to tell a formula from its result.

A workbook may come from a stranger, and a small one can unpack to gigabytes, or claim a million empty rows. So what is
unpacked is counted, and so are the cells.
"""

import io
import math
import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import error_at
from rulebender.dsl.reading import number_formats
from rulebender.dsl.reading.tables import ERROR_VALUE, FAILED_FORMULA, Table, tidy
from rulebender.dsl.source import Span, printable

UNPACKED_BYTES = 2 * limits.FILE_BYTES
CELLS = 2_000_000
_LETTERS_COUNTED_AS_A_CELL = 50  # one long text can be shared by any number of cells
_CELL_NAME = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


class _Refused(Exception):
    """A workbook that is sound, but too large. `problem` follows the file's name."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.hint = hint


def read_workbook(path: str, name: str, content: bytes, where: Span | None) -> list[Table]:
    """Hidden tabs, and those whose names start with `#`, are left out."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _Workbook(_Package(archive)).tables(path, name)
    except _Refused as refusal:
        raise error_at(where, f"`{name}` {refusal.problem}", refusal.hint) from None
    except Exception:  # a damaged workbook can raise nearly anything from within zipfile or the XML parser
        hint = "save it again as xlsx or CSV"
        raise error_at(where, f"`{name}` is damaged, or is not an xlsx workbook", hint) from None


class _Package:
    """The zip file. Its parts name one another through links, which are kept in parts of their own."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in archive.infolist()}
        self._room = UNPACKED_BYTES

    def elements(self, part: str, *tags: str) -> Iterator[Element]:
        """Those with these tags, each emptied once it has been used. Tags lose their namespaces, which vary."""
        for _, element in ElementTree.iterparse(io.BytesIO(self._unpack(part))):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag in tags:
                yield element
                element.clear()

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The sort and the path of each part that this one refers to, by the link's id."""
        folder, name = posixpath.split(part)
        links = {}
        for link in self.elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"):
            path = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            links[link.attrib["Id"]] = posixpath.basename(link.attrib["Type"]), path
        return links

    def _unpack(self, part: str) -> bytes:
        entry = self._entries[part.lower()]
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(entry.compress_type)
        with self._archive.open(entry) as file:
            data = file.read(self._room + 1)
        if len(data) > self._room:
            raise _Refused(f"is over the limit of {UNPACKED_BYTES:,} bytes once unpacked")
        # Entities can multiply as they are expanded. Without its zero bytes, UTF-16 shows them too.
        if b"<!ENTITY" in data.replace(b"\0", b""):
            raise ValueError(part)
        self._room -= len(data)
        return data


class _Workbook:
    def __init__(self, package: _Package) -> None:
        self._package = package
        self._cells_left = CELLS
        self._shared_texts: list[str] = []
        self._format_of_style: list[str] = []
        self._tabs: dict[str, str] = {}  # the part that holds each, by its title
        self._awaits_calculation = False

        book = dict(package.links("").values())["officeDocument"]
        links = package.links(book)
        for sort, part in links.values():
            if sort == "sharedStrings":
                self._shared_texts = [_text_in(item) for item in package.elements(part, "si")]
            elif sort == "styles":
                self._read_styles(part)
        for element in package.elements(book, "sheet", "calcPr"):
            if element.tag == "calcPr":
                self._awaits_calculation = element.get("fullCalcOnLoad") in ("1", "true")
            else:
                self._note_tab(element, links)

    def _read_styles(self, part: str) -> None:
        codes = dict(number_formats.BUILT_IN)
        for group in self._package.elements(part, "numFmts", "cellXfs"):
            if group.tag == "numFmts":
                codes |= {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in group}
            else:
                numbers = [int(style.get("numFmtId", 0)) for style in group]
                self._format_of_style = [codes.get(number, number_formats.GENERAL) for number in numbers]

    def _note_tab(self, tab: Element, links: dict[str, tuple[str, str]]) -> None:
        title = tab.attrib["name"]
        link = next((value for key, value in tab.items() if key.endswith("}id")), None)
        if link and tab.get("state", "visible") == "visible" and not title.startswith("#"):
            sort, part = links[link]
            if sort == "worksheet":
                self._tabs[title] = part

    def _spend(self, cells: int) -> None:
        self._cells_left -= cells
        if self._cells_left < 0:
            raise _Refused(f"is over the limit of {CELLS:,} cells", "delete the empty rows and columns")

    # ------------------------------------------------------------ cells

    def tables(self, path: str, name: str) -> list[Table]:
        tables = []
        for title, part in self._tabs.items():
            suffix = printable(f"[{title}]") if len(self._tabs) > 1 else ""
            table = Table(path + suffix, name + suffix, {})
            number = 0
            for element in self._package.elements(part, "row", "mergeCell"):
                if element.tag == "row":
                    number = int(element.get("r", number + 1))
                    self._read_row(table, number, element)
                else:
                    self._spread_merged_cell(table, element.attrib["ref"])
            tables.append(table)
        return tables

    def _read_row(self, table: Table, number: int, row: Element) -> None:
        texts: dict[int, str] = {}
        column = 0
        for cell in row.iterfind("c"):
            name = cell.get("r")
            column = _place_of(name)[1] if name else column + 1
            if len(cell):  # most empty cells are there only for their colour or borders
                texts[column] = self._read_cell(table, (number, column), cell)
                self._spend(len(texts[column]) // _LETTERS_COUNTED_AS_A_CELL)
        width = max(texts, default=0)
        self._spend(width)
        if tidied := tidy(texts.get(column, "") for column in range(1, width + 1)):
            table.rows[number] = tidied

    def _read_cell(self, table: Table, place: tuple[int, int], cell: Element) -> str:
        """Its text as shown. What else there is to know of it goes into the table."""
        sort = cell.get("t", "n")
        saved = cell.findtext("v")
        formula = cell.findtext("f")
        if formula is not None and self._was_never_calculated(sort, saved):
            table.faults[place] = "is a formula with no saved result: open the workbook, recalculate it and save it"
            return f"={formula}"
        code = self._format_of(cell)
        if sort == "inlineStr":
            saved = "".join(map(_text_in, cell.iterfind("is")))
        if not saved:
            return ""
        if sort in ("s", "str", "inlineStr"):
            text = _unescaped(self._shared_texts[int(saved)] if sort == "s" else saved)
            if ERROR_VALUE.match(text):  # pasted as a value, or brought in from a text file
                table.faults[place] = FAILED_FORMULA
            return number_formats.formatted_text(text, code)
        if sort == "b":
            return "TRUE" if saved in ("1", "true") else "FALSE"
        if sort == "e" or (sort == "n" and not math.isfinite(float(saved))):
            table.faults[place] = FAILED_FORMULA
            return saved
        if sort == "d" or number_formats.is_date(code):
            table.faults[place] = "has been turned into a date: format it as text and type it again"
            return saved
        if code == number_formats.GENERAL and saved.isdigit():
            return saved
        number = table.numbers[place] = number_formats.formatted(float(saved), code)
        return number.shown or number.stored

    def _was_never_calculated(self, sort: str, saved: str | None) -> bool:
        """Programs that write formulas but cannot work them out save nothing, or a 0 and a request to calculate."""
        if not saved:
            return sort != "str"  # a result of "" is saved with that type
        return self._awaits_calculation and saved == "0" and sort == "n"

    def _format_of(self, cell: Element) -> str:
        style = int(cell.get("s") or 0)
        return self._format_of_style[style] if style < len(self._format_of_style) else number_formats.GENERAL

    def _spread_merged_cell(self, table: Table, area: str) -> None:
        """A cell merged down several rows holds for each of them."""
        first, _, last = area.partition(":")
        top, column = _place_of(first)
        below = range(top + 1, _place_of(last or first)[0] + 1)
        self._spend(len(below) * column)
        top_row = table.rows.get(top, [])
        if len(top_row) < column:
            return
        for number in below:
            if row := table.rows.get(number):
                row += [""] * (column - len(row))
                row[column - 1] = top_row[column - 1]
                table.copy_notes((top, column), (number, column))


def _place_of(cell_name: str) -> tuple[int, int]:
    """`B7` is row 7, column 2."""
    match = _CELL_NAME.fullmatch(cell_name)
    if not match:
        raise ValueError(cell_name)
    return int(match[2]), _column_number(match[1])


@cache
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def _text_in(item: Element) -> str:
    """Plain, or in runs that each have a style. A guide to its pronunciation is left out."""
    pieces = item.findall("t") + item.findall("r/t")
    return "".join(piece.text or "" for piece in pieces)


def _unescaped(saved: str) -> str:
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), saved)
    return unicodedata.normalize("NFC", text.replace("\r", ""))
