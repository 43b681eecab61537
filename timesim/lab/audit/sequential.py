"""Playing on only where the answer is open, with intervals that stay valid.

An experiment is looked at up to three times, after numbers of games that are fixed beforehand.
The looks share the 5% risk equally. So their intervals form a confidence sequence: all of them
hold together 19 times in 20, and it does not matter after which one the experiment stops.
"""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from timesim.engine.batch import Array
from timesim.lab.audit.hints import Cost
from timesim.lab.stats.intervals import ALPHA

_GROWTH = (1, 2, 4)  # the games of each look
_BATCHES_A_LOOK = 5  # a look is worth having if it can last so many times a batch's overhead
_FEWEST = 4
_NOTHING = 1e-12  # but a rounding error


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float

    def scaled(self, factor: float, zero: float = 0.0) -> "Interval":
        """Of the distance from `zero`, times a factor that may be negative."""
        estimate, *ends = ((value - zero) * factor for value in self)
        return Interval(estimate, *sorted(ends))

    def clipped(self, low: float, high: float) -> "Interval":
        return Interval(*(min(max(value, low), high) for value in self))


def going_on(arms: int) -> int:
    """How many of an experiment's arms may be played on after a look."""
    return -(-arms // 3)


def schedule(seconds: float, cost: Cost, arms: int, fewest: float, most: float) -> list[int]:
    """The games of each arm at each look, so that all of them take about so many CPU seconds.

    `fewest` and `most` bound the first look.
    """
    growth = _GROWTH[: max(int(seconds / cost.batch / _BATCHES_A_LOOK), 1)]
    units = arms + going_on(arms) * sum(growth[1:])
    affordable = (seconds - len(growth) * cost.batch) / cost.game / units
    first = int(max(min(affordable, most), fewest, _FEWEST))
    return [first * factor for factor in growth]


def _z(looks: int) -> float:
    return NormalDist().inv_cdf(1 - ALPHA / 2 / looks)


def mean(values: Array, looks: int, reach: float = 0.0) -> Interval:
    """The mean of independent values, in an experiment with so many planned looks.

    `reach` is the size of a value that may be too rare to have come up. It keeps the interval
    from closing where nearly all values are equal.
    """
    count, z, estimate = len(values), _z(looks), float(np.mean(values))
    if count < 2:
        return Interval(estimate, -np.inf, np.inf)
    # The first factor makes up for the doubt about the variance itself, as Student's t does.
    half = (1 + (z * z + 1) / (4 * (count - 1))) * z
    half *= sqrt((float(np.var(values, ddof=1)) + (z * reach) ** 2 / count) / count)
    return Interval(estimate, estimate - half, estimate + half)


def rate(shares: Array, looks: int) -> Interval:
    """The mean of values from 0 to 1, by Clopper and Pearson's interval.

    Values that vary less than wins and losses do count as that many more games.
    """
    estimate, variance, risk = float(np.mean(shares)), float(np.var(shares)), ALPHA / 2 / looks
    count = len(shares) * (estimate * (1 - estimate) / variance if variance > _NOTHING else 1)
    won, lost = count * estimate, count * (1 - estimate)
    low = betaincinv(won, lost + 1, risk) if won > _NOTHING else 0
    high = betaincinv(won + 1, lost, 1 - risk) if lost > _NOTHING else 1
    return Interval(estimate, min(float(low), estimate), max(float(high), estimate))
