"""Choosing at the same time: the seats choose in turn, and nobody sees a choice until the last."""

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, where
from timesim.engine.events import Recorder
from timesim.kit import legal
from timesim.kit.declarations import NONE
from timesim.kit.game import Game
from timesim.kit.plan import OPENER, SEALED, SIMULTANEOUS, Plan


def blank(players: int, games: int) -> dict[str, Array]:
    return {SEALED: np.full((players, games), NONE), OPENER: np.full(games, NONE)}


def is_choosing(state: Game) -> Mask:
    """[game] whether the mover chooses in secret. Once one has, all do."""
    asked = getattr(state, SIMULTANEOUS)
    now = np.asarray(asked() if callable(asked) else asked, bool)
    choosing: Mask = (now | (vars(state)[OPENER] != NONE)) & ~state.over
    return choosing


def note(plan: Plan, state: Game, games: Ints, moves: Ints, log: Recorder | None) -> Ints:
    """Keep the movers' choices. Returns the games in which all have now chosen."""
    choices, first, seats = vars(state)[SEALED], vars(state)[OPENER], state.turn[games]
    choices[seats, games] = plan.moves.searchsorted(moves)
    first[games] = np.where(first[games] == NONE, seats, first[games])
    state.action_uses[:, games] = 0
    if log:
        log.add("chose", games, who=seats)
    done = (choices[:, games] != NONE).all(axis=0)
    state.turn[games[~done]] = (seats[~done] + 1) % state.players
    state.moves_made[games[~done]] += 1
    complete: Ints = games[done]
    return complete


def guess(plan: Plan, state: Game, seats: Ints) -> None:
    """Give the other seats any legal choices.

    A seat that is to choose imagines those of the later seats too. Otherwise a bot would see what
    its move does only in the last seat, and play better there.
    """
    choices, turn, choosing = vars(state)[SEALED], state.turn.copy(), is_choosing(state)
    for seat in range(state.players):
        unknown = choosing & (seats != seat) & ((choices[seat] != NONE) | (turn == seats))
        if (i := where(unknown)).size:
            state.turn[i] = seat
            open_to = legal.mask(plan, state, i)[:, : plan.skip + 1].cumsum(axis=1)
            bounds = np.zeros(len(state), np.int64)
            bounds[i] = open_to[:, -1]
            choices[seat, i] = (state.random(bounds, unknown)[i, None] >= open_to).sum(axis=1)
    state.turn = turn
