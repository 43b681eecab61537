"""Tables as XLSX and ODS. calamine reads the values, `styles` their looks, and openpyxl writes."""

import datetime
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from timesim.errors import InputError
from timesim.formats import cells, styles
from timesim.formats.cells import MAX_COLUMNS, Line, Merged, Sheet, check_size, tidy
from timesim.language import say


def sheets(data: bytes) -> list[Sheet]:
    """The visible sheets."""
    try:
        file, shown = styles.read(data)
        book = CalamineWorkbook.from_filelike(file)
        found = []
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and (grid := shown.get(about.name)):
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                found.append(Sheet(_rows(_values(sheet, grid), grid), about.name))
        return found
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # a damaged file can fail in any part, and Rust's panics are no Exception
        raise InputError(
            say("is not a readable workbook. Save it as XLSX, ODS or CSV, without a password.")
        ) from None


def _values(sheet: Any, grid: styles.Grid) -> dict[int, dict[int, object]]:
    """By row and column. calamine's rows begin at the first column that holds something."""
    if sheet.start is None:
        return {}
    columns = range(sheet.start[1], MAX_COLUMNS)
    rows = enumerate(sheet.iter_rows(preserve_errors=True))
    return {n: dict(zip(columns, row, strict=False)) for n, row in rows if n in grid}


def _rows(values: dict[int, dict[int, object]], grid: styles.Grid) -> Iterator[Line]:
    merged: dict[int, tuple[int, str]] = {}  # by column: the first row below it, and its text
    size = 0
    for number, row in sorted(grid.items()):
        texts = {i: _text(values.get(number, {}).get(i), style) for i, style in row.items()}
        if not (texts := {i: text for i, text in texts.items() if text}):
            continue
        for i, (end, text) in merged.items():
            if number < end and text:
                texts[i] = Merged(text) if type(text) is str else text
        merged |= {i: (number + s.height, texts.get(i, "")) for i, s in row.items() if s.height > 1}
        check_size(size := size + sum(map(len, texts.values())))
        yield number + 1, [texts.get(i, "") for i in range(max(texts) + 1)]


def _text(value: object, style: styles.Style) -> str:
    if style.text is not None:
        return style.text
    if isinstance(value, CellError):
        return cells.spreadsheet_error(value.value)
    if isinstance(value, datetime.date) and style.shows_year:
        return cells.dated(datetime.date(value.year, value.month, value.day), style.epoch)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return cells.made_a_date()
    # A format may show 44 as 44 BC, and that is what its author means.
    return tidy(f"{tidy(value)} {style.words}" if style.words else value)


def put(sheet: Any, rows: Iterable[Sequence[object]]) -> None:
    """Fill openpyxl's sheet with rows in which no text is a formula."""
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column, None if value == "" else value)
            if value and isinstance(value, str):
                cell.data_type = "s"
                cell.quotePrefix = value[0] in "=+-@"  # so that it stays text when it is edited


def packed(book: Any) -> bytes:
    """openpyxl's workbook as a file."""
    book.save(data := io.BytesIO())
    return data.getvalue()
