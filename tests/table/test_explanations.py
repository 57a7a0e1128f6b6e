import json

import pytest

import rulebender
from rulebender.interpreter.timeline import Timeline
from rulebender.workbench.session.story import Story
from rulebender.workbench.table.artwork import Artwork
from rulebender.workbench.table.line_explanations import LineExplainer
from rulebender.workbench.table.number_explanations import NumberExplainer

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

SKIRMISH = """
game "Skirmish" for 2 players:
    for player in players:
        create "Knight" in player.field
        create ["Sword", "Axe"] in player.hand
    create ["Banner", "Nurse"] in players[1].field
    create (if cursed then "Curse" else "Charm") in players[2].traps
    repeat 2:
        for player in players: turn(player)

param cursed = true

kind Card:
    health = 0
    power = 0
    var damage = 0

Card "Knight": health = 9
Card "Sword": power = 3
Card "Axe": power = 4
Card "Banner":
    modify power(card) if card.owner is you: add 1
Card "Nurse":
    after turn(you): rest
Card "Curse":
    modify health(card): subtract 2
    after turn: rest
Card "Charm":
    modify health(card): add 5

each player:
    zone hand of Card, private
    zone field of Card, in play
    zone traps of Card, private, in play
    var declared: Card

style declared: shown = false

value health(card: Card) = card.health
value power(card: Card) = card.power

effect rest says "rest": do nothing

effect hurt(card: Card, amount: int):
    card.damage += amount
    log "{card} takes {amount} damage."

phase turn(player: Player) says "{player}'s turn":
    player chooses "What now?":
        "Swing {card}" for card in player.hand:
            show card
            player.declared = card
            log "{player} swings {card}."
    hurt(first(player.next.field), power(player.declared))
"""


def line_of(text):
    return f"game.rules:{SKIRMISH.partition(text)[0].count(chr(10))}"


def test_a_line_is_explained_by_its_cards_and_only_the_designer_sees_their_scripts(serve, visit, script):
    table = serve(script(SKIRMISH))
    table.play("Swing Axe")
    designer, player = visit(table.links["Designer"]), visit(table.links["Player 2"])

    for page in (designer, player):
        page.locator("#log").get_by_text("Nurse triggers").click()
        expect(page.locator(".party")).to_contain_text(["Nursedid this"])
    expect(designer.locator(".party")).to_contain_text(f"after turn(you): rest{line_of('after turn(you)')}")

    for page in (designer, player):
        page.locator("#log").get_by_text("Knight takes 5 damage").click()
        expect(page.locator(".party")).to_contain_text(["Banner+1 power", "Axeearlier: Player 1 swings Axe.", "Knight"])
        expect(page.locator(".party").nth(1)).to_contain_text("power 4")
    expect(designer.locator(".party")).to_contain_text([line_of("modify power"), line_of('Card "Axe"')])
    expect(player.locator("#inspector .chain")).to_have_text("duringPlayer 1's turn")
    expect(player.locator("#inspector")).not_to_contain_text("game.rules")

    # A click would play the card, unless "Why?" is pressed first.
    player.click("#ask-why")
    player.locator('#felt .live[aria-label^="Sword"]').click()
    expect(player.locator("#inspector h2")).to_have_text("Sword")
    assert table.host.moment.timeline.end == 1


def test_an_open_explanation_follows_the_timeline_and_the_script(serve, visit, script):
    game = script(SKIRMISH)
    table = serve(game)
    table.play("Swing Axe", "Swing Sword", "Swing Sword")
    page = visit(table.links["Designer"])
    page.locator('#felt [aria-label^="Knight, damage 9"] [data-number="damage"]').click()
    number = page.locator("#inspector details[open] summary")
    expect(number).to_have_text("Damage9")
    page.click("#earlier")
    expect(number).to_have_text("Damage5")
    game.write_text(SKIRMISH.replace("power = 4", "power = 6"), encoding="utf-8")
    expect(number).to_have_text("Damage7")

    page.locator("#log").get_by_text("Knight takes 3 damage").click()
    subject = page.locator("#inspector .subject")
    edited = SKIRMISH.replace("power = 3", "power = 2").replace("show card\n", 'show card\n            log "Whoosh."\n')
    game.write_text(edited, encoding="utf-8")
    expect(subject).to_have_text("Knight takes 2 damage.")
    page.click("#earlier")
    expect(page.locator("#inspector")).to_contain_text("This has not happened at this point.")


def everything_explained(rules, seat):
    timeline = Timeline.start(rules, 1)
    while timeline.game.decision:
        timeline = timeline.choose(0)
    artwork = Artwork(rules)
    log = Story(seat).log_at(timeline, timeline.end)
    lines = LineExplainer(artwork, for_designer=False)
    numbers = NumberExplainer(artwork, timeline.game, seat)
    told = [lines.explain(log.events, line.event) for line in log.lines]
    told += [numbers.explain(thing) for thing in numbers.state.things.values()]
    return json.dumps(told)


def test_a_seat_is_told_the_same_whatever_the_secrets_are(script):
    cursed, charmed = (rulebender.load(script(SKIRMISH), {"cursed": truth}) for truth in (True, False))
    told = everything_explained(cursed, 0)
    assert told == everything_explained(charmed, 0)
    assert "It may depend on something that you cannot see." in told
    assert "Curse" not in told
    assert '"name": "seat"' not in told
    assert "subtract 2" in everything_explained(cursed, 1)


def test_a_seats_link_is_told_no_more_than_the_seat(serve, script):
    table = serve(script(SKIRMISH))
    table.play("Swing Axe")
    seen = table.seen("Player 1")
    (trap,) = (zone["things"][0]["id"] for zone in seen["players"][1]["zones"] if zone["name"] == "traps")
    assert table.get("Designer", "numbers", thing=trap).json()["name"] == "Curse"
    assert "Curse" not in table.get("Player 1", "numbers", thing=trap).raise_for_status().text
    assert "position" not in table.get("Player 1", "why", line=0).json()
    assert "logLengths" not in seen
    assert table.get("Player 1", "numbers", thing=trap, seat=1).status_code == 403
