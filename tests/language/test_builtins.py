"""One entry in the table is all that a new built-in function needs. These entries exist only during a test."""

import pytest

import rulebender
from rulebender.dsl.checking.checker import check, examine
from rulebender.dsl.program import Primitive
from rulebender.dsl.program.builtins import BUILTINS, Builtin, Shape
from rulebender.dsl.reading.files import Files
from rulebender.dsl.settings import settle
from rulebender.dsl.wording import rules_text
from rulebender.workbench.editor.descriptions import explain_builtin
from rulebender.workbench.testing.scenarios import Scenarios

TRIALS = [
    Builtin(
        name="clamp",
        takes={"number": Shape.INT, "low": Shape.INT, "high": Shape.INT},
        gives=Shape.INT,
        meaning="max(low, min(high, number))",
        says="{number}, kept between {low} and {high}",
        help="The number, or the nearer end if it lies outside the range.",
    ),
    Builtin(
        name="square",
        takes={"number": Shape.INT},
        gives=Shape.INT,
        meaning="number * number",
        says="{number} squared",
        help="A number times itself.",
    ),
    Builtin(
        name="second",
        takes={"items": Shape.LIST},
        gives=Shape.ITEM,
        meaning="items[2]",
        says="the second of {items}",
        help="The second item.",
    ),
    Builtin(
        name="loose",
        takes={"thing": Shape.THING},
        gives=Shape.BOOL,
        meaning="holder(thing) is not controller(thing)",
        says="{thing} is loose",
        help="Whether no player holds it.",
    ),
]

GAME = """
kind Card:
    cost = 0
    ability use(you: Player)
zone pile of Card
var asked = 0
each player:
    var gold = 0
effect gain(player: Player, amount: int) says "{player} gains {amount} gold": player.gold += amount
effect ask gives int:
    asked += 1
    return 3
"""


@pytest.fixture(autouse=True)
def trials(monkeypatch):
    for builtin in TRIALS:
        monkeypatch.setitem(BUILTINS, builtin.name, builtin)


def test_a_new_function_works_and_takes_each_argument_once(script):
    path = script(
        GAME
        + """
Card "Cheap": cost = 1
Card "Dear": cost = 9
value max(one: int, other: int) = 1000
test "it works":
    expect clamp(-5, 0, 3) == 0 and clamp(2, 0, 3) == 2 and clamp(7, 0, 3) == 3
    let nine = square(ask)
    expect nine == 9 and asked == 1
    create ["Cheap", "Dear"] in pile
    expect second(pile).cost == 9 and first(pile).loose
game "G" for 1 player: do nothing
"""
    )
    scenarios = Scenarios(check(path), covering=True)
    assert [outcome.failure for outcome in map(scenarios.run, scenarios.tests)] == [None]


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_new_function_runs_on_each_engine(script, engine):
    path = script(GAME + 'metric out = asked\ngame "G" for 1 player: asked = clamp(square(ask), 0, 8) + asked')
    (record,) = rulebender.play_games(rulebender.load(path), ["random"], [0], engine=engine)
    assert dict(record.metrics)["out"] == 9


def test_a_new_function_is_worded_and_explained(script):
    program = check(script(GAME + 'Card "It":\n    on use:\n        if self.loose: gain(you, square(you.gold))'))
    text = rules_text(program.designs["It"], program, settle(program, {}))
    assert text == "If this is loose, gain gold equal to your gold squared."
    assert explain_builtin("square") == "square(int)\n\nA number times itself."


def test_a_new_function_checks_its_arguments(script):
    _, problems = examine(Files.of(script("value one = clamp(1, 2)\nvalue two = square(true)")))
    assert [error.message for error in problems.in_order()] == [
        "`clamp` takes 3 things in its brackets",
        "this is true or false, but a number is needed",
    ]


def test_a_scripts_own_name_wins(tiny):
    rules = tiny('value square(n: int) = 4\nvar n = 0\nmetric out = n\ngame "G" for 1 player: n = square(3)')
    (record,) = rulebender.play_games(rules, ["random"], [0])
    assert dict(record.metrics)["out"] == 4


def test_a_failure_inside_points_at_the_call(tiny):
    rules = tiny('var n = 0\ngame "G" for 1 player:\n    n = 1\n    n = second([n])')
    with pytest.raises(rulebender.RulesError, match=r"game\.rules:4:"):
        rules.start(0)


def test_each_primitive_has_the_entry_of_its_name():
    assert all(BUILTINS[primitive].meaning is primitive for primitive in Primitive)
