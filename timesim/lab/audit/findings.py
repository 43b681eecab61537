"""What a check finds, and the scale that makes it fine, worth a look, or broken."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

from timesim.lab.audit.evidence import PLANNED_LOOKS, BotGames, Values
from timesim.lab.outline import Dot, Level, Statement
from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import Interval
from timesim.language import numeral
from timesim.language.phrases import sentence

#: Worst first.
LEVELS: tuple[Level, ...] = ("broken", "warning", "unknown", "fine")
#: On the scale of severity that all checks share, where 0 is flawless.
WARNING, BROKEN = 1.0, 2.0


class Judgement(NamedTuple):
    level: Level
    severity: Interval

    @classmethod
    def certain(cls, level: Level) -> "Judgement":
        """For a level that no figure stands behind."""
        place = {"broken": BROKEN + 0.5, "warning": WARNING + 0.5, "unknown": WARNING, "fine": 0.0}
        return cls(level, Interval(*[place[level]] * 3))

    def at_most_warning(self) -> "Judgement":
        level = "warning" if self.level == "broken" else self.level
        return Judgement(level, self.severity.clipped(-float("inf"), BROKEN - 0.1))


@dataclass(frozen=True)
class Scale:
    """Judges a figure of which more is worse. Each level needs the interval behind it.

    `broken` must be sure of a warning at least. A warning must be sure of a third of the way to its
    mark. `fine` must rule out twice that way, and half the way on to `broken`.
    """

    flawless: float
    warning: float
    broken: float

    def judge(self, figure: Interval) -> Judgement:
        estimate, low, high = severity = Interval(*map(self._place, figure))
        twice = self._place(2 * self.warning - self.flawless)
        if estimate >= BROKEN and low >= WARNING:
            return Judgement("broken", severity)
        if estimate >= WARNING and low > WARNING / 3:
            return Judgement("warning", severity)
        return Judgement("fine" if high < min(twice, WARNING + 0.5) else "unknown", severity)

    def _place(self, value: float) -> float:
        below = value < self.warning
        step = self.warning - self.flawless if below else self.broken - self.warning
        return round(WARNING + (value - self.warning) / step, 9)


@dataclass(frozen=True, eq=False, kw_only=True)
class Finding:
    """One figure of one check, judged and put into the spoken language."""

    check: str
    subject: str
    judgement: Judgement
    figure: Interval
    #: What it is about, in plain words.
    name: str
    #: The answer, as a clause that can follow "but".
    claim: str
    #: One sentence with the figure and its interval, and the figure alone in a few words.
    detail: str
    brief: str
    #: Whose games it rests on. None if it is exact.
    bot: BotGames | None
    #: Deal by deal, a number of which more is worse, and whose mean the level follows.
    values: Values | None
    #: Tells apart two findings on one subject.
    facet: str = ""
    #: Which of a check's several things was found, where the level alone does not say.
    case: str = ""
    #: Where too much and too little are both faults: whether it is too little.
    too_low: bool = False
    #: Whether one bot's blind spot could explain it, so that `broken` takes a second bot.
    needs_second: bool = False
    #: Whether it is `unknown` because the bots cannot play the game.
    unplayed: bool = False
    #: Orders findings of one level, if their severity does not.
    rank: float | None = None
    #: The same figure under the other bot, if that was tried.
    second: "Finding | None" = None

    @property
    def level(self) -> Level:
        return self.judgement.level

    @property
    def severity(self) -> Interval:
        return self.judgement.severity

    @property
    def games(self) -> int:
        return self.values.games if self.values else 0

    @property
    def key(self) -> tuple[str, str, str]:
        return self.check, self.subject, self.facet

    @property
    def is_fault(self) -> bool:
        return self.level in ("broken", "warning")

    @property
    def is_open(self) -> bool:
        """Whether more games could well change its level."""
        _, low, high = self.severity
        if self.level == "unknown":
            return not self.unplayed
        if self.level == "fine":
            return bool(self.bot and self.check in self.bot.evidence.strict and high >= WARNING)
        near = any(low < mark < high for mark in (WARNING, BROKEN))
        return near and bool(self.values and self.values.looks < PLANNED_LOOKS)

    def agrees(self, other: "Finding") -> bool | None:
        """Whether two bots find the same. None if their games do not tell."""
        if "unknown" in (self.level, other.level):
            return None if self.figure.overlaps(other.figure) else False
        if self.is_fault == other.is_fault:
            return not self.is_fault or other.too_low == self.too_low
        return None if self.figure.overlaps(other.figure) else False

    @property
    def holds(self) -> bool | None:
        return self.agrees(self.second) if self.second else None

    @property
    def statement(self) -> Statement:
        return Statement(f"{sentence(self.claim)}.", self.detail)

    @property
    def dot(self) -> Dot:
        return Dot(self.name, self.figure, self.level, self.second.figure if self.second else None)


def worst_first(findings: Iterable[Finding], causes: Sequence[str] = ()) -> list[Finding]:
    """`causes` are the checks in the order in which broken ones are told."""

    def place(finding: Finding) -> tuple[float, ...]:
        rank = finding.severity.estimate if finding.rank is None else finding.rank
        level = LEVELS.index(finding.level)
        if finding.level == "broken":
            return level, causes.index(finding.check) if causes else 0, -rank, finding.too_low
        return level, finding.is_fault and finding.holds is False, -rank, finding.too_low

    return sorted(findings, key=place)


def in_hundred(figure: Sequence[float]) -> dict[str, str]:
    """The fields `rate`, `low` and `high` of a sentence. A narrow range is rounded outward."""
    rate, low, high = (round(100 * value, 6) for value in figure)
    whole = round(rate), round(low), round(high)
    if len(set(whole)) < len(whole):
        whole = round(rate), floor(low), ceil(high)
    return dict(zip(("rate", "low", "high"), verdicts.numerals(whole), strict=True))


def hundredths(value: float) -> str:
    """A threshold or a fair share, as so many in 100."""
    return numeral(round(100 * value, 0 if value >= 0.1 else 1), "g")
