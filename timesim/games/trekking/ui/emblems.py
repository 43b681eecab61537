"""The picture on a card: a theme in front of a region's landscape.

Our own cards are listed. Any other gets them from the words of its title and its note.
"""

import csv
import re
import tomllib
import unicodedata
import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.terms import ANCESTOR

_DATA = Path(__file__).parents[1] / "data"
#: For a card whose words tell nothing. These say no more than "history".
_ANY_THEME, _ANYWHERE = ("scroll", "compass", "banner"), "world"


class Emblem(NamedTuple):
    theme: str
    region: str


def plain_words(text: str) -> str:
    """In lower case and without accents, for searching."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


@lru_cache(maxsize=8192)
def emblem(card: Card) -> Emblem:
    if card.id == ANCESTOR:
        return Emblem("hourglass", "sky")
    if own := _own().get(card.title):
        return own
    texts = plain_words(card.title), plain_words(card.note)
    neutral = _ANY_THEME[zlib.crc32(texts[0].encode(errors="replace")) % len(_ANY_THEME)]
    return Emblem(_named("themes", texts) or neutral, _named("regions", texts) or _ANYWHERE)


def _named(table: str, texts: tuple[str, ...]) -> str | None:
    """The first entry of the table that the first text speaks of, or else the next."""
    patterns = _patterns(table)
    return next((name for text in texts for name in patterns if patterns[name].search(text)), None)


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((_DATA / "emblems.toml").read_text(encoding="utf-8"))


@cache
def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    def pattern(word: str) -> str:
        start, end = ("" if word[place] == "*" else r"\b" for place in (0, -1))
        return start + word.strip("*").replace("_", r"\W") + end

    listed = _tables()[table].items()
    return {name: re.compile("|".join(map(pattern, words.split()))) for name, words in listed}


@cache
def _own() -> dict[str, Emblem]:
    """By title, since a teacher's card may happen to have one of our ids."""
    rows = csv.DictReader((_DATA / "cards.csv").read_text(encoding="utf-8").splitlines())
    listed = _tables()["cards"]
    return {row["title"]: Emblem(*listed[row["id"]].split()) for row in rows if row["id"] in listed}
