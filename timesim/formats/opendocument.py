"""Tables as ODS files, which LibreOffice saves.

Libraries for them spell out a million repeated rows, or lose what a cell shows, such as 44 BC.
"""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from timesim.errors import InputError
from timesim.formats import cells, workbooks
from timesim.formats.cells import MAX_COLUMNS, Dated, Merged, Sheet, check_size, tidy
from timesim.language import say

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_CELL, _COVERED = f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"
_SPACES = {f"{_TEXT}{name}" for name in ("s", "tab", "line-break")}


def is_one(data: bytes) -> bool:
    """Whether a ZIP archive is an OpenDocument file."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return "mimetype" in archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return data[30:38] == b"mimetype"


def sheets(data: bytes) -> list[Sheet]:
    """The visible sheets, each read only as far as its rows are asked for."""
    unreadable = say(
        "is not a readable ODS spreadsheet. Save it as ODS or CSV, without a password."
    )
    with workbooks.guarded(unreadable), zipfile.ZipFile(io.BytesIO(data)) as archive:
        workbooks.inspect(archive)
        root = fromstring(archive.read("content.xml"))
    tables = root.findall(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table")
    if not tables:
        raise InputError(unreadable)
    workbooks.check_sheets(len(tables))
    hidden = {
        style.get(f"{_STYLE}name")
        for style in root.iterfind(f"{_OFFICE}automatic-styles/{_STYLE}style")
        if any(part.get(f"{_TABLE}display") == "false" for part in style)
    }
    return [
        Sheet(workbooks.guarded_rows(_rows(table), unreadable), table.get(f"{_TABLE}name", ""))
        for table in tables
        if table.get(f"{_TABLE}style-name", "") not in hidden
    ]


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _rows(table: Element) -> Iterator[tuple[int, list[str]]]:
    merged: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    number = size = 0
    for row in table.iter(f"{_TABLE}table-row"):
        texts: list[str] = []
        covered = {i: text for i, (end, text) in merged.items() if number < end and text}
        for cell in (cell for cell in row if cell.tag in (_CELL, _COVERED)):
            if len(texts) == MAX_COLUMNS:
                break
            text = _text(cell) if cell.tag == _CELL else ""
            if (height := _count(cell, "rows-spanned")) > 1:
                merged[len(texts)] = number + height, text
            texts += [text] * min(_count(cell, "columns-repeated"), MAX_COLUMNS - len(texts))
        first, number = number + 1, number + _count(row, "rows-repeated")
        if not any(texts):
            continue
        texts += [""] * (MAX_COLUMNS - len(texts))
        for i, text in covered.items():
            texts[i] = Merged(text) if type(text) is str else text
        while not texts[-1]:
            texts.pop()
        for repeat in range(first, number + 1):
            check_size(size := size + sum(map(len, texts)))
            yield repeat, texts


def _text(cell: Element) -> str:
    # A comment's paragraphs lie deeper, and so are left out.
    shown = tidy(" ".join(map(_words, cell.iterfind(f"{_TEXT}p"))))
    kind = cell.get(f"{_OFFICE}value-type")
    if cell.get(f"{_CALC}value-type") == "error":
        return shown if isinstance(shown, cells.Faulty) else cells.spreadsheet_error(shown)
    if cell.get(f"{_TABLE}formula") and not kind and not len(cell):
        return cells.no_result()
    if kind == "date":
        return _date(cell.attrib[f"{_OFFICE}date-value"].split("T")[0], shown)
    if kind == "time":
        return cells.made_a_date()
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value", shown)
    if kind in ("float", "percentage", "currency") and not isinstance(shown, cells.Faulty):
        number = float(cell.attrib[f"{_OFFICE}value"])
        # A format may show 44 as 44 BC, and that is what its author means.
        words = re.sub(r"\d(?:[\d.,'’ ]*\d)?(?:E[+-]?\d+)?", " ", shown[:100])
        return tidy(
            f"{tidy(number)} {words}" if number > 0 and re.search(r"[^\W\d]", words) else number
        )
    return shown or tidy(cell.get(f"{_OFFICE}string-value"))


def _words(element: Element) -> str:
    parts = ((" " if part.tag in _SPACES else _words(part)) + (part.tail or "") for part in element)
    return (element.text or "") + "".join(parts)


def _date(value: str, shown: str) -> str:
    if value.startswith("-"):  # before the common era, where Python has no dates
        return Dated(value)
    date = datetime.date.fromisoformat(value)
    shows_year = not shown or bool(re.search(rf"0*{date.year % 100}(?!\d)", shown))
    return cells.dated(date, cells.EPOCH) if shows_year else cells.made_a_date()
