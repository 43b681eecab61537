"""The examples of docs/your-own-game.md show what the page says that they show."""

import ast
import json
import re
import subprocess
import sys

import pytest
from example import install, lowtide  # noqa: F401
from support import ROOT

import timesim
from timesim import catalog

pytestmark = pytest.mark.usefixtures("lowtide")
PAGE = (ROOT / "docs/your-own-game.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def shown(cell, names):
    """The value of the cell's last line, which a notebook would show."""
    *lines, last = ast.parse(cell).body
    exec(compile(ast.Module(lines, []), "cell", "exec"), names)
    return eval(compile(ast.Expression(last.value), "cell", "eval"), names)


@pytest.mark.slow
def test_the_cells():
    names = {"__name__": "__main__"}
    orchard, move, comparison, _check, secrets = blocks("python")
    board = shown(orchard, names)
    assert "application/vnd.jupyter.widget-view+json" in str(board._repr_mimebundle_())
    assert [f"{shown(move, names)}\n"] == blocks("text")
    assert shown(comparison, names).table["difference_low"]["rich top", "mean_score_p1"] > 0
    exec(secrets, names)
    catalog.configure("highcard", 4, {}, None).check()
    assert "pile" not in timesim.new("highcard").snapshot()


@pytest.mark.slow
def test_the_package(tmp_path, monkeypatch):
    rules = blocks("python")[0].replace("@kit.add\n", "").partition("game = ")[0]
    (tmp_path / "orchard.py").write_text(rules)
    (tmp_path / "pyproject.toml").write_text(*blocks("toml"))
    monkeypatch.setenv("PYTHONPATH", install(tmp_path, tmp_path))
    command = [sys.executable, "-m", "timesim", "simulate", "orchard", "--games=20", "--json"]
    told = json.loads(subprocess.check_output([*command, "--set", "rounds=1"]))
    assert told["games"] == 20 and told["decisions"] < 20 * 6 * len(told["win_rate"])
