"""Coins and would-be income over a game."""

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from timesim.engine.contract import Json
from timesim.language import say
from timesim.play.game import Game
from timesim.ui import style

_MOST_LABELS = 14


def draw_scores(figure: FigureBase, game: Game) -> None:
    history = game.history()
    coins, income = figure.subplots(1, 2)
    _draw(coins, income, game, history)
    coins.set_title(say("Coins in hand"), pad=20)
    income.set_title(say("Income, if it were paid at that moment"), pad=20)
    for axes in (coins, income):
        starts = _round_starts(history)
        shown = list(starts.items())[:: 1 + len(starts) // _MOST_LABELS]
        top = axes.secondary_xaxis("top")
        top.set_xticks([move for _, move in shown], [f" R{r}" for r, _ in shown], ha="left")
        top.spines["top"].set_visible(False)
        top.tick_params(labelsize=8.5, pad=0, colors=style.QUIET)
    style.legend_below(figure, coins)


def draw_course(figure: FigureBase, game: Game) -> list[Axes]:
    coins, income = figure.subplots(2, 1, sharex=True)
    _draw(coins, income, game, game.history())
    coins.set_xlabel("")
    income.set_ylabel(say("Would-be income"))
    return [coins, income]


def _round_starts(history: list[Json]) -> dict[int, int]:
    """By round, the number of moves before it."""
    starts: dict[int, int] = {}
    for move, snapshot in enumerate(history):
        starts.setdefault(snapshot["round"], move)
    return starts


def _draw(coins: Axes, income: Axes, game: Game, history: list[Json]) -> None:
    starts = _round_starts(history)
    # Halfway through a move the hierarchy may be broken, and nobody is ever paid on that.
    settled = history[:1]
    for snapshot in history[1:]:
        settled.append(settled[-1] if snapshot["pending"] else snapshot)
    style.by_move(coins, [snapshot["coins"] for snapshot in history], say("Coins"))
    style.by_move(income, [snapshot["income"] for snapshot in settled], say("Coins per payment"))
    for axes in (coins, income):
        for number in starts.keys() & set(game.rules["income_rounds"]):
            span = starts[number], starts.get(number + 1, len(history) - 1)
            axes.axvspan(*span, color="#f2c53d", alpha=0.16, lw=0, label=say("round with income"))
