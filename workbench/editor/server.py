"""The language server. Each open file is checked as part of its game, with every unsaved change laid over the disk."""

import asyncio
from collections import defaultdict
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulebender.dsl.diagnostics import Diagnostic, RulesError
from rulebender.dsl.parsing.formatter import format_script
from rulebender.dsl.program import Declared, Design, Field, Kind, Local, Member, Param, Routine
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source, Span, decode
from rulebender.workbench.editor import lookup
from rulebender.workbench.editor.completion import suggest
from rulebender.workbench.editor.family import Family
from rulebender.workbench.editor.positions import Page
from rulebender.workbench.editor.review import Review, review

_Asking = types.HoverParams | types.DefinitionParams | types.ReferenceParams
_PAUSE = 0.25
_ITEM = types.CompletionItemKind
_ICONS = {Routine: _ITEM.Function, Field: _ITEM.Field, Kind: _ITEM.Class, Member: _ITEM.EnumMember}
_ICONS |= {Local: _ITEM.Variable, Param: _ITEM.Constant, Design: _ITEM.Value, type(None): _ITEM.Keyword}


class Server(LanguageServer):
    """`opened` has the address of each open file by its path, and `reviews` what is known since the last change."""

    def __init__(self) -> None:
        super().__init__("rulebender", "1", text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.opened: dict[str, str] = {}
        self.reviews: dict[str, Review] = {}
        self.marked: set[str] = set()
        self.pending: asyncio.TimerHandle | None = None

    def changed(self) -> None:
        """Checking waits for a pause in the typing."""
        self.reviews.clear()
        if self.pending:
            self.pending.cancel()
        self.pending = asyncio.get_running_loop().call_later(_PAUSE, self.publish)

    def text(self, path: str) -> str:
        return self.workspace.get_text_document(self.opened[path]).source

    def review(self, path: str) -> Review:
        family = Family({opened: decode(self.text(opened).encode("utf-8", "replace")) for opened in self.opened})
        entry = family.game_of(path)
        if entry not in self.reviews:
            files = Files(entry)
            for opened, text in family.unsaved.items():
                files = files.with_text(opened, text)
            self.reviews[entry] = review(files, {}, family, load=False)
        return self.reviews[entry]

    def page(self, path: str, otherwise: str = "") -> Page:
        return Page.of(self.text(path) if path in self.opened else otherwise, self.workspace.position_codec)

    def locate(self, span: Span) -> types.Location:
        source = span.source
        return types.Location(self.uri(source.path), self.page(source.path, source.text).range(span))

    def uri(self, path: str) -> str:
        return self.opened.get(path) or Path(path).absolute().as_uri()

    def named_at(self, at: _Asking) -> tuple[Review, tuple[Span, Declared] | None]:
        found = self.review(path := _path(at.text_document.uri))
        return found, lookup.named_at(found.program, path, len(self.page(path).before(at.position)))

    def publish(self) -> None:
        marks: dict[str, list[types.Diagnostic]] = defaultdict(list)
        for path in [path for path in self.opened if not path.endswith((".csv", ".txt"))]:
            marks.setdefault(self.uri(path), [])
            found = self.review(path)
            for diagnostic in found.diagnostics:
                span = diagnostic.span or Span(Source(found.program.files.entry, "", ""), 0, 0)
                place = self.locate(span)
                if (mark := _mark(diagnostic, place.range)) not in marks[place.uri]:
                    marks[place.uri].append(mark)
        for uri in sorted(self.marked | set(marks)):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, marks.get(uri, [])))
        self.marked = set(marks)


def _path(uri: str) -> str:
    """A buffer that was never saved has no folder, and can import only the bundled games."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path).resolve().as_posix() if path else f"/{uri.replace('/', '_')}/unsaved.rules"


def _mark(diagnostic: Diagnostic, where: types.Range) -> types.Diagnostic:
    severity = types.DiagnosticSeverity.Error if diagnostic.severity == "error" else types.DiagnosticSeverity.Warning
    message = "\n".join(filter(None, (diagnostic.message, diagnostic.hint)))
    return types.Diagnostic(where, message, severity, source="rulebender")


server = Server()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.opened[_path(params.text_document.uri)] = params.text_document.uri
    server.changed()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.opened.pop(_path(params.text_document.uri), None)
    server.changed()


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _typed(params: types.DidChangeTextDocumentParams) -> None:
    server.changed()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    server.changed()


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", '"']))
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    path, end = _path(params.text_document.uri), params.position
    typed, suggestions = suggest(server.review(path).program, path, server.page(path).before(end))
    start = types.Position(end.line, max(0, end.character - server.workspace.position_codec.client_num_units(typed)))
    return [
        types.CompletionItem(
            found.word,
            kind=_ICONS.get(type(found.declared), _ITEM.Value),
            detail=found.detail or None,
            sort_text=f"{rank:06}",
            text_edit=types.TextEdit(types.Range(start, end), _as_written(found.word, found.declared)),
        )
        for rank, found in enumerate(suggestions)
    ]


def _as_written(word: str, declared: Declared | None) -> str:
    return lookup.quoted(word)[1:-1] if isinstance(declared, Design) else word


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    found, named = server.named_at(params)
    if named:
        text = lookup.explain(named[1], found)
    else:
        text = lookup.explain_builtin(
            server.workspace.get_text_document(params.text_document.uri).word_at_position(params.position)
        )
    where = server.locate(named[0]).range if named else None
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text), where) if text else None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    _, named = server.named_at(params)
    span = named and lookup.name_span(named[1])
    return server.locate(span) if span else None


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    found, named = server.named_at(params)
    if not named:
        return []
    declaration = [lookup.name_span(named[1])] * params.context.include_declaration
    uses = (span for span, declared in found.program.references if declared is named[1])
    return [server.locate(span) for span in dict.fromkeys([*declaration, *uses]) if span]


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    """A script with syntax errors is left alone: they are marked already."""
    path = _path(params.text_document.uri)
    typed = server.text(path)
    source = Source(path, Path(path).name, decode(typed.encode("utf-8", "replace")))
    try:
        text = format_script(source)
    except RulesError:
        return None
    ending = "\r\n" if "\r\n" in typed else "\n"
    return [] if text == source.text else [types.TextEdit(server.page(path).whole(), text.replace("\n", ending))]
