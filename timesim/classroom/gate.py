"""The one check that every request passes, before any route is chosen."""

import hashlib
import ipaddress
import secrets
from typing import Any
from urllib.parse import unquote

from tornado import httputil, web

from timesim.classroom import handlers
from timesim.classroom.room import Room

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another on a projector


def new_token() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(8))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))


class Gate(web.Application):
    """Voilà serves its static files to anyone, so its own login would not do."""

    def __init__(self, room: Room, **settings: Any) -> None:
        # Cookies are shared between a machine's ports, so each token has one of its own.
        digest = hashlib.sha256(room.token.encode()).hexdigest()
        self._token, self._cookie = room.token, (f"timesim-{digest[:4]}", digest[4:])
        super().__init__(room=room, pass_cookie=self._cookie, **settings)

    def find_handler(self, request: httputil.HTTPServerRequest, **kwargs: Any) -> Any:
        if self._token and not self._admits(request):
            return self.get_handler_delegate(request, handlers.Locked)
        # Without a token, a foreign site could point its own name at this machine.
        if not self._token and not is_loopback(request.host_name):
            return self.get_handler_delegate(request, web.ErrorHandler, {"status_code": 403})
        if any(trick in unquote(request.path) for trick in ("..", "//", "\\", "\0")):
            return self.get_handler_delegate(request, handlers.Missing)
        return super().find_handler(request, **kwargs)

    def _admits(self, request: httputil.HTTPServerRequest) -> bool:
        if "token" in request.arguments:
            given = request.arguments["token"][-1].decode(errors="replace").strip()
            return _same(given.lower(), self._token.lower())  # tablets capitalise
        name, value = self._cookie
        return name in request.cookies and _same(request.cookies[name].value, value)
