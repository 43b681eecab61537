"""A finding counts as clear only once it is corrected for all else that was looked at."""

import numpy as np
import pytest

import timesim
from timesim.lab.run.match import Match
from timesim.lab.stats import fairness
from timesim.lab.stats.contrasts import Change
from timesim.lab.studies.win_chances import Chances
from timesim.play.session import session


def wins(*counts):
    """[game, player] for so many wins of each seat."""
    return np.repeat(np.eye(len(counts)), counts, axis=0)


@pytest.mark.parametrize("shares", [wins(116, 84), wins(121, 90, 89)], ids=["two", "three"])
def test_an_edge_is_corrected_for_the_number_of_variants(shares):
    assert fairness.Seats(shares).uneven
    assert not fairness.Seats(shares, among=3).uneven


def test_three_seats_are_three_tests_but_two_are_one():
    assert fairness.Seats(wins(115, 85)).uneven  # p = 0.034
    assert not fairness.Seats(wins(118, 91, 91)).uneven  # p = 0.027


@pytest.mark.parametrize(("counts", "games"), [((104, 96), "7,300"), ((108, 96, 96), "4,700")])
def test_the_games_that_would_settle_it_are_corrected_too(counts, games):
    assert f"about {games} games" in fairness.Seats(wins(*counts), among=5).statement().detail


def test_among_many_variants_one_slight_edge_is_luck():
    shares = {"A": wins(116, 84), "B": wins(100, 100), "C": wins(97, 103)}
    assert fairness.fairest(shares).answer == "No variant clearly favours a seat."


def test_a_variant_is_the_fairest_only_against_those_clearly_behind():
    shares = {"A": wins(140, 60), "B": wins(100, 100), "C": wins(105, 95)}  # C: p = 0.025
    found = fairness.fairest({**shares, "D": wins(150, 50)})
    assert found.answer == "The fairest is B." and "C may be just as fair" in found.detail
    assert "just as fair" not in fairness.fairest({k: shares[k] for k in "AB"}).detail


def test_a_change_is_corrected_for_the_number_of_changes():
    before, after = wins(100, 100)[:, 0], wins(105, 95)[:, 0]
    assert Change.of("m", before, after).clear and not Change.of("m", before, after, among=3).clear


def verdict(*won):
    """For candidates after which the mover wins so many of 100 playouts."""
    match = Match(session(timesim.new("trekking", seed=1)).engine, (), 1)
    shares = np.stack([wins(n, 100 - n) for n in won], axis=1)
    return Chances(match, 0, [f"move {n}" for n in won], shares).verdict


def test_a_move_is_clearly_better_only_if_it_beats_every_other():
    assert "“move 90”" in verdict(10, 90, 50)
    assert "clearly better than “move 50”" in verdict(10, 90, 50)
    assert "clearly better" not in verdict(10, 90, 89)


def test_the_gaps_between_moves_are_corrected_for_their_number():
    assert "clearly better" in verdict(90, 85)  # p = 0.025
    assert "clearly better" not in verdict(90, 85, 85, 85)
