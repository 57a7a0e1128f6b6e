"""The clue game, move by move against OpenSpiel's `hanabi`, and what its bots make of the clues."""

import random
import re
import runpy
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import rulebender

BEACONS = Path(__file__).parents[2] / "examples" / "classics" / "beacons.rules"
LETTERS = {"red": "R", "amber": "Y", "green": "G", "blue": "B", "violet": "W"}


@cache
def beacons(seats):
    return rulebender.load(BEACONS, {"player_count": seats})


def hand(state, seat):
    return state.zone(state.players[seat], "hand")


def short(card):
    return f"{LETTERS[card.face.printed['colour']]}{card.face.printed['storey']}"


def as_hanabi(option, game):
    """An option in OpenSpiel's words."""
    if placed := re.fullmatch(r"(Build with|Discard) face-down card (\d)", option.label):
        return f"({'Discard' if placed[1] == 'Discard' else 'Play'} {int(placed[2]) - 1})"
    signal, player = re.fullmatch(r"Signal (.*) to Player (\d)", option.label).groups()
    offset = (int(player) - 1 - game.decision.player) % game.rules.seats
    clue = f"color {LETTERS[signal]}" if signal in LETTERS else signal.replace("storey", "rank")
    return f"(Reveal player +{offset} {clue})"


def peeking_move(game, moves, luck, carelessness):
    """Looks at its own cards, so that games reach the end of the deck and the top score."""
    if luck.random() < carelessness:
        return luck.choice(moves)
    state = game.state
    heights = state.game.fields["height"]
    own = [card.face.printed for card in hand(state, game.decision.player)]
    gaps = [card["storey"] - heights[card["colour"]] for card in own]
    signals = [move for move in moves if "Reveal" in move]
    if 1 in gaps:
        return f"(Play {gaps.index(1)})"
    if "(Discard 0)" in moves and min(gaps) < 1:
        return f"(Discard {gaps.index(min(gaps))})"
    if signals:
        return luck.choice(signals)
    return f"(Discard {max(range(len(own)), key=lambda place: (own[place]['storey'] < 5, gaps[place]))})"


def side_by_side(pyspiel, seed):
    """Plays one game in both, and gives ours."""
    seats = 2 + seed % 4
    carelessness = (0, 0.1, 0.3, 1)[seed // 4 % 4]
    game = beacons(seats).start(seed, check=True)
    theirs = pyspiel.load_game("hanabi", {"players": seats}).new_initial_state()
    luck = random.Random(seed)
    to_deal = [card for seat in range(seats) for card in hand(game.state, seat)]
    to_deal += game.state.zone(game.state.game, "deck")
    while not theirs.is_terminal():
        offered = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
        if theirs.is_chance_node():
            theirs.apply_action(offered[f"(Deal {short(to_deal.pop(0))})"])
            continue
        options = {as_hanabi(option, game): option for option in game.decision.options}
        assert (game.decision.player, options.keys()) == (theirs.current_player(), offered.keys())
        assert [game.metrics["built"]] * seats == theirs.returns()
        move = peeking_move(game, sorted(options), luck, carelessness)
        theirs.apply_action(offered[move])
        game = game.choose(options[move])
    assert list(game.result.payoffs) == theirs.returns()
    return game


@pytest.mark.parametrize("games", [16, pytest.param(1000, marks=pytest.mark.slow)])
def test_it_offers_and_scores_what_openspiels_hanabi_does(games):
    pyspiel = pytest.importorskip("pyspiel")
    endings = Counter(side_by_side(pyspiel, seed).result.ending for seed in range(games))
    assert min(endings[ending] for ending in ("all_lit", "nightfall", "collapse")) >= games // 16


def clues_after(game, option, clues):
    """Keeps the clues about each place in each hand, apart from the engine: a field, a value, and whether."""
    seat = game.decision.player
    if placed := re.search(r"card (\d)", option.label):
        del clues[seat][int(placed[1]) - 1]
        clues[seat].append([])
        return
    signal, player = re.fullmatch(r"Signal (.*) to Player (\d)", option.label).groups()
    field, value = ("colour", signal) if signal in LETTERS else ("storey", int(signal[-1]))
    for card, about in zip(hand(game.state, int(player) - 1), clues[int(player) - 1], strict=False):
        about.append((field, value, card.face.printed[field] == value))


@pytest.mark.parametrize("games", [4, pytest.param(200, marks=pytest.mark.slow)])
def test_no_guess_contradicts_a_clue(games):
    checked = differed = 0
    for seed in range(games):
        game = beacons(2 + seed % 4).start(seed)
        luck = random.Random(seed)
        clues = [[[] for _ in hand(game.state, seat)] for seat in range(game.rules.seats)]
        while game.decision:
            seat = game.decision.player
            guessed = hand(game.guess(seat, game.decisions).state, seat)
            differed += guessed != hand(game.state, seat)
            for card, about in zip(guessed, clues[seat], strict=False):
                assert all((card.face.printed[field] == value) == is_so for field, value, is_so in about)
                checked += len(about)
            options = {as_hanabi(option, game): option for option in game.decision.options}
            option = options[peeking_move(game, sorted(options), luck, 0.2)]
            clues_after(game, option, clues)
            game = game.choose(option)
    assert checked > 20 * games and differed > 10 * games


@pytest.mark.slow
def test_a_bot_scores_clearly_more_with_the_clues_than_without(tmp_path):
    """benchmarks/clues.py measures by how much."""
    benchmark = runpy.run_path(str(BEACONS.parents[2] / "benchmarks" / "clues.py"))
    told = benchmark["payoffs"](BEACONS, 2, 8)
    untold = benchmark["payoffs"](benchmark["without_facts"](tmp_path), 2, 8)
    assert min(told) > max(untold)
