import inspect
import json
import re
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import rulebender
from rulebender.dsl.diagnostics import RulesError
from rulebender.workbench.cli import build

SCRIPT = "<script>alert(1)</script>"
QUESTIONS = {
    "simulate": ["--matchups"],
    "compare": ["--with", f"{SCRIPT}.power=6"],
    "sweep": ["--vary", f"{SCRIPT}.power=1..3"],
    "impact": ["--watch", "5"],
    "tune": ["--vary", f"{SCRIPT}.power=1..3", "--target", "40%"],
}


@pytest.fixture
def run(duel_path):
    return lambda command, *words: CliRunner().invoke(build(), [command, str(duel_path), *map(str, words)])


@pytest.mark.parametrize("command", QUESTIONS)
def test_every_result_records_how_it_was_got(run, duel, command):
    result = run(command, *QUESTIONS[command], "--games", 12, "--seed", 4, "--set", "hand_size=6", "--json")
    found = json.loads(result.stdout, parse_constant=pytest.fail)
    assert (found["rules_hash"], found["seed"], found["params"]["hand_size"]) == (duel.digest, 4, 6)
    assert found["version"] and len(found["players"]) == 2 and found["answer"]


@pytest.mark.parametrize("command", QUESTIONS)
def test_one_game_is_enough_for_an_answer(run, command):
    result = run(command, *QUESTIONS[command], "--games", 1)
    assert result.exit_code == 0 and "nan" not in result.stdout.split()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["simulate", "--players", "gredy"], "did you mean `greedy`"),
        (["simulate", "--players", "random,random,random"], "not 3"),
        (["simulate", "--within", "soon"], "not a number"),
        (["simulate", "--within", "nan"], "an interval can reach"),
        (["simulate", "--exact", "--games", "5"], "no options about a sample"),
        (["compare"], "name a variant"),
        (["compare", "--with", "hand_sise=4"], "did you mean `hand_size`"),
        (["compare", "--with", "hand_size=4", "--seat", "2"], "no seat 2"),
        (["compare", "--with", "hand_size=4", "--measure", "margn"], "did you mean `margin`"),
        (["sweep", "--vary", "tise"], "did you mean `ties`"),
        (["sweep", "--vary", "ties=drawn,lost"], "cannot be `lost`"),
        (["sweep", "--vary", "hand_size=8..4"], "must run upwards"),
        (["sweep", "--vary", "hand_size=7"], "Nobody holds seven"),
        (["sweep", "--vary", "Jab.power"], "say which values"),
        (["sweep", "--vary", "Jab.power=1..99", "--vary", "head_start"], "the limit is 500"),
        (["impact", "--plain", "Jabb"], "did you mean `Jab`"),
        (["tune", "--vary", "head_start", "--target", "140%"], "cannot be 140"),
        (["tune", "--vary", "head_start", "--target", "40%", "--tolerance", "0"], "more than 0"),
        (["tune", "--target", "40%"], "at least one param"),
    ],
)
def test_a_bad_question_is_refused(run, words, message):
    result = run(*words)
    assert result.exit_code == 2
    assert message in result.output


def test_a_file_that_cannot_be_written_is_refused_before_playing(run, tmp_path):
    result = run("simulate", "--games", 10**9, "--records", tmp_path / "missing" / "games.csv")
    assert isinstance(result.exception, RulesError) and "there is no folder" in str(result.exception)


@pytest.mark.parametrize("records", ["out.txt", "folder/../out.txt", "OUT.txt"])
def test_the_report_and_the_records_cannot_share_a_file(run, tmp_path, records):
    (tmp_path / "folder").mkdir()
    result = run("simulate", "--games", 5, "--report", tmp_path / "out.txt", "--records", tmp_path / records)
    assert result.exit_code == 2 and "different files" in " ".join(result.output.split())
    assert not (tmp_path / "out.txt").exists()


@pytest.mark.parametrize("command", QUESTIONS)
def test_a_report_over_a_deck_list_is_refused_before_playing(run, tmp_path, command):
    deck = tmp_path / "deck.txt"
    deck.write_text("11 Jab\n", encoding="utf-8")
    result = run(command, *QUESTIONS[command], "--games", 5, "--set", f"deck_1={deck}", "--report", deck)
    assert "the game's own files" in str(result.exception) and not result.stdout
    assert deck.read_text(encoding="utf-8") == "11 Jab\n"


@pytest.mark.parametrize("command", QUESTIONS)
def test_a_command_has_the_defaults_of_its_function(command):
    callback = next(found.callback for found in build().registered_commands if found.name == command)
    options = inspect.signature(callback).parameters
    for name, parameter in inspect.signature(getattr(rulebender, command)).parameters.items():
        if name in options and parameter.default not in (parameter.empty, ()):
            assert options[name].default == parameter.default, name


@pytest.mark.parametrize("words", [["simulate"], ["compare", "--with", "Planted.power=0"], ["impact", "--watch", "5"]])
def test_the_games_to_watch_are_played_as_the_experiment_played_them(run, words):
    result = run(*words, "--games", 60, "--check", "--set", "hand_size=6")
    commands = re.findall(r"rulebender play .*", result.stdout)
    assert commands
    assert all("--check" in line and "hand_size=6" in line and "random,random" in line for line in commands)


def test_failed_games_fail_the_command_after_its_answer(run):
    result = run("simulate", "--games", 30, "--set", "trouble=crash")
    assert result.exit_code == 1 and "The table fell over" in result.stdout


def test_a_plain_simulation_imports_nothing_heavy(duel_path):
    program = (
        "import sys; from rulebender.workbench.cli import build\n"
        "build()(['simulate', sys.argv[1], '--games', '3', '--fresh'], standalone_mode=False)\n"
        "sys.exit(' '.join({'scipy', 'pandas', 'numpy', 'altair', 'optuna', 'dask'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, duel_path], capture_output=True, encoding="utf-8", timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        try:
            chromium = driver.chromium.launch(executable_path=shutil.which("chromium"))
        except playwright.Error:
            pytest.skip("Chromium is not installed")
        yield chromium
        chromium.close()


@pytest.mark.slow
@pytest.mark.parametrize("command", QUESTIONS)
def test_a_report_opens_offline_and_shows_names_as_text(run, browser, tmp_path, command):
    report = tmp_path / "report.html"
    result = run(command, *QUESTIONS[command], "--set", f"{SCRIPT}.cost=1", "--games", 24, "--report", report)
    assert result.exit_code == 0
    with browser.new_context(offline=True) as context:
        page, requests, complaints = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", complaints.append)
        page.goto(report.as_uri())
        assert (requests, complaints, page.locator("script").count()) == ([report.as_uri()], [], 0)
        assert page.locator(".answer p").first.inner_text() == result.stdout.splitlines()[0]
        assert page.locator("figure svg").first.is_visible()
        assert SCRIPT in page.inner_text("main")
        page.set_viewport_size({"width": 375, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.locator("figure.phone svg").first.is_visible()
        if command in ("sweep", "impact", "tune"):
            assert SCRIPT in page.locator("figure svg").first.text_content()
