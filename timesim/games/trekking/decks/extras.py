"""A deck's further columns of whole numbers, which house rules read by their headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from timesim.errors import InputError, shown
from timesim.formats.headers import identifier, in_row, key
from timesim.formats.numbers import whole_number
from timesim.formats.sheets import Row
from timesim.games.trekking.decks.filling import PartialCard

MAX_EXTRA = 10**9

#: Parts of a date: numbers, but no property of a card.
_NO_PROPERTY = re.compile(
    r"(?:start|ende?|anfangs?|beginn?)?"
    r"(?:month|monat|mese|day|tag|giorno|year|jahr|anno|date|datum|data|hour|stunde|minute)"
    r"(?:di)?(?:start|end|inizio|fine|iniziale|finale)?|unnamed\d+"  # and pandas' row labels
)


def add(
    cards: dict[int, PartialCard],
    rows: list[Row],
    headings: Collection[str],
    wanted: Collection[str] = (),
) -> dict[str, str]:
    """Give the cards, by row, those of the columns whose cells are all whole numbers.

    Returns their headings by their names. A column whose name is `wanted` by a formula may be
    empty, and an odd cell in it is a fault.
    """
    cells: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for row in (row for row in rows if row.number in cards):
        for heading, cell in row.others:
            cells[heading][row.number] = cell
    uses = Counter(map(identifier, rows[0].header.words))
    found = {}
    for heading, known in zip(rows[0].header.words, rows[0].header.names, strict=True):
        name = identifier(heading)
        useful = heading in headings if cells[heading] else name in wanted and not known
        if name and uses[name] == 1 and useful and not _NO_PROPERTY.fullmatch(key(heading)):
            numbers = _numbers(cards, cells[heading], heading, strict=name in wanted)
            if numbers is None:
                continue
            found[name] = heading
            for card, number in zip(cards.values(), numbers, strict=True):
                card.extras += ((name, number),)
    return found


def _numbers(
    rows: Iterable[int], cells: dict[int, str], heading: str, strict: bool
) -> list[int] | None:
    numbers = []
    for row in rows:
        try:
            numbers.append(_number(cells.get(row, "0")))
        except ValueError as error:
            if strict:
                raise InputError(in_row(row, f"{shown(heading)}: {error}")) from None
            return None
    return numbers


def _number(cell: str) -> int:
    return 0 if cell in ("-", "–", "—") else whole_number(cell, -MAX_EXTRA, MAX_EXTRA)
