"""What the PettingZoo and the Gymnasium environment have in common."""

from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from timesim.engine import layout
from timesim.engine.batch import Array
from timesim.engine.contract import Engine
from timesim.errors import IllegalMove, InputError, shown

_LARGEST = 1e10  # above any count or score that the printed rules allow
NO_GAME = "step: there is no game yet. Call reset first."


class Spaces:
    """An environment's actions and observations."""

    _engine: Engine[Any]

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """By action, the move as text."""
        return tuple(map(self._engine.write, self._engine.actions.tolist()))

    def parts(self, observations: Array) -> dict[str, Array]:
        """One observation, or many, taken apart into named arrays of their own shapes.

        Parameters
        ----------
        observations
            [..., number] as the environment gives them.

        Examples
        --------
        >>> env = timesim.vector_environment("trekking", games=5)
        >>> env.parts(env.reset(seed=1)[0])["offer"].shape
        (5, 7, 8)
        """
        numbers, wanted = np.asarray(observations), layout.width(self._engine.layout)
        if numbers.shape[-1:] != (wanted,):
            raise InputError(
                f"observations: each has {wanted} numbers, but the shape is {numbers.shape}."
            )
        return layout.split(self._engine.layout, numbers)

    def _box(self) -> spaces.Box:
        return spaces.Box(-_LARGEST, _LARGEST, (layout.width(self._engine.layout),), np.float32)

    def _no_action(self, given: object) -> IllegalMove:
        last = len(self._engine.actions) - 1
        return IllegalMove(
            "notation", f"An action is a number from 0 to {last}, not {shown(given)}."
        )
