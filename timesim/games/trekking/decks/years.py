"""The one year that a cell names, as people write it in English, German and Italian."""

import re
from contextlib import suppress
from decimal import Decimal

from timesim.errors import shown
from timesim.formats.cells import narrow
from timesim.formats.numbers import whole_number, within
from timesim.games.trekking.decks import dates
from timesim.games.trekking.decks.dates import PART
from timesim.games.trekking.terms import MAX_YEAR
from timesim.language import say

#: Negative before the common era, and whether it is approximate.
Year = tuple[int, bool]

#: What "years ago" counts from. It is fixed, so that a table keeps giving the same cards.
_NOW, _RADIOCARBON_NOW = 2000, 1950
_DEEP_TIME = 100_000  # years ago, from where on two thousand more or less are false precision

# These match text without its spaces and full stops.
_BEFORE = "bce?|beforechrist|v(?:or)?chr(?:istus)?|v[ud]z|vc|ac|ae[vc]|pev|avanticristo"
_AFTER = "ce|ad|n(?:ach)?chr(?:istus)?|n?uz|ndz|nc|dc|e[vc]|dopocristo"
_ABOUT = (
    "ca?|circa|about|approx|approximately|around|um|etwa|gegen|rund|ungefähr|verso(?:il)?"
    "|intornoal|~|≈"
)
_YEAR = re.compile(
    rf"(?:in|imjahre?|nel|anno|on|am|il)?(?P<about>{_ABOUT})?(?P<prefix>ad|b?ce|bc)?"
    rf"(?P<about_too>ca?)?#,?\(?(?:(?P<before>{_BEFORE})|(?P<after>{_AFTER}))?\)?,?"
    r"\(?(?P<or_so>ca?|circa|approx|\?)?\)?"
)
_SIZES = {
    10**3: "thousand|tausend|tsd|mila|k",
    10**6: "million(?:s|en)?|milion[ei]|mio|mill?|mln|m",
    10**9: "billions?|milliarden?|miliard[oi]|mrd|mld|bn|b|g",
}
_SIZE = re.compile(rf"^ ?(?:{'|'.join(_SIZES.values())})(?![^\W\d])")
_LONG_AGO = re.compile(
    rf"(?:{_ABOUT})?(?P<vor>vor)?(?:{_ABOUT})?#(?P<size>{'|'.join(_SIZES.values())})?"
    r"(?:of|di)?(?P<years>years?|yrs|yr(?=ago|b)|jahren?|anni)?"
    r"(?:(?P<ago>ago|fa|ya|(?<=[kmgb])(?:a|yr?))|(?P<bp>a?(?:cal)?bp|beforepresent|vorheute)"
    rf"|(?P<before>{_BEFORE}))?(?:ca|circa|\?)?"
)
#: How the words for an era begin, with their spaces and full stops.
_ERA_WORD = (
    r"b\.? ?c\.?e?|a\.? ?[cde]|c\.? ?e|d\.? ?c|[vn]\.? ?(?:chr|c|[ud]\.? ?z)|u\.? ?z"
    r"|(?:[ap]\.? ?)?e\.? ?[vc]|before|vor|nach|avanti|dopo"
)
_DIGITS = re.compile(r"(?:[-+] ?)?\d(?:[\d.,'’ ]*\d)?(?:e\+?\d\d?)?")
#: Wikipedia's footnotes, and the stars of Markdown or of a remark.
_FOOTNOTE = re.compile(r"(?<=.)\[(?:\^?\d{1,3}|[a-z]|(?:note?a?|nb|anm\.?|cit)[^\[\]]*)\]|\*+|:$")
_UNTIL = re.compile(
    r" ?(?:[-/&;]|, |\b(?:to|until|and|or|bis(?: zum)?|und|oder|al?|e|o)\b(?!\.)) ?"
)
_FROM = re.compile(
    r"(?:(from|since|ab|seit|von|vom|dall?|a partire dal)|between|zwischen|[tf]ra)\b['’ ]?"
)
_DECADE = re.compile(r"(?<!\d)(\d{2,3}0)(?:['’]?s|er)\b|\banni (\d{3}0)")
_CENTURY = re.compile(
    r"\b(\d\d?|[ivx]{1,5})(?:st|nd|rd|th|\.|°|º)?[ -]?"
    r"(?:(centur\w*|cent\b|jahrh\w*|jh\w*|sec(?:ol[oi])?\b)|millenni\w*|jahrt\w*|jts?d?\b)\.?"
)
_SPAN = re.compile(
    r"\d.*(?:[-/]|\b(?:to|bis|al?)\b) ?\d|centur|millenni|jahrh|jahrt|\bjh|\bsec|\d0'?(?:s|er)\b"
)


class Span(ValueError):
    """A cell that names several years. `first` is the earliest, if that can be told."""

    def __init__(self, text: str, first: Year | None) -> None:
        cause = say("{text} is a span of years. Choose one, like 1914 or c. 450.", text=shown(text))
        super().__init__(cause)
        self.first = first


class NoCentury(ValueError):
    """A date such as 01/10/55."""


class _Unread(ValueError):
    """Text that has not the shape of one year."""


def era(text: str) -> int:
    """-1 if the text is just a word for BCE, 1 for CE, and otherwise 0."""
    word = re.sub(r"[\s.()\[\]]", "", text[:40].lower())
    return -1 if re.fullmatch(_BEFORE, word) else 1 if re.fullmatch(_AFTER, word) else 0


def unit(heading: str) -> str:
    """What a heading such as 'Age (Mya)' makes of its numbers, '# mya', or else ""."""
    words = re.findall(r"[^\W\d]+", heading[:100].lower())
    if any(len(word) == 1 for word in words):  # Date (d/m/y)
        return ""
    for start in range(len(words)):
        rest = " ".join(word for word in words[start:] if word != "vor")
        text = f"vor # {rest}" if "vor" in words else f"# {rest}"
        match = _LONG_AGO.fullmatch(text.replace(" ", ""))
        if match and (match["ago"] or match["bp"] or match["size"] or "vor # jahren" in text):
            return text
    return ""


def year(text: str, stated_era: int = 0, among_months: bool = False) -> Year:
    """The year of a cell, or a ValueError with the cause.

    `stated_era` is what another cell says about it, as `era` tells. `among_months` is whether its
    column holds dates like 1962-02.
    """
    if len(text) > 100:
        raise _not_one_year(text)
    if re.fullmatch(r"-?[0-9]{1,9}", text) and not stated_era:
        return int(text), False
    if re.fullmatch(r"\d\d?/\d\d?", text):  # a day and a month, or a month and half a year
        raise _not_one_year(text)
    plain = _FOOTNOTE.sub("", narrow(text).lower().replace(PART, "!").replace("#", "!")).strip()
    # A dash between bare numbers is a span's, even in 1905–06.
    dashed = re.fullmatch(r"\d{4}[–—]\d\d?", plain)
    plain = re.sub("[−–—‐‑]", "-", plain)  # noqa: RUF001
    plain = plain if dashed else dates.marked(plain, _ERA_WORD, among_months)
    start = _FROM.match(plain)
    plain = plain[start.end() :] if start else plain
    try:
        found = _one(plain, stated_era, text)
    except _Unread:
        return _of_several(plain, stated_era, text)
    if start and PART not in plain:
        raise Span(text, found)
    return found


def _not_one_year(text: str) -> _Unread:
    cause = say("{text} is not one year.", text=shown(text)) if text else say("is empty.")
    return _Unread(f"{cause} {say('Write it like 1492, -44 or 44 BCE.')}")


def _one(plain: str, stated_era: int, text: str) -> Year:
    """The year of `plain`, which is all or a part of the cell's `text`."""
    is_date = PART in plain
    # Between parts, and before a space, a hyphen is no minus: May - June - 1940.
    plain = re.sub(rf"{PART}(?: ?{_UNTIL.pattern}(?={PART}))", "", plain)
    plain = re.sub(rf"[ ,(/-]*{PART}\W*$|{PART} ?(?:- |['’])?", " ", plain).strip()
    if not (digits := _DIGITS.search(plain)):
        raise _not_one_year(text)
    rest = plain.replace(digits[0], "#", 1)
    shape = re.sub(r"[\s.]", "", rest)
    if re.search(r"^\W*\.#", rest):
        raise _not_one_year(text)
    if not (match := _YEAR.fullmatch(shape)):
        return _long_ago(digits[0], shape, stated_era, text), True
    number = whole_number(digits[0], -MAX_YEAR, MAX_YEAR, thousands=True)
    eras = {era(match[part] or "") for part in ("prefix", "before", "after")} - {0}
    if is_date and re.fullmatch(r"\d\d?", digits[0]) and not (eras or stated_era):
        raise NoCentury(
            say(
                "{text} has only two digits for its year, so its century is unknown. "
                "Write the year in full, like 1955, or with its era, like AD 79.",
                text=shown(text),
            )
        )
    # Beside a minus, BCE in the same cell may be a double negative; in another it is a label.
    if len({*eras, stated_era} - {0}) > 1 or (number < 0 and (eras or stated_era > 0)):
        raise ValueError(say("{text} is ambiguous. Write it like -44 or 44 BCE.", text=shown(text)))
    approximate = any(match[part] for part in ("about", "about_too", "or_so"))
    return -abs(number) if -1 in (*eras, stated_era) else number, approximate


def _long_ago(digits: str, shape: str, stated_era: int, text: str) -> int:
    """2.5 million BC, 12 kya or 11,700 BP, whose `shape` has # for its `digits`."""
    if not (match := _LONG_AGO.fullmatch(shape)):
        raise _not_one_year(text)
    size = next((n for n, words in _SIZES.items() if re.fullmatch(words, match["size"] or "")), 1)
    # Alone, 'vor 1500' is before 1500.
    counted = size > 1 or match["years"] or match["ago"] == "ya"
    ago = match["bp"] or (counted and (match["ago"] or match["vor"]))
    before = match["before"] or (size > 1 and (stated_era < 0 or digits[0] == "-"))
    if (
        not (ago or before)
        or (match["vor"] and not counted)
        or (digits[0] == "-" and match["before"])
    ):
        raise _not_one_year(text)
    number = _amount(digits.lstrip("+- "), size, text)
    if ago and not match["before"] and number < _DEEP_TIME:
        if number < 1000 and not match["bp"]:  # the year of writing would matter
            raise _not_one_year(text)
        number -= _RADIOCARBON_NOW if match["bp"] else _NOW
    return within(-number, -MAX_YEAR, MAX_YEAR, text)


def _amount(digits: str, size: int, text: str) -> int:
    if size == 1 or not re.fullmatch(r"\d+[.,]\d+", digits):
        return whole_number(digits, 0, 10**15, thousands=True) * size
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        raise ValueError(
            say(
                "{text} is ambiguous: its mark may be for decimals or for thousands.",
                text=shown(text),
            )
        )
    return round(Decimal(digits.replace(",", ".")) * size)


def _of_several(plain: str, stated_era: int, text: str) -> Year:
    """The year that both ends of a period share. Otherwise this raises why there is none."""
    if period := _period(plain, stated_era):
        raise Span(text, period)
    digit = re.search(r"\d", plain)
    until = _UNTIL.search(plain, digit.end()) if digit else None
    if until and (end := plain[until.end() :]):
        start, first, last = plain[: until.start()], None, None
        # The end's era or unit holds for the start too: 58–50 BC.
        shared = re.sub(r".*\d", "", end) if re.search(r"\d", end) else ""
        has_its_own = re.search(rf"{_ERA_WORD}|\d ?[^\W\d]", start)
        unsized = f"{start} {_SIZE.sub('', shared)}"  # 201M–145M BCE
        for words in (f"{start} {shared}", *[unsized, start] * bool(has_its_own)):
            with suppress(_Unread):
                first = first or _one(words, stated_era, text)
        with suppress(ValueError):
            last = _one(end, stated_era, text)
        if first and last and first[0] == last[0]:
            return first
        if first and re.search(r"\d|^\?|present|today|now|ongoing|heute|oggi", end):
            # Ages are also written with the smaller number first: 2–3 million years ago.
            raise Span(text, last if last and last[0] < first[0] <= -_DEEP_TIME else first)
    raise Span(text, None) if _SPAN.search(plain) else _not_one_year(text)


def _period(plain: str, stated_era: int) -> Year | None:
    """The first year of a decade, a century or a millennium."""
    if not (match := _DECADE.search(plain) or _CENTURY.search(plain)):
        return None
    if re.search(r"\d|\b[ivx]+\b", plain[: match.start()]):  # the end of a longer span
        return None
    word = re.search(rf"(?<![^\W\d])(?:{_ERA_WORD}).*", plain[match.end() :])
    before = stated_era < 0 or bool(word and era(_UNTIL.split(word[0])[0]) < 0)
    if match.re is _DECADE:
        start = int(match[1] or match[2])
        return -start - 9 if before else start, True
    number, length = _ordinal(match[1]), 100 if match[2] else 1000
    return -number * length if before else (number - 1) * length + 1, True


def _ordinal(text: str) -> int:
    if text.isdecimal():
        return int(text)
    values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in text]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
