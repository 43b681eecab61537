"""Numbers that were worked out for a board, kept for when it comes up again."""

from collections.abc import Callable, Sequence
from threading import Lock

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, where

_SLOTS = 2**14
_AT_ONCE = 1500  # boards; more take more memory and no less time


class Memo:
    """A table by a 64-bit hash of the board, in which a newer board takes an older one's slot."""

    def __init__(self) -> None:
        self._codes = np.zeros(_SLOTS, np.uint64)
        self._numbers = np.zeros((0, 0), np.float32)  # [slot, number]
        self._lock = Lock()

    def numbers(self, boards: Sequence[Array], work_out: Callable[[Ints], Array]) -> Array:
        """[number, game] by `work_out`, which may read nothing but the [..., game] `boards`."""
        codes, games, index = np.unique(_codes(boards), return_index=True, return_inverse=True)
        slots = ((codes >> np.uint64(48)) % np.uint64(_SLOTS)).astype(np.intp)
        with self._lock:
            if (new := where(self._codes[slots] != codes)).size:
                new = new[games[new].argsort()]  # which is kinder to the cache
                parts = np.array_split(games[new], -(-len(new) // _AT_ONCE))
                fresh = np.hstack([*map(work_out, parts)]).T
                if not self._numbers.size:
                    self._numbers = np.zeros((_SLOTS, fresh.shape[1]), np.float32)
            found = self._numbers[slots]
            if new.size:
                found[new] = fresh
                new = new[np.unique(slots[new], return_index=True)[1]]
                self._codes[slots[new]], self._numbers[slots[new]] = codes[new], found[new]
        return np.ascontiguousarray(found[index].T)


def _codes(boards: Sequence[Array]) -> chance.Keys:
    """[game] never 0, which marks an empty slot."""
    words = np.concatenate([each.reshape(-1, each.shape[-1]) for each in boards], dtype=np.uint32)
    codes: chance.Keys = np.einsum("w,wg->g", chance.keys(0, np.arange(len(words))), words)
    return codes | np.uint64(1 << 63)
