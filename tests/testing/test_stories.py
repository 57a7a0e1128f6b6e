"""A failure is told as a table and a few decisions, and its test starts from that table."""

import textwrap
from pathlib import Path

import pytest
from attrs import evolve

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.interpreter.tapping import Tap
from rulebender.interpreter.tracing import trace
from rulebender.workbench.testing.failure_report import account_of
from rulebender.workbench.testing.faults import Broken, fault_of
from rulebender.workbench.testing.laws import FREE_LAWS
from rulebender.workbench.testing.referee import Referee, every_guess_in
from rulebender.workbench.testing.scenarios import Scenarios
from rulebender.workbench.testing.stories.position_tests import position_test
from rulebender.workbench.testing.stories.telling import story_of

MARKET = Path(__file__).with_name("market.rules").read_text(encoding="utf-8")

# Each game has one mistake. With it go the words that are wrong, and those that mend it.
FIFTH_CARD = (
    MARKET + "after sell(player) if count(player.stall) == 5: player.coins += 1\n",
    "player.coins += 1",
    "do nothing",
)
CROWDED_STALL = (
    MARKET.replace("for card in player.hand:", "for card in player.hand if count(player.stall) <= 4:")
    + 'invariant "A stall holds four": all(count(player.stall) <= 4 for player in players)\n',
    "<= 4:",
    "< 4:",
)
LOST_CARD = (
    MARKET
    + 'after sell(player, card) if card is "Pear" and count(player.stall) == 3: destroy card\n'
    + 'invariant "No card is lost":\n'
    + "    all(count(card in every Card where card.owner is player) == count(cards) for player in players)\n",
    "destroy card",
    "do nothing",
)
DIVISION = (
    MARKET + 'after sell(player): log "{10 / (4 - count(player.stall))}"\n',
    "4 - count",
    "40 - count",
)
LOOP = (
    MARKET + "after pay(player) if count(player.stall) == 4: pay(player, 0)\n",
    "pay(player, 0)",
    "do nothing",
)
CURSE = (
    """
    enum Element: fire, water
    kind Card:
        var wounds = 0
    Card "Ogre"
    Card "Imp"
    each player:
        zone field of Card, in play
        var mana[Element] = 0
        var omens: list of int = []
    var day = 0
    value harm(card: Card) = 1
    effect curse(player: Player):
        let target = player chooses from player.next.field
        from now on:
            modify harm(card) if card is target: set to 4
    effect storm(player: Player):
        for card in player.next.field: card.wounds += harm(card) + player.mana[fire] + count(player.omens)
    phase turn(player: Player):
        player chooses:
            "Curse" if day == 1: curse(player)
            "Stoke" if day < 9: player.mana[fire] = 1
            "Look" if day < 9: player.omens = [roll(6)]
            "Storm" if day == 20: storm(player)
            "Rest": do nothing
            "Wait": do nothing
    game "Curse" for 2 players:
        for player in players: create ["Ogre", "Imp"] in player.field
        repeat 20:
            day += 1
            for player in players: turn(player)
    invariant "No card has six wounds": all(card.wounds < 6 for card in every Card)
    """,
    "set to 4",
    "set to 3",
)
DICE_IN_THE_GAME_BLOCK = (
    """
    var score = 0
    ending reached
    game "Climb" for 1 player:
        forever:
            players[1] chooses:
                "Roll":
                    let die = roll(6)
                    score += if die == 6 and score > 60 then 60 else die
                "Wait": do nothing
            if score > 90: end with reached
    invariant "No leap": score < 100
    """,
    "then 60",
    "then 6",
)
MENU_IN_THE_GAME_BLOCK = (
    """
    kind Card
    Card "Copper": copies = 30
    zone deck of Card, hidden
    each player:
        zone bank of Card
        var coins = 0
    effect buy(player: Player):
        move top of deck to player.bank
        player.coins += if count(player.bank) == 9 then 2 else 1
    game "Row" for 2 players:
        create every printed Card in deck
        while deck is not empty:
            for player in players:
                player chooses:
                    "Buy": buy(player)
                    "Pass": do nothing
    invariant "A coin a card": all(player.coins == count(player.bank) for player in players)
    """,
    "then 2",
    "then 1",
)
RUNNING_SHORT = (
    """
    kind Card
    Card "Ration": copies = 30
    zone store of Card
    each player:
        zone pack of Card
    effect take(player: Player, amount: int): move top amount of store to player.pack
    phase turn(player: Player):
        take(player, 4)
        player chooses:
            "Camp": do nothing
            "March": do nothing
        move top 3 of player.pack to store
    game "Trek" for 2 players:
        create every printed Card in store
        repeat 20:
            for player in players: turn(player)
    invariant "The store never runs short" before take(_, amount): amount <= count(store)
    """,
    "top 3 of player.pack",
    "player.pack",
)
ERROR_BEFORE_MORE = (
    """
    kind Card:
        worth = 1
    Card "Omen": copies = 30
    zone deck of Card
    var day = 0
    var luck = 0
    effect pray: luck += 10 / (15 - day)
    phase turn:
        day += 1
        players[1] chooses:
            "Pray": pray
            "Work": luck -= 1
            "Sleep": return
        luck += first(deck).worth
    game "Omens" for 1 player:
        create every printed Card in deck
        repeat 20: turn
    """,
    "(15 - day)",
    "max(1, 15 - day)",
)
GAMES = {
    "an error with more to come": ERROR_BEFORE_MORE,
    "a fifth card": FIFTH_CARD,
    "a crowded stall": CROWDED_STALL,
    "a lost card": LOST_CARD,
    "a division": DIVISION,
    "a loop": LOOP,
    "a curse": CURSE,
    "dice in the game block": DICE_IN_THE_GAME_BLOCK,
    "a menu in the game block": MENU_IN_THE_GAME_BLOCK,
    "running short": RUNNING_SHORT,
}


def first_fault(path, *, manual_chance=False):
    rules = rulebender.load(path)
    for seed in range(200):
        try:
            rules.start(seed, manual_chance=manual_chance, check=True).play_out()
        except rulebender.GameError as error:
            return fault_of(error)
    raise AssertionError("random play finds no fault")


@pytest.fixture
def account(script):
    return lambda text, **how: account_of(first_fault(script(text), **how))


@pytest.fixture
def failure(script):
    """How a block fails when it is pasted into a script, or None."""

    def pasted(text, block):
        scenarios = Scenarios(check(script(f"{textwrap.dedent(text)}\n{block}\n")), laws=FREE_LAWS)
        return scenarios.run(scenarios.tests[-1]).failure

    return pasted


@pytest.mark.parametrize("name", GAMES)
def test_a_long_game_gives_a_short_test_that_passes_once_it_is_mended(script, failure, name):
    text, wrong, right = GAMES[name]
    fault = first_fault(script(text), manual_chance=list(GAMES).index(name) % 2 == 0)
    told = account_of(fault)
    assert fault.game.decisions > 10 and told.story.decisions <= 3
    assert told.starts_from_position and "seed" not in told.test
    assert fault.message in failure(text, told.test)
    assert failure(text.replace(wrong, right), told.test) is None


def test_the_table_has_only_what_matters(account):
    story = account(FIFTH_CARD[0]).story
    hand, stall = story.table
    assert "hand" in hand and stall.endswith("stall: 4 cards.")
    assert story.decisions == 1 and "chooses: Sell" in story.play[0]


@pytest.mark.parametrize("game", [FIFTH_CARD, LOST_CARD])
def test_the_test_survives_another_deck_and_set_up(account, failure, game):
    text = game[0]
    block = account(text).test
    edited = text.replace('2 of "Pear"', '2 of "Pear", 3 of "Fig"').replace("top 2 of", "top 1 of")
    assert "is broken" in failure(edited, block)
    assert failure(edited.replace(game[1], game[2]), block) is None


def test_a_lasting_effect_and_fields_of_every_shape_are_laid_out(account):
    table = "\n".join(account(CURSE[0]).story.table)
    assert "In force" in table and "mana for fire = 1" in table and "omens = [" in table and "day = 20" in table


def test_only_the_rolls_that_matter_are_fixed(account):
    told = account(DICE_IN_THE_GAME_BLOCK[0])
    assert 'chance "6"' in told.test and "Chance chooses: 6." in told.story.play
    assert "chance" not in account(DICE_IN_THE_GAME_BLOCK[0].replace("die == 6 and ", "")).test


def test_a_shuffle_that_matters_is_told_from_the_top(account, failure):
    text = MARKET + textwrap.dedent("""
        after sell(player) if count(player.stall) == 5:
            shuffle player.stall
            if first(player.stall) is "Pear" and last(player.stall) is "Apple": bank += 1
    """)
    told = account(text)
    assert any(line.startswith("The shuffle puts on top, in this order: Pear") for line in told.story.play)
    assert told.starts_from_position and "is broken" in failure(text, told.test)


def test_a_combination_that_pays_each_time_is_shown_going_round(script, failure):
    text = """
        var coins = 5
        var has_ale = false
        phase trade:
            forever:
                players[1] chooses:
                    "Buy ale" if not has_ale and coins >= 2:
                        coins -= 2
                        has_ale = true
                    "Sell ale" if has_ale:
                        coins += 3
                        has_ale = false
                    "Leave": break
        game "Inn" for 1 player: trade
        invariant "The box has enough": coins <= 20
    """
    with pytest.raises(rulebender.GameError) as raised:
        rulebender.load(script(text)).replay(0, [0] * 40, check=True)
    told = account_of(fault_of(raised.value))
    assert told.story.decisions == 4 and told.story.lines[-1].endswith("16 times: Buy ale; Sell ale.")
    assert "is broken" in failure(text, told.test)
    assert failure(text.replace("+= 3", "+= 2"), told.test) is None
    assert failure(text.replace("coins >= 2", "coins in 2..9"), told.test) is None


def test_an_owner_is_told_only_if_it_matters(account):
    text = MARKET + textwrap.dedent("""
        after sell(player, card) if count(player.stall) == 3: move card to player.next.deck
        after sell(player, card) if card.owner is not player: bank += 1
    """)
    (line,) = account(text).story.table
    assert "(owned by Player" in line


def test_a_game_that_no_test_can_enter_is_told_briefly_and_tested_whole(account, failure):
    text = """
        var total = 0
        game "Tally" for 1 player:
            var ones = 0
            repeat 40:
                if (players[1] chooses from 1..2) == 1: ones += 1
            total = ones
        invariant "Few": total < 10
    """
    told = account(text)
    assert told.story.decisions == 3 and "From decision 38 of the game" in told.story.lines[0]
    assert not told.starts_from_position and "is broken" in failure(text, told.test)


def test_a_test_that_would_not_fail_is_never_given(script):
    fault = first_fault(script(FIFTH_CARD[0]))
    story = story_of(fault)
    bare = evolve(story.scene, layout=evolve(story.scene.layout, pieces=story.scene.layout.pieces[:1]))
    assert position_test(fault, story, "Whole")
    assert position_test(fault, evolve(story, scene=bare), "Bare") is None


LEAK = 'after sell(player) if count(player.stall) == 4 and player.hand is not empty: log "{first(player.hand).price}"'
NO_END = "after sell(player) if count(player.stall) == 5:\n    forever: turn(player)"


@pytest.mark.parametrize(("bug", "manual_chance"), [(LEAK, False), (NO_END, True)], ids=["secrets", "ending"])
def test_a_free_law_is_told_briefly_and_its_test_fails(script, failure, bug, manual_chance):
    rules = rulebender.load(script(MARKET + bug))
    referee = Referee(FREE_LAWS, every_guess_in(range(11, 60)))
    with pytest.raises(Broken) as broken:
        for seed in range(30):
            game = referee.start(rules, seed, manual_chance=manual_chance)
            while game.decision and game.decisions < 60:
                game = referee.step(game, game.random_option())
            referee.finish(game)
    fault = broken.value.fault
    told = account_of(fault)
    assert fault.game.decisions > 10 >= told.story.decisions and told.story.table
    assert fault.message in failure(MARKET + bug, told.test)


def test_a_story_says_nothing_of_what_is_wrong(script):
    words = " ".join(story_of(first_fault(script(FIFTH_CARD[0]))).lines).lower()
    assert not any(word in words for word in ("broken", "fail", "invariant", "test"))


@pytest.mark.parametrize("game", ["examples/classics/hearts.rules", "examples/classics/leduc_poker.rules"])
def test_the_luck_of_a_seeded_game_is_turned_into_answers(game):
    rules = rulebender.load(Path(__file__).parents[2] / game)
    seeded = rules.start(5).play_out()
    traced = trace(Tap(rules), seeded, None, 1, 100_000).game
    assert traced.manual_chance and len(traced.answers) > len(seeded.answers)
    assert traced.state == seeded.state
