"""A large script that ends is not called an endless loop, one that does not end is, and both engines agree."""

import pytest

import rulebender
from rulebender.dsl import limits
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.runtime import memory_map as m

TABLE = """
param case = 0 in 0..20
kind Card:
    zone inner of Card
kind Patch is Cell
grid land of Patch, 50 by 50
zone field of Card, in play
zone pile of Card
var total = 0
metric result = total
effect ping: do nothing
Card "Plain"
Card "Bell":
    after ping: total += 1
{more}
game "Large" for 1 player:
"""

ENDING = {
    "hooks": ('create 20000 of "Bell" in field; ping', 20_000),
    "appends": ("var xs: list of int = []; for i in 1..5000: xs += [i]; total = sum(xs)", 12_502_500),
    "two lists": (
        "var xs = [0]; var ys = xs; let zs = [7, 8]; for i in 1..1500:;     ys = xs + [1];     xs = ys + [2];"
        " total = sum(xs) * 10000 + sum(ys) + sum(zs)",
        45_004_513,
    ),
    "distinct": ("total = count(distinct(1..100000))", 100_000),
    "distinct keeps the order": (
        "let xs = reversed(-100..100); if distinct(xs + (-200..200)) == xs + (-200..-101) + (101..200): total = 1",
        1,
    ),
    "tokens": (
        'repeat 3000:;     let card = create "Plain" in pile;     destroy card;     total += count(every Card)',
        0,
    ),
    "flood fill": (
        "var found = [land[1, 1]]; var at = 1; while at <= count(found):;     for patch in neighbours(found[at]):;"
        "         if patch not in found: found += [patch];     at += 1; total = count(found)",
        2_500,
    ),
    "pairs": ("for a in 1..1500: total += count(b in 1..1500 where b == a)", 1_500),
}

NESTED = 'var card = create "Plain" in pile; repeat 3000: card = create "Plain" in card.inner'
ENDLESS = {
    "bare": "while total < 1: total = 0",
    "controller": f"{NESTED}; while card.controller is none: total = 0",
    "move": f'{NESTED}; let other = create "Plain" in pile; while total < 1: move other to card.inner',
    "appends": "var xs = [0]; while count(xs) > 0: xs += [1]",
}


def script_of(bodies, more=""):
    lines = []
    for case, body in enumerate(bodies):
        lines += [f"    if case == {case}:", *(f"        {line}" for line in body.split("; "))]
    return TABLE.format(more=more) + "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("limits") / "large.rules"
    path.write_text(script_of([*(body for body, _ in ENDING.values()), *ENDLESS.values()]), encoding="utf-8")
    return rulebender.load(path)


def played(rules, case, engine):
    (record,) = rulebender.play_games(rules.with_params({"case": case}), ["random"], [0], engine=engine)
    return record


@pytest.mark.parametrize("name", ENDING)
def test_a_large_script_runs_to_its_end(rules, name):
    case = list(ENDING).index(name)
    record = played(rules, case, "python")
    assert record.metrics == {"result": ENDING[name][1]}
    assert played(rules, case, "auto") == record


@pytest.mark.parametrize("name", ENDLESS)
def test_an_endless_loop_is_reported(rules, name):
    record = played(rules, len(ENDING) + list(ENDLESS).index(name), "auto")
    assert "endless loop" in record.error


def test_to_read_a_controller_costs_steps_for_the_depth(tiny):
    def steps(reads):
        game = tiny(script_of([f"{NESTED}; repeat {reads}:;     if card.controller is none: total += 1"])).start(0)
        return limits.STEPS - game._position.memory[Array.REGISTERS][m.FUEL]

    assert steps(11) - steps(1) > 10 * 3000 / 8


def test_many_triggers_that_the_script_orders_run_to_their_end(tiny):
    more = "replace value trigger_rank(source: Thing) = 1"
    rules = tiny(script_of(['create 2000 of "Bell" in field; ping'], more))
    assert rulebender.play_games(rules, ["random"], [0])[0].metrics == {"result": 2_000}
