"""Figures of one game. What they hold comes from that game's painter."""

import textwrap
from collections.abc import Callable, Mapping
from typing import Protocol

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from timesim.engine.contract import Json
from timesim.errors import InputError, shown, suggest
from timesim.language import say, say_number, translated
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import style

WIDTH = 12.0  # inches
_A4 = (11.69, 8.27)
_TITLE, _TEXT = 0.4, 1.0  # inches for a title, and for four lines of text


class Painter(Protocol):
    @property
    def CHARTS(self) -> Mapping[str, tuple[str, float, Callable[[FigureBase, Game], None]]]:
        """By kind: the `sayable` question that a figure answers, its height, and its drawing."""

    def aspect(self, view: Json) -> float:
        """A position's height over its width."""

    def draw_position(self, figure: FigureBase, view: Json, against: Json | None = None) -> None:
        """What the view has and `against` has not is marked."""

    def draw_course(self, figure: FigureBase, game: Game) -> list[Axes]:
        """The game's course in brief, for a narrow place beside its position."""


def painter(game: Game) -> Painter:
    load = session(game).engine.variant.game.painter
    assert load
    return load()


def draw(game: Game, kind: str) -> style.Picture:
    whole_pages = {"position": position, "worksheet": worksheet}
    charts = painter(game).CHARTS
    if not isinstance(kind, str) or kind not in (*whole_pages, *charts):
        hint = suggest(kind, [*whole_pages, *charts])
        raise InputError(f"kind: {shown(kind)} is not known. {hint}")
    if kind in whole_pages:
        return whole_pages[kind](game)
    question, height, draw_chart = charts[kind]
    title = ": ".join(filter(None, [session(game).heading, translated(question)]))
    with style.picture(WIDTH, height, title) as figure:
        draw_chart(figure, game)
    return figure


def narration(game: Game) -> str:
    """The present position's caption, or else what the last move did."""
    history = session(game).history
    told = translated(game.caption, "content") or " ".join(map(str, history.now.account))
    return f"{history.cursor}. {told}" if history.cursor else told


def _title(game: Game) -> str:
    moves, name = session(game).history.cursor, session(game).engine.title
    if not moves:
        return session(game).heading or say("How does {game} stand at the start?", game=name)
    return session(game).heading or say_number(
        "How does {game} stand after {n} move?",
        "How does {game} stand after {n} moves?",
        moves,
        game=name,
    )


def _rows(figure: FigureBase, *heights: float) -> list[FigureBase]:
    return list(figure.subfigures(len(heights), 1, height_ratios=heights, squeeze=False)[:, 0])


def _write(figure: FigureBase, text: str, size: float) -> None:
    lines = textwrap.fill(text, int(1400 / size), max_lines=4, placeholder=" …")
    figure.text(0.008, 0.95, lines, va="top", size=size, linespacing=1.3)


def position(game: Game, aspect: float | None = None, below: str | None = None) -> style.Picture:
    view = session(game).history.now.view()
    height = WIDTH * (aspect or painter(game).aspect(view))
    if below is None:
        with style.picture(WIDTH, height + _TITLE, _title(game)) as figure:
            painter(game).draw_position(figure, view)
        return figure
    with style.picture(
        WIDTH, height + _TITLE + _TEXT, session(game).heading or session(game).engine.title
    ) as figure:
        top, bottom = _rows(figure, height, _TEXT)
        painter(game).draw_position(top, view)
        _write(bottom, below, 12)
    return figure


def worksheet(game: Game) -> style.Picture:
    """A page in the shape of A4, with a task, the position, and lines for an answer."""
    view, puzzle = session(game).history.now.view(), session(game).history.start.puzzle
    task = translated(puzzle.task if puzzle else game.caption, "content")
    width, height = _A4
    board = width * painter(game).aspect(view)
    if board > height - 3.4:
        height = width * width / height  # upright
    lines = height - board - _TITLE - _TEXT - 0.6
    with style.picture(width, height, _title(game)) as figure:
        figure.get_layout_engine().set(rect=(0.025, 0.025, 0.95, 0.95))  # type: ignore[union-attr, call-arg]
        figure.suptitle("")
        head, middle, foot = _rows(figure, _TEXT + _TITLE, board, lines)
        title, rest = _rows(head, _TITLE, _TEXT)
        title.text(
            0.008,
            0.5,
            style.wrapped(_title(game), width * 0.6),
            size=15,
            weight="bold",
            va="center",
        )
        title.text(0.99, 0.5, say("Name:") + " " + "_" * 26, ha="right", va="center", size=11)
        _write(rest, task or say("What would you play here, and what will happen?"), 13)
        painter(game).draw_position(middle, view)
        _answer_lines(foot, int(lines / 0.42))
    return figure


def _answer_lines(figure: FigureBase, lines: int) -> None:
    axes = figure.subplots()
    axes.set_axis_off()
    axes.set(xlim=(0, 1), ylim=(lines + 0.1, 0))
    axes.hlines(range(1, lines + 1), 0, 1, style.QUIET, lw=0.5)
    prompts = [say("My move:"), say("What I expect:"), say("What really happened:")]
    for line, text in zip((1, 2, max(3, lines // 2 + 2)), prompts, strict=True):
        axes.text(0, line - 0.15, text, size=11)
