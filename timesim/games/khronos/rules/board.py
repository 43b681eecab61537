"""Putting buildings and cubes on one era's board, taking them off, and finding them."""

import numpy as np

from timesim.engine.batch import Ints, Mask, add_at, at, of_player, where
from timesim.engine.events import Recorder
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.patches import Patch
from timesim.games.khronos.grid.planes import Plane, bit, column_of, row_of
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import CIVIL, NOBODY, REASON, SMALL

#: [kind, size, 1] each tile's number, counted from the hamlet, which a bare anchor stands for.
_BEYOND_HAMLET = np.arange(9, dtype=np.int8).reshape(3, 3, 1) - np.int8(CIVIL * 3 + SMALL)


def square(state: State, anchor: Ints, size: Ints | int = SMALL) -> Plane:
    """The footprint of one tile in each game."""
    return planes.square(state.tables.height, anchor, size + 1)


def occupied(state: State, era: int, games: Ints) -> Plane:
    return at(state.covered[era], games) | state.tables.printed


def printed_hamlets(state: State, era: int, games: Ints) -> Plane:
    """Those that no tile covers."""
    return state.tables.printed & ~at(state.covered[era], games)


def of_tile(state: State, era: int, games: Ints, kind: int, size: int) -> Plane:
    """The anchors of the buildings of one kind and size, printed ones included."""
    anchors = at(state.tiles[era, kind, size], games)
    if (kind, size) == (CIVIL, SMALL):
        anchors |= printed_hamlets(state, era, games)
    return anchors


def buildings(state: State, era: int, games: Ints) -> Plane:
    """[kind, size, row, game] the anchors of all buildings, printed ones included."""
    anchors = at(state.tiles[era], games)
    anchors[CIVIL, SMALL] |= printed_hamlets(state, era, games)
    return anchors


def under(state: State, era: int, games: Ints, cells: Plane) -> Plane:
    """[kind, size, row, game] the buildings that stand on any of the cells."""
    found: Plane = buildings(state, era, games) & planes.reach(cells)
    return found


def cells_of(anchors: Plane) -> Plane:
    """The cells under [kind, size, row, game] buildings."""
    small, medium, large = planes.union(anchors)
    cells: Plane = small | planes.footprints(medium | planes.footprints(large, 2), 2)
    return cells


def tile_at(state: State, era: int, games: Ints, anchor: Ints) -> tuple[Ints, Ints]:
    """The kind and size of the building with this anchor. A game may repeat."""
    found = of_player(state.tiles[era], row_of(anchor), games) & bit(anchor) != 0
    tile = (found * _BEYOND_HAMLET).sum(axis=(0, 1), dtype=np.int8) + np.intp(CIVIL * 3 + SMALL)
    kind = tile // 3
    return kind, tile - kind * 3


def has_tile(state: State, era: int, games: Ints, kind: Ints, size: Ints, anchor: Ints) -> Mask:
    """Whether that very tile stands at the anchor."""
    found: Mask = state.tiles[era][kind, size, row_of(anchor), games] & bit(anchor) != 0
    return found


def owner_at(state: State, era: int, games: Ints, anchor: Ints) -> Ints:
    """The owner of the building with this anchor, or NOBODY."""
    if era == REASON:
        return np.full(len(games), NOBODY)
    found = state.marked[era][row_of(anchor), :, games] & bit(anchor)[:, None] != 0
    return np.where(found.any(axis=1), found.argmax(axis=1), NOBODY)


def put(
    state: State, era: int, games: Ints, kind: Ints, size: Ints, anchor: Ints, owner: Ints
) -> Plane:
    """Put a tile from the stock on cells without tiles, and return its footprint.

    A military or religious one takes its owner's cube, or in Reason is a ruin.
    """
    footprint = square(state, anchor, size)
    state.tiles[era][kind, size, row_of(anchor), games] |= bit(anchor)
    patch = Patch(footprint, games, len(state))
    patch.write(state.covered[era], patch.read(state.covered[era]) | patch.of(footprint))
    add_at(state.stock, (kind, size, games), -1)
    owned = where(kind != CIVIL)
    games, anchor, owner = games[owned], anchor[owned], owner[owned]
    if era == REASON:
        state.ruins[row_of(anchor), games] |= bit(anchor)
    else:
        state.marked[era][row_of(anchor), owner, games] |= bit(anchor)
        state.supply[owner, games] -= 1
    return footprint


def remove(state: State, era: int, games: Ints, gone: Plane) -> None:
    """Take [kind, size, row, game] buildings off."""
    index, anchor = planes.members(planes.union(gone, (0, 1)))
    rank = np.arange(len(index)) - index.searchsorted(index)
    for turn in range(rank.max(initial=-1) + 1):
        i = where(rank == turn)
        remove_at(state, era, games[index[i]], anchor[i])


def remove_at(state: State, era: int, games: Ints, anchor: Ints) -> Plane:
    """Take off the building with each game's anchor, and return the cells that it stood on.

    Its tile goes back to the stock and its cubes to the supply. A printed hamlet only loses those.
    """
    kind, size = tile_at(state, era, games, anchor)
    row, others, cells = row_of(anchor), ~bit(anchor), square(state, anchor, size)
    if era == REASON:
        cubes = cubes_at(state, games, anchor)
        i = where(cubes.sum(axis=0) > 0)
        add_cubes(state, games[i], anchor[i], -at(cubes, i))
        state.ruins[row, games] &= others
    else:
        i = where(kind != CIVIL)
        owner = owner_at(state, era, games[i], anchor[i])
        state.marked[era][row[i], owner, games[i]] &= others[i]
        state.supply[owner, games[i]] += 1
    state.stock[kind, size, games] += has_tile(state, era, games, kind, size, anchor)
    state.tiles[era][kind, size, row, games] &= others
    patch = Patch(cells, games, len(state))
    patch.write(state.covered[era], patch.read(state.covered[era]) & ~patch.of(cells))
    return cells


def report(log: Recorder, event: str, state: State, era: int, games: Ints, which: Plane) -> None:
    """Record one event for each of [kind, size, row, game] buildings."""
    index, anchor = planes.members(planes.union(which, (0, 1)))
    games = games[index]
    kind, size = tile_at(state, era, games, anchor)
    ruin = (era == REASON) & (state.ruins[row_of(anchor), games] & bit(anchor) != 0)
    owner = owner_at(state, era, games, anchor)
    log.add(event, games, era=era, kind=kind, size=size, cell=anchor, owner=owner, ruin=ruin)


def cubes_at(state: State, games: Ints, anchor: Ints) -> Ints:
    """[player, game] the cubes on a building in Reason."""
    return state.cubes[:, row_of(anchor), column_of(anchor), games].astype(np.intp)


def one_cube(state: State, player: Ints) -> Ints:
    """[player, game] a single cube of that player, or none for NOBODY."""
    cubes: Ints = (np.arange(state.tables.players)[:, None] == player).astype(np.intp)
    return cubes


def add_cubes(state: State, games: Ints, anchor: Ints, cubes: Ints) -> None:
    """Move [player, game] cubes from the supply onto a building in Reason, or back if negative.

    A game may repeat, with different buildings.
    """
    if not games.size:
        return
    now = cubes_at(state, games, anchor) + cubes
    row, player = row_of(anchor), np.arange(state.tables.players)[:, None]
    state.cubes[:, row, column_of(anchor), games] = now
    add_at(state.supply, (player, games), -cubes)
    kind, size = tile_at(state, REASON, games, anchor)
    surplus = now.sum(axis=0) - state.tables.values[CIVIL, size]
    for plane, index, value in (
        (state.marked[REASON], (row, player, games), now > 0),
        (state.full, (row, games), (kind == CIVIL) & (surplus >= 0)),
        (state.overfull, (row, games), (kind == CIVIL) & (surplus > 0)),
    ):
        # Adding the difference sets or clears a bit, also where a word is met twice.
        add_at(plane, index, bit(anchor) * value - (plane[index] & bit(anchor)))
