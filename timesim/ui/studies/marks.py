"""Estimates with their intervals, as the studies' figures draw them."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from timesim.lab.stats import verdicts
from timesim.lab.studies.base import Study
from timesim.language import numeral, say
from timesim.ui import style

WIDTH = 10.0  # inches
MOST_ROWS = 40
PLAIN: dict[str, Any] = {"color": "#2a6270", "marker": "o", "markersize": 6}
ALERT = "#b3401f"


@contextmanager
def sheet(study: Study, height: float, question: str) -> Iterator[style.Picture]:
    """A figure under its question, with what it rests on at its foot."""
    with style.picture(WIDTH, height + 0.3, question) as figure:
        yield figure
        foot = 0.3 / (height + 0.3)
        engine: Any = figure.get_layout_engine()
        engine.set(rect=(0, foot, 1, 1 - foot))
        figure.text(0.008, foot * 0.3, short(basis(study), 150), color=style.QUIET, size=8)


def basis(study: Study) -> str:
    record = study.provenance
    return say(
        "{games} deals, seed {seed}, played by {bots}. Intervals are 95%.",
        games=numeral(record["games"]),
        seed=record["seed"],
        bots=", ".join(study._bots()),
    )


def short(text: object, most: int) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def rows(axes: Axes, labels: Sequence[object], width: int = 32) -> None:
    """A named row for each label, from the top."""
    lines = [textwrap.fill(short(label, 2 * width - 8), width) for label in labels]
    axes.set_yticks(range(len(labels)), lines, color=style.INK)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    for row in range(1, len(labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=style.GRID, alpha=0.3, lw=0, zorder=0)


def _finite(intervals: ArrayLike) -> Any:
    values = np.array(intervals, float).reshape(-1, 3)
    return np.where(np.isfinite(values), values, np.nan).T


def dots(axes: Axes, places: ArrayLike, intervals: ArrayLike, **look: Any) -> None:
    """[row, estimate / low / high] along the x axis."""
    estimate, low, high = _finite(intervals)
    look = {**PLAIN, **look}
    axes.hlines(places, low, high, color=look["color"], lw=2, alpha=0.75)
    axes.plot(estimate, places, ls="", **look)


def curve(axes: Axes, places: ArrayLike, intervals: ArrayLike, **look: Any) -> None:
    """[point, estimate / low / high] along the y axis."""
    estimate, low, high = _finite(intervals)
    look = {**PLAIN, "lw": 1.2, **look}
    axes.vlines(places, low, high, color=look["color"], lw=2, alpha=0.6)
    axes.plot(places, estimate, **look)
    axes.grid(axis="y")


def named_dots(axes: Axes, labels: Sequence[object], intervals: ArrayLike, metric: str) -> None:
    """Rows of one estimate each, with its figure at the right."""
    rows(axes, labels)
    dots(axes, range(len(labels)), intervals)
    written(axes, intervals, metric)


def written(axes: Axes, intervals: ArrayLike, metric: str) -> None:
    place = axes.get_yaxis_transform()
    for row, interval in enumerate(np.array(intervals, float).reshape(-1, 3)):
        text = verdicts.span(metric, list(interval))
        axes.text(1.02, row, text, transform=place, va="center", size=9, color=style.QUIET)
    scale(axes.xaxis, metric)


def scale(axis: Axis, metric: str) -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if verdicts.is_rate(metric):
        axis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):g}%".replace("-", "−"))


def rule(axes: Axes, value: float, upright: bool = True) -> None:
    """The dashed line of "no difference"."""
    (axes.axvline if upright else axes.axhline)(value, color=style.QUIET, lw=1, ls=(0, (4, 3)))


def spread(number: int, of: int) -> float:
    """How far from its row the `number`th of several series lies."""
    return (number - (of - 1) / 2) * min(0.7 / of, 0.24)


def legend(figure: Figure, axes: Axes, title: str | None = None) -> None:
    handles = {line.get_label(): line for line in axes.lines if line.get_gid() == "key"}
    labels = [str(label) for label in handles]
    axes = figure.axes[-1]
    axes.legend(handles.values(), labels, title=title, loc="upper left", bbox_to_anchor=(1.01, 1))
