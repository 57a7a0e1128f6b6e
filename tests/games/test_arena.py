"""The two Arena games, from outside: what their scenarios cannot say about themselves."""

import functools
import itertools
import re
from pathlib import Path

import pytest

import rulebender
from rulebender.workbench.bots import play_games
from rulebender.workbench.bots.runs import chosen_engine

ROOT = Path(__file__).parents[2]
ARENA = ROOT / "rules" / "arena"
EXAMPLES = ROOT / "examples"
RULE_COUNTS = {"EQ": 96, "KO": 19, "AM": 38, "PB": 48}
RULES = {f"{book}-{number}" for book, count in RULE_COUNTS.items() for number in range(1, count + 1)}
RULINGS = {f"AI-R{number}" for number in range(1, 52)}
NUMBER = re.compile(r"\b(?:(?:EQ|KO|AM|PB)-|AI-R)\d+")

UNOBSERVABLE = {
    "EQ-2": "which boxes the players must own",
    "EQ-4": "what else is in the box",
}


def read(path):
    return path.read_text(encoding="utf-8")


@functools.cache
def load(game):
    return rulebender.load(game)


def random_games(rules, count):
    return [rules.start(seed=seed, check=True).play_out() for seed in range(count)]


def story(game):
    return "\n".join(line.text for line in rulebender.narrate(game.events))


def test_every_rule_has_a_scenario_or_cannot_be_observed():
    scripts = "\n".join(read(path) for path in (ARENA / "tests").glob("*.rules"))
    tested = set(NUMBER.findall(" ".join(re.findall(r'^test "(.*?)"', scripts, re.MULTILINE))))
    assert RULES - tested == set(UNOBSERVABLE)
    assert tested <= RULES | RULINGS


def test_the_docs_give_every_rule_and_ruling_with_a_script_that_exists():
    pages = read(ROOT / "docs" / "amons-invasion.md") + read(ROOT / "docs" / "pro-bending.md")
    rows = [line.strip("| ").split(" | ") for line in pages.splitlines() if line.startswith("| ")]
    rows = [row for row in rows if NUMBER.match(row[0])]
    assert {number for row in rows for number in NUMBER.findall(row[0])} == RULES | RULINGS
    words = set(re.findall(r"\w+", "\n".join(read(path) for path in ARENA.rglob("*.rules"))))
    assert {name for row in rows for name in re.findall(r"`(\w+)`", " ".join(row))} <= words


# ---------------------------------------------------------------- the bomb

# Nobody does anything, except that a token lands on Amon in the turns named.
STANDSTILL = """
import "equalist-uprising"
param first_wound = 0 in 0..20
param second_wound = 0 in 0..20
instead of perform_icons: do nothing
instead of players_turn: do nothing
before hit_them if turn_number in [first_wound, second_wound]: place_tokens(leader, amon.space, fire, 1)
"""


@pytest.fixture(scope="module")
def bomb_turn(tmp_path_factory):
    path = tmp_path_factory.mktemp("bomb") / "standstill.rules"
    path.write_text(STANDSTILL, encoding="utf-8")
    rules = rulebender.load(path)

    def turn(*wounds, **rulings):
        params = dict(zip(("first_wound", "second_wound"), wounds, strict=False)) | rulings
        game = rules.with_params(params).start(seed=sum(wounds), check=True).play_out()
        assert (game.result.ending, game.metrics["wounds"]) == ("bomb", len(wounds))
        return game.metrics["equalist_turns"]

    return turn


@pytest.mark.parametrize(
    ("facedown_card", "bomb", "turns", "turns_if_refreshed_again"),
    [
        ("burnt", "last_letter", [7, 10, 14], [6, 10, 14]),
        ("burnt", "next_refresh", [8, 11, 15], [6, 10, 15]),
        ("played", "last_letter", [10, 14, 18], [10, 14, 18]),
        ("played", "next_refresh", [11, 15, 20], [10, 15, 20]),
    ],
)
def test_the_bomb_under_each_reading(bomb_turn, facedown_card, bomb, turns, turns_if_refreshed_again):
    reading = functools.partial(bomb_turn, facedown_card=facedown_card, bomb=bomb)
    earliest = [(), (2,), (2, 3)]
    assert [reading(*wounds) for wounds in earliest] == turns
    assert [reading(*wounds, empty_deck="refreshes_again") for wounds in earliest] == turns_if_refreshed_again


def test_a_later_wound_buys_less_time(bomb_turn):
    assert [bomb_turn(turn) for turn in range(2, 8)] == [10, 10, 9, 9, 8, 8]
    played = [bomb_turn(turn, facedown_card="played") for turn in range(2, 11)]
    assert played == [14, 14, 14, 13, 13, 13, 12, 12, 11]


@pytest.mark.parametrize(
    ("first", "turns"),
    [
        (2, [14, 14, 13, 13, 13, 12, 12, 11]),
        (3, [14, 13, 13, 13, 12, 12, 11]),
        (4, [12, 12, 11, 11, 10]),
        (5, [12, 11, 11, 10]),
        (6, [10, 9]),
        (7, [9]),
    ],
)
def test_the_bomb_after_two_wounds(bomb_turn, first, turns):
    assert [bomb_turn(first, first + later) for later in range(1, len(turns) + 1)] == turns


# ---------------------------------------------------------------- whole games

TEAMS = ["fire_ferrets", "wolfbats"]
PAIRINGS = [
    (game, first, second)
    for game, sides in {"equalist-uprising": [*TEAMS, "korra"], "pro-bending": [*TEAMS, "korra", "amon"]}.items()
    for first, second in itertools.product(sides, repeat=2)
    if first != second or first in TEAMS
]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "first", "second"), PAIRINGS)
def test_random_games_of_every_pairing_end_with_the_invariants_kept(game, first, second):
    rules = load(game).with_params({"side_1": first, "side_2": second})
    records = play_games(rules, ["random"], range(100 if chosen_engine("auto") == "native" else 2), check=True)
    assert [record for record in records if record.error or not record.finished] == []


def single_rulings(game):
    """Each other value of each param that is a choice of words, but for the sides and the one that is unsound."""
    folders = ("base", "co-op" if game == "equalist-uprising" else "match")
    scripts = "\n".join(read(path) for folder in folders for path in sorted((ARENA / folder).glob("*.rules")))
    choices = re.findall(r"^param (\w+) = \w+ or ([\w ]+?) says", scripts, re.MULTILINE)
    rulings = [(game, name, value) for name, others in choices for value in others.split(" or ")]
    return [ruling for ruling in rulings if ruling[1:] != ("orphaned_tokens", "stay")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "name", "value"),
    [
        *single_rulings("equalist-uprising"),
        *single_rulings("pro-bending"),
        ("equalist-uprising", "team_start", "zone_a"),
        ("equalist-uprising", "team_start", "zone_b"),
    ],
)
def test_200_random_games_under_each_single_ruling_keep_the_invariants(game, name, value):
    # The rulings of a match are about Korra and Amon.
    sides = {"side_1": "korra", "side_2": "amon"} if game == "pro-bending" else {}
    records = play_games(load(game).with_params(sides | {name: value}), ["random"], range(200), check=True)
    assert [record for record in records if record.error or not record.finished] == []


@pytest.mark.parametrize("game", ["equalist-uprising", "pro-bending"])
def test_a_card_in_a_zone_of_its_own_breaks_no_invariant(script, game):
    stash = (
        f'import "{game}"\nzone stash of Technique\nafter play_for_chi(card) if stash is empty: move card to stash\n'
    )
    played = rulebender.load(script(stash)).start(seed=1, check=True).play_out()
    assert len(played.state.zone(played.state.game, "stash")) == 1


@pytest.mark.parametrize("game", ["equalist-uprising", "pro-bending"])
def test_the_log_has_no_bookkeeping(game):
    told = "\n".join(map(story, random_games(load(game), 3)))
    assert re.findall(r".*(?:chooses: (?:No|Stay|Buy|Player|West|East)|(?:is|are) now \d).*", told) == []


@pytest.mark.slow
def test_greedy_players_reach_all_three_endings_with_the_invariants_kept():
    records = play_games(load("equalist-uprising"), ["greedy"], range(30), check=True)
    assert {record.ending for record in records} == {"amon_defeated", "team_eliminated", "bomb"}


def test_the_recorded_game_is_a_win_from_the_normal_set_up():
    saved = rulebender.read_save(EXAMPLES / "recorded" / "co-op-win.jsonl")
    result = rulebender.fold(saved.events).result
    assert (saved.game, result.ending, result.payoffs) == ("equalist-uprising", "amon_defeated", (1, 1))
    assert saved.params.items() <= load("equalist-uprising").params.items()
    assert story(saved).count("Amon suffers a Wound") == 2


@pytest.mark.parametrize(
    ("game", "side", "reason"),
    [
        ("equalist-uprising", "korra", "only one Korra"),
        ("equalist-uprising", "amon", "fire_ferrets"),
        ("pro-bending", "korra", "only one Korra"),
        ("pro-bending", "amon", "only one Amon"),
    ],
)
def test_an_illegal_pairing_is_refused(game, side, reason):
    with pytest.raises(rulebender.RulesError, match=reason):
        load(game).with_params({"side_1": side, "side_2": side})


def test_set_up_deals_every_target_and_every_pair_of_wound_cards():
    rules = load("equalist-uprising").with_params({"side_1": "korra", "team_tricks": False})
    targets, wounds = set(), set()
    for seed in range(80):
        game = rules.start(seed=seed)
        while game.phases()[0] == "Set up":
            game = game.choose(0)
        targets |= set(re.findall(r"(Amon|Chi-blocker .) targets (\w+)", story(game)))
        wounds.add(frozenset(card.name for card in game.state.zone(game.state.game, "wound_spaces")))
    assert (len(targets), len(wounds)) == (5 * 3, 6)


def test_the_literal_reading_strands_a_targeting_token():
    with pytest.raises(rulebender.GameError, match="I-16"):
        random_games(load("equalist-uprising").with_params({"orphaned_tokens": "stay"}), 30)


@pytest.mark.parametrize(
    ("name", "told"), [("equalist_icon", "Amon: Intimidate 2."), ("equalist_step", "Reinforcements!")]
)
def test_a_short_variant_changes_the_equalists_turn(name, told):
    path = EXAMPLES / "variants" / f"{name}.rules"
    assert len(read(path).splitlines()) <= 15
    assert any(told in story(game) for game in random_games(rulebender.load(path), 5))


def test_the_odd_cards_are_played_in_real_games_with_the_invariants_kept():
    unseen = {
        "plays Undertow for Actions",
        "plays Buried Coals for Actions",
        "plays Follow My Lead for Actions",
        "activates Inside Informant",
        "takes the Trick Stone Skin",
        ": Relay.",
        ": Lockdown.",
        "Amon: Rally the Crowd.",
    }
    rules = rulebender.load(EXAMPLES / "cards" / "arena.rules", {"starting_chi": 5, "martial_arts_bonus": -2})
    for seed in range(300):
        game = rules.with_params({"side_1": ("fire_ferrets", "korra")[seed % 2]}).start(seed=seed, check=True)
        told = story(game.play_out())
        unseen = {words for words in unseen if words not in told}
        if not unseen:
            break
    assert not unseen
