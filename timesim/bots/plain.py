"""What stands in for `greedy` in a game that has no tactics."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from timesim.bots.base import Bot
from timesim.bots.features import Features, lead
from timesim.bots.greedy import Greedy
from timesim.bots.judge import guess
from timesim.bots.ratings import Ratings
from timesim.engine.batch import Batch, Ints
from timesim.engine.contract import Engine, Json
from timesim.engine.description import Description
from timesim.errors import InputError
from timesim.language import say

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


@dataclass(frozen=True, repr=False)
class PlainGreedy(Bot):
    """Plays the move after which its lead is largest."""

    def describe(self) -> Json:
        return {"name": "greedy"}

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        parts = -(-len(games) * Features.width // engine.batch_size)
        return np.concatenate(
            [
                score_ahead(engine, guess(engine, state, games[i], decisions[i])).best()
                for i in np.array_split(np.arange(len(games)), min(parts, len(games)))
            ]
        )


def seated(bot: Bot, game: Description) -> Bot:
    """The bot, or for `greedy` its stand-in if the game needs that."""
    if game.tactics or not isinstance(bot, Greedy):
        return bot
    if bot != Greedy():
        raise InputError(say("In {game}, greedy has no styles and no weights.", game=game.title))
    return PlainGreedy()
