"""Whether a game has chance or secrets."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from timesim.bots.base import Random
from timesim.engine import chance
from timesim.engine.batch import Batch, Mask, where
from timesim.engine.contract import Engine

_GAMES = 64


def differ(one: Batch, other: Batch) -> Mask:
    """[game] whether two batches hold different positions."""
    found = np.zeros(len(one), bool)
    for name, values in vars(one).items():
        if isinstance(values, np.ndarray) and name != "key":
            found |= (values != getattr(other, name)).reshape(-1, len(one)).any(axis=0)
    return found


@lru_cache(maxsize=64)
def has_chance(engine: Engine[Any]) -> bool:
    """Whether the same moves can lead to another position on another deal, in random games."""
    state, twin = (engine.start(chance.keys(seed, np.arange(_GAMES))) for seed in (0, 1))
    for number in count():
        if differ(state, twin).any() or not (games := where(~engine.over(state))).size:
            break
        moves = Random().choose(engine, state, games, games * 0 + number)
        engine.step(state, games, moves)
        engine.step(twin, games, moves)
    return bool(differ(state, twin).any())


def is_open(engine: Engine[Any]) -> bool:
    """Whether it has neither chance nor secrets."""
    return not has_chance(engine) and not any(differ(*pair).any() for pair in _guessed(engine))


@lru_cache(maxsize=64)
def has_own_secrets(engine: Engine[Any]) -> bool:
    """Whether a player may see what the one on move does not."""
    for state, guessed in _guessed(engine):
        games = np.arange(len(state))
        for seat in range(engine.players):
            one, other = (engine.observe(s, games, games * 0 + seat) for s in (state, guessed))
            if not np.array_equal(one, other):
                return True
    return False


def _guessed(engine: Engine[Any]) -> Iterator[tuple[Batch, Batch]]:
    """The positions of random games, and the same as the player on move might imagine them."""
    state = engine.start(chance.keys(0, np.arange(_GAMES)))
    for number in count():
        if not (games := where(~engine.over(state))).size:
            return
        going = state.select(games)
        yield going, engine.resample(going.copy(), engine.decider(state, games), ~going.key)
        engine.step(state, games, Random().choose(engine, state, games, games * 0 + number))
