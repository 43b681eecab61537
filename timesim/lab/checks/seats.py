"""Whether the seats are fair, and what became of a start handicap."""

from typing import TYPE_CHECKING, ClassVar

import pandas as pd

from timesim.engine.contract import Json
from timesim.lab import vocabulary
from timesim.lab.audit.evidence import RISK, USUAL, Values
from timesim.lab.audit.findings import Finding, hundredths, in_hundred
from timesim.lab.checks.base import Check
from timesim.lab.outline import Line, Panel, Statement
from timesim.lab.run.parts import Part, joined
from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import Interval
from timesim.language import numeral, say, sayable
from timesim.language.english import player_name
from timesim.language.phrases import Listing

if TYPE_CHECKING:
    from timesim.game import Game

#: In the facts of a variant: the `extra` of the best try, its `jobs`, and whether it is `proven`.
HANDICAP = "handicap"
#: Bots that have mastered a game without chance or secrets reach one result at least so often.
CERTAIN = 0.9


class Seats(Check):
    name = "seats"
    question = sayable("Are the seats fair?")
    topic = sayable("the seats")
    #: A win rate's distance from the fair share. Whatever gains or loses wins is judged by it.
    thresholds: ClassVar = {"seats": (0.03, 0.15)}
    order, stand_together, enough = 30, True, 0.3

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
        if judgement.level == "fine" and not figure.low <= self.fair <= figure.high:
            claim = say("{player} is only slightly off a fair chance", player=player)
        elif judgement.level == "fine":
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
        if any(each.figure.low > self.fair for each in self.findings):
            return say("no seat has more than a slight edge")
        return say("all seats have about the same chance") * (self.evidence.solved is None)

    @property
    def answer(self) -> Finding:
        # One seat's edge is the others' disadvantage, and is the shorter story.
        worst = super().answer
        ahead = [each for each in self.findings if each.level == worst.level and not each.too_low]
        return ahead[0] if len(ahead) == 1 and worst.level != "fine" else worst

    @property
    def _tried(self) -> Part | None:
        """The games of the best handicap, if any was played on fresh deals."""
        names = self.evidence.facts.get(HANDICAP, {}).get("jobs", ())
        parts = [part for name in names for part in self.evidence.parts.get(name, ())]
        return joined(parts) if parts else None

    def judged(self, games: Part) -> list[Finding]:
        shares = enumerate(games.shares.T)
        return [self._seat(seat, Values(pd.Series(won), RISK)) for seat, won in shares]

    @property
    def handicap(self) -> Json | None:
        """The change of rules that fresh deals show to even the seats, if one does."""
        best = self.evidence.facts.get(HANDICAP, {})
        return self.hints.with_handicap(best["extra"]) if best.get("proven") else None

    def remarks(self) -> list[Line]:
        if self.answer.unplayed and is_beyond_the_bots(self):
            return [beyond_the_bots()]
        if not self.findings[0].is_fault or self.evidence.facts.get("repeats"):
            return []
        if not (tried := self._tried):
            if self.hints.with_handicap([0] * self.engine.players) is None:
                return [say("This game has no start value by seat, so no handicap was tried.")]
            return [say("No handicap was found that would make the seats more even.")]
        gifts = Listing(
            say("{amount} for seat {number}", amount=f"+{numeral(amount)}", number=seat + 1)
            for seat, amount in enumerate(self.evidence.facts[HANDICAP]["extra"])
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
        if not (tried := self._tried):
            return [Panel(axis, dots, self.fair)]
        after = [each.dot for each in self.judged(tried)]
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
