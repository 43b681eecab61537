"""One or two parameters, value by value."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import Any

import pandas as pd

from timesim.bots import Player
from timesim.engine.parameters import plain
from timesim.errors import InputError, shown
from timesim.lab.run.jobs import Metrics
from timesim.lab.run.request import MAX_VARIANTS, Problems, Request, labelled, within_limits
from timesim.lab.stats import verdicts
from timesim.lab.studies import comparisons
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.designs import Design
from timesim.language import say


class Sweep(Comparison):
    """The outcome of `sweep`."""

    _kind = "sweep"

    @property
    def _axes(self) -> dict[str, list[Any]]:
        axes: dict[str, list[Any]] = self._notes["axes"]
        return axes

    @property
    def table(self) -> pd.DataFrame:
        """By each parameter's value and metric: estimates, and differences from the first."""
        points = dict(zip(self._results, product(*self._axes.values()), strict=True))
        keys = [(*points[label], metric) for label, metric in self._table.index]
        return self._table.set_axis(pd.MultiIndex.from_tuples(keys, names=[*self._axes, "metric"]))

    def _sentences(self) -> list[str]:
        if len(self._results) <= 3:
            return super()._sentences()
        gaps = {label: r.win_rate.max() - r.win_rate.min() for label, r in self._results.items()}
        even, uneven = min(gaps, key=gaps.__getitem__), max(gaps, key=gaps.__getitem__)
        tests = self._tests
        seats = tests[tests.index.get_level_values("metric").str.startswith("win_rate_p")]
        fields = {"first": next(iter(gaps)), "others": len(gaps) - 1}
        if len({results.scores.shape for results in self._results.values()}) > 1:
            shift = say("With more players an even share is smaller, so compare within a setting.")
        elif changed := seats[seats["clear"]].index.get_level_values("variant").nunique():
            shift = say(
                "Against {first}, the win rates clearly change in {changed} of {others} settings.",
                changed=changed,
                **fields,
            )
        else:
            shift = say("Against {first}, all win rates change within noise.", **fields)
            shift += " " + verdicts.to_settle(seats["games_needed"].min(), self._games)
        return [
            shift,
            say("Most even is {setting}.", setting=even) + " " + self._seats(even),
            say("Least even is {setting}.", setting=uneven) + " " + self._seats(uneven),
            say("The extremes of many settings owe some of it to luck. Confirm with a new seed."),
            comparisons.corrected(),
        ]


def listed(place: str, values: object) -> list[Any]:
    """A user's values to try."""
    if not isinstance(values, Iterable) or isinstance(values, str | bytes | Mapping):
        raise InputError(f"{place}: must be a list of values to try, not {shown(values)}.")
    found = [plain(value) for value in islice(values, MAX_VARIANTS + 1)]
    if not 0 < len(found) <= MAX_VARIANTS:
        raise InputError(f"{place}: must have 1 to {MAX_VARIANTS:,} values.")
    if len({repr(value) for value in found}) < len(found):
        raise InputError(f"{place}: has a value twice.")
    return found


def _ticks(values: list[Any]) -> list[Any]:
    """The values as they can stand in an index and on an axis: all numbers, or all short text."""
    if len({type(value) for value in values}) == 1 and isinstance(values[0], int):
        return values
    names = [getattr(v, "name", None) or getattr(v, "__name__", None) or str(v) for v in values]
    if len(set(names)) == len(names) and all(len(n) <= 60 and n.isprintable() for n in names):
        return names
    return [f"#{number + 1}" for number in range(len(values))]


def design(request: Request, parameters: object, place: str = "parameters") -> Design[Sweep]:
    problems, values = Problems(), {}
    given = labelled(place, parameters, '{"rounds": [5, 6, 7]}')
    if len(given) > 2:
        raise InputError(f"{place}: takes one or two parameters, not {len(given)}.")
    for name in given:
        with problems.noted():
            values[name] = listed(f"{place}.{name}", given[name])
    if problems.lines:
        with problems.noted():
            request.check()
    problems.report()
    within_limits(place, prod(map(len, values.values())), 1)
    axes = {name: _ticks(each) for name, each in values.items()}
    labels = product(*([f"{name}={tick}" for tick in ticks] for name, ticks in axes.items()))
    changes = {
        ", ".join(label): dict(zip(values, point, strict=True))
        for label, point in zip(labels, product(*values.values()), strict=True)
    }
    matches = request.variants(changes, place)
    return Design(Sweep, matches, request.games, {"axes": axes}, request.metrics)


def sweep(
    game: str,
    parameters: Mapping[str, Iterable[Any]],
    players: int = 2,
    games: int = 1000,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    *,
    setup: Mapping[str, Any] | None = None,
    metrics: Metrics | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Sweep:
    """Play every value of one parameter, or every pair of values of two, on the same deals.

    A name may be `players`, or a path into a parameter: `deck.civil`, `trek_points[9]`.
    """
    request = Request(game, players, games, bots, seed, rules, setup, metrics)
    return design(request, parameters).run(workers, progress)
