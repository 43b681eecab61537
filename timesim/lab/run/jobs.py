"""A job: numbered games that a study wants played, and what to keep of them."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial

import numpy as np

from timesim.lab.run import own_metrics
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import watched, watcher
from timesim.lab.run.own_metrics import Metrics
from timesim.lab.run.parts import Part, Script

_GAMES_A_SECOND = 10  # with a user's metric, until the first batch has shown more


@dataclass(frozen=True, eq=False)
class Job:
    """Games of a match. A subclass may make any experiment, if it gives one row for each deal.

    A row depends on its deal alone, never on the others of its batch.
    """

    match: Match
    games: int
    _: KW_ONLY
    first: int = 0  # the deal of the first game
    keeps_moves: bool = False
    measured: bool = False
    metrics: Metrics = field(default_factory=dict)
    source: Script | None = None  # the moves of these games, if they were played before
    seconds_a_game: float | None = None  # roughly, if that is known

    @property
    def needs_bots(self) -> bool:
        return self.source is None

    @property
    def table(self) -> Match:
        """With every bot that it needs."""
        return self.match

    @property
    def batch_size(self) -> int:
        return (self.table if self.needs_bots else self.match.engine).batch_size

    def first_batch(self, seconds: float) -> int:
        """How many games will take about so long."""
        if self.seconds_a_game:
            return max(int(seconds / self.seconds_a_game), 1)
        bots = self.table.bots if self.needs_bots else ()
        rates = [bot.games_a_second(self.match.engine) for bot in bots]
        rates += [_GAMES_A_SECOND] * bool(self.metrics)
        return int(min([self.batch_size, *(seconds * rate for rate in rates)]))

    def call(self, rows: range) -> Callable[[], Part]:
        """What plays these of its games, with no more data than it needs."""
        deals = range(self.first + rows.start, self.first + rows.stop)
        return partial(replace(self, source=self.source and self.source.part(rows)).play, deals)

    def play(self, deals: range) -> Part:
        """The rows of these deals. By now, `source` holds just their moves."""
        match, engine = self.match, self.match.engine
        if not self.measured:
            return match.play(deals, self.keeps_moves)
        state = match.start(deals)
        if self.source is None:
            watch = watcher(engine)(engine, state)
            part = match.finish(state, deals, keep_moves=True, step=watch.step)
        else:
            watch, part = watched(engine, state, self.source)
        columns = watch.columns(part.shares.T, part.decisions)
        taken = {*columns, *part.basics()}
        columns |= own_metrics.columns(self.metrics, taken, match, np.array(deals), state, part)
        kept = part.moves if self.keeps_moves else None
        return replace(part, moves=kept, columns=columns, tallies=watch.tallies(part.shares.T))
