"""The proof of a change: an audit on fresh deals, by bots that have learned it."""

from dataclasses import dataclass, replace
from functools import cached_property

from timesim.lab.audit.evidence import SETTLING_EFFORT, USUAL, Evidence
from timesim.lab.audit.findings import LEVELS, WARNING, Finding
from timesim.lab.checks.base import Check
from timesim.lab.checks.examination import Examination, examine
from timesim.lab.checks.shifts import Shift
from timesim.lab.run.runner import Runner
from timesim.lab.stats.intervals import Interval

#: Of the effort, for a first look at the checks that a change does not aim at.
_HASTE = 0.2


def asking(evidence: Evidence, checks: list[str], **more: object) -> Evidence:
    """The same games, for other checks."""
    return replace(evidence, asked=evidence.asked | {"checks": checks}, **more)  # type: ignore[arg-type]


def concerned(check: Check, target: Finding) -> list[Finding]:
    """The findings that have to be fine if the target is to be."""
    return [f for f in check.findings if f.subject == target.subject or check.stand_together]


@dataclass(frozen=True, eq=False)
class Proof:
    """As far as its games go, and in the spoken language. Both evidences ask for all checks."""

    target: Finding
    before: Evidence
    after: Evidence
    #: Whether `fine` is not enough, and the figure has to be clear of the warning or of `target`.
    strict: bool

    @property
    def _aimed(self) -> Evidence:
        aimed = asking(self.after, [self.target.check], aim=self.target.subject)
        if not self.strict:
            return aimed
        # With too few games no change could be proven, and the search would be in vain.
        haste = max(SETTLING_EFFORT / self.after.asked["effort"], 1)
        return replace(aimed, strict=[self.target.check], haste=haste)

    @cached_property
    def check(self) -> Check:
        return Examination(self._aimed).checks[0]

    @cached_property
    def finding(self) -> Finding | None:
        """What has become of the target. None if the changed game has no such thing."""
        own = (f for f in self.check.findings if f.subject == self.target.subject)
        return min(own, key=lambda each: each.facet != self.target.facet, default=None)

    @property
    def figure(self) -> Interval:
        return self.finding.figure if self.finding else Interval(0.0, 0.0, 0.0)

    @cached_property
    def mends(self) -> bool:
        if not (found := concerned(self.check, self.target)):
            return self.check.miss_if_absent == 0 and self.after.main.has(USUAL)
        return all(each.level == "fine" and self._is_clear(each) for each in found)

    def _is_clear(self, finding: Finding) -> bool:
        """A change that does nothing leaves a slight fault `fine` in some of its proofs."""
        estimate, _, high = finding.severity
        better = estimate < WARNING and high < self.target.severity.low
        return not self.strict or high < WARNING or better

    @cached_property
    def examinations(self) -> tuple[Examination, Examination]:
        return Examination(replace(self.before)), Examination(replace(self.after))

    @cached_property
    def _arisen(self) -> list[Finding]:
        """Faults in a check that had none; broken where it was not; or clearly worse."""
        before, after = self.examinations
        was = {each.key[:2]: each for each in before.findings}
        faulty = {each.check for each in before.findings if each.is_fault}

        def is_new(now: Finding) -> bool:
            old = was.get(now.key[:2])
            if now.key[:2] == self.target.key[:2] or now.check not in faulty or old is None:
                return True
            rose = LEVELS.index(now.level) < LEVELS.index(old.level)
            return rose and (now.level == "broken" or Shift(old, now, 1).way == "worse")

        return [each for each in after.findings if each.is_fault and is_new(each)]

    @property
    def uncovered(self) -> list[Finding]:
        """What is broken may hide a warning of the same check. To bring that out is no harm."""
        if self.target.level != "broken":
            return []
        own = (f for f in self._arisen if f.check == self.target.check and f.level == "warning")
        return [each for each in own if each.subject != self.target.subject]

    @property
    def new_faults(self) -> list[Finding]:
        return [each for each in self._arisen if each not in self.uncovered]

    @property
    def confirmed(self) -> bool:
        return self.mends and not self.new_faults

    def play(self, runner: Runner, share: float) -> "Proof":
        """The target first, and the other checks only if that is mended."""
        examine([self._aimed], runner, share / 2)
        if not replace(self).mends:
            return replace(self)
        examine([replace(e, haste=_HASTE) for e in (self.before, self.after)], runner, share / 3)
        if doubtful := replace(self)._doubtful():
            examine([asking(e, doubtful) for e in (self.before, self.after)], runner, share / 6)
        return replace(self)

    def _doubtful(self) -> list[str]:
        """The checks in which the change may well have made a fault."""
        before, after = self.examinations
        known = {each.key[:2] for each in before.findings if each.is_fault}
        leaning = (f for f in after.findings if f.level != "fine" and f.severity.estimate > WARNING)
        found = [*self.new_faults, *(each for each in leaning if each.key[:2] not in known)]
        return list(dict.fromkeys(each.check for each in found))
