"""A course of training: rounds of self-play and learning, with a match now and then.

What comes of it depends on the rules, the weights that it starts from, its length and its seed.
Neither the workers nor an interrupt change it.
"""

import time
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from timesim import bots
from timesim.bots import stored
from timesim.bots.features import features_of
from timesim.bots.judge import judge_of
from timesim.bots.learned import Learned
from timesim.bots.weights import Record, Weights
from timesim.engine import chance
from timesim.engine.contract import Engine
from timesim.errors import InputError
from timesim.lab.run import scheduling
from timesim.lab.run.workers import Workers
from timesim.language import say
from timesim.learn import checkpoints
from timesim.learn.checkpoints import Stage
from timesim.learn.learner import Learner
from timesim.learn.self_play import Experience, self_play
from timesim.learn.trials import split, trial
from timesim.version import __version__

#: The size of the first steps, from blank weights and from trained ones; and the last's share.
_RATE, _GENTLE_RATE, _LAST_RATE = 1.5e-3, 6e-4, 0.15
_ROUNDS, _GENTLE_ROUNDS = 12, 4  # at least, if the games allow
_FEWEST_GAMES = 8  # in a round
_SAVE_SECONDS = 120


class Interrupted(KeyboardInterrupt):
    """With the weights so far."""

    def __init__(self, weights: Weights, games: int) -> None:
        super().__init__()
        self.weights, self.games = weights, games


@dataclass(frozen=True, eq=False)
class Course:
    engine: Engine[Any]
    start: Weights
    games: int
    seed: int

    @cached_property
    def rounds(self) -> list[range]:
        """The games of each. Numpy wants large batches, and learning wants many rounds."""
        wanted = _ROUNDS if self.start.judge.is_blank else _GENTLE_ROUNDS
        most = max(features_of(self.engine).effort // 3, 1)
        count = max(min(wanted, self.games // _FEWEST_GAMES), -(-self.games // most))
        return [
            range(*ends) for ends in pairwise(self.games * n // count for n in range(count + 1))
        ]

    @cached_property
    def _checkpoint(self) -> Path:
        variant = self.engine.variant
        asked = variant.digest, self.start.digest, self.games, self.seed, __version__
        return stored.cache_folder() / "unfinished" / stored.file_name(variant, *asked)

    def run(self, pool: Workers, progress: bool | None) -> Weights:
        """Go on from where the same course was interrupted, if it was. Raises `Interrupted`."""
        stage, saved = checkpoints.load(self._checkpoint) or self._opening(), time.monotonic()
        try:
            with scheduling.bar(self.games, progress, self._played(stage), say("Learning")) as bar:
                while stage.rounds < len(self.rounds):
                    stage = self._round(stage, pool)
                    bar(len(self.rounds[stage.rounds - 1]))
                    if time.monotonic() - saved > _SAVE_SECONDS:
                        self._keep(stage)
                        saved = time.monotonic()
        except KeyboardInterrupt:
            self._keep(stage)
            raise Interrupted(stage.weights, self._played(stage)) from None
        with suppress(OSError):
            self._checkpoint.unlink()
        return stage.weights

    def _played(self, stage: Stage) -> int:
        return sum(map(len, self.rounds[: stage.rounds]))

    def _keep(self, stage: Stage) -> None:
        with suppress(OSError, InputError):  # then the course starts again, and ends the same
            checkpoints.save(self._checkpoint, stage)

    def _opening(self) -> Stage:
        variant, before = self.engine.variant, self.start.record
        rules = stored.changed_rules(variant)
        goes_on = (before.players, before.rules) == (variant.players, rules)
        record = Record(
            game=variant.game.name,
            players=variant.players,
            rules=rules,
            seed=self.seed,
            games=before.games * goes_on,
            unit=before.unit,
            curve=before.curve * goes_on,
        )
        return Stage(0, Weights(record, self.start.judge, self.start.proposer), None)

    def _round(self, stage: Stage, pool: Workers) -> Stage:
        number, weights, learner = stage
        if not weights.record.curve:
            weights = self._tried(weights, pool, final=False)
        # A course that goes on from another with the same seed must not meet its games again.
        rng = np.random.default_rng([self.seed, number, weights.record.games])
        play = partial(self_play, self.engine, weights, int(rng.integers(chance.MAX_SEED)))
        runs = split(self.rounds[number], pool, self.engine.batch_size)
        with closing(pool.map(partial(play, run) for run in runs)) as parts:
            new = Experience.joined(list(parts))

        if len(new.seen):
            judge = judge_of(self.engine, weights)
            networks, effort = judge.networks, judge.features.effort
            learner = learner or Learner.of(*networks, weights.record.unit, new, rng)
            # A few games must not undo what many have taught.
            gentle = _GENTLE_RATE * min(3 * self.games / effort, 1)
            rate = _RATE if self.start.judge.is_blank else gentle
            rate *= 1 - (1 - _LAST_RATE) * number / len(self.rounds)
            # Where games are dear, more is made of each.
            sweeps = min(max(9000 // effort, 2), 5)
            learner = learner.taught(new, rate, sweeps, rng)
            proposer = learner.proposer.network() if learner.proposer else weights.proposer
            record = weights.record.model_copy(update={"unit": learner.unit})
            weights = Weights(record, learner.judge.network(), proposer)
        weights = weights.noting(games=weights.record.games + len(self.rounds[number]))

        # The curve bends most at its start, so the matches come ever further apart.
        done, last = number + 1, len(self.rounds)
        if done in {last, last // 2, last // 4 * (last >= 8), last // 8 * (last >= 24)}:
            weights = self._tried(weights, pool, final=done == last)
        return Stage(done, weights, learner)

    def _tried(self, weights: Weights, pool: Workers, final: bool) -> Weights:
        """With one more point on its curve. All matches of a course meet the same deals."""
        games = min(max(self.games // 40, min(self.games // 4, 100), 10), 500) * (3 if final else 1)
        greedy, record = bots.seat("greedy", self.engine)[0], weights.record
        result = trial(self.engine, Learned(weights), greedy, games, self.seed, pool, record.games)
        return weights.noting(curve=[*record.curve, result])
