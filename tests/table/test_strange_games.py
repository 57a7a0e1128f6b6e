"""Games with no style hints, played as a stranger would play them."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

BAZAAR = """
game "Bazaar" for 2 players:
    let you = players[1]
    create ["Silk", "Spice"] in you.hand
    you.coins = you chooses from 0..5 asking "How many coins?"
    you.coins = you chooses from 1..40 asking "How many now?"
    repeat 2:
        you chooses "What now?":
            "Rest": do nothing
            "Show {card}" for card in you.hand: show card
            "Sell {card}" for card in you.hand: you.coins += 1
kind Card
Card "Silk": text = "Soft."
Card "Spice": text = "Hot."
each player:
    zone hand of Card, private
    var coins = 0
"""

MEADOW = """
game "Meadow" for 2 players:
    create "Fox" in board[1, 1].pieces
    board[1, 1].ground = swamp
    board[2, 2].ground = swamp
    players[1] chooses "Go?":
        "Yes": do nothing
        "No": do nothing
enum Ground: grass, swamp
kind Animal
Animal "Fox"
kind Square is Cell:
    var ground: Ground = grass
    zone pieces of Animal
grid board of Square, 3 by 3
"""


def coins(table):
    return table.host.moment.timeline.game.state.players[0].fields["coins"]


def test_a_key_never_answers_with_something_else(serve, visit, script):
    table = serve(script(BAZAAR))
    page = visit(table.links["Player 1"])
    page.keyboard.press("3")
    expect(page.locator("#prompt")).to_contain_text("How many now?")
    assert coins(table) == 3

    page.keyboard.type("12")
    page.keyboard.press("e")
    expect(page.locator("#prompt")).to_contain_text("What now?")
    assert coins(table) == 5

    page.locator('#felt [aria-label^="Silk"]').click()
    page.keyboard.press("1")  # this would be Rest, but the card's menu is open
    page.locator("#menu").get_by_text("Sell Silk").click()
    expect(page.locator("#log")).to_contain_text("coins are now 6")
    assert table.host.moment.timeline.end == 3


def test_a_board_leaves_out_its_plain_ground_and_explains_the_rest(serve, visit, script):
    page = visit(serve(script(MEADOW)).links["Player 1"])
    expect(page.locator('.cells [data-number="ground"]')).to_have_text(["Sw", "Sw"])
    expect(page.locator(".legend li")).to_have_text(["SwGround: swamp"])
