"""Trying moves in simulations over guesses at the hidden cards."""

from typing import Any, Protocol

import numpy as np

from timesim.bots import early_end
from timesim.bots.guesses import guess
from timesim.bots.ratings import Avoided, Ratings
from timesim.engine.batch import Array, Batch, Ints, runs
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine

STEPS = 256  # to a point, so that sums of verdicts are whole and exact


class Guide(Protocol):
    """What a search asks of whoever leads it. All positions that it hands over are guesses.

    `luck` is by game, and the same for all guesses at one game.
    """

    @property
    def looks(self) -> int:
        """How often it is asked for moves, since other luck may show it others."""

    @property
    def budget(self) -> int:
        """The simulations for a decision, unless the user sets them."""

    @property
    def caution(self) -> float:
        """By how many standard errors a move has to beat the one that it proposes first."""

    def width(self, budget: int) -> int:
        """The most moves that are tried with so many simulations."""

    def propose(self, state: Batch, luck: Keys, avoided: Avoided | None = None) -> Ratings:
        """Some legal moves of each game, at least one, and how good they look."""

    def judge(self, state: Batch, moves: Ints, seats: Ints, luck: Keys) -> Array:
        """[game] how well a move turns out for the seat, in whole numbers. May use up the state."""


def search(
    engine: Engine[Any],
    guide: Guide,
    budget: int,
    state: Batch,
    games: Ints,
    decisions: Ints,
    avoided: Avoided | None,
) -> Ratings:
    """The moves that the guide proposes for each game, by how it judges them.

    All moves meet the same guesses at the hidden cards. `budget` counts simulations a decision.
    """
    seats, luck = engine.decider(state, games), state.key[games]

    def guessed(rows: Ints, number: Ints) -> Any:
        return guess(engine, state, games[rows], decisions[rows], number)

    rows, look = runs(np.full(len(games), guide.looks))
    proposed = guide.propose(guessed(rows, look), luck[rows], avoided).of(rows).without(avoided)
    rows, moves, _ = proposed.shortlist(min(guide.width(budget), budget))
    if engine.variant.game.tactics and engine.extra_moves.size:
        # An extra action that the guide likes best is just made. The search is for what follows.
        best = rows.searchsorted(rows)
        keep = ~np.isin(moves, engine.extra_moves)[best] | (best == np.arange(len(rows)))
        rows, moves = rows[keep], moves[keep]

    width = np.bincount(rows)[rows]
    tried, number = runs(budget // width * (width > 1))
    verdicts = np.zeros(len(tried))
    for first in range(0, len(tried), step := max(engine.batch_size // 4, 1)):
        part = slice(first, first + step)
        i, nth = tried[part], number[part] + guide.looks
        verdicts[part] = guide.judge(guessed(rows[i], nth), moves[i], seats[rows[i]], luck[rows[i]])

    # Each verdict against that on the first move, with the same guess.
    place, times = np.arange(len(rows)) - rows.searchsorted(rows), np.maximum(budget // width, 1)
    gains = verdicts - verdicts[np.arange(len(tried)) - (place * times)[tried]]
    total, squares = (np.bincount(tried, each, len(rows)) for each in (gains, gains**2))
    error = np.sqrt(np.maximum(squares - total**2 / times, 0))
    # Among equals the guide's order decides.
    rated = Ratings(rows, moves, total - guide.caution * error - place / (place + 1))
    return early_end.weighed(engine, state, games, decisions, rated, avoided)
