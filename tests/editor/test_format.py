import random
import re

import pytest
from typer.testing import CliRunner

from rulebender.dsl.diagnostics import BUNDLED
from rulebender.dsl.parsing.formatter import format_script
from rulebender.dsl.source import Source
from rulebender.workbench.cli import build

MESSY = "\n\nkind  Card :\n\n\tcost=1#cheap  \n\n\n\tability use( you:Player )\nvalue f(x:int)=-x*( 2+x )- 1"
TIDY = "kind Card:\n    cost = 1  #cheap\n\n    ability use(you: Player)\n\nvalue f(x: int) = -x * (2 + x) - 1\n"


def formatted(text):
    return format_script(Source("/game.rules", "game.rules", text))


def fmt(*arguments):
    return CliRunner().invoke(build(), ["fmt", *map(str, arguments)])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (MESSY, TIDY),
        ("", ""),
        ("# only this", "# only this\n"),
        ('value v = [ "a  #b" , "{ 1+2 }" ] [1]\n', 'value v = ["a  #b", "{ 1+2 }"][1]\n'),
        ("effect e:\n  repeat(2):shuffle(a . b)\n", "effect e:\n    repeat (2): shuffle (a.b)\n"),
        ("effect e:\n  move (a) to b\n  move. x-=1 .. 3\n", "effect e:\n    move (a) to b\n    move.x -= 1..3\n"),
        ("value v(deck: int) = if deck then-1 else deck-1\n", "value v(deck: int) = if deck then -1 else deck - 1\n"),
        (
            "value v = f(\n1,\n # why\n   g(2,\n3),\n      )\n",
            "value v = f(\n    1,\n    # why\n    g(2,\n        3),\n)\n",
        ),
        ("effect e:\n if (a\n and b):\n  c\n", "effect e:\n    if (a\n            and b):\n        c\n"),
        (
            'test "t":\n while a  is asked:answer "b {c}"\n expect only 1 ,2 are offered and a knows(b)\n',
            'test "t":\n    while a is asked: answer "b {c}"\n    expect only 1, 2 are offered and a knows (b)\n',
        ),
        ("value v(top: int) = top-1 + count(top 2 of(a))\n", "value v(top: int) = top - 1 + count(top 2 of (a))\n"),
        ("var a=1       # one\nvar bb = 2    # two\n", "var a = 1     # one\nvar bb = 2    # two\n"),
        (
            "effect e:\n  if a:\n    b\n    # inner\n  # outer\n  c\n# next\nvar x = 1\n",
            "effect e:\n    if a:\n        b\n        # inner\n    # outer\n    c\n\n# next\nvar x = 1\n",
        ),
    ],
)
def test_layout(before, after):
    assert formatted(before) == after
    assert formatted(after) == after


@pytest.mark.parametrize("path", sorted(BUNDLED.rglob("*.rules"))[::4], ids=lambda path: path.name)
def test_a_real_script_comes_back_from_any_spacing(path):
    tidy = formatted(re.sub(r"(?m)(?<=\S) +(# [^\"\n]*)$", r"  \1", path.read_text(encoding="utf-8")))
    chance = random.Random(1)
    unit = chance.choice(["\t", "  ", "       "])

    def disturb(match):
        if match[1]:
            return unit * (len(match[1]) // 4)
        return " " * chance.randint(1, 3) if match[0] == " " else match[0]

    messy = re.sub(r'(?m)^( +)|"(?:[^"\\\n]|\\.)*"|(?<=\S)  #.*|#.*| ', disturb, tidy)
    assert messy != tidy
    assert formatted(messy) == tidy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_file_keeps_its_encoding_and_line_ends(tmp_path, encoding, ending):
    script = tmp_path / "game.rules"
    script.write_bytes(f"# café\n{MESSY.lstrip()}".replace("\n", ending).encode(encoding))
    assert fmt(tmp_path).exit_code == 0
    assert script.read_bytes() == f"# café\n{TIDY}".replace("\n", ending).encode(encoding)
    assert fmt("--check", script).exit_code == 0


def test_check_changes_nothing_and_errors_spare_the_other_files(tmp_path):
    (broken := tmp_path / "a.rules").write_text("effect e:\n  x = = 1\n", encoding="utf-8")
    (messy := tmp_path / "b.rules").write_text(MESSY, encoding="utf-8")
    result = fmt("--diff", messy)
    assert (result.exit_code, messy.read_text(encoding="utf-8")) == (1, MESSY)
    assert "+kind Card:" in result.stdout
    result = fmt(tmp_path)
    assert result.exit_code == 1
    assert "a.rules:2:7: error:" in result.stderr
    assert broken.read_text(encoding="utf-8") == "effect e:\n  x = = 1\n"
    assert messy.read_text(encoding="utf-8") == TIDY
