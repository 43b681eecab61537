"""Folders that an earlier Timesim began, and folders that two runs want at once."""

import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pandas as pd
import pyarrow.parquet as pq
import pytest
from support import ROOT

import timesim
from timesim import kit
from timesim.lab.run.jobs import Job
from timesim.lab.store import folder as store
from timesim.lab.store import parquet
from timesim.lab.store.manifest import Manifest

RELEASED = ROOT / "tests/lab/format-1"
SMALL = "game = 'trekking'\ngames = 6\nbots = 'random'\nrules.days = 1\n"


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    """Drawing takes most of a small study's time."""
    monkeypatch.setattr(timesim.Study, "save_report", lambda self, path: None)


def run(folder, text, out="out"):
    file = folder / f"{threading.get_ident()}.toml"
    file.write_text(text)
    return timesim.experiment(file, folder / out)


def stored(folder):
    return {path.name: path.read_bytes() for path in folder.glob("parts/*")}


@pytest.fixture
def stopped(tmp_path):
    """The text of an experiment, of which the first release has played half into `out`."""
    return (shutil.copytree(RELEASED / "stopped", tmp_path / "out") / "experiment.toml").read_text()


@pytest.mark.slow
def test_a_folder_of_the_first_release_resumes_with_the_defaults_of_its_day(tmp_path, stopped):
    before = stored(tmp_path / "out")
    assert timesim.open_study(tmp_path / "out").provenance["games"] == 4
    study = run(tmp_path, stopped)
    assert before.items() < stored(tmp_path / "out").items()
    assert study.provenance["rules"]["ancestors"] == 12
    spelled_out = stopped.replace("[rules]", "[rules]\nancestors = 12")
    assert study.table.equals(run(tmp_path, spelled_out, "fresh").table)
    assert study.table.equals(run(tmp_path, spelled_out).table)


@pytest.mark.parametrize("rules", ["days = 1\nancestors = 6", "", "days = 1\nstart_crystals = 2"])
def test_other_rules_are_still_refused_there(tmp_path, stopped, rules):
    with pytest.raises(timesim.InputError, match="with other rules"):
        run(tmp_path, stopped.replace("days = 1", rules))


def test_todays_folder_does_not_lend_its_values(tmp_path):
    run(tmp_path, SMALL + "rules.ancestors = 12\nplayers = 3")
    with pytest.raises(timesim.InputError, match="with other rules"):
        run(tmp_path, SMALL + "players = 3")


@pytest.mark.slow
def test_games_of_bots_that_have_changed_are_put_aside(tmp_path, stopped, capsys):
    out, expected = tmp_path / "out", stopped.replace("[rules]", "[rules]\nancestors = 12")
    manifest = Manifest.load(out).model_copy(update={"version": "0.0.1"})
    owner = Manifest.load(out).fingerprint()
    for variant, (part,) in parquet.read_parts(out / "parts", owner)[0].items():
        other = replace(part, scores=part.scores + 1)
        parquet.write_part(out / "parts", manifest.fingerprint(), variant, 0, other)
    (out / "study.json").write_bytes(manifest.content())
    before = stored(out)
    study = run(tmp_path, stopped)
    assert "All games are played again" in capsys.readouterr().err
    assert study.table.equals(run(tmp_path, expected, "fresh").table)
    assert study.provenance["version"] == timesim.__version__
    assert stored(out / "earlier-1") == before
    assert timesim.open_study(out / "earlier-1").provenance["version"] == "0.0.1"


def test_tallies_that_may_have_overflowed_in_the_first_release_are_measured_again(tmp_path):
    rich = "rules.crystal_points = 10000\nrules.start_crystals = 10000"
    expected = run(tmp_path, SMALL + rich).details("cards")
    for path in tmp_path.glob("out/parts/*"):
        table = pq.read_table(path)
        notes = json.loads(table.schema.metadata[b"timesim"])
        del notes["exact"], notes["checksum"]
        notes["tallies"]["cards/lead"][2] = [-1] * len(notes["tallies"]["cards/lead"][2])
        pq.write_table(table.replace_schema_metadata({"timesim": json.dumps(notes)}), path)
    assert timesim.open_study(tmp_path / "out").details("cards").equals(expected)


def test_only_old_drafts_are_cleared_away(tmp_path):
    run(tmp_path, SMALL)
    old, new = (tmp_path / f"out/parts/.timesim-{name}.tmp" for name in ("killed", "busy"))
    old.touch(), new.touch(), os.utime(old, (0, 0))
    run(tmp_path, SMALL)
    assert new.exists() and not old.exists()


@pytest.mark.parametrize("seeds", [(1, 1), (1, 2)], ids=["the same", "different"])
def test_two_studies_that_start_in_one_folder_at_once(tmp_path, monkeypatch, seeds):
    together, create = threading.Barrier(2, timeout=120), store._create
    monkeypatch.setattr(store, "_create", lambda *given: (together.wait(), create(*given)))
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(run, tmp_path, f"{SMALL}seed = {seed}") for seed in seeds]
    opened = timesim.open_study(tmp_path / "out")
    for seed, each in zip(seeds, runs, strict=True):
        if seed == opened.seed:
            assert each.result().table.equals(opened.table)
        else:
            assert "holds a different experiment, with other seed" in str(each.exception())


@pytest.mark.slow
def test_a_resumed_study_goes_on_with_the_weights_that_it_began_with(tmp_path, monkeypatch):
    text = "game = 'trekking'\ngames = 2\nbots = ['learned', 'random']"
    first = run(tmp_path, text)
    assert len(list(tmp_path.glob("out/weights/*"))) == 1
    shutil.rmtree(tmp_path / "out/parts")
    monkeypatch.delattr("timesim.learn.cache.stored.found")  # there is no other source now
    assert run(tmp_path, text).table.equals(first.table)


@pytest.mark.slow
def test_a_tuning_of_format_1_opens_and_is_not_played_again(tmp_path, monkeypatch):
    out = shutil.copytree(RELEASED / "tuning", tmp_path / "out")
    trials, table = (pd.read_csv(out / f"{name}.csv") for name in ("trials", "table"))
    monkeypatch.delattr(Job, "play")
    for study in (timesim.open_study(out), run(tmp_path, (out / "experiment.toml").read_text())):
        assert study.best == {"start_points[1]": 20} and study.confirmed
        pd.testing.assert_frame_equal(study.trials.reset_index(), trials)
        pd.testing.assert_frame_equal(study.table.reset_index(), table)


QUICK = {"games": 4, "bots": "random", "days": 1}
STUDIES = {
    "simulate": lambda **out: timesim.simulate("trekking", metrics={"n": moves}, **QUICK, **out),
    "compare": lambda **out: timesim.compare("trekking", {"a": {}, "b": RICH}, **QUICK, **out),
    "sweep": lambda **out: timesim.sweep("trekking", {"punctuality": [0, 9]}, **QUICK, **out),
    "tune": lambda **out: timesim.tune("trekking", {"punctuality": [0, 9]}, **QUICK, **out),
    "tournament": lambda **out: timesim.tournament("trekking", BOTS, games=4, days=1, **out),
    "chances": lambda **out: timesim.win_chances(BEGUN, BEGUN.legal_moves()[:2], games=4, **out),
    "playtests": lambda **out: timesim.playtests(PLAYED, games=4, **{"seed": None} | out),
    "card_values": lambda **out: timesim.card_values("trekking", workers=1, **QUICK, **out),
}
RICH, BOTS = {"start_points": [9, 0]}, ["random", "greedy"]
BEGUN = timesim.new("trekking", seed=1, days=1)
BEGUN.play(BEGUN.legal_moves()[0])
PLAYED = [timesim.simulate("trekking", games=1, seed=seed, days=1).replay(0) for seed in (1, 2)]


def moves(game):
    return len(game.moves)


@pytest.mark.slow
@pytest.mark.parametrize("kind", STUDIES)
def test_every_study_takes_a_folder_and_resumes_with_its_seed(kind, tmp_path, monkeypatch):
    study = STUDIES[kind](out=tmp_path)
    seed = study.provenance.get("search", study.provenance)["seed"]
    assert STUDIES[kind](seed=seed).table.equals(study.table)
    monkeypatch.delattr(Job, "call")
    for again in (timesim.open_study(tmp_path), STUDIES[kind](out=tmp_path)):
        assert type(again) is type(study) and again.verdict == study.verdict
        assert again.table.equals(study.table)
    assert (tmp_path / "table.csv").exists()


def race(head_start):
    @kit.add
    class Race(kit.Game):
        name, title = "edited", "Race"
        place = kit.part("Square", "player")

        def begin(self):
            self.place[0] += head_start

        @kit.verb("{who} runs.")
        def run(self):
            self.place[self.mover] += self.random(6)

        def after_move(self):
            self.over = self.round > 4

        def scoring(self):
            return {"squares": self.place}


@pytest.mark.parametrize(
    "study",
    [
        partial(timesim.simulate, games=30),
        partial(timesim.audit, bots="greedy", workers=1, effort=0.05, checks=["seats"]),
    ],
    ids=["simulate", "audit"],
)
def test_an_edited_game_is_played_anew_and_the_old_results_stay(study, tmp_path, capsys):
    race(0)
    old = study("edited", seed=1, out=tmp_path).table
    race(50)
    new = study("edited", seed=1, out=tmp_path)
    assert new.verdict == study("edited", seed=1).verdict and not new.table.equals(old)
    assert "was edited" in capsys.readouterr().err
    earlier = timesim.open_study(tmp_path / "earlier-1")
    assert earlier.table["estimate"].equals(old["estimate"]) and "edited since" in earlier.verdict


def test_an_edited_metric_is_measured_anew(tmp_path):
    for value in (1, 2):
        metrics = {"n": lambda game, value=value: value}
        results = timesim.simulate("trekking", seed=1, metrics=metrics, out=tmp_path, **QUICK)
        assert results.summary().loc["n", "estimate"] == value
