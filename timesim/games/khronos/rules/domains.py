"""Domains, and the masks that follow from them.

No labels are stored. A domain is found by flooding from one of its cells, and a tile touches two
domains exactly where it touches one of them and any building outside that one.
"""

from typing import NamedTuple

import numpy as np

from timesim.engine.batch import Ints, Mask, at, of_player, where
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.patches import Patch
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import CIVIL, LARGE, MEDIUM, SIZES, SMALL


def containing(state: State, cell: Ints, occupied: Plane) -> Plane:
    """The domain of one cell in each game."""
    return planes.flood(board.square(state, cell), occupied)


def reaching(state: State, cells: Plane, occupied: Plane) -> tuple[Ints, Plane]:
    """Every domain with one of the cells, once, as (index of its game, domain)."""
    seeds = planes.corners(cells & occupied)
    index, seed = planes.members(seeds)
    domain = containing(state, seed, at(occupied, index))
    once = where(planes.first(domain & at(seeds, index)) == seed)
    return index[once], at(domain, once)


def is_top(present: Mask) -> Mask:
    """Of [..., size, game] sizes that are present, the largest."""
    top = present.copy()
    top[..., MEDIUM, :] &= ~present[..., LARGE, :]
    top[..., SMALL, :] &= ~(present[..., MEDIUM, :] | present[..., LARGE, :])
    return top


class _Area(NamedTuple):
    """Some cells in each game, and what the state's masks should say in and around them."""

    cells: Plane  # [row, game]
    near: Plane  # [size, row, game] anchors that touch them
    bridges: Plane
    tied: Plane


def _examine(
    state: State, era: int, games: Ints, domain: Plane, occupied: Plane
) -> tuple[_Area, Mask]:
    """A domain's area, and [kind, size, game] the largest buildings that it has."""
    near, patch = planes.touching(domain), Patch(domain, games, len(state))
    ranked = patch.read(state.tiles[era, :CIVIL]) & patch.of(domain)  # [kind, size, word]
    number = patch.total(np.bitwise_count(ranked))
    top = is_top(number > 0)
    tied = planes.union(ranked * at(top & (number > 1), patch.index), (0, 1))
    bridges = near & planes.touching(occupied & ~domain)
    return _Area(domain, near, bridges, patch.plane(tied, len(domain))), top


def _store(state: State, era: int, games: Ints, area: _Area) -> None:
    """Overwrite the masks of an area, and leave it without rivals."""
    patch = Patch(area.near[LARGE], games, len(state))
    elsewhere, bridges = ~patch.of(area.near), state.bridges[era]
    patch.write(bridges, patch.read(bridges) & elsewhere | patch.of(area.bridges))
    patch.keep(state.rivals[era], elsewhere)
    if (i := where(state.unsettled[era][games] | planes.nonempty(area.tied))).size:
        tied = at(state.tied[era], games[i]) & ~at(area.cells, i) | at(area.tied, i)
        state.tied[era][:, games[i]] = tied
        state.unsettled[era][games[i]] = planes.nonempty(tied)


def _add_rivals(state: State, era: int, games: Ints, near: Plane, top: Mask) -> None:
    """Beside each domain, bar tiles that would equal its largest. A game may repeat."""
    tile, i = np.divmod(where(top.ravel()), len(games))
    anchors = of_player(near.swapaxes(0, 1), tile % len(SIZES), i)
    patch = Patch(anchors, games[i], len(state))
    patch.add(state.rivals[era], tile, patch.of(anchors))


def survey_growth(state: State, era: int, games: Ints, footprint: Plane) -> None:
    """Renew the masks after a tile was put down and no cell was vacated."""
    if games.size:
        occupied = board.occupied(state, era, games)
        area, top = _examine(state, era, games, planes.flood(footprint, occupied), occupied)
        _store(state, era, games, area)
        _add_rivals(state, era, games, area.near, top)


def survey(state: State, era: int, games: Ints, changed: Plane) -> None:
    """Renew the masks after any change to these cells, which may have split a domain."""
    if not games.size:
        return
    occupied = board.occupied(state, era, games)
    near = planes.touching(changed)
    # Where a tile would have bridged to the changed cells, the far side decides now.
    small, medium, large = at(state.bridges[era], games) & near
    involved = changed | small | planes.footprints(medium | planes.footprints(large, 2), 2)
    index, domain = reaching(state, planes.halo(involved), occupied)
    each, top = _examine(state, era, games[index], domain, at(occupied, index))
    cells, bridges, tied = (
        planes.union_by_game(mask, index, len(games)) for mask in (domain, each.bridges, each.tied)
    )
    cells |= changed
    _store(state, era, games, _Area(cells, planes.touching(cells), bridges, tied))
    _add_rivals(state, era, games[index], each.near, top)


def value_of(state: State, kind: Ints | int, anchors: Plane) -> Ints:
    """[..., game] the total value of [..., size, row, game] buildings of a kind."""
    values = np.atleast_2d(state.tables.values[kind]).T
    total: Ints = (planes.count(anchors) * values).sum(axis=-2)
    return total
