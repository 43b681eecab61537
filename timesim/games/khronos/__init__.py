"""Khronos: what is built in one era ripples into the later ones."""

from pathlib import Path
from typing import TYPE_CHECKING

from timesim.engine.description import Description, StudyFigures
from timesim.games.khronos.engine import Khronos

if TYPE_CHECKING:
    from timesim.bots.features import Features
    from timesim.bots.tactics import Tactics
    from timesim.engine.workshop import Workshop
    from timesim.lab.audit.hints import Hints
    from timesim.lab.run.measuring import Watcher
    from timesim.ui.figures import Painter


def _workshop() -> "Workshop":
    from timesim.games.khronos.ui import workshop

    return workshop


def _tactics() -> "Tactics":
    from timesim.games.khronos import bots

    return bots


def _features() -> "type[Features]":
    from timesim.games.khronos.features import KhronosFeatures

    return KhronosFeatures


def _watcher() -> "type[Watcher]":
    from timesim.games.khronos.metrics import KhronosWatcher

    return KhronosWatcher


def _painter() -> "Painter":
    from timesim.games.khronos.ui import painter

    return painter


def _study_figures() -> StudyFigures:
    from timesim.games.khronos.ui.study_figures import FIGURES

    return FIGURES


def _hints() -> "type[Hints]":
    from timesim.games.khronos.audit import KhronosHints

    return KhronosHints


GAME = Description(
    Khronos,
    folder=Path(__file__).parent,
    workshop=_workshop,
    tactics=_tactics,
    features=_features,
    watcher=_watcher,
    painter=_painter,
    study_figures=_study_figures,
    hints=_hints,
)
