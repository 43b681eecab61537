"""The further points to expect from an itinerary by the day's end."""

from functools import lru_cache
from math import prod

import numpy as np

from timesim.engine.batch import Array, Ints, at
from timesim.games.trekking.rules.tables import Tables, worth
from timesim.games.trekking.terms import COLUMNS, WILD

_STEPS = 16  # to a token, unless the table would be too large
_TABLE = 8_000_000  # entries at most
SPARE_CRYSTAL = 0.5  # what one is worth beyond its points, since it can be spent
_KNACK = 1.15  # what a token that the player picks is worth, against one that comes by chance


class Plans:
    """Takes it that tokens come to each column by chance, at the rate of an average card."""

    def __init__(self, tables: Tables) -> None:
        self._tables, cards = tables, slice(tables.ancestor + 1)
        a_take = tables.rewards[: WILD + 1, cards].sum(axis=0).mean()
        a_take += tables.source_rewards[: WILD + 1].sum(axis=0).mean()
        self._an_hour = round(float(_KNACK * a_take / tables.hours[cards].mean()), 6)

        crystal, plans, depth = (
            tables.rules.crystal_points + SPARE_CRYSTAL,
            tables.plans,
            tables.depth,
        )
        links = max(sum(row[-1] != "" for row in plan.rows) for plan in plans)
        shape = (1 + links, len(plans), len(COLUMNS), depth)
        self._means = min(2 * depth * _STEPS, max(_TABLE // prod(shape), 2))
        self._step = 2 * depth / self._means
        enough = _poisson(np.arange(self._means) * self._step, depth)

        # By tokens in a column and the mean of those to come: first what its own spaces will pay,
        # and then for each linked row the chance that the column does its part.
        table = np.zeros((*shape, self._means), np.float32)
        self._bonus = np.zeros((links, len(plans)), np.float32)
        self._rows = np.zeros((links, len(plans)), np.int32)  # the bit of each linked row
        for p, plan in enumerate(plans):
            spaces = np.array([[space != "" for space in row[:-1]] for row in plan.rows])
            prizes = np.array([list(map(worth, row)) for row in plan.rows]) @ (1, crystal)
            missing = (spaces.cumsum(axis=0) * spaces)[..., None] - np.arange(depth)
            covered = enough[np.maximum(missing, 0)]  # [row, column, tokens, mean]
            linked = [r for r, row in enumerate(plan.rows) if row[-1] != ""]
            table[0, p] = (covered * (missing > 0)[..., None] * prizes[:, :-1, None, None]).sum(
                axis=0
            )
            table[1 : 1 + len(linked), p] = covered[linked]
            self._bonus[: len(linked), p] = prizes[linked, -1]
            self._rows[: len(linked), p] = [1 << row for row in linked]
        self._table = table.reshape(len(table), -1)

    def expected(self, plan: Ints, tokens: Ints, hours: Ints, wilds: Ints | int = 0) -> Array:
        """With [column, game] tokens on it, and so many hours and wild tokens to come."""
        coming = (hours * self._an_hour + wilds * _KNACK) / (len(COLUMNS) * self._step)
        mean = np.minimum(coming + 0.5, self._means - 1).astype(np.intp)
        cell = self._tables.cell(plan, tokens)
        index, unpaid = cell * self._means + mean, ~np.bitwise_and.reduce(self._tables.served[cell])
        # Spelled out, so that the order of rounding is the same in any batch.
        a, b, c, d = at(self._table[0], index)
        points: Array = a + b + c + d
        for chances, bonus, row in zip(self._table[1:], self._bonus, self._rows, strict=True):
            a, b, c, d = at(chances, index)
            points += a * b * c * d * bonus[plan] * (unpaid & row[plan] != 0)
        return points.astype(float)


def _poisson(mean: Array, numbers: int) -> Array:
    """[number, mean] the chance of at least so many, coarse enough to be the same everywhere."""
    ratios = np.vstack([np.exp(-mean), mean / np.arange(1, numbers - 1)[:, None]])
    enough = np.vstack([np.ones(len(mean)), 1 - ratios.cumprod(axis=0).cumsum(axis=0)])
    rounded: Array = (enough * 128).round() / 128
    return rounded


@lru_cache(maxsize=4)
def of(tables: Tables) -> Plans:
    return Plans(tables)
