"""Tables as XLSX workbooks. openpyxl is slow to import, so it loads on first use."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from operator import is_
from typing import TYPE_CHECKING, Any

from timesim.errors import InputError
from timesim.formats.cells import MAX_COLUMNS, Dated, Faulty, Merged, Sheet, check_size, tidy

if TYPE_CHECKING:
    from openpyxl import Workbook

MAX_UNPACKED_BYTES = 16 * 2**20
MAX_TAGS = 500_000  # of its XML; a filled cell takes four to eight
MAX_SHEETS = 50

_LAST_ROW = 2**20  # of any spreadsheet program
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_SHEET = re.compile(rb"<(?:\w+:)?sheet\s")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_UNREADABLE = "is not a readable XLSX workbook. Save it as XLSX or CSV."
#: A year that is typed into a cell for dates shows as a day before this year.
_FIRST_SURE_YEAR = 1910

Rows = Iterator[tuple[int, list[str]]]


def sheets(data: bytes) -> list[Sheet]:
    """The visible sheets, each read only as far as its rows are asked for."""
    import openpyxl

    with _guarded():
        has_formulas = _inspect(data)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        typed = openpyxl.load_workbook(io.BytesIO(data), read_only=True) if has_formulas else None
        return [
            Sheet(_guarded_rows(_rows(sheet, typed and typed.worksheets[i])), sheet.title)
            for i, sheet in enumerate(book.worksheets)
            if sheet.sheet_state == "visible"
        ]


def put(sheet: Any, rows: Iterable[Sequence[object]], first: int = 1) -> None:
    """Write rows in which no text is a formula."""
    for number, row in enumerate(rows, first):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column, None if value == "" else value)
            if value and isinstance(value, str):
                cell.data_type = "s"
                cell.quotePrefix = value[0] in "=+-@"  # so that it stays text when it is edited


def packed(book: "Workbook") -> bytes:
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            yield
    except InputError:
        raise
    except Exception:  # a damaged workbook can fail in any of openpyxl's parts
        raise InputError(_UNREADABLE) from None


def _guarded_rows(rows: Rows) -> Rows:
    while True:
        with _guarded():
            row = next(rows, None)
        if row is None:
            return
        yield row


def _inspect(data: bytes) -> bool:
    """Hold the archive to the limits, and tell whether it has formulas."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if "mimetype" in archive.namelist():
            raise InputError("is an OpenDocument file. Save it as XLSX or CSV.")
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB.")
        tags, has_formulas = 0, False
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(_UNREADABLE)
            with archive.open(part) as file:
                content = file.read(part.file_size)  # with a size, as the stated one may be false
            if re.match(rb"[\0\s\xbb\xbf\xef\xfe\xff]*+<", content):
                if len(_SHEET.findall(content)) > MAX_SHEETS:
                    raise InputError(f"has more than the limit of {MAX_SHEETS} sheets.")
                tags += content.count(b"<")
                has_formulas = has_formulas or bool(_FORMULA.search(content))
                if b"<!ENTITY" in content.replace(b"\0", b""):
                    raise InputError(_UNREADABLE)
    if tags > MAX_TAGS:
        raise InputError(
            f"has more than the limit of {MAX_TAGS:,} XML tags. Copy the table to a new workbook."
        )
    return has_formulas


def _rows(sheet: Any, typed: Any) -> Rows:
    """`typed` is the same sheet with its formulas in place of their values, if it has any."""
    from openpyxl.cell.read_only import EMPTY_CELL

    merges = _merges(sheet)
    merged: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    formulas = typed and typed.iter_rows(max_row=_LAST_ROW + 1, max_col=MAX_COLUMNS)
    last, size = None, 0  # a text that is stored once may fill any number of cells
    for number, row in enumerate(sheet.iter_rows(max_row=_LAST_ROW + 1, max_col=MAX_COLUMNS), 1):
        as_typed = next(formulas) if formulas else row
        # All rows that the file leaves out are one object.
        if row is last or all(map(is_, last := row, repeat(EMPTY_CELL))):
            continue
        cells = [""] * MAX_COLUMNS
        for i, cell in enumerate(row):
            if cell is not EMPTY_CELL:
                cells[i] = _text(cell, as_typed[i].data_type == "f")
                if isinstance(cell.value, str):
                    check_size(size := size + len(cell.value))
        if not any(cells):
            continue
        for i, (end, text) in merged.items():
            if number <= end and text:
                cells[i] = Merged(text) if type(text) is str else text
                check_size(size := size + len(text))
        merged.update((i, (end, cells[i])) for i, end in merges.get(number, ()))
        while not cells[-1]:
            cells.pop()
        yield number, cells


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of merged cells, which openpyxl does not stream."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as file:
        areas = _MERGE.findall(file.read())
    merges: dict[int, list[tuple[int, int]]] = {}
    for area in areas:
        left, top, _, bottom = (edge or 1 for edge in range_boundaries(area.decode()))
        if left <= MAX_COLUMNS:
            merges.setdefault(top, []).append((left - 1, bottom))
    return merges


def _text(cell: Any, is_formula: bool) -> str:
    value = cell.value
    if value is None and is_formula and cell.data_type != "str":
        return Faulty("is a formula without a result. Open the file in a spreadsheet and save it.")
    if cell.data_type == "e":
        return Faulty(f"holds the spreadsheet error {str(value)[:20]}.")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        shows_year = re.search(
            "y|^\\[\\$-(?:F800|x-sysdate)", cell.number_format[:255], re.IGNORECASE
        )
        if isinstance(value, datetime.date) and value.year >= _FIRST_SURE_YEAR and shows_year:
            return Dated(value.isoformat()[:10])
        return Faulty(
            "was made a date or a time by the spreadsheet. Format it as text and type it again."
        )
    if type(value) in (int, float) and value > 0:
        # The format `0 "BC"` shows 44 as 44 BC, and that is what its author means.
        section = cell.number_format[:255].split(";")[0]
        words = "".join(a + b for a, b in re.findall(r'"([^"]*)"|\\(.)', section))
        if any(map(str.isalpha, words)):
            return tidy(f"{tidy(value)} {words}")
    return tidy(value.replace("_x000D_", " ") if isinstance(value, str) else value)
