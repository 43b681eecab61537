"""How much of the result chance decides, and whether a better player can make up for it.

As in backgammon programs, the luck of a move is how much a player's chance to win changes by what
then comes up, against other rolls or cards that could have. Chance's part of the result is how
much of it a game's total luck explains. The rest is put down to the players' mistakes. A poor judge
of positions misses some luck, so the figure errs on the low side.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from timesim.bots.learned import learners
from timesim.engine import chance
from timesim.engine.batch import Array, Batch, Ints, joined, where
from timesim.engine.contract import Json
from timesim.lab.audit.costs import Cost
from timesim.lab.audit.evidence import Values
from timesim.lab.audit.findings import LEVELS, Finding, Judgement, Scale, hundredths, in_hundred
from timesim.lab.audit.hints import hints_of
from timesim.lab.checks.base import Check, Jobs
from timesim.lab.outline import Dot, Panel, spaced
from timesim.lab.run import parts
from timesim.lab.run.chance_and_secrets import differ
from timesim.lab.run.jobs import Job
from timesim.lab.run.match import Match
from timesim.lab.run.parts import Part, Script
from timesim.lab.stats.intervals import Interval
from timesim.language import say, sayable

if TYPE_CHECKING:
    from timesim.game import Game

LUCK = "luck"
#: Other outcomes of each move. They make two separate estimates, whose errors then cancel.
_OTHERS = 4
_SECONDS, _GAMES = 16, (60, 300)
_STEADY = 0.02  # a result that varies less than this is as good as fixed


class Luck(Check):
    name = "luck"
    question = sayable("Does chance decide the game?")
    topic = sayable("luck")
    #: Chance's part of the result.
    thresholds: ClassVar = {"luck": (0.5, 0.8)}
    order = 50

    @property
    def _step(self) -> tuple[str, str]:
        return self.games.key, "random"

    def jobs(self) -> Jobs:
        if self.evidence.facts.get("repeats") or not self.wanted(""):
            return
        # A bot that beats a better one than `random` has shown that play matters.
        has_skill = self.ladder.pays((self.games.key, "greedy")) == "fine"
        is_needed = not has_skill or any(each.level != "fine" for each in self.own)
        if self.games.key != "random" and is_needed:
            yield from self.ladder.jobs(self._step, self._gain_judged().level == "unknown")
        judge = self.evidence.games("learned")
        cost = Cost(judge.cost().batch, judge.cost().game * self.hints.judging)
        if look := self.games.look(LUCK, _SECONDS, _GAMES, cost):
            deals = range(len(self.usual))[look.done : look.done + look.games]
            played: Json = {"first": deals.start, "source": self.usual.script.part(deals)}
            if deals:
                job = _Luck(judge.match, len(deals), seconds_a_game=look.seconds_a_game, **played)
                yield look.job, job

    def wants_usual_games(self) -> bool:
        used_up = sum(map(len, self.games.looks(LUCK).values())) == len(self.usual)
        return used_up and super().wants_usual_games()

    def _wins(self) -> Interval:
        """Of its bot among players who move at random."""
        if self.games.key == "random":
            return Interval(self.fair, self.fair, self.fair)
        return wins.rate() if (wins := self.ladder.wins(self._step)) else Interval(self.fair, 0, 1)

    def _gain_judged(self) -> Judgement:
        slight, large = self.marks("seats")
        scale = Scale(-2 * large, -large, -min(2 * slight, large / 2))
        return scale.judge(self._wins().scaled(-1, self.fair))

    def _part(self) -> Values | None:
        """Numbers by deal whose mean is chance's part, and whose spread gives its error."""
        if (along := self.games.values(LUCK, "along")) is None:
            return None
        table, shares = parts.joined([*self.games.looks(LUCK).values()]).columns, self.usual.shares
        spread = np.square(shares - shares.mean(axis=0)).sum(axis=1)[: along.games]
        terms = [along.by_deal, table["size"], table.get("spread", spread)]
        covariance, size, variance = (float(np.mean(each)) for each in terms)
        if min(covariance, size) <= 0 or variance < _STEADY:
            return along.of(along.by_deal * (variance >= _STEADY) / max(variance, _STEADY))
        part = covariance**2 / size / variance
        return along.of(
            part * (1 + 2 * terms[0] / covariance - terms[1] / size - terms[2] / variance)
        )

    def measure(self) -> list[Finding]:
        if self.evidence.facts.get("repeats"):
            return [self._without_chance()]
        if (values := self._part()) is None:
            return []
        figure, gain = values.mean().clipped(0, 1), self._gain_judged()
        part = Scale(0, *self.marks()).judge(figure)
        judgement = max(part, gain, key=lambda each: (LEVELS.index(each.level), -each.severity[0]))
        if part.level == "fine" and gain.level == "broken" and figure.high > 0:
            judgement = Judgement.certain("unknown")  # if neither, what does decide?
        if judgement.level != "fine":
            claim = {
                "warning": say("chance decides much of the game, and a better player gains little"),
                "broken": say("chance decides the game, whoever plays better"),
                "unknown": say("it is open how much chance decides"),
            }[judgement.level]
        elif figure.estimate >= 0.5:
            claim = say("between equals chance decides, but a better player wins")
        else:
            claim = say("play can make up for luck")
        detail = say(
            "Between equal players, the luck that the bots can see explains {rate}% of who wins "
            "({low} to {high}).",
            **in_hundred(figure),
        )
        if self.ladder.wins(self._step):
            against = say(
                "Among players who move at random, the bot wins {rate} games in 100 "
                "({low} to {high}), where {fair} would be even.",
                fair=hundredths(self.fair),
                **in_hundred(self._wins()),
            )
            detail = spaced(detail, against)
        brief = say("chance explains {rate}%", rate=hundredths(figure.estimate))
        told = {"name": say("Chance"), "claim": claim, "detail": detail, "brief": brief}
        return [self.finding(judgement=judgement, figure=figure, values=values, **told)]

    def _without_chance(self) -> Finding:
        return self.finding(
            judgement=Judgement.certain("fine"),
            figure=Interval(0.0, 0.0, 0.0),
            name=say("Chance"),
            claim=say("chance decides nothing"),
            detail=say("The same moves always lead to the same position."),
            brief=say("chance explains {rate}%", rate=0),
            bot=None,
            values=None,
        )

    def method(self) -> str:
        (warning, broken), little = (
            map(hundredths, self.marks()),
            hundredths(self.marks("seats")[1]),
        )
        return say(
            "After each move, the chances to win are set beside those after other rolls or cards "
            "that could have come. The sum is a game's luck. If it explains {warning}% of who "
            "wins, that is worth a look, and {broken}% is broken, but only if good play gains "
            "fewer than {little} wins in 100 on random play.",
            warning=warning,
            broken=broken,
            little=little,
        )

    def panels(self) -> list[Panel]:
        panels = [Panel(say("Part of the result"), [self.answer.dot], self.marks()[0])]
        shown = self.speaker
        if self.ladder.wins(shown._step):
            axis = say("Games won among random players (dashed: an even match)")
            panels.append(Panel(axis, [Dot(shown.games.title, shown._wins())], self.fair))
        return panels

    def examples(self) -> "list[Game]":
        shown = self.speaker
        if (along := shown.games.values(LUCK, "along")) is None:
            return [shown.typical(say("A typical game"))]
        lucky, unlucky = (
            int(along.by_deal.to_numpy().argmax()),
            int(along.by_deal.to_numpy().argmin()),
        )
        return [
            shown.game(shown.usual, lucky, say("The game with the luckiest winner")),
            shown.game(shown.usual, unlucky, say("The game with the least lucky winner")),
        ]


@dataclass(frozen=True, eq=False)
class _Luck(Job):
    """Judges usual games. A row has the game's luck `along` its result, and its `size`."""

    @property
    def needs_bots(self) -> bool:
        return True

    def play(self, deals: range) -> Part:
        assert self.source
        engine, (part, luck) = self.match.engine, judged(self.match, deals, self.source)
        along = (luck.mean(axis=0) * (part.shares.T - 1 / engine.players)).sum(axis=0)
        columns = {"deal": np.array(deals), "along": along, "size": luck.prod(axis=0).sum(axis=0)}
        return replace(part, columns=columns)


def judged(match: Match, deals: range, script: Script) -> tuple[Part, Array]:
    """How recorded games end, and [estimate, player, game] their luck, whose true mean is 0."""
    engine, state, hints = match.engine, match.start(deals), hints_of(match.engine)
    tally, every = _Tally(match, len(deals)), np.arange(len(deals))
    tally.add(state, engine.start(_other_keys(state, every, 0)), every)
    for number, (games, moves) in enumerate(script.steps(), 1):
        others = state.select(np.tile(games, _OTHERS))
        others = hints.reshuffle(others, _other_keys(state, games, number))
        engine.step(others, np.arange(len(others)), np.tile(moves, _OTHERS))
        engine.step(state, games, moves)
        tally.add(state, others, games)
    return Part.of(engine, state, script.lengths), tally.total()


def _other_keys(state: Batch, games: Ints, number: int) -> chance.Keys:
    count = np.arange(_OTHERS).repeat(len(games)) + number * _OTHERS + (1 << 44)
    return chance.bits(np.tile(state.key[games], _OTHERS), chance.Stream.GUESSES, count)


class _Tally:
    """Sums luck. Positions wait until there are enough of them to be worth a call of the judge."""

    def __init__(self, match: Match, games: int) -> None:
        self._judge = next(learners(match.bots)).judge(match.engine)
        self._most = match.engine.batch_size // 2
        self._luck = np.zeros((2, match.engine.players, games))  # [estimate, player, game]
        self._waiting: list[
            tuple[Batch, Ints, Array]
        ] = []  # with games and [estimate, row] weights

    def add(self, state: Batch, others: Batch, games: Ints) -> None:
        """`others` are `_OTHERS` outcomes for each of the games, one set after the other."""
        every = np.tile(games, _OTHERS)
        others.key = state.key[every]
        if (i := where(differ(state.select(every), others))).size:
            weights = np.eye(2).repeat(len(every) // 2, axis=1) * 2 / _OTHERS
            weights *= np.isin(np.arange(len(every)), i)
            own = weights.reshape(2, _OTHERS, -1).sum(axis=1)
            rows = where(own.any(axis=0))
            self._waiting += [(others.select(i), every[i], -weights[:, i])]
            self._waiting += [(state.select(games[rows]), games[rows], own[:, rows])]
        if sum(len(each[0]) for each in self._waiting) >= self._most:
            self.total()

    def total(self) -> Array:
        """[estimate, player, game]"""
        if self._waiting:
            states, games, weights = zip(*self._waiting, strict=True)
            batch = joined(states)
            self._judge.play_on(batch, batch.key, hints_of(self._judge.engine).foresight)
            values = np.hstack(weights)[:, None] * self._judge.chances(batch)
            np.add.at(self._luck.T, np.concatenate(games), values.T)
            self._waiting = []
        return self._luck
