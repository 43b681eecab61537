"""The smallest start handicap that evens recorded games."""

import numpy as np

from timesim.engine.batch import Array, Ints


def smallest_handicap(scores: Array, tolerance: float) -> Ints:
    """[player] the least to add to [game, player] final scores so that all seats win equally.

    Equally means within `tolerance` of the fair share, or as near as whole numbers come.
    """
    players = scores.shape[1]
    one_seat = np.eye(players, dtype=np.int64)
    nudges = [*one_seat, *-one_seat]

    def gaps(extra: Ints) -> Array:
        top = scores + extra == (scores + extra).max(axis=1, keepdims=True)
        off: Array = (top / top.sum(axis=1, keepdims=True)).mean(axis=0) - 1 / players
        return off

    def unfairness(extra: Ints) -> float:
        return float(np.square(gaps(extra)).sum())

    # Even mean scores are close. From there, win rates are evened by ever smaller steps.
    extra = -np.rint(scores.mean(axis=0)).astype(np.int64)
    step = max(int((scores - scores.mean(axis=0)).std()) // 4, 1)
    while step:
        best = min((extra + step * nudge for nudge in nudges), key=unfairness)
        extra, step = (best, step) if unfairness(best) < unfairness(extra) else (extra, step // 2)
    extra -= extra.min()
    while fair := [
        less
        for less in (extra - one for one in (*one_seat, extra > 0))
        if less.min() >= 0 and less.sum() < extra.sum() and np.abs(gaps(less)).max() < tolerance
    ]:
        extra = min(fair, key=unfairness)
    smallest: Ints = extra
    return smallest
