"""One bot against a table of another, from every seat in turn and on the same deals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from timesim.bots.base import Bot
from timesim.engine.batch import Array
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part


@dataclass(frozen=True, eq=False)
class Challenge(Job):
    """On each deal, each challenger takes each seat once, and the match's first bot the others.

    A row has, for each challenger, its mean `won NAME` and `lead NAME` over the seats. The game
    that it keeps is one of the deal's, and `seat NAME` is set for the challenger that sat in it.

    Examples
    --------
    >>> Challenge(match, 100, {"mine": bot}).play(range(100)).columns["won mine"]
    """

    challengers: Mapping[str, Bot]

    @property
    def table(self) -> Match:
        return replace(self.match, bots=(self.match.bots[0], *self.challengers.values()))

    @property
    def batch_size(self) -> int:
        return max(self.table.batch_size // (self.match.engine.players * len(self.challengers)), 1)

    def play(self, deals: range) -> Part:
        players, names = self.match.engine.players, list(self.challengers)
        row, arm, seat = np.indices((len(deals), len(names), players)).reshape(3, -1)
        seating = np.where(np.arange(players)[:, None] == seat, arm + 1, 0)
        table, every = self.table, np.array(deals)[row]
        part = table.finish(table.start(every), every, keep_moves=True, seating=seating)

        games = np.arange(len(every))
        won, lead = part.shares[games, seat], part.leads[games, seat]
        kept = (seat == every % players) & (arm == every // players % len(names))
        columns: dict[str, Array] = {"deal": np.array(deals)}
        for number, name in enumerate(names):
            columns[f"won {name}"] = won[arm == number].reshape(-1, players).mean(axis=1)
            columns[f"lead {name}"] = lead[arm == number].reshape(-1, players).mean(axis=1)
            columns[f"seat {name}"] = np.where(arm == number, seat, np.nan)[kept]
        moves = part.script.moves[kept.repeat(part.decisions)]
        return Part(part.scores[kept], part.winners[kept], part.decisions[kept], moves, columns)
