"""How a metric moves along the values of one parameter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from timesim.engine.batch import Array
from timesim.lab.stats.contrasts import Change
from timesim.lab.stats.intervals import Sample

Shape = Literal["flat", "rises", "falls", "peaks", "dips", "varies"]


@dataclass(frozen=True)
class Trend:
    """`change` leads from the value at place `start` to that at `end`.

    For "rises" and "falls" these are the first and the last; otherwise the lowest and the highest.
    """

    shape: Shape
    start: int
    end: int
    change: Change


def trend(
    metric: str,
    values: Sequence[Array],
    ordered: bool,
    among: int = 1,
    noise: float = 0,
    distinct: int | None = None,
) -> Trend:
    """The shape that the games bear out. A wiggle that may be luck does not count.

    Parameters
    ----------
    values
        For each value of the parameter, the metric in each deal.
    ordered
        Whether the parameter's values are numbers, given from low to high.
    among
        The number of metrics of which the same is asked.
    noise, distinct
        As in `Change.of`.
    """
    means, last = np.array([Sample.of(each).mean for each in values]), len(values) - 1
    known = ~np.isnan(means)
    top = int(np.where(known, means, -np.inf).argmax())
    bottom = int(np.where(known, means, np.inf).argmin())
    # The extremes were picked from all pairs, so all pairs count for the correction.
    tests = among * max(last * (last + 1) // 2, 1)

    def step(start: int, end: int) -> Change:
        return Change.of(metric, values[start], values[end], tests, noise, distinct)

    if not (widest := step(bottom, top)).clear:
        return Trend("flat", bottom, top, widest)
    if ordered:
        peaks, dips = (step(0, turn).clear and step(turn, last).clear for turn in (top, bottom))
        if peaks != dips:
            return Trend("peaks" if peaks else "dips", bottom, top, widest)
        if not peaks and (whole := step(0, last)).clear:
            return Trend("rises" if whole.after > whole.before else "falls", 0, last, whole)
    return Trend("varies", bottom, top, widest)
