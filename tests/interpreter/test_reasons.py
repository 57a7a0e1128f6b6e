"""The log says which cards are behind a line, and how the reader came to know a card, without giving a secret away."""

import pytest

import rulebender

TABLE = """
kind Card:
    var damage = 0
    ability use(you: Player)
kind Trick is Card
Card "Scout"
zone pile of Card
var turns = 0
each player:
    zone deck of Card, hidden
    zone hand of Card, private
    zone field of Card, in play
    zone traps of Card, private, in play
    var gold = 0
    var bid = 0 in 0..9, private
value one = players[1]
value income(player: Player) = 1
value cost(card: Card) = 2
effect earn(player: Player): player.gold += income(player)
effect pay(player: Player, amount: int):
    player.gold -= amount
    log "{player} pays {amount} gold."
effect draw(player: Player):
    log "{player} draws a card."
    move top of player.deck to player.hand
phase rest: turns += 1
Card "Mine": modify income(you): add 2
Card "Toll": after earn(player): pay(player, 1)
"""


@pytest.fixture
def logs(tiny):
    """The logs of the two seats and of the referee, from the line "Go." on."""

    def play(cards, *steps, answers=()):
        body = "".join(f"    {step}\n" for step in steps)
        game = tiny(f'{TABLE}{cards}\ngame "Why" for 2 players:\n{body}').start(0)
        for answer in answers:
            game = game.choose(answer)
        stories = [
            [line.text for line in rulebender.narrate(events)] for events in (game.log(0), game.log(1), game.events)
        ]
        return [story[story.index("Go.") + 1 : -1] for story in stories]

    return play


GO = 'log "Go."'


def test_a_trigger_names_its_card_on_the_line_itself(logs):
    for log in logs("", 'create "Toll" in one.field', GO, "earn(one)"):
        assert log == ["Player 1's gold is now 1.", "Toll: Player 1 pays 1 gold."]


def test_a_hidden_card_is_named_only_to_those_who_know_it(logs):
    mine, theirs, referee = logs("", 'create ["Toll", "Mine"] in one.traps', GO, "earn(one)")
    assert (
        mine == referee == ["Player 1's gold is now 3. That counts +2 income from Mine.", "Toll: Player 1 pays 1 gold."]
    )
    assert theirs == ["Player 1's gold is now 3.", "Player 1 pays 1 gold."]


def test_credit_follows_a_number_through_locals_and_calls_and_no_further(logs):
    steps = ['create 2 of "Mine" in one.field', GO, "let due = income(one)", "let other = 4", "pay(one, other)"]
    log, *_ = logs("", *steps, "pay(one, due + 1)")
    assert log == ["Player 1 pays 4 gold.", "Player 1 pays 6 gold. That counts +2 income from Mine, 2 times."]


def test_a_value_that_only_decides_something_gets_no_credit(logs):
    log, *_ = logs("", 'create "Mine" in one.field', GO, "pay(one, if income(one) > 1 then 5 else 4)")
    assert log == ["Player 1 pays 5 gold."]


def test_a_modifier_does_not_tell_what_a_hidden_card_is(logs):
    cards = 'Trick "Ploy"\nCard "Sale": modify cost(card: Trick): subtract 1'
    steps = ['create "Sale" in one.field', 'let ploy = create "Ploy" in one.hand', GO, "pay(one, min(cost(ploy), 1))"]
    mine, theirs, _ = logs(cards, *steps)
    assert mine == ["Player 1 pays 1 gold. That counts -1 cost from Sale."]
    assert theirs == ["Player 1 pays 1 gold."]


def test_a_modifier_that_reads_a_secret_is_told_to_no_seat(logs):
    cards = 'Card "Spy": modify income(you) if you.bid == 0: add 1'
    _, theirs, referee = logs(cards, 'create "Spy" in one.field', GO, "earn(one)")
    assert theirs == ["Player 1's gold is now 2."] and "from Spy" in referee[0]


def test_a_secret_number_has_no_credits_even_in_the_events(tiny):
    steps = '    create "Mine" in one.field\n    one.bid = income(one)\n'
    game = tiny(f'{TABLE}game "Why" for 2 players:\n{steps}').start(0)
    assert any(event.cause and event.cause.credits for event in game.log(0))
    assert not any(event.cause and event.cause.credits for event in game.log(1))


def test_a_lasting_block_names_its_card_after_that_is_shuffled_away(logs):
    cards = 'Card "Boom":\n    on use:\n        from now on:\n            modify income(you): multiply by 3'
    steps = ['let boom = create "Boom" in pile', "boom.use(one)", "move boom to one.deck", "shuffle one.deck"]
    for log in logs(cards, *steps, GO, "earn(one)"):
        assert log == ["Player 1's gold is now 3. That counts income times 3 from Boom."]


BOOST = """
effect boost(amount: int):
    until end of rest:
        modify income(_): add amount
kind Icon:
    ability perform
kind Surge is Icon says "Surge":
    on perform: boost(2)
Card "Boon": on use: boost(5)
"""


def test_a_lasting_block_in_an_effect_is_credited_to_the_card_or_icon_that_called_it(logs):
    steps = ['"Boon".use(one)', "rest", "boost(1)", "Surge().perform", '"Boon".use(one)', GO, "earn(one)"]
    for log in logs(BOOST, *steps):
        assert log == ["Player 1's gold is now 9. That counts +2 income from Surge and +5 income from Boon."]


def test_a_hidden_card_that_calls_such_an_effect_stays_hidden(logs):
    mine, theirs, _ = logs(BOOST, 'let boon = create "Boon" in one.hand', "boon.use(one)", GO, "earn(one)")
    assert mine == ["Player 1's gold is now 6. That counts +5 income from Boon."]
    assert theirs == ["Player 1's gold is now 6."]


def test_a_choice_is_dropped_only_for_a_line_that_tells_of_it(logs):
    cards = 'effect quietly(amount: int):\n    one.gold += amount\n    log ""\n'
    cards += "effect wait:\n    one chooses:\n"
    cards += '        "Pay": pay(one, 1)\n        "Plot":\n            once:\n                after rest: quietly(1)\n'
    cards += "effect wager:\n    let stake = one chooses from 3..4\n    pay(one, stake)\n"
    cards += "effect muse:\n    let dream = one chooses from 5..6\n    pay(one, dream + 1)"
    steps = [GO, "wait", "wait", "pay(one, 2)", "wager", "muse"]
    for log in logs(cards, *steps, answers=["Pay", "Plot", "3", "6"]):
        assert log == [
            "Player 1 pays 1 gold.",
            "Player 1 chooses: Plot.",
            "Player 1 pays 2 gold.",
            "Player 1 pays 3 gold.",
            "Player 1 chooses: 6.",
            "Player 1 pays 7 gold.",
        ]


@pytest.mark.parametrize(
    ("label", "told"),
    [("Amon's pile", "Amon's pile"), ("The Vault", "The Vault"), ("dealer's pile", "the dealer's pile")],
)
def test_a_label_gets_an_article_only_if_it_needs_one(logs, label, told):
    log, *_ = logs(f'style pile: label = "{label}"\neffect stock: create "Scout" in pile', GO, "stock")
    assert log == [f"Scout is put in {told}."]


def test_copies_that_a_seat_draws_are_counted(logs):
    cards = 'effect refill:\n    log "Refill."\n    move one.deck to one.hand'
    mine, *_ = logs(cards, 'create ["Scout", "Mine", "Scout"] in one.deck', GO, "refill")
    assert mine == ["Refill.", "2 x Scout and Mine go from Player 1's deck to Player 1's hand."]


def test_a_phase_that_a_card_starts_is_not_the_cards_doing(logs):
    log, *_ = logs('Card "Nap": on use: rest', 'let nap = create "Nap" in pile', GO, "nap.use(one)")
    assert log == ["Rest", "The turns are now 1."]


def test_a_seat_is_told_which_card_it_has_drawn(logs):
    mine, theirs, _ = logs("", 'create "Scout" in one.deck', GO, "draw(one)")
    assert mine == ["Player 1 draws a card.", "Scout goes from Player 1's deck to Player 1's hand."]
    assert theirs == ["Player 1 draws a card."]


def test_a_card_that_a_log_line_goes_on_to_name_is_told_once(logs):
    cards = 'effect play(card: Card):\n    move card to pile\n    log "{card} is played."'
    steps = ['create "Scout" in one.hand', GO, "one chooses:", '    "Play {card}" for card in one.hand: play(card)']
    for log in logs(cards, *steps, answers=[0]):
        assert log == ["Scout is played."]


def test_it_is_told_once_when_a_trigger_moves_it_too(logs):
    cards = 'effect play(card: Card):\n    move card to pile\n    log "{card} is played."\n'
    cards += 'Card "Usher": after earn(player): play(first(player.hand))'
    for log in logs(cards, 'create "Scout" in one.hand', 'create "Usher" in one.field', GO, "earn(one)"):
        assert log == ["Player 1's gold is now 1.", "Usher: Scout is played."]


def test_a_look_at_a_card_is_told_though_a_log_line_speaks_for_it(logs):
    cards = 'effect peek(player: Player):\n    show top of player.deck to player\n    log "{player} peeks."'
    mine, theirs, _ = logs(cards, 'create "Scout" in one.deck', GO, "peek(one)")
    assert mine == ["Scout is shown to Player 1.", "Player 1 peeks."] and theirs == ["Player 1 peeks."]


def test_a_pass_is_told_but_declining_a_cards_offer_is_not(logs):
    cards = (
        'Card "Dare":\n    on use:\n        you choose:\n            "Pay": pay(you, 1)\n            "No": do nothing'
    )
    steps = [GO, '"Dare".use(one)', "one chooses:", '    "Pass": do nothing', "pay(one, 2)"]
    log, *_ = logs(cards, *steps, answers=["No", "Pass"])
    assert log == ["Player 1 chooses: Pass.", "Player 1 pays 2 gold."]


def test_an_empty_log_line_and_a_hint_each_keep_a_change_out_of_the_log(logs):
    cards = 'style turns: logged = false\neffect quietly:\n    one.gold += 1\n    log ""'
    assert logs(cards, GO, "turns += 1", "quietly") == [[], [], []]


def test_the_reasons_survive_a_save(tiny, tmp_path):
    game = tiny(f'{TABLE}game "Why" for 2 players:\n    create ["Mine", "Toll"] in one.field\n    earn(one)\n').start(0)
    rulebender.save(game, tmp_path / "why.jsonl")
    told = [line.text for line in rulebender.narrate(rulebender.read_save(tmp_path / "why.jsonl").events)]
    assert told == [line.text for line in rulebender.narrate(game.events)] and "from Mine" in " ".join(told)


def test_a_no_to_a_cards_question_is_not_told(logs):
    cards = 'Card "Dare":\n    on use:\n        if you agree to "Pay?": pay(you, 1)'
    log, *_ = logs(cards, GO, '"Dare".use(one)', "pay(one, 2)", answers=["No"])
    assert log == ["Player 1 pays 2 gold."]
