"""Rewards and switches as people write them in English, German and Italian."""

import re

from timesim.errors import nearest, shown
from timesim.formats.cells import narrow
from timesim.games.trekking.terms import REWARDS
from timesim.language import say, translated

MAX_REWARDS = 20

REWARD_ALIASES = {
    "person": ("people", "persons", "personen", "persona", "persone"),
    "event": ("events", "ereignis", "ereignisse", "evento", "eventi"),
    "innovation": (
        *("innovations", "innovationen", "erfindung", "erfindungen"),
        *("innovazione", "innovazioni"),
    ),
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


def reward(word: str) -> str | None:
    return _REWARD_WORDS.get(word.casefold())


def rewards(text: str) -> tuple[str, ...]:
    """A list such as 'person wild', 'Person, Event', '2 crystals' or 'event x2'."""
    if len(text) > 1000:
        raise ValueError(too_many())
    plain = narrow(text).lower()
    if _NOTHING.fullmatch(plain):
        return ()
    if re.search(r"\d[.,/]\d|(?<!\w)[-−–]\d", plain):
        raise ValueError(
            say(
                "{text} must count its rewards in whole numbers, like 2 crystals.", text=shown(text)
            )
        )
    found = [name for part in _BETWEEN.split(plain) for name in _listed(part, text)]
    if len(found) > MAX_REWARDS:
        raise ValueError(too_many())
    return tuple(found)


def too_many() -> str:
    return say("lists more than {n} rewards.", n=MAX_REWARDS)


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
            raise ValueError(f"{say('{text} is no reward.', text=shown(word))} {_hint(word)}")
    if times is not None or unnamed:
        raise ValueError(
            say("{text} does not say which reward. Write it like 2 crystals.", text=shown(text))
        )
    return found


def _hint(word: str) -> str:
    if near := nearest(word, _REWARD_WORDS):
        return say("Did you mean {name}?", name=repr(near))
    return say("Choose from: {names}.", names=", ".join(map(translated, REWARDS)))


def yes_or_no(text: str) -> bool:
    word = text.casefold()
    if word in ("yes", "y", "x", "true", "1", "1.0", "ja", "j", "wahr", "sì", "si", "vero", "✓"):
        return True
    if word in ("", "no", "n", "false", "0", "0.0", "nein", "falsch", "falso", "-"):
        return False
    raise ValueError(say("must be yes or empty, not {text}.", text=shown(text)))
