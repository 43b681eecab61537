"""How much of the result the deal decides: the same deals, played again and again."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from timesim.bots.levels import Slipping
from timesim.engine.batch import Array, Ints
from timesim.lab.audit import playing, sequential
from timesim.lab.audit.checks.base import FRESH_DEALS, Check, Dot, Panel, typical
from timesim.lab.audit.findings import Finding, Scale, hundredths, in_hundred
from timesim.lab.audit.hints import Cost
from timesim.lab.audit.inquiry import Task
from timesim.lab.audit.playing import Rows
from timesim.lab.audit.sequential import Interval
from timesim.lab.run.match import Match
from timesim.language import say, sayable
from timesim.play.game import Game

LUCK = "luck"
PLAYS = 4  # of each deal
#: Random decisions in 100. Without any, a bot would play a deal the same way each time.
SLIPS = 5
_SECONDS, _DEALS = 12, (24, 400)


class Luck(Check):
    name = "luck"
    question = sayable("Does the deal decide the game?")
    topic = sayable("luck")

    def tasks(self) -> Iterator[Task]:
        inquiry, cost = self.inquiry, self.inquiry.cost()
        if inquiry.first and cost.game > inquiry.first.cost().game and not self.wanted([""]):
            return  # a slower bot is asked only about a fault
        look = inquiry.look(LUCK, _SECONDS, _DEALS, Cost(cost.batch, cost.game * PLAYS))
        if look and (look.number == 0 or any(each.is_open for each in self.findings)):
            first, games = 2 * FRESH_DEALS + look.done, np.full(look.games, PLAYS)
            yield from look._replace(cost=cost).tasks(
                games, lambda some: partial(_replay, inquiry.table, first + some)
            )

    def _agreement(self) -> tuple[Array, float]:
        """[deal] how often two of its plays have one winner, and that for two different deals."""
        shares = self.inquiry.rows[LUCK]["shares"].reshape(-1, PLAYS, self.engine.players)
        pairs = np.square(shares.sum(axis=1)).sum(axis=1) - np.square(shares).sum(axis=(1, 2))
        return pairs / (PLAYS * (PLAYS - 1)), float(np.square(shares.mean(axis=(0, 1))).sum())

    def measure(self) -> list[Finding]:
        if LUCK not in self.inquiry.rows:
            return []
        same, by_chance = self._agreement()
        figure = Interval(0.0, 0.0, 1.0)  # where one seat wins every game, no deal can show
        if by_chance < 1:
            agreed = sequential.rate(same, self.inquiry.looks(LUCK))
            figure = agreed.scaled(1 / (1 - by_chance), by_chance).clipped(0, 1)
        warning, broken = self.inquiry.thresholds.luck
        scale, fields = Scale(0, warning, broken, harmless=warning / 2), in_hundred(figure)
        claim = {
            "fine": say("the play matters more than the deal"),
            "warning": say("the deal decides much of the game"),
            "broken": say("the deal decides the game"),
            "unknown": say("it is open how much the deal decides"),
        }[level := scale.level(figure)]
        detail = say(
            "The deal accounts for {rate}% of who wins ({low} to {high}), "
            "and the play for the rest.",
            **fields,
        )
        name, brief = say("The deal"), say("{rate}% is the deal", rate=fields["rate"])
        return [
            Finding(
                *(self.name, "", level, figure, scale.severity(figure)),
                *(name, claim, detail, brief, len(same) * PLAYS),
            )
        ]

    def method(self) -> str:
        warning, broken = map(hundredths, self.inquiry.thresholds.luck)
        return say(
            "Each deal is played {plays} times, by bots that make {slips} decisions in 100 at "
            "random. At 100% a deal always has the same winner, and at 0% no more often than two "
            "different deals do. {warning}% is worth a look, and {broken}% is broken.",
            plays=PLAYS,
            slips=SLIPS,
            warning=warning,
            broken=broken,
        )

    def panels(self) -> list[Panel]:
        same, by_chance = self._agreement()
        again = sequential.rate(same, self.inquiry.looks(LUCK))
        dots = [
            Dot(say("The same deal again"), again, self.answer.level),
            Dot(say("Another deal"), Interval(by_chance, by_chance, by_chance)),
        ]
        return [Panel(say("How often the same seat wins the next game too"), dots)]

    def examples(self) -> list[Game]:
        rows, (same, _) = self.inquiry.rows[LUCK], self._agreement()
        first = typical(same) * PLAYS
        alike = rows["shares"][first + 1 : first + PLAYS] @ rows["shares"][first]
        other = first + 1 + int(alike.argmax() if self.answer.is_fault else alike.argmin())
        return [
            self.game(rows, first, say("One deal, played once")),
            self.game(rows, other, say("The same deal, played again")),
        ]


def _replay(match: Match, deals: Ints) -> Rows:
    games, plays = deals.repeat(PLAYS), np.tile(np.arange(PLAYS), len(deals))
    who = np.zeros((match.engine.players, len(games)), np.intp)
    table = playing.Seating([Slipping(match.bots[0], SLIPS)], who, plays).at(match)
    rows = playing.play(table, playing.dealt(match, games))
    return {"deal": games, "shares": rows["shares"], "moves": rows["moves"]}
