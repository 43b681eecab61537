"""Sets of cells as bits.

A plane has the axes [..., row, game]: one uint32 per row of the map, with bit c for column c.
`side` is the width of a square tile in cells.
"""

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, at, where
from timesim.games.khronos.terms import SPAN

Plane = Array  # of uint32, which numpy's type stubs lose in every shift
_FEW = 32  # games


def pack(grid: Mask) -> Plane:
    """[..., row, column] truth values as a plane that fits any number of games."""
    weights = np.uint32(1) << np.arange(grid.shape[-1], dtype=np.uint32)
    packed: Plane = (grid * weights).sum(axis=-1, dtype=np.uint32, keepdims=True)
    return packed


def bit(cell: Ints) -> Plane:
    """A cell's bit within its row."""
    return np.uint32(1) << (cell & (SPAN - 1)).astype(np.uint32)


def row_of(cell: Ints) -> Ints:
    return cell >> 5


def column_of(cell: Ints) -> Ints:
    return cell & (SPAN - 1)


def square(height: int, anchor: Ints, side: Ints | int = 1) -> Plane:
    """One square of cells in each game."""
    below = np.arange(height, dtype=np.uint8)[:, None] - row_of(anchor).astype(np.uint8)
    run = ((1 << side) - 1 << column_of(anchor)).astype(np.uint32)
    # Rows above the anchor wrap round to large numbers.
    return (below < np.asarray(side, np.uint8)) * run


def holds(plane: Plane, cell: Ints) -> Mask:
    """Whether each game's cell is in its set."""
    held: Mask = plane[..., row_of(cell), np.arange(len(cell))] & bit(cell) != 0
    return held


def union(planes: Plane, axis: int | tuple[int, ...] = 0) -> Plane:
    merged: Plane = np.bitwise_or.reduce(planes, axis=axis)
    return merged


def nonempty(plane: Plane) -> Mask:
    found: Mask = union(plane, axis=-2) != 0
    return found


def count(plane: Plane) -> Ints:
    total: Ints = np.bitwise_count(plane).sum(axis=-2, dtype=np.int16)
    return total


def pulled(plane: Plane, rows: int, columns: int) -> Plane:
    """The cells that have a member so many rows below and columns to the right of them."""
    if not rows:
        return plane >> columns if columns else plane
    moved = np.empty_like(plane)
    moved[..., -rows:, :] = 0
    np.right_shift(plane[..., rows:, :], columns, out=moved[..., :-rows, :])
    return moved


def footprints(anchors: Plane, side: int) -> Plane:
    """The cells under squares at these anchors."""
    for _ in range(side - 1):
        wide = anchors | anchors << 1
        anchors = wide.copy()
        anchors[..., 1:, :] |= wide[..., :-1, :]
    return anchors


def overlapping(cells: Plane, side: int) -> Plane:
    """The anchors at which a square would cover any of the cells."""
    for _ in range(side - 1):
        cells = _widened(cells, np.empty_like(cells))
    return cells


def _widened(cells: Plane, out: Plane) -> Plane:
    """With each cell, those above it and to its left."""
    wide = cells >> 1
    wide |= cells
    np.bitwise_or(wide[..., :-1, :], wide[..., 1:, :], out=out[..., :-1, :])
    out[..., -1, :] = wide[..., -1, :]
    return out


def halo(cells: Plane) -> Plane:
    """The cells and their neighbours edge to edge."""
    grown = cells << 1
    grown |= cells
    grown |= cells >> 1
    grown[..., 1:, :] |= cells[..., :-1, :]
    grown[..., :-1, :] |= cells[..., 1:, :]
    return grown


def isolated(cells: Plane) -> Plane:
    """The cells without a neighbour edge to edge."""
    alone: Plane = cells & ~(cells << 1 | cells >> 1)
    alone[..., 1:, :] &= ~cells[..., :-1, :]
    alone[..., :-1, :] &= ~cells[..., 1:, :]
    return alone


def reach(cells: Plane) -> Plane:
    """[size, row, game] the anchors at which a tile would cover any of the cells."""
    small, medium, large = anchors = np.empty((3, *cells.shape), cells.dtype)
    small[...] = cells
    _widened(_widened(small, medium), large)
    return anchors


def touching(cells: Plane) -> Plane:
    """[size, row, game] the anchors at which a tile would cover or touch any of the cells."""
    return reach(halo(cells))


def _spread(cells: Plane, within: Plane) -> Plane:
    """Some more of `within` that is connected to the cells, among it all of their neighbours."""
    # Adding a cell to its run of bits carries through the rest of the run.
    grown = cells + within
    grown ^= within
    grown |= cells
    grown &= within
    across: Plane = grown >> 1
    across |= grown
    across[1:] |= grown[:-1]
    across[:-1] |= grown[1:]
    across &= within
    return across


def flood(seeds: Plane, within: Plane) -> Plane:
    """All of `within` that is connected to the seeds, edge to edge."""
    front, games = seeds & within, seeds.shape[-1]
    if games <= _FEW:
        return _flood_of_a_few(front, within)
    while True:
        before = _spread(front, within)
        front = _spread(before, within)
        before ^= front
        # Dropping finished games costs a copy, so it waits until most are.
        if 2 * (unfinished := where(nonempty(before))).size <= games:
            if unfinished.size:
                front[:, unfinished] = flood(at(front, unfinished), at(within, unfinished))
            return front


def _flood_of_a_few(seeds: Plane, within: Plane) -> Plane:
    """With all planes as one long Python integer, on which a step is far quicker than a call."""
    row = SPAN * seeds.shape[-1]
    cells, room, left, right = (
        int.from_bytes(plane.astype("<u4", copy=False).tobytes(), "little")
        for plane in (seeds, within, within & within >> 1, within & within << 1)
    )
    while True:
        grown = (
            cells | cells >> 1 & left | cells << 1 & right | (cells >> row | cells << row) & room
        )
        if grown == cells:
            words = np.frombuffer(cells.to_bytes(4 * seeds.size, "little"), "<u4")
            return words.reshape(seeds.shape).astype(np.uint32)
        cells = grown


def corners(cells: Plane) -> Plane:
    """At least one cell of every connected part, and few more: the start of its topmost run."""
    below = np.zeros_like(cells)  # cells that are sure to be connected to the row above
    np.bitwise_and(cells[1:], cells[:-1], out=below[1:])
    for _ in range(3):
        below |= below >> 1 & cells
    found: Plane = cells & ~(cells << 1 | below)
    return found


def _lowest_column(words: Plane) -> Ints:
    lowest: Ints = np.bitwise_count(~words & (words - np.uint32(1)))
    return lowest


def first(plane: Plane) -> Ints:
    """Each game's first cell in reading order. No set may be empty."""
    row = (plane != 0).argmax(axis=0)
    cell: Ints = row * SPAN + _lowest_column(plane[row, np.arange(len(row))])
    return cell


def nth(plane: Plane, index: Ints) -> Ints:
    """Each game's cell of that index in reading order."""
    per_row = np.bitwise_count(plane)
    rest = index.astype(np.int16)
    row = np.zeros(len(rest), np.uint8)
    beyond = np.ones(len(rest), bool)
    for cells in per_row[:-1]:
        beyond &= rest >= cells
        rest -= cells * beyond
        row += beyond
    word = plane[row, np.arange(len(rest))]
    column = np.zeros(len(rest), np.uint32)
    for half in (16, 8, 4, 2, 1):
        cells = np.bitwise_count(word >> column & np.uint32((1 << half) - 1))
        beyond = rest >= cells
        rest -= cells * beyond
        column += beyond * np.uint32(half)
    return row.astype(np.intp) * SPAN + column


def members(plane: Plane) -> tuple[Ints, Ints]:
    """Every cell of a [row, game] plane as (game, cell), by game and then in reading order."""
    by_game = plane.T.ravel()
    found = where(by_game != 0)
    game, row = np.divmod(found, len(plane))
    words = by_game[found].astype("<u4", copy=False)
    place = where(np.unpackbits(words.view(np.uint8), bitorder="little").view(bool))
    word = row_of(place)
    return game[word], row[word] * SPAN + column_of(place)


def group_starts(game: Ints) -> Ints:
    """Where each run of equal numbers begins, for `reduceat` over the result of `members`."""
    begins = np.ones(len(game), bool)
    np.not_equal(game[1:], game[:-1], out=begins[1:])
    return where(begins)


def union_by_game(planes: Plane, game: Ints, games: int) -> Array:
    """Merge planes that belong to the same game. `game` is sorted, and may skip some."""
    merged = np.zeros((*planes.shape[:-1], games), np.uint32)
    if game.size:
        starts = group_starts(game)
        merged[..., game[starts]] = np.bitwise_or.reduceat(planes, starts, axis=-1)
    return merged
