"""What a learned bot thinks of moves and positions."""

from abc import ABC, abstractmethod
from functools import cached_property, reduce
from typing import Any

import numpy as np

from timesim.bots.calibration import fitted, outcomes, softmax
from timesim.bots.features import features_of, lead
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.search import Guide
from timesim.bots.solver import solve
from timesim.bots.weights import Weights
from timesim.engine.batch import Array, Batch, Ints, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine

_SEED = 1 << 41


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
    def _logits(self, state: Batch) -> Array:
        """[player, game] for the chances to win games that are not over."""

    @property
    @abstractmethod
    def _test_games(self) -> int:
        """How many games it plays to calibrate its chances. With 0 they stand as they are."""

    def _choose(self, state: Batch, games: Ints, decisions: Ints) -> Ints:
        return self.rate(state, games, decisions).best(state.key[games] + decisions.astype("u8"))

    def _signs(self, state: Batch) -> Array:
        """[sign, player, game] its logits and the leads by the scores, early, late and overall."""
        players, every = np.arange(self.engine.players)[:, None], np.arange(len(state))
        standing, late = self.features.standing(state), self.features.progress(state)
        ahead = np.array([lead(standing, every * 0 + seat) for seat in players]) / self.spread
        on_turn = players == self.engine.decider(state, every)
        signs = self._logits(state), ahead, on_turn / 4
        return np.array([sign * when for sign in signs for when in (1, late - 0.5, late**4)])

    @cached_property
    def _calibration(self) -> Array | None:
        """[sign] their weights."""
        if not (games := self._test_games):
            return None
        signs, shares = outcomes(self.engine, self._choose, self._signs, games, _SEED)
        return fitted(signs, shares, games)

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
            going = state.select(i)
            if (weights := self._calibration) is None:
                shares[:, i] = softmax(self._logits(going))
            else:
                signs = zip(weights, self._signs(going), strict=True)
                shares[:, i] = softmax(reduce(np.add, (weight * sign for weight, sign in signs)))
        return shares
