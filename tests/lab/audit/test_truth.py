"""The audit against games whose answers are known. benchmarks/audits.py has the larger ones."""

from dataclasses import replace

import known_games
import numpy as np
import pytest
from known_games.jobs import Jobs
from known_games.verdicts import VERDICTS, untruths

import timesim
from timesim import kit
from timesim.lab.audit.evidence import BotGames, Evidence, NextGames
from timesim.lab.audit.findings import in_hundred
from timesim.lab.checks.examination import Examination, examine
from timesim.lab.checks.luck import judged
from timesim.lab.checks.registry import CHECKS, THRESHOLDS
from timesim.lab.run.request import Request
from timesim.lab.run.runner import Runner
from timesim.lab.run.workers import Workers

pytestmark = pytest.mark.slow
QUICK = {"bots": "greedy", "seed": 1, "workers": 1, "effort": 0.2}


@pytest.mark.parametrize("name", ["nim", "tictactoe", "race", "jobs", "archers"])
def test_the_default_audit_says_the_truth(name):
    truth = VERDICTS[name]
    audit = timesim.audit(known_games.add(truth.game), truth.players, seed=1, workers=1)
    assert not untruths(truth, audit)
    assert audit.handicap is None


class Reordered(Jobs):
    """The same jobs in another order, paid in another coin."""

    name = "reordered"

    def axes(self):
        return {"job": ["mine", "fish", "farm"]}

    @kit.verb("{who} goes to {job}.")
    def work(self, job):
        self.pay[job, *self.mover] += self.random(6) + 1 + 3 * (job == 0)

    def scoring(self):
        return {"shells": self.pay.sum(0)}


def test_a_change_that_changes_nothing_leaves_every_level():
    def levels(game, **rules):
        checks = ["seats", "dominant", "unused", "runaway", "endings"]
        return timesim.audit(game, checks=checks, **QUICK, **rules).table["level"]

    usual = levels(known_games.add("jobs")).to_dict()
    assert {"broken", "fine"} <= set(usual.values())
    assert levels("jobs", start_points=10).to_dict() == usual
    assert levels("jobs", bonus=1).to_dict() == usual
    assert levels(kit.add(Reordered).name).to_dict() == usual


class Errands(kit.Game):
    """Each turn a player runs all three errands, in any order. The bank pays most."""

    name, title = "errands", "Errands"
    done = kit.part("Done", "errand")
    pay = kit.part("Pay", "player")

    def axes(self):
        return {"errand": ["bank", "post", "shop"]}

    def may_run(self, errand):
        yield "done", self.done[errand, self.games] == 0, "That is done."

    @kit.verb("{who} goes to the {errand}.")
    def run(self, errand):
        self.done[errand, self.games] = 1
        self.pay[self.mover] += 9 * (errand == 0) + self.random(3) * (errand == 2)
        finished = self.done.all(axis=0)
        self.done *= ~finished
        self.move_again(~finished)

    def after_move(self):
        self.over = self.round > 4

    def scoring(self):
        return {"coins": self.pay}


def test_the_order_of_moves_that_are_all_made_is_no_dominant_choice():
    def bank_first(game):
        return sorted(game.legal_moves())[0]

    audit = timesim.audit(
        kit.add(Errands).name, checks=["dominant"], **QUICK | {"bots": bank_first}
    )
    assert set(audit.findings["level"]) == {"fine"}
    assert "bank" not in set(audit.findings["subject"])


def coverage(samples, size, monkeypatch):
    """By check, how many of its intervals hold what all samples together show."""

    def one_look(games, experiment, *_, **__):
        first = NextGames(games.job_name(experiment, 0), 0, 0, samples * size * 2, 0.001)
        return None if games.has(experiment) else first

    monkeypatch.setattr(BotGames, "look", one_look)
    match = Request("trekking", 2, 1, "greedy", 1, {"days": 1}).of_one_bot()
    found = {}
    for check, subject in {**dict.fromkeys(CHECKS, ""), "unused": "deck", "cards": "giza"}.items():
        asked = {"checks": [check], "thresholds": THRESHOLDS, "effort": 1}
        whole = Evidence(match, asked, {}, {}, aim=subject, screening=1)
        if check == "skill":
            monkeypatch.setattr(CHECKS[check], "steps", [("greedy", "random")])
        (examined,) = examine([whole], Runner(Workers(1)))
        truth = {each.key: each.figure.estimate for each in examined.checks[0].own}
        holds = []
        for start in range(0, samples * size, size):
            rows = range(start, start + size)
            parts = {job: [_rows(part, rows)] for job, (part,) in whole.parts.items()}
            own = Examination(replace(whole, parts=parts)).checks[0].own
            holds += [f.figure.low <= truth[f.key] <= f.figure.high for f in own]
        found[check] = np.mean(holds)
    return found


def _rows(part, rows):
    own = slice(rows.start, rows.stop)
    return replace(
        part,
        scores=part.scores[own],
        winners=part.winners[own],
        decisions=part.decisions[own],
        moves=None if part.moves is None else part.script.part(rows).moves,
        columns={name: column[own] for name, column in part.columns.items()},
    )


def test_every_checks_intervals_hold_the_truth(monkeypatch):
    assert min(coverage(40, 24, monkeypatch).values()) >= 0.95


def test_luck_averages_out_even_for_a_judge_of_other_rules():
    match = Request("trekking", 2, 1, "learned", 1, {"days": 1, "crystal_points": -9}).of_one_bot()
    games = match.played_by(timesim.bot("random")).play(range(600), keep_moves=True)
    luck = judged(match, range(600), games.script)[1].mean(axis=0)[0]
    assert abs(luck.mean()) < 3 * luck.std() / 600**0.5 and luck.std() > 0.05


def test_a_narrow_range_is_rounded_outward():
    assert list(in_hundred([1, 0.9998, 1]).values()) == ["100", "99", "100"]
    assert list(in_hundred([0.362, 0.351, 0.373]).values()) == ["36", "35", "37"]
