"""The example game, from its own rules to all that Timesim gives it."""

import numpy as np
import pytest
from example import FOLDER, lowtide  # noqa: F401
from support import ROOT

import timesim
from timesim import kit

pytestmark = pytest.mark.usefixtures("lowtide")
CALM = {"waves": [0, 0, 0, 0], "wash": [0, 0, 0, 0]}


def test_it_is_short_and_a_stranger_to_timesim():
    source = (FOLDER / "lowtide.py").read_text(encoding="utf-8")
    assert len(source.splitlines()) <= 200
    assert [line for line in source.splitlines() if "timesim" in line] == [
        "from timesim import kit"
    ]
    files = [*ROOT.glob("timesim/**/*.py"), *ROOT.glob("widgets/**/*.js")]
    assert [f for f in files if "lowtide" in f.read_text("utf-8").lower().replace(" ", "")] == []
    assert "lowtide" in timesim.installed_games()


@pytest.mark.slow
def test_it_keeps_the_contract():
    assert len(kit.check("lowtide")) == 5
    formulas = {"bonus": "sales + (pool == 'reef')", "final_bonus": "visits('reef') - rank"}
    counters = {"sales": "sales + (action == 'sell')"}
    kit.check("lowtide", 3, house_rules="loaned_boots, full_baskets", counters=counters, **formulas)


def test_combing_selling_and_the_end():
    setup = {"shells": [2, 0, 5, 0], "price": 3, "visits": [[1, 1, 0, 1], [0, 0, 0, 0]]}
    game = timesim.new("lowtide", seed=1, rounds=2, setup=setup, **CALM)
    assert game.legal_moves() == ["comb beach", "comb reef"]
    for move in ("comb reef", "comb beach", "sell"):
        game.play(move)
    now = game.snapshot()
    assert (now["coins"], now["basket"], now["price"]) == ([20, 0], [0, 2], 1)
    assert now["score"] == [40, 2]
    assert str(game.play("sell")[-1]) == "The game is over: p1 wins with 40 coins."
    assert [game.snapshot()[key] for key in ("round", "turn", "winners")] == [2, "", ["p1"]]


@pytest.mark.parametrize(("boots", "chance"), [(0, 3 / 6), (2, 1 / 6), (3, 0)])
def test_a_wave_spills_the_basket_as_often_as_the_die_says(boots, chance):
    setup = {"shells": [0, 0, 0, 1], "basket": [9, 0], "boots": [boots, 0], "waves": [0, 0, 0, 3]}
    forbid = {"only the sandbar": "seat == 2 or action != 'comb'"}
    scores = timesim.simulate(
        "lowtide", 2, 3000, seed=1, rounds=1, setup=setup, forbid=forbid, **CALM
    ).scores[:, 0]
    assert set(scores) <= {0, 10}
    assert np.mean(scores == 0) == pytest.approx(chance, abs=0.03)


def test_a_seed_keeps_its_game():
    game = timesim.new("lowtide", 3, seed=1)
    assert game.snapshot()["shells"] == [1, 3, 1, 9]


def test_thinking_pays():
    rate = timesim.simulate("lowtide", 2, 40, ["search", "random"], seed=1, rounds=5).win_rate
    assert rate[0] > 0.7


@pytest.mark.slow
def test_studies_measure_its_verbs_and_sources():
    variants = {
        "printed": {},
        "no tours": {"tour_prize": 0},
        "late start": {"start_points": [0, 9]},
    }
    study = timesim.compare("lowtide", variants, games=200, bots="random", seed=1, workers=2)
    table = study.table["estimate"]
    assert table["printed", "points_tours"] > 0 == table["no tours", "points_tours"]
    assert table["late start", "points_handicap"] == 4.5
    verbs = [table["printed", f"actions_{verb}"] for verb in ("comb", "sell", "buy_boots")]
    assert 23.5 < sum(verbs) <= 24
    alone = timesim.simulate("lowtide", games=200, seed=1)
    assert table["printed", "mean_score_p1"] == pytest.approx(alone.scores[:, 0].mean())


@pytest.mark.slow
def test_a_game_of_it_can_be_reviewed():
    game = timesim.simulate("lowtide", 2, 1, seed=1, rounds=2).replay(0)
    assert game.review(seed=1).table["move"].tolist() == game.moves


def test_its_parameters_are_no_assumed_values_but_doubts_tries_them():
    study = timesim.doubts("lowtide", games=2, bots="random", seed=1, rounds=2)
    assert not study.provenance["assumed"]
    assert "rounds=3" in study.table.index.get_level_values(0)
