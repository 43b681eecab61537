"""No test, notebook or process that one of them starts touches the user's own cache of weights."""

import os
import tempfile

import pytest


def pytest_configure(config: pytest.Config) -> None:
    # A hook, since notebooks take no fixtures.
    folder = tempfile.TemporaryDirectory(prefix="timesim-cache-")
    config.add_cleanup(folder.cleanup)
    os.environ["TIMESIM_CACHE_DIR"] = folder.name
