"""The clickable board. Traits carry state, and messages carry clicks and their replies."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import anywidget
import traitlets

from timesim import bots as bot_library
from timesim.engine.contract import Json
from timesim.engine.moment import Moment
from timesim.engine.workshop import workshop
from timesim.errors import IllegalMove, InputError, shown, suggest
from timesim.language import catalogue, say, speaking
from timesim.language.english import player_name, player_names
from timesim.play.game import Game
from timesim.play.sandbox import Sandbox
from timesim.play.session import session
from timesim.ui import assets, frames, requests, rule_sheet


class Board(anywidget.AnyWidget):
    """A game's board, in step with the game both ways.

    `position`, `bots` and `shared_screen` can be set, observed and linked like any widget's traits.
    """

    _esm = assets.script()
    _css = assets.style()
    frame = traitlets.Dict().tag(sync=True)
    words = traitlets.Dict().tag(sync=True)
    sheet: "traitlets.List[Json]" = traitlets.List().tag(sync=True)

    position = traitlets.Int()
    bots = traitlets.Dict()
    shared_screen = traitlets.Bool()

    def __init__(
        self, game: Game, bots: Mapping[str, Any], shared_screen: bool, tools: bool
    ) -> None:
        self._game, self._tools, self._revision = game, bool(tools), 0
        self._stop_observing: Callable[[], None] = lambda: None
        self._sheet_of: tuple[object, str] | None = None
        #: The seat whose player has said that nobody else is looking.
        self._revealed: int | None = None
        #: Whether the last change was a move on this board, after which bots go on unasked.
        self._playing = False
        self._busy = False
        #: The frames on which a click counts, and whether a field's entry is being handled.
        self._current, self._typing = range(0), False
        self._shelf: dict[Moment, Sandbox] = {}
        self._check_bots(bots)
        super().__init__(
            bots=dict(bots), shared_screen=bool(shared_screen), layout={"width": "100%"}
        )
        self._refresh()
        self._stop_observing = game.observe(self._refresh)
        self.observe(self._on_setting, ["bots", "shared_screen", "position"])
        self.on_msg(self._on_request)

    def close(self) -> None:
        self._stop_observing()
        super().close()

    def _check_bots(self, bots: object) -> None:
        if not isinstance(bots, Mapping):
            raise InputError(f"bots: must be a dict like {{'p2': 'greedy'}}, not {shown(bots)}.")
        names = player_names(self._game.players)
        for seat, bot in bots.items():
            if seat not in names:
                raise InputError(f"bots: {shown(seat)} is no seat. {suggest(seat, names)}")
            bot_library.seat(bot, session(self._game).engine)

    @traitlets.validate("bots")
    def _valid_bots(self, proposal: Json) -> Any:
        self._check_bots(proposal["value"])
        return proposal["value"]

    @traitlets.validate("position")
    def _valid_position(self, proposal: Json) -> int:
        return max(0, min(int(proposal["value"]), len(session(self._game).history.path) - 1))

    def _on_setting(self, change: Json) -> None:
        if change["name"] != "position":
            self._revealed = None
            self._refresh()
        elif change["new"] != session(self._game).history.cursor:
            self._game.go_to(change["new"])

    def _bot_to_move(self) -> Any:
        now = session(self._game).history.now
        return (
            None
            if now.over or session(self._game).sandbox
            else self.bots.get(player_name(now.decider))
        )

    def _veiled(self) -> bool:
        """Whether a person is on turn whose secrets are still covered."""
        now = session(self._game).history.now
        secret = self.shared_screen and not now.over and not session(self._game).sandbox
        return secret and self._bot_to_move() is None and self._revealed != now.decider

    def _open_seats(self) -> list[int]:
        """Whose secrets are shown. A bot's are not, to a person who plays against it."""
        if self.shared_screen:
            return [] if self._revealed is None else [self._revealed]
        seats = range(self._game.players)
        return [seat for seat in seats if player_name(seat) not in self.bots] or list(seats)

    def _has_tools(self) -> bool:
        """At a shared screen they wait for the game's end, since each would give secrets away."""
        return self._tools and (not self.shared_screen or self._game.over)

    def _refresh(self) -> None:
        game, history = self._game, session(self._game).history
        self._revision += 1
        # Leaving a field enters its text, and the click that left it is still meant.
        self._current = range(
            self._current.start if self._typing else self._revision, self._revision + 1
        )
        if self._veiled():
            self._revealed = None
        with speaking(game.language), self.hold_sync():
            if self._sheet_of != (session(game).engine, game.language):
                self.sheet = rule_sheet.rows(session(game).engine.rules) if self._tools else []
                self.words = catalogue(game.language, "board")
                self._sheet_of = session(game).engine, game.language
            frame = frames.frame(game)
            if not session(game).sandbox and not game.over:
                frame["view"] = workshop(session(game).engine).conceal(
                    frame["view"], self._open_seats()
                )
            bot_waits = self._bot_to_move() is not None
            at_tip = history.cursor == len(history.path) - 1
            self.frame = {
                **frame,
                "revision": self._revision,
                "tools": self._has_tools(),
                "bots": [self._bot_name(seat) for seat in player_names(game.players)],
                "botNames": bot_library.names(game.name),
                "botTurn": ("moving" if at_tip or self._playing else "waiting")
                if bot_waits
                else "",
                "sharedScreen": self.shared_screen,
                "veiled": self._veiled(),
            }
        self._playing = False
        self.position = history.cursor

    def _bot_name(self, seat: str) -> str:
        bot = self.bots.get(seat)
        return "" if bot is None else bot_library.seat(bot, session(self._game).engine)[0].name

    def _on_request(self, _widget: object, request: Json, buffers: list[bytes]) -> None:
        game, kind = self._game, request.get("type")
        if kind not in requests.TIMELESS and request.get("revision") not in self._current:
            return  # a double click, or a click on a position that has passed
        history, sandbox = session(game).history.copy(), session(game).sandbox
        drafts = list(sandbox._drafts) if sandbox else []
        self._typing = kind in requests.ENTRIES
        with speaking(game.language):
            try:
                requests.handle(self, request, buffers)
            except IllegalMove as refusal:
                self._reply(request, "problem", rule=refusal.rule, text=str(refusal))
            except InputError as error:
                self._reply(request, "problem", rule="input", text=str(error))
            except Exception as error:  # Jupyter would swallow it without a trace
                text = say(
                    "Something went wrong, and nothing has changed: {error}", error=repr(error)
                )
                session(game).history, session(game).sandbox = history, sandbox
                if sandbox:
                    sandbox._drafts = drafts
                self._show_again()
                self._reply(request, "problem", rule="error", text=text)
            finally:
                self._typing = False

    def _show_again(self) -> None:
        """Tell every listener of the restored position, even if one of them fails once more."""
        for listener in list(session(self._game).listeners):
            with suppress(Exception):
                listener()

    def _reply(self, request: Json, kind: str, data: bytes | None = None, **content: Any) -> None:
        to = {"viewer": request.get("viewer"), "to": request.get("type")}
        self.send({"type": kind, **to, **content}, None if data is None else [data])


def mimebundle(game: Game) -> tuple[dict[str, Any], dict[str, Any]]:
    """The board, and a picture for wherever widgets cannot run."""
    from timesim.ui import figures  # loads matplotlib, which a board alone does without

    own = session(game)
    if own.board is None or own.board.comm is None:
        own.board = game.board()
    data, metadata = own.board._repr_mimebundle_() or ({}, {})
    with speaking(game.language):
        picture = figures.position(game).png()
    return {**data, "text/plain": repr(game), "image/png": picture}, metadata
