import pytest

from timesim.ui import notebooks
from tools.classroom import Device, served


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One for all tests of a file, on loopback and with a data folder of its own."""
    with served(tmp_path_factory.mktemp("class")) as running:
        yield running


@pytest.fixture
def device(server):
    """Makes devices. Afterwards the class's data is deleted, and the terminal must be quiet."""
    made = []

    def make(nickname=None, **headers):
        made.append(Device(server, **headers))
        return made[-1].join(nickname) if nickname else made[-1]

    yield make
    make().teach().open("teacher").send("erase")
    for each in made:
        each.close()
    assert server.log.endswith("Ctrl-C stops it.\n")


@pytest.fixture
def teacher(device):
    return device().teach()


@pytest.fixture
def kit(monkeypatch, tmp_path_factory):
    """From a user's own copy, as `timesim lab` makes it."""
    notebooks.copy_to(copy := tmp_path_factory.mktemp("copy"))
    monkeypatch.syspath_prepend(copy / "lessons")
    return __import__("kit")
