"""An actor's games against itself. Each one that ends makes room for a new one."""

from typing import Any, NamedTuple

import numpy as np

from timesim.bots.actor_critic import ActorCritic, by_place
from timesim.bots.calibration import softmax
from timesim.bots.extra_actions import sensible_mask
from timesim.engine import chance
from timesim.engine.batch import Array, Ints, joined, where
from timesim.learn.descent import FloatNetwork


class Observed(NamedTuple):
    """[game, …] positions as the networks get them."""

    actor: Array
    critic: Array
    seats: Ints  # the deciders
    leads: Array  # [game, place] by the scores, round the table from the decider


class Decisions(NamedTuple):
    """[game, …]"""

    legal: Array
    actions: Ints
    odds: Array  # of the action that was taken
    explored: Array  # whether it was drawn by lot from all legal ones instead
    over: Array  # whether it ended the game
    finals: Array  # [game, lead and share of the win, place] where it did


def odds_of(logits: Array, legal: Array) -> Array:
    odds: Array = softmax(np.where(legal, logits, np.float32(-1e9)), axis=1) * legal
    return odds


class Table:
    def __init__(self, judge: ActorCritic, size: int, rng: np.random.Generator) -> None:
        self._judge, self._engine, self._rng = judge, judge.engine, rng
        self.state = self._dealt(size)
        self._spare, self._used = self.state, size
        #: The final lead of each finished game's last mover.
        self.finals: list[float] = []

    def _dealt(self, number: int) -> Any:
        """So many games that are not over at their start."""
        while True:
            seed = int(self._rng.integers(chance.MAX_SEED))
            state = self._engine.start(chance.keys(seed, np.arange(number)))
            if (going := where(~self._engine.over(state))).size:
                return state.select(np.resize(going, number))

    def _renew(self, games: Ints) -> None:
        if self._used + len(games) > len(self._spare):
            self._spare, self._used = self._dealt(2 * len(self.state)), 0
        for name, part in vars(self._spare).items():
            if isinstance(part, np.ndarray):
                vars(self.state)[name][..., games] = part[..., self._used :][..., : len(games)]
        self._used += len(games)

    def stagger(self, decisions: int) -> None:
        """Bring the games to all stages, so that each update sees the whole game."""
        for number in range(1, decisions + 1):
            if (games := np.arange(len(self.state) * number // (decisions + 1))).size:
                self._engine.step(self.state, games, self._judge.at_once(self.state, games, number))
                if (ended := where(self._engine.over(self.state))).size:
                    self._renew(ended)

    def observe(self) -> Observed:
        judge, state = self._judge, self.state
        leads = judge.encoder.leads(state)
        numbers = judge.encoder.of(state, leads, secrets=True)
        seats = self._engine.decider(state, np.arange(len(state)))
        return Observed(judge.for_actor(numbers), judge.for_critic(numbers), seats, leads.T)

    def play(
        self, actor: FloatNetwork, decisions: int, whims: float
    ) -> tuple[Observed, Decisions, Any]:
        """The first two are [decision, game, …], with what is observed after the last one too.

        The third is a batch of all the positions, if they are needed to look ahead from.
        `whims` is the share of the moves that are drawn by lot.
        """
        observed, made, positions = [self.observe()], [], []
        for _ in range(decisions):
            if self._judge.tries:
                positions.append(self.state.copy())
            made.append(self._move(actor, observed[-1], whims))
            observed.append(self.observe())
        return (
            Observed(*map(np.array, zip(*observed, strict=True))),
            Decisions(*map(np.array, zip(*made, strict=True))),
            joined(positions) if positions else None,
        )

    def _move(self, actor: FloatNetwork, seen: Observed, whims: float) -> Decisions:
        engine, state, every = self._engine, self.state, np.arange(len(self.state))
        legal = sensible_mask(engine, state, engine.action_mask(state, every))
        odds = odds_of(actor.answers(seen.actor), legal)
        explored = self._rng.random(len(every)) < whims
        ends = np.where(explored[:, None], legal, odds).cumsum(axis=1)
        actions = (ends <= ends[:, -1:] * self._rng.random((len(every), 1))).sum(axis=1)
        engine.step(state, every, engine.actions[actions])

        over, finals = engine.over(state).copy(), np.zeros((len(every), 2, engine.players))
        if (i := where(over)).size:
            ended = state.select(i)
            last = engine.decider(ended, np.arange(len(i)))
            finals[i] = by_place(self._judge.verdicts(ended), seen.seats[i] - last)
            self.finals += finals[i, 0, 0].tolist()
            self._renew(i)
        return Decisions(legal, actions, odds[every, actions], explored, over, finals)
