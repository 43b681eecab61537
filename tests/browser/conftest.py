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
    """By its options, a tab that serves the next test: loading JupyterLab would take longer."""
    return {}


@pytest.fixture
def notebook(lab, spare_tabs, request):
    """Opens a notebook from cells or by name. Afterwards, fails on any trouble in the browser."""
    opened, failures = [], request.session.testsfailed

    def open_notebook(*cells, name=None, width=1500, height=1100, **options):
        if tab := spare_tabs.pop(kind := repr(options), None):
            tab.page.set_viewport_size({"width": width, "height": height})
        options |= {"tab": tab, "width": width, "height": height}
        opened.append((kind, lab.open(name, **options) if name else lab.run(*cells, **options)))
        return opened[-1][1]

    yield open_notebook
    problems = [problem for _, each in opened for problem in each.problems]
    themes = list(lab.folder.parent.rglob("themes.jupyterlab-settings"))
    unspoilt = not themes and request.session.testsfailed == failures
    for kind, each in opened:
        if unspoilt and kind not in spare_tabs:
            each.put_away()
            each.problems.clear()
            spare_tabs[kind] = each
        else:
            each.close()
    for chosen in themes:
        chosen.unlink()  # or the next test would start in this one's theme
    shutil.rmtree(lab.folder.parent / "timesim-data/games", ignore_errors=True)
    assert problems == []
