"""Pages with one table: a pupil's own, or one that several devices share."""

from collections.abc import Callable

from timesim.bots import titles
from timesim.classroom import messages, overview
from timesim.classroom.lessons.boards import WITHOUT
from timesim.classroom.programme import Page, Way
from timesim.classroom.records import TableRecord
from timesim.classroom.room import Room
from timesim.classroom.screens.board import Board
from timesim.classroom.screens.screen import Line, PupilScreen, Screen, Visitor
from timesim.classroom.tables import OpenTable
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say, speaking
from timesim.language.english import player_names
from timesim.ui.table import opponents
from timesim.ui.table.request import Request

#: Help from a bot is no part of a game between people.
_AMONG_PEOPLE = frozenset({"hint", "chances", "review"})


def follow(screen: Screen, table: OpenTable, show: Callable[[], None]) -> None:
    """Show the table now, and after each change until the screen closes."""

    def shown() -> None:
        with speaking(screen.visitor.language):  # the change may be another page's doing
            show()

    table.watch(shown)
    screen.closing.callback(table.unwatch, shown)
    shown()


class OwnTable(PupilScreen):
    """A game or a puzzle at one device. The pupil finds it again as it was left."""

    def __init__(self, room: Room, visitor: Visitor, line: Line, page: Page) -> None:
        super().__init__(room, visitor, line, page.path)
        self._page = page

    def open(self) -> None:
        super().open()
        page, tables = self._page, self.room.tables
        table = tables.own(self.number, page.path)
        # A teacher's file may have changed since the pupil was last here.
        if table is None or (page.own and tables.scenario(table.record) != page.scenario):
            table = self._new_table(None, {})
        without = WITHOUT if page.way is Way.PUZZLE else () if page.fresh else {"new_game"}
        self._board = Board(self, table, shared_screen=page.way is Way.ONE_SCREEN, without=without)
        follow(self, table, self._board.show)

    def _new_table(self, players: int | None, earlier_bots: Json) -> OpenTable:
        page = self._page
        game = page.deal(players)
        bots = {seat: earlier_bots.get(seat, bot) for seat, bot in page.bots(game).items()}
        return self.room.tables.add(
            game, page.scenario, page.title, owner=self.number, slot=page.path, bots=bots
        )

    def receive(self, message: Json) -> None:
        if message.get("type") != "board":
            return super().receive(message)
        content, viewer = messages.field(message, "request", dict), self._board.viewer
        if content.get("type") != "new_game" or "new_game" not in viewer.may() or self.paused:
            return self._board.handle(content)
        request = Request(viewer, content, ())
        return request.attempt(lambda: self._new_game(request))

    def _new_game(self, request: Request) -> None:
        """At a new table, so that the teacher can still download the old game."""
        players = request.field("players", int)
        if players not in self._page.player_counts:
            raise InputError(say("This game is not for {n} players.", n=players))
        if request.game.moves and not request.game.over:
            request.ask(say("This game is not over yet."), leave=say("Start a new one"))
        self._new_table(players, self._board.table.record.bots)
        for screen in self.room.screens_of(self.number):
            if screen.path == self.path:
                screen.dismiss()


class SharedTable(PupilScreen):
    """Whoever comes while a seat is free takes it. All others watch, and see no hand."""

    def __init__(
        self, room: Room, visitor: Visitor, line: Line, record: TableRecord, watching: bool
    ) -> None:
        super().__init__(room, visitor, line, f"{'watch' if watching else 'table'}/{record.code}")
        self._code, self._watching = record.code, watching
        self._seating: Json = {}

    def open(self) -> None:
        super().open()
        record = self.room.tables.record(self._code)
        assert record
        self._table = table = self.room.tables.open(record)
        self._board = Board(self, table, seats=(), without=_AMONG_PEOPLE)
        if (free := self._free()) and not self._watching and not self._mine():
            table.seat({**table.record.pupils, free[0]: self.number}, table.record.bots)
        follow(self, table, self._show)

    def _admit(self) -> None:
        """Who only watches and has no nickname is a projector, and no part of the class."""
        pupil = self.room.pupils.at(self.visitor.device)
        if not self._watching or (pupil and pupil.nickname):
            super()._admit()

    def _free(self) -> list[str]:
        record = self._table.record
        seats = player_names(record.players) if record.shared else []
        return [seat for seat in seats if seat not in record.pupils and seat not in record.bots]

    def _mine(self) -> list[str]:
        seats = {} if self._watching else self._table.record.pupils
        return [seat for seat, pupil in seats.items() if pupil == self.number]

    def _show(self) -> None:
        record, mine = self._table.record, self._mine()
        self._board.viewer.seats = {player_names(record.players).index(seat) for seat in mine}
        self._show_seating()
        if not record.waiting:
            self._board.show()

    def tick(self) -> None:
        with speaking(self.visitor.language):
            self._show_seating()  # somebody may have come or gone

    def _show_seating(self) -> None:
        record, game = self._table.record, self._table.table.game
        seating = {
            "code": record.code,
            "waiting": record.waiting,
            "mine": self._mine(),
            "seats": overview.seats(self.room, record, self._present()),
            "bots": [[name, titles.title(name)] for name in opponents.offered(game.name)]
            if record.waiting
            else [],
        }
        if seating != self._seating:
            self._seating = seating
            self.send("seating", **seating)

    def _present(self) -> set[int]:
        if not self._table.record.shared:
            return self.room.here()
        return {screen.number for screen in self.room.screens_at(f"table/{self._code}")}

    def receive(self, message: Json) -> None:
        record, mine = self._table.record, self._mine()
        match message.get("type"):
            case "board":
                self._board.handle(messages.field(message, "request", dict))
            case "start" | "stand_up" if not (mine and record.waiting) or self.paused:
                pass  # somebody else was quicker
            case "start":
                bot = messages.field(message, "bot", str)
                if bot not in opponents.offered(self._table.table.game.name):
                    raise messages.nonsense()
                self._table.seat(record.pupils, {**record.bots, **dict.fromkeys(self._free(), bot)})
            case "stand_up":
                others = {seat: n for seat, n in record.pupils.items() if seat not in mine}
                self._table.seat(others, record.bots)
                self.dismiss(home=True)
            case _:
                super().receive(message)
