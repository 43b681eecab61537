"""Searching parameters for an aim, and confirming the winner on fresh deals."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd
from scipy import stats

from timesim.bots import Player
from timesim.engine import chance
from timesim.engine.contract import Json
from timesim.engine.parameters import plain, whole_number
from timesim.errors import InputError
from timesim.lab.outline import Line, Row, Section, Statement, Table, spaced
from timesim.lab.run import scheduling
from timesim.lab.run.jobs import Metrics
from timesim.lab.run.request import MAX_VARIANTS, Problems, Request
from timesim.lab.run.workers import Workers
from timesim.lab.stats import fairness, verdicts
from timesim.lab.stats.intervals import Sample
from timesim.lab.studies import aims, searching, sections
from timesim.lab.studies.comparisons import Comparing, Comparison
from timesim.lab.studies.designs import Design, only, passing_remarks
from timesim.lab.vocabulary import quoted
from timesim.language import say
from timesim.language.phrases import sentence

AS_SET, TUNED = "as set", "tuned"
_MOST_LISTED = 10  # settings in the report


class Tuning(Comparison):
    """The outcome of `tune`. As a comparison, it is the confirmation on fresh deals.

    Examples
    --------
    >>> study.best, study.confirmed
    """

    _kind = "tune"
    #: An aim that is a function, which no folder can hold.
    _own_aim: aims.Loss | None = None

    @property
    def best(self) -> Json:
        """The values that came closest to the aim in the search."""
        return dict(self._notes["best"])

    @property
    def trials(self) -> pd.DataFrame:
        """Each setting that was tried, and by how much it `missed` the aim in the search."""
        return pd.DataFrame(self._notes["trials"]).rename_axis("trial")

    @property
    def confirmed(self) -> bool:
        """Whether `best` is clearly closer to the aim than the rules as set, on fresh deals."""
        return self._gain[1] > 0

    @cached_property
    def _loss(self) -> aims.Loss:
        return self._own_aim or aims.loss(self._notes["search"]["aim"])

    @cached_property
    def _misses(self) -> list[float]:
        return [aims.miss(self._loss, results.per_game()) for results in self._results.values()]

    @cached_property
    def _gain(self) -> tuple[float, float, float]:
        """An aim is any function of means, so its interval comes from resampling the deals."""
        before, after = (results.per_game().astype(float) for results in self._results.values())

        def gain(deals: Any) -> float:
            return aims.miss(self._loss, before.take(deals)) - aims.miss(
                self._loss, after.take(deals)
            )

        found = self._misses[0] - self._misses[1]
        if self._games < 2:
            return found, -np.inf, np.inf
        options: Json = {"n_resamples": 999, "batch": 10, "method": "percentile", "random_state": 0}
        interval = stats.bootstrap((np.arange(self._games),), gain, **options).confidence_interval
        return found, float(interval.low), float(interval.high)

    @property
    def provenance(self) -> Json:
        """That of the confirmation, and under `search` the aim, seed and games before it."""
        return {**super().provenance, "search": dict(self._notes["search"])}

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "trials": self.trials} | super()._tables()

    @property
    def _aim(self) -> str:
        """One of `aims.AIMS`, or "" for targets or a function."""
        aim = self._notes["search"]["aim"]
        return aim if isinstance(aim, str) and not self._own_aim else ""

    def _measure(self) -> tuple[str, str]:
        """What a miss is in plain words, and a metric that is written like it."""
        measures = {
            "equal seats": (say("the gap between the best and the worst seat"), "rate"),
            "close games": (say("the winner's margin"), ""),
            "comebacks": (say("the share of games without a late comeback"), "rate"),
        }
        return measures.get(self._aim, (say("the distance from the aim"), ""))

    def _setting(self, values: Json) -> str:
        return ", ".join(self._words.setting(k, v) for k, v in values.items() if k != "missed")

    def _names(self) -> dict[str, str]:
        return {AS_SET: say("the rules as set"), TUNED: self._setting(self.best)}

    def _shown(self) -> list[str]:
        metrics = {"equal seats": [], "close games": ["margin"], "comebacks": ["comeback_rate"]}
        if self._focus or self._aim not in metrics:
            return super()._shown()
        return metrics[self._aim]

    def _question(self) -> str:
        game = self._engine.title
        questions = {
            "equal seats": say("Which values make the seats of {game} equal?", game=game),
            "close games": say("Which values make games of {game} close?", game=game),
            "comebacks": say("Which values allow the most comebacks in {game}?", game=game),
        }
        return questions.get(
            self._aim, say("Which values bring {game} closest to the aim?", game=game)
        )

    def _sentences(self) -> list[Line]:
        (found, low, high), (measure, unit) = self._gain, self._measure()
        before, after = verdicts.numbers(unit, self._misses)
        best = quoted(self._names()[TUNED])
        said = {"best": best, "tried": len(self._notes["trials"])}
        effect = say(
            "It takes {measure} from {before} to {after}: a gain of {gain}, in {games} each.",
            measure=measure,
            before=before,
            after=after,
            gain=verdicts.span(unit, self._gain, signed=True),
            games=verdicts.games(self._games),
        )
        if low > 0:
            answer = say("{best} is the best of {tried} tried, confirmed on fresh deals.", **said)
            return [Statement(answer, effect), *self._side_effects()]
        tried = say("The best of {tried} tried was {best}.", **said)
        if high < 0:
            answer = say("The rules as set are clearly better than what the search found.")
            return [Statement(answer, spaced(tried, effect))]
        error = (high - low) / 2 / stats.norm.ppf(0.975)
        needed = Sample(self._games, found, error**2 * self._games).games_needed()
        luck = verdicts.maybe_luck(self._gain, needed, self._games)
        answer = say("No setting is clearly better than the rules as set.")
        return [Statement(answer, spaced(tried, effect, luck))]

    def _side_effects(self) -> list[str]:
        """Whether a seat has an edge now, and what else has changed."""
        seats = fairness.Seats(self._results[TUNED]._part.shares)
        still = say("With it: {finding}", finding=seats.statement())
        return [*[still] * seats.uneven, *self._other_changes(None)]

    def _sections(self) -> list[Section]:
        measure, unit = self._measure()
        best = sorted(self._notes["trials"], key=lambda each: each["missed"])[:_MOST_LISTED]
        misses = verdicts.numbers(unit, [each["missed"] for each in best])
        rows = [Row(self._setting(each), [miss]) for each, miss in zip(best, misses, strict=True)]
        line = say(
            "The best settings of the search, in {games} each. They owe some of it to luck, "
            "which is why the first was played again on fresh deals.",
            games=verdicts.games(self._notes["search"]["games"]),
        )
        table = Table([say("Setting"), sentence(measure)], rows)
        return [Section(say("The search"), [line], ["trials"], table), *super()._sections()]


class Tuned(Comparing):
    """What figures may know of a tuning."""

    study: Tuning

    @property
    def measure(self) -> tuple[str, str]:
        """What a miss is in plain words, and a metric that is written like it."""
        return self.study._measure()


class Memory(Protocol):
    """Keeps a search's results, so that it can go on after a kill."""

    def recall(self, setting: Json) -> float | None:
        """How far that setting missed the aim, if it has been played."""

    def note(self, setting: Json, missed: float) -> None: ...


@dataclass(frozen=True)
class Search:
    """A tuning before it is played. Make one with `read`."""

    request: Request
    space: dict[str, Sequence[Any]]
    aim: Any
    trials: int
    remarks: list[str]

    @classmethod
    def read(
        cls, request: Request, parameters: object, aim: object, trials: object, place: str
    ) -> "Search":
        """From a user's values, with all of their problems at once."""
        problems = Problems()
        with problems.noted():
            match = request.check()
            request.rules = match.engine.rules.written()
        with problems.noted():
            space = searching.read_space(parameters, place)
        with problems.noted():
            aims.loss(aim)
        with problems.noted():
            count = whole_number("trials", trials, 1, MAX_VARIANTS)
        problems.report()
        return cls(request, space, aim, count, passing_remarks(match))

    @cached_property
    def digest(self) -> str:
        """A short name for all that the search depends on."""
        asked = [sections.table_of(self.request.check()), self.request.games, self.request.seed]
        text = json.dumps([*asked, self.space, self.aim, self.trials], default=repr)
        return hashlib.sha256(text.encode()).hexdigest()[:20]

    def run(
        self, pool: Workers, progress: bool | None, memory: Memory | None = None
    ) -> Design[Tuning]:
        """Search, and return the confirmation that is still to be played."""
        request, loss = self.request, aims.loss(self.aim)
        with scheduling.bar(self.trials * request.games, progress) as advance:

            def miss(setting: Json) -> float:
                missed = memory.recall(setting) if memory else None
                if missed is None:
                    missed = aims.miss(loss, self._played(setting, pool))
                    if memory:
                        memory.note(setting, missed)
                advance(request.games)
                return missed

            tried = searching.search(self.space, self.trials, request.seed, miss, bool(memory))
        best = {k: v for k, v in min(tried, key=lambda t: t["missed"]).items() if k != "missed"}
        named = getattr(self.aim, "__name__", "function") if callable(self.aim) else plain(self.aim)
        search = {"aim": named, "seed": request.seed, "games": request.games}
        notes = {"best": best, "trials": tried, "search": search}
        notes |= {"asked": self.digest} if memory else {}
        seed = (request.seed + 1) % (chance.MAX_SEED + 1)
        fresh = replace(request, seed=seed, games=2 * request.games)
        matches = fresh.variants({AS_SET: {}, TUNED: best})
        return Design(Tuning, matches, fresh.games, notes, fresh.metrics, remarks=self.remarks)

    def _played(self, setting: Json, pool: Workers) -> pd.DataFrame:
        try:
            matches = {"": self.request.changed(setting).check()}
        except InputError as error:
            raise searching.Unplayable(*error.problems) from None
        one = Design(only, matches, self.request.games, {}, self.request.metrics)
        return one.study(scheduling.play(one.jobs, one.games, pool, False, whole=True)).per_game()


def tune(
    game: str,
    parameters: Mapping[str, Iterable[Any]],
    aim: aims.Aim = "equal seats",
    players: int = 2,
    games: int = 300,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    *,
    trials: int = 20,
    setup: Mapping[str, Any] | None = None,
    metrics: Metrics | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Tuning:
    """Search the values of `parameters` for an aim, then confirm the best on twice as many deals.

    Parameters
    ----------
    parameters
        By name or path, a range or a list of values.
    aim
        "equal seats", "close games", "comebacks", a dict of targets by metric, or a function from
        the metrics' means to a number that should be small.
    games, trials
        Deals for each setting, and the most settings to try.
    game, players, bots, seed, workers, setup, metrics, progress, **rules
        As in `simulate`, for all settings.

    Examples
    --------
    >>> timesim.tune("trekking", {"start_points[1]": range(4)}, start_points=[0, 0]).best
    """
    request = Request(game, players, games, bots, seed, rules, setup, metrics)
    search = Search.read(request, parameters, aim, trials, "parameters")
    study = search.run(Workers(workers), progress).run(workers, progress)
    study._own_aim = aim if callable(aim) else None
    return study
