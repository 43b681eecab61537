"""The dashboard's runs, without a browser."""

import psutil
import pytest

import timesim
from timesim.language import speaking
from timesim.ui.studies import form, live


@pytest.fixture
def dash():
    widget = timesim.dashboard("trekking")
    yield widget
    widget.close()


def finish(dash, games):
    dash._form.games.value = games
    dash.run()
    assert dash.wait(300) and not dash.running
    assert not dash._chart.frame.get("problem")


def repeated(dash):
    scope = {}
    exec(dash.code, scope)
    return scope["study"]


def test_the_code_repeats_the_run_and_the_verdict_follows_what_is_shown(dash):
    dash._form.rule.value, dash._form.values.value = "punctuality", "3, 0, 9"
    finish(dash, 20)
    assert dash._chart.frame["status"] == "Finished 20 deals."
    dash._metric.value = "points_punctuality"
    answer = dash._chart.frame["verdict"][0]["answer"]
    assert answer.startswith(
        "Raising “Points for punctuality” from 0 to 9 raises punctuality points"
    )
    study = repeated(dash)
    assert study.table.equals(dash.study.table) and study.verdict == dash.study.verdict


def test_house_rules_are_compared_and_a_new_run_clears_the_old(dash, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(timesim.InputError, match="no report yet"):
        dash.save_report()
    dash._form.mode.value, dash._form.bots.value = form.HOUSE_RULES, "random"
    dash._form.ticks["display_only"].value = True
    finish(dash, 1)
    assert dash._chart.frame["status"] == "Finished 1 deal."
    switched = [r.provenance["rules"]["house_rules"] for r in dash.study.results.values()]
    assert switched == [[], ["time_jump"], ["display_only"]]
    assert repeated(dash).table.equals(dash.study.table)

    (tmp_path / "trekking-report.html").write_text("mine")
    assert "Nobody takes from the deck" in dash.save_report().read_text(encoding="utf-8")
    assert (tmp_path / "trekking-report.html").read_text() == "mine"

    dash._on_click(None, {"variant": "Printed rules", "game": 0}, None)
    assert dash.opened.over and dash._table.children
    dash.run()
    assert dash.opened is None and not dash._table.children
    assert not {"opened", "saved"} & dash._chart.frame.keys()


def test_an_audit_takes_the_ticked_house_rules_and_opens_its_games(dash, tmp_path):
    dash._form.mode.value, dash._form.bots.value = form.HOUSE_RULES, "random"
    dash.audit(checks=["seats"], effort=0.01, days=1)
    assert dash.wait(300) and dash._chart.frame["status"] == "The audit is done."
    assert dash.study.provenance["changed"] == {"days": 1, "house_rules": ["time_jump"]}
    assert dash.study.verdict.startswith(dash._chart.frame["verdict"][0]["answer"])
    assert "timesim.audit(" in dash.code and "house_rules=['time_jump']" in dash.code
    (button,) = dash._chart.frame["audit"]["games"]
    dash._on_click(None, button, None)
    assert dash.opened.moves == dash.study.example("seats").moves
    assert dash.save_report(tmp_path / "audit.html").exists()


def test_a_house_rules_constant_is_swept_with_that_rule_on(dash):
    dash._form.rule.value = "constants.free_jumps"
    assert dash._form.rule.label == "House rule: Jumps back in time allowed"
    rules = [match.engine.rules for match in dash._form.plan().design.matches.values()]
    assert [each.all_constants() for each in rules] == [{"free_jumps": n} for n in (1, 0, 2)]
    assert {each.house_rules for each in rules} == {("time_jump",)}


def test_values_may_be_formulas_and_lists(dash):
    dash._form.values.value = "1, [1, 2], min(seat, 2), 'usual + 1', "
    assert dash._form.plan().varied == {"start_crystals": [1, [1, 2], "min(seat, 2)", "usual + 1"]}


def test_a_failure_during_a_run_is_shown(dash, monkeypatch):
    monkeypatch.setattr(live, "games", lambda study: 1 / 0)
    dash.run()
    assert dash.wait(120)
    assert "ZeroDivisionError" in dash._chart.frame["problem"]
    assert not dash._run.disabled


def test_stop_ends_the_process_in_the_middle_of_a_batch():
    dash = timesim.dashboard()
    dash._form.bots.value = "search"
    dash.run()
    job = dash._job
    while not (processes := list(getattr(job._pool._executor, "_processes", ()))):
        assert not job.wait(0.01)
    workers = [psutil.Process(pid) for pid in processes]
    dash.stop()
    assert not dash.running and dash.study is None
    assert job.wait(30) and psutil.wait_procs(workers, 30)[1] == []
    assert dash._chart.frame["status"] == "Stopped after 0 deals."


@pytest.mark.parametrize(("game", "language"), [("khronos", "de"), ("trekking", "it")])
def test_a_rule_comes_under_a_plain_name_with_values_that_can_be_played(game, language):
    dash = timesim.dashboard(game, language=language)
    titles = [title for title, _ in dash._form.rule.options]
    assert len(set(titles)) == len(titles) and not set("_[") & set("".join(titles))
    for _, rule in dash._form.rule.options[::-3]:
        dash._form.rule.value = rule
        assert not dash._chart.frame.get("problem")
        with speaking(language):
            assert dash._form.plan().design.matches
