"""The bot that looks ahead over sampled hidden cards."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np

from timesim.bots.base import Rater
from timesim.bots.greedy import Greedy
from timesim.bots.guides import GreedyGuide, PlainGuide
from timesim.bots.judge import guess
from timesim.bots.ratings import Avoided, Ratings
from timesim.engine.batch import Array, Batch, Ints, runs
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, Json

BUDGET = 100


class Guide(Protocol):
    """What a search asks of whoever leads it. All positions that it hands over are guesses.

    `luck` is by game, and the same for all guesses at one game.
    """

    @property
    def looks(self) -> int:
        """How often it is asked for moves, since other luck may show it others."""

    def width(self, budget: int) -> int:
        """The most moves that are tried with so many simulations."""

    def propose(self, state: Batch, luck: Keys, avoided: Avoided | None = None) -> Ratings:
        """Some legal moves of each game, at least one, and how good they look."""

    def judge(self, state: Batch, moves: Ints, seats: Ints, luck: Keys) -> Array:
        """[game] how well a move turns out for the seat, in whole numbers. May use up the state."""


def search(
    engine: Engine[Any],
    guide: Guide,
    budget: int,
    state: Batch,
    games: Ints,
    decisions: Ints,
    avoided: Avoided | None,
) -> Ratings:
    """The moves that the guide proposes for each game, by how it judges them.

    All moves meet the same guesses at the hidden cards. `budget` counts simulations a decision.
    """
    seats, luck = engine.decider(state, games), state.key[games]

    def guessed(rows: Ints, number: Ints) -> Any:
        return guess(engine, state, games[rows], decisions[rows], number)

    rows, look = runs(np.full(len(games), guide.looks))
    proposed = guide.propose(guessed(rows, look), luck[rows], avoided).of(rows).without(avoided)
    rows, moves, _ = proposed.shortlist(min(guide.width(budget), budget))

    width = np.bincount(rows)[rows]
    tried, number = runs(budget // width * (width > 1))
    total = np.zeros(len(rows))
    for first in range(0, len(tried), step := max(engine.batch_size // 4, 1)):
        i, nth = tried[first : first + step], number[first : first + step] + guide.looks
        lead = guide.judge(guessed(rows[i], nth), moves[i], seats[rows[i]], luck[rows[i]])
        total += np.bincount(i, lead, len(rows))
    # Among equals the guide's order decides.
    place = np.arange(len(rows)) - rows.searchsorted(rows)
    return Ratings(rows, moves, total - place / (place + 1))


@dataclass(frozen=True, repr=False)
class Search(Rater):
    """Plays out the moves that `guide` likes best, and takes the one that turns out best."""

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

    def rate(
        self,
        engine: Engine[Any],
        state: Batch,
        games: Ints,
        decisions: Ints,
        avoided: Avoided | None = None,
    ) -> Ratings:
        has_tactics = engine.variant.game.tactics is not None
        guide = GreedyGuide(engine, self.guide) if has_tactics else PlainGuide(engine)
        return search(engine, guide, self.budget, state, games, decisions, avoided)
