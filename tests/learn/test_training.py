"""Training: that it learns, repeats, goes on after an interrupt, and serves studies."""

import numpy as np
import pytest
from example import lowtide  # noqa: F401

import timesim
from timesim import bots, catalog
from timesim.bots import stored
from timesim.bots.weights import Trial, Weights
from timesim.games.trekking.features import TrekkingFeatures
from timesim.lab.run.workers import Workers
from timesim.learn import course, shipping
from timesim.learn.cache import prepare, remarks
from timesim.learn.descent import FloatNetwork
from timesim.learn.trials import trial

pytestmark = pytest.mark.filterwarnings("ignore:The learned bot has not got past")
SHORT = {"days": 1, "day_hours": 6}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(stored.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(TrekkingFeatures, "effort", 48)
    return tmp_path / "cache" / "weights"


@pytest.fixture
def rounds(monkeypatch):
    """The games of every run of self-play so far. A `stop` among them interrupts the second."""
    played, real = [], course.self_play

    def watched(*arguments):
        if played[:1] == ["stop"] and len(played) == 2:
            played.clear()
            raise KeyboardInterrupt
        played.append(arguments[-1])
        return real(*arguments)

    monkeypatch.setattr(course, "self_play", watched)
    return played


@pytest.mark.slow
def test_a_game_with_only_an_engine_learns_from_scratch(lowtide):  # noqa: F811
    # The scores show nothing of a tour until it is complete.
    rules = {"rounds": 5, "waves": [0, 0, 0, 0], "tour_prize": 60}
    bot = timesim.train(lowtide, games=600, seed=1, **rules)
    first, last = bot.curve.iloc[0], bot.curve.iloc[-1]
    assert first.low < 0.5 < last.low
    assert last.lead > first.lead + 5
    assert bot.verdict.startswith("The learned bot beats greedy. After 600 games")


def test_a_game_with_only_an_engine_gets_every_bot(lowtide):  # noqa: F811
    assert bots.names(lowtide) == ["random", "greedy", "search", "learned", "expert"]
    game = timesim.new(lowtide, seed=1, rounds=4)
    for player in (*bots.names(lowtide), *bots.LEVELS):
        game.play(game.suggest(player))
    engine = catalog.configure(lowtide, 2, {}, None)
    greedy, random = bots.seat("greedy,random", engine)
    assert trial(engine, greedy, random, 40, 1, Workers(1)).low > 0.6
    with pytest.raises(timesim.InputError, match="no styles and no weights"):
        game.suggest("warlord")


@pytest.mark.slow
def test_the_seed_alone_decides_what_is_learned():
    one, two, other = (
        timesim.train("trekking", 3, 24, seed, workers, **SHORT)
        for seed, workers in ((1, 1), (1, 2), (2, 1))
    )
    assert one.own.to_bytes() == two.own.to_bytes()
    assert one != other


@pytest.mark.slow
def test_an_interrupted_training_goes_on_to_the_same_end(rounds, cache, capsys):
    whole = timesim.train("trekking", seed=1, **SHORT)
    all_rounds, rounds[:] = list(rounds), ["stop"]
    part = timesim.train("trekking", seed=1, **SHORT)
    assert "Interrupted after 12 of 48 games" in capsys.readouterr().err
    assert part != whole
    assert timesim.train("trekking", seed=1, **SHORT).own.to_bytes() == whole.own.to_bytes()
    assert rounds == all_rounds[1:]
    assert not list(cache.glob("unfinished/*"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opening", "games", "anew"), [(0.55, 64, True), (0.85, 64, False), (0.55, 32, False)]
)
def test_only_rules_that_overturn_its_strategy_get_a_new_judge(monkeypatch, opening, games, anew):
    def match(*arguments):
        return Trial(trained=arguments[-1], games=100, win_rate=opening, low=0, high=1, lead=0)

    monkeypatch.setattr(course, "trial", match)
    old = stored.shipped(catalog.find("trekking"), 2)
    new = timesim.train("trekking", games=games, seed=1, **SHORT).own

    def likeness(name):
        layers = (getattr(weights, name).layers[0].ravel() for weights in (old, new))
        return np.corrcoef(*layers)[0, 1]

    assert likeness("proposer") > 0.5
    assert abs(likeness("judge")) < 0.2 if anew else likeness("judge") > 0.9


@pytest.mark.slow
def test_a_saved_bot_trains_further_and_plots_its_whole_curve(tmp_path):
    timesim.train("trekking", games=16, seed=1, **SHORT).save(tmp_path / "bot.npz")
    bot = timesim.train("trekking", games=16, seed=1, start=tmp_path / "bot.npz", **SHORT)
    assert bot.curve.index.tolist() == [0, 8, 16, 24, 32]
    line = bot.plot(language="de").axes[0].lines[0]
    assert np.allclose(line.get_ydata(), bot.curve.win_rate * 100)
    assert bot.verdict in bot._repr_html_()


def test_it_says_so_if_it_has_not_got_past_greedy():
    rules = {"rounds": 1, "income_rounds": [], "cards_per_pawn": 0}  # always a draw
    with pytest.warns(UserWarning, match="has not got past greedy.*More games may help"):
        bot = timesim.train("khronos", games=4, seed=1, **rules)
    assert remarks([bot], catalog.configure("khronos", 2, rules, None)) == [bot.verdict]


def test_training_starts_from_exactly_the_weights_that_it_is_given():
    judge, rng = stored.shipped(catalog.find("trekking"), 2).judge, np.random.default_rng(1)
    examples = rng.integers(0, 64, (50, len(judge.names)), np.int16)
    student = FloatNetwork.of(judge, (), examples, rng)
    assert np.allclose(student.answers(examples).T, judge(examples.T), atol=0.02)
    assert np.allclose(student.network()(examples.T), judge(examples.T), atol=0.02)


@pytest.mark.slow
def test_a_study_trains_once_for_each_variant_but_the_printed_one(rounds, cache):
    variants = {"printed": {}, "set up": {"setup": {"crystals": [2, 2]}}, "short": SHORT}
    first = timesim.compare("trekking", variants, games=4, bots="learned", seed=1)
    assert sum(map(len, rounds)) == 48
    (kept,) = cache.glob("*.npz")
    assert Weights.load(kept).record.rules == SHORT
    again = timesim.compare("trekking", variants, games=4, bots="learned", seed=1, workers=2)
    assert sum(map(len, rounds)) == 48
    assert again.table.equals(first.table)

    whole = kept.read_bytes()
    kept.write_bytes(whole[:100])
    timesim.simulate("trekking", games=1, bots=["expert", "greedy"], **SHORT)
    assert kept.read_bytes() == whole


@pytest.mark.slow
def test_a_head_start_takes_a_brief_course_from_the_weights_without_it(rounds, cache):
    for head_start in ({"start_points": [0, 3]}, {"start_crystals": "seat"}):
        engine = catalog.configure("trekking", 2, SHORT | head_start, None)
        prepare(bots.seat("learned", engine), engine)
    assert [len(games) for games in rounds[-2:]] == [8, 8]
    assert sum(map(len, rounds)) == 48 + 16
    assert len(list(cache.glob("*.npz"))) == 3


def test_a_folder_keeps_its_weights_and_has_the_last_word(tmp_path, rounds, cache):
    engine, folder = catalog.configure("trekking", 2, SHORT, None), tmp_path / "study"
    prepare(first := bots.seat("learned", engine), engine, folder=folder)
    (kept,) = folder.iterdir()
    assert Weights.load(kept) == first[0].weights_for(engine.variant)
    (other := stored.shipped(engine.variant.game, 2)).save(kept)
    prepare(second := bots.seat("expert", engine), engine, folder=folder)
    assert second[0].guide.weights_for(engine.variant) == other


def test_a_cache_that_cannot_be_written_costs_one_training(tmp_path, rounds):
    (tmp_path / "cache").write_text("in the way")
    engine = catalog.configure("trekking", 2, SHORT, None)
    with pytest.warns(UserWarning, match="cannot be cached"):
        prepare(bots.seat("learned", engine), engine)
    prepare(bots.seat("learned", engine), engine)
    assert sum(map(len, rounds)) == 48


def test_all_problems_of_a_call_are_told_at_once():
    with pytest.raises(timesim.InputError) as caught:
        timesim.train("trekking", games=0, workers=0, seed=-1, dais=2)
    assert [line.split(":")[0] for line in caught.value.problems] == [
        "games",
        "seed",
        "workers",
        "rules.dais",
    ]
    with pytest.raises(timesim.InputError, match="start: 'greedy' cannot be trained"):
        timesim.train("trekking", start=timesim.bot("greedy"))


@pytest.mark.slow
def test_shipping_trains_each_number_of_players_from_the_one_before(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(TrekkingFeatures, "schooling", (16, 8))
    monkeypatch.setattr(stored, "shipped_file", lambda game, n: tmp_path / f"{n}-players.npz")
    monkeypatch.setattr(stored, "shipped", lambda game, n: Weights.blank(game.name, n))
    shipping.ship("trekking", [2, 3], workers=1)
    two, three = (Weights.load(tmp_path / f"{n}-players.npz") for n in (2, 3))
    assert [(w.record.players, w.record.games) for w in (two, three)] == [(2, 16), (3, 8)]
    assert np.corrcoef(*(w.proposer.layers[0].ravel() for w in (two, three)))[0, 1] > 0.9
    assert capsys.readouterr().out.count("CPU seconds") == 2
