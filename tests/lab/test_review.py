"""A review finds what a move gave away, from what its player could know."""

import numpy as np
import pytest
from support import open_field

import timesim
from timesim import catalog
from timesim.engine import chance
from timesim.engine.batch import ONLY, joined
from timesim.lab.review.losses import losses
from timesim.play.session import session

CASTLE = ("might castle A1 p1", "might city D1", "might city D4", "might city G1")


def last_turn(coins):
    """p1 is about to collect 9 coins in Might."""
    setup = {"buildings": CASTLE, "round": 7, "coins": coins, "hands": [[], []]}
    return timesim.new("khronos", seed=1, map="..........\n" * 8, setup=setup)


@pytest.mark.parametrize(("coins", "decided"), [([3, 5], False), ([3, 90], True)])
def test_a_blunder_is_found_even_in_a_game_that_is_decided(coins, decided):
    game = last_turn(coins)
    for move in ("travel might faith", "travel might faith", "end", "end"):
        game.play(move)
    review = game.review(seed=1)
    worst = review.table.loc[3]  # it could still have gone back
    assert (worst.player, worst.better, worst.grade) == ("p1", "travel faith might", "blunder")
    assert worst.loss == pytest.approx(8, abs=2)
    assert (worst.chance_loss < 0.01) == decided
    assert review.costliest[0].number == 3
    assert "Income of p1 would be 9, not 0." in review.verdict
    assert review.chances.iloc[-1].tolist() == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize("name", catalog.BUILT_IN)
def test_hidden_cards_change_no_judgement(name):
    game = timesim.new(name, seed=4)
    for _ in range(5):
        game.play(game.suggest("greedy"))
    engine, state = session(game).engine, session(game).state
    played, judge = (
        np.array([engine.read(state, game.suggest("random"))]),
        timesim.bot("learned").judge(engine),
    )
    other = engine.resample(state.copy(), engine.decider(state, ONLY), chance.keys(9, ONLY))
    one, two = (losses(judge, joined([each]), played, 1, int) for each in (state, other))
    assert one.lead[0] > 0
    assert np.array_equal(one, two)


@pytest.mark.slow
def test_a_whole_game_has_a_row_for_each_decision_and_the_weaker_player_loses_more(tmp_path):
    game = timesim.simulate("trekking", 2, 1, ["random", "learned"], seed=1).replay(0)
    review = game.review(seed=1)
    table = review.table
    assert list(table) == ["player", "move", "better", "loss", "chance_loss", "grade"]
    assert table.move.tolist() == game.moves
    assert ((table.better == table.move) == (table.loss == 0)).all()
    assert table[table.player == "p1"].loss.sum() > 4 * table[table.player == "p2"].loss.sum()
    assert np.allclose(review.chances.sum(axis=1), 1)
    assert table.equals(game.review(seed=1).table)
    review.save_report(tmp_path / "review.html")
    assert "The costliest moves of p1" in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_there_is_nothing_to_review_before_the_first_move():
    with pytest.raises(timesim.InputError, match="No move has been played"):
        open_field().review()
