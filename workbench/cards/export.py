"""Cards as JSON, and as CSV that loads again to the same cards."""

import csv
import io
import re
from collections.abc import Collection, Sequence

from rulebender.dsl.checking.sheet_cells import BRACES, FORMULA
from rulebender.dsl.checking.sheet_headings import KIND_HEADINGS, SCRIPT_HEADINGS
from rulebender.dsl.program import Constant, Design, Field, Program, Template
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording.written_text import with_plurals
from rulebender.workbench.cards.faces import printed_fields
from rulebender.workbench.cards.script_writer import ScriptWriter
from rulebender.workbench.cards.selection import Card

# A list can go without its brackets, unless that would leave a blank, or what looks like a formula.
_LIST_THAT_CAN_BE_BARE = re.compile(r'\[[\w"]')
_EMPTY_TEXT = "'"  # a blank cell would mean the default


def as_json(program: Program, settings: Settings, cards: list[Card]) -> dict[str, object]:
    writer = ScriptWriter(program, settings)
    listed = [
        {
            "name": card.face.name,
            "kind": card.design.kind.name,
            "copies": card.copies,
            "fields": card.face.fields,
            "text": "\n".join(card.face.lines()),
            "script": writer.script(card.design),
            "face": card.stamp,
        }
        for card in cards
    ]
    return {"game": program.title, "cards": listed}


def as_csv(program: Program, settings: Settings, cards: list[Card]) -> str:
    """The last two columns are for reading and for `print --since`; their `#` keeps them from being loaded."""
    writer = ScriptWriter(program, settings)
    rows = [_cells(writer, card.design) for card in cards]
    fields = dict.fromkeys(name for row in rows for name in row if name != "copies")
    taken = {name for kind in program.kinds.values() for name in kind.fields}
    kind_heading = _free_heading(KIND_HEADINGS, taken)
    script_heading = _free_heading(SCRIPT_HEADINGS, taken)
    text = io.StringIO()
    out = csv.writer(text, quoting=csv.QUOTE_ALL)  # or a spreadsheet that splits at `;` could find a formula after one
    out.writerow(["name", kind_heading, "copies", *fields, script_heading, "# rules text", "# face"])
    for card, row in zip(cards, rows, strict=True):
        name = _as_text(card.design.name)
        printed = [row.get(field, "") for field in fields]
        script = _as_text(writer.script(card.design))
        wording = _as_text("\n".join(card.face.lines()))
        out.writerow([name, card.design.kind.name, card.copies, *printed, script, wording, card.stamp])
    return text.getvalue()


def _free_heading(headings: Sequence[str], taken: Collection[str]) -> str:
    """The first that is not also the name of a field."""
    return next((heading for heading in headings if heading not in taken), headings[-1])


def _as_text(text: str) -> str:
    """So that a spreadsheet does not run it."""
    return f"'{text}" if FORMULA.match(text) else text


def _cells(writer: ScriptWriter, design: Design) -> dict[str, str]:
    """The fields that every thing has, such as `text`, get a column only if some card gives them."""
    common = writer.program.kinds["Thing"].fields.values()
    given = [field for field in common if field.name != "name" and writer.is_given(design, field)]
    values = writer.values(design, [*printed_fields(design.kind), *given])
    return {field.name: _cell(writer, design, field, value) for field, value in values.items()}


def _cell(writer: ScriptWriter, design: Design, field: Field, value: Constant) -> str:
    defaults = [kind.defaults[field] for kind in design.kind.lineage() if field in kind.defaults]
    is_the_default = bool(defaults) and defaults[0] == value
    if is_the_default and value in ("", (), None):
        return ""
    if isinstance(value, str) and field.name == "text" and not design.span.source.cell:
        value = with_plurals(value)  # as it is printed, since a cell with no gap stays as typed
    if isinstance(value, str | Template):
        return _as_text(_text_in_a_cell(value)) or _EMPTY_TEXT
    written = writer.constant(value)
    if isinstance(value, tuple) and _LIST_THAT_CAN_BE_BARE.match(written):
        return written[1:-1]
    return written


def _text_in_a_cell(value: str | Template) -> str:
    """Braces are doubled only where a sheet's reader would otherwise take them for a gap."""
    if isinstance(value, str) and not BRACES.search(value):
        return value
    text = ""
    for part in value.parts if isinstance(value, Template) else (value,):
        text += re.sub("([{}])", r"\1\1", part) if isinstance(part, str) else f"{{{part.name}}}"
    return text
