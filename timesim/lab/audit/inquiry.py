"""One kind of bot's part in an audit: what it has played, and what it can afford to play."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from timesim import bots as bot_library
from timesim.bots import stored, titles
from timesim.bots.base import Bot, Random
from timesim.bots.greedy import Greedy
from timesim.bots.learned import Expert, Learned
from timesim.bots.levels import Slipping
from timesim.bots.plain import PlainGreedy
from timesim.engine.batch import Ints
from timesim.engine.contract import Engine
from timesim.engine.variant import Variant
from timesim.lab.audit import sequential
from timesim.lab.audit.findings import Thresholds
from timesim.lab.audit.hints import NONE, Cost, Hints, hints_of
from timesim.lab.audit.playing import Rows
from timesim.lab.run.match import Match
from timesim.lab.vocabulary import quoted

_TASK_SECONDS = 24  # the most that is lost to an interrupt, unless a batch's overhead is larger
_SECOND_EFFORT = 0.35
_QUICK_SEARCH = 12  # simulations a decision
_KINDS = {Random: "random", Greedy: "greedy", PlainGreedy: "greedy", Learned: "learned"}


class Task(NamedTuple):
    """A batch of games for one look at one experiment."""

    experiment: str
    look: int
    looks: int  # that are planned
    call: Callable[[], Rows]
    games: int
    seconds: float


class Look(NamedTuple):
    """The next look at an experiment, with the games that each arm gets and has had."""

    experiment: str
    number: int
    looks: int
    games: int
    done: int
    cost: Cost
    most: int  # games in a batch

    def tasks(self, games: Ints, call: Callable[[Ints], Callable[[], Rows]]) -> Iterator[Task]:
        """In batches. `games` is by piece of work, and `call` gets the numbers of some pieces."""
        total, (batch, game) = int(games.sum()), self.cost
        count = max(-(-total // self.most), round(total * game / max(_TASK_SECONDS, 4 * batch)), 1)
        batches = np.maximum(games.cumsum() - 1, 0) * count // max(total, 1)
        for number in np.unique(batches):
            pieces = (batches == number).nonzero()[0]
            size = int(games[pieces].sum())
            seconds = batch * bool(size) + size * game
            yield Task(self.experiment, self.number, self.looks, call(pieces), size, seconds)


@dataclass(eq=False)
class Inquiry:
    """`first` is the inquiry whose findings this one tries again, if it is the second."""

    match: Match
    thresholds: Thresholds
    effort: float
    first: "Inquiry | None" = None
    #: By experiment. Each row also has its `look`, and the `looks` that were planned.
    rows: dict[str, Rows] = field(default_factory=dict)

    @property
    def engine(self) -> Engine[Any]:
        return self.match.engine

    @property
    def hints(self) -> Hints:
        return hints_of(self.engine)

    @property
    def batch_size(self) -> int:
        """Less than the engine's, since an experiment holds several positions of each game."""
        return max(self.engine.batch_size // 4, 1)

    @property
    def bot_name(self) -> str:
        """As a sentence names it."""
        return quoted(titles.title(self.match.bots[0]))

    @cached_property
    def table(self) -> Match:
        """The match with bots that keep their weights under other rules, so that none trains.

        The first bots must have been prepared. The second play by the shipped weights.
        """
        bot, variant = self.match.bots[0], self.engine.variant
        if self.first and bot == Learned():
            bot = Learned(stored.shipped(variant.game, variant.players))
        return self.seating(_pinned(bot, variant))

    def seating(self, bot: Bot | str) -> Match:
        """The match with that bot on every seat."""
        return replace(self.match, bots=bot_library.seat(bot, self.engine))

    def second(self, bot: object = None) -> "Inquiry":
        """The inquiry of another kind of bot: by default one that needs no training."""
        variant = self.engine.variant
        if bot is None and _kind(self.match.bots[0]) != "greedy":
            bot = "greedy"
        elif bot is None:
            blank = stored.shipped(variant.game, variant.players).judge.is_blank
            bot = bot_library.bot("search", budget=_QUICK_SEARCH) if blank else "learned"
        match = replace(self.match, bots=bot_library.seat(bot, self.engine))
        return Inquiry(match, self.thresholds, self.effort * _SECOND_EFFORT, self)

    def cost(self, bot: Bot | None = None, challenger: Bot | None = None) -> Cost:
        """Of games by its own bots or another, where a challenger may have one of the seats."""
        players, bot = self.engine.players, bot or self.match.bots[0]
        seats = [(bot, players - 1), (challenger, 1)] if challenger else [(bot, players)]
        batch = game = 0.0
        for each, number in seats:
            cost, searches = self.hints.costs[_kind(each)], _kind(each) in ("search", "expert")
            batch += cost.batch * players / 2
            game += cost.game * number / (1 if searches else 2)
        return Cost(batch, game)

    def look(
        self,
        experiment: str,
        seconds: float,
        games: tuple[int, int],
        cost: Cost | None = None,
        arms: int = 1,
    ) -> Look | None:
        """The experiment's next look, if it has one left.

        At the usual effort it has so many CPU `seconds`, and `games` bounds each arm's first look.
        """
        cost, fewest, most = cost or self.cost(), *games
        effort = self.first.effort if self.first else self.effort
        sizes = sequential.schedule(
            seconds * self.effort, cost, arms, fewest * min(effort, 1), most * self.effort
        )
        number = self.looks_done(experiment)
        if number >= len(sizes):
            return None
        done = sum(sizes[:number])
        return Look(experiment, number, len(sizes), sizes[number], done, cost, self.batch_size)

    def looks_done(self, experiment: str) -> int:
        return int(self.rows.get(experiment, {}).get("look", np.array([])).max(initial=-1)) + 1

    def looks(self, experiment: str) -> int:
        """How many were planned, which is what its intervals must allow for."""
        return int(self.rows[experiment]["looks"].max(initial=1))

    def add(self, experiment: str, parts: Sequence[Rows]) -> None:
        """Take in more rows. Records of moves are filled up to the longest."""
        known = [self.rows[experiment]] if experiment in self.rows else []
        if not (parts := [*known, *(part for part in parts if len(part["look"]))]):
            return
        self.rows[experiment] = rows = {}
        for name in parts[0]:
            arrays = [part[name] for part in parts]
            if arrays[0].ndim == 2:
                width = max(array.shape[1] for array in arrays)
                gaps = (((0, 0), (0, width - array.shape[1])) for array in arrays)
                arrays = [
                    np.pad(a, g, constant_values=NONE) for a, g in zip(arrays, gaps, strict=True)
                ]
            rows[name] = np.concatenate(arrays)


def _kind(bot: Bot) -> str:
    """Whose cost it has. A user's function counts as slow."""
    if isinstance(bot, Slipping):
        return _kind(bot.bot)
    return "expert" if isinstance(bot, Expert) else _KINDS.get(type(bot), "search")


def _pinned(bot: Bot, variant: Variant) -> Bot:
    if isinstance(bot, Slipping):
        return replace(bot, bot=_pinned(bot.bot, variant))
    if isinstance(bot, Expert):
        return replace(bot, guide=Learned(bot.guide.weights_for(variant)))
    return Learned(bot.weights_for(variant)) if isinstance(bot, Learned) else bot


def learner(bot: Bot) -> Learned | None:
    """The bot that has learned the game, if one is inside this."""
    if isinstance(bot, Slipping):
        return learner(bot.bot)
    if isinstance(bot, Expert):
        return bot.guide
    return bot if isinstance(bot, Learned) else None
