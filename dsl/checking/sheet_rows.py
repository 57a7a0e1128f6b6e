"""A spreadsheet's rows as card declarations.

Each row below the headings becomes the `syntax.Card` that a script would have had. Every cell is a source of its own,
so an error points at a row and a column.
"""

import re
from collections.abc import Iterator

from attrs import define

from rulebender.dsl.checking import sheet_cells as cells
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.sheet_headings import Column, Headings, Special, squeezed, title
from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, error_at
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import INT, TEXT, Field, FieldRole, Kind
from rulebender.dsl.reading.encodings import read_text, read_text_in
from rulebender.dsl.reading.tables import Table, is_text, read_table, read_tabs
from rulebender.dsl.source import Source, Span, loosely

# What people put in a column that does not apply to a row's kind.
_NOT_APPLICABLE = (*cells.BLANKS, "0", "0.0", "0,0", "none", "no", "false")
_LOOKS_LIKE_A_SPACE = re.compile("[\n\t\u00a0\u202f]")


def read_sheet(context: Context, node: s.Sheet) -> list[s.Card]:
    """Errors in cells go to the context, all of them. One that stops the whole file being read is raised."""
    files = context.program.files
    where = node.path.span
    path = files.beside(where, node.path.text)
    name = files.name(path)
    kind = context.kind(node.kind) if node.kind else None
    if node.kind and not kind:
        return []
    headings = Headings(context, node, list(_kinds_allowed(context, kind).values()))

    content = files.read(path, where)
    source = _text_of(context, node, path, content) if is_text(content) else None
    tables = [] if source else read_tabs(path, name, content, where)
    for names in headings.for_names():
        if source:
            tables = [read_table(source, names)]
        headed = [(table, row) for table in tables if (row := table.heading_row(names))]
        if headed:
            headings.check_all_are_in(name, [text for table, row in headed for text in table.rows[row]])
            sheets = [_Sheet(context, table, kind, headings, row, names) for table, row in headed]
            if all(row == max(table.rows) for table, row in headed):
                problem = f"`{name}` has headings, but no cards"
                context.program.doubts.append(Diagnostic(where, problem, severity=Severity.WARNING))
            return [card for sheet in sheets for card in sheet.cards()]
    headings.report_none_in(name, tables)
    return []


def _text_of(context: Context, node: s.Sheet, path: str, content: bytes) -> Source:
    name = context.program.files.name(path)
    if node.encoding:
        return read_text_in(path, name, content, node.encoding.text, node.encoding.span)
    decoded = read_text(path, name, content, can_be_stated=True)
    if decoded.doubt:
        context.program.doubts.append(decoded.doubt)
    return decoded.source


def _kinds_allowed(context: Context, kind: Kind | None) -> dict[str, Kind]:
    """The kinds that a row may have."""
    kinds = context.program.kinds.items()
    return {name: other for name, other in kinds if other.has_designs and (not kind or other.is_a(kind))}


@define
class _Row:
    """The cells of a row that hold something. It is not `sound` if some cell could not be read."""

    cells: dict[Column, Span]
    sound: bool


class _Sheet:
    """One table. `kind` is the one that the script names in `cards of Kind from ...`, if it does."""

    def __init__(
        self,
        context: Context,
        table: Table,
        kind: Kind | None,
        headings: Headings,
        heading_row: int,
        names: tuple[str, ...],
    ) -> None:
        self.context = context
        self.table = table
        self.kind = kind
        self.heading_row = heading_row
        self.kinds = _kinds_allowed(context, kind)
        self.kinds_by_loose_name = {squeezed(name): allowed for name, allowed in self.kinds.items()}
        self.fields = headings.fields
        self.columns, self.headings_are_sound = headings.read(table, heading_row, names)

    @property
    def _has_kind_column(self) -> bool:
        return Special.KIND in self.columns.values()

    # ------------------------------------------------------------ rows

    def cards(self) -> Iterator[s.Card]:
        headings = self.table.rows[self.heading_row]
        if not self.kind and not self._has_kind_column:
            where = self.table.span(self.heading_row, 1, headings[0])
            self.context.error(where, "there is no `kind` column", "add one, or write `cards of Kind from ...`")
        for number, texts in self.table.rows.items():
            # Long sheets often repeat their headings.
            if number <= self.heading_row or texts == headings or self._is_remark(texts):
                continue
            if card := self._card(number, self._read_row(number, texts)):
                yield card

    def _is_remark(self, texts: list[str]) -> bool:
        filled = [text for text in texts if text]
        return len(self.columns) > 1 and len(filled) == 1 and filled[0].startswith(("# ", "//"))

    def _read_row(self, number: int, texts: list[str]) -> _Row:
        row = _Row({}, sound=self.headings_are_sound)
        for column_number, text in enumerate(texts, 1):
            column = self.columns.get(column_number)
            if not text or column is Special.IGNORED:
                continue
            cell = self.table.span(number, column_number, text)
            if column is None:
                hint = "give the column a heading; in CSV, put quotes round a cell that holds the separator"
                self.context.error(cell, "this cell is in a column with no heading", hint)
                row.sound = False
            elif fault := self.table.faults.get((number, column_number)):
                self.context.error(cell, f"`{title(column)}` {fault}")
                row.sound = False
            else:
                row.cells[column] = cell
        return row

    def _for_text(self, heading: str, cell: Span) -> Span:
        """Text takes a workbook's number as it is shown. Raises `RulesError` if that is not known."""
        number = self.table.numbers.get((cell.line, cell.column))
        if number and number.shown is None:
            problem = f"`{heading}` holds the number {number.stored}, in a format that cannot be read as text"
            raise error_at(cell, problem, "format the cell as text, and type it as it should be printed")
        return cell

    def _for_value(self, heading: str, cell: Span) -> Span:
        """Any other field takes the number itself. Raises `RulesError` if the cell shows a different one."""
        number = self.table.numbers.get((cell.line, cell.column))
        if not number:
            return cell
        if not number.is_faithful:
            problem = f"`{heading}` holds {number.stored}, but shows {number.shown or 'another number'}"
            raise error_at(cell, problem, "type the whole number that you mean in a plain cell, or use ROUND")
        return self.table.span(cell.line, cell.column, number.stored)

    def _card(self, number: int, row: _Row) -> s.Card | None:
        name_cell = row.cells.get(Special.NAME)
        if not name_cell:
            has_fault = any(faulty_row == number for faulty_row, _ in self.table.faults)
            if row.cells and not has_fault:
                first_cell = next(iter(row.cells.values()))
                self.context.error(first_cell, "this row has no name")
            return None

        try:
            self._for_text("name", name_cell)
        except RulesError as error:
            self.context.problems.found += error.diagnostics
        name = _LOOKS_LIKE_A_SPACE.sub(" ", cells.unguarded(name_cell.text.strip()))
        kind_cell = row.cells.get(Special.KIND)
        kind = self._kind_of(kind_cell, name_cell)
        if not kind:
            self.context.lost.add(name)
            self._check_without_kind(row)
            return None

        members: list[s.Member] = []
        if not row.sound:
            members.append(s.Broken(name_cell))
        for column, cell in row.cells.items():
            if column is Special.SCRIPT:
                members += self._script(kind, cell)
            elif isinstance(column, str):
                members += self._field_of_kind(kind, column, cell)
        kind_name = s.Name(kind_cell or name_cell, kind.name)
        return s.Card(name_cell, kind_name, s.String(name_cell, (name,)), each=(), members=tuple(members))

    def _kind_of(self, cell: Span | None, name_cell: Span) -> Kind | None:
        if not cell:
            if not self.kind and self._has_kind_column:
                self.context.error(name_cell, "this row has no kind", "a row that is only a remark starts with `# `")
            return self.kind
        if kind := self.kinds.get(cell.text) or self.kinds_by_loose_name.get(squeezed(cell.text)):
            return kind
        sort = f"kind of {self.kind.name}" if self.kind else "kind"
        self.context.problems.unknown(cell, f"there is no {sort} named `{cell.text[:80]}`", cell.text, self.kinds)
        return None

    def _check_without_kind(self, row: _Row) -> None:
        """A column that has one type for every kind can be checked even so, which saves the author a second run."""
        for column, cell in row.cells.items():
            if not isinstance(column, str) or self.fields[column].role is not FieldRole.PRINTED:
                continue
            fields = [kind.find(column) for kind in self.kinds.values()]
            types = {field.type for field in fields if field}
            if len(types) == 1:
                self._printed(self.fields[column], cell)

    # ------------------------------------------------------------ cells

    def _script(self, kind: Kind, cell: Span) -> s.Members:
        if loosely(cell.text) in cells.BLANKS:
            return ()
        members, errors = cells.script(kind, cell)
        self.context.problems.found += errors
        return members

    def _field_of_kind(self, kind: Kind, name: str, cell: Span) -> s.Members:
        field = kind.find(name)
        if field and field.role is FieldRole.PRINTED:
            return self._printed(field, cell)
        number = self.table.numbers.get((cell.line, cell.column))
        if loosely(number.stored if number else cell.text) not in _NOT_APPLICABLE:
            self.context.error(cell, f"{kind.name} cards have no printed `{name}`", "leave this cell empty")
        return ()

    def _printed(self, field: Field, cell: Span) -> s.Members:
        try:
            cell = self._for_text(field.name, cell) if field.type is TEXT else self._for_value(field.name, cell)
            # A dash leaves the default, except that it is 0 as a number and itself as text.
            if field.type not in (TEXT, INT) and loosely(cell.text) in cells.BLANKS:
                return ()
            value = cells.value(self.context.program, field.name, field.type, cell)
        except RulesError as error:
            self.context.problems.found += error.diagnostics
            return (s.Broken(cell),)
        return (s.Field(cell, FieldRole.PRINTED, s.Name(cell, field.name), None, value),)
