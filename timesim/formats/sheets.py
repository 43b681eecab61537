"""Tables as people keep them: CSV or TSV text, a workbook, or rows from Python."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from typing import Any, TypeVar

from timesim.errors import InputError, abridged, located, nearest, shown
from timesim.formats import delimited, workbooks
from timesim.formats.cells import MAX_COLUMNS, Dated, Faulty, Merged, Sheet, narrow, numbered
from timesim.formats.delimited import write
from timesim.formats.files import decode, read_bytes
from timesim.language.english import joined

__all__ = ["Column", "Row", "key", "read", "whole_number", "write"]

T = TypeVar("T")

MAX_ROWS = 20_000
SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEADER_SEARCH = 30  # filled rows that may stand above the header
_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "somma"}
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?:(?P<grouped>[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}(?:(?P=mark)\d{3}){0,3})"
    r"(?:(?!(?P=mark))[.,]0+)?|(?P<plain>\d{1,15})(?:[.,]0+)?)"
)


@dataclass(frozen=True)
class Column:
    name: str
    #: Other headers that mean the same.
    aliases: tuple[str, ...] = ()
    required: bool = True
    #: Headers that mean the same unless a better one is there, best first.
    stand_ins: tuple[str, ...] = ()
    #: Whether one merged cell may hold for several rows.
    spans: bool = False
    takes_dates: bool = False
    #: Whether any text will do, so that a stray piece of another cell would not be noticed.
    prose: bool = False


@dataclass(frozen=True)
class Header:
    """What all rows of a table share."""

    names: list[str]  # by place: a column's name, or "" for one that is not known
    words: list[str]  # by place: as typed
    columns: Mapping[str, Column]
    problems: list[str]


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
                    f"was made the date {cell} by the spreadsheet. "
                    "Format it as text and type it again."
                )
            if isinstance(cell, Merged) and not kind.spans:
                raise ValueError("is merged with the cell above. Give each row its own.")
            return reader(str(cell))
        except ValueError as error:
            self.complain(column, str(error))
            return fallback

    def complain(self, column: str, cause: str) -> None:
        typed = self.typed(column)
        label = column if key(typed) in ("", key(column)) else f"{column} ({shown(typed)})"
        self.header.problems.append(f"row {self.number}, column {label}: {cause}")

    def typed(self, column: str) -> str:
        """The column's header as it stands in the table."""
        names = self.header.names
        return self.header.words[names.index(column)] if column in names else ""


def read(source: object, columns: Sequence[Column], build: Callable[[list[Row]], T]) -> T:
    """Make something of a table's rows, and raise all of their problems at once.

    `source` is text, a file's path, a DataFrame or a list of dicts.
    """
    with located(f"{os.fspath(source)}: " if isinstance(source, os.PathLike) else ""):
        sheets = _sheets(source)
        sheet, number, header = _find_header(sheets, columns)
        with located(f"sheet {shown(sheet.name)}: " if sheet.name and len(sheets) > 1 else ""):
            _check_header(number, header)
            rows = _rows(sheet, header)
            built = build(rows) if rows else None
            if header.problems or built is None:
                raise InputError(*abridged(header.problems or ["has no rows below its header."]))
            return built


def key(header: str) -> str:
    """A header without its case, its punctuation and a remark in brackets."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", header[:200].casefold())


def whole_number(text: str, low: int, high: int, *, thousands: bool = False) -> int:
    """A number as a spreadsheet may write it: 3, 3.0, 3,00, 3E+00, 1,492 or 1.492.

    No cell here holds a fraction, so three digits after a mark are thousands. Only 2.000 could
    be either, and is refused unless `thousands` are to be expected.
    """
    plain = narrow(text) if len(text) <= 100 else ""
    plain = re.sub("[−–—‐]", "-", plain.replace("’", "'"))  # noqa: RUF001
    if re.fullmatch(r"\([\d.,' ]+\)", plain):  # as accountants write it
        plain = f"-{plain[1:-1]}"
    if re.fullmatch(r"[+-]?\d(?:[.,]\d{1,18})?[eE]\+?\d\d?", plain):
        plain = f"{Decimal(plain.replace(',', '.')).normalize():f}".replace(".", "/")
    if not (match := _NUMBER.fullmatch(plain)):
        raise ValueError(f"{shown(text)} is not a whole number." if text else "is empty.")
    number = int(match["sign"] + re.sub(r"\D", "", match["grouped"] or match["plain"]))
    if not low <= number <= high:
        raise ValueError(f"must be from {low:,} to {high:,}, not {shown(text)}.")
    if not thousands and re.fullmatch(r"[+-]?[1-9]\d*[.,]000", plain) and match["grouped"]:
        raise ValueError(f"{shown(text)} is ambiguous. Write {number // 1000} or {number}.")
    return number


def _sheets(source: Any) -> list[Sheet]:
    if isinstance(source, os.PathLike):
        data = read_bytes(source)
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError("is an old or locked Excel file. Save it as XLSX or CSV.")
        if data.startswith(b"PK\x03\x04"):
            return workbooks.sheets(data)
        return delimited.sheets(decode(data))
    if isinstance(source, str):
        if "\n" not in source and source.lower().endswith(SUFFIXES):
            raise InputError(
                f"must be the table itself. For the file {shown(source)}, add _file to this name."
            )
        return delimited.sheets(source)
    if hasattr(source, "itertuples"):  # a DataFrame, told without importing pandas
        frame = source.head(MAX_ROWS + 1).iloc[:, :MAX_COLUMNS]
        frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
        rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
        return [Sheet(numbered(chain([frame.columns], rows)))]
    if isinstance(source, list) and all(isinstance(row, Mapping) for row in source):
        header = list(dict.fromkeys(name for row in source for name in row))[:MAX_COLUMNS]
        return [Sheet(numbered(chain([header], (map(row.get, header) for row in source))))]
    raise InputError(f"must be a table as CSV text, not {shown(source)}.")


def _header(words: list[str], columns: Sequence[Column]) -> Header:
    keys = [key(word) for word in words]
    known = {key(word): c.name for c in columns for word in (c.name, *c.aliases)}
    names = [known.get(word, "") for word in keys]
    for column in columns:
        for word in map(key, column.stand_ins):
            if word in keys and column.name not in names:
                names[keys.index(word)] = column.name
    return Header(names, words, {column.name: column for column in columns}, [])


def _find_header(sheets: list[Sheet], columns: Sequence[Column]) -> tuple[Sheet, int, Header]:
    """The row that names most columns, and its sheet from the next row on."""
    required = [column.name for column in columns if column.required]

    def fit(header: Header) -> tuple[bool, int]:
        return set(required) <= set(header.names), len(set(header.names) - {""})

    found = []
    for sheet in sheets:
        if top := list(islice(sheet.rows, _HEADER_SEARCH + 2)):
            headers = [_header(cells, columns) for _, cells in top[: _HEADER_SEARCH + 1]]
            i = max(range(len(headers)), key=lambda i: fit(headers[i]))
            rest = Sheet(chain(top[i + 1 :], sheet.rows), sheet.name, sheet.separator)
            complete, known = fit(headers[i])
            found.append(
                ((complete, complete and i + 1 < len(top), known), rest, top[i][0], headers[i])
            )
    if len(tables := [shown(s.name) for rank, s, *_ in found if s.name and rank[1]]) > 1:
        raise InputError(f"has a table in the sheets {joined(tables)}. Hide all but one of them.")
    if not found:
        raise InputError("is empty.")
    _, sheet, number, header = max(found, key=lambda candidate: candidate[0])
    if not any(header.names):
        raise InputError(f"has no header row with the columns {joined(required)}.")
    return sheet, number, header


def _check_header(number: int, header: Header) -> None:
    names = header.names
    unknown = {key(w): w for w, name in zip(header.words, names, strict=True) if w and not name}
    faults = [f"has two columns for {n}." for n in dict.fromkeys(names) if n and names.count(n) > 1]
    for column in (c for c in header.columns.values() if c.name not in names):
        # A misspelt header must not pass for a column that was left out.
        spellings = [word for word in map(key, (column.name, *column.aliases)) if len(word) > 2]
        likeness = 0.6 if column.required else 0.8
        near = [
            typed
            for word, typed in unknown.items()
            if nearest(word, spellings, likeness) and not word[-1].isdigit()
        ]
        if near:
            faults.append(f"has no column {column.name}. If {shown(near[0])} is it, rename that.")
        elif column.required:
            faults.append(f"has no column {column.name}.")
    if faults:
        raise InputError(*(f"row {number}: the header {fault}" for fault in faults))


def _rows(sheet: Sheet, header: Header) -> list[Row]:
    lines = list(islice(sheet.rows, MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise InputError(f"has more than the limit of {MAX_ROWS:,} rows.")
    width, rows = len(header.names), []
    # One empty cell too many can mean that a text was split, and its end taken for a note.
    last = header.columns.get(header.names[-1])
    tight = (not last or last.prose) and 2 * sum(len(cells) == width for _, cells in lines) > len(
        lines
    )
    for number, cells in lines:
        named = {name: cell for name, cell in zip(header.names, cells, strict=False) if name}
        if sheet.separator and any(cells[width - tight :]) and len(cells) > width:
            header.problems.append(
                f"row {number}: has more cells than the header. "
                "Put quotes around a text that holds the separator."
            )
        elif number == lines[-1][0] and _is_total(cells) and len(lines) > 1:
            header.problems.append(f"row {number}: is a row of totals. Delete it.")
        elif any(named.values()) and not _repeats(cells, header.words):
            rows.append(Row(number, named, list(_others(cells, header)), header))
    return rows


def _others(cells: list[str], header: Header) -> Iterator[tuple[str, str]]:
    for i, cell in enumerate(cells):
        if cell and not (i < len(header.names) and header.names[i]):
            yield (header.words[i] if i < len(header.words) else ""), cell


def _repeats(cells: list[str], words: list[str]) -> bool:
    """Whether a row is the header again, as on a new page or in merged cells."""
    return all(cell in ("", word) for cell, word in zip(cells, words, strict=False)) and (
        sum(map(bool, cells)) > 1
    )


def _is_total(cells: list[str]) -> bool:
    words = [key(cell) for cell in cells if any(map(str.isalpha, cell))]
    return len(words) == 1 and words[0] in _TOTALS
