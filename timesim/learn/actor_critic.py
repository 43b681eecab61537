"""Training an actor and a critic, for a game without features of its own.

The critic learns by TD(λ). Where a position has few moves and no secrets, all of them are tried on
copies, and the actor learns the critic's verdicts on them: that takes the luck out of its targets.
Elsewhere it learns from the moves that it played, by proximal policy optimisation (PPO).

A round needs nothing but the weights before it, and runs in one process.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from timesim.bots.actor_critic import POINTS, ActorCritic, branching, by_place, outputs
from timesim.bots.calibration import softmax
from timesim.bots.encoding import Encoder
from timesim.bots.features import features_of
from timesim.bots.network import Network
from timesim.bots.ratings import Ratings
from timesim.bots.survey import survey_of
from timesim.bots.weights import Weights
from timesim.engine.batch import Array, Ints, keep_freed_memory, where
from timesim.engine.contract import Engine
from timesim.learn.actor_play import Decisions, Table, odds_of
from timesim.learn.descent import FloatNetwork, Minibatch

#: A default training's limits: positions judged, games, and positions times the weights they meet.
_POSITIONS, _GAMES, _WORK = 1_600_000, 10_000, 1.6e11
_UPDATES = 160  # that a training aims at
_MOST_AT_ONCE, _FEWEST_AT_ONCE = 1024, 16  # games
_MINIBATCH = 256  # positions to a step, at least
_CLIP = 0.2  # how far PPO lets a move's probability move in one update
_HINDSIGHT = 0.6  # the λ: how far a target rests on what followed, not on the next verdict
#: The share of a win that PPO pays in a game for staying unpredictable. With less, bluffs and calls
#: chase each other round in circles.
_BLUFFS = 0.06
_GAINS = 0.1  # how much the critic cares for leads, beside wins
_MEMORY = 3  # the updates whose positions the critic goes over, where they are dear
#: At the start and at the end of a training: the size of a step, with and without looking ahead;
_RATE_AHEAD, _RATE = (1e-2, 3e-4), (3e-3, 4e-4)
#: PPO's push to keep moves open;
_ENTROPY = (0.05, 0.02)
#: where it looks ahead, the share of moves drawn by lot, so that the critic knows where they lead;
_WHIMS = (0.3, 0.04)
#: and what a usual spread of the lead is worth. Points teach faster, but wins are the aim.
_POINTS = (0.4, POINTS)


def _hidden(inputs: int) -> tuple[int, int]:
    return (64, 32) if inputs < 48 else (96, 48)


def _blank(engine: Engine[Any], start: Weights) -> Weights:
    """Weights with the inputs and outputs that this game needs, which have learned nothing."""
    inputs = Encoder(features_of(engine)).inputs(lucky=branching(engine)[1] > 0)
    actor, critic = (
        replace(Network.blank(len(answers)).reading(names), outputs=answers)
        for names, answers in zip(inputs, outputs(engine), strict=True)
    )
    return Weights(start.record, critic, actor).noting(format=2, unit=survey_of(engine).spread)


def effort(engine: Engine[Any]) -> int:
    """The games of a default training. It is counted, not timed, so any machine plays as many."""
    judge = ActorCritic(engine, _blank(engine, Weights.blank(engine.name, engine.players)))
    actor, critic = len(judge.actor.names), len(judge.critic.names)
    first, second = _hidden(critic)
    weights = (actor + critic + 2 * second) * first + len(engine.actions) * (actor + second)
    # A position that is only tried costs less than one that is learned from.
    decisions = min(_POSITIONS, _WORK / (weights + 100 * critic)) / (1 + 0.6 * judge.tries)
    return int(np.clip(decisions / max(survey_of(engine).decisions, 1), 100, _GAMES))


def train(
    engine: Engine[Any],
    weights: Weights,
    games: int,
    span: tuple[float, float],
    total: int,
    rng: np.random.Generator,
) -> Weights:
    """The weights after so many games of a training's `total`, over a `span` of its schedule."""
    if not (length := survey_of(engine).decisions):
        return weights
    keep_freed_memory()
    judge = ActorCritic(engine, weights if weights.is_actor_critic else _blank(engine, weights))
    stretch, unit = 8 if judge.tries else 16, judge.spread
    size = np.clip(total * length / _UPDATES / stretch, _FEWEST_AT_ONCE, _MOST_AT_ONCE)
    table = Table(judge, int(size), rng)
    table.stagger(round(length))
    actor, critic = _trainable(judge, table, rng)

    done, decisions, memory = 0.0, 0, list[tuple[Array, Array]]()
    while done < games:
        schedule = (
            _RATE_AHEAD if judge.tries else _RATE,
            _ENTROPY,
            _POINTS,
            _WHIMS,
            judge.tolerances,
        )
        progress = span[0] + (span[1] - span[0]) * done / games
        rate, entropy, points, whims, tolerance = (a * (b / a) ** progress for a, b in schedule)
        observed, made, positions = table.play(actor, stretch, whims * bool(judge.tries))
        worth = np.array([points / unit, 1])
        seen, known = (_flat(inputs[:-1]) for inputs in (observed.actor, observed.critic))
        said = judge.read(critic.answers(_flat(observed.critic)), _flat(observed.leads))
        said = said.reshape(*observed.seats.shape, *said.shape[1:])
        if judge.tries:
            values, expected = _tried(
                judge, actor.answers(seen), critic, positions, _flat(made.legal), worth / tolerance
            )
            followed = _followed(said, expected.reshape(made.finals.shape), observed.seats, made)
            minibatches = _preferences(seen, _flat(made.legal), values, rng)
        else:
            later = by_place(_flat(said[1:]), _flat(observed.seats[:-1] - observed.seats[1:]))
            then = np.where(made.over[..., None, None], made.finals, later.reshape(said[1:].shape))
            followed = _followed(said, then, observed.seats, made)
            advantages = _flat(followed - said[:-1])[..., 0] @ worth
            minibatches = _choices(
                seen, Decisions(*map(_flat, made)), advantages, entropy, _BLUFFS / length, rng
            )
        actor = actor.taught(minibatches, rate, 0)
        followed[..., 0, :] = (followed[..., 0, :] - observed.leads[:-1]) / unit
        memory.append((known, followed.reshape(len(known), -1).astype(np.float32)))
        del memory[: -_MEMORY if judge.tries else -1]
        critic = critic.taught(_verdicts(memory, rng), rate, 0)
        # If the games grow much longer than the survey's, it goes by their decisions.
        decisions += len(seen)
        done = max(len(table.finals), decisions / length / 1.25)

    if len(table.finals) > 30:  # better play may spread the leads far more than the survey's did
        unit = max(float(np.std(table.finals)), unit / 2, 1)
        critic = critic.scaled(np.repeat([judge.spread / unit, 1], engine.players))
    trained = Weights(
        judge.weights.record,
        replace(critic.network(), outputs=judge.critic.outputs),
        replace(actor.network(), outputs=judge.actor.outputs),
    ).noting(unit=unit)
    return trained.noting(foresight=_foresight(ActorCritic(engine, trained), table.state))


def _trainable(
    judge: ActorCritic, table: Table, rng: np.random.Generator
) -> tuple[FloatNetwork, FloatNetwork]:
    """The actor and the critic, scaled for the table's positions and as many of the survey's."""
    others, now = survey_of(judge.engine).positions, table.observe()
    others = others.select(rng.integers(len(others), size=max(len(table.state), 256)))
    numbers = judge.encoder.of(others, judge.encoder.leads(others), secrets=True)
    hidden = _hidden(len(judge.critic.names))
    return (
        FloatNetwork.of(judge.actor, hidden, np.vstack([judge.for_actor(numbers), now.actor]), rng),
        FloatNetwork.of(
            judge.critic, hidden, np.vstack([judge.for_critic(numbers), now.critic]), rng
        ),
    )


def _flat(numbers: Array) -> Array:
    """[position, …] from [decision, game, …]."""
    return numbers.reshape(-1, *numbers.shape[2:])


def _tried(
    judge: ActorCritic,
    logits: Array,
    critic: FloatNetwork,
    positions: Any,
    legal: Array,
    worth: Array,
) -> tuple[Array, Array]:
    """[position, action] the logits that the actor should have, and the verdict on its play."""
    rows, actions = legal.nonzero()
    salt = np.arange(len(positions))  # a game's key is the same at each of its decisions
    verdicts = judge.after(positions, rows, judge.engine.actions[actions], salt, critic.answers)
    values = np.zeros(legal.shape, np.float32)
    values[rows, actions] = verdicts[..., 0] @ worth
    logits = logits + judge.weights.record.foresight * (values - logits)
    verdicts *= odds_of(logits * judge.sharpness, legal)[rows, actions, None, None]
    return values, np.add.reduceat(verdicts, rows.searchsorted(salt))


def _followed(said: Array, then: Array, seats: Ints, made: Decisions) -> Array:
    """[decision, game, lead and win, place] what the critic should have `said`.

    That is its verdict one move later, `then`, and a part of what that verdict missed in turn.
    """
    followed = then.copy()
    for now in reversed(range(len(then) - 1)):
        missed = by_place(followed[now + 1] - said[now + 1], seats[now] - seats[now + 1])
        followed[now] += _HINDSIGHT * missed * ~(made.over | made.explored)[now, :, None, None]
    return followed


def _foresight(judge: ActorCritic, positions: Any) -> float:
    """How far a few tries of each move should count against the actor, as fresh tries bear out."""
    if not judge.tries:
        return 0
    every = np.arange(len(positions))
    rows, moves, liked = judge.likings(positions)
    tries = [judge.values_after(positions, rows, moves, every * 0 + n) for n in range(17)]
    fresh, options = np.mean(tries[5:], axis=0), np.arange(len(rows))

    def gain(share: float) -> float:
        chosen = (Ratings(rows, options, liked + share * (few - liked)).best() for few in tries[:5])
        return float(np.mean([fresh[i] for i in chosen])) - 1e-3 * (share > 0)

    return max((0, 0.25, 0.5, 1), key=gain)


def _batches(examples: Ints, rng: np.random.Generator) -> Iterator[Ints]:
    """Two sweeps over them."""
    for _ in range(2 if len(examples) else 0):
        yield from np.array_split(rng.permutation(examples), min(1 + len(examples) // 64, 12))


def _verdicts(memory: list[tuple[Array, Array]], rng: np.random.Generator) -> Iterator[Minibatch]:
    """Squared errors of the gains, and the cross-entropy of the wins."""
    inputs, targets = map(np.concatenate, zip(*memory, strict=True))
    players = targets.shape[1] // 2

    def slope(wanted: Array, answers: Array) -> Array:
        errors = (answers - wanted) * _GAINS
        errors[:, players:] = softmax(answers.T[players:].copy()).T - wanted[:, players:]
        slopes: Array = errors / len(wanted)
        return slopes

    steps = int(np.clip(2 * len(inputs) // _MINIBATCH, 8, 40 if len(memory) > 1 else 24))
    for i in rng.integers(len(inputs), size=(steps, max(2 * len(inputs) // steps, 32))):
        yield inputs[i], partial(slope, targets[i])


def _preferences(
    seen: Array, legal: Array, values: Array, rng: np.random.Generator
) -> Iterator[Minibatch]:
    """Squared errors of the logits, most of all of the moves that it plays."""

    def slope(i: Ints, logits: Array) -> Array:
        odds, errors = odds_of(logits, legal[i]), logits - values[i]
        care = odds + 0.05 * legal[i] / legal[i].sum(axis=1, keepdims=True)
        errors -= (errors * odds).sum(axis=1, keepdims=True)
        care *= (odds > 1e-4) | (errors < 0)  # how bad a move is that it never plays is no matter
        care /= care.sum(axis=1, keepdims=True)
        slopes: Array = care * (errors - (errors * care).sum(axis=1, keepdims=True)) / len(i)
        return slopes

    for i in _batches(where(legal.sum(axis=1) > 1), rng):
        yield seen[i], partial(slope, i)


def _choices(
    seen: Array,
    made: Decisions,
    advantages: Array,
    entropy: float,
    least: float,
    rng: np.random.Generator,
) -> Iterator[Minibatch]:
    """Make the moves that turned out well more likely, within the clip.

    `entropy` is in the spread of the advantages, and `least` in shares of a win.
    """
    if (free := where(made.legal.sum(axis=1) > 1)).size:
        spread = float(advantages[free].std()) + 1e-3
        advantages = (advantages - advantages[free].mean()) / spread
        entropy = min(max(entropy, least / spread), 1)
    advantages = advantages.astype(np.float32)

    def slope(i: Ints, logits: Array) -> Array:
        odds, taken = odds_of(logits, made.legal[i]), (np.arange(len(i)), made.actions[i])
        ratio, gain = odds[taken] / made.odds[i], advantages[i]
        pull = gain * np.minimum(ratio, 3) * ((ratio - 1) * np.sign(gain) < _CLIP)
        surprise = np.log(odds + np.float32(1e-12))
        surprise -= (odds * surprise).sum(axis=1, keepdims=True)
        errors = odds * (pull[:, None] + entropy * surprise)
        errors[taken] -= pull
        slopes: Array = errors / len(i)
        return slopes

    for i in _batches(free, rng):
        yield seen[i], partial(slope, i)
