"""Kinds of site that a tile can have, and a few sites of each kind that greedy passes over."""

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, at, where
from timesim.engine.chance import Keys
from timesim.games.khronos.bots.candidates import (
    ERA,
    PLACES_TILE,
    SIZE,
    STEM,
    Candidates,
    Open,
    preferring,
)
from timesim.games.khronos.bots.control import PayingDomains
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.terms import ERAS, FAITH, MEDIUM, MIGHT, REASON, RULING_KIND

#: What a site can be, in the era of the move unless another is named.
KINDS_OF_SITE = (
    "beside its own",
    "beside a rival's",
    "beside a rival's richest",
    "beside free civil",
    "beside its own in faith",
    "beside a rival's in faith",
    "beside free civil in faith",
    "beside its own in reason",
    "crushes a rival's",
    "crushes a rival's ruler",
    "crushes its own",
)
(
    OWN,
    RIVAL,
    RICHEST,
    FREE,
    OWN_FAITH,
    RIVAL_FAITH,
    FREE_FAITH,
    OWN_REASON,
    CRUSH,
    CRUSH_RULER,
    CRUSH_OWN,
) = range(len(KINDS_OF_SITE))
#: Each plan takes the sites that are the first thing, and among them prefers the others in turn.
#: `~` is the opposite.
_PLANS = (
    (CRUSH_RULER, ~CRUSH_OWN, OWN, OWN_FAITH, FREE),
    (CRUSH, ~CRUSH_OWN, OWN, OWN_FAITH, ~RIVAL),
    (RICHEST, OWN, ~CRUSH_OWN, RIVAL_FAITH),
    (OWN, ~CRUSH_OWN, OWN_FAITH, FREE, FREE_FAITH, OWN_REASON),
    (FREE, ~CRUSH_OWN, ~RIVAL, FREE_FAITH, OWN_REASON),
    (OWN_REASON, ~CRUSH_OWN, OWN, OWN_FAITH, ~RIVAL),
)


def column_of_action(games: int, rows: Ints, action: Ints) -> Ints:
    """Where `classify` has an action's era and size."""
    column: Ints = (ERA * 3 + SIZE)[action] * games + rows
    return column


def classify(mover: Mover, known: list[PayingDomains]) -> tuple[Plane, Array]:
    """[kind of site, row, era and size and game], and [era, game] what rivals' richest pay."""
    state, games = mover.state, mover.games
    kinds = np.zeros((len(KINDS_OF_SITE), len(ERAS), 3, state.tables.height, len(games)), np.uint32)
    richest = np.zeros((len(ERAS), len(games)))
    for era, each in enumerate(known):
        standing = each.standing
        lost = standing.worth * standing.lost
        np.maximum.at(richest[era], each.rows, lost)
        own, rival = each.area(standing.held), each.area(lost > 0)
        top = each.area((lost > 0) & (lost == richest[era, each.rows]))
        free = each.area(~standing.held & ~standing.lost & (standing.worth + standing.ruins > 0))
        kinds[OWN : FREE + 1, era] = planes.touching(np.array([own, rival, top, free])).swapaxes(
            0, 1
        )
        if era == FAITH:
            rulers = at(state.tiles[FAITH, RULING_KIND[FAITH]], games)
            under = np.array([rival, board.cells_of(rulers[None]) & top, own])
            under &= ~board.occupied(state, MIGHT, games)
            kinds[CRUSH:, MIGHT, MEDIUM:] = planes.reach(under)[MEDIUM:].swapaxes(0, 1)
    shadows = kinds[:, :, MEDIUM:]
    shadows[OWN_FAITH : FREE_FAITH + 1, MIGHT] = shadows[[OWN, RIVAL, FREE], FAITH]
    shadows[OWN_REASON, :REASON] = shadows[OWN, REASON]
    return kinds.transpose(0, 3, 1, 2, 4).reshape(
        len(KINDS_OF_SITE), state.tables.height, -1
    ), richest


def propose(mover: Mover, possible: Open, kinds: Plane, luck: Keys) -> Candidates:
    """For a tile, a site by each plan. For any other action, one target of each size."""
    state = mover.state
    rows, action, sites = possible
    column = column_of_action(len(mover.games), rows, action)
    found = []
    tile = where(PLACES_TILE[action])
    for first, *wishes in _PLANS:
        options = at(sites, tile) & at(kinds[first], column[tile])
        some = where(planes.nonempty(options))
        i, options = tile[some], at(options, some)
        options = preferring(options, at(state.tables.without_surcharge, SIZE[action[i]]))
        for wish in wishes:
            plane = at(kinds[max(wish, ~wish)], column[i])
            options = preferring(options, plane if wish >= 0 else ~plane)
        found.append((i, options))
    i = where(~PLACES_TILE[action])
    larger = planes.union(at(state.tiles[REASON, :, MEDIUM:], mover.games[rows[i]]))
    larger *= ERA[action[i]] == REASON
    found += [(i, at(sites, i) & plane) for plane in (*larger, ~planes.union(larger))]

    number = np.concatenate([n * len(STEM) + action[i] for n, (i, _) in enumerate(found)])
    i, options = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    some = where(planes.nonempty(options))
    i, options = i[some], at(options, some)
    nth = chance.below(planes.count(options), luck[rows[i]], chance.Stream.GUESSES, number[some])
    return Candidates(rows[i], action[i], planes.nth(options, nth))
