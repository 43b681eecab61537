"""Fixes of faults that are planted in a small game. benchmarks/fixes.py has those at full size."""

import subprocess
import sys
from math import inf

import known_games
import numpy as np
import pytest

import timesim
from timesim import InputError
from timesim.lab.audit.evidence import Evidence
from timesim.lab.checks.examination import examine
from timesim.lab.checks.registry import THRESHOLDS
from timesim.lab.fixing import halving, patterns
from timesim.lab.fixing.proof import Proof
from timesim.lab.run.jobs import Job
from timesim.lab.run.parts import Part
from timesim.lab.run.progress import Bulletin
from timesim.lab.run.request import Request
from timesim.lab.run.runner import Runner
from timesim.lab.run.workers import Workers
from timesim.lab.studies.fix_changes import Change
from timesim.language import speaking

QUICK = {"bots": "greedy", "seed": 1, "workers": 1, "effort": 0.2}
UNFAIR = {"start_points": [0, 4]}


def fix(**more):
    return timesim.fix(known_games.add("bazaar"), **QUICK | more)


class Told(Bulletin):
    def tell(self, lines):
        self.lines += lines


@pytest.fixture(scope="module")
def told():
    return Told()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fix")


@pytest.fixture(scope="module")
def mended(folder, told):
    return fix(out=folder, progress=told, **UNFAIR)


def first_seat_wins(**rules):
    return timesim.simulate("bazaar", games=3000, bots="greedy", seed=99, **rules).win_rate[0]


@pytest.mark.slow
def test_the_worst_finding_is_mended(mended, told):
    assert first_seat_wins(**UNFAIR | mended.best) == pytest.approx(0.5, abs=0.03)
    best = mended.table.iloc[0]
    assert (
        " ".join(best.index[:8]) == "change sentence confirmed before after low high side_effects"
    )
    assert best["confirmed"] and best["change"] == mended.best and not best["side_effects"]
    assert best["low"] < best["after"] < best["high"] and abs(best["before"] - 0.5) > 0.2
    assert mended.verdict.startswith(best["sentence"])
    assert f"Confirmed: {best['sentence']}" in told.lines
    assert mended.new_game().snapshot()["score"] in ([0, 0], [4, 4]) and mended.example().over


@pytest.mark.slow
def test_its_folder_opens_in_any_language_and_resumes(mended, folder, monkeypatch):
    monkeypatch.delattr(Job, "call")
    opened = timesim.open_study(folder)
    assert opened.table.equals(mended.table) and opened.verdict == mended.verdict
    opened.language = "it"
    assert not set(opened.table["sentence"]) & set(mended.table["sentence"])
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert 'download="fix-1.toml"' in page and "timesim.new(&#34;bazaar&#34;, players=2" in page
    assert fix(out=folder, seed=None, **UNFAIR).table.equals(mended.table)


@pytest.mark.slow
def test_what_is_to_be_kept_stays():
    study = fix(checks=["seats"], keep=["Start_Points"], **UNFAIR)
    assert not any("start_points" in change for change in study.table["change"])
    assert first_seat_wins(**UNFAIR | study.best) == pytest.approx(0.5, abs=0.03)


@pytest.mark.slow
def test_the_command_finds_nothing_to_fix_in_a_fair_game(tmp_path):
    options = "trekking --bots greedy --seed 1 --workers 1 --effort 0.02 --set days=1"
    options += " --subject draws --keep days --keep cards"
    command = [sys.executable, "-m", "timesim", "fix", *options.split(), "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("There is nothing to fix: most games have one winner.")
    study = timesim.open_study(tmp_path)
    assert (
        study.best is None and study.table.empty and study.provenance["keep"] == ["cards", "days"]
    )
    with pytest.raises(InputError, match="No fix was confirmed"):
        study.new_game()


def test_a_card_that_cannot_be_measured_is_not_mended():
    match = Request("trekking", 2, 1, "random", 1, {"days": 1}).of_one_bot()
    asked = {"checks": ["cards"], "thresholds": THRESHOLDS, "effort": 1}
    gone = Evidence(match, asked, {}, {}, aim="untried", screening=4)
    assert examine([gone], Runner(Workers(1)))[0].checks[0].miss("untried") == inf


def test_a_warning_that_a_broken_source_hid_is_named_but_stops_no_fix():
    def audited(seed, **rules):
        match = Request("trekking", 2, 1, "greedy", seed, rules).of_one_bot()
        marks = THRESHOLDS | {"dominant": [0.3, 0.9]}
        asked = {"checks": ["dominant"], "thresholds": marks, "effort": 1}
        evidence = Evidence(match, asked, {}, {}, aim="crystals", screening=400)
        return evidence, examine([evidence], Runner(Workers(1)))[0].answers[0]

    (before, target), (after, now) = audited(1, crystal_points=50), audited(2)
    assert (target.subject, target.level, now.level) == ("crystals", "broken", "warning")
    proof = Proof(target, before, after, True)
    assert proof.confirmed and now.subject in [each.subject for each in proof.uncovered]
    assert f"A lesser fault then shows. {now.statement}" in Change({}, proof).held()


class Coin(Runner):
    """In place of games, the first seat wins with a known chance."""

    def play(self, jobs, share=1.0):
        return {name: self._tossed(job) for name, job in jobs.items()}

    def _tossed(self, job):
        first = self.lots.random(job.games) < self.chance
        winners, deals = np.stack([first, ~first], axis=1), job.first + np.arange(job.games)
        return Part(winners * 1, winners, deals * 0 + 9, None, {"deal": deals, "won ": first * 1.0})


def proofs_that_pass(before, after, runs):
    """Of so many proofs of a change that takes the first seat from one win rate to another."""
    match = Request("trekking", 2, 1, "learned", 1, {}).of_one_bot()
    asked, coin = {"checks": ["seats"], "thresholds": THRESHOLDS, "effort": 1}, Coin(Workers(1))
    coin.lots, passed = np.random.default_rng(1), []
    for _ in range(runs):
        coin.chance, old = before, Evidence(match, asked, {}, {}, strict=["seats"])
        if (target := examine([old], coin)[0].answers[0]).is_fault:
            coin.chance = after
            passed.append(
                Proof(target, old, Evidence(match, asked, {}, {}), True).play(coin, 1).confirmed
            )
    return np.mean(passed)


@pytest.mark.slow
def test_a_change_that_does_nothing_is_seldom_confirmed():
    assert proofs_that_pass(0.535, 0.535, 60) <= 0.05
    assert proofs_that_pass(0.535, 0.505, 20) >= 0.9


def test_the_search_finds_the_best_amount_of_the_best_knob():
    asked = []

    def scoring(candidates, stage):
        asked.extend((stage, each) for each in candidates)
        ends = {"good": 0, "fair": 3, "poor": 50, "refused": inf}
        return {each: abs(each[0][1] - 11) + ends[each[0][0]] for each in candidates}

    amounts = dict.fromkeys(["poor", "refused", "fair", "good"], range(1, 33))
    stages = [halving.Stage(2, 2, refinements=8, leaders=2), halving.Stage(2, 1)]
    found = halving.search([((name, 16),) for name in amounts], amounts, stages, scoring)
    assert found == [(("good", 11),), (("fair", 11),)]
    assert sum(stage for stage, _ in asked) == 4 and len(asked) == len(set(asked))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "check", "subject", "change"),
    [
        ("khronos", "unused", "reason", {"income": "usual * 3 if era == 'reason' else usual"}),
        ("khronos", "seats", "p1", {"start_coins": [4, 5]}),
        ("khronos", "runaway", "", {"hand_size": "usual + 1 * trailing"}),
        ("trekking", "dominant", "crystals", {"final_bonus": "usual - 6 * crystals"}),
        ("trekking", "endings", "draws", {"tie_break": "seat"}),
    ],
)
def test_every_knob_has_a_sentence_in_each_language(game, check, subject, change):
    short = {"rounds": 2} if game == "khronos" else {"days": 1}
    match = Request(game, 2, 1, "random", 1, short).of_one_bot()
    asked = {"checks": [check], "thresholds": THRESHOLDS, "effort": 1}
    (examined,) = examine(
        [Evidence(match, asked, {}, {}, aim=subject, screening=12)], Runner(Workers(1))
    )
    finding = next(each for each in examined.findings if each.subject == subject)
    knobs = [knob for some in patterns.attempts(examined.checks[0], finding) for knob in some]
    changes = [knob.change(match.engine.variant, n) for knob in knobs for n in knob.first]
    assert change in changes or (check == "seats" and {"start_coins": [5, 4]} in changes)
    for knob in knobs:
        english = knob.sentence(2)
        with speaking("de"):
            assert knob.sentence(2) != english and "_" not in knob.sentence(2) + english


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({"keep": ["crystal_point"]}, "keep: .*crystal_points"),
        ({"keep": 3}, "keep: must be a list"),
        ({"subject": "cristals"}, "subject: .*crystals"),
        ({"subject": "p1", "checks": ["unused"]}, "subject: .*seats"),
        ({"change": {"dayz": 2}}, "change: .*days"),
        ({"checks": ["seat"]}, "checks: .*seats"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(given, text, tmp_path):
    with pytest.raises(InputError, match=text):
        timesim.fix("trekking", **QUICK | given, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
