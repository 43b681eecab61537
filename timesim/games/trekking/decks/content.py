"""The tables of cards and itineraries: reading them, and writing them in their plain form."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from timesim.errors import InputError, shown
from timesim.formats import sheets
from timesim.formats.cells import Merged
from timesim.formats.sheets import Column, Row
from timesim.games.trekking.decks import card_rows, filling, spelling
from timesim.games.trekking.decks.card_rows import CARD_COLUMNS
from timesim.games.trekking.decks.filling import Filled
from timesim.games.trekking.terms import COLUMNS

MAX_CARDS = 5000
MAX_ITINERARIES = 1000
MAX_ITINERARY_ROWS = 30
MAX_POINTS = 10_000

ITINERARY_COLUMNS = (
    Column("plan", ("itinerary", "reiseplan", "piano", "itinerario"), True, ("id", "name"), True),
    *(Column(name, spelling.REWARD_ALIASES[name]) for name in COLUMNS),
    Column("bonus"),
)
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


@dataclass(frozen=True)
class Itinerary:
    id: str
    rows: tuple[tuple[Space, ...], ...]  # each has the four columns and then its bonus


def read_deck(source: object, days: int = 3, day_hours: int = 12) -> tuple[list[Card], Filled]:
    """A table's cards, completed for a game of that length, and what that took."""

    def build(rows: list[Row]) -> tuple[list[Card], Filled]:
        if len(rows) > MAX_CARDS:
            raise InputError(f"has {len(rows):,} cards, but the limit is {MAX_CARDS:,}.")
        drafts, unused, extras = card_rows.drafts(rows)
        cards, filled = filling.complete(drafts, days, day_hours, MAX_CARDS)
        filled.unused, filled.extras = unused, extras
        return [Card(**vars(card)) for card in cards], filled

    return sheets.read(source, CARD_COLUMNS, build)


def read_cards(source: object) -> list[Card]:
    return read_deck(source)[0]


def card_headings(cards: list[Card]) -> list[str]:
    extras = cards[0].extras if cards else ()
    return [*(column.name for column in CARD_COLUMNS), *(name for name, _ in extras)]


def card_cells(card: Card) -> tuple[str | int, ...]:
    """A card's row, in the order of `card_headings`."""
    rewards, approximate = " ".join(card.rewards), "yes" * card.approximate
    cells = card.id, card.day, card.year, card.title, card.hours, rewards, approximate, card.note
    return *cells, *(number for _, number in card.extras)


def write_cards(cards: list[Card]) -> str:
    return sheets.write(card_headings(cards), map(card_cells, cards))


def read_itineraries(source: object) -> list[Itinerary]:
    return sheets.read(source, ITINERARY_COLUMNS, _itineraries)


def write_itineraries(itineraries: list[Itinerary]) -> str:
    rows = ((plan.id, *row) for plan in itineraries for row in plan.rows)
    return sheets.write([column.name for column in ITINERARY_COLUMNS], rows)


def _space(text: str, plain: bool = True) -> Space:
    if text in ("", "-", "–", "—"):
        return _NO_SPACE
    if plain and text in ("o", "O", "○", "◯"):
        return "o"
    if spelling.reward(text.removeprefix("1 ")) == "crystal":
        return "crystal"
    if not any(sign.isdigit() for sign in text):
        choices = "empty, o, crystal or points" if plain else "empty, crystal or points"
        raise ValueError(f"must be {choices}, not {shown(text)}.")
    match = _POINTS.fullmatch(text[:100])
    return sheets.whole_number(match[1] if match else text, -MAX_POINTS, MAX_POINTS)


def _itineraries(rows: list[Row]) -> list[Itinerary]:
    cells = [row.cells.get("plan", "") for row in rows]
    names = ["" if isinstance(cell, Merged) else cell.lower() for cell in cells]
    if (number := len(set(names) - {""})) > MAX_ITINERARIES:
        raise InputError(f"has {number:,} itineraries, but the limit is {MAX_ITINERARIES:,}.")
    # A table names every row, or it names the first of each itinerary for those below it.
    names_every_row = sum(a == b != "" for a, b in pairwise(names)) > names.count("")
    plans: list[tuple[str, list[tuple[Space, ...]]]] = []
    first_row: dict[str, int] = {}
    above = ""
    for row, cell, name in zip(rows, cells, names, strict=True):
        if not cell and (names_every_row or not plans):
            row.complain("plan", "is empty.")
        elif name and name != above and first_row.setdefault(name, row.number) != row.number:
            row.complain("plan", f"{shown(cell)} is a duplicate of row {first_row[name]}.")
        if not plans or name not in ("", above):
            plans.append((row.read("plan", card_rows.text, ""), []))
        above = name or (above if names_every_row else "")
        title, lines = plans[-1]
        spaces = [row.read(column, _space, _NO_SPACE) for column in COLUMNS]
        lines.append((*spaces, row.read("bonus", partial(_space, plain=False), _NO_SPACE)))
        if len(lines) == MAX_ITINERARY_ROWS + 1:
            row.complain("plan", f"{shown(title)} has more than {MAX_ITINERARY_ROWS} rows.")
    return [Itinerary(title, tuple(lines)) for title, lines in plans]
