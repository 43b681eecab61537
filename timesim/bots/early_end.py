"""Playing toward an early end when ahead, and away from it when behind.

The bots' ratings count points, and an end changes nobody's points. So it is weighed apart.
"""

from typing import Any

import numpy as np

from timesim.bots.features import features_of
from timesim.bots.guesses import guess
from timesim.bots.ratings import Avoided, Ratings
from timesim.engine.batch import Array, Batch, Ints, Mask, of_player, where
from timesim.engine.contract import Engine

_MOST_MOVES = 16  # of a bot's best, that are looked at


def prospects(engine: Engine[Any], state: Batch, seats: Ints) -> tuple[Mask, Array]:
    """[game] whether it is set to end with this round, and who would win then.

    That is 1 for the seat, -1 for another, and 0 if it is too close to say.
    """
    assert engine.house
    features, every, over = features_of(engine), np.arange(len(state)), engine.over(state)
    closed, doubt = features.at_rounds_end(state, seats)
    scores = features.standing(closed)
    others = np.where(np.arange(engine.players)[:, None] == seats, -np.inf, scores).max(axis=0)
    ahead = of_player(scores, seats, every) - others
    verdict = np.sign(ahead) * (np.abs(ahead) > doubt)
    if (i := where(over)).size:
        winners = engine.winners(state.select(i))
        won = of_player(winners, seats[i], np.arange(len(i)))
        verdict[i] = np.where(won, winners.sum(axis=0) == 1, -1)
    return over | engine.house.endings.early(closed, every), verdict


def weighed(
    engine: Engine[Any],
    state: Batch,
    games: Ints,
    decisions: Ints,
    rated: Ratings,
    avoided: Avoided | None,
) -> Ratings:
    """Where some moves bring the end about and some do not, just those that leave the seat best.

    Every extra action is looked at too, since one may have no other use. A game without tactics
    is left out: its bots play for the win anyway.
    """
    if not (engine.house and engine.house.endings.ends and engine.variant.game.tactics):
        return rated
    guessed, every = guess(engine, state, games, decisions), np.arange(len(games))
    rows, moves = every.repeat(len(engine.extra_moves)), np.tile(engine.extra_moves, len(every))
    i = where(engine.is_legal(guessed, rows, moves))
    unrated = Ratings(rows[i], moves[i], np.full(len(i), rated.values.min(initial=0) - 1))
    tried = Ratings.joined([rated.shortlist(_MOST_MOVES), unrated]).without(avoided)

    features, after = features_of(engine), guessed.select(tried.rows)
    left = features.rounds_left(after)
    engine.step(after, np.arange(len(after)), tried.moves)
    ending, verdict = prospects(engine, after, engine.decider(guessed, every)[tried.rows])
    ending = (ending & (features.rounds_left(after) == left)) | (left == 0)
    best, ends = np.full(len(every), -1.0), np.bincount(tried.rows, ending)
    # An extra action can wait until the lead is clear.
    verdict = ending * (verdict - (verdict == 0) * np.isin(tried.moves, engine.extra_moves) / 2)
    np.maximum.at(best, tried.rows, verdict)
    # An end that comes whatever is played is left to the bot's own ratings.
    is_open = (ends > 0) & (ends < np.bincount(tried.rows))
    i = where(~is_open[tried.rows] | (verdict == best[tried.rows]))
    return Ratings(*(part[i] for part in tried)).shortlist(_MOST_MOVES)
