"""The websocket of one open page. It carries JSON between the page and its screen."""

import asyncio
import json
import time
from contextlib import suppress
from typing import Any

from tornado import ioloop, web, websocket

from timesim.classroom import limits, messages
from timesim.classroom.screens import Screen, screen_for
from timesim.classroom.terminal import log_error
from timesim.classroom.web.handlers import DEVICE_COOKIE, Handler
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say, speaking


class Socket(Handler, websocket.WebSocketHandler):
    _screen: Screen | None = None

    @property
    def max_message_size(self) -> int:
        return limits.MESSAGE_BYTES

    def get_compression_options(self) -> dict[str, Any]:
        return {"compression_level": 1, "mem_level": 5}  # a frame shrinks to about a fifth

    def prepare(self) -> None:
        if not self.get_cookie(DEVICE_COOKIE):
            raise web.HTTPError(403)  # it would be nobody's, and so could keep nothing

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self._language, self._backlog = self.language, 0
        self._heard = self._counted = time.monotonic()
        self._credit = float(limits.BURST)
        # Not Tornado's own pings, whose timeout cannot be longer than their interval.
        self._pinger = ioloop.PeriodicCallback(self._ping, 1000 * limits.PING_SECONDS)
        self._pinger.start()
        with speaking(self._language):
            try:
                self._open_screen()
            except Exception as error:
                self.send({"type": "refused", "text": _told(error)})
                self.hang_up()

    def _open_screen(self) -> None:
        if self.must_wait():
            raise InputError(
                say("All tables are taken. Close a page that you no longer need, or share one.")
            )
        self._screen = screen_for(self.typed("page"), self.room, self.visitor, self)
        if self._screen is None:
            raise InputError(say("There is no such page."))
        self._screen.open()

    async def on_message(self, message: str | bytes) -> None:
        self._heard = time.monotonic()
        await self._keep_pace()
        if self._screen is None:
            return
        with speaking(self._language):
            try:
                content = _parsed(message)
                if content.get("type") == "ping":  # a script cannot see the protocol's own
                    self.send({"type": "pong", "leaving": content.get("leaving") is True})
                else:
                    self._screen.receive(content)
            except Exception as error:
                self.send({"type": "problem", "text": _told(error)})

    async def _keep_pace(self) -> None:
        """Tornado reads no further message meanwhile, so none is lost and none piles up."""
        now, rate = time.monotonic(), limits.MESSAGES_PER_SECOND
        self._credit = min(self._credit + (now - self._counted) * rate, limits.BURST) - 1
        self._counted = now
        await asyncio.sleep(max(-self._credit / rate, 0))

    def send(self, message: Json) -> None:
        if self._backlog > limits.BACKLOG:
            ioloop.IOLoop.current().add_callback(self.hang_up)
            return
        with suppress(websocket.WebSocketClosedError):
            written = self.write_message(json.dumps(message, separators=(",", ":")))
            self._backlog += 1
            written.add_done_callback(self._written)

    def _written(self, future: "asyncio.Future[None]") -> None:
        self._backlog -= 1
        if not future.cancelled():
            future.exception()  # a page that has gone is no news

    def _ping(self) -> None:
        if time.monotonic() - self._heard > limits.SILENCE_SECONDS:
            self.hang_up()
        else:
            with suppress(websocket.WebSocketClosedError):
                self.ping()

    def on_pong(self, data: bytes) -> None:
        self._heard = time.monotonic()

    def hang_up(self) -> None:
        self.on_close()
        self.close()

    def on_close(self) -> None:
        if hasattr(self, "_pinger"):
            self._pinger.stop()
        screen, self._screen = self._screen, None
        if screen:
            screen.close()


def _parsed(message: str | bytes) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(content := json.loads(message), dict):
            return content
    raise messages.nonsense()


def _told(error: Exception) -> str:
    """What the page is told of it. The unforeseen goes to the teacher's terminal."""
    if isinstance(error, InputError):
        return str(error)
    log_error("a page's message", error)
    return say("That did not work. Try again, or tell your teacher.")
