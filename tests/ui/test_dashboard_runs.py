"""The dashboard's runs, without a browser."""

from types import SimpleNamespace

import ipywidgets
import psutil
import pytest
from german import foreign
from IPython.core.events import EventManager, available_events
from toys import Race

import timesim
from timesim import catalog, kit
from timesim.engine.parameters import parameter
from timesim.lab.dashboard import controls, form, live
from timesim.language import speaking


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


def shown_texts(widget):
    for name in ("description", "tooltip"):
        yield getattr(widget, name, None) or ""
    if isinstance(widget, ipywidgets.Dropdown):
        yield from dict(widget.options)
    elif isinstance(widget, ipywidgets.Label | ipywidgets.Text):
        yield widget.value
    for child in getattr(widget, "children", ()):
        yield from shown_texts(child)


def repeated(dash):
    scope = {}
    exec(dash.code, scope)
    return scope["study"]


@pytest.mark.slow
def test_the_code_repeats_the_run_and_the_verdict_follows_what_is_shown():
    dash = timesim.dashboard("trekking", language="de")
    dash._form.rule.value, dash._form.values.value = "punctuality", "3, 0, 9"
    finish(dash, 20)
    assert dash._chart.frame["status"] == "Fertig: 20 Partien."
    dash._metric.value = "points_punctuality"
    answer = dash._chart.frame["verdict"][0]["answer"]
    assert "„Punkte für Pünktlichkeit“ von 0 auf 9" in answer and "Pünktlichkeitspunkte" in answer
    frame = dash._chart.frame
    rows = [*frame["verdict"], *frame["intervals"]["rows"], *frame["games"]["records"]]
    said = [row[key] for row in rows for key in ("answer", "detail", "text") if key in row]
    assert foreign([frame["question"], *said, *shown_texts(dash)]) == []
    study = repeated(dash)
    assert study.table.equals(dash.study.table) and study.verdict == dash.study.verdict


@pytest.mark.slow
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


@pytest.mark.slow
def test_an_audit_takes_the_chosen_rule_and_opens_its_games(dash, tmp_path):
    dash._form.rule.value, dash._form.bots.value = "constants.free_jumps", "random"
    dash._form.values.value = "2"
    dash.audit(checks=["seats"], effort=0.01, days=1)
    assert "Jumps back in time allowed: 2" in dash._chart.frame["status"]
    assert dash.wait(300) and dash._chart.frame["status"] == "The audit is done."
    changed = {"days": 1, "house_rules": ["time_jump"], "constants": {"free_jumps": 2}}
    assert dash.study.provenance["changed"] == changed
    assert "Jumps back in time allowed: 2" in dash._chart.frame["variant"]
    assert dash.study.verdict.startswith(dash._chart.frame["verdict"][0]["answer"])
    assert "house_rules=['time_jump']" in dash.code and "**{'constants.free_jumps': 2}" in dash.code
    (button,) = dash._chart.frame["audit"]["games"]
    dash._on_click(None, button, None)
    assert dash.opened.moves == dash.study.example("seats").moves
    assert dash.save_report(tmp_path / "audit.html").exists()


def test_the_menu_beside_audit_follows_what_is_set_up(dash):
    fields = dash._form

    def audited():
        return {k: v for k, v in fields.audited().items() if k not in ("bots", "seed")}

    fields.rule.value = "crystal_points"
    assert (fields.variant.value, audited()) == ("Printed rules", {"players": 2})
    fields.values.value = "1, 10, 5"
    assert fields.variant.value == "Points for a crystal: 10" and audited()["crystal_points"] == 10
    fields.variant.value = "Points for a crystal: 5"
    assert audited()["crystal_points"] == 5
    fields.values.value = "1, 1"
    with pytest.raises(timesim.InputError, match=r"^Values: “1”: is there twice"):
        dash.audit()
    fields.rule.value, fields.values.value = "players", "4"
    assert audited() == {"players": 4}
    fields.mode.value, fields.ticks["display_only"].value = form.HOUSE_RULES, True
    assert audited()["house_rules"] == ["time_jump", "display_only"]
    assert "Audit can check them all together" in fields._meanings[1].value
    fields.variant.value = "Nobody takes from the deck"
    assert audited()["house_rules"] == ["display_only"]


def race(**defaults):
    fields = {name: parameter(value, "stated", "A rule.") for name, value in defaults.items()}
    rules = type("Rules", (Race.Rules,), {"__annotations__": dict.fromkeys(fields, int), **fields})
    return kit.add(type("Race", (Race,), {"Rules": rules}))


def test_a_kit_game_is_offered_and_played_as_it_was_last_defined(monkeypatch):
    shell = SimpleNamespace(events=EventManager(None, available_events))
    monkeypatch.setattr(controls, "get_ipython", lambda: shell)
    monkeypatch.setattr(catalog, "_OF_THIS_PROCESS", {})
    dash = timesim.dashboard()
    fields = dash._form
    race(lanes=3, toll=1)
    shell.events.trigger("post_run_cell", None)
    fields.game.value, fields.bots.value, fields.rule.value = "race", "random", "lanes"
    race(lanes=7, toll=1, pits=2)
    shell.events.trigger("post_run_cell", None)
    assert (fields.bots.value, fields.values.value) == ("random", "7, 6, 8")
    assert "Pits" in dict(fields.rule.options)

    fields.values.value = "1, 2"
    race(lanes=7, toll=9)  # outside a notebook, a run notices it
    finish(dash, 2)
    assert list(dash.study.results) == ["lanes=1", "lanes=2"]
    assert dash.study.provenance["rules"]["toll"] == 9
    race(toll=9)
    shell.events.trigger("post_run_cell", None)
    assert "defined anew" in dash._chart.frame["outdated"] and fields.rule.value != "lanes"
    assert not dash._chart.frame.get("problem")
    dash.close()
    assert not shell.events.callbacks["post_run_cell"]


def test_a_house_rules_constant_is_swept_with_that_rule_on(dash):
    dash._form.rule.value = "constants.free_jumps"
    assert dash._form.rule.label == "House rule: Jumps back in time allowed"
    rules = [match.engine.rules for match in dash._form.plan().design.matches.values()]
    assert [each.all_constants() for each in rules] == [{"free_jumps": n} for n in (1, 0, 2)]
    assert {each.house_rules for each in rules} == {("time_jump",)}


def test_values_may_be_formulas_and_lists(dash):
    dash._form.values.value = "1, [1, 2], min(seat, 2), 'usual + 1', "
    assert dash._form.plan().varied == {"start_crystals": [1, [1, 2], "min(seat, 2)", "usual + 1"]}


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("game", ["khronos", "trekking"])
def test_the_german_fields_and_refusals_hold_no_code_or_english(game):
    dash = timesim.dashboard(game, language="de")
    fields, texts = dash._form, set()

    def refusal():
        dash._guarded(fields.plan)(None)
        return dash._chart.frame["problem"]

    for rule in {path.partition("[")[0]: path for _, path in fields.rule.options}.values():
        fields.rule.value = rule
        texts |= {*shown_texts(dash)}
        fields.values.value = "-7, 99, [1], [1]"
        texts |= {*refusal().splitlines()}
    fields.values.value = ""
    texts.add(refusal())
    fields.games.value = 0
    assert refusal() == "Partien: muss eine ganze Zahl von 1 bis 100000 sein, nicht 0."
    fields.games.value, fields.seed.value = 1, -1
    texts.add(refusal())
    fields.mode.value = form.HOUSE_RULES
    assert foreign([*texts, *shown_texts(dash)]) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "typed", "values"),
    [
        ("hours", "Wie üblich, wie üblich − 2", ["usual", "usual - 2"]),
        ("ancestors", "3 je Spieler, 4 je Spieler + 1", ["3 * players", "4 * players + 1"]),
        ("deck_reward", "nichts, Joker + Person", ["", "wild person"]),
        ("equal_years_continue", "nein, ja", [False, True]),
    ],
)
def test_values_are_typed_as_they_are_shown(rule, typed, values):
    fields = timesim.dashboard("trekking", language="de")._form
    fields.rule.value, fields.values.value = rule, typed
    with speaking("de"):
        assert fields.plan().varied == {rule: values}
