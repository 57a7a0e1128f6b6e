"""The walk never calls impossible what a walk that merges nothing can reach."""

from random import Random

import pytest

import rulebender
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.hunts import Probed
from rulebender.interpreter.rules import load_files
from rulebender.workbench.testing.finding import Verdict, find
from rulebender.workbench.testing.questions import Question
from rulebender.workbench.testing.searching import Search

from ..reference.planting import Fault, planted

VALUES = range(13)
MOST_NODES = 4_000

# Each keeps something where a careless comparison of positions would miss it: in a local, in the order of a zone, in a
# lasting block, in a waiting trigger, in a list, or in what a trigger looks back at.
PIECES = [
    "kept = you chooses from 1..3",
    "kept += roll(2)",
    "for n in (you order [1, 2]): bump(n * x + 1)",
    'if you agrees to "Go?": bump(kept + 1)',
    "shuffle deck",
    "move (you chooses from deck) to row",
    "move (you may choose from deck) to deck",
    "if deck is not empty: bump(first(deck).cost)",
    "drop(you may choose from row)",
    "charm(you chooses from 1..2)",
    "noted += [you chooses from 1..2]",
    "bump(sum(noted))",
    "for card in row: card.marks = you chooses from 0..1",
    "destroy (you may choose from deck)",
    'if you agrees to "Stop?": end with finished',
    "if roll(3) == 1: x = 6 / (x % 3)",
]

GAME = """
kind Card:
    cost = 0
    var marks = 0
Card "One": cost = 1
Card "Two":
    cost = 2
    after drop(self): bump(marks + 4 * (you chooses from 1..2))
Card "Three":
    cost = 3
    modify step(n): add 2
zone deck of Card, hidden
zone row of Card, in play
zone pile of Card
var x = 0
var noted: list of int = []
param sought = -1
value watched = x
value step(n: int) = n
effect bump(n: int): x = (2 * x + step(n)) % 13
effect drop(card: Card): move card to pile
effect charm(n: int):
    once:
        before bump: x = (x + 5 * n) % 13
effect play(you: Player):
    var kept = 0
{pieces}
    you chooses:
        "Done": bump(kept)
game "Made up" for 2 players:
    create every printed Card in deck owned by players[1]
    play(players[1])
invariant "Never what is sought": x != sought
"""


def files_for(seed):
    pieces = Random(seed).choices(PIECES, k=6)
    text = GAME.format(pieces="\n".join(f"    {piece}" for piece in pieces))
    return Files("/made/game.rules", {"/made/game.rules": text.encode()}, games={})


def values_by_brute_force(rules):
    """Of `x`, at every decision and at the end; or None if the game is too large."""
    values = set()
    waiting = [rules.start(0, manual_chance=True)]
    for _ in range(MOST_NODES):
        if not waiting:
            return values
        game = waiting.pop()
        if not game.decision or game.decision.player is not None:
            values.add(game.evaluate("watched"))
        for option in game.decision.options if game.decision else ():
            try:
                waiting.append(game.choose(option))
            except rulebender.GameError:
                continue
    return None


def values_by_walking(rules):
    probed = Probed.of(rules.program, "python")
    values = set()
    for value in VALUES:
        search = Search(probed, rules.with_params({"sought": value}), 0, 1_000)
        if any(failure and failure[1].invariant for failure in search.run()):
            values.add(value)
        else:
            assert search.is_exhaustive
    return values


def games(seeds):
    for seed in seeds:
        rules = load_files(files_for(seed))
        try:
            values = values_by_brute_force(rules)
        except rulebender.GameError:  # before its first question
            continue
        if values is not None:
            yield rules, values


def assert_the_walk_agrees(seeds):
    tried = list(games(seeds))
    assert len(tried) > len(seeds) // 2
    for rules, values in tried:
        assert values_by_walking(rules) == values


def test_the_walk_reaches_just_what_brute_force_does():
    assert_the_walk_agrees(range(4))


@pytest.mark.slow
def test_it_does_in_many_games():
    assert_the_walk_agrees(range(4, 200))


def test_find_gives_the_verdicts_of_brute_force():
    for rules, values in games([5, 6]):
        missing = min(set(VALUES) - values)
        assert find(rules, Question(f"x == {missing}"), 0, 1_000, engine="python").verdict is Verdict.IMPOSSIBLE
        most = find(rules, Question(number="x"), 0, 1_000, engine="python")
        assert (most.value, most.game.evaluate("watched")) == (max(values), max(values))


def test_a_walk_that_merges_too_much_is_caught():
    fault = Fault("runtime/hunt/walk.py", "merging", "print_of(after_table, len(saved))", "0")
    with planted(fault), pytest.raises(AssertionError):
        assert_the_walk_agrees(range(4))
