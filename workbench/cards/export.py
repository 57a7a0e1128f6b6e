"""Cards as CSV that loads again to the same cards, and as JSON."""

import csv
import io
import re
import textwrap
from collections.abc import Iterator
from functools import partial

from rulebender.dsl.checking.sheet_cells import BRACES, FORMULA
from rulebender.dsl.checking.sheet_rows import KIND_HEADINGS, SCRIPT_HEADINGS
from rulebender.dsl.program import Constant, Design, Field, Program, Template, show, spell
from rulebender.dsl.settings import Settings
from rulebender.dsl.source import Span
from rulebender.workbench.cards.faces import is_part, printed_fields
from rulebender.workbench.cards.selection import Card

_SEEN_BY = {"all": "", "owner": ", private", "nobody": ", hidden"}


def as_json(program: Program, settings: Settings, cards: list[Card]) -> dict[str, object]:
    writer = _Writer(program, settings)
    return {
        "game": program.title,
        "cards": [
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
        ],
    }


def as_csv(program: Program, settings: Settings, cards: list[Card]) -> str:
    """The last two columns are for reading and for `print --since`; their `#` keeps them from being loaded."""
    writer = _Writer(program, settings)
    rows = [writer.cells(card.design) | {"copies": str(card.copies)} for card in cards]
    fields = [name for name in dict.fromkeys(name for row in rows for name in row) if name != "copies"]
    taken = {field.name for kind in program.kinds.values() for field in kind.fields.values()}
    kind, script = (next((n for n in names if n not in taken), names[-1]) for names in (KIND_HEADINGS, SCRIPT_HEADINGS))
    text = io.StringIO()
    out = csv.writer(text, quoting=csv.QUOTE_ALL)  # or a spreadsheet that splits at `;` could find a formula after one
    out.writerow(["name", kind, "copies", *fields, script, "# rules text", "# face"])
    for card, row in zip(cards, rows, strict=True):
        printed = [row.get(name, "") for name in ("copies", *fields)]
        worded = [_guarded(writer.script(card.design)), _guarded("\n".join(card.face.lines()))]
        out.writerow([_guarded(card.design.name), card.design.kind.name, *printed, *worded, card.stamp])
    return text.getvalue()


def _guarded(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


class _Writer:
    """Writes checked designs back as script."""

    def __init__(self, program: Program, settings: Settings) -> None:
        self.program, self.settings = program, settings
        self.is_part = partial(is_part, program)

    def printed(self, design: Design, field: Field) -> Constant:
        """With `--set` applied, but params and `{holes}` left as they were written."""
        return self.settings.printed.get((design, field), design.value(field))

    def values(self, design: Design, fields: list[Field]) -> Iterator[tuple[Field, Constant]]:
        """Without the parts in its lists, which are declared in its script."""
        for field in fields:
            value = self.printed(design, field)
            if isinstance(value, tuple) and any(map(self.is_part, value)):
                if value := tuple(item for item in value if not self.is_part(item)):
                    yield field, value
            else:
                yield field, value

    def cells(self, design: Design) -> dict[str, str]:
        given = [field for field in self.program.kinds["Thing"].fields.values() if self._given(design, field)]
        cells = {}
        for field, value in self.values(design, [*printed_fields(design.kind), *given]):
            defaults = [kind.defaults[field] for kind in design.kind.lineage() if field in kind.defaults]
            if value in ("", (), None) and defaults[:1] == [value]:
                cells[field.name] = ""
            elif isinstance(value, str | Template):
                cells[field.name] = _guarded(_cell_text(value)) or "'"
            else:
                written = self.constant(value)
                cells[field.name] = written[1:-1] if isinstance(value, tuple) and _is_bare(written) else written
        return cells

    def _given(self, design: Design, field: Field) -> bool:
        return field.name != "name" and (field in design.values or (design, field) in self.settings.printed)

    def constant(self, value: Constant) -> str:
        match value:
            case str() | Template():
                return _quoted(value)
            case tuple():
                return f"[{', '.join(map(self.constant, value))}]"
            case Design(name=""):
                own = printed_fields(value.kind.named)
                in_order = list(value.values) == own[: len(value.values)] and all(f.kind is value.kind for f in own)
                given = [
                    f"{'' if in_order else f'{field.name} = '}{self.constant(item)}"
                    for field, item in value.values.items()
                ]
                return f"{value.kind.name}({', '.join(given)})" if given else value.kind.name
            case Design():
                return _quoted(value.name)
        return show(value)

    def script(self, design: Design) -> str:
        """Its `var` fields, code and parts."""
        kind, lines = design.kind, []
        if kind.card:
            for field in kind.fields.values():
                start = f" = {self.constant(kind.defaults[field])}" if field in kind.defaults else ""
                bounds = " in {}..{}".format(*field.bounds) if field.bounds else ""
                lines.append(f"var {field.name}: {spell(field.type)}{start}{bounds}{_SEEN_BY[field.seen_by]}")
            routines = [*kind.implementations.values(), *(hook.routine for hook in kind.hooks)]
            lines += [_as_written(routine.span) for routine in sorted(routines, key=lambda one: one.span.start)]
        for value in design.values.values():
            for part in value if isinstance(value, tuple) else ():
                if isinstance(part, Design) and self.is_part(part):
                    inside = [f"{f.name} = {self.constant(item)}" for f, item in self.values(part, list(part.values))]
                    body = textwrap.indent("\n".join(filter(None, [*inside, self.script(part)])), "    ")
                    lines.append(f"{part.kind.name} {_quoted(part.name)}" + (body and f":\n{body}"))
        return "\n".join(lines)


def _is_bare(written: str) -> bool:
    """Whether a list can go without its brackets: not if that would leave a blank, or what looks like a formula."""
    return bool(re.match(r'\[[\w"]', written))


def _cell_text(value: str | Template) -> str:
    if isinstance(value, str) and not BRACES.search(value):
        return value
    parts = value.parts if isinstance(value, Template) else (value,)
    return "".join(re.sub("([{}])", r"\1\1", part) if isinstance(part, str) else f"{{{part.name}}}" for part in parts)


def _quoted(value: str | Template) -> str:
    parts = value.parts if isinstance(value, Template) else (value,)
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "{": "{{", "}": "}}", "\n": " "})
    return '"' + "".join(p.translate(escapes) if isinstance(p, str) else f"{{{p.name}}}" for p in parts) + '"'


def _as_written(span: Span) -> str:
    """From the margin."""
    line = span.source.line(span.source.locate(span.start)[0]).expandtabs(4)
    margin = len(line) - len(line.lstrip())
    first, *rest = span.text.rstrip().split("\n")
    indented = (re.sub(r"^[ \t]+", lambda indent: indent[0].expandtabs(4)[margin:], line) for line in rest)
    return "\n".join([first, *indented])
