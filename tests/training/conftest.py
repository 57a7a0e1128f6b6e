import pytest

import rulebender
from rulebender.interpreter.trained.player_files import player_text
from rulebender.workbench.training.course import Course

# Each buys three cards from a market, and shuffles them. The top two count, so it pays to buy what is worth most.
MARKET = """
kind Card:
    worth: int
    copies = 6
Card "Pebble": worth = 1
Card "Shell": worth = 2
Card "Pearl": worth = 5
Card "Crab": worth = -3
zone market of Card
each player:
    zone deck of Card, hidden
    var points = 0
game "Beach" for 2 players:
    create every printed Card in market
    for player in players:
        repeat 3:
            player chooses "Buy which?":
                "Buy {card}" for card in market: move card to player.deck
        shuffle player.deck
        player.points = sum(card.worth for card in top 2 of player.deck)
    for player in players: player.payoff = if player.points >= player.next.points then 1 else -1
    end with finished
metric first_points = players[1].points
"""


def trained(rules, minutes=0.008, seed=0, workers=1):
    course = Course([rules], minutes, seed, None, workers)
    course.run(0, lambda: None)
    return course


def written(player, path):
    path.write_text(player_text(player, {}), encoding="utf-8")
    return str(path)


@pytest.fixture(scope="session")
def market_script(tmp_path_factory):
    path = tmp_path_factory.mktemp("market") / "beach.rules"
    path.write_text(MARKET, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def market(market_script):
    return rulebender.load(market_script)


@pytest.fixture(scope="session")
def course(market):
    return trained(market)


@pytest.fixture(scope="session")
def player_file(course, market_script):
    return written(course.player(), market_script.with_name("player.json"))
