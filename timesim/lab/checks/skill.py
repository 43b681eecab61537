"""Whether thinking harder keeps paying: a ladder of bots, each against the one below it."""

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from timesim.bots import titles
from timesim.lab.audit.findings import Finding, Judgement, Scale, hundredths, in_hundred
from timesim.lab.audit.ladder import Step
from timesim.lab.checks.base import Check, Jobs
from timesim.lab.checks.seats import is_beyond_the_bots
from timesim.lab.outline import Dot, Level, Line, Panel, Statement
from timesim.lab.run.parts import joined
from timesim.language import say, sayable

if TYPE_CHECKING:
    from timesim.game import Game

_FUTILE = 90  # deals


class Skill(Check):
    name = "skill"
    question = sayable("Does thinking harder pay?")
    topic = sayable("skill")
    order = 70

    @cached_property
    def steps(self) -> list[Step]:
        """From the bottom. A bot that has not learned these rules counts only where it wins."""
        evidence, ladder, climb = self.evidence, self.ladder, ("learned", "greedy")
        if evidence.solved is not None:
            top = [evidence.main.key if evidence.learns else "perfect"]
        elif ladder.wins(("search", "greedy")) or evidence.screening:
            top = ["search"]
        elif evidence.learns and ladder.can_afford(("expert", "learned")):
            top = ["learned", "expert"]
        elif evidence.trains or (climb in ladder.steps and ladder.pays(climb) != "warning"):
            top = ["learned"]
        else:
            top = ["search"]
        return [(strong, weak) for weak, strong in pairwise(["random", "greedy", *top])]

    def jobs(self) -> Jobs:
        """From the bottom, and no further than to the first higher step that pays."""
        for number, step in enumerate(self.steps if not self.first else ()):
            below = self.steps[:number]
            if number < 2 or (all(map(self.ladder.wins, below)) and self._verdict[1] != "fine"):
                yield from self.ladder.jobs(step, False if self._is_settled(step) else None)

    def _is_settled(self, step: Step) -> bool:
        """A search is dear, so once there is a verdict it plays on only if it seems to pay."""
        wins = self.ladder.wins(step)
        if wins is None or self.steps[0] not in self._played:
            return False
        is_flat = wins.rate().estimate < self.fair + self.marks("seats")[0]
        is_futile = step[0] == "expert" and wins.games >= _FUTILE and is_flat
        return self._verdict[1] == "fine" or (is_futile and self._verdict[1] != "unknown")

    def wants_usual_games(self) -> bool:
        return False

    @cached_property
    def _played(self) -> dict[Step, Level]:
        return {step: self.ladder.pays(step) for step in self.steps if self.ladder.wins(step)}

    @cached_property
    def _verdict(self) -> tuple[Step, Level, str]:
        """The step that tells most, with the level and the claim of the whole ladder."""
        first, *higher = steps = list(self._played)
        paying, flat = (
            [s for s in higher if self._played[s] == own] for own in ("fine", "warning")
        )
        if paying:
            return paying[-1], "fine", say("thinking harder pays")
        if flat and self._played[first] == "warning":
            return first, "broken", say("thinking does not pay at all")
        if flat:
            return flat[0], "warning", say("thinking harder soon stops paying")
        return steps[-1], "unknown", say("it is open whether thinking harder keeps paying")

    def _name(self, step: Step) -> str:
        strong, weak = (titles.title(self.evidence.games(key).name) for key in step)
        return say("{strong} against {weak}", strong=strong, weak=weak)

    def measure(self) -> list[Finding]:
        if self.first or not self._played:
            return []
        (step, level, claim), (slight, large) = self._verdict, self.marks("seats")
        wins = self.ladder.wins(step)
        assert wins
        figure, (strong, weak) = wins.rate(), (self.evidence.games(key).title for key in step)
        fields = {"fair": hundredths(self.fair), **in_hundred(figure)}
        severity = Scale(-large, -slight, slight).judge(figure.scaled(-1, self.fair)).severity
        found = self.finding(
            judgement=Judgement.certain(level) if level == "broken" else Judgement(level, severity),
            figure=figure,
            name=self._name(step),
            claim=claim,
            detail=say(
                "The bot {strong} wins {rate} games in 100 against the simpler {weak} "
                "({low} to {high}), where {fair} would be even.",
                strong=strong,
                weak=weak,
                **fields,
            ),
            brief=say("the better bot wins {rate} in 100; even is {fair}", **fields),
            bot=None,
            values=wins.of(-wins.by_deal),
        )
        # A flat ladder may only mean that no bot has understood the game.
        blind = found.is_fault and (is_beyond_the_bots(self) or self.ladder.doubt())
        return [self.unplayed(found) if blind else found]

    def remarks(self) -> list[Line]:
        keys = dict.fromkeys(key for step in self._played for key in reversed(step))
        rungs = (self.evidence.games(key) for key in keys)
        ladder = " ".join(f"{each.title}: {titles.meaning(each.name)}" for each in rungs)
        return [Statement(say("The ladder of bots."), ladder)]

    def method(self) -> str:
        return say(
            "Each bot takes one seat, and the bot below it all others. A step pays if it clearly "
            "brings {warning} more wins in 100. If only the first pays, that is worth a look. If "
            "none does, the game is broken.",
            warning=hundredths(self.marks("seats")[0]),
        )

    def panels(self) -> list[Panel]:
        wins = {step: values for step in self._played if (values := self.ladder.wins(step))}
        dots = [Dot(self._name(step), own.rate(), self._played[step]) for step, own in wins.items()]
        return [Panel(say("Games won by the better bot (dashed: an even match)"), dots, self.fair)]

    def examples(self) -> "list[Game]":
        (strong, weak), level, _ = self._verdict
        part = joined([*self.evidence.games(weak).looks(f"against-{strong}").values()])
        seats = part.columns["seat "].astype(np.intp)
        row = int(((part.shares[np.arange(len(part)), seats] > 0) == (level == "fine")).argmax())
        title = say(
            "{match}, with the better bot in seat {number}",
            match=self.answer.name,
            number=seats[row] + 1,
        )
        return [self.game(part, row, title)]
