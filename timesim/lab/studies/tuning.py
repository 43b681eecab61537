"""Searching parameters for an aim, and confirming the winner on fresh deals."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from scipy import stats

from timesim.bots import Player
from timesim.engine import chance
from timesim.engine.contract import Json
from timesim.engine.identity import code_digest
from timesim.engine.parameters import plain, whole_number
from timesim.errors import InputError
from timesim.formats.files import FilePath
from timesim.lab import sections
from timesim.lab.outline import Line, Row, Section, Statement, Table, spaced
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.own_metrics import Metrics
from timesim.lab.run.request import MAX_VARIANTS, Problems, Request, within_limits
from timesim.lab.run.runner import Runner
from timesim.lab.stats import fairness, verdicts
from timesim.lab.stats.intervals import Sample
from timesim.lab.store.manifest import ASKED
from timesim.lab.studies import aims, searching
from timesim.lab.studies.base import Parts
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design, passing_remarks, seed_for
from timesim.lab.studies.results import Results
from timesim.lab.vocabulary import quoted
from timesim.language import say, say_number
from timesim.language.phrases import sentence

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AS_SET, TUNED = "as set", "tuned"
_SEEDS = chance.MAX_SEED + 1
_MOST_LISTED = 10  # settings in the report


class Tuning(Comparison):
    """The outcome of `tune`. As a comparison, it is the confirmation on fresh deals.

    Examples
    --------
    >>> study.best, study.confirmed
    """

    kind = "tune"
    #: An aim that is a function, which no folder can hold.
    own_aim: aims.Loss | None = None

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        study = super().read(design, parts) if TUNED in design.matches else None
        if study is not None and isinstance(design.search, _Search) and callable(design.search.aim):
            study.own_aim = design.search.aim
        return study

    @property
    def best(self) -> Json:
        """The values that came closest to the aim in the search."""
        return dict(self.notes["best"])

    @property
    def trials(self) -> pd.DataFrame:
        """Each setting that was tried, and by how much it `missed` the aim in the search."""
        return pd.DataFrame(self.notes["trials"]).rename_axis("trial")

    @property
    def confirmed(self) -> bool:
        """Whether `best` is clearly closer to the aim than the rules as set, on fresh deals."""
        return self._gain[1] > 0

    @cached_property
    def _loss(self) -> aims.Loss:
        aim = self.notes["search"]["aim"]
        if self.own_aim is None and isinstance(aim, str) and aim not in aims.AIMS:
            raise InputError(f"aim: no folder can hold the function {aim}. Call tune again.")
        return self.own_aim or aims.loss(aim)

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
        if self.distinct < 2:
            return found, -np.inf, np.inf
        options: Json = {"n_resamples": 999, "batch": 10, "method": "percentile", "random_state": 0}
        interval = stats.bootstrap((np.arange(self.games),), gain, **options).confidence_interval
        return found, float(interval.low), float(interval.high)

    @property
    def provenance(self) -> Json:
        """That of the confirmation, and under `search` the aim, seed and games before it."""
        return {**super().provenance, "search": dict(self.notes["search"])}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "trials": self.trials} | super().tables()

    @property
    def _aim(self) -> str:
        """One of `aims.AIMS`, or "" for targets or a function."""
        aim = self.notes["search"]["aim"]
        return aim if isinstance(aim, str) and not self.own_aim else ""

    def measure(self) -> tuple[str, str]:
        """What a miss is in plain words, and a metric that is written like it."""
        measures = {
            "equal seats": (say("the gap between the best and the worst seat"), "rate"),
            "close games": (say("the winner's margin"), ""),
            "comebacks": (say("the share of games without a late comeback"), "rate"),
        }
        return measures.get(self._aim, (say("the distance from the aim"), ""))

    def _setting(self, values: Json) -> str:
        return ", ".join(self.words.setting(k, v) for k, v in values.items() if k != "missed")

    def names(self) -> dict[str, str]:
        return {AS_SET: say("the rules as set"), TUNED: self._setting(self.best)}

    def shown(self) -> list[str]:
        metrics = {"equal seats": [], "close games": ["margin"], "comebacks": ["comeback_rate"]}
        if self._focus or self._aim not in metrics:
            return super().shown()
        return metrics[self._aim]

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui.studies import figures

        return figures.trials(self) if kind == "trials" else super().draw(kind)

    def question(self) -> str:
        game = self.engine.title
        questions = {
            "equal seats": say("Which values make the seats of {game} equal?", game=game),
            "close games": say("Which values make games of {game} close?", game=game),
            "comebacks": say("Which values allow the most comebacks in {game}?", game=game),
        }
        return questions.get(
            self._aim, say("Which values bring {game} closest to the aim?", game=game)
        )

    @property
    def skipped(self) -> dict[str, str]:
        """The settings that the rules refused, each with the reason."""
        return dict(self.notes.get("skipped", {}))

    def sentences(self) -> list[Line]:
        if not self.skipped:
            return self._answer()
        text = say_number(
            "{n} setting was left out, as the rules refuse it: {reason}",
            "{n} settings were left out, as the rules refuse them. The first: {reason}",
            len(self.skipped),
            reason=": ".join(next(iter(self.skipped.items()))),
        )
        return [*self._answer(), text]

    def _answer(self) -> list[Line]:
        (found, low, high), (measure, unit) = self._gain, self.measure()
        figures = verdicts.change(unit, self._misses[1], self._misses[0], self._gain)
        best = quoted(self.names()[TUNED])
        said = {"best": best, "tried": len(self.notes["trials"])}
        effect = say(
            "It takes {measure} from {before} to {after}: a gain of {gain}, in {games} each.",
            measure=measure,
            before=figures["after"],
            after=figures["before"],
            gain=figures["difference"],
            games=verdicts.games(self.games),
        )
        if low > 0:
            answer = say("{best} is the best of {tried} tried, confirmed on fresh deals.", **said)
            return [Statement(answer, effect), *self._side_effects()]
        tried = say("The best of {tried} tried was {best}.", **said)
        if high < 0:
            answer = say("The rules as set are clearly better than what the search found.")
            return [Statement(answer, spaced(tried, effect))]
        error = (high - low) / 2 / stats.norm.ppf(0.975)
        needed = Sample(self.games, found, error**2 * self.games).games_needed()
        luck = verdicts.maybe_luck(self._gain, needed, self.games)
        answer = say("No setting is clearly better than the rules as set.")
        return [Statement(answer, spaced(tried, effect, luck))]

    def _side_effects(self) -> list[str]:
        """Whether a seat has an edge now, and what else has changed."""
        seats = fairness.Seats(self._results[TUNED].part.shares, 1, self._results[TUNED].distinct)
        still = say("With it: {finding}", finding=seats.statement())
        return [*[still] * seats.uneven, *self._other_changes(None)]

    def sections(self) -> list[Section]:
        measure, unit = self.measure()
        best = sorted(self.notes["trials"], key=lambda each: each["missed"])[:_MOST_LISTED]
        misses = verdicts.numbers(unit, [each["missed"] for each in best])
        rows = [Row(self._setting(each), [miss]) for each, miss in zip(best, misses, strict=True)]
        line = say(
            "The best settings of the search, in {games} each. They owe some of it to luck, "
            "which is why the first was played again on fresh deals.",
            games=verdicts.games(self.notes["search"]["games"]),
        )
        table = Table([say("Setting"), sentence(measure)], rows)
        return [Section(say("The search"), [line], ["trials"], table), *super().sections()]


@dataclass(frozen=True)
class _Search:
    request: Request
    space: dict[str, Sequence[Any]]
    aim: Any
    trials: int

    def __call__(self, design: Design[Tuning], runner: Runner) -> Design[Tuning]:
        """Search, and return the confirmation that is still to be played."""
        if TUNED in design.matches:
            return design
        request, loss, numbers = self.request, aims.loss(self.aim), count()

        def miss(setting: Json, match: Match) -> float:
            job = Job(match, request.games, measured=True, metrics=request.metrics)
            name = f"trial-{hashlib.sha256(repr(setting).encode()).hexdigest()[:20]}"
            part = runner.play({name: job}, 1 / (self.trials - next(numbers) + 4))[name]
            if not runner.keep:
                del runner.parts[name]
            return aims.miss(loss, Results(match, part).per_game())

        whole = runner.keep is not None
        tried, skipped = searching.search(request, self.space, self.trials, miss, whole)
        best = {k: v for k, v in min(tried, key=lambda t: t["missed"]).items() if k != "missed"}
        notes = design.notes | {"best": best, "trials": tried, "skipped": skipped}
        fresh = replace(request, seed=design.matches[AS_SET].seed, games=design.games)
        matches = fresh.variants({AS_SET: {}, TUNED: best})
        return replace(design, matches=matches, notes=notes)


def design(
    request: Request, parameters: object, aim: Any, trials: object, place: str = "parameters"
) -> Design[Tuning]:
    """A tuning from a user's values, with all of their problems at once."""
    problems = Problems()
    with problems.noted():
        match = request.check()
        request.rules = match.engine.rules.written()
    with problems.noted():
        space = searching.read_space(parameters, place)
    with problems.noted():
        aims.loss(aim)
    with problems.noted():
        trials = whole_number("trials", trials, 1, MAX_VARIANTS)
    problems.report()
    assert isinstance(trials, int)
    within_limits(place, 2, 2 * request.games)
    searching.check_names(request, space)
    table, model = sections.table_of(match), match.engine.rules_model
    for name, usual in model().written().items():
        if name in model.NEWER and table.get(name) == usual:
            del table[name]
    asked = [table, request.games, request.seed, space, aim, trials]
    text = json.dumps(asked, default=lambda it: code_digest(it) if callable(it) else repr(it))
    named = getattr(aim, "__name__", "function") if callable(aim) else plain(aim)
    notes = {
        ASKED: hashlib.sha256(text.encode()).hexdigest()[:20],
        "search": {"aim": named, "seed": request.seed, "games": request.games},
    }
    fresh = {AS_SET: replace(match, seed=(request.seed + 1) % _SEEDS)}
    return Design(
        *(Tuning, fresh, 2 * request.games, notes, request.metrics),
        remarks=passing_remarks(match),
        search=_Search(request, space, aim, trials),
    )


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
    out: FilePath | None = None,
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
    game, players, bots, seed, workers, out, setup, metrics, progress, **rules
        As in `simulate`, for all settings.

    Examples
    --------
    >>> timesim.tune("trekking", {"start_points[1]": range(4)}, start_points=[0, 0]).best
    """
    if seed is None and (confirming := seed_for(out, None)) is not None:
        seed = (confirming - 1) % _SEEDS
    request = Request(game, players, games, bots, seed, rules, setup, metrics)
    return design(request, parameters, aim, trials).run(workers, progress, out)
