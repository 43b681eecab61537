import asyncio
import os

import pytest

from timesim import catalog


@pytest.fixture(autouse=True, scope="session")
def _data_folder_of_the_run(tmp_path_factory):
    """No test, and no process that one starts, touches the user's own data folder."""
    os.environ["TIMESIM_DATA_DIR"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(autouse=True, scope="module")
def _games_of_the_module():
    """The games that one file's tests add are not offered in another's."""
    before = dict(catalog._OF_THIS_PROCESS)
    yield
    catalog._OF_THIS_PROCESS.clear()
    catalog._OF_THIS_PROCESS.update(before)


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    """An empty data folder for one test."""
    monkeypatch.setenv("TIMESIM_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def no_borrowed_event_loop(request):
    """Playwright leaves its loop marked as running, and boards would hand it their slow work."""
    borrowed = None if "browser" in request.path.parts[-2:] else asyncio._get_running_loop()
    if borrowed:
        asyncio._set_running_loop(None)
    yield
    if borrowed:
        asyncio._set_running_loop(borrowed)
