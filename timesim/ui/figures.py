"""Figures of one game. What they hold comes from that game's painter."""

from collections.abc import Callable, Mapping
from typing import Protocol

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.text import Text

from timesim.engine.contract import Json
from timesim.errors import choose
from timesim.language import say, say_number, translated
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import frames, style, worksheet
from timesim.ui.lettering import line_height, lines_of

WIDTH = 12.0  # inches
_TITLE, _TEXT = 0.4, 1.0  # inches for a title, and for four lines of text
_LONGEST_NAME = 12  # characters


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


def name_players(figure: FigureBase, names: Mapping[str, str]) -> None:
    """Write the players' names in place of "p1" and "p2". A long name is cut, to fit there."""
    short = {
        seat: n if len(n) <= _LONGEST_NAME else f"{n[: _LONGEST_NAME - 1]}…"
        for seat, n in names.items()
    }
    for text in figure.findobj(Text) if names else ():
        text.set_text(frames.with_names(text.get_text(), short))


def draw(game: Game, kind: str) -> style.Picture:
    whole_pages = {"position": position, "worksheet": task_page}
    charts = painter(game).CHARTS
    choose("kind", kind, [*whole_pages, *charts])
    if kind in whole_pages:
        return whole_pages[kind](game)
    question, height, draw_chart = charts[kind]
    title = ": ".join(filter(None, [session(game).heading, translated(question)]))
    with style.picture(WIDTH, height, title) as figure:
        draw_chart(figure, game)
        name_players(figure, game.names)
    return figure


def narration(game: Game) -> str:
    """The present position's caption, or else what the last move did."""
    history = session(game).history
    told = translated(game.caption, "content") or frames.with_names(
        " ".join(map(str, history.now.account)), game.names
    )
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


def _write(figure: FigureBase, text: str) -> None:
    """In the largest type in which it fits. If none does, an ellipsis says that there is more."""
    for size in (12, 10, 8):
        lines, most = lines_of(text, size, WIDTH - 0.3), int(_TEXT / line_height(size))
        if len(lines) <= most:
            break
    else:
        lines[most - 1 :] = ["…"]
    figure.text(0.008, 0.97, "\n".join(lines), va="top", size=size, linespacing=1.3)


def position(game: Game, aspect: float | None = None, below: str | None = None) -> style.Picture:
    view = session(game).history.now.view()
    height = WIDTH * (aspect or painter(game).aspect(view))
    if below is None:
        with style.picture(WIDTH, height + _TITLE, _title(game)) as figure:
            painter(game).draw_position(figure, view)
            name_players(figure, game.names)
        return figure
    with style.picture(
        WIDTH, height + _TITLE + _TEXT, session(game).heading or session(game).engine.title
    ) as figure:
        top, bottom = figure.subfigures(2, 1, height_ratios=[height, _TEXT], squeeze=False)[:, 0]
        painter(game).draw_position(top, view)
        name_players(top, game.names)
        _write(bottom, below)
    return figure


def task_page(game: Game) -> style.Picture:
    """The worksheet. A painter may have `aids(view)`: the blocks that a board shows beside it."""
    view, own = session(game).history.now.view(), painter(game)
    board = worksheet.picture_block(own.aspect(view), lambda strip: own.draw_position(strip, view))
    aids = own.aids(view) if hasattr(own, "aids") else []
    page = worksheet.page(game, _title(game), [board, *aids])
    name_players(page, game.names)
    return page
