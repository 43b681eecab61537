"""Changing one cell of the cards or the itineraries: `cards.giza.hours`."""

import csv
import io
from collections.abc import Sequence

from timesim.errors import InputError, not_known, shown
from timesim.language import say

_EXAMPLES = {"cards": "cards.giza.hours", "itineraries": "itineraries.scholar[0].bonus"}


def with_entry(name: str, table: str, path: Sequence[str | int], value: object) -> str:
    """A path names a row by its first cell, then which of several such rows, then the column."""
    headings, *rows = csv.reader(io.StringIO(table, newline=""))
    match path:
        case [str(item), str(column)] if name == "cards":
            number = 0
        case [str(item), int(number), str(column)]:
            pass
        case _:
            raise InputError(say("name one cell, as in {example}.", example=_EXAMPLES[name]))
    own = [row for row in rows if row[0].lower() == item.lower()]
    if not own:
        raise InputError(not_known(item, dict.fromkeys(row[0] for row in rows)))
    if column.lower() not in headings:
        raise InputError(not_known(column, headings))
    if number >= len(own):
        raise InputError(say("there is no entry [{n}] in {it}.", n=number, it=shown(item)))
    words = value if isinstance(value, list) else [value]
    own[number][headings.index(column.lower())] = " ".join(map(str, words))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([headings, *rows])
    return text.getvalue()
