"""The cards' pictures for print, from the same art as on the clickable table."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Circle, Patch, PathPatch, Rectangle

from timesim.engine.contract import Json
from timesim.ui import assets, style

EMBLEMS = assets.art("trekking/emblems.json")
_SCENE = 160, 90  # the box of a landscape


class Pictures:
    """Draws on axes whose y runs downward, and on which a unit is so many `points` long."""

    def __init__(self, axes: Axes, points: float) -> None:
        self._axes, self._points = axes, points

    def emblem(self, card: Json, x: float, y: float, size: float) -> None:
        """The card's medallion, centred on a point."""
        ink = EMBLEMS["regions"][card["region"]]["ink"]
        tones = {"ink": ink, "light": EMBLEMS["light"], "gold": EMBLEMS["gold"]}
        rim = {"fc": tones["light"], "ec": ink, "lw": 0.03 * size * self._points}
        layers = self._layers(
            EMBLEMS["themes"][card["theme"]], x - size / 2, y - size / 2, size, tones
        )
        self._add([Circle((x, y), 0.48 * size, **rim), *layers])

    def picture(self, card: Json, x: float, y: float, width: float, height: float) -> None:
        """Its landscape fills the box, with the medallion in front."""
        region, scale = (
            EMBLEMS["regions"][card["region"]],
            max(width / _SCENE[0], height / _SCENE[1]),
        )
        left, top = x + (width - scale * _SCENE[0]) / 2, y + height - scale * _SCENE[1]
        sky = Rectangle((x, y), width, height, fc=region["sky"], lw=0)
        scene = self._add([sky, *self._layers(region["layers"], left, top, 100 * scale, {})])
        scene.set_clip_path(sky.get_path(), sky.get_patch_transform() + self._axes.transData)
        self.emblem(card, x + width / 2, y + height / 2, 0.78 * min(width, height))

    def _layers(
        self, layers: list[list[Any]], x: float, y: float, size: float, tones: Mapping[str, str]
    ) -> list[Patch]:
        patches: list[Patch] = []
        for tone, outline, *width in layers:
            colour, path = tones.get(tone, tone), style.placed(outline, x, y, size)
            if width:
                thick = width[0] / 100 * size * self._points
                patches.append(PathPatch(path, fc="none", ec=colour, lw=thick))
            else:
                patches.append(PathPatch(path, fc=colour, lw=0))
        return patches

    def _add(self, patches: list[Patch]) -> PatchCollection:
        drawn = PatchCollection(
            patches, match_original=True, capstyle="round", joinstyle="round", zorder=1.5
        )
        self._axes.add_collection(drawn, autolim=False)
        return drawn
