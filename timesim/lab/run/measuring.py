"""Measuring games while they are played, from the events that the engine reports."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from timesim.engine.batch import Array, Ints, at
from timesim.engine.contract import Engine
from timesim.engine.events import Event, Recorder
from timesim.lab.run.parts import Part, Script
from timesim.lab.vocabulary import Vocabulary


class Watcher:
    """Plays the moves of one batch, and counts.

    As it is, it measures what every game has. A game's `metrics.py` may have a subclass.

    Parameters
    ----------
    engine, state
        The rules, and the batch before its first move.
    """

    #: The events that end a round or a day, where the lead is looked at. With none, every move.
    checkpoints: ClassVar[tuple[str, ...]] = ()
    #: The verbs that a player may choose freely, by their number in a move.
    actions: ClassVar[dict[str, int]] = {}
    #: A parameter that makes a good first experiment.
    first_rule: ClassVar[str] = ""
    #: The plain names of its metrics and of the game's rules.
    vocabulary: ClassVar[type[Vocabulary]] = Vocabulary

    def __init__(self, engine: Engine[Any], state: Any) -> None:
        self.engine, self.state, self.games = engine, state, len(state)
        self._verbs = np.zeros((len(self.actions), self.games), np.int32)  # [action, game]
        self._uses = np.zeros((len(engine.extra_moves), self.games), np.int32)  # [extra, game]
        self._options = np.zeros(self.games, np.int64)  # [game] legal moves at all decisions
        self._leader = np.full(self.games, -1)  # [game] who last led alone
        self._changes = np.zeros(self.games, np.int32)  # [game]
        self._behind = np.zeros((engine.players, self.games), np.int64)  # at the last checkpoint
        self._worst = np.zeros((engine.players, self.games), np.int64)  # at any

    @staticmethod
    def verb_of(move: Ints) -> Ints:
        """Each move's verb, as `actions` numbers it."""
        return move

    @staticmethod
    def items(engine: Engine[Any]) -> dict[str, dict[str, list[Any]]]:
        """By kind of detail: the columns that name its items, in the order of the tallies."""
        return {}

    @staticmethod
    def steps(value: str) -> list[str]:
        """One step up and one down from an assumed value that is text."""
        return []

    def see(self, event: Event) -> None:
        """Count one thing that has happened."""

    def sources(self) -> dict[str, Array]:
        """[player, game] by metric, what each of the vocabulary's sources has paid so far."""
        return {}

    def own_columns(self, shares: Array) -> dict[str, Array]:
        """[game] by metric, once all are over. `shares` is [player, game], parts of the win."""
        return {}

    def tallies(self, shares: Array) -> dict[str, Array]:
        """By "kind/metric", a `parts.tally` over the items of that kind."""
        return {}

    def play(self, games: Ints, moves: Ints) -> Recorder:
        """Play one move in each of the games, and see its events. That is enough for `sources`."""
        self.engine.step(self.state, games, moves, log := Recorder())
        for event in log.events:
            self.see(event)
        return log

    def step(self, games: Ints, moves: Ints) -> None:
        """The same, and count all that it does."""
        self._options[games] += self.engine.choices(self.state, games).counts
        self._verbs[:, games] += self.verb_of(moves) == np.array([*self.actions.values()])[:, None]
        self._uses[:, games] += moves == self.engine.extra_moves[:, None]
        log = self.play(games, moves)
        over = self.engine.over(self.state)[games]
        marked = [event.games for event in log.events if event.kind in self.checkpoints]
        looks = [(each, False) for each in (marked if self.checkpoints else [games[~over]])]
        if looks := [look for look in (*looks, (games[over], True)) if look[0].size]:
            scores = np.asarray(self.engine.scores(self.state))
            for each, ended in looks:
                self._note_lead(each, at(scores, each), ended)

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
        """[game] by metric, the game's own among them, once all games are over."""
        won, extra = shares > 0, self.engine.house.actions.names if self.engine.house else ()
        return {
            "lead_changes": self._changes,
            "comeback": (self._worst * won).max(axis=0),
            "comeback_rate": ((self._behind > 0) & won).any(axis=0),
            "branching": self._options / np.maximum(decisions, 1),
            **{f"actions_{name}": n for name, n in zip(self.actions, self._verbs, strict=True)},
            **{f"actions_{name}": n for name, n in zip(extra, self._uses, strict=True)},
            **{metric: paid.mean(axis=0) for metric, paid in self.sources().items()},
            **self.own_columns(shares),
        }


def watcher(engine: Engine[Any]) -> type[Watcher]:
    """The game's own watcher, or the plain one."""
    load = engine.variant.game.watcher
    return load() if load else Watcher


def watched(engine: Engine[Any], state: Any, script: Script) -> tuple[Watcher, Part]:
    """Go through recorded games from their start, and count."""
    watch = watcher(engine)(engine, state)
    for games, moves in script.steps():
        watch.step(games, moves)
    return watch, replace(Part.of(engine, state, script.lengths), moves=script.moves)


def vocabulary(engine: Engine[Any]) -> Vocabulary:
    """The plain names of a game's metrics and rules."""
    return watcher(engine).vocabulary(engine)
