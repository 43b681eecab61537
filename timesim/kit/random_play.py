"""Random games, a move at a time, for the checks and the edition."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from timesim.bots.base import Random
from timesim.engine.batch import Batch, Ints, where
from timesim.engine.contract import Engine


def random_moves(engine: Engine[Any], state: Batch, most: int) -> Iterator[tuple[Ints, Ints]]:
    """Plays up to `most` moves in each game. Yields the games and their moves before each step."""
    for made in range(most):
        if not (games := where(~engine.over(state))).size:
            return
        moves = Random().choose(engine, state, games, np.full(len(games), made))
        yield games, moves
        engine.step(state, games, moves)


def played_out(engine: Engine[Any], state: Batch, most: int) -> Batch:
    for _ in random_moves(engine, state, most):
        pass
    return state
