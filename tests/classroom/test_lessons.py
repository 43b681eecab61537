"""The lessons' form, their keys, and their notebooks."""

import re
from math import comb

import nbformat
import pytest

import timesim
from timesim.classroom.lessons.boards import Predict
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.lessons.widgets import NotebookLesson
from tools import lessons as notebooks

PREDICTIONS = [
    (name, activity.id)
    for name, lesson in lessons().items()
    for _, activity in lesson.activities()
    if isinstance(activity, Predict)
]


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_fills_45_minutes_and_its_notebook_is_current(name):
    lesson = lessons()[name]
    assert sum(map(int, re.findall(r"^\| (\d+) \|", lesson.key, re.MULTILINE))) == 45
    ids = [activity.id for _, activity in lesson.activities()]
    assert all(ids) and len(set(ids)) == len(ids)
    cells = nbformat.read(notebooks.FOLDER / f"{name}.ipynb", as_version=4).cells
    written = [(c.cell_type, c.source, "".join(c.metadata.get("tags", ()))) for c in cells]
    assert written == list(notebooks.cells(name, lesson)), "Run: python -m tools.lessons"


@pytest.mark.parametrize(("name", "activity"), PREDICTIONS)
def test_the_game_bears_out_each_prediction_and_only_then_is_it_told(name, activity):
    lesson = NotebookLesson(name)
    asked, (panel, board) = lesson[activity], lesson.show(activity).children
    assert panel.view["locked"] and "new_game" not in board.frame["may"]
    panel.handle({"option": asked.options.index(asked.answer)})
    for move in asked.moves:
        assert asked.why not in str(panel.view) and not panel.view["finished"]
        panel.desk.game.play(move)
    assert panel.view["status"] == [f"✔ As you predicted: {asked.answer}.", asked.why]
    assert panel.view["finished"]


def test_another_move_than_the_task_gets_no_verdict():
    lead, activity = NotebookLesson("01-cause-and-effect", "de").show("abbey").children
    panel, board = activity.children
    assert "das orange Quadrat" in lead.value and board.frame["language"] == "de"
    panel.handle({"option": 0})
    panel.desk.game.play("build might town C3")  # which also removes the abbey
    assert panel.view["status"][0].startswith("Das lief anders.")


def test_the_quizzes_figures_are_true():
    points = timesim.new("trekking").rules["trek_points"]
    hour = NotebookLesson("02-history-in-order")["hour"]
    assert hour.answer == f"{points[5] // points[2]} times"
    assert hour.why.startswith(f"Three cards score {points[2]}, and six score {points[5]}.")
    lopsided = 2 * sum(comb(10, wins) for wins in range(7, 11)) / 2**10
    assert NotebookLesson("03-is-it-fair")["luck"].answer.endswith(f"in {round(1 / lopsided)}")


@pytest.mark.slow
def test_the_suspects_are_as_guilty_as_the_key_says(kit):
    suspects = kit.lesson("03-is-it-fair")["suspects"].variants
    slight, gross = (kit.win_rate(2000, seed=1, **suspect.options) for suspect in suspects[:2])
    assert slight[2] < 0.5
    assert gross[1] - 0.5 > 0.5 - slight[1]


def test_an_experiment_agrees_with_simulate(kit, monkeypatch):
    monkeypatch.setattr("timesim.classroom.lessons.experiments.choose_seed", lambda _: 5)
    monkeypatch.setattr("timesim.classroom.lessons.experiments.STRETCH", 40)
    panel = kit.lesson("03-is-it-fair").show("suspects")
    panel.handle({"variant": 1, "size": 1})
    (row,) = panel.view["chart"]
    expected = kit.win_rate(100, seed=5, setup={"crystals": [6, 1]})
    assert (row["rate"], row["low"], row["high"]) == pytest.approx(expected)
    assert row["label"] == "B: 100 games"
