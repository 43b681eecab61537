"""Who may lead a search: each proposes moves, and judges how one turns out."""

from dataclasses import dataclass
from math import isqrt
from typing import Any

import numpy as np

from timesim.bots.features import NOTHING, Offers, lead
from timesim.bots.greedy import Greedy, weights_of
from timesim.bots.judge import Judge
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.tactics import tactics
from timesim.bots.turns import score_ahead
from timesim.engine.batch import Array, Batch, Ints, of_player, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine

STEPS = 256  # to a point, so that sums of verdicts are whole and exact
_PATIENCE = 3  # decisions that a simulation allows each player, for one of its own


@dataclass(frozen=True)
class GreedyGuide:
    """Lets `greedy` play all seats up to the horizon of the game's tactics."""

    engine: Engine[Any]
    greedy: Greedy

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
    """For a game without tactics: lets its plain `greedy` play two rounds of moves."""

    engine: Engine[Any]
    looks: int = 1

    def width(self, budget: int) -> int:
        return isqrt(budget) + 1

    def propose(self, state: Batch, luck: Keys, avoided: Avoided | None = None) -> Ratings:
        return score_ahead(self.engine, state)

    def judge(self, state: Batch, moves: Ints, seats: Ints, luck: Keys) -> Array:
        engine = self.engine
        engine.step(state, np.arange(len(state)), moves)
        for _ in range(2 * engine.players - 1):
            if not (going := where(~engine.over(state))).size:
                break
            engine.step(state, going, score_ahead(engine, state.select(going), 2).best())
        return (lead(engine.scores(state), seats) * STEPS).round()


@dataclass(frozen=True)
class LearnedGuide:
    """Lets `learned` play all seats for a few decisions, and takes its verdict on the last."""

    mind: Judge
    looks: int = 1

    def width(self, budget: int) -> int:
        return self.mind.features.tries

    def propose(self, state: Batch, luck: Keys, avoided: Avoided | None = None) -> Ratings:
        options = self.mind.consider(state, luck, self.mind.features.width * 3, avoided=avoided)
        return Ratings(options.rows, options.moves, options.values)

    def judge(self, state: Batch, moves: Ints, seats: Ints, luck: Keys) -> Array:
        mind, engine, features = self.mind, self.mind.engine, self.mind.features
        verdicts, decided = np.zeros(len(state)), np.zeros(len(state), np.intp)
        judged = features.is_last_word(moves)
        if (i := where(judged)).size:
            last_words = Offers(np.arange(len(i)), moves[i], np.full(len(i), NOTHING), {})
            verdicts[i] = mind.outcomes(state.select(i), last_words, luck[i]).values
        going = where(~judged)
        engine.step(state, going, moves[going])
        for _ in range(features.depth * engine.players * _PATIENCE):
            if not (going := going[~engine.over(state)[going]]).size:
                break
            moves, verdicts[going] = mind.decide(state, going, luck[going])
            own = engine.decider(state, going) == seats[going]
            decided[going] += own
            done = own & ((decided[going] == features.depth) | features.is_last_word(moves))
            judged[going] = done
            engine.step(state, going := going[~done], moves[~done])
        if (i := where(~judged)).size:
            verdicts[i] = mind.outlook(state.select(i), seats[i])[0]
        return (verdicts * STEPS).round()
