"""The rows of a table of cards, as far as they are filled in."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from timesim.errors import InputError, shown
from timesim.formats import sheets
from timesim.formats.sheets import Column, Row
from timesim.games.trekking.decks import extras, spelling
from timesim.games.trekking.decks.filling import Draft
from timesim.games.trekking.terms import ANCESTOR, MAX_HOURS

T = TypeVar("T")

MAX_DAYS = 100
MAX_TEXT = 1000

_REWARDS = ("reward", "belohnungen", "belohnung", "ricompense", "ricompensa", "premi", "premio")
CARD_COLUMNS = (
    Column("id", ("card id", "karten-id", "kennung", "codice"), required=False),
    Column("day", ("tag", "spieltag", "giorno"), False, ("days", "tage", "giorni"), spans=True),
    Column(
        "year",
        ("jahr", "jahreszahl", "anno", "year bc", "year bce", "jahr v. chr.", "anno a.c."),
        stand_ins=("years", "jahre", "anni", "date", "datum", "data", "when", "wann", "quando"),
        spans=True,
        takes_dates=True,
    ),
    Column(
        "title",
        ("titel", "titolo"),
        stand_ins=(
            *("titles", "titoli", "event", "events", "ereignis", "ereignisse", "evento", "eventi"),
            *("avvenimento", "name", "nome", "what", "was", "cosa"),
        ),
    ),
    Column("hours", ("hour", "stunden", "stunde", "ore"), required=False, spans=True),
    Column("rewards", _REWARDS, required=False, spans=True),
    Column("approximate", ("circa", "ungefähr", "approssimativo"), required=False, spans=True),
    Column(
        "note",
        ("notes", "notiz", "anmerkung", "hinweis", "nota"),
        required=False,
        stand_ins=("notizen", "description", "beschreibung", "descrizione"),
        prose=True,
        spans=True,
    ),
)
#: Headers such as BC/AD, v./n. Chr. or none at all, as `sheets.key` gives them.
_ERA = re.compile(r"era|ära|epoch[ea]?|epoca|zeitrechnung|(?:bce?|ad|ce|[ad]c|v|n|chr|or?){0,6}")
_DAY = re.compile(r"(?:day|tag|giorno) ?(\d+)|(\d+)\.(?: tag)?", re.IGNORECASE)
_HOURS = re.compile(r"(.*\d) ?(?:h|hrs?|hours?|std|stunden?|or[ae])\.?", re.IGNORECASE)


def text(cell: str) -> str:
    if len(cell) > MAX_TEXT:
        raise ValueError(f"is longer than {MAX_TEXT:,} characters. Is a closing quote missing?")
    return cell


def drafts(rows: list[Row]) -> tuple[list[Draft], list[str], dict[str, str]]:
    """The cards, the headings of the unused columns, and those of the extras by their names."""
    header = rows[0].header
    if "day" in header.names and {"month", "monat", "mese"} & set(map(sheets.key, header.words)):
        raise InputError(
            f"the column {shown(rows[0].typed('day'))} is for the day of the game, not of the "
            "month. Rename or delete it."
        )
    # 'Year (BC)' is a statement about each year; 'Year (BC or AD)' is not.
    remark = re.search(r"(?<=[ (\[]).*", rows[0].typed("year"))
    era = spelling.era(remark[0]) if remark else 0
    decimals = any(re.search(r"\d{4}[.,]000$", row.cells.get("year", "")[:50]) for row in rows)
    meanings = _meanings(rows)
    has_rewards = "rewards" in header.names or bool({"list", "count"} & set(meanings.values()))

    cards = []
    unread: dict[str, None] = {}
    first_row: dict[str, int] = {}
    for row in rows:
        name = row.read("id", text, "")
        if name.lower() == ANCESTOR:
            row.complain("id", f"{shown(name)} is kept for the ancestors.")
        elif name and first_row.setdefault(name.lower(), row.number) != row.number:
            row.complain("id", f"{shown(name)} is a duplicate of row {first_row[name.lower()]}.")
        if not (row.cells.get("id") or row.cells.get("title")):
            row.complain("title", "is empty.")
        day = row.read("day", _unless_empty(_day), None)
        stated, more = _beside(row, meanings, unread)
        reader = partial(_year, stated_era=stated or min(era, 0), decimals=decimals)
        year, approximate = row.read("year", reader, (0, False))
        if split := _split_year(row):
            row.complain("year", f"{shown(split)} seems to be split at its comma. Leave that out.")
        title = row.read("title", text, "")
        hours = row.read("hours", _unless_empty(_hours), None)
        rewards: tuple[str, ...] = row.read("rewards", spelling.rewards, ())
        rewards += more
        if len(rewards) > spelling.MAX_REWARDS:
            row.complain("rewards", f"lists more than {spelling.MAX_REWARDS} rewards.")
        # An empty cell beside given hours means no rewards.
        given = rewards or row.cells.get("rewards") or (hours and has_rewards)
        approximate |= row.read("approximate", spelling.yes_or_no, False)
        note = row.read("note", text, "")
        cards.append(
            Draft(
                name or None, day, year, title, hours, rewards if given else None, approximate, note
            )
        )
    numbers = extras.columns(rows, [word for word in unread if meanings[word] in ("", "era")])
    names = {extras.identifier(heading): heading for heading in numbers}
    for row, card in zip(rows, cards, strict=True):
        card.extras = tuple(
            (name, numbers[word].get(row.number, 0)) for name, word in names.items()
        )
    return cards, [word for word in header.words if word in unread.keys() - {"", *numbers}], names


def _meanings(rows: list[Row]) -> dict[str, str]:
    """By header, what each unknown column is for.

    That is a 'list' of rewards, a 'count' of one, the 'era', a mark for 'bce', or nothing. It is
    'unsure' if only its cells suggest eras, for AC may as well be a pupil's initials.
    """
    header = rows[0].header
    eras: Counter[str] = Counter()  # by header: cells that name an era, less those that do not
    for word, cell in (other for row in rows for other in row.others):
        eras[word] += 1 if spelling.era(cell) else -1
    unknown = [word for word, name in zip(header.words, header.names, strict=True) if not name]
    keys = {word: sheets.key(word) for word in ("", *unknown)}
    counts = (
        "rewards" not in header.names and sum(map(bool, map(spelling.reward, keys.values()))) > 1
    )
    meanings = {}
    for word, key in keys.items():
        if key.rstrip("0123456789") in ("rewards", *_REWARDS):
            meanings[word] = "list"
        elif counts and spelling.reward(key):
            meanings[word] = "count"
        elif spelling.era(key) < 0:
            meanings[word] = "bce"
        else:
            meanings[word] = "era" if _ERA.fullmatch(key) else "unsure" * (eras[word] > 0)
    return meanings


def _beside(
    row: Row, meanings: dict[str, str], unread: dict[str, None]
) -> tuple[int, tuple[str, ...]]:
    """The era and the rewards that a row states in columns of its own."""
    era, rewards = 0, list[str]()
    for header, cell in row.others:
        meaning = meanings[header]
        try:
            if meaning == "list":
                rewards += spelling.rewards(cell)
            elif meaning == "count":
                most = spelling.MAX_REWARDS
                times = (
                    sheets.whole_number(cell, 0, most)
                    if cell[0].isdigit()
                    else spelling.yes_or_no(cell)
                )
                rewards += spelling.rewards(sheets.key(header)) * times
            elif meaning == "unsure" and spelling.era(cell) < 0:
                raise ValueError(
                    f"{shown(cell)} may be the year's era. Name the column era, or delete it."
                )
            elif meaning in ("era", "bce") and (stated := spelling.era(cell)):
                era = stated
            elif meaning == "bce":
                era = -spelling.yes_or_no(cell)
            else:
                unread[header] = None
        except ValueError as error:
            row.complain(shown(header), str(error))
    return era, tuple(rewards)


def _split_year(row: Row) -> str:
    """2,560 BC without quotes in a CSV file, whose end has slipped into the next column."""
    start, names = row.cells.get("year", ""), row.header.names
    place = names.index("year") + 1
    # In any other column, the slip would show as a wrong value or a row that is too long.
    if names[place : place + 1] not in (["note"], [""]) or not re.fullmatch(
        r"\D{0,8}\d{1,3}", start
    ):
        return ""
    rest = row.cells.get(names[place]) or dict(row.others).get(row.header.words[place], "")
    if not re.match(r"\d{3}", rest):
        return ""
    bare = len(rest) == 3 and names[place] == "note" and not re.search(r"\d{3}", start)
    return f"{start},{rest}" if bare or spelling.era(rest[3:]) else ""


def _unless_empty(reader: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda cell: reader(cell) if cell else None


def _year(cell: str, stated_era: int, decimals: bool) -> tuple[int, bool]:
    """In a column that shows three `decimals`, 476.000 is no multiple of a thousand."""
    return spelling.year(re.sub("[.,]000$", "", cell) if decimals else cell, stated_era)


def _day(cell: str) -> int:
    match = _DAY.fullmatch(cell[:100])
    return sheets.whole_number(match[1] or match[2] if match else cell, 1, MAX_DAYS)


def _hours(cell: str) -> int:
    match = _HOURS.fullmatch(cell[:100])
    return sheets.whole_number(match[1] if match else cell, 1, MAX_HOURS)
