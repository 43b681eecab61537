"""Whether one card is worth far more or less than the others."""

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from timesim.lab.audit import worth
from timesim.lab.audit.evidence import FRESH_DEALS, Values
from timesim.lab.audit.findings import Finding, Judgement, Scale
from timesim.lab.audit.hints import Item
from timesim.lab.checks.base import Check, Jobs
from timesim.lab.outline import Line, Panel
from timesim.lab.stats import verdicts
from timesim.lab.vocabulary import quoted
from timesim.language import say, sayable
from timesim.language.phrases import Listing, sentence

if TYPE_CHECKING:
    from timesim.game import Game

#: All cards are tried, and then on fresh deals those that stood out, as some do by luck.
WORTH, CONFIRM = "worth", "confirm"
_SECONDS, _SECONDS_AN_ITEM, _MOST_SECONDS, _CONFIRM_SECONDS = 12, 0.6, 80, 20
_POSITIONS, _FRESH_POSITIONS = (12, 150), (60, 300)
_SHOWN = 5  # of the best and of the worst
_SEARCHED = 200  # games, for an example


class Cards(Check):
    name = "cards"
    question = sayable("Are the cards balanced?")
    topic = sayable("the cards")
    #: A card's worth, as a part of the usual gap between two players' final scores.
    thresholds: ClassVar = {"cards": (0.5, 1.0)}
    order = 20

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
        # With more than one arm, the looks get equal time.
        if cost and (look := self.games.look(name, seconds * 2, games, cost, arms=2)):
            first, each = look.done + 2 * FRESH_DEALS * (name == CONFIRM), look.seconds_a_game / 2
            yield (
                look.job,
                worth.Worth(self.games.match, look.games, tried, first=first, seconds_a_game=each),
            )

    @cached_property
    def gap(self) -> float:
        """How far apart two players usually end, their seats aside. At least one point."""
        scores = self.usual.scores - self.usual.scores.mean(axis=0)
        return max(float(np.abs(scores - np.roll(scores, 1, axis=1)).mean()), 1.0)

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
        figure, item = gains.mean(), self.items[subject]
        sign, card = -1 if figure.estimate < 0 else 1, self.hints.item_phrase(item)
        judgement = Scale(0, *self.marks()).judge(figure.scaled(sign / self.gap))
        if not named:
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
        return self.finding(
            subject,
            judgement=judgement,
            figure=figure,
            name=sentence(self.hints.item_name(item)),
            claim=claim,
            detail=say(
                "Against the others of its kind, {card} is worth {value} {unit} ({low} to {high}), "
                "and two players usually end {gap} apart.",
                card=card,
                low=low,
                high=high,
                gap=verdicts.numerals([self.gap])[0],
                **fields,
            ),
            brief=say("a card worth {value} {unit}", **fields),
            values=gains.of(gains.by_deal * sign),
            too_low=sign < 0,
        )

    def summary(self) -> str:
        return say("no card is far stronger or weaker than the others")

    def remarks(self) -> list[Line]:
        others = [quoted(each.name) for each in self.findings[1:] if each.is_fault]
        if len(others) > _SHOWN + 1:
            others[_SHOWN:] = [say("{n} more", n=len(others) - _SHOWN)]
        return [say("Also out of line: {cards}.", cards=Listing(others))] if others else []

    def method(self) -> str:
        warning, broken = verdicts.numerals(part * self.gap for part in self.marks())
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
        taken, seats = worth.picks(self.evidence.match, deals, usual.script.part(some))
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


def ranked(check: Cards, findings: list[Finding], kind: str) -> list[Finding]:
    """The items of one kind, the best first."""
    own = (each for each in findings if check.items[each.subject].kind == kind)
    return sorted(own, key=lambda each: -each.figure.estimate)


def panels(check: Cards, findings: list[Finding]) -> list[Panel]:
    found, axis = [], say("Worth in {unit}, against the others of its kind", unit=check.unit)
    for kind, title in check.hints.item_kinds().items():
        own = [each.dot for each in ranked(check, findings, kind)]
        if len(own) > 2 * _SHOWN:
            title = say("{kind}: the best and the worst of {n}", kind=title, n=len(own))
            del own[_SHOWN:-_SHOWN]
        if own:
            found.append(Panel(axis, own, 0, title, is_rate=False))
    return found
