"""Strategies that a script declares: what they prefer, and that they play one game however they are run."""

import pytest

import rulebender
from rulebender.interpreter.batches import play_batch
from rulebender.interpreter.strategies import Scripted, preferred

GAME = """
enum Colour: red, deep_blue

kind Card:
    cost = 0
kind Hero is Card

Card "Fire": cost = 1
Card "Fire Bolt": cost = 3
Hero "Knight": cost = 3
Card "Mine":
    offer "Tap {self}" in turn(you): you.gold += 2

zone market of Card
zone deck of Card, hidden

each player:
    zone field of Card, in play
    var gold = 0

param limit = 2
value score(player: Player) = player.gold

game "Stall" for 2 players:
    create ["Fire", "Fire Bolt", "Knight"] in market
    create every printed Card in deck
    for player in players: create "Mine" in player.field
    repeat 3:
        for player in players: turn(player)
    for player in players: player.payoff = player.gold

effect turn(player: Player):
    shuffle deck
    player chooses:
        "Buy {card}" for card in market: player.gold += card.cost
        "Paint it {colour}" for colour in every Colour: do nothing
        "Bid": bid(player)

effect bid(player: Player):
    player.gold += player chooses from -1..2 asking "Bid how much?"
    let card = player may choose from market
    if card is not none: player.gold += card.cost

strategy thrifty(most = limit):
    prefer "Buy {card}" if card.cost <= most with highest card.cost

strategy bidder:
    prefer "Bid"
    avoid "{number}" if number < 1
    prefer "{card}" with highest card.cost

strategy careful:
    avoid "Buy {card}" if card.cost == 3
    otherwise play as greedy

strategy nosy:
    avoid "Buy {card}" if card.cost == (top of deck).cost
    otherwise play as mcts(8)

# It fails in a guess that has the Mine on top.
strategy rash:
    prefer "Buy {card}" if card.cost == 3 / (top of deck).cost

strategy broken:
    prefer "Bid" if 1 / you.gold > 0
"""
EVERY_OPTION = ["Buy Fire", "Buy Fire Bolt", "Buy Knight", "Paint it red", "Paint it deep blue", "Bid", "Tap Mine"]
AT_THE_MENU = {
    'prefer "Buy Fire"': ["Buy Fire"],
    'prefer "Buy Fire Bolt"': ["Buy Fire Bolt"],
    'prefer "Buy {Hero}"': ["Buy Knight"],
    'prefer "Buy {last(market)}"': ["Buy Knight"],
    'prefer "Paint it deep blue"': ["Paint it deep blue"],
    'prefer "Tap Mine"': ["Tap Mine"],
    'prefer "Buy {card}" with highest card.cost': ["Buy Fire Bolt", "Buy Knight"],
    'prefer "Buy {card}" if card.cost > 1 with lowest position(card)': ["Buy Fire Bolt"],
    'prefer "Buy" if you.gold > 0': EVERY_OPTION,
    'prefer "Buy"; avoid "Buy Knight"; prefer "Bid"': ["Buy Fire", "Buy Fire Bolt"],
    'prefer "Paint"; avoid "Paint"': ["Paint it red", "Paint it deep blue"],
    'avoid "Buy Fire Bolt"; otherwise play as thrifty(3)': ["Buy Knight"],
    "otherwise play as thrifty": ["Buy Fire"],
}
AT_THE_NUMBERS = {
    'prefer "-1"': ["-1"],
    'prefer "{n}" when asked "Bid how" if n % 2 == 0': ["0", "2"],
    'prefer "{card}" with lowest card.cost': ["-1", "0", "1", "2"],
}
AT_THE_CARDS = {'prefer "None" in bid': ["None"], 'avoid "{card}" if card.cost > 1': ["Fire", "None"]}
CASES = [
    (lines, answers, wanted)
    for answers, cases in [((), AT_THE_MENU), (("Bid",), AT_THE_NUMBERS), (("Bid", "0"), AT_THE_CARDS)]
    for lines, wanted in cases.items()
]


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    text = GAME
    for number, (lines, _, _) in enumerate(CASES):
        text += f"strategy case_{number}:\n    " + lines.replace("; ", "\n    ") + "\n"
    path = tmp_path_factory.mktemp("strategies") / "stall.rules"
    path.write_text(text, encoding="utf-8")
    return rulebender.load(path)


def liked(game, name, *arguments):
    return [game.decision.options[index].label for index in preferred(game, Scripted(name, arguments)).indexes]


@pytest.mark.parametrize("number", range(len(CASES)), ids=[lines for lines, _, _ in CASES])
def test_which_options_are_left(rules, number):
    _, answers, wanted = CASES[number]
    game = rules.start(0)
    for answer in answers:
        game = game.choose(answer)
    assert liked(game, f"case_{number}") == wanted


def test_an_argument_takes_the_place_of_a_param(rules):
    dearer = rules.with_params({"limit": 3}).start(0)
    assert liked(dearer, "thrifty") == ["Buy Fire Bolt", "Buy Knight"]
    assert liked(dearer, "thrifty", 1) == ["Buy Fire"]


def test_a_bot_chooses_only_among_what_is_left(rules):
    game = rulebender.play_game(rules, ["careful", "greedy"], 0, engine="python")
    assert game.result.payoffs == (6, 9)


def test_ties_are_drawn_by_lot(rules):
    player = rulebender.player_named("thrifty:3", rules=rules)
    assert {player.choose(rules.start(seed)) for seed in range(20)} == {1, 2}


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("players", [("thrifty:3", "bidder"), ("careful", "random"), ("rash", "nosy")], ids=str)
def test_a_batch_plays_the_games_that_stepping_does(rules, players, engine):
    records = rulebender.play_games(rules, players, range(12), engine=engine)
    games = [rulebender.play_game(rules, players, seed, engine="python") for seed in range(12)]
    assert [(record.payoffs, record.decisions) for record in records] == [
        (game.result.payoffs, game.decisions) for game in games
    ]


def test_a_guess_that_fails_is_made_again_without_leaving_the_batch(rules):
    batch = play_batch(rules, [Scripted("rash")] * 2, range(30), engine="python")
    assert not batch.failed()


def test_a_strategy_that_fails_names_its_line(rules):
    (record,) = rulebender.play_games(rules, ["broken"], [0], engine="python")
    assert "divides by zero" in record.error and 'prefer "Bid" if 1 / you.gold > 0' in record.error


@pytest.mark.parametrize(
    ("name", "words"),
    [("thrify", "did you mean `thrifty`"), ("thrifty:1:2", "takes 1 number, not 2"), ("thrifty:x", "whole number")],
)
def test_a_wrong_name_is_refused(rules, name, words):
    with pytest.raises(rulebender.RulesError, match=words):
        rulebender.play_games(rules, [name], [0])
