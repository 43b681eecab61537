"""Figures of many games of Khronos."""

from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from timesim.games.khronos.terms import ERAS, column_name
from timesim.games.khronos.text.words import ERA
from timesim.lab.studies.results import Results
from timesim.language import say
from timesim.ui import style
from timesim.ui.studies import figures, marks

_HEAT = LinearSegmentedColormap.from_list("heat", ["#fffdf6", "#f2c53d", "#d55e00", "#5c1a10"])
_SIGNS = {"f": ("d", "#3f7a48"), "m": ("^", "#55504a"), "~": ("o", "#3f8fc4"), "h": ("s", "white")}


def _sites(results: Results) -> style.Picture:
    grid = np.array([list(row) for row in results._match.engine.rules.map.split()])
    height, width = grid.shape
    rates = results.details("sites").xs("winner_build_rate", level="metric")["estimate"]
    heat = rates.to_numpy().reshape(-1, height, width)
    names = {"f": say("forest"), "m": say("mountain"), "~": say("river"), "h": say("hamlet")}
    inches = 1.4 + 4.2 * min(height / width, 1.4)
    with marks.sheet(results, inches, say("Where do winners build?")) as figure:
        panels = figure.subplots(1, len(heat))
        for axes, era, title in zip(panels, heat, (say("Might"), say("Faith")), strict=True):
            image = axes.imshow(era, cmap=_HEAT, vmin=0, vmax=max(heat.max(), 0.01))
            for sign, (marker, colour) in _SIGNS.items():
                y, x = np.nonzero(grid == sign)
                look: dict[str, Any] = {"marker": marker, "mfc": colour, "mew": 0.6}
                look["mec"] = style.INK if sign == "h" else "white"
                axes.plot(x, y, ls="", ms=110 / max(width, height, 14), label=names[sign], **look)
            axes.set_title(title)
            axes.set_xticks(range(width), [column_name(x) for x in range(width)])
            axes.set_yticks(range(height), [str(y + 1) for y in range(height)])
            axes.tick_params(length=0, labelsize=7 if max(width, height) <= 22 else 5)
            axes.spines[:].set_visible(True)
        bar = figure.colorbar(image, ax=panels, shrink=0.7, pad=0.02)
        marks.scale(bar.ax.yaxis, "build_rate")
        bar.set_label(say("Games in which a winner built here"))
        panels[0].legend(loc="upper left", bbox_to_anchor=(0, -0.06), ncols=4, handletextpad=0)
    return figure


def _income(results: Results) -> style.Picture:
    question = say("Which era pays?")
    return figures.by_prefix(
        results,
        "income_",
        question,
        say("Coins per player and game"),
        lambda era: str(ERA[ERAS.index(era)]),
    )


FIGURES = {"income": _income, "sites": _sites}
