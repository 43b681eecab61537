"""Boards and figures. Importing this package loads neither matplotlib nor the widgets."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from timesim.formats.files import FilePath
from timesim.language import speaking
from timesim.play.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Source = Game | FilePath


def plot_side_by_side(
    scenarios: Source | Iterable[Source] | Mapping[str, Source],
    rules: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    title: str | None = None,
    language: str | None = None,
) -> "Figure":
    """Several outcomes in one figure: each position, with how the players fared beside it.

    `scenarios` are games or scenario files, with labels if given as a dict. `rules` maps labels
    to changed rule parameters; every scenario is then replayed under each of those sets.
    """
    from timesim.ui import comparison

    with speaking(language):
        return comparison.side_by_side(scenarios, rules, title)
