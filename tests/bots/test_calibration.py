"""Win chances: of the positions that are given 70 in 100, about 70 are won."""

from functools import partial

import known_games
import numpy as np
import pytest

from timesim import catalog
from timesim.bots import stored
from timesim.bots.calibration import fitted, outcomes, softmax
from timesim.bots.learned import Learned


def test_the_fit_finds_how_far_a_judge_is_too_sure():
    rng = np.random.default_rng(1)
    signs = rng.normal(size=(2, 3, 5000)) * 4
    winners = (softmax(signs[0] / 4).cumsum(axis=0) < rng.random(5000)).sum(axis=0)
    assert fitted(signs, np.eye(3)[:, winners], 5000) == pytest.approx([0.25, 0], abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rules"),
    [("orchard", {}), ("trekking", {"days": 1, "bonus": "9 * (source == 'deck')"})],
)
def test_chances_are_true_in_a_game_that_it_has_not_learned(name, rules, tmp_path, monkeypatch):
    monkeypatch.setenv(stored.CACHE_VARIABLE, str(tmp_path))
    if name in known_games.GAMES:
        known_games.add(name)
    engine, bot = catalog.configure(name, 2, rules, None), Learned()
    choose, chances = partial(bot.choose, engine), bot.judge(engine).chances
    shown, won = outcomes(engine, choose, chances, 500, seed=1)
    for low, high in ((0.5, 0.65), (0.65, 0.85), (0.85, 1)):
        band = (low < shown) & (shown <= high)
        assert won[band].mean() == pytest.approx(shown[band].mean(), abs=0.07)
