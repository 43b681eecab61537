"""How the findings of one audit differ from those of another."""

from dataclasses import dataclass
from functools import cached_property
from math import hypot
from typing import Literal

from timesim.lab.audit.findings import LEVELS, Finding
from timesim.lab.checks.examination import Examination
from timesim.lab.stats.intervals import ALPHA, FEWEST_GAMES, Sample
from timesim.language import say
from timesim.language.phrases import sentence

Way = Literal["better", "worse", "same"]


@dataclass(frozen=True)
class Shift:
    """One subject of one check, before the change and after it."""

    before: Finding
    after: Finding
    among: int  # the subjects of its check that could have changed

    @property
    def size(self) -> float:
        return float(self.after.severity.estimate - self.before.severity.estimate)

    @cached_property
    def way(self) -> Way:
        """It counts if one side is not fine, and the two clearly differ, deal by deal."""
        before, after = self.before, self.after
        if before.level == after.level == "fine" or before.unplayed or after.unplayed:
            return "same"
        if before.values and after.values and before.name == after.name and self.is_paired:
            gaps = Sample.of(after.values.by_deal - before.values.by_deal, after.values.distinct)
            if gaps.games >= FEWEST_GAMES and gaps.p_value() < ALPHA / self.among:
                return "worse" if gaps.mean > 0 else "better"
        good, bad = sorted((before, after), key=lambda each: each.severity.estimate)
        doubt = hypot(
            good.severity.high - good.severity.estimate, bad.severity.estimate - bad.severity.low
        )
        if not bad.is_fault or good.level == "unknown" or abs(self.size) <= doubt:
            return "same"
        return "worse" if self.size > 0 else "better"

    @property
    def is_paired(self) -> bool:
        """Whether both figures rest on the same bot."""
        first, second = (each.bot and each.bot.key for each in (self.before, self.after))
        return first == second

    @property
    def weight(self) -> tuple[float, ...]:
        """Sorts the most serious first."""
        worse = min(LEVELS.index(each.level) for each in (self.before, self.after))
        return self.way == "same", worse, -round(abs(self.size), 9), self.before.too_low

    @property
    def sentence(self) -> str:
        if self.way == "same":
            return self.after.detail
        text = say(
            "Before, {before} ({figure_before}); now {after} ({figure_after}).",
            before=self.before.claim,
            figure_before=self.before.brief,
            after=self.after.claim,
            figure_after=self.after.brief,
        )
        return sentence(text)


def shifts(first: Examination, second: Examination) -> list[Shift]:
    """Of the subjects that both have, the most serious first."""
    before, after = (
        {each.key: each for check in examination.checks for each in check.findings}
        for examination in (first, second)
    )
    pairs = [(before[key], finding) for key, finding in after.items() if key in before]
    doubtful = [new.check for old, new in pairs if not old.level == new.level == "fine"]
    every = (Shift(old, new, doubtful.count(new.check)) for old, new in pairs)
    reported = {each.key for each in second.findings}
    found: dict[tuple[str, str], Shift] = {}
    for shift in sorted(every, key=lambda each: each.weight):
        if shift.way != "same" or shift.after.key in reported:
            found.setdefault(shift.after.key[:2], shift)
    return list(found.values())
