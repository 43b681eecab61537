"""What the results of all studies have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from timesim.bots import titles
from timesim.engine.contract import Engine, Json
from timesim.errors import choose
from timesim.formats.files import FilePath, write_atomically
from timesim.lab.outline import Line, Picture, Section
from timesim.lab.run.match import Match
from timesim.lab.run.measuring import vocabulary
from timesim.lab.run.parts import Part
from timesim.lab.run.runner import Runner
from timesim.lab.vocabulary import Vocabulary, quoted
from timesim.language import choose_language, numeral, say, say_number, speaking
from timesim.language.phrases import Listing
from timesim.learn import cache
from timesim.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from timesim.lab.studies.designs import Design

#: By job, its games so far.
Parts = Mapping[str, list[Part]]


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

    #: Its name in folders.
    kind: ClassVar[str]
    title: str = ""
    #: Of the Timesim that played the games.
    version: str = __version__
    #: On the user's files as they were read, and on the folder.
    remarks: Sequence[str] = ()
    _language: str | None = None

    # What users call.

    @property
    @abstractmethod
    def table(self) -> "DataFrame":
        """Estimates with their 95% intervals."""

    @property
    def verdict(self) -> str:
        """The finding in words. Its first line is the answer."""
        with speaking(self._language):
            return "\n".join(map(str, self.lines()))

    @property
    def provenance(self) -> Json:
        """Rules, bots, seed and version as plain data, with the assumed values."""
        match, part = self.played[0]
        return self.record(match, len(part))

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
            return self.draw(kind)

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
        from timesim.ui.studies import report  # with matplotlib, which is slow to load

        with speaking(language or self._language):
            write_atomically(path, report.page(self))

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        from timesim.ui.studies import report

        with speaking(self._language):
            return report.cell(self)

    # What a kind of study supplies. All of its words are in the spoken language.

    @classmethod
    def play(cls, design: "Design[Any]", runner: Runner) -> None:
        """Ask for the games that it needs. By default, those of each match."""
        runner.play(design.jobs)

    @classmethod
    def read(cls, design: "Design[Any]", parts: Parts) -> Self | None:
        """The study of the games so far. None if they are too few to say anything."""
        return None

    @property
    @abstractmethod
    def played(self) -> list[tuple[Match, Part]]:
        """The matches and their games. The first stands for the study's game and rules."""

    @abstractmethod
    def question(self) -> str: ...

    @abstractmethod
    def sentences(self) -> Sequence[Line]:
        """The answer first, and then what else matters."""

    @abstractmethod
    def sections(self) -> list[Section]:
        """The report between its main figure and what it rests on."""

    def pictures(self) -> dict[str, Picture]:
        """By kind, the figures that are rows of dots. The first is the main one."""
        return {}

    def draw(self, kind: str | None) -> "Figure":
        """One of its `pictures`. A study with figures of another sort draws them here."""
        from timesim.ui.studies import panels

        pictures = self.pictures()
        return panels.draw(self, pictures[choose("kind", kind or next(iter(pictures)), pictures)])

    def tables(self) -> dict[str, "DataFrame"]:
        """All that its folder holds, by file name."""
        return {"table": self.table}

    def basis(self) -> str:
        """How many games, and by whom."""
        record = self.provenance
        names = dict.fromkeys(titles.title(bot) for match in self.matches for bot in match.bots)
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

    # What follows from that, for pages and figures.

    @property
    def matches(self) -> list[Match]:
        return [match for match, _ in self.played]

    @property
    def engine(self) -> Engine[Any]:
        return self.matches[0].engine

    @property
    def words(self) -> Vocabulary:
        return vocabulary(self.engine)

    def engines(self) -> list[Engine[Any]]:
        """Those of the variants that its title stands for."""
        return [match.engine for match in self.matches]

    def lines(self) -> list[Line]:
        """The finding, and what a reader should know about the games, rules and bots behind it."""
        engines = {id(match.engine): match.engine for match in self.matches}.values()
        on_rules = (remark for engine in engines for remark in engine.rules.remarks())
        on_bots = (line for m in self.matches for line in cache.remarks(m.bots, m.engine))
        remarks = [*self.on_games(), *self.remarks, *on_rules, *on_bots]
        return [*self.sentences(), *dict.fromkeys(remarks)]

    def on_games(self) -> list[str]:
        """Whether games were cut off, or are one game played again and again."""
        parts = [part for _, part in self.played]
        total, found = sum(map(len, parts)), []
        if stopped := sum(int(part.stopped.sum()) for part in parts):
            text = say(
                "Of {total} games, {count} did not end, and were cut off at the limit on moves. "
                "They count by their scores at that moment, which may skew every figure.",
                total=numeral(total),
                count=numeral(stopped),
            )
            found.append(text)
        if (differing := sum(match.distinct(part) for match, part in self.played)) <= total / 2:
            text = say(
                "The bots repeat themselves: of {total} games, the number of different ones is "
                "{count}. The intervals count only those.",
                total=numeral(total),
                count=numeral(differing),
            )
            found.append(text)
        return found

    def record(self, match: Match, games: int) -> Json:
        """The provenance of so many games of a match."""
        engine = match.engine
        model, rules = engine.rules_model, engine.rules.written()
        return {
            "game": engine.name,
            "players": engine.players,
            "games": games,
            "seed": match.seed,
            "bots": [bot.describe() for bot in match.bots],
            "version": self.version,
            "rules": rules,
            "setup": engine.setup.written(),
            "changed": changed_rules(rules, model().written()),
            "assumed": {name: v for name, v in rules.items() if model.source(name) == "assumed"},
        }


def changed_rules(rules: Json, base: Json) -> Json:
    """The rules that differ from `base`. None stands for one that is not set."""
    return {name: rules.get(name) for name in base | rules if rules.get(name) != base.get(name)}
