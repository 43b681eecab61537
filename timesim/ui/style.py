"""The one style that all figures share."""

import io
import textwrap
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import FancyBboxPatch, Patch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from timesim.engine.contract import Json
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import verdict
from timesim.ui import assets, fonts

INK, QUIET, GRID = "#26221d", "#6b645a", "#e6e1d8"
#: The frame around whatever differs between two positions.
DIFFERENT = {"fc": "none", "ec": "#e6007e", "lw": 2.2}

_SETTINGS: Any = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # a user's "$" stays a dollar sign
    "text.usetex": False,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.edgecolor": QUIET,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": QUIET,
    "ytick.color": QUIET,
    "legend.frameon": False,
}
_CODES = {
    "moveTo": Path.MOVETO,
    "lineTo": Path.LINETO,
    "qCurveTo": Path.CURVE3,
    "curveTo": Path.CURVE4,
}


class Picture(Figure):
    """A figure that shows once as a cell's last line, without pyplot and its open windows."""

    def draw(self, renderer: Any) -> None:
        with fonts.fallbacks(self):
            super().draw(renderer)

    def savefig(self, *args: Any, **options: Any) -> None:
        with fonts.fallbacks(self):
            super().savefig(*args, **options)

    def png(self) -> bytes:
        """The content of a PNG file."""
        return image(self, "png")

    def _repr_png_(self) -> bytes:
        return self.png()


def image(figure: Figure, kind: str, dpi: int | None = None) -> bytes:
    """A figure as the content of a "png", "svg" or "pdf" file."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi or "figure")
    return buffer.getvalue()


@contextmanager
def picture(width: float, height: float, title: str) -> Iterator[Picture]:
    """A new figure, in inches. Draw on it inside the block, where the style holds."""
    with matplotlib.rc_context(_SETTINGS):
        figure = Picture(figsize=(width, height), dpi=100, layout="constrained", facecolor="white")
        figure.suptitle(wrapped(title, width), x=0.008, ha="left")
        yield figure


def wrapped(text: str, inches: float) -> str:
    """A title on at most three lines. Chinese letters and emoji count twice."""
    wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
    width = inches * 8.5 * (len(text) + 1) / (len(text) + 1 + wide)
    return textwrap.fill(text, int(width), max_lines=3, placeholder=" …")


@cache
def shape(outline: str) -> Path:
    """SVG path data in a box of 100, as a path in a box of 1."""
    pen = RecordingPen()
    parse_path(outline, pen)
    vertices: list[tuple[float, float]] = []
    codes = []
    for command, points in pen.value:
        if command == "closePath":
            vertices.append(vertices[-1])
            codes.append(Path.CLOSEPOLY)
        elif command in _CODES:
            vertices += points
            codes += [_CODES[command]] * len(points)
    return Path(np.array(vertices) / 100, codes)


def placed(outline: str, x: float, y: float, size: float) -> Path:
    """A shape with its box's top left corner at a point, on axes whose y runs downward."""
    return shape(outline).transformed(Affine2D().scale(size).translate(x, y))


def box(x: float, y: float, width: float, height: float, radius: float, **look: Any) -> Patch:
    """A rectangle with round corners."""
    radius = min(radius, width / 2, height / 2)
    corner, inner = (x + radius, y + radius), (width - 2 * radius, height - 2 * radius)
    return FancyBboxPatch(corner, *inner, f"round,pad={radius}", **{"lw": 0, **look})


def legend_below(figure: FigureBase, axes: Axes) -> None:
    """The axes' labels, each once, in a row under the figure."""
    handles = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=len(handles))


def status(view: Json) -> str:
    """Who has won, or who decides next."""
    if view["over"]:
        return verdict(view["winners"])
    return say("{who} to play", who=view["pending"].get("player", view["turn"]))


def colour(seat: int) -> str:
    """The player's colour, as on the boards."""
    return str(assets.art("shell/players.json")[seat]["colour"])


def emblem(seat: int) -> str:
    """The player's shape, as SVG path data."""
    return str(assets.art("shell/players.json")[seat]["shape"])


def of_seat(seat: int, **changes: Any) -> dict[str, Any]:
    """Keywords for a player's line or points."""
    marker = shape(emblem(seat)).transformed(Affine2D().translate(-0.5, -0.5).scale(1, -1))
    return {
        "color": colour(seat),
        "marker": marker,
        "markersize": 8,
        "markeredgecolor": "white",
        "markeredgewidth": 0.6,
        "label": player_name(seat),
        **changes,
    }


def by_move(axes: Axes, values: list[list[int]], label: str) -> None:
    """One stepped line per player, from [move][player] values, marked where it changes."""
    table = np.array(values)
    for seat, line in enumerate(table.T):
        marked = [0, *(np.flatnonzero(np.diff(line)) + 1).tolist(), len(line) - 1]
        # Thinner lines lie on top, so that equal values hide nobody.
        width = 1.2 + 0.7 * (table.shape[1] - 1 - seat)
        axes.plot(line, drawstyle="steps-post", markevery=marked, lw=width, **of_seat(seat))
    low, high = min(table.min(), 0), max(table.max(), 1)
    margin = 0.07 * (high - low)
    axes.set(xlabel=say("Moves played"), ylabel=label, ylim=(low - margin, high + margin))
    axes.set_xlim(-0.03 * max(len(table) - 1, 1), 1.03 * max(len(table) - 1, 1))
    axes.grid(axis="y")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
