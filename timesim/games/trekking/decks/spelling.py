"""Years and rewards as people write them in English, German and Italian."""

import re

from timesim.errors import shown, suggest
from timesim.formats import sheets
from timesim.formats.cells import narrow
from timesim.games.trekking.terms import MAX_YEAR, REWARDS

MAX_REWARDS = 20

REWARD_ALIASES = {
    "person": ("people", "persons", "personen", "persona", "persone"),
    "event": ("events", "ereignis", "ereignisse", "evento", "eventi"),
    "innovation": ("innovations", "innovationen", "innovazione", "innovazioni"),
    "progress": ("fortschritt", "fortschritte", "progresso", "progressi"),
    "wild": ("wilds", "wildcard", "joker", "jokers", "jolly"),
    "crystal": (
        *("crystals", "kristall", "kristalle", "zeitkristall", "zeitkristalle"),
        *("cristallo", "cristalli"),
    ),
}
_REWARD_WORDS = {word: name for name, words in REWARD_ALIASES.items() for word in (name, *words)}
_NOTHING = re.compile(r"[-–—/0]*|none|nothing|no rewards?|keine?|nichts|nessun[ao]|niente")
_BETWEEN = re.compile(r"[,;/|+&•·]|\s[-–—]\s|\b(?:and|plus|und|ed?)\b")
_FILLERS = {"x", "token", "tokens", "plättchen", "gettone", "gettoni", "time", "zeit"}
_COUNTS = {
    word: number
    for number, words in enumerate(
        ("a an one ein eine einen un uno una", "two zwei due", "three drei tre"), 1
    )
    for word in words.split()
}

# These match text without its spaces and full stops.
_BEFORE = "bce?|beforechrist|v(?:or)?chr(?:istus)?|v[ud]z|vc|ac|ae[vc]|pev|avanticristo"
_AFTER = "ce|ad|n(?:ach)?chr(?:istus)?|n?uz|ndz|nc|dc|e[vc]|dopocristo"
_ABOUT = "ca?|circa|about|approx|around|um|etwa|gegen|ungefähr|verso(?:il)?|intornoal|~|≈"
_YEAR = re.compile(
    rf"(?:in|imjahre?|nel|anno)?(?P<about>{_ABOUT})?(?P<prefix>ad|b?ce|bc)?(?P<about_too>ca?)?"
    rf"#,?\(?(?:(?P<before>{_BEFORE})|(?P<after>{_AFTER}))?\)?,?\(?(?P<or_so>ca?|circa|approx|\?)?\)?"
)
_DIGITS = re.compile(r"(?:[-+−–—‐] ?)?\d(?:[\d.,'’ ]*\d)?(?:e\+?\d\d?)?")  # noqa: RUF001
_MONTH = (
    r"(?:jan(?:uary?)?|jänner|gen(?:naio)?|feb(?:ruary?|braio)?|mar(?:ch|zo)?|mär(?:z)?|apr(?:ile?)?"
    r"|ma[iy]|mag(?:gio)?|jun[ei]?|giu(?:gno)?|jul[iy]?|lug(?:lio)?|aug(?:ust)?|ago(?:sto)?"
    r"|sep(?:t|tember)?|set(?:tembre)?|o[ck]t(?:ober)?|ott(?:obre)?|nov(?:ember|embre)?"
    r"|de[cz](?:ember)?|dic(?:embre)?)\.?"
)
_DAY = r"[0-3]?\d(?:\.|st|nd|rd|th|º|°)?"
#: A date's day and month. A year of two digits needs its era, or it could be any century's.
_DATE = re.compile(
    rf"^(?:(?:{_DAY} ?(?:of )?{_MONTH}|{_MONTH}(?: {_DAY})?),? |[0-3]?\d([./-]) ?[0-3]?\d\1 ?)"
    r"(?=\d{3,4}(?!\d)|\d\d? ?[a-z])"
    r"|(?<=^\d{4})-[01]\d-[0-3]\d(?:[ t]\d\d:\d\d(?::\d\d)?)?$"
)
_SPAN = re.compile(
    r"\d.*(?:[-−–—/]|\b(?:to|bis|al?)\b) ?\d|centur|millenni|jahrh|jahrt|\bjh|\bsec|\d0'?(?:s|er)\b"
)


def era(text: str) -> int:
    """-1 if the text is just a word for BCE, 1 for CE, and otherwise 0."""
    word = re.sub(r"[\s.()\[\]]", "", text[:40].lower())
    return -1 if re.fullmatch(_BEFORE, word) else 1 if re.fullmatch(_AFTER, word) else 0


def year(text: str, stated_era: int = 0) -> tuple[int, bool]:
    """The year, negative before the common era, and whether it is marked as approximate.

    `stated_era` is what another cell says about it, as `era` tells.
    """
    plain = _DATE.sub("", narrow(text[:101]).lower())
    digits = _DIGITS.search(plain)
    rest = plain.replace("#", "!").replace(digits[0], "#", 1) if digits else ""
    match = _YEAR.fullmatch(re.sub(r"[\s.]", "", rest))
    if not (digits and match) or len(text) > 100 or re.search(r"^\W*\.#", rest):
        if _SPAN.search(plain):
            raise ValueError(f"{shown(text)} is a span of years. Choose one, like 1914 or c. 450.")
        cause = f"{shown(text)} is not one year." if text else "is empty."
        raise ValueError(f"{cause} Write it like 1492, -44 or 44 BCE.")
    number = sheets.whole_number(digits[0], -MAX_YEAR, MAX_YEAR, thousands=True)
    eras = {era(match[part] or "") for part in ("prefix", "before", "after")} - {0}
    # Beside a minus, BCE in the same cell may be a double negative; in another it is a label.
    if len({*eras, stated_era} - {0}) > 1 or (number < 0 and (eras or stated_era > 0)):
        raise ValueError(f"{shown(text)} is ambiguous. Write it like -44 or 44 BCE.")
    approximate = any(match[part] for part in ("about", "about_too", "or_so"))
    return -abs(number) if -1 in (*eras, stated_era) else number, approximate


def reward(word: str) -> str | None:
    return _REWARD_WORDS.get(word.casefold())


def rewards(text: str) -> tuple[str, ...]:
    """A list such as 'person wild', 'Person, Event', '2 crystals' or 'event x2'."""
    too_many = ValueError(f"lists more than {MAX_REWARDS} rewards.")
    if len(text) > 1000:
        raise too_many
    plain = narrow(text).lower()
    if _NOTHING.fullmatch(plain):
        return ()
    if re.search(r"\d[.,/]\d|(?<!\w)[-−–]\d", plain):
        raise ValueError(f"{shown(text)} must count its rewards in whole numbers, like 2 crystals.")
    found = [name for part in _BETWEEN.split(plain) for name in _listed(part, text)]
    if len(found) > MAX_REWARDS:
        raise too_many
    return tuple(found)


def _listed(part: str, text: str) -> list[str]:
    # A number follows its reward in 'event x2', 'event (2)', 'event: 2' and a lone 'event 2'.
    part = re.sub(
        r"^\W*([^\W\d]{2,20})\s*x?\s*(\d+)\W*$",
        r"\2 \1",
        re.sub(r"x(?= ?\d)|(?<=\d)x", " x ", part),
    )
    part = re.sub(r"([^\W\d]{2,20})\s*(?:(?:\bx|[×*:=])\s*(\d+)|\((\d+)\))", r" \2\3 \1", part)
    found: list[str] = []
    times, unnamed = None, any(map(str.isalpha, part))
    for word in re.findall(r"\d+|[^\W\d]+|[^\w\s.×*\[\]{}'\"’()–—-]", part):
        if times is None and (word.isdecimal() or word in _COUNTS):
            times = _COUNTS.get(word) or int(word)
        elif name := reward(word):
            found += [name] * min(1 if times is None else times, MAX_REWARDS + 1)
            times, unnamed = None, False
        elif word not in _FILLERS:
            raise ValueError(f"{shown(word)} is no reward. {suggest(word, REWARDS)}")
    if times is not None or unnamed:
        raise ValueError(f"{shown(text)} does not say which reward. Write it like 2 crystals.")
    return found


def yes_or_no(text: str) -> bool:
    word = text.casefold()
    if word in ("yes", "y", "x", "true", "1", "1.0", "ja", "j", "wahr", "sì", "si", "vero", "✓"):
        return True
    if word in ("", "no", "n", "false", "0", "0.0", "nein", "falsch", "falso", "-"):
        return False
    raise ValueError(f"must be yes or empty, not {shown(text)}.")
