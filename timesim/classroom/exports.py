"""What a teacher takes away: the results as CSV, and the games as saved games."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress

from timesim.classroom import overview
from timesim.classroom.lessons.activity import content
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.records import TableRecord
from timesim.classroom.room import Room
from timesim.classroom.tables import replayed
from timesim.errors import InputError
from timesim.formats.delimited import csv_line
from timesim.language import say
from timesim.play.session import session

Row = list[object]


def results(room: Room) -> bytes:
    """A row for each answer and for each pupil's seat at a table, pupil by pupil."""
    header: Row = [say("Pupil"), say("Page"), say("Step"), say("Table"), say("Question")]
    header += [say("Answer"), say("Right"), say("Score"), say("Won")]
    rows = sorted([*_answers(room), *_seats(room)], key=lambda row: str(row[0]).casefold())
    # Without the byte-order mark, Excel takes UTF-8 for something else.
    return "".join(map(csv_line, [header, *rows])).encode("utf-8-sig", errors="replace")


def _mark(yes: bool | None) -> int | None:
    return None if yes is None else int(yes)


def _answers(room: Room) -> Iterator[Row]:
    for pupil in room.pupils:
        for name, lesson in lessons().items():
            for step, activity in lesson.activities():
                where: Row = [room.pupils.name(pupil.number), content(lesson.title), step, None]
                answer = room.desks.answer(pupil.number, name, activity)
                for question, text, right in activity.results(answer):
                    yield [*where, question, text, _mark(right), None, None]


def _seats(room: Room) -> Iterator[Row]:
    for record in room.tables:
        if not record.moves or "#" in record.slot:
            continue
        glance, seats = record.glance, overview.seats(room, record, set())
        people = [(place, seat) for place, seat in enumerate(seats) if "pupil" in seat]
        for place, seat in people if glance["solved"] is None else people[:1]:
            if not room.pupils[seat["pupil"]].in_class:
                continue
            row: Row = [seat["name"], content(record.title), None, record.code, None]
            row += [overview.standing(record), _mark(glance["solved"])]
            won = seat["seat"] in glance["winners"] if glance["over"] else None
            is_game = glance["solved"] is None
            yield row + ([glance["scores"][place], _mark(won)] if is_game else [None, None])


def saved_game(record: TableRecord, scenario: str) -> str:
    """It names its bots, and no pupil."""
    game = replayed(record, scenario)
    session(game).bots, session(game).names = dict(record.bots), {}
    return game.to_scenario()


async def games(room: Room) -> bytes:
    """A ZIP file of all games with a move, but for puzzles and lessons, in two folders."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        tables = room.tables
        for record in tables:
            if record.played and record.glance["solved"] is None and "#" not in record.slot:
                with suppress(InputError):  # one that today's rules refuse
                    text = await room.workers.slow.compute(
                        saved_game, record, tables.scenario(record)
                    )
                    folder = "finished" if record.glance["over"] else "unfinished"
                    game = record.glance["game"]
                    archive.writestr(f"{folder}/{game}-{record.code}.toml", text)
    return packed.getvalue()
