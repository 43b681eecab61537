"""How `learned` plays a game without features of its own.

The actor, which is the weights' proposer, rates every action from what the decider sees. The
critic, their judge, sees the secrets too, and foresees each player's final lead and chance to win.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log
from typing import Any

import numpy as np

from timesim.bots.calibration import softmax
from timesim.bots.encoding import Encoder, Inputs
from timesim.bots.extra_actions import sensible_mask
from timesim.bots.features import features_of
from timesim.bots.guesses import guess
from timesim.bots.judge import Judge
from timesim.bots.ratings import Avoided, Ratings
from timesim.bots.search import STEPS, Guide
from timesim.bots.survey import survey_of
from timesim.bots.weights import Weights
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, of_player, where
from timesim.engine.chance import Keys
from timesim.engine.contract import Engine, listed
from timesim.engine.layout import round_the_table

#: Moves that it likes at least this share as much as its best count as equal to that.
_EQUAL = 0.3
#: Where others have secrets, a search knows less than the actor, which reads their play. So it
#: chooses only among the moves that the actor likes this share as much as its best.
_PLAUSIBLE = 0.05
_HOPELESS = -6  # a move with this logit, against the best one's, is not worth trying
#: What a usual spread of the final lead is worth, against a win.
POINTS = 0.02
_THROWS = 6  # of a move's luck
_TEST_POSITIONS = 100_000  # to calibrate its chances
_MOST_TRIES = 40  # for a decision, on average; a game that needs more is played without


def outputs(engine: Engine[Any]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the actor's and the critic's answers. The critic's are by place."""
    places = range(engine.players)
    critic = tuple(f"{what} {place}" for what in ("gain", "win") for place in places)
    return tuple(map(engine.write, engine.actions.tolist())), critic


def by_place(verdicts: Array, first: Ints) -> Array:
    """[game, …, place] verdicts, with each game's places counted anew from its `first`."""
    return np.take_along_axis(verdicts, round_the_table(verdicts.shape[-1], first).T[:, None], -1)


@lru_cache(maxsize=16)
def branching(engine: Engine[Any]) -> tuple[float, float]:
    """For a decision, on average: the legal moves, and those in which chance has a say."""
    positions = survey_of(engine).positions
    if not (games := where(~engine.over(positions))).size:
        return 0, 0
    games = games[:: 1 + len(games) * len(engine.actions) // 20_000]
    rows, moves = listed(engine.choices(positions, games))
    engine.step(after := guess(engine, positions, games[rows], rows), np.arange(len(rows)), moves)
    return len(rows) / len(games), features_of(engine).lucky(after).sum() / len(games)


class ActorCritic(Judge):
    """A verdict is [lead and share of the win, place], round the table from the decider."""

    def __init__(self, engine: Engine[Any], weights: Weights) -> None:
        super().__init__(engine, weights)
        self.encoder, (moves, verdicts) = Encoder(self.features), outputs(engine)
        self.actor = weights.proposer.answering(moves)
        self.critic = weights.judge.answering(verdicts)
        self.for_actor = Inputs(self.actor.names, self.encoder.seen)
        self.for_critic = Inputs(self.critic.names, self.encoder.names)
        legal, lucky = (0, 0) if self.features.has_secrets else branching(engine)
        tries = legal + lucky * (_THROWS - 1)
        #: The positions that it takes to try all moves of a decision; 0 if it does not do that.
        self.tries = tries * (tries <= _MOST_TRIES)
        self._foresight = weights.record.foresight * bool(self.tries)
        #: If it does: the share of a win that is one step of a logit, early and late in training.
        self.tolerances = (0.04, 0.008) if lucky else (0.1, 0.02)
        #: Where dice vary the games, fewer moves need to count as equal in play than in training.
        self.sharpness = 6 if lucky and self.tries else 1

    def likings(self, state: Batch, avoided: Avoided | None = None) -> Ratings:
        """Every sensible move, with the actor's logit against that of its best."""
        engine, every = self.engine, np.arange(len(state))
        numbers = self.encoder.of(state, self.encoder.leads(state), secrets=False)
        legal = engine.action_mask(state, every)
        if engine.extra_moves.size:
            legal[:, -len(engine.extra_moves) :] &= (
                ~avoided(engine.extra_moves) if avoided else True
            )
        rows, actions = sensible_mask(engine, state, legal).nonzero()
        logits = self.actor(self.for_actor(numbers).T)[actions, rows]
        return _from_the_top(Ratings(rows, engine.actions[actions], logits))

    def rate(
        self, state: Batch, games: Ints, decisions: Ints, avoided: Avoided | None = None
    ) -> Ratings:
        parts, foresight = [], self._foresight
        size = max(self.engine.batch_size // (1 + int(self.tries * bool(foresight))), 1)
        for i in np.array_split(np.arange(len(games)), max(-(-len(games) // size), 1)):
            rated = self.likings(some := state.select(games[i]), avoided)
            if foresight:
                rows, moves, values = _from_the_top(rated.without(avoided))
                rows, moves, values = (each[values > _HOPELESS] for each in (rows, moves, values))
                if (j := where(np.bincount(rows)[rows] > 1)).size:
                    tried = self.values_after(some, rows[j], moves[j], decisions[i])
                    values[j] += foresight * (tried - values[j])
                rated = _from_the_top(Ratings(rows, moves, values))
            parts.append(self._drawn(rated, some.key, decisions[i]).of(i))
        return Ratings.joined(parts)

    def _drawn(self, rated: Ratings, keys: Keys, decisions: Ints | int) -> Ratings:
        """With one of each game's equal moves on top, by a lot that is weighted by its liking."""
        luck = chance.bits(keys, chance.Stream.BOTS, np.atleast_1d(decisions) + (1 << 47))
        bits = chance.bits(luck[rated.rows], chance.Stream.BOTS, rated.moves) >> np.uint64(32)
        lots, values = 32 - np.log(-np.log((bits + 0.5) / 2**32)), rated.values * self.sharpness
        return rated._replace(values=values + lots * (values >= log(_EQUAL)))

    def at_once(self, state: Batch, games: Ints, number: int) -> Ints:
        """The actor's moves, without trying any."""
        return self._drawn(self.likings(state.select(games)), state.key[games], number).best()

    def play_on(self, guessed: Batch, luck: Keys, decisions: int) -> None:
        for number in range(decisions):
            if not (going := where(~self.engine.over(guessed))).size:
                break
            self.engine.step(guessed, going, self.at_once(guessed, going, number))

    def read(self, answers: Array, leads: Array) -> Array:
        """[game, …] verdicts from the critic's [game, output] answers and [game, place] leads."""
        gains, logits = np.split(answers.T, 2)
        return np.stack([leads + gains.T * self.spread, softmax(logits.copy()).T], axis=1)

    def verdicts(self, state: Batch, critic: Callable[[Array], Array] | None = None) -> Array:
        """[game, …] by its own critic, or by one from [game, input] to [game, output]."""
        engine, leads = self.engine, self.encoder.leads(state).T
        if (over := engine.over(state)).all():
            found = np.stack([leads, leads], axis=1)
        else:
            inputs = self.for_critic(self.encoder.of(state, leads.T, secrets=True))
            found = self.read(critic(inputs) if critic else self.critic(inputs.T).T, leads)
        if (i := where(over)).size:
            winners = engine.winners(state.select(i))
            order = round_the_table(engine.players, engine.decider(state, i))
            found[i, 0] = leads[i]
            found[i, 1] = of_player(winners / winners.sum(axis=0), order, np.arange(len(i))).T
        return found

    def after(
        self,
        state: Batch,
        games: Ints,
        moves: Ints,
        decisions: Ints,
        critic: Callable[[Array], Array] | None = None,
    ) -> Array:
        """[move, …] the mean verdict after each move, from its mover. `decisions` are by game."""
        engine, seats = self.engine, self.engine.decider(state, games)

        def tried(i: Ints, throws: Ints | int) -> tuple[Array, Ints]:
            every, guessed = (
                np.arange(len(i)),
                guess(engine, state, games[i], decisions[games[i]], throws),
            )
            engine.step(guessed, every, moves[i])
            first = seats[i] - engine.decider(guessed, every)
            return by_place(self.verdicts(guessed, critic), first), where(
                self.features.lucky(guessed)
            )

        found, lucky = tried(np.arange(len(games)), 0)
        if lucky.size:
            more = tried(np.tile(lucky, _THROWS - 1), np.arange(1, _THROWS).repeat(len(lucky)))[0]
            found[lucky] = sum(np.split(more, _THROWS - 1), found[lucky]) / _THROWS
        return found

    def values_after(self, state: Batch, games: Ints, moves: Ints, decisions: Ints) -> Array:
        """What the moves are worth to their movers, on the scale of the actor's logits."""
        leads, shares = self.after(state, games, moves, decisions)[..., 0].T
        values: Array = (shares + POINTS * leads / self.spread) / self.tolerances[1]
        return values

    def _by_player(self, state: Batch) -> Array:
        """[lead and share of the win, player, game]"""
        seats = self.engine.decider(state, np.arange(len(state)))
        return np.moveaxis(by_place(self.verdicts(state), -seats), 0, -1)

    def leads(self, state: Batch) -> Array:
        leads: Array = self._by_player(state)[0]
        return leads

    def _logits(self, state: Batch) -> Array:
        logits: Array = np.log(self._by_player(state)[1] + 1e-4)
        return logits

    @property
    def _test_games(self) -> int:
        work = survey_of(self.engine).decisions * (1 + self.tries * bool(self._foresight))
        return int(np.clip(_TEST_POSITIONS / max(work, 1), 100, 2000))

    def try_out(self, guessed: Batch, moves: Ints, luck: Keys) -> tuple[Array, Array]:
        every = np.arange(len(guessed))
        seats = self.engine.decider(guessed, every)
        self.engine.step(guessed, every, moves)
        self.play_on(guessed, luck, 2 * self.engine.players)
        leads, shares = self._by_player(guessed)[:, seats, every]
        return leads, shares

    def merit(self, leads: Array, chances: Array) -> Array:
        # In an even game, a lead of one spread is worth about 0.4 of a win.
        return (chances * self.spread + POINTS * leads) / (0.4 + POINTS)

    @property
    def spread(self) -> float:
        return self.weights.record.unit

    @cached_property
    def guide(self) -> Guide:
        return _Guide(self)


def _from_the_top(rated: Ratings) -> Ratings:
    """With each game's best value at 0. The moves are in the order of their games."""
    tops = np.maximum.reduceat(rated.values, where(np.diff(rated.rows, prepend=-1) != 0))
    return rated._replace(values=rated.values - tops[rated.rows])


@dataclass(frozen=True)
class _Guide:
    """Lets the actor play all seats for a while, and takes the critic's verdict."""

    owner: ActorCritic
    looks: int = 1
    budget: int = 96
    caution: float = 2.5

    def width(self, budget: int) -> int:
        return 4

    def propose(self, state: Batch, luck: Keys, avoided: Avoided | None = None) -> Ratings:
        """The move of `learned` comes first."""
        judge, every = self.owner, np.arange(len(state))
        usual = judge.rate(state, every, every * 0, avoided).without(avoided).best()
        rows, moves, values = _from_the_top(judge.likings(state).without(avoided))
        first = moves == usual[rows]
        if judge.features.has_secrets:
            i = where(first | (values >= log(_PLAUSIBLE)))
            return Ratings(rows[i], moves[i], np.where(first, np.inf, values)[i])
        # What the actor overlooks, the critic may see after one move.
        values += judge.values_after(state, rows, moves, every * 0)
        return Ratings(rows, moves, np.where(first, np.inf, values))

    def judge(self, state: Batch, moves: Ints, seats: Ints, luck: Keys) -> Array:
        return (self.owner.merit(*self.owner.try_out(state, moves, luck)) * STEPS).round()
