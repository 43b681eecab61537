"""The class at a glance, as plain data for the teacher's page, in the spoken language."""

from collections import Counter

from timesim.classroom.lessons.activity import content
from timesim.classroom.lessons.lesson import lessons
from timesim.classroom.programme import Mode, Page
from timesim.classroom.records import Pupil, TableRecord
from timesim.classroom.room import Room
from timesim.classroom.seats import seats
from timesim.engine.contract import Json
from timesim.language import say, translated

MOST_TABLES = 150  # the latest; the downloads hold all


def attendance(room: Room) -> int:
    here = room.here()
    return sum(pupil.number in here for pupil in room.pupils)


def pupils(room: Room) -> list[Json]:
    """Those who are here first. A guest who has gone is left out, unless they hold a seat."""
    here = room.here()
    known = here | {n for r in room.tables for n in (r.owner * bool(r.moves), *r.pupils.values())}
    listed = [p for p in room.pupils if p.nickname or p.steps or p.number in known]
    rows = [_pupil(room, pupil, pupil.number in here) for pupil in listed]
    return sorted(rows, key=lambda row: (not row["here"], row["name"].casefold()))


def _pupil(room: Room, pupil: Pupil, here: bool) -> Json:
    row = {"number": pupil.number, "name": room.pupils.name(pupil.number), "here": here}
    if claimed := room.claims.get(pupil.number):
        row["claims"] = {"number": claimed, "name": room.pupils.name(claimed)}
    kind, _, code = pupil.page.partition("/")
    if kind in ("table", "watch"):
        return {**row, "where": say("Table {code}", code=code)}
    if (page := room.page_for(pupil, pupil.page)) is None:
        return {**row, "where": say("Start page")}
    if page.mode is not Mode.LESSON:
        return {**row, "where": content(page.title)}
    finished = [
        all(a.finished(room.desks.answer(pupil.number, page.name, a)) for a in step.activities)
        for step in lessons()[page.name].steps
    ]
    step = pupil.steps.get(page.name, 1)
    return {**row, "where": content(page.title), "step": step, "finished": finished}


def tables(room: Room) -> list[Json]:
    """The shared tables, unless deserted, and each own game or puzzle that is on a screen now."""
    here = room.here()
    listed = [
        record
        for record in room.tables
        if (record.shared and not record.closed and (record.pupils or not record.waiting))
        or ("#" not in record.slot and room.tables.watched(record))
    ]
    return [_table(room, record, here) for record in reversed(listed[-MOST_TABLES:])]


def _table(room: Room, record: TableRecord, here: set[int]) -> Json:
    glance = record.glance
    return {
        "code": record.code,
        "title": content(record.title),
        "shared": record.shared,
        "seats": attended_seats(room, record, here),
        "scores": glance["scores"],
        "decider": None if glance["over"] or record.waiting else glance["decider"],
        "winners": glance["winners"] if glance["solved"] is None else [],
        "played": record.as_played.played,
        "standing": standing(record),
    }


def standing(record: TableRecord) -> str:
    glance = record.glance
    if record.waiting:
        return say("waiting for players")
    if glance["solved"] is not None:
        return say("solved") if glance["solved"] else say("not solved")
    if glance["over"]:
        return say("finished")
    return f"{translated(glance['stage'][0])} {glance['stage'][1]}" if glance["stage"] else ""


def attended_seats(room: Room, record: TableRecord, present: set[int]) -> list[Json]:
    """The seats, each with whether its player is `here`."""
    listed = seats(record, room.pupils)
    return [{**seat, "here": "bot" in seat or seat.get("pupil") in present} for seat in listed]


def pages(room: Room) -> list[Json]:
    """Where the class can be sent. A game that can be shared has its numbers of `players`."""
    twins = {page.twin for page in room.pages.values()}
    return [_page(page) for page in room.pages.values() if page.path not in twins]


def _page(page: Page) -> Json:
    steps = lessons()[page.name].steps if page.mode is Mode.LESSON else ()
    return {
        "path": page.path,
        "title": content(page.title),
        "steps": [content(step.title) for step in steps],
        "players": page.player_counts if page.mode is Mode.COMPUTER else [],
    }


def tournament(room: Room) -> Json | None:
    """The class's tournament as the teacher runs it, from the first entered bot on."""
    found = room.tournament()
    return found[2].view() if found and found[2].entries.all() else None


def answers(room: Room, chosen: tuple[str, int] | None) -> Json | None:
    """The tallies of a lesson's step; by default of the one that most pupils are at."""
    served = {page.path: page for page in room.pages.values() if page.mode is Mode.LESSON}
    if not served:
        return None
    places = Counter(
        (page.name, pupil.steps.get(page.name, 1))
        for pupil in room.pupils
        if (page := served.get(pupil.page))
    )
    first = next(iter(served.values())).name, 1
    name, number = chosen or room.spotlight or max(places, key=places.__getitem__, default=first)
    steps = lessons()[name].steps
    number = min(number, len(steps))
    charts = [
        chart
        for activity in steps[number - 1].activities
        for chart in activity.tally(
            [room.desks.answer(pupil.number, name, activity) for pupil in room.pupils]
        )
    ]
    return {
        "lessons": [[path, content(page.title)] for path, page in served.items()],
        "page": f"lesson/{name}",
        "steps": [content(step.title) for step in steps],
        "step": number,
        "charts": charts,
    }
