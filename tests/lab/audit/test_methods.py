"""The audit's statistics and experiments, against values that are known."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from known_games.jobs import Jobs
from scipy import stats

import timesim
from timesim import catalog, kit
from timesim.engine.batch import runs
from timesim.engine.contract import listed
from timesim.lab.audit.costs import of_a_decision
from timesim.lab.audit.evidence import LOOKS, RISK, Values
from timesim.lab.audit.findings import Finding, Scale
from timesim.lab.audit.handicap import smallest_handicap
from timesim.lab.audit.hints import NONE, hints_of
from timesim.lab.audit.restrictions import restricted_engine
from timesim.lab.audit.usual_games import positions
from timesim.lab.audit.worth import Worth
from timesim.lab.checks.base import Check
from timesim.lab.run.request import Request
from timesim.lab.stats.intervals import Interval, Sample


def random_games(game, count, **rules):
    match = Request(game, 2, 1, "random", 1, rules).check()
    return match, np.arange(count), match.play(range(count), keep_moves=True).script


@pytest.mark.parametrize("truth", [0.02, 0.33])
@pytest.mark.parametrize("kind", [{"share": True}, {"reach": 1}], ids=str)
def test_intervals_hold_even_if_one_stops_at_the_worst_look(truth, kind):
    runs, missed = np.random.default_rng(1).random((50 * 2**LOOKS, 4000)) < truth, False
    for end in 50 * (2 ** np.arange(1, LOOKS + 1) - 1):
        sample = Sample(end, runs[:end].mean(axis=0), runs[:end].var(axis=0))
        _, low, high = sample.interval(risk=RISK, **kind)
        missed |= (low > truth) | (high < truth)
    assert missed.mean() <= 0.055


def test_the_audit_has_students_interval_for_four_games():
    values = [1.0, 2.0, 4.0, 9.0]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert Values(pd.Series(values), 0.05).mean()[1:] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("figure", "level"),
    [
        ((0.01, -0.02, 0.04), "fine"),
        ((0.01, -0.05, 0.07), "unknown"),
        ((0.01, -0.20, 0.22), "unknown"),
        ((0.05, 0.02, 0.08), "warning"),
        ((0.05, -0.01, 0.11), "unknown"),
        ((0.20, 0.02, 0.38), "warning"),
        ((0.20, 0.12, 0.28), "broken"),
    ],
)
def test_the_interval_has_to_back_a_level(figure, level):
    assert Scale(0, 0.03, 0.15).judge(Interval(*figure)).level == level


@pytest.mark.parametrize(
    ("better", "level"),
    [((0.2, 0.16, 0.24), "broken"), ((0.1, 0.06, 0.14), "warning"), ((0.1, 0.02, 0.18), "broken")],
)
def test_a_fault_is_not_broken_if_a_better_bot_is_sure_of_a_slighter_one(better, level):
    def finding(figure):
        judged = {"judgement": Scale(0, 0.03, 0.15).judge(figure), "figure": figure}
        words = dict.fromkeys(("check", "subject", "name", "claim", "detail", "brief"), "")
        return Finding(**judged, **words, bot=object(), values=None)

    check = SimpleNamespace(ladder=SimpleNamespace(second_is_better=True), doubt="")
    own, other = finding(Interval(0.2, 0.18, 0.22)), finding(Interval(*better))
    assert Check._weighed(check, own, other).level == level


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


@pytest.mark.slow
@pytest.mark.parametrize("game", catalog.BUILT_IN)
def test_a_denied_part_takes_away_just_the_moves_that_use_it(game):
    match, deals, script = random_games(game, 30)
    parts = hints_of(match.engine).parts()
    match = replace(match, engine=restricted_engine(match.engine, parts))
    decisions = (script.lengths * np.linspace(0.1, 0.9, 30)).astype(int)
    state = positions(match, deals, script, deals, decisions)
    games, moves = listed(match.engine.choices(state, deals))
    for number, part in enumerate(parts, 1):
        state.counters[-1] = number
        assert part.used_by(moves).any(), part.subject
        assert (match.engine.is_legal(state, games, moves) != part.used_by(moves)).all()


@pytest.mark.parametrize("game", catalog.BUILT_IN)
def test_a_swapped_card_is_taken_by_a_legal_move(game):
    match, deals, script = random_games(game, 6)
    engine, hints = match.engine, hints_of(match.engine)
    piles = np.array([item.pile for item in hints.items()])
    games, decisions = runs(script.lengths)
    state = positions(match, deals, script, games, decisions)
    moves = script.moves.astype(np.intp)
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_cards_are_worth_the_same_in_recorded_games_as_in_games_played_again():
    match = Request("trekking", 2, 1, "greedy", 1, {"days": 1}).check()
    script = match.play(range(3, 9), keep_moves=True).script
    played, recorded = (
        Worth(match, 6, ["giza"], first=3, source=source).call(range(6))()
        for source in (None, script)
    )
    assert np.array_equal(played.scores, recorded.scores)
    assert np.array_equal(played.moves, recorded.moves)
    assert np.nansum(np.abs(played.columns["gain giza"])) > 0
    np.testing.assert_equal(played.columns, recorded.columns)


class Laborious(Jobs):
    """The same moves and parts, and so the same size, but each move is much more work."""

    name = "laborious"

    def after_move(self):
        for _ in range(200):
            self.pay[0, *self.mover] += 0
        super().after_move()


@pytest.mark.parametrize("bot", ["random", "greedy", "learned", "search", "expert"])
def test_a_kit_games_cost_follows_the_work_that_its_rules_do(bot):
    light, heavy = (catalog.configure(kit.add(g).name, 2, {}, None) for g in (Jobs, Laborious))
    cheap, dear = (hints_of(engine).cost(bot, None) for engine in (light, heavy))
    assert dear.batch > 4 * cheap.batch and dear.game > 4 * cheap.game
    assert of_a_decision.__wrapped__(light, bot) == of_a_decision(light, bot)


def test_the_work_of_a_game_with_its_own_engine_can_be_counted():
    engine = catalog.configure("trekking", 2, {}, None)
    costs = [of_a_decision(engine, bot).game for bot in ("random", "learned", "expert")]
    assert 0 < 3 * costs[0] < costs[1] < costs[2] / 3


@pytest.mark.parametrize("game", catalog.BUILT_IN)
def test_a_reshuffle_changes_what_comes_and_nothing_that_anyone_sees(game):
    match, deals, script = random_games(game, 20)
    engine, state = match.engine, positions(match, deals, script, deals, script.lengths // 3)
    other = hints_of(engine).reshuffle(state.copy(), ~state.key)
    for seat in (0, 1):
        assert np.array_equal(*(engine.observe(s, deals, deals * 0 + seat) for s in (state, other)))
    greedy = match.played_by(timesim.bot("greedy"))
    assert not np.array_equal(*(greedy.finish(s, deals).scores for s in (state, other)))
