"""A page with a kernel of its own, and the line between the two."""

import asyncio
import sys
from contextlib import suppress
from typing import Any
from uuid import uuid4

from tornado.iostream import StreamClosedError
from voila.tornado.handler import TornadoVoilaHandler

from timesim.classroom.handlers import Plain
from timesim.classroom.programme import Page, formats
from timesim.classroom.texts import texts
from timesim.language import speaking, translated

#: What widgets need. Nothing among these runs code or looks into the kernel.
MESSAGES = ("comm_open", "comm_close", "comm_msg", "comm_info_request", "kernel_info_request")
PATIENCE_SECONDS = 120  # a notebook that hangs must not keep the others waiting


class Visit(TornadoVoilaHandler, Plain):  # type: ignore[misc]
    """Voilà's page, for one notebook that was fixed when the server started."""

    def initialize(self, page: Page, **options: Any) -> None:
        super().initialize(notebook_path=f"{page.path}.ipynb", **options)
        self.page, self._kernel, self._left = page, "", False

    def set_default_headers(self) -> None:
        super().set_default_headers()
        Plain.set_default_headers(self)  # Jupyter's does not pass the call on

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.show("notice.html", status_code, notice="failed")

    def on_connection_close(self) -> None:
        self._left = True

    @property
    def kernel_manager(self) -> Any:
        return _Watched(self)

    async def get(self) -> None:
        room = self.room
        self.take_query()
        if room.full:
            await room.end_idle_kernels()
        if room.full:
            self.show("notice.html", 503, notice="full", retry=True)
            return
        room.arriving += 1
        made = False
        try:
            async with room.door, asyncio.timeout(PATIENCE_SECONDS):
                if not self._left:
                    async for html in self.get_generator():
                        self.write(html)
                        with suppress(StreamClosedError):
                            await self.flush()
                    made = True
        finally:
            room.arriving -= 1
            room.starting.discard(self._kernel)
            if self._left or not made:
                await room.end(self._kernel)


class _Watched:
    """The kernel manager, as one visit sees it. Voilà does not tell which kernel it has started."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def __getattr__(self, name: str) -> Any:
        return getattr(self._visit.room.kernels, name)

    async def start_kernel(self, **options: Any) -> str:
        visit, room = self._visit, self._visit.room
        visit._kernel = kernel = str(uuid4())
        room.starting.add(kernel)
        await room.kernels.start_kernel(kernel_id=kernel, **options)
        return kernel


def prepare_notebook(visit: Visit, notebook: Any, cwd: str) -> Any:
    """Give the notebook its parameters, and the template its texts."""
    room, page = visit.room, visit.page
    code = f"language = {visit.language!r}\nentries = {str(room.scratch / 'entries')!r}"
    tagged = [n for n, c in enumerate(notebook.cells) if "parameters" in c.metadata.get("tags", ())]
    notebook.cells.insert(tagged[0] + 1 if tagged else 0, formats.v4.new_code_cell(code))
    if page.folder:
        notebook.cells.insert(0, formats.v4.new_code_cell(_going_to(str(page.folder))))
    later = room.pages[room.pages.index(page) + 1 :]
    following = later[0] if later and page.kind == later[0].kind == "puzzle" else None
    with speaking(visit.language):
        notebook.metadata["timesim"] = {
            "t": texts(),
            "language": visit.language,
            "title": translated(page.title, "content"),
            "home": room.base_url if len(room.pages) > 1 else "",
            "next": following and room.base_url + following.path,
            "prose": page.folder is not None,
        }
    return notebook


def reported(error: Any, title: str) -> str:
    """Tell the terminal of a cell that failed. Nothing of it goes into the page."""
    print(f"{title}: {error['ename']}: {error['evalue']}", file=sys.stderr, flush=True)
    return ""


def _going_to(folder: str) -> str:
    return f"import os, sys\nos.chdir({folder!r})\nsys.path.insert(0, {folder!r})"
