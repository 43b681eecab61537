"""Figures of the games of one match."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from timesim.engine.batch import Array
from timesim.errors import choose
from timesim.lab.stats import tables, verdicts
from timesim.lab.vocabulary import SEATS, seat_title
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import sentence
from timesim.ui.studies import marks
from timesim.ui.style import Picture

if TYPE_CHECKING:
    from timesim.lab.studies.results import Results


def results(study: Results, kind: str | None) -> Picture:
    """The overview, the seats, one of the game's own figures, or one metric's spread."""
    if kind is None:
        return _overview(study)
    if kind == SEATS:
        return _seats(study)
    load = study.engine.variant.game.study_figures
    figures: Mapping[str, Callable[[Results], Picture]] = {
        **({"actions": _actions} if _action_names(study) else {}),
        **(load() if load else {}),
    }
    name = choose("kind", kind, [SEATS, *figures, *study.summary().index])
    return figures[name](study) if name in figures else _histogram(study, name)


def _overview(study: Results) -> Picture:
    if not (paying := _paying(study)):
        return _seats(study)
    rows = max(len(paying), study.engine.players)
    question = say("Where does the score come from, and are the seats equal?")
    with marks.sheet(study, 1.1 + 0.42 * rows, question) as figure:
        left, right = figure.subplots(1, 2, gridspec_kw={"wspace": 0.07})
        _source_panel(left, study, paying)
        _seat_panel(right, study, "win_rate")
    return figure


def sources(study: Results, question: str) -> Picture:
    """What each source adds to a player's score. Those that never pay are left out."""
    study.summary()  # which measures all games
    paying = _paying(study)
    with marks.sheet(study, 1.1 + 0.38 * len(paying), question) as figure:
        _source_panel(figure.subplots(), study, paying)
    return figure


def _paying(study: Results) -> dict[str, str]:
    columns, names = study.glimpse(), study.words.sources()
    return {metric: name for metric, name in names.items() if np.any(columns.get(metric, 0))}


def _source_panel(axes: Axes, study: Results, paying: dict[str, str]) -> None:
    if paying:
        table = tables.summary(
            {metric: study.glimpse()[metric] for metric in paying}, study.distinct
        )
        _bars(axes, [sentence(name) for name in paying.values()], table.to_numpy())
    axes.set_xlabel(sentence(say("{unit} per player and game", unit=study.words.unit)))


def _bars(axes: Axes, labels: list[str], intervals: Array) -> None:
    marks.rows(axes, labels)
    marks.dots(axes, range(len(labels)), intervals)
    marks.written(axes, intervals, "")
    axes.barh(range(len(labels)), intervals[:, 0], 0.5, color=marks.PLAIN["color"], alpha=0.2)


def _seats(study: Results) -> Picture:
    with marks.sheet(
        study, 1.1 + 0.45 * study.engine.players, say("Are the seats equal?")
    ) as figure:
        for axes, metric in zip(figure.subplots(1, 2), ("win_rate", "mean_score"), strict=True):
            _seat_panel(axes, study, metric)
    return figure


def _seat_panel(axes: Axes, study: Results, metric: str) -> None:
    seats = range(study.engine.players)
    intervals = study.by_seat().loc[[f"{metric}_{player_name(seat)}" for seat in seats]].to_numpy()
    marks.rows(axes, [seat_title(seat) for seat in seats])
    for seat, interval in enumerate(intervals):
        marks.dots(axes, [seat], interval, **marks.of_seat(seat, markersize=10))
    marks.written(axes, intervals, metric)
    marks.scale(axes.xaxis, metric, 4)
    axes.set_xlabel(study.words.metric(metric).title)
    if metric == "win_rate":
        marks.rule(axes, 1 / len(seats))
        axes.set_xlabel(say("Win rate (dashed: an even share)"))


def _action_names(study: Results) -> dict[str, str]:
    words = study.words
    return {m: words.action(m) for m in study.summary().index if m.startswith("actions_")}


def _actions(study: Results) -> Picture:
    names = _action_names(study)
    with marks.sheet(
        study, 1.1 + 0.38 * len(names), say("How often is each action used?")
    ) as figure:
        axes = figure.subplots()
        _bars(axes, [*map(sentence, names.values())], study.summary().loc[list(names)].to_numpy())
        axes.set_xlabel(say("Times per game, all players together"))
    return figure


def bins(values: Array, most: int) -> list[float]:
    """Edges for a histogram, which for whole numbers lie between them."""
    if not values.size or (values % 1).any():
        return list(np.histogram_bin_edges(values, most))
    step = np.ptp(values) // most + 1
    return list(np.arange(values.min() - 0.5, values.max() + step, step))


def _histogram(study: Results, metric: str) -> Picture:
    term = study.words.metric(metric)
    values = study.per_game()[metric].astype(float).dropna().to_numpy()
    estimate, low, high = study.summary().loc[metric].to_numpy()
    question = say("{metric}: how much do games differ?", metric=term.title)
    with marks.sheet(study, 3.2, question, term.meaning) as figure:
        axes = figure.subplots()
        axes.hist(values, bins(values, 40), color=marks.PLAIN["color"], alpha=0.6, rwidth=0.9)
        if np.isfinite([low, high]).all():
            mean = say("Mean {mean}", mean=verdicts.span(metric, [estimate, low, high]))
            axes.axvspan(low, high, color=marks.ALERT, alpha=0.25, lw=0)
            axes.axvline(estimate, color=marks.ALERT, label=mean)
            axes.legend(loc="upper right")
        axes.set(xlabel=term.title, ylabel=say("Games"))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        marks.scale(axes.xaxis, metric, 9)
        axes.grid(axis="y")
    return figure
