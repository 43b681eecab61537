"""Intervals and tests. Each takes sums over independent games, and works on arrays of them."""

from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from timesim.engine.batch import Array

ALPHA = 0.05
POWER = 0.8
FEWEST_GAMES = 10  # with fewer, the tests' approximations fail, and nothing counts as clear
INTERVAL = ["estimate", "low", "high"]


class Interval(NamedTuple):
    estimate: Any
    low: Any
    high: Any

    def scaled(self, factor: float, zero: float = 0.0) -> "Interval":
        """Of the distance from `zero`, times a factor that may be negative."""
        estimate, *ends = ((value - zero) * factor for value in self)
        return Interval(estimate, *sorted(ends))

    def clipped(self, low: float, high: float) -> "Interval":
        return Interval(*(min(max(float(value), low), high) for value in self))

    def overlaps(self, other: "Interval") -> bool:
        return bool(self.low <= other.high and other.low <= self.high)


@dataclass(frozen=True)
class Sample:
    """What is known of a number that each game gives once. Without games the mean is NaN."""

    games: Any
    mean: Any
    variance: Any  # of the games themselves, so divided by their number

    @classmethod
    def of(cls, values: ArrayLike, distinct: int | None = None) -> Self:
        """NaN marks a game that gave no number. If games repeat, only `distinct` of them count."""
        given = np.asarray(values, np.float64)
        given = given[~np.isnan(given)]
        if not given.size:
            return cls(0, np.nan, np.nan)
        return cls(min(given.size, distinct or given.size), given.mean(), given.var())

    @classmethod
    def from_sums(cls, games: Array, total: Array, squares: Array, unit: int = 1) -> Self:
        """From sums of the numbers times `unit`, and of their squares.

        Whole numbers are worked exactly, so a small spread is not lost beside a large mean.
        """
        spread = np.asarray(
            games * np.asarray(squares, object) - np.asarray(total, object) ** 2, np.float64
        )
        games = np.asarray(games, np.int64)
        with np.errstate(all="ignore"):
            mean = np.asarray(total, np.float64) / unit / games
            return cls(games, mean, np.maximum(spread, 0) / (games * float(unit)) ** 2)

    @property
    def error(self) -> Any:
        """The standard error of the mean."""
        with np.errstate(all="ignore"):
            return np.sqrt(np.divide(self.variance, self.games - 1))

    def interval(self, share: bool = False, risk: float = ALPHA, reach: float = 0.0) -> Interval:
        """Student's interval, or for a share Wilson's. It misses the truth with that `risk`.

        Wilson's takes the games' own variance for p(1 - p). The two are equal unless wins are
        shared, which would make the plain form too wide. For Student's, `reach` is the size of a
        value that may be too rare to have come up. It keeps the interval from closing where nearly
        all values are equal.
        """
        n, z = self.games, float(special.ndtri(1 - risk / 2))
        if share:
            centre = (n * self.mean + z**2 / 2) / (n + z**2)
            half = z * np.sqrt(n * self.variance + z**2 / 4) / (n + z**2)
            low, high = np.clip(centre - half, 0, self.mean), np.clip(centre + half, self.mean, 1)
            return Interval(self.mean, low, high)
        error = np.hypot(self.error, z * reach / np.maximum(n, 1))
        half = np.where(n > 1, special.stdtrit(n - 1, 1 - risk / 2) * error, np.inf)
        return Interval(self.mean, self.mean - half, self.mean + half)

    def p_value(self, truth: float = 0.0, share: bool = False) -> Any:
        """How likely a mean at least this far from `truth` is by chance. Agrees with `interval`."""
        n, gap = self.games, np.abs(self.mean - truth)
        with np.errstate(all="ignore"):
            if share:
                spread = self.variance + truth * (1 - truth) - self.mean * (1 - self.mean)
                p = 2 * stats.norm.sf(np.divide(gap, np.sqrt(np.maximum(spread, 0) / n)))
            else:
                p = 2 * stats.t.sf(np.divide(gap, self.error), n - 1)
        return np.where(np.isnan(p) | (gap < 1e-12) | (n < FEWEST_GAMES), 1.0, p)

    def effect(self, truth: float = 0.0) -> float:
        """The distance from `truth` in standard deviations of one game."""
        gap = abs(float(self.mean) - truth)
        if not gap > 1e-12:
            return 0.0
        return gap / float(np.sqrt(self.variance)) if self.variance else np.inf

    def games_needed(self, truth: float = 0.0, tests: int = 1) -> float:
        """About how many games would show a real gap of this size four times in five."""
        if not (effect := self.effect(truth)):
            return np.nan
        z = stats.norm.ppf(1 - ALPHA / 2 / tests) + stats.norm.ppf(POWER)
        needed = max((z / effect) ** 2, FEWEST_GAMES)
        step = 10 ** (floor(log10(needed)) - 1)
        return float(ceil(needed / step) * step)


def holm(p_values: ArrayLike) -> Array:
    """Corrected so that any false alarm at all among them is as rare as one in a single test."""
    p = np.asarray(p_values, np.float64)
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)
