"""Pages with one table: a pupil's own, or one that several devices share."""

from collections.abc import Callable

from timesim.bots import titles
from timesim.classroom import deals, messages, overview
from timesim.classroom.lessons.boards import WITHOUT
from timesim.classroom.programme import Mode, Page
from timesim.classroom.records import TableRecord
from timesim.classroom.room import Room
from timesim.classroom.screens.board import Board
from timesim.classroom.screens.screen import Connection, PupilScreen, Screen, Visitor
from timesim.classroom.tables import OpenTable
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say, speaking
from timesim.language.english import player_names
from timesim.play.game import Game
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

    def __init__(self, room: Room, visitor: Visitor, connection: Connection, page: Page) -> None:
        super().__init__(room, visitor, connection, page.path)
        self._page = page

    def open(self) -> None:
        super().open()
        page, tables = self._page, self.room.tables
        table = tables.own(self.number, page.path)
        if table is None or self._outdated(table.record):
            table = self._new_table(page.deal())
        without = WITHOUT if page.mode is Mode.PUZZLE else () if page.fresh else {"new_game"}
        self._board = Board(self, table, without=without)
        if page.mode is Mode.ONE_SCREEN:
            self._board.share_screen(True)
        follow(self, table, self._board.show)

    def _outdated(self, record: TableRecord) -> bool:
        """Whether the teacher's file has changed. A game under way is played to its end first."""
        page = self._page
        under_way = page.fresh and record.moves and not record.ending
        scenario = self.room.tables.scenario(record)
        return page.own and not under_way and not deals.same(scenario, page.scenario)

    def _new_table(self, game: Game, old: TableRecord | None = None) -> OpenTable:
        """It keeps the old table's seats. Those that the old one lacks are as the page has them."""
        page, seats = self._page, player_names(game.players)
        kept = seats[: old.players] if old else []
        bots = {seat: bot for seat, bot in page.bots(game).items() if seat not in kept}
        return self.room.tables.add(
            game,
            page.scenario,
            page.title,
            owner=self.number,
            slot=page.path,
            bots=bots | {s: bot for s, bot in old.bots.items() if s in kept} if old else bots,
            names={s: name for s, name in old.names.items() if s in kept} if old else {},
            replaces=old.code if old else "",
        )

    def receive(self, message: Json) -> None:
        if message.get("type") != "board":
            return super().receive(message)
        content, board = messages.field(message, "request", dict), self._board
        kind, request = content.get("type"), Request(board, content, ())
        if kind == "new_game" and kind in board.may() and not self.paused:
            return request.attempt(lambda: self._new_game(request))
        if kind == "undo" and (old := board.left_behind()) and not self.paused:
            return request.attempt(lambda: self._go_back(request, old))
        return board.receive(content)

    def _new_game(self, request: Request) -> None:
        """At a new table, so that the teacher can still download the old game."""
        players = request.field("players", int)
        if players not in self._page.player_counts:
            raise InputError(say("This game is not for {n} players.", n=players))
        self._ask_before_leaving(request, say("Start a new one"))
        self._new_table(self._page.deal(players), self._board.open_table.record)
        self._load_again()

    def _go_back(self, request: Request, old: TableRecord) -> None:
        self._ask_before_leaving(request, say("Go back to the game before"))
        self.room.tables.bring_back(old)
        self._load_again()

    def _ask_before_leaving(self, request: Request, answer: str) -> None:
        record = self._board.open_table.record
        if record.moves and not record.ending:
            request.ask(say("This game is not over yet."), leave=answer)

    def _load_again(self) -> None:
        for screen in self.room.screens_of(self.number):
            if screen.path == self.path:
                screen.dismiss()


class SharedTable(PupilScreen):
    """Whoever comes while a seat is free takes it. All others watch, and see no hand."""

    def open(self) -> None:
        self._watching = self.path.startswith("watch/")
        self._seating: Json = {}
        super().open()
        record = self.room.table_at(self.path)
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
        self._board.seats = {player_names(record.players).index(seat) for seat in mine}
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
            "seats": overview.attended_seats(self.room, record, self._present()),
            "bots": [[name, titles.title(name)] for name in opponents.offered(game.name)]
            if record.waiting
            else [],
        }
        if seating != self._seating:
            self._seating = seating
            self.send("seating", **seating)

    def _present(self) -> set[int]:
        if not (record := self._table.record).shared:
            return self.room.here()
        return {screen.number for screen in self.room.screens_at(f"table/{record.code}")}

    def receive(self, message: Json) -> None:
        record, mine = self._table.record, self._mine()
        match message.get("type"):
            case "board":
                self._board.receive(messages.field(message, "request", dict))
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
