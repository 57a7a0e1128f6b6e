"""A step costs what has changed, and gives the same game whichever engine takes it and whatever was read before."""

import pickle
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import rulebender
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.execution import steps
from rulebender.interpreter.execution.position import Position
from rulebender.interpreter.history.views import Witness, log_of, view_of
from rulebender.workbench.session.story import Story

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPTS = [path for path in sorted(EXAMPLES.glob("*/*.rules")) if 'import "' not in path.read_text("utf-8")]

LONG = """
param bad_turn = 0 in 0..1000
param bad_line = 0 in 0..1000
kind Card
Card "Stone"
zone left of Card
zone right of Card
var turn = 0
game "Long" for 2 players:
    create 60 of "Stone" in left
    repeat 200:
        for player in players:
            player chooses "Go":
                "Left": move top of left to right
                "Right": move top of right to left
            turn += 1
            if turn == bad_turn: fail "a bad turn"
            log "{1000 / (turn - bad_line)} to go."
"""


@pytest.fixture(scope="module")
def long_rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("steps") / "long.rules"
    path.write_text(LONG, encoding="utf-8")
    return rulebender.load(path)


@pytest.fixture
def in_machine_code(monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setattr(steps, "UNREAD_BEFORE_BUILDING", 0)


@pytest.fixture
def calls(monkeypatch):
    """Counts the calls of the methods that do the work."""
    counts = Counter()

    def count(owner, name):
        method = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: counts.update([name]) or method(*arguments))

    for owner, name in [(Position, "resume"), (Witness, "see"), (Reader, "_thing"), (Journal, "decoded")]:
        count(owner, name)
    return counts


def unread_line(rules, seed, length):
    luck = Random(seed)
    games = [rules.start(seed)]
    while games[-1].decision and len(games) <= length:
        games.append(games[-1].choose(luck.randrange(len(games[-1].decision.options))))
    return games


def without_labels(game):
    options = game.decision and (game.decision.player, [option.key for option in game.decision.options])
    return game.state, game.result, game.decisions, game.answers, options, game.decision and game.random_option()


def engines_agree(rules, seed):
    games = unread_line(rules, seed, 300)
    assert len(games) < 5 or isinstance(games[-1]._step, steps._PackedStep)
    outlines = list(map(without_labels, games))
    slow = rules.start(seed)
    for game, outline, answer in zip(games, outlines, [*games[-1].answers, None], strict=True):
        assert slow.events and without_labels(slow) == outline  # to read its events keeps it on the Python engine
        if game.decisions % 7 == 0:
            assert repr(game.decision) == repr(slow.decision)
        slow = slow if answer is None else slow.choose(answer)
    assert games[-1].events == slow.events and games[-1] == slow == pickle.loads(pickle.dumps(games[-1]))


def test_machine_code_takes_the_same_steps(in_machine_code):
    engines_agree(rulebender.load(EXAMPLES / "classics" / "hearts.rules"), 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", ["cardbending", "pro-bending", "equalist-uprising", *SCRIPTS], ids=lambda game: Path(game).stem
)
def test_machine_code_takes_the_same_steps_in_every_game(in_machine_code, game):
    engines_agree(rulebender.load(game), 2)


def test_unread_steps_do_not_need_the_python_engine(in_machine_code, long_rules, calls):
    game = unread_line(long_rules, 0, 100)[-1]
    assert game.view(0).game.fields["turn"] == len(game.answers) == 100
    assert calls["resume"] == 1
    assert game.log(0) and game.decision.options[0].label == "Left"
    assert calls["resume"] == 100


def test_a_later_program_finds_the_build_and_uses_it_sooner(tmp_path, monkeypatch, script):
    pytest.importorskip("llvmlite")
    monkeypatch.setenv("RULEBENDER_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("RULEBENDER_CACHE_PROGRAMS")
    monkeypatch.setattr(steps, "UNREAD_BEFORE_LOADING", 10)
    monkeypatch.setattr(steps, "UNREAD_BEFORE_BUILDING", 50)
    rules = rulebender.load(script(LONG))

    def steps_in_python():
        steps._demands.clear()
        return sum(not isinstance(game._step, steps._PackedStep) for game in unread_line(rules, 0, 100))

    assert [steps_in_python(), steps_in_python()] == [52, 11]


def test_rules_fail_at_the_same_step_in_machine_code(in_machine_code, long_rules):
    with pytest.raises(rulebender.GameError, match="a bad turn") as caught:
        unread_line(long_rules.with_params({"bad_turn": 20}), 0, 100)
    assert caught.value.game.decisions == 20


def test_a_text_that_fails_in_an_unread_step_does_so_when_it_is_read(in_machine_code, long_rules):
    game = unread_line(long_rules.with_params({"bad_line": 20}), 0, 30)[-1]
    with pytest.raises(rulebender.GameError, match="zero"):
        game.log(0)


def test_reading_late_in_a_game_takes_no_more_work_than_early(long_rules, calls):
    game = long_rules.start(0)
    story = Story()
    work = []
    for turn in range(200):
        calls.clear()
        game = game.choose(turn % 2)
        assert game.log(0) and game.view(0) and game.events
        story.follow_game(game)
        work.append(dict(calls))
    assert work[198:] == work[2:4]
    assert work[-1]["see"] < 6 and work[-1]["_thing"] < 6


@pytest.mark.parametrize("name", ["cardbending", pytest.param("equalist-uprising", marks=pytest.mark.slow)])
def test_what_is_read_a_step_at_a_time_is_what_is_read_afresh(name):
    rules = rulebender.load(name)
    luck = Random(3)
    games = [rules.start(3)]
    for turn in range(60):
        game = luck.choice([it for it in games if it.decision][-2:])  # so the line of play forks
        games.append(game.choose(luck.randrange(len(game.decision.options))))
        seat = luck.randrange(rules.seats)
        fresh = game._at(game._position)
        assert game.view(seat) == view_of(fresh.state, seat)
        log = game.log(seat)
        if turn % 15 == 14:
            assert rulebender.narrate(log) == rulebender.narrate(log_of(fresh.events, seat))
            assert game.events == fresh.events and rulebender.fold(log) == game.view(seat)
