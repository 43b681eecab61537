"""What calamine does not tell of a workbook's cells: how they are shown, and unsaved formulas.

It also lays a sheet out cell by cell, so a small file could fill the memory. The limits are
therefore checked here, before it sees the file.
"""

import datetime
import io
import posixpath
import re
import zipfile
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, register_namespace, tostring

from timesim.errors import InputError
from timesim.formats import cells
from timesim.formats.cells import EPOCH, MAX_COLUMNS, MAX_ROWS, Dated, Faulty, tidy
from timesim.language import numeral, say

MAX_UNPACKED_BYTES = 16 * 2**20
MAX_TAGS = 500_000  # of its XML; a filled cell takes four to eight
MAX_SHEETS = 50
MAX_AREA = 10_000_000  # cells, from A1 to a sheet's last filled row and column

_ODS = {
    **{
        name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
        for name in ("office", "style", "table", "text")
    },
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}
_OFFICE, _TABLE, _TEXT = (f"{{{_ODS[name]}}}" for name in ("office", "table", "text"))
#: Excel's built-in number formats that show a year.
_BUILT_IN = dict.fromkeys(("14", "15", "17", "22"), "y")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)')
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?[\d.]+)\]")


class Style(NamedTuple):
    """How one filled cell is shown."""

    #: What stands for it, where calamine has no value or a wrong one.
    text: str | None = None
    #: What its format adds to a number, such as BC.
    words: str = ""
    shows_year: bool = False
    epoch: datetime.date = EPOCH
    #: The number of rows that it is merged over.
    height: int = 1


Parts = dict[str, bytes]  # the files in a workbook's archive
Grid = dict[int, dict[int, Style]]  # by row and column, both from 0


def read(data: bytes) -> tuple[io.BytesIO, dict[str, Grid]]:
    """The file as calamine can read it, and each sheet's styles by its name."""
    parts = _unpacked(zipfile.ZipFile(io.BytesIO(data)))
    parts, grids = _ods(fromstring(parts["content.xml"])) if "mimetype" in parts else _xlsx(parts)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    packed.seek(0)
    return packed, grids


def _unpacked(archive: zipfile.ZipFile) -> Parts:
    _check_unpacked(sum(part.file_size for part in archive.infolist()))
    parts, tags = {}, 0
    for part in archive.infolist():
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("packed as no spreadsheet packs")
        with archive.open(part) as file:
            content = file.read(part.file_size)  # with a size, as the stated one may be false
        if re.match(rb"[\0\s\xbb\xbf\xef\xfe\xff]*+<", content):
            tags += content.count(b"<")
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise zipfile.BadZipFile("an entity can unfold to any size")
            if content.startswith((b"\xff\xfe", b"\xfe\xff")):  # calamine reads no UTF-16
                content = re.sub(r"^<\?xml[^>]*>", "", content.decode("utf-16")).encode()
        parts[part.filename.replace("\\", "/").lower()] = content
    if tags > MAX_TAGS:
        raise InputError(
            say(
                "has more than the limit of {n} XML tags. Copy the table to a new workbook.",
                n=numeral(MAX_TAGS),
            )
        )
    return parts


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        most = MAX_UNPACKED_BYTES // 2**20
        raise InputError(say("unpacks to more than the limit of {n} MB.", n=most))


def _check_sheets(sheets: list[Element]) -> list[Element]:
    if len(sheets) > MAX_SHEETS:
        raise InputError(say("has more than the limit of {n} sheets.", n=MAX_SHEETS))
    return sheets


def _check_area(rows: int, columns: int) -> None:
    if rows * columns > MAX_AREA:
        raise InputError(
            say(
                "has cells as far as row {row} and column {column}, which is past the limit of "
                "{n} cells. Copy the table to a new workbook.",
                row=numeral(rows),
                column=numeral(columns),
                n=numeral(MAX_AREA),
            )
        )


def _xlsx(parts: Parts) -> tuple[Parts, dict[str, Grid]]:
    def links(part: str) -> dict[str, str]:
        """The parts that this one names, both by their ids and by their kinds."""
        folder, name = posixpath.split(part)
        return {
            label: posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
            for link in fromstring(parts[posixpath.join(folder, "_rels", f"{name}.rels")])
            for target in [link.attrib["Target"].replace("\\", "/").lower()]
            for label in (link.attrib["Id"], posixpath.basename(link.attrib["Type"]))
        }

    def find(kind: str, path: str) -> list[Element]:
        """calamine looks for these parts under their usual names only."""
        usual = posixpath.join(posixpath.dirname(home), f"{kind.lower()}.xml")
        if paths.get(kind) in parts:
            parts[usual] = parts[paths[kind]]
        return fromstring(parts.get(usual, b"<none/>")).findall(path)

    home = links("")["officeDocument"]
    book, paths = fromstring(parts[home]), links(home)
    own = find("styles", "{*}numFmts/*")
    codes = _BUILT_IN | {f.attrib["numFmtId"]: f.get("formatCode", "")[:255] for f in own}
    formats = [codes.get(f.get("numFmtId", ""), "") for f in find("styles", "{*}cellXfs/*")]
    lengths = [sum(map(len, text.itertext())) for text in find("sharedStrings", "{*}si")]
    on_a_mac = any(p.get("date1904") in ("1", "true") for p in book.iterfind("{*}workbookPr"))
    epoch = datetime.date(1904, 1, 1) if on_a_mac else EPOCH
    return parts, {
        sheet.attrib["name"]: _xlsx_grid(fromstring(parts[paths[link]]), formats, lengths, epoch)
        for sheet in _check_sheets(book.findall("{*}sheets/*"))
        for name, link in sheet.items()
        if name.endswith("}id") and sheet.get("state", "visible") == "visible"
    }


def _xlsx_grid(
    sheet: Element, formats: list[str], lengths: list[int], epoch: datetime.date
) -> Grid:
    """`lengths` are those of the texts that are stored once, for any number of cells."""
    grid: Grid = {}
    row, height, width, size = -1, 0, 0, 0
    for line in sheet.iterfind("{*}sheetData/*"):
        row, column = int(line.get("r", row + 2)) - 1, -1
        for cell in line:
            row, column = _place(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
            if len(cell):
                value = {part.tag.rpartition("}")[2]: part.text or "" for part in cell}
                size += lengths[int(value["v"])] if cell.get("t") == "s" and value.get("v") else 0
                height, width = max(height, row + 1), max(width, column + 1)
                number = int(cell.get("s", 0))
                code = formats[number] if number < len(formats) else ""
                if column < MAX_COLUMNS:
                    style = _xlsx_style(cell.get("t", "n"), value, code, epoch)
                    grid.setdefault(row, {})[column] = style
    _check_unpacked(size)
    _check_area(height, width)
    for merge in sheet.iterfind("{*}mergeCells/*"):
        corners = merge.attrib["ref"].split(":")
        (top, left), (bottom, _) = _place(corners[0]), _place(corners[-1])
        if left in grid.get(top, ()):
            grid[top][left] = grid[top][left]._replace(height=bottom - top + 1)
    return grid


def _place(name: str) -> tuple[int, int]:
    """The row and the column of a cell such as C4, from 0."""
    letters, column = name.rstrip("0123456789"), 0
    for letter in letters[:4].upper():
        column = 26 * column + ord(letter) - ord("@")
    return int(name[len(letters) :]) - 1, column - 1


def _xlsx_style(kind: str, value: dict[str, str], code: str, epoch: datetime.date) -> Style:
    if "f" in value and not value.get("v") and "is" not in value and kind != "str":
        return Style(cells.no_result())
    plain = re.sub(r"\[[^\]]*\]", "", _LITERAL.sub("", code))
    shows_year = "y" in plain.lower() or code.lower().startswith(("[$-f800", "[$-x-sysdate"))
    number = float(value.get("v") or 0) if kind == "n" else 0
    if number < 0 and shows_year:  # before 1900, where calamine gives only a time
        known = -number < (epoch - datetime.date.min).days
        date = epoch + datetime.timedelta(number) if known else None
        return Style(cells.dated(date, epoch) if date else cells.made_a_date())
    words = "".join(map("".join, _LITERAL.findall(_section(code, number)))) if number > 0 else ""
    return Style(None, words if any(map(str.isalpha, words)) else "", shows_year, epoch)


def _section(code: str, number: float) -> str:
    """The part of a format such as `[<0]0 "BC";0 "AD"` that shows this positive number."""
    for section in re.findall(r'(?:"[^"]*"|\\.|[^;])+', code):
        if not (condition := _CONDITION.search(section)):
            return str(section)
        limit = float(condition[2])
        if ("<" if number < limit else ">" if number > limit else "=") in condition[1]:
            return str(section)
    return ""


def _ods(content: Element) -> tuple[Parts, dict[str, Grid]]:
    """calamine knows only the usual prefixes and needs a manifest, so it gets new parts."""
    tables = _check_sheets(content.findall(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"))
    if not tables:
        raise zipfile.BadZipFile("a text or a presentation")
    grids, size, area = {}, 0, 0
    for number, table in enumerate(tables, 1):
        grid: Grid = {}
        row = width = 0
        for line in table.iter(f"{_TABLE}table-row"):
            styles, columns, length = _ods_row(line)
            times = _count(line, "rows-repeated")
            if styles:
                times, width = min(times, MAX_ROWS + 1), max(width, columns)
                line.set(f"{_TABLE}number-rows-repeated", str(times))
                _check_unpacked(size := size + (length + len("<table-row>")) * times)
                _check_area(row + times + area // width, width)
                grid |= dict.fromkeys(range(row, row + times), styles)
            row += times
        area += width * max(grid, default=0)  # calamine holds all sheets at once
        grids[table.attrib.setdefault(f"{_TABLE}name", str(number))] = grid
    for prefix, name in _ODS.items():
        register_namespace(prefix, name)
    return {
        "mimetype": b"application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": b"",
        "content.xml": tostring(content, "utf-8"),
    }, grids


def _ods_row(line: Element) -> tuple[dict[int, Style], int, int]:
    """Its styles by column, how far its filled cells reach, and how much text they hold."""
    styles, column, width, length = dict[int, Style](), 0, 0, 0
    for cell in line:
        first, column = column, column + _count(cell, "columns-repeated")
        if len(cell) or any(name.startswith((_OFFICE, f"{_TABLE}formula")) for name in cell.attrib):
            # A comment's paragraphs lie deeper, and so are left out.
            shown = " ".join(map(_words, cell.iterfind(f"{_TEXT}p")))
            hidden = cell.get(f"{_OFFICE}string-value", "")
            width, length = column, length + (len(shown) + len(hidden)) * (column - first)
            style = _ods_style(cell, tidy(shown))._replace(height=_count(cell, "rows-spanned"))
            if cell.tag == f"{_TABLE}covered-table-cell":
                style = Style("")
            styles |= dict.fromkeys(range(first, min(column, MAX_COLUMNS)), style)
    return styles, width, length


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _words(element: Element) -> str:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        element.attrib.pop(f"{_TEXT}c", None)  # one space is as good as a billion
        return " "
    return (element.text or "") + "".join(_words(part) + (part.tail or "") for part in element)


def _ods_style(cell: Element, shown: str) -> Style:
    kind = cell.get(f"{_OFFICE}value-type")
    if cell.get(f"{_TABLE}formula") and not kind and not len(cell):
        return Style(cells.no_result())
    if not kind or isinstance(shown, Faulty):
        return Style(shown)
    if kind == "time":
        return Style(cells.made_a_date())
    if kind == "date":
        date = cell.attrib[f"{_OFFICE}date-value"].split("T")[0]
        if date.startswith("-"):  # before the common era, where Python has no dates
            return Style(Dated(date))
        year = int(date.split("-")[0]) % 100
        return Style(shows_year=not shown or bool(re.search(rf"0*{year}(?!\d)", shown)))
    words = re.sub(r"\d(?:[\d.,'’ ]*\d)?(?:E[+-]?\d+)?", " ", shown[:100])
    is_positive = float(cell.get(f"{_OFFICE}value", 0)) > 0 and kind != "boolean"
    return Style(words=words if is_positive and re.search(r"[^\W\d]", words) else "")
