"""The names that pupils give themselves and their bots."""

import re
import unicodedata

from timesim.errors import InputError
from timesim.language import say

LONGEST_NAME = 24
#: Controls, halves of characters, and marks that cannot be seen or that turn a line round.
_UNSEEN = re.compile(
    r"[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)


def visible(text: str) -> str:
    """The text without what would hide in it. Line breaks stay."""
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def checked_name(given: object) -> str:
    """One short line in any script. It is only ever shown as text, so any sign will do."""
    name = " ".join(visible(given).split()) if isinstance(given, str) else ""
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(say("A name has 1 to {most} characters.", most=LONGEST_NAME))
    return name


def numbered(seat: int) -> str:
    """What a seat is called whose player has no name."""
    return say("Player {n}", n=seat + 1)


def same_name(one: str, other: str) -> bool:
    """Whether a class would take them for the same. Tablets curl an apostrophe by themselves."""
    return one.casefold().replace("’", "'") == other.casefold().replace("’", "'")
