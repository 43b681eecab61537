"""Tables as XLSX workbooks. openpyxl is slow to import, so it loads on first use."""

import datetime
import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from operator import is_
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import fromstring

from timesim.errors import InputError
from timesim.formats import cells
from timesim.formats.cells import MAX_COLUMNS, Merged, Sheet, check_size, tidy
from timesim.language import numeral, say

if TYPE_CHECKING:
    from openpyxl import Workbook

MAX_UNPACKED_BYTES = 16 * 2**20
MAX_TAGS = 500_000  # of its XML; a filled cell takes four to eight
MAX_SHEETS = 50

_LAST_ROW = 2**20  # of any spreadsheet program
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_SHEET = re.compile(rb"<(?:\w+:)?sheet\s")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")

Rows = Iterator[tuple[int, list[str]]]


def sheets(data: bytes) -> list[Sheet]:
    """The visible sheets, each read only as far as its rows are asked for."""
    import openpyxl

    unreadable = say("is not a readable XLSX workbook. Save it as XLSX or CSV.")
    with guarded(unreadable):
        archive = zipfile.ZipFile(io.BytesIO(data))  # in memory, and open for as long as its rows
        has_formulas = inspect(archive)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        typed = openpyxl.load_workbook(io.BytesIO(data), read_only=True) if has_formulas else None
        parts, found = _sheet_parts(archive), []
        for i, sheet in enumerate(book.worksheets):
            if sheet.sheet_state == "visible":
                rows = _rows(sheet, typed and typed.worksheets[i], archive, parts[sheet.title])
                found.append(Sheet(guarded_rows(rows, unreadable), sheet.title))
        return found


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
def guarded(unreadable: str) -> Iterator[None]:
    """Refuse a damaged file with these words."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            yield
    except InputError:
        raise
    except Exception:  # a damaged workbook can fail in any of its parts
        raise InputError(unreadable) from None


def guarded_rows(rows: Rows, unreadable: str) -> Rows:
    while True:
        with guarded(unreadable):
            row = next(rows, None)
        if row is None:
            return
        yield row


def inspect(archive: zipfile.ZipFile) -> bool:
    """Hold a spreadsheet's archive to the limits, and tell whether it has XLSX formulas."""
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        most = MAX_UNPACKED_BYTES // 2**20
        raise InputError(say("unpacks to more than the limit of {n} MB.", n=most))
    tags, has_formulas = 0, False
    for part in parts:
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("packed as no spreadsheet packs")
        with archive.open(part) as file:
            content = file.read(part.file_size)  # with a size, as the stated one may be false
        if re.match(rb"[\0\s\xbb\xbf\xef\xfe\xff]*+<", content):
            check_sheets(len(_SHEET.findall(content)))
            tags += content.count(b"<")
            has_formulas = has_formulas or bool(_FORMULA.search(content))
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise zipfile.BadZipFile("an entity can unfold to any size")
    if tags > MAX_TAGS:
        raise InputError(
            say(
                "has more than the limit of {n} XML tags. Copy the table to a new workbook.",
                n=numeral(MAX_TAGS),
            )
        )
    return has_formulas


def check_sheets(number: int) -> None:
    if number > MAX_SHEETS:
        raise InputError(say("has more than the limit of {n} sheets.", n=MAX_SHEETS))


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """By a sheet's name, the file in the archive that holds it."""

    def links(part: str) -> list[dict[str, str]]:
        folder, name = posixpath.split(part)
        found = fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        paths = (posixpath.join("/", folder, link.attrib["Target"]) for link in found)
        return [
            {**link.attrib, "path": posixpath.normpath(path).lstrip("/")}
            for link, path in zip(found, paths, strict=True)
        ]

    book = next(link["path"] for link in links("") if link["Type"].endswith("/officeDocument"))
    paths = {link["Id"]: link["path"] for link in links(book)}
    return {
        sheet.attrib["name"]: paths[value]
        for sheet in fromstring(archive.read(book)).iterfind("{*}sheets/{*}sheet")
        for name, value in sheet.items()
        if name.endswith("}id")
    }


def _rows(sheet: Any, typed: Any, archive: zipfile.ZipFile, part: str) -> Rows:
    """`typed` is the same sheet with its formulas in place of their values, if it has any."""
    from openpyxl.cell.read_only import EMPTY_CELL

    merges = _merges(archive.read(part))
    merged: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    formulas = typed and typed.iter_rows(max_row=_LAST_ROW + 1, max_col=MAX_COLUMNS)
    last, size = None, 0  # a text that is stored once may fill any number of cells
    for number, row in enumerate(sheet.iter_rows(max_row=_LAST_ROW + 1, max_col=MAX_COLUMNS), 1):
        as_typed = next(formulas) if formulas else row
        # All rows that the file leaves out are one object.
        if row is last or all(map(is_, last := row, repeat(EMPTY_CELL))):
            continue
        texts = [""] * MAX_COLUMNS
        for i, cell in enumerate(row):
            if cell is not EMPTY_CELL:
                texts[i] = _text(cell, as_typed[i].data_type == "f", sheet.parent.epoch.date())
                if isinstance(cell.value, str):
                    check_size(size := size + len(cell.value))
        if not any(texts):
            continue
        for i, (end, text) in merged.items():
            if number <= end and text:
                texts[i] = Merged(text) if type(text) is str else text
                check_size(size := size + len(text))
        merged.update((i, (end, texts[i])) for i, end in merges.get(number, ()))
        while not texts[-1]:
            texts.pop()
        yield number, texts


def _merges(xml: bytes) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of merged cells, which openpyxl does not stream."""
    from openpyxl.utils import range_boundaries

    merges: dict[int, list[tuple[int, int]]] = {}
    for area in _MERGE.findall(xml):
        left, top, _, bottom = (edge or 1 for edge in range_boundaries(area.decode()))
        if left <= MAX_COLUMNS:
            merges.setdefault(top, []).append((left - 1, bottom))
    return merges


def _text(cell: Any, is_formula: bool, epoch: datetime.date) -> str:
    value = cell.value
    if value is None and is_formula and cell.data_type != "str":
        return cells.no_result()
    if cell.data_type == "e":
        return cells.spreadsheet_error(str(value))
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        shows_year = re.search(
            "y|^\\[\\$-(?:F800|x-sysdate)", cell.number_format[:255], re.IGNORECASE
        )
        if isinstance(value, datetime.date) and shows_year:
            return cells.dated(datetime.date(value.year, value.month, value.day), epoch)
        return cells.made_a_date()
    if type(value) in (int, float) and value > 0:
        # The format `0 "BC"` shows 44 as 44 BC, and that is what its author means.
        section = cell.number_format[:255].split(";")[0]
        words = "".join(a + b for a, b in re.findall(r'"([^"]*)"|\\(.)', section))
        if any(map(str.isalpha, words)):
            return tidy(f"{tidy(value)} {words}")
    return tidy(value.replace("_x000D_", " ") if isinstance(value, str) else value)
