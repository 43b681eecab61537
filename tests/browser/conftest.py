import shutil

import pytest

from tools import jupyterlab


@pytest.fixture(scope="session")
def browser():
    with jupyterlab.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with jupyterlab.lab(browser, tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def notebook(lab):
    """Opens a notebook from cells or by name. Afterwards, fails on any trouble in the browser."""
    opened = []

    def open_notebook(*cells, name=None, **options):
        opened.append(lab.open(name, **options) if name else lab.run(*cells, **options))
        return opened[-1]

    yield open_notebook
    problems = [problem for each in opened for problem in each.problems]
    for each in opened:
        each.close()
    for chosen in lab.folder.parent.rglob("themes.jupyterlab-settings"):
        chosen.unlink()  # or the next test would start in this one's theme
    shutil.rmtree(lab.folder.parent / "timesim-data/games", ignore_errors=True)
    assert problems == []
