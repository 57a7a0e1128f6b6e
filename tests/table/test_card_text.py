"""Icons and right-to-left text on the cards in the browser."""

MARKET = """
game "Market" for 2 players:
    for player in players: create every printed Card in player.hand
    first(players) chooses:
        "Stop": end with over
        "Go on": end with over

ending over
kind Card

each player:
    zone hand of Card, private

Card "Purse": text = "[tap]: Gain 2 [gold]."
Card "Guard": text = "שלוף קלף."

style gold: icon = "coin.svg", label = "coin"
style tap: icon = true, symbol = "T", label = "Exhaust"
"""
COIN = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'


def test_icons_are_drawn_and_hebrew_runs_from_the_right(script, serve, visit):
    path = script(MARKET)
    (path.parent / "coin.svg").write_text(COIN, encoding="utf-8")
    table = serve(path, "human,random")
    assert [table.get("Player 1", "icon", name=name).status_code for name in ("gold", "tap")] == [200, 404]
    page = visit(table.links["Player 1"])
    page.wait_for_function("() => document.querySelector('.card img[alt=coin]')?.naturalWidth === 9")
    assert page.get_by_role("img", name="Exhaust").inner_text() == "T"
    assert page.locator(".card p[dir=rtl]").all_inner_texts() == ["שלוף קלף."]
