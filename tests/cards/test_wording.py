import textwrap

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.dsl.settings import settle
from rulebender.dsl.wording import english, rules_text, statements, stray_numbers
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP
from rulebender.dsl.wording.steps import paragraph

# A card's script, and under it the text that it must have.
CASES = """
on use: draw(you, 1)
> Draw a card.

on use: draw(foe, 2)
> Your opponent draws 2 cards.

on use: draw(foe(foe), bonus + cost)
> Your opponent's opponent draws 5 cards.

on use:
    if foe.gold > you.gold: foe.gold = max(0, foe.gold - 2)
> If your opponent has more gold than you, they lose 2 gold, to a minimum of 0.

on use:
    let taken = min(3, foe.gold)
    foe.gold -= taken
    you.gold += taken
> Take 3 gold from your opponent (or as much as possible).

on use:
    if you.gold >= 2 and you agree to "Pay?":
        you.gold -= 2
        draw(you, 1)
> You may spend 2 gold. If you do, draw a card.

on use: you.gold -= (you.gold + 1) / 2
> Lose half your gold, rounded up.

on use:
    let victim = you choose from players
    for player in players where player is not victim: player.gold += 1
> Choose a player. Each player other than the chosen player gains 1 gold.

on use:
    for hero in foe.party: slay(hero)
    draw(foe, 1)
> Slay each Hero in your opponent's party. Your opponent draws a card.

on use:
    if count(foe.party) >= 2: draw(foe, 1)
> If there are 2 or more Heroes in your opponent's party, your opponent draws a card.

on use:
    let mine = you choose from you.hand
    let theirs = you choose from foe.hand
    move theirs to you.hand
    move mine to foe.hand
> Choose a card from your hand and a card from your opponent's hand. Swap their card with your card.

instead of draw(foe, amount): do nothing
> Your opponent cannot draw cards.

instead of draw(foe, amount) if amount >= 2: do nothing
> If your opponent would draw 2 or more cards, prevent that.

on use: study(you)
> Shuffle your deck and look at the top card.

on use:
    study(foe)
    draw(foe, 1)
> Your opponent shuffles their deck and looks at the top card. They draw a card.

on use: draw(you, count(foe.party))
> Draw a card for each Hero in your opponent's party.

on use: draw(you, wounds)
> Draw a card for each wound on this.

on use: hurt(self, you.gold / 2)
> Deal 1 damage to this for every 2 gold you have.

on use: hurt(you may choose from hero in foe.party where hero.cost <= 2, 1)
> You may deal 1 damage to a Hero with cost 2 or less in your opponent's party.

on use: slay(foe chooses from foe.heroes)
> Your opponent chooses one of their Heroes and slays it.

on use:
    for hero in heroes where hero is not self and hero.wounds > 0: hero.wounds -= 1
> Remove a wound from each of your other Heroes that has wounds.

on use:
    for player in players: player.gold += 2
> Each player gains 2 gold.

on use:
    let victim = you choose from foe.party
    victim.asleep = true
    hurt(victim, 2)
> Choose a Hero in your opponent's party. Mark it as asleep. Deal 2 damage to it.

on use: move (random from foe.hand) to top of foe.deck
> Put a random card from your opponent's hand on top of their deck.

on use:
    if count(you.hand) >= 3: you.gold += 1
    else: draw(you, 1)
> If you have 3 or more cards in your hand, gain 1 gold. Otherwise, draw a card.

on use:
    if you.deck is empty: return
    draw(you, 1)
> If your deck is not empty, draw a card.

on use:
    if you.deck is empty: return
    if asleep: return
    draw(you, 1)
> If your deck is not empty and this is not asleep, draw a card.

on use: you.gold = you secretly chooses from 0..3
> Secretly set your gold to any number from 0 to 3.

after draw(foe, amount): draw(you, amount + 1)
> When your opponent draws cards, draw X cards, where X is that amount plus 1.

on use:
    if bonus > 5: slay(self)
    else: draw(you, 1)
> Draw a card.

on use:
    if not any(hero.asleep for hero in you.party): end with glory, won by you
> If there are no Heroes in your party that are asleep, you win the game.

on use:
    if you agree to "Draw?":
        draw(you, 1)
        hurt(self, 1)
> You may draw a card. If you do, deal 1 damage to this.

on use:
    you choose:
        "Cards": draw(you, 2)
        "Gold": you.gold += 3
> Choose one: draw 2 cards; or gain 3 gold.

on use:
    let spent = you choose from 0..wounds
    wounds -= spent
    draw(you, 2 * spent)
> Remove any number of wounds from this. Draw 2 cards for each wound removed.

on use:
    let held = count(you.hand)
    move you.hand to you.deck
    draw(you, held)
> Let X be the number of cards in your hand. Put the cards in your hand on the bottom of your deck. Draw X cards.

on use:
    let victim = first(foe.party)
    until victim leaves play: after turn(you): hurt(victim, 1)
> Note the first Hero in your opponent's party. Until it leaves play, at the end of your turn, deal 1 damage to it.

on use:
    let hero = you may choose from you.party
    if hero is not none: you.gold += roll(8)
> You may choose a Hero in your party. If you do, roll an 8-sided die, then gain gold equal to the result.

on use:
    for player in players: slay(player chooses from player.party)
> Each player chooses a Hero in their party and slays it.

on use: create 2 of "Imp" in you.party
> Create 2 Imps in your party.

on use:
    until end of next turn(you): modify might(hero) if hero.owner is you: add 2
> Until the end of your next turn, your Heroes have +2 might.

on use:
    once: before turn(foe): draw(you, 1)
> At the start of your opponent's next turn, draw a card.

after draw(foe, amount): draw(you, amount)
> When your opponent draws cards, draw that many cards.

after slay(hero) if hero is not self: you.gold += 1
> When another Hero is slain, gain 1 gold.

after hurt(self) if wounds < 3: wounds += 1
> When damage is dealt to this, put a wound on it, to a maximum of 3.

after turn(player): draw(player, 1)
> At the end of each player's turn, that player draws a card.

instead of draw(you, amount): draw(you, amount + 1)
> If you would draw cards, draw 1 more card instead.

instead of hurt(self, amount): hurt(self, amount * 2)
> If damage would be dealt to this, deal twice that much damage to it instead.

instead of slay(self) if not asleep: do nothing
> This cannot be slain while it is not asleep.

modify price(card: Spell) if card.mood is calm: subtract 1
> Calm Spells cost 1 less.

modify can_fight(self) if asleep or wounds >= 2: set to false
> This cannot fight while it is asleep or it has 2 or more wounds.

modify might(self): multiply by 2
> This card's might is doubled.

text = "Draw {cost} card(s), then 1 card(s) more."
on use: draw(you, cost + 1)
> Draw 3 cards, then 1 card more.
"""


def card(script):
    return 'Hero "Imp": hit_points = 1\nHero "It":\n    hit_points = 4\n    cost = 3\n' + textwrap.indent(
        script, "    "
    )


@pytest.mark.parametrize("case", CASES.strip().split("\n\n"), ids=lambda case: case.rpartition("> ")[2][:40])
def test_a_script_reads_as_english(load, case):
    script, _, text = case.rpartition("\n> ")
    program, settings = load(card(script))
    assert rules_text(program.designs["It"], program, settings) == text


def test_the_text_follows_the_settings(load):
    program, settings = load(card("on use: hurt(self, bonus * cost)"), {"bonus": 5, "It.cost": 2})
    assert rules_text(program.designs["It"], program, settings) == "Deal 10 damage to this."


def test_an_effect_with_no_wording_is_spelt_out_or_named(load):
    script = card("on use: windfall(you)\nafter wake_up(self): windfall(foe)")
    program, settings = load(
        f"{script}\neffect windfall(p: Player): draw(p, 2)\neffect wake_up(hero: Hero): do nothing"
    )
    text = "Draw 2 cards.\nWhen this is woken up, your opponent draws 2 cards."
    assert rules_text(program.designs["It"], program, settings) == text


def test_scripts_that_recurse_or_double_get_short_texts(load):
    lets = "".join(f"    let n{n + 1} = n{n} + n{n}\n" for n in range(200))
    script = card(f"on use:\n    let n0 = you.gold\n{lets}    draw(you, n200 + echo(1))\n    again(you)")
    script += '\nvalue echo(n: int) gives int says "{echo(n)} and {echo(n)}" = n'
    program, settings = load(f"{script}\neffect again(p: Player):\n    again(p)\n    again(p)")
    assert 0 < len(rules_text(program.designs["It"], program, settings)) < 10_000


def test_an_effect_that_hands_itself_a_part_of_its_argument_gets_a_text(load):
    script = card("on use: chain(self)") + "\nextend Hero:\n    var ally: Hero"
    program, settings = load(f"{script}\neffect chain(hero: Hero):\n    hurt(hero, 1)\n    chain(hero.ally)")
    assert rules_text(program.designs["It"], program, settings).startswith("Deal 1 damage to this")


@pytest.mark.parametrize("name", bundled_games())
def test_any_code_of_a_bundled_game_can_be_worded(name):
    program = check(name, tests=False)
    design, settings = next(iter(program.designs.values())), settle(program, {})
    for routine in [*program.routines.values(), *(invariant.routine for invariant in program.invariants.values())]:
        text = paragraph(statements.block(Context(design, program, settings), routine.body))
        assert not set(text.replace(GAP, "")) & set("_{}[]=\0"), routine.name


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        ('text = "Draw 2 cards."\non use: draw(you, 2)', None),
        ('text = "Draw 2 cards."\non use: draw(you, bonus)', None),
        ('text = "Draw {cost} cards."\non use: draw(you, cost)', None),
        ('text = "A 4-point wall."', None),
        (
            'text = "Draw 3 cards, or 7."\non use: draw(you, 2)',
            'the text of "It" says 3 and 7, but its script does not',
        ),
        ('Move "Jab":\n    text = "Draw 5."\n    on perform: draw(you, 1)', '"Jab" says 5, but its script does not'),
    ],
)
def test_a_written_number_must_be_in_the_script(load, script, warning):
    found = [(one.severity, one.message.endswith(warning or "?")) for one in stray_numbers(*load(card(script)))]
    assert found == [("warning", True)] * bool(warning)


def test_word_forms():
    assert [english.plural(word) for word in ("Ally", "Key", "Torch", "Wolf", "red die")] == [
        *("Allies", "Keys", "Torches", "Wolves", "red dice")
    ]
    verbs = ["ready", "pass", "use", "switch", "go", "have", "die", "play"]
    assert [english.plain(english.third_person(verb)) for verb in verbs] == verbs
    assert [english.participle(verb) for verb in ("stun", "bury", "daze", "draw")] == [
        *("stunned", "buried", "dazed", "drawn")
    ]
    assert [english.indefinite(word) for word in ("Equip", "Unit", "hour")] == ["an Equip", "a Unit", "an hour"]


def test_picks_that_may_have_moved_are_not_swapped(load):
    picks = "on use:\n    let a = you choose from you.party\n    let b = you choose from foe.party\n"
    program, settings = load(card(f"{picks}    slay(a)\n    move a to foe.party\n    move b to you.party"))
    assert "Swap" not in rules_text(program.designs["It"], program, settings)
