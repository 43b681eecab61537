"""All that speaks HTTP: the gate, the pages, and the socket of each open page."""

import re
from typing import Any

from timesim.classroom.room import Room
from timesim.classroom.web import handlers, joining, pages, teacher
from timesim.classroom.web.gate import Gate
from timesim.classroom.web.socket import Socket


def application(room: Room, more_routes: list[Any], more_settings: dict[str, Any]) -> Gate:
    """The further routes and settings are Voilà's, where a notebook is served."""
    base = re.escape(room.options.base_url)
    routes = [
        ("?", pages.Start),
        ("join", joining.Join),
        ("qr.svg", joining.QrCode),
        ("socket", Socket),
        (r"assets/classroom\.(js|css)", handlers.Asset),
        ("table", pages.FindTable),
        (r"(table|watch)/(\w+)", pages.TablePage),
        ("teacher/?", teacher.TeacherPage),
        ("teacher/projector", teacher.Projector),
        (r"teacher/lesson/([\w-]+)", teacher.Key),
        ("teacher/results.csv", teacher.Results),
        ("teacher/games.zip", teacher.Games),
        (r"teacher/games/(\w+)\.toml", teacher.SavedGame),
        ("teacher/decks", teacher.Decks),
        (r"((?:game|pair|puzzle|lesson|own)/[\w-]+)", pages.OfferedPage),
    ]
    settings = {
        **more_settings,
        "default_handler_class": handlers.Missing,
        "compress_response": True,  # the Wi-Fi is slower than the teacher's machine
        "log_function": _no_log,
    }
    gate = Gate(room, **settings)
    gate.add_handlers(".*", [*more_routes, *((base + path, kind) for path, kind in routes)])
    return gate


def _no_log(handler: object) -> None:
    """The teacher's terminal shows the address, and may be on the projector."""
