"""What a study has to say, as plain data. Reports and notebook cells lay it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from timesim.game import Game


@dataclass(frozen=True)
class Statement:
    """One line of a verdict: the `answer`, which pages set in bold, and the `detail` after it."""

    answer: str
    detail: str = ""

    def __str__(self) -> str:
        return spaced(self.answer, self.detail)


def spaced(*sentences: str) -> str:
    """The sentences that are not empty, one after the other."""
    return " ".join(filter(None, sentences))


Line = str | Statement
Level = Literal["broken", "warning", "fine", "unknown"]


@dataclass(frozen=True)
class Row:
    """A row of a table: what it is about, and its figures as text."""

    name: str
    cells: Sequence[str]
    #: Shown small, under the name.
    meaning: str = ""
    #: Its name in Python and in files, shown when one points at it.
    code: str = ""


@dataclass(frozen=True)
class Table:
    """`columns` begins with the heading of the rows' names."""

    columns: Sequence[str]
    rows: Sequence[Row]


@dataclass(frozen=True)
class Section:
    """A part of a report. It shows its lines, figures, table and downloads, in that order."""

    heading: str
    lines: Sequence[Line] = ()
    #: Kinds of figure, as `Study.plot` takes them.
    figures: Sequence[str] = ()
    table: Table | None = None
    #: Games that the report carries inside itself, by the names of their files.
    downloads: Mapping[str, "Game"] = field(default_factory=dict)
    #: A badge beside the heading.
    level: Level | None = None
    #: Whether it is closed until someone opens it. That is for look-up, never for a finding.
    folded: bool = False


class Dot(NamedTuple):
    """One row of a panel: an estimate with its interval, and the same under other bots."""

    name: str
    figure: Sequence[float]
    level: Level | None = None
    second: Sequence[float] | None = None


class Across(NamedTuple):
    """A second axis: its title, each dot's place, and a line by its base, slope and meaning."""

    title: str
    places: Sequence[float]
    line: tuple[float, float]
    legend: str


@dataclass(frozen=True)
class Panel:
    """Dots on one axis."""

    axis: str
    dots: Sequence[Dot]
    #: Where a dashed line is drawn.
    mark: float | None = None
    title: str = ""
    is_rate: bool = True
    #: For a curve: how far into the game each dot is. Otherwise each has a row.
    stages: Sequence[float] = ()
    #: Whether a figure that is no rate is written with its plus.
    signed: bool = True
    across: Across | None = None


@dataclass(frozen=True)
class Picture:
    """A figure of panels, one below the other."""

    question: str
    panels: Sequence[Panel]
    #: Whose the dots are, and whose the second ones.
    legend: Sequence[str] = ()
