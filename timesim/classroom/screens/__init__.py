"""The server's half of each open page: what it is sent, and what its messages do."""

from timesim.classroom.programme import Mode
from timesim.classroom.room import Room
from timesim.classroom.screens.games import OwnTable, SharedTable
from timesim.classroom.screens.lesson import LessonScreen
from timesim.classroom.screens.screen import Connection, PupilScreen, Screen, Visitor
from timesim.classroom.screens.teacher import Projector, TeacherScreen

__all__ = ["Connection", "Screen", "Visitor", "screen_for"]


def screen_for(path: str, room: Room, visitor: Visitor, connection: Connection) -> Screen | None:
    """The screen of the page at this path, or `None` if this visitor has no such page."""
    kind, _, code = path.partition("/")
    if kind == "teacher":
        screen = Projector if code else TeacherScreen
        return screen(room, visitor, connection) if visitor.teacher else None
    if kind in ("table", "watch"):
        if (record := room.table_at(path)) is None:
            return None
        return SharedTable(room, visitor, connection, f"{kind}/{record.code}")
    if (page := room.page_for(room.pupils.at(visitor.device), path)) is None:
        return None if path else PupilScreen(room, visitor, connection, path)
    if page.mode is Mode.NOTEBOOK:
        return PupilScreen(room, visitor, connection, path)
    return (LessonScreen if page.mode is Mode.LESSON else OwnTable)(room, visitor, connection, page)
