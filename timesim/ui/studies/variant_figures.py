"""Figures of variants on the same deals: comparisons, sweeps and doubts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from timesim.engine.batch import Array
from timesim.errors import choose
from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import INTERVAL
from timesim.lab.stats.tables import DIFFERENCE
from timesim.lab.vocabulary import SEATS, quoted, seat_title
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import Listing
from timesim.ui import style
from timesim.ui.studies import marks
from timesim.ui.style import Picture

if TYPE_CHECKING:
    from timesim.lab.studies.comparisons import Comparison
    from timesim.lab.studies.doubts import Doubts
    from timesim.lab.studies.sweeps import Sweep

_MARKERS = "osD^vP*X"
_MOST_DOUBTS = 15


def _chosen(study: Comparison, kind: str | None) -> list[str]:
    """The metrics to draw. With none, it is the seats."""
    if kind is None:
        return study.shown()
    kind = choose("kind", kind, [SEATS, *study.contrast.table.index.unique("metric")])
    return [kind] * (kind != SEATS)


def _of(study: Comparison, labels: list[str], metric: str, columns: list[str] = INTERVAL) -> Array:
    """[variant, estimate / low / high]"""
    return study.contrast.table.reindex([(label, metric) for label in labels])[columns].to_numpy()


def _seats(study: Comparison) -> dict[int, str]:
    """Each seat's win rate, up to the largest table's."""
    seats = range(max(match.engine.players for match in study.matches))
    return {seat: f"win_rate_{player_name(seat)}" for seat in seats}


def comparison(study: Comparison, kind: str | None) -> Picture:
    """What changes most, one metric, or the seats."""
    labels, metrics = list(study.names())[: marks.MOST_ROWS], _chosen(study, kind)
    if not metrics:
        return _seats_by_variant(study, labels)
    paired = len(metrics) == 1 and len(labels) > 1
    question = say("What changes most?")
    if kind or study.focus:
        question = say(
            "{metric}: do the variants differ?", metric=study.words.metric(metrics[0]).title
        )
    meaning = study.words.metric(metrics[0]).meaning if len(metrics) == 1 else ""
    with marks.sheet(study, 1.25 + 0.5 * len(labels), question, meaning) as figure:
        panels = figure.subplots(1, len(metrics) + paired, squeeze=False)[0]
        for axes in panels:
            marks.rows(axes, [study.names()[label] for label in labels], 26)
            axes.tick_params(labelleft=axes is panels[0])
        for axes, metric in zip(panels, metrics, strict=False):
            _bars(axes, _of(study, labels, metric), metric)
            marks.heading(axes, study.words.metric(metric).title, 30)
        if paired:
            places, gaps = range(1, len(labels)), _of(study, labels[1:], metrics[0], DIFFERENCE)
            marks.dots(panels[1], places, gaps)
            marks.rule(panels[1], 0)
            marks.scale(panels[1].xaxis, metrics[0], difference=True)
            first = quoted(marks.short(study.names()[labels[0]], 24))
            marks.heading(panels[1], say("Difference from {first}", first=first), 44)
            panels[1].set_xlabel(say("Percentage points") if verdicts.is_rate(metrics[0]) else "")
    return figure


def _bars(axes: Axes, intervals: Array, metric: str) -> None:
    """A bar for each variant from zero, the first in grey, each with its figure."""
    colours = ["#b9b2a6", *["#7fb0bb"] * (len(intervals) - 1)]
    estimates = np.nan_to_num(intervals[:, 0])
    axes.barh(range(len(intervals)), estimates, 0.56, color=colours)
    marks.dots(axes, range(len(intervals)), intervals, markersize=3.5, color=style.INK)
    ends = np.fmax(np.where(np.isfinite(intervals[:, 2]), intervals[:, 2], estimates), 0)
    for row, text in enumerate(verdicts.numbers(metric, intervals[:, 0])):
        axes.annotate(text, (ends[row], row), (5, 0), textcoords="offset points", va="center")
    axes.margins(x=0.24)
    marks.scale(axes.xaxis, metric, 4)


def _seats_by_variant(study: Comparison, labels: list[str]) -> Picture:
    seats, rows = _seats(study), np.arange(len(labels))
    height = 1.2 + len(labels) * (0.2 + 0.17 * len(seats))
    key = say("The closer all marks are to the dashed line, the fairer the variant.")
    with marks.sheet(study, height, say("Are the seats equal in each variant?"), key) as figure:
        axes = figure.subplots()
        marks.rows(axes, [study.names()[label] for label in labels])
        for seat, metric in seats.items():
            places = rows + marks.spread(seat, len(seats))
            look = marks.of_seat(seat, gid="key", markersize=9)
            marks.dots(axes, places, _of(study, labels, metric), **look)
        fair = [1 / study.contrast.players(label) for label in labels]
        axes.vlines(fair, rows - 0.5, rows + 0.5, color=style.QUIET, lw=1, ls=(0, (4, 3)))
        marks.scale(axes.xaxis, "win_rate", 9)
        axes.set_xlabel(say("Win rate (dashed: an even share)"))
        marks.legend(figure, axes)
    return figure


class _Curves:
    """Draws a metric along a sweep's first parameter, a line for each value of the second."""

    def __init__(self, study: Sweep) -> None:
        self._study = study
        (self._name, self._ticks), *self.second = study.axes.items()
        self._labels = np.array(list(study.names()), object).reshape(len(self._ticks), -1)
        self._counted = type(self._ticks[0]) is int
        self._places = np.array(self._ticks if self._counted else range(len(self._ticks)), float)
        self._order = np.argsort(self._places)
        self._gap = 0.25 * np.diff(self._places[self._order]).min(initial=np.ptp(self._places) or 1)

    def line(self, axes: Axes, metric: str, shift: float = 0, column: int = 0, **look: Any) -> None:
        intervals = _of(self._study, list(self._labels[self._order, column]), metric)
        places = self._places[self._order] + self._gap * shift
        # Values that are no numbers have nothing between them.
        marks.curve(axes, places, intervals, **look, ls="-" if self._counted else ":")

    def lines(self, axes: Axes, metric: str) -> None:
        if not self.second:
            self.line(axes, metric)
            return
        name, values = self.second[0]
        for column, value in enumerate(values):
            colour = colormaps["viridis"](0.75 * column / max(len(values) - 1, 1))
            look = {"color": colour, "marker": _MARKERS[column % len(_MARKERS)], "gid": "key"}
            look["label"] = marks.short(self._study.value(name, value), 24)
            self.line(axes, metric, marks.spread(column, len(values)), column, **look)

    def label(self, axes: Axes, panels: int) -> None:
        axes.set_xlabel(marks.wrapped(self._study.words.rule(self._name).title, 96 // panels))
        axes.margins(x=0.08 if self._counted else 0.25)
        if not self._counted or len(self._ticks) <= 12:
            texts = [marks.short(self._study.value(self._name, tick), 24) for tick in self._ticks]
            tilt: dict[str, Any] = (
                {"rotation": 25, "ha": "right"} if len("  ".join(texts)) * panels > 90 else {}
            )
            axes.set_xticks(self._places, texts, **tilt)


def sweep(study: Sweep, kind: str | None) -> Picture:
    """The metrics that move most, one metric under its trend, or the seats."""
    curves, metrics, seats = _Curves(study), _chosen(study, kind), _seats(study)
    rules = Listing(quoted(study.words.rule(name).title) for name in study.axes)
    question, answer = say("What changes most?"), ""
    if not metrics:
        question = say("What does changing {rules} do to the seats?", rules=rules)
        answer = say("The closer all marks are to the dashed line, the fairer the variant.")
    elif kind or study.focus:
        metric = study.words.metric(metrics[0]).name
        question = say("What does changing {rules} do to {metric}?", rules=rules, metric=metric)
        answer = (
            "\n".join(each.answer for each in study.on(metrics[0])) if kind in study.metrics else ""
        )
    sizes = {match.engine.players for match in study.matches}
    drawn = metrics or (list(seats.values()) if curves.second else ["win_rate"])
    with marks.sheet(study, 3.3, question, answer if metrics or len(sizes) == 1 else "") as figure:
        panels = figure.subplots(1, len(drawn), sharey=not metrics, squeeze=False)[0]
        for number, (axes, metric) in enumerate(zip(panels, drawn, strict=True)):
            if metric == "win_rate":
                for seat, rate in seats.items():
                    look = marks.of_seat(seat, gid="key")
                    curves.line(axes, rate, marks.spread(seat, len(seats)), **look)
            else:
                curves.lines(axes, metric)
            by_seat = curves.second and not metrics
            marks.heading(
                axes,
                seat_title(number) if by_seat else study.words.metric(metric).title,
                90 // len(drawn),
            )
            marks.scale(axes.yaxis, metric)
            curves.label(axes, len(drawn))
            if not metrics and len(sizes) == 1:
                marks.rule(axes, 1 / min(sizes), upright=False)
        if curves.second:
            title = marks.wrapped(study.words.rule(curves.second[0][0]).title, 16)
            marks.legend(figure, panels[0], title)
        elif not metrics:
            marks.legend(figure, panels[0])
    return figure


def doubts(study: Doubts, kind: str | None) -> Picture:
    """Each other reading's differences, from the largest down. Those of zero are left out."""
    metrics = ["mean_score", "margin", "win_rate_p1"]
    if kind == SEATS:
        return comparison(study, kind)
    metrics = _chosen(study, kind) if kind else metrics
    moved = dict.fromkeys(change.variant for change in study.contrast.changes)
    labels, tested = list(moved)[:_MOST_DOUBTS], study.contrast.tests["clear"]
    if not labels:
        return comparison(study, SEATS)
    key = say("How far each other reading moves the game. Filled marks are more than luck.")
    with marks.sheet(
        study, 1.4 + 0.32 * len(labels), say("Which doubts matter most?"), key
    ) as figure:
        panels = figure.subplots(1, len(metrics), squeeze=False)[0]
        for axes, metric in zip(panels, metrics, strict=True):
            marks.rows(axes, [study.names()[label] for label in labels], 48)
            marks.rule(axes, 0)
            intervals, places = _of(study, labels, metric, DIFFERENCE), np.arange(len(labels))
            clear = np.array([tested.get((label, metric), False) for label in labels], bool)
            quiet = {"color": style.QUIET, "markerfacecolor": "white"}
            marks.dots(axes, places[~clear], intervals[~clear], **quiet)
            marks.dots(axes, places[clear], intervals[clear], color=marks.ALERT)
            marks.scale(axes.xaxis, metric, 4, difference=True)
            marks.heading(axes, study.words.metric(metric).title, 66 // len(metrics))
            axes.set_xlabel(
                say("Percentage points") if verdicts.is_rate(metric) else say("Difference")
            )
            axes.tick_params(labelleft=axes is panels[0])
    return figure
