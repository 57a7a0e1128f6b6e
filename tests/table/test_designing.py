"""A designer at work in the browser: edits, pauses, branches, notices and exports."""

import hmac
import re

import pytest

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.files import Files
from rulebender.workbench.testing.scenarios import Scenarios

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

WITH_DART, WITHOUT_DART = 'of Card = "Dart", "Banner"', 'of Card = "Banner"'


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def branches(page):
    page.click("#more")
    return page.locator("#sheet .branches button")


def option(page, label):
    return page.locator("#prompt").get_by_role("button", name=label)


def pause(table):
    table.post("Designer", "pause", paused=1).raise_for_status()


def test_the_notice_names_the_branch_that_has_the_whole_of_a_cut_game(serve, visit, duel):
    table = serve(duel)
    table.play("Pass", "Pass", "Play Dart")
    page = visit(table.links["Designer"])
    edit(duel, WITH_DART, WITHOUT_DART)
    expect(page.locator("#notice")).to_contain_text("All of it is kept in table.branch-1.jsonl")
    table.play("Play Banner")
    expect(page.locator("#position")).to_have_text("3 / 3")
    branches(page).click()
    expect(page.locator("#notice")).to_contain_text(re.compile("Back in branch 1.* kept in table.branch-1.jsonl"))
    assert list(table.host.files.branches()) == [1, 2]


def test_two_lines_are_two_branches_however_often_they_are_swapped(serve, visit, duel):
    table = serve(duel, params={"turns": 3})
    table.play("Pass", "Pass", "Play Dart")
    table.post("Designer", "branch", turn=table.host.moment.turn, at=1).raise_for_status()
    table.play("Play Hemlock")
    page = visit(table.links["Designer"])
    for number in (1, 2, 1, 2):
        branches(page).filter(has_text=f"Branch {number}").click()
        expect(page.locator("#notice")).to_contain_text(f"Back in branch {number}")
        if table.host.moment.timeline.end == 3:
            table.play("Pass")  # a line that is played on is still the same line
            expect(page.locator("#position")).to_have_text("4 / 4")
    first = r"Branch 1 Forks after decision 1, where Player 2 chose “Pass”\. 4 decisions · left at \d+:\d\d"
    expect(branches(page)).to_have_text([re.compile(first), re.compile(r"on the table\. 2 decisions · left at")])


def test_links_outlast_an_edit_to_the_number_of_players(serve, visit, duel):
    table = serve(duel)
    page = visit(table.links["Designer"])
    edit(duel, "for 2 players", "for 3 players")
    expect(page.locator("#notice")).to_contain_text("The game now has 3 seats")
    page.select_option("#eyes", "2")
    page.click("#more")
    third = page.locator("#sheet .links li", has_text="Player 3").locator("a").inner_text()
    assert table.client.get(f"{third}table").json()["seat"] == 2
    assert table.seen("One screen")["seats"] == [0, 1, 2]

    def of_release_1(name):
        token = hmac.digest(table.host.files.secret, f"{name} (0, 1)".encode(), "sha256")[:16].hex()
        return table.client.get(f"{table.links[name][:-33]}{token}/table").json()

    assert "designer" in of_release_1("Designer")
    assert "designer" not in of_release_1("One screen")
    edit(duel, "for 3 players", "for 2 players")  # while the designer sees as the seat that goes
    expect(page.locator("#notice")).to_contain_text("The game now has 2 seats")


def test_the_terminal_lists_the_link_of_a_new_seat(command, duel):
    table = command(duel, "--players", "human")
    edit(duel, "for 2 players", "for 3 players")
    printed = next(line for line in table.process.stdout if "Player 3" in line)
    assert table.client.get(f"{printed.split()[-1]}table").json()["seat"] == 2


@pytest.mark.parametrize("restarts", [False, True])
def test_a_pause_and_a_cut_outlast_edits_and_restarts(serve, visit, duel, restarts):
    table = serve(duel, "human,random")
    pause(table)
    table.play("Pass", "Pass", "Play Dart")
    stamp = table.host.moment.stamp
    edit(duel, WITH_DART, WITHOUT_DART)
    assert table.after_change(stamp)["designer"]["end"] == 2
    if restarts:
        table.stop()
        table = serve(duel, "human,random")
    page = visit(table.links["Designer"])
    expect(page.locator("#notice")).to_contain_text("fits for 2 of its 3 decisions")
    edit(duel, WITHOUT_DART, WITH_DART)
    expect(page.locator("#notice")).to_contain_text("Every decision still fits")
    expect(page.locator("#position")).to_have_text("3 / 3")
    expect(page.locator("#pause")).to_have_text("Resume bots")
    assert list(table.host.files.branches()) == [1]


def test_a_paused_bot_is_answered_for_in_the_default_view(serve, visit, duel):
    table = serve(duel, "human,random")
    page = visit(table.links["Designer"])
    page.click("#pause")
    expect(page.locator("#pause")).to_have_text("Resume bots")
    option(page, "Pass").click()
    option(page, "Play Hemlock").click()
    expect(option(page, "Play Dart")).to_be_visible()
    option(page, "Pass").click()
    expect(option(page, "Play Decoy")).to_be_visible()
    page.click("#pause")
    expect(page.locator("#outcome")).to_be_visible()
    expect(page.locator('.side[aria-label="Player 1"] .who')).to_have_text("you")


def test_a_failure_is_told_in_words_and_opens_again_after_a_new_game(serve, visit, duel, tmp_path):
    edit(duel, "card.damage += amount", 'fail "nobody may be hurt"')
    with pytest.raises(rulebender.GameError) as caught:
        rulebender.load(duel).start(5).choose("Play Dart")
    rulebender.save(caught.value.game, path := tmp_path / "failure.jsonl")
    table = serve(duel, seed=None, load=path, name=None)
    table.post("Designer", "again", turn=table.host.moment.turn).raise_for_status()
    table.stop()
    page = visit(serve(duel, seed=None, load=path, name=None).links["Designer"])
    expect(page.locator("#errors")).to_contain_text("The rules have failed. Nobody may be hurt")
    expect(page.locator("#errors li:visible")).to_have_text([re.compile(r'hurt" in hurt, .*game.rules:\d+$')])
    expect(page.locator("#notice")).to_contain_text("The game that was last on this table is kept in")
    expect(branches(page)).to_contain_text(["This is the line on the table", "Another deal"])


def test_a_loaded_game_that_was_played_on_goes_on_and_says_so(serve, duel, tmp_path):
    rulebender.save(rulebender.load(duel).start(5), path := tmp_path / "sent.jsonl")
    table = serve(duel, seed=None, load=path, name=None)
    table.play("Pass")
    table.stop()
    designer = serve(duel, seed=None, load=path, name=None).seen("Designer")["designer"]
    assert designer["end"] == 1
    assert "To open sent.jsonl afresh, add --new" in designer["notice"]


def test_a_notice_stays_until_it_is_read_or_stale(serve, visit, duel):
    table = serve(duel, "human,random")
    page = visit(table.links["Designer"])
    notice, errors = page.locator("#notice"), page.locator("#errors")
    edit(duel, "turns = 2", "turns = 3")
    expect(notice).to_contain_text("The scripts were reloaded")
    table.play("Pass")
    expect(page.locator("#position")).to_have_text("2 / 2")
    expect(notice).to_contain_text("The scripts were reloaded")
    edit(duel, "hurt(first", "hrut(first")
    expect(errors).to_contain_text("did you mean `hurt`?")
    expect(notice).to_be_hidden()
    edit(duel, "hrut(first(you.next.field), 2)", "hurt(first(you.next.field), 3)")
    expect(errors).to_be_hidden()
    page.get_by_role("button", name="Dismiss the notice").click()
    expect(notice).to_be_hidden()


def test_tests_exported_from_a_game_with_a_deck_file_load_together(serve, visit, duel, script):
    edit(duel, "then deck_1", "then chosen")
    edit(duel, "param turns", "param chosen = deck_1\nparam turns")
    table = serve(duel, params={"chosen": str(script("2 Dart\n1 Decoy\n", "mine.deck"))})
    table.play("Play Dart")
    page = visit(table.links["Designer"])
    blocks = []
    for label in (None, "Pass", None):  # the first two are of one position
        page.click("#export")
        expect(page.locator("#sheet")).to_be_visible()
        blocks.append(page.input_value("#test-text"))
        page.keyboard.press("Escape")
        if label:
            table.play(label)
    scenarios = Scenarios(check(Files.of(script("\n\n".join(['import "game.rules"', *blocks]), "tests.rules"))))
    assert [scenarios.run(test).failure for test in scenarios.tests] == [None] * 3
