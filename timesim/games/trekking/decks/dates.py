"""What a date says besides its year: days, months, seasons and times, in our three languages.

Date libraries guess a missing century or year and know no BCE, so only Babel's names are used.
"""

import re
from functools import cache

from timesim.language import LANGUAGES

#: Stands where a part of a year was named.
PART = "§"

_TIME = re.compile(
    r"(?:(?<=\d)t|,? (?:at |um |alle |ore )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:uhr|z|utc|mes?z|[a-z]{1,3}t)\b)?(?: ?[+-]\d\d(?::?\d\d){0,2}(?!\d))?"
)
#: As Italian programs write a time after a date.
_DOTTED_TIME = re.compile(r"(?<=\d{4}) \d\d?\.\d\d(?:\.\d\d)?$")
_DAY = r"[0-3]?\d(?!\d)(?:\.|st|nd|rd|th|º|°)?"
_DAYS = rf"{_DAY}(?: ?(?:[-/&]|to|and|bis(?: zum)?|und|al?|e) ?{_DAY})*"
_YEAR_FIRST = re.compile(r"(?<![\d.,])(\d{3,6}|(?<=^-)\d\d?)([-/.]) ?[01]?\d\2 ?[0-3]?\d(?!\d)")
_YEAR_LAST = re.compile(
    r"(?<![\d.,])(?:[0-3]?\d(?:\.|[./][0-3]?\d\.?)? ?(?:-|bis|al) ?|[0-3]?\d\./)?"
    r"[0-3]?\d([./-]) ?[0-3]?\d\1 ?(?=['’]?\d{1,4}(?![\d,]|\.\d))"
)
_MONTH_YEAR = re.compile(r"(?<![\d.,/])(?:0[1-9]|1[0-2]|[1-9](?=[./]))[./-](?=[12]\d{3}(?:$| ?-))")
_YEAR_MONTH = re.compile(r"(-?\d{4})([-/])(0?[1-9]|1[0-2])")
_OTHER_MONTHS = "mrz|maerz|sett|febr"
_SEASONS = (
    "spring|summer|autumn|fall|winter|early|mid|middle|late|beginning|end|christmas|easter"
    "|frühling|frühjahr|(?:früh|spät|hoch)?(?:sommer|herbst)|anfang|mitte|ende|weihnachten|ostern"
    "|primavera|estate|autunno|inverno|inizio|inizi|metà|fine|natale|pasqua|q[1-4]"
)
_SMALL_WORDS = "the|of|on|in|am|im|de[mnrs]|il|di|d|l|nell?a?|dell?a?|all?a?"
_CALENDAR_STYLE = re.compile(r"\(?\b(?:[on]\. ?s\.|(?:jul|greg)\.(?=\)))\)?")
#: This is not the Italian August.
_AGO = re.compile(r"(?:years?|yrs?|illion|\d ?[kmb]) ago|\d{3} ago$")


def _word(choices: str) -> str:
    return rf"(?<![^\W\d])(?:{choices})(?![^\W\d])\.?"


@cache
def _names(of_months: bool) -> str:
    from babel.dates import get_day_names, get_month_names

    get = get_month_names if of_months else get_day_names
    names = {
        name.lower().rstrip(".")
        for locale in (*LANGUAGES, "de_AT")
        for name in (
            *get("wide", locale=locale).values(),
            *get("abbreviated", locale=locale).values(),
        )
    }
    return _word("|".join(sorted(names)) + f"|{_OTHER_MONTHS}" * of_months)


@cache
def _named_parts(era: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    month, small = _names(True), rf"(?:{_word(_SMALL_WORDS)}['’ ]?)*"
    dated = (
        rf"(?<![\d.,]){_DAYS} ?[/-]? ?(?:of )?{month}"
        rf"|{month}(?:[ /-]?(?:the )?{_DAYS}(?! ?{_word(era)}))?"
    )
    # A hyphen right after it joins, as in 20-Jul-1969, and is no minus.
    part = rf"{small}(?:{dated}|{_word(_SEASONS)})(?:[-/](?=['’]?\d))?,? ?{small}"
    return re.compile(rf"{_names(False)},? (?=.*\d.*\D\d)"), re.compile(part)


def is_weekday(text: str) -> bool:
    return bool(re.fullmatch(_names(False), text[:20].lower()))


def names_month(text: str) -> bool:
    return bool(re.search(_names(True), text[:100].lower()))


def shows_month(text: str) -> bool:
    """Whether this is a year and its month beyond doubt: 1962-02, but not 1910-12."""
    match = _YEAR_MONTH.fullmatch(text[:20])
    return not _may_be_span(match) if match else bool(_YEAR_FIRST.match(text[:20]))


def _may_be_span(match: re.Match[str]) -> bool:
    return match[3] > match[1][-len(match[3]) :]


def marked(text: str, era: str, among_months: bool) -> str:
    """Lower-case text with `PART` for all that names a part of a year: '§ 1863'.

    `era` matches the words for one, since March 30 AD has no day. 1910-12 is December only
    `among_months`, and otherwise a span.
    """
    if (match := _YEAR_MONTH.fullmatch(text)) and (
        among_months or not _may_be_span(match) or (match[2], match[3][0]) == ("-", "0")
    ):
        return match[1]
    if _AGO.search(text):
        return text
    text = _CALENDAR_STYLE.sub("", _TIME.sub("", _DOTTED_TIME.sub("", text)))
    text = _YEAR_FIRST.sub(r"\1", text)
    if re.search(r"[^\W\d]{2}|q\d", re.sub(_word(era), "", text)):
        weekday, part = _named_parts(era)
        text = weekday.sub(lambda name: name[0] * names_month(name[0]), text)
        text = part.sub(f"{PART} ", text)
    return _MONTH_YEAR.sub(f"{PART} ", _YEAR_LAST.sub(f"{PART} ", text)).strip()
