"""Figures of many games of Trekking Through History."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from timesim.games.trekking.text import words
from timesim.games.trekking.text.study_words import TrekkingVocabulary
from timesim.lab.stats.intervals import INTERVAL
from timesim.language import say
from timesim.language.phrases import sentence
from timesim.ui import style
from timesim.ui.studies import marks, match_figures

if TYPE_CHECKING:
    from timesim.lab.studies.results import Results

_EXTREMES = 12  # items shown from each end of a long ranking
_FEWEST_GAMES = 10  # for a rate that is worth drawing


def _points(results: Results) -> style.Picture:
    return match_figures.sources(results, say("Where do the points come from?"))


def _treks(results: Results) -> style.Picture:
    table = results.details("treks")
    number, wins = (table.xs(metric, level="metric") for metric in ("per_game", "win_rate"))
    number = number.loc[: max(number.index[number["estimate"] > 0], default=1)]
    wins = wins[wins["games"] >= min(_FEWEST_GAMES, wins["games"].max())]
    with marks.sheet(results, 3.4, say("How long are treks, and do long ones win?")) as figure:
        left, right = figure.subplots(1, 2)
        left.bar(number.index, number["estimate"], color=marks.PLAIN["color"], alpha=0.25)
        marks.curve(left, number.index, number[INTERVAL], lw=0, markersize=4)
        left.set(xlabel=say("Cards in the trek"), ylabel=say("Treks per game"))
        marks.curve(right, wins.index, wins[INTERVAL])
        marks.rule(right, 1 / results.scores.shape[1], upright=False)
        marks.scale(left.yaxis, "per_game")
        marks.scale(right.yaxis, "win_rate")
        right.set(xlabel=say("A player's longest trek"), ylabel=say("Win rate"))
        for axes in (left, right):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _ranked(
    results: Results, kind: str, question: str, panels: dict[str, str], title: Callable[[str], str]
) -> style.Picture:
    """Items by the first panel's metric, from both ends if there are many."""
    table = results.details(kind)
    first = table.xs(next(iter(panels)), level="metric")["estimate"].dropna()
    names = list(first.sort_values(ascending=False, kind="stable").index)
    if len(names) > 2 * _EXTREMES + 4:
        names = [*names[:_EXTREMES], "⋮", *names[-_EXTREMES:]]
    caution = say("This is what goes with winning, not what causes it. An audit tests each one.")
    labels = [marks.short(title(name), 42) for name in names]
    with marks.sheet(results, 1.2 + 0.23 * max(len(names), 3), question, caution) as figure:
        for number, axes in enumerate(figure.subplots(1, len(panels))):
            metric, label = list(panels.items())[number]
            marks.rows(axes, labels or [""], 42)
            _panel(axes, pd.DataFrame(table.xs(metric, level="metric")), names, metric)
            axes.set_xlabel(marks.wrapped(label, 80 // len(panels)))
            axes.tick_params(labelleft=not number)
    return figure


def _panel(axes: Axes, table: pd.DataFrame, names: list[str], metric: str) -> None:
    marks.dots(axes, range(len(names)), table.reindex(names)[INTERVAL], markersize=5)
    marks.scale(axes.xaxis, metric, 5)
    if (known := table.dropna())["games"].sum():
        marks.rule(axes, float(np.average(known["estimate"], weights=known["games"])))


def _cards(results: Results) -> style.Picture:
    panels = {
        "lead": say("Its taker's final lead over the others (dashed: the mean)"),
        "take_rate": say("Taken, in games where it is on offer"),
    }
    title = TrekkingVocabulary(results.engine).card
    return _ranked(results, "cards", say("Which cards do the leaders take?"), panels, title)


def _itineraries(results: Results) -> style.Picture:
    panels = {
        "points": say("Points on its day (dashed: the mean)"),
        "lead": say("Its player's final lead over the others"),
        "choice_rate": say("Chosen, when dealt"),
    }
    return _ranked(
        results,
        "itineraries",
        say("Which itineraries pay best?"),
        panels,
        lambda plan: sentence(words.content(plan)),
    )


FIGURES = {"points": _points, "treks": _treks, "cards": _cards, "itineraries": _itineraries}
