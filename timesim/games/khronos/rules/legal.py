"""Every condition on a move, as a mask that is named after its rule.

An action has *needs*, which the mover meets or not, and *sites*, the anchors that a rule allows.
`choices` takes the conjunction of both; `refusals` names the first that fails. A new condition is
one more mask here, and its sentence in `text/reasons.py`.
"""

from dataclasses import dataclass, fields
from functools import cached_property, reduce
from operator import and_, or_
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, at, of_player
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane, pulled
from timesim.games.khronos.rules import board, cards, pawns, prices
from timesim.games.khronos.rules.names import NO_SIZE, MoveParts, Names
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import CIVIL, ERAS, REASON, SIZES, SMALL, Verb

_ERAS = np.arange(len(ERAS))[:, None]
_SIZES = np.array(SIZES)[:, None]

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
        return Mover(self.state, *(at(getattr(self, f.name), rows) for f in fields(self)[1:]))

    @cached_property
    def names(self) -> Names:
        return Names(self.state, self.games, self.player)


@dataclass(frozen=True)
class Action:
    """A move that plays cards, without its cell. `old` is the size that an upgrade replaces."""

    verb: Verb
    era: int
    kind: int
    size: int = SMALL
    old: int = SMALL

    def parts(self, tables: Tables) -> MoveParts:
        """As formulas see it. What differs from site to site has a first axis for the class."""
        if self.verb in (Verb.BUILD, Verb.UPGRADE):
            return MoveParts(
                self.verb, self.era, self.kind, self.size, tables.site_classes[self.size].site
            )
        return MoveParts(
            self.verb, self.era, self.kind, SMALL if self.verb == Verb.DEMOLISH else _SIZES
        )

    def cost(self, mover: Mover) -> Any:
        """Cards of its kind: one number, or under a house rule [class of site, game]."""
        if self.verb not in (Verb.BUILD, Verb.UPGRADE):
            return 1
        old = self.old if self.verb == Verb.UPGRADE else NO_SIZE
        cost = prices.cards(mover.names, self.parts(mover.state.tables), old)
        return np.atleast_2d(cost) if np.ndim(cost) else cost


def met(conditions: Needs) -> Mask:
    """Their conjunction."""
    return reduce(and_, conditions.values())


def _priced(mover: Mover, parts: MoveParts) -> Needs:
    conditions = {"coins": mover.coins >= prices.coins(mover.names, parts)}
    if (house := mover.state.tables.house).forbid:
        conditions[HOUSE_RULE] = ~house.forbids(mover.names.at(parts))
    return conditions


def exchange_needs(mover: Mover) -> Needs:
    return {
        "exchange": ~mover.state.moved[mover.games],
        "cards": mover.held > 0,
        **_priced(mover, MoveParts(Verb.EXCHANGE)),
    }


def may_swap(mover: Mover) -> Mask:
    """Whether it is the time for one."""
    state, games = mover.state, mover.games
    return np.asarray((~state.moved[games] | state.exchanged[games]) & state.tables.rules.holdem)


def swap_needs(mover: Mover, taken: Ints, given: Ints) -> Needs:
    """For [swap] kinds taken and [kind, swap] cards given. The masks are [swap, game]."""
    state, games, number = mover.state, mover.games, given.sum(axis=0)[:, None]
    others = given[taken, np.arange(len(taken)), None] == 0
    conditions = {
        "swap": may_swap(mover) & others & (at(state.open_cards, games)[taken] >= number),
        "cards": reduce(
            and_, (held >= n[:, None] for held, n in zip(mover.hand, given, strict=True))
        ),
    }
    if (house := state.tables.house).forbid:
        conditions[HOUSE_RULE] = ~house.forbids(mover.names.at(MoveParts(Verb.SWAP)))
    return conditions


def travel_needs(mover: Mover, origin: Ints, destination: Ints) -> Needs:
    """Both eras broadcast against [game], and so do the masks."""
    return {
        "pawn": (mover.pawns[0] == origin) | (mover.pawns[1] == origin),
        "travel": origin != destination,
        **_priced(mover, MoveParts(Verb.TRAVEL, destination)),
    }


def spare_cards(mover: Mover, verb: Verb) -> Ints:
    """[kind, game] the cards among which an exchange or an `end` is listed with every choice."""
    chooses = verb == Verb.EXCHANGE or mover.state.tables.rules.keep_cards
    return mover.hand if chooses else np.zeros_like(mover.hand)


def needs(mover: Mover, action: Action) -> Needs:
    state, verb, cost = mover.state, action.verb, action.cost(mover)
    least = cost.min(axis=0) if np.ndim(cost) else cost
    conditions = {
        "pawn": mover.present[action.era],
        "cards": mover.hand[action.kind] >= least,
        "allowance": mover.allowance[action.era] >= least,
    }
    if verb in (Verb.BUILD, Verb.UPGRADE):
        conditions["stock"] = state.stock[action.kind, action.size][mover.games] > 0
    if action.era == REASON or (verb == Verb.BUILD and action.kind != CIVIL):
        conditions["cubes"] = mover.supply > 0
    if verb == Verb.DEMOLISH:
        conditions |= _priced(mover, action.parts(state.tables))
    return conditions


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
    if action.verb in (Verb.BUILD, Verb.UPGRADE):
        masks = _tile_sites(mover, rows, action)
        classes = state.tables.site_classes[action.size].anchors
    else:
        classes = at(state.tiles[era, kind], games)  # by size
        if action.verb == Verb.RESTORE:
            masks = {"target": planes.union(classes) & at(state.ruins, games)}
        else:
            classes[SMALL] |= board.printed_hamlets(state, era, games)
            masks = {"target": planes.union(classes), "capacity": ~at(state.full, games)}
    if (house := state.tables.house).forbid:
        forbidden = house.forbids(mover.names.at(action.parts(state.tables)))
        if forbidden.any():
            masks[HOUSE_RULE] = ~planes.union(classes * _of_rows(forbidden, rows)[:, None])
    return masks


def _of_rows(values: Array, rows: Ints) -> Array:
    """[class, row] from a formula's values, either axis of which may have a single entry."""
    values = np.atleast_2d(values)
    return values if values.shape[1] == 1 else at(values, rows)


def _payable(mover: Mover, rows: Ints, action: Action) -> Sites:
    """The surcharge is paid from what the tile's own cards leave."""
    tables, size, cost = mover.state.tables, action.size, action.cost(mover)
    held, allowance = mover.held[rows], mover.allowance[action.era][rows]
    if not np.ndim(cost):
        return {
            "cards": tables.affordable(size, held - cost),
            "allowance": tables.affordable(size, allowance - cost),
        }
    costs, classes = _of_rows(cost, rows), tables.site_classes[size].anchors

    def within(most: Ints, in_all: Ints) -> Plane:
        each = [tables.affordable(size, in_all - cost) * (cost <= most) for cost in costs]
        return planes.union(classes & np.array(each))

    return {
        "cards": within(mover.hand[action.kind][rows], held),
        "allowance": within(allowance, allowance),
    }


def _tile_sites(mover: Mover, rows: Ints, action: Action) -> Sites:
    state, games, tables = mover.state, mover.games[rows], mover.state.tables
    era, kind, size = action.era, action.kind, action.size
    occupied = board.occupied(state, era, games)
    masks = {"bounds": tables.on_map[size], **_payable(mover, rows, action)}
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
