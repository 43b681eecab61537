"""Audits of a one-day game, with few games. benchmarks/audits.py plants faults at full size."""

import base64
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from distributed import Client, LocalCluster
from example import lowtide  # noqa: F401
from support import ROOT

import timesim
from timesim import InputError, catalog
from timesim.engine.description import Description
from timesim.lab.run.jobs import Job
from timesim.learn import cache

pytestmark = pytest.mark.slow
QUICK = {"bots": "greedy", "seed": 1, "workers": 1, "effort": 0.05, "days": 1}
CHECKS = ["seats", "skill", "luck", "dominant", "unused", "runaway", "endings", "cards"]


def audit(*checks, **more):
    return timesim.audit("trekking", 2, checks=checks or None, **QUICK | more)


def worst(study):
    return tuple(study.findings.iloc[0][["check", "subject", "level"]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("audit")


@pytest.fixture(scope="module")
def usual(folder):
    return audit(out=folder)


def test_the_usual_game_has_all_checks_and_nothing_broken(usual):
    found = usual.findings
    assert " ".join(found.columns) == "check subject level estimate low high sentence"
    assert set(found["check"]) == set(CHECKS)
    assert "broken" not in set(found["level"])
    assert not found.duplicated(["check", "subject"]).any()
    assert ((found["low"] <= found["estimate"]) & (found["estimate"] <= found["high"])).all()
    ranks = found["level"].map(["broken", "warning", "unknown", "fine"].index)
    assert ranks.is_monotonic_increasing
    assert len(usual.verdict.splitlines()) == 3


def test_the_page_has_a_picture_and_a_game_for_each_check(usual, folder, tmp_path):
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert page.count("<img") == 1 + len(CHECKS)
    games = dict(re.findall(r'download="([\w-]+)\.toml" href="[^,]*,([^"]*)"', page))
    assert set(CHECKS) <= set(games)
    for name, content in games.items():
        (tmp_path / name).write_bytes(base64.b64decode(content))
        assert timesim.load(tmp_path / name).over
    assert timesim.load(tmp_path / "seats").snapshot() == usual.example("seats").snapshot()


def test_a_folder_opens_and_refuses_another_audit(usual, folder):
    assert timesim.open_study(folder).table.equals(usual.table)
    with pytest.raises(InputError, match="different experiment"):
        audit(out=folder, punctuality=4)


def test_it_speaks_other_languages(usual, folder):
    study = timesim.open_study(folder)
    study.language = "de"
    assert not set(study.findings["sentence"]) & set(usual.findings["sentence"])
    assert study.findings["level"].equals(usual.findings["level"])


@pytest.mark.parametrize(
    ("rules", "check", "subject", "words"),
    [
        ({"crystal_points": 10}, "dominant", "crystals", "crystals crowd out"),
        ({"ancestors": 0}, "unused", "ancestor", "nobody makes use of taking an ancestor"),
        ({"bonus": "20 * (card == 'giza')"}, "cards", "giza", "Great Pyramid"),
        ({"bonus": "99 * (clock == 0) * (year % 97)"}, "runaway", "", "over at half time"),
    ],
)
def test_a_planted_fault_is_found_and_named(rules, check, subject, words):
    study = audit(check, effort=0.15, **rules)
    assert worst(study) == (check, subject, "broken")
    assert words in study.verdict.splitlines()[0]


def test_a_card_is_named_only_once_fresh_deals_confirm_it(tmp_path):
    study = audit("cards", effort=0.1, bonus="20 * (card == 'giza')", out=tmp_path)
    assert worst(study) == ("cards", "giza", "broken")
    for path in tmp_path.glob("parts/*-confirm-*"):
        path.unlink()
    assert timesim.open_study(tmp_path).table.loc[("cards", "giza"), "level"] == "unknown"


def test_what_the_users_own_rule_forbids_is_no_fault():
    study = audit("unused", forbid={"no ancestors": "source == 'ancestor'"})
    assert set(study.findings["subject"]) == {"deck", "crystals"}


def test_an_audit_of_some_checks_never_says_sound():
    study = audit("endings", effort=0.2, start_points=[0, 12])
    assert study.verdict.startswith("No fault shows in how games end. Nothing else was checked.")


def test_a_change_is_judged_deal_by_deal():
    study = audit("seats", effort=0.1, start_points=[2, 0], change={"start_points": [3, 0]})
    row = study.table.iloc[0]
    assert row["change"] == "worse" and row["low"] < row["high_before"]


@pytest.mark.parametrize("seed", [8, 9])
def test_an_inconclusive_test_hands_out_no_handicap(seed):
    assert audit("seats", effort=0.02, start_points=[3, 0], seed=seed).handicap is None


def test_a_whole_audit_of_khronos():
    study = timesim.audit("khronos", bots="greedy", seed=1, workers=1, effort=0.02, rounds=2)
    assert set(study.findings["check"]) == set(CHECKS)
    assert {"reason", "demolish"} <= set(study.findings.query("check == 'unused'")["subject"])
    assert all(section.downloads for section in study.sections())


@pytest.mark.parametrize("name", ["audit", "audit-change"])
def test_an_audit_of_format_1_opens_with_its_figures(name, tmp_path):
    """But for the sources of score, which are now measured by the winner's lead."""
    out = shutil.copytree(ROOT / "tests/lab/format-1" / name, tmp_path / name)
    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    stored = pd.read_csv(out / "findings.csv", keep_default_na=False, index_col=[0, 1])["estimate"]
    study = timesim.open_study(out)
    found = getattr(study, "after", study).table["estimate"]
    stored = stored[~stored.index.isin(["dominant", "skill"], level=0)]
    assert found[stored.index].to_numpy() == pytest.approx(stored.to_numpy())
    assert all(each.downloads for each in study.sections() if each.level) and study.plot().axes
    assert "earlier Timesim" in study.verdict
    assert before == {path: path.read_bytes() for path in out.rglob("*.*")}


def test_an_audit_of_format_1_is_kept_beside_a_new_one(tmp_path):
    out = shutil.copytree(ROOT / "tests/lab/format-1/audit", tmp_path / "out")
    old = timesim.open_study(out).table
    audit("endings", effort=0.01, out=out)
    assert timesim.open_study(out / "earlier-1").table.equals(old)


def test_an_unfair_seat_gets_a_handicap_that_mends_it():
    # In so short a game, one point is worth 12 wins in 100, so no handicap comes nearer than 6.
    unfair = audit("seats", effort=0.3, start_points=[0, 12], thresholds={"seats": (0.08, 0.15)})
    assert worst(unfair) == ("seats", "p2", "broken")
    assert unfair.table.loc[("seats", "p2"), "holds"]
    first, second = unfair.handicap["start_points"]
    assert second == 12
    assert 10 <= first <= 13
    mended = audit("seats", start_points=[0, 12], change=unfair.handicap)
    assert set(mended.table["change"]) == {"better"}
    assert mended.verdict.startswith("The change helps with the seats")
    assert "What gets better" in [section.heading for section in mended.sections()]
    assert mended.plot().axes


def test_games_go_where_the_answer_is_open():
    clear, close = (audit("seats", start_points=[0, n]).table for n in (40, 0))
    assert set(clear["level"]) == {"broken"}
    assert clear["games"].max() * 2 < close["games"].min()


def test_thresholds_move_the_levels():
    strict = audit("dominant", thresholds={"dominant": (0.1, 0.2)})
    assert worst(strict)[::2] == ("dominant", "broken")


def test_it_resumes_with_only_the_missing_games(tmp_path, monkeypatch):
    whole = audit("unused", out=tmp_path)
    lost, damaged = sorted((tmp_path / "parts").glob("0-greedy-*"))[:2]
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:200])
    kept = {path: path.stat().st_mtime_ns for path in lost.parent.iterdir() if path != damaged}
    assert audit("unused", out=tmp_path, seed=None).table.equals(whole.table)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    monkeypatch.delattr(Job, "call")
    assert audit("unused", out=tmp_path).table.equals(whole.table)


def test_a_cluster_gives_the_same():
    options = {"processes": False, "protocol": "inproc", "dashboard_address": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster,
        Client(cluster) as c,
    ):
        assert audit("unused", workers=c).table.equals(audit("unused").table)


def test_a_variant_trains_once_and_its_handicap_once_more(monkeypatch):
    asked = []

    def obtain(variant, *_):
        asked.append(variant)
        return cache.stored.shipped(variant.game, variant.players)

    monkeypatch.setattr(cache, "obtain", obtain)
    audit("seats", "unused", bots="learned", effort=0.02, start_points=[0, 30])
    first, second = asked[:2]
    assert list(first.rules.start_points) == [0, 30] and second.rules.start_points[0] > 20
    assert len(set(asked)) == len(asked) <= 3


def test_a_game_of_the_kit_is_audited_as_far_as_it_can_be(lowtide):  # noqa: F811
    study = timesim.audit(lowtide, bots="greedy", seed=1, workers=1, effort=0.02, rounds=4)
    assert set(study.findings["check"]) == set(CHECKS) - {"cards"}
    with pytest.raises(InputError, match="names no cards"):
        study.plot("cards")


def test_a_game_with_only_an_engine_says_what_it_skips(lowtide):  # noqa: F811
    catalog.add(Description(catalog.find(lowtide).engine))
    checks = ["seats", "unused", "cards"]
    study = timesim.audit(lowtide, bots="random", workers=1, effort=0.02, checks=checks, rounds=2)
    assert set(study.findings["check"]) == {"seats", "unused"}
    assert [s.lines[0][:12] for s in study.sections() if not s.level] == ["Not checked."]


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({"checks": ["seat"]}, "checks: .*seats"),
        ({"checks": []}, "checks: "),
        ({"thresholds": {"lucky": (0.1, 0.2)}}, "thresholds: .*luck"),
        ({"thresholds": {"luck": 0.5}}, "thresholds.luck: must be two numbers"),
        ({"thresholds": {"luck": (0.8, 0.5)}}, "thresholds.luck: the warning"),
        ({"effort": float("nan")}, "effort: "),
        ({"bots": ["greedy", "random"]}, "one bot for all seats"),
        ({"change": {"dayz": 2}}, "change: .*days"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(given, text, tmp_path):
    with pytest.raises(InputError, match=text):
        timesim.audit("trekking", **QUICK | given, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_command_writes_its_report(tmp_path):
    options = "--bots greedy --seed 1 --workers 1 --effort 0.02 --checks dominant --set days=1"
    options += " --change crystal_points=10 --threshold dominant=[0.6,0.7]"
    command = [sys.executable, "-m", "timesim", "audit", "trekking", *options.split()]
    done = subprocess.run([*command, "--out", tmp_path], capture_output=True, text=True, check=True)
    assert "does harm with a dominant strategy" in done.stdout
    assert "What gets worse" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert timesim.open_study(tmp_path).verdict in done.stdout
