"""The column of a table of cards that says how many there are of each."""

import re
from collections.abc import Collection, Iterable

from timesim.errors import shown
from timesim.formats.cells import Faulty
from timesim.formats.headers import identifier, key
from timesim.formats.numbers import whole_number
from timesim.formats.sheets import Row

MAX_COPIES = 100

#: As `key` gives them, the surest first.
_HEADINGS = (
    *("copies", "numberofcopies", "kopien", "exemplare", "copie", "numerodicopie"),
    *("qty", "quantity", "stückzahl", "stück", "stk", "menge", "quantità", "quantita", "qtà"),
    *("count", "anzahl", "anz"),
)


def heading(headings: Iterable[str]) -> str | None:
    """The one of these that is the surest to mean a number of copies, if any does."""
    by_key = {key(each): each for each in headings}
    return next((by_key[word] for word in _HEADINGS if word in by_key), None)


def read(rows: list[Row], taken: Collection[str] = ()) -> tuple[str, dict[int, int]]:
    """That column's heading or "", and by row the number of copies where one is given.

    A column of other things, such as a count of the dead, is not it. Nor is one whose name is
    `taken` by a formula.
    """
    header = rows[0].header
    free = {key(word): word for word in header.words if identifier(word) not in taken}
    for heading in (free[word] for word in _HEADINGS if word in free):
        numbers, faults = {}, []
        for row, cell in ((r, cell) for r in rows for word, cell in r.others if word == heading):
            try:
                numbers[row.number] = _copies(cell)
            except ValueError as error:
                faults.append((row, str(error)))
        if len(numbers) > len(faults):
            for row, cause in faults:
                row.complain(shown(heading), cause)
            return heading, numbers
    return "", {}


def _copies(cell: str) -> int:
    if isinstance(cell, Faulty):
        raise ValueError(cell)
    return whole_number(re.sub(r"(?i)^[x×] ?(?=\d)|(?<=\d) ?[x×]$", "", cell), 0, MAX_COPIES)
