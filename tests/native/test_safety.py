"""Machine code fails as the Python engine does, stays in its arena, and can be stopped."""

import _thread
import random
import subprocess
import sys
import threading
from array import array

import pytest

import rulebender
from rulebender import play_game, play_games
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array, Operator
from rulebender.interpreter.engines.machines import PythonMachine
from rulebender.interpreter.engines.native import builds
from rulebender.interpreter.engines.native.engine import NativeEngine, NativeMachine, NoRoom
from rulebender.interpreter.engines.native.functions import Assumptions
from rulebender.interpreter.engines.python_engine import PythonEngine

pytest.importorskip("llvmlite")

FAULTY = """
param fault = 0 in 0..7
kind Card:
    rank = 1
Card "Plain": rank = 2
zone pile of Card
var total = 1
value deep(n: int) gives int:
    return deep(n + 1) + 1
invariant "The total is small": total < 5
metric spare = 10 / total
game "Faulty" for 1 player:
    if (players[1] chooses from 1..2) == 1: return
    if fault == 0: total = first(pile).rank
    if fault == 1: total = 1 / (total - 1)
    if fault == 2: total = deep(0)
    while fault == 3: total = 1
    while fault == 4: total = total * 1000
    if fault == 5: total = [1, 2][total + 5]
    if fault == 6: total = 9
    if fault == 7: total = 0
"""
COIN = """
param sides = 2
kind Card:
    power: int
Card "Ace":
    power = 1
var total = 0
metric rolled = total
game "Coin" for 1 player:
    total = roll(sides) + first(every printed Card).power
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEBENDER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "native"


def machines(*body):
    program = c.Program({"main": c.Function((), body)}, {"table": ("main",)})
    native = NativeMachine(NativeEngine(program, ("main",), Assumptions({}, resumes=True)))
    return native, PythonMachine(PythonEngine(program, recording=False))


@pytest.mark.parametrize(
    ("fault", "words"), [*enumerate(["`none`", "zero", "nested", "steps", "beyond", "no item", "is small", "zero"])]
)
def test_a_failed_game_is_a_record_with_a_located_error(tiny, fault, words):
    rules = tiny(FAULTY, fault=fault)
    records = play_games(rules, ["random"], range(4), engine="native", check=True)
    errors = [record.error for record in records if not record.finished]
    assert 0 < len(errors) < 4 and all(words in error and "game.rules:" in error for error in errors)
    assert records == play_games(rules, ["random"], range(4), engine="python", check=True)


def test_a_game_that_outgrows_the_arena_is_played_all_the_same(tiny):
    fields = "".join(f"    var field_{number} = 0\n" for number in range(600))
    rules = tiny(
        f'kind Card:\n{fields}Card "Big": copies = 2000\nzone pile of Card\nmetric size = count(pile)\n'
        'game "Big" for 1 player: create every printed Card in pile'
    )
    assert play_games(rules, ["random"], [1], engine="native")[0].metrics == {"size": 2000}


def test_an_endless_game_stops_at_the_limit_on_decisions(tiny):
    rules = tiny('var n = 0\ngame "Endless" for 1 player:\n    forever: n = players[1] chooses from 1..2')
    (record,) = play_games(rules, ["random"], [0], engine="native")
    assert record == rulebender.Record(0, "", 10_000, (0,), {}, False, None)


def test_operations_mean_what_they_do_in_python():
    a, b = c.Load(Array.JOB, 0), c.Load(Array.JOB, 1)
    shifts = (Operator.SHIFT_LEFT, Operator.SHIFT_RIGHT)
    results = (
        *(c.Op(operator, a, 3 if operator in shifts else b) for operator in Operator),
        c.Op(Operator.DIVIDE, a, 4),
    )
    both = machines(c.Push(Array.ROWS, results))
    for pair in [(a, b) for a in (0, 7, -7, 8, -8, 10**9) for b in (1, -1, 2, -2, 7, -(10**9))]:
        for machine in both:
            machine.write(Array.JOB, pair)
            machine.run("main")
    assert len(both[0].read(Array.ROWS)) == 36 * 20 * 8 and both[0].read(Array.ROWS) == both[1].read(Array.ROWS)


def test_sorting_at_every_length():
    native, _ = machines(c.Sort(Array.JOB, 1))
    for length in range(140):
        items = [random.Random(length + n * 999).randrange(-50, 50) << 55 for n in range(length)]
        native.write(Array.JOB, [1 << 62, *items])
        native.run("main")
        assert array("q", native.read(Array.JOB)).tolist() == [1 << 62, *sorted(items)]


WILD = c.Load(Array.JOB, 0)


@pytest.mark.parametrize(
    "statement",
    [
        c.While(1, (c.Push(Array.LISTS, (1,)),)),
        c.Pop(Array.FRAMES, ("x",)),
        c.Copy(Array.LISTS, Array.TABLE, 0, WILD),
        c.Copy(Array.LISTS, Array.TABLE, WILD, 1),
        c.Sort(Array.LISTS, WILD),
        c.Do(c.Dispatch("table", WILD, ())),
        c.Return(c.Op(Operator.DIVIDE, 1, c.subtract(WILD, WILD))),
    ],
)
def test_what_the_lowering_never_writes_is_refused_too(statement):
    native, _ = machines(c.Store(Array.TABLE, WILD, c.Load(Array.DATA, c.subtract(0, WILD))), statement)
    native.write(Array.JOB, [(1 << 50) + 12345])
    with pytest.raises(NoRoom):
        native.run("main")


def test_ctrl_c_stops_a_game_that_would_take_hours(tiny):
    rules = tiny('var n = 0\ngame "Endless" for 1 player:\n    forever: n = players[1] chooses from 1..9')
    play_games(rules, ["mcts:1"], [], engine="native")
    threads, timer = threading.active_count(), threading.Timer(0.3, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        play_games(rules, ["mcts:100000"], range(4), engine="native", workers=2)
    timer.join()
    assert threading.active_count() == threads


def test_records_do_not_depend_on_workers_or_on_the_seeds_around_them(tiny):
    rules, seeds = tiny(COIN, sides=1000), [*range(-50, 50), 2**62 + 3, 2**70]
    records = play_games(rules, ["random"], seeds)
    assert (
        records == play_games(rules, ["random"], seeds, workers=3) == play_games(rules, ["random"], seeds[::-1])[::-1]
    )
    assert [record.metrics for record in records] == [play_game(rules, ["random"], seed).metrics for seed in seeds]


def test_params_and_the_numbers_on_cards_need_no_new_build(tiny, cache):
    def rolled(rules):
        return play_games(rules, ["random"], [0], engine="native")[0].metrics["rolled"]

    assert rolled(tiny(COIN, sides=1)) == 2
    assert rolled(tiny(COIN, **{"sides": 1, "Ace.power": 5})) == 6
    assert rolled(tiny(COIN.replace("power = 1", "power = 70").replace("sides = 2", "sides = 1"))) == 71
    assert len(list(cache.iterdir())) == 1


def test_a_damaged_cache_is_rebuilt_and_one_that_cannot_be_written_is_no_matter(cache, monkeypatch):
    def build():
        engine = NativeEngine(c.Program({"f": c.Function((), (c.Return(7),))}, {}), ("f",), Assumptions({}, True))
        assert NativeMachine(engine).run("f") == 7
        return engine.build.was_cached

    assert [build(), build()] == [False, True]
    (path,) = cache.iterdir()
    good = path.read_bytes()
    for damaged in (b"", good[:200], good[:-1] + bytes([good[-1] ^ 1])):
        path.write_bytes(damaged)
        assert [build(), build()] == [False, True]
    monkeypatch.setattr(builds, "_toolchain", lambda: "another processor")
    assert not build()
    monkeypatch.setenv("RULEBENDER_CACHE", str(path))
    assert [build(), build()] == [False, False]


def test_without_llvmlite_the_python_engine_plays_and_says_so_once(script):
    code = (
        "import sys; sys.modules['llvmlite'] = None\n"
        "import rulebender as r; rules = r.load(sys.argv[1])\n"
        "for _ in range(2): print(r.play_games(rules, ['bot'], [0])[0].ending)\n"
        "try: r.play_games(rules, ['bot'], [0], engine='native')\n"
        "except r.RulesError as error: print(error)"
    )
    done = subprocess.run([sys.executable, "-c", code, script(COIN)], capture_output=True, encoding="utf-8", check=True)
    assert done.stderr.count("Python engine") == 1
    assert done.stdout.split("\n")[:2] == ["finished"] * 2 and "llvmlite is not installed" in done.stdout
