"""The audit's statistics and experiments, against values that are known."""

from dataclasses import replace

import numpy as np
import pytest

import timesim
from timesim import catalog
from timesim.engine.contract import listed
from timesim.lab.audit import playing, sequential
from timesim.lab.audit.checks.seats import smallest_handicap
from timesim.lab.audit.checks.unused import _restricted
from timesim.lab.audit.findings import Scale
from timesim.lab.audit.hints import NONE, Cost, hints_of
from timesim.lab.audit.sequential import Interval
from timesim.lab.run.request import Request


def random_games(game, count, **rules):
    match, deals = Request(game, 2, 1, "random", 1, rules).check(), np.arange(count)
    return match, deals, playing.play(match, playing.dealt(match, deals))


@pytest.mark.parametrize("truth", [0.01, 0.33])
@pytest.mark.parametrize("interval", [sequential.rate, lambda v, n: sequential.mean(v, n, 1)])
def test_intervals_hold_even_if_one_stops_at_the_worst_look(truth, interval):
    ends = np.cumsum(sequential.schedule(1000, Cost(1, 0.001), 1, 60, 60))
    assert len(ends) == 3
    runs = np.random.default_rng(1).random((1000, ends[-1])) < truth
    looks = ([interval(run[:end], len(ends)) for end in ends] for run in runs)
    missed = sum(any(not low <= truth <= high for _, low, high in each) for each in looks)
    assert missed <= 55


def test_a_schedule_keeps_to_its_seconds_and_has_fewer_looks_where_batches_are_dear():
    cost = Cost(1, 0.01)
    first, *later = sequential.schedule(40, cost, 9, 1, 10**6)
    assert 38 < 3 * cost.batch + (9 * first + 3 * sum(later)) * cost.game <= 40
    assert len(sequential.schedule(40, Cost(6, 0.01), 9, 1, 10**6)) == 1


@pytest.mark.parametrize(
    ("figure", "level"),
    [
        ((0.01, -0.02, 0.04), "fine"),
        ((0.01, -0.20, 0.22), "unknown"),
        ((0.05, 0.01, 0.09), "warning"),
        ((0.05, -0.01, 0.11), "unknown"),
        ((0.20, 0.02, 0.38), "warning"),
        ((0.20, 0.12, 0.28), "broken"),
    ],
)
def test_the_interval_has_to_back_a_level(figure, level):
    assert Scale(0, 0.03, 0.15).level(Interval(*figure)) == level


@pytest.mark.parametrize("ahead", [(0, 0, 0), (0, 12, 0), (5, 2, 0), (3000, 0, 0)])
def test_the_smallest_handicap_undoes_a_head_start(ahead):
    scores = np.random.default_rng(2).integers(60, 75, (8000, 3)) + ahead
    assert smallest_handicap(scores, 0.015).tolist() == [max(ahead) - each for each in ahead]


@pytest.mark.parametrize(
    ("given", "coins"),
    [
        ({}, [4, 7]),
        ({"start_coins": [9, 1]}, [9, 4]),
        ({"start_coins": "usual * seat"}, [4, 11]),
        ({"setup": {"coins": [20, 0]}}, [20, 3]),
    ],
)
def test_a_handicap_comes_on_top_of_any_start_value(given, coins):
    rules = dict(given)
    engine = catalog.configure("khronos", 2, rules, rules.pop("setup", None))
    changed = engine.variant.changed(hints_of(engine).with_handicap([0, 3])).engine()
    assert changed.scores(changed.start(np.zeros(1, np.uint64)))[:, 0].tolist() == coins


@pytest.mark.parametrize("game", catalog.BUILT_IN)
def test_a_denied_part_takes_away_just_the_moves_that_use_it(game):
    match, deals, rows = random_games(game, 30)
    parts = hints_of(match.engine).parts()
    match = replace(match, engine=_restricted(match.engine, parts))
    decisions = ((rows["moves"] != NONE).sum(axis=1) * np.linspace(0.1, 0.9, 30)).astype(int)
    state = playing.positions(match, deals, rows["moves"], deals, decisions)
    games, moves = listed(match.engine.choices(state, deals))
    for number, part in enumerate(parts, 1):
        state.counters[-1] = number
        assert part.used_by(moves).any(), part.subject
        assert (match.engine.is_legal(state, games, moves) != part.used_by(moves)).all()


@pytest.mark.parametrize("game", catalog.BUILT_IN)
def test_a_swapped_card_is_taken_by_a_legal_move(game):
    match, deals, rows = random_games(game, 6)
    engine, hints = match.engine, hints_of(match.engine)
    piles = np.array([item.pile for item in hints.items()])
    games, decisions = (rows["moves"] != NONE).nonzero()
    state = playing.positions(match, deals, rows["moves"], games, decisions)
    moves = rows["moves"][games, decisions].astype(np.intp)
    picked = hints.picked(state, np.arange(len(state)), moves)
    (i,) = (picked != NONE).nonzero()
    state, every, rng = state.select(i), np.arange(len(i)), np.random.default_rng(3)
    items = np.array([rng.choice((piles == piles[item]).nonzero()[0]) for item in picked[i]])
    held = engine.observe(state, every, engine.decider(state, every))
    taking = hints.replace(state, moves[i], items)
    changed = (held != engine.observe(state, every, engine.decider(state, every))).any(axis=1)
    assert changed.mean() > 0.5
    (forced,) = (taking != NONE).nonzero()
    assert engine.is_legal(state, forced, taking[forced]).all()
    assert (hints.picked(state, forced, taking[forced]) == items[forced]).all()


def test_a_cards_value_is_in_points():
    def worth(**rules):
        settings = {"games": 25, "bots": "greedy", "seed": 1, "workers": 1, "days": 1}
        return timesim.card_values("trekking", **settings, **rules)

    plain, rich = worth(), worth(bonus="8 * (card == 'giza')")
    assert list(plain.table.columns) == ["estimate", "low", "high"]
    assert (len(plain.table), len(plain.itineraries)) == (36, 24)
    assert abs(plain.table["estimate"].mean()) < 1e-9
    assert rich.table.index[0] == "giza"
    assert 5 < rich.table.loc["giza", "estimate"] - plain.table.loc["giza", "estimate"] < 11
    assert "Great Pyramid" in rich.verdict.splitlines()[0]
    assert rich.plot().axes
