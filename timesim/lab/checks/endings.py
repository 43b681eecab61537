"""Whether games end, and with a winner."""

from typing import TYPE_CHECKING, ClassVar

from timesim.engine.batch import Mask
from timesim.engine.contract import Engine, Json
from timesim.lab.audit.findings import Finding, Scale, hundredths, in_hundred
from timesim.lab.checks.base import Check
from timesim.lab.checks.seats import is_beyond_the_bots, solved
from timesim.lab.outline import Line, Panel
from timesim.lab.stats.intervals import Interval
from timesim.language import say, sayable

if TYPE_CHECKING:
    from timesim.game import Game

DRAWS, CUT_OFF = "draws", "cut off"


class Endings(Check):
    name = "endings"
    question = sayable("Do games end, and with a winner?")
    topic = sayable("how games end")
    #: The games that are drawn, and those that are cut off.
    thresholds: ClassVar = {"endings": (0.3, 0.8), "cut_off": (0.01, 0.2)}
    order = 0

    def _ended(self, subject: str) -> Mask:
        """[game] A game that is cut off is no draw."""
        stopped = self.usual.stopped
        return stopped if subject == CUT_OFF else (self.usual.winners.sum(axis=1) > 1) & ~stopped

    def measure(self) -> list[Finding]:
        has_limit = type(self.engine).cut_off is not Engine.cut_off
        return [self._draws(), *([self._cut_off()] if has_limit else [])]

    def _draws(self) -> Finding:
        values, exact = self.games.of_usual(self._ended(DRAWS)), self.evidence.solved
        figure = values.rate() if exact is None else Interval(*[float(exact == 0.5)] * 3)
        judgement, fields = Scale(0, *self.marks()).judge(figure), in_hundred(figure)
        claim = {
            "fine": say("most games have one winner"),
            "warning": say("many games are drawn"),
            "broken": say("nearly every game is drawn"),
            "unknown": say("it is open how many games are drawn"),
        }[judgement.level]
        told: Json = {
            "claim": claim,
            "detail": say(
                "Of 100 games, {rate} end with a shared win ({low} to {high}).", **fields
            ),
            "brief": say("{rate} draws in 100", **fields),
            "values": values,
        }
        if exact is not None:
            claim = say("with best play every game is drawn") if figure.estimate else claim
            told |= {"claim": claim, "detail": solved(self), "bot": None, "values": None}
        found = self.finding(DRAWS, judgement=judgement, figure=figure, name=say("Draws"), **told)
        return self.unplayed(found) if is_beyond_the_bots(self) else found

    def _cut_off(self) -> Finding:
        values = self.games.of_usual(self._ended(CUT_OFF))
        judgement = Scale(0, *self.marks("cut_off")).judge(figure := values.rate())
        if self.evidence.solved is not None and not figure.estimate:
            judgement = judgement.certain("fine")  # its few lines of play repeat, and all end
        fields = in_hundred(figure)
        return self.finding(
            CUT_OFF,
            judgement=judgement,
            figure=figure,
            name=say("Cut off"),
            claim={
                "fine": say("games come to an end"),
                "warning": say("some games never end, and are cut off"),
                "broken": say("many games never end, and are cut off"),
                "unknown": say("it is open whether all games come to an end"),
            }[judgement.level],
            detail=say(
                "Of 100 games, {rate} are cut off at the limit on moves ({low} to {high}).",
                **fields,
            ),
            brief=say("{rate} in 100 are cut off", **fields),
            values=values,
        )

    def summary(self) -> str:
        return say("games end, and mostly with one winner")

    def remarks(self) -> list[Line]:
        return [each.statement for each in self.findings[1:] if each.level != "fine"]

    def method(self) -> str:
        marks = map(hundredths, (*self.marks(), *self.marks("cut_off")))
        return say(
            "Draws are worth a look from {draws} games in 100, and broken from {many_draws}. "
            "Games that are cut off are worth a look from {cut}, and broken from {many_cut}.",
            **dict(zip(("draws", "many_draws", "cut", "many_cut"), marks, strict=True)),
        )

    def panels(self) -> list[Panel]:
        return [Panel(say("Part of all games"), [each.dot for each in self.findings])]

    def examples(self) -> "list[Game]":
        shown, subject = self.speaker, self.answer.subject
        if not (ended := shown._ended(subject)).any():
            return [shown.typical(say("A typical game"))]
        title = say("A typical draw") if subject == DRAWS else say("A game that was cut off")
        return [shown.typical(title, ended)]
