"""The classics, against figures from outside: trees as counted in OpenSpiel 2.0.2, and its Hearts move by move."""

import random
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

import pytest

import rulebender

CLASSICS = Path(__file__).parents[2] / "examples" / "classics"


def load(name, **params):
    return rulebender.load(CLASSICS / f"{name}.rules", params)


def children(game):
    return [game.choose(option.index) for option in game.decision.options]


def position(game):
    return tuple(tuple(thing.fields.values()) for thing in game.state.things.values())


def leaves(game, visit, merged=None):
    """For each (first seat's payoff, decisions made): how many histories end so, and how likely under uniform play."""
    if not game.decision:
        assert sum(game.result.payoffs) == 0
        return {(game.result.payoffs[0], game.decisions): (1, Fraction(1))}
    visit(game)
    found = defaultdict(lambda: (0, 0))
    for child in children(game):
        if merged is None:
            below = leaves(child, visit)
        elif (below := merged.get(key := position(child))) is None:
            below = merged[key] = leaves(child, visit, merged)
        for leaf, (count, chance) in below.items():
            found[leaf] = (found[leaf][0] + count, found[leaf][1] + chance / len(game.decision.options))
    return found


def figures(found):
    counts, chances = Counter(), Counter()
    for (payoff, _), (count, chance) in found.items():
        winner = 0 if payoff > 0 else 1 if payoff < 0 else 2
        counts[winner] += count
        chances[winner] += chance
    return {
        "histories": counts.total(),
        "outcomes": [counts[winner] for winner in range(3)],
        "chances": [str(chances[winner]) for winner in range(3)],
        "return": str(sum(payoff * chance for (payoff, _), (_, chance) in found.items())),
        "squared": str(sum(payoff**2 * chance for (payoff, _), (_, chance) in found.items())),
        "decisions": str(sum(decisions * chance for (_, decisions), (_, chance) in found.items())),
    }


def expected(histories, outcomes, chances, mean, squared, decisions):
    names = ("histories", "outcomes", "chances", "return", "squared", "decisions")
    return dict(zip(names, (histories, outcomes, chances.split(), mean, squared, decisions), strict=True))


TIC_TAC_TOE = expected(255168, [131184, 77904, 46080], "737/1260 121/420 8/63", "187/630", "55/63", "3203/420")
KUHN = expected(30, [15, 15, 0], "9/16 7/16 0", "1/8", "17/8", "9/4")
LEDUC = expected(5520, [2460, 2460, 600], "95/192 41/96 5/64", "-5/64", "6519/320", "65/16")
GOOFSPIEL = expected(13824, [5568, 5568, 2688], "29/72 29/72 7/36", "0", "29/36", "6")
DESCENDING = expected(576, [232, 232, 112], "29/72 29/72 7/36", "0", "29/36", "6")


def test_tic_tac_toe_by_its_positions():
    merged = {}
    assert figures(leaves(load("tic_tac_toe").start(0), lambda _: None, merged)) == TIC_TAC_TOE
    assert 1 + len(merged) == 5478


@pytest.mark.slow
def test_tic_tac_toe_history_by_history():
    assert figures(leaves(load("tic_tac_toe").start(0), lambda _: None)) == TIC_TAC_TOE


@pytest.mark.slow
@pytest.mark.parametrize(("name", "wanted", "states"), [("kuhn_poker", KUHN, 6), ("leduc_poker", LEDUC, 468)])
def test_poker(name, wanted, states):
    logs = [set(), set()]

    def visit(game):
        if (seat := game.decision.player) is not None:
            logs[seat].add(game.log(seat))

    assert figures(leaves(load(name).start(0, manual_chance=True, check=True), visit)) == wanted
    assert [len(seen) for seen in logs] == [states, states]


@pytest.mark.parametrize(
    ("order", "wanted"), [("descending", DESCENDING), pytest.param("shuffled", GOOFSPIEL, marks=pytest.mark.slow)]
)
def test_goofspiel(order, wanted):
    game = load("goofspiel", cards=4, prize_order=order).start(0, manual_chance=True, check=True)
    assert figures(leaves(game, lambda _: None)) == wanted


def test_a_goofspiel_bid_is_secret_until_both_are_made():
    games = children(load("goofspiel").start(0))
    assert len(games) == 13
    assert len({game.log(1) for game in games}) == 1


@pytest.mark.parametrize("depth", [4, pytest.param(7, marks=pytest.mark.slow)])
def test_connect_four(depth):
    start = load("connect_four").start(0)
    level, found = {position(start): (start, 1)}, []
    for _ in range(depth):
        below = {}
        for game, ways in level.values():
            for child in children(game) if game.decision else ():
                key = position(child)
                below[key] = (child, ways + below.get(key, (None, 0))[1])
        level = below
        ended = sum(ways for game, ways in level.values() if game.result)
        found.append((sum(ways for _, ways in level.values()), ended, len(level)))
    sequences = [7, 49, 343, 2401, 16807, 117649, 823536]
    positions = [7, 49, 238, 1120, 4263, 16422, 54859]
    assert found == list(zip(sequences, [0] * 6 + [13032], positions, strict=True))[:depth]


RANKS = ["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King", "Ace"]


def short(name):
    rank, _, suit = name.split()
    return "23456789TJQKA"[RANKS.index(rank)] + suit[0].upper()


@pytest.mark.parametrize("seeds", [range(70, 90), pytest.param(range(1000), marks=pytest.mark.slow)])
def test_hearts_offers_and_pays_what_openspiel_does(seeds):
    reference, rules, moons = pytest.importorskip("pyspiel").load_game("hearts"), load("hearts"), 0
    for seed in seeds:
        game, theirs, policy = rules.start(seed, check=True), reference.new_initial_state(), random.Random(seed)
        theirs.apply_action(["nowhere", "left", "across", "right"].index(game.state.game.fields["passing"]))
        for cards in zip(*(game.state.zone(player, "hand") for player in game.state.players), strict=True):
            for card in cards:
                theirs.apply_action(theirs.string_to_action(short(card.name)))
        while game.decision:
            offered = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            options = sorted(game.decision.options, key=lambda option: RANKS.index(option.label.split()[0]))
            assert (game.decision.player, {short(o.label) for o in options}) == (theirs.current_player(), set(offered))
            # In odd hands one seat plays high and the rest low, so that some shoot the moon.
            high = (game.decision.player == 0) == game.decision.prompt.startswith("Play")
            option = options[-high] if seed % 2 else policy.choice(options)
            theirs.apply_action(offered[short(option.label)])
            game = game.choose(option)
        assert list(game.result.payoffs) == theirs.returns()
        moons += game.metrics["moon_shot"]
    assert moons
