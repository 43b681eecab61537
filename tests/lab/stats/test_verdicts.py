"""Figures are written with the digits they deserve, and findings claim what the games bear out."""

import re

import numpy as np
import pytest

from timesim.lab.stats import advantage, fairness, verdicts
from timesim.lab.stats.trends import trend
from timesim.language import speaking


def wins(*counts):
    """[game, player] for so many wins of each seat, in a fixed shuffled order."""
    seats = np.random.default_rng(sum(counts) + counts[0]).permutation(
        np.repeat(range(len(counts)), counts)
    )
    return np.eye(len(counts))[seats]


@pytest.mark.parametrize(
    ("metric", "interval", "signed", "text"),
    [
        ("length", [104.3, 103.9, 104.7], False, "104.3 (103.9 to 104.7)"),
        ("length", [1218.2, 1209, 1226.4], False, "1,218 (1,209 to 1,226)"),
        ("length", [7, 7, 7], False, "7"),
        ("length", [7.5, -np.inf, np.inf], False, "7.5"),
        ("length", [np.nan] * 3, False, "–"),
        ("margin", [1.5, 0.02, 2.98], True, "+1.50 (+0.02 to +2.98)"),
        ("win_rate", [0.362, 0.351, 0.373], False, "36.2% (35.1% to 37.3%)"),
        ("win_rate_p1", [0.03, -0.01, 0.07], True, "+3.0 percentage points (−1.0 to +7.0)"),
    ],
)
def test_an_estimate_with_its_interval(metric, interval, signed, text):
    assert verdicts.span(metric, interval, signed) == text


def seated(shares):
    return {name: fairness.Seats(own, len(shares)) for name, own in shares.items()}


def fairest(shares):
    return fairness.fairest(seated(shares))


def test_numbers_follow_the_language():
    with speaking("de"):
        assert verdicts.span("", [1204.3, 1203.9, 1204.7]) == "1.204,3 (1.203,9 bis 1.204,7)"
        assert [verdicts.games(1), verdicts.games(2000)] == ["1 Partie", "2.000 Partien"]


def test_a_small_change_of_a_large_value_is_not_rounded_up():
    assert verdicts.before_and_after("", 83.4, 83.6) == ["83.40", "83.60"]
    assert verdicts.before_and_after("", 85.2, 69.1) == ["85", "69"]


def test_luck_beside_an_interval_that_misses_zero_is_explained():
    assert verdicts.maybe_luck([1, -1, 3], 900, 100).startswith("That may be luck. If")
    assert "most striking of many" in verdicts.maybe_luck([2, 0.1, 3.9], 900, 100)
    assert "So few games" in verdicts.maybe_luck([2, 0.1, 3.9], 900, 5)


def test_an_edge_is_told_in_games_of_a_hundred():
    assert str(fairness.Seats(wins(2880, 2560, 2560)).statement()).startswith(
        "The first player has an edge. "
        "They win 36 games in 100, where 33 would be fair (35 to 37; 8,000 games)."
    )
    answer = fairness.Seats(wins(270, 270, 270, 190)).statement().answer
    assert answer == "The fourth player is at a disadvantage."
    assert fairness.Seats(wins(52, 48)).statement().answer == "No seat has a clear edge."


def test_the_fairest_variant():
    found = fairest({"A": wins(700, 300), "B": wins(505, 495), "C": wins(400, 600)})
    assert found.answer == "The fairest is B."
    assert "With A: The first player has an edge" in found.detail
    assert "may be luck" in fairest({"A": wins(600, 400), "B": wins(590, 410)}).answer


def test_an_edge_that_all_variants_share_is_not_lost_in_the_correction():
    found = fairest({str(n): wins(108 + n, 92 - n) for n in range(6)})
    assert found.answer == "The first player has an edge." and "over all variants" in found.detail


@pytest.mark.parametrize(
    ("means", "ordered", "shape"),
    [
        ([0, 1, 2, 3], True, "rises"),
        ([3, 3, 1, 1], True, "falls"),
        ([0, 2, 3, 1], True, "peaks"),
        ([2, 0, 1, 2], True, "dips"),
        ([1, 3, -1, 1], True, "varies"),
        ([0, 1, 2, 3], False, "varies"),
        ([1, 1, 1, 1], True, "flat"),
    ],
)
def test_a_trends_shape(means, ordered, shape):
    values = np.random.default_rng(1).normal(means, 1, (200, 4)).T
    assert trend("m", list(values), ordered).shape == shape


def test_pure_luck_seldom_has_a_trend():
    rng = np.random.default_rng(2)
    shapes = [trend("m", list(rng.normal(size=(6, 40))), True).shape for _ in range(150)]
    assert np.mean(np.array(shapes) != "flat") < 0.08


def test_an_item_has_an_edge_by_its_wins_and_not_by_its_popularity():
    games = np.array([3000, 300, 300, 300, 12, 3])
    found = advantage.edges(np.array([0.4, 0.6, 0.4, 0.2, 0.6, 1]), games)
    assert list(found.clear) == [False, True, False, True, False, False]
    assert abs(found.edge[0]) < 0.01 and found.edge[1] == pytest.approx(0.2, abs=0.01)
    assert 0 < found.edge[4] < 0.1 and np.isnan(found.edge[5])


@pytest.mark.parametrize("metric", ["margin", "win_rate"])
def test_rounded_figures_add_up(metric):
    rng = np.random.default_rng(1)
    for before, gap, half in rng.random((300, 3)) * 10.0 ** rng.integers(-2, 3, (300, 3)):
        said = verdicts.change(metric, before, before + gap, (gap, gap - half, gap + half))
        old, new, step = (
            float(re.match(r"[+0-9,.]+", t)[0].replace(",", "")) for t in said.values()
        )
        assert old + step == pytest.approx(new), said
