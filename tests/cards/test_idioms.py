"""Card idioms, each beside scripts that look like it but must not be worded so."""

import pytest

GAME = """
enum Colour: red, yellow, blue
enum Trait: flying, rooted
kind Card:
    points = 0
    loudness = 0
    colour: Colour = none
    traits: list of Trait = []
    var cursed = false
    zone cache of Card, hidden
    zone stack of Card, hidden
    zone sleeve of Card, private
    ability use(you: Player)
    ability bonus(you: Player) gives int says "Game end"
    ability outbid(bidder: Player) says "When outbid"
zone deck of Card, hidden
zone bin of Card
each player:
    var gold = 0
    zone hand of Card, private
    zone field of Card, in play
value price(card: Card) says "{card}'s price" = 1
value cost(card: Card) says "{card}'s cost" = 1
value pairs(player: Player) says "the number of well-matched pairs in {player}'s hand" = 1
value sixes(player: Player) says "the number of dice that {player} rolled" = 1
value capped(player: Player) says "the number of pairs in {player}'s hand, a maximum of 3" = 3
value dearest(player: Player) says "{player}'s cards with the highest cost" = player.field + []
effect bust(player: Player, fine: int) says "{player} is fined {fine} gold": do nothing
effect water(card: Card, amount: int) says "water {card} {amount} time(s)": do nothing
effect sell(player: Player, card: Card, fee: int) says "{player} sells {card} for {fee} gold": do nothing
effect shout(loudness: int) says "shout": do nothing
effect deal(card: Card) says "deal from {card}": move top of card.stack to bin
phase turn(player: Player) says "{player}'s turn":
    player chooses:
        "Rest": deal(first(player.field))
        "Play {card}" for card in player.hand: move card to player.field
style bonus: result = "point(s)"
style loudness: reminder = "When you find this, make {loudness} noise."
style cursed: reminder = "This cannot score."
style flying: reminder = "This cannot be blocked."
game "Idioms" for 2..4 players: turn(first(players))
"""
# A card's script, each line of its text after ">", and each reason for which it is flagged after "!".
CASES = """
modify price(self): add 3
> This card's price is increased by 3.

modify cost(self): add 3
> This costs 3 more.

modify price(self): subtract -3
> This card's price is increased by 3.

on outbid: bidder.gold += 1
> When outbid: The bidder gains 1 gold.

loudness = 2
on use: shout(loudness)
> Loudness 2 (When you find this, make 2 noise.)
> Shout. […]
! the `says` of `shout` leaves out `loudness`

on use: you.gold += (top of deck).loudness
> Gain gold equal to the loudness of the top card of the deck.

on use:
    if (top of deck).cursed: you.gold += 1
> If the top card of the deck is cursed, gain 1 gold.

on use:
    if flying in (top of deck).traits: you.gold += 1
> If the traits of the top card of the deck include flying, gain 1 gold.

on use: (top of deck).cursed = true
> Mark the top card of the deck as cursed. (Cursed: This cannot score.)

on use: move top of deck to cache
> Put the top card of the deck into this card's cache face down.

on use: move top of deck to stack
> Put the top card of the deck on the bottom of this card's stack face down.

on use: move top of deck to sleeve unseen
> Put the top card of the deck into this card's sleeve face down and unseen.

on use: move (you may choose from you.hand) to sleeve
> You may put a card from your hand into this card's sleeve face down.

on use: you.gold += (top of deck).points
> Gain 1 gold for each printed point on the top card of the deck.

on use: you.gold -= -2
> Gain 2 gold.

on use: you.gold += 2 * pairs(you)
> Gain 2 gold for each well-matched pair in your hand.

on use: you.gold += 2 * sixes(you)
> Gain 2 gold for each die that you rolled.

on use: you.gold += 2 * capped(you)
> Gain gold equal to twice (the number of pairs in your hand, a maximum of 3).
! the words for `capped` end in a limit or a sum, and so need brackets here

on bonus: return 2 * you.gold
> Game end: 2 points for each gold you have.

on bonus:
    if you.gold > 3: return 0
    return 4
> Game end: 4 points if you have 3 or less gold.

on bonus:
    if you.gold > 3: return 4
    return 1
> Game end: If you have more than 3 gold, 4 points. Otherwise, 1 point.

on bonus: return (top of deck).bonus(you)
> Game end: As many points as the game end ability of the top card of the deck gives you.

on bonus: return self.bonus(you.next)
> Game end: Carry out this card's game end effects for the player to your left. […] points.
! there are words for what `bonus` gives only where an ability like it returns that

on use: you.gold += (top of deck).bonus(you)
> Carry out the game end effects of the top card of the deck. Gain […] gold.
! there are words for what `bonus` gives only where an ability like it returns that

var liked: Colour
on use: liked = you choose from every Colour
on bonus: return count(card in you.field where liked is not none and card.colour is liked)
> Choose a colour.
> Game end: 1 point for each card on your field of the chosen colour.

var liked: Colour
on use: liked = you choose from every Colour
after turn(you) if liked is not none: liked = red
> Choose red, yellow or blue as the liked colour.
> At the end of your turn, if there is a liked colour, set the liked colour to red.

var liked: Colour
on use: liked = you choose from every Colour
after turn(you) if liked is not none: you.gold += 1
> Choose a colour.
> At the end of your turn, if there is a chosen colour, gain 1 gold.

on use:
    let cards = you choose up to 2 from you.hand
    move cards to bin
    you.gold += 2 * count(cards)
> Put up to 2 cards from your hand into the bin. Gain 2 gold for each of them.

on use:
    show top 3 of deck to you
    move (you choose from top 3 of deck) to you.hand
> Look at the top 3 cards of the deck. Put one of them into your hand.

on use:
    show top 3 of deck to you
    move (you choose from top 2 of deck) to you.hand
> Look at the top 3 cards of the deck. Put one of the top 2 cards of the deck into your hand.

on use:
    let mine = you secretly choose from 0..2
    let theirs = you.next secretly chooses from 0..2
    if mine != theirs: you.gold += 1
> You and the player to your left each secretly choose a number from 0 to 2. If the numbers do not match, gain 1 gold.

on use:
    let mine = you secretly choose from 0..2
    let theirs = you.next secretly chooses from 0..3
> Secretly choose a number from 0 to 2. The player to your left secretly chooses a number from 0 to 3.

on use:
    let mine = you choose from you.hand
    let theirs = you choose from you.next.field
    if mine is not none and theirs is not none: you.gold += 1
> Choose a card from your hand and a card in the field of the player to your left. If both were chosen, gain 1 gold.

on use:
    let mine = you choose from you.hand
    let theirs = you choose from you.next.field
    if theirs is not none: you.gold += 1
> Choose a card from your hand. Choose a card in the field of the player to your left. If there is one, gain 1 gold.

on use:
    you.gold += 2
    you.next.gold += 2
> You and the player to your left each gain 2 gold.

on use: move (card in dearest(you) where card is not self) to bin
> Put the other cards among your cards with the highest cost into the bin.

instead of bust(you, fine):
    move self to bin
    bust(you, fine)
> Just before you are fined gold, put this into the bin.

instead of bust(you, fine):
    move self to bin
    bust(you, 1)
> If you would be fined gold, instead put this into the bin, then you are fined 1 gold.

var used = false
after shout if not used:
    used = true
    if you.gold > 0: you.gold -= 1
before turn: used = false
> When anyone shouts, if you have any gold, lose 1 gold. Do this only once each turn. It counts even if it does nothing.

on use: move self to bin
after sell(player, card):
    from now on:
        modify cost(card): add 1
> Put this into the bin.
> When a player sells a card for any amount of gold, until that card leaves play, that card costs 1 more.

after sell(player, card, fee): you.gold += fee
> When a player sells a card for any amount of gold, gain that much gold.

on use: water(self, 1)
> Water this once.

forbid "Rest" in turn
> Players cannot choose "Rest".

forbid "Play {card}" in turn(player) if player is not you
> Other players cannot play a card during their turn.
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n\n"), ids=lambda case: case.rpartition("\n")[2][2:42])
def test_wording(probe, case):
    doubts, expected = probe(GAME, case)
    assert [doubt.why for doubt in doubts] == expected
