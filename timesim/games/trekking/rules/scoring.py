"""Treks, the score, and who wins."""

import numpy as np

from timesim.engine.batch import Ints, Mask, at, where
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.rules.tables import Tables

SOURCES = ("itineraries", "punctuality", "treks", "crystals")


def continues(tables: Tables, card: Ints, trek_year: Ints) -> Mask:
    """Whether a card goes on a trek whose last history card has that year."""
    year = tables.year[card]
    in_order: Mask = year >= trek_year if tables.rules.equal_years_continue else year > trek_year
    goes_on: Mask = in_order | (card == tables.ancestor)
    return goes_on


def by_source(state: State, games: Ints) -> Ints:
    """[source, player, game] the score if the game ended now, in the order of SOURCES."""
    tables = state.tables
    return np.stack(
        [
            at(state.plan_points, games),
            at(state.punctual_points, games),
            at(state.closed_points, games) + tables.trek_points[at(state.trek_length, games)],
            at(state.crystals, games) * tables.rules.crystal_points,
        ]
    )


def score(state: State, games: Ints) -> Ints:
    """[player, game]"""
    total: Ints = by_source(state, games).sum(axis=0)
    return total


def treks_reaching(state: State, games: Ints) -> Ints:
    """[length, player, game] how many treks have at least that many cards. Entry 0 is unused."""
    position, players = at(state.position, games).astype(np.intp), state.tables.players
    shape = (position.max(initial=0) + 1, players, len(games))
    index = (position * players + at(state.taker, games)) * len(games) + np.arange(len(games))
    return np.bincount(index.ravel(), minlength=int(np.prod(shape))).reshape(shape)


def winners(state: State, games: Ints) -> Mask:
    """[player, game] most points; then the longest trek, the second longest, and so on."""
    points = score(state, games)
    leading: Mask = points == points.max(axis=0)
    tied = where(leading.sum(axis=0) > 1)
    still = at(leading, tied)
    for treks in treks_reaching(state, games[tied])[:0:-1]:
        still &= treks == (treks * still).max(axis=0)
    leading[:, tied] = still
    return leading
