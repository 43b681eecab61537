"""What a check finds, and the thresholds that make it fine, worth a look, or broken."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from timesim.engine.parameters import plain
from timesim.errors import InputError, shown, suggest
from timesim.lab.audit.sequential import Interval
from timesim.lab.outline import Level, Statement
from timesim.lab.stats import verdicts
from timesim.language import numeral, say
from timesim.language.phrases import sentence

#: Worst first.
LEVELS: tuple[Level, ...] = ("broken", "warning", "unknown", "fine")
#: Among broken checks, likely causes come before likely symptoms.
_CAUSES_FIRST = ("dominant", "cards", "seats", "unused", "luck", "runaway", "skill")
#: On the scale of severity that all checks share, where 0 is flawless.
WARNING, BROKEN = 1.0, 2.0

Pair = tuple[float, float]


class Thresholds(NamedTuple):
    """For each check, from where on a finding is a warning, and from where on it is broken."""

    #: A win rate's distance from the fair share. One-sided strategies and `skill` use it too.
    seats: Pair = (0.03, 0.15)
    #: The part of the result that the deal decides.
    luck: Pair = (0.5, 0.8)
    #: One source's part of the score.
    dominant: Pair = (0.55, 0.75)
    #: Below these: the win rate that is lost without a part, and the games in which it is used.
    unused: Pair = (0.02, 0.01)
    #: How often the favourite at half time wins.
    runaway: Pair = (0.85, 0.95)
    #: A card's worth, as a part of the usual gap between two players' final scores.
    cards: Pair = (0.5, 1.0)

    @classmethod
    def read(cls, given: object) -> "Thresholds":
        """From a user's table, which may be given in part."""
        if given is None:
            return cls()
        if not isinstance(given, Mapping):
            text = say(
                "must be a table like {example}, not {it}.",
                example='{"seats": (0.03, 0.15)}',
                it=shown(given),
            )
            raise InputError(f"thresholds: {text}")
        if problems := [text for each in given.items() for text in cls._problems(*each)]:
            raise InputError(*problems)
        return cls(**{name: (float(pair[0]), float(pair[1])) for name, pair in given.items()})

    @classmethod
    def _problems(cls, name: str, given: object) -> Iterable[str]:
        if name not in cls._fields:
            unknown = say("{value} is not known.", value=shown(name))
            return [f"thresholds: {unknown} {suggest(name, cls._fields)}"]
        pair, most = plain(given), 100 if name == "cards" else 1
        if not (
            isinstance(pair, list | tuple)
            and len(pair) == 2
            and all(type(value) in (int, float) and 0 < value <= most for value in pair)
        ):
            text = say(
                "must be two numbers above 0 and up to {most}, like {example}, not {it}.",
                most=most,
                example=cls._field_defaults[name],
                it=shown(given),
            )
        elif name != "unused" and pair[0] >= pair[1]:
            text = say("the warning must come before the number that means broken.")
        else:
            return []
        return [f"thresholds.{name}: {text}"]


@dataclass(frozen=True)
class Scale:
    """Judges a figure of which more is worse.

    The estimate proposes a level, and the interval has to back it. `broken` must rule out fine.
    A warning must rule out `harmless`, and fine must rule out `harmful`. Else it is `unknown`.
    """

    flawless: float
    warning: float
    broken: float
    harmless: float | None = None  # by default, `flawless`
    harmful: float | None = None  # by default, `broken`

    def level(self, figure: Interval) -> Level:
        if figure.estimate >= self.broken and figure.low >= self.warning:
            return "broken"
        if figure.estimate >= self.warning:
            harmless = self.flawless if self.harmless is None else self.harmless
            return "warning" if figure.low > harmless else "unknown"
        harmful = self.broken if self.harmful is None else self.harmful
        return "fine" if figure.high < harmful else "unknown"

    def severity(self, figure: Interval) -> Interval:
        def place(value: float) -> float:
            below = value < self.warning
            step = self.warning - self.flawless if below else self.broken - self.warning
            return WARNING + (value - self.warning) / step

        return Interval(*map(place, figure))


@dataclass(frozen=True)
class Finding:
    """One figure of one check, judged and put into the spoken language."""

    check: str
    subject: str
    level: Level
    figure: Interval
    severity: Interval
    #: What it is about, in plain words.
    name: str
    #: The answer, as a clause that can follow "but".
    claim: str
    #: One sentence with the figure and its interval, and the figure alone in a few words.
    detail: str
    brief: str
    games: int
    #: Tells apart two findings on one subject.
    facet: str = ""
    #: Where too much and too little are both faults: whether it is too little.
    too_low: bool = False
    #: Whether one bot's blind spot could explain it, so that `broken` takes a second kind of bot.
    needs_second: bool = False
    #: Orders findings of one level, if their severity does not.
    rank: float | None = None
    #: The same figure under the second kind of bot, if that was tried.
    second: "Finding | None" = None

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
        return self.level == "unknown" or any(low < mark < high for mark in (WARNING, BROKEN))

    @property
    def holds(self) -> bool | None:
        """Whether the second kind of bot finds the same. None if its games do not tell."""
        if self.second is None or "unknown" in (self.level, self.second.level):
            return None
        own, other = self.figure, self.second.figure
        if self.is_fault == self.second.is_fault:
            return not self.is_fault or self.second.too_low == self.too_low
        return None if own.low <= other.high and other.low <= own.high else False

    @property
    def statement(self) -> Statement:
        return Statement(f"{sentence(self.claim)}.", self.detail)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    def place(finding: Finding) -> tuple[float, ...]:
        rank = round(finding.severity.estimate if finding.rank is None else finding.rank, 9)
        level, cause = LEVELS.index(finding.level), _CAUSES_FIRST.index(finding.check)
        if finding.level == "broken":
            return level, cause, -rank, finding.too_low
        return level, finding.is_fault and finding.holds is False, -rank, finding.too_low

    return sorted(findings, key=place)


def at_most_warning(level: Level) -> Level:
    return "warning" if level == "broken" else level


def in_hundred(figure: Sequence[float]) -> dict[str, str]:
    """The fields `rate`, `low` and `high` of a sentence."""
    return dict(zip(("rate", "low", "high"), verdicts.in_hundred(figure), strict=True))


def hundredths(value: float) -> str:
    """A threshold or a fair share, as so many in 100."""
    return numeral(round(100 * value, 0 if value >= 0.1 else 1), "g")
