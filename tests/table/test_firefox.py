"""The main flow in an ordinary Firefox. Playwright drives only its own build, so this speaks Firefox's Marionette."""

import json
import shutil
import socket
import subprocess
import time

import pytest

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE = 60  # seconds
PREFERENCES = {
    "marionette.port": 0,  # any that is free
    # It can look up no name, and so reaches none of the services that it would otherwise call on.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "fission.autostart": False,  # fewer processes start sooner
    "dom.ipc.processPrelaunch.enabled": False,
    "ui.primaryPointerCapabilities": 6,  # a mouse, which it otherwise lacks with no display
    "ui.prefersReducedMotion": 1,
}

pytestmark = pytest.mark.skipif(not FIREFOX, reason="there is no Firefox on the PATH")


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
    return found


class Marionette:
    """Each message is its length, a colon, and JSON."""

    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()  # a greeting
        self.send("NewSession")

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox stopped"
            length += byte
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def find(self, selector, text=""):
        """Waits for an element with this text, on a page that is not waiting for the server."""
        script = """const [selector, text] = arguments;
            const found = [...document.querySelectorAll(selector)].find((it) => it.innerText.includes(text));
            return document.body.ariaBusy ? null : found;"""
        return eventually(lambda: self.send("ExecuteScript", script=script, args=[selector, text]))

    def click(self, selector, text=""):
        """The pointer moves first, or Marionette would count two quick clicks anywhere as a double one."""
        element = self.find(selector, text)
        steps = [
            {"type": "pointerMove", "origin": element, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


@pytest.fixture
def firefox(tmp_path):
    profile = tmp_path / "profile"
    profile.mkdir()
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    words = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            port = eventually(lambda: port_file.exists() and port_file.read_text(encoding="utf-8"))
            with socket.create_connection(("127.0.0.1", int(port)), timeout=PATIENCE) as connection:
                yield Marionette(connection)
        finally:
            process.kill()


def test_a_game_is_played_explained_and_branched_in_firefox(serve, firefox, duel):
    table = serve(duel)
    firefox.send("Navigate", url=table.links["One screen"])
    firefox.click("#reveal", "Player 1")
    firefox.click('#felt .live[aria-label^="Dart"]')
    for player in ("Player 2", "Player 1", "Player 2"):
        firefox.click("#reveal", player)
        firefox.click("#prompt .option", "Pass")
    firefox.find("#outcome", "It is a draw")

    firefox.send("Navigate", url=table.links["Designer"])
    firefox.click("#log button", "damage is now 2")
    firefox.find("#inspector", "card.damage += amount")
    firefox.click("#earlier")
    firefox.click("#prompt .option", "Play Hemlock")
    firefox.find("#notice", "table.branch-1.jsonl")
    assert table.host.moment.timeline.game.answers == (0, 3, 2, 0)
