"""The watches: who is furthest behind, and where a watch lands."""

import numpy as np

from timesim.engine.batch import Ints, Mask, at, of_player, set_player
from timesim.games.trekking.rules.state import State

_STACK = 1 << 32  # more than any arrival


def queue(state: State, games: Ints) -> Ints:
    """[player, game] lowest moves first: furthest behind, then the top of the stack."""
    rank: Ints = at(state.clock, games) * _STACK - at(state.arrival, games)
    return rank


def landing(state: State, games: Ints, hours: Ints) -> tuple[Ints, Mask]:
    """Where the mover's watch stops after so many hours, and whether that is punctual."""
    due = of_player(state.clock, state.turn[games], games) + hours
    end = state.tables.rules.day_hours
    return np.minimum(due, end), due == end


def move(state: State, games: Ints, player: Ints, hour: Ints | int) -> None:
    """Put the player's watch on that hour, on top of any that are there. That ends a turn."""
    if len(state.action_uses):
        state.action_uses[:, games] = 0
    set_player(state.clock, player, games, hour)
    set_player(state.arrival, player, games, at(state.arrival, games).max(axis=0) + 1)
