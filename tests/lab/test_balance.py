"""Our own itineraries and cards have no outliers among greedy bots."""

import pytest

import timesim


@pytest.mark.slow
def test_no_itinerary_or_card_decides_the_game():
    # With three dealt, each must be played, so the bots' choice selects nothing.
    results = timesim.simulate("trekking", 3, 3000, "greedy", seed=1, plans_dealt=3)
    plans, cards = (results.details(k)["estimate"].unstack() for k in ("itineraries", "cards"))
    assert plans["lead"].abs().max() < 2
    assert cards["take_rate"].between(0.2, 0.97).all()
