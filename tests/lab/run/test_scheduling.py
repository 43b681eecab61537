"""How games are split into runs."""

from types import SimpleNamespace

import pytest

from timesim.lab.run import scheduling


class Counting:
    batch_size, quick, match = 64, False, SimpleNamespace(bots=(), engine=None)

    def task(self, deals):
        return list, (deals,)


@pytest.mark.parametrize("sizes", [[1], [2], [5], [1, 1, 6, 2]], ids=str)
@pytest.mark.parametrize("done", [[0, 0], [0, 999], [130, 7], [1000, 1000]])
def test_every_game_is_played_once_in_order_in_bounded_batches(sizes, done):
    """The pool takes each of the sizes in turn, as a cluster does whose workers come and go."""

    def in_turn(calls, named):
        for number, call in enumerate(calls):
            pool.size = sizes[number % len(sizes)]
            yield call()

    pool, played = SimpleNamespace(size=sizes[0], map=in_turn), [[], []]
    for number, deals in scheduling.stream([Counting(), Counting()], 1000, pool, done):
        assert 0 < len(deals) <= 64
        played[number] += deals
    assert played == [list(range(start, 1000)) for start in done]
