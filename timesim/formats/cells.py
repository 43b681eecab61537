"""A table's cells as tidy text, wherever they come from."""

import datetime
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from timesim.errors import InputError
from timesim.language import say

MAX_TABLE_BYTES = 2 * 2**20  # so that a saved game with two tables can be opened again
MAX_ROWS = 20_000
MAX_COLUMNS = 100  # those further right are not read

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\u200e\u200f\u2060\ufeff"
    r"\ud800-\udfff\ufffe\uffff]"
)
_FULL_WIDTH = {0xFEE0 + code: code for code in range(ord("!"), ord("~") + 1)}
_ERROR = re.compile(r"#(?:N/?[AVD]|[A-ZÜ/0.]{3,12}[!?]|#{2,})|Err:\d{3}|Fehler:\s?\d{3}")
#: From when spreadsheets count their days, unless a file says otherwise.
EPOCH = datetime.date(1899, 12, 30)
_TYPED_YEARS = range(-800, 2101)

Line = tuple[int, list[str]]  # a row's number as a spreadsheet counts, and its cells


class Dated(str):
    """A cell that the spreadsheet holds as a date, written like 1989-11-09."""


class Merged(str):
    """A cell that is merged with the one above it, and shows that one's text."""


class Faulty(str):
    """A cell whose value is lost. Its text is the cause."""


class DateOrYear(Faulty):
    """A date around 1900, which is also what a year becomes in a cell that is meant for dates."""

    year: int  # if it is a date
    number: int  # if it is a year


def dated(date: datetime.date, epoch: datetime.date) -> str:
    """A date's cell, in a spreadsheet that counts its days from `epoch`."""
    if (number := (date - epoch).days) not in _TYPED_YEARS:
        return Dated(date.isoformat())
    cell = DateOrYear(made_a_date())
    cell.year, cell.number = date.year, number
    return cell


def made_a_date() -> Faulty:
    return Faulty(
        say("was made a date or a time by the spreadsheet. Format it as text and type it again.")
    )


def no_result() -> Faulty:
    return Faulty(say("is a formula without a result. Open the file in a spreadsheet and save it."))


def spreadsheet_error(text: str) -> Faulty:
    return Faulty(say("holds the spreadsheet error {error}.", error=text[:20]))


@dataclass(frozen=True)
class Sheet:
    """One way to read a source: a workbook's sheet, or text with one of the separators."""

    #: The rows that are not empty.
    rows: Iterator[Line]
    name: str = ""
    separator: str = ""


def check_size(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise InputError(
            say("holds more than the limit of {n} MB of text.", n=MAX_TABLE_BYTES // 2**20)
        )


def tidy(value: object) -> str:
    if isinstance(value, Dated | Merged | Faulty):
        return value
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    elif isinstance(value, float):
        value = None if value != value else f"{value:.15g}"  # as a spreadsheet rounds
    text = "" if value is None else str(value)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    text = " ".join(text.split())
    if text.startswith(("#", "Err:", "Fehler:")) and _ERROR.fullmatch(text):
        return spreadsheet_error(text)
    return text


def narrow(text: str) -> str:
    """Full-width signs and odd spaces as plain ones. A footnote's ² does not become a digit."""
    return " ".join(text.translate(_FULL_WIDTH).split())


def numbered(rows: Iterable[Iterable[object]]) -> Iterator[Line]:
    for number, row in enumerate(rows, 1):
        if any(cells := [tidy(value) for value in row]):
            yield number, cells
