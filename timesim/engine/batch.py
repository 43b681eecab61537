"""Many games as one struct of arrays. The last axis of every array is the game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
B = TypeVar("B", bound="Batch")


@dataclass
class Batch:
    """Base of each game's state. Fields that are no arrays are constant and shared by copies.

    The arrays must be contiguous, since steps write through flat views. `select` makes them so.
    """

    key: NDArray[np.uint64]  # [game] the source of all its randomness

    def __len__(self) -> int:
        return len(self.key)

    def select(self, games: Ints) -> Self:
        """A new batch with copies of these games. An index may repeat."""
        arrays: dict[str, Any] = {
            name: at(value, games)
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        return replace(self, **arrays)

    def copy(self) -> Self:
        return self.select(np.arange(len(self)))


def joined(batches: Sequence[B]) -> B:
    """The games of several batches of one engine, one after the other."""
    arrays: dict[str, Any] = {
        name: np.concatenate([vars(batch)[name] for batch in batches], axis=-1)
        for name, value in vars(batches[0]).items()
        if isinstance(value, np.ndarray)
    }
    return replace(batches[0], **arrays)


#: The `games` argument for a batch of one.
ONLY: Ints = np.zeros(1, np.intp)
ONLY.setflags(write=False)


def at(array: Array, games: Ints) -> Array:
    """`array[..., games]`, but faster, and contiguous along the games."""
    # To wrap is quicker than to check bounds, and treats negative indices alike.
    return array.take(games, -1, None, "wrap")


def of_player(array: Array, player: Ints, games: Ints) -> Array:
    """`array[..., player, games]`: one player's entry in each of the games."""
    flat = array.reshape(*array.shape[:-2], -1)
    return at(flat, player.astype(np.intp, copy=False) * array.shape[-1] + games)


def set_player(array: Array, player: Ints, games: Ints, values: Array | int) -> None:
    """`array[..., player, games] = values`, but faster."""
    index = player.astype(np.intp, copy=False) * array.shape[-1] + games
    if array.ndim == 2:
        array.reshape(-1)[index] = values
    else:
        for part, value in zip(array, np.asarray(values), strict=True):
            part.reshape(-1)[index] = value


def add_at(array: Array, index: tuple[Ints | int, ...], amounts: Array | int) -> None:
    """`array[index] += amounts`, but faster. An index may repeat, and none may be negative."""
    flat = index[0]
    for size, place in zip(array.shape[1:], index[1:], strict=True):
        flat = flat * size + place
    np.add.at(
        array.reshape(-1), np.ravel(flat), np.ravel(amounts) if np.ndim(flat) > 1 else amounts
    )


def first_lowest(values: Array) -> Ints:
    """`values.argmin(axis=0)`, but faster for a few long rows."""
    lowest = values.min(axis=0)
    found, before = np.zeros(len(lowest), np.intp), np.ones(len(lowest), bool)
    for row in values[:-1]:
        before &= row != lowest
        found += before
    return found


def runs(lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths, laid end to end: each item's run, and its place within it."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (lengths.cumsum() - lengths)[run]


def where(mask: Mask) -> Ints:
    """The indices at which a flat mask holds."""
    return mask.nonzero()[0]


def keep_freed_memory() -> None:
    """Spare a long run the cost of fetching each step's temporary arrays from the system anew.

    glibc keeps freed memory up to twice the largest block that it has seen freed, if that block
    is below 32 MB. The block is never touched, so this costs nothing, here or on other systems.
    """
    np.empty(30_000_000, np.uint8)
