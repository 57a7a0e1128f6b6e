"""The question of a pick or a menu that its script does not word."""

import textwrap

import pytest

GAME = """
enum Suit: hearts, spades
param reach = 3

kind Card:
    cost = 0
    ability use(you: Player)

kind WarBeast is Card:
    var wounds = 0

kind Trap is Card
Card "Coin"
Card "Gem": cost = 1
WarBeast "Wolf"
Trap "Pit"

kind Space is Cell:
    zone figures of Card

grid board of Space, 2 by 1
zone market of Card
zone discards of Card
zone deck of Card, hidden
zone pack of WarBeast, in play
var trumps = hearts
var omen = 0 in 0..1, hidden

each player:
    zone hand of Card, private
    zone traps of Trap, private, in play
    var bid = 0 in 0..3, private
    var gold = 0
    var plan: Card

style discards: label = "discard pile"

value foe(you: Player) = you.next
value is_bold(player: Player) = player.bid < 2
effect damage(target: WarBeast, amount: int) says "deal {amount} damage to {target}": target.wounds += amount
effect draw(player: Player, amount: int) says "{player} draws {amount} card(s).": do nothing
effect recall(you: Player, card: Card) says "return {card} to your hand": move card to you.hand
effect swap(mine: Card, theirs: Card): do nothing
effect sacrifice(player: Player): destroy player chooses from market
effect signal: do nothing

game "Prompts" for 2 players:
    create ["Coin", "Gem"] in market
    create 2 of "Wolf" in pack
    create ["Pit", "Coin"] in deck
    for player in players: create ["Coin", "Gem"] in player.hand
    main_step(players[1])
"""


@pytest.fixture
def asked(tiny):
    """The game at its first decision, in which `you` are the first player."""

    def start(lines, more=""):
        body = textwrap.indent(lines, "    ")
        return tiny(f"{GAME}\neffect main_step(you: Player):\n{body}\n{more}\n").start(0)

    return start


PROMPTS = {
    "damage(you choose from pack, 2)": "Deal 2 damage to which War Beast?",
    "damage(you choose from pack, reach)": "Deal 3 damage to which War Beast?",
    "damage(you choose from pack, you.gold)": "Deal some damage to which War Beast?",
    "let wolf = first(pack)\ndamage(wolf, you choose from 1..2)": "Deal how much damage to Wolf?",
    "draw(you, you choose from 1..2)": "Player 1 draws how many cards?",
    "draw(you choose from players, 1)": "Which player draws 1 card?",
    "let n = you choose from 1..2\nlet other = you.foe\ndraw(other, n)": "A player draws how many cards?",
    "recall(you, you choose from market)": "Return which card to your hand?",
    "recall(you.foe, you choose from market)": "Recall: Choose a card",
    "swap(first(market), you choose from market)": "Swap: Choose a card (theirs)",
    "move you choose from market to you.hand": "Move which card to your hand?",
    "move you choose 2 from market to discards": "Move which card to the discard pile? (2 in all)",
    "move you choose up to reach from market to foe.hand": "Move which card to the foe's hand? (up to 3)",
    "move first(market) to (you choose from board).figures": "Move to which Space?",
    "destroy you choose from reversed(pack)": "Destroy which War Beast?",
    "show you choose from you.hand": "Show which card?",
    "create (you choose from every printed Card) in market": "Create which card?",
    "you.bid = you secretly choose from 0..3": "Choose your bid",
    "trumps = you choose from every Suit": "Choose the trumps",
    "you.gold -= you choose from 1..2": "Take which number from your gold?",
    "for card in you choose 2 from market: destroy card": "Destroy which card? (2 in all)",
    "let card = you may choose from market\nif card is not none: destroy card": "Destroy which card?",
    "let victim = you choose from market\nshow victim\ndestroy victim": "Main step: Choose a card (victim)",
    "let card = you choose from market\nif you.gold > 0: destroy card": "Main step: Choose a card",
    'you choose:\n    "Stay": do nothing\n    "Go": do nothing': "Main step: What will you do?",
    'destroy you choose from market asking "Which?"': "Which?",
    # What the player can see anyway is no reason to keep quiet.
    "if you.bid == 0 and count(foe.hand) > 1: destroy you choose from market": "Destroy which card?",
    "let cheap = card in you.hand where card.cost == 0\nif any(cheap): destroy you choose from cheap": (
        "Destroy which card?"
    ),
    "let card = first(market)\nif card is not none: sacrifice(you)": "Destroy which card?",
}


@pytest.mark.parametrize(("lines", "prompt"), PROMPTS.items(), ids=range(len(PROMPTS)))
def test_the_question_says_what_the_answer_is_for(asked, lines, prompt):
    assert asked(lines).decision.prompt == prompt


SECRETS = {
    "if foe.bid == 0: destroy you choose from market": "Choose a card",
    "if is_bold(foe): destroy you choose from market": "Choose a card",
    "if omen == 1: return\ndestroy you choose from market": "Choose a card",
    "var n = 0\nif omen == 1: n = 1\nif n == 0: destroy you choose from market": "Choose a card",
    "let card = top of deck\nif card is Trap: destroy you choose from pack": "Choose a card",
    "foe.plan = top of deck\nif foe.plan is Trap: destroy you choose from market": "Choose a card",
    "if reach > 9:\n    let card = first(market)\n    if card is Trap: return\nsacrifice(you choose from players)": (
        "Choose a player"
    ),
    "if omen == 0: sacrifice(you)": "Choose a card",
    "you.gold = if omen == 0 then you choose from 1..2 else 0": "Choose a number",
    'if omen == 0:\n    you choose:\n        "Stay": do nothing\n        "Go": do nothing': "Choose one",
    "let n = omen + 1\ndamage(you choose from pack, n)": "Deal some damage to which War Beast?",
    "let n = omen + 2\ndestroy you choose n from market": "Destroy which card?",
    'create "Pit" in deck\ndestroy you choose from every Trap': "Destroy which card?",
    "destroy you choose from every Trap in deck": "Destroy which card?",
}


@pytest.mark.parametrize(("lines", "prompt"), SECRETS.items(), ids=range(len(SECRETS)))
def test_the_question_tells_no_secret(asked, lines, prompt):
    assert asked(lines).decision.prompt == prompt


def test_a_card_that_asks_is_named_only_to_a_player_who_knows_it(asked):
    card = 'Card "Curse":\n    on use:\n        for player in players: destroy player chooses from pack'
    game = asked('let curse = create "Curse" in you.hand\ncurse.use(you)', card)
    assert game.decision.prompt == "Curse: Destroy which War Beast?"
    assert game.choose(0).decision.prompt == "Choose a card"


def test_a_test_of_a_card_is_told_only_to_a_player_who_knows_it(asked):
    lines = "let card = you choose from you.hand\nfor player in players:\n"
    lines += "    if card.cost == 0: destroy player chooses from pack"
    game = asked(lines).choose("Coin")
    assert game.decision.prompt == "Destroy which War Beast?"
    assert game.choose(0).decision.prompt == "Choose a card"


@pytest.mark.parametrize(
    ("lines", "prompt"),
    [
        ("let n = card.cost\ndamage(you choose from pack, n)", "Deal some damage to which War Beast?"),
        ("let is_cheap = card.cost == 0\nif is_cheap: destroy you choose from market", "Choose a card"),
        ("if card.cost == 0: sacrifice(you)", "Choose a card"),
    ],
)
def test_a_card_that_was_picked_openly_may_still_be_a_secret(asked, lines, prompt):
    game = asked(f"let card = foe chooses from foe.hand\n{lines}")
    assert game.choose("Coin").decision.prompt == prompt


def test_a_card_is_asked_about_after_a_test_of_its_kind(asked):
    card = 'Trap "Net":\n    on use: destroy you choose from market'
    game = asked('let card: Card = create "Net" in discards\nif card is Trap: card.use(you)', card)
    assert game.decision.prompt == "Net: Destroy which card?"


def test_an_effect_that_a_face_down_card_can_run_keeps_quiet(asked):
    trap = 'Trap "Snare":\n    after signal: sacrifice(you.foe)'
    assert asked('create "Snare" in foe.traps\nsignal', trap).decision.prompt == "Choose a card"


def test_a_menu_or_a_phase_is_announced_so_what_follows_is_no_secret(asked):
    phase = (
        'phase bonus(player: Player):\n    player chooses:\n        "Yes": sacrifice(player)\n        "No": do nothing'
    )
    game = asked("if omen == 0: bonus(you)", phase)
    assert game.decision.prompt == "Bonus: What will you do?"
    assert game.choose("Yes").decision.prompt == "Destroy which card?"


def test_a_lasting_hook_asks_in_the_name_of_its_card(asked):
    card = 'Card "Vow":\n    on use:\n        once: after signal: destroy you choose from market'
    game = asked('let vow = create "Vow" in discards\nvow.use(you)\nsignal', card)
    assert game.decision.prompt == "Vow: Destroy which card?"
