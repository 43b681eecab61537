"""The pages that need no kernel."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from tornado import web

from timesim import catalog
from timesim.classroom.room import Room
from timesim.classroom.texts import texts
from timesim.language import LANGUAGES, speaking, translated
from timesim.ui import assets

TEMPLATES = Path(__file__).parent / "templates"
HEADERS = {
    # Nothing may be fetched from elsewhere, whatever a notebook or a library asks for.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'self'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
}
_LANGUAGE_COOKIE = "timesim-language"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True)
    environment.filters["translated"] = lambda text: translated(text, "content")
    environment.globals["art"] = lambda game: assets.art(f"{game}/art.json")
    return environment


class Plain(web.RequestHandler):
    """What all of our pages share."""

    _chosen = ""

    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    @property
    def room(self) -> Room:
        room: Room = self.settings["room"]
        return room

    @property
    def language(self) -> str:
        chosen = self._chosen or self.get_cookie(_LANGUAGE_COOKIE, "")
        return chosen if chosen in LANGUAGES else self.room.language

    def show(self, template: str, status: int = 200, **fields: Any) -> None:
        self.set_status(status)
        with speaking(self.language):
            frame = {"t": texts(), "language": self.language, "home": self.room.base_url}
            self.finish(_templates().get_template(template).render(**frame, **fields))

    def take_query(self) -> None:
        """Keep the token and a chosen language as cookies. Drop the query, so no kernel sees it."""
        request = self.request
        cookie: dict[str, Any] = {"path": self.room.base_url, "samesite": "Lax"}
        if self.room.token:  # the gate has checked it
            self.set_cookie(*self.settings["pass_cookie"], httponly=True, **cookie)
        if (code := request.arguments.get("language", [b""])[-1].decode("latin-1")) in LANGUAGES:
            self._chosen = code
            self.set_cookie(_LANGUAGE_COOKIE, code, **cookie)
        request.uri, request.query = request.path, ""
        request.arguments, request.query_arguments = {}, {}


class Start(Plain):
    def get(self) -> None:
        pages = self.room.pages
        if len(pages) == 1:
            query = self.request.query and f"?{self.request.query}"
            self.redirect(self.room.base_url + pages[0].path + query)
            return
        self.take_query()
        titles = {game: catalog.find(game).title for game in catalog.BUILT_IN}
        self.show("start.html", pages=pages, games=titles, languages=LANGUAGES)


class Leave(Plain):
    """A page that is closed says so, perhaps twice."""

    async def post(self, kernel: str) -> None:
        await self.room.end(kernel)
        self.set_status(204)


class Missing(Plain):
    def prepare(self) -> None:
        self.show("notice.html", 404, notice="missing")


class Locked(Plain):
    def prepare(self) -> None:
        self.show("locked.html", 403, wrong="token" in self.request.arguments)
