"""One or two parameters, value by value."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from timesim.bots import Player
from timesim.engine.batch import Array
from timesim.engine.parameters import plain
from timesim.errors import InputError, shown
from timesim.formats.files import FilePath
from timesim.lab.outline import Line, Section, Statement, spaced
from timesim.lab.run.own_metrics import Metrics
from timesim.lab.run.request import MAX_VARIANTS, Problems, Request, labelled, within_limits
from timesim.lab.stats.contrasts import Change, ranked
from timesim.lab.stats.trends import Trend, trend
from timesim.lab.studies import changes
from timesim.lab.studies.comparisons import MOST_LISTED, Comparison
from timesim.lab.studies.designs import Design, passing_remarks, seed_for
from timesim.lab.typed_values import value_of
from timesim.lab.vocabulary import SEATS, quoted
from timesim.language import numeral, say, say_number
from timesim.language.phrases import Listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_TICK = 80  # characters


class Sweep(Comparison):
    """The outcome of `sweep`.

    Examples
    --------
    >>> study.focus = "margin"
    >>> print(study.verdict)  # now on the trend of the winner's margin
    """

    kind = "sweep"

    @property
    def table(self) -> pd.DataFrame:
        """By each parameter's value and metric: estimates, and differences from the first."""
        table, points = self.contrast.table, self._points()
        keys = [(*points[label], metric) for label, metric in table.index]
        return table.set_axis(pd.MultiIndex.from_tuples(keys, names=[*self.axes, "metric"]))

    @property
    def axes(self) -> dict[str, list[Any]]:
        """By parameter, its values as the table's index has them."""
        axes: dict[str, list[Any]] = self.notes["axes"]
        return axes

    @property
    def _varied(self) -> list[str]:
        return [name for name, ticks in self.axes.items() if len(ticks) > 1]

    def _points(self) -> dict[str, tuple[Any, ...]]:
        return dict(zip(self._results, product(*self.axes.values()), strict=True))

    def value(self, name: str, tick: Any) -> str:
        return self.words.value(name, value_of(tick))

    def names(self) -> dict[str, str]:
        names = {
            label: ", ".join(
                self.words.setting(name, value_of(tick))
                for name, tick in zip(self.axes, point, strict=True)
            )
            for label, point in self._points().items()
        }
        return names if len(set(names.values())) == len(names) else super().names()

    def _ordered(self, name: str) -> list[Any]:
        """A parameter's values, from low to high if they are numbers."""
        ticks = self.axes[name]
        return sorted(ticks) if type(ticks[0]) is int else ticks

    def _along(self, name: str, metric: str) -> list[Array]:
        """For each value of one parameter, [game] the mean over the values of the other."""
        axis, found = list(self.axes).index(name), dict[Any, list[Array]]()
        for label, point in self._points().items():
            found.setdefault(point[axis], []).append(self.contrast.columns[label][metric])
        return [np.mean(found[tick], axis=0) for tick in self._ordered(name)]

    def _trend(self, name: str, metric: str, among: int = 1) -> Trend:
        ordered, noise = type(self.axes[name][0]) is int, self.contrast.noise(metric)
        return trend(metric, self._along(name, metric), ordered, among, noise, self.distinct)

    @cached_property
    def _trends(self) -> dict[str, list[Trend]]:
        """By parameter, from the metric that it moves most down."""
        metrics, found = self.metrics, {}
        for name in self._varied:
            trends = {metric: self._trend(name, metric, len(metrics)) for metric in metrics}
            order = ranked([each.change for each in trends.values()])
            found[name] = [trends[change.metric] for change in order]
        return dict(sorted(found.items(), key=lambda own: -own[1][0].change.size if own[1] else 0))

    def _leading(self) -> list[Change]:
        """Each parameter's largest, then each one's second largest, and so on."""
        places = [(n, t.change) for own in self._trends.values() for n, t in enumerate(own)]
        return [change for _, change in sorted(places, key=lambda place: place[0])]

    def _told(self, name: str, found: Trend) -> Statement:
        rule, ticks = quoted(self.words.rule(name).title), self._ordered(name)
        values = [self.value(name, tick) for tick in ticks]
        values = values if type(ticks[0]) is int else [*map(quoted, values)]
        return changes.trend(self.words, found, rule, values, self.distinct)

    def on(self, metric: str) -> list[Statement]:
        """What each parameter does to one metric, the stronger first."""
        found = {name: self._trend(name, metric, len(self._varied)) for name in self._varied}
        order = sorted(found, key=lambda name: -found[name].change.size)
        return [self._told(name, found[name]) for name in order]

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui.studies import variant_figures

        return variant_figures.sweep(self, kind)

    def question(self) -> str:
        rules = Listing(quoted(self.words.rule(name).title) for name in self.axes)
        said, count = {"rules": rules, "game": self.engine.title}, len(self.axes)
        if self._subject == SEATS and self._sizes_differ:
            return super().question()
        if self._subject == SEATS:
            return say("What does changing {rules} do to the seats of {game}?", **said)
        if self._subject:
            metric = self.words.metric(self._subject).name
            return say(
                "What does changing {rules} do to {metric} in {game}?", metric=metric, **said
            )
        return say_number(
            "What does {rules} do to {game}?", "What do {rules} do to {game}?", count, **said
        )

    def sentences(self) -> list[Line]:
        if not self._varied:
            return self.first.sentences()
        if self._subject == SEATS:
            # A fair share is itself smaller at a larger table, so there it has no trend.
            return (
                self._on_seats() if self._sizes_differ else [*self._seat_trends(), *self._fairest()]
            )
        if self._subject:
            return [*self.on(self._subject), *self._fairest()]
        return [*self._on_most_moved(), *self._fairest(), *self._further_trends()]

    def _seat_trends(self) -> Iterator[Statement]:
        """For each parameter, the trend of the seat that it moves most."""
        rates = [metric for metric in self.metrics if metric.startswith("win_rate_p")]
        rates = rates if len(rates) > 2 else rates[:1]
        for name in self._varied:
            trends = [self._trend(name, rate, len(rates) * len(self._varied)) for rate in rates]
            yield self._told(name, max(trends, key=lambda t: (t.change.clear, t.change.size)))

    def _on_most_moved(self) -> Iterator[Statement]:
        for name, trends in self._trends.items():
            rule = quoted(self.words.rule(name).title)
            if trends and trends[0].change.clear:
                yield self._told(name, trends[0])
            elif trends:
                largest = trends[0].change
                gap = say(
                    "The largest gap is in {change}.", change=changes.listed(self.words, [largest])
                )
                detail = spaced(gap, changes.doubt(largest, self.distinct))
                yield Statement(say("{rule} changes nothing clearly.", rule=rule), detail)
            else:
                yield Statement(say("{rule} changes nothing in these games.", rule=rule))

    def _further_trends(self) -> Iterator[str]:
        for name, trends in self._trends.items():
            steady = [t.change for t in trends[1:] if t.shape in ("rises", "falls")]
            if rest := changes.listed(self.words, steady[:MOST_LISTED]):
                rule = quoted(self.words.rule(name).title)
                yield say("Raising {rule} also changes {changes}.", rule=rule, changes=rest)

    def _change_sections(self) -> Iterator[Section]:
        """For each parameter, the metrics that it clearly moves, value by value."""
        for name, trends in self._trends.items():
            if moved := [each.change.metric for each in trends if each.change.clear]:
                rule = self.words.rule(name)
                heading = say("What clearly changes with {variant}", variant=quoted(rule.title))
                mean = say("Each figure is the mean over the values of the other rule.")
                lines = [spaced(rule.meaning, mean * (len(self._varied) > 1))]
                values = [self.value(name, tick) for tick in self._ordered(name)]
                by_metric = {metric: self._along(name, metric) for metric in moved}
                yield Section(
                    heading,
                    lines,
                    table=changes.by_value(self.words, values, by_metric, self.distinct),
                )

    def _tested(self) -> Section:
        lines: list[Line] = [
            Statement(
                f"{self.words.rule(name).title}:",
                "; ".join(self.value(name, tick) for tick in ticks) + ".",
            )
            for name, ticks in self.axes.items()
        ]
        luck = say("The extremes of many settings owe some of it to luck. Confirm with a new seed.")
        return Section(say("What was tried"), [*lines, luck])


def listed(place: str, values: object) -> list[Any]:
    """A user's values to try."""
    if not isinstance(values, Iterable) or isinstance(values, str | bytes | Mapping):
        raise InputError(
            f"{place}: " + say("must be a list of values to try, not {it}.", it=shown(values))
        )
    found = [plain(value) for value in islice(values, MAX_VARIANTS + 1)]
    if not 0 < len(found) <= MAX_VARIANTS:
        raise InputError(f"{place}: " + say("must have 1 to {n} values.", n=numeral(MAX_VARIANTS)))
    if len({repr(value) for value in found}) < len(found):
        raise InputError(f"{place}: " + say("has a value twice."))
    return found


def _ticks(values: list[Any]) -> list[Any]:
    """The values as they can stand in an index and on an axis: all numbers, or all short text."""
    if len({type(value) for value in values}) == 1 and isinstance(values[0], int):
        return values
    names = [getattr(v, "name", None) or getattr(v, "__name__", None) or str(v) for v in values]
    if len(set(names)) == len(names) and all(
        len(n) <= _LONGEST_TICK and n.isprintable() for n in names
    ):
        return names
    return [f"#{number + 1}" for number in range(len(values))]


def design(request: Request, parameters: object, place: str = "parameters") -> Design[Sweep]:
    """A sweep of a user's parameters, checked and ready to play. `place` names them in errors."""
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
    variants = {
        ", ".join(label): dict(zip(values, point, strict=True))
        for label, point in zip(labels, product(*values.values()), strict=True)
    }
    matches = request.variants(variants, place)
    remarks = passing_remarks(request.check())
    return Design(Sweep, matches, request.games, {"axes": axes}, request.metrics, remarks=remarks)


def sweep(
    game: str,
    parameters: Mapping[str, Iterable[Any]],
    players: int = 2,
    games: int = 1000,
    bots: Player | Sequence[Player] = "greedy",
    seed: int | None = None,
    workers: Any = 1,
    *,
    out: FilePath | None = None,
    setup: Mapping[str, Any] | None = None,
    metrics: Metrics | None = None,
    progress: bool | None = None,
    **rules: Any,
) -> Sweep:
    """Play every value of one parameter, or every pair of values of two, on the same deals.

    Parameters
    ----------
    parameters
        By name, the values to try. A name may be `players`, `bots`, or a path into a parameter:
        `deck.civil`, `trek_points[9]`, `constants.cap`, `cards.giza.hours`.
    games
        Deals for each setting.
    game, players, bots, seed, workers, out, setup, metrics, progress, **rules
        As in `simulate`, for all settings.

    Examples
    --------
    >>> study = timesim.sweep("khronos", {"travel_cost": [0, 1, 2]}, games=300, seed=1)
    >>> study.plot("margin")
    """
    request = Request(game, players, games, bots, seed_for(out, seed), rules, setup, metrics)
    return design(request, parameters).run(workers, progress, out)
