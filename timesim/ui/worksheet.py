"""A page to print: a task, the position, the tables that it needs, and lines for an answer."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from matplotlib.figure import FigureBase

from timesim.errors import InputError
from timesim.language import say, say_number, translated
from timesim.play.game import Game
from timesim.play.session import session
from timesim.ui import style
from timesim.ui.lettering import line_height, lines_of

_WIDTH, _MARGIN = 11.69, 0.3  # inches
#: A4 across and upright. A page that needs more grows longer, and prints smaller.
_HEIGHTS, _LONGEST = (8.27, 16.53), 40.0
_ROOM = _WIDTH - 2 * _MARGIN
_RULING, _FEWEST_RULED = 0.42, 4


class Block(NamedTuple):
    """A strip across the page, so many inches high."""

    height: float
    draw: Callable[[FigureBase], None]


def picture_block(aspect: float, draw: Callable[[FigureBase], None]) -> Block:
    """For a drawing whose height is so much of its width."""
    return Block(aspect * _ROOM, draw)


def text_block(text: str, size: float = 11, room: float = _ROOM, **look: Any) -> Block:
    """All of the text, with its line breaks."""
    lines = lines_of(text, size, room - 0.2)

    def draw(figure: FigureBase) -> None:
        written = "\n".join(lines)
        figure.text(
            0.008, 1, written, va="top", size=size, linespacing=1.3, in_layout=False, **look
        )

    return Block(len(lines) * line_height(size) + 0.1, draw)


def table_block(rows: Sequence[Sequence[object]]) -> Block:
    """Each row begins with its heading."""

    def draw(figure: FigureBase) -> None:
        axes, columns = figure.subplots(), len(rows[0]) - 1
        axes.set(xlim=(0, _ROOM), ylim=(len(rows), 0))
        axes.set_axis_off()
        left, step = 1.6, min((_ROOM - 1.6) / columns, 1.1)
        axes.hlines(range(1, len(rows)), 0, left + columns * step, style.QUIET, lw=0.5)
        for y, (heading, *cells) in enumerate(rows):
            look = {"va": "center", "size": min(10, 30 * step), "in_layout": False}
            axes.text(0.05, y + 0.5, str(heading), {**look, "size": 10}, weight="bold")
            for x, cell in enumerate(cells):
                axes.text(left + (x + 0.5) * step, y + 0.5, str(cell), look, ha="center")

    return Block(0.26 * len(rows) + 0.1, draw)


def page(game: Game, title: str, position: Sequence[Block]) -> style.Picture:
    """The worksheet around the blocks of a position. Nothing of the task is ever left out."""
    puzzle = session(game).history.start.puzzle
    task = translated(puzzle.task if puzzle else game.caption, "content")
    asked = [text_block(task or say("What would you play here, and what will happen?"), 13)]
    if puzzle:
        limit = say_number("You have {n} move.", "You have {n} moves.", puzzle.move_limit)
        asked.append(text_block(limit, 13, weight="bold"))
    blocks = [_heading(title), *asked, *position]
    filled = sum(block.height for block in blocks) + 2 * _MARGIN
    needed = filled + _FEWEST_RULED * _RULING
    if needed > _LONGEST:
        raise InputError(say("The task is too long for a worksheet. Shorten it."))
    height = next((each for each in _HEIGHTS if each >= needed), needed)
    blocks.append(_answer_lines(height - filled, several=bool(puzzle and puzzle.move_limit > 1)))
    with style.picture(_WIDTH, height, "") as figure:
        # The outer rows and columns are the margins.
        heights = [_MARGIN, *(block.height for block in blocks), _MARGIN]
        grid = figure.add_gridspec(
            len(heights), 3, height_ratios=heights, width_ratios=[_MARGIN, _ROOM, _MARGIN]
        )
        for row, block in enumerate(blocks, 1):
            block.draw(figure.add_subfigure(grid[row, 1]))
    return figure


def _heading(title: str) -> Block:
    written = text_block(title, 15, room=0.65 * _ROOM, weight="bold")

    def draw(figure: FigureBase) -> None:
        written.draw(figure)
        figure.text(0.99, 0.9, say("Name:") + " " + "_" * 26, ha="right", va="top", size=11)

    return Block(written.height + 0.05, draw)


def _answer_lines(height: float, several: bool) -> Block:
    lines = int(height / _RULING + 1e-6)
    prompts = [say("My moves:") if several else say("My move:"), say("What I expect:")]
    prompts.append(say("What really happened:"))

    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        axes.set_axis_off()
        axes.set(xlim=(0, 1), ylim=(lines + 0.1, 0))
        axes.hlines(range(1, lines + 1), 0, 1, style.QUIET, lw=0.5)
        for part, text in enumerate(prompts):
            axes.text(0, part * lines // len(prompts) + 0.85, text, size=11)

    return Block(height, draw)
