"""Intervals cover a known truth 95% of the time, and verdicts raise few false alarms."""

import numpy as np
import pytest
from scipy import stats

import timesim
from timesim.lab.stats import tables
from timesim.lab.stats.fairness import Seats
from timesim.lab.stats.intervals import Sample, holm

RUNS = 4000


def coverage(values, truth, share=False):
    """`values` is [run, game]."""
    sums = np.full(len(values), values.shape[1]), values.sum(axis=1), (values**2).sum(axis=1)
    _, low, high = Sample.from_sums(*sums).interval(share)
    return np.mean((low <= truth) & (truth <= high))


@pytest.mark.parametrize("games", [30, 200])
@pytest.mark.parametrize("chances", [(0.5, 0, 0.5), (0.85, 0, 0.15), (0.3, 0.5, 0.2)])
def test_a_win_rate_is_covered_also_when_wins_are_shared(games, chances):
    shares = np.random.default_rng(1).choice([0, 0.5, 1], (RUNS, games), p=chances)
    assert 0.93 < coverage(shares, np.dot(chances, [0, 0.5, 1]), share=True) < 0.975


@pytest.mark.parametrize("games", [10, 200])
def test_a_mean_is_covered(games):
    assert 0.935 < coverage(np.random.default_rng(2).poisson(12, (RUNS, games)), 12) < 0.965


@pytest.mark.slow
def test_real_games_and_their_paired_differences_are_covered():
    """The truth is the mean of 16,000 games, and each hundred of them is one experiment."""
    variants = {"a": {}, "b": {"punctuality": 9, "ancestor_hours": 2}}
    study = timesim.compare("trekking", variants, 2, 16_000, "random", seed=1, days=1)
    a, b = (results.per_game().astype(float) for results in study.results.values())
    for metric in ("win_rate_p1", "mean_score_p2", "margin"):
        for values, share in ((a[metric], "rate" in metric), (b[metric] - a[metric], False)):
            assert 0.9 < coverage(values.to_numpy().reshape(-1, 100), values.mean(), share) < 0.995


def test_the_intervals_are_those_of_scipy():
    for wins in (0, 7, 40):
        wilson = stats.binomtest(wins, 40).proportion_ci(method="wilson")
        assert Sample.of(np.arange(40) < wins).interval(share=True)[1:] == pytest.approx(wilson)
    a, b = np.random.default_rng(3).normal(size=(2, 25))
    test = stats.ttest_rel(a, b)
    assert tables.paired(a, b).interval()[1:] == pytest.approx(test.confidence_interval())
    assert tables.paired(a, b).p_value() == pytest.approx(test.pvalue)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_equal_seats_are_seldom_called_unequal():
    rng = np.random.default_rng(4)
    said = [Seats(np.eye(4)[rng.integers(4, size=300)]).uneven for _ in range(400)]
    assert 0.02 < np.mean(said) < 0.075


@pytest.mark.slow
def test_many_differences_of_pure_noise_are_seldom_called_clear():
    rng = np.random.default_rng(5)
    noise = [{(str(v), "m"): Sample.of(rng.normal(size=50)) for v in range(12)} for _ in range(100)]
    found = [tables.tests(samples) for samples in noise]
    assert np.mean([(table["p_value"] < 0.05).any() for table in found]) > 0.3
    assert np.mean([table["clear"].any() for table in found]) < 0.1


def test_the_games_needed_do_show_the_gap_four_times_in_five():
    needed = int(Sample(100, 0.2, 1.0).games_needed())
    values = np.random.default_rng(6).normal(0.2, 1, (RUNS, needed))
    assert 0.76 < 1 - coverage(values, 0) < 0.85
