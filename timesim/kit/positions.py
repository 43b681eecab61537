"""A kit game's positions as the solver tells them apart.

Two positions that differ only in the round or in the number of moves made are the same, unless the
game reads that counter. So the solver's games note whether it does.
"""

import sys
from typing import Any

import numpy as np

from timesim.engine import batch, chance
from timesim.engine.batch import ONLY, Array, Ints, Mask
from timesim.kit import playing
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game

_COUNTERS = {"round", "moves_made"}
#: The modules that only count them up and copy them.
_BOOKKEEPERS = {playing.__name__, batch.__name__}


class KitPositions:
    def __init__(self, engine: KitEngine) -> None:
        self.engine = engine
        # A game that is cut off pays the final bonus, so the engine has to see that happen.
        self.counted = {"moves_made"} if engine.house["final_bonus"] else set()
        watched = {name: self._watched(name) for name in _COUNTERS}
        self._kind = type(engine.game.__name__, (engine.game,), watched)

    def _watched(self, name: str) -> property:
        def read(state: Game) -> Any:
            if sys._getframe(1).f_globals["__name__"] not in _BOOKKEEPERS:
                # A score that follows the round may differ where the game is cut off.
                self.counted |= _COUNTERS if state.context.scoring else {name}
            return vars(state)[name]

        return property(read)

    def start(self) -> Game:
        state: Game = self._kind(**vars(self.engine.start(chance.keys(0, ONLY))))
        return state

    def step(self, state: Game, moves: Ints) -> None:
        made = vars(state)["moves_made"]
        if "moves_made" not in self.counted:
            made[:] = 0
        self.engine.step(state, np.arange(len(state)), moves)
        if (made != 1).any():  # then the game sets it
            self.counted.add("moves_made")

    def by_chance(self, state: Game) -> Mask:
        return np.asarray(state.rolls > 0)

    def moves_left(self, state: Game) -> Ints:
        left: Ints = np.maximum(state.most_moves - vars(state)["moves_made"], 0)
        return left

    def numbers(self, state: Game) -> Array:
        left_out = {"key"} | _COUNTERS - self.counted
        parts = [
            part.reshape(-1, len(state))
            for name, part in vars(state).items()
            if isinstance(part, np.ndarray) and part.size and name not in left_out
        ]
        return np.concatenate(parts, dtype=np.int64)
