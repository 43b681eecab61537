"""A table's further columns of whole numbers, which rules read by their headings."""

import re
from collections import Counter
from collections.abc import Collection

from timesim.errors import InputError, shown
from timesim.formats.headers import identifier, in_row, key
from timesim.formats.numbers import whole_number
from timesim.formats.sheets import Row

MAX_NUMBER = 10**9

#: Parts of a date: numbers, but no property of a card.
_NO_PROPERTY = re.compile(
    r"(?:start|ende?|anfangs?|beginn?)?"
    r"(?:month|monat|mese|day|tag|giorno|year|jahr|anno|date|datum|data|hour|stunde|minute)"
    r"(?:di)?(?:start|end|inizio|fine|iniziale|finale)?|unnamed\d+"  # and pandas' row labels
)


def read(
    rows: list[Row], headings: Collection[str], wanted: Collection[str] = ()
) -> dict[str, list[int]]:
    """By heading, each row's number in those of the columns that hold nothing else.

    A column whose name is `wanted` by a formula may be empty, and an odd cell in it is a fault.
    """
    header, others, found = rows[0].header, [dict(row.others) for row in rows], {}
    uses = Counter(map(identifier, header.words))
    for heading, known in zip(header.words, header.names, strict=True):
        name, is_filled = identifier(heading), any(heading in cells for cells in others)
        useful = heading in headings if is_filled else name in wanted and not known
        if name and uses[name] == 1 and useful and not _NO_PROPERTY.fullmatch(key(heading)):
            numbers: list[int] = []
            try:
                for cells in others:
                    numbers.append(_number(cells.get(heading, "0")))
                found[heading] = numbers
            except ValueError as error:
                if name in wanted:
                    cause = f"{shown(heading)}: {error}"
                    raise InputError(in_row(rows[len(numbers)].number, cause)) from None
    return found


def _number(cell: str) -> int:
    return 0 if cell in ("-", "–", "—") else whole_number(cell, -MAX_NUMBER, MAX_NUMBER)
