"""What all pages share: who is asking, in which language, and the frame around the answer."""

import hashlib
import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, NoReturn, cast

import jinja2
import mistune
from markupsafe import Markup
from tornado import web

from timesim.classroom import limits
from timesim.classroom.lessons.activity import content
from timesim.classroom.names import numbered
from timesim.classroom.records import Pupil, TableRecord
from timesim.classroom.room import Room
from timesim.classroom.screens import Visitor
from timesim.classroom.terminal import log_error
from timesim.classroom.web.texts import texts
from timesim.errors import InputError
from timesim.language import LANGUAGES, catalogue, speaking
from timesim.language.english import player_name
from timesim.ui import assets, frames

if TYPE_CHECKING:
    from timesim.classroom.web.gate import AccessCookie, Gate

TEMPLATES = Path(__file__).parent / "templates"
HEADERS = {
    # Nothing may be fetched from elsewhere, and no text in a page can become a script.
    "Content-Security-Policy": "default-src 'self' data: blob:; script-src 'self' blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
DEVICE_COOKIE, _LANGUAGE_COOKIE = "timesim-device", "timesim-language"
_COOKIE_DAYS = 365
_PREFERENCE = re.compile(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q\s*=\s*([01](?:\.\d*)?))?\s*")


def preferred_language(accept_language: str) -> str:
    """The browser's first choice among ours."""
    found = filter(None, map(_PREFERENCE.fullmatch, accept_language.lower().split(",")))
    wishes = [(float(each[2] or 1), each[1]) for each in found if each[1] in LANGUAGES]
    weight, code = max(wishes, key=lambda wish: wish[0], default=(0, ""))
    return code if weight else "en"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True)
    markdown = mistune.create_markdown(escape=True, plugins=["table"])
    environment.filters["content"] = content
    environment.filters["named"] = _with_numbered_players
    environment.filters["markdown"] = lambda text: Markup(markdown(text))
    environment.globals["art"] = assets.art
    return environment


def _with_numbered_players(text: str) -> str:
    """A puzzle's task, away from its board."""
    return frames.with_names(text, {player_name(seat): numbered(seat) for seat in range(9)})


class Handler(web.RequestHandler):
    _chosen_language = ""

    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)
        # An idle connection holds a file. Tornado's `no_keep_alive` would break the websockets.
        if not limits.files_suffice(self.room.options.open_files, limits.PAGES, 0):
            self.set_header("Connection", "close")

    @property
    def gate(self) -> "Gate":
        return cast("Gate", self.application)

    @property
    def room(self) -> Room:
        return self.gate.room

    @property
    def home(self) -> str:
        return self.room.options.base_url

    def typed(self, name: str) -> str:
        """A value from the query or the form, whatever bytes it holds."""
        return self.request.arguments.get(name, [b""])[-1].decode(errors="replace")

    @property
    def language(self) -> str:
        """The visitor's choice, or else the teacher's, or else the browser's."""
        chosen = self._chosen_language or self.typed("language")
        for code in (chosen, self.get_cookie(_LANGUAGE_COOKIE), self.room.options.language):
            if code and code in LANGUAGES:
                return code
        return preferred_language(self.request.headers.get("Accept-Language", ""))

    @cached_property
    def _secret(self) -> str:
        return self.get_cookie(DEVICE_COOKIE) or secrets.token_urlsafe(24)

    @property
    def visitor(self) -> Visitor:
        device = hashlib.sha256(self._secret.encode(errors="replace")).hexdigest()
        return Visitor(device, self.gate.teacher_pass.shown(self.request), self.language)

    @property
    def pupil(self) -> Pupil | None:
        return self.room.pupils.at(self.visitor.device)

    def remember(self, name: str, value: str) -> None:
        """For long, since a tablet's browser may be ended in the middle of a lesson."""
        options: dict[str, Any] = {"samesite": "Lax", "httponly": True}
        self.set_cookie(name, value, path=self.home, expires_days=_COOKIE_DAYS, **options)

    def hand_out(self, given: "AccessCookie") -> None:
        self.remember(given.name, given.value)

    def become_a_new_device(self) -> None:
        self._secret = secrets.token_urlsafe(24)
        self.remember(DEVICE_COOKIE, self._secret)

    def welcome(self) -> None:
        """Keep the device's secret, the token and a chosen language as cookies."""
        if not self.get_cookie(DEVICE_COOKIE):
            self.remember(DEVICE_COOKIE, self._secret)
        if self.room.options.token:  # the gate has checked it
            self.hand_out(self.gate.class_pass)
        if (code := self.typed("language")) in LANGUAGES:
            self._chosen_language = code
            self.remember(_LANGUAGE_COOKIE, code)

    def must_wait(self, new_kernels: int = 0) -> bool:
        """Whether there is no room for this page. One that is reloaded keeps its place."""
        if self.visitor.teacher and not new_kernels:
            return False
        back = self.pupil is not None and bool(self.room.screens_of(self.pupil.number))
        return self.room.full(new_kernels, spare=back)

    def check_room(self, new_kernels: int = 0) -> None:
        """Ask the visitor to wait, if need be."""
        if self.must_wait(new_kernels):
            self.refuse(503, notice="full", retry=True)

    def check_table(self, record: TableRecord) -> None:
        """Tell the visitor why, if this table's game cannot be replayed."""
        with self.refusing(404):
            self.room.tables.open(record)

    @contextmanager
    def refusing(self, status: int) -> Iterator[None]:
        """The block speaks the visitor's language, and its `InputError` becomes the answer."""
        try:
            with speaking(self.language):
                yield
        except InputError as error:
            self.refuse(status, problem=str(error))

    def refuse(self, status: int, **fields: Any) -> NoReturn:
        """Answer with a notice, and end the request."""
        self.show("notice.html", status, **fields)
        raise web.Finish

    def frame(self) -> dict[str, Any]:
        """What every template is given. Call it in the visitor's language."""
        return {
            "t": texts(),
            "language": self.language,
            "languages": LANGUAGES,
            "home": self.home,
            "path": self.request.path.removeprefix(self.home.rstrip("/")).strip("/"),
            "nickname": self.pupil.nickname if self.pupil else "",
            "teacher": self.visitor.teacher,
        }

    def show(self, template: str, status: int = 200, **fields: Any) -> None:
        self.set_status(status)
        with speaking(self.language):
            self.finish(_templates().get_template(template).render({**self.frame(), **fields}))

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.show("notice.html", status_code, notice="failed" if status_code >= 500 else "missing")

    def log_exception(
        self, typ: type[BaseException] | None, value: BaseException | None, tb: TracebackType | None
    ) -> None:
        if value and not isinstance(value, web.HTTPError):
            log_error(self.request.path, value)


class Missing(Handler):
    def prepare(self) -> None:
        self.refuse(404, notice="missing")


class Locked(Handler):
    def prepare(self) -> None:
        self.show("locked.html", 403, field="token", wrong="token" in self.request.arguments)


class Asset(Handler):
    """All modules as one file and all styles as another, since each request costs a connection."""

    def get(self, kind: str) -> None:
        self.set_header("Cache-Control", "no-cache")  # the browser asks whether it has changed
        self.set_header("Content-Type", f"text/{'css' if kind == 'css' else 'javascript'}")
        self.finish(assets.style("classroom") if kind == "css" else _script(self.language))


@cache
def _script(language: str) -> str:
    link, sources = assets.modules("classroom")
    page = f'(await link({json.dumps(sources)}, "classroom/page.js"))'
    return f"{link}\n{page}.start({json.dumps(catalogue(language, 'board'))});\n"
