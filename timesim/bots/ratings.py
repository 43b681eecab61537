"""Moves with a bot's opinion of them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, where
from timesim.engine.chance import Keys


def weight(default: float, meaning: str) -> Any:
    """A field of a game's `Weights`."""
    return Field(default, description=meaning)


class Ratings(NamedTuple):
    """Some moves of several games. `rows` count the games from 0, and none is left out."""

    rows: Ints
    moves: Ints
    values: Array

    @classmethod
    def joined(cls, parts: Iterable["Ratings"]) -> "Ratings":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def of(self, rows: Ints) -> "Ratings":
        """The same, where its games are these rows of a larger batch."""
        return self._replace(rows=rows[self.rows])

    def shaken(self, luck: Keys) -> "Ratings":
        """With ties broken by each game's luck, so that no slot, column or cell is favoured."""
        noise = chance.bits(luck[self.rows], chance.Stream.BOTS, self.moves) >> np.uint64(44)
        return self._replace(values=self.values + noise * 2.0**-40)

    def best(self) -> Ints:
        """Each game's move of the highest value."""
        highest = np.full(self.rows.max(initial=-1) + 1, -np.inf)
        np.maximum.at(highest, self.rows, self.values)
        top = where(self.values == highest[self.rows])
        moves = np.zeros(len(highest), np.intp)
        np.maximum.at(moves, self.rows[top], self.moves[top])
        return moves

    def shortlist(self, most: int) -> "Ratings":
        """Each game's best moves, each once: by game, and the best first."""
        order = np.lexsort((-self.values, self.moves, self.rows))
        rows, moves = self.rows[order], self.moves[order]
        order = order[(np.diff(rows, prepend=-1) != 0) | (np.diff(moves, prepend=-1) != 0)]
        order = order[np.lexsort((-self.values[order], self.rows[order]))]
        rows = self.rows[order]
        order = order[np.arange(len(rows)) - rows.searchsorted(rows) < most]
        return Ratings(*(part[order] for part in self))
