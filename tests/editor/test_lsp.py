"""The server is a process of its own, and pygls's client talks to it over standard input and output."""

import asyncio
import sys
from contextlib import closing

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

GAME = """import "cards/set.rules"

game "G" for 2 players:
    create every printed Card in first(players).hand
    for card in first(players).hand: card.use(first(players).foe)
    end with finished

enum Element: fire, water

kind Card:
    element: Element = none
    ability use(you: Player)

each player:
    zone hand of Card, in play
    var coins = 0

value foe(you: Player) = you.next

# The only source of money.
effect gain(player: Player, amount: int) says "{player} gains {amount} coin(s)":
    player.coins += amount
"""
CARDS = 'Card "Purse":\n    on use: gain(you, 2)\n'


class Editor:
    def __init__(self, folder, watches=True):
        self.watches = watches
        (folder / "cards").mkdir(parents=True)
        self.game, self.cards = folder / "game.rules", folder / "cards" / "set.rules"
        self.game.write_text(GAME, encoding="utf-8")
        self.cards.write_text(CARDS, encoding="utf-8")
        self.document = types.TextDocumentIdentifier(self.cards.as_uri())
        self.loop, self.marks, self.version = asyncio.new_event_loop(), {}, 0
        self.wait(self.start())

    async def start(self):
        self.client, self.published = LanguageClient("test", "1"), asyncio.Event()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def note(params):
            self.marks[params.uri] = list(params.diagnostics)
            self.published.set()

        self.client.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: print(params.message))

        @self.client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def register(params):
            self.registered += params.registrations

        self.registered = []
        watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=self.watches)
        able = types.ClientCapabilities(types.WorkspaceClientCapabilities(did_change_watched_files=watching))
        await self.client.start_io(sys.executable, "-c", "from rulebender.workbench.cli import main; main()", "lsp")
        await self.client.initialize_async(types.InitializeParams(able))
        self.client.initialized(types.InitializedParams())
        item = types.TextDocumentItem(self.document.uri, "rulebender", 0, CARDS)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    async def stop(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def close(self):
        self.wait(self.stop())
        self.loop.close()

    def wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 30))

    async def type(self, text):
        """Replace the unsaved text, and give the position of its `|`."""
        self.version += 1
        self.published.clear()
        document = types.VersionedTextDocumentIdentifier(self.version, self.document.uri)
        change = types.TextDocumentContentChangeWholeDocument(text.replace("|", ""))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        before = text.partition("|")[0].split("\n")
        return types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)

    def ask(self, method, params, text, **more):
        async def asking():
            position = await self.type(text)
            place = {"position": position} if "|" in text else {}
            request = getattr(self.client, f"text_document_{method}_async")
            return await request(params(text_document=self.document, **place, **more))

        return self.wait(asking())

    def diagnostics(self, text):
        async def settled():
            # An answer proves that all that was published before the change has arrived.
            await self.client.text_document_hover_async(types.HoverParams(self.document, await self.type(text)))
            await self.type(text)
            await self.published.wait()
            await self.client.text_document_hover_async(types.HoverParams(self.document, types.Position(0, 0)))

        self.wait(settled())
        return self.marks[self.document.uri]


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with closing(Editor(tmp_path_factory.mktemp("lsp").resolve() / "my games é")) as editor:
        yield editor


def test_errors_come_and_go_in_a_file_that_its_game_imports(editor):
    (mark,) = editor.diagnostics(CARDS.replace("gain", "gian"))
    assert mark.message == "there is no effect or value named `gian`\ndid you mean `gain`?"
    assert (mark.severity, str(mark.range)) == (types.DiagnosticSeverity.Error, "1:12-1:16")
    assert [mark.severity for mark in editor.diagnostics(CARDS + "param idle = 1\n")] == [2]
    assert editor.diagnostics(CARDS) == []
    assert editor.cards.read_text(encoding="utf-8") == CARDS


def test_a_change_is_marked_in_the_other_file_that_it_breaks(editor):
    editor.diagnostics(CARDS + "effect gain: do nothing\n")
    assert "already declared" in str(editor.marks[editor.game.as_uri()])
    editor.diagnostics(CARDS)
    assert editor.marks[editor.game.as_uri()] == []


def test_columns_count_as_the_editor_does(editor):
    (mark,) = editor.diagnostics('# one\r\nCard "\U0001f525e\u0301": on use: gian(you, 2)\r\n')
    assert str(mark.range) == "1:21-1:25"


@pytest.mark.parametrize(
    ("line", "wanted", "unwanted"),
    [
        ("on use: ga|", ["gain", "you", "count", "shuffle"], []),
        ("on use: gain(foe.|", ["hand", "coins", "foe", "next"], ["element", "gain"]),
        ("on use: gain(you, self.owner.co|", ["coins"], ["element"]),
        ("on use:\n        for card in you.hand:\n            card.|", ["element", "use"], ["coins"]),
        ("|", ["element", "after"], ["gain"]),
        ("element = |", ["fire", "water"], ["gain"]),
        ("on |", ["use"], ["gain"]),
        ("after |", ["gain"], ["foe"]),
        ("modify |", ["foe"], ["gain"]),
        ('copies = 1\nvalue v = the "Pu|"', ["Purse"], ["gain"]),
        ("# ga|", [], ["gain"]),
    ],
)
def test_completion(editor, line, wanted, unwanted):
    items = editor.ask("completion", types.CompletionParams, f'Card "Purse":\n    {line}\n')
    labels = {item.label for item in items or ()}
    assert (set(wanted) - labels, labels & set(unwanted)) == (set(), set())


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("Pu|rse", "2 coins"),
        ("ga|in", "effect gain(player: Player, amount: int)"),
        ("ga|in", "The only source of money."),
        ("y|ou", "you: Player"),
    ],
)
def test_hover(editor, place, words):
    hover = editor.ask("hover", types.HoverParams, CARDS.replace(place.replace("|", ""), place))
    assert words in hover.contents.value


def test_definition_and_references(editor):
    text = CARDS.replace("gain", "g|ain")
    found = editor.ask("definition", types.DefinitionParams, text)
    assert (found.uri, str(found.range)) == (editor.game.as_uri(), "20:7-20:11")
    uses = editor.ask("references", types.ReferenceParams, text, context=types.ReferenceContext(False))
    assert [(use.uri, str(use.range)) for use in uses] == [(editor.document.uri, "1:12-1:16")]
    assert editor.ask("definition", types.DefinitionParams, f"{CARDS}\n|\n") is None


def test_the_names_of_a_test_are_known_inside_its_loops(editor):
    loop = f'{CARDS}test "T":\n    var asks = 0\n    for seat in players:\n        expect seat is not asked\n'
    found = editor.ask("definition", types.DefinitionParams, loop + '        answer "Pay {se|at}"\n')
    assert str(found.range) == "4:8-4:12"
    items = editor.ask("completion", types.CompletionParams, loop + "        expect seat.|\n")
    assert "coins" in str(items) and "element" not in str(items)
    assert "int" in str(editor.ask("hover", types.HoverParams, loop + "        as|ks += 1\n"))


def test_formatting(editor):
    def edits(text):
        return editor.ask("formatting", types.DocumentFormattingParams, text, options=types.FormattingOptions(4, True))

    (edit,) = edits('Card "Purse" :\n\ton use:gain(you,2)')
    assert (edit.new_text, str(edit.range)) == (CARDS, "0:0-1:19")
    assert not edits(CARDS)
    assert not edits("Card (")


@pytest.mark.slow
@pytest.mark.parametrize("watches", [True, False])
def test_a_sheet_that_another_program_saves_is_checked_again(tmp_path, watches):
    with closing(Editor(tmp_path.resolve(), watches)) as editor:
        sheet = editor.cards.with_name("more.csv")
        sheet.write_text("kind,name,element\nCard,Ember,fier\n", encoding="utf-8")
        editor.diagnostics(CARDS + 'cards from "more.csv"\n')
        assert "fier" in str(editor.marks[sheet.as_uri()])
        watched = [watcher for it in editor.registered for watcher in it.register_options["watchers"]]
        assert ({"globPattern": "**/*.csv"} in watched) == watches

        async def save():
            sheet.write_text("kind,name,element\nCard,Ember,water\n", encoding="utf-8")
            if watches:
                changes = [types.FileEvent(sheet.as_uri(), types.FileChangeType.Changed)]
                editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(changes))
            while editor.marks[sheet.as_uri()]:
                await asyncio.sleep(0.05)

        editor.wait(save())
