"""A study's figure for a phone: as wide as its screen, with the same size of type.

Figures are drawn for a wide page. Inside `drawing`, `marks.sheet` hands each to `rearranged`.
"""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import Rectangle
from matplotlib.ticker import FixedLocator, MaxNLocator

from timesim.ui import style

WIDTH = 4.0  # inches
#: The `gid` of axes with a named row for each estimate, and of the stripes behind their rows.
ROWS = "rows"
_LETTERS = 48  # on a line
_LINE, _PANEL, _BAR = 0.16, 1.9, 0.3  # inches, but a bar is a part of its row
_ON = ContextVar("phone", default=False)


@contextmanager
def drawing() -> Iterator[None]:
    token = _ON.set(True)
    try:
        yield
    finally:
        _ON.reset(token)


def is_on() -> bool:
    """Whether figures are being drawn for a phone."""
    return _ON.get()


def rearranged(figure: Figure) -> tuple[float, Legend | None]:
    """Stack the panels. Returns the inches that they need, and a legend to put below them."""
    panels = [axes for axes in figure.axes if axes.get_visible() and axes.get_subplotspec()]
    legend, heights, room = _one_legend(figure), [_height(axes) for axes in panels], 0.0
    grid = figure.add_gridspec(len(panels) or 1, height_ratios=heights or None)
    for axes in [*figure.axes]:
        if axes in panels:
            axes.set_subplotspec(grid[panels.index(axes)])
        if axes.get_visible():
            room += _fit_words(axes)
        else:
            axes.remove()
    return sum(heights) + room, legend


def _height(axes: Axes) -> float:
    if axes.get_gid() == ROWS:
        return _name_rows_above(axes)
    axes.tick_params(labelleft=True)
    if axes.images:
        return float((WIDTH - 0.4) * min(axes.get_data_ratio(), 1.5))
    return _PANEL


def _name_rows_above(axes: Axes) -> float:
    """Each row's name and figure go above its marks, which get the whole width."""
    names = axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks()))
    axes.set_yticks([])
    for patch in [*axes.patches]:
        if patch.get_gid() == ROWS:
            patch.remove()
        elif isinstance(patch, Rectangle):
            patch.set(y=patch.get_center()[1] - _BAR / 2, height=_BAR)
    places = np.concatenate([[0.0], *(np.asarray(line.get_ydata(), float) for line in axes.lines)])
    offsets = [*(places - places.round()), *[_BAR / 2, -_BAR / 2] * bool(axes.patches)]
    above, below = -min(offsets), max(offsets)
    beside = [text for text in axes.texts if text.get_transform() is axes.get_yaxis_transform()]
    figures = {round(text.get_position()[1]): text for text in beside}
    letters = _LETTERS - max((len(text.get_text()) for text in beside), default=0)
    names = [_wrapped(name, max(letters, 18)) for name in names]
    gap = 0.22 + _LINE * max(name.count("\n") + 1 for name in names or [""])
    row = gap / (1 - above - below)
    look: dict[str, Any] = {"va": "bottom", "zorder": 2.5, "in_layout": False}
    look["bbox"] = {"fc": "white", "lw": 0, "pad": 0.5}
    for number, name in enumerate(names):
        y = number - above - 0.07 / row
        axes.text(0, y, name, transform=axes.get_yaxis_transform(), size=9.5, **look)
        if number:
            axes.axhline(number - 1 + below + 0.1 / row, color=style.GRID, lw=0.8, zorder=2.6)
        if number in figures:
            figures[number].set(position=(1, y), ha="right", **look)
    axes.set_ylim(len(names) - 1 + below + 0.12 / row, -above - (gap - 0.1) / row)
    return float(row * len(names))


def _fit_words(axes: Axes) -> float:
    """Wrap its titles and thin out its ticks. Returns the inches that they need."""
    title, label = (
        _wrapped(text, _LETTERS - 8) for text in (axes.get_title("left"), axes.get_xlabel())
    )
    axes.set_title(title, size=10, weight="bold")
    axes.set(xlabel=label, ylabel=_wrapped(axes.get_ylabel(), 24))
    room, locator = 0.36, axes.xaxis.get_major_locator()
    if isinstance(locator, MaxNLocator):
        locator.set_params(nbins=5)
    elif isinstance(locator, FixedLocator) and not axes.images:
        ticks = axes.get_xticklabels()
        crowded = max((len(tick.get_text()) + 1 for tick in ticks), default=0) * len(ticks) > 42
        for tick in ticks:
            tick.set(rotation=40 * crowded, ha="right" if crowded else "center")
        room += 0.8 * crowded
    return room + (_LINE + 0.04) * len(title.splitlines() + label.splitlines())


def _one_legend(figure: Figure) -> Legend | None:
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    if not legends:
        return None
    handles = [handle for legend in legends for handle in legend.legend_handles if handle]
    labels = [text.get_text() for legend in legends for text in legend.get_texts()]
    title = _wrapped(legends[0].get_title().get_text(), _LETTERS)
    for legend in legends:
        legend.remove()
    columns = max(_LETTERS // (max(map(len, labels), default=0) + 6), 1)
    look: dict[str, Any] = {"alignment": "left", "columnspacing": 1, "handletextpad": 0.3}
    return figure.legend(handles, labels, title=title, ncols=columns, loc="lower left", **look)


def _wrapped(text: str, letters: int) -> str:
    return textwrap.fill(" ".join(text.split()), letters)
