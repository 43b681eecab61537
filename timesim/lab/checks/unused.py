"""Whether a seat can do without a part of the game, and whether a choice is never right."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from timesim.lab.audit import restrictions
from timesim.lab.audit.evidence import Values
from timesim.lab.audit.findings import WARNING, Finding, Judgement, hundredths
from timesim.lab.audit.hints import Part
from timesim.lab.audit.restrictions import Arm
from timesim.lab.checks.base import Check, Jobs
from timesim.lab.outline import Dot, Level, Line, Panel
from timesim.lab.stats import verdicts
from timesim.lab.stats.intervals import Interval
from timesim.language import say, sayable
from timesim.language.phrases import Listing, sentence

if TYPE_CHECKING:
    from timesim.game import Game

DENIED = "denied"
_SECONDS = 36
_MOST_TRIED, _MOST_NAMED = 12, 4  # choices that are in regular use; parts in a sentence
_SELDOM = 5  # so many times the threshold of use is what "never" has to rule out
_NEEDED = 0.05  # of the games, in which a choice is at some point the only one


class Unused(Check):
    name = "unused"
    question = sayable("Does every part of the game matter?")
    topic = sayable("unused parts")
    #: Below these: the win rate that is lost without a part, and the games in which it is used.
    thresholds: ClassVar = {"unused": (0.02, 0.01)}
    order, enough = 40, 0.3
    measures = (restrictions.Uses,)

    def _count(self, what: str, part: Part) -> float:
        return float(np.sum(self.usual.columns.get(f"{what} {part.key}", 0)))

    @cached_property
    def parts(self) -> list[Part]:
        """Those worth trying. What the user's own rule forbids is no fault."""
        forbidden, every = self.evidence.facts.get("forbidden", ()), self.hints.parts()
        parts = [
            p for p in every if p.key not in forbidden and f"used {p.key}" in self.usual.columns
        ]
        # An option that one verb never offers, as a card that is not for sale, may serve another.
        served = {part.subject for part in parts if self._count("legal", part)}
        parts = [
            p for p in parts if self._count("legal", p) or not (p.verb and p.subject in served)
        ]
        parts = [p for p in parts if self._count("offered", p) or not self._count("used", p)]
        regular = sorted(filter(self._is_regular, parts), key=lambda p: self._count("picked", p))
        left_out = [] if self.first else regular[_MOST_TRIED:]
        return [part for part in parts if not (part.verb and part in left_out)]

    def _is_regular(self, part: Part) -> bool:
        """Whether it is a choice that the bot cannot avoid, or makes half as often as by lot."""
        needed = (self.usual.columns[f"forced {part.key}"] > 0).mean() >= _NEEDED
        picked = self._count("picked", part)
        return bool(
            part.among and (needed or (picked and picked >= self._count("by lot", part) / 2))
        )

    def obstacle(self) -> str:
        if not (
            any(part.among for part in self.hints.parts()) or restrictions.can_deny(self.engine)
        ):
            return say("This game names no actions that a player could do without.")
        return ""

    def jobs(self) -> Jobs:
        tried = [part for part in self.parts if self.wanted(part.subject, part.key)]
        seldom = [part for part in tried if part.among and not self._is_regular(part)]
        arms = [*map(Arm, tried), *(Arm(part, True) for part in seldom)]
        yield from restrictions.jobs(self.games, DENIED, _SECONDS, arms)

    def wants_usual_games(self) -> bool:
        return any(each.is_open and each.games == len(self.usual) for each in self.own)

    def measure(self) -> list[Finding]:
        losses = ((part, restrictions.loss(self.games, DENIED, Arm(part))) for part in self.parts)
        return [self._finding(part, wins) for part, wins in losses if wins]

    def _costs(self, arm: Arm) -> bool:
        """Whether the seat clearly loses wins or points by it."""
        found = (restrictions.loss(self.games, DENIED, arm, what) for what in ("wins", "lead"))
        return any(each.mean().low > 0 for each in found if each)

    def _level(self, part: Part, lost: Interval, used: Interval) -> tuple[Level, str]:
        """And which of `_claim`'s things is so."""
        slight, rare = self.marks()
        if lost.high < 0 and lost.estimate <= -slight:
            return "unknown", "misused"
        # The second bot has few games, and need only fail to contradict the first.
        never = used.estimate < rare and (bool(self.first) or used.high < rare * _SELDOM)
        spare = lost.high < 2 * slight
        if not part.among:
            if never:
                return "broken", "never used"
            if lost.low > 0 and lost.estimate >= slight:
                return "fine", "needed"
            return ("warning", "spare") if spare and lost.estimate < slight else ("unknown", "open")
        if self._is_regular(part) or self._costs(Arm(part)):
            return "fine", "in use"
        if never and not self._count("legal", part):
            return "broken", "never used"
        if self._costs(Arm(part, True)):
            return (
                ("broken" if never else "warning", "never right") if spare else ("unknown", "open")
            )
        insisting = restrictions.loss(self.games, DENIED, Arm(part, True))
        if not (insisting and insisting.mean(self.fair).high < 2 * slight):
            return "unknown", "open"
        # That it costs nothing shows little if it is seldom on offer.
        is_rare = self._count("seats always", part) < len(self.usual) / 2
        return ("warning", "never used") if never and is_rare else ("fine", "as good")

    def _finding(self, part: Part, wins: Values) -> Finding:
        lost = wins.mean(self.fair).clipped(-1, 1)
        in_use = self.usual.columns[f"used {part.key}"] > 0
        used = self.games.of_usual(in_use).rate()
        level, case = self._level(part, lost, used)
        rate, low, high = verdicts.numerals(lost.scaled(-100), 1, signed=True)
        fields = {"part": part.name, "used": hundredths(used.estimate)}
        if case in ("never used", "never right") and used.estimate < self.marks()[1]:
            games = verdicts.games(len(in_use))
            detail = say(
                "The bots made use of {part} in {uses} of {games}.",
                part=part.name,
                uses=in_use.sum(),
                games=games,
            )
        else:
            detail = say(
                "Without {part}, a player's wins in 100 games change by {rate} "
                "({low} to {high}); the bots make use of it in {used} of 100 games.",
                rate=rate,
                low=low,
                high=high,
                **fields,
            )
        if case == "never right" and (
            cost := restrictions.loss(self.games, DENIED, Arm(part, True), "lead")
        ):
            text = say(
                "A player who picks it whenever they can ends {amount} {unit} worse off.",
                amount=verdicts.number("", cost.mean().estimate),
                unit=self.unit,
            )
            detail = f"{detail} {text}"
        brief = say("worth {rate} wins in 100", rate=max(round(100 * lost.estimate), 0))
        return self.finding(
            part.subject,
            judgement=Judgement.certain(level),
            figure=lost,
            name=sentence(part.name),
            claim=_claim(case, part.name),
            detail=detail,
            brief=say("used in {used} of 100 games", **fields) if case != "needed" else brief,
            values=wins.of(-wins.by_deal),
            facet=part.key,
            case=case,
            needs_second=True,
            # Of two dead parts, the one that is used less is further gone.
            rank=WARNING + 1 - used.estimate if level != "fine" else -lost.estimate,
        )

    def miss(self, subject: str) -> float:
        """Being used at all is the first step towards being needed."""
        found = []
        for part in (each for each in self.parts if each.subject == subject):
            if part.among:
                usual = self._count("picked", part) / max(self._count("by lot", part), 1)
                found.append(2 - 2 * min(usual, 1))
            else:
                used = (self.usual.columns[f"used {part.key}"] > 0).mean()
                lost = restrictions.loss(self.games, DENIED, Arm(part))
                needed = lost.by_deal.mean() / self.marks()[0] if lost else 0
                found.append(max(2 - 0.7 * used - needed / 4, 0))
        return float(max(found, default=self.miss_if_absent))

    def sign_of_bad_play(self) -> str:
        slight, large = self.marks("seats")
        worst = min(self.own, key=lambda each: each.figure.estimate, default=None)
        if worst and worst.figure.estimate <= -large and worst.figure.high < -slight:
            return worst.detail
        return ""

    def summary(self) -> str:
        return say("every part of the game has its use")

    @property
    def answer(self) -> Finding:
        worst = super().answer
        return worst if worst.level == "fine" else replace(worst, claim=self._groups()[0])

    def _groups(self) -> list[str]:
        """A claim for each kind of part that is not fine, the worst first."""
        groups, names = dict[tuple[str, str], list[Finding]](), {p.key: p.name for p in self.parts}
        for each in self.reported():
            if each.level != "fine":
                groups.setdefault((each.level, "" if each.unplayed else each.case), []).append(each)
        claims = []
        for (_, case), found in groups.items():
            named = [names[each.facet] for each in found]
            if len(named) > _MOST_NAMED + 1:
                named[_MOST_NAMED:] = [say("{n} more", n=len(named) - _MOST_NAMED)]
            claims.append(
                _claim(case, format(Listing(named, either=True))) if case else found[0].claim
            )
        return claims

    def remarks(self) -> list[Line]:
        return [f"{sentence(claim)}." for claim in self._groups()[1:]]

    def method(self) -> str:
        slight, rare = map(hundredths, self.marks())
        return say(
            "One seat is denied one part of the game, and plays the same deals again. If it loses "
            "fewer than {slight} wins in 100, that is worth a look, unless the part is one of "
            "several choices that are as good as each other. A part that both bots use in fewer "
            "than {rare} of 100 games is broken.",
            slight=slight,
            rare=rare,
        )

    def panels(self) -> list[Panel]:
        dots = [
            Dot(
                f.name,
                f.figure.scaled(-100),
                f.level,
                f.second.figure.scaled(-100) if f.second else None,
            )
            for f in sorted(self.findings[: 2 * _MOST_TRIED], key=lambda each: each.figure)
        ]
        axis = say("Wins in 100 games, more or fewer, for a player who must do without it")
        return [Panel(axis, dots, 0, is_rate=False)]

    def examples(self) -> "list[Game]":
        answer, shown = self.answer, self.speaker
        name = next(part.name for part in self.parts if part.key == answer.facet)
        used = shown.usual.columns[f"used {answer.facet}"] > 0
        if used.all() or (used.any() and not answer.is_fault):
            return [shown.typical(say("A game with {part}", part=name), used)]
        return [shown.typical(say("A game that is won without {part}", part=name), ~used)]


def _claim(case: str, parts: str) -> str:
    return {
        "needed": say("a player wins less often without {parts}", parts=parts),
        "in use": say("there is a use for {parts}", parts=parts),
        "as good": say("{parts} is as good as the other choices", parts=parts),
        "spare": say("a player wins about as often without {parts}", parts=parts),
        "never right": say("it is hardly ever right to choose {parts}", parts=parts),
        "never used": say("nobody makes use of {parts}", parts=parts),
        "misused": say("the bot wins more often without {parts}, so it misuses that", parts=parts),
        "open": say("it is open whether a player can do without {parts}", parts=parts),
    }[case]
