"""The pytest plugin, run as a user would run it, in a project of its own."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest

from rulebender.dsl import limits
from rulebender.workbench.testing.script_index import ScriptIndex

GAME = 'game "G" for 1 player: n = 1\nvar n = 0\n'
OTHER_TOOLS = {
    "udev": 'SUBSYSTEM=="usb", ATTR{idVendor}=="18d1", MODE="0666"\n',
    "suricata": 'alert tcp any any -> $HOME_NET 22 (msg:"SSH"; sid:1;)\n',
    "firebase": "rules_version = '2';\nservice cloud.firestore {\n  match /a/{b} { allow read: if true; }\n}\n",
    "prometheus": "groups:\n- name: example\n  rules:\n  - alert: Down\n    expr: up == 0\n",
    "yara": 'import "pe"\nrule Packed { condition: pe.number_of_sections > 8 }\n',
    "openhab": 'var count = 0\nrule "Lamp"\nwhen\n    Item Door changed\nthen\n    count = 1\nend\n',
    "braces": 'test "lets the owner in" {\n    expect allow\n}\n',
    "bare": 'deny all\ntest "nobody gets in"\n    expect denied\n',
    "colon": 'test "nobody gets in":\n    request: {user: 7}\n',
    "empty": "",
}
BROKEN_SCRIPTS = {
    "body": 'test "T":\n    expect 1 +\n',
    "heading": 'var n = 0\ntest "T"\n    expect n == 0\n',
    "no step": 'var n = 0\ntest "T":\n    n = = 1\n',
    "game": 'game "G" for 1 player\ntest "T"\n',
    "part": 'zone hand of Card\ntest "T\n',
    "importer": 'import "cardbending"\ntest "T"\n',
}


@pytest.fixture
def run_pytest(tmp_path):
    def run(*options):
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-v", "-p", "rulebender.workbench.testing.plugin", *options],
            cwd=tmp_path,
            env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            encoding="utf-8",
        )

    return run


def verdicts(result):
    return [line.split()[:2] for line in result.stdout.splitlines() if line.endswith("%]")]


def write_other_tools_files(folder):
    for name, text in OTHER_TOOLS.items():
        (folder / f"{name}.rules").write_text(text, encoding="utf-8")
    (folder / "binary.rules").write_bytes(bytes(range(256)) * 9)
    (folder / "huge.rules").write_bytes(b"alert tcp any\n" * (limits.FILE_BYTES // 10))
    (folder / "folder.rules").mkdir()
    (folder / "unreadable.rules").touch(mode=0)
    with suppress(OSError):  # Windows may not allow links
        (folder / "dangling.rules").symlink_to(folder / "gone")
        (folder / "circular.rules").symlink_to(folder / "circular.rules")


def test_pytest_runs_each_files_own_tests_once_under_its_game(script, tmp_path, run_pytest):
    (tmp_path / "tests").mkdir()
    script(GAME + 'import "tests/some.rules"\ninvariant "Small": n < 2', "game.rules")
    script('test "Passes":\n    start\n    expect n == 1\ntest "Fails":\n    expect n == 7', "tests/some.rules")
    script('import "game.rules"\nreplace game "V" for 1 player: n = 2\ntest "Own":\n    n = 0', "a_variant.rules")
    script('test "Misspelt":\n    expect m == 1', "broken.rules")
    result = run_pytest("-o", "rules_examples=3", "--continue-on-collection-errors")
    assert verdicts(result) == [
        ["a_variant.rules::Own", "PASSED"],
        ["a_variant.rules::properties", "FAILED"],
        ["game.rules::properties", "PASSED"],
        ["tests/some.rules::Passes", "PASSED"],
        ["tests/some.rules::Fails", "FAILED"],
    ]
    output = result.stdout
    assert "`n` is 0" in output and "broken.rules:2:12: error" in output and "Traceback" not in output


def test_a_test_that_says_any_is_one_item_and_is_remembered_in_the_cache(script, tmp_path, run_pytest):
    script("""
        test "Fails":
            for any n in 1..1000: expect n < 500
        test "Warns":
            for any n in 1..3:
                if n < 9: expect true
                else: expect false
    """)
    result = run_pytest()
    assert verdicts(result) == [["game.rules::Fails", "FAILED"], ["game.rules::Warns", "PASSED"]]
    assert "where `n` is 500" in result.stdout and "game.rules:6: UserWarning: no example" in result.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == [".pytest_cache", "game.rules"]
    assert list(tmp_path.glob(".pytest_cache/**/examples-*.json"))


@pytest.mark.slow
@pytest.mark.parametrize("examples", ["0", "3", "plenty"])
def test_other_tools_files_have_no_effect(tmp_path, run_pytest, examples):
    write_other_tools_files(tmp_path)
    (tmp_path / "test_own.py").write_text("def test_own(): pass", encoding="utf-8")
    result = run_pytest("-o", f"rules_examples={examples}")
    assert (result.returncode, verdicts(result)) == (0, [["test_own.py::test_own", "PASSED"]]), result.stdout


def test_a_script_runs_among_other_tools_files(script, tmp_path, run_pytest):
    write_other_tools_files(tmp_path)
    script(GAME + 'test "T":\n    expect n == 0')
    result = run_pytest("-o", "rules_examples=2")
    assert result.returncode == 0
    assert verdicts(result) == [["game.rules::T", "PASSED"], ["game.rules::properties", "PASSED"]]


def test_a_script_with_a_syntax_error_fails_loudly(script, run_pytest):
    names = [f"broken{number}.rules" for number in range(len(BROKEN_SCRIPTS))]
    for name, text in zip(names, BROKEN_SCRIPTS.values(), strict=True):
        script(text, name)
    script(GAME + 'import "imported.rules"')
    script('test "T"\n', "imported.rules")
    result = run_pytest()
    assert result.returncode == pytest.ExitCode.INTERRUPTED
    assert [name for name in [*names, "imported.rules"] if f"ERROR {name}" not in result.stdout] == []


def test_every_script_of_this_project_is_taken_for_one(request):
    root = request.config.rootpath
    index = ScriptIndex(root)
    scripts = [path for folder in ("rules", "examples") for path in (root / folder).rglob("*.rules")]
    with_tests = [path.resolve() for path in scripts if index.has_tests(path)]
    assert len(with_tests) > 10
    assert [path for path in with_tests if not index.is_script(path)] == []


@pytest.mark.slow
def test_a_variant_of_an_earlier_releases_game_is_tested(script, run_pytest):
    script('import "cardbending@1"\ntest "T":\n    expect count(players) == 2')
    assert verdicts(run_pytest()) == [["game.rules::T", "PASSED"]]


NATIVE_TOML = pytest.mark.skipif(pytest.version_tuple < (9,), reason="pytest reads this table from version 9")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pytest.ini", "[pytest]\nrules_examples = 2\nrules_skip = secrets ending"),
        ("pyproject.toml", '[tool.pytest.ini_options]\nrules_examples = 2\nrules_skip = ["ending"]'),
        ("pyproject.toml", '[tool.pytest.ini_options]\nrules_examples = "2"\nrules_skip = "ending"'),
        pytest.param("pyproject.toml", '[tool.pytest]\nrules_examples = 2\nrules_skip = ["ending"]', marks=NATIVE_TOML),
        pytest.param("pyproject.toml", '[tool.pytest]\nrules_examples = "2"\nrules_skip = "ending"', marks=NATIVE_TOML),
        pytest.param("pytest.toml", '[pytest]\nrules_examples = 2\nrules_skip = ["ending"]', marks=NATIVE_TOML),
    ],
)
def test_each_form_of_the_settings_is_accepted(script, tmp_path, run_pytest, file, text):
    script('game "G" for 1 player:\n    forever:\n        players[1] chooses:\n            "Wait": do nothing')
    (tmp_path / file).write_text(text, encoding="utf-8")
    assert verdicts(run_pytest()) == [["game.rules::properties", "PASSED"]]


@pytest.mark.slow
@pytest.mark.parametrize("table", ["tool.pytest.ini_options", pytest.param("tool.pytest", marks=NATIVE_TOML)])
@pytest.mark.parametrize("setting", ["rules_examples = -1", "rules_examples = true", 'rules_skip = ["invariant"]'])
def test_a_wrong_setting_is_refused_where_there_is_a_script(script, tmp_path, run_pytest, table, setting):
    script(GAME)
    (tmp_path / "pyproject.toml").write_text(f"[{table}]\n{setting}", encoding="utf-8")
    result = run_pytest()
    assert result.returncode == pytest.ExitCode.INTERRUPTED
    assert "`rules_examples` is a number of games" in result.stdout
