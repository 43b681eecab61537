"""The cubes on civil buildings in Reason, when a shadow takes their building away."""

import numpy as np

from timesim.engine.batch import Ints, at, where
from timesim.engine.events import Recorder
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, moves
from timesim.games.khronos.rules.state import Answer, State
from timesim.games.khronos.terms import CIVIL, NO_QUESTION, REASON, Verb


def displaced(
    state: State, games: Ints, covered: Plane, log: Recorder | None
) -> tuple[Ints, Ints, Ints]:
    """The cubes on covered buildings that find a new home: (games, anchor, [player, game])."""
    inhabited = planes.union(covered[CIVIL]) & planes.union(at(state.marked[REASON], games), 1)
    index, anchor = planes.members(inhabited)
    games = games[index]
    if not games.size:
        return games, anchor, np.zeros((state.tables.players, 0), np.intp)
    move = state.move[games]
    home = board.square(state, anchor, board.tile_at(state, REASON, games, anchor)[1])
    shadow = board.square(state, moves.cell_of(move), moves.size_of(move))
    old = board.square(state, state.old_anchor[games], state.old_size[games])

    upgraded_civil = (moves.verb_of(move) == Verb.UPGRADE) & (moves.kind_of(move) == CIVIL)
    inherits = upgraded_civil & ~planes.nonempty(old & ~home)
    uncovered = home & ~shadow & state.tables.printed
    housed = inherits | planes.nonempty(uncovered)
    new_anchor = np.where(inherits, moves.cell_of(move), planes.first(uncovered))
    cubes = board.cubes_at(state, games, anchor)
    if log:
        facts = {"era": REASON, "cell": anchor, "number": cubes.sum(axis=0)}
        log.add("rehoused", games, new_cell=np.where(housed, new_anchor, -1), **facts)
    return games[housed], new_anchor[housed], cubes[:, housed]


def trim(state: State, games: Ints, log: Recorder | None, answer: Answer) -> None:
    """Evict until every building is within its capacity or the mover has to be asked."""
    while (games := games[planes.nonempty(at(state.overfull, games))]).size:
        overfull, shadow = at(state.overfull, games), moves.cell_of(state.move[games])
        on_shadow = planes.holds(overfull, shadow)
        state.subject[games] = np.where(on_shadow, shadow, planes.first(overfull))

        cubes = board.cubes_at(state, games, state.subject[games])
        fewest = cubes == cubes.min(axis=0, where=cubes > 0, initial=cubes.max())
        mover = board.one_cube(state, state.turn[games]) > 0
        fewest = np.where(~on_shadow & (fewest & mover).any(axis=0), mover, fewest)

        several = fewest.sum(axis=0) > 1
        state.ask_among(games[several], Verb.EVICT, fewest[:, several])
        player = fewest.argmax(axis=0)
        i = state.answered(games, answer, player, several)
        evict(state, games[i], player[i], log)
        games = games[where(state.question[games] == NO_QUESTION)]


def evict(state: State, games: Ints, player: Ints, log: Recorder | None) -> None:
    anchor = state.subject[games]
    board.add_cubes(state, games, anchor, -board.one_cube(state, player))
    if log:
        log.add("evicted", games, era=REASON, cell=anchor, player=player)
