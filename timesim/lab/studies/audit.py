"""The result of an audit: its verdict, its findings and its page."""

from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from timesim.engine.contract import Json
from timesim.errors import InputError, choose
from timesim.lab.audit.evidence import BOTS, USUAL, Evidence
from timesim.lab.audit.findings import Finding
from timesim.lab.checks.base import Check
from timesim.lab.checks.examination import Examination, examine
from timesim.lab.checks.registry import CHECKS
from timesim.lab.checks.seats import HANDICAP, Seats, beyond_the_bots
from timesim.lab.fixing.search import handicap
from timesim.lab.outline import Line, Picture, Section, Statement, spaced
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part
from timesim.lab.run.runner import Runner
from timesim.lab.stats import verdicts
from timesim.lab.store.manifest import FOUND
from timesim.lab.studies.base import Parts, Study
from timesim.lab.studies.designs import Design
from timesim.language import say, speaking, spoken, translated
from timesim.language.phrases import Listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from timesim.game import Game

COLUMNS = ["check", "subject", "level", "estimate", "low", "high", "sentence"]
_MOST_CLAIMS = 2  # in the verdict's last sentence
_BEFORE_HANDICAP = 0.9  # of the work


def evidence(design: Design[Any], parts: Parts) -> list[Evidence]:
    """That of each of a design's variants."""
    notes, found = design.notes, design.notes.get(FOUND, {})
    return [
        Evidence(match, notes, facts | found.get(str(n), {}), dict(parts), str(n))
        for n, (match, facts) in enumerate(
            zip(design.matches.values(), notes["facts"], strict=True)
        )
    ]


class Audit(Study):
    """Whether a game is broken, and why. `timesim.audit` makes one.

    Examples
    --------
    >>> audit = timesim.audit("trekking", seed=1, bots="greedy", crystal_points=10)
    >>> audit.findings.head()
    >>> audit.example("dominant")
    >>> audit.plot("seats")
    """

    kind = "audit"

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._by_language = evidence, dict[str, Examination]()

    @classmethod
    def play(cls, design: Design[Any], runner: Runner) -> None:
        design.notes[FOUND] = found = {}
        with runner.bulletin() as bulletin:

            def tell(so_far: list[Examination]) -> None:
                if bulletin.is_shown:
                    bulletin.tell([str(each.statement) for each in so_far[-1].settled()])

            examined = examine(evidence(design, {}), runner, _BEFORE_HANDICAP, tell)
            tell(examined)
            for each in examined:
                if best := handicap(each, runner):
                    found[each.evidence.prefix] = {HANDICAP: best}
        runner.advance(1)

    @classmethod
    def read(cls, design: Design[Any], parts: Parts) -> Self | None:
        (found,) = evidence(design, parts)
        return cls(found) if found.main.has(USUAL) else None

    @property
    def examination(self) -> Examination:
        """Its checks, in the spoken language."""
        if spoken() not in self._by_language:
            self._by_language[spoken()] = Examination(self._evidence)
        return self._by_language[spoken()]

    @property
    def findings(self) -> pd.DataFrame:
        """Worst first: check, subject, level, estimate, low, high, sentence."""
        return self.table.reset_index()[COLUMNS]

    @property
    def table(self) -> pd.DataFrame:
        """The findings by check and subject, with their games and both bots.

        `holds` says whether the second bot finds the same, and is None where that is not known.
        """
        with speaking(self._language):
            rows = [
                (
                    *(each.check, each.subject, each.level, *each.figure),
                    *(spaced(str(each.statement), _support(each)), each.games),
                    *(f.bot.name if f and f.bot else "" for f in (each, each.second)),
                    each.holds,
                )
                for each in self.examination.findings
            ]
        frame = pd.DataFrame(rows, columns=[*COLUMNS, "games", "bots", "second_bots", "holds"])
        return frame.set_index(COLUMNS[:2])

    @property
    def handicap(self) -> Json | None:
        """The smallest change of start values that evened the seats, as `change` takes it.

        None if the seats are even as they are, or if no handicap held up on fresh deals.
        """
        return Seats(self._evidence.main, self.examination.ladder).handicap

    def example(self, check: str) -> "Game":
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
            return self._check(check, "check").examples()[0]

    def _check(self, name: object, place: str) -> Check:
        """One that has findings. `place` is the argument's name in an error."""
        checks = {check.name: check for check in self.examination.checks}
        if not (check := checks[choose(place, name, checks)]).findings:
            raise InputError(f"{place}: {check.why_not()}")
        return check

    @property
    def provenance(self) -> Json:
        asked, second = self._evidence.asked, self.examination.ladder.second
        return {
            **super().provenance,
            "second_bots": {"name": second.key} if second else None,
            **{name: asked[name] for name in ("checks", "effort", "thresholds")},
        }

    @property
    def played(self) -> list[tuple[Match, Part]]:
        main, second = self._evidence.main, self.examination.ladder.second
        both = [(second.match, second.usual)] if second and second.has(USUAL) else []
        return [(self._evidence.match, main.usual), *both]

    def on_games(self) -> list[str]:
        told = any(f.subject == "cut off" and f.is_fault for f in self.examination.answers[:1])
        return [] if told or self._evidence.solved is not None else super().on_games()

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"findings": self.table}

    def draw(self, kind: str | None) -> "Figure":
        from timesim.ui.studies import panels, scorecard

        if kind is None:
            return scorecard.draw(self, self.examination.checks)
        check = self._check(kind, "kind")
        both = (f.bot.title for f in (check.answer, check.answer.second) if f and f.bot)
        return panels.draw(self, Picture(check.heading, check.panels(), list(both)))

    def question(self) -> str:
        engine = self.engine
        fields = {"game": engine.title, "n": engine.players}
        if self.provenance["changed"] or engine.setup != type(engine.setup)():
            return say("Is this variant of {game} a good game for {n} players?", **fields)
        return say("Is {game} a good game for {n} players?", **fields)

    def basis(self) -> str:
        evidence = self._evidence
        others = [evidence.games(key) for key in BOTS if key != evidence.main.key]
        fields: Json = {"first": evidence.main.title, "seed": evidence.match.seed}
        if second := next((each for each in others if each.has(USUAL)), None):
            return say(
                "Played by the bot {first}, and checked again by {second} (seed {seed}).",
                second=second.title,
                **fields,
            )
        return say("Played by the bot {first} (seed {seed}).", **fields)

    def sentences(self) -> list[Line]:
        examination = self.examination
        if not (answers := examination.answers):
            return [Statement(say("Nothing could be checked in this game."))]
        worst, *others = answers
        if self._evidence.solved is None and any(each.unplayed for each in answers):
            answer = say("The bots cannot play this game well enough to judge it.")
            faults = [each.claim for each in answers if each.is_fault][:_MOST_CLAIMS]
            rest = say("As far as they can tell, {claims}.", claims="; ".join(faults))
            return [
                Statement(answer),
                examination.doubt or beyond_the_bots(),
                *[rest] * bool(faults),
            ]
        if worst.level == "broken":
            answer = say("The game is broken: {claim}.", claim=worst.claim)
        elif worst.level == "warning":
            answer = say("No check finds it broken, but {claim}.", claim=worst.claim)
        elif worst.level == "unknown":
            answer = say("No fault shows so far, but {claim}.", claim=worst.claim)
        elif len(examination.checks) == len(CHECKS):
            answer = say("The game is sound: no check finds a fault.")
        else:
            asked = Listing(translated(CHECKS[each.check].topic) for each in answers)
            answer = say("No fault shows in {topics}. Nothing else was checked.", topics=asked)
        open_ones = [translated(CHECKS[f.check].topic) for f in others if f.level == "unknown"]
        if faults := [each.claim for each in others if each.is_fault]:
            rest = say("Besides, {claims}.", claims="; ".join(faults[:_MOST_CLAIMS]))
        elif open_ones:
            rest = say("The games were too few to judge {topics}.", topics=Listing(open_ones))
        elif worst.level == "fine":
            rest = say("That is the figure that comes nearest to a warning.")
        else:
            rest = say("The other checks find no fault.") if others else ""
        return [Statement(answer), worst.detail, *filter(None, [rest])]

    def sections(self) -> list[Section]:
        """What needs attention comes first."""
        checks = {check.name: check for check in self.examination.checks}
        order = [each.check for each in self.examination.answers if each.is_fault]
        return [_section(checks[name]) for name in dict.fromkeys([*order, *checks])]


def _support(finding: Finding) -> str:
    """Which bot a finding rests on, and whether it holds under the other."""
    if finding.bot is None:
        return ""
    games = verdicts.games(finding.games)
    rests = say("This rests on the bot {bot} ({games}).", bot=finding.bot.title, games=games)
    if (other := finding.second) is None or other.bot is None:
        return rests
    fields = {"bot": other.bot.title, "figure": other.brief}
    if finding.holds is None:
        return spaced(rests, say("The games of {bot} do not settle it ({figure}).", **fields))
    if finding.holds:
        return spaced(rests, say("It holds with {bot} too ({figure}).", **fields))
    changes = say(
        "That changes with skill: with {bot}, {claim} ({figure}).", claim=other.claim, **fields
    )
    return spaced(rests, changes)


def _section(check: Check) -> Section:
    if not check.findings:
        return Section(check.heading, [check.why_not()])
    answer = check.answer
    lines = [
        Statement(answer.statement.answer, spaced(answer.detail, _support(answer))),
        *[check.doubt] * bool(check.doubt and answer.unplayed),
        *check.remarks(),
        spaced(say("How it is checked:"), check.method()),
    ]
    games = {f"{check.name}{'-again' * n}.toml": game for n, game in enumerate(check.examples())}
    return Section(check.heading, lines, [check.name], downloads=games, level=answer.level)
