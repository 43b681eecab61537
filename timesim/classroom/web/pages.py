"""The pupils' pages. They hold only what never changes; the rest comes over the socket."""

from itertools import pairwise

from timesim import catalog
from timesim.classroom.lessons.boards import AtBoard
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.programme import Mode, Page
from timesim.classroom.web.handlers import Handler


class Start(Handler):
    def get(self) -> None:
        pages = list(self.room.pages.values())
        # A position is one thing to do, though it can be played in several ways.
        waits = self.pupil and self.pupil.number in self.room.claims
        if sum(not page.twin for page in pages) == 1 and not pages[0].fresh and not waits:
            query = self.request.query and f"?{self.request.query}"
            self.redirect(self.home + pages[0].path + query)
            return
        self.welcome()
        self.check_room()
        room, number = self.room, self.pupil.number if self.pupil else -1
        own = {r.slot: r for r in room.tables if r.owner == number}
        solved = {r.slot for r in room.tables if r.owner == number and r.glance["solved"]}
        # By path: their seats, and their games with a deck that has no card here any more.
        tables = {
            r.slot: r for r in own.values() if "/deck-" in r.slot and r.slot not in room.pages
        }
        tables |= {f"table/{r.code}": r for r in room.tables if number in r.pupils.values()}
        self.show(
            "start.html",
            pages=pages,
            Mode=Mode,
            games={game.name: game.title for game in catalog.working_games()},
            tables=[(p, r) for p, r in tables.items() if not r.ending and not r.closed][::-1][:4],
            claimed=room.pupils.name(room.claims[number]) if number in room.claims else "",
            solved=solved,
        )


class OfferedPage(Handler):
    """A game, a puzzle or a lesson."""

    def get(self, path: str) -> None:
        if (page := self.room.page_for(self.pupil, path)) is None:
            self.refuse(404, notice="missing")
        self.welcome()
        self.check_room()
        if page.mode is Mode.LESSON:
            lesson = lessons()[page.name]
            boards = {each.id for _, each in lesson.activities() if isinstance(each, AtBoard)}
            self.show("lesson.html", title=page.title, lesson=lesson, boards=boards)
        else:
            self.show("board.html", title=page.title, following=self._following(page))

    def _following(self, page: Page) -> Page | None:
        puzzles = [each for each in self.room.pages.values() if each.kind == "puzzle"]
        return next((later for each, later in pairwise(puzzles) if each is page), None)


class FindTable(Handler):
    def get(self) -> None:
        """By the code that a pupil has typed."""
        self.welcome()
        if record := self.room.table_at(f"table/{self.typed('code')}"):
            self.redirect(f"{self.home}table/{record.code}")
        else:
            self.refuse(404, notice="no_table")

    def post(self) -> None:
        """Open a new one."""
        self.welcome()
        page, visitor = self.room.pages.get(self.typed("page")), self.visitor
        counts = page.player_counts if page and page.mode is Mode.COMPUTER else []
        if not page or self.typed("players") not in map(str, counts):
            self.refuse(404, notice="missing")
        with self.refusing(503):
            owner = self.room.pupils.admit(visitor.device, visitor.teacher).number
            game = page.deal(int(self.typed("players")))
            table = self.room.tables.add(game, page.scenario, page.title, owner=owner)
        self.redirect(f"{self.home}table/{table.record.code}", status=303)


class TablePage(Handler):
    def get(self, kind: str, code: str) -> None:
        if (record := self.room.table_at(f"{kind}/{code}")) is None:
            self.refuse(404, notice="no_table")
        self.welcome()
        path, pupil = f"{kind}/{record.code}", self.pupil
        seated = pupil is not None and pupil.number in record.pupils.values()
        if kind == "table" and record.waiting and not seated and not (pupil and pupil.nickname):
            self.show("join.html", next=path)
        else:
            self.check_room()
            self.check_table(record)
            bare = self.typed("bare")  # a picture on the teacher's page
            self.show("board.html", title=record.title, shared=True, path=path, bare=bare)
