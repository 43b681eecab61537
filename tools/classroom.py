"""A real class server on loopback, and a pupil's device without a browser. For tests and tools."""

import csv
import http.client
import io
import json
import os
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from websockets.sync.client import ClientConnection, connect

from tools.jupyterlab import free_port

KEY = "chalk-and-slate"
PATIENCE_SECONDS = 90
Json = dict[str, Any]


class Server:
    """`timesim serve` with all of its files under `home`. It comes back on the same port."""

    def __init__(
        self, home: Path, options: Sequence[str], program: Sequence[str] = ("-m", "timesim")
    ) -> None:
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        fixed = ["--no-browser", f"--port={self.port}", f"--data={home / 'data'}"]
        self._command = [
            sys.executable,
            *program,
            "serve",
            *fixed,
            f"--teacher-key={KEY}",
            *options,
        ]
        self._log = home / "server.log"

    @property
    def log(self) -> str:
        """What it has printed since it was last started."""
        return self._log.read_text(encoding="utf-8")

    def start(self) -> None:
        jupyter = {f"JUPYTER_{n}_DIR": str(self.home / n.lower()) for n in ("CONFIG", "RUNTIME")}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self.home, env=os.environ | jupyter, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "Ctrl-C" not in self.log:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(self.log)
            time.sleep(0.05)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)


@contextmanager
def served(home: Path, *options: str, **more: Any) -> Iterator[Server]:
    server = Server(home, options, **more)
    server.start()
    try:
        yield server
    finally:
        server.stop()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")


class Device:
    """Keeps its cookies, as a browser does. Closing it closes its pages."""

    def __init__(self, server: Server, base: str = "/", **headers: str) -> None:
        self.server, self.base, self._headers = server, base, headers
        self.cookies: dict[str, str] = {}
        self._pages = ExitStack()

    @property
    def headers(self) -> dict[str, str]:
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return {"Cookie": cookies, **self._headers}

    def ask(
        self, path: str, body: Mapping[str, object] | bytes | None = None, **headers: str
    ) -> Reply:
        """With a body it is a POST. The path goes out as it is written, dots and all."""
        if isinstance(body, Mapping):
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            body = urlencode(body).encode()
        line = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=PATIENCE_SECONDS)
        with closing(line):
            method = "GET" if body is None else "POST"
            line.request(method, self.base + path, body, {**self.headers, **headers})
            answer = line.getresponse()
            reply = Reply(answer.status, answer.headers, answer.read())
        for cookie in reply.headers.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        return reply

    def join(self, nickname: str) -> "Device":
        assert self.ask("join", {"nickname": nickname}).status == 303
        return self

    def teach(self) -> "Device":
        assert self.ask("teacher", {"key": KEY}).status == 303
        self.ask("teacher")
        return self

    def new_table(self, page: str, players: int = 2) -> str:
        """Its path."""
        reply = self.ask("table", {"page": page, "players": players})
        return reply.headers["Location"].removeprefix(self.base)

    def results(self, separator: str = ",") -> list[dict[str, str]]:
        """The rows of the teacher's CSV file."""
        text = self.ask("teacher/results.csv").body.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))

    def games(self, folder: Path) -> list[Path]:
        """The files of the teacher's ZIP file, unpacked there."""
        with zipfile.ZipFile(io.BytesIO(self.ask("teacher/games.zip").body)) as archive:
            return sorted(Path(archive.extract(name, folder)) for name in archive.namelist())

    def socket_url(self, page: str) -> str:
        return f"ws://127.0.0.1:{self.server.port}{self.base}socket?{urlencode({'page': page})}"

    def connect(self, url: str, **options: Any) -> ClientConnection:
        options |= {"proxy": None, "open_timeout": PATIENCE_SECONDS, "max_queue": None}
        opening = connect(url, additional_headers=self.headers, **options)
        socket: ClientConnection = self._pages.enter_context(opening)
        return socket

    def open(self, page: str) -> "OpenPage":
        """Load a page, and wait until its socket has sent all that it shows."""
        assert self.ask(page).status == 200
        opened = OpenPage(self.connect(self.socket_url(page)))
        opened.settle()
        return opened

    def close(self) -> None:
        self._pages.close()


class OpenPage:
    """What a page has been sent. All messages are in `heard`, and the latest of each kind apart."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.heard: list[Json] = []
        self.frames: dict[str, Json] = {}
        self.views: dict[str, Json] = {}
        self.latest: dict[str, Json] = {}

    @property
    def frame(self) -> Json:
        return self.frames[""]

    def hear(self) -> Json:
        self.heard.append(message := json.loads(self.socket.recv(PATIENCE_SECONDS)))
        if (kind := message["type"]) == "frame":
            self.frames[message["board"]] = message["frame"]
        elif kind == "activity":
            self.views[message["activity"]] = message["view"]
        self.latest[kind] = (
            {**self.latest.get(kind, {}), **message} if kind == "overview" else message
        )
        return self.heard[-1]

    def until(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            assert time.monotonic() < deadline
            self.hear()

    def settle(self) -> list[Json]:
        """All that arrives before the answer to a ping, which the server gives in turn."""
        known = len(self.heard)
        self.socket.send('{"type": "ping"}')
        while self.hear()["type"] != "pong":
            pass
        return self.heard[known:-1]

    def send(self, kind: str, **content: object) -> list[Json]:
        self.socket.send(json.dumps({"type": kind, **content}))
        return self.settle()

    def request(self, kind: str, board: str = "", **content: object) -> list[Json]:
        """Use a board's control. Returns the board's replies."""
        self.settle()
        request = {"type": kind, "revision": self.frames[board]["revision"], **content}
        heard = self.send("board", board=board, request=request)
        return [message["reply"] for message in heard if message["type"] == "reply"]

    def request_and_leave(self, kind: str, **content: object) -> None:
        """Use a control of the board after which the page must load again."""
        request = {"type": kind, "revision": self.frame["revision"], **content}
        self.socket.send(json.dumps({"type": "board", "request": request}))
        self.until(lambda: "leave" in self.latest)

    def act(self, activity: str, **request: object) -> Json:
        """Use an activity's control. Returns its view once the work is done."""
        self.send("activity", activity=activity, request=request)
        self.until(lambda: self.views[activity]["progress"] is None)
        return self.views[activity]
