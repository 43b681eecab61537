"""One board on a screen: a viewer of a table, whose frames and replies go down the line."""

from collections.abc import Collection

from timesim.classroom.screens.screen import Screen
from timesim.classroom.tables import OpenTable
from timesim.engine.contract import Json
from timesim.ui.table import Viewer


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
        self.viewer = Viewer(
            table.table,
            lambda reply, _file: screen.send("reply", board=name, reply=reply),
            seats=seats,
            language=screen.visitor.language,
            shared_screen=shared_screen,
            without={"language", *without},  # the whole page changes its language, or none of it
        )

    def show(self) -> None:
        self._screen.send("frame", board=self._name, frame=self.viewer.frame())

    def handle(self, request: Json) -> None:
        self.table.choose_lane(request.get("type"))
        self.viewer.handle(request)
