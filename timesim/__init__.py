"""Timesim: an unofficial laboratory for two time-travel board games.

The names exported here are the public interface. Everything else may change. Each is imported
when it is first used, so that nobody waits for a library that they do not need.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from timesim.errors import IllegalMove, InputError
from timesim.version import __version__

if _TYPE_CHECKING:
    from timesim import kit
    from timesim.bots import Bot, bot
    from timesim.bots.learned import load_bot
    from timesim.catalog import installed_games
    from timesim.engine.events import Account, Step
    from timesim.lab.audit.audit import audit
    from timesim.lab.audit.card_values import card_values
    from timesim.lab.store.experiments import experiment
    from timesim.lab.store.folders import open_study
    from timesim.lab.studies.base import Study
    from timesim.lab.studies.comparisons import compare
    from timesim.lab.studies.doubts import doubts
    from timesim.lab.studies.playtests import playtests
    from timesim.lab.studies.results import Results
    from timesim.lab.studies.simulation import simulate
    from timesim.lab.studies.sweeps import sweep
    from timesim.lab.studies.tournaments import tournament
    from timesim.lab.studies.tuning import tune
    from timesim.lab.studies.win_chances import win_chances
    from timesim.learn.environments import environment
    from timesim.learn.training import train
    from timesim.learn.vector import vector_environment
    from timesim.play.autosave import recent
    from timesim.play.game import Game, new
    from timesim.play.house_rules import house_rules
    from timesim.play.scenario import Outcome, load, puzzle, puzzles, run
    from timesim.ui import plot_side_by_side
    from timesim.ui.studies import dashboard

_HOMES = {
    "bots": ("Bot", "bot"),
    "bots.learned": ("load_bot",),
    "catalog": ("installed_games",),
    "engine.events": ("Account", "Step"),
    "lab.audit.audit": ("audit",),
    "lab.audit.card_values": ("card_values",),
    "lab.store.experiments": ("experiment",),
    "lab.store.folders": ("open_study",),
    "lab.studies.base": ("Study",),
    "lab.studies.comparisons": ("compare",),
    "lab.studies.doubts": ("doubts",),
    "lab.studies.playtests": ("playtests",),
    "lab.studies.results": ("Results",),
    "lab.studies.simulation": ("simulate",),
    "lab.studies.sweeps": ("sweep",),
    "lab.studies.tournaments": ("tournament",),
    "lab.studies.tuning": ("tune",),
    "lab.studies.win_chances": ("win_chances",),
    "learn.environments": ("environment",),
    "learn.training": ("train",),
    "learn.vector": ("vector_environment",),
    "play.autosave": ("recent",),
    "play.game": ("Game", "new"),
    "play.house_rules": ("house_rules",),
    "play.scenario": ("Outcome", "load", "puzzle", "puzzles", "run"),
    "ui": ("plot_side_by_side",),
    "ui.studies": ("dashboard",),
}

__all__ = [
    "Account",
    "Bot",
    "Game",
    "IllegalMove",
    "InputError",
    "Outcome",
    "Results",
    "Step",
    "Study",
    "__version__",
    "audit",
    "bot",
    "card_values",
    "compare",
    "dashboard",
    "doubts",
    "environment",
    "experiment",
    "house_rules",
    "installed_games",
    "kit",
    "load",
    "load_bot",
    "new",
    "open_study",
    "playtests",
    "plot_side_by_side",
    "puzzle",
    "puzzles",
    "recent",
    "run",
    "simulate",
    "sweep",
    "tournament",
    "train",
    "tune",
    "vector_environment",
    "win_chances",
]

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "kit":
            return _import_module("timesim.kit")
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = value = getattr(_import_module(f"timesim.{home}"), name)
                return value
        raise AttributeError(f"module 'timesim' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)
