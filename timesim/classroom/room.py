"""One class: its pages, pupils, tables and desks, and the screens that are open on them."""

import asyncio
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from timesim.classroom import limits, messages
from timesim.classroom.desks import Desks
from timesim.classroom.lessons.activity import Desk
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.programme import Mode, Page, deck_pages
from timesim.classroom.pupils import Pupils
from timesim.classroom.records import Deck, Pupil, Setting, TableRecord
from timesim.classroom.store import Store
from timesim.classroom.tables import Tables
from timesim.classroom.workers import Workers
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.language import say

if TYPE_CHECKING:
    from timesim.classroom.notebooks.kernels import Kernels
    from timesim.classroom.screens.screen import Screen

_SENT_SECONDS = 3600  # a tablet that sleeps for longer wakes up in another lesson
_BETWEEN_PAGES_SECONDS = 10


@dataclass
class Options:
    """How a server was started."""

    #: Empty where only this machine can reach it.
    token: str
    teacher_key: str
    #: `None` follows each browser.
    language: str | None = None
    base_url: str = "/"
    #: `None` leaves it to the limits.
    most_visitors: int | None = None
    idle_seconds: float = 2700
    open_files: int = 8192
    #: Where other machines reach it, as in "http://192.0.2.7:8866".
    origins: list[str] = field(default_factory=list)


class Room:
    def __init__(
        self, pages: Sequence[Page], store: Store, workers: Workers, options: Options
    ) -> None:
        self._programme, self.store, self.workers, self.options = pages, store, workers, options
        self.screens: set[Screen] = set()
        #: Those of the teacher's own notebooks, if any is served.
        self.kernels: Kernels | None = None
        self._load()

    def _load(self) -> None:
        self.pupils = Pupils(self.store)
        #: When each pupil last closed a page.
        self._left: dict[int, float] = {}
        #: By guest, the pupil who they say they are. The teacher decides.
        self.claims: dict[int, int] = {}
        #: The lesson and step that the projector shows, if it is not to follow the class.
        self.spotlight: tuple[str, int] | None = None
        self.tables = Tables(self.store, self.pupils, self.workers)
        self.tables.paused = bool(self.store.setting("paused", ""))
        self.desks = Desks(self.store, self.workers.slow.compute)
        self.decks = {deck.name: deck for deck in self.store.all(Deck)}
        self._list_pages()

    def _list_pages(self) -> None:
        uploaded = [page for deck in self.decks.values() for page in deck_pages(deck)]
        self.pages = {page.path: page for page in [*self._programme, *uploaded]}

    def page_for(self, pupil: Pupil | None, path: str) -> Page | None:
        """A removed deck's page stays for those who have a game with it."""
        if path in self.pages or not pupil or "/deck-" not in path:
            return self.pages.get(path)
        if (table := self.tables.own(pupil.number, path)) is None:
            return None
        record = table.record
        deck = Deck(path.partition("/deck-")[2], record.title, self.tables.scenario(record))
        return next(replace(page, fresh=False) for page in deck_pages(deck) if page.path == path)

    def tournament(self) -> tuple[str, int, Desk] | None:
        """Its lesson, its step and the class's desk, if that lesson is served."""
        served = (page.name for page in self.pages.values() if page.mode is Mode.LESSON)
        for name in served:
            for step, activity in lessons()[name].activities():
                if activity.of_the_class:
                    return name, step, self.desks.desk(0, name, activity)
        return None

    @property
    def entries_folder(self) -> Path:
        """Where served notebooks collect their bots."""
        return self.store.folder / "entries"

    # Who is here.

    def full(self, new_kernels: int = 0, spare: bool = False) -> bool:
        """Whether one more page must wait. One is `spare` if it may be replacing another."""
        pages = sum(not screen.visitor.teacher for screen in self.screens) + (not spare)
        kernels = new_kernels + (self.kernels.count if self.kernels else 0)
        most = self.options.most_visitors
        return (
            pages > (most or limits.PAGES)
            or (new_kernels > 0 and kernels > (most or limits.NOTEBOOK_PAGES))
            or not limits.files_suffice(self.options.open_files, pages, kernels)
        )

    def here(self) -> set[int]:
        """The pupils who have a page open."""
        return {screen.number for screen in self.screens if screen.number}

    def here_or_between_pages(self) -> set[int]:
        """While a page loads, its pupil has none open."""
        since = time.monotonic() - _BETWEEN_PAGES_SECONDS
        return self.here() | {number for number, left in self._left.items() if left > since}

    def leave(self, screen: "Screen") -> None:
        self.screens.discard(screen)
        self._left[screen.number] = time.monotonic()

    def screens_of(self, *pupils: int) -> list["Screen"]:
        return [screen for screen in self.screens if screen.number in pupils]

    def screens_at(self, path: str) -> list["Screen"]:
        return [screen for screen in self.screens if screen.path == path]

    def rename(self, pupil: int, nickname: object) -> None:
        self.pupils.rename(pupil, nickname)
        self.claims.pop(pupil, None)
        self.tables.refresh(pupil)

    def has_work(self, pupil: int) -> bool:
        tables = (r for r in self.tables if pupil in (r.owner, *r.pupils.values()))
        return self.desks.has_answers(pupil) or any(record.moves for record in tables)

    # What the teacher does.

    def pause(self, on: bool) -> None:
        self.store.put(Setting("paused", "yes" if on else ""))
        self.tables.paused = on
        self.tables.refresh()
        for screen in list(self.screens):
            screen.show_room()

    def send(self, pupils: Sequence[int], page: str, step: int = 0) -> None:
        """Each goes there at once, or as soon as their device is back."""
        self.pupils.send(pupils, {"page": page, "step": step, "time": time.time()})
        for screen in self.screens_of(*pupils):
            screen.show_room()

    def destination(self, pupil: int) -> tuple[str, int] | None:
        """The page and step that a pupil has been sent to, and has yet to reach."""
        sent = self.pupils[pupil].sent
        if not sent or time.time() - sent["time"] > _SENT_SECONDS:
            return None
        served = self.page_for(self.pupils[pupil], sent["page"]) or self.table_at(sent["page"])
        return (sent["page"], sent["step"]) if served else None

    def table_at(self, path: str) -> TableRecord | None:
        """The table of a path like table/CODE, if one can sit at it, or watch/CODE."""
        kind, _, code = path.partition("/")
        record = self.tables.record(code) if kind in ("table", "watch") else None
        return (
            record if record and not record.closed and (record.shared or kind == "watch") else None
        )

    def close_table(self, record: TableRecord) -> None:
        self.tables.keep(replace(record, closed=True))
        for kind in ("table", "watch"):
            for screen in self.screens_at(f"{kind}/{record.code}"):
                screen.dismiss(home=bool(screen.number))

    def hand_over(self, pupil: int, device_of: int) -> None:
        """A pupil goes on, with all their seats and answers, at the device that another has now."""
        screens = self.screens_of(pupil, device_of)
        self.pupils.swap_devices(pupil, device_of)
        self.claims.pop(device_of, None)
        for screen in screens:
            screen.dismiss()
        self.send([pupil], self.pupils[pupil].page)

    def run_tournament(self, request: Json) -> None:
        """One of its controls. Once it is played, the projectors show it."""
        if found := self.tournament():
            lesson, step, desk = found
            self.desks.handle(desk, request)
            if messages.field(request, "type", str) == "play":
                self.spotlight = lesson, step
                for screen in self.screens_at("teacher"):
                    screen.follow_the_class()

    def add_deck(self, deck: Deck) -> None:
        """It replaces one of its name. Tables that play the old one keep it."""
        if deck.name not in self.decks and len(self.decks) >= limits.DECKS:
            raise InputError(say("There are too many decks. Remove one first."))
        self.store.put(deck)
        self.decks[deck.name] = deck
        self._show_decks()

    def remove_deck(self, name: str) -> None:
        """Games with it can still be played to their end."""
        self.store.remove(self.decks[name])
        del self.decks[name]
        self._show_decks()

    def _show_decks(self) -> None:
        self._list_pages()
        for screen in self.screens_at(""):
            if self.pupils[screen.number].nickname:  # a guest may be typing one
                screen.dismiss()

    def erase(self) -> None:
        """Delete the class's data. Its pages start anew."""
        for screen in list(self.screens):
            if screen.path != "teacher":
                # On the start page, a projector would become a guest.
                screen.dismiss(home=bool(screen.number))
        self.desks.cancel_work()
        self.tables.close_unused(0)
        self.store.erase()
        self.store.put(Setting("paused", ""))
        shutil.rmtree(self.entries_folder, ignore_errors=True)
        self._load()

    async def tidy(self) -> None:
        """Call it about once a second."""
        for screen in list(self.screens):
            if screen in self.screens:
                screen.tick()
                await asyncio.sleep(0)  # a move need not wait for the whole class
        self.tables.close_unused(min(self.options.idle_seconds, 300))
        self.desks.close_unused()
        if self.kernels:
            await self.kernels.end_idle(self.options.idle_seconds, self.full(new_kernels=1))
