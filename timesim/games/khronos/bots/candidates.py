"""A few sites for each action that are worth a look, and the coins that each would bring.

The gains are a player's estimates. They leave out what a shadow covers and how a join is settled.
"""

from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from timesim.engine import chance
from timesim.engine.batch import Array, Ints, Mask, at, of_player, where
from timesim.engine.chance import Keys
from timesim.games.khronos.bots.holdings import Lands, Paydays, Standing, adds_up, collected, stakes
from timesim.games.khronos.bots.weights import Weights
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane, bit, column_of, row_of
from timesim.games.khronos.rules import board, legal
from timesim.games.khronos.rules.choices import ACTIONS, stem
from timesim.games.khronos.rules.legal import Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import CIVIL, ERAS, FAITH, MIGHT, REASON, RULING_KIND, SMALL, Verb

_ALL = [action for actions in ACTIONS for action in actions]
STEM = np.array([stem(action) for action in _ALL])  # these six by action
VERB, ERA, KIND, SIZE, _OLD = np.array([(a.verb, a.era, a.kind, a.size, a.old) for a in _ALL]).T
_TILE = (VERB == Verb.BUILD) | (VERB == Verb.UPGRADE)
_ANYWHERE = ~np.uint32(0)
_ERAS = np.arange(len(ERAS))[:, None]
#: [era, action] whether it can change who is paid what there.
_MATTERS = ((ERA == _ERAS) | ((ERA == MIGHT) & (_ERAS == FAITH) & (SIZE > SMALL))) & (
    (KIND == CIVIL) | (np.array(RULING_KIND)[:, None] == KIND) | (_ERAS == REASON)
)


class Ideas(NamedTuple):
    rows: Ints
    action: Ints
    cell: Ints

    def cards(self, tables: Tables) -> Ints:
        """All that each costs."""
        surcharge = tables.surcharge[SIZE[self.action], row_of(self.cell), column_of(self.cell)]
        cards: Ints = _costs(tables)[self.action] + surcharge * _TILE[self.action]
        return cards


@lru_cache(maxsize=8)
def _costs(tables: Tables) -> Ints:
    """[action] cards of its kind, which is also the value that a tile adds."""
    old = tables.values[KIND, _OLD] * (VERB == Verb.UPGRADE)
    return np.where(_TILE, tables.values[KIND, SIZE] - old, 1)


def _open_actions(mover: Mover) -> tuple[Ints, Ints, Plane]:
    """(row, action, sites) of all that the allowance lets the mover play, pawns aside."""
    rows: list[Ints] = [np.zeros(0, np.intp)]
    actions = rows.copy()
    sites = [np.zeros((mover.state.tables.height, 0), np.uint32)]
    for number, action in enumerate(_ALL):
        if action.verb == Verb.DEMOLISH and not _MATTERS[action.era, number]:
            continue
        needs = legal.needs(mover, action)
        del needs["pawn"]
        if (able := where(reduce(and_, needs.values()))).size:
            able, allowed = legal.allowed(mover, able, action)
            if action.verb == Verb.DEMOLISH:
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


def _preferring(sites: Plane, better: Plane) -> Plane:
    """The better sites where there are any, else all."""
    preferred: Plane = sites & (better | _ANYWHERE * ~planes.nonempty(sites & better))
    return preferred


def gather(mover: Mover, lands: list[Lands], luck: Keys) -> Ideas:
    """For each action, a site beside each domain where it could pay, and one anywhere."""
    state, tables = mover.state, mover.state.tables
    rows, action, sites = _open_actions(mover)
    size = SIZE[action]
    plain = at(tables.without_surcharge, size) | _ANYWHERE * ~_TILE[action]
    # A shadow should not fall on the player's own domains in Faith.
    own = lands[FAITH].area(lands[FAITH].standing.held) & ~board.occupied(state, MIGHT, mover.games)
    crushes = _by_size(planes.reach(own), size, rows)
    crushes *= ((ERA == MIGHT) & (SIZE > SMALL))[action]
    sites = _preferring(sites, ~crushes)

    tile = where(_TILE[action])
    rivals = np.stack([planes.touching(e.area(e.standing.lost)) for e in lands[:REASON]], axis=-2)
    rivals = rivals.reshape(*rivals.shape[:2], -1)  # [size, row, era and game]
    beside = _by_size(rivals, size[tile], ERA[action[tile]] * len(mover.games) + rows[tile])
    found = [(tile, np.zeros_like(tile), _preferring(at(sites, tile), ~beside))]

    for era, each in enumerate(lands):
        some = where(_MATTERS[era][action])
        i, domain, place = each.pairs(rows[some])
        i = some[i]
        keep = where(_promising(state, era, action[i], each.standing, domain))
        i, domain, place = i[keep], domain[keep], 2 * (place[keep] * len(ERAS) + era) + 1
        beside = at(sites, i) & _by_size(each.near, size[i], domain)
        if era != REASON:
            j = where((_TILE & (KIND == CIVIL))[action[i]])
            joins = _by_size(state.bridges[era], size[i[j]], mover.games[rows[i[j]]])
            found.append((i[j], place[j] + 1, at(beside, j) & joins))
            beside[:, j] &= ~joins
        found.append((i, place, beside))

    i, place, options = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    some = where(planes.nonempty(options))
    i, place = i[some], place[some]
    options = _preferring(at(options, some), at(plain, i))
    number = place * len(_ALL) + action[i]
    nth = chance.below(planes.count(options), luck[rows[i]], chance.Stream.BOTS, number)
    return Ideas(rows[i], action[i], planes.nth(options, nth))


def _promising(state: State, era: int, action: Ints, standing: Standing, domain: Ints) -> Mask:
    """Whether an action beside a domain is worth rating."""
    if era == REASON:
        promising: Mask = (VERB[action] == Verb.POPULATE) | standing.held[domain]
        return promising
    value = state.tables.values[KIND, SIZE][action]
    mine, theirs = standing.mine[domain], standing.theirs[domain]
    rules = value + mine >= theirs if adds_up(state, era) else value > np.maximum(mine, theirs)
    builds = np.where(KIND[action] == CIVIL, mine > 0, rules)
    return np.where(_TILE[action], builds, standing.lost[domain])


def gains(mover: Mover, ideas: Ideas, lands: list[Lands], weights: Weights) -> Array:
    """What each idea is worth in coins, leaving aside the cards and any journey."""
    state, (rows, action, cell) = mover.state, ideas
    rules = state.tables.rules
    paydays = Paydays.of(state, mover.games, mover.player)
    income, change = np.zeros((len(ERAS), len(mover.games))), np.zeros((len(ERAS), len(rows)))
    harm = np.zeros(len(rows))
    for era, each in enumerate(lands):
        own, others = stakes(era, each.standing, paydays.only(each.rows), weights)
        i = where(_MATTERS[era][action])
        if era == FAITH:
            i = i[~_blocked(state, mover.games[rows[i]], action[i], cell[i])]
        idea, domain = each.touched(rows[i], SIZE[action[i]], cell[i])

        before = _merged(each.standing, idea, domain, len(i), adds_up(state, era))
        after = _after(state, era, before, mover.games[rows[i]], action[i], cell[i])
        own_after, others_after = stakes(era, after, paydays.only(rows[i]), weights)
        liking = getattr(weights, ERAS[era])
        income[era] = liking * each.total(own)
        change[era, i] = liking * (own_after - np.bincount(idea, own[domain], len(i)))
        harm[i] += np.bincount(idea, others[domain], len(i)) - others_after

    gained = collected(at(income, rows) + change, weights) - collected(income, weights)[rows]
    gained += harm * (weights.rivalry / (state.tables.players - 1))
    coins = np.array([*rules.build_reward, 0])[ERA] * (SIZE > SMALL)
    coins = coins - (VERB == Verb.DEMOLISH) * rules.demolish_cost * weights.thrift
    taste = np.array([weights.military, weights.religious, weights.civil])[KIND]
    taste = taste * _costs(state.tables) * (VERB != Verb.DEMOLISH)
    worth: Array = weights.income * gained + (coins + taste)[action]
    return worth


def _blocked(state: State, games: Ints, action: Ints, cell: Ints) -> Mask:
    """Whether a religious shadow looks set to be blocked in Faith."""
    size, row = SIZE[action], row_of(cell)
    barred = state.bridges[FAITH][size, row, games]
    barred |= state.rivals[FAITH, RULING_KIND[FAITH]][size, row, games]
    blocked: Mask = (barred & bit(cell) != 0) & ((ERA == MIGHT) & (KIND != CIVIL))[action]
    return blocked


def _merged(standing: Standing, idea: Ints, domain: Ints, ideas: int, adds: bool) -> Standing:
    """All the domains that each idea touches, as one."""
    merged = np.zeros((len(standing), ideas))
    power = np.add if adds else np.maximum
    for total, part, combine in zip(merged, standing, (np.add, np.add, power, power), strict=True):
        combine.at(total, idea, part[domain])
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
    worth = worth + (civil * np.where(razing, -value, _costs(tables)))[action]
    razed = (razing * ~civil * value)[action]
    if adds_up(state, era):
        mine, theirs = mine + (_TILE * ~civil * _costs(tables))[action], theirs - razed
    else:
        mine = np.maximum(mine, (_TILE * ~civil * value)[action])
        theirs = theirs * (np.floor(theirs) > razed)
        # In a dead heat it is the mover's building that shrinks.
        mine = mine * (mine != theirs)
    return Standing(worth, ruins, mine, theirs)
