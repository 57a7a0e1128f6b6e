"""What Cardbending's own scenarios cannot say: facts about many games, or about the scenarios themselves."""

import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import rulebender

ROOT = Path(__file__).parents[2]
MISCHIEF = ROOT / "examples" / "cards" / "mischief.rules"
GAME = ROOT / "rules" / "cardbending"
RULES = {f"CB-{n}" for n in range(1, 77)} | {f"CB-R{n}" for n in range(1, 45)}


def scripts(folder):
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.rules")))


def rule_numbers(text):
    return set(re.findall(r"CB-R?\d+", text))


def test_every_rule_has_a_scenario():
    names = re.findall(r'^test "(.*?)"', scripts(GAME / "tests"), re.MULTILINE)
    assert rule_numbers(" ".join(names)) == RULES


def test_every_rule_is_in_the_manual():
    assert rule_numbers((ROOT / "docs" / "cardbending.md").read_text(encoding="utf-8")) == RULES


def variant(tmp_path, script, **params):
    path = tmp_path / "variant.rules"
    path.write_text(f'import "cardbending"\n{script}', encoding="utf-8")
    return rulebender.load(path, params=params)


def labels(game):
    return [option.label for option in game.decision.options]


# ---------------------------------------------------------------- the first Jing Count

FIRST_COUNT = {
    10: {2: Fraction(20, 87), 3: Fraction(5, 21), 4: Fraction(340, 1827), 5: Fraction(632, 1827)},
    15: {2: Fraction(5, 22), 3: Fraction(10, 43), 4: Fraction(515, 2838), 5: Fraction(509, 1419)},
}


@pytest.mark.parametrize("jing_per_kind", FIRST_COUNT)
def test_the_first_jing_count_is_exactly_right(tmp_path, jing_per_kind):
    """Walks every way that the shuffle can pick the top five Jing."""
    script = """
replace game "The count alone" for 2 players:
    create every printed Jing in jing_stack
    shuffle jing_stack
    leader = first(players)
    opening_leader = leader
    count_jing
    end with empty_deck
"""
    chances = Counter()

    def walk(game, chance, picks):
        if picks == 5:
            chances[game.play_out().metrics["first_jing_count"]] += chance
            return
        offered = [option.faces for option in game.decision.options]
        assert len(set(offered)) <= 3
        for kind, copies in Counter(offered).items():
            walk(game.choose(offered.index(kind)), chance * Fraction(copies, len(offered)), picks + 1)

    walk(variant(tmp_path, script, jing_per_kind=jing_per_kind).start(manual_chance=True), Fraction(1), 0)
    assert chances == FIRST_COUNT[jing_per_kind]


def test_the_first_jing_count_of_seeded_games_fits():
    rules, games = rulebender.load("cardbending"), 2000
    seen = Counter(rules.start(seed=seed).metrics["first_jing_count"] for seed in range(games))
    chi_squared = sum((seen[count] - games * p) ** 2 / (games * p) for count, p in FIRST_COUNT[10].items())
    assert set(seen) == {2, 3, 4, 5}
    assert chi_squared < 16.27  # the 99.9th percentile, for 3 degrees of freedom


# ---------------------------------------------------------------- I-12, and secrets


def play_by_labels(rules, seed):
    """Answers, for chance too, by what is offered and never by who is asked."""
    game, asked = rules.start(manual_chance=True, check=True), Counter()
    while game.decision:
        offered = tuple(sorted(labels(game)))
        asked[offered] += 1
        game = game.choose(random.Random(f"{seed} {offered} {asked[offered]}").choice(offered))
    return game


@pytest.mark.parametrize("decks", [("fire", "water"), ("air", "earth")])
def test_swapping_seats_decks_and_leader_swaps_the_result(decks):
    one = rulebender.load("cardbending", params={"deck_1": decks[0], "deck_2": decks[1], "first_to_lead": "first_seat"})
    two = rulebender.load(
        "cardbending", params={"deck_1": decks[1], "deck_2": decks[0], "first_to_lead": "second_seat"}
    )
    pairs = [(play_by_labels(one, seed), play_by_labels(two, seed)) for seed in range(4)]
    for game, mirror in pairs:
        assert game.result.payoffs == mirror.result.payoffs[::-1]
        assert (game.result.ending, game.decisions) == (mirror.result.ending, mirror.decisions)
    assert any(game.result.payoffs != mirror.result.payoffs for game, mirror in pairs)


@pytest.mark.parametrize("game_name", ["cardbending", ROOT / "examples" / "cards" / "cardbending.rules", MISCHIEF])
def test_unseen_cards_change_neither_a_view_nor_the_choices(game_name):
    game = rulebender.load(game_name).start(seed=2)
    while game.decision:
        seat = game.decision.player
        guessed = game.guess(seat, game.decisions)
        assert guessed.view(seat) == game.view(seat)
        assert sorted(labels(guessed)) == sorted(labels(game))
        game = game.choose(game.random_option())


def test_only_public_zones_and_ones_own_can_be_seen():
    """CB-R43, at the first declaration."""
    game = rulebender.load("cardbending").start(seed=1)
    while not game.phases()[-1].startswith("Clash"):
        game = game.choose(len(game.decision.options) - 1)
    view = game.view(0)
    me, foe = view.players

    def seen(holder, zone):
        return {thing.face is not None for thing in view.zone(holder, zone)}

    assert seen(me, "hand") == seen(me, "row") == seen(foe, "revealed") == {True}
    assert seen(me, "deck") == seen(foe, "hand") == seen(foe, "row") == {False}
    assert sum(thing.face is None for thing in view.zone(view.game, "jing_discards")) == 3


@pytest.mark.parametrize(
    ("look", "zone", "seen"),
    [("peek(leader, follower)", "row", [True, False]), ("search_deck(follower)", "deck", [True, True, False])],
)
def test_a_look_shows_the_looker_just_so_much(tmp_path, look, zone, seen):
    """CB-R13, and cards that look at a Jing."""
    script = f"""
replace game "A look" for 2 players:
    leader = first(players)
    create ["Positive Jing", "Neutral Jing"] in follower.row
    create ["Flame Jab", "Fire Chi", "Wildfire"] in follower.deck
    shuffle follower.row
    shuffle follower.deck
    for name in ["Wildfire", "Fire Chi", "Flame Jab"]:
        move first(card in follower.deck where card is name) to top of follower.deck
    {look}
    end with empty_deck
"""
    view = variant(tmp_path, script).start(seed=1).view(0)
    assert [thing.face is not None for thing in view.zone(view.players[1], zone)] == seen


# ---------------------------------------------------------------- length

QUIET_GAME = """
param fixed_count = 2 in 2..5
after set_up:
    for player in players: create "Ferry Guard" in player.front
after count_jing: jing_count = fixed_count
"""


def play_quietly(rules, *, drawing):
    game = rules.start(seed=1)
    wanted = ["Draw a card"] * drawing + ["Take no more Actions", "Pass"]
    while game.decision:
        game = game.choose(next((label for label in wanted if label in labels(game)), 0))
    return game


@pytest.mark.parametrize(("count", "drawing", "battles"), [(5, False, 6), (2, False, 15), (5, True, 3), (2, True, 8)])
def test_an_empty_deck_game_has_its_shortest_and_longest_lengths(tmp_path, count, drawing, battles):
    game = play_quietly(variant(tmp_path, QUIET_GAME, fixed_count=count, play_to="deck_only"), drawing=drawing)
    assert game.metrics["rounds"] - 1 == battles  # the last round stops before its Battle
    assert (game.result.ending, game.result.payoffs) == ("empty_deck", (0, 0))


def test_players_who_only_pass_never_finish_a_game_for_points(tmp_path):
    game = play_quietly(variant(tmp_path, QUIET_GAME, play_to="points_only", round_limit=20), drawing=False)
    assert (game.result.finished, game.metrics["rounds"]) == (False, 20)


# ---------------------------------------------------------------- invariants


@pytest.mark.parametrize(
    "path",
    [
        ROOT / "examples" / "cards" / "cardbending.rules",
        MISCHIEF,
        ROOT / "examples" / "variants" / "cardbending_reply_window.rules",
    ],
)
def test_random_games_of_the_examples_keep_the_invariants_and_finish(path):
    rules = rulebender.load(path)
    assert all(rules.start(seed=seed, check=True).play_out().result.finished for seed in range(10))


@pytest.mark.parametrize(("params", "rule"), [({"spare_jing": "kept"}, "CB-R4"), ({"penalty": "standing"}, "CB-R5")])
def test_the_literal_readings_break_an_invariant(params, rule):
    rules = rulebender.load("cardbending", params=params)
    with pytest.raises(rulebender.GameError, match=f'invariant "{rule} '):
        for seed in range(10):
            rules.start(seed=seed, check=True).play_out()
