"""Whole numbers as spreadsheets write them."""

import re
from decimal import Decimal

from timesim.errors import shown
from timesim.formats.cells import narrow
from timesim.language import numeral, say

_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?:(?P<grouped>[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}(?:(?P=mark)\d{3}){0,3})"
    r"(?:(?!(?P=mark))[.,]0+)?|(?P<plain>\d{1,15})(?:[.,]0+)?)"
)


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
    if not text:
        raise ValueError(say("is empty."))
    if not (match := _NUMBER.fullmatch(plain)):
        raise ValueError(say("{text} is not a whole number.", text=shown(text)))
    number = int(match["sign"] + re.sub(r"\D", "", match["grouped"] or match["plain"]))
    within(number, low, high, text)
    if not thousands and re.fullmatch(r"[+-]?[1-9]\d*[.,]000", plain) and match["grouped"]:
        either = {"small": number // 1000, "large": number}
        raise ValueError(
            say("{text} is ambiguous. Write {small} or {large}.", text=shown(text), **either)
        )
    return number


def within(number: int, low: int, high: int, text: str) -> int:
    """The number that was read from `text`, if it keeps to the limits."""
    if not low <= number <= high:
        limits = {"low": numeral(low), "high": numeral(high)}
        raise ValueError(
            say("must be from {low} to {high}, not {text}.", text=shown(text), **limits)
        )
    return number
