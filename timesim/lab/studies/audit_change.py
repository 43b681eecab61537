"""The audits of two variants, side by side: what a change made better and worse."""

from dataclasses import dataclass
from functools import cached_property
from math import hypot
from typing import TYPE_CHECKING, Any, Literal, Self

import pandas as pd

from timesim.engine.contract import Engine, Json
from timesim.lab import sections
from timesim.lab.audit.evidence import USUAL
from timesim.lab.audit.findings import LEVELS, Finding
from timesim.lab.checks.registry import CHECKS
from timesim.lab.outline import Line, Section, Statement, Table, spaced
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.run.runner import Runner
from timesim.lab.stats.intervals import ALPHA, FEWEST_GAMES, Sample
from timesim.lab.studies.audit import Audit, evidence
from timesim.lab.studies.base import Parts, Study
from timesim.lab.studies.designs import Design
from timesim.language import say, speaking, translated
from timesim.language.phrases import Listing, sentence

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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

    kind = "audit of a change"

    def __init__(self, before: Audit, after: Audit) -> None:
        self.before, self.after = before, after

    @classmethod
    def play(cls, design: Design[Any], runner: Runner) -> None:
        Audit.play(design, runner)

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        both = evidence(design, parts)
        return cls(*map(Audit, both)) if all(each.main.has(USUAL) for each in both) else None

    @property
    def findings(self) -> pd.DataFrame:
        """Those of the changed game."""
        return self.after.findings

    @property
    def table(self) -> pd.DataFrame:
        """By check and subject: `change` is better, worse or same, with both levels and figures."""
        with speaking(self._language):
            rows = [
                (
                    *(each.after.check, each.after.subject, each.way),
                    *(each.after.level, *each.after.figure),
                    *(each.before.level, *each.before.figure, each.sentence),
                )
                for each in self._shifts()
            ]
        figures = ["level", "estimate", "low", "high"]
        columns = ["check", "subject", "change", *figures, *(f"{name}_before" for name in figures)]
        return pd.DataFrame(rows, columns=[*columns, "sentence"]).set_index(columns[:2])

    @property
    def provenance(self) -> Json:
        return {**self.before.provenance, "after": self.after.provenance}

    @property
    def played(self) -> list[tuple[Match, Part]]:
        return [*self.before.played, *self.after.played]

    def engines(self) -> list[Engine[Any]]:
        return self.after.engines()

    def on_games(self) -> list[str]:
        return self.after.on_games()

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui.studies import scorecard

        if kind is not None:
            return self.after.draw(kind)
        return scorecard.draw(self, self.after.examination.checks, self.before.examination.checks)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"changes": self.table, "before": self.before.table, "findings": self.after.table}

    def question(self) -> str:
        return say("Does the change make {game} a better game?", game=self.engine.title)

    def basis(self) -> str:
        return self.after.basis()

    def sentences(self) -> list[Line]:
        better, worse = self._by_check("better"), self._by_check("worse")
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
        now = spaced(say("With the change:"), str(self.after.sentences()[0]))
        return [Statement(answer), *first, now]

    def sections(self) -> list[Section]:
        after, (first, second) = self.after, (each.matches[0] for each in (self.before, self.after))
        rules = [row for _, row in sections.differences(first, {"": second})]
        table = Table([say("Rule"), say("Before"), say("After")], rules)
        found = [Section(say("The change"), table=table)] if rules else []
        headings: dict[Way, str] = {
            "worse": say("What gets worse"),
            "better": say("What gets better"),
        }
        for way, heading in headings.items():
            lines = [
                Statement(translated(CHECKS[name].question), shift.sentence)
                for name, shift in self._by_check(way).items()
            ]
            found += [Section(heading, lines)] * bool(lines)
        rest = say("The sections below are the audit of the changed game.")
        return [*found, Section(say("With the change"), [*after.lines(), rest]), *after.sections()]

    def _shifts(self) -> list[Shift]:
        """Of the subjects that both audits have, the most serious first."""
        before, after = (
            {each.key: each for check in audit.examination.checks for each in check.findings}
            for audit in (self.before, self.after)
        )
        pairs = [(before[key], finding) for key, finding in after.items() if key in before]
        doubtful = [new.check for old, new in pairs if not old.level == new.level == "fine"]
        shifts = (Shift(old, new, doubtful.count(new.check)) for old, new in pairs)
        reported = {each.key for each in self.after.examination.findings}
        found: dict[tuple[str, str], Shift] = {}
        for shift in sorted(shifts, key=lambda each: each.weight):
            if shift.way != "same" or shift.after.key in reported:
                found.setdefault(shift.after.key[:2], shift)
        return list(found.values())

    def _by_check(self, way: Way) -> dict[str, Shift]:
        """The most serious shift that way, of each check that has one."""
        found: dict[str, Shift] = {}
        for shift in self._shifts():
            if shift.way == way:
                found.setdefault(shift.after.check, shift)
        return found
