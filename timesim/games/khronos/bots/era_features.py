"""What each player holds in an era, how it could grow, and how it could be lost.

Who controls a domain and what it pays are the engine's answers. The rest is a look at the board.
"""

from typing import NamedTuple

import numpy as np

from timesim.bots.memo import Memo
from timesim.engine import chance
from timesim.engine.batch import ONLY, Array, Ints, Mask, at, runs, where
from timesim.engine.contract import Engine
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, domains, scoring
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import (
    CIVIL,
    FAITH,
    KINDS,
    LARGE,
    MEDIUM,
    MIGHT,
    OWNED_KINDS,
    REASON,
    RULING_KIND,
    SIZES,
    SMALL,
)

_F = np.float32
#: Of what is held: the numbers that are no coins, and those that tell how income could grow.
COUNTS = frozenset({"domains", "backing of the rich"})
PROSPECTS = frozenset(
    {
        *(f"{way} by a {tile}" for way in ("won", "annexes") for tile in ("hamlet", "town")),
        *("hamlets", "towns", "military ruins", "religious ruins", "large ruins"),
    }
)


class EraFeatures(NamedTuple):
    held: dict[str, Array]  # each [player, game]
    tiles: Array  # [tile, player, game] how many carry a cube of theirs
    open: dict[str, Array]  # each [game]: what is there for the taking


class _Domains:
    """Those of one era that hold any of some seeds."""

    def __init__(self, state: State, era: int, games: Ints, seeds: Plane) -> None:
        self.occupied = board.occupied(state, era, games)
        self.rows, self.cells = domains.reaching(state, seeds, self.occupied)
        self.games, self._shape = games[self.rows], (state.tables.players, len(games))
        self.worth = scoring.worth(state, era, self.games, self.cells).astype(_F)
        power = scoring.power(state, era, self.games, self.cells)
        self.top = power.max(axis=0)
        controls = (power == self.top) & (power > 0)
        self.second = (power * ~controls).max(axis=0)
        self.shared = controls.sum(axis=0) > 1
        self.owner = controls.argmax(axis=0)
        player, self._held = controls.nonzero()
        self._place = player * len(games) + self.rows[self._held]

    def total(self, numbers: Array) -> Array:
        """[player, game] the sum of a number over the domains that each controls."""
        sums = np.bincount(self._place, numbers[self._held], self._shape[0] * self._shape[1])
        return sums.reshape(self._shape).astype(_F)

    def highest(self, numbers: Array) -> Array:
        """[player, game] likewise the highest, or 0."""
        found = np.zeros(self._shape, _F)
        np.maximum.at(found.reshape(-1), self._place, numbers[self._held].astype(_F))
        return found

    def best(self, numbers: Array) -> Array:
        """[game] the highest of a number, whoever controls the domain."""
        found = np.zeros(self._shape[1], _F)
        np.maximum.at(found, self.rows, numbers.astype(_F))
        return found

    def feuds(self, strength: Array) -> tuple[Ints, Ints]:
        """Pairs of a paying domain and another player's that is at least as strong."""
        number = np.bincount(self.rows, minlength=self._shape[1])
        weak, place = runs(number[self.rows] * (self.worth > 0))
        strong = (number.cumsum() - number)[self.rows[weak]] + place
        i = where((self.owner[weak] != self.owner[strong]) & (strength[strong] >= strength[weak]))
        return weak[i], strong[i]


def free_sites(state: State, occupied: Plane) -> Plane:
    """[size, row, game] where a civil tile has room, and cards enough could be found for it."""
    tables = state.tables
    cheap = [tables.affordable(size, np.array([3 - size])) for size in SIZES]
    sites: Plane = ~planes.reach(occupied) & (tables.on_map & np.array(cheap))
    sites[SMALL] &= tables.dry[SMALL]
    return sites


def _marked_tiles(state: State, era: int, games: Ints, anchors: Plane) -> Array:
    """[tile, player, game] of [tile, row, game] anchors."""
    marked = at(state.marked[era], games).swapaxes(0, 1)
    return planes.count(anchors[:, None] & marked).astype(_F)


class Surveyor:
    """Of one era. Most moves leave some boards as they were, and those are not surveyed again."""

    def __init__(self, engine: Engine[State], era: int) -> None:
        self._era, self._memo = era, Memo()
        self._model = self._surveyed(engine.start(chance.keys(0, ONLY)), ONLY)

    def _surveyed(self, state: State, games: Ints) -> EraFeatures:
        return _reason(state, games) if self._era == REASON else _ruled(state, self._era, games)

    def _boards(self, state: State) -> list[Plane]:
        """All that a survey depends on."""
        boards = [state.tiles[self._era], state.marked[self._era]]
        if self._era == FAITH:
            boards.append(state.covered[MIGHT])
        if self._era == REASON:
            games, anchor = planes.members(planes.union(state.marked[REASON], 1))
            cubes, code = board.cubes_at(state, games, anchor), np.zeros(len(state), np.uint64)
            places = anchor << 3 | np.arange(len(cubes))[:, None]
            np.add.at(code, games, chance.keys(0, places << 8 | cubes).sum(axis=0))
            boards += [state.ruins, code.view(np.uint32).reshape(-1, 2).T]
        return boards

    def of(self, state: State) -> EraFeatures:
        def work_out(games: Ints) -> Array:
            held, tiles, free = self._surveyed(state, games)
            return np.vstack([*held.values(), *tiles, *free.values()], dtype=_F)

        table, (held, _, free) = self._memo.numbers(self._boards(state), work_out), self._model
        by_player = table[: -len(free)].reshape(-1, state.tables.players, len(state))
        return EraFeatures(
            dict(zip(held, by_player, strict=False)),
            by_player[len(held) :],
            dict(zip(free, table[-len(free) :], strict=True)),
        )


def _ruled(state: State, era: int, games: Ints) -> EraFeatures:
    """Might or Faith."""
    tables, kind = state.tables, RULING_KIND[era]
    buildings = board.buildings(state, era, games)
    found = _Domains(state, era, games, planes.union(buildings[kind]))
    rows, cells, worth = found.rows, found.cells, found.worth
    ruling = at(buildings[kind], rows) & cells
    number = planes.count(ruling)
    largest = np.where(number[LARGE] > 0, LARGE, (number[MEDIUM] > 0) * MEDIUM)
    backing = sum(number[size] * tables.values[kind, size] for size in SIZES)

    near = planes.touching(cells)
    beside = near & at(free_sites(state, found.occupied), rows)
    alone = beside[MEDIUM:] & tables.dry[MEDIUM:] & ~at(state.bridges[era, MEDIUM:], found.games)
    keep_fits, castle_fits = planes.nonempty(alone)
    weak = worth * (largest == SMALL) * keep_fits
    middling = worth * (largest == MEDIUM)

    # A civil tile between two domains gives both to the stronger one.
    loser, winner = found.feuds(found.top * 1024 + backing)
    joins = planes.nonempty(at(beside, loser) & at(near, winner))
    lost, won = np.zeros((2, len(SIZES), len(rows)), _F)
    for size in SIZES:
        i = where(joins[: size + 1].sum(axis=0) > 0)
        lost[size, loser[i]] = worth[loser[i]]
        np.maximum.at(won[size], winner[i], worth[loser[i]])

    civil = buildings[CIVIL]
    unclaimed = civil & ~planes.union_by_game(cells, rows, len(games))
    loose = at(planes.touching(board.cells_of(unclaimed[None]))[:LARGE], rows)
    annexes = planes.nonempty(beside[:LARGE] & loose)
    hamlets, towns = planes.count(at(civil[:LARGE], rows) & cells)
    held = {
        "income": found.total(worth),
        "income under a 1×1": found.total(worth * (largest == SMALL)),
        "income under a 3×3": found.total(worth * (largest == LARGE)),
        "richest domain": found.highest(worth),
        "backing of the rich": found.highest(np.minimum(backing, 8) * (worth >= 4)),
        "domains": found.total(np.ones(len(rows))),
        "open to a 2×2": found.highest(weak),
        "open to a 3×3": found.highest(middling * castle_fits),
        "open to an upgrade": found.highest(middling * (found.second > 0)),
        "lost by a hamlet": found.highest(lost[SMALL]),
        "lost by a town": found.highest(lost[MEDIUM]),
        "lost by a city": found.highest(lost[LARGE]),
        "lost by any joins": found.total(lost[MEDIUM]),
        "won by a hamlet": found.highest(won[SMALL]),
        "won by a town": found.highest(won[MEDIUM]),
        "annexes by a hamlet": np.minimum(found.total(annexes[SMALL]), 2),
        "annexes by a town": np.minimum(found.total(annexes[MEDIUM]), 2),
        "hamlets": found.total(hamlets),
        "towns": found.total(towns),
    }
    if era == FAITH:
        # Where Might has room for a 2×2, its shadow can crush what stands in Faith.
        room = free_sites(state, board.occupied(state, MIGHT, games))[MEDIUM]
        exposed = planes.reach(planes.footprints(room, 2))
        safe = planes.count(ruling & ~at(exposed, rows))
        crushed: Mask = safe[largest, np.arange(len(rows))] == 0
        held["ruler in a shadow's reach"] = found.highest(worth * crushed)
        held["all rulers in a shadow's reach"] = found.total(worth * crushed)
        held["civil in a shadow's reach"] = found.total(
            domains.value_of(state, CIVIL, at(civil & exposed, rows) & cells)
        )
    owned = np.concatenate(buildings[:CIVIL])
    free = planes.count(unclaimed)
    return EraFeatures(
        held,
        _marked_tiles(state, era, games, owned),
        {"free hamlets": free[SMALL], "free towns and cities": free[MEDIUM] + free[LARGE]},
    )


def _reason(state: State, games: Ints) -> EraFeatures:
    tables, buildings = state.tables, board.buildings(state, REASON, games)
    ranked, civil = buildings[:CIVIL, MEDIUM:], planes.union(buildings[CIVIL])
    found = _Domains(state, REASON, games, planes.union(ranked, (0, 1)))
    rows, cells, worth = found.rows, found.cells, found.worth
    ruins = planes.count(at(ranked & at(state.ruins, games), rows) & cells)  # [kind, size, domain]
    by_kind = (ruins * tables.values[:CIVIL, MEDIUM:, None]).sum(axis=1)
    ruined = by_kind.sum(axis=0)
    room = planes.nonempty(at(civil & ~at(state.full, games), rows) & cells)
    margin = (found.top - found.second) * ~found.shared
    free = room & (found.top == 0)
    held = {
        "income": found.total(worth),
        "income that is shared": found.total(worth * found.shared),
        "income that a cube would share": found.total(worth * (room & (margin == 1))),
        "richest domain": found.highest(worth + ruined),
        "domains": found.total(np.ones(len(rows))),
        **{f"{KINDS[k]} ruins": found.total(by_kind[k]) for k in OWNED_KINDS},
        "large ruins": found.total(ruins[0, 1] + ruins[1, 1]),
    }
    begun = planes.union(ranked, (0, 1))[None]
    return EraFeatures(
        held,
        _marked_tiles(state, REASON, games, np.concatenate([buildings[CIVIL], begun])),
        {
            "best free domain": found.best((worth + ruined) * free),
            "best free income": found.best(worth * free),
            "best domain with room": found.best((worth + ruined) * room),
            "cities with room": planes.count(buildings[CIVIL, LARGE] & ~at(state.full, games)),
            "towns with room": planes.count(buildings[CIVIL, MEDIUM] & ~at(state.full, games)),
        },
    )
