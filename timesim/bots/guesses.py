"""What a bot imagines in place of hidden cards and coming luck."""

from functools import cache
from typing import Any

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Batch, Ints
from timesim.engine.chance import Keys, Stream
from timesim.engine.contract import Engine

_GUESSES = 1 << 20  # keys for each decision; more than any search needs
_FACES = 120  # a multiple of every usual die's
_STRIDE = 37  # shares no factor with that, and goes round a large die in long steps
_KEYS_A_FACE = 256


def guess(
    engine: Engine[Any], state: Batch, games: Ints, decisions: Ints, number: Ints | int = 0
) -> Any:
    """Copies of the games in which all that the decider cannot see is drawn afresh.

    Guesses with consecutive numbers share the faces of the next die evenly: among six, each face
    comes once. Independent ones would need hundreds to price a risk as well.
    """
    first = decisions * _GUESSES
    lots = chance.bits(state.key[games], Stream.GUESSES, first + number)
    if engine.variant.game.tactics is None:
        start = chance.below(np.array(_FACES), state.key[games], Stream.GUESSES, first)
        lots = _by_face()[(start + _STRIDE * number) % _FACES, lots % np.uint64(_KEYS_A_FACE)]
    return engine.resample(state.select(games), engine.decider(state, games), lots)


@cache
def _by_face() -> Keys:
    """[face, key] keys whose first random number is that face."""
    keys = chance.keys(0, np.arange(2 * _FACES * _KEYS_A_FACE))
    faces = chance.below(np.array(_FACES), keys, Stream.DECK, np.zeros(1, np.intp))
    return np.array([keys[faces == face][:_KEYS_A_FACE] for face in range(_FACES)])
