import json
import random
from pathlib import Path

import pytest

import rulebender
from rulebender.interpreter.history.endings import Ending

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

CLASSICS = Path(__file__).resolve().parents[2] / "examples" / "classics"


def click(page, target):
    """Clicks something that answers the decision, and waits for the table to move on."""
    turn = page.get_attribute("#prompt", "data-turn")
    target.click()
    page.wait_for_selector(f'#prompt:not([data-turn="{turn}"])')
    page.wait_for_selector("body:not([aria-busy])")


def thing(page, name):
    return page.locator(f'#felt [data-thing][aria-label^="{name}"]').first


# Where to click next, once the page has dealt with the last click: in a card's menu, on the table, or on a button.
NEXT_CLICK = """([clicked, dice]) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const { dataset: { turn }, className } = document.getElementById("prompt");
  const [menu, live] = [all("#menu:not([hidden]) button"), all("#felt .live:not(.pile)")];
  if (document.body.ariaBusy || className === "waiting" || (turn === clicked && !menu.length)) return null;
  if (className === "over") return { over: true };
  const targets = menu.length ? menu : live.length ? live : all("#prompt .option").slice(-1);
  const target = targets[Math.floor(dice * targets.length)];
  target.scrollIntoView({ block: "nearest" });
  const { x, y } = target.getBoundingClientRect();
  return { turn, x: x + 9, y: y + 9, onTable: targets === live };
}"""


def play_to_the_end(page):
    """Gives how many clicks were on the table itself."""
    chance, on_table, turn = random.Random(1), 0, None
    while True:
        next_ = page.wait_for_function(NEXT_CLICK, arg=[turn, chance.random()], polling=40).json_value()
        if "over" in next_:
            return on_table
        page.mouse.click(next_["x"], next_["y"])
        on_table, turn = on_table + next_["onTable"], next_["turn"]


@pytest.mark.parametrize(
    ("game", "params"),
    [
        pytest.param("cardbending", {"target_points": 2}, id="short cardbending", marks=pytest.mark.slow),
        pytest.param("equalist-uprising", {"martial_arts_bonus": 2}, id="short co-op", marks=pytest.mark.slow),
        pytest.param("equalist-uprising", {}, id="co-op"),
        pytest.param("cardbending", {}, id="cardbending", marks=pytest.mark.slow),
        pytest.param("pro-bending", {}, id="pro-bending", marks=pytest.mark.slow),
    ],
)
def test_a_game_is_played_to_its_end_by_clicking(serve, visit, game, params):
    table = serve(game, "human,random", seed=4, params=params)
    page = visit(table.links["Player 1"], 840, 600)
    assert play_to_the_end(page) >= 5
    saved = rulebender.read_save(table.host.files.path)
    assert rulebender.fold(saved.events).result.finished
    ending = Ending.of(saved.events)
    expect(page.locator("#outcome")).to_contain_text(f"{ending.verdict(you=0)} {ending.reason}")
    page.get_by_role("button", name="New game").click()
    click(page, page.get_by_role("button", name="Start a new game"))
    assert not table.host.moment.timeline.game.result


def test_the_designer_travels_explains_branches_and_reloads(serve, visit, duel):
    table = serve(duel)
    table.play("Play Dart", "Pass", "Play Banner")
    page = visit(table.links["Designer"])
    log, inspector, position = page.locator("#log"), page.locator("#inspector"), page.locator("#position")
    expect(position).to_have_text("3 / 3")

    page.select_option("#eyes", "0")
    expect(thing(page, "Hemlock")).to_have_count(0)
    page.select_option("#eyes", "all")
    expect(thing(page, "Hemlock")).to_be_visible()

    page.locator('.near [aria-label="Knight"] [data-number="health"]').click()
    expect(inspector.locator("details[open]")).to_contain_text("Health8")
    expect(inspector.locator("details[open]")).to_contain_text("Banner: add 3")
    log.get_by_text("damage is now 2").click()
    expect(inspector.locator("li")).to_contain_text(["card.damage += amount", "Dart", "Player 1's turn", "Duel"])
    line = duel.read_text(encoding="utf-8").partition("effect hurt")[0].count("\n") + 1
    expect(inspector.locator("li").first).to_contain_text(f"game.rules:{line}")

    slider = page.locator("#timeline").bounding_box()
    middle = slider["y"] + slider["height"] / 2
    page.mouse.move(slider["x"] + slider["width"] - 5, middle)
    page.mouse.down()
    page.mouse.move(slider["x"] + slider["width"] / 3, middle, steps=4)
    page.mouse.up()
    expect(position).to_have_text("1 / 3")
    expect(log).not_to_contain_text("Banner goes")
    page.click("#branch")
    expect(position).to_have_text("1 / 1")
    click(page, thing(page, "Hemlock"))
    expect(position).to_have_text("2 / 2")

    text = duel.read_text(encoding="utf-8")
    duel.write_text(text.replace("hurt(first", "hrut(first"), encoding="utf-8")
    expect(page.locator("#errors")).to_contain_text("did you mean `hurt`?")
    duel.write_text(text.replace("field), 2)", "field), 4)"), encoding="utf-8")
    expect(log).to_contain_text("damage is now 4")
    expect(page.locator("#errors")).to_be_hidden()
    expect(page.locator("#notice")).to_contain_text("Every decision still fits")

    page.click("#export")
    assert "Play Hemlock" in page.input_value("#test-text")


def test_a_seats_browser_receives_nothing_of_the_others_secrets(serve, visit, duel):
    """Two games differ only in Player 2's hand, and Player 1's browser gets the same bytes from both."""

    def received(game, link, name):
        table, bodies = serve(game, name=name), []

        def record(route):
            response = route.fetch()
            bodies.append(response.text())
            route.fulfill(response=response)

        page = visit(table.links[link], before=lambda page: page.route(lambda url: "/news?" not in url, record))
        for label in ("Play Dart", "Play Decoy", "Pass", "Pass"):
            table.play(label)
            page.wait_for_selector(f'#prompt[data-turn="{table.host.moment.turn}"]')
        assert set(table.get(link, "news").json()) == {"stamp"}
        reports = [json.loads(body) | {"turn": "", "stamp": ""} for body in bodies if body.startswith("{")]
        return "\n".join(bodies), list(dict.fromkeys(map(json.dumps, reports))), table

    other = duel.with_name("other.rules")
    other.write_text(duel.read_text(encoding="utf-8").replace('= "Hemlock", 2', '= "Banner", 2'), encoding="utf-8")
    everything, reports, table = received(duel, "Player 1", "one.jsonl")
    assert len(reports) == 5
    assert reports == received(other, "Player 1", "other.jsonl")[1]
    assert "Slipped into the wine" in table.get("Player 2").text
    tokens = [link.split("/")[-2] for link in table.links.values()]
    assert [word for word in ("Hemlock", "Slipped into the wine", *tokens) if word in everything] == []


def test_a_card_named_like_markup_is_shown_as_text(serve, visit, duel):
    name = "<img src=x>"
    text = duel.read_text(encoding="utf-8")
    duel.write_text(text.replace("Dart", name).replace("Duel", name).replace("What now?", name), encoding="utf-8")
    page = visit(serve(duel).links["Designer"])
    expect(page.locator("#title")).to_have_text(name)
    expect(page.locator("#prompt")).to_contain_text(f"Play {name}")
    thing(page, name).hover()
    expect(page.locator("#preview")).to_contain_text(name)
    click(page, thing(page, name))
    page.locator("#log").get_by_text("damage is now").click()
    expect(page.locator("#inspector")).to_contain_text(name)
    page.locator(".pile").click()
    expect(page.locator("#sheet")).to_contain_text(name)
    assert page.locator("img").count() == 0


def test_a_shared_screen_is_handed_over_and_played_by_keyboard(serve, visit, duel):
    table = serve(duel)
    page = visit(table.links["One screen"])
    page.keyboard.press("Enter")
    thing(page, "Banner").press("Enter")
    expect(page.locator(".curtain h2")).to_have_text("Player 2")
    assert not any(name in page.inner_text("body") for name in ("Dart", "Hemlock"))
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    expect(thing(page, "Hemlock")).to_be_visible()
    page.keyboard.press("3")
    expect(page.locator(".curtain h2")).to_have_text("Player 1")
    assert table.host.moment.timeline.game.answers == (1, 3)


def test_on_a_phone_a_tap_shows_a_card_before_playing_it(serve, visit, duel):
    table = serve(duel)
    page = visit(table.links["Player 1"], 360, 700, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    thing(page, "Dart").tap()
    assert table.host.moment.timeline.end == 0
    page.locator("#sheet").get_by_role("button", name="Play Dart").tap()
    page.tap("#show-log")
    expect(page.locator("#log").get_by_text("damage is now 2")).to_be_visible()


def test_a_column_is_chosen_by_its_cells_and_a_double_click_counts_once(serve, visit):
    table = serve(CLASSICS / "connect_four.rules")
    page = visit(table.links["One screen"])
    thing(page, "column 4, row 2").dblclick(delay=150)
    expect(thing(page, "column 4, row 6")).to_have_attribute("aria-label", "column 4, row 6, disc red")
    click(page, thing(page, "column 1, row 1"))
    assert table.host.moment.timeline.game.answers == (3, 0)


def test_an_option_about_two_things_takes_two_clicks_and_a_forced_one_none(serve, visit, script):
    game = script("""
        game "Walk" for 1 players:
            create "Ant" in lane[1, 1].bugs
            create "Bee" in lane[2, 1].bugs
            players[1] chooses "Move which, and where?":
                "{bug} to {spot}" for bug in every Bug for spot in lane if spot.bugs is empty: move bug to spot.bugs
            players[1] chooses "Ready?":
                "Yes": do nothing
        kind Bug
        Bug "Ant"
        Bug "Bee"
        kind Spot is Cell:
            zone bugs of Bug
        grid lane of Spot, 4 by 1
    """)
    page = visit(serve(game).links["Player 1"])
    page.check("#forced")
    thing(page, "Bee").click()
    expect(page.locator("#prompt .option")).to_have_count(2)
    thing(page, "d1").click()
    expect(page.locator("#outcome")).to_be_visible()
    expect(thing(page, "d1")).to_contain_text("Bee")


def test_what_is_in_force_is_listed_while_it_lasts(serve, visit, duel):
    ward = "    on use:\n        until end of turn(you.next):\n            modify health(card): add 1\n"
    duel.write_text(duel.read_text("utf-8").replace('Card "Decoy"\n', f'Card "Decoy":\n{ward}'), "utf-8")
    table = serve(duel)
    page = visit(table.links["Player 2"])
    expect(page.locator("#in-force")).to_be_hidden()
    table.play("Play Decoy")
    expect(page.locator("#in-force li")).to_contain_text("Decoy: Until the end of")
    table.play("Pass")
    expect(page.locator("#in-force")).to_be_hidden()
