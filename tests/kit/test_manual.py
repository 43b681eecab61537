"""The card game of docs/your-own-game.md is the example's, and its calls run."""

import re
import shutil

import pytest
from example import lowtide  # noqa: F401
from support import ROOT

import timesim

pytestmark = pytest.mark.usefixtures("lowtide")
PAGE, FOLDER = (ROOT / "docs/your-own-game.md").read_text("utf-8"), ROOT / "examples/boomtown"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_sheet_and_the_rules_are_those_of_the_example():
    (sheet,), rules = blocks("csv"), blocks("py")[0]
    assert {*sheet.splitlines()} <= {*(FOLDER / "boomtown.csv").read_text("utf-8").splitlines()}
    assert (FOLDER / "boomtown.py").read_text("utf-8").endswith(rules)


@pytest.mark.slow
def test_its_calls_run(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOLDER, tmp_path / "boomtown"))
    quick = "seed=1, games=4, bots='random', workers=1, rounds=4)"
    _, board, measuring = blocks("py")
    names = {"timesim": timesim}
    assert "buy" not in str(eval(board, names).legal_moves())
    exec(measuring.replace("seed=1)", quick), names)
    eval(re.search(r"`(values\.save_sheet.*?)`", PAGE)[1], names)
    assert (
        timesim.new("boomtown", cards_file="measured.xlsx").rules == timesim.new("boomtown").rules
    )
