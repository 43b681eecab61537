"""Experiment files and their folders: resuming, refusing, and opening."""

import csv
import errno
import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

import timesim
from timesim.lab.run.jobs import Job
from timesim.lab.store import parquet
from timesim.lab.store.manifest import Manifest
from timesim.lab.studies import experiments

FIXTURE = Path(__file__).parent / "format-1"
HEAD = 'game = "trekking"\nseed = 1\n'
COMPARISON = (
    HEAD + "games = 400\n[rules]\ndays = 1\n[variants.printed]\n[variants.late]\npunctuality = 0\n"
)


def written(folder, text):
    (folder / "experiment.toml").write_text(text, encoding="utf-8")
    return folder / "experiment.toml"


def tables(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def command(*words):
    return [sys.executable, "-m", "timesim", "experiment", *map(str, words)]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def no_report(monkeypatch):
    """Drawing takes most of a small study's time."""
    monkeypatch.setattr(timesim.Study, "save_report", lambda self, path: None)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(timesim.Study, "save_report", lambda self, path: None)
        patch.setattr(Job, "first_batch", lambda job, seconds: 50)  # so that it has several parts
        timesim.experiment(written(folder, COMPARISON), folder / "out")
    return folder / "out"


@pytest.mark.slow
def test_a_folder_holds_the_same_study_as_python(finished):
    variants = {"printed": {}, "late": {"punctuality": 0}}
    study = timesim.compare("trekking", variants, games=400, seed=1, days=1)
    opened = timesim.open_study(finished)
    assert opened.table.equals(study.table)
    assert (opened.verdict, opened.provenance) == (study.verdict, study.provenance)
    assert opened.results["late"].replay(399).moves == study.results["late"].replay(399).moves
    assert pd.read_parquet(finished / "table.parquet").equals(study.table.reset_index())
    pd.testing.assert_frame_equal(pd.read_csv(finished / "table.csv"), study.table.reset_index())


@pytest.mark.slow
def test_killed_it_resumes_and_gives_the_same_tables(finished, tmp_path):
    out = tmp_path / "out"
    words = command(written(tmp_path, COMPARISON), "--out", out, "--workers", 1)
    with subprocess.Popen(words) as run:
        try:
            until(lambda: any(out.glob("parts/*.parquet")))
        finally:
            run.kill()
    assert not (out / "report.html").exists()
    stored = {path: path.stat().st_mtime_ns for path in out.glob("parts/*.parquet")}
    done = subprocess.run(words, check=True, capture_output=True, text=True)
    assert "late" in done.stdout and (out / "report.html").exists()
    assert tables(out) == tables(finished)
    assert stored == {path: path.stat().st_mtime_ns for path in stored}


@pytest.mark.slow
def test_a_full_disk_loses_no_finished_game(finished, tmp_path, monkeypatch, no_report):
    file, out, syncs = written(tmp_path, COMPARISON), tmp_path / "out", []

    def filling(descriptor):
        syncs.append(descriptor)
        if len(syncs) > 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(timesim.InputError, match="no space left"):
        patch.setattr(os, "fsync", filling)
        patch.setattr(Job, "first_batch", lambda job, seconds: 50)
        timesim.experiment(file, out)
    assert 0 < timesim.open_study(out).provenance["games"] < 400
    timesim.experiment(file, out, workers=2)
    assert tables(out) == tables(finished)


@pytest.mark.slow
def test_damaged_parts_are_played_again(finished, tmp_path, no_report):
    out = shutil.copytree(finished, tmp_path / "out")
    first, *_, last = sorted(out.glob("parts/*"))
    content = bytearray(first.read_bytes())
    content[60] ^= 1
    first.write_bytes(content)
    last.write_bytes(last.read_bytes()[:500])
    with pytest.raises(timesim.InputError, match="no finished games"):
        timesim.open_study(out)
    timesim.experiment(written(tmp_path, COMPARISON), out)
    assert tables(out) == tables(finished)


def test_a_changed_tally_is_noticed_and_told(finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "out")
    table = pq.read_table(
        last := max(out.glob("parts/1_*"), key=lambda p: int(p.stem.split("-")[1]))
    )
    notes = json.loads(table.schema.metadata[b"timesim"])
    notes["tallies"]["cards/lead"][1][0] += 1
    pq.write_table(table.replace_schema_metadata({"timesim": json.dumps(notes)}), last)
    study = timesim.open_study(out)
    assert study.provenance["games"] < 400 and last.name in study.verdict


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [("seed = 1", "seed = 2", "seed"), ("400", "500", "games"), ("ty = 0", "ty = 1", "variants")],
)
def test_another_experiments_folder_is_refused_untouched(finished, tmp_path, old, new, text):
    before = contents(finished)
    with pytest.raises(timesim.InputError, match=f"different experiment, with other {text}"):
        timesim.experiment(written(tmp_path, COMPARISON.replace(old, new)), finished)
    assert contents(finished) == before


def test_other_folders_are_refused(tmp_path):
    file = written(tmp_path, COMPARISON)
    for out, text in ((tmp_path, "has other files"), (file, "cannot hold a study")):
        with pytest.raises(timesim.InputError, match=text):
            timesim.experiment(file, out)
    assert list(tmp_path.iterdir()) == [file]


def test_another_studys_parts_are_never_mixed_in(finished):
    assert parquet.read_parts(finished / "parts", "another")[0] == {}


@pytest.mark.slow
def test_text_stays_text(tmp_path):
    label, out = r"=1+1 <script>x</script> $\frac$ ü", tmp_path / "out"
    text = f"title = '<i>{{{{7*7}}}}</i>'\n{HEAD}games = 5\n[variants.'{label}']\ndays = 1"
    timesim.experiment(written(tmp_path, "\ufeff" + text.replace("\n", "\r\n")), out)
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "<i>" not in page
    assert "&lt;i&gt;{{7*7}}&lt;/i&gt;" in page and "slot_rewards" in page
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}
    for name in ("table", "games", "cards"):
        with (out / f"{name}.csv").open(encoding="utf-8-sig") as file:
            assert next(csv.DictReader(file))["variant"] == f"'{label}"
    assert pd.read_parquet(out / "table.parquet")["variant"][0] == label


@pytest.mark.slow
def test_a_label_stays_one_cell_whatever_it_holds(tmp_path, no_report):
    labels = ["a\r=1+1", "b\n=1+1", "c\r\n@x", '\t=1,"2"', "\r-1"]
    content = {"game": "trekking", "games": 2, "variants": {key: {"days": 1} for key in labels}}
    timesim.experiment(written(tmp_path, tomlkit.dumps(content)), tmp_path / "out")
    for name in ("table", "games", "cards"):
        with (tmp_path / f"out/{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        assert {len(row) for row in rows} == {len(header)}
        assert {row[0] for row in rows} == {*labels[:3], *(f"'{key}" for key in labels[3:])}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("", ["metric"]),
        ("Study = 'Doubts'", ["variant"]),
        ("entrants = ['random', { name = 'greedy' }]", ["bot", "metric"]),
        ("sweep.setup.crystals = [[0, 1], [1, 0]]", ["setup.crystals", "metric"]),
        ("sweep.players = [2, 3]\nsweep.equal_years_continue = [true, false]", None),
    ],
)
def test_every_kind_of_study(tmp_path, text, index, no_report):
    file = written(tmp_path, f"{HEAD}games = 3\nrules.days = 1\n{text}")
    study = timesim.experiment(file, tmp_path / "out")
    assert study.table.index.names == (index or ["players", "equal_years_continue", "metric"])
    assert len(pd.read_csv(tmp_path / "out/table.csv")) == len(study.table)


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        (
            HEAD + "gaems = 3\nplayers = 9\ntitle = 1\n[variants.a]\ndais = 1",
            ["'games'", "players", "title", "'a': rules.dais"],
        ),
        ("seed = 1", ["game: is missing"]),
        (HEAD + "format = 2", ["Upgrade"]),
        (HEAD + "games = 10_000_000", ["games: must be"]),
        (HEAD + "study = 'sweep'", ["sweep: is missing"]),
        (HEAD + "variants.a = {}\nsweep.days = [1]", ["cannot be combined"]),
        (HEAD + "bots = 'os.system'", ["not known"]),
        (HEAD + "variants.a.Cards_File = '../cards.csv'", ["must lie in this file's folder"]),
        (HEAD + "sweep.cards_file = ['../cards.csv']", ["must lie in this file's folder"]),
        (HEAD + "variants.a.'cards_file.' = '../cards.csv'", ["unknown name"]),
    ],
)
def test_a_faulty_file_is_refused_before_anything_is_written(tmp_path, text, causes):
    with pytest.raises(timesim.InputError) as caught:
        timesim.experiment(written(tmp_path, text), tmp_path / "out")
    assert len(caught.value.problems) == len(causes)
    assert all("experiment.toml: " in line for line in caught.value.problems)
    assert all(cause in str(caught.value) for cause in causes)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"format": 3}, "Upgrade"),
        ({"study": "os.system"}, "not known"),
        ({"rules": {"Cards_File": "cards.csv"}}, "cannot name a file"),
        ({"seed": 2}, "no finished games"),
    ],
)
def test_an_edited_folder_does_not_open(finished, tmp_path, change, text):
    manifest = shutil.copytree(finished, tmp_path / "out") / "study.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change))
    with pytest.raises(timesim.InputError, match=text):
        timesim.open_study(manifest.parent)


@pytest.mark.parametrize("game", ["khronos", "trekking"])
def test_a_format_1_folder_still_opens(game):
    """These folders are never to be rewritten."""
    before = contents(FIXTURE)
    study = timesim.open_study(FIXTURE / game)
    stored = pd.read_csv(FIXTURE / game / "table.csv", index_col=["variant", "metric"])
    pd.testing.assert_frame_equal(study.table.loc[stored.index, stored.columns], stored)
    for results in study.results.values():
        end = results.replay(3).snapshot()
        assert end["over"] and end.get("coins", end.get("score")) == results.scores[3].tolist()
    assert contents(FIXTURE) == before


@pytest.mark.parametrize("file", sorted(ROOT.glob("notebooks/experiments/*.toml")), ids=str)
def test_the_example_experiments_can_be_read(file):
    design = experiments.read(file)
    assert design.title and len(design.matches) > 1


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_tables(finished, tmp_path, no_report):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        LocalCluster(n_workers=0, silence_logs=50, **options) as cluster,
        Client(cluster) as client,
    ):
        address, out = cluster.scheduler_address, tmp_path / "out"
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1"]
        worker += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        started = [subprocess.Popen(worker, cwd=tmp_path) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            pids = client.run(os.getpid)
            file = written(tmp_path, COMPARISON)
            started.append(subprocess.Popen(command(file, "--out", out, "--scheduler", address)))
            victim = next(name for name, pid in pids.items() if pid == started[0].pid)
            until(lambda: client.processing()[victim])
            started[0].kill()
            assert not (out / "table.csv").exists()
            assert started[2].wait(120) == 0
            remote = timesim.simulate("trekking", games=50, seed=1, workers=client)
        finally:
            for process in started:
                process.kill()
                process.wait()
    assert tables(out) == tables(finished)
    assert remote.summary().equals(timesim.simulate("trekking", games=50, seed=1).summary())


PATHS = ["setup.coins[1]", "trek_points[0]", "days[0]", "deck.civil.x", "", "a b"]
NAMES = st.sampled_from(["days", "players", "bots", "setup", "name", "deck", "cards_file", *PATHS])
VALUES = st.recursive(
    st.sampled_from([0, 1, 3, -1, 2**63 - 1, 0.5, True, "", "greedy", "doubts", "x.csv", "\0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=5,
)
KEYS = st.sampled_from([key for key in experiments.Experiment.model_fields if key != "game"])


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["khronos", "trekking"]), st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_file_is_read_or_refused(tmp_path_factory, game, content):
    file = written(tmp_path_factory.getbasetemp(), tomlkit.dumps({"game": game, **content}))
    with suppress(timesim.InputError):
        manifest = experiments.read(file).manifest()
        assert Manifest.read(json.loads(manifest.model_dump_json())) == manifest
