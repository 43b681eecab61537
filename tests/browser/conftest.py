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


@pytest.fixture(scope="session")
def spare_tabs():
    """Loading JupyterLab would take most of a test's time, so a plain tab serves the next."""
    return []


@pytest.fixture
def notebook(lab, spare_tabs, request):
    """Opens a notebook from cells or by name. Afterwards, fails on any trouble in the browser."""
    opened, plain, failures = [], [], request.session.testsfailed

    def open_notebook(*cells, name=None, **options):
        tab = spare_tabs.pop() if spare_tabs and not options else None
        opened.append(
            lab.open(name, tab, **options) if name else lab.run(*cells, tab=tab, **options)
        )
        plain.append(not options)
        return opened[-1]

    yield open_notebook
    problems = [problem for each in opened for problem in each.problems]
    themes = list(lab.folder.parent.rglob("themes.jupyterlab-settings"))
    unspoilt = not themes and request.session.testsfailed == failures
    for each, is_plain in zip(opened, plain, strict=True):
        if is_plain and unspoilt:
            each.put_away()
            each.problems.clear()
            spare_tabs.append(each)
        else:
            each.close()
    for chosen in themes:
        chosen.unlink()  # or the next test would start in this one's theme
    shutil.rmtree(lab.folder.parent / "timesim-data/games", ignore_errors=True)
    assert problems == []
