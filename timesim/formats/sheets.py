"""Tables as people keep them, read into rows whose every problem is reported with its place."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import TypeVar

from timesim.errors import InputError, abridged, located, shown
from timesim.formats import headers, sources
from timesim.formats.cells import MAX_ROWS, Dated, Faulty, Merged, Sheet
from timesim.formats.headers import Column, Header, Recognise, key
from timesim.language import numeral, say, spoken

T = TypeVar("T")

_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "somma"}


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet counts
    cells: dict[str, str]
    #: The filled cells of unknown columns, each with its header.
    others: list[tuple[str, str]]
    header: Header

    def read(self, column: str, reader: Callable[[str], T], fallback: T) -> T:
        """A cell's value. If `reader` raises a ValueError, that is noted with the place."""
        cell, kind = self.cells.get(column, ""), self.header.columns[column]
        try:
            if isinstance(cell, Faulty):
                raise ValueError(cell)
            if isinstance(cell, Dated) and not kind.takes_dates:
                raise ValueError(
                    say(
                        "was made the date {date} by the spreadsheet. "
                        "Format it as text and type it again.",
                        date=cell,
                    )
                )
            if isinstance(cell, Merged) and not kind.spans:
                raise ValueError(say("is merged with the cell above. Give each row its own."))
            return reader(str(cell))
        except ValueError as error:
            self.complain(column, str(error))
            return fallback

    def claim(self, column: str, name: str, first_rows: dict[str, int]) -> None:
        """Note that its cell gives this name, and complain if an earlier row has done so."""
        if (first := first_rows.setdefault(name, self.number)) != self.number:
            text = shown(self.cells[column])
            self.complain(column, say("{text} is a duplicate of row {row}.", text=text, row=first))

    def complain(self, column: str, cause: str) -> None:
        typed = self.header.typed(column)
        if typed and spoken() != "en":  # our names for the columns are English
            column = shown(typed)
        elif key(typed) not in ("", key(column)):
            column = f"{column} ({shown(typed)})"
        place = say("row {row}, column {column}", row=self.number, column=column)
        self.header.problems.append((self.number, f"{place}: {cause}"))


def read(
    source: object,
    columns: Sequence[Column],
    build: Callable[[list[Row]], T],
    recognise: Recognise | None = None,
    every_row: bool = False,
) -> T:
    """Make something of a table's rows, and raise all of their problems at once.

    `source` is text, a file's path, a DataFrame or a list of dicts. `recognise` may name columns
    by their cells. With `every_row`, `build` also gets totals, and rows of unknown columns alone.
    """
    with located(f"{os.fspath(source)}: " if isinstance(source, os.PathLike) else ""):
        sheets = sources.sheets(source)
        sheet, header = headers.find(sheets, columns, recognise)
        place = say("sheet {name}", name=shown(sheet.name))
        with located(f"{place}: " if sheet.name and len(sheets) > 1 else ""):
            headers.check(header)
            rows = _rows(sheet, header, every_row)
            built = build(rows) if rows else None
            if problems := [line for _, line in header.problems]:
                raise InputError(*abridged(problems), *header.offers)
            if built is None:
                raise InputError(say("has no rows below its header."))
            return built


def _rows(sheet: Sheet, header: Header, every_row: bool) -> list[Row]:
    lines = list(islice(sheet.rows, MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise InputError(say("has more than the limit of {n} rows.", n=numeral(MAX_ROWS)))
    width, rows = len(header.names), []
    # One empty cell too many can mean that a text was split, and its end taken for a note.
    last = header.columns.get(header.names[-1])
    exact = sum(len(cells) == width for _, cells in lines)
    tight = (not last or last.prose) and 2 * exact > len(lines)
    places = None  # of the columns of a further table, whose header differs
    for number, cells in lines:
        if _repeats(cells, header.words) and not places:
            continue
        if further := header.join(cells):
            places, width, tight = further, len(further), False
        elif sheet.separator and any(cells[width - tight :]) and len(cells) > width:
            cause = say(
                "has more cells than the header. Put quotes around a text that holds the separator."
            )
            header.problems.append((number, headers.in_row(number, cause)))
        elif number == lines[-1][0] and is_total(cells) and len(lines) > 1 and not every_row:
            cause = say("is a row of totals. Delete it.")
            header.problems.append((number, headers.in_row(number, cause)))
        else:
            cells = _moved(cells, places, len(header.words)) if places else cells
            named = {name: cell for name, cell in zip(header.names, cells, strict=False) if name}
            if every_row or any(named.values()):
                rows.append(Row(number, named, list(_others(cells, header)), header))
    return rows


def _moved(cells: list[str], places: list[int | None], width: int) -> list[str]:
    """The cells under the first table's header. Those without a heading come last."""
    pairs = list(zip_longest(places, cells, fillvalue=None))
    by_place = {place: cell for place, cell in pairs if cell}
    unheaded = [cell for place, cell in pairs if cell and place is None]
    return [*(by_place.get(place, "") for place in range(width)), *unheaded]


def _others(cells: list[str], header: Header) -> Iterator[tuple[str, str]]:
    for i, cell in enumerate(cells):
        if cell and not (i < len(header.names) and header.names[i]):
            yield (header.words[i] if i < len(header.words) else ""), cell


def _repeats(cells: list[str], words: list[str]) -> bool:
    """Whether a row is the header again, as on a new page or in merged cells."""
    return all(cell in ("", word) for cell, word in zip(cells, words, strict=False)) and (
        sum(map(bool, cells)) > 1
    )


def is_total(cells: list[str]) -> bool:
    words = [key(cell) for cell in cells if any(map(str.isalpha, cell))]
    return len(words) == 1 and words[0] in _TOTALS
