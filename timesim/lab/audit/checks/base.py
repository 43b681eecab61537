"""What the seven checks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from timesim.engine.batch import Array, Mask, where
from timesim.lab.audit import sequential
from timesim.lab.audit.findings import Finding, Scale, at_most_warning, worst_first
from timesim.lab.audit.hints import NONE
from timesim.lab.audit.inquiry import Inquiry, Look, Task
from timesim.lab.audit.playing import Rows
from timesim.lab.audit.sequential import Interval
from timesim.lab.audit.usual import USUAL
from timesim.lab.outline import Level, Line
from timesim.lab.run.jobs import replayed
from timesim.lab.run.measuring import vocabulary
from timesim.language import translated
from timesim.play.game import Game

#: Each experiment that needs deals of its own starts at a multiple of this.
FRESH_DEALS = 10_000_000


class Dot(NamedTuple):
    """One row of a panel. `second` is its figure under the second kind of bot."""

    name: str
    figure: Interval
    level: Level | None = None
    second: Interval | None = None

    @classmethod
    def of(cls, finding: Finding) -> "Dot":
        second = finding.second.figure if finding.second else None
        return cls(finding.name, finding.figure, finding.level, second)


@dataclass(frozen=True)
class Panel:
    """A part of a check's picture, as plain data."""

    axis: str
    dots: Sequence[Dot]
    #: Where a dashed line is drawn.
    mark: float | None = None
    title: str = ""
    is_rate: bool = True
    #: For a curve: how far into the game each dot is. Otherwise each has a row.
    stages: Sequence[float] = ()


class Check(ABC):
    """One question about a game, answered from what an inquiry has played so far.

    Parameters
    ----------
    inquiry, second
        The games of the audit's bots, and those of the second kind.
    """

    name: ClassVar[str]
    #: Both are `sayable`: its heading, and a few words for it inside a sentence.
    question: ClassVar[str]
    topic: ClassVar[str]

    def __init__(self, inquiry: Inquiry, second: Inquiry | None = None) -> None:
        self.inquiry, self.second = inquiry, second
        self.engine, self.hints = inquiry.engine, inquiry.hints
        self.fair, self.unit = 1 / self.engine.players, vocabulary(self.engine).unit

    @abstractmethod
    def measure(self) -> list[Finding]:
        """What its own bots' games show. It is asked only once there are usual games."""

    @abstractmethod
    def method(self) -> str:
        """How it is found out, and where the thresholds lie."""

    @abstractmethod
    def panels(self) -> list[Panel]:
        """Its picture, if it has findings."""

    @abstractmethod
    def examples(self) -> list[Game]:
        """Games that show its worst finding, each with a title."""

    def tasks(self) -> Iterator[Task]:
        """What it wants played next, beside the usual games."""
        yield from ()

    def wants_usual_games(self) -> bool:
        """Whether more of them could change its answer."""
        return False

    def obstacle(self) -> str:
        """Why it cannot be made in this game, if it cannot."""
        return ""

    def remarks(self) -> list[Line]:
        """What else its section says, after the worst finding."""
        return []

    @property
    def heading(self) -> str:
        return translated(self.question)

    @cached_property
    def findings(self) -> list[Finding]:
        """Worst first, each with what the second kind of bot makes of it."""
        if USUAL not in self.inquiry.rows or self.obstacle():
            return []
        if self.second is None:
            return worst_first(self.measure())
        again = {finding.key: finding for finding in type(self)(self.second).findings}
        return worst_first(self.seconded(each, again.get(each.key)) for each in self.measure())

    def seconded(self, finding: Finding, second: Finding | None) -> Finding:
        """The finding in the light of the second kind of bot's."""
        alone = finding.needs_second and not (second and second.level == "broken")
        level = at_most_warning(finding.level) if alone else finding.level
        return replace(finding, level=level, second=second)

    def reported(self) -> list[Finding]:
        """The findings for the audit's table: one for each subject."""
        return self.findings

    @property
    def answer(self) -> Finding:
        """The finding that speaks for the check."""
        return self.findings[0]

    @property
    def usual(self) -> Rows:
        return self.inquiry.rows[USUAL]

    @property
    def edge(self) -> Scale:
        """For a win rate, less the fair share. One of several may seem off by luck alone."""
        warning, broken = self.inquiry.thresholds.seats
        return Scale(0, warning, broken, harmless=warning / 3)

    def wanted(self, subjects: Sequence[str], facet: str = "") -> list[str]:
        """Of these, the ones to try. The second kind of bot tries only the first's faults."""
        if (first := self.inquiry.first) is None:
            return list(subjects)
        found = type(self)(first).findings
        faults = {each.subject for each in found if each.is_fault and each.facet == facet}
        return [subject for subject in subjects if subject in faults]

    def still_open(self, look: Look, subjects: Sequence[str], facet: str = "") -> list[str]:
        """The arms that this look plays. One that was left out is never taken up again."""
        if look.number == 0:
            return list(subjects)
        rows = self.inquiry.rows[look.experiment]
        running = set(rows["subject"][rows["look"] == look.number - 1]) & set(subjects)
        open_ones = (f.subject for f in self.findings if f.is_open and f.facet == facet)
        chosen = [subject for subject in open_ones if subject in running]
        return chosen[: sequential.going_on(len(subjects))]

    def game(self, rows: Rows, row: int, title: str) -> Game:
        """A recorded game, to step through."""
        moves = rows["moves"][row]
        game = replayed(self.inquiry.match, int(rows["deal"][row]), moves[moves != NONE])
        game.title = title
        return game


def typical(values: Array, among: Mask | None = None) -> int:
    """The row whose value is the median, among some if there are any. No example is a freak."""
    rows = where(among) if among is not None and among.any() else np.arange(len(values))
    return int(rows[values[rows].argsort(kind="stable")[len(rows) // 2]])


def margins(rows: Rows) -> Array:
    """[game] how far the winner ends ahead."""
    ranked = np.sort(rows["scores"], axis=1)
    ahead: Array = ranked[:, -1] - ranked[:, -min(2, ranked.shape[1])]
    return ahead
