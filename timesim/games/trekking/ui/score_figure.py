"""The score over a game, and the treks on a time axis."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from timesim.engine.contract import Json
from timesim.games.trekking.text import words
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import cards
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import style

#: By source of points, its fill and hatching. The last two are drawn only where they pay.
_LOOKS = (
    *(("#e69f00", ""), ("#cc79a7", "xxx"), ("#56b4e9", "///"), ("#009e73", "...")),
    *(("#d55e00", "|||"), ("#8c8c8c", "---")),
)
_USUAL_SOURCES = 4


def draw_scores(figure: FigureBase, game: Game) -> None:
    views = [moment.view() for moment in session(game).history.past]
    views += views[-1:]  # so that the last step has a width
    moves = np.arange(len(views))
    looks = {
        source: look
        for number, (source, look) in enumerate(zip(views[0]["bySource"], _LOOKS, strict=True))
        if number < _USUAL_SOURCES or any(any(view["bySource"][source]) for view in views)
    }
    for seat, axes in enumerate(figure.subplots(1, game.players, sharey=True)):
        above, below = np.zeros(len(views)), np.zeros(len(views))
        for source, (fill, hatch) in looks.items():
            points = np.array([view["bySource"][source][seat] for view in views])
            base = np.where(points >= 0, above, below)
            look = {"facecolor": fill, "hatch": hatch, "edgecolor": "#ffffff80", "lw": 0}
            axes.fill_between(
                moves, base, base + points, step="post", label=views[0]["names"][source], **look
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
    for number, (seat, trek) in enumerate(treks):
        rows.append(number + 0.6 * seat)
        _draw_trek(axes, rows[-1], seat, trek)
        length, points = cards(len(trek["cards"])), words.points(trek["points"])
        who = player_name(seat)
        labels.append(f"{game.names.get(who, who)}: {length}, {points}")
    axes.set_yticks(rows, labels, size=min(10, 260 / max(len(rows), 1)))
    axes.set_ylim(max(rows, default=0) + 0.8, -0.8)
    axes.set_ylabel(say("Treks, oldest first") if treks else say("No trek yet"))
    axes.tick_params(axis="y", length=0, labelcolor=style.INK)
    axes.spines["left"].set_visible(False)
    _time_axis(axes, view["axis"])
    keys = [Line2D([], [], **style.of_seat(seat)) for seat in range(game.players)]
    ancestor = Line2D(
        [], [], ls="", marker="o", ms=4, mfc="white", mec=style.INK, label=say("ancestor")
    )
    figure.legend(handles=[*keys, ancestor], loc="outside lower center", ncols=len(keys) + 1)


def _draw_trek(axes: Axes, row: float, seat: int, trek: Json) -> None:
    places = [card["place"] for card in trek["cards"] if card["place"] is not None]
    axes.plot(places, [row] * len(places), lw=2, **style.of_seat(seat, markersize=10))
    # An ancestor has no year, so it is drawn above the card that it follows.
    place, stacked = places[0] if places else 0, 0
    for card in trek["cards"]:
        place, stacked = (place, stacked + 1) if card["place"] is None else (card["place"], 0)
        if stacked:
            lifted = offset_copy(
                axes.transData, axes.get_figure(root=True), 5 * stacked - 5, 8, "points"
            )
            axes.plot(place, row, "o", ms=4, mfc="white", mec=style.INK, transform=lifted)


def _time_axis(axes: Axes, ticks: list[Json]) -> None:
    axes.set_xticks([tick["place"] for tick in ticks], [tick["label"] for tick in ticks])
    axes.set(xlim=(-0.02, 1.02), xlabel=say("Year (later years are stretched)"))
    axes.grid(axis="x")
