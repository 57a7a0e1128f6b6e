"""How both tables show fields with keys, lists and unseen cards."""

import pytest

from rulebender.workbench.table.artwork import Artwork
from rulebender.workbench.table.scene import Scene
from rulebender.workbench.terminal.sight import sight_of

GAME = """
game "Fields" for 2 players:
    holds[players[2]] = 4
    rolls = 1..20
    move (create "Ace" in players[1].hand) to table unseen
    let pick = players[1] chooses from 1..2
kind Card
Card "Ace"
zone table of Card
var holds[Player] = 0
var lives[Player] = 3
var idle[Player] = 0
var rolls: list of int = []
each player:
    zone hand of Card, private
"""
LATEST_ROLLS = "8 earlier, then 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20"


@pytest.fixture
def game(tiny):
    return tiny(GAME).start(0)


def test_the_page_has_a_counter_for_each_value_that_is_something(game):
    shared = Scene(Artwork(game.rules), game, 0).drawn(with_decision=False)["shared"]
    counters = [(counter.get("key"), counter["label"], counter["text"]) for counter in shared["counters"]]
    assert counters == [("P2", "holds", "4"), ("each", "lives", "3"), (None, "rolls", LATEST_ROLLS)]


def test_the_page_marks_a_face_down_card_for_the_seat_that_knows_it(game):
    scenes = [Scene(Artwork(game.rules), game, seat).drawn(with_decision=False) for seat in (0, 1)]
    own, other = (scene["shared"]["zones"][0]["things"][0] for scene in scenes)
    assert own["name"] == "Ace" and [counter["label"] for counter in own["counters"]] == ["face down"]
    assert other["back"] and other["name"] == "a card"


def test_the_terminal_sums_them_up(game):
    sight = sight_of(game, 0)
    facts = list(sight.facts(sight.fields(sight.view.game)))
    assert facts == ["holds [P2: 4]", "lives [each: 3]", f"rolls: {LATEST_ROLLS}"]
    (ace,) = sight.view.zone(sight.view.game, "table")
    assert sight.name_with_fields(ace).plain == "Ace (face down)"
