"""Sums over games are exact, however large the scores."""

from dataclasses import replace

import numpy as np
import pytest

import timesim
from timesim.lab.run.parts import Part, joined, tally
from timesim.lab.stats import tables
from timesim.lab.stats.intervals import Sample
from timesim.lab.store import parquet


def part(values):
    scores = np.stack([values, 0 * values], axis=1)
    columns, tallies = {"m": values}, {"items/m": tally(values[None])}
    return Part(scores, scores > 0, np.ones(len(values), np.int64), None, columns, tallies)


@pytest.mark.parametrize(
    ("mean", "spread"), [(0, 5), (0, 10**6), (0, 10**12), (10**6, 1), (-(10**12), 3), (0, 10**18)]
)
def test_a_tally_gives_the_interval_of_its_values_in_any_parts(mean, spread, tmp_path):
    values = mean + np.random.default_rng(1).integers(-spread, spread + 1, 3000)
    for start in range(0, 3000, 1000):
        parquet.write_part(tmp_path, "study", "0", start, part(values[start : start + 1000]))
    sums = joined(parquet.read_parts(tmp_path, "study")[0]["0"]).tallies["items/m"]
    assert sums.tolist() == tally(values[None]).tolist()
    row = tables.details({"item": ["a"]}, {"m": sums}).iloc[0]
    estimate, low, high = Sample.of(values - mean).interval()
    assert row["estimate"] == pytest.approx(mean + estimate)
    assert row["high"] - row["low"] == pytest.approx(high - low, rel=0.01)
    assert row["games"] == 3000


@pytest.mark.slow
def test_scaling_the_points_scales_the_intervals():
    rules = {"slot_rewards": ["20 crystal"] * 5, "day_hours": 40, "ancestors": 200}
    rules |= {"punctuality": 0, "trek_points": [0], "trek_extra": 0}

    def widths(points):
        results = timesim.simulate("trekking", 2, 500, seed=1, crystal_points=points, **rules)
        leads = results.details("cards").xs("lead", level="metric")
        return ((leads["high"] - leads["low"]) / points).to_numpy()

    assert np.allclose(widths(100), widths(10_000), rtol=0.05, equal_nan=True)


def test_parts_that_were_measured_differently_count_as_not_measured():
    first = part(np.arange(3))
    assert joined([first, first]).columns["m"].tolist() == [0, 1, 2] * 2
    for other in (replace(first, columns={}), replace(first, columns={"m": 0, "new": 0})):
        whole = joined([first, other])
        assert len(whole) == 6 and not whole.columns and not whole.tallies


@pytest.mark.parametrize("value", [1e200, -(10**400), float("inf")], ids=["float", "int", "inf"])
def test_a_metric_too_large_to_square_is_refused(value):
    with pytest.raises(timesim.InputError, match="'m' must give a number from -1e"):
        timesim.simulate("trekking", games=2, days=1, metrics={"m": lambda game: value})
