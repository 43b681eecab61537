"""Workbooks for a teacher: an empty one to fill in, and a completed deck."""

from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation

from timesim.formats.delimited import csv_line
from timesim.formats.workbooks import packed, put
from timesim.games.trekking.decks import content
from timesim.games.trekking.decks.columns import MAX_DAYS
from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.terms import MAX_HOURS
from timesim.language import say, spoken

_ROWS = 250  # that are ruled; more may follow
#: The reader knows these headers, so they are data and stay out of the catalogues.
_HEADERS = {
    "en": ("Title", "Year", "Note", "Day", "Hours", "Rewards"),
    "de": ("Titel", "Jahr", "Notiz", "Tag", "Stunden", "Belohnungen"),
    "it": ("Titolo", "Anno", "Nota", "Giorno", "Ore", "Ricompense"),
}
_INK, _MUTED, _PALE = "1F4E5F", "6B7780", "F1F3F4"
_LEFT = Alignment(horizontal="left")
_LINE = Side("thin", "D5DADD")
_RULED = Border(left=_LINE, right=_LINE, top=_LINE, bottom=_LINE)


def template(file_name: str) -> bytes:
    """An empty table with a sheet of help, in the spoken language."""
    header, book = _HEADERS[spoken()], Workbook()
    sheet = book.worksheets[0]
    sheet.title = say("Events")
    lead = say("One event a row. Title and year are enough; Timesim fills in the grey columns.")
    put(sheet, [[say("Our trek through history")], [lead], header])
    sheet["A1"].font, sheet["A2"].font = _font(_INK, True, 16), _font(_MUTED)
    sheet.row_dimensions[1].height, sheet.row_dimensions[2].height = 30, 24
    sheet["A2"].alignment = Alignment(vertical="top")
    _lay_out(sheet, 3, (44, 16, 36, 9, 10, 26), optional=3)
    sheet.sheet_view.showGridLines = False
    for row in sheet.iter_rows(min_row=4, max_row=3 + _ROWS, max_col=6):
        for column, cell in enumerate(row, 1):
            cell.border = _RULED
            cell.alignment = _LEFT
            if column in (1, 3, 6):
                cell.number_format = "@"  # text, so that 9/11 is not made a date
            if column > 3:
                cell.fill = PatternFill("solid", _PALE)
    for letter, most in (("D", MAX_DAYS), ("E", MAX_HOURS)):
        check = DataValidation("whole", "1", str(most), operator="between", showErrorMessage=True)
        check.add(f"{letter}4:{letter}{3 + _ROWS}")
        sheet.add_data_validation(check)

    guide = book.create_sheet(say("Help"))
    rows = [
        *zip(header, _help(), strict=True),
        ("", ""),
        ("", say("Twenty events are enough, since they are repeated to fill the days.")),
        (say("To check the file:"), f'timesim deck check "{file_name}"'),
        (say("To play it:"), f'timesim serve "{file_name}"'),
        ("Python:", f'timesim.new("trekking", cards_file="{file_name}")'),
    ]
    put(guide, rows)
    _set_up(guide, (18, 100))
    guide.sheet_view.showGridLines = False
    for number, (label, text) in enumerate(guide.iter_rows(), 1):
        label.font = _font(_INK, True)
        label.alignment = text.alignment = Alignment(vertical="center", wrap_text=True)
        guide.row_dimensions[number].height = 32
    return packed(book)


def _help() -> list[str]:
    return [
        say("What the card says: Land on the Moon with Apollo 11"),
        say("One year: 1969, 44 BCE, -44 or c. 2560 BC. For a period, choose one of its years."),
        say("A sentence about the event, if you like."),
        say("The day of the game on which the card turns up: 1, 2 or 3."),
        say("What the card costs, usually 1 to 5. If you give hours, give the rewards too."),
        say(
            "Any of person, event, innovation, progress, wild, crystal. "
            "One for each hour after the first is fair."
        ),
    ]


def completed(cards: list[Card]) -> bytes:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Cards"
    header = content.card_headings(cards)
    put(sheet, [header, *map(content.card_cells, cards)])
    _lay_out(sheet, 1, (30, 7, 9, 46, 8, 32, 14, 60), optional=len(header))
    return packed(book)


def as_csv(cards: list[Card]) -> bytes:
    rows = content.card_headings(cards), *map(content.card_cells, cards)
    # Without the byte-order mark, Excel takes UTF-8 for something else.
    return "".join(map(csv_line, rows)).encode("utf-8-sig")


def _font(colour: str, bold: bool = False, size: int = 11) -> Font:
    return Font("Calibri", size, bold, color=colour)


def _lay_out(sheet: Any, header_row: int, widths: tuple[int, ...], optional: int) -> None:
    """`optional` is the first column with a grey header, from 0."""
    _set_up(sheet, widths)
    for i, cell in enumerate(sheet[header_row]):
        cell.font = _font("FFFFFF", True)
        cell.fill = PatternFill("solid", _INK if i < optional else _MUTED)
        cell.alignment = Alignment(vertical="center")
    sheet.row_dimensions[header_row].height = 22
    sheet.freeze_panes = f"A{header_row + 1}"
    sheet.print_title_rows = f"{header_row}:{header_row}"


def _set_up(sheet: Any, widths: tuple[int, ...]) -> None:
    for letter, width in zip("ABCDEFGH", widths, strict=False):
        sheet.column_dimensions[letter].width = width
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
