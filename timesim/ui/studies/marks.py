"""Estimates with their intervals, as the studies' figures draw them."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from timesim.lab.outline import Level, spaced
from timesim.lab.stats import verdicts
from timesim.lab.vocabulary import seat_title
from timesim.language import numeral, say
from timesim.ui import style
from timesim.ui.studies import phone

if TYPE_CHECKING:
    from timesim.lab.studies.base import Study

WIDTH = 10.0  # inches
MOST_ROWS = 40
PLAIN: dict[str, Any] = {"color": "#2a6270", "marker": "o", "markersize": 6}
ALERT = "#b3401f"
LEVELS: dict[Level, str] = {
    "broken": "#b3261e",
    "warning": "#b97a00",
    "fine": "#1e6b52",
    "unknown": style.QUIET,
}
_INTERVAL = "interval"


@contextmanager
def sheet(study: Study, height: float, question: str, answer: str = "") -> Iterator[style.Picture]:
    """A figure under its question and any answer, with what it rests on at its foot.

    Inside `phone.drawing` it is rearranged for a phone, unless it has axes without a frame: those
    are taken to be laid out in inches, and the figure is as wide as they are.

    Parameters
    ----------
    height
        In inches, without the answer and the foot.
    """
    with style.picture(WIDTH, height, question) as figure:
        yield figure
        width, legend, title = WIDTH, None, figure.get_suptitle()
        if in_inches := [axes for axes in figure.axes if not axes.axison]:
            width = in_inches[0].get_xlim()[1] + 0.1
        elif phone.is_on():
            height, legend = phone.rearranged(figure)
            width, height = phone.WIDTH, height + 0.35
        if width < WIDTH:
            title = textwrap.fill(question, int(8.5 * width))
            height += 0.22 * title.count("\n")
        intervals = say("Lines show 95% intervals.") if _has_intervals(figure) else ""
        basis = textwrap.wrap(spaced(study.basis(), intervals), int(15.5 * width))
        lines = [
            line for part in answer.splitlines() for line in textwrap.wrap(part, int(12.8 * width))
        ]
        foot = 0.17 + 0.13 * len(basis)
        below = foot + (legend.get_window_extent().height / figure.dpi + 0.1 if legend else 0)
        total = height + 0.19 * len(lines) + below
        figure.set_size_inches(width, total)
        # Blank lines of the title keep the room for the answer.
        figure.suptitle(title + "\n " * len(lines), x=0.008, ha="left")
        top = 0.1 + 0.22 * len(title.splitlines())
        figure.text(0.008, 1 - top / total, "\n".join(lines), va="top", size=10)
        figure.text(0.008, 0.06 / total, "\n".join(basis), color=style.QUIET, size=8, va="bottom")
        if legend:
            legend.set_bbox_to_anchor((0, foot / total))
        engine: Any = figure.get_layout_engine()
        engine.set(rect=(0, below / total, 1, 1 - below / total))


def _has_intervals(figure: Figure) -> bool:
    return any(drawn.get_gid() == _INTERVAL for axes in figure.axes for drawn in axes.collections)


def short(text: object, most: int) -> str:
    """On one line of at most so many characters."""
    line = " ".join(str(text).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def wrapped(text: object, width: int) -> str:
    """On at most three lines of so many characters."""
    return textwrap.fill(str(text), width, max_lines=3, placeholder=" …")


def rows(axes: Axes, labels: Sequence[object], width: int = 32) -> None:
    """A named row for each label, from the top."""
    width = 48 if phone.is_on() else width
    lines = [textwrap.fill(short(label, 2 * width - 8), width) for label in labels]
    axes.set_yticks(range(len(labels)), lines, color=style.INK)
    axes.set(ylim=(len(labels) - 0.5, -0.5), gid=phone.ROWS)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(True, axis="x")
    for row in range(1, len(labels), 2):
        axes.axhspan(
            row - 0.5, row + 0.5, color=style.GRID, alpha=0.3, lw=0, zorder=0, gid=phone.ROWS
        )


def _finite(intervals: ArrayLike) -> Any:
    values = np.array(intervals, float).reshape(-1, 3)
    return np.where(np.isfinite(values), values, np.nan).T


def dots(axes: Axes, places: ArrayLike, intervals: ArrayLike, **look: Any) -> None:
    """[row, estimate / low / high] along the x axis."""
    estimate, low, high = _finite(intervals)
    look = {**PLAIN, **look}
    axes.hlines(places, low, high, color=look["color"], lw=2, alpha=0.75, gid=_INTERVAL)
    axes.plot(estimate, places, ls="", **look)


def curve(axes: Axes, places: ArrayLike, intervals: ArrayLike, **look: Any) -> None:
    """[point, estimate / low / high] along the y axis."""
    estimate, low, high = _finite(intervals)
    look = {**PLAIN, "lw": 1.2, **look}
    axes.vlines(places, low, high, color=look["color"], lw=2, alpha=0.6, gid=_INTERVAL)
    axes.plot(places, estimate, **look)
    axes.grid(True, axis="y")


def written(axes: Axes, intervals: ArrayLike, metric: str) -> None:
    """Each row's figures, at the right."""
    place = axes.get_yaxis_transform()
    for row, interval in enumerate(np.array(intervals, float).reshape(-1, 3)):
        text = verdicts.span(metric, list(interval))
        axes.text(1.02, row, text, transform=place, va="center", size=9, color=style.QUIET)
    scale(axes.xaxis, metric)


def scale(axis: Axis, metric: str, ticks: int = 6, difference: bool = False) -> None:
    """Round ticks. Rates are in per cent, and their differences in points."""
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: tick(metric, value, difference))


def tick(metric: str, value: float, difference: bool = False) -> str:
    """A round value on an axis."""
    rate = verdicts.is_rate(metric)
    text = numeral(round(value * (100 if rate else 1), 6), "z,.9g").replace("-", "−")
    return f"{text}%" if rate and not difference else text


def of_seat(seat: int, **changes: Any) -> dict[str, Any]:
    """A seat's look, under its plain name."""
    return style.of_seat(seat, label=seat_title(seat), **changes)


def heading(axes: Axes, text: str, width: int = 34) -> None:
    """A panel's title, wrapped to so many characters."""
    axes.set_title(wrapped(text, width), size=10, weight="bold")


def rule(axes: Axes, value: float, upright: bool = True) -> None:
    """The dashed line of "no difference"."""
    (axes.axvline if upright else axes.axhline)(value, color=style.QUIET, lw=1, ls=(0, (4, 3)))


def spread(number: int, of: int) -> float:
    """How far from its row the `number`th of several series lies."""
    return (number - (of - 1) / 2) * min(0.7 / of, 0.24)


def legend(figure: Figure, axes: Axes, title: str | None = None) -> None:
    """The series of these axes whose `gid` is "key", at the figure's right."""
    handles = {line.get_label(): line for line in axes.lines if line.get_gid() == "key"}
    labels = [str(label) for label in handles]
    axes = figure.axes[-1]
    axes.legend(handles.values(), labels, title=title, loc="upper left", bbox_to_anchor=(1.01, 1))
