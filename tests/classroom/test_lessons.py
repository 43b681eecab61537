"""What nbval cannot see in the lessons: their form, their keys and the class's entries."""

import re

import nbformat
import pytest
from support import ROOT

import timesim
from timesim.classroom.programme import programme
from timesim.ui import notebooks

LESSONS = ROOT / "notebooks/lessons"


@pytest.fixture
def kit(monkeypatch, tmp_path):
    """From a user's own copy, as `timesim lab` makes it."""
    notebooks.copy_to(tmp_path / "copy")
    monkeypatch.syspath_prepend(tmp_path / "copy/lessons")
    return __import__("kit")


@pytest.mark.parametrize("number", "1234")
def test_a_lesson_fills_45_minutes_and_is_served_without_its_key(number, tmp_path):
    (page,) = programme([number], tmp_path)
    cells = nbformat.read(LESSONS / f"{page.name}.ipynb", as_version=4).cells
    start = next(n for n, cell in enumerate(cells) if "Teacher's key" in cell.source)
    assert sum(map(int, re.findall(r"^\| (\d+) \|", cells[start].source, re.MULTILINE))) == 45
    assert not {cell.id for cell in cells[start:]} & {cell.id for cell in page.cells}
    assert page.about and "## Questions" in page.cells[-1].source
    assert not any(cell.get("outputs") for cell in page.cells)


def test_the_suspects_are_as_guilty_as_the_key_says(kit):
    slight, gross = (kit.win_rate(2000, seed=1, setup={"crystals": c}) for c in ([1, 2], [6, 1]))
    assert slight[2] < 0.5
    assert gross[1] - 0.5 > 0.5 - slight[1]


def first_move(game):
    return game.legal_moves()[0]


def test_entries_replace_ones_own_and_code_runs_only_on_request(kit, tmp_path, monkeypatch):
    folder = str(tmp_path / "entries")
    kit.enter("Ada", {"treks": 2.0}, folder)
    kit.enter("Ada  II", {"treks": 3.0}, folder)
    monkeypatch.setattr("kit_parts.contest._OWN_FILE", "another.json")
    for name in ("", "ada ii", "../x", "<b>", "standard bot", "x" * 25):
        with pytest.raises(timesim.InputError):
            kit.enter(name, {}, folder)
    kit.enter("Zoë", first_move, folder)
    assert kit.entries_in(folder) == {"Ada II": timesim.bot("greedy", treks=3)}
    game = timesim.new("trekking")
    assert kit.entries_in(folder, functions=True)["Zoë"](game) == first_move(game)
