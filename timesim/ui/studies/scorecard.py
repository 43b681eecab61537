"""An audit at a glance: a row for each check, with its answer and a gauge."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from timesim.engine.contract import Engine
from timesim.lab import sections
from timesim.lab.audit.findings import BROKEN, WARNING, Finding
from timesim.lab.checks.base import Check
from timesim.lab.outline import Level, spaced
from timesim.lab.run.measuring import vocabulary
from timesim.lab.stats.intervals import Interval
from timesim.language import say
from timesim.language.phrases import sentence
from timesim.ui import style
from timesim.ui.studies import marks, phone

if TYPE_CHECKING:
    from timesim.lab.studies.base import Study

_SIGNS: dict[Level, str] = {"broken": "✕", "warning": "!", "fine": "✓", "unknown": "?"}
_ZONES: dict[Level, str] = {"fine": "#d3e8de", "warning": "#fbeab2", "broken": "#f3cbc6"}
# In inches.
_HEAD, _TEXT, _ZONE, _BAR = 0.26, 0.58, 1.08, 0.13
_INSET = 0.08  # of a zone: a dot keeps so far from its borders


def draw(study: Study, checks: list[Check], before: Sequence[Check] = ()) -> style.Picture:
    """With `before`, each gauge also shows where the check stood before a change."""
    # On a phone each gauge lies under its words.
    width, tall, left = (phone.WIDTH, 1.3, _TEXT) if phone.is_on() else (marks.WIDTH, 0.56, 6.55)
    height = _HEAD + tall * len(checks)
    earlier = {c.name: c.answer for c in before if c.findings}
    legend = say("Hollow: before the change. Filled: after it.") if before else ""
    engine = checks[0].engine
    title = say("{game} for {n} players, at a glance", game=engine.title, n=engine.players)
    with marks.sheet(study, height + 0.45, title, spaced(_changes(engine), legend)) as figure:
        axes = figure.subplots()
        axes.set(xlim=(0, width - 0.1), ylim=(height, 0))
        axes.set_axis_off()
        names = say("fine"), say("worth a look"), say("broken")
        for zone, (level, name) in enumerate(zip(_ZONES, names, strict=True)):
            look: dict[str, Any] = {
                "ha": "center",
                "va": "center",
                "size": 9,
                "color": marks.LEVELS[level],
            }
            axes.text(left + (zone + 0.5) * _ZONE, _HEAD / 2, name, weight="bold", **look)
        for row, check in enumerate(checks):
            top = _HEAD + row * tall
            axes.axhline(top, color=style.GRID, lw=0.8)
            _words(axes, top + 0.28, check)
            if check.findings:
                _gauge(axes, left, top + tall - 0.17, check.answer, earlier.get(check.name))
    return figure


def _changes(engine: Engine[Any]) -> str:
    """The first of the rules that are not as printed."""
    changed = [vocabulary(engine).setting(path, new) for path, _, new in sections.unusual(engine)]
    listed = marks.short("; ".join(changed), 120)
    return say("Not as printed: {rules}.", rules=listed) if changed else ""


def _words(axes: Axes, middle: float, check: Check) -> None:
    level = check.answer.level if check.findings else "unknown"
    answer = f"{sentence(check.answer.claim)}." if check.findings else check.why_not()
    axes.plot(0.26, middle, "o", markersize=21, color=marks.LEVELS[level])
    sign = _SIGNS[level] if check.findings else "–"
    axes.text(
        0.26, middle + 0.01, sign, color="white", weight="bold", size=12, ha="center", va="center"
    )
    if phone.is_on():
        heading = textwrap.fill(check.heading, 50, max_lines=1, placeholder=" …")
        axes.text(_TEXT, middle - 0.2, heading, va="top", size=8.5, color=style.QUIET)
        text = textwrap.fill(answer, 44, max_lines=3, placeholder=" …")
        axes.text(_TEXT, middle - 0.02, text, va="top", size=9.5, in_layout=False)
        return
    lines = textwrap.wrap(answer, 74 if len(answer) <= 74 else 90, max_lines=2, placeholder=" …")
    long = len(lines) > 1
    axes.text(
        _TEXT, middle - 0.13 - 0.05 * long, check.heading, va="center", size=9, color=style.QUIET
    )
    size = 10.5 if len(answer) <= 74 else 8.8
    look: dict[str, Any] = {"va": "center", "size": size, "linespacing": 1.0, "in_layout": False}
    axes.text(_TEXT, middle + 0.09 + 0.02 * long, "\n".join(lines), **look)


def _gauge(
    axes: Axes, left: float, height: float, finding: Finding, before: Finding | None
) -> None:
    for zone, colour in enumerate(_ZONES.values()):
        corner = left + zone * _ZONE, height - _BAR / 2
        axes.add_patch(Rectangle(corner, _ZONE - 0.02, _BAR, facecolor=colour, lw=0))
    place, colour = _place(finding, left), marks.LEVELS[finding.level]
    if before:
        start = _place(before, left).estimate
        axes.plot(
            start, height, "o", markersize=11, mfc="white", mec=marks.LEVELS[before.level], mew=1.5
        )
    marks.dots(axes, [height], [place], color=colour, markersize=8, zorder=3)
    # The figure stands over its dot, and inside the gauge.
    side = min(int((place.estimate - left) / _ZONE), 2)
    x, align = left + side * 1.5 * _ZONE, ("left", "center", "right")[side]
    text = marks.short(finding.brief, 48)
    axes.text(x, height - 0.21, text, ha=align, va="center", size=9, in_layout=False)


def _place(finding: Finding, left: float) -> Interval:
    """In inches. The dot lies in the zone of its level, even where its figure alone would not."""
    zones = {"fine": (0, WARNING), "warning": (WARNING, BROKEN), "broken": (BROKEN, 3)}
    start, end = zones.get(finding.level, (0, 3))
    estimate, low, high = finding.severity.clipped(_INSET, 3 - _INSET)
    estimate = min(max(estimate, start + _INSET), end - _INSET)
    place = Interval(estimate, min(low, estimate), max(high, estimate))
    return place.scaled(_ZONE, -left / _ZONE)
