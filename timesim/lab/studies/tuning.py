"""Searching parameters for an aim, and confirming the winner on fresh deals."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from math import prod
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from timesim.bots import Player
from timesim.engine import chance
from timesim.engine.contract import Json
from timesim.engine.parameters import plain, whole_number
from timesim.errors import InputError, shown, suggest
from timesim.extras import need
from timesim.lab.run import scheduling
from timesim.lab.run.jobs import Metrics
from timesim.lab.run.request import MAX_VARIANTS, Problems, Request, labelled
from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import Sample
from timesim.lab.studies import base, sweeps
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design, only
from timesim.language import say

Means = Mapping[str, float]
Aim = str | Mapping[str, float] | Callable[[Means], float]


def _seat_gap(means: Means) -> float:
    rates = [rate for name, rate in means.items() if name.startswith("win_rate_p")]
    return max(rates) - min(rates)


AIMS: dict[str, Callable[[Means], float]] = {
    "equal seats": _seat_gap,
    "close games": lambda means: means["margin"],
    "comebacks": lambda means: 1 - means["comeback_rate"],
}


class _Means(dict[str, float]):
    def __missing__(self, name: str) -> float:
        raise InputError(f"aim: {shown(name)} is no metric. {suggest(name, self)}")


def _loss(aim: object) -> Callable[[Means], float]:
    if callable(aim):
        return aim
    if not isinstance(aim, Mapping):
        return AIMS[base.choose("aim", aim, AIMS)]
    targets = plain(aim)
    if not targets or not all(type(target) in (int, float) for target in targets.values()):
        raise InputError(
            f'aim: must give numbers by metric, like {{"margin": 5}}, not {shown(aim)}.'
        )
    return lambda means: sum(
        abs(means[name] - target) / (abs(target) or 1) for name, target in targets.items()
    )


def _miss(loss: Callable[[Means], float], games: pd.DataFrame) -> float:
    value = loss(_Means(zip(games.columns, games.mean(), strict=True)))
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise InputError(f"aim: must give a number to make small, not {shown(value)}.")
    return float(value)


class Tuning(Comparison):
    """The outcome of `tune`. As a comparison, it is the confirmation on fresh deals."""

    _kind = "tune"
    _loss: Callable[[Means], float]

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
    def _misses(self) -> list[float]:
        return [_miss(self._loss, results.per_game()) for results in self._results.values()]

    @cached_property
    def _gain(self) -> tuple[float, float, float]:
        """An aim is any function of means, so its interval comes from resampling the deals."""
        before, after = (results.per_game().astype(float) for results in self._results.values())

        def gain(deals: Any) -> float:
            return _miss(self._loss, before.take(deals)) - _miss(self._loss, after.take(deals))

        found = self._misses[0] - self._misses[1]
        if self._games < 2:
            return found, -np.inf, np.inf
        options: Json = {"n_resamples": 999, "batch": 10, "method": "percentile", "random_state": 0}
        interval = stats.bootstrap((np.arange(self._games),), gain, **options).confidence_interval
        return found, float(interval.low), float(interval.high)

    @property
    def provenance(self) -> Json:
        return {**super().provenance, "search": dict(self._notes["search"])}

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "trials": self.trials} | super()._tables()

    def _sentences(self) -> list[str]:
        unit = "rate" if self._notes["search"]["aim"] in ("equal seats", "comebacks") else "miss"
        found, low, high = self._gain
        fields = {
            "best": ", ".join(f"{name}={shown(value)}" for name, value in self.best.items()),
            "tried": len(self._notes["trials"]),
            "before": verdicts.number(unit, self._misses[0]),
            "after": verdicts.number(unit, self._misses[1]),
            "gain": verdicts.span(unit, self._gain, signed=True),
        }
        lines = [
            say("The best of {tried} settings is {best}.", **fields),
            say(
                "On fresh deals it misses the aim by {after}; the rules as set, by {before}.",
                **fields,
            ),
        ]
        if low > 0:
            lines.append(say("The gain of {gain} is confirmed.", **fields))
        elif high < 0:
            lines.append(say("It is clearly worse than the rules as set: {gain}.", **fields))
        else:
            error = (high - low) / 2 / stats.norm.ppf(0.975)
            needed = Sample(self._games, found, error**2 * self._games).games_needed()
            noise = say("The gain of {gain} is within noise.", **fields)
            lines.append(f"{noise} {verdicts.to_settle(needed, self._games)}")
        return lines


def _space(parameters: object) -> dict[str, Sequence[Any]]:
    problems, space = Problems(), dict[str, Sequence[Any]]()
    for name, values in labelled("parameters", parameters, '{"rounds": range(5, 9)}').items():
        with problems.noted():
            whole = isinstance(values, range) and values and abs(values.stop - values.start) < 2**31
            space[name] = values if whole else sweeps.listed(f"parameters.{name}", values)
    problems.report()
    return space


def _search(
    space: dict[str, Sequence[Any]], trials: int, seed: int, miss: Callable[[Json], float]
) -> list[Json]:
    optuna = need("optuna", "tuning", "tune")
    tried: dict[tuple[int, ...], Json] = {}
    refusals = Problems()
    with ExitStack() as restore:
        restore.callback(optuna.logging.set_verbosity, optuna.logging.get_verbosity())
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=min(trials, 8))
        study = optuna.create_study(sampler=sampler)
        settings = min(trials, prod(map(len, space.values())))
        # A setting that comes up again costs no games, and is not counted.
        for _ in range(10 * trials):
            trial = study.ask()
            point = tuple(
                trial.suggest_int(name, 0, len(values) - 1)
                if all(type(value) is int for value in values[:MAX_VARIANTS])
                else trial.suggest_categorical(name, range(len(values)))
                for name, values in space.items()
            )
            if point not in tried:
                setting = {name: space[name][i] for name, i in zip(space, point, strict=True)}
                try:
                    tried[point] = {**setting, "missed": miss(setting)}
                except _Unplayable as refusal:
                    refusals.lines += refusal.problems
                    tried[point] = {**setting, "missed": np.inf}
                except KeyboardInterrupt:
                    if not tried:
                        raise
                    break
            study.tell(trial, tried[point]["missed"])
            if len(tried) >= settings:
                break
    if not (playable := [each for each in tried.values() if each["missed"] < np.inf]):
        refusals.report()
    return playable


class _Unplayable(InputError):
    """A setting that the rules refuse, which a search may well come upon."""


def tune(
    game: str,
    parameters: Mapping[str, Iterable[Any]],
    aim: Aim = "equal seats",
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

    `aim` is "equal seats", "close games", "comebacks", a dict of targets by metric, or a function
    from the metrics' means to a number that should be small.
    """
    request = Request(game, players, games, bots, seed, rules, setup, metrics)
    problems = Problems()
    with problems.noted():
        request.rules = request.check().engine.rules.written()
    with problems.noted():
        space = _space(parameters)
    with problems.noted():
        loss = _loss(aim)
    with problems.noted():
        trials = whole_number("trials", trials, 1, MAX_VARIANTS)
    problems.report()
    pool = scheduling.Workers(workers)

    with scheduling.bar(trials * request.games, progress) as advance:

        def miss(setting: Json) -> float:
            try:
                matches = {"": request.changed(setting).check()}
            except InputError as error:
                raise _Unplayable(*error.problems) from None
            one = Design(only, matches, request.games, {}, request.metrics)
            results = one.study(scheduling.play(one.jobs, one.games, pool, False, whole=True))
            advance(request.games)
            return _miss(loss, results.per_game())

        tried = _search(space, trials, request.seed, miss)

    best = {k: v for k, v in min(tried, key=lambda each: each["missed"]).items() if k != "missed"}
    named = getattr(aim, "__name__", None) or plain(aim)
    search = {"aim": named, "seed": request.seed, "games": request.games}
    request.seed, request.games = (request.seed + 1) % (chance.MAX_SEED + 1), 2 * request.games
    matches = request.variants({"as set": {}, "tuned": best})
    notes = {"best": best, "trials": tried, "search": search}
    study = Design(Tuning, matches, request.games, notes, request.metrics).run(workers, progress)
    study._loss = loss
    return study
