"""A deck's further columns of whole numbers, which house rules read by their headings."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection

from timesim.formats import sheets
from timesim.formats.sheets import Row

MAX_EXTRA = 10**9

#: Parts of a date, and pandas' row labels: numbers, but no property of a card.
_NO_PROPERTY = re.compile(
    r"(?:start|end|end[e]?|anfangs?|beginn?)?"
    r"(?:month|monat|mese|day|tag|giorno|year|jahr|anno|date|datum|data)"
    r"(?:di)?(?:start|end|inizio|fine|iniziale|finale)?|unnamed\d+"
)


def identifier(heading: str) -> str:
    """A heading as a formula spells it, or "" if none can: 'Fame (0-5)' is fame."""
    plain = unicodedata.normalize("NFKC", heading[:200]).lower()
    name = "_".join(re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", plain)))
    return name if name.isidentifier() else ""


def columns(rows: list[Row], headings: Collection[str]) -> dict[str, dict[int, int]]:
    """Those of the headings whose cells are all whole numbers, with the numbers by row."""
    cells: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for row in rows:
        for heading, cell in row.others:
            cells[heading][row.number] = cell
    words = rows[0].header.words
    uses = Counter(map(identifier, words))
    found = {}
    for heading in words:
        name = identifier(heading)
        is_property = name and not _NO_PROPERTY.fullmatch(sheets.key(heading))
        if heading in headings and is_property and uses[name] == 1:
            try:
                found[heading] = {row: _number(cell) for row, cell in cells[heading].items()}
            except ValueError:
                continue
    return found


def _number(cell: str) -> int:
    return 0 if cell in ("-", "–", "—") else sheets.whole_number(cell, -MAX_EXTRA, MAX_EXTRA)
