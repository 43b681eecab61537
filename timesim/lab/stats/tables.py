"""Per-game numbers as tidy tables of estimates."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from timesim.engine.batch import Array
from timesim.lab.run.parts import UNIT
from timesim.lab.stats.intervals import ALPHA, INTERVAL, Sample, holm

Columns = Mapping[str, Array]  # [game] by metric
DIFFERENCE = ["difference", "difference_low", "difference_high"]


def is_share(name: str, values: Array) -> bool:
    yes_or_no = ((values == 0) | (values == 1) | np.isnan(values)).all()
    return name.startswith("win_rate_p") or bool(yes_or_no)


def summary(columns: Columns, distinct: int | None = None) -> pd.DataFrame:
    rows = [Sample.of(v, distinct).interval(is_share(name, v)) for name, v in columns.items()]
    return pd.DataFrame(np.array(rows, float), pd.Index(list(columns), name="metric"), INTERVAL)


def details(items: Mapping[str, list[Any]], tallies: Mapping[str, Array]) -> pd.DataFrame:
    """By item and metric, from each metric's tally."""
    frames = []
    for metric, (games, total, squares) in tallies.items():
        sample = Sample.from_sums(games, total, squares, UNIT)
        interval = dict(zip(INTERVAL, sample.interval(metric.endswith("_rate")), strict=True))
        frames.append(pd.DataFrame({**items, "metric": metric, **interval, "games": sample.games}))
    return pd.concat(frames).sort_index(kind="stable").set_index([*items, "metric"])


def paired(values: Array, base: Array, distinct: int | None = None) -> Sample:
    """The difference, deal by deal."""
    return Sample.of(values.astype(np.float64) - base, distinct)


def tests(samples: Mapping[tuple[str, str], Sample]) -> pd.DataFrame:
    """By (variant, metric), whether each difference is more than noise.

    The win rates are corrected as one family and all other metrics as another, so that a question
    about the seats does not pay for dozens of metrics that nobody asked about.
    """
    index = pd.MultiIndex.from_tuples(list(samples), names=["variant", "metric"])
    figures = np.array([sample.interval() for sample in samples.values()], float).reshape(-1, 3)
    p = np.array([sample.p_value() for sample in samples.values()], float)
    seats = np.array([metric.startswith("win_rate_p") for _, metric in samples], bool)
    corrected = np.ones(len(p))
    for family in (seats, ~seats):
        corrected[family] = holm(p[family])
    needed = [
        sample.games_needed(tests=int((seats == seat).sum()))
        for sample, seat in zip(samples.values(), seats, strict=True)
    ]
    return pd.DataFrame(figures, index, DIFFERENCE).assign(
        effect=[sample.effect() for sample in samples.values()],
        p_value=p,
        p_corrected=corrected,
        clear=corrected < ALPHA,
        games_needed=needed,
    )


def intervals(rows: Mapping[Any, tuple[Any, ...]], names: list[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(list(rows), names=names)
    return pd.DataFrame(np.array(list(rows.values()), float), index, INTERVAL)
