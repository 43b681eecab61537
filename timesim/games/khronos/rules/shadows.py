"""A tile's shadow in a later era: whether it falls, and what it covers."""

from typing import NamedTuple

import numpy as np

from timesim.engine.batch import Ints, Mask, at, of_player, where
from timesim.engine.events import Recorder
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, domains, moves, residents
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import CIVIL, FAITH, NOBODY, REASON


class _Ground(NamedTuple):
    """What a shadow would fall on."""

    before: Plane  # [row, game] the occupied cells
    built_on: Ints  # the indices of the games where it would cover any
    covered: Plane  # [kind, size, row, each of those] the buildings there
    cleared: Plane  # [row, game] the cells that they stand on

    @classmethod
    def under(cls, state: State, era: int, games: Ints, footprint: Plane) -> "_Ground":
        before, cleared = board.occupied(state, era, games), np.zeros_like(footprint)
        i = where(planes.nonempty(footprint & before))
        covered = board.under(state, era, games[i], at(footprint, i))
        cleared[:, i] = board.cells_of(covered)
        return cls(before, i, covered, cleared)


def cast(state: State, era: int, games: Ints, log: Recorder | None) -> Mask:
    """Cast the shadow of the tile just built. Returns where it fell."""
    move, mover = state.move[games], state.turn[games]
    kind, size, anchor = moves.kind_of(move), moves.size_of(move), moves.cell_of(move)
    footprint = board.square(state, anchor, size)
    ground = _Ground.under(state, era, games, footprint)
    cleared = ground.cleared

    falls = np.ones(len(games), bool)
    for rule, broken in _obstacles(state, era, games, footprint, ground).items():
        if log:
            i = where(falls & broken)
            tile = {"kind": kind[i], "size": size[i], "cell": anchor[i]}
            log.add("blocked", games[i], era=era, rule=rule, **tile)
        falls &= ~broken

    i, hit = where(falls), where(falls[ground.built_on])
    crushing, covered = ground.built_on[hit], at(ground.covered, hit)
    if log:
        owner = np.where((kind != CIVIL) & (era == FAITH), mover, NOBODY)
        tile = {"kind": kind[i], "size": size[i], "cell": anchor[i], "owner": owner[i]}
        log.add("shadow", games[i], era=era, ruin=(kind[i] != CIVIL) & (era == REASON), **tile)
        board.report(log, "covered", state, era, games[crushing], covered)
    if era == REASON:
        displaced = residents.displaced(state, games[crushing], covered, log)
    board.remove(state, era, games[crushing], covered)
    board.put(state, era, games[i], kind[i], size[i], anchor[i], mover[i])

    if era == REASON:
        board.add_cubes(state, *displaced)
    else:
        splits = planes.nonempty(cleared & ~footprint)
        grown, split = where(falls & ~splits), where(falls & splits)
        domains.survey_growth(state, era, games[grown], at(footprint, grown))
        domains.survey(state, era, games[split], at(footprint | cleared, split))
    return falls


def _obstacles(
    state: State, era: int, games: Ints, footprint: Plane, ground: _Ground
) -> dict[str, Mask]:
    """By rule, where it blocks the shadow. All is judged with the covered buildings taken off."""
    before, built_on, covered, cleared = ground
    move, mover = state.move[games], state.turn[games]
    kind, size, every = moves.kind_of(move), moves.size_of(move), np.arange(len(games))
    ranked = kind != CIVIL
    others = (before & ~cleared | state.tables.printed) & ~footprint
    touched = planes.halo(footprint) & others

    frees_tile, i = np.zeros(len(every), bool), built_on
    frees_tile[i] = planes.nonempty(covered)[kind[i], size[i], np.arange(len(i))]
    obstacles = {"stock": (state.stock[kind, size, games] == 0) & ~frees_tile}

    if era == FAITH:
        obstacles["cubes"] = spent = ranked & (state.supply[mover, games] == 0)
        if (i := where(spent)).size:
            own = of_player(state.marked[era], mover[i], games[i])
            spent[i] = ~planes.nonempty(own & at(cleared, i))

    if not (i := where(ranked & planes.nonempty(touched))).size:
        return obstacles
    games, touched = games[i], at(touched, i)
    if era == FAITH or state.tables.rules.dominion_in_reason:
        one_domain = domains.containing(state, planes.first(touched), at(before, i))
        obstacles["dominion"] = np.zeros(len(every), bool)
        obstacles["dominion"][i] = planes.nonempty(touched & ~one_domain)

    if era == FAITH:
        neighbours = planes.flood(touched, at(others, i)) & ~at(cleared, i)
        top = domains.is_top(planes.nonempty(at(state.tiles[era, :CIVIL], games) & neighbours))
        obstacles["hierarchy"] = np.zeros(len(every), bool)
        obstacles["hierarchy"][i] = top[kind[i], size[i], np.arange(len(i))]
    return obstacles
