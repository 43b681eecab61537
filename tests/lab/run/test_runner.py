"""How games are split into runs, and the challenge of one bot to a table of another."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

import timesim
from timesim.lab.run.challenge import Challenge
from timesim.lab.run.jobs import Job
from timesim.lab.run.request import Request
from timesim.lab.run.runner import Runner


@dataclass(frozen=True, eq=False)
class Counting(Job):
    batch_size = 64

    def play(self, deals):
        return list(deals)


@pytest.mark.parametrize("sizes", [[1], [2], [5], [1, 1, 6, 2]], ids=str)
@pytest.mark.parametrize("done", [[0, 0, 0], [0, 999, 3], [130, 7, 70], [1000, 1000, 70]])
def test_every_game_is_played_once_in_order_in_bounded_batches(sizes, done):
    """The pool takes each of the sizes in turn, as a cluster does whose workers come and go."""

    def in_turn(calls, named):
        for number, call in enumerate(calls):
            pool.size = sizes[number % len(sizes)]
            yield call()

    pool, match = SimpleNamespace(size=sizes[0], map=in_turn), SimpleNamespace(bots=())
    jobs = {"a": Counting(match, 1000), "b": Counting(match, 1000), "c": Counting(match, 70)}
    runner = Runner(
        pool, parts={name: [list(range(n))] for name, n in zip(jobs, done, strict=True)}
    )
    assert all(0 < len(deals) <= 64 for _, deals in runner.stream(jobs))
    for name, job in jobs.items():
        assert [deal for part in runner.parts[name] for deal in part] == list(range(job.games))


def test_a_challenger_plays_each_deal_from_each_seat():
    match = Request("trekking", 3, 1, "random", 1, {"days": 1}).check()
    part = Challenge(match, 6, {"a": timesim.bot("greedy"), "b": match.bots[0]}).play(range(6))
    seatings = (["greedy" if n == seat else "random" for n in range(3)] for seat in range(3))
    alone = [timesim.simulate("trekking", 3, 6, bots, 1, days=1) for bots in seatings]
    won = [each.winners[:, seat] / each.winners.sum(axis=1) for seat, each in enumerate(alone)]
    assert part.columns["won a"] == pytest.approx(np.mean(won, axis=0))
    assert part.columns["won b"] == pytest.approx(1 / 3)
    assert part.columns["seat a"][:3].tolist() == [0, 1, 2]
    assert match.replay(1, part.script.by_game()[1]).moves == alone[1].replay(1).moves
