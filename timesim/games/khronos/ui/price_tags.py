"""What the board's controls cost the mover now, as the engine quotes it.

A tag has the `least` and the `most` that is asked, since a house rule may make a price depend on
the era or the site, and a `note` with what the house rules say.
"""

from collections.abc import Iterable

import numpy as np

from timesim.engine.contract import Json
from timesim.games.khronos.rules import choices, prices
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.names import NO_SIZE, MoveParts
from timesim.games.khronos.terms import BUILDING_ERAS, ERAS, KINDS, SMALL, Verb


def tile(mover: Mover, kind: int, size: int) -> Json:
    """In cards of its kind, for a new tile."""
    tables = mover.state.tables
    sites = tables.site_classes[size].site[:, 0].tolist() if tables.house["card_cost"] else [0]
    moves = [
        MoveParts(Verb.BUILD, era, kind, size, site)
        for era in _eras(mover)
        for site in sites or [0]
    ]
    usual = prices.usual_cards(tables, kind, size, NO_SIZE)
    asked = [prices.cards(mover.names, parts, NO_SIZE) for parts in moves]
    return _tag(mover, "card_cost", moves, asked, usual)


def exchange(mover: Mover) -> Json:
    return _in_coins(mover, [MoveParts(Verb.EXCHANGE)])


def demolition(mover: Mover) -> Json:
    kinds = range(len(KINDS))
    return _in_coins(
        mover, [MoveParts(Verb.DEMOLISH, e, k, SMALL) for e in _eras(mover) for k in kinds]
    )


def journeys(mover: Mover, free: bool) -> list[Json]:
    """Each with its eras, and whether it is `legal`."""
    legal = choices.is_legal(mover.state, choices.JOURNEYS * 0, choices.JOURNEYS) & free
    fares = [_in_coins(mover, [MoveParts(Verb.TRAVEL, era)]) for era in range(len(ERAS))]
    ways = sorted(
        zip(choices.ORIGIN.tolist(), choices.DESTINATION.tolist(), legal.tolist(), strict=True)
    )
    return [
        {"origin": ERAS[origin], "era": ERAS[era], "legal": may, "price": fares[era]}
        for origin, era, may in ways
    ]


def _eras(mover: Mover) -> list[int]:
    """Those in which the mover could build as the pawns stand, or else both."""
    return [era for era in BUILDING_ERAS if mover.present[era, 0]] or list(BUILDING_ERAS)


def _in_coins(mover: Mover, moves: list[MoveParts]) -> Json:
    asked = [prices.coins(mover.names, parts) for parts in moves]
    return _tag(mover, prices.COIN_PRICES[moves[0].verb], moves, asked)


def _tag(
    mover: Mover,
    parameter: str,
    moves: list[MoveParts],
    asked: Iterable[object],
    usual: object = None,
) -> Json:
    house, amounts = mover.state.tables.house, [int(np.max(np.asarray(each))) for each in asked]
    changes = (
        change.text
        for parts in (moves if house[parameter] else ())
        for change in house.changes(parameter, mover.names.at(parts), usual)
    )
    return {"least": min(amounts), "most": max(amounts), "note": " ".join(dict.fromkeys(changes))}
