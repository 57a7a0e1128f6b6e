"""What the tools make of cards that bend rules: labels, the log, wording, guesses and the learning environment."""

import pickle
from pathlib import Path

import pytest

import rulebender
from rulebender.dsl import limits
from rulebender.dsl.checking.checker import check
from rulebender.interpreter.history.words import describe

MISCHIEF = Path(__file__).parents[2] / "examples" / "cards" / "mischief.rules"

TABLE = """
kind Unit:
    life = 1
    var coins = 0
Unit "Grunt"
Unit "Giant": life = 7
zone grave of Unit
each player:
    zone field of Unit, in play
    var gold = 0
value foe(you: Player) says "your opponent" = you.next
value might(unit: Unit) = unit.life + unit.coins
effect kill(unit: Unit): move unit to grave
phase turn(player: Player):
    player chooses "What now?":
        "Kill {unit}" for unit in player.foe.field: kill(unit)
        "Pass": do nothing
"""
ORDERED = f"{TABLE}replace value trigger_chooser(source: Thing) = source.controller\n"


def labels(game):
    return [option.label for option in game.decision.options]


def log(game):
    return [line.text for line in rulebender.narrate(game.events)]


def game_of(*lines):
    return 'game "Bent" for 2 players:\n' + "".join(f"    {line}\n" for line in lines)


# ---------------------------------------------------------------- the order of triggers


def test_triggers_of_one_card_say_what_set_them_off(tiny):
    bell = 'Unit "Bell": after kill(unit): you.gold = you.gold * 10 + unit.life\n'
    setup = ['create "Bell" in players[1].field', 'create ["Grunt", "Giant"] in players[2].field']
    game = tiny(ORDERED + bell + game_of(*setup, "at once:", "    for unit in players[2].field: kill(unit)")).start(0)
    assert labels(game) == ["Bell: after kill (Grunt)", "Bell: after kill (Giant)"]
    for answer in ("Bell: after kill (Giant)", "Bell: after kill (2)"):
        assert game.choose(answer).state.players[0].fields["gold"] == 71


def test_two_hooks_of_one_card_say_what_they_do(tiny):
    bell = 'Unit "Bell":\n    after kill: you.gold += 1\n    after kill: foe.gold += 2\n'
    game = tiny(ORDERED + bell + game_of('kill(create "Bell" in players[1].field)')).start(0)
    assert labels(game) == ["Bell: after kill (gain 1 gold)", "Bell: after kill (your opponent gains 2 gold)"]


def test_a_stolen_cards_triggers_are_ordered_by_the_thief(tiny):
    bell = 'Unit "Bell":\n    after kill: you.gold += 1\n    after kill: you.gold += 2\n'
    steps = ['let bell = create "Bell" in players[1].field', "move bell to players[2].field", "kill(bell)"]
    assert tiny(ORDERED + bell + game_of(*steps)).start(0).decision.player == 1


# ---------------------------------------------------------------- looking back


def test_a_game_that_waits_in_a_trigger_still_looks_back_when_it_is_forked(tiny):
    crow = 'Unit "Crow":\n    after kill(unit):\n        if you agree to "Loot?": you.gold += might(unit)\n'
    steps = ['create ["Crow", "Grunt"] in players[1].field', '(the "Grunt").coins = 4', 'kill(the "Grunt")']
    game = tiny(TABLE + crow + game_of(*steps)).start(0)
    for fork in (game, pickle.loads(pickle.dumps(game)), game.guess(0, 1)):
        assert fork.choose("Yes").state.players[0].fields["gold"] == 5


def test_a_table_that_there_was_no_room_to_keep_is_an_error_and_not_a_wrong_answer(tiny):
    many = 1_000
    assert many * many * 10 >= limits.REMEMBERED_WORDS  # each thing takes over 10 words of each copy
    steps = [f'create {many} of "Grunt" in players[2].field', 'create "Giant" in players[2].field']
    steps += ["at once:", "    for unit in players[2].field: kill(unit)"]
    crow = 'after kill(unit) if unit is "Giant": players[1].gold += might(unit)\n'
    with pytest.raises(rulebender.GameError, match="left play together"):
        tiny(TABLE + crow + game_of(*steps)).start(0)


# ---------------------------------------------------------------- the log


@pytest.mark.parametrize("holder", ['game "Bids" for 2 players:', 'game "Bids" for 2 players: bids\neffect bids:'])
def test_a_log_line_in_one_option_does_not_silence_another(tiny, holder):
    menu = """
    players[1] chooses:
        "Raise": bid += 1
        "Call":
            bid = 9
            log "Called."
    """
    game = tiny(f"var bid = 0\n{holder}{menu}\n").start(0)
    assert log(game.choose("Raise"))[:2] == ["Player 1 chooses: Raise.", "The bid is now 1."]
    assert log(game.choose("Call"))[:-1] == ["Called."]


def test_a_log_line_of_the_game_block_does_not_silence_its_loops(tiny):
    steps = ['log "Welcome."', "repeat 1: bid = players[1] chooses from 1..2", "bid += 5", 'log "Farewell."']
    game = tiny("var bid = 0\n" + game_of(*steps)).start(0).choose("2")
    assert log(game)[:-1] == ["Welcome.", "Player 1 chooses: 2.", "The bid is now 2.", "Farewell."]


# ---------------------------------------------------------------- wording


@pytest.mark.parametrize(
    ("hook", "text"),
    [
        ('offer "Dig" in turn(you): you.gold += 2', "During your turn, you may use an action to gain 2 gold."),
        (
            'offer "Kill {self}" in turn(foe) from grave',
            'During your opponent\'s turn, if this is in the grave, they may choose "Kill this".',
        ),
        (
            'forbid "Pass" in turn(foe) unless forced',
            'During your opponent\'s turn, they cannot choose "Pass", unless there is nothing else to choose.',
        ),
        ('forbid "Kill {self}" in turn', 'Players cannot choose "Kill this".'),
        ("modify has_abilities(unit: Unit) if unit is not self: set to false", "Other Units lose all abilities."),
    ],
)
def test_wording(tiny, hook, text):
    faces = tiny(f'{TABLE}Unit "Odd":\n    {hook}\n' + game_of("turn(players[1])")).box.faces
    assert [face.text for face in faces if face.name == "Odd"] == [text]


def test_a_lasting_offer_is_listed_as_in_force(tiny):
    steps = ["let giver = players[2]", "once:", '    offer "Beg" in turn: giver.gold -= 1', "turn(players[1])"]
    game = tiny(TABLE + game_of(*steps)).start(0)
    (effect,) = game.state.in_force
    assert 'may use an action to choose "Beg": Player 2 loses 1 gold' in describe(effect, game.state)
    assert not game.choose("Beg").state.in_force


# ---------------------------------------------------------------- the example cards


def test_each_example_card_is_short_and_each_pair_is_tested():
    program = check(MISCHIEF)
    text = (MISCHIEF.parent / "mischief" / "cards.rules").read_text(encoding="utf-8")
    cards = {part.split('"')[1]: part for part in text.split("\n\n") if "\nCharacter " in part or "\nMeditate " in part}
    assert len(cards) == 6 and "replace" not in text
    assert all(len(card.splitlines()) <= 12 for card in cards.values())
    names = list(cards)
    pairs = [f"{one} and {other}: " for index, one in enumerate(names) for other in names[index + 1 :]]
    assert [pair for pair in pairs if not any(name.startswith(pair) for name in program.tests)] == []


def test_every_added_option_is_an_action_of_the_learning_environment(tiny):
    pytest.importorskip("pettingzoo")
    mine = 'Unit "Mine": offer "Dig" in turn(you): coins += 1\n'
    steps = ['create 2 of "Mine" in players[1].field', "first(players[1].field).coins = 1", "for amount in 1..2:"]
    steps += ["    from now on:", '        offer "Collect" in turn: players[1].gold += amount', "turn(players[1])"]
    rules = tiny(TABLE + mine + game_of(*steps))
    assert labels(rules.start(0)) == ["Pass", "Dig", "Dig (2)", "Collect", "Collect (2)"]
    env = rulebender.pettingzoo_env(rules)
    env.reset(seed=0)
    assert env.observe(env.agent_selection)["action_mask"].sum() == 5
