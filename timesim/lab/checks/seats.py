"""Whether the seats are fair, and the smallest start handicap that makes them so."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from timesim.engine.batch import Ints
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.lab import vocabulary
from timesim.lab.audit.evidence import FRESH_DEALS, RISKS, USUAL, Values
from timesim.lab.audit.findings import Finding, hundredths, in_hundred
from timesim.lab.audit.handicap import smallest_handicap
from timesim.lab.checks.base import Check, Jobs
from timesim.lab.outline import Line, Panel, Statement
from timesim.lab.run.jobs import Job
from timesim.lab.run.parts import Part
from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import ALPHA, Interval
from timesim.language import numeral, say, sayable
from timesim.language.english import player_name
from timesim.language.phrases import Listing

if TYPE_CHECKING:
    from timesim.game import Game

HANDICAP = "handicap"
_SECONDS, _GAMES = 30, (100, 4000)  # of one try at a handicap
_TRIES = 2
#: Bots that have mastered a game without chance or secrets reach one result at least so often.
CERTAIN = 0.9


class Seats(Check):
    name = "seats"
    question = sayable("Are the seats fair?")
    topic = sayable("the seats")
    #: A win rate's distance from the fair share. Whatever gains or loses wins is judged by it.
    thresholds: ClassVar = {"seats": (0.03, 0.15)}
    order = 30

    def measure(self) -> list[Finding]:
        if (share := self.evidence.solved) is not None:
            return [self._exact(0, share), self._exact(1, 1 - share)]
        found = self.played()
        return [*map(self.unplayed, found)] if is_beyond_the_bots(self) else found

    def played(self) -> list[Finding]:
        shares = self.usual.shares.T
        return [self._seat(seat, self.games.of_usual(won)) for seat, won in enumerate(shares)]

    def _seat(self, seat: int, won: Values) -> Finding:
        figure, player = won.rate(), vocabulary.player(seat)
        sign = -1 if figure.estimate < self.fair else 1
        judgement = self.edge.judge(figure.scaled(sign, self.fair))
        if judgement.level == "fine":
            claim = say("{player} has about a fair chance", player=player)
        elif judgement.level == "unknown":
            claim = say("it is open whether {player} has a fair chance", player=player)
        elif sign < 0:
            claim = say("{player} is at a disadvantage", player=player)
        else:
            claim = say("{player} has an edge", player=player)
        fields = {"seat": vocabulary.seat_title(seat), "fair": hundredths(self.fair)}
        fields |= {"number": str(seat + 1), **in_hundred(figure)}
        return self.finding(
            player_name(seat),
            judgement=judgement,
            figure=figure,
            name=fields["seat"],
            claim=claim,
            detail=say(
                "{seat} wins {rate} games in 100 ({low} to {high}), where {fair} would be fair.",
                **fields,
            ),
            brief=say("seat {number} wins {rate} in 100; fair is {fair}", **fields),
            values=won.of((won.by_deal - self.fair) * sign),
            too_low=sign < 0,
        )

    def _exact(self, seat: int, share: float) -> Finding:
        player = vocabulary.player(seat)
        claim = {
            1.0: say("with best play {player} always wins", player=player),
            0.5: say("with best play neither player can win"),
            0.0: say("with best play {player} always loses", player=player),
        }[share]
        return self.finding(
            player_name(seat),
            judgement=self.edge.judge(Interval(*[abs(share - self.fair)] * 3)),
            figure=Interval(share, share, share),
            name=vocabulary.seat_title(seat),
            claim=claim,
            detail=" ".join([solved(self), *self._weaker_play()]),
            brief=say("solved"),
            bot=None,
            values=None,
            too_low=share < self.fair,
        )

    def _weaker(self) -> "Seats | None":
        """The check whose bot does not play a solved game perfectly."""
        weaker = self.again if self.evidence.learns else self
        return weaker if weaker and weaker.games.has(USUAL) else None

    def _weaker_play(self) -> list[str]:
        if (weaker := self._weaker()) is None:
            return []
        winners = weaker.usual.winners
        alone = (winners & (winners.sum(axis=1) == 1)[:, None]).mean(axis=0)
        first, second = (round(100 * rate) for rate in alone)
        text = say(
            "In weaker play, by the bot {bot}, the first player wins {first} games in 100, "
            "the second wins {second}, and {drawn} are drawn ({games}).",
            bot=weaker.games.title,
            first=first,
            second=second,
            drawn=max(100 - first - second, 0),
            games=verdicts.games(len(winners)),
        )
        return [text]

    def summary(self) -> str:
        return say("all seats have about the same chance") * (self.evidence.solved is None)

    @property
    def answer(self) -> Finding:
        # One seat's edge is the others' disadvantage, and is the shorter story.
        worst = super().answer
        ahead = [each for each in self.findings if each.level == worst.level and not each.too_low]
        return ahead[0] if len(ahead) == 1 and worst.level != "fine" else worst

    def jobs(self) -> Jobs:
        """Try a handicap once the usual games are over, and a corrected one if that fails.

        Without chance it would only tip one certain result into another.
        """
        if self.first or self.evidence.facts.get("repeats") or not self._is_settled_fault():
            return
        tries = self.games.looks(HANDICAP)
        if len(tries) == _TRIES or (tries and not any(f.is_fault for f in self._judged_try())):
            return
        last = self._best_try() or self.usual
        given = _extra(last) if tries else np.zeros(self.engine.players, np.int64)
        extra = smallest_handicap(last.scores - given, self.marks()[0] / 2)
        if (extra != given).any() and (change := self.hints.with_handicap(extra.tolist())):
            with suppress(InputError):  # it is beyond what the rule allows
                match = replace(
                    self.games.match, engine=self.engine.variant.changed(change).engine()
                )
                effort, cost = self.evidence.asked["effort"], self.games.cost()
                games = int(effort * min(max(_SECONDS / cost.game, _GAMES[0]), _GAMES[1])) + 4
                first = FRESH_DEALS + len(tries) * FRESH_DEALS // _TRIES
                job = _Handicapped(match, games, extra, first=first, seconds_a_game=cost.game / 2)
                yield self.games.job_name(HANDICAP, len(tries)), job

    def _is_settled_fault(self) -> bool:
        if not (self.again and self.again.own and self.findings[0].is_fault):
            return False
        return not (self.wants_usual_games() and len(RISKS) - 1 not in self.games.looks(USUAL))

    def _best_try(self) -> Part | None:
        """The games of the handicap that came out most even, if any was tried."""
        tries = self.games.looks(HANDICAP).values()
        return min(tries, key=lambda part: float(np.ptp(part.shares.mean(axis=0))), default=None)

    def _judged_try(self) -> list[Finding]:
        shares = list(tried.shares.T) if (tried := self._best_try()) else []
        return [
            self._seat(n, Values(pd.Series(won), ALPHA / _TRIES)) for n, won in enumerate(shares)
        ]

    @property
    def handicap(self) -> Json | None:
        """The change of rules that fresh deals show to even the seats, if one does."""
        tried = self._best_try()
        if not tried or any(each.level != "fine" for each in self._judged_try()):
            return None
        if (tried.winners.sum(axis=1) > 1).mean() >= self.marks("endings")[0]:  # even by draws
            return None
        return self.hints.with_handicap(_extra(tried).tolist())

    def remarks(self) -> list[Line]:
        if self.answer.unplayed and is_beyond_the_bots(self):
            return [beyond_the_bots()]
        if not self.findings[0].is_fault or self.evidence.facts.get("repeats"):
            return []
        if not (tried := self._best_try()):
            if self.hints.with_handicap([0] * self.engine.players) is None:
                return [say("This game has no start value by seat, so no handicap was tried.")]
            return [say("No handicap was found that would make the seats more even.")]
        gifts = Listing(
            say("{amount} for seat {number}", amount=f"+{numeral(amount)}", number=seat + 1)
            for seat, amount in enumerate(_extra(tried).tolist())
            if amount
        )
        rates = tried.shares.mean(axis=0)
        low, high = verdicts.in_hundred([rates.min(), rates.max()])
        detail = say(
            "With it, the seats won between {low} and {high} games in 100 "
            "on fresh deals ({games}).",
            low=low,
            high=high,
            games=verdicts.games(len(tried)),
        )
        fields = {"gifts": gifts, "unit": self.unit}
        if self.handicap:
            answer = say("The smallest fix is in starting {unit}: {gifts}.", **fields)
        else:
            answer = say("No fix in starting {unit} is proven. The best try: {gifts}.", **fields)
        return [Statement(answer, detail)]

    def method(self) -> str:
        warning, broken = map(hundredths, self.marks())
        return say(
            "The same bot plays every seat. A seat that is {warning} wins in 100 off its fair "
            "share is worth a look, and {broken} is broken.",
            warning=warning,
            broken=broken,
        )

    def panels(self) -> list[Panel]:
        axis = say("Games won (dashed: a fair share)")
        dots = [each.dot for each in sorted(self.findings, key=lambda each: each.subject)]
        if self.evidence.solved is not None and (weaker := self._weaker()):
            played = [each.dot._replace(level=None) for each in weaker.played()]
            title = say("In weaker play, by the bot {bot}", bot=weaker.games.title)
            return [
                Panel(axis, dots, self.fair, say("With best play")),
                Panel(axis, played, self.fair, title),
            ]
        if not (after := [each.dot for each in self._judged_try()]):
            return [Panel(axis, dots, self.fair)]
        return [
            Panel(axis, dots, self.fair, say("As it is")),
            Panel(axis, after, self.fair, say("With the handicap, on fresh deals")),
        ]

    def examples(self) -> "list[Game]":
        perfect = self.evidence.solved is not None and not self.evidence.learns
        shown = self.again if perfect and self.again and self.again.own else self.speaker
        shares = shown.usual.shares
        best = int(shares.mean(axis=0).argmax())
        if not (won := shares[:, best] == 1).any():
            return [shown.typical(say("A typical draw"))]
        return [
            shown.typical(say("A typical win of {player}", player=vocabulary.player(best)), won)
        ]


def solved(check: Check) -> str:
    count = numeral(check.evidence.facts["positions"])
    return say("That is exact: all {count} positions of the game were searched.", count=count)


def is_beyond_the_bots(check: Check) -> bool:
    """Whether best play has one certain result, which the check's bot does not reach."""
    if not check.evidence.facts.get("open") or check.evidence.solved is not None:
        return False
    results = check.usual.shares[:, 0]
    return max(float((results == share).mean()) for share in (0, 0.5, 1)) < CERTAIN


def beyond_the_bots() -> str:
    return say(
        "This game has no chance and no secrets, so best play always ends the same way. "
        "It is too large to solve, and the bots' games end now one way and now another."
    )


@dataclass(frozen=True, eq=False)
class _Handicapped(Job):
    extra: Ints  # [player]

    def play(self, deals: range) -> Part:
        given = {f"extra {seat}": np.full(len(deals), n) for seat, n in enumerate(self.extra)}
        return replace(self.match.play(deals), columns={"deal": np.array(deals), **given})


def _extra(tried: Part) -> Ints:
    return np.array([tried.columns[f"extra {seat}"][0] for seat in range(tried.players)])
