"""How the table treats its players: shared screens, late taps, take-backs, the keyboard, and the end of a game."""

import json
from pathlib import Path

import pytest

import rulebender
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.workbench.table.artwork import Artwork
from rulebender.workbench.table.onlooker import Onlooker
from rulebender.workbench.table.scene import Scene

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
HEARTS = EXAMPLES / "classics" / "hearts.rules"
WITH_SECRETS = [HEARTS, EXAMPLES / "classics" / "beacons.rules", EXAMPLES / "originals" / "wreckers.rules"]

# Three questions have one option. That is plain for the first, a secret for the second, and the third is a quiet one.
FORCED = """
game "Forced" for 2 players:
    create ["Ace", "Two", "Two", "Two"] in deck
    shuffle deck
    for player in players: move top 1 of deck to player.hand
    players[1] chooses "First?":
        "Go": do nothing
        "Wait": do nothing
    players[2] chooses "Ready?":
        "Yes": do nothing
    players[1] chooses "Second?":
        "Go": do nothing
        "Wait": do nothing
    players[2] chooses "Any Ace?":
        "Show {card}" for card in players[2].hand if card is "Ace": show card
        "Pass": do nothing
    let card = players[1] may quietly choose from discards
kind Card
Card "Ace"
Card "Two"
zone discards of Card
zone deck of Card, hidden
each player:
    zone hand of Card, private
"""


def option(page, label):
    return page.locator("#prompt").get_by_role("button", name=label)


def answers(table):
    return table.host.moment.timeline.game.answers


# ---------------------------------------------------------------- a shared screen


@pytest.mark.parametrize("game", [*bundled_games(), *WITH_SECRETS], ids=lambda game: Path(game).stem)
def test_the_public_table_depends_only_on_what_each_seat_knows(game):
    now = rulebender.load(game).start(2)
    artwork = Artwork(now.rules)

    def public(game):
        return json.dumps(Scene(artwork, game, Onlooker(game)).drawn(with_decision=False))

    while now.decision and now.decisions < 60:
        if now.decisions % 20 == 9:
            assert {public(now.guess(seat, 9)) for seat in range(now.rules.seats)} == {public(now)}
        now = now.choose(now.random_option())


def test_a_covered_screen_shows_the_public_table_and_is_sent_no_secret(serve, visit, duel):
    table, replies = serve(duel), []
    table.play("Play Dart")

    def record(page):
        page.on("response", lambda reply: "/table?" in reply.url and replies.append(reply))

    page = visit(table.links["One screen"], before=record)
    expect(page.locator(".curtain h2")).to_have_text("Player 2")
    expect(page.locator('#felt [aria-label^="Knight"]')).to_have_count(2)
    sent = "".join(reply.text() for reply in replies)
    assert "Dart" in sent
    assert [word for word in ("Banner", "Decoy", "Hemlock", "7700") if word in sent] == []
    assert table.get("One screen", "numbers", thing=1, covered=1).status_code == 409


def test_the_screen_is_not_handed_over_for_a_move_that_is_plainly_forced(serve, visit, script):
    table = serve(script(FORCED), seed=2)
    assert "Ace" not in table.get("Player 1").text + table.get("Player 2").text
    page = visit(table.links["One screen"])
    page.check("#forced")
    page.click("#reveal")
    option(page, "Go").click()
    expect(page.locator("#prompt")).to_contain_text("Second?")
    option(page, "Go").click()
    expect(page.locator(".curtain h2")).to_have_text("Player 2")
    page.click("#reveal")
    page.wait_for_timeout(1_200)  # longer than a forced move waits: whoever is passed the screen answers for themselves
    option(page, "Pass").click()
    expect(page.locator(".curtain h2")).to_have_text("Player 1")
    assert [len(game.decision.options) for game in table.host.moment.timeline.games] == [2, 1, 2, 1, 1]


# ---------------------------------------------------------------- answering


def test_an_enlarged_card_does_not_answer_a_later_decision(serve, visit, duel):
    table = serve(duel)
    page = visit(table.links["Player 1"], 390, 720, has_touch=True, is_mobile=True)
    page.locator('#felt [data-thing][aria-label^="Dart"]').tap()
    table.play("Play Dart", "Pass")
    button = page.locator("#sheet").get_by_role("button", name="Play Dart")
    page.wait_for_selector(f'#prompt[data-turn="{table.host.moment.turn}"]')
    expect(button).to_be_disabled()
    expect(page.locator("#sheet")).to_contain_text("The game has moved on")
    button.evaluate("(button) => { button.disabled = false; button.click(); }")
    page.wait_for_selector("body:not([aria-busy])")
    assert len(answers(table)) == 2


def test_the_keyboard_keeps_its_place_from_one_answer_to_the_next(serve, visit, duel):
    table = serve(duel, params={"turns": 3})
    page = visit(table.links["Player 1"])
    option(page, "Pass").press("Enter")
    expect(page.locator("#prompt.waiting")).to_be_focused()
    table.play("Pass")
    expect(option(page, "Play Dart")).to_be_focused()
    page.locator('#felt [data-thing][aria-label^="Dart"]').press("Enter")
    expect(page.locator("#prompt.waiting")).to_be_focused()
    table.play("Pass")
    expect(page.locator("#felt .live").first).to_be_focused()


# ---------------------------------------------------------------- taking a move back


def test_a_move_is_taken_back_if_the_other_player_agrees(serve, visit, duel):
    table = serve(duel)
    table.play("Play Dart")
    asker, other = visit(table.links["Player 1"]), visit(table.links["Player 2"])
    expect(other.locator("#take-back")).to_have_count(0)
    asker.click("#take-back")
    expect(asker.locator("#prompt")).to_contain_text("Waiting for Player 2")
    option(other, "Refuse").click()
    expect(asker.locator("#prompt")).to_contain_text("Player 2 would rather play on")
    assert answers(table) == (0,)
    asker.click("#take-back")
    option(other, "Agree").click()
    expect(other.locator("#prompt")).to_contain_text("Player 1 took back a move")
    expect(option(asker, "Play Dart")).to_be_visible()
    assert rulebender.read_save(table.host.files.branches()[1]).resume().answers == (0,)


def test_bots_agree_and_a_repeated_request_does_nothing(serve, duel):
    table = serve(duel, "human,random")
    table.post("Designer", "pause", paused=1)
    table.play("Play Dart", "Pass", "Pass", "Pass")
    assert [table.post("Player 1", "take-back", seat=0, moves=2).status_code for _ in range(2)] == [200, 409]
    assert len(answers(table)) == 2


def test_everybody_must_agree_for_themselves_and_to_play_on_is_to_refuse(serve, duel):
    duel.write_text(duel.read_text("utf-8").replace("for 2 players", "for 3 players"), "utf-8")
    table = serve(duel)
    table.play("Play Dart")
    assert table.post("Player 2", "take-back", seat=0, moves=1).status_code == 403
    assert table.post("Player 2", "take-back", seat=1, moves=0).status_code == 409
    table.post("Player 1", "take-back", seat=0, moves=1).raise_for_status()
    request = table.seen("Player 3")["takeBack"]["name"]
    assert table.post("Player 1", "reply", request=request, seat=1, agrees=1).status_code == 403
    for link, seat in (("Player 1", 0), ("Player 3", 2), ("Player 3", 2)):
        table.post(link, "reply", request=request, seat=seat, agrees=1).raise_for_status()
    assert table.seen("Player 1")["takeBack"]["waiting"] == [1]
    table.play("Pass")
    assert table.seen("Player 1")["takeBack"]["stage"] == "refused"
    assert table.post("Player 2", "reply", request=request, seat=1, agrees=1).status_code == 409
    assert len(answers(table)) == 2


# ---------------------------------------------------------------- the end


def test_hearts_ends_with_who_won_and_the_points_and_a_new_game_asks_first(serve, visit, tmp_path):
    game = rulebender.load(HEARTS).start(1)
    while game.decision:
        game = game.choose(game.random_option())
    rulebender.save(game, path := tmp_path / "hearts.jsonl")
    table = serve(HEARTS, seed=None, load=path)
    (winner,) = game.result.winners
    page = visit(table.links[f"Player {winner + 1}"])
    points = [f"{player.name}: {game.evaluate('points', player)}" for player in game.state.players]
    points[winner] = points[winner].replace(f"Player {winner + 1}", "You")
    expect(page.locator("#outcome")).to_have_text(f"You win. The last trick is taken. Points {' '.join(points)}")
    assert table.seen(f"Player {(winner + 1) % 4 + 1}")["ending"]["verdict"] == f"You lose. Player {winner + 1} wins."

    option(page, "New game").click()
    page.keyboard.press("Enter")
    expect(page.locator("#sheet")).to_be_hidden()
    assert table.host.moment.timeline.game.result
    option(page, "New game").click()
    page.get_by_role("button", name="Start a new game").click()
    expect(page.locator("#outcome")).to_have_count(0)


def test_the_end_keeps_points_that_are_secret(serve, duel):
    duel.write_text(duel.read_text("utf-8") + "value points(player: Player) = player.bid\n", "utf-8")
    table = serve(duel)
    table.play("Pass", "Pass", "Pass", "Pass")
    assert len(table.seen("Designer", seat="all")["ending"]["points"]["numbers"]) == 2
    assert table.seen("Player 1")["ending"]["points"] is None
    assert table.seen("One screen", covered=1)["ending"]["points"] is None
