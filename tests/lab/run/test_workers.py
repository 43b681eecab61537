"""Calls on other processes: in order, and whatever happens to the processes."""

import multiprocessing
import os
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial
from itertools import count, islice

import psutil
import pytest

import timesim
from timesim.lab.run.workers import Workers


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2, 2.0])
def test_results_come_in_order_and_a_calls_error_as_it_is(workers):
    results = Workers(workers).map(partial(divmod, 12, n) for n in (4, 3, 2, 1, 0))
    assert [whole for whole, _ in islice(results, 4)] == [3, 4, 6, 12]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_only_a_few_calls_are_taken_ahead():
    numbers = count()
    with closing(Workers(2).map(partial(abs, n) for n in numbers)) as results:
        assert list(islice(results, 3)) == [0, 1, 2]
    assert next(numbers) < 10


def test_a_process_that_may_have_no_children_does_the_work_itself(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert list(Workers(2).map([os.getpid] * 2)) == [os.getpid()] * 2


def test_what_cannot_be_sent_is_named():
    lock = threading.Lock()

    class Unreadable:
        """It can be packed here, but not unpacked there."""

        def __call__(self, game):
            return 1

        def __reduce__(self):
            return __import__, ("only_on_this_machine",)

    with closing(sqlite3.connect(":memory:")) as book:

        def bookworm(game):
            return game.legal_moves()[book.execute("select 0").fetchone()[0]]

        metrics = {"sound": lambda game: 1, "locked": lambda game: lock.locked(), "m": Unreadable()}
        with pytest.raises(timesim.InputError) as caught:
            timesim.simulate("trekking", 2, 4, bookworm, workers=2, metrics=metrics, days=1)
    places = [line.partition(" cannot be sent")[0] for line in caught.value.problems]
    assert places == ["bots: bookworm", "metrics: 'locked'", "metrics: 'm'"]
    assert "sqlite3.Connection" in str(caught.value) and "workers=1" in str(caught.value)


@pytest.mark.slow
def test_a_killed_workers_games_are_played_again(tmp_path):
    here, alive = os.getpid(), tmp_path / "alive"
    alive.touch()

    def mortal(game):
        if os.getpid() != here and alive.exists():
            alive.unlink(missing_ok=True)
            psutil.Process().kill()
        return game.legal_moves()[0]

    two, one = (timesim.simulate("trekking", 2, 6, mortal, 1, n, days=1).scores for n in (2, 1))
    assert not alive.exists() and two.tolist() == one.tolist()


@pytest.mark.slow
def test_a_call_that_always_kills_its_worker_is_given_up():
    with pytest.raises(timesim.InputError, match="a worker died 3 times"):
        list(Workers(2).map([partial(os._exit, 1)] * 2))


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_no_worker_outlives_the_command(ending):
    words = [
        "-m",
        "timesim",
        "simulate",
        "khronos",
        "--games",
        "100000",
        "--bots",
        "search",
        "--workers",
        "2",
    ]
    with subprocess.Popen([sys.executable, *words], stderr=subprocess.PIPE, text=True) as run:
        try:
            parent, deadline, workers = psutil.Process(run.pid), time.monotonic() + 120, []
            # A worker that has started has a second thread, which watches its parent.
            while len(workers) < 2:
                assert time.monotonic() < deadline
                time.sleep(0.05)
                workers = [each for each in parent.children(True) if each.num_threads() > 1]
            getattr(run, ending)()
            # The workers share the pipe, so it ends only when all of them have.
            errors = run.communicate(timeout=120)[1]
        finally:
            run.kill()
    assert ending == "kill" or not errors
