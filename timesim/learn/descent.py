"""Fitting a network by gradient descent, in numpy.

The networks are small and the games are dear, so a framework would save no time worth its download.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from timesim.bots.network import INPUT_STEPS, MOST_WEIGHT, SIGNAL_STEPS, WEIGHT_STEPS, Network
from timesim.engine.batch import Array

_F = np.float32
_LEAST_SPREAD = 0.5 * INPUT_STEPS  # so that a rare feature is not blown up
#: [example, input] whole numbers, and the loss's slope for the [example, output] answers to them.
Minibatch = tuple[Array, Callable[[Array], Array]]


@dataclass(frozen=True)
class FloatNetwork:
    """A network in floats, on inputs of mean 0 and spread 1, with the state of its optimiser."""

    names: tuple[str, ...]
    sizes: tuple[int, ...]  # of the inputs, the hidden layers and the outputs
    mean: Array  # [input]
    spread: Array  # [input]
    weights: Array  # all of them, end to end
    anchor: Array  # what they decay toward: the weights that it started from, or 0
    moments: Array  # [2, weight] Adam's running means
    steps: int = 0

    @classmethod
    def of(
        cls, network: Network, hidden: Sequence[int], examples: Array, rng: np.random.Generator
    ) -> "FloatNetwork":
        """One that answers as the network does. [example, input] set the scale of the inputs."""
        mean = examples.mean(axis=0, dtype=float).astype(_F)
        spread = np.maximum(examples.std(axis=0, dtype=float), _LEAST_SPREAD).astype(_F)
        if not network.is_blank:
            hidden = [len(layer) for layer in network.layers[:-1]]
        sizes = (len(network.names), *hidden, len(network.shortcut))
        count = sum((a + 1) * b for a, b in pairwise(sizes)) + sizes[0] * sizes[-1]
        weights = np.zeros(count, _F)
        layers, shortcut = _unfolded(weights, sizes)
        if network.is_blank:
            for layer in layers[:-1]:
                layer[:-1] = rng.normal(0, len(layer) ** -0.5, layer[:-1].shape)
        else:
            for layer, whole in zip(layers, network.layers, strict=True):
                layer[:-1], layer[-1] = whole.T[:-1] / WEIGHT_STEPS, whole.T[-1] / SIGNAL_STEPS
            shortcut[:] = network.shortcut.T / WEIGHT_STEPS
            for matrix, bias in ((layers[0][:-1], layers[0][-1]), (shortcut, layers[-1][-1])):
                bias += mean @ matrix / SIGNAL_STEPS
                matrix *= spread[:, None] / SIGNAL_STEPS
        anchor = weights * _F(not network.is_blank)
        return cls(network.names, sizes, mean, spread, weights, anchor, np.zeros((2, count), _F))

    def network(self) -> Network:
        """The same in whole numbers, on the inputs as they come."""
        layers, shortcut = _unfolded(self.weights.astype(float), self.sizes)
        for matrix, bias in ((layers[0][:-1], layers[0][-1]), (shortcut, layers[-1][-1])):
            matrix *= SIGNAL_STEPS / self.spread[:, None]
            bias -= self.mean @ matrix / SIGNAL_STEPS
        for layer in layers:
            layer[-1] *= SIGNAL_STEPS / WEIGHT_STEPS

        def whole(matrix: Array) -> Array:
            steps: Array = np.rint(matrix.T * WEIGHT_STEPS).clip(-MOST_WEIGHT, MOST_WEIGHT)
            return steps.astype(np.int32)

        return Network(self.names, tuple(map(whole, layers)), whole(shortcut))

    def scaled(self, factor: float | Array) -> "FloatNetwork":
        """One whose answers are so many times as large, or each by its own factor."""
        weights, anchor = self.weights.copy(), self.anchor.copy()
        for each in (weights, anchor):
            layers, shortcut = _unfolded(each, self.sizes)
            layers[-1] *= factor
            shortcut *= factor
        return replace(self, weights=weights, anchor=anchor)

    def answers(self, examples: Array) -> Array:
        """[example, output]"""
        parts = np.array_split(examples, len(examples) // 1024 + 1)
        return np.concatenate([self._signals(self.weights, part)[-1] for part in parts])

    def _signals(self, weights: Array, examples: Array) -> list[Array]:
        layers, shortcut = _unfolded(weights, self.sizes)
        signals = [examples.astype(_F)]
        signals[0] -= self.mean
        signals[0] *= 1 / self.spread
        for layer in layers:
            signal = signals[-1] @ layer[:-1]
            signal += layer[-1]
            signals.append(signal if layer is layers[-1] else np.maximum(signal, 0, out=signal))
        signals[-1] += signals[0] @ shortcut
        return signals

    def taught(self, minibatches: Iterable[Minibatch], rate: float, decay: float) -> "FloatNetwork":
        """After a step of AdamW for each lesson. It ends on a running mean, which is steadier."""
        weights, moments, steps = self.weights.copy(), self.moments.copy(), self.steps
        slope, steady = np.empty_like(weights), weights.copy()
        layers, _ = _unfolded(weights, self.sizes)
        layer_slopes, shortcut_slope = _unfolded(slope, self.sizes)
        for count, (examples, loss) in enumerate(minibatches):
            *signals, answers = self._signals(weights, examples)
            error = loss(answers).astype(_F, copy=False)
            np.matmul(signals[0].T, error, out=shortcut_slope)
            for depth in reversed(range(len(layers))):
                np.matmul(signals[depth].T, error, out=layer_slopes[depth][:-1])
                layer_slopes[depth][-1] = error.sum(axis=0)
                if depth:
                    error = (error @ layers[depth][:-1].T) * (signals[depth] > 0)

            steps += 1
            slope += 1e-12  # keeps the running means out of the slow, subnormal floats
            moments[0] += 0.1 * (slope - moments[0])
            moments[1] += 0.005 * (slope * slope - moments[1])
            size = np.sqrt(moments[1] / (1 - 0.995**steps)) + 1e-6
            warmed = rate * min(steps / 30, 1)
            weights -= warmed * (moments[0] / size + decay * (weights - self.anchor))
            steady += 3 / (count + 3) * (weights - steady)
        return replace(self, weights=steady, moments=moments, steps=steps)


def _unfolded(weights: Array, sizes: Sequence[int]) -> tuple[list[Array], Array]:
    """Views of the [in and the bias, out] layers and of the [input, output] shortcut."""
    layers, start = [], 0
    for before, after in pairwise(sizes):
        layers.append(weights[start : (start := start + (before + 1) * after)].reshape(-1, after))
    return layers, weights[start:].reshape(sizes[0], sizes[-1])
