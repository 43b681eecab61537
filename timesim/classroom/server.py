"""Starting and stopping the server."""

import asyncio
import errno
import gc
import ipaddress
import logging
import os
import re
import signal
import socket
import webbrowser
from collections.abc import Sequence
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path
from threading import Thread
from typing import Any

import psutil
from tornado import httpserver, iostream, netutil

from timesim.classroom import codes, limits, store, web
from timesim.classroom.programme import Mode, programme
from timesim.classroom.room import Options, Room
from timesim.classroom.terminal import log_error, print_once
from timesim.classroom.web.gate import is_loopback
from timesim.classroom.workers import Workers
from timesim.errors import InputError, shown
from timesim.formats.files import MAX_FILE_BYTES

USUAL_PORT = 8866
_KEY_LENGTH = 12


def serve(
    wanted: Sequence[str],
    *,
    language: str | None,
    host: str,
    port: int | None,
    token: str | None,
    teacher_key: str | None,
    base_url: str,
    most_visitors: int | None,
    idle_minutes: float,
    data: Path | None,
    browser: bool,
) -> None:
    """Serve until Ctrl-C. The arguments are the options of `timesim serve`."""
    for option, secret in (("--token", token), ("--teacher-key", teacher_key)):
        if secret is not None and not re.fullmatch(r"[\w.~-]{6,200}", secret, re.ASCII):
            raise InputError(f"{option}: must be 6 to 200 letters, digits or hyphens.")
    if token and teacher_key and codes.matches(token, teacher_key):
        raise InputError("--teacher-key: must differ from the token, which every pupil knows.")
    base = "".join(f"/{part}" for part in base_url.split("/") if part) + "/"
    if not re.fullmatch(r"[\w/@%.~-]+", base, re.ASCII) or ".." in base:
        raise InputError(f"--base-url: {shown(base_url)} is no path like /user/NAME/.")
    if not idle_minutes > 0:
        raise InputError(f"--idle: must be more than 0 minutes, not {idle_minutes}.")
    pages = programme(wanted)
    with store.opened(data) as kept, closing(Workers()) as workers:
        # Both are kept, so that after a restart every open page is still let in.
        if not token and needs_a_token(host, base):
            token = kept.setting("token", codes.new_token())
        key = teacher_key or kept.setting("teacher key", codes.new_token(_KEY_LENGTH))
        options = Options(token or "", key, language, base, most_visitors, 60 * idle_minutes)
        options.open_files = limits.raise_open_files()
        room = Room(pages, kept, workers, options)
        asyncio.run(_run(room, listen(host, port), browser))


def needs_a_token(host: str, base_url: str) -> bool:
    """Behind a proxy, loopback is open to whoever reaches the proxy."""
    return not is_loopback(host) or base_url != "/"


def listen(host: str, port: int | None) -> list[socket.socket]:
    """Without a port of the user's choice, the first free one from the usual."""
    for number in range(USUAL_PORT, USUAL_PORT + 50) if port is None else [port]:
        try:
            if not _in_use(number):
                return netutil.bind_sockets(number, host, backlog=1024)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                raise InputError(
                    f"cannot listen on {shown(host)}, port {number}: {error}."
                ) from None
    raise InputError(
        f"--port: {number} is in use by another program, perhaps another class. Choose another."
    )


def _in_use(port: int) -> bool:
    """At any address of this machine.

    Windows and macOS let one server have a port at 0.0.0.0 and another at 127.0.0.1. The teacher
    would then be in one class and the pupils in the other. Only the very same address is refused.
    """
    for family, anywhere in ((socket.AF_INET, "0.0.0.0"), (socket.AF_INET6, "::")):
        for host in (anywhere, *hosts(anywhere)):
            try:
                with socket.socket(family) as trial:  # it never listens
                    if os.name != "nt":  # there it would take the port from its owner
                        trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                    trial.bind((host, port))
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    return True
    return False


def hosts(bound: str) -> list[str]:
    """The addresses at which a socket that is bound so is reached. This machine's own is first."""
    if not (address := ipaddress.ip_address(bound)).is_unspecified:
        return [bound]
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    cards = psutil.net_if_addrs().values()
    own = [each.address for card in cards for each in card if each.family == family]
    usable = [host for host in own if not ipaddress.ip_address(host).is_link_local]
    return sorted(usable, key=lambda host: not is_loopback(host)) or [bound]


class _Server(httpserver.HTTPServer):
    """It turns a connection away before the system's limit would stop all the others."""

    def initialize(self, *args: Any, most: int, **kwargs: Any) -> None:  # type: ignore[override]
        super().initialize(*args, **kwargs)
        self._most, self._streams = most, set[iostream.IOStream]()

    def handle_stream(self, stream: iostream.IOStream, address: tuple[Any, ...]) -> None:
        self._streams = {each for each in self._streams if not each.closed()}
        if len(self._streams) < self._most:
            self._streams.add(stream)
            super().handle_stream(stream, address)
        else:
            stream.close()
            print_once(f"This system allows {self._most} connections at once. Others must wait.")


def origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _announce(room: Room, listening: socket.socket, browser: bool) -> None:
    bound, port = listening.getsockname()[:2]
    options, reached = room.options, hosts(bound)
    options.origins = [origin(host, port) for host in reached if not is_loopback(host)]
    homes = [origin(host, port) + options.base_url for host in reached]
    urls = [home + (f"?token={options.token}" if options.token else "") for home in homes]
    desk = f"{homes[0]}teacher?key={options.teacher_key}"
    print("Timesim is at", *urls, sep="\n    ")
    if options.token:
        print(f"Visitors need the token: {options.token}")
    print("The teacher's page is at this address. Keep its key off the projector.\n   ", desk)
    print(f"The class's work is kept in {room.store.folder}")
    if (pages := limits.most_pages(options.open_files)) < (options.most_visitors or limits.PAGES):
        print(f"This system can keep {pages} pages open. Further visitors are asked to wait.")
    if room.tables.paused:
        print("The class is still paused. The teacher's page lets it go on.")
    if is_loopback(bound):
        print("Only this machine can reach it. For a class, add --host 0.0.0.0.")
    print("Ctrl-C stops it.", flush=True)
    if browser:
        first = urls[0] if is_loopback(bound) else desk
        Thread(target=webbrowser.open, args=(first,), daemon=True).start()


def _stop_signal() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


def _unhandled(_loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """With no file left to open, each try to accept a connection would print a traceback."""
    log_error("the server", context.get("exception") or RuntimeError(context["message"]))


async def _run(room: Room, sockets: list[socket.socket], browser: bool) -> None:
    asyncio.get_running_loop().set_exception_handler(_unhandled)
    async with AsyncExitStack() as running:
        routes: list[Any] = []
        settings: dict[str, Any] = {}
        if any(page.mode is Mode.NOTEBOOK for page in room.pages.values()):
            from timesim.classroom.notebooks import voila  # most classes do without its memory

            routes, settings = await running.enter_async_context(voila.serving(room))
        logging.getLogger("tornado.general").setLevel(logging.ERROR)  # a torn request is no news
        server = _Server(
            web.application(room, routes, settings),
            most=limits.most_connections(room.options.open_files),
            max_body_size=MAX_FILE_BYTES + 1,
            # An idle connection holds an open file, and a browser would keep six for minutes.
            idle_connection_timeout=10,
        )
        server.add_sockets(sockets)
        running.callback(server.stop)
        gc.freeze()  # or each full collection would stop the class to go through all modules
        gc.set_threshold(20_000)  # a frame's thousands of lists are gone again before that
        stop = _stop_signal()  # only now, since Voilà sets handlers of its own
        _announce(room, sockets[0], browser)
        while not stop.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
            try:
                await room.tidy()
            except Exception as error:  # the class must go on
                log_error("tidying up", error)
