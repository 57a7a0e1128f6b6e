import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack

import pytest
from attrs import frozen

import rulebender

uvicorn = pytest.importorskip("uvicorn")
httpx = pytest.importorskip("httpx")

from rulebender.workbench.table import network, server as routes, startup, table_files  # noqa: E402
from rulebender.workbench.table.host import Host  # noqa: E402
from rulebender.workbench.table.links import links_of  # noqa: E402
from rulebender.workbench.table.server import application  # noqa: E402

DUEL = """
game "Duel" for 2 players:
    for player in players:
        create "Knight" in player.field
        create (if player.seat == 0 then deck_1 else deck_2) in player.hand
        player.bid = random from 1..9
    repeat turns:
        for player in players: turn(player)
    end with time_up

ending time_up says "Time is up"
param turns = 2

kind Card:
    health = 0
    var damage = 0
    ability use(you: Player)

Card "Knight": health = 5
Card "Dart":
    on use: hurt(first(you.next.field), 2)
Card "Banner":
    on use: move self to you.field
    modify health(card) if card.owner is you: add 3
Card "Hemlock": text = "Slipped into the wine."
Card "Decoy"

deck deck_1 of Card = "Dart", "Banner", "Decoy"
deck deck_2 of Card = "Hemlock", 2 of "Decoy"

each player:
    zone hand of Card, private
    zone field of Card, in play
    zone discards of Card
    var bid = 0 in 0..9, private

value health(card: Card) = card.health
value doubled(player: Player) = 770000 + 2 * player.bid
style doubled: shown = true

effect hurt(card: Card, amount: int): card.damage += amount

phase turn(player: Player) says "{player}'s turn":
    player chooses "What now?":
        "Play {card}" for card in player.hand:
            move card to player.discards
            card.use(player)
        "Pass": do nothing
"""


@frozen
class Table:
    """A running server, and a client for each of its links."""

    links: dict[str, str]
    client: httpx.Client
    host: Host | None = None
    process: subprocess.Popen | None = None
    stop: Callable[[], None] | None = None

    def get(self, link, path="table", headers=None, **query):
        return self.client.get(self.links[link] + path, params=query, headers=headers)

    def post(self, link, path, headers=None, **query):
        return self.client.post(self.links[link] + path, params=query, headers=headers)

    def seen(self, link, **query):
        return self.get(link, **query).raise_for_status().json()

    def play(self, *labels):
        for label in labels:
            seen = self.seen("Designer", seat="all")
            (index,) = (option["index"] for option in seen["decision"]["options"] if option["label"] == label)
            self.post("Designer", "answer", turn=seen["turn"], option=index).raise_for_status()

    def after_change(self, stamp):
        for _ in range(200):
            if self.get("Designer", "news", stamp=stamp).json()["stamp"] != stamp:
                return self.seen("Designer", seat="all")
        raise AssertionError("nothing changed")


@pytest.fixture
def duel(script):
    return script(DUEL)


@pytest.fixture(scope="session")
def client():
    with httpx.Client(trust_env=False, timeout=60, verify=False) as made:
        yield made


@pytest.fixture
def serve(tmp_path, client, monkeypatch):
    """Starts a table in this process, on a free port."""
    monkeypatch.setattr(table_files, "user_state_path", lambda name: tmp_path / "state")
    monkeypatch.setattr(routes, "_LONGEST_WAIT", 0.2)  # a server that is stopping waits for each request for news
    with ExitStack() as stack:

        def start(game, players="human", seed=1, params=None, name="table.jsonl", **wishes):
            """With no `name`, the table chooses its own file."""
            wished = startup.Wishes(players, seed, save=name and tmp_path / name, **wishes)
            host = startup.open_table(rulebender.load(game, params), wished)
            running = stack.enter_context(ExitStack())
            listener = running.enter_context(network.listen("127.0.0.1", 0))
            server = uvicorn.Server(uvicorn.Config(application(host), log_config=None, ws="none"))
            thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
            thread.start()
            running.callback(host.files.close)
            running.callback(thread.join, 10)
            running.callback(setattr, server, "should_exit", True)
            site = network.site(listener, "127.0.0.1", ())
            links = {link.name: f"{site}/{link.token}/" for link in links_of(host)}
            return Table(links, client, host, stop=running.close)

        yield start


@pytest.fixture
def command(tmp_path, client):
    """Runs `rulebender serve` as a process of its own."""
    processes = []

    def start(*arguments):
        folders = dict.fromkeys(("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(tmp_path / "state"))
        main = "from rulebender.workbench.cli import main; main()"
        words = [sys.executable, "-c", main, "serve", *map(str, arguments), "--port", "0"]
        process = subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8", env=os.environ | folders)
        processes.append(process)
        links = {}
        while "Designer" not in links:
            line = process.stdout.readline()
            assert line, "the server stopped"
            links |= dict(re.findall(r"^  (\S.*?) +(http://\S+)", line))
        return Table(links, client, process=process)

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("there is no Chromium on the PATH")
    playwright.expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, serve):
    """Opens a link. Any error in the page, or request to another site, fails the test."""
    pages, problems = [], []

    def start(address, width=1000, height=700, before=lambda page: None, **options):
        page = browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce", **options)
        pages.append(page)
        site = address.rsplit("/", 2)[0]
        page.on("pageerror", problems.append)
        page.on("console", lambda said: said.type == "error" and "409" not in said.text and problems.append(said.text))
        page.on("request", lambda sent: site in sent.url or problems.append(sent.url))
        page.add_init_script("localStorage.forced ??= 'no'")
        before(page)
        page.goto(address)
        page.wait_for_selector("#prompt[data-turn]")
        return page

    yield start
    for page in pages:
        page.context.close()
    assert not problems
