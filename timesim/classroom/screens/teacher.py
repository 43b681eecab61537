"""The teacher's page, and the one for the projector, which is sent no name."""

import random

from timesim.classroom import messages, overview
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.programme import Mode, Page
from timesim.classroom.room import Room
from timesim.classroom.screens.screen import Connection, Screen, Visitor
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say, speaking
from timesim.language.english import player_names
from timesim.ui.table.opponents import STAND_IN


class Projector(Screen):
    """The class's answers to one step. Until one is chosen, it follows the class."""

    def __init__(self, room: Room, visitor: Visitor, connection: Connection) -> None:
        super().__init__(room, visitor, connection, "teacher")
        self._step: tuple[str, int] | None = None
        self._shown: Json = {}

    def open(self) -> None:
        super().open()
        self.tick()

    def follow_the_class(self) -> None:
        self._step = None

    def content(self) -> Json:
        answers = overview.answers(self.room, self._step)
        return {"here": overview.attendance(self.room), "answers": answers}

    def tick(self) -> None:
        with speaking(self.visitor.language):
            content = self.content()
        if changed := {key: v for key, v in content.items() if v != self._shown.get(key, ...)}:
            self._shown = content
            self.send("overview", **changed)

    def receive(self, message: Json) -> None:
        if message.get("type") != "look":
            raise messages.nonsense()
        page = self._page(message)
        if page.mode is not Mode.LESSON:
            raise messages.nonsense()
        self._step = page.name, self._step_of(page, message) or 1
        self.tick()

    def _page(self, message: Json) -> Page:
        if (page := self.room.pages.get(messages.field(message, "page", str))) is None:
            raise InputError(say("There is no such page."))
        return page

    def _step_of(self, page: Page, message: Json) -> int:
        if page.mode is not Mode.LESSON:
            return 0
        return messages.index(message, "step", len(lessons()[page.name].steps) + 1)


class TeacherScreen(Projector):
    def content(self) -> Json:
        room = self.room
        return {
            **super().content(),
            "paused": room.tables.paused,
            "pupils": overview.pupils(room),
            "tables": overview.tables(room),
            "pages": overview.pages(room),
            "decks": [[deck.name, deck.title] for deck in room.decks.values()],
            "tournament": overview.tournament(room),
        }

    def receive(self, message: Json) -> None:
        room = self.room
        match message.get("type"):
            case "pause":
                room.pause(messages.field(message, "on", bool))
            case "send":
                page = self._page(message)
                room.send([p.number for p in room.pupils], page.path, self._step_of(page, message))
                room.spotlight = None
            case "tournament":
                room.run_tournament(messages.field(message, "request", dict))
            case "close":
                for code in messages.field(message, "tables", list):
                    if record := room.table_at(f"table/{code}"):
                        room.close_table(record)
            case "group":
                self._group(self._page(message), messages.field(message, "size", int))
            case "seat":
                self._seat(message)
            case "hand_over":
                pupil, device_of = self._pupil(message, "pupil"), self._pupil(message, "device_of")
                # A claim is granted once: a second click would swap the devices back.
                if not message.get("claimed") or room.claims.get(device_of) == pupil:
                    room.hand_over(pupil, device_of)
            case "rename":
                room.rename(self._pupil(message, "pupil"), message.get("name"))
            case "remove_deck":
                if (name := messages.field(message, "name", str)) in room.decks:
                    room.remove_deck(name)
            case "erase":
                room.erase()
            case _:
                return super().receive(message)
        return self.tick()

    def _pupil(self, message: Json, key: str) -> int:
        if (number := messages.field(message, key, int)) not in self.room.pupils:
            raise messages.nonsense()
        return number

    def _group(self, page: Page, size: int) -> None:
        """Seat at random those who are here and do not play it yet, and send them there."""
        room = self.room
        if page.mode is not Mode.COMPUTER or size not in page.player_counts:
            raise InputError(say("This game is not for {n} players.", n=size))
        here = room.here_or_between_pages()
        present = [pupil.number for pupil in room.pupils if pupil.number in here]
        if not present:
            raise InputError(say("Nobody is here yet."))
        unseated = [number for number in present if not self._plays(number, page)]
        if not unseated:
            raise InputError(say("Everybody has a seat. For new groups, close the tables first."))
        random.shuffle(unseated)
        for group in groups(unseated, size, page.player_counts):
            game = page.deal(max(size, len(group)))
            seats = player_names(game.players)
            pupils = dict(zip(seats, group, strict=False))
            bots = dict.fromkeys(seats[len(group) :], STAND_IN)
            table = room.tables.add(game, page.scenario, page.title, pupils=pupils, bots=bots)
            room.send(group, f"table/{table.record.code}")

    def _plays(self, pupil: int, page: Page) -> bool:
        """Whether they are at, or on the way to, their seat in an unfinished game of this page."""
        path, _ = self.room.destination(pupil) or (self.room.pupils[pupil].page, 0)
        record = self.room.table_at(path)
        if record is None or record.waiting or record.ending:
            return False
        return record.title == page.title and pupil in record.pupils.values()

    def _seat(self, message: Json) -> None:
        """Hand a seat to a pupil, or with 0 for the pupil to a bot."""
        record = self.room.table_at(f"table/{messages.field(message, 'table', str)}")
        seat, number = message.get("seat"), messages.field(message, "pupil", int)
        if not record or seat not in player_names(record.players):
            raise messages.nonsense()
        pupils = {s: pupil for s, pupil in record.pupils.items() if s != seat}
        bots = {s: bot for s, bot in record.bots.items() if s != seat}
        table = self.room.tables.open(record)
        if not number:
            return table.seat(pupils, {**bots, seat: STAND_IN})
        if self._pupil(message, "pupil") in pupils.values():
            name = self.room.pupils.name(number)
            raise InputError(say("{name} has a seat at this table already.", name=name))
        table.seat({**pupils, seat: number}, bots)
        return self.room.send([number], f"table/{record.code}")


def groups(pupils: list[int], size: int, player_counts: list[int]) -> list[list[int]]:
    """One who would be left alone joins the last group, if the game has a seat more."""
    made = [pupils[first : first + size] for first in range(0, len(pupils), size)]
    if len(made) > 1 and len(made[-1]) == 1 < size and size + 1 in player_counts:
        made[-2:] = [made[-2] + made[-1]]
    return made
