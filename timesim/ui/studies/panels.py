"""A figure of panels with rows of dots, or with a curve."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from timesim.lab.outline import Panel, Picture
from timesim.lab.stats import verdicts
from timesim.language import say
from timesim.ui import style
from timesim.ui.studies import marks, scatter

if TYPE_CHECKING:
    from timesim.lab.studies.base import Study

_SECOND = {"color": "#8d867b", "marker": "D", "markersize": 4.5, "markerfacecolor": "white"}
_BELOW = 0.28  # of a row, for the second kind of bot


def draw(study: Study, picture: Picture) -> style.Picture:
    panels = picture.panels
    heights = [
        4.2 if each.across else 2.6 if each.stages else 0.34 * len(each.dots) + 0.25
        for each in panels
    ]
    height = 0.5 + sum(heights) + sum(0.55 + 0.3 * bool(each.title) for each in panels)
    with marks.sheet(study, height, picture.question) as figure:
        if not panels:
            return figure
        every = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
        for axes, panel in zip(every, panels, strict=True):
            (scatter.draw if panel.across else _curve if panel.stages else _rows)(axes, panel)
            if panel.title:
                marks.heading(axes, panel.title, 80)
        if len({(panel.axis, bool(panel.across)) for panel in panels}) == 1:
            _same_range(list(every))
            for axes in every[:-1]:
                axes.set_xlabel("")
        if len(picture.legend) == 2 and any(dot.second for panel in panels for dot in panel.dots):
            looks = dict(zip(picture.legend, (marks.PLAIN, _SECOND), strict=True))
            keys = [Line2D([], [], ls="", label=name, **look) for name, look in looks.items()]
            figure.legend(handles=keys, loc="upper right", ncols=2, fontsize=9, handletextpad=0)
    return figure


def _rows(axes: Axes, panel: Panel) -> None:
    metric = "rate" if panel.is_rate else ""
    marks.rows(axes, [dot.name for dot in panel.dots], 48)
    place = axes.get_yaxis_transform()
    for row, dot in enumerate(panel.dots):
        is_fault = dot.level in ("broken", "warning")
        colour = marks.LEVELS[dot.level] if dot.level and is_fault else marks.PLAIN["color"]
        marks.dots(axes, [row], [dot.figure], color=colour, zorder=3)
        if dot.second:
            marks.dots(axes, [row + _BELOW], [dot.second], **_SECOND)
        text = verdicts.span(metric, dot.figure, signed=panel.signed and not panel.is_rate)
        weight = "bold" if is_fault else "normal"
        axes.text(1.02, row, text, transform=place, va="center", size=9, weight=weight)
    if panel.mark is not None:
        marks.rule(axes, panel.mark)
    marks.scale(axes.xaxis, metric)
    axes.set_xlabel(panel.axis)


def _curve(axes: Axes, panel: Panel) -> None:
    marks.curve(axes, panel.stages, [dot.figure for dot in panel.dots], zorder=3)
    if second := [dot.second for dot in panel.dots if dot.second]:
        marks.curve(axes, [stage + 0.006 for stage in panel.stages], second, **_SECOND)
    if panel.mark is not None:
        marks.rule(axes, panel.mark, upright=False)
    axes.set(xlim=(0, 1), ylim=(0, 1.03), ylabel=panel.axis, xlabel=say("Part of the game played"))
    marks.scale(axes.xaxis, "rate", 10)
    marks.scale(axes.yaxis, "rate")


def _same_range(every: Sequence[Axes]) -> None:
    ends = [end for axes in every for end in axes.get_xlim()]
    for axes in every:
        axes.set_xlim(min(ends), max(ends))
