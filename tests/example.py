"""The example game, as if its package were installed. A test module imports the fixture."""

import os
import sys
import tomllib

import pytest
from support import ROOT

from timesim import catalog

FOLDER = ROOT / "examples/lowtide"
# Workers outlive a test, and take their path from the process that starts them.
sys.path.append(str(FOLDER))


def install(site, folder=FOLDER):
    """Write what pip would, from the package's own description. Returns a PYTHONPATH for it."""
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    info = site / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    points = (f"{k} = {v}\n" for k, v in project["entry-points"][catalog.ENTRY_POINTS].items())
    (info / "entry_points.txt").write_text(f"[{catalog.ENTRY_POINTS}]\n{''.join(points)}")
    return os.pathsep.join(filter(None, [str(site), str(folder), os.environ.get("PYTHONPATH")]))


@pytest.fixture
def lowtide(tmp_path_factory, monkeypatch):
    """Its name. It is installed here and in subprocesses. Afterwards, added games are gone."""
    site = tmp_path_factory.mktemp("site")
    monkeypatch.setenv("PYTHONPATH", install(site))
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(catalog, "_OF_THIS_PROCESS", {})
    catalog._added.cache_clear()
    yield "lowtide"
    catalog._added.cache_clear()
