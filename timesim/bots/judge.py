"""What a learned bot thinks of moves and positions."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from timesim.bots.features import features_of
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.search import Guide
from timesim.bots.solver import solve
from timesim.bots.weights import Weights
from timesim.engine.batch import Array, Batch, Ints, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine


class Judge(ABC):
    """Weights at work on batches of positions of one engine.

    A lead is a player's score less the best other's and less the others' mean, in equal parts.
    """

    def __init__(self, engine: Engine[Any], weights: Weights) -> None:
        self.engine, self.weights, self.features = engine, weights, features_of(engine)

    @abstractmethod
    def rate(
        self, state: Batch, games: Ints, decisions: Ints, avoided: Avoided | None = None
    ) -> Ratings:
        """As `Bot.rate`."""

    @abstractmethod
    def play_on(self, guessed: Batch, luck: Keys, decisions: int) -> None:
        """Play so many decisions in each of these games, or fewer where one ends."""

    @abstractmethod
    def leads(self, state: Batch) -> Array:
        """[player, game] the final lead that each player may expect."""

    @abstractmethod
    def try_out(self, guessed: Batch, moves: Ints, luck: Keys) -> tuple[Array, Array]:
        """[game] the mover's final lead and chance to win after a move. Uses up the state."""

    def merit(self, leads: Array, chances: Array) -> Array:
        """What it plays for, in points of lead."""
        return leads

    @property
    @abstractmethod
    def spread(self) -> float:
        """The standard deviation of a final lead, as seen from the start."""

    @property
    @abstractmethod
    def guide(self) -> Guide:
        """It, as the head of `expert`'s search."""

    @abstractmethod
    def _chances(self, state: Batch) -> Array:
        """As `chances`, for games that are not over."""

    def chances(self, state: Batch) -> Array:
        """[player, game] each player's share of the win, if all play on as it does.

        They add up to 1. They rest on what all players know together, and can give secrets away.
        """
        engine, solution = self.engine, solve(self.engine)
        shape = engine.players, len(state)
        shares = solution.chances(state) if solution else np.full(shape, np.nan)
        if (i := where(engine.over(state))).size:
            winners = engine.winners(state.select(i))
            shares[:, i] = winners / winners.sum(axis=0)
        if (i := where(np.isnan(shares[0]))).size:
            shares[:, i] = self._chances(state.select(i))
        return shares


def softmax(logits: Array, axis: int = 0) -> Array:
    odds = np.exp(np.maximum(logits - logits.max(axis=axis, keepdims=True), -40))
    shares: Array = odds / odds.sum(axis=axis, keepdims=True)
    return shares
