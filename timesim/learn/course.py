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
from threadpoolctl import threadpool_limits

from timesim.bots import stored
from timesim.bots.features import features_of
from timesim.bots.greedy import Greedy
from timesim.bots.learned import Learned
from timesim.bots.shortlist import Shortlist
from timesim.bots.survey import survey_of
from timesim.bots.weights import Record, Weights
from timesim.engine import chance
from timesim.engine.contract import Engine
from timesim.errors import InputError
from timesim.lab.run.progress import bar as progress_bar
from timesim.lab.run.workers import Workers
from timesim.language import say
from timesim.learn import actor_critic, checkpoints
from timesim.learn.checkpoints import Stage
from timesim.learn.learner import USUAL, WARY, Learner
from timesim.learn.self_play import Experience, self_play
from timesim.learn.trials import split, trial
from timesim.version import __version__

#: The size of the first steps, from blank weights and from trained ones; and the last's share.
_RATE, _GENTLE_RATE, _LAST_RATE = 1.5e-3, 6e-4, 0.15
#: At least, if the games allow: from blank weights, with only the judge new, and from trained ones.
_ROUNDS, _RELEARNING_ROUNDS, _GENTLE_ROUNDS = 12, 8, 4
_ACTOR_ROUNDS = 6
_ACTOR_TRIAL = 12_000  # decisions, each counted once for every move of its turn
#: Of its edge over greedy. A judge that keeps less under new rules is more hindrance than help.
_LEAST_EDGE_KEPT = 0.6
_FEWEST_GAMES = 8  # in a round
_SAVE_SECONDS = 120


class Interrupted(KeyboardInterrupt):
    """With the weights so far."""

    def __init__(self, weights: Weights, games: int) -> None:
        super().__init__()
        self.weights, self.games = weights, games


def _as_actor(engine: Engine[Any], start: Weights) -> bool:
    """Weights go on learning in the way that they began."""
    return start.is_actor_critic or (start.judge.is_blank and features_of(engine).actor_critic)


def effort(engine: Engine[Any], start: Weights) -> int:
    """The games that a study trains for, and `train` unless it is told otherwise."""
    return actor_critic.effort(engine) if _as_actor(engine, start) else features_of(engine).effort


@dataclass(frozen=True, eq=False)
class Course:
    engine: Engine[Any]
    start: Weights
    games: int
    seed: int
    #: For weights that have little to learn: in few rounds, and without a match.
    brief: bool = False

    def _relearns(self, stage: Stage) -> bool:
        """Whether the rules overturn so much that a new judge learns faster than the old unlearns.

        The old weights still play the first round, and their proposer is kept.
        """
        before, now = self.start.record, stage.weights.record
        if self._goes_on or not (before.curve and now.curve):
            return False
        edge = before.curve[-1].win_rate * before.players - 1
        kept = now.curve[0].win_rate * now.players - 1
        return kept < _LEAST_EDGE_KEPT * edge and self.games >= self._effort

    @cached_property
    def _effort(self) -> int:
        return effort(self.engine, self.start)

    @property
    def _work(self) -> float:
        survey = survey_of(self.engine)
        return max(survey.decisions * survey.turn_length, 1)

    @cached_property
    def _goes_on(self) -> bool:
        """Whether the start has learned these very rules."""
        variant, before = self.engine.variant, self.start.record
        return (before.players, before.rules) == (variant.players, stored.changed_rules(variant))

    def _rounds(self, stage: Stage) -> list[range]:
        """The games of each. Numpy wants large batches, and learning wants many rounds."""
        wanted = _RELEARNING_ROUNDS if self._relearns(stage) else _GENTLE_ROUNDS
        wanted = _ROUNDS if self.start.judge.is_blank else wanted
        wanted = _ACTOR_ROUNDS if _as_actor(self.engine, self.start) else wanted
        wanted = 1 if self.brief else wanted
        most = max(self._effort // 3, 1)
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
            with (
                threadpool_limits(1, "blas"),
                progress_bar(self.games, progress, self._played(stage), say("Learning")) as bar,
            ):
                if not stage.weights.record.curve:
                    stage = stage._replace(weights=self._tried(stage.weights, pool, final=False))
                for games in self._rounds(stage)[stage.rounds :]:
                    stage = self._round(stage, pool)
                    bar(len(games))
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
        return sum(map(len, self._rounds(stage)[: stage.rounds]))

    def _keep(self, stage: Stage) -> None:
        with suppress(OSError, InputError):  # then the course starts again, and ends the same
            checkpoints.save(self._checkpoint, stage)

    def _opening(self) -> Stage:
        variant, before = self.engine.variant, self.start.record
        record = Record(
            game=variant.game.name,
            players=variant.players,
            rules=stored.changed_rules(variant),
            seed=self.seed,
            games=before.games * self._goes_on,
            unit=before.unit,
            curve=before.curve * self._goes_on,
        )
        record = record.model_copy(update={"format": before.format, "foresight": before.foresight})
        return Stage(0, Weights(record, self.start.judge, self.start.proposer), None)

    def _round(self, stage: Stage, pool: Workers) -> Stage:
        number, weights, learner = stage
        rounds, as_actor = self._rounds(stage), _as_actor(self.engine, self.start)
        games = rounds[number]
        # A course that goes on from another with the same seed must not meet its games again.
        rng = np.random.default_rng([self.seed, number, weights.record.games])
        if as_actor:
            # Trained weights join the schedule halfway, and in steps as large as a full course's.
            joins = self.start.is_actor_critic / 2
            first, last = (joins + (1 - joins) * n / self.games for n in (games.start, games.stop))
            total = max(self.games, self._effort * self.start.is_actor_critic)
            weights = actor_critic.train(
                self.engine, weights, len(games), (first, last), total, rng
            )
        else:
            weights, learner = self._td_round(stage, pool, rng)
        weights = weights.noting(games=weights.record.games + len(games))

        # The curve bends most at its start, so the matches come ever further apart.
        done, count = number + 1, len(rounds)
        if done in {count, count // 2, count // 4 * (count >= 12), count // 8 * (count >= 24)}:
            weights = self._tried(weights, pool, final=done == count)
        return Stage(done, weights, learner)

    def _td_round(
        self, stage: Stage, pool: Workers, rng: np.random.Generator
    ) -> tuple[Weights, Learner | None]:
        number, weights, learner = stage
        rounds, relearns = self._rounds(stage), self._relearns(stage)
        afresh = relearns or self.start.judge.is_blank
        play = partial(self_play, self.engine, weights, int(rng.integers(chance.MAX_SEED)))
        runs = split(rounds[number], pool, self.engine.batch_size)
        with closing(pool.map(partial(play, run) for run in runs)) as parts:
            new = Experience.joined(list(parts))
        if not len(new.seen):
            return weights, learner

        old, proposer = Shortlist(self.engine, weights).networks
        first = old.blanked() if afresh else old
        learner = learner or Learner.of(first, proposer, weights.record.unit, new, rng)
        # A few games must not undo what many have taught.
        rate = _RATE if afresh else _GENTLE_RATE * min(3 * self.games / self._effort, 1)
        rate *= 1 - (1 - _LAST_RATE) * number / len(rounds)
        # Where games are dear, more is made of each.
        sweeps = min(max(9000 // self._effort, 2), 5)
        learner = learner.taught(new, rate, sweeps, WARY if relearns else USUAL, rng)
        proposer = learner.proposer.network() if learner.proposer else weights.proposer
        record = weights.record.model_copy(update={"unit": learner.unit})
        return Weights(record, learner.judge.network(), proposer), learner

    def _tried(self, weights: Weights, pool: Workers, final: bool) -> Weights:
        """With one more point on its curve. All matches of a course meet the same deals."""
        if self.brief:
            return weights
        games = min(max(self.games // 40, min(self.games // 4, 100), 10), 500) * (3 if final else 1)
        if _as_actor(self.engine, self.start):  # beside it, greedy is the dearer player
            games = min(games, max(round(_ACTOR_TRIAL / self._work), 20) * (3 if final else 1))
        record = weights.record
        result = trial(
            self.engine, Learned(weights), Greedy(), games, self.seed, pool, record.games
        )
        return weights.noting(curve=[*record.curve, result])
