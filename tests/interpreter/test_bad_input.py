import pytest

import rulebender
from rulebender import RulesError

GAME = """
game "Tiny" for 2 players:
    create my_deck in pile
    repeat rounds:
        total += (players[1] chooses from pile).cost
    total = total / divisor
param rounds = 2 in 1..5
param divisor = 1
var total = 0
kind Card:
    cost = 1
Card "Écume 静水"
Card "Big": cost = 3
zone pile of Card
deck basic of Card = "Écume 静水", "Big"
param my_deck = basic
legal deck "At most three cards": count(deck) <= 3
invariant "The total only grows": total >= old(total)
"""


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"round": 2}, "did you mean `rounds`"),
        ({"rounds": 9}, "from 1 to 5"),
        ({"rounds": "two"}, "a whole number"),
        ({"my_deck": "basik"}, "did you mean `basic`"),
        ({"my_deck": ["Big"] * 4}, "At most three cards"),
        ({"my_deck": "no/such.txt"}, "there is no file"),
        ({"Big.cots": 2}, "did you mean `cost`"),
    ],
)
def test_a_bad_setting_is_refused(tiny, params, words):
    with pytest.raises(RulesError, match=words):
        tiny(GAME, **params)


def test_a_printed_number_can_be_set(tiny):
    assert tiny(GAME, **{"Big.cost": 7}).start(0).choose("Big").state.game.fields["total"] == 7


@pytest.mark.parametrize("answer", [2, -1, "Bog", None, 0.5])
def test_an_illegal_answer_is_refused(tiny, answer):
    with pytest.raises(rulebender.IllegalAnswer):
        tiny(GAME).start(0).choose(answer)


def test_a_failure_in_play_shows_the_script_and_how_to_see_it_again(tiny):
    with pytest.raises(rulebender.GameError) as caught:
        tiny(GAME, divisor=0).start(4).choose(1).choose(0)
    assert "game.rules:5:5: error: this divides by zero" in str(caught.value)
    assert str(caught.value).endswith("--seed 4 --set divisor=0 --answers 1,0")


def test_invariants_are_checked_on_request(tiny):
    rules = tiny(GAME, divisor=5)
    assert rules.start(0).play_out().result
    with pytest.raises(rulebender.GameError) as caught:
        rules.start(0, check=True).choose(1).choose(0)
    assert caught.value.invariant == "The total only grows"


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: text.strip().encode(),
        lambda text: text.replace("É", "E\u0301", 1).replace("\n", "  \n").encode(),
    ],
)
def test_scripts_work_as_people_save_them(tiny, tmp_path, resave):
    (tmp_path / "saved.rules").write_bytes(resave(GAME))
    assert rulebender.load(tmp_path / "saved.rules").start(1).play_out().events == tiny(GAME).start(1).play_out().events


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('import "other.rules"', "game.rules -> other.rules -> game.rules"),
        ('import "othre.rules"', "did you mean `other.rules`"),
        ('import "cardbendin"', "did you mean `cardbending`"),
        ('import "../outside.rules"', "outside the game's folder"),
        ('kind Card\ndeck d of Card from "/etc/hostname"', "outside the game's folder"),
        ("kind Card", "no `game`"),
    ],
)
def test_a_bad_import_is_refused(script, text, words):
    script('import "game.rules"', "other.rules")
    with pytest.raises(RulesError, match=words):
        rulebender.load(script(text)).start()


def test_a_link_out_of_the_folder_is_refused(script, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/link.rules").symlink_to(script("kind Secret", "secret.rules"))
    with pytest.raises(RulesError, match="outside the game's folder"):
        rulebender.load(script('import "link.rules"', "inner/game.rules"))


def test_a_missing_game_is_refused():
    with pytest.raises(RulesError, match="did you mean `cardbending`"):
        rulebender.load("cardbend")


def test_control_codes_never_reach_the_terminal(tiny):
    with pytest.raises(RulesError) as caught:
        tiny('game "G" for 1 player: log "\x1b[2J" \x1b]0;x\x07')
    story = rulebender.narrate(tiny('game "G" for 1 player: log "\x1b[2J\x9b"').start(0).events)
    assert not set("\x1b\x07\x9b") & set(str(caught.value) + story[0].text)


@pytest.mark.parametrize("keep", [0, 30, 0.5, 0.9, -1])
def test_a_truncated_save_is_refused(tiny, tmp_path, keep):
    path = tmp_path / "game.jsonl"
    rulebender.save(tiny(GAME).start(0).play_out(), path)
    text = path.read_text(encoding="utf-8")
    cut = text[: text.rindex("\n", 0, -1)] if keep == -1 else text[: int(keep * len(text) if keep < 1 else keep)]
    path.write_text(cut, encoding="utf-8")
    with pytest.raises(RulesError, match=r"cut short|not a saved game"):
        rulebender.read_save(path)


def test_an_old_save_replays_and_says_where_changed_rules_differ(tiny, tmp_path):
    game = tiny(GAME).start(0).choose(0).choose("Big")
    rulebender.save(game, tmp_path / "game.jsonl")
    saved = rulebender.read_save(tmp_path / "game.jsonl")
    assert saved.resume(tiny('# a comment\nCard "New"\n' + GAME)).result == game.result
    with pytest.raises(RulesError, match=r'after 2 decisions, the save has "The total is now 4\.", and'):
        saved.resume(tiny(GAME.replace("cost = 3", "cost = 5")))
    assert rulebender.fold(saved.events) == game.state


def test_a_card_inside_another_can_be_set(tiny):
    text = "kind Move:\n    power = 1\nkind Hero:\n    moves: list of Move = []\n"
    text += "".join(f'Hero "{name}":\n    Move "Jab"\n    Move "{name} Kick"\n' for name in "AB")
    rules = tiny(text, **{"a kick.power": 2, "B.Jab.power": 3})
    assert rules.with_params({}).params == {"A.A Kick.power": 2, "B.Jab.power": 3}
    with pytest.raises(RulesError, match="say which"):
        tiny(text, **{"Jab.power": 2})


def test_any_kind_of_integer_is_a_seed_and_nothing_else_is(tiny):
    numpy, rules = pytest.importorskip("numpy"), tiny(GAME)
    game = rules.start(numpy.int64(5))
    assert game.random_option(numpy.int64(3)) == rules.start(5).random_option(3)
    assert game.guess(numpy.int64(0), numpy.int64(3)).state == game.guess(0, 3).state
    with pytest.raises(TypeError, match="a seed is a whole number"):
        rules.start("5")


def test_every_deck_param_must_be_legal_and_every_start_in_range(tiny):
    narrow = 'kind Unit is Card\nUnit "U"\ndeck units of Unit = 4 of "U"\nparam other = units\n'
    with pytest.raises(RulesError, match="`other` is not legal"):
        tiny(GAME + narrow)
    with pytest.raises(RulesError, match="outside its range"):
        tiny(GAME + "var secret = rounds in 0..3, hidden", rounds=4)


def test_of_two_named_arguments_that_fail_the_one_written_first_is_reported(tiny):
    rules = tiny("""
        game "Order" for 2 players: spend(tax = 1 / total, price = first(pile).cost)
        var total = 0
        kind Card:
            cost = 1
        zone pile of Card
        effect spend(price: int, tax: int): total += price + tax
    """)
    with pytest.raises(RulesError, match="zero"):
        rules.start()
