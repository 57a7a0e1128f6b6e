"""What the editor makes of a field with keys."""

from rulebender.dsl.checking.checker import check
from rulebender.dsl.parsing.formatter import format_script
from rulebender.dsl.source import Source
from rulebender.workbench.editor.completion import suggest
from rulebender.workbench.editor.descriptions import signature

SCRIPT = """enum Element: fire, water
kind Card:
    var wounds = 0

zone table of Card
var champion[Player, Element]: Card
var mood[Player]: Element
effect crown(player: Player):
    move champion[player, fire] to table unseen
"""


def offered(script, line):
    path = script(SCRIPT)
    _typed, suggestions = suggest(check(path), path.as_posix(), f"{SCRIPT}    {line}")
    return [suggestion.word for suggestion in suggestions]


def test_its_signature_has_its_keys(script):
    field = check(script(SCRIPT)).kinds["Game"].fields["champion"]
    assert signature(field) == "var Game.champion[Player, Element]: Card"


def test_completion_goes_by_the_type_of_its_values(script):
    after_a_dot = offered(script, "champion[player, fire].")
    assert "wounds" in after_a_dot and "payoff" not in after_a_dot
    assert offered(script, "mood[player] = ")[:2] == ["fire", "water"]


def test_its_brackets_are_laid_out_like_any_others():
    untidy = SCRIPT.replace("[", " [ ").replace(", ", " ,").replace(" unseen", "   unseen")
    assert format_script(Source("game.rules", "game.rules", untidy)) == SCRIPT
