"""Treks, the score, and who wins."""

import numpy as np

from timesim.engine.batch import Ints, Mask, at, where
from timesim.engine.events import Recorder
from timesim.games.trekking.rules.state import State

SOURCES = ("itineraries", "punctuality", "treks", "crystals", "house_rules", "handicap")


def points(state: State, games: Ints) -> Ints:
    """[player, game] those that were earned in play, or given at its start."""
    parts = state.plan_points, state.punctual_points, state.bonus_points, state.start_points
    earned: Ints = np.sum([at(part, games) for part in parts], axis=0)
    return earned


def for_crystals(state: State, crystals: Ints) -> Ints:
    return crystals * state.tables.rules.crystal_points


def extended(
    state: State, card: Ints, continues: Mask, length: Ints, year: Ints
) -> tuple[Ints, Ints, Ints]:
    """With a card more: the open trek's length and year, and the points of one that it closes."""
    tables = state.tables
    year = np.where(card == tables.ancestor, year, tables.year[card])
    return length * continues + 1, year, tables.trek_points[length] * ~continues


def _parts(state: State, games: Ints) -> list[Ints]:
    open_trek = state.tables.trek_points[at(state.trek_length, games)]
    return [
        at(state.plan_points, games),
        at(state.punctual_points, games),
        at(state.closed_points, games) + open_trek,
        for_crystals(state, at(state.crystals, games)),
        at(state.bonus_points, games) + at(state.final_points, games),
        at(state.start_points, games),
    ]


def by_source(state: State, games: Ints) -> Ints:
    """[source, player, game] the score if the game ended now, in the order of SOURCES."""
    return np.stack(_parts(state, games))


def score(state: State, games: Ints) -> Ints:
    """[player, game]"""
    total, *others = _parts(state, games)
    for part in others:
        total += part
    return total


def treks_reaching(state: State, games: Ints) -> Ints:
    """[length, player, game] how many treks have at least that many cards. Entry 0 is unused."""
    position, players = at(state.position, games).astype(np.intp), state.tables.players
    shape = (position.max(initial=0) + 1, players, len(games))
    index = (position * players + at(state.taker, games)) * len(games) + np.arange(len(games))
    return np.bincount(index.ravel(), minlength=int(np.prod(shape))).reshape(shape)


def winners(state: State, games: Ints, log: Recorder | None = None) -> Mask:
    """[player, game] most points; any house rules; the longest trek, the second, and so on."""
    leading = state.tables.house.endings.leaders(state, games, score(state, games), log)
    tied = where(leading.sum(axis=0) > 1)
    still = at(leading, tied)
    for treks in treks_reaching(state, games[tied])[:0:-1]:
        still &= treks == (treks * still).max(axis=0)
    leading[:, tied] = still
    return leading
