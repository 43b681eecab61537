"""Reading and writing only the rows of a board that matter.

Most changes and most domains reach a few rows, and a large batch does not fit the cache.
"""

import numpy as np

from timesim.engine.batch import Ints, at, where
from timesim.games.khronos.grid.planes import Plane


class Patch:
    """The rows in which a [row, game] plane has any cell, for some games of a batch.

    A *word* is one such row of one game. `stored` planes are the state's own, which are contiguous.
    """

    def __init__(self, cells: Plane, games: Ints, batch: int) -> None:
        self._local = where(cells.ravel() != 0)
        self.row = row = self._local // max(len(games), 1)
        self.index = self._local - row * len(games)  # [word] into `games`
        self._stored = row * batch + games[self.index]
        self._games, self._area = len(games), len(cells) * batch

    def of(self, plane: Plane) -> Plane:
        """[..., word] from planes of just these games."""
        return at(_flat(plane), self._local)

    def read(self, stored: Plane) -> Plane:
        """[..., word] from planes of the whole batch."""
        return at(_flat(stored), self._stored)

    def write(self, stored: Plane, words: Plane) -> None:
        """Change planes of the whole batch. No game may repeat."""
        if words.ndim == 1:
            stored.reshape(-1)[self._stored] = words
        else:
            for plane, part in zip(stored, words, strict=True):
                self.write(plane, part)

    def keep(self, stored: Plane, words: Plane) -> None:
        """Take out of sparse planes of the whole batch all cells but these."""
        before = self.read(stored)
        after = (before & words).ravel()
        plane, word = np.divmod(changed := where(after != before.ravel()), len(self.index))
        stored.reshape(-1)[plane * self._area + self._stored[word]] = after[changed]

    def add(self, stored: Plane, plane: Ints, words: Plane) -> None:
        """Put cells into one of several stored planes, which is given by game. One may repeat."""
        np.bitwise_or.at(stored.reshape(-1), plane[self.index] * self._area + self._stored, words)

    def total(self, numbers: Ints) -> Ints:
        """[..., game] the sums of [..., word] numbers."""
        return self._combined(np.add, numbers)

    def highest(self, numbers: Ints) -> Ints:
        """[..., game] the highest of [..., word] numbers, none of which is below 0."""
        return self._combined(np.maximum, numbers)

    def _combined(self, how: np.ufunc, numbers: Ints) -> Ints:
        combined = np.zeros((*numbers.shape[:-1], self._games), np.intp)
        if self.index.size:
            parts = numbers.reshape(-1, len(self.index)).astype(np.intp, copy=False)
            for result, part in zip(combined.reshape(-1, self._games), parts, strict=True):
                how.at(result, self.index, part)
        return combined

    def plane(self, words: Plane, height: int) -> Plane:
        """[row, game] with these words, and no cell in any other row."""
        plane = np.zeros((height, self._games), np.uint32)
        plane.reshape(-1)[self._local] = words
        return plane


def _flat(plane: Plane) -> Plane:
    return plane.reshape(*plane.shape[:-2], plane.shape[-2] * plane.shape[-1])
