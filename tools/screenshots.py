"""Take the manual's screenshots in real JupyterLab: python -m tools.screenshots"""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Browser

import timesim
from tools import classroom, jupyterlab
from tools.clicks import hover_cell, press

IMAGES = Path(__file__).parent.parent / "docs/images"
NICKNAMES = ("Owl", "Fox", "Heron", "Lynx", "Otter", "Badger", "Wren", "Hare", "Newt")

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

BOOMTOWN = f"""
import timesim
file = {str(IMAGES.parents[1] / "examples/boomtown/boomtown.py")!r}
game = timesim.simulate(file, games=1, bots="greedy", seed=3, rounds=6).replay(0)
game.go_to(next(n for n, move in enumerate(game.moves) if n > 45 and move == "end") + 4)
game.board(tools=False)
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


def boomtown(lab: jupyterlab.Lab) -> None:
    lab.run(BOOMTOWN).board().screenshot(path=IMAGES / "plain-board.png")
    values = timesim.card_values(str(IMAGES.parents[1] / "examples/boomtown/boomtown.py"), seed=1)
    values.plot().savefig(IMAGES / "card-values.png", dpi=90)


def teachers_page(browser: Browser, home: Path) -> None:
    """With a made-up class: five at a lesson, and four at two tables."""
    with classroom.served(home, "--token=k7m2xq9d") as server, ExitStack() as closing:
        devices = [classroom.Device(server) for _ in NICKNAMES]
        for device, nickname in zip(devices, NICKNAMES, strict=True):
            closing.callback(device.close)
            device.ask("?token=k7m2xq9d")
            device.join(nickname)
        for device, guess, step in zip(devices, (2, 2, 3, 2, 1), (1, 1, 3, 2, 1), strict=False):
            lesson = device.open("lesson/01-cause-and-effect")
            lesson.act("what-lasts", option=guess)
            for move in ("build might chapel C1", "build might keep C3") * (step > 1):
                lesson.request("play", "what-lasts", move=move)
            lesson.send("place", step=step)
        for pair, game, move in (
            (devices[5:7], "khronos", "end"),
            (devices[7:], "trekking", "take 2"),
        ):
            path = pair[0].new_table(f"game/{game}")
            seats = [device.open(path) for device in pair]
            for seat in seats * 6:  # the moves of the one who is not on turn are refused
                seat.settle()
                seat.request(
                    "play", move=(seat.frame["view"]["pending"].get("options") or [move])[0]
                )
        page = jupyterlab.Tab(browser, 1366, 1040).page
        page.goto(f"{server.url}teacher?key={classroom.KEY}")
        page.locator(".cl-table").first.wait_for()
        page.screenshot(path=IMAGES / "teacher.png")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        jupyterlab.chromium() as browser,
        jupyterlab.lab(browser, Path(home)) as running,
    ):
        khronos(running)
        trekking(running)
        boomtown(running)
        teachers_page(browser, Path(home))
