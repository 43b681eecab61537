"""The pages and downloads behind the teacher's key."""

from tornado import web

from timesim.classroom import codes, exports, uploads
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.web.handlers import Handler
from timesim.classroom.web.joining import class_address
from timesim.errors import InputError
from timesim.language import speaking


class TeacherPage(Handler):
    """The teacher's page, or the form that asks for its key."""

    def get(self) -> None:
        if self.typed("key"):
            self.post()  # the link in the terminal
        elif self.visitor.teacher:
            self.welcome()
            token = self.room.options.token
            self.show("teacher.html", address=class_address(self), token=token)
        else:
            self.show("locked.html", 403, field="key")

    def post(self) -> None:
        if codes.matches(self.typed("key"), self.room.options.teacher_key):
            self.hand_out(self.gate.teacher_pass)
            self.redirect(f"{self.home}teacher", status=303)  # the key leaves the address bar
        else:
            self.show("locked.html", 403, field="key", wrong=True)


class TeacherOnly(Handler):
    def prepare(self) -> None:
        if not self.visitor.teacher:
            self.show("locked.html", 403, field="key")

    def download(self, name: str, kind: str, data: bytes) -> None:
        self.set_header("Content-Type", kind)
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        self.finish(data)


class Projector(TeacherOnly):
    def get(self) -> None:
        self.welcome()
        self.show("projector.html", address=class_address(self), token=self.room.options.token)


class Key(TeacherOnly):
    def get(self, name: str) -> None:
        if (lesson := lessons().get(name)) is None:
            raise web.HTTPError(404)
        self.welcome()
        self.show("key.html", title=lesson.title, lesson=lesson)


class Results(TeacherOnly):
    def get(self) -> None:
        with speaking(self.language):
            self.download("results.csv", "text/csv; charset=utf-8", exports.results(self.room))


class Games(TeacherOnly):
    async def get(self) -> None:
        with speaking(self.language):
            self.download("games.zip", "application/zip", await exports.games(self.room))


class SavedGame(TeacherOnly):
    async def get(self, code: str) -> None:
        if (record := self.room.tables.record(code)) is None:
            raise web.HTTPError(404)
        self.check_table(record)
        scenario = self.room.tables.scenario(record)
        text = await self.room.workers.slow.compute(exports.saved_game, record, scenario)
        self.download(f"{record.code}.toml", "application/toml", text.encode())


class Decks(TeacherOnly):
    async def post(self) -> None:
        """The body is the file. The answer says what was read, or what is wrong and would help."""
        name, ways = self.typed("name"), self.typed("ways").split()
        upload = uploads.Upload(name, self.request.body, ways, self.language)
        report, deck = await self.room.workers.slow.compute(uploads.check, upload)
        try:
            with speaking(self.language):
                if deck:
                    self.room.add_deck(deck)
        except InputError as error:
            report = {"problems": list(error.problems)}
        self.finish(report)
