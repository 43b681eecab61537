"""The games of one match, and what can be read from them."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from timesim.engine.batch import Array, Ints
from timesim.engine.contract import Json
from timesim.engine.parameters import whole_number
from timesim.errors import InputError
from timesim.lab.outline import Line, Section
from timesim.lab.run import scheduling
from timesim.lab.run.jobs import Job, replayed
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import watcher
from timesim.lab.run.parts import Part, joined
from timesim.lab.run.workers import Workers
from timesim.lab.studies import base
from timesim.language import say
from timesim.play.game import Game

if TYPE_CHECKING:
    from pandas import DataFrame

_GLIMPSE = 3000  # games


class Results(base.Study):
    """The outcome of `simulate`.

    Examples
    --------
    >>> results = timesim.simulate("trekking", players=3, games=500, seed=1)
    >>> results.summary().loc["margin"]
    """

    _kind = "simulate"
    _glimpsed: Part | None = None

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
        """The one that was given, or else the one that was drawn."""
        return self._match.seed

    @property
    def seconds(self) -> float:
        """How long the games took to play."""
        return self._seconds

    @property
    def win_rate(self) -> Array:
        """By seat. A shared win counts as a fraction."""
        rate: Array = self._part.shares.mean(axis=0)
        return rate

    @property
    def provenance(self) -> Json:
        """Rules, bots, seed and version as plain data, with the assumed values."""
        return base.provenance(self._match, len(self._part), self._version)

    def replay(self, index: int) -> Game:
        """That game, finished, to step through with `undo` and `redo`.

        Parameters
        ----------
        index
            The game's number, from 0. A negative one counts from the end.

        Examples
        --------
        >>> results.replay(results.per_game()["comeback"].idxmax())
        """
        games = len(self._part)
        deal = whole_number("index", index, -games, games - 1) % games
        moves = self._part.moves_of(range(deal, deal + 1))
        if moves is None:
            record: list[Ints] = []
            self._match.play(range(deal, deal + 1), record)
            moves = np.array(record, np.intp).ravel()
        return replayed(self._match, deal, moves)

    def summary(self) -> "DataFrame":
        """By metric: the `estimate`, and `low` and `high` of its 95% interval.

        Examples
        --------
        >>> results.summary().loc["win_rate_p1", "estimate"]
        """
        from timesim.lab.stats import tables

        return tables.summary(self._columns())

    @property
    def table(self) -> "DataFrame":
        """The same as `summary()`."""
        return self.summary()

    def per_game(self) -> "DataFrame":
        """A row for each game and a column for each metric. The summary holds their means.

        Examples
        --------
        >>> results.per_game()["margin"].max()
        """
        import pandas as pd

        return pd.DataFrame(self._columns()).rename_axis("game")

    def details(self, kind: str) -> "DataFrame":
        """Estimates item by item: for cells, cards or whatever else the game tells apart.

        Parameters
        ----------
        kind
            Khronos has "sites"; Trekking has "treks", "cards" and "itineraries".

        Examples
        --------
        >>> results.details("cards").xs("take_rate", level="metric")
        """
        from timesim.lab.stats import tables

        if not (items := self._items()):
            raise InputError(f"kind: {self._engine.title} has no details, only a summary.")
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
            again = self._watched(len(part))
            self._part = replace(part, columns=again.columns, tallies=again.tallies)
        return self._part

    def _watched(self, games: int) -> Part:
        """The first games, gone through again."""
        part = self._part
        job = Job(self._match, measured=True, source=None if part.moves is None else part)
        pool = Workers(self._cores if games == len(part) else 1)
        progress = None if self._seconds * games / len(part) > 2 else False
        return joined(scheduling.play([job], games, pool, progress, whole=True)[0])

    def _glimpse(self) -> dict[str, Array]:
        """The metrics of enough games for a verdict, without measuring a huge study again."""
        if self._part.columns or len(self._part) <= _GLIMPSE:
            return self._columns()
        if self._glimpsed is None:
            self._glimpsed = self._watched(_GLIMPSE)
        return self._glimpsed.basics() | self._glimpsed.columns

    def _question(self) -> str:
        engine = self._engine
        return say("How does {game} play with {n} players?", game=engine.title, n=engine.players)

    def _sentences(self) -> list[Line]:
        from timesim.lab.studies import portrait

        return portrait.lines(self._match, self._part.shares, self._glimpse())

    def _sections(self) -> list[Section]:
        from timesim.lab.studies import sections

        table = sections.metric_table(self._words, {say("On average"): self.summary()})
        load = self._engine.variant.game.study_figures
        kinds = ["actions"] * (len(watcher(self._engine).actions) > 0)
        kinds += [kind for kind in (load() if load else ()) if kind != self._words.sources_figure]
        looks = [Section(say("A closer look"), figures=kinds)] * bool(kinds)
        return [*looks, Section(say("The figures"), table=table)]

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


class Portrayed(base.Telling):
    """What figures may know of one match's games."""

    study: Results

    @property
    def by_seat(self) -> "DataFrame":
        """Each seat's win rate and score, which need no measuring."""
        return self.study._brief()

    @property
    def glimpse(self) -> dict[str, Array]:
        """[game] by metric, for the games that the verdict speaks of."""
        return self.study._glimpse()
