"""A table's rows as card declarations."""

from collections.abc import Iterator

from rulebender.dsl.checking import sheet_cells as cells
from rulebender.dsl.checking.scope import Context
from rulebender.dsl.diagnostics import RulesError, did_you_mean, either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import INT, TEXT, Field, Kind
from rulebender.dsl.reading.tables import NAME_HEADINGS, Table, as_name, read_tables
from rulebender.dsl.source import Span, loosely

# The columns that are not fields. A game's own field of one of these names comes first, and leaves the others.
KIND_HEADINGS = ("kind", "type", "card_kind")
SCRIPT_HEADINGS = ("script", "effect", "card_script")
_NAME, _KIND, _SCRIPT = "<name>", "<kind>", "<script>"
_ZERO = ("0", "0.0", "0,0", "none", "no", "false")


def read_sheet(context: Context, node: s.Sheet) -> list[s.Card]:
    """Errors in cells go to the context, all of them. One that stops the whole file being read is raised."""
    files, where = context.program.files, node.path.span
    path = files.beside(where, node.path.text)
    kind = context.kind(node.kind) if node.kind else None
    if node.kind and not kind:
        return []
    tables = read_tables(path, files.name(path), files.read(path, where), where)
    headed = [(table, row) for table in tables if (row := table.heading_row())]
    if not headed:
        _no_headings(context, where, files.name(path), tables)
    return [card for table, row in headed for card in _Sheet(context, table, kind, row).cards()]


def _no_headings(context: Context, where: Span, name: str, tables: list[Table]) -> None:
    for table in tables:
        for number, row in list(table.rows.items())[:10]:
            for column, cell in enumerate(row, 1):
                if hint := len(row) > 1 and did_you_mean(cell, ["name"]):
                    context.error(table.span(number, column, cell), "there is no column of names", hint)
                    return
    problem = "has no column headed `name`" if any(table.rows for table in tables) else "is empty"
    context.error(where, f"`{name}` {problem}", "a row of headings comes first, such as name, kind, cost")


class _Sheet:
    def __init__(self, context: Context, table: Table, kind: Kind | None, heading_row: int) -> None:
        self.context, self.table, self.kind, self.heading_row = context, table, kind, heading_row
        self.kinds = {
            name: other
            for name, other in context.program.kinds.items()
            if other.root.name not in ("Thing", "Game", "Player", "Cell") and (not kind or other.is_a(kind))
        }
        self.loose_kinds = {_squeezed(name): other for name, other in self.kinds.items()}
        self.fields = {field.name: field for other in self.kinds.values() for field in other.all_fields()}
        self.printed = [
            field.name for other in self.kinds.values() for field in other.all_fields() if field.role == "printed"
        ]
        self.columns: dict[int, str] = {}
        self.sound = True
        for column, heading in enumerate(table.rows[heading_row], 1):
            if heading:
                self.columns[column] = self.meaning(table.span(heading_row, column, heading))

    def meaning(self, span: Span) -> str:
        """A field's name or a special column; nothing for a column that is not read."""
        word = as_name(span.text)
        if word.startswith("#"):
            return ""
        near = (name for name in self.printed if _squeezed(name) == _squeezed(word))
        found = _NAME if word in NAME_HEADINGS else span.text if span.text in self.printed else next(near, "")
        found = found or (_KIND if word in KIND_HEADINGS else _SCRIPT if word in SCRIPT_HEADINGS else "")
        if found and found not in self.columns.values():
            return found
        known = list(dict.fromkeys(["name", "kind", *self.printed, "script"]))
        if found:
            self.context.error(span, f"there are two columns for `{found.strip('<>')}`")
        elif word in self.fields:
            self.context.error(span, f"`{word}` changes in play, and is not printed", f"use {either(known[:30])}")
        else:
            hint = did_you_mean(word, known) or f"use {either(known[:30])}; or put `#` before a column of notes"
            self.context.error(span, f"there is no column `{span.text.strip()[:80]}`", hint)
        self.sound = False
        return ""

    def cards(self) -> Iterator[s.Card]:
        headings = self.table.rows[self.heading_row]
        if not self.kind and _KIND not in self.columns.values():
            where = self.table.span(self.heading_row, 1, headings[0])
            self.context.error(where, "there is no `kind` column", "add one, or write `cards of Kind from ...`")
        for number, row in self.table.rows.items():
            filled = [cell for cell in row if cell]
            remark = len(filled) == 1 < len(self.columns) and filled[0].startswith(("# ", "//"))
            if number > self.heading_row and row != headings and not remark and (card := self.card(number, row)):
                yield card

    def spans(self, number: int, row: list[str]) -> tuple[dict[str, Span], bool]:
        """The cells that hold something, by their column's meaning, and whether all could be read."""
        spans, sound = {}, self.sound
        for column, cell in enumerate(row, 1):
            if not cell or self.columns.get(column) == "":
                continue
            span = self.table.span(number, column, cell)
            if column not in self.columns:
                hint = "give the column a heading; in CSV, put quotes round a cell that holds the separator"
                self.context.error(span, "this cell is in a column with no heading", hint)
                sound = False
            elif fault := self.table.faults.get((number, column)):
                self.context.error(span, f"`{self.columns[column].strip('<>')}` {fault}")
                sound = False
            else:
                spans[self.columns[column]] = span
        return spans, sound

    def card(self, number: int, row: list[str]) -> s.Card | None:
        spans, sound = self.spans(number, row)
        if _NAME not in spans:
            if spans and not any(place[0] == number for place in self.table.faults):
                self.context.error(next(iter(spans.values())), "this row has no name")
            return None
        named = spans.pop(_NAME)
        name = " ".join(cells.unguarded(named.text.strip()).split("\n"))
        kind_span = spans.pop(_KIND, None)
        if not (kind := self.kind_of(kind_span, named)):
            self.context.lost.add(name)
            for word, span in spans.items():
                if word != _SCRIPT and self.fields[word].role == "printed" and self.is_plain(word):
                    self.field(self.fields[word], span)
            return None
        members: list[s.Node] = [] if sound else [s.Broken(named)]
        for word, span in spans.items():
            members += self.members(kind, word, span)
        return s.Card(named, s.Name(kind_span or named, kind.name), s.String(named, (name,)), (), tuple(members))

    def is_plain(self, word: str) -> bool:
        """Whether a column has one type for every kind, so that it can be checked in a row of unknown kind."""
        return len({field.type for kind in self.kinds.values() if (field := kind.find(word))}) == 1

    def kind_of(self, span: Span | None, named: Span) -> Kind | None:
        if not span:
            if not self.kind and _KIND in self.columns.values():
                self.context.error(named, "this row has no kind", "a row that is only a remark starts with `# `")
            return self.kind
        if kind := self.kinds.get(span.text) or self.loose_kinds.get(_squeezed(span.text)):
            return kind
        among = f"of {self.kind.name} " if self.kind else ""
        self.context.problems.unknown(span, f"there is no kind {among}named `{span.text[:80]}`", span.text, self.kinds)
        return None

    def members(self, kind: Kind, word: str, span: Span) -> s.Block:
        typed = loosely(span.text)
        if word == _SCRIPT:
            members, errors = cells.script(kind, span) if typed not in cells.BLANKS else ((), ())
            self.context.problems.found += errors
            return members
        if (field := kind.find(word)) and field.role == "printed":
            return self.field(field, span)
        if typed not in cells.BLANKS and typed not in _ZERO:
            self.context.error(span, f"{kind.name} cards have no printed `{word}`", "leave this cell empty")
        return ()

    def field(self, field: Field, span: Span) -> s.Block:
        if field.type not in (TEXT, INT) and loosely(span.text) in cells.BLANKS:
            return ()
        try:
            value = cells.value(self.context.program, field.name, field.type, span)
        except RulesError as error:
            self.context.problems.found += error.diagnostics
            return (s.Broken(span),)
        return (s.Field(span, "printed", s.Name(span, field.name), None, value),)


def _squeezed(typed: str) -> str:
    return as_name(typed).replace("_", "")
