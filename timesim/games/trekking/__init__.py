"""Trekking Through History: spend hours collecting events in year order."""

from pathlib import Path
from typing import TYPE_CHECKING

from timesim.engine.description import Description, StudyFigures
from timesim.games.trekking.engine import Trekking

if TYPE_CHECKING:
    from typer import Typer

    from timesim.bots.features import Features
    from timesim.bots.tactics import Tactics
    from timesim.engine.workshop import Workshop
    from timesim.lab.audit.hints import Hints
    from timesim.lab.run.measuring import Watcher
    from timesim.ui.figures import Painter


def _workshop() -> "Workshop":
    from timesim.games.trekking.ui import workshop

    return workshop


def _tactics() -> "Tactics":
    from timesim.games.trekking import bots

    return bots


def _features() -> "type[Features]":
    from timesim.games.trekking.features import TrekkingFeatures

    return TrekkingFeatures


def _watcher() -> "type[Watcher]":
    from timesim.games.trekking.metrics import TrekkingWatcher

    return TrekkingWatcher


def _painter() -> "Painter":
    from timesim.games.trekking.ui import painter

    return painter


def _study_figures() -> StudyFigures:
    from timesim.games.trekking.ui.study_figures import FIGURES

    return FIGURES


def _commands() -> "Typer":
    from timesim.games.trekking.decks.commands import commands

    return commands


def _hints() -> "type[Hints]":
    from timesim.games.trekking.audit import TrekkingHints

    return TrekkingHints


GAME = Description(
    Trekking,
    folder=Path(__file__).parent,
    workshop=_workshop,
    tactics=_tactics,
    features=_features,
    watcher=_watcher,
    painter=_painter,
    study_figures=_study_figures,
    commands=_commands,
    hints=_hints,
)
