"""The language server. Each open file is checked as part of its game, with every unsaved change laid over the disk."""

import asyncio
from collections import defaultdict
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity
from rulebender.dsl.parsing.formatter import format_script
from rulebender.dsl.program import Declared, Design, Field, Kind, Local, Member, Param, Routine, quoted
from rulebender.dsl.reading.disk import Stamp, stamp_of
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source, Span, decode
from rulebender.workbench.editor import descriptions, lookup
from rulebender.workbench.editor.completion import suggest
from rulebender.workbench.editor.import_graph import ImportGraph
from rulebender.workbench.editor.positions import Page
from rulebender.workbench.editor.review import Review, review
from rulebender.workbench.editor.watch import WATCHED_SUFFIXES

_Asking = types.HoverParams | types.DefinitionParams | types.ReferenceParams
_PAUSE = 0.25
_SECONDS_BETWEEN_POLLS = 1.0
_ITEM = types.CompletionItemKind
_ICONS: dict[type, types.CompletionItemKind] = {
    Routine: _ITEM.Function,
    Field: _ITEM.Field,
    Kind: _ITEM.Class,
    Member: _ITEM.EnumMember,
    Local: _ITEM.Variable,
    Param: _ITEM.Constant,
    type(None): _ITEM.Keyword,
}


class Server(LanguageServer):
    """`opened` has the address of each open file by its path, and `reviews` what is known since the last change."""

    def __init__(self) -> None:
        super().__init__("rulebender", "1", text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.opened: dict[str, str] = {}
        self.reviews: dict[str, Review] = {}
        self.marked: set[str] = set()
        self.pending: asyncio.TimerHandle | None = None
        self.stamps: dict[str, Stamp] = {}

    def poll(self) -> None:
        """For an editor that does not watch files: looks now and then at those that were checked."""
        if any(stamp_of(path) != stamp for path, stamp in self.stamps.items()):
            self.changed()
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_POLLS, self.poll)

    def changed(self) -> None:
        """Checking waits for a pause in the typing."""
        self.reviews.clear()
        self.stamps.clear()
        if self.pending:
            self.pending.cancel()
        self.pending = asyncio.get_running_loop().call_later(_PAUSE, self.publish)

    def text(self, path: str) -> str:
        return self.workspace.get_text_document(self.opened[path]).source

    def checked_text(self, path: str) -> str:
        """As the checker would read it from disk."""
        return decode(self.text(path).encode("utf-8", "replace"))

    def review(self, path: str) -> Review:
        unsaved = {opened: self.checked_text(opened) for opened in self.opened}
        graph = ImportGraph(unsaved)
        entry = graph.game_of(path)
        if entry not in self.reviews:
            files = Files(entry)
            for opened, text in unsaved.items():
                files = files.with_text(opened, text)
            self.reviews[entry] = review(files, {}, graph, load=False)
            self.stamps |= {read: stamp_of(read) for read in files.contents}
        return self.reviews[entry]

    def page(self, path: str, otherwise: str = "") -> Page:
        return Page.of(self.text(path) if path in self.opened else otherwise, self.workspace.position_codec)

    def locate(self, span: Span) -> types.Location:
        source = span.source
        return types.Location(self.uri(source.path), self.page(source.path, source.text).range(span))

    def uri(self, path: str) -> str:
        return self.opened.get(path) or Path(path).absolute().as_uri()

    def named_at(self, at: _Asking) -> tuple[Review, lookup.Naming | None]:
        path = _path(at.text_document.uri)
        found = self.review(path)
        offset = len(self.page(path).before(at.position))
        return found, lookup.named_at(found.program, path, offset)

    def publish(self) -> None:
        """A file that was marked last time is sent its marks even if it has none, which clears them."""
        marks: dict[str, list[types.Diagnostic]] = defaultdict(list)
        scripts = [path for path in self.opened if not path.endswith((".csv", ".tsv", ".txt"))]
        for path in scripts:
            marks.setdefault(self.uri(path), [])
            found = self.review(path)
            for diagnostic in found.diagnostics:
                span = diagnostic.span or Span(Source(found.program.files.entry, "", ""), 0, 0)
                place = self.locate(span)
                mark = _mark(diagnostic, place.range)
                if mark not in marks[place.uri]:  # two games may share the file
                    marks[place.uri].append(mark)
        for uri in sorted(self.marked | set(marks)):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, marks.get(uri, [])))
        self.marked = set(marks)


def _path(uri: str) -> str:
    """A buffer that was never saved has no folder, and can import only the bundled games."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path).resolve().as_posix() if path else f"/{uri.replace('/', '_')}/unsaved.rules"


def _mark(diagnostic: Diagnostic, where: types.Range) -> types.Diagnostic:
    is_error = diagnostic.severity is Severity.ERROR
    severity = types.DiagnosticSeverity.Error if is_error else types.DiagnosticSeverity.Warning
    message = "\n".join(filter(None, (diagnostic.message, diagnostic.hint)))
    return types.Diagnostic(where, message, severity, source="rulebender")


server = Server()


@server.feature(types.INITIALIZED)
def _watch_files(params: types.InitializedParams) -> None:
    """Sheets and deck lists are saved from other programs, and an editor reports that only if it is asked to."""
    workspace = server.client_capabilities.workspace
    watching = workspace.did_change_watched_files if workspace else None
    if not watching or not watching.dynamic_registration:
        server.poll()
        return
    watchers = [types.FileSystemWatcher(f"**/*{suffix}") for suffix in WATCHED_SUFFIXES]
    options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
    registration = types.Registration("game-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
    server.client_register_capability(types.RegistrationParams([registration]))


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
    path = _path(params.text_document.uri)
    end = params.position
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
    return quoted(word)[1:-1] if isinstance(declared, Design) else word


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    found, named = server.named_at(params)
    if named:
        return _plain_hover(descriptions.explain(named.declared, found), server.locate(named.span).range)
    word = server.workspace.get_text_document(params.text_document.uri).word_at_position(params.position)
    return _plain_hover(descriptions.explain_builtin(word), None)


def _plain_hover(text: str, where: types.Range | None) -> types.Hover | None:
    """Not Markdown, so that a card's text stays text."""
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text), where) if text else None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    _, named = server.named_at(params)
    span = lookup.name_span(named.declared) if named else None
    return server.locate(span) if span else None


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    found, named = server.named_at(params)
    if not named:
        return []
    declaration = [lookup.name_span(named.declared)] if params.context.include_declaration else []
    uses = (span for span, declared in found.program.references if declared is named.declared)
    return [server.locate(span) for span in dict.fromkeys([*declaration, *uses]) if span]


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    """A script with syntax errors is left alone: they are marked already."""
    path = _path(params.text_document.uri)
    typed = server.text(path)
    source = Source(path, Path(path).name, server.checked_text(path))
    try:
        text = format_script(source)
    except RulesError:
        return None
    ending = "\r\n" if "\r\n" in typed else "\n"
    if text == source.text:
        return []
    return [types.TextEdit(server.page(path).whole(), text.replace("\n", ending))]
