"""The dashboard's runs, without a browser."""

import psutil
import pytest

import timesim
from timesim.lab.studies import sweeps
from timesim.ui.studies import controls, live


@pytest.fixture
def dash():
    widget = timesim.dashboard("trekking")
    yield widget
    widget.close()


def test_the_code_repeats_the_run(dash):
    dash._games.value, dash._rule.value = 50, "equal_years_continue"
    dash.run()
    assert dash.wait(120) and not dash.running
    assert dash._chart.frame["status"] == "Finished 50 deals."
    scope = {}
    exec(dash.code, scope)
    assert scope["study"].table.equals(dash.study.table)


def test_a_failure_during_a_run_is_shown(dash, monkeypatch):
    monkeypatch.setattr(live, "games", lambda study: 1 / 0)
    dash.run()
    assert dash.wait(120)
    assert "ZeroDivisionError" in dash._chart.frame["problem"]
    assert not dash._run.disabled


def test_stop_ends_the_process_in_the_middle_of_a_batch():
    dash = timesim.dashboard()
    dash._bots.value = "search"
    dash.run()
    job = dash._job
    while not (processes := list(getattr(job._pool._executor, "_processes", ()))):
        assert not job.wait(0.01)
    workers = [psutil.Process(pid) for pid in processes]
    dash.stop()
    assert not dash.running and dash.study is None
    assert job.wait(30) and psutil.wait_procs(workers, 30)[1] == []
    assert dash._chart.frame["status"] == "Stopped after 0 deals."


@pytest.mark.parametrize("game", ["khronos", "trekking"])
def test_a_rule_comes_with_values_that_can_be_played(game):
    dash = timesim.dashboard(game)
    for rule in dash._rule.options[::-3]:
        dash._rule.value = rule
        assert not dash._chart.frame.get("problem")
        values = controls._read_values(dash._values.value)
        assert sweeps.design(controls._request(game), {rule: values}).matches
