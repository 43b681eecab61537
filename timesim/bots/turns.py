"""How `greedy` rates moves in a game that has no tactics."""

from typing import Any

import numpy as np

from timesim.bots.features import Features, lead
from timesim.bots.judge import guess
from timesim.bots.ratings import Ratings
from timesim.engine.batch import Batch
from timesim.engine.contract import Engine

_SAMPLES = 8  # of a move's luck


def score_ahead(engine: Engine[Any], guessed: Batch, samples: int = _SAMPLES) -> Ratings:
    """Moves of each game, rated by the mover's mean lead right after them."""
    games = np.arange(len(guessed))
    rows, moves, *_ = Features(engine).offers(guessed, games, guessed.key)
    seats, leads = engine.decider(guessed, games)[rows], np.zeros(len(rows))
    for number in range(samples):
        after = guess(engine, guessed, games, games * 0, number).select(rows)
        engine.step(after, np.arange(len(rows)), moves)
        leads += lead(engine.scores(after), seats)
    return Ratings(rows, moves, leads / samples).shaken(guessed.key)
