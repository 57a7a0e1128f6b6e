"""Questions and picks that must tell the other seats nothing."""

import json

import pytest

import rulebender
from rulebender.interpreter.timeline import Timeline, choices_in
from rulebender.workbench.bots.players import Bot
from rulebender.workbench.session.seating import Seating
from rulebender.workbench.session.session import Session
from rulebender.workbench.table.artwork import Artwork
from rulebender.workbench.table.scene import Scene
from rulebender.workbench.testing import leaks

TABLE = """
kind Card
Card "Blank": copies = 2
Card "Counter"
zone deck of Card, hidden
zone out of Card
each player:
    zone hand of Card, private
    var coins = 0

value me = players[1]
value foe = players[2]
value counters = card in foe.hand where card is "Counter"

game "Reactions" for 2 players:
    create every printed Card in deck
    shuffle deck
    move top of deck to foe.hand
    repeat 2:
        if me agrees to "Earn a coin?": react
    end with finished, won by (if me.coins > 0 then me else foe)

effect react:
"""
QUIET = """
    let card = foe may quietly choose from counters
    if card is none: me.coins += 1
    else: move card to out
"""
LEAKS = {
    "asked only with the card": """
    if counters is not empty and (foe agrees to "Cancel it?"): move counters to out
    else: me.coins += 1
""",
    "a pick that may be empty": QUIET.replace("quietly ", ""),
    "a refusal in other words": """
    foe chooses:
        "Play {card}" for card in counters: move card to out
        "Hold back" if counters is not empty: me.coins += 1
        "I have none" if counters is empty: me.coins += 1
""",
}
FAIR = {
    "a quiet pick": QUIET,
    "a menu that is always put": """
    foe chooses:
        "Play {card}" for card in counters: move card to out
        "Pass": me.coins += 1
""",
    "a forced move": "    move (foe chooses from counters) to out\n",
}


def attacked(rules):
    """Two games after "Yes": one in which the foe holds no Counter, and one in which they do."""
    by_hand = {}
    for seed in range(12):
        game = rules.start(seed)
        by_hand.setdefault(bool(game.evaluate("counters")), game.choose("Yes"))
    return by_hand[False], by_hand[True]


def leaks_in(rules):
    for seed in range(4):
        before = rules.start(seed)
        for index in (0, -1):
            after = before.choose(before.decision.options[index])
            yield from filter(None, (leaks.leak(before, after, guess) for guess in range(4)))
            before = after


@pytest.mark.parametrize("case", LEAKS)
def test_a_question_that_gives_a_card_away_is_reported_at_its_line(tiny, case):
    fault = next(leaks_in(tiny(TABLE + LEAKS[case])))
    assert "foe" in fault.span.text
    assert "may quietly choose" in fault.details[-1]


@pytest.mark.parametrize("case", FAIR)
def test_other_questions_are_not(tiny, case):
    assert list(leaks_in(tiny(TABLE + FAIR[case]))) == []


def test_a_seat_cannot_tell_no_reaction_from_a_declined_one(tiny):
    rules = tiny(TABLE + QUIET)

    def all_that_it_gets(game):
        scene = Scene(Artwork(rules), game, 0).drawn(with_decision=game.decision.player == 0)
        world = game.guess(0, 1)
        return game.decision.player, game.decisions, game.log(0), json.dumps(scene), world.play_out().state

    without, holding = attacked(rules)
    assert all_that_it_gets(without) == all_that_it_gets(holding)
    assert all_that_it_gets(without.choose("None")) == all_that_it_gets(holding.choose("None"))
    assert [chose.seat for chose in choices_in(holding.choose("None").log(0))] == [0]


@pytest.mark.parametrize(("first", "asked"), [("human", 1), ("greedy", None)])
def test_a_person_with_no_reaction_is_asked_if_another_would_notice(tiny, first, asked):
    without, _ = attacked(tiny(TABLE + QUIET))
    session = Session(Timeline((without,)), Seating([first, "human"]))
    assert session.person_asked(without) == asked


def test_a_bot_with_no_reaction_thinks_as_if_it_had_one(tiny, monkeypatch):
    without, _ = attacked(tiny(TABLE + QUIET))
    weighed = []
    monkeypatch.setattr(Bot, "choose", lambda bot, game: weighed.append(len(game.decision.options)) or 0)
    assert Session(Timeline((without,)), Seating(["human", "mcts"])).automatic_answer(without) == 0
    assert weighed == [2, 1]


# ---------------------------------------------------------------- what stays behind, and hooks' names

KEEPING = """
kind Card
Card "Card {n}" for n in 1..3
zone deck of Card, hidden
each player:
    zone hand of Card, private

game "Keeping" for 2 players:
    let foe = players[2]
    create every printed Card in foe.hand
    show foe.hand
    let kept = foe chooses from foe.hand
    THE REST
    if players[1] agrees to "Done?": do nothing
"""


@pytest.mark.parametrize(
    "rest",
    [
        "move foe.hand - [kept] to deck",
        "destroy foe.hand - [kept]",
        "move foe.hand to deck",
        "for card in foe.hand where card is not kept: move card to bottom of foe.hand",
    ],
)
def test_moving_the_rest_does_not_tell_which_card_was_kept(tiny, rest):
    game = tiny(KEEPING.replace("THE REST", rest)).start(seed=1)
    one, *others = (game.choose(option) for option in game.decision.options)
    for other in others:
        assert (other.log(0), other.guess(0, 1).state) == (one.log(0), one.guess(0, 1).state)


ORDERING = """
kind Card
Card "Lamp":
    after ring: do nothing
Card "Trap":
    after ring: do nothing
zone table of Card, in play
effect ring: do nothing
replace value trigger_chooser(source: Thing) gives Player = players[1]

game "Ordering" for 2 players:
    create "Lamp" in table
    let trap = create "Trap" in table unseen
    SHOW
    ring
    if players[1] agrees to "Done?": do nothing
"""


def test_a_player_who_orders_an_unknown_cards_trigger_is_not_told_its_name(tiny):
    game = tiny(ORDERING.replace("SHOW", "do nothing")).start(seed=1)
    assert [option.label for option in game.decision.options] == ["Lamp: after ring", "face-down card 2"]


def test_nor_is_one_who_watches(tiny):
    game = tiny(ORDERING.replace("SHOW", "show trap to players[1]")).start(seed=1).choose("Trap: after ring")
    assert "Player 1 chooses: a card." in [line.text for line in rulebender.narrate(game.log(1))]
