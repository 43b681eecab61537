"""A finding counts as clear only once it is corrected for all else that was looked at."""

import numpy as np
import pytest

import timesim
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.stats import fairness, verdicts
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


def seated(shares):
    return {name: fairness.Seats(own, len(shares)) for name, own in shares.items()}


def fairest(shares):
    return fairness.fairest(seated(shares))


def test_three_seats_are_three_tests_but_two_are_one():
    assert fairness.Seats(wins(115, 85)).uneven  # p = 0.034
    assert not fairness.Seats(wins(118, 91, 91)).uneven  # p = 0.027


@pytest.mark.parametrize(("counts", "games"), [((104, 96), "7,300"), ((108, 96, 96), "4,700")])
def test_the_games_that_would_settle_it_are_corrected_too(counts, games):
    assert f"about {games} games" in fairness.Seats(wins(*counts), among=5).statement().detail


def test_among_many_variants_one_slight_edge_is_luck():
    shares = {"A": wins(116, 84), "B": wins(100, 100), "C": wins(97, 103)}
    assert fairest(shares).answer == "No variant clearly favours a seat."


def test_a_variant_is_the_fairest_only_against_those_clearly_behind():
    shares = {"A": wins(140, 60), "B": wins(100, 100), "C": wins(115, 85)}  # C: p = 0.034
    found = fairest({**shares, "D": wins(150, 50)})
    assert found.answer == "The fairest is B." and "C may be just as fair" in found.detail
    assert "just as fair" not in fairest({k: shares[k] for k in "AB"}).detail


@pytest.mark.parametrize(
    ("counts", "answer", "detail"),
    [
        ((130, 70), "The first player has an edge.", "(58 to 71; 200 games)."),
        ((150, 100, 50), "The first player has an edge.", "The third player wins only 17."),
        ((135, 110, 55), "The first player has an edge.", "The third player wins only 18."),
        ((126, 87, 87), "The first player has an edge.", "(37 to 48; 300 games)."),
        ((114, 114, 72), "The third player is at a disadvantage.", "(20 to 29; 300 games)."),
        ((10, 0), "The first player has an edge.", "(72 to 100; 10 games)."),
        ((9, 0), "These are too few games to say whether a seat has an edge.", ""),
    ],
)
def test_the_seat_that_is_named(counts, answer, detail):
    found = fairness.Seats(wins(*counts)).statement()
    assert found.answer == answer and found.detail.endswith(detail)


def test_without_an_edge_the_seat_furthest_off_is_named():
    assert "is the third player" in fairness.Seats(wins(105, 105, 90)).statement().detail


def test_the_favourite_is_a_seat_that_is_clearly_ahead():
    assert fairness.Seats(wins(70, 130)).favourite == 1
    assert fairness.Seats(wins(114, 114, 72)).favourite is None


def test_the_fairest_is_told_with_its_own_spread_and_the_first_unfair_variant():
    even, slanted, steep = wins(100, 100), wins(130, 70), wins(160, 40)
    detail = fairest({"A": slanted, "B": even, "C": steep}).detail
    assert "Every seat wins 50" in detail and "With A:" in detail
    assert "With C:" in fairest({"A": even, "B": slanted, "C": steep}).detail
    assert "between 35 and 65" in fairest({"A": slanted, "B": steep}).detail


@pytest.mark.parametrize(
    ("interval", "text"),
    [
        ([0, 0, 0.04], "0"),
        ([0.5, 0, 1], "0.5 (0 to 1.0)"),
        ([0.25, 0.1, 0.4], "0.25 (0.10 to 0.40)"),
        ([1e-12, -1, 1], "0 (−1 to 1)"),
        ([-5.02, -5.04, -5], "−5.02 (−5.04 to −5.00)"),
    ],
)
def test_figures_near_zero(interval, text):
    assert verdicts.span("margin", interval) == text


def test_settling_takes_at_least_twice_the_games_played():
    assert "about 200 games" in verdicts.to_settle(120, 100)


def test_a_change_is_corrected_for_the_number_of_changes():
    before, after = wins(100, 100)[:, 0], wins(105, 95)[:, 0]
    assert Change.of("m", before, after).clear and not Change.of("m", before, after, among=3).clear


def verdict(*won):
    """For candidates after which the mover wins so many of 100 playouts."""
    match = Match(session(timesim.new("trekking", seed=1)).engine, (), 1)
    shares = np.stack([wins(n, 100 - n) for n in won], axis=1)
    notes = {"candidates": [f"move {n}" for n in won], "mover": 0, "over": False, "names": {}}
    winners = shares.reshape(-1, 2) > 0
    return Chances(match, notes, Part(winners * 1, winners, np.ones(len(winners), int))).verdict


def test_a_move_is_clearly_better_only_if_it_beats_every_other():
    assert "“move 90”" in verdict(10, 90, 50)
    assert "clearly better than “move 50”" in verdict(10, 90, 50)
    assert "clearly better" not in verdict(10, 90, 89)
    assert "That may be luck. If a gap of that size is real, about 950" in verdict(10, 90, 89)


def test_the_gaps_between_moves_are_corrected_for_their_number():
    assert "clearly better" in verdict(90, 85)  # p = 0.025
    assert "clearly better" not in verdict(90, 85, 85, 85)


def test_an_edge_at_every_table_is_told_as_one():
    even, first, second = wins(100, 100), wins(140, 60), wins(60, 140)
    said = [
        fairness.favoured(seated({"A": a, "B": b})).answer
        for a, b in ((even, even), (first, first), (first, second), (even, first))
    ]
    assert said == [
        "No seat has a clear edge at any of these tables.",
        "The first player has an edge at every table.",
        "The seats are unequal with A and B.",
        "The seats are unequal with B.",
    ]
