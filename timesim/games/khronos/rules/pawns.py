"""Where the pawns stand, and how many cards they may still play.

Nobody says which pawn acts or travels. So `state.shares` keeps, for each pawn, every number of
cards that it may have played so far, as bits. The other pawn played the rest.
"""

import numpy as np

from timesim.engine.batch import Ints, at, of_player
from timesim.games.khronos.rules.state import State


def eras(state: State, games: Ints) -> Ints:
    """[pawn, game] where the mover's pawns stand."""
    return of_player(state.pawns, state.turn[games], games)


def alone(state: State, games: Ints) -> Ints:
    """[pawn, game] how many more cards each pawn may play by itself."""
    shares = at(state.shares, games)
    fewest = np.bitwise_count(~shares & (shares - 1))
    left: Ints = state.tables.cards_per_pawn - fewest.astype(np.intp)
    return left


def together(state: State, games: Ints) -> Ints:
    """How many more cards both pawns may play, if they stand in one era."""
    left: Ints = 2 * state.tables.cards_per_pawn - state.played[games]
    return left


def allowance(state: State, games: Ints) -> Ints:
    """[era, game] how many more cards the mover may play there."""
    standing = eras(state, games)
    left = np.where(standing[0] == standing[1], together(state, games), alone(state, games))
    era = np.arange(3)[:, None]
    allowed: Ints = np.maximum((standing[0] == era) * left[0], (standing[1] == era) * left[1])
    return allowed


def use_allowance(state: State, games: Ints, era: Ints | int, cards: Ints | int) -> None:
    """Count cards that the mover plays in an era against the pawns there."""
    limit = state.tables.cards_per_pawn
    here, before = eras(state, games) == era, at(state.shares, games)
    shares = np.where(here, before << cards, before)
    pooled = before * here.all(axis=0)
    for part in range(np.max(cards, initial=0)):
        shares |= (pooled << part) * (part < cards)
    played = state.played[games] + cards
    least = np.maximum(played - limit, 0)  # or the other pawn would be over its limit
    state.shares[:, games] = shares & ((2 << limit) - (1 << least))
    state.played[games] = played


def travel(state: State, games: Ints, origin: Ints, destination: Ints) -> None:
    standing, shares = eras(state, games), at(state.shares, games)
    # Of two pawns in one era, either may be the one that leaves.
    shares = np.where(standing[0] == standing[1], shares[0] | shares[1], shares)
    standing[(standing[0] != origin).astype(np.intp), np.arange(len(games))] = destination
    swap = standing[0] > standing[1]
    state.pawns[:, state.turn[games], games] = np.where(swap, standing[::-1], standing)
    state.shares[:, games] = np.where(swap, shares[::-1], shares)
    state.journeys[games] += 1


def refresh(state: State, games: Ints) -> None:
    state.played[games] = state.journeys[games] = 0
    state.shares[:, games] = 1
