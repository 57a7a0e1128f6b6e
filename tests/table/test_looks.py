"""How the browser draws cards, boards and what matters most."""

from pathlib import Path

import pytest

import rulebender
from rulebender.workbench.table.artwork import Artwork
from rulebender.workbench.table.boards import Axes, axes_of
from rulebender.workbench.table.scene import Scene

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

CLASSICS = Path(__file__).resolve().parents[2] / "examples" / "classics"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
FAIR = """
game "Fair" for 2 players:
    for design in ["Apple", "Pear"]: create 3 of design in (create "Stall" in market).goods
    create "Queen of spades" in players[1].hand
    create "Fox" in lawn[1, 1].guests
    lawn[2, 2].coins = 4
    forever:
        players[1] chooses "Buy what?":
            "Buy {top of stall.goods}" for stall in market if stall.goods is not empty:
                move top of stall.goods to players[1].basket

enum Rank: Queen
enum Suit: spades
enum Half: sunny, shady

kind Card:
    rank: Rank = none
    suit: Suit = none
kind Good:
    cost = 1
kind Stand:
    zone goods of Good
kind Guest:
    var thirst = 0
kind Plot is Cell:
    var coins = 0
    zone guests of Guest

Card "Queen of spades":
    rank = Queen
    suit = spades
Good "Apple"
Good "Pear"
Stand "Stall"
Guest "Fox"

grid lawn of Plot, 4 by 2
zone market of Stand

each player:
    zone hand of Card, private
    zone basket of Good

value half(plot: Plot) = if plot.column <= 2 then sunny else shady
value sold = count(players[1].basket)

style Queen: symbol = "Q"
style spades: symbol = "♠"
style goods: pile = true
style coins: label = "gold coins", symbol = "G"
style sold: prominent = true
style thirst: prominent = true
"""


def font_size(locator):
    return locator.evaluate("(element) => parseFloat(getComputedStyle(element).fontSize)")


def test_a_game_is_drawn_by_its_shape_and_its_hints(script, serve, visit):
    path = script(FAIR)
    (path.parent / "art").mkdir()
    (path.parent / "art" / "pear.svg").write_text(PICTURE, encoding="utf-8")
    table = serve(path)
    page = visit(table.links["Player 1"], 1280, 800)
    assert page.locator(".near .playing .corner").inner_text().split() == ["Q", "♠"]

    assert page.locator(".legend li").all_text_contents() == ["GGold coins"]
    assert page.locator(".columns span").all_inner_texts() == ["a", "b", "c", "d"]
    borders = page.locator('.cell[data-left="major"]')
    assert [cell.get_attribute("aria-label") for cell in borders.all()] == ["c1", "c2"]
    assert page.locator('.roster [aria-label^="Fox"] [data-number="thirst"] b').inner_text() == "0"

    sold = page.locator('.middle [data-number="sold"] b')
    assert font_size(sold) >= 19
    apples = page.locator('.market [aria-label="Apple"]')
    expect(apples.locator(".times")).to_have_text("×3")
    apples.click()
    expect(apples.locator(".times")).to_have_text("×2")
    expect(sold).to_have_text("1")

    page.wait_for_function("() => document.querySelector('.market [aria-label=Pear] img')?.naturalWidth === 9")
    assert page.locator("#felt img").count() == 1
    assert table.get("Player 1", "icon", name="art:Apple").status_code == 404


def test_only_the_winning_line_is_lit(serve, visit):
    table = serve(CLASSICS / "connect_four.rules")
    table.play(*(f"Column {column}" for column in (7, 1, 2, 2, 3, 3, 4, 4, 5)))
    page = visit(table.links["Player 1"])
    lit = [cell.get_attribute("title") for cell in page.locator(".frame .cell.lit").all()]
    assert lit == [f"column {column}, row 6" for column in (2, 3, 4, 5)]
    assert "column" not in page.inner_text("#felt")


def test_a_move_shows_its_power_as_modified_to_every_seat(script, serve, visit):
    game = script("""
        import "cardbending"
        after set_up:
            create "Ice Duellist" in follower.front
            create "Ice Duellist" in leader.front
    """)
    table = serve(game, params={"first_to_lead": "first_seat"})
    for link in ("Player 1", "Player 2"):
        page = visit(table.links[link], 1280, 800)
        leaders, followers = (
            page.locator(f'.side[aria-label="Player {number}"] .zone.prominent .part', has_text="Icicle Lunge")
            for number in (1, 2)
        )
        expect(followers.locator('.modified[data-number="power"][data-part] b')).to_have_text("5")
        expect(leaders.locator('[data-number="power"]:not(.modified) b')).to_have_text("4")


def test_a_move_is_not_modified_for_a_seat_that_cannot_know_why(tiny):
    game = tiny("""
        game "Boost" for 2 players:
            create "Monk" in players[1].field
            players[1].boost = 2
            let pick = players[1] chooses from 1..2
        kind Move:
            power = 0
        kind Fighter:
            moves: list of Move = []
        Fighter "Monk":
            Move "Bow"
        each player:
            zone field of Fighter, in play
            var boost = 0 in 0..2, private
        value power(move: Move, player: Player) = move.power + player.boost
    """).start(0)
    scenes = [Scene(Artwork(game.rules), game, seat).drawn(with_decision=False) for seat in (0, 1)]
    own, other = (scene["players"][0]["zones"][0]["things"][0] for scene in scenes)
    (bow,) = scenes[0]["faces"][own["face"]]["parts"]
    assert own["partsNow"] == {bow["number"]: {"power": 2}}
    assert bow["blanks"] == [{"label": "power", "value": 0, "field": "power"}]
    assert "partsNow" not in other


@pytest.mark.parametrize(
    ("names", "axes"),
    [
        (["West C1", "East A1", "West C2", "East A2"], Axes(["West C", "East A"], ["1", "2"])),
        ([f"column {c}, row {r}" for r in (9, 10) for c in (1, 2)], Axes(["1", "2"], ["9", "10"])),
        (["Mill", "Ford", "Inn", "Keep"], None),
        (["Old Mill", "b1", "a2", "b2"], None),
        (["", "", "", ""], None),
    ],
)
def test_names_are_split_into_axes_only_if_that_loses_nothing(names, axes):
    assert axes_of(names, 2) == axes


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("style Good: prominent = true", "`Good` cannot be prominent"),
        ("style cost: prominent = true", "`cost` cannot be prominent"),
        ("style sold: prominent = 3", "true or false is needed"),
        ('style market: look = "frame"', "`look` is for a grid"),
        ('style lawn: look = "frmae"', "did you mean `frame`"),
    ],
)
def test_a_misplaced_hint_is_an_error(script, line, message):
    with pytest.raises(rulebender.RulesError, match=message):
        rulebender.load(script(FAIR + line))
