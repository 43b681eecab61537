"""What the lessons' notebooks call. Keep this file beside them."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from ipywidgets import DOMWidget

import timesim
from timesim.classroom.lessons import sliders, widgets
from timesim.classroom.lessons.entries import Entry, Folder
from timesim.classroom.lessons.rates import Rate
from timesim.classroom.lessons.tournament import Tournament
from timesim.classroom.names import checked_name
from timesim.language import speaking

_language = "en"


def lesson(name: str, language: str = "en", entries: str = "entries") -> widgets.NotebookLesson:
    """One of Timesim's lessons. The functions below speak its language from now on."""
    global _language
    opened = widgets.NotebookLesson(name, language, entries)
    _language = language.strip().lower()
    return opened


def win_rate(games: int, **options: Any) -> Rate:
    """The first player's in so many games of Trekking. The options are `timesim.simulate`'s."""
    options = {"bots": "greedy", "progress": False, **options}
    rate, low, high = timesim.simulate("trekking", games=games, **options).table.loc["win_rate_p1"]
    return rate, low, high


def against_standard(bot: Any, seed: int | None = None) -> Rate:
    """Its win rate. Each deal is played in both seats, so that going first cannot flatter it."""
    return sliders.against_standard("trekking", bot, seed)


def enter(name: str, bot: Callable[..., str], folder: str) -> str:
    """Enter a function, as a small file in the folder. Returns a sentence that says so."""
    source = textwrap.dedent(inspect.getsource(bot))
    with speaking(_language):
        Folder(folder).enter(Entry(name, function=bot.__name__, source=source))
        return sliders.entered(checked_name(name))


def tournament(folder: str, functions: bool = False) -> DOMWidget:
    """Let each entry meet each. With `functions`, the pupils' code plays too, against a clock."""
    return widgets.show(Tournament(game="trekking"), _language, Folder(folder, functions))
