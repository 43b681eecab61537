"""A designer's own sheet of cards, saved with columns of results beside theirs."""

import csv
import io
import os
import re
import zipfile
from collections.abc import Mapping
from copy import copy
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.utils import get_column_letter

from timesim.errors import InputError, located
from timesim.formats import card_tables
from timesim.formats.card_tables import MEASURED, NAME, CardTable, word
from timesim.formats.cells import Faulty
from timesim.formats.decoding import decode
from timesim.formats.delimited import csv_line
from timesim.formats.files import read_bytes, write_atomically
from timesim.formats.workbooks import packed, put
from timesim.language import say

#: By heading, and then by the card's name or id.
Results = Mapping[str, Mapping[str, float | None]]
Grid = dict[int, list[Any]]  # by the row's number


def save(path: Path, source: Path | None, table: CardTable, results: Results) -> None:
    """Write the table's source, or else the table, with these columns in place of earlier ones."""
    if (kind := path.suffix.lower()) not in (".csv", ".xlsx"):
        endings = ".csv, .xlsx"
        raise InputError(say("{file} must end in one of {endings}.", file=path, endings=endings))
    sheet, rows = card_tables.place(source or table.written(), table.numbers)
    grid: Grid = dict(sheet.rows)
    header, width = rows[0].header, max(map(len, grid.values()))
    earlier = [place for place, heading in enumerate(header.words) if MEASURED in heading]
    places = [*earlier, *range(width, width + len(results))][: max(len(results), len(earlier))]
    by_word = [{word(card): value for card, value in own.items()} for own in results.values()]
    added: Grid = {header.number: [f"{heading} {MEASURED}" for heading in results]}
    added |= {row.number: [own.get(word(row.cells[NAME])) for own in by_word] for row in rows}
    cells = {
        (number, place): values[n] if n < len(values) else None
        for number, values in added.items()
        for n, place in enumerate(places)
    }
    data = read_bytes(source) if source else b""
    if kind == ".xlsx" and _is_excel(data):
        if source and path.exists() and os.path.samefile(path, source):
            _refuse_a_loss(path, data)
        with located(f"{source}: "):
            content = _into_workbook(data, sheet.name, cells, header.number)
    elif kind == ".csv" and data and sheet.separator in (",", ";", "\t"):
        content = _into_text(decode(data), sheet.separator, cells, grid)
    else:
        grid = _with_cells({n: list(map(_typed, row)) for n, row in grid.items()}, cells)
        lines = [grid.get(number, []) for number in range(1, max(grid) + 1)]
        if kind == ".xlsx":
            content = _workbook(lines, header.number)
        else:
            content = _encoded("".join(map(csv_line, lines)))
    write_atomically(path, content)


def _is_excel(data: bytes) -> bool:
    return data[:2] == b"PK" and "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()


def _refuse_a_loss(path: Path, data: bytes) -> None:
    """openpyxl keeps neither drawings nor the results of formulas."""
    book = zipfile.ZipFile(io.BytesIO(data))
    pages = (book.read(name) for name in book.namelist() if name.startswith("xl/worksheets/"))
    if any(re.search(rb"<(?:\w+:)?(?:f|drawing)[ >/]", page) for page in pages):
        cause = say("has formulas or pictures, which would not all be kept. Choose another name.")
        raise InputError(f"{path}: {cause}")


def _with_cells(grid: Grid, cells: Mapping[tuple[int, int], object]) -> Grid:
    for (number, place), value in cells.items():
        grid[number] += [None] * (place + 1 - len(grid[number]))
        grid[number][place] = value
    return grid


def _typed(cell: str) -> object:
    if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", cell):
        return int(cell)
    return None if isinstance(cell, Faulty) else str(cell) or None


def _into_text(
    text: str, separator: str, cells: Mapping[tuple[int, int], object], tidied: Grid
) -> bytes:
    """Each of the designer's cells stays as it was typed."""
    try:
        rows = csv.reader(io.StringIO(text), delimiter=separator, strict=True)
        grid: Grid = dict(enumerate(rows, 1))
    except csv.Error:  # quotes that were typed by hand
        grid = {}
    if not tidied.keys() <= grid.keys():
        grid = {number: tidied.get(number, []) for number in range(1, max(tidied) + 1)}
    if separator == ";":  # as spreadsheets write where the comma marks decimals
        cells = {at: str(v).replace(".", ",") if type(v) is float else v for at, v in cells.items()}
    lines = _with_cells(grid, cells).values()
    width = max(map(len, lines))
    writer = csv.writer(written := io.StringIO(), delimiter=separator)
    writer.writerows(line + [None] * (width - len(line)) for line in lines)
    return _encoded(written.getvalue())


def _encoded(text: str) -> bytes:
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # the mark is for Excel


def _workbook(rows: list[list[Any]], header: int) -> bytes:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Cards", f"A{header + 1}"
    put(sheet, rows)
    for row in rows[header - 1 :]:
        for place, value in enumerate(row, 1):
            column = sheet.column_dimensions[get_column_letter(place)]
            column.width = min(max(column.width, len(str(value or "")) + 2), 40)
    return packed(book)


def _into_workbook(
    data: bytes, name: str, cells: Mapping[tuple[int, int], Any], header: int
) -> bytes:
    try:
        sheet = (book := load_workbook(io.BytesIO(data), rich_text=True))[name]
        left = min(place for _, place in cells)
        for (number, place), value in cells.items():
            cell = sheet.cell(number, place + 1)
            cell.value = value
            if number == header:  # like the heading before it
                model: Any = sheet.cell(number, left)
                cell.font, cell.fill, cell.border = map(
                    copy, (model.font, model.fill, model.border)
                )
                sheet.column_dimensions[get_column_letter(place + 1)].width = len(value or "") + 2
    except Exception:  # openpyxl refuses some files that the reader takes
        raise InputError(say("cannot be added to. Save the results as CSV.")) from None
    return packed(book)
