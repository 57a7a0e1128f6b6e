from collections import Counter

import pytest

import rulebender
from rulebender.interpreter.history.state import HIDDEN

CARDS = """
kind Card:
    rank: int
Card "Card {rank}" for rank in 1..4
zone deck of Card, hidden
zone shown of Card
var marked: Card
each player:
    zone hand of Card, private
    zone bid of Card, private
    var number = 0 in 0..9, private
"""


def sight(game, seat):
    """All that a seat can read."""
    asked = game.decision and game.decision.player == seat
    options = [(option.label, option.key, option.things) for option in game.decision.options] if asked else None
    causes = [
        [(cause.name, cause.line, cause.source) for cause in event.cause.chain()]
        for event in game.log(seat)
        if event.cause
    ]
    return repr((game.log(seat), causes, game.view(seat), options))


def test_nothing_tells_one_hidden_card_from_another(tiny):
    rules = tiny(
        CARDS
        + """
game "Deal" for 2 players:
    marked = create every printed Card in shown
    move shown to deck
    shuffle deck
    move top 2 of deck to players[1].hand
    log "Drew {players[1].hand}"
    move (players[1] chooses from players[1].hand) to players[1].bid
    players[1].number = players[1] secretly chooses from 0..9
    show (players[2] chooses from deck) to players[2]
"""
    )
    games = [rules.start(seed).choose(seed % 2).choose(seed) for seed in range(10)]
    assert len({sight(game, 1) for game in games}) == 1
    assert len({sight(game, 0) for game in games}) == 10
    assert games[0].view(1).game.fields["marked"] == HIDDEN


def test_a_random_pick_from_an_unshuffled_zone_gives_nothing_away(tiny):
    rules = tiny(
        CARDS
        + """
game "Pick" for 2 players:
    create every printed Card in deck
    move (random from deck) to players[1].hand
    move (random from deck) to shown
"""
    )
    games = [rules.start(manual_chance=True).choose(first).choose("Card 3") for first in ("Card 1", "Card 2", "Card 4")]
    assert len({sight(game, 1) for game in games}) == 1


def test_a_secret_pick_among_known_cards_makes_them_unknown(tiny):
    rules = tiny(
        CARDS
        + """
game "Bid" for 2 players:
    create every printed Card in players[1].hand
    show players[1].hand
    move (players[1] chooses from players[1].hand) to players[1].bid
"""
    )
    assert len({sight(rules.start(0).choose(index), 1) for index in range(4)}) == 1


def test_guesses_keep_what_was_seen_and_spread_the_rest_evenly(tiny):
    game = tiny(
        CARDS
        + """
game "Peek" for 2 players:
    create every printed Card in deck
    shuffle deck
    show deck[2] to players[1]
    move top of deck to players[2].hand
    players[2].number = 7
    move (players[2] chooses from players[2].hand) to shown
"""
    ).start(3)
    seen = game.state.zone(game.state.game, "deck")[0].name
    worlds = [game.guess(0, seed) for seed in range(300)]
    assert {world.state.zone(world.state.game, "deck")[0].name for world in worlds} == {seen}
    offered = Counter(world.decision.options[0].label for world in worlds)
    assert len(offered) == 3 and seen not in offered and min(offered.values()) > 70
    assert {world.state.players[1].fields["number"] for world in worlds} == set(range(10))
    with pytest.raises(ValueError, match="no seed"):
        rulebender.save(worlds[0], "never-written.jsonl")


def test_shuffles_are_uniform_and_do_not_depend_on_who_answers(tiny):
    rules = tiny(
        CARDS
        + """
game "Shuffle" for 1 player:
    create top 3 of (every printed Card) in shown
    shuffle shown
    players[1].number = players[1] chooses from 1..3
    shuffle shown
"""
    )

    def order(game):
        return tuple(card.name for card in game.state.zone(game.state.game, "shown"))

    pairs = Counter((order(game), order(game.play_out())) for game in map(rules.start, range(1800)))
    assert len(pairs) == 36 and min(pairs.values()) > 25
    assert order(rules.start(5).play_out()) == order(rules.start(5).choose(0)) == order(rules.start(5).choose(2))


def test_guesses_mix_backs_that_were_shuffled_together_and_no_others(tiny):
    rules = tiny(
        CARDS
        + """
zone box of Card, hidden
Card "Wound {rank}" for rank in 1..2: back = "red"
game "Backs" for 1 player:
    create bottom 2 of (every printed Card) in box
    shuffle box
    create top 3 of (every printed Card) in deck
    move top of box to deck
    shuffle deck
"""
    )
    worlds = [rules.start(0).guess(0, seed).state for seed in range(200)]
    decks = {tuple(card.name for card in world.zone(world.game, "deck")) for world in worlds}
    assert len(decks) > 40 and all(sum("Wound" in name for name in deck) == 1 for deck in decks)
    assert len({rules.start(seed).guess(0, 1).state.things for seed in range(20)}) == 1
    assert len({sight(rules.start(seed), 0) for seed in range(20)}) == 1


@pytest.mark.parametrize("then", ['log "Picked {card}"', "destroy card"])
def test_a_pick_among_known_cards_stays_secret_without_a_move(tiny, then):
    game = f"""
game "Pick" for 2 players:
    create every printed Card in players[1].hand
    show players[1].hand
    let card = players[1] chooses from players[1].hand
    {then}
"""
    assert len({sight(tiny(CARDS + game).start(0).choose(index), 1) for index in range(4)}) == 1


def test_a_private_zone_follows_its_holders_owner(tiny):
    game = """
kind Box:
    zone stash of Card, private
zone shelf of Box
game "Hand over" for 2 players:
    let box = create Box in shelf owned by players[2]
    box.owner = players[1]
    create "Card 1" in box.stash
"""
    (card,) = (thing for thing in tiny(CARDS + game).start(0).state.things.values() if thing.kind == "Card")
    assert card.is_known_to(0) and not card.is_known_to(1)
