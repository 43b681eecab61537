"""A reviewed game's win chances, move by move."""

from typing import TYPE_CHECKING

from timesim.errors import InputError, shown
from timesim.language import say
from timesim.ui import style
from timesim.ui.studies import marks

if TYPE_CHECKING:
    from timesim.lab.review.review import Review


def draw(review: "Review", kind: str | None, marked: list[str]) -> style.Picture:
    """`marked` are the grades of the moves that get a mark."""
    if kind is not None:
        raise InputError(f"kind: a review has one figure only, and none called {shown(kind)}.")
    chances, table = review.chances, review.table
    with marks.sheet(review, 4.2, say("Who was likely to win, move by move?")) as figure:
        axes = figure.subplots()
        for seat, name in enumerate(map(str, chances)):
            faults = table.index[(table.player == name) & table.grade.isin(marked)]
            look = style.of_seat(seat, label=name, markevery=list(faults), markersize=8)
            axes.plot(chances[name], gid="key", **look)
        for remark in review.turning_points:
            marks.rule(axes, remark.number)
            axes.text(remark.number, 1.03, str(remark.number), ha="center", color=style.QUIET)
        axes.set(xlim=(0, len(table)), ylim=(-0.02, 1.02), ylabel=say("Chance to win"))
        axes.set_xlabel(say("Move. Dashed lines are turning points, and marks are mistakes."))
        marks.scale(axes.yaxis, "win_rate")
        marks.legend(figure, axes)
    return figure
