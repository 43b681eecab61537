"""Exact values of the intervals, tests and tables, and their edges."""

import numpy as np
import pytest
from scipy import stats

from timesim.lab.run.parts import tally
from timesim.lab.stats import tables
from timesim.lab.stats.intervals import ALPHA, FEWEST_GAMES, Sample, holm


def test_no_game_one_game_and_two():
    nothing = Sample.of([np.nan])
    assert nothing.games == 0 and np.isnan(nothing.mean) and nothing.p_value() == 1
    assert Sample.of([3]).interval() == (3, -np.inf, np.inf)
    expected = stats.ttest_1samp([3, 5], 0).confidence_interval()
    assert Sample.of([3, 5]).interval()[1:] == pytest.approx(expected)


@pytest.mark.parametrize("wins", [5, 12, 37])
def test_a_shares_test_agrees_with_its_interval(wins):
    sample = Sample.of(np.arange(40) < wins)
    for end in sample.interval(share=True)[1:]:
        assert sample.p_value(end, share=True) == pytest.approx(ALPHA)


def test_nothing_is_clear_in_too_few_games_or_from_rounding():
    assert Sample.of([1] * (FEWEST_GAMES - 1)).p_value() == 1
    assert Sample.of([1] * FEWEST_GAMES).p_value() == 0
    assert Sample.of([0.1 + 0.2 - 0.3] * 100).p_value() == 1
    assert Sample(100, np.nan, np.nan).p_value() == 1


def test_an_effect_is_in_standard_deviations():
    assert Sample(100, 7, 4).effect(truth=1) == 3
    assert Sample(100, 7, 4).effect(truth=7) == 0
    assert Sample(100, 7, 0).effect() == np.inf


def test_the_games_needed_grow_with_the_tests_and_are_rounded_up_to_two_digits():
    sample = Sample(100, 0.1, 1.0)
    assert [sample.games_needed(tests=n) for n in (1, 10)] == [790, 1400]  # from 785 and 1,331
    assert np.isnan(sample.games_needed(truth=0.1))


def test_a_corrected_p_value_is_at_most_one():
    assert holm([0.6, 0.9]).tolist() == [1, 1]


def test_a_win_rate_stays_a_share_when_wins_are_shared():
    values = np.array([1, 1, 1, 0.5])
    highs = tables.summary({"win_rate_p1": values, "other": values})["high"]
    assert highs["win_rate_p1"] <= 1 < highs["other"]


def test_details_are_the_intervals_of_the_tallied_values():
    values = np.array([[1, 1, 0.5, 0, 1]])
    table = tables.details({"card": ["a"]}, {"win_rate": tally(values), "lead": tally(values)})
    assert list(table) == ["estimate", "low", "high", "games"]
    for metric, share in (("win_rate", True), ("lead", False)):
        expected = [*Sample.of(values[0]).interval(share), 5]
        assert table.loc[("a", metric)].tolist() == pytest.approx(expected)


def test_win_rates_and_other_metrics_are_corrected_as_two_families():
    sample = Sample(100, 0.25, 1.0)
    metrics = ["win_rate_p1", "win_rate_p2", "a", "b", "c", "d", "e"]
    table = tables.tests({("v", metric): sample for metric in metrics})
    families = [2] * 2 + [5] * 5
    assert table.index.names == ["variant", "metric"]
    assert table["p_corrected"].tolist() == pytest.approx(sample.p_value() * np.array(families))
    assert table["clear"].tolist() == [size == 2 for size in families]
    assert table["games_needed"].tolist() == [sample.games_needed(tests=n) for n in families]
