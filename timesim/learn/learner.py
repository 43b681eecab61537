"""One round of learning: from games of self-play to better weights.

The judge learns by TD(λ) on the final lead. The proposer learns to foresee the judge's choice.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from timesim.bots.calibration import softmax
from timesim.bots.features import PROMISE
from timesim.bots.network import INPUT_STEPS, Network
from timesim.bots.weights import DOUBT, GAIN
from timesim.engine.batch import Array, where
from timesim.learn.descent import FloatNetwork, Minibatch
from timesim.learn.self_play import Experience

JUDGE_LAYERS = 96, 32
_MEMORY = 40_000_000  # inputs of past positions that are kept, two bytes each
_MINIBATCH = 256  # positions to a step
_LEAST_STEPS, _MOST_PROPOSER_STEPS = 50, 400
_PROPOSER_DECAY = 0.01
_CLOSE = 0.04  # in the judge's unit: a move this much worse is proposed e times less


class Caution(NamedTuple):
    #: The λ: how far a position's target rests on what really followed, not on the next verdict.
    hindsight: float
    #: For each sweep: the more often the same games are gone over, the more is needed.
    decay: float


#: A new judge with few games to learn from has to be wary of their luck.
USUAL, WARY = Caution(0.6, 0.1), Caution(0.35, 0.25)


@dataclass(frozen=True)
class Learner:
    """All that training carries from one round to the next. A round makes a new one."""

    judge: FloatNetwork
    proposer: FloatNetwork | None  # none for a game without traits
    unit: float
    memory: Experience | None = None

    @classmethod
    def of(
        cls,
        judge: Network,
        proposer: Network,
        unit: float,
        first: Experience,
        rng: np.random.Generator,
    ) -> "Learner":
        """One that starts from these networks, with its scales set by the first games."""
        network = FloatNetwork.of(judge, JUDGE_LAYERS, first.seen, rng)
        spread = 2.0 ** round(np.log2(max(np.std(first.finals - first.leads), 1)))
        if judge.is_blank or not unit / 2 <= spread <= unit * 2:  # the rules pay on another scale
            network, unit = network.scaled(unit / spread), spread
        offered = first.traits[first.values > -1e8]
        layers = (48, 24) if len(proposer.names) > 30 else (24,)
        return cls(
            network, FloatNetwork.of(proposer, layers, offered, rng) if offered.size else None, unit
        )

    def taught(
        self, new: Experience, rate: float, sweeps: int, caution: Caution, rng: np.random.Generator
    ) -> "Learner":
        """Each sweep works the targets out anew, and goes over about twice the new positions."""
        memory, judge, proposer = self._remembering(new), self.judge, self.proposer
        steps = max(2 * len(new.seen) // _MINIBATCH, 1 if judge.anchor.any() else _LEAST_STEPS)
        # Weights that many games have taught would soon be spoilt by the luck of a few.
        aside = memory.spare & judge.anchor.any() & ~memory.spare.all()
        taught = where(~aside)
        for _ in range(sweeps):
            targets = self._targets(judge, memory, caution.hindsight)
            minibatches = _verdicts(memory.seen, targets, rng.choice(taught, (steps, _MINIBATCH)))
            before, judge = judge, judge.taught(minibatches, rate, caution.decay * sweeps)
            if aside.any():
                judge = _borne_out(before, judge, memory.seen[aside], targets[aside])
        if proposer and len(new.values):
            proposer = proposer.taught(
                _choices(new, proposer.names, self.unit, rng), 3 * rate, _PROPOSER_DECAY
            )
        return Learner(judge, proposer, self.unit, memory)

    def _remembering(self, new: Experience) -> Experience:
        new = replace(new, traits=new.traits[:0], values=new.values[:0])
        both = Experience.joined([self.memory, new]) if self.memory else new
        most = max(min(_MEMORY // max(new.seen.shape[1], 1), 12 * len(new.seen)), len(new.seen))
        return Experience(*(numbers[-most:] for numbers in vars(both).values()))

    def _targets(self, judge: FloatNetwork, memory: Experience, trust: float) -> Array:
        """[position, output] what the judge should have said."""
        said = memory.leads + judge.answers(memory.seen)[:, GAIN] * self.unit
        hindsight, outcome = memory.finals + memory.regrets, memory.finals + memory.regrets
        order = memory.to_go.argsort(kind="stable")
        for i in np.split(order, where(np.diff(memory.to_go[order]) != 0) + 1)[1:]:
            expected = said[i + 1] + trust * (hindsight[i + 1] - said[i + 1])
            hindsight[i] = memory.regrets[i] + expected
            outcome[i] = memory.regrets[i] + outcome[i + 1]
        targets = np.empty((len(said), 2), np.float32)
        targets[:, GAIN], targets[:, DOUBT] = hindsight - memory.leads, np.abs(outcome - said)
        return targets / np.float32(self.unit)


def _borne_out(
    before: FloatNetwork, after: FloatNetwork, seen: Array, targets: Array
) -> FloatNetwork:
    """As much of a change as positions that had no part in it bear out, by least squares."""
    said = before.answers(seen)[:, GAIN].astype(float)
    change, error = after.answers(seen)[:, GAIN] - said, targets[:, GAIN] - said
    share = float(np.clip((change * error).sum() / ((change * change).sum() + 1e-12), 0, 1))
    return replace(after, weights=before.weights + share * (after.weights - before.weights))


def _verdicts(seen: Array, targets: Array, minibatches: Array) -> Iterator[Minibatch]:
    """`minibatches` are [step, place] positions."""
    care = np.array([1, 0.05], np.float32) / _MINIBATCH

    def slope(wanted: Array, answers: Array) -> Array:
        errors: Array = (answers - wanted) * care
        return errors

    for i in minibatches:
        yield seen[i], partial(slope, targets[i])


def _choices(
    new: Experience, names: tuple[str, ...], unit: float, rng: np.random.Generator
) -> Iterator[Minibatch]:
    """The cross-entropy between the proposer's and the judge's softened choice."""
    decisions, width, inputs = new.traits.shape

    def slope(values: Array, promised: Array, answers: Array) -> Array:
        proposed = softmax(
            np.where(values > -1e8, answers.reshape(values.shape) + promised, -1e9), 1
        )
        errors: Array = (proposed - softmax(values / (_CLOSE * unit), 1)) / len(values)
        return errors.reshape(-1, 1)

    steps = min(decisions // 32 + 1, _MOST_PROPOSER_STEPS)
    for i in rng.integers(decisions, size=(steps, 64)):
        traits = new.traits[i]
        promised = traits @ np.array([name == PROMISE for name in names], np.float32) / INPUT_STEPS
        yield traits.reshape(len(i) * width, inputs), partial(slope, new.values[i], promised)
