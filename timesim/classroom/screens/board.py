"""One board on a screen: a viewer of a table, whose frames and replies go down the line."""

from collections.abc import Collection

from timesim.classroom.records import TableRecord
from timesim.classroom.screens.screen import Screen
from timesim.classroom.seats import seats as seated
from timesim.classroom.tables import OpenTable
from timesim.engine.contract import Json
from timesim.ui.table import Viewer


class Board(Viewer):
    """`name` tells it from the page's other boards. The other arguments are the `Viewer`'s."""

    def __init__(
        self,
        screen: Screen,
        table: OpenTable,
        name: str = "",
        *,
        seats: Collection[int] | None = None,
        without: Collection[str] = (),
    ) -> None:
        self._screen, self.open_table, self._name = screen, table, name
        super().__init__(
            table.table,
            lambda reply, _file: screen.send("reply", board=name, reply=reply),
            seats=seats,
            language=screen.visitor.language,
            without={"language", *without},  # the whole page changes its language, or none of it
        )

    def names(self) -> dict[str, str]:
        """They are the class's, in its own language, and no part of the game."""
        listed = seated(self.open_table.record, self._screen.room.pupils)
        return {seat["seat"]: seat["name"] for seat in listed}

    def show(self) -> None:
        frame = self.frame()
        frame["canUndo"] = frame["canUndo"] or bool(self.left_behind())
        self._screen.send("frame", board=self._name, frame=frame)

    def left_behind(self) -> TableRecord | None:
        """The table that New game has replaced, while Undo has no move here to take back."""
        record = self.open_table.record
        old = self._screen.room.tables.record(record.replaces)
        if old is None or self.table.place_to_undo(self.plays) is not None:
            return None
        return old if self.plays or not record.played else None

    def receive(self, request: Json) -> None:
        self.open_table.choose_queue(request.get("type"))
        self.handle(request)
