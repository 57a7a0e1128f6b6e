"""A bot cannot read a secret that the script holds, and still knows what its player has been told.

Each case is a game in which the first player wins by naming a number from 1 to 8, or by pointing at one of eight cards.
"""

from textwrap import dedent, indent

import pytest

import rulebender
from rulebender.dsl.checking.warnings import unfair_guesses

GAMES = 120
MOST_WINS_BY_LUCK = 32  # 15 are expected, and over 32 come once in 100,000 times

TABLE = """
kind Card:
    rank: int
Card "Card {rank}" for rank in 1..8
zone deck of Card, hidden
zone out of Card
var dial = 1 in 1..8, hidden
var shown = 0
each player:
    zone hand of Card, private
    var bid = 1 in 1..8, private

value me = players[1]
value foe = players[2]
effect settle(right: bool): end with finished, won by (if right then me else foe)
effect name_it(secret: int): settle((me chooses from 1..8) == secret)
"""

KEPT_SECRET = {
    "a local": """
        let secret = first(deck).rank
        let guess = me chooses from 1..8
        settle(guess == secret)
    """,
    "an argument": "name_it(first(deck).rank)",
    "an operand": "settle(first(deck).rank == (me chooses from 1..8))",
    "a roll": "name_it(roll(8))",
    "a sum of rolls": """
        var total = 1
        for weight in [1, 2, 4]: total += weight * (roll(2) - 1)
        name_it(total)
    """,
    "a hidden field": """
        dial = roll(8)
        name_it(dial)
    """,
    "a hidden field that has changed since": """
        dial = roll(8)
        let secret = dial
        dial = 1
        name_it(secret)
    """,
    "a secret choice": "name_it(foe secretly chooses from 1..8)",
    "a secret choice of several": "name_it(last(foe secretly chooses 2 from 1..8))",
    "a card that has been shuffled since": """
        let secret = first(deck).rank
        shuffle deck
        name_it(secret)
    """,
    "a count under a condition": """
        var lower = 0
        for card in deck:
            if card.rank <= first(deck).rank: lower += 1
        name_it(lower)
    """,
    "a list": """
        let ranks = card.rank for card in deck
        let guess = me chooses from 1..8
        settle(guess == first(ranks))
    """,
    "the item of a loop": """
        for rank in (card.rank for card in deck): name_it(rank)
    """,
    "the rest of a loop": """
        var guess = 0
        for rank in (card.rank for card in deck):
            if guess > 0: settle(guess == rank)
            guess = me chooses from 1..8
    """,
    "the turns of a loop": """
        var guess = 0
        repeat first(deck).rank:
            if guess == 0: guess = me chooses from 1..8
            shown += 1
        settle(guess == shown)
    """,
    "a result": """
        name_it(peek)
        ---
        effect peek gives int:
            log "Somebody peeks."
            return first(deck).rank
    """,
    "a lasting block": """
        let secret = first(deck).rank
        from now on:
            after say(number): settle(number == secret)
        say(me chooses from 1..8)
        ---
        effect say(number: int): do nothing
    """,
    "a roll in a lasting block": """
        let secret = roll(8)
        from now on:
            modify prize: add secret
        settle((me chooses from 1..8) == prize)
        ---
        value prize = 0
    """,
    "the argument of a hook": """
        hide(first(deck).rank)
        ---
        effect hide(number: int): do nothing
        after hide(number): name_it(number)
    """,
    "the argument of a waiting trigger": """
        at once:
            hide(first(deck).rank)
            shown = me chooses from 1..8
        ---
        effect hide(number: int): do nothing
        after hide(number): settle(number == shown)
    """,
    "a card that is found by its face": """
        let prize = the "Card 1"
        settle((me chooses from deck) is prize)
    """,
    "a card that is followed through a shuffle": """
        let prize = first(deck)
        show prize
        shuffle deck
        settle((me chooses from deck) is prize)
    """,
    "a card whose menu has hooks": """
        find(first(deck), first(deck).rank)
        ---
        effect find(prize: Card, rank: int):
            shuffle deck
            me chooses:
                "Take {card}" for card in deck: settle(card is prize)
        extend Card:
            forbid "Take" in find(self, rank) if rank > 8
    """,
    "a card that is handed on after a shuffle": """
        let prize = first(deck)
        shuffle deck
        find(prize)
        ---
        effect find(prize: Card): settle((me chooses from deck) is prize)
    """,
    "a card that a field follows through a shuffle": """
        prize = first(deck)
        shuffle deck
        settle((me chooses from deck) is prize)
        ---
        var prize: Card
    """,
    "a card that is read from a field after a shuffle": """
        prize = first(deck)
        shuffle deck
        let place = position(prize)
        prize = none
        name_it(place)
        ---
        var prize: Card
    """,
    "a card that a lasting block follows through a shuffle": """
        let prize = first(deck)
        from now on:
            after point(card): settle(card is prize)
        shuffle deck
        point(me chooses from deck)
        ---
        effect point(card: Card): do nothing
    """,
    "a card that is picked from a hand that was seen": """
        move deck to foe.hand
        show foe.hand
        let card = foe chooses from foe.hand
        let guess = me chooses from 1..8
        settle(guess == card.rank)
    """,
    "cards that are picked from a hand that was seen": """
        move deck to foe.hand
        show foe.hand
        let cards = foe chooses 3 from foe.hand
        let guess = me chooses from 1..8
        settle(guess == cards[2].rank)
    """,
    "a card that is drawn by lot": """
        move deck to out
        let card = random from out
        settle((me chooses from out) is card)
    """,
    "the card that is left when the others are destroyed": """
        destroy top 7 of deck
        settle((me chooses from 1..8) == first(deck).rank)
    """,
    "the order in which cards were made": "settle((me chooses from deck) is first(every Card))",
}

TOLD = {
    "a roll in the log": """
        let die = roll(8)
        log "The die shows {die}."
        name_it(die)
    """,
    "a roll that another effect logs": """
        let die = roll(8)
        announce(die)
        name_it(die)
        ---
        effect announce(number: int): log "The die shows {number}."
    """,
    "a roll that is logged and returned": """
        name_it(throw)
        ---
        effect throw gives int:
            let die = roll(8)
            log "The die shows {die}."
            return die
    """,
    "a roll in the question": """
        let die = roll(8)
        settle((me chooses from 1..8 asking "Say {die}.") == die)
    """,
    "a roll that decides the options": """
        let die = roll(8)
        settle((me chooses from die..8) == die)
    """,
    "a roll in an open field": """
        let die = roll(8)
        shown = die
        name_it(die)
    """,
    "a roll in the player's own field": """
        let die = roll(8)
        me.bid = die
        name_it(die)
    """,
    "a roll whose outcome the log tells": """
        var number = 1
        if roll(2) == 2:
            log "High!"
            number = 8
        name_it(number)
    """,
    "the player's own secret choice": "name_it(me secretly chooses from 1..8)",
    "the player's own card": """
        move top of deck to me.hand
        name_it(first(me.hand).rank)
    """,
    "the player's own card, shuffled away since": """
        move top of deck to me.hand
        let secret = first(me.hand).rank
        move me.hand to deck
        shuffle deck
        name_it(secret)
    """,
    "a card that has been turned up since": """
        let secret = first(deck).rank
        move top of deck to out
        name_it(secret)
    """,
    "the only card that has not been turned up": """
        let secret = last(deck).rank
        move top 7 of deck to out
        name_it(secret)
    """,
    "a card that was found by its face and moved": """
        let prize = the "Card 1"
        move prize to top of deck
        settle((me chooses from deck) is prize)
    """,
}

WARNED_OF = {
    "which way this secret condition went": """
        if first(deck).rank > 4: settle(me agrees to "High?")
        else: settle(not (me agrees to "High?"))
    """,
    "a bot can tell which way": """
        move top of deck to foe.hand
        if first(foe.hand).rank > 4: name_it(8)
        else: name_it(1)
    """,
    "although its player cannot": """
        move top of deck to foe.hand
        foe chooses:
            "High {card}" for card in foe.hand: name_it(8)
            "Low {card}" for card in foe.hand: name_it(1)
    """,
    "worked out under this secret condition": """
        name_it(half)
        ---
        effect half gives int:
            if first(deck).rank > 4: return 8
            return 1
    """,
    "apart from the effects in it": "name_it(if shown == 0 then (foe secretly chooses from 1..8) else 1)",
    "an effect that has hooks": """
        find(the "Card 1")
        ---
        effect find(prize: Card): settle((me chooses from deck) is prize)
        before find: log "Ready?"
    """,
    "which thing is kept here": """
        prize = the "Card 1"
        settle((me chooses from deck) is prize)
        ---
        var prize: Card
    """,
    "what is created here": """
        create (random from every printed Card) in foe.hand
        name_it(first(foe.hand).rank)
    """,
    "as if this block were not in force": """
        if dial > 4:
            from now on:
                modify prize: add 7
        name_it(prize)
        ---
        value prize = 1
    """,
}


@pytest.fixture
def load(script):
    def load(case):
        play, _, declarations = dedent(case).partition("---\n")
        opening = 'game "Held" for 2 players:\n    create every printed Card in deck\n    shuffle deck\n'
        return rulebender.load(script(TABLE + opening + indent(play, "    ") + "\n" + declarations))

    return load


def wins(rules, games, engine="python"):
    records = rulebender.play_games(rules, ["greedy", "random"], range(games), engine=engine)
    assert not [record.error for record in records if record.error]
    return [record.winners == (0,) for record in records]


@pytest.mark.parametrize("case", KEPT_SECRET)
def test_a_bot_can_only_guess_at(load, case):
    rules = load(KEPT_SECRET[case])
    assert not unfair_guesses(rules.program)
    assert 0 < sum(wins(rules, GAMES)) <= MOST_WINS_BY_LUCK


@pytest.mark.parametrize("case", TOLD)
def test_a_bot_knows(load, case):
    rules = load(TOLD[case])
    assert not unfair_guesses(rules.program)
    assert all(wins(rules, 20))


@pytest.mark.parametrize("words", WARNED_OF)
def test_what_cannot_be_guessed_fairly_is_warned_of(load, words):
    (warning,) = unfair_guesses(load(WARNED_OF[words]).program)
    assert words in warning.message


@pytest.mark.parametrize("case", [*KEPT_SECRET.values(), *TOLD.values()], ids=[*KEPT_SECRET, *TOLD])
def test_notes_do_not_change_the_true_game(load, case):
    rules = load(case)
    for seed in range(4):
        stepped = rules.start(seed)
        while stepped.decision:
            stepped = stepped.choose(stepped.random_option())
        (without_notes,) = rulebender.play_games(rules, ["random", "random"], [seed], engine="python")
        assert stepped.result.payoffs == without_notes.payoffs


@pytest.mark.parametrize("case", ["a list", "a card that has been shuffled since", "a roll in a lasting block"])
def test_machine_code_guesses_alike(load, case):
    pytest.importorskip("llvmlite")
    rules = load(KEPT_SECRET[case])
    assert wins(rules, 40, "native") == wins(rules, 40)


def test_a_held_secret_agrees_with_the_guessed_cards(load):
    game = load(KEPT_SECRET["a local"]).start(1)
    for seed in range(10):
        for world in (game.guess(0, seed), game.guess(0, seed).guess(1, seed)):
            top, *_ = world.state.zone(world.state.game, "deck")
            assert world.choose(str(top.face.printed["rank"])).result.winners == (0,)


def test_a_pick_of_several_is_listed_afresh(load):
    case = """
        move top 5 of deck to foe.hand
        move (foe chooses 2 from card in foe.hand where card.rank <= 4) to out
    """
    game = load(case).start(1)
    offers = []
    for seed in range(30):
        world = game.guess(0, seed)
        low = [card.name for card in world.state.zone(world.state.players[1], "hand") if card.face.printed["rank"] <= 4]
        offers.append(len(low))
        assert [option.label for option in world.decision.options] == low
    assert len(set(offers)) > 1


def test_the_lab_repeats_the_warning_whenever_a_bot_plays(load):
    pytest.importorskip("scipy")
    rules = load(WARNED_OF["which way this secret condition went"])
    runner = rulebender.Runner(engine="python", resume=False)
    (warning,) = unfair_guesses(rules.program)
    with_a_bot = rulebender.simulate(rules, games=4, players="greedy,random", runner=runner)
    assert f"At {warning.span}, {warning.message}." in str(with_a_bot)
    assert any(warning.message in caution for caution in with_a_bot.to_json()["warnings"])
    assert warning.message not in str(rulebender.simulate(rules, games=4, players="random", runner=runner))
