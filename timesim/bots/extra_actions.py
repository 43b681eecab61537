"""An extra action that only changes the score needs no thought.

It is made first if it gains, and else never. To weigh it with the other moves would add only noise.
"""

from typing import Any

import numpy as np

from timesim.bots.ratings import unless
from timesim.engine.batch import Batch, Ints, Mask, where
from timesim.engine.contract import Engine


def sensible(engine: Engine[Any], state: Batch, rows: Ints, moves: Ints) -> tuple[Ints, Ints]:
    """Of some legal moves in these games of the batch, those that are left."""
    if not ((house := engine.house) and house.actions):
        return rows, moves
    plain = np.isin(moves, engine.extra_moves[house.actions.only_scores()])
    gains = np.zeros(len(rows), bool)
    if (i := where(plain)).size:
        scope = house.scope(state, rows[i], engine.decider(state, rows[i]))
        numbers = engine.extra_moves.searchsorted(moves[i])
        points = sum(house.actions.amounts(scope, numbers).values())
        gains[i] = points + house["bonus"](scope.using(numbers)) > 0
    i = unless(rows, np.where(np.bincount(rows, gains)[rows] > 0, ~gains, plain))
    return rows[i], moves[i]


def sensible_mask(engine: Engine[Any], state: Batch, legal: Mask) -> Mask:
    """The same for a [game, action] mask."""
    if not engine.extra_moves.size:
        return legal
    rows, actions = legal.nonzero()
    kept, moves = sensible(engine, state, rows, engine.actions[actions])
    left = np.zeros_like(legal)
    left[kept, engine.action_of(moves)] = True
    return left
