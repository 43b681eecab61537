"""Which of many items go with winning, however popular each is."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from timesim.engine.batch import Array
from timesim.lab.stats.intervals import ALPHA, FEWEST_GAMES, holm

#: Real edges are taken to vary at least this much, so that a tendency still shows faintly.
_LEAST_VARIANCE = 0.02**2


@dataclass(frozen=True)
class Edges:
    #: The win rate of an item's holder, over all items and games.
    usual: float
    #: [item] its holder's win rate less `usual`, discounted for luck. NaN if seldom held.
    edge: Array
    #: [item] whether that is more than luck, corrected for the number of items.
    clear: Array


def edges(rates: Array, games: Array) -> Edges:
    """From [item] the win rate of its holder, and the number of games in which it had one.

    Winners hold more of everything, so an item is measured against the average item and not
    against an even share. The fewer its games, the more its edge is drawn towards zero.
    """
    games = games.astype(float)
    known = (games >= FEWEST_GAMES) & ~np.isnan(rates)
    edge, clear = np.full(len(rates), np.nan), np.zeros(len(rates), bool)
    if not known.any():
        return Edges(np.nan, edge, clear)
    n, usual = games[known], float(np.average(rates[known], weights=games[known]))
    gap, luck = rates[known] - usual, max(usual * (1 - usual), 1e-9) / n
    real = max(float(np.average(gap**2 - luck, weights=n)), _LEAST_VARIANCE)
    wins = rates[known] * n
    tails = stats.binom.cdf(np.ceil(wins), n, usual), stats.binom.sf(np.floor(wins) - 1, n, usual)
    clear[known] = holm(np.minimum(2 * np.minimum(*tails), 1)) < ALPHA
    edge[known] = np.where(clear[known], gap, gap * real / (real + luck))
    return Edges(usual, edge, clear)
