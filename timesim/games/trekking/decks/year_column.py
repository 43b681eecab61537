"""A table's years, each read in the light of its heading and of the other rows."""

import re
from bisect import bisect
from contextlib import suppress
from datetime import timedelta

from timesim.errors import shown
from timesim.formats.cells import EPOCH, DateOrYear, Faulty
from timesim.formats.sheets import Row
from timesim.games.trekking.decks import dates, years
from timesim.games.trekking.decks.columns import LAST_LIKELY_YEAR
from timesim.games.trekking.decks.years import Span, Year
from timesim.games.trekking.terms import MAX_YEAR
from timesim.language import say

_COMPACT_DATE = re.compile(r"([12]\d{3})(?:0[1-9]|1[0-2])[0-3]\d")
_LAST_DAY_NUMBER = 60_000  # in 2064


class YearColumn:
    """Reads the rows from the top down."""

    def __init__(self, rows: list[Row], first_year_of_spans: bool) -> None:
        #: The numbers of the rows with a span that has a first year.
        self.spans: set[int] = set()
        #: How many rows took the year of the row above.
        self.carried = 0
        self._above: Year | None = None
        self._first_year_of_spans = first_year_of_spans
        header = rows[0].header
        heading, cells = header.typed("year"), [row.cells.get("year", "") for row in rows]
        # 'Year (BC)' is a statement about each year; 'Year (BC or AD)' is not.
        remark = re.search(r"(?<=[ (\[]).*", heading)
        self._era = min(years.era(remark[0]), 0) if remark else 0
        self._unit = years.unit(heading)
        self._decimals = any(re.search(r"\d{4}[.,]000$", cell[:50]) for cell in cells)
        self._months = any(map(dates.shows_month, cells))
        self._compact = header.stands_in("year") and not (self._era or self._unit)
        first = LAST_LIKELY_YEAR if header.stands_in("year") else 10_000
        # In the plain form that games store, any number is a year.
        is_plain = heading == "year" and "id" in header.names
        self._day_numbers = range(0) if is_plain else range(first, _LAST_DAY_NUMBER)
        self._sure: list[tuple[int, int]] = []  # rows and their years, if some others are in doubt
        if any(isinstance(cell, DateOrYear) for cell in cells):
            for row, cell in zip(rows, cells, strict=True):
                with suppress(ValueError):
                    if not isinstance(cell, Faulty):
                        self._sure.append((row.number, self._year(cell, 0)[0]))

    def read(self, row: Row, era: int) -> Year:
        """A row's year. `era` is what its other cells say about that."""

        def reader(cell: str) -> Year:
            try:
                return self._year(cell, era)
            except Span as span:
                if span.first:
                    self.spans.add(row.number)
                    if self._first_year_of_spans:
                        return span.first
                raise

        cell = row.cells.get("year")
        if isinstance(cell, DateOrYear) and self._is_date(cell, row.number):
            self._above = cell.year, False
            return self._above
        if not cell and self._above and any(_is_day_of_a_year(text) for _, text in row.others):
            self.carried += 1  # what is left of a year that was merged over its events
            return self._above
        problems = len(row.header.problems)
        found = row.read("year", reader, (0, False))
        self._above = found if len(row.header.problems) == problems else None
        if split := _split_year(row):
            cause = say("{text} seems to be split at its comma. Leave that out.", text=shown(split))
            row.complain("year", cause)
        return found

    def _year(self, cell: str, era: int) -> Year:
        if self._decimals:  # where three are shown, 476.000 is no multiple of a thousand
            cell = re.sub("[.,]000$", "", cell)
        if self._unit and cell[-1:].isdigit():
            cell = self._unit.replace("#", cell)
        elif self._compact and (date := _COMPACT_DATE.fullmatch(cell)):
            cell = date[1]
        year, approximate = years.year(cell, era or self._era, self._months)
        if cell.isdecimal() and year in self._day_numbers and year % 100 and not era:
            raise ValueError(
                say(
                    "{n} may be a spreadsheet's number for the date {date}. "
                    "Format the cell as a date, or write AD {n}.",
                    n=year,
                    date=EPOCH + timedelta(year),
                )
            )
        return year, approximate

    def _is_date(self, cell: DateOrYear, row: int) -> bool:
        """Whether it is in order with the rows around it as a date, and not as a year."""
        place = bisect(self._sure, (row, 0))
        before = self._sure[place - 1][1] if place else -MAX_YEAR
        after = self._sure[place][1] if place < len(self._sure) else MAX_YEAR
        return before <= cell.year <= after and not before <= cell.number <= after


def _is_day_of_a_year(cell: str) -> bool:
    """14 July, but not Theresa May or July 1789."""
    words = re.findall(r"[^\W\d]{3,}", cell) if len(cell) <= 30 else []
    return bool(words) and all(map(dates.names_month, words)) and not re.search(r"\d{3}", cell)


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
    return f"{start},{rest}" if bare or years.era(rest[3:]) else ""
