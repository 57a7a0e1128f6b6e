"""The native engine and the Python engine give the same records."""

from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import rulebender
from rulebender import play_game, play_games

pytest.importorskip("llvmlite")

EXAMPLES = Path(__file__).parents[2] / "examples"
CLASSICS = sorted((EXAMPLES / "classics").glob("*.rules"))
# Each of these is a whole bundled game with something added, and so takes seconds to build.
ADDITIONS = sorted(set(EXAMPLES.glob("*/*.rules")) - set(CLASSICS))
BUNDLED = ["cardbending", "equalist-uprising", "pro-bending"]


def assert_agree(rules, players, games, check=False):
    native = play_games(rules, players, range(games), engine="native", check=check)
    assert native == play_games(rules, players, range(games), engine="python", check=check)
    if not native[0].error:
        game = play_game(rules, players, 0, check)
        assert (game.decisions, game.metrics) == (native[0].decisions, native[0].metrics)
        assert not game.result or (game.result.ending, game.result.payoffs) == (native[0].ending, native[0].payoffs)
    return native


@pytest.mark.parametrize(
    "game",
    [*BUNDLED, *CLASSICS, *(pytest.param(path, marks=pytest.mark.slow) for path in ADDITIONS)],
    ids=lambda game: Path(game).stem,
)
def test_random_games(game):
    assert not any(record.error for record in assert_agree(rulebender.load(game), ["random"], 10))


@pytest.mark.parametrize(
    "game",
    [EXAMPLES / "classics" / "goofspiel.rules", *(pytest.param(name, marks=pytest.mark.slow) for name in BUNDLED)],
    ids=lambda game: Path(game).stem,
)
def test_games_between_bots(game):
    assert not any(record.error for record in assert_agree(rulebender.load(game), ["mcts:4", "greedy"], 1, check=True))


@pytest.mark.parametrize("seats", [2, 3])
def test_keyed_fields_lists_and_unseen_cards(seats):
    rules = rulebender.load(Path(__file__).parents[1] / "outposts.rules", {"player_count": seats, "sides": 2 * seats})
    assert not any(record.error for record in assert_agree(rules, ["random"], 10, check=True))
    assert not any(record.error for record in assert_agree(rules, ["mcts:4", "greedy", "random"][:seats], 1))


PRELUDE = """
kind Card:
    rank: int
    var wear = 0
zone deck of Card, hidden
zone pile of Card, ordered
var total = 0
each player:
    zone hand of Card, private
    zone field of Card, in play
    var points = 0
value power(card: Card) = card.rank - card.wear
value strong(player: Player) = card in player.hand where power(card) > 1
value score(player: Player) = player.points - player.next.points
effect gain(player: Player, amount: int): player.points += amount
metric sum_total = total
metric order = sum(position(card) * card.rank for card in pile)
metric lead = score(players[1])
"""
zones = st.sampled_from(["deck", "pile", "p.hand", "p.field", "p.next.field"])
operators = st.sampled_from(["+", "-", "*", "/", "%"])
numbers = st.recursive(
    st.sampled_from(["total", "p.points", "3", "(-7)", "2", "40000", "count(strong(p))"])
    | zones.map("count({})".format),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, operators, inner),
        st.builds("(if {} < {} then {} else {})".format, inner, inner, inner, inner),
        st.builds("{}(power(c) {} 3 for c in {})".format, st.sampled_from(["sum", "min", "max"]), operators, zones),
        st.builds("max({}, abs({}))".format, inner, inner),
    ),
    max_leaves=4,
)
conditions = st.one_of(
    st.builds("{} {} {}".format, numbers, st.sampled_from(["<", "==", ">=", "!="]), numbers),
    st.builds("{} is empty or {} > 0 and not total > 9".format, zones, numbers),
)
cards = st.one_of(
    zones.map("top 2 of {}".format),
    zones.map("(random from {})".format),
    zones.map("(p may choose from {})".format),
    zones.map("(p.next chooses up to 2 from {})".format),
    zones.map("(c in {} sorted by power(c))".format),
    zones.map("(c in {} with highest c.rank)".format),
    zones.map("(c in {} where c in strong(p) or count(strong(p)) == c.rank)".format),
)
simple = st.one_of(
    numbers.map("total = {}".format),
    numbers.map("gain(p, {})".format),
    numbers.map("total += roll(6) + (p chooses from -1..min(4, {}))".format),
    st.builds("move {} to {}".format, cards, zones),
    zones.map("shuffle {}".format),
    zones.map("for worn in {}: worn.wear += 1".format),
)


def block(head, *bodies):
    return "\n".join([head, *("    " + line for body in bodies for line in body.splitlines())])


statements = st.recursive(
    simple | zones.map("until end of turn:\n    modify power(card): add count({})".format),
    lambda inner: st.one_of(
        st.builds(lambda test, a, b: block(f"if {test}:", a) + "\n" + block("else:", b), conditions, inner, inner),
        st.builds(block, st.just("repeat 2:"), inner, inner),
        st.builds(lambda a, b: block("p chooses:", block('"One":', a), block('"Other":', b)), inner, inner),
    ),
    max_leaves=3,
)
hooks = st.sampled_from(
    [
        "after gain(player, amount) if amount > rank: wear += 1",
        "before gain(player, amount): total += you chooses from 1..2",
        "instead of gain(player, amount): gain(player, amount - 1)",
        "modify power(card) if card is not self: multiply by 2",
        "after gain(you, amount): move self to pile",
    ]
)


@st.composite
def programs(draw):
    designs = [
        block(f'Card "C{n}":', f"rank = {n}", f"copies = {draw(st.integers(1, 4))}", draw(hooks)) for n in range(3)
    ]
    turn = block("phase turn(p: Player):", *draw(st.lists(statements, min_size=3, max_size=6)))
    game = block(
        'game "Drawn" for 2 players:',
        "create every printed Card in deck\nshuffle deck",
        "for p in players:\n    move top of deck to p.field\n    move top 2 of deck to p.hand",
        "repeat 3:\n    for p in players: turn(p)",
        "end with done, won by first(p in players with highest p.points)",
    )
    return "\n".join([PRELUDE, 'ending done says "Done"', *designs, turn, game, ""])


@pytest.mark.slow
@pytest.mark.parametrize("count", [10, pytest.param(150, marks=pytest.mark.slow)])
def test_generated_programs(tiny, count, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEBENDER_CACHE", str(tmp_path))
    finished = []

    @settings(max_examples=count)
    @given(programs(), st.sampled_from([["random"], ["random"], ["mcts:8", "greedy"]]))
    def agree(program, players):
        finished.extend(record.finished for record in assert_agree(tiny(program), players, 4))

    agree()
    assert sum(finished) > len(finished) / 3
