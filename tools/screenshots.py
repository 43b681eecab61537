"""Take the manual's screenshots in real JupyterLab: python -m tools.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import Browser

from tools import classroom, jupyterlab
from tools.clicks import hover_cell, press

IMAGES = Path(__file__).parent.parent / "docs/images"

KHRONOS = """
import timesim
game = timesim.load("scenarios/bridge.toml")
game.go_to(12)
game
"""

TREKKING = """
import timesim
game = timesim.simulate("trekking", players=3, games=1, bots="greedy", seed=5).replay(0)
game.go_to(next(n for n, move in enumerate(game.moves) if n > 33 and move.startswith("take")))
game
"""


def khronos(lab: jupyterlab.Lab) -> None:
    board = lab.run(KHRONOS).board()
    press(board, "town")
    hover_cell(board, "might", "K5")
    board.locator(".kh-tie").first.wait_for()
    board.screenshot(path=IMAGES / "khronos.png")


def trekking(lab: jupyterlab.Lab) -> None:
    board = lab.run(TREKKING).board()
    board.locator('[data-key="take 2"]').hover()
    board.locator(".ts-coming").wait_for()
    board.screenshot(path=IMAGES / "trekking.png")


def start_page(browser: Browser, home: Path) -> None:
    with classroom.served(home) as server:
        page = jupyterlab.Tab(browser, 1366, 1040).page
        page.goto(server.url)
        page.screenshot(path=IMAGES / "start.png")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        jupyterlab.chromium() as browser,
        jupyterlab.lab(browser, Path(home)) as running,
    ):
        khronos(running)
        trekking(running)
        start_page(browser, Path(home))
