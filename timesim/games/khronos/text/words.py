"""The game's words as players read them."""

from collections.abc import Iterable, Mapping
from typing import Any

from timesim.games.khronos.terms import NOBODY, cell_name
from timesim.language import say_number
from timesim.language.english import player_name
from timesim.language.phrases import Listing, Phrase

ERA = (
    Phrase("Might | in: in Might | from: from Might | to: to Might"),
    Phrase("Faith | in: in Faith | from: from Faith | to: to Faith"),
    Phrase("Reason | in: in Reason | from: from Reason | to: to Reason"),
)
KIND = (
    Phrase(
        "military | card: military card | cards: military cards | building: military building"
        " | buildings: military buildings"
    ),
    Phrase(
        "religious | card: religious card | cards: religious cards | building: religious building"
        " | buildings: religious buildings"
    ),
    Phrase(
        "civil | card: civil card | cards: civil cards | building: civil building"
        " | buildings: civil buildings"
    ),
)
TILE = (
    (
        Phrase("watchtower | a: a watchtower | the: the watchtower | many: the watchtowers"),
        Phrase("keep | a: a keep | the: the keep | many: the keeps"),
        Phrase("castle | a: a castle | the: the castle | many: the castles"),
    ),
    (
        Phrase("chapel | a: a chapel | the: the chapel | many: the chapels"),
        Phrase("monastery | a: a monastery | the: the monastery | many: the monasteries"),
        Phrase("abbey | a: an abbey | the: the abbey | many: the abbeys"),
    ),
    (
        Phrase("hamlet | a: a hamlet | the: the hamlet | many: the hamlets"),
        Phrase("town | a: a town | the: the town | many: the towns"),
        Phrase("city | a: a city | the: the city | many: the cities"),
    ),
)


def building(
    kind: int,
    size: int,
    anchor: int,
    owner: int = NOBODY,
    ruin: bool = False,
    printed: bool = False,
) -> Phrase:
    tile, cell = TILE[kind][size], cell_name(anchor)
    if ruin:
        return Phrase("the ruined {tile} at {cell}", tile=tile, cell=cell)
    if printed:
        return Phrase("the printed hamlet at {cell}", cell=cell)
    if owner != NOBODY:
        return Phrase("{owner}'s {tile} at {cell}", owner=player_name(owner), tile=tile, cell=cell)
    return Phrase("{tile:the} at {cell}", tile=tile, cell=cell)


def building_in(facts: Mapping[str, Any]) -> Phrase:
    """The building that a recorded event is about."""
    owner, ruin = facts.get("owner", NOBODY), facts.get("ruin", False)
    return building(facts["kind"], facts["size"], facts["cell"], owner, ruin)


def new_building(kind: int, size: int, anchor: int) -> Phrase:
    return Phrase("{tile:a} at {cell}", tile=TILE[kind][size], cell=cell_name(anchor))


def coins(n: int) -> str:
    return say_number("{n} coin", "{n} coins", n)


def cubes(n: int) -> str:
    return say_number("{n} cube", "{n} cubes", n)


def handful(cards: Iterable[int]) -> Listing:
    """From a number for each kind."""
    return Listing(cards_of(kind, n) for kind, n in enumerate(cards) if n)


def cards_of(kind: int, n: int) -> str:
    return say_number("{n} {kind:card}", "{n} {kind:cards}", n, kind=KIND[kind])
