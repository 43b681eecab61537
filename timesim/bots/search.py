"""The bot that looks ahead over sampled hidden cards."""

from dataclasses import dataclass
from math import isqrt
from typing import Any, ClassVar

import numpy as np

from timesim.bots.base import Bot
from timesim.bots.greedy import Greedy, weights_of
from timesim.bots.ratings import Ratings
from timesim.bots.tactics import tactics
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, of_player, runs, where
from timesim.engine.contract import Engine, Json

BUDGET = 100
_GUESSES = 1 << 20  # keys for each decision; more than any budget needs


@dataclass(frozen=True, repr=False)
class Search(Bot):
    """Plays out the moves that `guide` likes best, and takes the one that turns out best.

    A simulation guesses the hidden cards, makes one of those moves, and lets the guide play all
    seats for a while. All moves meet the same guesses. `budget` counts simulations a decision.
    """

    budget: int
    guide: Greedy

    batch_size: ClassVar[int | None] = 100

    def describe(self) -> Json:
        budget = {} if self.budget == BUDGET else {"budget": self.budget}
        return {**self.guide.describe(), "name": "search", **budget}

    def weights(self, game: str | None = None) -> dict[str, float]:
        return self.guide.weights(game)

    def check(self, game: str) -> None:
        self.guide.check(game)

    def choose(self, engine: Engine[Any], state: Batch, games: Ints, decisions: Ints) -> Ints:
        part, budget = tactics(engine.name), self.budget
        seats = engine.decider(state, games)

        def guessed(rows: Ints, number: Ints) -> Any:
            count = decisions[rows] * _GUESSES + number
            keys = chance.bits(state.key[games[rows]], chance.Stream.GUESSES, count)
            return engine.resample(state.select(games[rows]), seats[rows], keys)

        # The guide looks at only some moves, and at others with other luck.
        rows, look = runs(np.full(len(games), part.LOOKS))
        rated = self.guide.rate(engine, guessed(rows, look), np.arange(len(rows))).of(rows)
        rows, moves, _ = rated.shortlist(min(isqrt(budget) + 1, part.WIDTH, budget))

        width = np.bincount(rows)[rows]
        tried, number = runs(budget // width * (width > 1))
        total = np.zeros(len(rows))
        for first in range(0, len(tried), step := max(engine.batch_size // 4, 1)):
            i, guess = tried[first : first + step], number[first : first + step] + part.LOOKS
            lead = self._play_out(engine, guessed(rows[i], guess), moves[i], seats[rows[i]])
            total += np.bincount(i, lead, len(rows))
        # Among equals the guide's order decides.
        place = np.arange(len(rows)) - rows.searchsorted(rows)
        return Ratings(rows, moves, total - place / (place + 1)).best()

    def _play_out(self, engine: Engine[Any], state: Batch, moves: Ints, seats: Ints) -> Array:
        """Each seat's likely lead after its move, in whole numbers so that sums are exact."""
        part = tactics(engine.name)
        games, horizon = np.arange(len(state)), part.horizon(state)
        engine.step(state, games, moves)
        while (going := where(~engine.over(state) & (part.period(state) < horizon))).size:
            engine.step(state, going, self.guide.rate(engine, state, going).best())
        outlook = (part.outlook(state, weights_of(self.guide, engine.name)) * 256).round()
        own, others = of_player(outlook, seats, games), engine.players - 1
        best = np.where(np.arange(engine.players)[:, None] == seats, -np.inf, outlook).max(axis=0)
        # Against the best of the others and against their mean, in equal parts.
        lead: Array = (own - best) * others + (own * engine.players - outlook.sum(axis=0))
        return lead
