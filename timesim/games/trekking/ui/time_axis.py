"""The axis on which treks are drawn, on the table and in figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import expm1, log1p
from statistics import median

from timesim.engine.contract import Json
from timesim.games.trekking.text import words

_TICKS = 10
_SHORTEST = 10  # years


@dataclass(frozen=True)
class TimeAxis:
    """Years run from 0 at the left to 1 at the right.

    Most events are recent, so later years are stretched, at most until half of the cards lie in
    each half.
    """

    last: int
    span: int
    #: How many years before `last` the scale begins to shrink.
    reach: float

    @classmethod
    def of(cls, years: Sequence[int]) -> "TimeAxis":
        last = max(years, default=2000)
        span = max(last - min(years, default=0), _SHORTEST)
        middle = max(last - median(years or [0]), 1)
        even, steepest = span * 1000.0, middle / 3
        return cls(
            last,
            span,
            max(middle**2 / (span - 2 * middle), steepest) if span > 2 * middle else even,
        )

    def place(self, year: int) -> float:
        return round(1 - log1p((self.last - year) / self.reach) / self._length, 4)

    def ticks(self) -> list[Json]:
        """The roundest year in each stretch of the axis."""
        edges = [self._year(i / _TICKS) for i in range(_TICKS + 1)]
        years = {_roundest(edges[i], edges[i + 1]) for i in range(_TICKS)}
        return [
            {"year": year, "place": self.place(year), "label": words.year(year)}
            for year in sorted(years)
            if self.last - self.span <= year <= self.last
        ]

    @property
    def _length(self) -> float:
        return log1p(self.span / self.reach)

    def _year(self, place: float) -> float:
        return self.last - self.reach * expm1((1 - place) * self._length)


def _roundest(start: float, end: float) -> int:
    """Never 0, which is no year."""
    for unit in (step * 10**power for power in range(9, -1, -1) for step in (5, 1)):
        if start <= (year := round((start + end) / 2 / unit) * unit) <= end:
            return int(year) or 1
    return round(end) or 1
