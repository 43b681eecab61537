"""One board on a screen: a viewer of a table, whose frames and replies go down the line."""

from collections.abc import Callable, Collection

from timesim.classroom.records import TableRecord
from timesim.classroom.screens.screen import Screen
from timesim.classroom.seats import seats as seated
from timesim.classroom.tables import OpenTable
from timesim.engine.contract import Json
from timesim.ui.table import Viewer


class _NamingViewer(Viewer):
    """Its names are the class's, in its own language, and no part of the game."""

    seating: Callable[[], list[Json]]

    def names(self) -> dict[str, str]:
        return {seat["seat"]: seat["name"] for seat in self.seating()}


class Board:
    """`name` tells it from the page's other boards. The other arguments are the `Viewer`'s."""

    def __init__(
        self,
        screen: Screen,
        table: OpenTable,
        name: str = "",
        *,
        seats: Collection[int] | None = None,
        shared_screen: bool = False,
        without: Collection[str] = (),
    ) -> None:
        self._screen, self.table, self._name = screen, table, name
        self.viewer = _NamingViewer(
            table.table,
            lambda reply, _file: screen.send("reply", board=name, reply=reply),
            seats=seats,
            language=screen.visitor.language,
            shared_screen=shared_screen,
            without={"language", *without},  # the whole page changes its language, or none of it
        )
        self.viewer.seating = lambda: seated(table.record, screen.room.pupils)

    def show(self) -> None:
        frame = self.viewer.frame()
        frame["canUndo"] = frame["canUndo"] or bool(self.left_behind())
        self._screen.send("frame", board=self._name, frame=frame)

    def left_behind(self) -> TableRecord | None:
        """The table that New game has replaced, while Undo has no move here to take back."""
        viewer, old = self.viewer, self._screen.room.tables.record(self.table.record.replaces)
        if old is None or viewer.table.place_to_undo(viewer.plays) is not None:
            return None
        return old if viewer.plays or not self.table.record.played else None

    def handle(self, request: Json) -> None:
        self.table.choose_queue(request.get("type"))
        self.viewer.handle(request)
