"""What a teacher takes away: the results as CSV, and the games as saved games."""

import io
import zipfile
from collections.abc import Iterator

from timesim.classroom import overview, played
from timesim.classroom.lessons.activity import Activity, content
from timesim.classroom.lessons.boards import Play
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.lessons.tournament import Tournament
from timesim.classroom.records import TableRecord
from timesim.classroom.room import Room
from timesim.classroom.seats import seats
from timesim.errors import InputError
from timesim.formats.delimited import csv_line
from timesim.language import numeral, say
from timesim.play.session import session

Row = list[object]


def results(room: Room) -> bytes:
    """A row for each answer and each pupil's seat, pupil by pupil, and then the tournament."""
    header: Row = [say("Pupil"), say("Page"), say("Step"), say("Table"), say("Question")]
    header += [say("Answer"), say("Right"), say("Score"), say("Won")]
    rows = sorted([*_answers(room), *_seats(room)], key=lambda row: str(row[0]).casefold())
    # Where the comma marks decimals, Excel splits at semicolons.
    separator = ";" if "," in numeral(0.5, ".1f") else ","
    lines = (csv_line(row, separator) for row in [header, *rows, *_tournament(room)])
    # Without the byte-order mark, Excel takes UTF-8 for something else.
    return "".join(lines).encode("utf-8-sig", errors="replace")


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


def _tournament(room: Room) -> Iterator[Row]:
    for name, lesson in lessons().items():
        for step, activity in lesson.activities():
            if isinstance(activity, Tournament):
                desk = room.desks.desk(0, name, activity)
                # A ranking from format 1 does not say whose its bots were.
                makers = desk.answer.get("pupils") or {e.name: e.pupil for e in desk.entries.all()}
                for bot, (question, text, _) in activity.places(desk.answer):
                    pupil = room.pupils.name(makers[bot]) if makers.get(bot) in room.pupils else ""
                    yield [pupil, content(lesson.title), step, None, question, text, *[None] * 3]


def _in_lesson(record: TableRecord) -> tuple[int | None, Activity | None]:
    """The step and the activity whose board the table is."""
    page, _, name = record.slot.partition("#")
    lesson = lessons().get(page.removeprefix("lesson/")) if name else None
    found = (pair for pair in lesson.activities() if pair[1].id == name) if lesson else iter(())
    return next(found, (None, None))


def _played(room: Room) -> list[TableRecord]:
    return [record for record in room.tables if record.moves]


def _seats(room: Room) -> Iterator[Row]:
    for record in _played(room):
        step, activity = _in_lesson(record)
        if activity and not isinstance(activity, Play):
            continue  # a prediction has its row among the answers
        glance, listed = record.glance, enumerate(seats(record.as_played, room.pupils))
        people = [(place, seat) for place, seat in listed if "pupil" in seat]
        title = activity.title if isinstance(activity, Play) else None
        is_game = glance["solved"] is None
        for place, seat in people if is_game else people[:1]:
            if not room.pupils[seat["pupil"]].in_class:
                continue
            row: Row = [seat["name"], content(record.title), step, record.code]
            row += [title, overview.standing(record), _mark(glance["solved"])]
            won = seat["seat"] in glance["winners"] if glance["over"] else None
            yield row + ([glance["scores"][place], _mark(won)] if is_game else [None, None])


def saved_game(record: TableRecord, scenario: str) -> str:
    """It stands at its last move, with the other lines as branches. It names bots, and no pupil."""
    counted = record.as_played
    game = played.replayed(counted, scenario, counted.moves, record.moves, *record.other_lines)
    bots = {seat: bot for seat, bot in counted.bots.items() if seat in record.bots}
    session(game).history.reseat(bots=bots, former_bots=tuple(counted.bots), names={})
    return game.to_scenario()


def _file_name(record: TableRecord) -> str:
    """Puzzles and predictions lie apart, since they are no games to measure."""
    glance, (_, activity) = record.glance, _in_lesson(record)
    folder = "finished" if glance["over"] else "unfinished"
    if glance["solved"] is not None or (activity and not isinstance(activity, Play)):
        folder = "exercises"
    lesson = f"lesson-{record.slot.removeprefix('lesson/').partition('-')[0]}-" if activity else ""
    return f"{folder}/{lesson}{glance['game']}-{record.code}.toml"


async def games(room: Room) -> bytes:
    """A ZIP file of all tables with a move. One that cannot be replayed is a text that says so."""
    packed, tables = io.BytesIO(), room.tables
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for record in _played(room):
            try:
                text = await room.workers.slow.compute(saved_game, record, tables.scenario(record))
                archive.writestr(_file_name(record), text)
            except InputError as error:
                lines = [str(error), "", *record.as_played.moves]
                archive.writestr(f"damaged/{record.code}.txt", "\n".join(lines))
    return packed.getvalue()
