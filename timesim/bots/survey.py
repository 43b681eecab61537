"""What a few quick games show of a game that the bots know nothing about."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from timesim.bots.features import lead
from timesim.bots.ratings import Ratings
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, joined, where
from timesim.engine.contract import Engine, listed

_GAMES = 48
_MOST_MOVES = 2000
_SEED = 1 << 40


class Survey(NamedTuple):
    gains: Array  # [action] the mover's mean gain of lead
    keeps_turn: Array  # [action] how often the mover decides again
    #: Means, of games in which everybody plays by `by_habit`.
    decisions: float
    turn_length: float
    spread: float  # the standard deviation of a final lead, and at least 1
    positions: Any  # a batch from all stages of the game


def by_habit(engine: Engine[Any], survey: Survey, state: Batch, games: Ints, hurry: Array) -> Ints:
    """Without trying any, the move that usually gains most. Among equals, one that keeps the turn.

    In a `hurry`, by game, it is the one that most often ends the turn.
    """
    rows, moves = listed(engine.choices(state, games))
    actions = engine.action_of(moves)
    keeps = survey.keeps_turn[actions]
    values = np.where(hurry[rows], -keeps, survey.gains[actions] + keeps / 1024)
    return Ratings(rows, moves, values).best(state.key[games])


@lru_cache(maxsize=16)
def survey_of(engine: Engine[Any]) -> Survey:
    nothing = np.zeros(len(engine.actions))
    at_random = _play(engine, Survey(nothing, nothing, 0, 0, 0, None), 1.0)
    second = _play(engine, at_random, 0.1)
    return second._replace(
        gains=at_random.gains,
        keeps_turn=at_random.keeps_turn,
        spread=max(at_random.spread, second.spread),
        positions=joined([at_random.positions, second.positions]),
    )


def _play(engine: Engine[Any], known: Survey, whims: float) -> Survey:
    """With that share of the moves made at random, and the others by habit."""
    state = engine.start(chance.keys(_SEED, np.arange(_GAMES)))
    rng, positions = np.random.default_rng(0), [state.copy()]
    times, gains, kept = np.zeros((3, len(engine.actions)))
    for number in range(_MOST_MOVES):
        if not (games := where(~engine.over(state))).size:
            break
        choices, seats = engine.choices(state, games), engine.decider(state, games)
        moves = choices.pick(np.arange(len(games)), rng.integers(choices.counts))
        if (i := where(rng.random(len(games)) >= whims)).size:
            moves[i] = by_habit(engine, known, state, games[i], np.zeros(len(i), bool))
        before, actions = lead(engine.scores(state)[:, games], seats), engine.action_of(moves)
        engine.step(state, games, moves)
        np.add.at(times, actions, 1)
        np.add.at(gains, actions, lead(engine.scores(state)[:, games], seats) - before)
        np.add.at(kept, actions, engine.decider(state, games) == seats)
        positions.append(state.select(games[games % (1 + number // 8) == 0]))
    finals = lead(engine.scores(state), np.arange(_GAMES) % engine.players)
    return Survey(
        gains / np.maximum(times, 1) - np.isin(engine.actions, engine.extra_moves) / 512,
        np.where(times > 0, kept / np.maximum(times, 1), 0.5),
        times.sum() / _GAMES,
        times.sum() / max(times.sum() - kept.sum(), 1),
        max(float(finals.std()), 1),
        joined(positions),
    )
