"""Moves as text. Only this module knows both the words and the integers."""

import re
import unicodedata
from dataclasses import dataclass

from timesim.games.trekking.rules import moves
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.terms import ANCESTOR, COLUMNS, Verb
from timesim.language import sayable
from timesim.language.misspelling import known, misshapen

_FORMS = {
    "take": ("take 3", "take deck", "take ancestor", "take 3 crystals 2"),
    "plan": ("plan scholar",),
    "wild": ("wild person",),
    "use": ("use sell",),
}


@dataclass(frozen=True)
class Proposal:
    """A move that is well written, but may not be legal."""

    verb: Verb
    choice: int | None  # None for a slot, itinerary or column that does not exist
    word: str
    crystals: int = 0


def sources(tables: Tables) -> list[str]:
    return [*(str(slot + 1) for slot in range(tables.slots)), "deck", ANCESTOR]


def _names(tables: Tables, verb: Verb) -> list[str]:
    if verb == Verb.PLAN:
        return [plan.id.lower() for plan in tables.plans]
    return sources(tables) if verb == Verb.TAKE else list(COLUMNS)


def read(tables: Tables, text: str) -> Proposal:
    first, *words = unicodedata.normalize("NFC", text).lower().split() or [""]
    known(first, _FORMS, sayable("{word} is no move."))
    verb, word, crystals = Verb[first.upper()], " ".join(words), 0
    take = re.fullmatch(
        rf"(?:([0-9]{{1,9}})|(deck|{ANCESTOR}))(?: crystals? ([0-9]{{1,9}}))?", word
    )
    if not (take if verb == Verb.TAKE else word):
        raise misshapen(text, *_FORMS[first])
    if verb == Verb.USE:
        return Proposal(verb, tables.house.actions.read(word), word)
    if verb == Verb.TAKE and take:
        word, crystals = take[2] or str(int(take[1])), int(take[3] or 0)
    names = _names(tables, verb)
    return Proposal(verb, names.index(word) if word in names else None, word, crystals)


def write(tables: Tables, move: int) -> str:
    verb, crystals = Verb(moves.verb_of(move)), moves.crystals_of(move)
    if verb == Verb.USE:
        return tables.house.actions.write(moves.choice_of(move))
    text = f"{verb.name.lower()} {_names(tables, verb)[moves.choice_of(move)]}"
    return f"{text} crystals {crystals}" if crystals else text
