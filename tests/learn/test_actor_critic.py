"""The learner for kit games, on games whose best play is known."""

import random

import known_games
import numpy as np
import pytest
from known_games.race import Race
from support import ROOT

import timesim
from timesim import kit
from timesim.bots import stored

pytestmark = pytest.mark.filterwarnings("ignore:The learned bot has not got past")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(stored.CACHE_VARIABLE, str(tmp_path))


def moves_of(name, bot, games=40):
    results = timesim.simulate(name, 2, games, bot, seed=1)
    return [results.replay(number).moves for number in range(games)]


@pytest.mark.slow
def test_it_plays_to_win_where_points_mislead():
    bot = timesim.train(name := known_games.add("lottery"), games=3000, seed=1)
    assert {move for game in moves_of(name, bot, 10) for move in game} == {"save"}
    assert {game[0] for game in moves_of(name, "greedy", 10)} >= {"gamble"}


@pytest.mark.slow
def test_it_learns_a_late_payoff_and_plays_as_before_once_saved(tmp_path):
    bot = timesim.train(name := known_games.add("vineyard"), games=1500, seed=1)
    bot.save(tmp_path / "bot.npz")
    one, other = (
        timesim.simulate(name, 2, 200, each, seed=1).scores
        for each in (bot, timesim.load_bot(tmp_path / "bot.npz"))
    )
    assert np.array_equal(one, other)
    assert one.mean() > 98  # of 100 with best play, and 84 without planting


@pytest.mark.slow
def test_equal_moves_are_chosen_by_lot():
    bot = timesim.train(name := known_games.add("race"), games=600, seed=1, rounds=3)
    assert 0.3 < np.mean([game[0] == "roll red" for game in moves_of(name, bot)]) < 0.7


@pytest.mark.slow
def test_it_never_folds_a_hand_that_it_could_win_and_sees_no_secret():
    bot = timesim.train(name := known_games.add("kuhn"), games=2000, seed=1)
    assert 0.44 < timesim.simulate(name, 2, 2000, bot, seed=1).win_rate[0] < 0.56
    assert timesim.simulate(name, 2, 2000, [bot, "random"], seed=1).win_rate[0] > 0.55


def test_a_faulty_game_is_not_trained():
    @kit.add
    class Loaded(Race):
        name = "loaded"

        @kit.verb("{who} rolls.")
        def roll(self, die):
            self.place[self.mover] += random.randrange(6)

    with pytest.raises(timesim.InputError, match=r"cannot be studied.*seed"):
        timesim.train("loaded", games=10)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "games"), [("vineyard", 300), ("trekking", 75_000)])
def test_a_bot_of_format_1_opens_whole_plays_and_trains_further(name, games, tmp_path):
    if name in known_games.GAMES:
        known_games.add(name)
    bot = timesim.load_bot(path := ROOT / f"tests/format-1/{name}.npz")
    assert bot.verdict.startswith(f"The learned bot beats greedy. After {games:,} games")
    bot.save(tmp_path / "again.npz")
    assert (tmp_path / "again.npz").read_bytes() == path.read_bytes()
    assert timesim.simulate(name, 2, 30, [bot, "random"], seed=1).win_rate[0] > 0.8
    assert timesim.train(name, games=8, seed=1, start=bot).curve.index[-1] == games + 8
