"""Boards, the dashboard and lessons in Firefox and WebKit, on a laptop and at an iPad's sizes.

It is slow, so its name keeps it out of the usual run: `./run test tests/other_browsers.py`.
"""

import secrets

import nbformat
import pytest
from example import FOLDER
from selenium.webdriver import Keys
from webdrivers import LISTEN, NEEDS, Page, firefox, webkit

from tools import jupyterlab
from tools.classroom import served

KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


@pytest.fixture(scope="module", params=[firefox, webkit], ids=list(NEEDS))
def driver(request):
    with request.param() as running:
        yield running


@pytest.fixture
def screenshots(request, tmp_path_factory):
    """The folder for this browser's, under pytest's `--basetemp`."""
    folder = tmp_path_factory.getbasetemp() / request.node.callspec.id
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def page(driver, screenshots):
    opened = Page(driver, screenshots)
    opened.resize("upright")
    yield opened
    assert opened.run("return window.problems") == []


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab.lab(None, tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def notebook(lab, page):
    """Runs a cell in a new notebook. Afterwards, that cell must still be there."""

    def run(code):
        name, v4 = secrets.token_hex(4), nbformat.v4
        content = v4.new_notebook(cells=[v4.new_code_cell(f"import timesim; {code}")])
        content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(content, lab.folder / (path := f"{name}.ipynb"))
        if page.run("return Boolean(window.jupyterapp)"):  # loading it again would take long
            page.run("jupyterapp.commands.execute('docmanager:open', arguments[0])", {"path": path})
        else:
            page.driver.get(f"{lab.url}/lab/workspaces/{name}/tree/{path}?token={lab.token}")
        page.until(lambda: page.run(f"return {KERNEL}?.status === 'idle'"), "No kernel.")
        page.run(LISTEN)
        page.run("jupyterapp.shell.collapseLeft()")
        page.run("jupyterapp.commands.execute('notebook:run-cell')")

    yield run
    cells = page.run("return [...document.querySelectorAll('.jp-Cell')].map((e) => e.className)")
    page.driver.execute_async_script(
        "jupyterapp.serviceManager.sessions.shutdownAll().then(() => {"
        " [...jupyterapp.shell.widgets('main')].forEach((w) => w.dispose()); arguments[0]() })"
    )
    assert len(cells) == 1 and "jp-CodeCell" in cells[0]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def lesson(server, page):
    """Opens a lesson as a new pupil."""

    def enter(name):
        page.driver.get(server.url)
        page.driver.delete_all_cookies()
        page.driver.get(f"{server.url}join?next=lesson/{name}")
        page.click('[name="nickname"]')
        page.type(f"Ada {secrets.randbelow(10**6)}", Keys.ENTER)
        page.find(".ls-activity")
        page.run(LISTEN)

    return enter


def test_a_keep_is_built_in_khronos(notebook, page):
    notebook("timesim.new('khronos', seed=1, setup={'hands': [['military'] * 4, []]})")
    page.press("keep")
    page.click_cell("might", "J6")
    page.find(".ts-message", "would stand in the river")
    page.click_cell("might", "G5")
    page.find('[data-era="reason"] [data-building="keep G5 ruin"]')
    page.type("ddxa", Keys.ARROW_DOWN)  # a notebook's commands
    page.fits("khronos", ".timesim")
    assert page.find(".ts-link").value_of_css_property("text-decoration-line") == "underline"
    page.press("undo")
    page.after(0)


def test_a_card_is_taken_in_trekking(notebook, page):
    notebook("timesim.new('trekking', seed=1)")
    for played in (1, 2):
        page.click('[data-key^="plan "]')
        page.after(played)
    page.press("take 1")
    page.after(3)
    page.fits("trekking", ".timesim")


def test_a_kit_game_is_played_on_the_plain_board(notebook, page):
    notebook(
        f"import sys; sys.path.append({str(FOLDER)!r}); import lowtide\n"
        "timesim.kit.add(lowtide.LowTide); timesim.new('lowtide', seed=1)"
    )
    page.press("comb beach")
    page.after(1)
    page.fits("plain", ".timesim")


def test_the_dashboard_takes_keys_and_opens_a_game(notebook, page):
    notebook("timesim.dashboard('trekking')")
    bots = page.find(".ts-dashboard select", "Expert")
    page.run("arguments[0].focus()", bots)
    page.type("Ex")
    page.find(".ts-meaning", "Expert:")
    page.type(Keys.HOME)
    page.find(".ts-meaning", "Random:")
    page.type(Keys.TAB, "30", Keys.TAB)
    page.click(".ts-dashboard button", "Run")
    page.find(".ts-stage", "Finished 30 deals.")
    page.fits("dashboard", ".ts-dashboard")
    page.click(".ts-records button", "Widest margin")
    page.find(".ts-dashboard .timesim")


def test_a_lesson_is_played_and_kept(lesson, page):
    lesson("01-cause-and-effect")
    page.resize("laptop")  # on a wide page a board may be zoomed, which must not move a click
    page.click("button", "only the keep")
    page.find(".ls-activity", "Now try it.")
    for played, (tile, cell) in enumerate((("chapel", "C1"), ("keep", "C3")), 1):
        page.press(tile)
        page.click_cell("might", cell)
        page.after(played)
    page.find(".ls-activity", "As you predicted")
    page.fits("lesson", ".ls-activity")
    page.click("textarea")
    page.type("It lasts.")
    page.find(".ls-activity small", "Kept")
    assert page.run("return problems") == []
    page.driver.refresh()
    page.find(".ls-activity", "As you predicted")
    page.run(LISTEN)
    assert page.find("textarea").get_property("value") == "It lasts."


def test_a_lessons_sliders_make_a_bot(lesson, page):
    lesson("04-write-a-bot")
    page.fits("lesson-table", ".timesim")
    page.press("slider 0")
    page.type(Keys.END, Keys.ARROW_LEFT)
    page.find(".ls-slider b", "3.9")
    page.press("test")
    page.find('[data-kind="sliders"] .ls-track')
    page.fits("sliders", '[data-kind="sliders"]')
