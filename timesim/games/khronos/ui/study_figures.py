"""Figures of many games of Khronos."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from timesim.engine.batch import Array
from timesim.games.khronos.terms import BUILDING_ERAS, column_name
from timesim.games.khronos.text.words import ERA
from timesim.lab.stats import advantage, verdicts
from timesim.language import say
from timesim.ui import style
from timesim.ui.studies import marks, match_figures, phone

if TYPE_CHECKING:
    from timesim.lab.studies.results import Results

_EDGE = LinearSegmentedColormap.from_list(
    "edge", ["#2166ac", "#92c5de", "#fffdf6", "#f6b26b", "#c24a00"]
).with_extremes(bad="#dedad2")
_SIGNS = {"f": ("d", "#3f7a48"), "m": ("^", "#55504a"), "~": ("o", "#3f8fc4"), "h": ("s", "white")}
_PALEST = 0.05  # a smaller edge never gets the strongest colour


def _builders(results: Results) -> pd.DataFrame:
    """By era and cell: the `estimate` of its builder's win rate, from so many `games`."""
    table = results.details("sites")
    if "win_rate" in table.index.unique("metric"):
        return pd.DataFrame(table.xs("win_rate", level="metric"))
    # A stored study of an earlier release only tells whether a winner was among the builders.
    built, won = (table.xs(m, level="metric") for m in ("build_rate", "winner_build_rate"))
    rate = won["estimate"] / built["estimate"].where(built["estimate"] > 0)
    return pd.DataFrame({"estimate": rate, "games": (built["estimate"] * built["games"]).round()})


def _answer(builders: pd.DataFrame, edges: advantage.Edges) -> str:
    caution = say(
        "Orange: its builder wins more often than others. Blue: less often. Pale may be luck."
    )
    if not (better := edges.clear & (edges.edge > 0)).any():
        return f"{say('No site clearly helps its builder to win in these games.')}\n{caution}"
    best = int(np.where(better, edges.edge, 0).argmax())
    rate, usual = verdicts.in_hundred([builders["estimate"].iloc[best], edges.usual])
    text = say(
        "Best is {cell} {era:in}: who builds there wins {rate} games in 100, "
        "against {usual} on an average site.",
        cell=builders.index[best][1],
        era=ERA[best * len(BUILDING_ERAS) // len(builders)],
        rate=rate,
        usual=usual,
    )
    return f"{text}\n{caution}"


def _sites(results: Results) -> style.Picture:
    grid = np.array([list(row) for row in results.engine.rules.map.split()])
    height, width = grid.shape
    builders = _builders(results)
    edges = advantage.edges(builders["estimate"].to_numpy(), builders["games"].to_numpy())
    heat, clear = (each.reshape(-1, height, width) for each in (edges.edge, edges.clear))
    reach = max(np.nan_to_num(np.abs(heat)).max(), _PALEST)
    inches, question = 1.4 + 4.2 * min(height / width, 1.4), say("Where do winners build?")
    with marks.sheet(results, inches, question, _answer(builders, edges)) as figure:
        panels = figure.subplots(1, len(heat))
        for axes, era in zip(panels, BUILDING_ERAS, strict=True):
            image = axes.imshow(heat[era], cmap=_EDGE, vmin=-reach, vmax=reach)
            _terrain(axes, grid)
            y, x = np.nonzero(clear[era])
            look: dict[str, Any] = {"marker": "s", "mfc": "none", "mec": style.INK, "mew": 1}
            size = 250 / max(width, height, 14)
            axes.plot(x, y, ls="", ms=size, label=say("more than luck"), **look)
            axes.set_title(str(ERA[era]))
        panels[0].fill([], [], color=_EDGE.get_bad(), label=say("seldom built on"))
        if phone.is_on():
            bar = figure.colorbar(image, ax=panels[-1], location="bottom", pad=0.03)
        else:
            bar = figure.colorbar(image, ax=panels, shrink=0.7, pad=0.02)
        marks.scale(bar.ax.xaxis if phone.is_on() else bar.ax.yaxis, "win_rate", difference=True)
        bar.set_label(say("More wins in 100 than on an average site"))
        handles, labels = panels[0].get_legend_handles_labels()
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (0, -0.06)}
        legend = panels[0].legend(handles, labels, ncols=6, handletextpad=0.4, **place)
        legend.set_in_layout(False)
        panels[0].set_xlabel("\n")  # which keeps the room for the legend
    return figure


def _terrain(axes: Axes, grid: Array) -> None:
    height, width = grid.shape
    names = {"f": say("forest"), "m": say("mountain"), "~": say("river"), "h": say("hamlet")}
    for sign, (marker, colour) in _SIGNS.items():
        y, x = np.nonzero(grid == sign)
        look: dict[str, Any] = {"marker": marker, "mfc": colour, "mew": 0.6}
        look["mec"] = style.INK if sign == "h" else "white"
        axes.plot(x, y, ls="", ms=110 / max(width, height, 14), label=names[sign], **look)
    axes.set_xticks(range(width), [column_name(x) for x in range(width)])
    axes.set_yticks(range(height), [str(y + 1) for y in range(height)])
    axes.tick_params(length=0, labelsize=7 if max(width, height) <= 22 else 5)
    axes.spines[:].set_visible(True)


def _income(results: Results) -> style.Picture:
    return match_figures.sources(results, say("Which era pays?"))


FIGURES = {"income": _income, "sites": _sites}
