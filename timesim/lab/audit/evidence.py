"""The games that an audit has played so far, and how many more it can afford.

An experiment is played on only where its answer is open. It has up to three planned looks, and two
more for a level that is still unknown. Each interval is wide enough to hold whichever look is the
last. The numbers of games follow from counted work and never from the clock, so a seed gives one
audit everywhere.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from timesim.bots import registry, stored, titles
from timesim.bots.base import Bot
from timesim.bots.learned import Expert, Learned, learners
from timesim.engine.contract import Json
from timesim.lab.audit.costs import SEARCH_BUDGET, Cost
from timesim.lab.audit.hints import hints_of
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part, joined
from timesim.lab.stats.intervals import Interval, Sample
from timesim.lab.vocabulary import quoted

#: The experiment in which all seats have the same bot and the same rules.
USUAL = "usual"
#: Each experiment that needs deals of its own starts at a multiple of this.
FRESH_DEALS = 10_000_000
PLANNED_LOOKS, LOOKS = 3, 5
#: Of one look, so that together they miss at most once in twenty.
RISK = 0.05 / LOOKS
#: The audit's own bots, from the weakest up. Any other has the key `OWN`.
BOTS, OWN = ("random", "greedy", "search", "learned", "expert", "perfect"), "own"
_BATCHES_A_LOOK = 4  # a look is worth having if it can last so many times a batch's overhead
_FEWEST = 4
_OVERDRAFT = 3  # a further look may cost so many times its share, to get its fewest games
_SECOND_EFFORT = 0.35
#: From this effort on, a game without shipped weights gets a trained bot in any audit.
_TRAINING_EFFORT = 0.25
SETTLING_EFFORT = 0.5  # with less, there are only the planned looks


class Values(NamedTuple):
    """One number of an experiment in each of its deals."""

    by_deal: "pd.Series[float]"
    risk: float
    distinct: int | None = None  # of its games, where they can repeat
    looks: int = 0  # how many are used up

    @property
    def games(self) -> int:
        return len(self.by_deal)

    def rate(self) -> Interval:
        """The mean of values from 0 to 1. Half a game on each side keeps it true near the ends."""
        sample = Sample.of(self.by_deal, self.distinct)
        (rate, low, high), half = sample.interval(True, self.risk), 0.5 / sample.games
        return Interval(rate, low - half, high + half).clipped(0, 1)

    def mean(self, reach: float = 0.0) -> Interval:
        sample = Sample.of(self.by_deal, self.distinct)
        return Interval(*map(float, sample.interval(False, self.risk, reach)))

    def of(self, by_deal: "pd.Series[float]") -> "Values":
        """Another number of the same games."""
        return self._replace(by_deal=by_deal)


class NextGames(NamedTuple):
    """Those of an experiment's next look."""

    job: str
    number: int
    done: int  # rows
    games: int  # of each arm
    seconds_a_game: float  # for `Job`


@dataclass(frozen=True, eq=False)
class Evidence:
    """One variant under audit."""

    match: Match
    #: What was asked: `checks`, `thresholds` and `effort`.
    asked: Json
    #: What was known before any game: `solved` with the first player's share, and `open`.
    facts: Json
    #: By job. The names of this variant's begin with `prefix`.
    parts: dict[str, list[Part]]
    prefix: str = "0"
    #: The checks that play on until a warning is ruled out, and not only until they are `fine`.
    strict: Sequence[str] = ()
    #: The one subject, and the one facet of it, that get experiments. None stands for all.
    aim: str | None = None
    facet: str | None = None
    #: The part of the effort that is spent.
    haste: float = 1.0
    #: For a screening: each experiment gets one look, as dear as so many games, and no second bot.
    screening: int = 0

    @property
    def solved(self) -> float | None:
        share: float | None = self.facts.get("solved")
        return share

    @cached_property
    def main(self) -> "BotGames":
        """The games of the bot that was asked for."""
        described = self.match.bots[0].describe()
        ours = described["name"] in BOTS and described.keys() <= {"name", "weights", "budget"}
        return BotGames(self, described["name"] if ours else OWN)

    @cached_property
    def _others(self) -> dict[str, "BotGames"]:
        return {key: BotGames(self, key) for key in BOTS}

    def games(self, key: str) -> "BotGames":
        return self.main if key == self.main.key else self._others[key]

    @property
    def learns(self) -> bool:
        """Whether the bot that was asked for has learned these rules."""
        return self.main.key in ("learned", "expert", "perfect")

    @property
    def has_shipped_weights(self) -> bool:
        variant = self.match.engine.variant
        return not stored.shipped(variant.game, variant.players).judge.is_blank

    @property
    def trains(self) -> bool:
        """Whether a bot learns these very rules for this audit."""
        affordable = self.asked["effort"] >= _TRAINING_EFFORT
        return self.learns or (affordable and not self.has_shipped_weights)

    def bot(self, key: str) -> Bot:
        own, variant = self.match.bots[0], self.match.engine.variant
        if key == self.main.key:
            return own
        if key not in ("learned", "expert"):
            return registry.bot(key, **({"budget": SEARCH_BUDGET} if key == "search" else {}))
        shipped = Learned(None if self.trains else stored.shipped(variant.game, variant.players))
        learned = next(iter(learners([own])), shipped)
        return learned if key == "learned" else Expert(learned)


class BotGames:
    """All experiments at a table of one bot."""

    def __init__(self, evidence: Evidence, key: str) -> None:
        self.evidence, self.key, self.engine = evidence, key, evidence.match.engine
        self.hints, self._looks = hints_of(self.engine), dict[str, dict[int, Part]]()

    @property
    def is_main(self) -> bool:
        return self is self.evidence.main

    @cached_property
    def match(self) -> Match:
        return self.evidence.match.played_by(self.evidence.bot(self.key))

    @property
    def name(self) -> str:
        """Its bot's, for tables."""
        return self.evidence.match.bots[0].name if self.is_main else self.key

    @property
    def title(self) -> str:
        """Its bot as a sentence names it."""
        return quoted(titles.title(self.name))

    def job_name(self, experiment: str, look: int) -> str:
        aimed = self.evidence.aim and experiment != USUAL and not experiment.startswith("against")
        return f"{self.evidence.prefix}-{self.key}-{experiment}{'-aimed' * bool(aimed)}-{look}"

    def looks(self, experiment: str) -> dict[int, Part]:
        """The games of each look so far."""
        if experiment not in self._looks:
            found = (self.evidence.parts.get(self.job_name(experiment, n)) for n in range(LOOKS))
            self._looks[experiment] = {n: joined(parts) for n, parts in enumerate(found) if parts}
        return self._looks[experiment]

    @cached_property
    def usual(self) -> Part:
        """There must be some."""
        return joined([*self.looks(USUAL).values()])

    def has(self, experiment: str) -> bool:
        return bool(self.looks(experiment))

    def values(self, experiment: str, column: str) -> Values | None:
        """None if no game has given that number."""
        looks = {n: part.columns for n, part in self.looks(experiment).items()}
        looks = {n: own for n, own in looks.items() if not np.isnan(own.get(column, np.nan)).all()}
        if not looks:
            return None
        numbers, deals = (np.hstack([own[k] for own in looks.values()]) for k in (column, "deal"))
        known = ~np.isnan(numbers)
        distinct = self._distinct(experiment) if self.evidence.facts.get("repeats") else None
        return Values(
            pd.Series(numbers[known], deals[known], float), RISK, distinct, max(looks) + 1
        )

    @cached_property
    def _usual_deals(self) -> Values:
        known = self.values(USUAL, "deal")
        assert known
        return known

    def of_usual(self, by_game: np.typing.ArrayLike) -> Values:
        """From a number for each of the usual games."""
        deals = self._usual_deals
        return deals.of(pd.Series(np.asarray(by_game, float), deals.by_deal.index))

    def _distinct(self, experiment: str) -> int | None:
        """An experiment that keeps no moves of its own starts from the usual games."""
        parts = [part for part in self.looks(experiment).values() if part.moves is not None]
        part = joined(parts) if parts else self.usual
        seated = self.evidence.match if self.is_main else self.match
        return None if self.key == "random" else seated.distinct(part)

    def cost(self, challenger: str = "") -> Cost:
        """Of a game at this table. With a challenger: of a deal, which it plays from each seat."""
        players, first = self.engine.players, self.evidence.main.looks(USUAL).get(0)
        batch = game = 0.0
        for key, seats in (
            [(self.key, players - 1), (challenger, 1)] if challenger else [(self.key, players)]
        ):
            kind = "perfect" if key in BOTS[3:] and self.evidence.solved is not None else key
            cost = self.hints.cost(kind, None if first is None else first.decisions)
            batch, game = batch + cost.batch * players, game + cost.game * seats
        return Cost(batch, game * (players if challenger else 1))

    def look(
        self,
        experiment: str,
        seconds: float,
        games: tuple[int, int],
        cost: Cost | None = None,
        arms: int = 1,
        whole_effort: bool = False,
    ) -> NextGames | None:
        """The experiment's next look, if it has one left.

        At the usual effort it has so many CPU `seconds` in all, and `games` bounds each arm's
        first look. A second bot gets a part of that, unless it asks for the `whole_effort`.
        """
        cost, played = cost or self.cost(), self.looks(experiment)
        if screening := self.evidence.screening:
            number = LOOKS if played else 0
            size = max(screening * self.cost().game / cost.game / max(arms - 1, 1), _FEWEST)
        else:
            effort = self.evidence.asked["effort"] * self.evidence.haste
            effort *= 1 if self.is_main or whole_effort else _SECOND_EFFORT
            games = max(int(games[0] * min(effort, 1)), _FEWEST), games[1]
            is_first = experiment == USUAL and self.is_main and not played  # which shows the cost
            number, size = _next_look([*played], seconds, games, effort, cost, arms)
            number, size = (0, min(size, 2 * games[0])) if is_first else (number, size)
        if number >= LOOKS:
            return None
        done = sum(map(len, played.values()))
        # A batch is long enough to be worth its overhead.
        each = cost.game * arms / max(cost.batch, 1)
        return NextGames(self.job_name(experiment, number), number, done, int(size), each)


def _next_look(
    played: list[int], seconds: float, games: tuple[int, int], effort: float, cost: Cost, arms: int
) -> tuple[int, float]:
    """Its number, and its games for each arm. Each look has about as many as all before it."""
    (fewest, most), seconds, growth = games, seconds * effort, 2 ** len(played)
    # Where a batch is dear, the early looks are left out.
    planned = int(np.clip(seconds / cost.batch / _BATCHES_A_LOOK, 1, PLANNED_LOOKS))
    number = max(max(played, default=-1) + 1, PLANNED_LOOKS - planned)
    if number < PLANNED_LOOKS:
        share = min(1 / planned if arms > 1 else growth / (2**planned - 1), 1)
    elif round(effort, 9) >= SETTLING_EFFORT:
        share = 2 ** (number - PLANNED_LOOKS)
    else:
        return LOOKS, 0
    affordable = (seconds * share - cost.batch) / cost.game / arms
    if played and _OVERDRAFT * seconds * share < fewest * cost.game * arms:
        return LOOKS, 0
    return number, max(min(affordable, most * effort * growth), fewest)
