"""Whether thinking harder keeps paying: a ladder of bots, each against the one below it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from timesim import bots
from timesim.bots import titles
from timesim.bots.base import Bot
from timesim.bots.learned import Expert
from timesim.engine.batch import Ints
from timesim.lab.audit import playing, sequential
from timesim.lab.audit.checks.base import Check, Dot, Panel
from timesim.lab.audit.findings import (
    BROKEN,
    Finding,
    Scale,
    at_most_warning,
    hundredths,
    in_hundred,
)
from timesim.lab.audit.inquiry import Task, learner
from timesim.lab.audit.playing import Rows
from timesim.lab.audit.sequential import Interval
from timesim.lab.outline import Line, Statement
from timesim.lab.run.match import Match
from timesim.lab.vocabulary import quoted
from timesim.language import say, sayable
from timesim.play.game import Game

_SECONDS, _TOP_SECONDS = 12, 30  # for a step, and for the one that searches
_GAMES = 24, 300
_BUDGET = 40  # of `search`, in simulations a decision
_MOST_STEPS = 3


class Skill(Check):
    name = "skill"
    question = sayable("Does thinking harder pay?")
    topic = sayable("skill")

    def _ladder(self) -> dict[str, Bot]:
        """Bots that have not learned these rules would be no fair rungs."""
        ladder = {name: bots.bot(name) for name in ("random", "greedy")}
        if learned := learner(self.inquiry.table.bots[0]):
            return {**ladder, "learned": learned, "expert": Expert(learned)}
        return {**ladder, "search": bots.bot("search", budget=_BUDGET)}

    def tasks(self) -> Iterator[Task]:
        if self.inquiry.first:
            return
        ladder = self._ladder()
        for number, names in enumerate(pairwise(ladder)):
            weak, strong = (self.inquiry.seating(ladder[name]).bots[0] for name in names)
            seconds = _TOP_SECONDS if number == len(ladder) - 2 else _SECONDS
            cost = self.inquiry.cost(weak, strong)
            look = self.inquiry.look(f"step{number}", seconds, _GAMES, cost)
            if look and (number not in self.steps or self.steps[number].level == "unknown"):
                step = partial(_step, self.inquiry.seating(weak), strong, names, look.done)
                games = np.ones(look.games, np.intp)
                yield from look.tasks(games, partial(partial, step))

    @cached_property
    def steps(self) -> dict[int, Finding]:
        """From the bottom of the ladder. One that pays is fine."""
        played = (n for n in range(_MOST_STEPS) if f"step{n}" in self.inquiry.rows)
        return {number: self._judged(f"step{number}") for number in played}

    def _judged(self, experiment: str) -> Finding:
        rows, (slight, large) = self.inquiry.rows[experiment], self.inquiry.thresholds.seats
        figure = sequential.rate(rows["won"], self.inquiry.looks(experiment))
        scale, gain = Scale(-large, -slight, slight, harmful=0), figure.scaled(-1, self.fair)
        fields, fair = in_hundred(figure), hundredths(self.fair)
        named = {side: titles.title(str(rows[side][0])) for side in ("strong", "weak")}
        detail = say(
            "The bot {strong} wins {rate} games in 100 against the simpler {weak} "
            "({low} to {high}), where {fair} would be even.",
            fair=fair,
            **fields,
            **{side: quoted(name) for side, name in named.items()},
        )
        brief = say("the better bot wins {rate} in 100; even is {fair}", fair=fair, **fields)
        return Finding(
            *(self.name, "", at_most_warning(scale.level(gain)), figure, scale.severity(gain)),
            *(say("{strong} against {weak}", **named), "", detail, brief, len(rows["won"])),
        )

    def measure(self) -> list[Finding]:
        if not self.steps:
            return []
        first, *higher = steps = list(self.steps.values())
        paying = [step for step in higher if step.level == "fine"]
        flat = [step for step in higher if step.level == "warning"]
        if paying and paying[-1] is steps[-1]:
            found = replace(paying[-1], claim=say("thinking harder pays, up to the best bot"))
        elif paying:
            found = replace(paying[-1], claim=say("thinking harder pays"))
        elif first.level == "warning" and flat:
            claim, severity = say("thinking does not pay at all"), Interval(*[BROKEN + 0.5] * 3)
            found = replace(first, level="broken", claim=claim, severity=severity)
        elif flat:
            found = replace(flat[0], claim=say("thinking harder soon stops paying"))
        else:
            claim = say("it is open whether thinking harder keeps paying")
            found = replace(steps[-1], level="unknown", claim=claim)
        return [replace(found, games=sum(step.games for step in steps))]

    def remarks(self) -> list[Line]:
        names = dict.fromkeys(
            str(self.inquiry.rows[f"step{number}"][side][0])
            for number in self.steps
            for side in ("weak", "strong")
        )
        ladder = " ".join(f"{quoted(titles.title(n))}: {titles.meaning(n)}" for n in names)
        return [Statement(say("The ladder of bots."), ladder)]

    def method(self) -> str:
        return say(
            "Each bot takes one seat, and the bot below it all others. A step pays if it clearly "
            "brings {warning} more wins in 100. If only the first pays, that is worth a look. If "
            "none does, the game is broken.",
            warning=hundredths(self.inquiry.thresholds.seats[0]),
        )

    def panels(self) -> list[Panel]:
        dots = [Dot.of(step) for step in self.steps.values()]
        return [Panel(say("Games won by the better bot (dashed: an even match)"), dots, self.fair)]

    def examples(self) -> list[Game]:
        number = next(n for n, step in self.steps.items() if step.name == self.answer.name)
        rows, wins = self.inquiry.rows[f"step{number}"], self.answer.level == "fine"
        row = int(((rows["won"] > 0) == wins).argmax())
        title = say(
            "{match}, with the better bot in seat {number}",
            match=self.answer.name,
            number=rows["seat"][row] + 1,
        )
        return [self.game(rows, row, title)]


def _step(match: Match, strong: Bot, names: tuple[str, str], done: int, games: Ints) -> Rows:
    rows = playing.challenge(match, [strong], games * 0, done + games)
    return {**rows, "weak": np.full(len(games), names[0]), "strong": np.full(len(games), names[1])}
