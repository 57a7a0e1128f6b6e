"""However the games are shared out or broken off, the records are the same."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from rulebender import RulesError, Runner, simulate, tune
from rulebender.workbench.lab.runs.workers import cluster_pool, local_pool

GAMES = 1200


@pytest.fixture
def play(duel, tmp_path, monkeypatch):
    monkeypatch.setattr("rulebender.workbench.lab.runs.pacing._MOST_SUMMARIES_IN_A_BATCH", 50)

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


@pytest.mark.parametrize(("platform", "asked", "size"), [("win32", 128, 61), ("win32", 8, 8), ("linux", 128, 128)])
def test_a_pool_is_no_larger_than_windows_allows(monkeypatch, platform, asked, size):
    if platform == "linux" and os.name == "nt":
        pytest.skip("Windows cannot pretend to allow more")
    local_pool(2).close()  # so that multiprocessing is imported for the real platform
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        pool = local_pool(asked)  # it starts no process until it is given work
    pool.close()
    assert pool.size == size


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


def test_only_a_run_that_was_kept_is_said_to_go_on(play):
    assert "go on from here" in str(play(progress=once_past(100, ctrl_c))[0])
    fresh = str(play(resume=False, progress=once_past(100, ctrl_c))[0])
    assert "partial result" in fresh and "go on from here" not in fresh


@pytest.mark.parametrize("linked", [False, True])
def test_a_journal_touches_no_file_that_is_not_its_own(play, journals, tmp_path, linked):
    play(progress=once_past(100, ctrl_c))
    (journal,) = journals.iterdir()
    journal.unlink()
    mine = tmp_path / "notes.txt" if linked else journal
    mine.write_text("my notes", encoding="utf-8")
    if linked:
        try:
            journal.symlink_to(mine)
        except OSError:
            pytest.skip("links cannot be made here")
    old = journals / "old.jsonl"
    old.write_text("{}", encoding="utf-8")
    os.utime(old, (0, 0))
    assert play()[0]["games"] == GAMES
    assert (mine.read_text(encoding="utf-8"), old.read_text(encoding="utf-8")) == ("my notes", "{}")


def test_a_run_that_was_given_up_long_ago_is_forgotten(play, journals, duel):
    play(progress=once_past(100, ctrl_c))
    (journal,) = journals.iterdir()
    os.utime(journal, (0, 0))
    simulate(duel, games=5)
    assert not journal.exists()


def test_an_interrupted_search_goes_on_to_the_same_answer(duel):
    def search(**how):
        return tune(duel, {"Planted.power": range(40)}, 0.4, trials=5, games=30, players="random", runner=Runner(**how))

    assert search(progress=once_past(90, ctrl_c))["verdict"] == "unconfirmed"
    resumed = search()
    assert resumed.provenance.resumed_games >= 90
    assert resumed["best"] == search()["best"]


@pytest.mark.slow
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


@pytest.fixture
def cluster(monkeypatch):
    """A scheduler with one worker, both in this process and listening only on this machine."""
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("rulebender.workbench.lab.runs.workers._SECONDS_BETWEEN_COUNTS", 0)
    monkeypatch.setattr("rulebender.workbench.lab.runs.workers._SECONDS_FOR_A_WORKER_TO_RETURN", 0)
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    quiet = {"scheduler_kwargs": {"dashboard": False}, "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local, **quiet) as started:
        yield started


def test_workers_that_join_late_are_counted(cluster):
    pool = cluster_pool(cluster.scheduler_address)
    try:
        assert pool.size == 1
        cluster.scale(3)
        cluster.wait_for_workers(3, timeout=60)
        assert pool.size == 3
    finally:
        pool.close()


def test_losing_the_last_worker_is_an_error_and_the_run_can_go_on(play, cluster):
    with pytest.raises(RulesError, match=r"the workers were lost .* run this again"):
        play(scheduler=cluster.scheduler_address, progress=once_past(1, lambda: cluster.scale(0)))
    assert play()[0].provenance.resumed_games > 0
