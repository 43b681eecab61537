"""What the results of all studies have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from timesim.engine.contract import Json
from timesim.errors import InputError, shown, suggest
from timesim.formats.files import FilePath
from timesim.lab.run.match import Match
from timesim.language import speaking
from timesim.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Study(ABC):
    """The answer to one question: a table, a figure, a verdict, and what they rest on."""

    _kind: str
    title: str = ""
    #: Of the Timesim that played the games.
    _version: str = __version__

    @property
    @abstractmethod
    def table(self) -> "DataFrame":
        """Estimates with their 95% intervals."""

    @property
    def verdict(self) -> str:
        """The finding in words."""
        return "\n".join(self._verdict())

    @property
    @abstractmethod
    def provenance(self) -> Json:
        """Rules, bots, seed and version as plain data, with the assumed values."""

    @abstractmethod
    def _sentences(self) -> list[str]: ...

    @abstractmethod
    def _matches(self) -> list[Match]: ...

    def _verdict(self) -> list[str]:
        """The finding, and what a reader should know about the rules behind it."""
        engines = {id(match.engine): match.engine for match in self._matches()}.values()
        remarks = (remark for engine in engines for remark in engine.rules.remarks())
        return [*self._sentences(), *dict.fromkeys(remarks)]

    def _bots(self) -> list[str]:
        return list(dict.fromkeys(bot.name for match in self._matches() for bot in match.bots))

    def _brief(self) -> "DataFrame":
        """The part of the table that a notebook shows."""
        return self.table

    def _tables(self) -> dict[str, "DataFrame"]:
        """All that a study's folder and report hold, by file name."""
        return {"table": self.table}

    def plot(self, kind: str | None = None, *, language: str | None = None) -> "Figure":
        """The main figure, or that of one metric or kind."""
        with speaking(language):
            figure: Figure = ui("figures").draw(self, kind)
        return figure

    def save_report(self, path: FilePath) -> None:
        """Write one HTML page with the verdict, figures and tables. It needs no other file."""
        ui("report").save(self, path)

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        html: str = ui("report").cell(self)
        return html


def ui(module: str) -> ModuleType:
    """Figures sit above this layer and are slow to import, so they load on first use."""
    return import_module(f"timesim.ui.studies.{module}")


def provenance(match: Match, games: int, version: str) -> Json:
    engine = match.engine
    model, rules = engine.rules_model, engine.rules.written()
    defaults = model().written()
    return {
        "game": engine.name,
        "players": engine.players,
        "games": games,
        "seed": match.seed,
        "bots": [bot.describe() for bot in match.bots],
        "version": version,
        "rules": rules,
        "setup": engine.setup.written(),
        "changed": changes(rules, defaults),
        "assumed": {name: v for name, v in rules.items() if model.source(name) == "assumed"},
    }


def changes(rules: Json, base: Json) -> Json:
    """The rules that differ from `base`. None stands for one that is not set."""
    return {name: rules.get(name) for name in base | rules if rules.get(name) != base.get(name)}


def choose(place: str, name: object, known: Mapping[str, Any] | list[str]) -> str:
    if not isinstance(name, str) or name not in known:
        raise InputError(f"{place}: {shown(name)} is not known. {suggest(name, known)}")
    return name
