"""What all screens share. Each sends everything when it opens, so a reconnection is enough."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Protocol

from timesim.classroom import messages
from timesim.classroom.room import Room
from timesim.engine.contract import Json


@dataclass(frozen=True)
class Visitor:
    #: A digest of the secret in the device's cookie.
    device: str
    teacher: bool
    language: str


class Connection(Protocol):
    """The way to a page."""

    def send(self, message: Json) -> None: ...

    def hang_up(self) -> None: ...


class Screen:
    def __init__(self, room: Room, visitor: Visitor, connection: Connection, path: str) -> None:
        self.room, self.visitor, self._connection = room, visitor, connection
        #: The pupil at it, or 0 on the teacher's pages and on a projector.
        self.number = 0
        self.path = path
        #: Takes whatever must be undone when the page goes.
        self.closing = ExitStack()

    def open(self) -> None:
        self.room.screens.add(self)
        self.closing.callback(self.room.leave, self)
        self.show_room()

    def close(self) -> None:
        self.closing.close()

    def send(self, kind: str, **content: object) -> None:
        self._connection.send({"type": kind, **content})

    def receive(self, message: Json) -> None:
        """Raises `InputError` if it cannot be done."""
        raise messages.nonsense()

    def show_room(self) -> None:
        self.send("room", paused=False, sent=None)

    def follow_the_class(self) -> None:
        """A screen that shows the class's answers gives up the step that was chosen on it."""

    def tick(self) -> None:
        """Called about once a second."""

    def dismiss(self, home: bool = False) -> None:
        """The page is no longer this pupil's. It loads again, or goes to the start page."""
        self.send("leave", home=home)
        self.close()
        self._connection.hang_up()


class PupilScreen(Screen):
    """Any page of a pupil's. The teacher sees it, and can pause it or send it elsewhere."""

    def open(self) -> None:
        self._admit()
        super().open()

    def _admit(self) -> None:
        pupils = self.room.pupils
        self.number = pupils.admit(self.visitor.device, self.visitor.teacher).number
        pupils.change(self.number, page=self.path)

    @property
    def paused(self) -> bool:
        room = self.room
        return room.tables.paused and bool(self.number) and room.pupils[self.number].in_class

    def show_room(self) -> None:
        sent = self.room.destination(self.number) if self.number else None
        # The page keeps unsent text under `owner`, so the next pupil at it never gets that.
        owner = f"{self.number} {self.visitor.device[:8]}"
        self.send("room", paused=self.paused, sent=sent, owner=owner)

    def receive(self, message: Json) -> None:
        if message.get("type") != "arrived" or not self.number:
            raise messages.nonsense()
        self.room.pupils.change(self.number, sent={})
