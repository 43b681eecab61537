"""What the optional moves are worth: a swap in Hold'em, and an extra action of a house rule."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from timesim.bots.features import lead
from timesim.bots.ratings import Ratings
from timesim.engine.batch import Array, Ints, at, where
from timesim.games.khronos.rules import actions, choices, moves, pawns, prices
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.names import MoveParts
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import KINDS, Verb

_MOST = 4  # cards of a kind; more seldom find a use in one turn
_AGAIN = 0.6  # what a second action of a kind brings, against what it would as the first
_KINDS = np.arange(len(KINDS))[:, None]

#: For each play that a mover could make: its row, its kind, its number of cards, and its gain.
Plays = Callable[[Mover], tuple[Ints, Ints, Ints, Array]]


def gains(mover: Mover, plays: Plays) -> Ratings:
    """Each that is legal, with the coins that it would bring in this turn."""
    state, house = mover.state, mover.state.tables.house
    place, rows = choices.optional_legal(mover).nonzero()
    move, gain = choices.optional_moves(state.tables)[place], np.zeros(len(rows))
    swaps, uses = (where(moves.verb_of(move) == verb) for verb in (Verb.SWAP, Verb.USE))
    hand, drawn = at(mover.hand, rows), np.zeros(len(rows), np.intp)
    if swaps.size:
        given = moves.given_of(move[swaps])
        hand[:, swaps] += given.sum(axis=0) * (moves.kind_of(move[swaps]) == _KINDS) - given
        gain[swaps] = house["bonus"].each(mover.names.at(MoveParts(Verb.SWAP)))[rows[swaps]]
    if uses.size:
        after, every = state.select(mover.games[rows[uses]]), np.arange(len(uses))
        gain[uses] = -_lead(after)
        amounts = house.actions.amounts(prices.of_mover(after, every), moves.cell_of(move[uses]))
        drawn[uses] = amounts["cards"]
        actions.step(after, every, move[uses], None)
        # The last coin is wanted for a journey.
        broke = (after.coins[after.turn, every] == 0) & (mover.coins[rows[uses]] > 0)
        gain[uses] += _lead(after) - broke
    if (i := where((drawn > 0) | (moves.verb_of(move) == Verb.SWAP))).size:
        column, worth = rows[i], _hands(mover, np.unique(rows[i]), plays)
        gain[i] -= worth[*np.minimum(at(mover.hand, rows[i]), _MOST), column]
        drawn = np.minimum(drawn[i], 2 * _MOST)
        for number in range(drawn.max() + 1):
            gain[i] += worth[*np.minimum(at(hand, i), _MOST), column] * (drawn == number)
            worth = _one_more(worth) if number < drawn.max() else worth
    return Ratings(rows, move, gain)


def _lead(state: State) -> Array:
    """[game] the mover's, if the game ended now."""
    coins, house = state.coins, state.tables.house
    if house["final_bonus"]:
        coins = coins + house.for_all("final_bonus", state, np.arange(len(state)))
    return lead(coins, state.turn)


def _hands(mover: Mover, asked: Ints, plays: Plays) -> Array:
    """[military, religious, civil, game] what a hand of so many cards brings, in those rows."""
    full = np.zeros_like(mover.hand)
    full[:, asked] = _MOST
    rows, kind, cards, gain = plays(replace(mover, hand=full, held=full.sum(axis=0)))
    single, i = np.zeros((len(KINDS), _MOST + 1, len(mover.games))), where(cards <= _MOST)
    np.maximum.at(single, (kind[i], cards[i], rows[i]), gain[i])
    best = single.copy()  # [kind, cards, game] by any number of plays
    for n in range(2, _MOST + 1):
        several = (single[:, m] + _AGAIN * best[:, n - m] for m in range(1, n))
        best[:, n] = np.max([best[:, n], *several], axis=0)
    military, religious, civil = best
    worth = military[:, None, None] + religious[:, None] + civil
    played = np.indices(worth.shape[:-1]).sum(axis=0)[..., None]
    worth *= played <= pawns.together(mover.state, mover.games)
    for axis in range(len(KINDS)):
        worth = np.maximum.accumulate(worth, axis=axis)
    return np.asarray(worth)


def _one_more(worth: Array) -> Array:
    """The same with a further card, which is as likely of one kind as of another."""
    further = np.minimum(np.arange(_MOST + 1) + 1, _MOST)
    mean: Array = (worth[further] + worth[:, further] + worth[:, :, further]) / len(KINDS)
    return mean
