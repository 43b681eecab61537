"""The audits of two variants, side by side: what a change made better and worse."""

from dataclasses import dataclass
from math import hypot
from typing import TYPE_CHECKING, Literal

from timesim.engine.contract import Json
from timesim.lab.audit.checks import CHECKS
from timesim.lab.audit.findings import LEVELS, Finding
from timesim.lab.audit.study import Audit, Audited
from timesim.lab.outline import Line, Section, Statement, Table, spaced
from timesim.lab.run.match import Match
from timesim.lab.studies import sections
from timesim.lab.studies.base import Study, Telling
from timesim.language import say, speaking, translated
from timesim.language.phrases import Listing, sentence

if TYPE_CHECKING:
    from pandas import DataFrame

Way = Literal["better", "worse", "same"]


@dataclass(frozen=True)
class Shift:
    """One subject of one check, before the change and after it."""

    before: Finding
    after: Finding

    @property
    def size(self) -> float:
        return self.after.severity.estimate - self.before.severity.estimate

    @property
    def way(self) -> Way:
        """It counts if one side is a fault, and the two differ by more than their doubts."""
        good, bad = sorted((self.before, self.after), key=lambda each: each.severity.estimate)
        doubt = hypot(
            good.severity.high - good.severity.estimate, bad.severity.estimate - bad.severity.low
        )
        if not bad.is_fault or abs(self.size) <= doubt:
            return "same"
        return "worse" if self.size > 0 else "better"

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


class AuditedChange(Study):
    """What a change of rules made better and worse. `timesim.audit(change=...)` makes one.

    Attributes
    ----------
    before, after
        The two audits.

    Examples
    --------
    >>> study = timesim.audit("trekking", 3, bots="greedy", change={"start_points": [0, 1, 1]})
    >>> study.table.query("change != 'same'")
    """

    _kind = "audit"
    _figures = "audit.figures"

    def __init__(self, before: Audit, after: Audit) -> None:
        self.before, self.after = before, after

    @property
    def findings(self) -> "DataFrame":
        """Those of the changed game."""
        return self.after.findings

    @property
    def table(self) -> "DataFrame":
        """By check and subject: `change` is better, worse or same, with both levels and figures."""
        import pandas as pd

        with speaking(self._language):
            rows = [
                (
                    *(each.after.check, each.after.subject, each.way),
                    *(each.after.level, *each.after.figure),
                    *(each.before.level, *each.before.figure, each.sentence),
                )
                for each in Changed(self).shifts
            ]
        figures = ["level", "estimate", "low", "high"]
        columns = ["check", "subject", "change", *figures, *(f"{name}_before" for name in figures)]
        return pd.DataFrame(rows, columns=[*columns, "sentence"]).set_index(columns[:2])

    @property
    def provenance(self) -> Json:
        return {**self.before.provenance, "after": self.after.provenance}

    def _matches(self) -> list[Match]:
        return [*Telling(self.before).matches, *Telling(self.after).matches]

    def _tables(self) -> dict[str, "DataFrame"]:
        return {"changes": self.table, "before": self.before.table, "findings": self.after.table}

    def _question(self) -> str:
        return say("Does the change make {game} a better game?", game=self._engine.title)

    def _basis(self) -> str:
        return Telling(self.after).basis

    def _sentences(self) -> list[Line]:
        told = Changed(self)
        better, worse = told.by_check("better"), told.by_check("worse")
        topics = {
            way: Listing(translated(CHECKS[name].topic) for name in shifts)
            for way, shifts in (("better", better), ("worse", worse))
        }
        if better and worse:
            answer = say("The change helps with {better}, but does harm with {worse}.", **topics)
        elif better:
            answer = say("The change helps with {better}, and does no clear harm.", **topics)
        elif worse:
            answer = say("The change does harm with {worse}, and mends nothing.", **topics)
        else:
            answer = say("The change mends no fault and makes none, as far as these games show.")
        first = [next(iter(shifts.values())).sentence for shifts in (worse, better) if shifts]
        now = spaced(say("With the change:"), str(Telling(self.after).verdict[0]))
        return [Statement(answer), *first, now]

    def _sections(self) -> list[Section]:
        told, after = Changed(self), Audited(self.after)
        first, second = Telling(self.before).matches[0], after.matches[0]
        rules = [row for _, row in sections.differences(first, {"": second})]
        table = Table([say("Rule"), say("Before"), say("After")], rules)
        found = [Section(say("The change"), table=table)] if rules else []
        for way, heading in told.headings.items():
            lines = [
                Statement(translated(CHECKS[name].question), shift.sentence)
                for name, shift in told.by_check(way).items()
            ]
            found += [Section(heading, lines)] * bool(lines)
        rest = say("The sections below are the audit of the changed game.")
        return [*found, Section(say("With the change"), [*after.verdict, rest]), *after.sections]


class Changed(Telling):
    """What a change has done, in the spoken language."""

    study: AuditedChange

    @property
    def shifts(self) -> list[Shift]:
        """Of the subjects that both audits have, the most serious first."""
        before, after = (
            {each.key: each for check in Audited(audit).checks for each in check.findings}
            for audit in (self.study.before, self.study.after)
        )
        shifts = (Shift(before[key], finding) for key, finding in after.items() if key in before)
        found: dict[tuple[str, str], Shift] = {}
        for shift in sorted(shifts, key=lambda each: each.weight):
            if shift.way != "same" or not shift.after.facet:
                found.setdefault(shift.after.key[:2], shift)
        return list(found.values())

    @property
    def headings(self) -> dict[Way, str]:
        return {"worse": say("What gets worse"), "better": say("What gets better")}

    def by_check(self, way: Way) -> dict[str, Shift]:
        """The most serious shift that way, of each check that has one."""
        found: dict[str, Shift] = {}
        for shift in self.shifts:
            if shift.way == way:
                found.setdefault(shift.after.check, shift)
        return found
