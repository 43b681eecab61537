"""The audits of two variants, side by side: what a change made better and worse."""

from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from timesim.engine.contract import Engine, Json
from timesim.lab import sections
from timesim.lab.audit.evidence import USUAL
from timesim.lab.checks.registry import CHECKS
from timesim.lab.checks.shifts import Shift, Way, shifts
from timesim.lab.outline import Line, Section, Statement, Table, spaced
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.run.runner import Runner
from timesim.lab.studies.audit import Audit, evidence
from timesim.lab.studies.base import Parts, Study
from timesim.lab.studies.designs import Design
from timesim.language import say, speaking, translated
from timesim.language.phrases import Listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
            way: Listing(translated(CHECKS[name].topic) for name in own)
            for way, own in (("better", better), ("worse", worse))
        }
        if better and worse:
            answer = say("The change helps with {better}, but does harm with {worse}.", **topics)
        elif better:
            answer = say("The change helps with {better}, and does no clear harm.", **topics)
        elif worse:
            answer = say("The change does harm with {worse}, and mends nothing.", **topics)
        else:
            answer = say("The change mends no fault and makes none, as far as these games show.")
        first = [next(iter(own.values())).sentence for own in (worse, better) if own]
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
        return shifts(self.before.examination, self.after.examination)

    def _by_check(self, way: Way) -> dict[str, Shift]:
        """The most serious shift that way, of each check that has one."""
        found: dict[str, Shift] = {}
        for shift in self._shifts():
            if shift.way == way:
                found.setdefault(shift.after.check, shift)
        return found
