"""The table behind nginx, set up as the manual says."""

import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

NGINX = shutil.which("nginx", path=os.environ.get("PATH", "") + os.pathsep + "/usr/sbin")
MANUAL = Path(__file__).resolve().parents[2] / "docs" / "table.md"
SETTINGS = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:%d;
        %s
    }
}
"""

pytestmark = pytest.mark.skipif(not NGINX, reason="there is no nginx on the PATH")


@pytest.fixture
def proxied(tmp_path):
    """Starts nginx in front of a table, and gives the address of one of its links there."""
    processes = []

    def start(link):
        table = urlsplit(link)
        (location,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        folder = tmp_path / "nginx"
        folder.mkdir()
        settings = SETTINGS % (port, location.replace("127.0.0.1:8741", table.netloc))
        (folder / "nginx.conf").write_text(settings, encoding="utf-8")
        process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        processes.append(process)
        while not (folder / "nginx.pid").exists():  # it is written once the port is open
            assert process.poll() is None, "nginx stopped"
            time.sleep(0.02)
        return f"http://127.0.0.1:{port}/games{table.path}"

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_game_is_played_through_a_proxy_under_a_path(serve, proxied, visit, duel):
    table = serve(duel)
    link = proxied(table.links["Player 1"])
    page = visit(link)
    page.locator("#prompt").get_by_role("button", name="Play Dart").click()
    expect(page.locator("#log")).to_contain_text("damage is now 2")
    table.play("Play Hemlock")
    expect(page.locator("#log")).to_contain_text("Hemlock")

    assert table.client.get(link.rstrip("/"), follow_redirects=True).url == link
    assert table.client.get(f"{link}table", headers={"Origin": "http://other.example"}).status_code == 403
