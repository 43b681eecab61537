"""Whether one card or itinerary is worth far more or less than the others."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from timesim.lab.audit import sequential, worth
from timesim.lab.audit.checks.base import Check, Dot, Panel, margins, typical
from timesim.lab.audit.findings import Finding, Scale
from timesim.lab.audit.hints import Item
from timesim.lab.audit.inquiry import Task
from timesim.lab.audit.sequential import Interval
from timesim.lab.audit.usual import USUAL
from timesim.lab.audit.worth import WORTH
from timesim.lab.outline import Line
from timesim.lab.stats import verdicts
from timesim.lab.vocabulary import quoted
from timesim.language import say, sayable
from timesim.language.phrases import Listing, sentence
from timesim.play.game import Game

_SECONDS, _SECONDS_AN_ITEM, _MOST_SECONDS = 10, 0.6, 80
_POSITIONS = 8, 250
_SHOWN = 5  # of the best and of the worst
_SEARCHED = 200  # games, for an example


class Cards(Check):
    name = "cards"
    question = sayable("Are the cards balanced?")
    topic = sayable("the cards")

    @cached_property
    def items(self) -> dict[str, Item]:
        items = self.hints.items()
        return dict(zip(worth.subjects(items), items, strict=True))

    def obstacle(self) -> str:
        return "" if self.items else say("This game names no cards that could be swapped.")

    def tasks(self) -> Iterator[Task]:
        inquiry = self.inquiry
        if USUAL not in inquiry.rows or not (subjects := self.wanted(list(self.items))):
            return
        seconds = min(_SECONDS + _SECONDS_AN_ITEM * len(subjects), _MOST_SECONDS)
        # A few cards need their yardsticks too.
        arms = min(len(self.items), len(subjects) * 4)
        if not (look := inquiry.look(WORTH, seconds, _POSITIONS, worth.cost(inquiry), arms)):
            return
        if look.number:
            rows, names = inquiry.rows[WORTH], np.array(list(self.items))
            running = set(names[rows["item"][rows["look"] == look.number - 1]])
            subjects = [f.subject for f in self.findings if f.is_open and f.subject in running]
            subjects = subjects[: sequential.going_on(arms) * 2 // 3 + 1]
        if subjects:
            yield from worth.tasks(inquiry, look, subjects)

    @cached_property
    def gap(self) -> float:
        """How far apart two players usually end, their seats aside. At least one point."""
        scores = self.usual["scores"] - self.usual["scores"].mean(axis=0)
        return max(float(np.abs(scores - np.roll(scores, 1, axis=1)).mean()), 1.0)

    def measure(self) -> list[Finding]:
        return [self._finding(name, *value) for name, value in worth.values(self.inquiry).items()]

    def _finding(self, subject: str, figure: Interval, positions: int) -> Finding:
        warning, broken = (part * self.gap for part in self.inquiry.thresholds.cards)
        # Among so many cards some seem extreme by luck, so a warning must clear half the way.
        scale, weak = Scale(0, warning, broken, warning / 2), figure.estimate < 0
        size, item = figure.scaled(-1 if weak else 1), self.items[subject]
        level, severity = scale.level(size), scale.severity(size)
        if weak and level == "broken":  # players can leave a poor card where it lies
            level = "warning"
        name = self.hints.item_name(item)
        card = say("the itinerary “{name}”", name=name) if item.is_itinerary else quoted(name)
        if level == "fine":
            claim = say("{card} is in line with the others", card=card)
        elif level == "unknown":
            claim = say("it is open whether {card} is in line with the others", card=card)
        elif weak:
            claim = say("{card} is clearly weaker than the others", card=card)
        elif level == "warning":
            claim = say("{card} is clearly stronger than the others", card=card)
        else:
            claim = say("{card} is much stronger than the others", card=card)
        value, low, high = verdicts.numerals(figure, 1, signed=True)
        fields = {"value": value, "unit": self.unit}
        detail = say(
            "Against the others of its kind, {card} is worth {value} {unit} ({low} to {high}), "
            "and two players usually end {gap} apart.",
            card=card,
            low=low,
            high=high,
            gap=verdicts.numerals([self.gap])[0],
            **fields,
        )
        return Finding(
            *(self.name, subject, level, figure, severity, sentence(name), claim, detail),
            *(say("a card worth {value} {unit}", **fields), positions),
            too_low=weak,
        )

    @property
    def answer(self) -> Finding:
        if (worst := self.findings[0]).level != "fine":
            return worst
        return replace(worst, claim=say("no card is far stronger or weaker than the others"))

    def remarks(self) -> list[Line]:
        others = [quoted(each.name) for each in self.findings[1:] if each.is_fault]
        if len(others) > _SHOWN + 1:
            others[_SHOWN:] = [say("{n} more", n=len(others) - _SHOWN)]
        return [say("Also out of line: {cards}.", cards=Listing(others))] if others else []

    def method(self) -> str:
        warning, broken = verdicts.numerals(
            part * self.gap for part in self.inquiry.thresholds.cards
        )
        return say(
            "A game is stopped where a player gets a card, and played to the end once with each "
            "card that could have been there. A card that moves the final lead by {warning} {unit} "
            "is worth a look, and one that adds {broken} is broken.",
            warning=warning,
            broken=broken,
            unit=self.unit,
        )

    def ranked(self, itineraries: bool) -> list[Finding]:
        """The cards or the itineraries, the best first."""
        own = (f for f in self.findings if self.items[f.subject].is_itinerary == itineraries)
        return sorted(own, key=lambda each: -each.figure.estimate)

    def panels(self) -> list[Panel]:
        panels, axis = [], say("Worth in {unit}, against the others of its kind", unit=self.unit)
        for itineraries in (False, True):
            own = [Dot.of(each) for each in self.ranked(itineraries)]
            title = say("Itineraries") if itineraries else say("Cards")
            if len(own) > 2 * _SHOWN:
                title = say("{kind}: the best and the worst of {n}", kind=title, n=len(own))
                del own[_SHOWN:-_SHOWN]
            if own:
                panels.append(Panel(axis, own, 0, title, is_rate=False))
        return panels

    def examples(self) -> list[Game]:
        rows = {name: column[:_SEARCHED] for name, column in self.usual.items()}
        taken = worth.picks(self.inquiry.match, rows["deal"], rows["moves"])
        games, decisions = (taken == list(self.items).index(self.answer.subject)).nonzero()
        if not games.size:
            title = say("A game in which nobody takes {card}", card=quoted(self.answer.name))
            return [self.game(rows, 0, title)]
        seats = rows["movers"][games, decisions]
        shows = (rows["shares"][games, seats] > 0) != self.answer.too_low
        chosen = typical(margins(rows)[games], shows)
        title = say(
            "Seat {number} has {card} at move {move}",
            number=seats[chosen] + 1,
            card=quoted(self.answer.name),
            move=decisions[chosen] + 1,
        )
        return [self.game(rows, int(games[chosen]), title)]
