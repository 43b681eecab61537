"""A panel of dots against a second axis, in which those that stand out are named."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from timesim.lab.outline import Panel
from timesim.ui import style
from timesim.ui.studies import marks

_NAMED = 6  # at least, of those furthest from the line


def draw(axes: Axes, panel: Panel) -> None:
    assert panel.across
    (title, given, line, legend), dots = panel.across, panel.dots
    places, figures = np.array(given, float), np.array([dot.figure for dot in dots], float)
    off = figures[:, 0] - line[0] - line[1] * places
    faults = np.array([dot.level in ("broken", "warning") for dot in dots])
    named = faults | (np.abs(off).argsort().argsort() >= len(dots) - _NAMED)
    ends, step = np.array([places.min(), places.max()]), max(np.ptp(places) / 12, 1)
    for place in np.unique(places):  # side by side, so that no interval hides another
        (i,) = (np.array(given) == place).nonzero()
        rank = figures[i, 0].argsort().argsort() - (len(i) - 1) / 2
        places[i] += rank * step * min(0.09, 0.6 / len(i))
    axes.plot(ends, line[0] + line[1] * ends, c=style.QUIET, lw=1, ls=(0, (4, 3)), label=legend)
    for dot, place, is_named, is_fault in zip(dots, places, named, faults, strict=True):
        colour = marks.LEVELS[dot.level] if dot.level and is_fault else marks.PLAIN["color"]
        look = {"color": colour if is_named else "#8fb0b8", "zorder": 3 + is_named}
        marks.curve(axes, [place], [dot.figure], **look, marker="D" if is_fault else "o")
    axes.margins(0.07, 0.08)
    height, taken = np.ptp(axes.get_ylim()) / 22, list[tuple[float, float]]()
    for i in sorted(named.nonzero()[0], key=lambda i: -abs(off[i])):
        x, y, left = places[i], figures[i, 0], places[i] > ends[0] + 0.8 * np.ptp(ends)
        while any(abs(x - u) < np.ptp(ends) / 6 and abs(y - v) < height for u, v in taken):
            y += np.copysign(height / 4, off[i])
        taken.append((x, y))
        axes.annotate(
            marks.short(dots[i].name, 24),
            (x, y),
            (-8 if left else 8, 0),
            textcoords="offset points",
            ha="right" if left else "left",
            va="center",
            size=9.5,
            weight="bold" if faults[i] else "normal",
            bbox={"fc": "white", "lw": 0, "pad": 1, "alpha": 0.8},
            zorder=5,
        )
    axes.set(xlabel=title, ylabel=marks.wrapped(panel.axis, 44))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    marks.scale(axes.yaxis, "")
    axes.legend(loc="upper left", fontsize=9)
