"""Fields with keys, lists in fields, ranges that are params, and unseen cards: in events, views, saves and guesses."""

import json
import pickle
from functools import cache
from pathlib import Path

import pytest

import rulebender
from rulebender import HIDDEN, GameError, Ref, RulesError, events as e, fold, narrate
from rulebender.interpreter import inspection
from rulebender.workbench.testing import leaks

OUTPOSTS = Path(__file__).parents[1] / "outposts.rules"

TABLE = """
enum Element: fire, water
param sides = 6
kind Card
Card "Ace"
Card "King"
zone deck of Card, hidden
zone table of Card
var marked: list of Card = []
each player:
    zone hand of Card, private
effect pause:
    players[1] chooses:
        "Go on": do nothing
"""


@cache
def outposts(players):
    return rulebender.load(OUTPOSTS, {"player_count": players})


@pytest.fixture
def playing(tiny):
    """The rules of a game with this code, which then waits."""

    def rules(code, declarations="", **params):
        body = "".join(f"    {line}\n" for line in [*code.split("; "), "pause"])
        return tiny(f'{TABLE}{declarations}\ngame "G" for 2..3 players:\n{body}', **params)

    return rules


def positions(players, seed):
    game = outposts(players).start(seed, check=True)
    while game.decision:
        yield game
        game = game.choose(game.random_option())


def told(events):
    return [line.text for line in narrate(events)]


def labels(game):
    return [option.label for option in game.decision.options]


# ---------------------------------------------------------------- what holds of every game


@pytest.mark.parametrize(("players", "seed"), [(2, 0), (2, 1), (3, 2), (4, 3)])
def test_events_logs_and_guesses_agree_with_the_table(players, seed):
    for step, game in list(enumerate(positions(players, seed)))[::4]:
        seat = step % players
        world = game.guess(seat, step)
        assert fold(game.events) == game.state
        assert fold(game.log(seat)) == game.view(seat) == world.view(seat) == fold(world.log(seat))
        assert world.guess(seat, 5).state == game.guess(seat, 5).state
        ended = world.play_out()
        assert fold(ended.events) == ended.state


def test_a_saved_or_pickled_game_goes_on_identically(tmp_path):
    *_, game = positions(3, 2)
    assert {e.Appended, e.LastingBegan} <= set(map(type, game.events))
    rulebender.save(game, tmp_path / "game.jsonl")
    saved = rulebender.read_save(tmp_path / "game.jsonl")
    assert saved.events == game.events
    assert saved.resume().state == pickle.loads(pickle.dumps(game.state)) == game.state


@pytest.mark.parametrize(
    "damage", [{"key": 7}, {"key": {"map": {}}}, {"field": "fuse"}, {"items": [[1]]}, {"key": None, "field": "seen"}]
)
def test_a_damaged_addition_to_a_list_is_refused(tmp_path, damage):
    *_, game = positions(2, 0)
    path = tmp_path / "game.jsonl"
    rulebender.save(game, path)
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    next(record for record in records if record.get("field") == "seen" and "items" in record).update(damage)
    path.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    with pytest.raises(RulesError, match="this event is damaged"):
        rulebender.read_save(path)


# ---------------------------------------------------------------- keys


def test_the_state_has_a_value_for_each_seat_that_is_taken(playing):
    rules = playing("tokens[players[2], water] = 3", "var tokens[Player, Element] = 0\nvar holds[Player] = 1")
    fields = rules.start(0).state.game.fields
    assert fields["tokens"] == {(0, "fire"): 0, (0, "water"): 0, (1, "fire"): 0, (1, "water"): 3}
    assert rules.with_params({"player_count": 3}).start(0).state.game.fields["holds"] == {0: 1, 1: 1, 2: 1}


@pytest.mark.parametrize("code", ["holds[nobody] = 1", 'log "{holds[nobody]}"'])
def test_a_key_that_is_none_is_an_error_at_the_key(playing, code):
    with pytest.raises(GameError, match="`nobody` is `none`, and `holds` has no value for `none`") as caught:
        playing(code, "var holds[Player] = 0\nvar nobody: Player").start(0)
    assert caught.value.diagnostics[0].span.text == "nobody"


def test_a_private_value_is_seen_by_the_player_it_is_for_or_who_has_the_field(playing):
    fields = "var bids[Player] = 1 in 0..9, private\neach player:\n    var trust[Player] = 2 in 0..9, private"
    game = playing("bids[players[2]] = 5", fields).start(0)
    view = game.view(0)
    assert view.game.fields["bids"] == {0: 1, 1: HIDDEN}
    assert [player.fields["trust"] for player in view.players] == [{0: 2, 1: 2}, {0: HIDDEN, 1: HIDDEN}]
    assert told(game.log(0)) == ["The bids for Player 2 are set in secret."]
    assert told(game.log(1)) == ["The bids for Player 2 are now 5."]
    guessed = [game.guess(0, seed).state.game.fields["bids"] for seed in range(80)]
    assert {bids[0] for bids in guessed} == {1} and {bids[1] for bids in guessed} == set(range(10))


# ---------------------------------------------------------------- ranges


def test_a_range_follows_its_param_without_a_new_build(playing):
    rules = playing("die = 8", "var die = 1 in 1..sides, hidden")
    with pytest.raises(GameError, match=r"`die` must stay within 1\.\.6"):
        rules.start(0)
    wider = rules.with_params({"sides": 9})
    assert wider.compiled is rules.compiled
    assert {wider.start(0).guess(0, seed).state.game.fields["die"] for seed in range(80)} == set(range(1, 10))


@pytest.mark.parametrize(
    "field", ["var die = 3 in 1..sides", "var die = [1, 3] in 1..sides", 'Card "Die":\n    var die = 3 in 1..sides']
)
def test_settings_that_put_a_start_outside_its_range_are_refused(playing, field):
    with pytest.raises(RulesError, match=r"(?s)`die` would start at 3, outside its range of 1\.\.2.*`sides` is 2"):
        playing("do nothing", field, sides=2)


def test_each_item_of_a_list_must_be_within_its_range(playing):
    with pytest.raises(GameError, match=r"`rolls` must stay within 1\.\.6"):
        playing("rolls += [6, 7]", "var rolls: list of int = [] in 1..sides").start(0)


# ---------------------------------------------------------------- lists


def test_a_list_that_is_set_again_and_again_takes_no_more_room(playing):
    steps = ["history = 1..40", "history = [1]", "move ace to field", "ace.wounds += [1, 2]", "move ace to table"]
    code = ";     ".join(["repeat sides:", *steps])
    fields = "var history: list of int = []\nzone field of Card, in play\nextend Card:\n    var wounds = [0]"
    rules = playing(f'let ace = create "Ace" in table; {code}', fields)
    few, many = (rules.with_params({"sides": times}).start(0) for times in (2, 500))
    assert inspection.memory_words(few) == inspection.memory_words(many)


def test_appending_takes_steps_room_and_events_in_proportion(playing):
    rules = playing("for number in 1..20000: history += [number]", "var history: list of int = []")
    game = rules.start(0)
    assert game.state.game.fields["history"] == tuple(range(1, 20001))
    assert inspection.memory_words(game) < 10 * 20000
    assert sum(len(event.items) for event in game.events if isinstance(event, e.Appended)) == 20000


def test_a_list_that_doubles_for_ever_is_an_error(playing):
    with pytest.raises(GameError, match="limit"):
        playing("forever: history += history", "var history = [1]").start(0)


def test_old_reads_a_list_as_it_was(playing):
    checks = 'var history = [1]\neffect add: history += 2..9\ninvariant "grew" after add: count(old(history)) == sides'
    rules = playing("history = [4, 5]; add", checks, sides=2)
    assert rules.start(0, check=True).decision
    with pytest.raises(GameError, match="grew"):
        rules.with_params({"sides": 10}).start(0, check=True)


def test_a_secret_list_shows_its_length_and_its_items_are_guessed(playing):
    game = playing("code += [fire, fire]", "var code: list of Element = [], hidden").start(0)
    assert game.view(0).game.fields["code"] == (HIDDEN, HIDDEN)
    assert told(game.log(0)) == ["2 secret items are added to the code."]
    assert len({game.guess(0, seed).state.game.fields["code"] for seed in range(40)}) == 4


SHUFFLED_AWAY = 'create 9 of "King" in deck; marked = [create "Ace" in table]; move table to deck; shuffle deck'


def test_a_list_does_not_follow_a_card_through_a_shuffle(playing):
    games = [playing(SHUFFLED_AWAY).start(seed) for seed in range(6)]
    assert len({game.state.game.fields["marked"] for game in games}) > 1
    assert {game.view(0).game.fields["marked"] for game in games} == {(HIDDEN,)}
    assert len({game.guess(0, 1).state for game in games}) == 1
    assert len({games[0].guess(0, seed).state.game.fields["marked"] for seed in range(80)}) == 10


def test_a_guess_keeps_the_unknown_cards_that_were_listed_after_the_shuffle(playing):
    game = playing(f"{SHUFFLED_AWAY}; marked = top 2 of deck").start(0)
    top_two = tuple(map(Ref, game.state.game.zones["deck"][:2]))
    assert {game.guess(0, seed).state.game.fields["marked"] for seed in range(10)} == {top_two}


def test_offering_a_listed_card_that_was_shuffled_away_is_a_leak(playing):
    game = playing(f"{SHUFFLED_AWAY}; show (players[1] chooses from marked)").start(0)
    assert any(leaks.leak(None, game, guess) for guess in range(leaks.GUESSES))


def test_copies_are_alike_only_if_their_lists_are(playing):
    code = (
        'create 4 of "Ace" in table; for card in table: card.notes += [1]; table[2].notes += [2]; marked = [table[4]]'
    )
    game = playing(f"{code}; show (players[1] chooses from table)", "extend Card:\n    var notes = [0]").start(0)
    assert labels(game) == ["Ace", "Ace (2)", "Ace", "Ace (3)"]


def test_a_block_tells_the_cards_that_it_keeps(playing):
    code = 'create ["Ace", "King"] in table; let cards = top 2 of table; from now on:;     after pause: destroy cards'
    view = playing(f"{code}; destroy top of table").start(0).view(0)
    (effect,) = view.in_force
    assert effect.kept["cards"] == (Ref(view.game.zones["table"][0]),)
    assert "remove King from the game" in rulebender.describe(effect, view)


# ---------------------------------------------------------------- unseen cards

ONE_UNSEEN = 'create "Ace" in players[1].hand; create "King" in players[1].hand unseen'


def hand_of_first(game, seat):
    view = game.view(seat)
    return sorted(card.name for card in view.zone(view.players[0], "hand"))


def test_an_unseen_card_is_not_in_its_owners_view_log_or_guesses(playing):
    game = playing(f'{ONE_UNSEEN}; create "Ace" in deck owned by players[1]').start(0)
    assert hand_of_first(game, 0) == ["Ace", "a card"]
    assert told(game.log(0))[:2] == ["Ace is put in Player 1's hand.", "A card is put in Player 1's hand, unseen."]
    worlds = [game.guess(0, seed).state for seed in range(20)]
    assert {world.zone(world.players[0], "hand")[1].name for world in worlds} == {"Ace", "King"}


@pytest.mark.parametrize(
    ("then", "names"),
    [
        ("shuffle players[1].hand", ["Ace", "a card"]),
        ('move (random from [the "Ace"]) to deck', ["a card"]),
        ("show players[1].hand to players[2]", ["Ace", "a card"]),
        ("show players[1].hand to players[1]; shuffle players[1].hand", ["Ace", "King"]),
        ("move players[1].hand to players[1].hand", ["Ace", "King"]),
        ("move players[1].hand to players[1].hand unseen", ["Ace", "a card"]),
    ],
)
def test_only_a_show_or_a_plain_move_reveals_an_unseen_card(playing, then, names):
    game = playing(f"{ONE_UNSEEN}; {then}").start(0)
    assert hand_of_first(game, 0) == names
    assert fold(game.events) == game.state and fold(game.log(0)) == game.view(0)


def test_a_card_picked_from_a_known_hand_and_laid_face_down_is_not_given_away(playing):
    code = 'create ["Ace", "King"] in players[1].hand; show players[1].hand'
    start = playing(f"{code}; move (players[1] chooses from players[1].hand) to table unseen").start(0)
    one, other = start.choose("Ace"), start.choose("King")
    assert one.view(1) == other.view(1) and one.log(1) == other.log(1)
    assert [card.name for card in one.view(0).zone(one.view(0).game, "table")] == ["Ace"]


def test_turning_a_card_is_told_even_to_those_who_know_it(playing):
    game = playing('create "Ace" in table; move table to table unseen; show table').start(0)
    assert told(game.log(1)) == ["Ace is put in the table.", "Ace is turned face down.", "Ace is turned face up."]


def test_a_rule_that_reads_a_face_down_card_in_an_open_zone_is_a_leak(tiny):
    rules = tiny(
        """
        kind Card
        Card "Ace"
        Card "King"
        zone table of Card
        game "G" for 2 players:
            create ["Ace", "King"] in table unseen
            players[1] chooses:
                "Take it" if top of table is "Ace": do nothing
                "Pass": do nothing
        """
    )
    assert leaks.has_secrets(rules)
    assert any(leaks.leak(None, rules.start(0), guess) for guess in range(leaks.GUESSES))


def test_a_block_that_begins_because_of_a_face_down_card_is_not_shown(playing):
    code = (
        'create "Ace" in table unseen; if top of table is "Ace":;     from now on:;         after pause: shuffle deck'
    )
    game = playing(code).start(0)
    assert game.state.in_force and not game.view(0).in_force
