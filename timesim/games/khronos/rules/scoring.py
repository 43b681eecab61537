"""Who controls a domain, and what it pays."""

import numpy as np

from timesim.engine.batch import Ints, Mask, add_at, at, of_player, set_player, where
from timesim.engine.events import Recorder
from timesim.engine.formulas.settings import MAX_COUNT
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.patches import Patch
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, domains
from timesim.games.khronos.rules.names import MoveParts, Names
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import CIVIL, ERAS, OWNED_KINDS, REASON, RULING_KIND, SMALL, Verb

_ERAS = np.arange(len(ERAS))[:, None]


def power(state: State, era: int, games: Ints, domain: Plane) -> Ints:
    """[player, game] what counts for the control of each domain. A game may repeat."""
    patch, kind = Patch(domain, games, len(state)), RULING_KIND[era]
    ruling = _anchors(state, era, kind, patch) & patch.of(domain)  # [size, word]
    marked = state.marked[era][patch.row, :, games[patch.index]].T  # [player, word]
    power: Ints
    if era == REASON:
        inhabited = patch.plane(planes.union(marked) & planes.union(ruling), len(domain))
        index, anchor = planes.members(inhabited)
        power = np.zeros((state.tables.players, len(games)), np.intp)
        np.add.at(power.T, index, board.cubes_at(state, games[index], anchor).T)
    elif state.tables.rules.control == "total_power":
        power = patch.total(_value(state.tables.values[kind], marked[:, None] & ruling))
    else:
        sizes = (marked[:, None] & ruling != 0) * np.arange(1, 4, dtype=np.uint8)[:, None]
        power = np.append(0, state.tables.values[kind])[patch.highest(sizes.max(axis=1))]
    return power


def _anchors(state: State, era: int, kind: int, patch: Patch) -> Plane:
    """[size, word] of the buildings of a kind, printed ones included."""
    anchors = patch.read(state.tiles[era, kind])
    if kind == CIVIL:
        anchors[SMALL] |= state.tables.printed[:, 0][patch.row] & ~patch.read(state.covered[era])
    return anchors


def _value(by_size: Ints, anchors: Plane) -> Ints:
    """[..., word] what [..., size, word] buildings add up to."""
    value: Ints = (np.bitwise_count(anchors) * by_size[:, None]).sum(axis=-2)
    return value


def controllers(state: State, era: int, games: Ints, domain: Plane) -> Mask:
    """[player, game] who controls each domain. A game may repeat."""
    held = power(state, era, games, domain)
    controls: Mask = (held == held.max(axis=0)) & (held > 0)
    return controls


def worth(state: State, era: int, games: Ints, domain: Plane) -> Ints:
    """What each domain pays to whoever controls it. A game may repeat."""
    tables, patch = state.tables, Patch(domain, games, len(state))
    cells = patch.of(domain)
    if era != REASON:
        return patch.total(_value(tables.values[CIVIL], _anchors(state, era, CIVIL, patch) & cells))
    ranked, ruins = patch.read(state.tiles[era, :CIVIL]) & cells, patch.read(state.ruins)
    coins = _value(tables.ruin_values, planes.union(ranked) & ruins)
    for kind in OWNED_KINDS:
        coins += _value(tables.values[kind], ranked[kind] & ~ruins)
    return patch.total(coins)


def controlled(state: State, games: Ints, player: Ints, counted: Mask | None = None) -> Ints:
    """[era, game] what one player's domains are worth, where `counted`. A game may repeat."""
    coins = np.zeros((len(ERAS), len(games)), np.intp)
    for era in range(len(ERAS)):
        present = np.arange(len(games)) if counted is None else where(counted[era])
        if not present.size:
            continue
        here = games[present]
        stakes = of_player(state.marked[era], player[present], here)
        if not (i := where(planes.nonempty(stakes))).size:
            continue
        present, here, stakes = present[i], here[i], at(stakes, i)
        occupied = board.occupied(state, era, here)
        index, domain = domains.reaching(state, stakes, occupied)
        pays = worth(state, era, here[index], domain)
        if (i := where(pays > 0)).size:
            row = present[index[i]]
            controls = controllers(state, era, games[row], at(domain, i))
            np.add.at(coins[era], row, pays[i] * controls[player[row], np.arange(len(row))])
    return coins


def income(
    state: State, games: Ints, player: Ints, held: Ints | None = None, log: Recorder | None = None
) -> Ints:
    """[era, game] what one player in each game would collect now. A game may repeat.

    With `held`, it supposes a pawn in every era, and domains there that are worth so much.
    """
    present = np.ones((len(ERAS), len(games)), bool)
    if held is None:
        present = (of_player(state.pawns, player, games)[:, None] == _ERAS).any(axis=0)
        held = controlled(state, games, player, present)
    if not (rule := state.tables.house["income"]):
        return held
    coins = np.zeros(held.shape, np.int64)
    for era, i in enumerate(map(where, present)):
        names = Names(state, games[i], player[i]).at(MoveParts(Verb.END, era))
        coins[era, i] = rule(names, held[era, i], log)
    return coins


def gain(state: State, games: Ints, player: Ints, coins: Ints) -> Ints:
    """Give the players coins, or take some. Returns the change, since coins stop at 0."""
    before = of_player(state.coins, player, games)
    after = np.minimum(np.maximum(before + coins, 0), MAX_COUNT)
    set_player(state.coins, player, games, after)
    change: Ints = after - before
    return change


def pay_bonus(state: State, games: Ints, player: Ints, coins: Ints) -> None:
    add_at(state.house_coins, (player, games), gain(state, games, player, coins))


def winners(state: State, games: Ints, log: Recorder | None = None) -> Mask:
    """[player, game]"""
    return state.tables.house.endings.leaders(state, games, at(state.coins, games), log)
