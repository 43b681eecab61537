"""What changes between variants that were played on the same deals, and what changes most."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from timesim.engine.batch import Array
from timesim.lab.stats import tables
from timesim.lab.stats.intervals import ALPHA, Sample
from timesim.lab.stats.tables import DIFFERENCE, Columns

#: These tell a designer less than their size suggests: the total echoes its sources, and the
#: counts of decisions and options move with almost any rule.
_INTEREST = {"mean_score": 0.7, "length": 0.15, "branching": 0.1}
#: A few wins in a hundred are small beside the luck of one game, but they matter most.
_WINS = 3
#: A metric that the rules fix is taken to vary by this part of itself, or it would always lead.
_STEADIEST = 0.05


def _interest(metric: str) -> float:
    return _WINS if metric.startswith("win_rate_p") else _INTEREST.get(metric, 1)


@dataclass(frozen=True)
class Change:
    """One metric, from one variant to another."""

    metric: str
    before: float
    after: float
    #: The paired difference: estimate, low and high.
    difference: tuple[float, float, float]
    #: Against how much the metric varies from game to game, which makes metrics comparable.
    size: float
    clear: bool
    games_needed: float
    variant: str = ""

    @classmethod
    def of(
        cls,
        metric: str,
        before: Array,
        after: Array,
        among: int = 1,
        noise: float = 0,
        distinct: int | None = None,
    ) -> "Change":
        """From [game] values.

        Parameters
        ----------
        among
            The number of such changes that are looked at.
        noise
            The least variance that `size` is measured against.
        distinct
            As in `Sample.of`.
        """
        old, new = Sample.of(before), Sample.of(after)
        sample = tables.paired(after, before, distinct)
        least = max(noise, (_STEADIEST * max(abs(old.mean), abs(new.mean))) ** 2)
        spread = Sample(sample.games, sample.mean, max((old.variance + new.variance) / 2, least))
        estimate, low, high = map(float, sample.interval())
        return cls(
            metric,
            float(old.mean),
            float(new.mean),
            (estimate, low, high),
            spread.effect() * _interest(metric),
            bool(sample.p_value() < ALPHA / among),
            sample.games_needed(tests=among),
        )


def by_seat(metric: str) -> bool:
    """Whether each seat has a metric of this kind."""
    return metric.startswith(("win_rate_p", "mean_score_p"))


def ranked(changes: list[Change]) -> list[Change]:
    """Those worth telling, the clear ones first and then by size.

    A seat's score that only moves with everybody's is left out.
    """
    whole = {c.variant: c.difference[0] for c in changes if c.metric == "mean_score"}

    def tells(change: Change) -> bool:
        if not change.metric.startswith("mean_score_p"):
            return change.size > 0
        common = whole.get(change.variant, 0)
        return change.size > 0 and abs(change.difference[0] - common) > abs(common) / 2

    return sorted(filter(tells, changes), key=lambda change: (not change.clear, -change.size))


class Contrast:
    """Variants against the first of them, deal by deal.

    Parameters
    ----------
    columns
        [game] values, by variant and metric.
    sources
        The metrics that are parts of the score.
    tested
        Which metrics are tested. Fewer make each test stronger.
    distinct
        By variant, how many of its games differ.
    """

    def __init__(
        self,
        columns: Mapping[str, Columns],
        sources: Collection[str],
        tested: Callable[[str], bool],
        distinct: Mapping[str, int],
    ) -> None:
        self.columns, self._sources, self._tested = columns, sources, tested
        self.first, *self.others = columns
        self._distinct = distinct

    def players(self, variant: str) -> int:
        """How many seats a variant has."""
        return sum(metric.startswith("win_rate_p") for metric in self.columns[variant])

    def noise(self, metric: str) -> float:
        """For a source, the variance of the whole score: a point is a point, however steady."""
        scores = self.columns[self.first]["mean_score"]
        return float(scores.var()) if metric in self._sources else 0.0

    def _pairs(self, variant: str) -> int:
        """How many of its pairs of games with the first variant differ, at least."""
        return max(self._distinct[self.first], self._distinct[variant])

    @cached_property
    def _samples(self) -> dict[tuple[str, str], Sample]:
        base = self.columns[self.first]
        return {
            (variant, metric): tables.paired(values, base[metric], self._pairs(variant))
            for variant in self.others
            for metric, values in self.columns[variant].items()
            if metric in base
        }

    @cached_property
    def table(self) -> pd.DataFrame:
        """By variant and metric: the estimate and the difference, each with its interval."""
        frames = {v: tables.summary(own, self._distinct[v]) for v, own in self.columns.items()}
        table, unknown = pd.concat(frames, names=["variant"]), Sample.of([])
        rows = [
            (0, 0, 0) if key[0] == self.first else self._samples.get(key, unknown).interval()
            for key in table.index
        ]
        table[DIFFERENCE] = np.array(rows, float)
        return table

    @cached_property
    def tests(self) -> pd.DataFrame:
        """By variant and metric: whether the difference is `clear`, once corrected."""
        # Between two players, one's gain is the other's loss: that is one test, not two.
        duels = {v for v in self.others if self.players(v) == self.players(self.first) == 2}
        return tables.tests(
            {
                (variant, metric): sample
                for (variant, metric), sample in self._samples.items()
                if self._tested(metric) and not (variant in duels and metric == "win_rate_p2")
            }
        )

    def change(self, variant: str, metric: str) -> Change:
        """One metric in one variant, against the first."""
        before, after = (self.columns[each][metric] for each in (self.first, variant))
        change = Change.of(metric, before, after, 1, self.noise(metric), self._pairs(variant))
        change = replace(change, variant=variant)
        if (variant, metric) not in self._outcomes:
            return change
        clear, needed = self._outcomes[variant, metric]
        return replace(change, clear=bool(clear), games_needed=needed)

    @cached_property
    def _outcomes(self) -> dict[tuple[str, str], tuple[bool, float]]:
        outcomes = zip(self.tests["clear"], self.tests["games_needed"], strict=True)
        return dict(zip(self.tests.index, outcomes, strict=True))

    @cached_property
    def changes(self) -> list[Change]:
        """All that differs, from the largest clear change down."""
        seats = self.players(self.first)
        alike = {variant for variant in self.others if self.players(variant) == seats}
        keys = [(v, metric) for v, metric in self._outcomes if v in alike or not by_seat(metric)]
        return ranked([self.change(*key) for key in keys])
