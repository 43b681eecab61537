"""A few sites for each action that are worth a look, and the coins that each would bring.

The gains are a player's estimates. They leave out what a shadow covers and how a join is settled.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, at, of_player, where
from timesim.engine.chance import Keys
from timesim.games.khronos.bots.control import (
    Incomes,
    Paydays,
    PayingDomains,
    Standing,
    adds_up,
    collected,
    stakes,
)
from timesim.games.khronos.bots.weights import Weights
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane, bit, row_of
from timesim.games.khronos.rules import board, legal, prices
from timesim.games.khronos.rules.choices import ACTIONS, stem
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.names import NO_SIZE
from timesim.games.khronos.rules.prices import Quote
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import CIVIL, ERAS, FAITH, MIGHT, REASON, RULING_KIND, SMALL, Verb

_ALL = [action for actions in ACTIONS for action in actions]
STEM = np.array([stem(action) for action in _ALL])  # these six by action
VERB, ERA, KIND, SIZE, _OLD = np.array([(a.verb, a.era, a.kind, a.size, a.old) for a in _ALL]).T
PLACES_TILE = (VERB == Verb.BUILD) | (VERB == Verb.UPGRADE)
_MOST_CLASSES = 16  # of site, that are each worth a look
_ANYWHERE = ~np.uint32(0)
_ERAS = np.arange(len(ERAS))[:, None]
#: [era, action] whether it can change who is paid what there.
_MATTERS = ((ERA == _ERAS) | ((ERA == MIGHT) & (_ERAS == FAITH) & (SIZE > SMALL))) & (
    (KIND == CIVIL) | (np.array(RULING_KIND)[:, None] == KIND) | (_ERAS == REASON)
)


#: Rows, an action for each, and its [row of the map, ...] sites.
Open = tuple[Ints, Ints, Plane]


class Candidates(NamedTuple):
    rows: Ints
    action: Ints
    cell: Ints

    @property
    def moves(self) -> Ints:
        moves: Ints = STEM[self.action] | self.cell
        return moves


@lru_cache(maxsize=8)
def _added(tables: Tables) -> Ints:
    """[action] the value that a tile adds, or else 1."""
    old = np.where(VERB == Verb.UPGRADE, _OLD, NO_SIZE)
    return np.where(PLACES_TILE, prices.usual_cards(tables, KIND, SIZE, old), 1)


def open_actions(mover: Mover, every: bool = False) -> Open:
    """All that the allowance lets the mover play, pawns aside.

    Unless `every` one is wanted, demolitions that cannot pay are left out.
    """
    rows: list[Ints] = [np.zeros(0, np.intp)]
    actions = rows.copy()
    sites = [np.zeros((mover.state.tables.height, 0), np.uint32)]
    paid = every or mover.state.tables.house["bonus"]
    for number, action in enumerate(_ALL):
        if action.verb == Verb.DEMOLISH and not (_MATTERS[action.era, number] or paid):
            continue
        needs = legal.needs(mover, action)
        del needs["pawn"]
        if (able := where(legal.met(needs))).size:
            able, allowed = legal.allowed(mover, able, action)
            if action.verb == Verb.DEMOLISH and not every:
                marked = mover.state.marked[action.era]
                allowed &= ~of_player(marked, mover.player[able], mover.games[able])
            some = where(planes.nonempty(allowed))
            rows.append(able[some])
            actions.append(np.full(len(some), number))
            sites.append(at(allowed, some))
    return np.concatenate(rows), np.concatenate(actions), np.concatenate(sites, axis=1)


def _by_size(by_size: Plane, size: Ints, index: Ints) -> Plane:
    """From [size, row, game] planes, each index's plane for its own size."""
    return of_player(by_size.swapaxes(0, 1), size, index)


def preferring(sites: Plane, better: Plane) -> Plane:
    """The better sites where there are any, else all."""
    preferred: Plane = sites & (better | _ANYWHERE * ~planes.nonempty(sites & better))
    return preferred


def gather(mover: Mover, possible: Open, known: list[PayingDomains], luck: Keys) -> Candidates:
    """For each action, a site beside each domain where it could pay, and one anywhere."""
    state, tables = mover.state, mover.state.tables
    rows, action, sites = possible
    size = SIZE[action]
    plain = at(tables.without_surcharge, size) | _ANYWHERE * ~PLACES_TILE[action]
    # A shadow should not fall on the player's own domains in Faith.
    own = known[FAITH].area(known[FAITH].standing.held) & ~board.occupied(state, MIGHT, mover.games)
    crushes = _by_size(planes.reach(own), size, rows)
    crushes *= ((ERA == MIGHT) & (SIZE > SMALL))[action]
    sites = preferring(sites, ~crushes)

    tile = where(PLACES_TILE[action])
    rivals = np.stack([planes.touching(e.area(e.standing.lost)) for e in known[:REASON]], axis=-2)
    rivals = rivals.reshape(*rivals.shape[:2], -1)  # [size, row, era and game]
    beside = _by_size(rivals, size[tile], ERA[action[tile]] * len(mover.games) + rows[tile])
    found = [(tile, np.zeros_like(tile), preferring(at(sites, tile), ~beside))]

    found += _wherever_paid(tables, action, sites)

    for era, each in enumerate(known):
        some = where(_MATTERS[era][action])
        i, domain, place = each.pairs(rows[some])
        i = some[i]
        keep = where(_promising(state, era, action[i], each.standing, domain))
        i, domain, place = i[keep], domain[keep], 2 * (place[keep] * len(ERAS) + era) + 1
        beside = at(sites, i) & _by_size(each.near, size[i], domain)
        if era != REASON:
            j = where((PLACES_TILE & (KIND == CIVIL))[action[i]])
            joins = _by_size(state.bridges[era], size[i[j]], mover.games[rows[i[j]]])
            found.append((i[j], place[j] + 1, at(beside, j) & joins))
            beside[:, j] &= ~joins
        found.append((i, place, beside))

    i, place, options = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    some = where(planes.nonempty(options))
    i, place = i[some], place[some]
    options = preferring(at(options, some), at(plain, i))
    number = place * len(_ALL) + action[i]
    nth = chance.below(planes.count(options), luck[rows[i]], chance.Stream.BOTS, number)
    return Candidates(rows[i], action[i], planes.nth(options, nth))


def _wherever_paid(tables: Tables, action: Ints, sites: Plane) -> list[tuple[Ints, Ints, Plane]]:
    """Under a house rule, a move may be worth making for its bonus or its price alone."""
    found = []
    if tables.house["bonus"] or tables.house["final_bonus"]:
        i = where(~PLACES_TILE[action])
        found.append((i, np.zeros_like(i), at(sites, i)))
    for size, (_, classes) in enumerate(tables.paying_classes):
        i = where((PLACES_TILE & (size == SIZE))[action] & (len(classes) > 1))
        found += [(i, np.zeros_like(i), at(sites, i) & each) for each in classes[:_MOST_CLASSES]]
    return found


def _promising(state: State, era: int, action: Ints, standing: Standing, domain: Ints) -> Mask:
    """Whether an action beside a domain is worth rating."""
    if era == REASON:
        promising: Mask = (VERB[action] == Verb.POPULATE) | standing.held[domain]
        return promising
    value = state.tables.values[KIND, SIZE][action]
    mine, theirs = standing.mine[domain], standing.theirs[domain]
    rules = value + mine >= theirs if adds_up(state, era) else value > np.maximum(mine, theirs)
    builds = np.where(KIND[action] == CIVIL, mine > 0, rules)
    return np.where(PLACES_TILE[action], builds, standing.lost[domain])


def gains(
    mover: Mover,
    found: Candidates,
    quote: Quote,
    worth: Incomes,
    known: list[PayingDomains],
    weights: Weights,
) -> tuple[Array, Array]:
    """What each candidate is worth in coins, leaving aside the cards and any journey.

    Also [era, part of a `Standing`, candidate] the domains that it would touch, as one.
    """
    state, (rows, action, cell) = mover.state, found
    paydays = Paydays.of(state, mover.games, mover.player)
    income, change = np.zeros((len(ERAS), len(mover.games))), np.zeros((len(ERAS), len(rows)))
    harm, beside = np.zeros(len(rows)), np.zeros((len(ERAS), len(Standing._fields), len(rows)))
    for era, each in enumerate(known):
        own, others = stakes(era, each.standing, paydays.only(each.rows), weights)
        i = where(_MATTERS[era][action])
        if era == FAITH:
            i = i[~_blocked(state, mover.games[rows[i]], action[i], cell[i])]
        candidate, domain = each.touched(rows[i], SIZE[action[i]], cell[i])

        before = _merged(each.standing, candidate, domain, len(i), adds_up(state, era))
        beside[era][:, i] = before
        after = _after(state, era, before, mover.games[rows[i]], action[i], cell[i])
        own_after, others_after = stakes(era, after, paydays.only(rows[i]), weights)
        liking = getattr(weights, ERAS[era])
        income[era] = liking * each.total(own) * worth.held[era]
        change[era, i] = liking * (own_after - np.bincount(candidate, own[domain], len(i)))
        change[era] *= worth.further[era][rows]
        harm[i] += (np.bincount(candidate, others[domain], len(i)) - others_after) * worth.first[
            era
        ][rows[i]]

    gained = collected(at(income, rows) + change, weights) - collected(income, weights)[rows]
    gained += harm * (weights.rivalry / (state.tables.players - 1))
    coins = quote.reward + quote.bonus - quote.coins * weights.thrift
    taste = np.array([weights.military, weights.religious, weights.civil])[KIND]
    taste = taste * _added(state.tables) * (VERB != Verb.DEMOLISH)
    return weights.income * gained + coins + taste[action], beside


def _blocked(state: State, games: Ints, action: Ints, cell: Ints) -> Mask:
    """Whether a religious shadow looks set to be blocked in Faith."""
    size, row = SIZE[action], row_of(cell)
    barred = state.bridges[FAITH][size, row, games]
    barred |= state.rivals[FAITH, RULING_KIND[FAITH]][size, row, games]
    blocked: Mask = (barred & bit(cell) != 0) & ((ERA == MIGHT) & (KIND != CIVIL))[action]
    return blocked


def _merged(standing: Standing, candidate: Ints, domain: Ints, count: int, adds: bool) -> Standing:
    """All the domains that each candidate touches, as one."""
    merged = np.zeros((len(standing), count))
    power = np.add if adds else np.maximum
    for total, part, combine in zip(merged, standing, (np.add, np.add, power, power), strict=True):
        combine.at(total, candidate, part[domain])
    return Standing(*merged)


def _after(
    state: State, era: int, before: Standing, games: Ints, action: Ints, cell: Ints
) -> Standing:
    tables, (worth, ruins, mine, theirs) = state.tables, before
    if era == REASON:
        kind, size = board.tile_at(state, era, games, cell)
        restoring = VERB[action] == Verb.RESTORE
        missing = tables.restore_cubes[size] - board.cubes_at(state, games, cell).sum(axis=0)
        share = restoring * (tables.values[kind, size] - tables.ruin_values[size])
        share = share / np.maximum(missing, 1)
        return Standing(worth + share, ruins - share, mine + ~restoring, theirs)

    value, civil, razing = tables.values[KIND, SIZE], KIND == CIVIL, VERB == Verb.DEMOLISH
    worth = worth + (civil * np.where(razing, -value, _added(tables)))[action]
    razed = (razing * ~civil * value)[action]
    if adds_up(state, era):
        mine, theirs = mine + (PLACES_TILE * ~civil * _added(tables))[action], theirs - razed
    else:
        mine = np.maximum(mine, (PLACES_TILE * ~civil * value)[action])
        theirs = theirs * (np.floor(theirs) > razed)
        # In a dead heat it is the mover's building that shrinks.
        mine = mine * (mine != theirs)
    return Standing(worth, ruins, mine, theirs)
