"""The one check that every request passes, before any route is chosen."""

import hashlib
import ipaddress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from tornado import httputil, web

from timesim.classroom import codes
from timesim.classroom.room import Room
from timesim.classroom.web import handlers


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class AccessCookie:
    """The cookie that a browser gets for a secret. Ports share cookies, so its name varies."""

    name: str
    value: str

    @classmethod
    def of(cls, purpose: str, secret: str) -> "AccessCookie":
        digest = hashlib.sha256(f"{purpose} {secret.lower()}".encode()).hexdigest()
        return cls(f"timesim-{digest[:4]}", digest[4:])

    def shown(self, request: httputil.HTTPServerRequest) -> bool:
        cookie = request.cookies.get(self.name)
        return cookie is not None and codes.matches(cookie.value, self.value)


class Gate(web.Application):
    """Voilà serves its static files to anyone, so a check in each handler would not do."""

    def __init__(self, room: Room, **settings: Any) -> None:
        self.room = room
        self.class_pass = AccessCookie.of("class", room.options.token)
        self.teacher_pass = AccessCookie.of("teacher", room.options.teacher_key)
        super().__init__(**settings)

    def find_handler(self, request: httputil.HTTPServerRequest, **kwargs: Any) -> Any:
        options = self.room.options
        # Without a token, a foreign site could point its own name at this machine.
        foreign = not options.token and not is_loopback(request.host_name)
        if foreign or not _from_our_own_page(request):
            return self.get_handler_delegate(request, web.ErrorHandler, {"status_code": 403})
        asks_for_key = request.path.rstrip("/") == f"{options.base_url}teacher"
        if options.token and not asks_for_key and not self._admits(request):
            return self.get_handler_delegate(request, handlers.Locked)
        tricky = any(trick in unquote(request.path) for trick in ("..", "//", "\\", "\0"))
        if tricky or (self.room.kernels and self.room.kernels.has_ended(request.path)):
            return self.get_handler_delegate(request, handlers.Missing)
        return super().find_handler(request, **kwargs)

    def _admits(self, request: httputil.HTTPServerRequest) -> bool:
        if "token" in request.arguments:
            typed = request.arguments["token"][-1].decode(errors="replace")
            return codes.matches(typed, self.room.options.token)
        return self.class_pass.shown(request) or self.teacher_pass.shown(request)


def _from_our_own_page(request: httputil.HTTPServerRequest) -> bool:
    """A browser names the origin of a form or a script. Another port's would bring our cookies."""
    origin = request.headers.get("Origin")
    try:
        return origin is None or urlsplit(origin).netloc.lower() == request.host.lower()
    except ValueError:
        return False
