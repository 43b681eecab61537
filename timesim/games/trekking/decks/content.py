"""The tables of cards and itineraries: reading them, and writing them in their plain form."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, ParamSpec, TypeVar

from timesim.errors import InputError, shown
from timesim.formats import copies, delimited, number_columns, sheets
from timesim.formats.card_tables import check_number
from timesim.formats.cells import Merged
from timesim.formats.headers import Column, identifier
from timesim.formats.numbers import whole_number
from timesim.formats.sheets import Row
from timesim.games.trekking.decks import (
    bad_rows,
    card_rows,
    columns,
    filling,
    spelling,
    timelinejs,
)
from timesim.games.trekking.decks.columns import CARD_COLUMNS
from timesim.games.trekking.decks.remarks import Filled
from timesim.games.trekking.decks.year_column import YearColumn
from timesim.games.trekking.terms import COLUMNS
from timesim.language import numeral, say

MAX_CARDS = 5000
MAX_ITINERARIES = 1000
MAX_ITINERARY_ROWS = 30
MAX_POINTS = 10_000

ITINERARY_COLUMNS = (
    Column("plan", ("itinerary", "reiseplan", "piano", "itinerario"), True, ("id", "name"), True),
    *(Column(name, spelling.REWARD_ALIASES[name]) for name in COLUMNS),
    Column("bonus"),
)
_STORED_HEADER = ",".join(column.name for column in CARD_COLUMNS)
_POINTS = re.compile(r"(.*\d) ?(?:points?|pts?|punkte?|pkt|punt[io]|p|pp|vp|pv)\.?", re.IGNORECASE)


@dataclass(frozen=True)
class Card:
    id: str
    day: int
    year: int
    title: str
    hours: int
    rewards: tuple[str, ...]
    approximate: bool = False
    note: str = ""
    #: The further columns of whole numbers, by the names that formulas know them by.
    extras: tuple[tuple[str, int], ...] = ()


#: "" for no space, "o" for a plain one, "crystal", or points.
Space = str | int
_NO_SPACE: Space = ""
P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Itinerary:
    id: str
    rows: tuple[tuple[Space, ...], ...]  # each has the four columns and then its bonus


def _remembered(read: Callable[P, T]) -> Callable[P, T]:
    """Every variant reads its stored tables again. Nobody may change what is returned."""
    cached: Any = lru_cache(maxsize=16)(read)

    def reader(*given: P.args, **options: P.kwargs) -> T:
        result: T = (cached if isinstance(given[0], str) else read)(*given, **options)
        return result

    return reader


@_remembered
def read_deck(
    source: object,
    days: int = 3,
    day_hours: int = 12,
    *,
    skip_bad_rows: bool = False,
    first_year_of_spans: bool = False,
    wanted: frozenset[str] = frozenset(),
) -> tuple[list[Card], Filled]:
    """A table's cards, completed for a game of that length, and what that took.

    Rows that cannot be used refuse the table, with the two switches as the error's `offers`.
    `wanted` are the names of further columns that formulas read.
    """

    def build(lines: list[Row]) -> tuple[list[Card], Filled]:
        check_number(len(lines), MAX_CARDS)
        header = lines[0].header
        rows = timelinejs.events(lines) if timelinejs.is_sheet(header) else lines
        if not rows:
            raise InputError(say("has no slide that is an event."))
        years = YearColumn(rows, first_year_of_spans)
        given, unread = card_rows.read(rows, years)
        # A game stores each copy as a row, beside any further column that an earlier release kept.
        is_stored = isinstance(source, str) and source.startswith(_STORED_HEADER)
        quantity, numbers = ("", {}) if is_stored else copies.read(rows, wanted)
        unread = [heading for heading in unread if heading != quantity]
        bad = bad_rows.settle(rows, years.spans, skip_bad_rows, first_year_of_spans)
        usable = {row.number: card for row, card in zip(rows, given, strict=True)}
        usable = {number: card for number, card in usable.items() if number not in bad}
        good = [row for row in rows if row.number in usable]
        extras = number_columns.read(good, unread, wanted) if good else {}
        names = {identifier(heading): heading for heading in extras}
        for i, card in enumerate(usable.values()):
            card.extras = tuple((name, extras[heading][i]) for name, heading in names.items())
        times = [numbers.get(number, 1) for number in usable]
        if usable and not any(times):
            raise InputError(say("has no cards: the column {name} is all 0.", name=shown(quantity)))
        check_number(sum(times), MAX_CARDS)
        cards, filled = filling.complete(list(usable.values()), times, days, day_hours, MAX_CARDS)
        filled.extras, filled.unused = names, [w for w in unread if w not in names.values()]
        filled.guessed = {name: header.typed(name) for name in header.guessed}
        filled.guessed["copies"] = quantity
        filled.slides, filled.spans = len(lines) - len(rows), len(years.spans - bad)
        filled.skipped, filled.carried_years = sorted(bad), years.carried
        return [Card(**vars(card)) for card in cards], filled

    return sheets.read(source, CARD_COLUMNS, build, columns.recognise)


def read_cards(source: object) -> list[Card]:
    return list(read_deck(source)[0])


def card_headings(cards: list[Card]) -> list[str]:
    extras = cards[0].extras if cards else ()
    return [*(column.name for column in CARD_COLUMNS), *(name for name, _ in extras)]


def card_cells(card: Card) -> tuple[str | int, ...]:
    """A card's row, in the order of `card_headings`."""
    rewards, approximate = " ".join(card.rewards), "yes" * card.approximate
    cells = card.id, card.day, card.year, card.title, card.hours, rewards, approximate, card.note
    return *cells, *(number for _, number in card.extras)


def write_cards(cards: list[Card]) -> str:
    return delimited.write(card_headings(cards), map(card_cells, cards))


@_remembered
def read_itineraries(source: object) -> list[Itinerary]:
    return sheets.read(source, ITINERARY_COLUMNS, _itineraries)


def write_itineraries(itineraries: list[Itinerary]) -> str:
    rows = ((plan.id, *row) for plan in itineraries for row in plan.rows)
    return delimited.write([column.name for column in ITINERARY_COLUMNS], rows)


def _space(text: str, plain: bool = True) -> Space:
    if text in ("", "-", "–", "—"):
        return _NO_SPACE
    if plain and text in ("o", "O", "○", "◯"):
        return "o"
    if spelling.reward(text.removeprefix("1 ")) == "crystal":
        return "crystal"
    if not any(sign.isdigit() for sign in text):
        if plain:
            raise ValueError(
                say("must be empty, o, crystal or points, not {text}.", text=shown(text))
            )
        raise ValueError(say("must be empty, crystal or points, not {text}.", text=shown(text)))
    match = _POINTS.fullmatch(text[:100])
    return whole_number(match[1] if match else text, -MAX_POINTS, MAX_POINTS)


def _itineraries(rows: list[Row]) -> list[Itinerary]:
    cells = [row.cells.get("plan", "") for row in rows]
    names = ["" if isinstance(cell, Merged) else cell.lower() for cell in cells]
    if (number := len(set(names) - {""})) > MAX_ITINERARIES:
        sizes = {"n": numeral(number), "most": numeral(MAX_ITINERARIES)}
        raise InputError(say("has {n} itineraries, but the limit is {most}.", **sizes))
    # A table names every row, or it names the first of each itinerary for those below it.
    names_every_row = sum(a == b != "" for a, b in pairwise(names)) > names.count("")
    plans: list[tuple[str, list[tuple[Space, ...]]]] = []
    first_row: dict[str, int] = {}
    above = ""
    for row, cell, name in zip(rows, cells, names, strict=True):
        if not cell and (names_every_row or not plans):
            row.complain("plan", say("is empty."))
        elif name and name != above:
            row.claim("plan", name, first_row)
        if not plans or name not in ("", above):
            plans.append((row.read("plan", card_rows.text, ""), []))
        above = name or (above if names_every_row else "")
        title, lines = plans[-1]
        spaces = [row.read(column, _space, _NO_SPACE) for column in COLUMNS]
        lines.append((*spaces, row.read("bonus", partial(_space, plain=False), _NO_SPACE)))
        if len(lines) == MAX_ITINERARY_ROWS + 1:
            cause = say("{text} has more than {n} rows.", text=shown(title), n=MAX_ITINERARY_ROWS)
            row.complain("plan", cause)
    return [Itinerary(title, tuple(lines)) for title, lines in plans]
