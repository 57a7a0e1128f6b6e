from pathlib import Path

import pytest

import rulebender
from rulebender.interpreter.timeline import Timeline
from rulebender.workbench.session.story import Story
from rulebender.workbench.table.artwork import Artwork
from rulebender.workbench.table.recent import Recent

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

HEARTS = Path(__file__).resolve().parents[2] / "examples" / "classics" / "hearts.rules"


def played_until(game, seed, words):
    """The first position of a random game whose log has these words, with what Player 1 is shown there."""
    timeline = Timeline.start(rulebender.load(game), seed)
    story = Story(0)
    while not any(words in line.text for line in story.log_at(timeline, timeline.end).lines):
        timeline = timeline.choose(timeline.game.random_option())
    log = story.log_at(timeline, timeline.end)
    return [line.text for line in log.lines], Recent(Artwork(timeline.game.rules), log, 0).drawn()


def test_the_last_trick_stays_with_who_played_what():
    lines, recent = played_until(HEARTS, 3, "takes the trick")
    (row,) = recent["rows"]
    told = [f"Player {card['seat'] + 1} plays the {card['face']['name']}." for card in row["cards"]]
    assert [*told, f"Player {row['taker'] + 1} takes the trick."] == lines[-6:-1]
    assert row["title"] == "Last trick"


def test_the_cards_that_the_game_drew_stay_with_their_icons():
    lines, recent = played_until("equalist-uprising", 3, "Play Hard!")
    amons, blockers = (row["cards"][0]["face"] for row in recent["rows"])
    assert f"Amon draws {amons['name']}." in lines
    assert f"The Chi-blockers draw {blockers['name']}." in lines
    assert amons["rows"][0]["icons"]


def test_a_card_that_is_played_is_shown_rather_than_what_paid_for_it():
    lines, recent = played_until("cardbending", 3, "Player 2 exerts")
    moves = [lines[move["line"]] for move in recent["moves"] if move["seat"] == 1]
    assert any(" plays " in move or " uses " in move for move in moves)
    assert not any("exerts" in move for move in moves)


def test_another_players_last_move_is_in_view_and_can_be_asked_about(serve, visit, duel):
    table = serve(duel)
    table.play("Play Dart")
    page = visit(table.links["Player 2"], 390, 720)
    move = page.locator("#recent .move")
    expect(move).to_have_text("Dart goes from Player 1's hand to Player 1's discards.")
    expect(page.locator("#recent")).to_contain_text("Dart: Knight's damage is now 2.")
    page.locator("#recent").get_by_text("damage is now 2").click()
    expect(page.locator(".party")).to_contain_text("Dart")
    page.get_by_label("Close").click()
    expect(page.locator("#side")).to_be_hidden()


def test_secret_bids_are_shown_with_what_came_of_them():
    lines, recent = played_until(HEARTS.with_name("goofspiel.rules"), 3, "wins the")
    first_bid, second_bid, outcome = (lines[number] for number in recent["results"])
    assert first_bid.startswith("Player 1 bids")
    assert second_bid.startswith("Player 2 bids")
    assert "wins the" in outcome
