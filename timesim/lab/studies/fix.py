"""The result of a search for a fix: its verdict, its table and its page."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from timesim.engine.contract import Json
from timesim.engine.parameters import whole_number
from timesim.errors import InputError
from timesim.lab.audit.evidence import USUAL, Evidence
from timesim.lab.audit.findings import Finding
from timesim.lab.checks.base import Check
from timesim.lab.checks.examination import Examination
from timesim.lab.checks.registry import CHECKS
from timesim.lab.fixing.proof import asking
from timesim.lab.outline import Line, Panel, Picture, Row, Section, Statement, Table, spaced
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.run.runner import Runner
from timesim.lab.store.manifest import FOUND
from timesim.lab.studies import fix_finding
from timesim.lab.studies.base import Parts, Study
from timesim.lab.studies.designs import Design
from timesim.lab.studies.fix_changes import Change, call_for, scores
from timesim.language import say, say_number, speaking, spoken

if TYPE_CHECKING:
    from timesim import game as public

COLUMNS = ["change", "sentence", "confirmed", "before", "after", "low", "high", "side_effects"]
_MOST_LISTED = 12  # of the changes that were only screened


class Fix(Study):
    """Changes of the rules that mend a fault. `timesim.fix` makes one.

    Examples
    --------
    >>> study = timesim.fix("trekking", bots="greedy", seed=1, crystal_points=10)
    >>> study.best
    >>> study.new_game()
    """

    kind = "fix"

    def __init__(self, evidence: Evidence, found: Json) -> None:
        self._evidence, self._found = evidence, found
        self._by_language: dict[str, tuple[Check | None, Finding | None, list[Change]]] = {}

    @classmethod
    def play(cls, design: Design[Any], runner: Runner) -> None:
        with runner.bulletin() as bulletin:

            def tell() -> None:
                if bulletin.is_shown and (study := cls.read(design, runner.parts)):
                    bulletin.tell([*map(str, study.so_far())])

            fix_finding.play(design, runner, tell)

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        evidence = fix_finding.evidence(design, parts)
        return cls(evidence, design.notes.get(FOUND, {})) if evidence.main.has(USUAL) else None

    def _told(self) -> tuple[Check | None, Finding | None, list[Change]]:
        """The check and the finding that it aims at, and the changes, in the spoken language."""
        if spoken() not in self._by_language:
            evidence, key = self._evidence, tuple(self._found.get("target", ()))
            check = Examination(asking(evidence, [key[0]])).checks[0] if key else None
            target = next((f for f in check.findings if f.key == key), None) if check else None
            changes = [
                Change(noted, fix_finding.proof(evidence, target, noted) if target else None)
                for noted in self._found.get("changes", ())
            ]
            self._by_language[spoken()] = check, target, changes
        return self._by_language[spoken()]

    @property
    def _fixes(self) -> list[Change]:
        return [each for each in self._told()[2] if each.confirmed and each.proof]

    @property
    def _shown(self) -> list[Change]:
        """The fixes, or else the change that came closest."""
        return self._fixes or [each for each in self._told()[2] if each.proof][:1]

    @property
    def best(self) -> Json | None:
        """The best confirmed change, as keywords for `timesim.new` or any study. Or None."""
        return dict(self._fixes[0].noted["change"]) if self._fixes else None

    @property
    def table(self) -> pd.DataFrame:
        """A row for each candidate, best first. Where `games` is 0, it was only screened."""
        with speaking(self._language):
            _, target, changes = self._told()
            rows = [
                (
                    *(dict(each.noted["change"]), each.sentence, each.confirmed),
                    target.figure.estimate if target else None,
                    *(each.proof.figure if each.proof else each.noted["figure"]),
                    spaced(*each.side_effects),
                    len(each.proof.after.main.usual) if each.proof else 0,
                )
                for each in changes
            ]
        frame = pd.DataFrame(rows, columns=[*COLUMNS, "games"]).rename_axis("candidate")
        return frame.astype({"confirmed": bool, **dict.fromkeys(COLUMNS[3:7], float)})

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table.assign(change=lambda table: table["change"].map(repr))}

    def new_game(self, number: int = 1) -> "public.Game":
        """A game at its start, with a fix. As a cell's last line, it is a board to play on.

        Parameters
        ----------
        number
            Which fix, from 1.

        Examples
        --------
        >>> study.new_game()
        """
        with speaking(self._language):
            return self._numbered(number).new_game()

    def example(self, number: int = 1) -> "public.Game":
        """A game of the proof that shows a fix at work, to step through.

        Parameters
        ----------
        number
            Which fix, from 1.

        Examples
        --------
        >>> study.example().save("fixed.toml")
        """
        with speaking(self._language):
            return self._numbered(number).example()

    def _numbered(self, number: int) -> Change:
        if not self._fixes:
            raise InputError(say("No fix was confirmed."))
        return self._fixes[whole_number("number", number, 1, len(self._fixes)) - 1]

    def games(self) -> "list[tuple[str, public.Game]]":
        """For each fix, its sentence with a new game, and with a game that shows it."""
        return [
            (c.sentence, make(c)) for c in self._fixes for make in (Change.new_game, Change.example)
        ]

    @property
    def provenance(self) -> Json:
        asked = self._evidence.asked
        return {
            **super().provenance,
            **{name: asked[name] for name in ("subject", "keep", "effort", "thresholds")},
            "checks": asked["aims"],
        }

    @property
    def played(self) -> list[tuple[Match, Part]]:
        return [(self._evidence.match, self._evidence.main.usual)]

    def on_games(self) -> list[str]:
        return [] if self._evidence.solved is not None else super().on_games()

    def question(self) -> str:
        fields = {"game": self.engine.title, "n": self.engine.players}
        return say("What would make {game} a better game for {n} players?", **fields)

    def basis(self) -> str:
        fields = {"first": self._evidence.main.title, "seed": self._evidence.match.seed}
        return say("Played by the bot {first} (seed {seed}).", **fields)

    def so_far(self) -> list[Line]:
        """While the search runs."""
        _, target, changes = self._told()
        if target is None:
            return []
        lines = [say("To mend: {claim}.", claim=target.claim)]
        lines += [say("Confirmed: {fix}", fix=each.sentence) for each in self._fixes]
        if changes and not self._fixes:
            lines.append(say("The best so far, still to be proven: {fix}", fix=changes[0].sentence))
        return [*lines]

    def sentences(self) -> list[Line]:
        _, target, changes = self._told()
        unfinished = [say("The search was stopped before its end.")] * ("done" not in self._found)
        if target is None:
            return [Statement(*unfinished or [say("Nothing could be checked in this game.")])]
        if not target.is_fault and not changes:
            answer = say("There is nothing to fix: {claim}.", claim=self._claim())
            if target.level == "unknown":
                answer = say(
                    "No fault is proven, so no fix was sought: {claim}.", claim=target.claim
                )
            return [Statement(answer, target.detail)]
        before = spaced(say("Without it, {claim}.", claim=target.claim), target.detail)
        if fixes := self._fixes:
            others = [say("This works too: {fix}", fix=each.sentence) for each in fixes[1:]]
            best = fixes[0]
            return [
                Statement(best.sentence, best.outcome),
                before,
                best.held(),
                *others,
                *unfinished,
            ]
        answer = say_number(
            "No fix was confirmed: {n} change was tried.",
            "No fix was confirmed: {n} changes were tried.",
            len(changes),
        )
        lines: list[Line] = [Statement(answer), str(target.statement)]
        for closest in changes[:1]:
            came = say("This came closest: {fix}", fix=closest.sentence)
            lines.append(spaced(came, *closest.shortfall()))
        return [*lines, *unfinished]

    def _claim(self) -> str:
        check, target, _ = self._told()
        assert check and target
        if self._evidence.asked["aims"] == list(CHECKS) and not self._evidence.asked["subject"]:
            return say("no check finds a fault")
        return target.claim if self._evidence.asked["subject"] else check.answer.claim

    def pictures(self) -> dict[str, Picture]:
        check, target, _ = self._told()
        if not (check and target):
            return {"fix": Picture(self.question(), [])}
        panels = [_panel(check, target, say("As it is"))]
        for each in self._shown:
            if each.proof and each.proof.finding:
                panels.append(_panel(each.proof.check, each.proof.finding, each.sentence))
        if all(len(panel.dots) == 1 and panel.axis == panels[0].axis for panel in panels):
            dots = [panel.dots[0]._replace(name=panel.title) for panel in panels]
            panels = [replace(panels[0], dots=dots, title=target.name)]
        return {"fix": Picture(check.heading, panels)}

    def sections(self) -> list[Section]:
        found = [self._section(n, each) for n, each in enumerate(self._fixes, 1)]
        others = [each for each in self._told()[2] if not each.confirmed]
        rows = [Row(each.sentence, [spaced(*each.shortfall())]) for each in others[:_MOST_LISTED]]
        method = say(
            "Each change was played on the same deals by a quick bot, and the best ones on more. "
            "The very best were then audited on new deals. A fix has to make the finding fine, "
            "and must cause no other fault."
        )
        count = say("Changes tried: {n}.", n=len(self._told()[2]))
        table = Table([say("Change"), say("What became of it")], rows) if rows else None
        return [
            *found,
            *[Section(say("The search"), [spaced(count, method)], table=table)]
            * bool(others or found),
        ]

    def _section(self, number: int, change: Change) -> Section:
        assert change.proof
        call = say("To play with it: {call}", call=call_for(change.proof.after.match.engine))
        gains = [say("It also helps elsewhere. {shift}", shift=text) for text in change.gains]
        lines: list[Line] = [
            Statement(change.sentence, change.outcome),
            change.held(),
            scores(change.proof),
            *gains,
            call,
        ]
        downloads = {
            f"fix-{number}.toml": change.new_game(),
            f"fix-{number}-example.toml": change.example(),
        }
        return Section(say("Fix {number}", number=number), lines, downloads=downloads)


def _panel(check: Check, finding: Finding, title: str) -> Panel:
    """The check's own picture of one finding."""
    panels = check.panels()
    panel = next((p for p in panels if any(d.name == finding.name for d in p.dots)), panels[0])
    if panel.across:  # one card makes no line against the costs
        axis = say("Worth in {unit}, against what its cost usually buys", unit=check.unit)
        panel = Panel(axis, [finding.dot], 0, is_rate=False)
    own = [dot for dot in panel.dots if dot.name == finding.name and not check.stand_together]
    return replace(panel, title=title, dots=[d._replace(second=None) for d in own or panel.dots])
