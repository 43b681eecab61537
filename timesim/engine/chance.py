"""Counter-based randomness: every number is a function of seed, game, stream and count.

Saved games depend on these numbers, so the formulas here can never change.
"""

import secrets
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from timesim.engine.batch import Ints
from timesim.engine.parameters import whole_number

Keys = NDArray[np.uint64]

MAX_SEED = 2**63 - 1  # the largest integer in TOML
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Stream(IntEnum):
    """Separate streams let rule variants and different bots meet the same deals."""

    DECK = 1
    BOTS = 2
    HANDS = 3
    GUESSES = 4  # keys for what a bot imagines in place of the hidden cards


def _mix(x: Keys) -> Keys:
    """SplitMix64's output function (Steele, Lea and Flood, 2014)."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def keys(seed: int, deals: Ints) -> Keys:
    """One key for each of a seed's numbered deals."""
    root = _mix(np.array([seed], np.uint64) + _GOLDEN)
    return _mix(root + (deals.astype(np.uint64) + np.uint64(1)) * _GOLDEN)


def bits(key: Keys, stream: Stream, count: Ints) -> Keys:
    """The stream's `count`-th 64 random bits."""
    return _mix(key + (count.astype(np.uint64) + np.uint64(stream << 48)) * _GOLDEN)


def below(bound: Ints, key: Keys, stream: Stream, count: Ints) -> Ints:
    """The stream's `count`-th number, uniform from 0 to `bound` - 1."""
    return (bits(key, stream, count) % bound.astype(np.uint64)).astype(np.int64)


def choose_seed(seed: object) -> int:
    """The user's seed, or for `None` a fresh one that is short enough to write down."""
    return secrets.randbelow(1_000_000) if seed is None else whole_number("seed", seed, 0, MAX_SEED)
