"""Settling an era: while the hierarchy is broken, a tied building shrinks."""

import numpy as np

from timesim.engine.batch import Ints, Mask, at, of_player, where
from timesim.engine.events import Recorder
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, domains
from timesim.games.khronos.rules.state import Answer, State
from timesim.games.khronos.terms import (
    FAITH,
    MEDIUM,
    MIGHT,
    NO_QUESTION,
    REASON,
    RULING_KIND,
    SETTLING,
    SMALL,
    Verb,
)

GONE = -1  # the size of a building that cannot shrink


def begin(state: State, era: int, games: Ints) -> None:
    state.stage[games] = SETTLING[era]
    if (games := games[state.unsettled[era][games]]).size:
        state.first_tied[:, games] = at(state.tied[era], games)


def settle(state: State, era: int, games: Ints, log: Recorder | None, answer: Answer) -> None:
    """Shrink until the hierarchy holds or somebody has to be asked."""
    while (games := games[state.unsettled[era][games]]).size:
        candidates = _candidates(state, era, games, log)
        several = planes.count(candidates) > 1
        asked = games[several]
        state.ask(asked, Verb.SHRINK, state.turn[asked], candidates[:, several])
        anchor = planes.first(candidates)
        i = state.answered(games, answer, anchor, several)
        shrink(state, era, games[i], anchor[i], log, answer)
        games = games[state.question[games] == NO_QUESTION]


def _next_tie(state: State, era: int, games: Ints) -> tuple[Ints, Plane]:
    """The kind and the buildings of the tie that is settled next."""
    tied = at(state.tied[era], games)
    ruling = tied & planes.union(at(state.tiles[era, RULING_KIND[era]], games))
    tied = np.where(planes.nonempty(ruling), ruling, tied)
    leader = planes.first(tied)
    kind, _ = board.tile_at(state, era, games, leader)
    return kind, tied & domains.containing(state, leader, board.occupied(state, era, games))


def _candidates(state: State, era: int, games: Ints, log: Recorder | None) -> Plane:
    """The buildings of the next tie that may have to yield."""
    kind, tie = _next_tie(state, era, games)
    weighed = ~planes.nonempty(tie & ~at(state.first_tied, games))

    index, anchor = planes.members(tie)
    backing = _backing(state, era, games[index], kind[index], anchor) * weighed[index]
    weakest = backing == np.minimum.reduceat(backing, planes.group_starts(index))[index]
    candidates = planes.union_by_game(board.square(state, anchor) * weakest, index, len(games))
    own = candidates & of_player(state.marked[era], state.turn[games], games)

    if log:
        _, size = board.tile_at(state, era, games, planes.first(tie))
        log.add(
            "tie",
            games,
            era=era,
            kind=kind,
            size=size,
            cells=_listed(anchor, index),
            backings=_listed(backing, index),
            weighed=weighed,
            own=planes.nonempty(own),
        )
    return np.where(planes.nonempty(own), own, candidates)


def _listed(values: Ints, index: Ints) -> Ints:
    """The values of each game as a list, for the recorder."""
    parts = np.split(values, planes.group_starts(index)[1:])
    return np.fromiter((part.tolist() for part in parts), object, len(parts))


def _backing(state: State, era: int, games: Ints, kind: Ints, anchor: Ints) -> Ints:
    """The present value of the buildings of its kind in the domain that a building came from.

    A shrunk building stays within its old footprint, so its anchor still finds that domain. A
    military or religious shadow joins nothing, so all sides of a tie beside it weigh the same.
    """
    former = domains.containing(state, anchor, at(state.began[era], games))
    of_kind = np.moveaxis(state.tiles[era][kind, :, :, games], 0, -1)
    return domains.value_of(state, kind, of_kind & former)


def smaller_size(state: State, games: Ints, kind: Ints, size: Ints) -> Ints:
    """The next smaller size that is in stock, or GONE."""
    smaller = np.full(len(games), GONE)
    for option in (SMALL, MEDIUM):
        smaller[(option < size) & (state.stock[kind, option, games] > 0)] = option
    return smaller


def shrink(
    state: State, era: int, games: Ints, anchor: Ints, log: Recorder | None, answer: Answer
) -> None:
    """Ask the owner where the smaller tile goes, or remove the building if there is none."""
    if not games.size:
        return
    kind, size = board.tile_at(state, era, games, anchor)
    smaller = smaller_size(state, games, kind, size)
    state.subject[games] = anchor
    fits = smaller != GONE
    owner = board.owner_at(state, era, games[fits], anchor[fits])
    inside = board.square(state, anchor[fits], (size - smaller)[fits])
    state.ask(games[fits], Verb.PLACE, owner, inside)
    new_anchor = anchor.copy()
    i = state.answered(games, answer, new_anchor, fits)
    place(state, era, games[i], new_anchor[i], log)


def place(state: State, era: int, games: Ints, new_anchor: Ints, log: Recorder | None) -> None:
    """Replace the shrinking building, and its twins after it."""
    if not games.size:
        return
    anchor = state.subject[games]
    kind, size = board.tile_at(state, era, games, anchor)
    owner = board.owner_at(state, era, games, anchor)
    smaller = smaller_size(state, games, kind, size)

    for board_era, found in {era: size >= SMALL, **twins(state, era, games, anchor)}.items():
        i = where(found)
        if not i.size:
            continue
        new = smaller[i]
        if board_era != era:
            in_stock = state.stock[kind[i], MEDIUM, games[i]] > 0
            new = np.where((new == MEDIUM) & in_stock, MEDIUM, GONE)
        if log:
            log.add(
                "shrunk",
                games[i],
                era=board_era,
                kind=kind[i],
                size=size[i],
                cell=anchor[i],
                owner=board.owner_at(state, board_era, games[i], anchor[i]),
                new_size=new,
                new_cell=new_anchor[i],
                twin=board_era != era,
            )
        vacated = board.remove_at(state, board_era, games[i], anchor[i])
        j = i[new != GONE]
        board.put(state, board_era, games[j], kind[j], smaller[j], new_anchor[j], owner[j])
        if board_era != REASON:
            domains.survey(state, board_era, games[i], vacated)

    # It is still the same building, wherever its anchor is now.
    was, now = board.square(state, anchor), board.square(state, new_anchor) * (smaller != GONE)
    first_tied = at(state.first_tied, games)
    state.first_tied[:, games] = first_tied & ~was | now * planes.nonempty(first_tied & was)


def twins(state: State, era: int, games: Ints, anchor: Ints) -> dict[int, Mask]:
    """By later era, whether the building has a twin there."""
    kind, size = board.tile_at(state, era, games, anchor)
    in_reason = (size > SMALL) & board.has_tile(state, REASON, games, kind, size, anchor)
    if era == FAITH:
        return {REASON: in_reason}
    in_faith = (size > SMALL) & board.has_tile(state, FAITH, games, kind, size, anchor)
    same_owner = np.equal(*(board.owner_at(state, e, games, anchor) for e in (MIGHT, FAITH)))
    return {FAITH: in_faith & same_owner, REASON: in_reason & (same_owner | ~in_faith)}
