"""The rows of a table of cards, as far as they are filled in."""

import re
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from timesim.errors import shown
from timesim.formats.cells import Faulty
from timesim.formats.headers import key, readable
from timesim.formats.numbers import whole_number
from timesim.formats.sheets import Row
from timesim.games.trekking.decks import columns, spelling, years
from timesim.games.trekking.decks.filling import PartialCard
from timesim.games.trekking.decks.year_column import YearColumn
from timesim.games.trekking.terms import ANCESTOR
from timesim.language import numeral, say

T = TypeVar("T")

MAX_TEXT = 1000

#: Headers such as BC/AD, v./n. Chr. or none at all, as `key` gives them.
_ERA = re.compile(r"era|ära|epoch[ea]?|epoca|zeitrechnung|(?:bce?|ad|ce|[ad]c|v|n|chr|or?){0,6}")
_is_tick = readable(spelling.yes_or_no)


def text(cell: str) -> str:
    if len(cell) > MAX_TEXT:
        raise ValueError(
            say("is longer than {n} characters. Is a closing quote missing?", n=numeral(MAX_TEXT))
        )
    return cell


def read(rows: list[Row], dates: YearColumn) -> tuple[list[PartialCard], list[str]]:
    """A card for each row, and the headings of the columns that hold something else."""
    header = rows[0].header
    meanings = _meanings(rows)
    has_rewards = "rewards" in header.names or bool({"list", "count"} & set(meanings.values()))
    is_description = header.stands_in("note")

    cards = []
    unread: dict[str, None] = {}
    first_row: dict[str, int] = {}
    for row in rows:
        name = row.read("id", text, "")
        if name.lower() == ANCESTOR:
            row.complain("id", say("{text} is kept for the ancestors.", text=shown(name)))
        elif name:
            row.claim("id", name.lower(), first_row)
        if not (row.cells.get("id") or row.cells.get("title")):
            row.complain("title", say("is empty."))
        day = row.read("day", _unless_empty(columns.day), None)
        era, more = _beside(row, meanings, unread)
        year, approximate = dates.read(row, era)
        title = row.read("title", text, "")
        hours = row.read("hours", _unless_empty(columns.hours), None)
        rewards: tuple[str, ...] = row.read("rewards", spelling.rewards, ())
        rewards += more
        if len(rewards) > spelling.MAX_REWARDS:
            row.complain("rewards", spelling.too_many())
        # An empty cell beside given hours means no rewards.
        given = rewards or row.cells.get("rewards") or (hours and has_rewards)
        approximate |= row.read("approximate", spelling.yes_or_no, False)
        note = _description(row) if is_description else row.read("note", text, "")
        cards.append(
            PartialCard(
                name or None, day, year, title, hours, rewards if given else None, approximate, note
            )
        )
    return cards, [word for word in dict.fromkeys(header.words) if word and word in unread]


def _description(row: Row) -> str:
    """A text that was not written for a card becomes its note as far as it fits."""
    cell = row.cells.get("note", "")
    if isinstance(cell, Faulty):
        return ""
    return str(cell) if len(cell) <= MAX_TEXT else cell[: MAX_TEXT - 1].rstrip() + "…"


def _meanings(rows: list[Row]) -> dict[str, str]:
    """By header, what each unknown column is for.

    That is a 'list' of rewards, a 'count' of one, the 'era', a mark for 'bce', or nothing. It is
    'unsure' if only its cells suggest eras, for AC may as well be a pupil's initials.
    """
    header = rows[0].header
    eras: Counter[str] = Counter()  # by header: cells that name an era, less those that do not
    tallies: Counter[str] = Counter()  # the same for cells that are a count or a tick
    for word, cell in (other for row in rows for other in row.others):
        eras[word] += 1 if years.era(cell) else -1
        tallies[word] += 1 if cell[0].isdigit() or _is_tick(cell) else -1
    unknown = [word for word, name in zip(header.words, header.names, strict=True) if not name]
    keys = {word: key(word) for word in ("", *unknown)}
    counts = [word for word in keys if spelling.reward(keys[word]) and tallies[word] >= 0]
    meanings = {}
    for word, plain in keys.items():
        if (stem := plain.rstrip("0123456789")) != plain and stem in columns.REWARD_HEADINGS:
            meanings[word] = "list"
        elif word in counts and len(counts) > 1 and "rewards" not in header.names:
            meanings[word] = "count"
        elif years.era(plain) < 0:
            meanings[word] = "bce"
        else:
            meanings[word] = "era" if _ERA.fullmatch(plain) else "unsure" * (eras[word] > 0)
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
                    whole_number(cell, 0, most) if cell[0].isdigit() else spelling.yes_or_no(cell)
                )
                rewards += spelling.rewards(key(header)) * times
            elif meaning == "unsure" and years.era(cell) < 0:
                raise ValueError(
                    say(
                        "{text} may be the year's era. Name the column era, or delete it.",
                        text=shown(cell),
                    )
                )
            elif meaning in ("era", "bce") and (stated := years.era(cell)):
                era = stated
            elif meaning == "bce":
                era = -spelling.yes_or_no(cell)
            else:
                unread[header] = None
        except ValueError as error:
            row.complain(shown(header), str(error))
    return era, tuple(rewards)


def _unless_empty(reader: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda cell: reader(cell) if cell else None
