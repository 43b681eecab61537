"""Moves with a bot's opinion of them."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, where
from timesim.engine.chance import Keys

#: From moves to whether each is to be avoided. Workers get it by pickle.
Avoided = Callable[[Ints], Mask]


def allowed(rows: Ints, moves: Ints, avoided: Avoided | None) -> Ints:
    """The places of the moves that are not avoided, and of all in a game that has no other."""
    return np.arange(len(rows)) if avoided is None else unless(rows, avoided(moves))


def unless(rows: Ints, unwanted: Mask) -> Ints:
    """The places that are not unwanted, and all those of a game that has no other."""
    return where(~unwanted | (np.bincount(rows, ~unwanted) == 0)[rows])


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

    def without(self, avoided: Avoided | None) -> "Ratings":
        i = allowed(self.rows, self.moves, avoided)
        return Ratings(*(part[i] for part in self))

    def shaken(self, luck: Keys) -> "Ratings":
        """With ties broken by each game's luck, so that no slot, column or cell is favoured."""
        noise = chance.bits(luck[self.rows], chance.Stream.BOTS, self.moves) >> np.uint64(44)
        return self._replace(values=self.values + noise * 2.0**-40)

    def best(self, luck: Keys | None = None) -> Ints:
        """Each game's move of the highest value. Among equals, its `luck` draws lots."""
        highest = np.full(self.rows.max(initial=-1) + 1, -np.inf)
        np.maximum.at(highest, self.rows, self.values)
        top = where(self.values == highest[self.rows])
        rows, moves = self.rows[top], self.moves[top]
        if luck is not None and len(top) > len(highest):
            lots = chance.bits(luck[rows], chance.Stream.BOTS, moves) >> np.uint64(11)
            return Ratings(rows, moves, lots.astype(float)).best()
        chosen = np.zeros(len(highest), np.intp)
        np.maximum.at(chosen, rows, moves)
        return chosen

    def shortlist(self, most: int) -> "Ratings":
        """Each game's best moves, each once: by game, and the best first."""
        order = np.lexsort((-self.values, self.moves, self.rows))
        rows, moves = self.rows[order], self.moves[order]
        order = order[(np.diff(rows, prepend=-1) != 0) | (np.diff(moves, prepend=-1) != 0)]
        order = order[np.lexsort((-self.values[order], self.rows[order]))]
        rows = self.rows[order]
        order = order[np.arange(len(rows)) - rows.searchsorted(rows) < most]
        return Ratings(*(part[order] for part in self))
