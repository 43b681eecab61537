"""Saved games get the lab's metrics, beside the bots'."""

import shutil
from html import unescape

import pandas as pd
import pytest

import timesim
from timesim.play.session import session


def save(folder, results, stem):
    files = [folder / f"{stem}{number}.toml" for number in range(len(results.scores))]
    for number, file in enumerate(files):
        results.replay(number).save(file)
    return files


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("trekking", {"days": 1, "bonus": "slot == 1"}),
        ("khronos", {"rounds": 2, "income_rounds": [2]}),
    ],
)
def test_the_metrics_are_those_of_simulate(tmp_path, game, rules):
    results = timesim.simulate(game, 3, 3, seed=5, **rules)
    study = timesim.playtests(save(tmp_path, results, "game"), bots="random", games=3, seed=5)
    pd.testing.assert_frame_equal(study.summary(), results.summary())
    assert list(study.table["bots"]) == list(study.table["estimate"])
    assert not study.table["clear"].any() and "do not clearly differ" in study.verdict


@pytest.mark.slow
def test_other_rules_are_grouped_and_unusable_files_named(tmp_path):
    careless = save(tmp_path, timesim.simulate("trekking", games=6, seed=1, days=1), "a")
    other = timesim.simulate("trekking", games=1, seed=2, days=1, punctuality=9).replay(0)
    other.undo()  # it was saved while looking back, and still is a finished game
    other.save(tmp_path / "b.toml")
    shutil.copy(careless[0], tmp_path / "copy.toml")
    timesim.new("trekking").save(tmp_path / "begun.toml")
    (tmp_path / "<b>.toml").write_text("game = [")

    study = timesim.playtests([tmp_path, tmp_path / "missing.toml"], games=60)
    first, second = study.groups
    assert study.groups == {first: [*map(str, careless)], second: [str(tmp_path / "b.toml")]}
    assert study.summary().index.names == ["group", "metric"]
    assert study.summary(second).loc["mean_score_p1", "estimate"] < 100
    assert study.results[second].provenance["changed"] == {"days": 1, "punctuality": 9}
    reasons = {name.removeprefix(f"{tmp_path}/"): why for name, why in study.skipped.items()}
    assert reasons.keys() == {"<b>.toml", "begun.toml", "copy.toml", "missing.toml"}
    assert "TOML" in reasons["<b>.toml"] and "unfinished" in reasons["begun.toml"]
    assert "a0.toml" in reasons["copy.toml"]
    assert study.verdict.startswith("People differ most in") and "begun.toml" in study.verdict
    assert study.table.loc[(first, "mean_score"), "clear"]
    cell = study._repr_html_()
    assert "<b>" not in cell and "<b>.toml" in unescape(cell)


@pytest.mark.parametrize(
    ("files", "text"), [([], "1 to 5,000"), (3, "saved games"), (["nowhere.toml"], "nowhere.toml")]
)
def test_refusals(files, text):
    with pytest.raises(timesim.InputError, match=text):
        timesim.playtests(files)


def test_a_bots_seat_is_not_counted_as_a_persons():
    played = timesim.simulate("trekking", games=2, seed=1, days=1)
    against, watched = played.replay(0), played.replay(1)
    session(against).history.reseat(former_bots=["p2"])
    session(watched).history.reseat(former_bots=["p1", "p2"])
    study = timesim.playtests([against, watched], games=4)
    people = study.summary()["estimate"]
    assert people["mean_score"] == played.scores[0, 0] != played.scores[0, 1]
    assert "win_rate_p2" not in people and "actions_take" not in people
    assert list(study.skipped.values()) == ["Bots played all of its seats."]
    assert "only the people's seats" in study.verdict and study.plot().axes


def test_a_stored_study_names_the_version_that_played_it(tmp_path, monkeypatch):
    game = timesim.simulate("trekking", games=1, seed=1, days=1).replay(0)
    timesim.playtests([game], bots="random", games=2, out=tmp_path)
    monkeypatch.setattr("timesim.lab.studies.base.Study.version", "99.0")
    study = timesim.open_study(tmp_path)
    assert study.provenance["version"] == timesim.__version__
    assert [each.version for each in study.results.values()] == [timesim.__version__]
