"""Every condition on a move, as a mask that is named after its rule.

An action has *needs*, which the mover meets or not, and *sites*, the anchors that a rule allows.
`choices` takes the conjunction of both; `refusals` names the first that fails.
"""

from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

import numpy as np

from timesim.engine.batch import Ints, Mask, at, of_player
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane, pulled
from timesim.games.khronos.rules import board, cards, pawns
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import CIVIL, ERAS, REASON, SIZES, SMALL, Verb

_ERAS = np.arange(len(ERAS))[:, None]

Needs = dict[str, Mask]
Sites = dict[str, Plane]


@dataclass(frozen=True)
class Mover:
    """What the player on turn has, in some of a batch's games."""

    state: State
    games: Ints
    player: Ints  # [game]
    hand: Ints  # [kind, game]
    held: Ints  # [game] all kinds together
    coins: Ints  # [game]
    supply: Ints  # [game]
    pawns: Ints  # [pawn, game]
    present: Mask  # [era, game] whether a pawn stands there
    allowance: Ints  # [era, game]

    @classmethod
    def of(cls, state: State, games: Ints) -> "Mover":
        player, hand = state.turn[games], cards.hand(state, games)
        standing = pawns.eras(state, games)
        return cls(
            state,
            games,
            player,
            hand,
            held=hand.sum(axis=0),
            coins=of_player(state.coins, player, games),
            supply=of_player(state.supply, player, games),
            pawns=standing,
            present=(standing[0] == _ERAS) | (standing[1] == _ERAS),
            allowance=pawns.allowance(state, games),
        )

    def only(self, rows: Ints) -> "Mover":
        return Mover(self.state, *(at(v, rows) for v in list(vars(self).values())[1:]))

    def has_pawn(self, era: int) -> Mask:
        present: Mask = self.present[era]
        return present


@dataclass(frozen=True)
class Action:
    """A move that plays cards, without its cell. `old` is the size that an upgrade replaces."""

    verb: Verb
    era: int
    kind: int
    size: int = SMALL
    old: int = SMALL

    def cost(self, state: State) -> int:
        """Cards of its kind."""
        values = state.tables.values[self.kind]
        if self.verb == Verb.UPGRADE:
            return int(values[self.size] - values[self.old])
        return int(values[self.size]) if self.verb == Verb.BUILD else 1


def exchange_needs(mover: Mover) -> Needs:
    return {
        "exchange": ~mover.state.moved[mover.games],
        "coins": mover.coins >= mover.state.tables.rules.exchange_cost,
    }


def travel_needs(mover: Mover) -> Needs:
    return {"coins": mover.coins >= mover.state.tables.rules.travel_cost}


def needs(mover: Mover, action: Action) -> Needs:
    state, verb, cost = mover.state, action.verb, action.cost(mover.state)
    met = {
        "pawn": mover.present[action.era],
        "cards": mover.hand[action.kind] >= cost,
        "allowance": mover.allowance[action.era] >= cost,
    }
    if verb in (Verb.BUILD, Verb.UPGRADE):
        met["stock"] = state.stock[action.kind, action.size][mover.games] > 0
    if action.era == REASON or (verb == Verb.BUILD and action.kind != CIVIL):
        met["cubes"] = mover.supply > 0
    if verb == Verb.DEMOLISH:
        met["coins"] = mover.coins >= state.tables.rules.demolish_cost
    return met


def _with_targets(mover: Mover, rows: Ints, action: Action) -> Ints:
    """Of these rows, at least those with any site. It spares most games the costly upgrades."""
    if action.verb != Verb.UPGRADE or action.kind == CIVIL:
        return rows
    return rows[planes.nonempty(_own(mover, rows, action))]


def _own(mover: Mover, rows: Ints, action: Action) -> Plane:
    """The mover's buildings of the kind and size that an upgrade replaces."""
    state, games = mover.state, mover.games[rows]
    own: Plane = at(state.tiles[action.era, action.kind, action.old], games)
    own &= of_player(state.marked[action.era], mover.player[rows], games)
    return own


def allowed(mover: Mover, rows: Ints, action: Action) -> tuple[Ints, Plane]:
    """For rows that meet an action's needs: those that may have any site, and their sites."""
    if not (rows := _with_targets(mover, rows, action)).size:
        return rows, np.zeros((mover.state.tables.height, 0), np.uint32)
    return rows, reduce(and_, sites(mover, rows, action).values())


def sites(mover: Mover, rows: Ints, action: Action) -> Sites:
    """For the games in `rows` of the mover."""
    state, games, era, kind = mover.state, mover.games[rows], action.era, action.kind
    if action.verb == Verb.DEMOLISH:
        return {"target": at(state.tiles[era, kind, SMALL], games)}
    if action.verb == Verb.RESTORE:
        return {"target": planes.union(at(state.tiles[era, kind], games)) & at(state.ruins, games)}
    if action.verb == Verb.POPULATE:
        civil = reduce(or_, (board.of_tile(state, era, games, CIVIL, size) for size in SIZES))
        return {"target": civil, "capacity": ~at(state.full, games)}
    return _tile_sites(mover, rows, action)


def _tile_sites(mover: Mover, rows: Ints, action: Action) -> Sites:
    state, games, tables = mover.state, mover.games[rows], mover.state.tables
    era, kind, size, cost = action.era, action.kind, action.size, action.cost(state)
    occupied = board.occupied(state, era, games)
    # The surcharge is paid from what the tile's own cards leave.
    held, allowance = mover.held[rows], mover.allowance[era][rows]
    masks = {
        "bounds": tables.on_map[size],
        "cards": tables.affordable(size, held - cost),
        "allowance": tables.affordable(size, allowance - cost),
    }
    if action.verb == Verb.BUILD:
        masks["occupied"] = ~planes.overlapping(occupied, size + 1)
    else:
        old = board.of_tile(state, era, games, kind, action.old)
        masks["upgrade"] = _growing(old, action.old + 1, size + 1, ~occupied)
        if kind != CIVIL:
            masks["owner"] = planes.overlapping(_own(mover, rows, action), size - action.old + 1)
    if kind != CIVIL or size == SMALL:
        masks["river"] = tables.dry[size]
    if kind != CIVIL:
        masks["dominion"] = ~at(state.bridges[era, size], games)
        masks["hierarchy"] = ~at(state.rivals[era, kind, size], games)
    return masks


def _growing(old: Plane, old_side: int, side: int, free: Plane) -> Plane:
    """The anchors whose footprint holds all of one old building, and otherwise free cells."""
    lines, offsets = range(side), range(side - old_side + 1)
    # With the old building at some offset, the rows and columns that miss it must be free.
    others = [[i for i in lines if not 0 <= i - offset < old_side] for offset in offsets]

    def flanked(middle: Plane, sides: Plane, down: int, right: int) -> Plane:
        """Along rows or columns: `middle` at some offset, and `sides` on all other lines."""
        fits = (
            reduce(
                and_,
                (pulled(sides, i * down, i * right) for i in rest),
                pulled(middle, offset * down, offset * right),
            )
            for offset, rest in enumerate(others)
        )
        return reduce(or_, fits)

    free_column = reduce(and_, (pulled(free, i, 0) for i in range(old_side)))
    free_row = reduce(and_, (pulled(free, 0, i) for i in lines))
    return flanked(flanked(old, free_column, 0, 1), free_row, 1, 0)
