"""The result of an audit: its verdict, its findings and its page."""

from typing import TYPE_CHECKING

from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.lab.audit.case import Case
from timesim.lab.audit.checks import Check
from timesim.lab.audit.checks.seats import Seats
from timesim.lab.audit.findings import Finding, worst_first
from timesim.lab.audit.usual import USUAL
from timesim.lab.outline import Download, Line, Section, Statement, spaced
from timesim.lab.run.match import Match
from timesim.lab.stats import verdicts
from timesim.lab.studies import base
from timesim.lab.studies.base import Study, Telling
from timesim.language import say, speaking, spoken, translated
from timesim.language.phrases import Listing
from timesim.play.game import Game

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = ["check", "subject", "level", "estimate", "low", "high", "sentence"]
_MOST_CLAIMS = 2  # in the verdict's last sentence


class Audit(Study):
    """Whether a game is broken, and why. `timesim.audit` makes one.

    Examples
    --------
    >>> audit = timesim.audit("trekking", seed=1, bots="greedy", crystal_points=10)
    >>> audit.findings.head()
    >>> audit.example("dominant")
    >>> audit.plot("seats")
    """

    _kind = "audit"
    _figures = "audit.figures"

    def __init__(self, case: Case) -> None:
        self._case, self._by_language = case, dict[str, list[Check]]()

    @property
    def findings(self) -> "DataFrame":
        """Worst first: check, subject, level, estimate, low, high, sentence."""
        return self.table.reset_index()[COLUMNS]

    @property
    def table(self) -> "DataFrame":
        """The findings by check and subject, with their games and both kinds of bot.

        `holds` says whether the second kind finds the same, and is None where that is not known.
        """
        import pandas as pd

        first, second = (each.match.bots[0].name for each in self._case.inquiries)
        with speaking(self._language):
            rows = [
                (
                    *(each.check, each.subject, each.level, *each.figure),
                    spaced(str(each.statement), Audited(self).support(each)),
                    *(each.games, "" if each.check == "skill" else first),
                    *(second if each.second else "", each.holds),
                )
                for each in Audited(self).findings
            ]
        frame = pd.DataFrame(rows, columns=[*COLUMNS, "games", "bots", "second_bots", "holds"])
        return frame.set_index(COLUMNS[:2])

    @property
    def handicap(self) -> Json | None:
        """The smallest change of start values that evened the seats, as `change` takes it.

        None if the seats are even as they are, or if no handicap held up on fresh deals.
        """
        return Seats(self._case.first).handicap

    def example(self, check: str) -> Game:
        """A game that shows what a check has found, to step through.

        Parameters
        ----------
        check
            Such as "dominant".

        Examples
        --------
        >>> audit.example("seats").save("first-player-wins.toml")
        """
        with speaking(self._language):
            return Audited(self).check(check, "check").examples()[0]

    @property
    def provenance(self) -> Json:
        first, second = self._case.inquiries
        return {
            **base.provenance(first.match, len(first.rows[USUAL]["deal"]), self._version),
            "second_bots": second.match.bots[0].describe(),
            "checks": list(self._case.names),
            "effort": first.effort,
            "thresholds": {name: list(pair) for name, pair in first.thresholds._asdict().items()},
        }

    def _matches(self) -> list[Match]:
        return [inquiry.match for inquiry in self._case.inquiries]

    def _tables(self) -> dict[str, "DataFrame"]:
        return {"findings": self.table}

    def _question(self) -> str:
        engine = self._engine
        fields = {"game": engine.title, "n": engine.players}
        if self.provenance["changed"] or engine.setup != type(engine.setup)():
            return say("Is this variant of {game} a good game for {n} players?", **fields)
        return say("Is {game} a good game for {n} players?", **fields)

    def _basis(self) -> str:
        first, second = self._case.inquiries
        return say(
            "Played by the bot {first}, and checked again by {second} (seed {seed}).",
            first=first.bot_name,
            second=second.bot_name,
            seed=first.match.seed,
        )

    def _sentences(self) -> list[Line]:
        checks = {check.name: check for check in Audited(self).checks if check.findings}
        if not (answers := worst_first(check.answer for check in checks.values())):
            return [Statement(say("Nothing could be checked in this game."))]
        worst, *others = answers
        if worst.level == "broken":
            answer = say("The game is broken: {claim}.", claim=worst.claim)
        elif worst.level == "warning":
            answer = say("Nothing is broken, but {claim}.", claim=worst.claim)
        elif worst.level == "unknown":
            answer = say("No fault shows so far, but {claim}.", claim=worst.claim)
        else:
            answer = say("The game is sound: no check finds a fault.")
        open_ones = [translated(checks[f.check].topic) for f in others if f.level == "unknown"]
        if faults := [each.claim for each in others if each.is_fault]:
            rest = say("Besides, {claims}.", claims="; ".join(faults[:_MOST_CLAIMS]))
        elif open_ones:
            rest = say("The games were too few to judge {topics}.", topics=Listing(open_ones))
        elif worst.level == "fine":
            rest = say("That is the figure that comes nearest to a warning.")
        else:
            rest = say("The other checks find no fault.") if others else ""
        return [Statement(answer), worst.detail, *filter(None, [rest])]

    def _sections(self) -> list[Section]:
        """What needs attention comes first."""
        told = Audited(self)
        made = {check.name: check for check in told.checks if check.findings}
        answers = worst_first(check.answer for check in made.values())
        order = [each.check for each in answers if each.is_fault]
        order += [check.name for check in told.checks if check.name not in order]
        checks = {check.name: check for check in told.checks}
        return [told.section(checks[name]) for name in order]


class Audited(Telling):
    """An audit's words and figures in the spoken language."""

    study: Audit

    @property
    def case(self) -> Case:
        return self.study._case

    @property
    def checks(self) -> list[Check]:
        known = self.study._by_language
        if spoken() not in known:
            known[spoken()] = self.case.checks()
        return known[spoken()]

    @property
    def findings(self) -> list[Finding]:
        return worst_first(each for check in self.checks for each in check.reported())

    def check(self, name: object, place: str) -> Check:
        """One that has findings. `place` is the argument's name in an error."""
        checks = {check.name: check for check in self.checks}
        if not (check := checks[base.choose(place, name, checks)]).findings:
            raise InputError(f"{place}: {self.why_not(check)}")
        return check

    def why_not(self, check: Check) -> str:
        """For a check without findings."""
        return spaced(say("Not checked."), check.obstacle() or say("It has no games."))

    def support(self, finding: Finding) -> str:
        """Which bots a finding rests on, and whether it holds under the second kind."""
        first, second = (inquiry.bot_name for inquiry in self.case.inquiries)
        if finding.check == "skill":
            return ""
        rests = say(
            "This rests on the bot {bot} ({games}).", bot=first, games=verdicts.games(finding.games)
        )
        if finding.second is None:
            return spaced(rests, say("No second kind of bot was asked."))
        fields = {"bot": second, "figure": finding.second.brief}
        if finding.holds is None:
            again = say("The games of {bot} do not settle it ({figure}).", **fields)
        elif finding.holds:
            again = say("It holds with {bot} too ({figure}).", **fields)
        elif finding.is_fault:
            again = say("It does not hold with {bot} ({figure}).", **fields)
        else:
            again = say(
                "With {bot}, however, {claim} ({figure}).", claim=finding.second.claim, **fields
            )
        return spaced(rests, again)

    def section(self, check: Check) -> Section:
        if not check.findings:
            return Section(check.heading, [self.why_not(check)])
        answer = check.answer
        lines = [
            Statement(answer.statement.answer, spaced(answer.detail, self.support(answer))),
            *check.remarks(),
            spaced(say("How it is checked:"), check.method()),
        ]
        games = [
            Download(
                say("Game to open: {title}", title=game.title),
                f"{check.name}{'-again' * number}.toml",
                game.to_scenario().encode(),
            )
            for number, game in enumerate(check.examples())
        ]
        return Section(check.heading, lines, [check.name], downloads=games, level=answer.level)
