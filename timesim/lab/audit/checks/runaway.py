"""How early the winner is known."""

from timesim.lab.audit import sequential
from timesim.lab.audit.checks.base import Check, Dot, Panel, margins, typical
from timesim.lab.audit.findings import Finding, Scale, hundredths, in_hundred
from timesim.lab.audit.inquiry import Inquiry
from timesim.lab.audit.sequential import Interval
from timesim.lab.audit.usual import STAGES, USUAL
from timesim.lab.outline import Line
from timesim.language import say, sayable
from timesim.play.game import Game

_HALF_TIME = len(STAGES) // 2
_KNOWN = 0.9


class Runaway(Check):
    name = "runaway"
    question = sayable("Does it stay open until late?")
    topic = sayable("an early winner")

    def measure(self) -> list[Finding]:
        figure, (warning, broken) = (
            _curve(self.inquiry)[_HALF_TIME],
            self.inquiry.thresholds.runaway,
        )
        scale = Scale(min(self.fair, warning / 2), warning, broken, (self.fair + warning) / 2)
        claim = {
            "fine": say("the game is still open at half time"),
            "warning": say("the winner is mostly known at half time"),
            "broken": say("the game is over at half time"),
            "unknown": say("it is open how early the winner is known"),
        }[level := scale.level(figure)]
        fields = in_hundred(figure)
        detail = say(
            "Whoever stands best at half time wins {rate} games in 100 ({low} to {high}).", **fields
        )
        brief = say("the favourite wins {rate} in 100", rate=fields["rate"])
        return [
            Finding(
                *(self.name, "", level, figure, scale.severity(figure)),
                *(say("The favourite at half time"), claim, detail, brief, len(self.usual["deal"])),
            )
        ]

    def wants_usual_games(self) -> bool:
        return any(finding.is_open for finding in self.findings)

    def remarks(self) -> list[Line]:
        unsure = [n for n, rate in enumerate(_curve(self.inquiry)) if rate.estimate < _KNOWN]
        if (stage := max(unsure, default=-1) + 1) == len(STAGES):
            return [
                say("Even shortly before the end, the favourite loses one game in ten or more.")
            ]
        text = say(
            "After {part}% of the game, the favourite wins nine games in ten.",
            part=hundredths(STAGES[stage]),
        )
        return [text]

    def method(self) -> str:
        warning, broken = map(hundredths, self.inquiry.thresholds.runaway)
        if self.engine.variant.game.tactics:
            who = say("The favourite has the best score, counting what the position promises.")
        else:
            who = say("The favourite has the best score.")
        limits = say(
            "If the favourite at half time wins {warning} games in 100, that is worth a look, "
            "and {broken} is broken.",
            warning=warning,
            broken=broken,
        )
        return f"{who} {limits}"

    def panels(self) -> list[Panel]:
        second = _curve(self.second) if self.second and USUAL in self.second.rows else None
        dots = [
            Dot("", rate, second=second[stage] if second else None)
            for stage, rate in enumerate(_curve(self.inquiry))
        ]
        return [Panel(say("Games won by the favourite"), dots, self.fair, stages=STAGES.tolist())]

    def examples(self) -> list[Game]:
        won = self.usual["favourite"][:, _HALF_TIME] > 0
        if self.answer.is_fault or won.all():
            title, among = say("A game that was decided at half time"), won
        else:
            title, among = say("A game that turned after half time"), ~won
        return [self.game(self.usual, typical(margins(self.usual), among), title)]


def _curve(inquiry: Inquiry) -> list[Interval]:
    """By stage, how often the favourite wins."""
    looks = inquiry.looks(USUAL)
    return [sequential.rate(won, looks) for won in inquiry.rows[USUAL]["favourite"].T]
