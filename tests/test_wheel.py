"""The package as users get it: built, installed elsewhere, and run with no Node or network."""

import json
import os
import subprocess
import sys

import pytest
from support import ROOT

import timesim

USE = """
import json, pathlib, timesim
from timesim.ui import notebooks
notebooks.copy_to(pathlib.Path("mine"))
game = timesim.load("mine/scenarios/bridge.toml", language="de")
board = game.board()
print(json.dumps([timesim.__file__, str(game.log[0]), board._esm, board._css]))
"""


def files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path for path in found if not any(part.startswith((".", "__py")) for part in path.parts)
    }


@pytest.mark.slow
def test_a_wheel_has_all_files_and_gives_the_board_that_the_browser_tests_click(tmp_path):
    site = tmp_path / "site"
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*install, "--target", site, *tmp_path.glob("*.whl")], check=True)
    assert files(site / "timesim") >= files(ROOT / "timesim")
    assert files(site / "timesim/_widgets") == files(ROOT / "widgets")

    alone = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "PATH": ""}}
    source, *shown = json.loads(subprocess.check_output([sys.executable, "-c", USE], **alone))
    assert source.startswith(str(site))
    assert files(tmp_path / "mine") == files(ROOT / "notebooks")
    game = timesim.load(ROOT / "notebooks/scenarios/bridge.toml", language="de")
    board = game.board()
    assert shown == [str(game.log[0]), board._esm, board._css]
