"""The games of one match, and what can be read from them."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from timesim.engine.batch import Array, Ints
from timesim.engine.contract import Json
from timesim.engine.parameters import whole_number
from timesim.lab.run import scheduling
from timesim.lab.run.jobs import Job, replayed
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import watcher
from timesim.lab.run.parts import Part, joined
from timesim.lab.studies import base
from timesim.play.game import Game

if TYPE_CHECKING:
    from pandas import DataFrame


class Results(base.Study):
    """The outcome of `simulate`."""

    _kind = "simulate"

    def __init__(self, match: Match, part: Part, seconds: float = 0.0, cores: int = 1) -> None:
        self._match, self._part, self._seconds, self._cores = match, part, seconds, cores

    @property
    def scores(self) -> Array:
        """[game, player]"""
        return self._part.scores

    @property
    def winners(self) -> Array:
        """[game, player] true for each who won or shared the win."""
        return self._part.winners

    @property
    def decisions(self) -> Array:
        """[game] moves played, answers included."""
        return self._part.decisions

    @property
    def seed(self) -> int:
        return self._match.seed

    @property
    def seconds(self) -> float:
        return self._seconds

    @property
    def win_rate(self) -> Array:
        """By seat. A shared win counts as a fraction."""
        rate: Array = self._part.shares.mean(axis=0)
        return rate

    @property
    def provenance(self) -> Json:
        return base.provenance(self._match, len(self._part), self._version)

    def replay(self, index: int) -> Game:
        """That game, finished, to step through with `undo` and `redo`."""
        games = len(self._part)
        deal = whole_number("index", index, -games, games - 1) % games
        moves = self._part.moves_of(range(deal, deal + 1))
        if moves is None:
            record: list[Ints] = []
            self._match.play(range(deal, deal + 1), record)
            moves = np.array(record, np.intp).ravel()
        return replayed(self._match, deal, moves)

    def summary(self) -> "DataFrame":
        """By metric: the `estimate`, and `low` and `high` of its 95% interval."""
        from timesim.lab.stats import tables

        return tables.summary(self._columns())

    @property
    def table(self) -> "DataFrame":
        return self.summary()

    def per_game(self) -> "DataFrame":
        """A row for each game and a column for each metric. The summary holds their means."""
        import pandas as pd

        return pd.DataFrame(self._columns()).rename_axis("game")

    def details(self, kind: str) -> "DataFrame":
        """Estimates item by item: for cells, cards or whatever else the game tells apart."""
        from timesim.lab.stats import tables

        items = self._items()
        prefix = f"{base.choose('kind', kind, items)}/"
        tallies = self._measured().tallies
        own = {key.removeprefix(prefix): t for key, t in tallies.items() if key.startswith(prefix)}
        return tables.details(items[kind], own)

    def _matches(self) -> list[Match]:
        return [self._match]

    def _items(self) -> dict[str, dict[str, list[object]]]:
        return watcher(self._match.engine).items(self._match.engine)

    def _columns(self) -> dict[str, Array]:
        return self._part.basics() | self._measured().columns

    def _measured(self) -> Part:
        """Watching slows a game down, so it is left to a second pass until someone asks."""
        if not (part := self._part).columns:
            job = Job(self._match, measured=True, source=None if part.moves is None else part)
            pool = scheduling.Workers(self._cores)
            progress = None if self._seconds > 2 else False
            again = joined(scheduling.play([job], len(part), pool, progress, whole=True)[0])
            self._part = replace(part, columns=again.columns, tallies=again.tallies)
        return self._part

    def _sentences(self) -> list[str]:
        return [self._seats()]

    def _seats(self, among: int = 1) -> str:
        from timesim.lab.stats import verdicts

        first, *others = self._match.bots
        return verdicts.seats(self._part.shares, all(bot == first for bot in others), among)

    def _brief(self) -> "DataFrame":
        from timesim.lab.stats import tables

        return tables.summary({k: v for k, v in self._part.basics().items() if "_p" in k})

    def _tables(self) -> dict[str, "DataFrame"]:
        details = {kind: self.details(kind) for kind in self._items()}
        return {"table": self.summary(), **details, "games": self.per_game()}

    def __repr__(self) -> str:
        match, rates = self._match, ", ".join(f"{rate:.1%}" for rate in self.win_rate)
        return (
            f"<{len(self._part):,} games of {match.engine.title}, seed {match.seed}, "
            f"{' v '.join(bot.name for bot in match.bots)}: wins by seat {rates}>"
        )
