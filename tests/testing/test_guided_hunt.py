"""The guided hunt of `rulebender test`, and what it says of a pass."""

import json
from pathlib import Path

import pytest

import rulebender
from rulebender.interpreter.hunts import Hunter, Probed
from rulebender.interpreter.saves import read_save
from rulebender.workbench.testing.hunt_memory import Memory, recall, remember
from rulebender.workbench.testing.margins import margins
from rulebender.workbench.testing.searching import Search

pytest.importorskip("llvmlite")

CLASSICS = Path(__file__).parents[2] / "examples" / "classics"

# Twenty right answers in a row, each after a six. No field says how far a game has got.
LOCK = """
    var noise = 0
    ending locked_out
    game "Lock" for 1 player:
        for turn in 1..20:
            noise += roll(50)
            if roll(6) != 6 or (players[1] chooses from 1..8) != turn * turn % 7 + 1: end with locked_out
        fail "the lock is picked"
"""

# Too large to walk through, for its noise.
CLIMB = """
    var height = 0
    var noise = 0
    ending fallen
    ending flown
    kind Card
    Card "Rope"
    Card "Wings": after rest: end with flown
    zone pack of Card
    effect rest: noise += 1
    game "Climb" for 1 player:
        create "Rope" in pack
        repeat 60:
            noise += roll(50)
            players[1] chooses:
                "Climb": height += 1
                "Slip": height = 0
                "Fly" if height > 100: rest
        end with fallen
    invariant "Nobody gets to the top": height < 70
"""


@pytest.fixture
def guided(report):
    return lambda *words: report(*words, "--effort", 1, "--examples", 3)["properties"]


def test_a_long_line_of_luck_and_skill_is_found_saved_and_tried_first_next_time(guided, script):
    (failure,) = guided(script(LOCK))["failures"]
    assert (failure["message"], failure["decisions"], failure["manual_chance"]) == ("the lock is picked", 20, True)
    with pytest.raises(rulebender.GameError, match="the lock is picked"):
        rulebender.load(script(LOCK)).replay(failure["seed"], failure["answers"], manual_chance=True)
    assert read_save(failure["saved"]).manual_chance

    again = guided(script(LOCK))
    assert again["failures"][0]["remembered"] and again["guided"] is None


def test_a_failure_that_needs_no_rare_luck_is_a_game_with_a_seed(guided, script):
    path = script(CLIMB.replace("height < 70", "height < 45"))
    (failure,) = guided(path)["failures"]
    assert (failure["decisions"], failure["manual_chance"]) == (45, False)
    with pytest.raises(rulebender.GameError, match="Nobody gets to the top"):
        rulebender.load(path).replay(failure["seed"], failure["answers"], check=True)


def test_a_pass_says_what_was_never_reached_and_how_close_it_came(guided, run, script):
    found = guided(script(CLIMB))
    assert not found["failures"] and not found["guided"]["proved"]
    unreached = found["never_reached"]
    assert (unreached["endings"], unreached["cards"]) == (["flown"], ["Wings"])
    assert [option["label"] for option in unreached["options"]] == ['"Fly"']
    (call,) = found["closest_calls"]
    assert (call["comparison"], call["spare"], call["sides"]) == ("height < 70", 9, [60, 70])

    text = run(script(CLIMB), "--effort", 1).stdout
    assert "this is no proof" in text and "endings: flown" in text and "had 9 to spare, at 60 against 70" in text


def test_what_only_a_scenario_reaches_is_still_unreached(report, script):
    path = script(CLIMB + '    test "Flying":\n        create "Wings" in pack\n        end with flown\n')
    found = report(path)["properties"]
    assert found["guided"] is None
    assert (found["never_reached"]["endings"], found["never_reached"]["cards"]) == (["flown"], ["Wings"])


@pytest.mark.parametrize(
    ("condition", "spare"),
    [
        ("not height > 64", 4),
        ("height != 66", 5),
        ("height in -3..99", 3),
        ("not any(n in [1, 2] where n * height >= 130)", 9),
        ("height < 30 or all(height + n <= 65 for n in 1..3)", 2),
    ],
)
def test_the_closest_call_of_each_form(tiny, condition, spare):
    rules = tiny(CLIMB.replace("height < 70", condition).replace("roll(50)", "0"))
    search = Search(Probed.of(rules.program, "python"), rules, 0, 1_000)
    assert not any(search.run())
    assert [margin.spare for margin in margins(rules.program, search.hunters[0].approaches())] == [spare]


def test_a_small_game_is_proved(guided):
    found = guided(CLASSICS / "tic_tac_toe.rules")["guided"]
    assert (found["proved"], found["positions"]) == (True, 5_478)


def test_nothing_is_proved_of_a_game_in_which_something_fails(guided, script):
    path = script("""
        var x = 0
        game "Small" for 1 player:
            x = players[1] chooses from 1..500
            x += 500 / (x - 77)
        invariant "Small": x < 2000
    """)
    found = guided(path, "--keep-going")
    assert [failure["law"] for failure in found["failures"]] == ["error"]
    assert not found["guided"]["proved"]


def test_a_dead_end_that_takes_skill_to_enter_breaks_the_ending_law(guided, script):
    trap = "if height == 40: forever: noise = players[1] chooses from 1..2\n            players[1] chooses:"
    path = script(CLIMB.replace("players[1] chooses:", trap.replace(": forever: ", ":\n                forever: ")))
    (failure,) = guided(path)["failures"]
    assert (failure["law"], failure["decisions"]) == ("ending", 40)


def test_a_roll_that_is_too_large_to_steer_is_no_failure(guided, script):
    found = guided(script(CLIMB.replace("roll(50)", "roll(1000000)")))
    assert not found["failures"] and found["guided"]["cut_off"] and not found["guided"]["proved"]


@pytest.mark.slow
def test_it_hunts_on_after_a_failure_if_asked_to(guided, script):
    halfway = '    invariant "Halfway": height != 20 or noise < 600\n'
    path = script(CLIMB.replace("height < 70", "height < 55") + halfway)
    found = guided(path, "--keep-going")
    assert {failure["name"] for failure in found["failures"]} == {"Halfway", "Nobody gets to the top"}


def test_both_engines_hunt_alike(tiny):
    rules = tiny(LOCK)

    def hunted(engine):
        hunter = Hunter(Probed.of(rules.program, engine), rules, 5, dictates=True)
        list(hunter.hunt(300_000))
        return hunter.tries, hunter.work, hunter.trails(10_000)

    assert hunted("python") == hunted("native")


def test_trails_that_outgrow_their_room_are_tidied_and_still_replay(tiny):
    rules = tiny("""
        var height = 0
        game "Long" for 1 player:
            repeat 9000: height += players[1] chooses from 0..3
        invariant "Low": height < 100000
    """)
    probed = Probed.of(rules.program)
    hunter = Hunter(probed, rules, 0, dictates=True)
    list(hunter.hunt(probed.work_in(2)))
    (approach,) = hunter.approaches()
    line = hunter.line_to(approach.lead)
    assert sum(line.answers) == approach.values[1] > 13_500  # which is what even play comes to


# ---------------------------------------------------------------- from one run to the next


def test_a_later_run_goes_on_from_an_earlier_one_even_after_an_edit(tiny):
    def tries_to_find(rules, remembered):
        probed = Probed.of(rules.program)
        hunter = Hunter(probed, rules, 0, dictates=True)
        hunter.recall(remembered)
        next(_ for _ in hunter.hunt(probed.work_in(5)) if hunter.failures())
        return hunter.tries, hunter.trails(10_000)

    from_nothing, trails = tries_to_find(tiny(LOCK), [])
    edited = LOCK.replace("1..8", "0..9").replace("var noise", "var more = 1\n    var noise")
    from_memory, _ = tries_to_find(tiny(edited), trails)
    assert from_memory <= len(trails) < from_nothing // 10


def test_a_seed_gives_the_same_report_unless_something_is_remembered(guided, script):
    first = guided(script(CLIMB))
    second = guided(script(CLIMB))
    assert first["guided"]["recalled"] == 0 < second["guided"]["recalled"]
    assert guided(script(CLIMB), "--fresh") == first


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "[]",
        lambda text: json.dumps({**json.loads(text), "lengths": [5, -5]}),
        lambda text: json.dumps({**json.loads(text), "answers": "AAAA"}),
        lambda text: json.dumps({**json.loads(text), "version": 2}),
    ],
)
def test_a_damaged_memory_is_passed_over(tiny, tmp_path, change):
    rules = tiny(CLIMB)
    remember(Memory(1, [[1, 2], [3]]), rules, tmp_path / "kept")
    (path,) = (tmp_path / "kept").glob("*.json")
    assert recall(rules, tmp_path / "kept") == Memory(1, [(1, 2), (3,)])
    path.write_text(change(path.read_text(encoding="utf-8")), encoding="utf-8")
    assert recall(rules, tmp_path / "kept") == Memory()


# ---------------------------------------------------------------- the bundled games


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "unreached"), [("cardbending", ["too_long"]), ("equalist-uprising", []), ("pro-bending", [])]
)
def test_the_default_hunt_reaches_every_ending_that_the_defaults_allow(report, game, unreached):
    """Cardbending's decks run out long before its limit on rounds."""
    found = report(game, "--properties", "--effort", 10)["properties"]
    assert not found["failures"]
    assert found["never_reached"]["endings"] == unreached


@pytest.mark.slow
def test_the_co_op_is_won(script):
    rules = rulebender.load(script('import "equalist-uprising"\ninvariant "Safe": ending is not amon_defeated'))
    hunter, lead = next(filter(None, Search(Probed.of(rules.program), rules, 0, 10).run()))
    line = hunter.line_to(lead)
    game = rules.replay(line.seed, line.answers, manual_chance=line.manual_chance)
    assert game.result.ending == "amon_defeated"
