"""A lesson's page: its activities, their boards, and the pupil's place."""

from functools import partial

from timesim.classroom import deals, messages
from timesim.classroom.lessons.activity import Desk
from timesim.classroom.lessons.boards import AtBoard
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.lessons.questions import Questions
from timesim.classroom.programme import Page
from timesim.classroom.room import Room
from timesim.classroom.screens.board import Board
from timesim.classroom.screens.games import follow
from timesim.classroom.screens.screen import Connection, PupilScreen, Visitor
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say, speaking


class LessonScreen(PupilScreen):
    def __init__(self, room: Room, visitor: Visitor, connection: Connection, page: Page) -> None:
        super().__init__(room, visitor, connection, page.path)
        self._name, self._lesson = page.name, lessons()[page.name]
        self._desks: dict[str, Desk] = {}
        self._boards: dict[str, Board] = {}

    def open(self) -> None:
        super().open()
        for _, activity in self._lesson.activities():
            desk = self._desks[activity.id] = self.room.desks.desk(
                self.number, self._name, activity
            )
            desk.listeners.append(show := partial(self._show, desk))
            self.closing.callback(desk.listeners.remove, show)
            if isinstance(activity, AtBoard):
                self._set_up_board(activity, desk)
            else:
                show()
        self.send("place", step=self.room.pupils[self.number].steps.get(self._name, 1))

    def _set_up_board(self, activity: AtBoard, desk: Desk) -> None:
        tables, slot, source = self.room.tables, f"{self.path}#{activity.id}", activity.start
        table = tables.own(self.number, slot)
        if table is None or not deals.same(tables.scenario(table.record), source):
            game, title = activity.new_game(), self._lesson.title
            table = tables.add(
                game, source, title, owner=self.number, slot=slot, bots=activity.bots
            )
        desk.game = table.table.game
        board = self._boards[activity.id] = Board(
            self, table, activity.id, without=activity.without
        )

        def show() -> None:
            activity.notice(desk)
            board.show()

        follow(self, table, show)

    def _show(self, desk: Desk) -> None:
        with speaking(self.visitor.language):
            view = desk.view() | ({} if self._works_at(desk) else desk.activity.pupils_view(desk))
            self.send("activity", activity=desk.activity.id, view=view)

    def _works_at(self, desk: Desk) -> bool:
        return self.visitor.teacher or not desk.activity.of_the_class

    def _desk(self, message: Json, key: str) -> Desk:
        if (desk := self._desks.get(messages.field(message, key, str))) is None:
            raise messages.nonsense()
        return desk

    def receive(self, message: Json) -> None:
        match message.get("type"):
            case "board":
                desk = self._desk(message, "board")
                if not isinstance(desk.activity, AtBoard):
                    raise messages.nonsense()
                if not desk.activity.locked(desk):
                    self._boards[desk.activity.id].receive(messages.field(message, "request", dict))
            case "activity":
                desk = self._desk(message, "activity")
                request = messages.field(message, "request", dict)
                if not self._works_at(desk):
                    raise InputError(say("Your teacher starts the tournament."))
                # What was being typed or slid when the pause began is still kept.
                drafted = isinstance(desk.activity, Questions) or request.get("type") == "slide"
                if desk.activity.of_the_class:
                    self.room.run_tournament(request)
                elif drafted or not self.paused:
                    self.room.desks.handle(desk, request)
            case "place":
                step = messages.index(message, "step", len(self._lesson.steps) + 1) or 1
                steps = {**self.room.pupils[self.number].steps, self._name: step}
                self.room.pupils.change(self.number, steps=steps, page=self.path)
            case _:
                super().receive(message)
