"""A move as one integer: verb, choice and crystals.

The choice is a source (a slot, then the deck, then the ancestors), an itinerary, a column or an
extra action.
"""

from typing import TypeVar

from timesim.engine.batch import Ints

N = TypeVar("N", int, Ints)


def encode(verb: N, choice: N, crystals: N) -> N:
    return verb << 24 | choice << 8 | crystals


def verb_of(move: N) -> N:
    return move >> 24


def choice_of(move: N) -> N:
    return move >> 8 & 0xFFFF


def crystals_of(move: N) -> N:
    return move & 0xFF
