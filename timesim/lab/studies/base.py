"""What the results of all studies have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from timesim import bots
from timesim.bots import titles
from timesim.engine.contract import Engine, Json
from timesim.errors import InputError, shown, suggest
from timesim.formats.files import FilePath
from timesim.lab.outline import Line, Section
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import vocabulary
from timesim.lab.vocabulary import Vocabulary, quoted
from timesim.language import choose_language, numeral, say, say_number, speaking
from timesim.language.phrases import Listing
from timesim.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Study(ABC):
    """The answer to one question: a verdict, a figure, a table, and what they rest on.

    Attributes
    ----------
    title
        The heading of its report. If it is empty, that is the study's own question.

    Examples
    --------
    >>> study = timesim.compare("khronos", {"printed": {}, "free travel": {"travel_cost": 0}})
    >>> print(study.verdict)
    >>> study.save_report("travel.html", language="de")
    """

    # A kind of study supplies `table`, `provenance`, `_matches`, `_question` and `_sentences`.
    # It may add `_sections` to its report, and name its own module of `_figures`.

    _kind: str
    title: str = ""
    #: The module under `timesim.ui` whose `draw(study, kind)` makes its figures.
    _figures: str = "studies.figures"
    #: Of the Timesim that played the games.
    _version: str = __version__
    _language: str | None = None
    #: On the user's files, as they were read.
    _remarks: Sequence[str] = ()

    @property
    @abstractmethod
    def table(self) -> "DataFrame":
        """Estimates with their 95% intervals."""

    @property
    def verdict(self) -> str:
        """The finding in words. Its first line is the answer."""
        with speaking(self._language):
            return "\n".join(map(str, self._verdict()))

    @property
    @abstractmethod
    def provenance(self) -> Json:
        """Rules, bots, seed and version as plain data, with the assumed values."""

    @property
    def language(self) -> str:
        """Of its verdict, figures and report: "en", "de" or "it"."""
        return choose_language(self._language)

    @language.setter
    def language(self, code: str) -> None:
        self._language = choose_language(code)

    def plot(self, kind: str | None = None, *, language: str | None = None) -> "Figure":
        """The main figure, or another.

        Parameters
        ----------
        kind
            A metric, "seats", or a kind of figure that the study or the game has.
        language
            In place of the study's own.

        Examples
        --------
        >>> study.plot("margin").savefig("margin.png")
        """
        with speaking(language or self._language):
            figure: Figure = _ui(self._figures).draw(self, kind)
        return figure

    def save_report(self, path: FilePath, *, language: str | None = None) -> None:
        """Write one HTML page with the verdict, figures and tables. It needs no other file.

        Parameters
        ----------
        path
            The file to write.
        language
            In place of the study's own.

        Examples
        --------
        >>> study.save_report("report.html")
        """
        with speaking(language or self._language):
            _ui("studies.report").save(self, path)

    @abstractmethod
    def _matches(self) -> list[Match]:
        """What was played. The first stands for the study's game and rules."""

    def _question(self) -> str:
        return say("A study of {game}", game=self._engine.title)

    @abstractmethod
    def _sentences(self) -> Sequence[Line]:
        """The answer first, and then what else matters."""

    def _sections(self) -> list[Section]:
        """The report between its main figure and what it rests on."""
        from timesim.lab.studies import sections

        return [Section(say("The figures"), table=sections.plain_table(self._brief()))]

    def _basis(self) -> str:
        """How many games, and by whom."""
        record = self.provenance
        names = dict.fromkeys(titles.title(bot) for m in self._matches() for bot in m.bots)
        deals = say_number(
            "{count} deal", "{count} deals", record["games"], count=numeral(record["games"])
        )
        return say_number(
            "{deals}, played by the bot {bots} (seed {seed}).",
            "{deals}, played by the bots {bots} (seed {seed}).",
            len(names),
            deals=deals,
            bots=Listing(map(quoted, names)),
            seed=record["seed"],
        )

    @property
    def _engine(self) -> Engine[Any]:
        return self._matches()[0].engine

    @property
    def _words(self) -> Vocabulary:
        return vocabulary(self._engine)

    def _verdict(self) -> list[Line]:
        """The finding, and what a reader should know about the rules and bots behind it."""
        engines = {id(match.engine): match.engine for match in self._matches()}.values()
        remarks = (remark for engine in engines for remark in engine.rules.remarks())
        on_bots = (line for m in self._matches() for line in bots.remarks(m.bots, m.engine))
        return [*self._sentences(), *dict.fromkeys([*self._remarks, *remarks, *on_bots])]

    def _brief(self) -> "DataFrame":
        """The part of the table that the plain `_sections` show."""
        return self.table

    def _tables(self) -> dict[str, "DataFrame"]:
        """All that a study's folder holds, by file name."""
        return {"table": self.table}

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        with speaking(self._language):
            html: str = _ui("studies.report").cell(self)
        return html


@dataclass(frozen=True)
class Telling:
    """A study's words in the spoken language. Pages and figures reach them only through this."""

    study: Study

    @property
    def title(self) -> str:
        """The user's title, or else the question."""
        return self.study.title or self.study._question()

    @property
    def verdict(self) -> list[Line]:
        return self.study._verdict()

    @property
    def basis(self) -> str:
        """How many games, and by whom."""
        return self.study._basis()

    @property
    def sections(self) -> list[Section]:
        """The study's own."""
        return self.study._sections()

    @property
    def matches(self) -> list[Match]:
        return self.study._matches()

    @property
    def engine(self) -> Engine[Any]:
        """That of the first match."""
        return self.study._engine

    @property
    def words(self) -> Vocabulary:
        return self.study._words


def _ui(module: str) -> ModuleType:
    """Figures sit above this layer and are slow to import, so they load on first use."""
    return import_module(f"timesim.ui.{module}")


def provenance(match: Match, games: int, version: str) -> Json:
    """What so many games of a match rest on, as plain data."""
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
    """A user's choice among the known names. `place` is the argument's name in an error."""
    if not isinstance(name, str) or name not in known:
        raise InputError(f"{place}: {shown(name)} is not known. {suggest(name, known)}")
    return name
