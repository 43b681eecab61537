"""The clickable board in a notebook: a table and its only viewer, behind a widget.

Traits carry state, and messages carry clicks and their replies.
"""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import anywidget
import traitlets

from timesim.engine.contract import Json
from timesim.errors import choose
from timesim.language import speaking
from timesim.play import autosave
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import assets
from timesim.ui.table import Table, Viewer, opponents, requests, secrets

_THINKERS = ThreadPoolExecutor(4, "timesim-board")


class Board(anywidget.AnyWidget):
    """A game's board, in step with the game both ways. `game.board()` makes one.

    `position`, `bots` and `shared_screen` can be set, observed and linked like any widget's traits.
    """

    _esm = assets.script()
    _css = assets.style()
    frame = traitlets.Dict().tag(sync=True)
    words = traitlets.Dict().tag(sync=True)
    sheet = traitlets.Dict().tag(sync=True)

    position = traitlets.Int()
    bots = traitlets.Dict()
    shared_screen = traitlets.Bool()

    def __init__(
        self,
        game: Game,
        bots: Mapping[str, Any] | None = None,
        shared_screen: bool | None = None,
        tools: bool = True,
        without: Collection[str] = (),
    ) -> None:
        self._stop: Callable[[], None] = lambda: (
            None
        )  # a widget is closed even if it was never made
        for name in without:
            choose("without", name, requests.KINDS)
        if shared_screen is not None:
            session(game).history.reseat(shared_screen=bool(shared_screen))
        self.table = Table(game, bots, executor=_THINKERS, autosaves=autosave.wanted())
        self.viewer = Viewer(
            self.table,
            lambda reply, data: self.send(reply, None if data is None else [data]),
            tools=bool(tools),
            without=without,
        )
        self._stop = self.table.close
        self._sheet_of: tuple[object, str] | None = None
        self._refresh()  # first, since a page may ask for the state as soon as the widget exists
        super().__init__(layout={"width": "100%"})
        self.table.observe(self._refresh)
        self.observe(self._on_setting, ["bots", "shared_screen", "position"])
        self.on_msg(self._on_request)

    def close(self) -> None:
        self._stop()
        super().close()

    @traitlets.validate("bots")
    def _valid_bots(self, proposal: Json) -> Any:
        opponents.check(proposal["value"], self.table.session.engine)
        return proposal["value"]

    @traitlets.validate("position")
    def _valid_position(self, proposal: Json) -> int:
        history = self.table.session.history
        return max(history.floor, min(int(proposal["value"]), len(history.path) - 1))

    def _on_setting(self, change: Json) -> None:
        table, viewer, value = self.table, self.viewer, change["new"]
        if change["name"] == "position" and value != table.session.history.cursor:
            table.game.go_to(value)
        elif change["name"] == "bots" and value != table.bots:
            table.bots = value
        elif change["name"] == "shared_screen" and value != viewer.shared_screen:
            viewer.share_screen(value)
            table.session.changed()

    def _refresh(self) -> None:
        table, viewer = self.table, self.viewer
        with self.hold_sync():
            if self._sheet_of != (table.session.engine, viewer.language):
                self.sheet, self.words = viewer.sheet(), viewer.words()
                self._sheet_of = table.session.engine, viewer.language
            self.frame = {**viewer.frame(), "kernel": True}
        self.bots, self.shared_screen = table.bots, viewer.shared_screen
        self.position = table.session.history.cursor

    def _on_request(self, _widget: object, request: Json, buffers: list[bytes]) -> None:
        self.viewer.handle(request, buffers)


def mimebundle(game: Game) -> tuple[dict[str, Any], dict[str, Any]]:
    """The board, and a picture of what it shows for wherever widgets cannot run."""
    from timesim.ui import figures  # loads matplotlib, which a board alone does without

    own = session(game)
    if own.board is None or own.board.comm is None:
        own.board = Board(game)
    data, metadata = own.board._repr_mimebundle_() or ({}, {})
    with speaking(game.language):
        picture = figures.position(secrets.seen_game(game, own.board.viewer.sees)).png()
    return {**data, "text/plain": repr(game), "image/png": picture}, metadata
