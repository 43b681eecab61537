"""The games of one match, and what can be read from them."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from timesim.engine.batch import Array
from timesim.engine.parameters import whole_number
from timesim.errors import InputError, choose
from timesim.lab.outline import Line, Section
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import watcher
from timesim.lab.run.parts import Part
from timesim.lab.run.runner import Runner, in_step
from timesim.lab.run.workers import Workers
from timesim.lab.studies.base import Parts, Study
from timesim.lab.studies.designs import Design
from timesim.language import say

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from timesim.game import Game

_GLIMPSE = 3000  # games
#: Up to so many games keep their moves, so that no bot has to think twice.
MOST_KEPT = 100_000


class Results(Study):
    """The outcome of `simulate`.

    Examples
    --------
    >>> results = timesim.simulate("trekking", players=3, games=500, seed=1)
    >>> results.summary().loc["margin"]
    """

    kind = "simulate"
    _glimpsed: Part | None = None

    #: How long the games took to play.
    seconds = 0.0
    #: How many of this machine's it may use to measure them.
    cores = 1

    def __init__(self, match: Match, part: Part) -> None:
        self.match, self.part = match, part

    @classmethod
    def play(cls, design: Design[Any], runner: Runner) -> None:
        (name, job), few = *design.jobs.items(), design.games <= MOST_KEPT
        runner.play({name: job if few or design.measured else replace(job, keeps_moves=False)})

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        played = in_step(parts, list(design.jobs))
        return cls(design.match, played[0]) if played else None

    @property
    def scores(self) -> Array:
        """[game, player]"""
        return self.part.scores

    @property
    def winners(self) -> Array:
        """[game, player] true for each who won or shared the win."""
        return self.part.winners

    @property
    def decisions(self) -> Array:
        """[game] moves played, answers included."""
        return self.part.decisions

    @property
    def seed(self) -> int:
        """The one that was given, or else the one that was drawn."""
        return self.match.seed

    @property
    def win_rate(self) -> Array:
        """By seat. A shared win counts as a fraction."""
        rate: Array = self.part.shares.mean(axis=0)
        return rate

    def replay(self, index: int) -> "Game":
        """That game, finished, to step through with `undo` and `redo`.

        Parameters
        ----------
        index
            The game's number, from 0. A negative one counts from the end.

        Examples
        --------
        >>> results.replay(results.per_game()["comeback"].idxmax())
        """
        games = len(self.part)
        deal = whole_number("index", index, -games, games - 1) % games
        one = range(deal, deal + 1)
        kept = self.part.moves is not None
        script = self.part.script.part(one) if kept else self.match.play(one, True).script
        return self.match.replay(deal, script.moves)

    def summary(self) -> "DataFrame":
        """By metric: the `estimate`, and `low` and `high` of its 95% interval.

        Examples
        --------
        >>> results.summary().loc["win_rate_p1", "estimate"]
        """
        from timesim.lab.stats import tables

        return tables.summary(self.columns(), self.distinct)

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

        return pd.DataFrame(self.columns()).rename_axis("game")

    def details(self, kind: str) -> "DataFrame":
        """Estimates item by item: for cells, cards or whatever else the game tells apart.

        Parameters
        ----------
        kind
            Khronos has "sites"; Trekking has "treks", "cards" and "itineraries"; a kit game
            with an axis `card` has "cards".

        Examples
        --------
        >>> results.details("cards").xs("take_rate", level="metric")
        """
        from timesim.lab.stats import tables

        if not (items := self._items()):
            raise InputError(f"kind: {self.engine.title} has no details, only a summary.")
        prefix = f"{choose('kind', kind, items)}/"
        # An earlier release may have stored the games without them.
        tallies = self._measured().tallies or self._watched(len(self.part)).tallies
        own = {key.removeprefix(prefix): t for key, t in tallies.items() if key.startswith(prefix)}
        return tables.details(items[kind], own)

    @property
    def played(self) -> list[tuple[Match, Part]]:
        return [(self.match, self.part)]

    @cached_property
    def distinct(self) -> int:
        """How many of its games differ."""
        return self.match.distinct(self.part)

    def _items(self) -> dict[str, dict[str, list[object]]]:
        return watcher(self.match.engine).items(self.match.engine)

    def columns(self) -> dict[str, Array]:
        return self.part.basics() | self._measured().columns

    def _measured(self) -> Part:
        """Watching slows a game down, so it is left to a second pass until someone asks."""
        if not (part := self.part).columns:
            again = self._watched(len(part))
            self.part = replace(part, columns=again.columns, tallies=again.tallies)
        return self.part

    def _watched(self, games: int) -> Part:
        """The first games, gone through again."""
        part = self.part
        source = None if part.moves is None else part.script
        pool = Workers(self.cores if games == len(part) else 1)
        runner = Runner(pool, None if self.seconds * games / len(part) > 2 else False)
        return runner.play({"": Job(self.match, games, measured=True, source=source)})[""]

    def glimpse(self) -> dict[str, Array]:
        """The metrics of enough games for a verdict, without measuring a huge study again."""
        if self.part.columns or len(self.part) <= _GLIMPSE:
            return self.columns()
        if self._glimpsed is None:
            self._glimpsed = self._watched(_GLIMPSE)
        return self._glimpsed.basics() | self._glimpsed.columns

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui.studies import match_figures

        return match_figures.results(self, kind)

    def question(self) -> str:
        engine = self.engine
        return say("How does {game} play with {n} players?", game=engine.title, n=engine.players)

    def sentences(self) -> list[Line]:
        from timesim.lab.studies import match_verdict

        return match_verdict.lines(self.match, self.part.shares, self.distinct, self.glimpse())

    def sections(self) -> list[Section]:
        from timesim.lab import sections

        table = sections.metric_table(self.words, {say("On average"): self.summary()})
        load = self.engine.variant.game.study_figures
        kinds = ["actions"] * (len(watcher(self.engine).actions) > 0)
        kinds += [kind for kind in (load() if load else ()) if kind != self.words.sources_figure]
        looks = [Section(say("A closer look"), figures=kinds)] * bool(kinds)
        return [*looks, Section(say("The figures"), table=table)]

    def by_seat(self) -> "DataFrame":
        """Each seat's win rate and score, which need no measuring."""
        from timesim.lab.stats import tables

        columns = {name: own for name, own in self.part.basics().items() if "_p" in name}
        return tables.summary(columns, self.distinct)

    def tables(self) -> dict[str, "DataFrame"]:
        details = {kind: self.details(kind) for kind in self._items()}
        return {"table": self.summary(), **details, "games": self.per_game()}

    def __repr__(self) -> str:
        match, rates = self.match, ", ".join(f"{rate:.1%}" for rate in self.win_rate)
        return (
            f"<{len(self.part):,} games of {match.engine.title}, seed {match.seed}, "
            f"{' v '.join(bot.name for bot in match.bots)}: wins by seat {rates}>"
        )
