"""Voilà, cut down to the routes that a page needs, behind one gate."""

import asyncio
import errno
import ipaddress
import json
import logging
import re
import signal
import socket
import sys
import tempfile
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from tornado import httpserver, netutil, web
from traitlets.config import Config
from voila.app import Voila

from timesim.classroom import handlers, visit
from timesim.classroom.gate import Gate, is_loopback, new_token
from timesim.classroom.programme import KERNEL, formats, programme
from timesim.classroom.room import Room
from timesim.errors import InputError, shown

USUAL_PORT = 8866
MAX_REQUEST_BYTES = 2**20
#: Of Voilà's routes, these stay. Those for files, folders and other notebooks do not.
_KEPT_ROUTES = re.compile(r"/api/kernels/|/voila/(static|labextensions|api/themes)/")
_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
]


def serve(
    wanted: Sequence[str],
    *,
    language: str,
    host: str,
    port: int | None,
    token: str | None,
    base_url: str,
    most_visitors: int,
    idle_minutes: float,
    browser: bool,
) -> None:
    """Serve until Ctrl-C."""
    if token is not None and not re.fullmatch(r"[\w.~-]{6,200}", token, re.ASCII):
        raise InputError("--token: must be 6 to 200 letters, digits or hyphens.")
    base = "".join(f"/{part}" for part in base_url.split("/") if part) + "/"
    if not re.fullmatch(r"[\w/@%.~-]+", base, re.ASCII) or ".." in base:
        raise InputError(f"--base-url: {shown(base_url)} is no path like /user/NAME/.")
    if not idle_minutes > 0:
        raise InputError(f"--idle: must be more than 0 minutes, not {idle_minutes}.")
    # Behind a proxy, loopback is open to whoever reaches the proxy.
    token = token or ("" if is_loopback(host) and base == "/" else new_token())
    with tempfile.TemporaryDirectory(prefix="timesim-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        pages = programme(wanted, scratch)
        room = Room(pages, scratch, language, token, base, most_visitors, 60 * idle_minutes)
        sockets = _listen(host, port)
        asyncio.run(_run(_voila(room), room, sockets, browser))


def _listen(host: str, port: int | None) -> list[socket.socket]:
    """Without a port of the user's choice, the first free one from the usual."""
    for number in range(USUAL_PORT, USUAL_PORT + 50) if port is None else [port]:
        try:
            return netutil.bind_sockets(number, host)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                raise InputError(
                    f"cannot listen on {shown(host)}, port {number}: {error}."
                ) from None
    raise InputError(f"--port: {number} is in use. Choose another.")


def addresses(bound: str, port: int, room: Room) -> list[str]:
    """Where the server can be reached. This machine's own address stands first."""
    hosts = [bound]
    if (address := ipaddress.ip_address(bound)).is_unspecified:
        family = socket.AF_INET if address.version == 4 else socket.AF_INET6
        own = [
            a.address for card in psutil.net_if_addrs().values() for a in card if a.family == family
        ]
        usable = [host for host in own if not ipaddress.ip_address(host).is_link_local]
        hosts = sorted(usable, key=lambda host: not is_loopback(host)) or [bound]
    query = f"?token={room.token}" if room.token else ""
    names = [f"[{host}]" if ":" in host else host for host in hosts]
    return [f"http://{name}:{port}{room.base_url}{query}" for name in names]


def _voila(room: Room) -> Any:
    notebooks, kernels = room.scratch / "pages", room.scratch / "kernels"
    for page in room.pages:
        path = notebooks / f"{page.path}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        formats.write(page.notebook(), path)

    # A kernel of our own, since the user's "python3" may be one without Timesim.
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    command += ["--HistoryManager.enabled=False", "--log-level=ERROR"]
    env = {"IPYTHONDIR": str(room.scratch / "ipython"), "OPENBLAS_NUM_THREADS": "1"}
    (kernels / "python3").mkdir(parents=True)
    (kernels / "python3/kernel.json").write_text(
        json.dumps({**KERNEL, "argv": command, "env": env})
    )

    class OurKernel(KernelSpecManager):
        def _kernel_dirs_default(self) -> list[str]:
            return [str(kernels)]

    config = Config()
    config.VoilaConfiguration.update(
        allow_template_override="NO",
        allow_theme_override="NO",
        extension_allowlist=_EXTENSIONS,
        kernel_spec_manager_class=OurKernel,
        prelaunch_hook=visit.prepare_notebook,
        show_tracebacks=True,  # to our template, which tells the teacher and not the visitor
    )
    config.VoilaExporter.filters = {"reported": visit.reported}
    config.NotebookNotary.db_file = ":memory:"
    config.NotebookNotary.secret = new_token().encode()
    config.KernelManager.autorestart = False
    voila = Voila(
        config=config,
        config_file_paths=[],  # a voila.json could open what is closed here
        root_dir=str(notebooks),
        base_url=room.base_url,
        token="",
        log_level=logging.ERROR,
    )
    voila.initialize([])
    for name in ("tornado.general", "tornado.application"):
        logging.getLogger(name).setLevel(logging.ERROR)  # a page that has been ended is no news
    voila.connection_dir = str(room.scratch)
    return voila


def _application(voila: Any, room: Room) -> Gate:
    settings = voila.init_settings()
    room.kernels = voila.kernel_manager
    room.kernels.allowed_message_types = list(visit.MESSAGES)
    options = {
        "template_paths": [str(handlers.TEMPLATES), *voila.template_paths],
        "config": voila.config,
        "voila_configuration": voila.voila_configuration,
    }
    base = re.escape(room.base_url)
    routes: list[Any] = [
        (f"{base}?", handlers.Start),
        (f"{base}voila/api/shutdown/(.+)", handlers.Leave),
        *((base + page.path, visit.Visit, {"page": page, **options}) for page in room.pages),
        *(r for r in voila.init_handlers() if _KEPT_ROUTES.match(r[0], len(room.base_url) - 1)),
    ]
    gate = Gate(
        room,
        **settings,
        default_handler_class=handlers.Missing,
        disable_check_xsrf=True,  # a request that changes anything has to know a kernel's secret id
        ws_ping_timeout=30_000,
        websocket_max_message_size=MAX_REQUEST_BYTES,
        compress_response=True,  # the Wi-Fi is slower than the teacher's machine
        log_function=_no_log,
    )
    gate.add_handlers(".*", routes)
    return gate


def _no_log(handler: web.RequestHandler) -> None:
    """The teacher's terminal shows the address, and may be on the projector."""


async def _run(voila: Any, room: Room, sockets: list[socket.socket], browser: bool) -> None:
    server = httpserver.HTTPServer(_application(voila, room), max_body_size=MAX_REQUEST_BYTES)
    server.add_sockets(sockets)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(stop.set))
    bound, port = sockets[0].getsockname()[:2]
    urls = addresses(bound, port, room)
    print("Timesim is at", *urls, sep="\n    ")
    if room.token:
        print(f"Visitors need the token: {room.token}")
    if is_loopback(bound):
        print("Only this machine can reach it. For a class, add --host 0.0.0.0.")
    print("Ctrl-C stops it.", flush=True)
    if browser:
        Thread(target=webbrowser.open, args=(urls[0],), daemon=True).start()
    try:
        while not stop.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
            await room.end_idle_kernels()
    finally:
        server.stop()
        await room.kernels.shutdown_all(now=True)
