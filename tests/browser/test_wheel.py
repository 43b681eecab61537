"""The package as users get it: built, installed elsewhere, and run with no Node or network."""

import subprocess
import sys

from playwright.sync_api import expect
from support import ROOT

from tools import jupyterlab
from tools.clicks import click_cell, press


def test_the_board_and_the_notebooks_work_from_a_wheel(browser, tmp_path):
    site = tmp_path / "site"
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True, capture_output=True)

    with jupyterlab.lab(browser, tmp_path, PYTHONPATH=str(site), PATH="") as lab:
        tab = lab.open("01-first-game.ipynb")
        tab.run_all()
        assert tab.python("str(timesim.ui.assets.folder('widgets'))").startswith(str(site))
        expect(tab.board().locator(".kh-map").first).to_be_in_viewport()  # where Run All ends
        press(tab.board(), "keep")
        click_cell(tab.board(), "might", "G5")
        expect(tab.board().locator('[data-building="keep G5 ruin"]')).to_be_visible()
        assert tab.problems == []
        tab.close()
