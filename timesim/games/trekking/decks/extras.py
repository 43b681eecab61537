"""A deck's further columns of whole numbers, which house rules read by their headings."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection

from timesim.formats.headers import key
from timesim.formats.numbers import whole_number
from timesim.formats.sheets import Row
from timesim.games.trekking.decks.filling import Draft

MAX_EXTRA = 10**9

#: Parts of a date: numbers, but no property of a card.
_NO_PROPERTY = re.compile(
    r"(?:start|ende?|anfangs?|beginn?)?"
    r"(?:month|monat|mese|day|tag|giorno|year|jahr|anno|date|datum|data|hour|stunde|minute)"
    r"(?:di)?(?:start|end|inizio|fine|iniziale|finale)?|unnamed\d+"  # and pandas' row labels
)


def identifier(heading: str) -> str:
    """A heading as a formula spells it, or "" if none can: 'Fame (0-5)' is fame."""
    plain = unicodedata.normalize("NFKC", heading[:200]).lower()
    name = "_".join(re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", plain)))
    return name if name.isidentifier() else ""


def add(cards: dict[int, Draft], rows: list[Row], headings: Collection[str]) -> dict[str, str]:
    """Give the cards, by row, those of the columns whose cells are all whole numbers.

    Returns their headings by their names.
    """
    cells: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for row in (row for row in rows if row.number in cards):
        for heading, cell in row.others:
            cells[heading][row.number] = cell
    uses = Counter(map(identifier, rows[0].header.words))
    found = {}
    for heading in headings:
        name = identifier(heading)
        if name and uses[name] == 1 and cells[heading] and not _NO_PROPERTY.fullmatch(key(heading)):
            try:
                numbers = [_number(cells[heading].get(row, "0")) for row in cards]
            except ValueError:
                continue
            found[name] = heading
            for card, number in zip(cards.values(), numbers, strict=True):
                card.extras += ((name, number),)
    return found


def _number(cell: str) -> int:
    return 0 if cell in ("-", "–", "—") else whole_number(cell, -MAX_EXTRA, MAX_EXTRA)
