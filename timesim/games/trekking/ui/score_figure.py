"""The score over a game, and the treks on a time axis."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from timesim.engine.batch import Array
from timesim.engine.contract import Json
from timesim.games.trekking.text import words
from timesim.language import say, translated
from timesim.language.english import player_name
from timesim.language.phrases import cards
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import style

_LOOKS = (("#e69f00", ""), ("#cc79a7", "xxx"), ("#56b4e9", "///"), ("#009e73", "..."))


def draw_scores(figure: FigureBase, game: Game) -> None:
    views = [moment.view() for moment in session(game).history.past]
    views += views[-1:]  # so that the last step has a width
    moves = np.arange(len(views))
    for seat, axes in enumerate(figure.subplots(1, game.players, sharey=True)):
        above, below = np.zeros(len(views)), np.zeros(len(views))
        for source, (fill, hatch) in zip(views[0]["bySource"], _LOOKS, strict=True):
            points = np.array([view["bySource"][source][seat] for view in views])
            base = np.where(points >= 0, above, below)
            look = {"facecolor": fill, "hatch": hatch, "edgecolor": "#ffffff80", "lw": 0}
            axes.fill_between(
                moves, base, base + points, step="post", label=translated(source), **look
            )
            above, below = above + points.clip(min=0), below + points.clip(max=0)
        axes.step(moves, above + below, where="post", color=style.INK, lw=1.4, label=say("score"))
        for move, (before, now) in enumerate(pairwise(views), 1):
            if now["day"] != before["day"]:
                axes.axvline(move, color=style.QUIET, lw=0.8, ls=":", label=say("a new day"))
        score = words.points(views[-1]["score"][seat])
        axes.set_title(f"{player_name(seat)}: {score}", color=style.colour(seat), weight="bold")
        axes.set(
            xlabel=say("Moves played"), ylabel="" if seat else say("Points"), xlim=(0, moves[-1])
        )
        axes.grid(axis="y")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(6, integer=True))
    style.legend_below(figure, axes)


def draw_course(figure: FigureBase, game: Game) -> list[Axes]:
    axes = figure.subplots()
    style.by_move(axes, [snapshot["score"] for snapshot in game.history()], say("Points"))
    axes.legend()
    return [axes]


def draw_treks(figure: FigureBase, game: Game) -> None:
    view, axes = session(game).engine.view(session(game).state), figure.subplots()
    treks = [(seat, trek) for seat, own in enumerate(view["journeys"]) for trek in own]
    labels, rows = [], []
    years = [card["year"] for _, t in treks for card in t["cards"] if card["year"] is not None]
    first, last = min(years, default=0), max(years, default=2000)
    for number, (seat, trek) in enumerate(treks):
        rows.append(number + 0.6 * seat)
        _draw_trek(axes, rows[-1], seat, trek, first)
        length, points = cards(len(trek["cards"])), words.points(trek["points"])
        labels.append(f"{player_name(seat)}: {length}, {points}")
    axes.set_yticks(rows, labels, size=min(10, 260 / max(len(rows), 1)))
    axes.set_ylim(max(rows, default=0) + 0.8, -0.8)
    axes.set_ylabel(say("Treks, oldest first") if treks else say("No trek yet"))
    axes.tick_params(axis="y", length=0, labelcolor=style.INK)
    axes.spines["left"].set_visible(False)
    _time_axis(axes, first, last)
    keys = [Line2D([], [], **style.of_seat(seat)) for seat in range(game.players)]
    ancestor = Line2D(
        [], [], ls="", marker="o", ms=4, mfc="white", mec=style.INK, label=say("ancestor")
    )
    figure.legend(handles=[*keys, ancestor], loc="outside lower center", ncols=len(keys) + 1)


def _draw_trek(axes: Axes, row: float, seat: int, trek: Json, first: int) -> None:
    years = [card["year"] for card in trek["cards"] if card["year"] is not None]
    axes.plot(years, [row] * len(years), lw=2, **style.of_seat(seat, markersize=10))
    # An ancestor has no year, so it is drawn above the card that it follows.
    year, stacked = years[0] if years else first, 0
    for card in trek["cards"]:
        year, stacked = (year, stacked + 1) if card["year"] is None else (card["year"], 0)
        if stacked:
            lifted = offset_copy(
                axes.transData, axes.get_figure(root=True), 5 * stacked - 5, 8, "points"
            )
            axes.plot(year, row, "o", ms=4, mfc="white", mec=style.INK, transform=lifted)


def _time_axis(axes: Axes, first: int, last: int) -> None:
    """Most events are recent, so the scale follows the square root of how long ago they were."""
    span = max(last - first, 10)
    now = last + 0.02 * span

    def forward(year: Array) -> Array:
        place: Array = -np.sign(now - year) * np.sqrt(np.abs(now - year))
        return place

    def backward(place: Array) -> Array:
        year: Array = now + place * np.abs(place)
        return year

    limits = np.array([first - 0.05 * span, last + 0.008 * span])
    axes.set_xscale("function", functions=(forward, backward))
    ticks = set()
    left, right = forward(limits)
    for start, end in pairwise(backward(np.linspace(left, right, 10))):
        unit = max(int(10 ** np.floor(np.log10(end - start))), 1)
        ticks.add(round((start + end) / 2 / unit) * unit or 1)
    axes.set_xticks(sorted(ticks), [words.year(year) for year in sorted(ticks)])
    axes.set(xlim=tuple(limits), xlabel=say("Year (later years are stretched)"))
    axes.grid(axis="x")
