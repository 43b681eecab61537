"""How early the winner is known."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from timesim.bots.tactics import tactics
from timesim.engine.batch import Array, Batch, Ints, where
from timesim.engine.contract import Engine
from timesim.lab.audit.evidence import Values
from timesim.lab.audit.findings import Finding, Scale, hundredths, in_hundred
from timesim.lab.audit.usual_games import Measure, Snapshots
from timesim.lab.checks.base import Check
from timesim.lab.outline import Dot, Line, Panel
from timesim.lab.run.measuring import Watcher
from timesim.lab.run.parts import Part
from timesim.language import say, sayable

if TYPE_CHECKING:
    from timesim.game import Game

#: The parts of a game's decisions after which its favourite is noted.
STAGES = np.arange(1, 10) / 10
_HALF_TIME = len(STAGES) // 2
_KNOWN = 0.9


class Favourites(Measure):
    """By stage, the share of the win of whoever stood best then."""

    def __init__(self, watch: Watcher, part: Part) -> None:
        super().__init__(watch, part)
        self._played = where(part.decisions > 0)
        decisions = (part.decisions[self._played, None] * STAGES).astype(np.intp).ravel()
        self._stages = Snapshots(self._played.repeat(len(STAGES)), decisions)

    def note(self, number: int, games: Ints, moves: Ints) -> None:
        self._stages.note(number, self.watch.state)

    def columns(self) -> dict[str, Array]:
        won = np.ones((len(self.part), len(STAGES)))  # a game without a move is decided at once
        if self._played.size:
            outlook = _outlook(self.engine, self._stages.batch())
            ahead = outlook == outlook.max(axis=0)
            shares = self.part.shares[self._played].T.repeat(len(STAGES), axis=1)
            shares = (shares * ahead).sum(axis=0) / ahead.sum(axis=0)
            won[self._played] = shares.reshape(-1, len(STAGES))
        return {f"favourite {stage}": each for stage, each in enumerate(won.T)}


def _outlook(engine: Engine[Any], state: Batch) -> Array:
    """[player, game] the score, with what the position promises if the game can tell that."""
    if engine.variant.game.tactics is None:
        return engine.scores(state)
    part = tactics(engine.name)
    return part.outlook(state, part.Weights())


class Runaway(Check):
    name = "runaway"
    question = sayable("Does it stay open until late?")
    topic = sayable("an early winner")
    #: How often the favourite at half time wins.
    thresholds: ClassVar = {"runaway": (0.85, 0.95)}
    order = 60
    measures = (Favourites,)

    def _curve(self) -> list[Values]:
        """By stage, how the favourite fares."""
        table = self.usual.columns
        return [self.games.of_usual(table[f"favourite {stage}"]) for stage in range(len(STAGES))]

    def measure(self) -> list[Finding]:
        values, (warning, broken) = self._curve()[_HALF_TIME], self.marks()
        judgement = Scale(min(self.fair, warning / 2), warning, broken).judge(
            figure := values.rate()
        )
        fields = in_hundred(figure)
        found = self.finding(
            judgement=judgement,
            figure=figure,
            name=say("The favourite at half time"),
            claim={
                "fine": say("the game is still open at half time"),
                "warning": say("the winner is mostly known at half time"),
                "broken": say("the game is over at half time"),
                "unknown": say("it is open how early the winner is known"),
            }[judgement.level],
            detail=say(
                "Whoever stands best at half time wins {rate} games in 100 ({low} to {high}).",
                **fields,
            ),
            brief=say("the favourite wins {rate} in 100", rate=fields["rate"]),
            values=values,
        )
        return [found]

    def obstacle(self) -> str:
        if self.evidence.solved in (0, 1):
            return say("With best play, the winner is known before the first move.")
        return ""

    def remarks(self) -> list[Line]:
        shown = self.speaker
        unsure = [n for n, each in enumerate(shown._curve()) if each.rate().estimate < _KNOWN]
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
        warning, broken = map(hundredths, self.marks())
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
        both = [self, self.again] if self.speaker is self else [self.again, self]
        first, *second = ([v.rate() for v in c._curve()] for c in both if c and c.own)
        dots = [
            Dot("", rate, second=second[0][n] if second else None) for n, rate in enumerate(first)
        ]
        return [Panel(say("Games won by the favourite"), dots, self.fair, stages=STAGES.tolist())]

    def examples(self) -> "list[Game]":
        won = self.speaker.usual.columns[f"favourite {_HALF_TIME}"] > 0
        if self.answer.is_fault or won.all():
            return [self.speaker.typical(say("A game that was decided at half time"), won)]
        return [self.speaker.typical(say("A game that turned after half time"), ~won)]
