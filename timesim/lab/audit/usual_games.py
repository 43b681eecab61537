"""The usual games, with what the checks want to know of each; and going back into them.

To go through games again costs a sixth of playing them, so each job does it as seldom as it can.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from timesim.engine.batch import Array, Batch, Ints, joined, where
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import Watcher, watcher
from timesim.lab.run.parts import Part, Script


class Measure(ABC):
    """Notes numbers of each game, while a watcher goes through the games of a finished part."""

    def __init__(self, watch: Watcher, part: Part) -> None:
        self.watch, self.part, self.engine = watch, part, watch.engine

    def note(self, number: int, games: Ints, moves: Ints) -> None:  # noqa: B027
        """Before each decision: its number, the games that go on, and their moves."""

    @abstractmethod
    def columns(self) -> dict[str, Array]:
        """[game] by name, once all are over."""


@dataclass(frozen=True, eq=False)
class UsualGames(Job):
    measures: Sequence[type[Measure]]

    def play(self, deals: range) -> Part:
        return measured(self.match, np.array(deals), self.match.play(deals, True), self.measures)


def measured(match: Match, deals: Ints, part: Part, measures: Sequence[type[Measure]]) -> Part:
    columns: dict[str, Array] = {"deal": deals}
    if measures:
        watch = watcher(match.engine)(match.engine, match.start(deals))
        noting = [measure(watch, part) for measure in measures]
        for number, (games, moves) in enumerate(part.script.steps()):
            for each in noting:
                each.note(number, games, moves)
            watch.play(games, moves)
        for each in noting:
            columns |= each.columns()
    return replace(part, columns=columns)


class Snapshots:
    """Collects each of these games as it stands before that decision."""

    def __init__(self, games: Ints, decisions: Ints) -> None:
        self._games, self._decisions, self._found = games, decisions, list[Batch]()

    def note(self, number: int, state: Batch) -> None:
        if (i := where(self._decisions == number)).size:
            self._found.append(state.select(self._games[i]))

    def batch(self) -> Any:
        return joined(self._found).select(self._decisions.argsort(kind="stable").argsort())


def positions(match: Match, deals: Ints, script: Script, games: Ints, decisions: Ints) -> Any:
    """A batch with each of these recorded games as it stood before that decision."""
    state, found = match.start(deals), Snapshots(games, decisions)
    for number, step in zip(range(decisions.max() + 1), script.steps(), strict=False):
        found.note(number, state)
        match.engine.step(state, *step)
    return found.batch()


def play_on(match: Match, state: Batch, deals: Ints) -> tuple[Ints, Part]:
    """Finish positions that were tampered with. Returns those that could be, and how they end."""
    able = np.ones(len(state), bool)
    if (running := where(~match.engine.over(state))).size:
        able[running] = match.engine.choices(state, running).counts > 0
    games = where(able)
    return games, match.finish(state.select(games), deals[games])
