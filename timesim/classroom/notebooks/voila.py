"""Voilà, cut down to the routes that a notebook's page needs."""

import json
import logging
import re
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from traitlets.config import Config
from voila.app import Voila

from timesim.classroom import codes, limits
from timesim.classroom.notebooks import visit
from timesim.classroom.notebooks.kernels import Kernels
from timesim.classroom.notebooks.reading import formats
from timesim.classroom.programme import Mode, Page
from timesim.classroom.room import Room
from timesim.classroom.web.handlers import TEMPLATES

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_MAX_WIDGET_MESSAGE_BYTES = 2**20
#: Of Voilà's routes, these stay. Those for files, folders and other notebooks do not.
_KEPT_ROUTES = re.compile(r"/api/kernels/|/voila/(static|labextensions|api/themes)/")
_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
]


@asynccontextmanager
async def serving(room: Room) -> AsyncIterator[tuple[list[Any], dict[str, Any]]]:
    """The routes and the settings for the room's notebooks. At the end, no kernel is left."""
    pages = [page for page in room.pages.values() if page.mode is Mode.NOTEBOOK]
    base_url = room.options.base_url
    with tempfile.TemporaryDirectory(prefix="timesim-", ignore_cleanup_errors=True) as scratch:
        voila = _voila(pages, Path(scratch), base_url)
        settings = {
            **voila.init_settings(),
            "disable_check_xsrf": True,  # the gate refuses other sites' requests
            "ws_ping_interval": 1000 * limits.PING_SECONDS,
            "ws_ping_timeout": 1000 * limits.SILENCE_SECONDS,
            "websocket_max_message_size": _MAX_WIDGET_MESSAGE_BYTES,
        }
        voila.kernel_manager.allowed_message_types = list(visit.MESSAGES)
        room.kernels = Kernels(voila.kernel_manager)
        options = {
            "template_paths": [str(TEMPLATES), *voila.template_paths],
            "config": voila.config,
            "voila_configuration": voila.voila_configuration,
        }
        base = re.escape(base_url)
        routes = [
            (f"{base}voila/api/shutdown/(.+)", visit.PageClosed),
            *((base + page.path, visit.Visit, {"page": page, **options}) for page in pages),
            *(r for r in voila.init_handlers() if _KEPT_ROUTES.match(r[0], len(base_url) - 1)),
        ]
        try:
            yield routes, settings
        finally:
            await voila.kernel_manager.shutdown_all(now=True)


def _kernel_finder(scratch: Path) -> type[KernelSpecManager]:
    """It finds only a kernel of our own, since the user's "python3" may be one without Timesim."""
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    command += ["--HistoryManager.enabled=False", "--log-level=ERROR"]
    env = {"IPYTHONDIR": str(scratch / "ipython"), "OPENBLAS_NUM_THREADS": "1"}
    env["TIMESIM_AUTOSAVE"] = "0"  # or one visitor would be offered another's game
    (folder := scratch / "kernels/python3").mkdir(parents=True)
    (folder / "kernel.json").write_text(json.dumps({**_KERNEL, "argv": command, "env": env}))

    class OurKernel(KernelSpecManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(kernel_dirs=[str(folder.parent)], **options)

    return OurKernel


def _voila(pages: list[Page], scratch: Path, base_url: str) -> Any:
    for page in pages:
        path = scratch / f"pages/{page.path}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        notebook = formats.v4.new_notebook(cells=page.cells, metadata={"kernelspec": _KERNEL})
        formats.write(notebook, path)
    config = Config()
    config.VoilaConfiguration.update(
        allow_template_override="NO",
        allow_theme_override="NO",
        extension_allowlist=_EXTENSIONS,
        kernel_spec_manager_class=_kernel_finder(scratch),
        prelaunch_hook=visit.prepare_notebook,
        show_tracebacks=True,  # to our template, which tells the teacher and not the visitor
    )
    config.VoilaExporter.filters = {"reported": visit.reported}
    config.NotebookNotary.db_file = ":memory:"
    config.NotebookNotary.secret = codes.new_token().encode()
    config.KernelManager.autorestart = False
    voila = Voila(
        config=config,
        config_file_paths=[],  # a voila.json could open what is closed here
        root_dir=str(scratch / "pages"),
        base_url=base_url,
        token="",
        log_level=logging.ERROR,
    )
    voila.initialize([])
    # A page that has been ended is no news.
    logging.getLogger("tornado.application").setLevel(logging.ERROR)
    voila.connection_dir = str(scratch)
    return voila
