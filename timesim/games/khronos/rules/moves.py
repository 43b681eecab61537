"""A move as one integer: verb, era, kind, size and cell; or verb and a number of cards per kind.

The cell field also holds a journey's destination, the kind or player that answers a question, the
number of an extra action, and the cards that a swap gives.
"""

from typing import TypeVar

import numpy as np

from timesim.engine.batch import Ints
from timesim.games.khronos.terms import Verb

N = TypeVar("N", int, Ints)


def encode(verb: int, era: int = 0, kind: int = 0, size: int = 0, cell: int = 0) -> int:
    return int(verb) << 16 | era << 14 | kind << 12 | size << 10 | cell


def card_field(military: N, religious: N, civil: N) -> N:
    return military | religious << 5 | civil << 10


def handing_in(verb: int, cards: Ints) -> Ints:
    """An exchange or an `end`, with [kind, ...] cards."""
    move: Ints = encode(verb) | card_field(*cards)
    return move


def journey(origin: N, destination: N) -> N:
    return encode(Verb.TRAVEL) | origin << 14 | destination


def swap(taken: Ints, given: Ints) -> Ints:
    """Open cards of a kind, for as many [kind, ...] cards."""
    move: Ints = encode(Verb.SWAP) | taken << 12 | given[0] | given[1] << 2 | given[2] << 4
    return move


def given_of(move: Ints | int) -> Ints:
    """[kind, ...] the cards that a swap lays open."""
    return np.array([move & 3, move >> 2 & 3, move >> 4 & 3])


def with_verb(verb: Ints) -> Ints:
    return verb << 16


def verb_of(move: N) -> N:
    return move >> 16


def era_of(move: N) -> N:
    return move >> 14 & 3


def kind_of(move: N) -> N:
    return move >> 12 & 3


def size_of(move: N) -> N:
    return move >> 10 & 3


def cell_of(move: N) -> N:
    return move & 1023


def cards_of(move: Ints | int) -> Ints:
    """[kind, ...]"""
    return np.array([move & 31, move >> 5 & 31, move >> 10 & 31])
