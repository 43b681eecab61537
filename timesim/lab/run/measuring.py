"""Measuring games while they are played, from the events that the engine reports."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from timesim.engine.batch import Array, Ints, at
from timesim.engine.contract import Engine
from timesim.engine.events import Event, Recorder


class Watcher(ABC):
    """Plays the moves of one batch, and counts. Each game's `metrics.py` has a subclass."""

    #: The events that end a round or a day, where the lead is looked at.
    checkpoints: ClassVar[tuple[str, ...]]
    #: The verbs that a player may choose freely, by their number in a move.
    actions: ClassVar[dict[str, int]]
    #: A parameter that makes a good first experiment.
    first_rule: ClassVar[str]

    def __init__(self, engine: Engine[Any], state: Any) -> None:
        self.engine, self.state, self.games = engine, state, len(state)
        self._verbs = np.zeros((len(self.actions), self.games), np.int32)  # [action, game]
        self._options = np.zeros(self.games, np.int64)  # [game] legal moves at all decisions
        self._leader = np.full(self.games, -1)  # [game] who last led alone
        self._changes = np.zeros(self.games, np.int32)  # [game]
        self._behind = np.zeros((engine.players, self.games), np.int64)  # at the last checkpoint
        self._worst = np.zeros((engine.players, self.games), np.int64)  # at any

    @staticmethod
    @abstractmethod
    def verb_of(move: Ints) -> Ints: ...

    @staticmethod
    @abstractmethod
    def items(engine: Engine[Any]) -> dict[str, dict[str, list[Any]]]:
        """By kind of detail: the columns that name its items, in the order of the tallies."""

    @staticmethod
    def steps(value: str) -> list[str]:
        """One step up and one down from an assumed value that is text."""
        return []

    @abstractmethod
    def see(self, event: Event) -> None: ...

    @abstractmethod
    def own_columns(self, shares: Array) -> dict[str, Array]:
        """[game] by metric, once all are over. `shares` is [player, game], parts of the win."""

    @abstractmethod
    def tallies(self, shares: Array) -> dict[str, Array]:
        """By "kind/metric", a `parts.tally` over the items of that kind."""

    def step(self, games: Ints, moves: Ints) -> None:
        self._options[games] += self.engine.choices(self.state, games).counts
        self._verbs[:, games] += self.verb_of(moves) == np.array([*self.actions.values()])[:, None]
        log = Recorder()
        self.engine.step(self.state, games, moves, log)
        for event in log.events:
            self.see(event)
        ends = [event for event in log.events if event.kind in (*self.checkpoints, "over")]
        scores = self.engine.scores(self.state) if ends else None
        for event in ends:
            self._note_lead(event.games, at(np.asarray(scores), event.games), event.kind == "over")

    def _note_lead(self, games: Ints, scores: Ints, over: bool) -> None:
        behind = scores.max(axis=0) - scores
        before = self._leader[games]
        leader = np.where((behind == 0).sum(axis=0) == 1, behind.argmin(axis=0), before)
        self._changes[games] += (before >= 0) & (leader != before)
        self._leader[games] = leader
        if not over:
            self._behind[:, games] = behind
            self._worst[:, games] = np.maximum(at(self._worst, games), behind)

    def columns(self, shares: Array, decisions: Ints) -> dict[str, Array]:
        won = shares > 0
        return {
            "lead_changes": self._changes,
            "comeback": (self._worst * won).max(axis=0),
            "comeback_rate": ((self._behind > 0) & won).any(axis=0),
            "branching": self._options / np.maximum(decisions, 1),
            **{f"actions_{name}": n for name, n in zip(self.actions, self._verbs, strict=True)},
            **self.own_columns(shares),
        }


def watcher(engine: Engine[Any]) -> type[Watcher]:
    load = engine.variant.game.watcher
    assert load
    return load()
