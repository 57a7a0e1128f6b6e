"""How both tables show what a seat has been told."""

import io

import pytest
from rich.console import Console

from rulebender.workbench.table.artwork import Artwork
from rulebender.workbench.table.scene import Scene
from rulebender.workbench.terminal.layout import draw_table
from rulebender.workbench.terminal.sight import sight_of

GAME = """
game "Told" for 3 players:
    create ["red 1", "blue 2", "green 2"] in players[1].rack
    for card in players[1].rack: show whether card.colour is red
    show first(players[1].rack).rank to players[1]
    players[2].role = loyal
    show whether players[2].role is spy to players[1]
    let pick = players[1] chooses from 1..2
enum Colour: red, blue, green
enum Role: loyal, seer, spy
kind Card:
    colour: Colour
    rank: int
Card "{colour} {rank}" for colour in every Colour for rank in 1..2
each player:
    zone rack of Card, hidden from owner
    var role: Role, private
style red: colour = "#b91c1c"
"""


@pytest.fixture
def game(tiny):
    return tiny(GAME).start(0)


def players_on_the_page(game, seat):
    return Scene(Artwork(game.rules), game, seat).drawn(with_decision=False)["players"]


def in_the_terminal(game, seat):
    console = Console(file=io.StringIO(), width=200)
    console.print(draw_table(sight_of(game, seat), 200, seat))
    return console.file.getvalue()


def test_the_page_writes_facts_on_a_back_and_the_common_ones_on_a_partners_card(game):
    own, partners = (players_on_the_page(game, seat)[0]["zones"][0]["things"] for seat in (0, 1))
    assert [[claim["words"] for claim in card["told"]] for card in own] == [["red 1"], ["not red"], ["not red"]]
    assert partners[0]["told"] == [{"words": "red", "colour": "#b91c1c"}]


def test_the_page_puts_a_fact_in_place_of_a_secret_for_its_hearer_alone(game):
    roles = [players_on_the_page(game, seat)[1]["counters"][0]["text"] for seat in range(3)]
    assert roles == ["not spy", "loyal", "?"]


def test_the_terminal_does_the_same(game):
    own = in_the_terminal(game, 0)
    assert "face down (red 1), face down (not red), face down (not red)" in own and "Role: not spy" in own
    other = in_the_terminal(game, 2)
    assert "red 1 (told: red), blue 2 (told: not red)" in other and "Role: secret" in other
