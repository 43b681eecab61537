"""A page with a kernel of its own, and the line between the two."""

import asyncio
import os
import sys
from contextlib import suppress
from typing import Any
from uuid import uuid4

from tornado.iostream import StreamClosedError
from voila.tornado.handler import TornadoVoilaHandler

from timesim.classroom.lessons.entries import VISITOR
from timesim.classroom.notebooks.kernels import Kernels
from timesim.classroom.notebooks.reading import formats
from timesim.classroom.programme import Page
from timesim.classroom.web.handlers import Handler
from timesim.language import speaking

#: What widgets need. Nothing among these runs code or looks into the kernel.
MESSAGES = ("comm_open", "comm_close", "comm_msg", "comm_info_request", "kernel_info_request")
PATIENCE_SECONDS = 120  # a notebook that hangs must not keep the others waiting
#: Voilà's scripts are inline. Still nothing is fetched from elsewhere, whatever a notebook asks.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"


class _WithKernels(Handler):
    @property
    def kernels(self) -> Kernels:
        assert self.room.kernels
        return self.room.kernels


class PageClosed(_WithKernels):
    """A page that is closed says so, perhaps twice."""

    async def post(self, kernel: str) -> None:
        await self.kernels.end(kernel)
        self.set_status(204)


class Visit(TornadoVoilaHandler, _WithKernels):  # type: ignore[misc]
    """Voilà's page, for one notebook that was fixed when the server started."""

    def initialize(self, page: Page, **options: Any) -> None:
        super().initialize(notebook_path=f"{page.path}.ipynb", **options)
        self.page, self.kernel, self._left = page, "", False

    def set_default_headers(self) -> None:
        super().set_default_headers()
        Handler.set_default_headers(self)  # Jupyter's does not pass the call on
        self.set_header("Content-Security-Policy", _POLICY)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.show("notice.html", status_code, notice="failed")

    def on_connection_close(self) -> None:
        self._left = True

    @property
    def kernel_manager(self) -> Any:
        return _Watched(self)

    async def get(self) -> None:
        kernels, request = self.kernels, self.request
        self.welcome()
        request.uri, request.query = request.path, ""  # so that no kernel sees the query
        request.arguments, request.query_arguments = {}, {}
        if self.room.full(new_kernels=1):
            await kernels.end_idle(self.room.options.idle_seconds, full=True)
        self.check_room(new_kernels=1)
        kernels.arriving += 1
        made = False
        try:
            async with kernels.door, asyncio.timeout(PATIENCE_SECONDS):
                if not self._left:
                    async for html in self.get_generator():
                        self.write(html)
                        with suppress(StreamClosedError):
                            await self.flush()
                    made = True
        finally:
            kernels.arriving -= 1
            kernels.starting.discard(self.kernel)
            if self._left or not made:
                await kernels.end(self.kernel)


class _Watched:
    """The kernel manager, as one visit sees it. Voilà does not tell which kernel it has started."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def __getattr__(self, name: str) -> Any:
        return getattr(self._visit.kernels.manager, name)

    async def start_kernel(self, **options: Any) -> str:
        visit = self._visit
        visit.kernel = kernel = str(uuid4())
        visit.kernels.starting.add(kernel)
        options["env"] = {**options.get("env", os.environ), VISITOR: visit.visitor.device}
        await visit.kernels.manager.start_kernel(kernel_id=kernel, **options)
        return kernel


def prepare_notebook(visit: Visit, notebook: Any, cwd: str) -> Any:
    """Give the notebook its parameters, and the template its texts."""
    code = f"language = {visit.language!r}\nentries = {str(visit.room.entries_folder)!r}"
    tagged = [n for n, c in enumerate(notebook.cells) if "parameters" in c.metadata.get("tags", ())]
    notebook.cells.insert(tagged[0] + 1 if tagged else 0, formats.v4.new_code_cell(code))
    notebook.cells.insert(0, formats.v4.new_code_cell(_going_to(str(visit.page.folder))))
    with speaking(visit.language):
        notebook.metadata["timesim"] = {**visit.frame(), "title": visit.page.title}
    return notebook


def reported(error: Any, title: str) -> str:
    """Tell the terminal of a cell that failed. Nothing of it goes into the page."""
    print(f"{title}: {error['ename']}: {error['evalue']}", file=sys.stderr, flush=True)
    return ""


def _going_to(folder: str) -> str:
    return f"import os, sys\nos.chdir({folder!r})\nsys.path.insert(0, {folder!r})"
