"""Whether one card is worth far more or less than the others."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from timesim.engine.contract import Json
from timesim.lab.audit import worth
from timesim.lab.audit.evidence import FRESH_DEALS, Values
from timesim.lab.audit.findings import Finding, Judgement, Scale
from timesim.lab.audit.hints import Item, Price
from timesim.lab.audit.pricing import Trend
from timesim.lab.checks.base import Check, Jobs
from timesim.lab.outline import Across, Dot, Line, Panel
from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import Interval, Sample
from timesim.lab.vocabulary import quoted
from timesim.language import say, sayable
from timesim.language.phrases import Listing, sentence

if TYPE_CHECKING:
    from timesim.game import Game

#: All cards are tried, and then on fresh deals those that stood out, as some do by luck.
WORTH, CONFIRM = "worth", "confirm"
_SECONDS, _SECONDS_AN_ITEM, _MOST_SECONDS, _CONFIRM_SECONDS = 12, 0.6, 80, 20
_POSITIONS, _FRESH_POSITIONS = (12, 150), (60, 300)
#: Where cards are meant to differ, the gap counts as at least so many of their standard deviations:
#: without costs, and with costs that should make up for the difference.
_OUTLIER, _PRICED_OUTLIER = 5, 3
_SHOWN = 5  # of the best and of the worst
_SEARCHED = 200  # games, for an example


class Cards(Check):
    name = "cards"
    question = sayable("Are the cards balanced?")
    topic = sayable("the cards")
    #: A card's worth, as a part of the usual gap between two players' final scores.
    thresholds: ClassVar = {"cards": (0.5, 1.0)}
    order = 20
    enough = 0.25  # a fair cost is as easy to print as one that just passes

    @cached_property
    def items(self) -> dict[str, Item]:
        return worth.by_subject(self.hints.items())

    def obstacle(self) -> str:
        return "" if self.items else say("This game names no cards that could be swapped.")

    def wants_usual_games(self) -> bool:
        return False

    def jobs(self) -> Jobs:
        wanted = [subject for subject in self.items if self.wanted(subject)]
        if self.first or self.evidence.aim:  # whose faults were picked on other deals
            return self._look(CONFIRM, _CONFIRM_SECONDS, _FRESH_POSITIONS, wanted)
        screened = self._screened
        unsettled = [s for s in self.items if s not in screened or screened[s].level == "unknown"]
        seconds = min(_SECONDS + _SECONDS_AN_ITEM * len(self.items), _MOST_SECONDS)
        if not self.games.has(CONFIRM) and (
            jobs := [*self._look(WORTH, seconds, _POSITIONS, unsettled)]
        ):
            return iter(jobs)
        faults = [
            subject for subject in wanted if subject in screened and screened[subject].is_fault
        ]
        return self._look(CONFIRM, _CONFIRM_SECONDS, _FRESH_POSITIONS, faults)

    def _look(self, name: str, seconds: float, games: tuple[int, int], tried: list[str]) -> Jobs:
        cost = worth.cost(self.games.cost(), worth.copies(self.items, tried)) if tried else None
        if cost and self.evidence.screening and self.hints.prices:
            # The line of worth against cost is drawn from these same games, and needs many.
            cost = cost._replace(game=min(cost.game, self.games.cost().game))
        # With more than one arm, the looks get equal time.
        if cost and (look := self.games.look(name, seconds * 2, games, cost, arms=2)):
            first, each = look.done + 2 * FRESH_DEALS * (name == CONFIRM), look.seconds_a_game / 2
            deals = range(first, first + look.games)
            played = self.usual.script.part(deals) if deals.stop <= len(self.usual) else None
            sized: Json = {"first": first, "seconds_a_game": each, "source": played}
            yield look.job, worth.Worth(self.games.match, look.games, tried, **sized)

    @cached_property
    def gap(self) -> float:
        """How far apart two players usually end, their seats aside. At least one point."""
        scores = self.usual.scores - self.usual.scores.mean(axis=0)
        return max(float(np.abs(scores - np.roll(scores, 1, axis=1)).mean()), 1.0)

    @cached_property
    def _trends(self) -> dict[int, Trend]:
        """By pile, from all that this bot has tried."""
        looks = [part for name in (WORTH, CONFIRM) for part in self.games.looks(name).values()]
        piles, games = defaultdict(list), looks or [self.usual]
        for subject, item in self.items.items():
            names = f"gain {subject}", f"yardstick {subject}"
            columns = [part.columns.get(name, ()) for part in games for name in names]
            if (gains := Sample.of(np.hstack(columns))).games:
                piles[item.pile].append((self.cost(subject), gains.mean, gains.error))
        return {pile: Trend.of(*np.array(cards).T) for pile, cards in piles.items()}

    def trend(self, subject: str) -> Trend:
        """What is usual among its kind. In a game whose cards are meant to be equal, that is 0."""
        trends = self._trends if self.hints.cards_differ else {}
        return trends.get(self.items[subject].pile, Trend())

    def _yardstick(self, subject: str, least: bool = False) -> float:
        """What the thresholds are parts of, or the `least` that this may be."""
        trend = self.trend(subject)
        deviations = _PRICED_OUTLIER if self.hints.prices else _OUTLIER
        return max(self.gap, deviations * (trend.least_spread if least else trend.spread))

    def cost(self, subject: str) -> int:
        return self.hints.prices.get(subject, Price(0)).cost

    def worth(self, finding: Finding) -> Interval:
        """A card's, against all others of its kind, whatever they cost."""
        assert finding.values
        usual = self.trend(finding.subject).at(self.cost(finding.subject))
        return finding.values.mean().scaled(-1 if finding.too_low else 1).scaled(1, -usual)

    def fair_cost(self, finding: Finding) -> int | None:
        """The cost at which a card would be in line, if dearer cards are clearly worth more."""
        costs = [price.cost for price in self.hints.prices.values()]
        trend = self.trend(finding.subject)
        if finding.subject not in self.hints.prices or trend.slope * np.ptp(costs) <= trend.spread:
            return None
        fair = self.cost(finding.subject) + finding.figure.estimate / trend.slope
        return max(round(fair), min(*costs, 0))

    def _tried(self, experiment: str) -> dict[str, Values]:
        gains = {
            subject: self.games.values(experiment, f"gain {subject}") for subject in self.items
        }
        return {subject: values for subject, values in gains.items() if values}

    @cached_property
    def _screened(self) -> dict[str, Finding]:
        return {subject: self.card(subject, own) for subject, own in self._tried(WORTH).items()}

    def measure(self) -> list[Finding]:
        fresh = self._tried(CONFIRM)
        found = {
            subject: self.card(subject, own, named=False)
            if self._screened[subject].is_fault
            else self._screened[subject]
            for subject, own in self._tried(WORTH).items()
        }
        found |= {
            s: self.card(s, own._replace(risk=own.risk / len(fresh))) for s, own in fresh.items()
        }
        return list(found.values())

    def card(self, subject: str, gains: Values, named: bool = True) -> Finding:
        """Unless it may be `named`, a fault is still open."""
        trend, item = self.trend(subject), self.items[subject]
        gains = gains.of(gains.by_deal - trend.at(self.cost(subject)))
        figure, yardstick = gains.mean(), self._yardstick(subject)
        if (factor := trend.widening(self.cost(subject))) > 1:
            figure = Interval(*(figure[0] + (value - figure[0]) * factor for value in figure))
        sign, card = -1 if figure.estimate < 0 else 1, self.hints.item_phrase(item)
        judgement = Scale(0, *self.marks()).judge(figure.scaled(sign / yardstick))
        # After few games the cards seem far apart by luck, and any one of them seems in line.
        strictly = Scale(0, *self.marks()).judge(
            figure.scaled(sign / self._yardstick(subject, True))
        )
        if not named or (judgement.level == "fine" and strictly.level != "fine"):
            judgement = Judgement("unknown", judgement.severity)
        elif sign < 0:  # players can leave a poor card where it lies
            judgement = judgement.at_most_warning()
        if judgement.level == "fine":
            claim = say("{card} is in line with the others", card=card)
        elif judgement.level == "unknown":
            claim = say("it is open whether {card} is in line with the others", card=card)
        elif sign < 0:
            claim = say("{card} is clearly weaker than the others", card=card)
        elif judgement.level == "warning":
            claim = say("{card} is clearly stronger than the others", card=card)
        else:
            claim = say("{card} is much stronger than the others", card=card)
        value, low, high = verdicts.numerals(figure, 1, signed=True)
        fields = {"value": value, "unit": self.unit}
        about = {"card": card, "low": low, "high": high, "gap": verdicts.numerals([self.gap])[0]}
        if trend.slope:
            detail = say(
                "Against what a cost of {cost} usually buys, {card} is worth {value} {unit} "
                "({low} to {high}), and two players usually end {gap} apart.",
                cost=self.cost(subject),
                **about,
                **fields,
            )
        elif self.hints.cards_differ:
            detail = say(
                "Against a middling card, {card} is worth {value} {unit} ({low} to {high}), "
                "and two players usually end {gap} apart.",
                **about,
                **fields,
            )
        else:
            detail = say(
                "Against the others of its kind, {card} is worth {value} {unit} ({low} to {high}), "
                "and two players usually end {gap} apart.",
                **about,
                **fields,
            )
        return self.finding(
            subject,
            judgement=judgement,
            figure=figure,
            name=sentence(self.hints.item_name(item)),
            claim=claim,
            detail=detail,
            brief=say("a card worth {value} {unit}", **fields),
            values=gains.of(gains.by_deal * sign),
            too_low=sign < 0,
        )

    def miss(self, subject: str) -> float:
        """By the least yardstick, which the few games of a screening do not inflate."""
        own = (f for f in self.own if f.subject == subject)
        parts = (abs(each.figure.estimate) / self._yardstick(subject, True) for each in own)
        return float(max(parts, default=inf) / self.marks()[0])

    def summary(self) -> str:
        return say("no card is far stronger or weaker than the others")

    def remarks(self) -> list[Line]:
        return [*self.speaker.repricing(self.findings[0]), *also(self.findings)]

    def repricing(self, finding: Finding) -> list[Line]:
        """What a card that is out of line should cost, if that can be said."""
        if not finding.is_fault or (fair := self.fair_cost(finding)) is None:
            return []
        if fair > (dearest := max(price.cost for price in self.hints.prices.values())):
            text = say(
                "{card} brings more than the highest cost, {cost}, usually buys.",
                card=quoted(finding.name),
                cost=dearest,
            )
        else:
            text = say(
                "{card} brings what a cost of about {cost} usually buys.",
                card=quoted(finding.name),
                cost=fair,
            )
        return [text]

    def method(self) -> str:
        yardstick = max(map(self._yardstick, self.items), default=self.gap)
        warning, broken = verdicts.numerals(part * yardstick for part in self.marks())
        return say(
            "A game is stopped where a player gets a card, and played to the end once with each "
            "card that could have been there. A card that moves the final lead by {warning} {unit} "
            "is worth a look, and one that adds {broken} is broken, if fresh deals confirm it.",
            warning=warning,
            broken=broken,
            unit=self.unit,
        )

    def panels(self) -> list[Panel]:
        return panels(self, self.findings)

    def examples(self) -> "list[Game]":
        answer, usual = self.answer, self.speaker.usual
        some = range(min(len(usual), _SEARCHED))
        deals = usual.columns["deal"][: len(some)]
        _, taken, seats = worth.picks(self.evidence.match, deals, usual.script.part(some))
        games, decisions = (taken == list(self.items).index(answer.subject)).nonzero()
        if not games.size:
            title = say("A game in which nobody takes {card}", card=quoted(answer.name))
            return [self.game(usual, 0, title)]
        seats = seats[games, decisions]
        shown = int(((usual.shares[games, seats] > 0) != answer.too_low).argmax())
        title = say(
            "Seat {number} has {card} at move {move}",
            number=seats[shown] + 1,
            card=quoted(answer.name),
            move=decisions[shown] + 1,
        )
        return [self.game(usual, int(games[shown]), title)]


def also(findings: list[Finding]) -> list[Line]:
    """The faults after the first."""
    others = [quoted(each.name) for each in findings[1:] if each.is_fault]
    if len(others) > _SHOWN + 1:
        others[_SHOWN:] = [say("{n} more", n=len(others) - _SHOWN)]
    return [say("Also out of line: {cards}.", cards=Listing(others))] if others else []


def ranked(check: Cards, findings: list[Finding], kind: str) -> list[Finding]:
    """The items of one kind, the best first."""
    own = (each for each in findings if check.items[each.subject].kind == kind)
    return sorted(own, key=lambda each: -each.figure.estimate)


def panels(check: Cards, findings: list[Finding]) -> list[Panel]:
    found, axis = (
        list[Panel](),
        say("Worth in {unit}, against the others of its kind", unit=check.unit),
    )
    for kind, title in check.hints.item_kinds().items():
        own = [each.dot for each in ranked(check, findings, kind)]
        if own and check.hints.prices:
            found += _against_cost(check, ranked(check, findings, kind))
            continue
        if len(own) > 2 * _SHOWN:
            title = say("{kind}: the best and the worst of {n}", kind=title, n=len(own))
            del own[_SHOWN:-_SHOWN]
        if own:
            found.append(Panel(axis, own, 0, title, is_rate=False))
    return found


def _against_cost(check: Cards, findings: list[Finding]) -> Iterator[Panel]:
    """A panel for each pile, since worths compare only within one."""
    axis = say("Worth in {unit}, against the average card", unit=check.unit)
    for pile in dict.fromkeys(check.items[each.subject].pile for each in findings):
        own = [each for each in findings if check.items[each.subject].pile == pile]
        trend, costs = check.trend(own[0].subject), [check.cost(each.subject) for each in own]
        dots = [Dot(each.name, check.worth(each), each.level) for each in own]
        usual = say("What that cost usually buys")
        yield Panel(axis, dots, is_rate=False, across=Across(say("Cost"), costs, trend[:2], usual))
