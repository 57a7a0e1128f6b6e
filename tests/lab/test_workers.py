"""However the games are shared out or broken off, the records are the same."""

import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from rulebender import Runner, simulate, tune

GAMES = 1200


@pytest.fixture
def play(duel, tmp_path, monkeypatch):
    monkeypatch.setattr("rulebender.workbench.lab.runner._BATCH_GAMES", 50)

    def play(**how):
        found = simulate(duel, games=GAMES, seed=5, records=tmp_path / "games.csv", runner=Runner(**how))
        return found, (tmp_path / "games.csv").read_bytes()

    return play


def once_past(games, act):
    done = []

    def progress(played, _planned):
        if played >= games and not done:
            done.append(act())

    return progress


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def test_several_workers_play_the_same_games(play):
    assert play(workers=2)[1] == play(workers=1)[1]


def test_an_interrupted_run_gives_a_part_and_then_goes_on(play, journals):
    whole = play()[1]
    partial, part = play(progress=once_past(300, ctrl_c))
    assert 300 <= partial["games"] < GAMES and "partial result" in str(partial)
    assert whole.startswith(part)
    (journal,) = journals.iterdir()
    journal.write_bytes(journal.read_bytes()[:-30])
    resumed, records = play()
    assert records == whole
    assert 0 < resumed.provenance.resumed_games < partial["games"]
    assert not list(journals.iterdir())


def test_another_question_does_not_take_up_an_interrupted_run(play, duel):
    play(progress=once_past(100, ctrl_c))
    assert simulate(duel.with_params({"head_start": 1}), games=50, seed=5).provenance.resumed_games == 0
    assert play(resume=False)[0].provenance.resumed_games == 0


def test_an_interrupted_search_goes_on_to_the_same_answer(duel):
    def search(**how):
        return tune(duel, {"Planted.power": range(40)}, 0.4, trials=5, games=30, players="random", runner=Runner(**how))

    assert search(progress=once_past(90, ctrl_c))["verdict"] == "unconfirmed"
    resumed = search()
    assert resumed.provenance.resumed_games >= 90
    assert resumed["best"] == search()["best"]


def test_a_cluster_plays_the_same_games_though_a_worker_is_killed(play, tmp_path):
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:
        local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
        cluster = stack.enter_context(distributed.LocalCluster(n_workers=0, **local))
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", str(tmp_path)]
        workers = [stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        cluster.wait_for_workers(2, timeout=120)
        records = play(scheduler=cluster.scheduler_address, progress=once_past(300, workers[0].kill))[1]
        assert workers[0].wait(10) != 0 and workers[1].poll() is None
    assert records == play()[1]
