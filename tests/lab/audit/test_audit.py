"""Audits of a one-day game, with few games. benchmarks/audits.py plants faults at full size."""

import base64
import re
import subprocess
import sys

import pytest
from distributed import Client, LocalCluster
from example import lowtide  # noqa: F401

import timesim
from timesim import InputError, catalog
from timesim.engine.description import Description
from timesim.lab.audit import playing
from timesim.learn import cache

QUICK = {"bots": "greedy", "seed": 1, "workers": 1, "effort": 0.05, "days": 1}
CHECKS = ["seats", "skill", "luck", "dominant", "unused", "runaway", "cards"]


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


def test_a_deal_that_decides_is_found():
    sheets = ["plan,person,event,innovation,progress,bonus"]
    sheets += [f"plan{n},{n * 40},{n * 40},{n * 40},{n * 40}," for n in range(1, 9)]
    study = audit("luck", effort=0.2, itineraries="\n".join(sheets), plans_dealt=1)
    assert worst(study)[:2] == ("luck", "")
    assert study.findings.iloc[0]["low"] > 0.4


def test_an_unfair_seat_gets_a_handicap_that_mends_it():
    # In so short a game, one point is worth 12 wins in 100, so no handicap comes nearer than 6.
    unfair = audit("seats", effort=0.2, start_points=[0, 12], thresholds={"seats": (0.08, 0.15)})
    assert worst(unfair) == ("seats", "p2", "broken")
    assert unfair.table.loc[("seats", "p2"), "holds"]
    first, second = unfair.handicap["start_points"]
    assert second == 12
    assert 10 <= first <= 13
    mended = audit("seats", start_points=[0, 12], change=unfair.handicap)
    assert set(mended.table["change"]) == {"better"}
    assert mended.verdict.startswith("The change helps with the seats")
    assert "What gets better" in [section.heading for section in mended._sections()]
    assert mended.plot().axes


def test_games_go_where_the_answer_is_open():
    clear, close = (audit("seats", start_points=[0, n]).findings for n in (40, 0))
    assert set(clear["level"]) == {"broken"}
    assert "(100 games)" in clear["sentence"][0]
    assert "(300 games)" in close["sentence"][0]


def test_thresholds_move_the_levels():
    strict = audit("dominant", thresholds={"dominant": (0.1, 0.2)})
    assert worst(strict)[::2] == ("dominant", "broken")


def test_it_resumes_with_only_the_missing_games(tmp_path, monkeypatch):
    whole = audit("unused", out=tmp_path)
    lost, damaged = sorted((tmp_path / "parts").glob("0-*.npz"))[:2]
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:200])
    kept = {path: path.stat().st_mtime_ns for path in lost.parent.iterdir() if path != damaged}
    assert audit("unused", out=tmp_path, seed=None).table.equals(whole.table)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    monkeypatch.setattr(playing, "play", None)
    assert audit("unused", out=tmp_path).table.equals(whole.table)


def test_a_cluster_gives_the_same():
    options = {"processes": False, "protocol": "inproc", "dashboard_address": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster,
        Client(cluster) as c,
    ):
        assert audit("unused", workers=c).table.equals(audit("unused").table)


def test_a_variant_trains_once_however_many_arms_it_has(monkeypatch):
    asked = []

    def obtain(variant, *_):
        asked.append(variant)
        return cache.stored.shipped(variant.game, variant.players)

    monkeypatch.setattr(cache, "obtain", obtain)
    audit("seats", "unused", bots="learned", effort=0.02, start_points=[0, 30])
    assert len(asked) == 1


def test_a_game_of_the_kit_is_audited_as_far_as_it_can_be(lowtide):  # noqa: F811
    study = timesim.audit(lowtide, bots="greedy", seed=1, workers=1, effort=0.02, rounds=4)
    assert set(study.findings["check"]) == set(CHECKS) - {"cards"}
    with pytest.raises(InputError, match="names no cards"):
        study.plot("cards")


def test_a_game_with_only_an_engine_says_what_it_skips(lowtide):  # noqa: F811
    catalog.add(Description(catalog.find(lowtide).engine))
    checks = ["seats", "dominant", "unused"]
    study = timesim.audit(lowtide, bots="random", workers=1, effort=0.02, checks=checks, rounds=2)
    assert set(study.findings["check"]) == {"seats"}
    assert [s.lines[0][:12] for s in study._sections() if not s.level] == ["Not checked."] * 2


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
