"""A small neural network in whole numbers, whose answers do not depend on the batch.

Sums of floats change with their order, and a matrix product's order changes with its size. Here
every term is a whole multiple of 2**-14 and every sum has fewer than 53 bits, so float64 is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from timesim.bots.features import Named
from timesim.engine.batch import Array

#: Steps to a unit: of an input, of a weight, and of what passes between the layers.
INPUT_STEPS, WEIGHT_STEPS, SIGNAL_STEPS = 16, 2**14, 2**10
MOST_INPUT, MOST_WEIGHT, MOST_SIGNAL = 2**15 - 1, 2**24, 2**20
#: The limits under which the sums stay exact.
MOST_INPUTS, MOST_HIDDEN = 2**13, 2**8
#: To stay within the cache: the games that are answered at once, and the numbers that are rounded.
_CHUNK, _NUMBERS = 512, 100_000


def names_of(named: Named) -> tuple[str, ...]:
    """A name for each row of `inputs(named)`."""
    return tuple(
        name if numbers.ndim == 1 else f"{name}[{index}]"
        for name, numbers in named.items()
        for index in range(prod(numbers.shape[:-1]))
    )


def inputs(named: Named, games: int) -> Array:
    """[input, game] features as whole numbers of steps."""
    rows = [numbers.reshape(prod(numbers.shape[:-1]), games) for numbers in named.values()]
    table, end = np.empty((sum(map(len, rows)), games), np.int16), 0
    for first in range(0, len(rows), step := max(_NUMBERS // max(games, 1), 1)):
        part = np.concatenate(rows[first : first + step], dtype=np.float32)
        part *= INPUT_STEPS
        np.rint(part, out=part).clip(-MOST_INPUT, MOST_INPUT, out=part)
        table[end : (end := end + len(part))] = part
    return table


@dataclass(frozen=True, eq=False)
class Network:
    """Layers with a rectifier between them, and a shortcut from the inputs to the outputs."""

    names: tuple[str, ...]  # of the inputs
    layers: tuple[Array, ...]  # each [out, in and the bias]
    shortcut: Array  # [output, input]
    outputs: tuple[str, ...] = ()  # their names, where they depend on the game

    @classmethod
    def blank(cls, outputs: int) -> "Network":
        """One that always answers 0."""
        return cls((), (np.zeros((outputs, 1), np.int32),), np.zeros((outputs, 0), np.int32))

    def blanked(self) -> "Network":
        """One with the same inputs and outputs that has learned nothing."""
        return self.blank(len(self.shortcut)).reading(self.names)

    @property
    def is_blank(self) -> bool:
        return len(self.layers) == 1

    def reading(self, names: Sequence[str]) -> "Network":
        """The same for other inputs. New ones count for nothing, and missing ones as 0."""
        if tuple(names) == self.names:
            return self
        place = {name: number for number, name in enumerate(self.names)}
        columns = np.array([place.get(name, -1) for name in names], np.intp)

        def moved(weights: Array) -> Array:
            return np.pad(weights, ((0, 0), (0, 1)))[:, columns]

        first, *rest = self.layers
        first = np.hstack([moved(first[:, :-1]), first[:, -1:]])
        return Network(tuple(names), (first, *rest), moved(self.shortcut), self.outputs)

    def answering(self, outputs: Sequence[str]) -> "Network":
        """The same with other outputs. New ones are always 0."""
        place = {name: number for number, name in enumerate(self.outputs)}
        rows = np.array([place.get(name, -1) for name in outputs], np.intp)
        last, shortcut = (
            np.pad(w, ((0, 1), (0, 0)))[rows] for w in (self.layers[-1], self.shortcut)
        )
        return Network(self.names, (*self.layers[:-1], last), shortcut, tuple(outputs))

    @cached_property
    def _steps(self) -> list[tuple[Array, Array]]:
        """Each layer's matrix and bias. The shortcut rides below the first matrix."""
        steps = [(layer[:, :-1] / WEIGHT_STEPS, layer[:, -1:] * 1.0) for layer in self.layers]
        steps[0] = np.vstack([steps[0][0], self.shortcut / WEIGHT_STEPS]), steps[0][1]
        return steps

    def __call__(self, table: Array) -> Array:
        """[output, game] for [input, game] from `inputs`."""
        (first, first_bias), *rest = self._steps
        answers = np.empty((len(self.shortcut), table.shape[1]))
        for start in range(0, table.shape[1], _CHUNK):
            both = first @ table[:, start : start + _CHUNK].astype(float)
            signal, direct = both[: len(first_bias)], both[len(first_bias) :]
            signal += first_bias
            for matrix, bias in rest:
                np.floor(signal.clip(0, MOST_SIGNAL, out=signal), out=signal)
                signal = matrix @ signal
                signal += bias
            answers[:, start : start + _CHUNK] = np.floor(signal + direct)
        return answers / SIGNAL_STEPS
