"""Cards that must say what comes first, or what a word points at, each beside one that need not."""

import pytest

GAME = """
kind Card:
    cost = 0
    var wounds = 0
    ability use(you: Player)
    ability react(you: Player) says "When you are robbed, you may discard this. If you do"
kind Space is Cell:
    zone figures of Card, in play
grid yard of Space, 3 by 3
zone deck of Card, hidden
zone market of Card
each player:
    var gold = 0
    zone hand of Card, private
    zone discards of Card
value place(card: Card) says "{card}'s Space" = card.holder as Space
value rivals(you: Player) says "the other players" = (player in players where player is not you)
value clan(you: Player) says "your allies" = [you.next, you]
effect draw(player: Player) says "{player} draws a card":
    if deck is empty: move player.discards to deck
    move top of deck to player.hand
effect discard(card: Card) says "discard {card}": move card to card.owner.discards
effect give(giver: Player, card: Card, taker: Player) says "{giver} gives {card} to {taker}": move card to taker.hand
effect hurt(card: Card) says "wound {card}": card.wounds += 1
effect attack(card: Card, target: Card) says "{card} attacks {target}": hurt(target)
effect wave(player: Player) says "{player} waves": player.gold += 1
effect tax(player: Player) says "tax {player}": player.gold -= 1
effect dump(player: Player) says "{player} dumps": player.gold -= 1
effect walk(card: Card, steps: int) says "move {card} up to {steps} space(s)": do nothing
style tax: reminder = "That player loses 1 gold."
style dump: reminder = "Dumped gold is lost."
game "Order" for 3..4 players: do nothing
"""
# A card's script, each line of its text after ">", and each piece of advice that it gets after "!".
CASES = """
on use:
    let card = top of deck
    if card is none: return
    if card.cost > 2: draw(you)
    else: you.gold += 1
    wave(you)
> If there is no top card of the deck, nothing more happens. If its cost is more than 2, draw a card. Otherwise, gain 1 gold. Either way, wave.

on use:
    if deck is not empty:
        show top of deck
        if you.gold > 2: draw(you)
        else: wave(you)
> If the deck is empty, nothing more happens. Reveal the top card of the deck. If you have more than 2 gold, draw a card. Otherwise, wave.

on use:
    if you.gold > 5 or deck is not empty:
        if you.gold > 2: draw(you)
        else: wave(you)
        you.gold += 1
> If you have more than 5 gold or the deck is not empty: If you have more than 2 gold, draw a card. Otherwise, wave. Either way, gain 1 gold.
! move these lines into an effect with a `says`

on use:
    let card = random from market
    hurt(card)
    hurt(card)
> Wound a random card from the market. Wound it.

on use:
    for player in players: give(player, player chooses from player.hand, player.next)
> In seat order, each player gives a card of their choice from their hand to the player to their left.

on use:
    for player in clan: give(player, player chooses from player.hand, player.next)
> One at a time, each of your allies gives a card of their choice from their hand to the player to their left.

on use:
    for player in players: player.gold += player.next.gold
> In seat order, each player gains gold equal to the gold of the player to their left.

on use:
    for player in players: move (player chooses from market) to player.hand
> In seat order, each player chooses a card from the market, then puts it into their hand.

on use:
    for player in rivals: give(player, player chooses from player.hand, you)
> Each other player gives a card of their choice from their hand to you.

on use:
    for player in players:
        draw(player)
        discard(player chooses from player.hand)
> For each player, that player draws a card, then they choose a card from their hand and discard it.

after attack(self, target): hurt(target)
> After this attacks a card, wound that card.

on use:
    once:
        after attack(self, target): hurt(target)
> After this next attacks a card, wound that card.

after draw(you): you.gold += 1
> When you draw a card, gain 1 gold.

after wave(you): draw(you)
> When you wave, draw a card.

after wave(you): draw(you)
before wave(you): you.gold += 1
> After you wave, draw a card.
> Just before you wave, gain 1 gold.

instead of tax(you): discard(self)
> If you would be taxed, discard this instead.

after tax(you): draw(you)
> When you are taxed, draw a card. (Tax: That player loses 1 gold.)

after dump(you): draw(you)
> When you dump, draw a card. (Dumped gold is lost.)

after walk(self): draw(you)
> When this moves up to any number of spaces, draw a card.
! leave that `says` as it is, and hook a smaller effect that it calls, such as one for a single step

on use:
    let die = roll(6)
    if die == 1: draw(you)
    else if die <= 4: wave(you)
    else: you.gold += 2
> Roll a die. On a 1, draw a card. On 2 to 4, wave. On 5 or 6, gain 2 gold.

on use:
    let total = roll(6) + roll(6)
    if total == 8: draw(you)
    else if total < 4 or total == 12: wave(you)
> Roll 2 dice. On an 8, draw a card. On 2, 3 or 12, wave.

on use:
    let die = roll(6)
    if die == 1: draw(you)
    else if die <= you.gold: wave(you)
> Roll a die. If the result is 1, draw a card. Otherwise, if the result is at most your gold, wave.

on use: discard(you choose from (card in you.hand where card.cost >= 4))
> Discard a card with cost 4 or more from your hand.

on use:
    for card in every Card where adjacent(place(card), place(self)): hurt(card)
> Wound each card next to this.

on use:
    for card in every Card where not adjacent(place(card), place(self)): hurt(card)
> Wound each card in any zone that is not next to this.

on react:
    if you.gold > 2: draw(you)
> When you are robbed, you may discard this. If you do and you have more than 2 gold, draw a card.

on react:
    if you.gold > 2: draw(you)
    wave(you)
> When you are robbed, you may discard this to do the following. If you have more than 2 gold, draw a card. Wave.
"""  # noqa: E501


@pytest.mark.parametrize("case", CASES.strip().split("\n\n"), ids=lambda case: case.rpartition("\n")[2][2:42])
def test_wording(probe, case):
    doubts, expected = probe(GAME, case)
    assert [doubt.mend for doubt in doubts] == expected
