"""What cards usually bring for their cost, and how far they scatter around that."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from timesim.engine.batch import Array

_FEWEST = 5  # cards, or one odd card could tilt the line
_FEW = 10


class Trend(NamedTuple):
    """A line of worth against cost, which a few odd cards do not move."""

    base: float = 0.0
    slope: float = 0.0
    #: The standard deviation of the cards around it, without that of the measuring.
    spread: float = 0.0
    costs: tuple[float, ...] = ()
    #: What is left of the spread if the measuring was unlucky.
    least_spread: float = 0.0

    @classmethod
    def of(cls, costs: Array, worths: Array, errors: Array) -> "Trend":
        """From [card] costs, mean worths, and the standard errors of those."""
        slope = 0.0
        if len(costs) >= _FEWEST and np.ptp(costs):
            # Where dear cards are the worse buys, that is their fault and no trend.
            slope = max(float(stats.siegelslopes(worths, costs).slope), 0.0)
            # Among a few cards, a slope may be chance. It has to explain much.
            if len(costs) < _FEW and _scatter(worths - slope * costs) > 0.75 * _scatter(worths):
                slope = 0.0
        above = worths - slope * costs
        scatter = stats.median_abs_deviation(above, scale="normal") if len(costs) > 2 else 0.0
        noise = np.median(np.nan_to_num(errors)) ** 2
        spread = float(np.sqrt(max(scatter**2 - noise, 0)))
        least = float(max(scatter - 2 * np.sqrt(noise), 0)) * bool(np.isfinite(errors).any())
        return cls(float(np.median(above)), slope, spread, tuple(costs), least)

    def at(self, cost: float) -> float:
        return self.base + self.slope * cost

    def widening(self, cost: float) -> float:
        """The factor by which the line's own error widens the interval of a card's distance."""
        if not self.costs:
            return 1.0
        tilt = (cost - np.mean(self.costs)) ** 2 / np.var(self.costs) if self.slope else 0
        return float(np.sqrt(1 + np.pi / 2 * (1 + tilt) / len(self.costs)))  # as for a median


def _scatter(values: Array) -> float:
    """How far they lie from their median in all, but for the furthest."""
    return float(np.sort(np.abs(values - np.median(values)))[:-1].sum())
