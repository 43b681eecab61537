"""The figure of each kind of study."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import INTERVAL
from timesim.lab.stats.tables import DIFFERENCE
from timesim.lab.studies import base
from timesim.lab.studies.comparisons import Comparison
from timesim.lab.studies.doubts import Doubts
from timesim.lab.studies.results import Results
from timesim.lab.studies.sweeps import Sweep
from timesim.lab.studies.tournaments import Tournament
from timesim.lab.studies.win_chances import Chances
from timesim.language import say
from timesim.language.english import player_name, player_names
from timesim.ui import style
from timesim.ui.studies import marks
from timesim.ui.style import Picture

SEATS = "seats"
_MARKERS = "osD^vP*X"


def draw(study: base.Study, kind: str | None) -> Picture:
    return _FIGURES[study._kind](study, kind)


def own_figures(results: Results) -> Mapping[str, Callable[[Results], Picture]]:
    """By kind, those that only this game has."""
    load = results._match.engine.variant.game.study_figures
    return load() if load else {}


def _results(results: Results, kind: str | None) -> Picture:
    if kind in (None, SEATS):
        return _seats(results)
    figures = {SEATS: _seats, "actions": _actions, **own_figures(results)}
    name = base.choose("kind", kind, [*figures, *results._columns()])
    return figures[name](results) if name in figures else _histogram(results, name)


def _seats(results: Results) -> Picture:
    table, engine = results._brief(), results._match.engine
    seats = player_names(engine.players)
    with marks.sheet(results, 1.1 + 0.45 * len(seats), say("Are the seats equal?")) as figure:
        panels = figure.subplots(1, 2)
        for axes, metric in zip(panels, ("win_rate", "mean_score"), strict=True):
            intervals = table.loc[[f"{metric}_{seat}" for seat in seats]].to_numpy()
            marks.rows(axes, seats)
            for seat, interval in enumerate(intervals):
                marks.dots(axes, [seat], interval, **style.of_seat(seat, markersize=10))
            marks.written(axes, intervals, metric)
        marks.rule(panels[0], 1 / len(seats))
        panels[0].set_xlabel(say("Win rate (dashed: an even share)"))
        panels[1].set_xlabel(say("Mean score"))
    return figure


def by_prefix(
    results: Results, prefix: str, question: str, unit: str, label: Callable[[str], str] = str
) -> Picture:
    """All metrics that begin alike, as rows under the `label` of the rest of their names."""
    table = results.summary()
    table = table[table.index.str.startswith(prefix)]
    with marks.sheet(results, 1.1 + 0.38 * len(table), question) as figure:
        axes = figure.subplots()
        labels = [label(name.removeprefix(prefix)) for name in table.index]
        marks.named_dots(axes, labels, table.to_numpy(), prefix)
        axes.barh(range(len(table)), table["estimate"], 0.5, color=marks.PLAIN["color"], alpha=0.2)
        axes.set_xlabel(unit)
    return figure


def _actions(results: Results) -> Picture:
    question = say("How often is each action used?")
    return by_prefix(results, "actions_", question, say("Times per game, all players together"))


def _histogram(results: Results, metric: str) -> Picture:
    values = results._columns()[metric].astype(float)
    values = values[~np.isnan(values)]
    estimate, low, high = results.summary().loc[metric].to_numpy()
    question = say("How does {metric} vary from game to game?", metric=metric)
    with marks.sheet(results, 3.2, question) as figure:
        axes, bins = figure.subplots(), np.histogram_bin_edges(values, 30)
        if values.size and (values % 1 == 0).all():
            step = np.ptp(values) // 50 + 1
            bins = np.arange(values.min() - 0.5, values.max() + step, step)
        axes.hist(values, list(bins), color=marks.PLAIN["color"], alpha=0.6, rwidth=0.9)
        if np.isfinite([low, high]).all():
            mean = say("Mean {mean}", mean=verdicts.span(metric, [estimate, low, high]))
            axes.axvspan(low, high, color=marks.ALERT, alpha=0.25, lw=0)
            axes.axvline(estimate, color=marks.ALERT, label=mean)
            axes.legend(loc="upper right")
        axes.set(xlabel=metric, ylabel=say("Games"))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.locator_params(axis="x", steps=[1, 2, 5, 10])
        axes.grid(axis="y")
    return figure


def _series(study: Comparison, kind: str | None) -> tuple[str, dict[str, dict[str, Any]]]:
    """The axis label, and the metrics to draw, each with its look."""
    metrics = list(study._table.index.unique("metric"))
    kind = base.choose("kind", SEATS if kind is None else kind, [SEATS, *metrics])
    if kind != SEATS:
        return kind, {kind: {}}
    seats = range(max(results.scores.shape[1] for results in study._results.values()))
    return say("Win rate"), {
        f"win_rate_{player_name(s)}": style.of_seat(s, gid="key") for s in seats
    }


def _of(study: Comparison, labels: list[str], metric: str, columns: list[str]) -> Any:
    return study._table.reindex([(label, metric) for label in labels])[columns].to_numpy()


def _comparison(study: Comparison, kind: str | None) -> Picture:
    unit, series = _series(study, kind)
    labels, metric = list(study._results)[: marks.MOST_ROWS], next(iter(series))
    players = [study._results[label].scores.shape[1] for label in labels]
    by_seat = len(series) > 1
    paired = len(labels) > 1 and not (by_seat and len(set(players)) > 1)
    question = say("Does {metric} differ between the variants?", metric=metric)
    if by_seat:
        question = say("Are the seats equal in each variant?")
    height = 1.2 + len(labels) * (0.25 + 0.2 * len(series))
    with marks.sheet(study, height, question) as figure:
        panels = figure.subplots(1, 1 + paired, squeeze=False)[0]
        for axes, columns in zip(panels, (INTERVAL, DIFFERENCE), strict=False):
            marks.rows(axes, labels)
            first = int(columns is DIFFERENCE)
            for number, (name, look) in enumerate(series.items()):
                places = np.arange(first, len(labels)) + marks.spread(number, len(series))
                marks.dots(axes, places, _of(study, labels[first:], name, columns), **look)
            marks.scale(axes.xaxis, metric)
        panels[0].set_xlabel(say("Win rate (dashed: an even share)") if by_seat else unit)
        if paired:
            marks.rule(panels[1], 0)
            against = say("Difference from {first}, deal by deal", first=marks.short(labels[0], 24))
            panels[1].set_xlabel(against)
            panels[1].tick_params(labelleft=False)
        if by_seat:
            rows = np.arange(len(labels))
            look = {"color": style.QUIET, "lw": 1, "ls": (0, (4, 3))}
            panels[0].vlines(1 / np.array(players), rows - 0.5, rows + 0.5, **look)
            marks.legend(figure, panels[0])
    return figure


def _sweep(study: Sweep, kind: str | None) -> Picture:
    unit, series = _series(study, kind)
    (name, ticks), *second = study._axes.items()
    labels = np.array(list(study._results), object).reshape(len(ticks), -1)
    counted = type(ticks[0]) is int
    places = np.array(ticks if counted else range(len(ticks)), float)
    order = np.argsort(places)
    gap = 0.25 * np.diff(places[order]).min(initial=np.ptp(places) or 1)
    question = say("What does {name} do to {metric}?", name=" × ".join(study._axes), metric=unit)
    if len(series) > 1:
        question = say("What does {name} do to the seats?", name=" × ".join(study._axes))

    def line(axes: Axes, column: int, metric: str, shift: float, look: dict[str, Any]) -> None:
        intervals = _of(study, list(labels[order, column]), metric, INTERVAL)
        marks.curve(axes, places[order] + gap * shift, intervals, **look)

    with marks.sheet(study, 3.8, question) as figure:
        panels = figure.subplots(1, len(series) if second else 1, sharey=True, squeeze=False)[0]
        for number, (metric, look) in enumerate(series.items()):
            if not second:
                line(panels[0], 0, metric, marks.spread(number, len(series)), look)
                continue
            values = second[0][1]
            panels[number].set_title(look.get("label", ""))
            for column, value in enumerate(values):
                colour = colormaps["viridis"](0.8 * column / max(len(values) - 1, 1))
                own = {"color": colour, "marker": _MARKERS[column % len(_MARKERS)], "gid": "key"}
                own["label"] = marks.short(value, 24)
                line(panels[number], column, metric, marks.spread(column, len(values)), own)
        players = {results.scores.shape[1] for results in study._results.values()}
        for axes in panels:
            axes.set_xlabel(name)
            if not counted or len(ticks) <= 12:
                tilt = {"rotation": 25, "ha": "right"} if len(str(ticks)) * len(panels) > 90 else {}
                axes.set_xticks(places, [marks.short(tick, 24) for tick in ticks], **tilt)
            if len(series) > 1 and len(players) == 1:
                marks.rule(axes, 1 / min(players), upright=False)
        panels[0].set_ylabel(unit)
        marks.scale(panels[0].yaxis, next(iter(series)))
        if second or len(series) > 1:
            marks.legend(figure, panels[0], second[0][0] if second else None)
    return figure


def _tournament(study: Tournament, kind: str | None) -> Picture:
    metric = base.choose("kind", kind or "win_rate", ["win_rate", "mean_score"])
    table = study.table.xs(metric, level="metric")
    with marks.sheet(study, 1.1 + 0.38 * len(table), say("Which bot plays best?")) as figure:
        axes = figure.subplots()
        marks.named_dots(axes, list(table.index), table.to_numpy(), metric)
        axes.set_xlabel(say("Mean score"))
        if metric == "win_rate":
            marks.rule(axes, 1 / study._first.scores.shape[1])
            axes.set_xlabel(say("Win rate (dashed: an even share)"))
    return figure


def _doubts(study: Doubts, kind: str | None) -> Picture:
    metrics = ["win_rate_p1", "mean_score", "margin"]
    if kind is not None:
        metrics = [base.choose("kind", kind, list(study._table.index.unique("metric")))]
    labels = list(study.table.index)[: marks.MOST_ROWS]
    with marks.sheet(study, 1.4 + 0.27 * len(labels), say("Do the doubts matter?")) as figure:
        panels = figure.subplots(1, len(metrics), squeeze=False)[0]
        for axes, metric in zip(panels, metrics, strict=True):
            marks.rows(axes, labels, 48)
            marks.rule(axes, 0)
            intervals, places = _of(study, labels, metric, DIFFERENCE), np.arange(len(labels))
            tested = study._tests["clear"]
            clear = np.array([tested.get((label, metric), False) for label in labels], bool)
            quiet = {"color": style.QUIET, "markerfacecolor": "white"}
            marks.dots(axes, places[~clear], intervals[~clear], **quiet)
            marks.dots(axes, places[clear], intervals[clear], color=marks.ALERT)
            marks.scale(axes.xaxis, metric)
            axes.locator_params(axis="x", nbins=4)
            axes.set_xlabel(say("Change in {metric}", metric=metric))
            axes.tick_params(labelleft=axes is panels[0])
        panels[0].set_title(say("Filled: clear of noise"), size=9, color=style.QUIET)
    return figure


def _chances(study: Chances, kind: str | None) -> Picture:
    base.choose("kind", kind or SEATS, [SEATS])
    players = range(study._match.engine.players)
    if len(study._moves) > 1:
        order = study._order()[:20]
        labels, seats = [study._moves[move] for move in order], [study._mover] * len(order)
        question = say("Which move is best for {player}?", player=player_name(study._mover))
    else:
        order, labels, seats = [0] * len(players), player_names(len(players)), list(players)
        question = say("Who wins from here?")
    intervals = [study._chance(move, seat) for move, seat in zip(order, seats, strict=True)]
    with marks.sheet(study, 1.1 + 0.4 * len(labels), question) as figure:
        axes = figure.subplots()
        marks.rows(axes, labels)
        for row, (seat, interval) in enumerate(zip(seats, intervals, strict=True)):
            marks.dots(axes, [row], interval, **style.of_seat(seat, markersize=10, clip_on=False))
        marks.written(axes, intervals, "win_rate")
        axes.set(xlim=(0, 1), xlabel=say("Chance to win"))
    return figure


def _tuning(study: Any, kind: str | None) -> Picture:
    if kind not in (None, "trials"):
        return _comparison(study, kind)
    missed = study.trials["missed"].to_numpy()
    with marks.sheet(study, 3.4, say("Did the search find better values?")) as figure:
        search, check = figure.subplots(1, 2, width_ratios=(3, 2))
        trials = np.arange(1, len(missed) + 1)
        search.plot(trials, missed, ls="", **marks.PLAIN)
        search.step(trials, np.minimum.accumulate(missed), where="post", color=marks.ALERT, lw=1.2)
        search.set(xlabel=say("Settings tried"), ylabel=say("Distance from the aim"))
        search.set_title(say("The search, with the best so far"))
        search.xaxis.set_major_locator(MaxNLocator(integer=True))
        search.grid(axis="y")
        marks.rows(check, [""])
        marks.dots(check, [0], study._gain)
        marks.rule(check, 0)
        check.set_title(say("The best, on fresh deals"))
        check.set_xlabel(say("Gain over the rules as set"))
    return figure


_FIGURES: dict[str, Callable[[Any, str | None], Picture]] = {
    "simulate": _results,
    "compare": _comparison,
    "sweep": _sweep,
    "tournament": _tournament,
    "doubts": _doubts,
    "chances": _chances,
    "tune": _tuning,
}
