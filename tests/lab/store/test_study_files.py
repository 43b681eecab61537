"""Experiment files: `tune`, `focus`, and remarks on the tables that they name."""

import pytest

import timesim
from timesim.lab.run.jobs import Job

HEAD = 'game = "trekking"\nbots = "random"\nseed = 1\ngames = 40\nrules.days = 1\n'
TUNING = (
    HEAD + 'rules.start_points = [20, 0]\ntune."start_points[1]" = {from = 0, to = 40, step = 10}\n'
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(timesim.Study, "save_report", lambda self, path: None)

    def experiment(text, **options):
        (tmp_path / "study.toml").write_text(text)
        return timesim.experiment(tmp_path / "study.toml", tmp_path / "out", **options)

    return experiment


@pytest.mark.slow
def test_a_stopped_search_goes_on_and_gives_what_python_gives(run, tmp_path, monkeypatch):
    options = {"games": 40, "bots": "random", "seed": 1, "days": 1, "start_points": [20, 0]}
    expected = timesim.tune("trekking", {"start_points[1]": range(0, 41, 10)}, **options)
    play, played = Job.play, []

    def counted(job, deals):
        played.append(len(deals))
        if len(played) == 3:
            raise KeyboardInterrupt
        return play(job, deals)

    monkeypatch.setattr(Job, "play", counted)
    with pytest.raises(KeyboardInterrupt):
        run(TUNING)
    study = run(TUNING)
    assert sum(played) == 5 * 40 + 40 + 2 * 80  # the trials, the one that was cut off, the proof
    assert study.best == {"start_points[1]": 20} and study.verdict == expected.verdict
    assert study.trials.equals(expected.trials) and study.table.equals(expected.table)

    played.clear()
    assert run(TUNING).confirmed and timesim.open_study(tmp_path / "out").best == study.best
    with pytest.raises(timesim.InputError, match="different experiment"):
        run(TUNING + 'aim = "close games"')
    assert not played and (tmp_path / "out/trials.csv").exists()


@pytest.mark.slow
def test_the_focus_and_the_language_change_only_the_telling(run, tmp_path):
    sweep = HEAD + "sweep.punctuality = [0, 9]\n"
    assert "punctuality points" in run(sweep).verdict.split("\n")[0]
    assert "„Endstand“" in run(sweep + 'focus = "mean_score"', language="de").verdict.split("\n")[0]
    assert timesim.open_study(tmp_path / "out").focus == "mean_score"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('study = "tune"', "tune: is missing"),
        ("trials = 3", "trials: belongs to the study 'tune'"),
        ('tune.days = [1]\naim = "equal seat"', "'equal seats'"),
        ('tune.days = {from = 1, to = "x"}', "days.to: must be a whole number"),
        ("tune.dais = [1, 2]", "'days'"),
        ('sweep.days = [1]\nfocus = "margn"', "'margin'"),
    ],
)
def test_a_faulty_file_writes_nothing(run, tmp_path, text, cause):
    with pytest.raises(timesim.InputError, match=cause):
        run(HEAD + text)
    assert not (tmp_path / "out").exists()


def test_what_was_left_out_of_a_deck_is_still_said(run, tmp_path):
    rows = [f"{1000 + number},Event {number}" for number in range(60)]
    (tmp_path / "deck.csv").write_text("\n".join(["year,title", *rows, "soon,Nothing yet"]))
    rules = {"days": 1, "cards_file": tmp_path / "deck.csv", "skip_bad_rows": True}
    remarks = timesim.new("trekking", **rules).remarks
    stored = run(HEAD + 'rules.cards_file = "deck.csv"\nrules.skip_bad_rows = true')
    swept = timesim.sweep("trekking", {"punctuality": [0, 1]}, games=2, bots="random", **rules)
    assert remarks and all(line in s.verdict for line in remarks for s in (stored, swept))


@pytest.mark.slow
def test_a_tuning_tells_of_a_setting_that_the_rules_refuse():
    study = timesim.tune("trekking", {"days": [1, 99]}, games=4, bots="random", seed=1)
    assert list(study.skipped) == ["days=99"] and "1 setting was left out" in study.verdict
