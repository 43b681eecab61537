"""Making win chances true: of all positions that are given 70 in 100, about 70 should be won.

A judge's odds are weighed anew, by a logistic regression on how some games really ended.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, joined, where
from timesim.engine.contract import Engine

#: A game counts as so many observations, although all of its positions share one result.
_OBSERVATIONS = 4
#: What it costs to move a weight by 1 from where the judge has it.
_DOUBT = 0.5
_LOOKS = 6  # one of so many positions is looked at


def softmax(logits: Array, axis: int = 0) -> Array:
    odds = np.exp(np.maximum(logits - logits.max(axis=axis, keepdims=True), -40))
    shares: Array = odds / odds.sum(axis=axis, keepdims=True)
    return shares


def outcomes(
    engine: Engine[Any],
    choose: Callable[[Batch, Ints, Ints], Ints],
    look: Callable[[Batch], Array],
    games: int,
    seed: int,
) -> tuple[Array, Array]:
    """Play games by `choose`, and `look` at positions from all of their stages.

    Returns what it gave as [..., position], and [player, position] the shares of the win.
    """
    state, number = engine.start(chance.keys(seed, np.arange(games))), 0
    seen, sources = [], []
    while (going := where(~engine.over(state))).size:
        if (some := going[(going + number) % _LOOKS == 0]).size:
            seen.append(state.select(some))
            sources.append(some)
        engine.step(state, going, choose(state, going, np.full(len(going), number)))
        number += 1
    winners, source = engine.winners(state), np.concatenate(sources)
    at_once = max(engine.batch_size * _LOOKS // 4 // games, 1)
    looks = [look(joined(seen[n : n + at_once])) for n in range(0, len(seen), at_once)]
    return np.concatenate(looks, axis=-1), (winners / winners.sum(axis=0))[:, source]


def fitted(signs: Array, shares: Array, games: int) -> Array:
    """[sign] the weights with which [sign, player, position] signs foretell the shares best.

    The first sign is the judge's own logit. Without evidence it counts in full, and no other does.
    """
    weights: Array = np.eye(len(signs))[0]
    usual = weights
    care = _OBSERVATIONS * games / shares.shape[1]

    def loss(weights: Array) -> float:
        surprise = -(shares * np.log(softmax(np.tensordot(weights, signs, 1)))).sum()
        return float(care * surprise + _DOUBT * ((weights - usual) ** 2).sum() / 2)

    for _ in range(25):  # Newton's method, with shorter steps where a full one overshoots
        chances = softmax(np.tensordot(weights, signs, 1))
        centred = (signs - (signs * chances).sum(axis=1, keepdims=True)).reshape(len(signs), -1)
        slope = care * centred @ (chances - shares).ravel() + _DOUBT * (weights - usual)
        bend = care * (centred * chances.ravel()) @ centred.T + _DOUBT * np.eye(len(signs))
        step = np.linalg.solve(bend, slope)
        weights = min((weights - step / 4**n for n in range(4)), key=loss)
        if np.abs(step).max() < 1e-4:
            break
    return weights.round(3)
