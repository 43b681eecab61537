"""A Dask cluster in this process, whose workers are threads."""

import random
import threading
from functools import partial

import dask
import pytest
from distributed import Client, LocalCluster, get_worker

import timesim
from timesim.lab.run.workers import Workers
from timesim.lab.store import parquet


@pytest.fixture
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        LocalCluster(1, 1, processes=False, protocol="tcp", silence_logs=60, **options) as cluster,
        Client(cluster, timeout=2) as connected,
    ):
        yield connected


def worker_name(seconds):
    threading.Event().wait(seconds)
    return get_worker().name


def test_workers_that_join_late_get_work(client):
    names = set()

    def calls():
        for _ in range(2000):
            if len(names) < 6:
                yield partial(worker_name, 0.05)

    for name in Workers(client).map(calls()):
        if not names:
            client.cluster.scale(6)
        names.add(name)
    assert len(names) == 6


def test_a_bot_that_draws_plays_the_same_games_on_its_threads(client):
    def ponderer(game):
        threading.Event().wait(0.001)
        return random.choice(game.legal_moves())

    client.cluster.scale(2)
    client.wait_for_workers(2)
    here, there = (timesim.simulate("trekking", 2, 6, ponderer, 1, n, days=1) for n in (1, client))
    assert here.scores.tolist() == there.scores.tolist()


@pytest.mark.slow
def test_a_lost_scheduler_gives_one_line_on_how_to_resume(client, tmp_path, monkeypatch):
    file, write = tmp_path / "a.toml", parquet.write_part
    file.write_text("game = 'trekking'\ngames = 100_000\nrules.days = 1")

    def then_close(*arguments):
        write(*arguments)
        client.cluster.sync(client.cluster.scheduler.close)

    monkeypatch.setattr(parquet, "write_part", then_close)
    with pytest.raises(timesim.InputError) as caught:
        timesim.experiment(file, tmp_path / "out", client)
    with dask.config.set({"distributed.comm.timeouts.connect": "0.1s"}):
        client.cluster.close()  # it would wait half a minute for its scheduler
    (line,) = caught.value.problems
    assert "scheduler" in line and "run the same command again to resume" in line
    assert f"{timesim.open_study(tmp_path / 'out').provenance['games']:,} games are kept" in line


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The learned bot has not got past")
def test_training_on_it_gives_the_same_bot(client):
    client.cluster.scale(2)
    client.wait_for_workers(2)
    here, there = (timesim.train("trekking", 2, 8, 1, n, days=1, day_hours=4) for n in (1, client))
    assert here.own.to_bytes() == there.own.to_bytes()
