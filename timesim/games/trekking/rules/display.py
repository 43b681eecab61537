"""The cards on offer."""

import numpy as np

from timesim.engine.batch import Ints, at, where
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import GAP


def turn_up(state: State, games: Ints) -> Ints:
    """The next card of today's deck, or GAP."""
    place = state.dealt[games]
    left = place < state.tables.day_end[state.day[games]]
    state.dealt[games] = place + left
    return np.where(left, state.deck[place, games], GAP)


def refill(state: State, games: Ints, source: Ints) -> None:
    """Close the gap that taking from each source has left."""
    tables = state.tables
    ancestral = games[source == tables.from_ancestors]
    state.ancestors[ancestral] -= 1
    state.offer[tables.from_ancestors, ancestral[state.ancestors[ancestral] == 0]] = GAP

    i = where(source != tables.from_ancestors)
    games, source = games[i], source[i]
    # The deck stands left of slot 1, so everything up to the gap slides one place.
    row = at(state.offer[: tables.slots + 1], games)
    slides = (np.arange(tables.slots)[:, None] <= source) & (source != tables.from_deck)
    row[:-1] += slides * (np.roll(row, 1, axis=0)[:-1] - row[:-1])
    row[-1] = turn_up(state, games)
    for slot, cards in enumerate(row):
        state.offer[slot][games] = cards
