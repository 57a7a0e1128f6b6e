"""The table's use of its space, on a desktop and on a phone."""

import random
from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 720}
OTHER_GAMES = [
    "pro-bending",
    EXAMPLES / "originals" / "millrace" / "millrace.rules",
    EXAMPLES / "originals" / "wreckers.rules",
    *sorted((EXAMPLES / "classics").glob("*.rules")),
]

# Each visible text that is drawn under 11 px, after any zoom or transform.
SMALL_TEXTS = """() => {
  const small = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: element } = texts.currentNode;
    if (!data.trim() || !element.checkVisibility({ visibilityProperty: true })) continue;
    let size = parseFloat(getComputedStyle(element).fontSize) * element.currentCSSZoom;
    for (let each = element; each; each = each.parentElement) {
      const { transform, scale } = getComputedStyle(each);
      const { c, d } = new DOMMatrix(transform);
      size *= Math.hypot(c, d) * (parseFloat(scale) || 1);
    }
    if (size < 10.99) small.push(`${data}: ${size}`);
  }
  return small;
}"""

# Whether nothing covers or cuts off the middle of its top and bottom edges.
IS_IN_VIEW = """(element) => {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
}"""


def play_at_random(table, decisions, until=lambda game: True):
    """Plays at least so many decisions, and then on to one of Player 1's where the condition holds."""
    chance = random.Random(4)
    while (game := table.host.moment.timeline.game).decision:
        if table.host.moment.timeline.end >= decisions and game.decision.player == 0 and until(game):
            return
        option = chance.choice(game.decision.options).index
        table.post("Designer", "answer", turn=table.host.moment.turn, option=option).raise_for_status()


def resize(page, size):
    page.set_viewport_size(size)
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def assert_readable(page):
    for size in (DESKTOP, PHONE):
        resize(page, size)
        assert page.evaluate(SMALL_TEXTS) == []
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]


def test_a_crowded_duel_is_readable_and_a_phone_keeps_the_opponent_in_view(serve, visit):
    def is_crowded(game):
        own, other = game.state.players
        return "front" in other.zones and len(own.zones.get("hand", ())) >= 8 and len(game.decision.options) >= 4

    table = serve("cardbending", seed=4)
    play_at_random(table, 30, is_crowded)
    page = visit(table.links["Player 1"], **DESKTOP)
    assert page.evaluate("felt.scrollHeight <= felt.clientHeight")
    assert_readable(page)

    # The last card of the hand is as far from the opponent as anything can be.
    page.locator(".near .hand .card").last.scroll_into_view_if_needed()
    for selector in (".far .zone.prominent .card", "#recent", "#prompt .question"):
        assert page.locator(selector).first.evaluate(IS_IN_VIEW), selector
    assert page.inner_text("#recent").strip()
    sentences = page.locator(".near .hand .body p:not(.flavour, .reminder)").all()
    assert sentences and all(sentence.is_visible() for sentence in sentences)


def test_the_co_op_is_readable_and_shows_what_matters_to_a_seat(serve, visit):
    table = serve("equalist-uprising", seed=4)
    play_at_random(table, 20)
    page = visit(table.links["Player 1"], **DESKTOP)
    for name, count in {"turns_to_bomb": 1, "cards_left": 4, "target": 5}.items():
        numbers = page.locator(f'#felt [data-number="{name}"] b').all()
        assert len(numbers) == count
        assert all(number.evaluate(IS_IN_VIEW) and number.inner_text() != "?" for number in numbers)
    assert_readable(page)


@pytest.mark.slow
@pytest.mark.parametrize("game", OTHER_GAMES, ids=lambda game: Path(game).stem)
def test_every_game_is_readable(serve, visit, game):
    table = serve(game, seed=4)
    play_at_random(table, 20)
    for link in ("Player 1", "Designer"):
        assert_readable(visit(table.links[link], **DESKTOP))


def test_seats_stay_put_and_lasting_effects_are_on_the_felt(serve, visit, duel):
    ward = "    on use:\n        until end of turn(you.next):\n            modify health(card): add 1\n"
    duel.write_text(duel.read_text("utf-8").replace('Card "Decoy"\n', f'Card "Decoy":\n{ward}'), "utf-8")
    table = serve(duel)
    table.play("Play Decoy")
    page = visit(table.links["Designer"], **PHONE)
    effect = page.locator("#felt #in-force li")
    expect(effect).to_contain_text("Decoy: Until the end of")
    assert effect.evaluate(IS_IN_VIEW)
    page.select_option("#eyes", "1")
    expect(page.locator('.side[aria-label="Player 2"] .who')).to_have_text("you")
    expect(page.locator(".near")).to_have_attribute("aria-label", "Player 1")


def test_a_side_keeps_its_place_when_its_cards_go(serve, visit, script):
    game = script("""
        game "Drop" for 2 players:
            create "Stone" in players[1].hand
            forever:
                players[1] chooses "Drop it?":
                    "Drop": move players[1].hand to well
        kind Card
        Card "Stone": text = "It is heavy."
        zone well of Card, hidden
        each player:
            zone hand of Card, private
    """)
    table = serve(game)
    page = visit(table.links["Player 1"], **DESKTOP)
    before = page.locator(".near").bounding_box()
    table.play("Drop")
    expect(page.locator(".near .card")).to_have_count(0)
    assert page.locator(".near").bounding_box() == pytest.approx(before, abs=1)
