"""The bot `search`, in which `greedy` proposes moves and plays on from them."""

from dataclasses import dataclass
from math import isqrt
from typing import Any, ClassVar

import numpy as np

from timesim.bots import plain_greedy
from timesim.bots.base import Rater
from timesim.bots.greedy import Greedy, weights_of
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.search import STEPS, search
from timesim.bots.survey import survey_of
from timesim.bots.tactics import tactics
from timesim.engine.batch import Array, Batch, Ints, of_player, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, Json

BUDGET = 100


@dataclass(frozen=True)
class GreedyGuide:
    """Lets `greedy` play all seats up to the horizon of the game's tactics."""

    engine: Engine[Any]
    greedy: Greedy
    budget: int = BUDGET
    caution: float = 0

    @property
    def looks(self) -> int:
        return tactics(self.engine.name).LOOKS

    def width(self, budget: int) -> int:
        return min(isqrt(budget) + 1, tactics(self.engine.name).WIDTH)

    def propose(self, state: Batch, luck: Keys, avoided: Avoided | None = None) -> Ratings:
        return self.greedy.by_tactics(self.engine, state, np.arange(len(state)))

    def judge(self, state: Batch, moves: Ints, seats: Ints, luck: Keys) -> Array:
        engine, part = self.engine, tactics(self.engine.name)
        games, horizon = np.arange(len(state)), part.horizon(state)
        engine.step(state, games, moves)
        while (going := where(~engine.over(state) & (part.period(state) < horizon))).size:
            engine.step(state, going, self.greedy.by_tactics(engine, state, going).best())
        outlook = (part.outlook(state, weights_of(self.greedy, engine.name)) * STEPS).round()
        own, others = of_player(outlook, seats, games), engine.players - 1
        best = np.where(np.arange(engine.players)[:, None] == seats, -np.inf, outlook).max(axis=0)
        # Against the best of the others and against their mean, in equal parts.
        ahead: Array = (own - best) * others + (own * engine.players - outlook.sum(axis=0))
        return ahead


@dataclass(frozen=True)
class PlainGuide:
    """For a game without tactics: lets its plain `greedy` play until it has had its next turn."""

    engine: Engine[Any]
    looks: int = 1
    budget: int = BUDGET
    caution: float = 1

    def width(self, budget: int) -> int:
        return isqrt(budget) + 1

    def propose(self, state: Batch, luck: Keys, avoided: Avoided | None = None) -> Ratings:
        every = np.arange(len(state))
        return plain_greedy.rate(self.engine, state, every, every * 0, avoided).shaken(state.key)

    def judge(self, state: Batch, moves: Ints, seats: Ints, luck: Keys) -> Array:
        engine = self.engine
        engine.step(state, np.arange(len(state)), moves)
        for number in range(round(survey_of(engine).turn_length * (engine.players + 1)) - 1):
            if not (going := where(~engine.over(state))).size:
                break
            engine.step(
                state,
                going,
                plain_greedy.quick_moves(engine, state, going, going * 0 + number % 16),
            )
        return (plain_greedy.worth(engine, state, seats) * STEPS).round()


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
