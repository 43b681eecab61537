"""Whether one source of score decides the winner, or one choice or plan is always right."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from timesim.engine.batch import Array
from timesim.lab.audit import hints, restrictions
from timesim.lab.audit.evidence import USUAL, Values
from timesim.lab.audit.findings import Finding, Judgement, Scale, hundredths, in_hundred
from timesim.lab.audit.hints import hints_of
from timesim.lab.audit.restrictions import Arm
from timesim.lab.audit.usual_games import Measure
from timesim.lab.checks.base import Check, Jobs
from timesim.lab.outline import Line, Panel
from timesim.lab.run.challenge import Challenge
from timesim.lab.run.parts import Part
from timesim.lab.stats import verdicts
from timesim.language import say, sayable
from timesim.language.phrases import sentence

if TYPE_CHECKING:
    from timesim.game import Game

STRATEGY, FAVOURED = "strategy", "favoured"
_SECONDS, _DEALS = 14, (16, 400)
#: A choice is tried if the bot makes it so often, and by so much more often than by lot.
_OFTEN, _BEYOND_LOT = 0.55, 0.1
_KEPT = 0.9  # of its picks, after which an option that excludes nothing leaves the others open
_CONTESTED = 0.25  # of the games, in which a source that players compete for pays them unequally


class WinnersLeads(Measure):
    """By source of score: the `most` that it paid, and the winner's `lead` in it."""

    def columns(self) -> dict[str, Array]:
        paid, part, found = self.watch.sources(), self.part, {}
        for subject, (metric, _) in hints_of(self.engine).sources().items():
            if metric in paid:
                leads = Part(np.asarray(paid[metric]).T, part.winners, part.decisions).leads
                found[f"most {subject}"] = paid[metric].max(axis=0)
                found[f"lead {subject}"] = (leads * part.shares).sum(axis=1)
        return found


def _contested(leads: dict[str, Array]) -> int:
    return sum((own != 0).mean() >= _CONTESTED for own in leads.values())


class Dominant(Check):
    name = "dominant"
    question = sayable("Is there more than one way to win?")
    topic = sayable("a dominant strategy")
    #: One source's part of the winner's lead.
    thresholds: ClassVar = {"dominant": (0.55, 0.75)}
    order, miss_if_absent = 10, 0.0  # a source that no longer pays decides nothing
    measures = (WinnersLeads, restrictions.Uses)

    @cached_property
    def _leads(self) -> dict[str, Array]:
        """[game] the winner's lead in each source that players compete for, if there are several.

        One that only costs, or that pays all alike, is no way to win.
        """
        columns = self.usual.columns
        leads = {s: columns[f"lead {s}"] for s in self.hints.sources() if f"lead {s}" in columns}
        rivals = {
            s: own for s, own in leads.items() if own.any() and columns[f"most {s}"].max() > 0
        }
        return rivals if _contested(rivals) > 1 and max(map(np.mean, rivals.values())) > 0 else {}

    @cached_property
    def _whole_lead(self) -> Array:
        """[game] what the winner gains: from those sources, and from the rest, as a head start."""
        usual, leads = self.usual, list(self._leads.values())
        rest = (usual.leads * usual.shares).sum(axis=1) - np.sum(leads, axis=0)
        total: Array = np.sum([each for each in (*leads, rest) if each.mean() > 0], axis=0)
        return total

    @cached_property
    def _choices(self) -> list[hints.Part]:
        """A verb with options is no single choice. Nor is it one to play a hand in some order."""
        parts, columns = self.hints.parts(), self.usual.columns
        choices = [p for p in parts if p.among and all(p.key != other.verb for other in parts)]
        choices = [each for each in choices if np.sum(columns.get(f"offered {each.key}", 0))]
        in_order = [
            p for p in choices if p.verb and self._picked(p, "kept") > _KEPT * self._picked(p)
        ]
        return [each for each in choices if each not in in_order]

    def _picked(self, part: hints.Part, how: str = "picked") -> float:
        columns = self.usual.columns
        return float(columns[f"{how} {part.key}"].sum() / columns[f"offered {part.key}"].sum())

    def _is_favoured(self, part: hints.Part) -> bool:
        return self._picked(part) >= max(_OFTEN, self._picked(part, "by lot") + _BEYOND_LOT)

    def obstacle(self) -> str:
        if self.games.has(USUAL) and not (self._leads or self._choices or self.hints.strategies()):
            return say("This game has one source of score, and no choices to compare.")
        return ""

    def jobs(self) -> Jobs:
        tried = [p for p in self._choices if self._is_favoured(p) and self.wanted(p.subject, p.key)]
        arms = [Arm(part, insists) for part in tried for insists in (False, True)]
        yield from restrictions.jobs(self.games, FAVOURED, _SECONDS, arms)
        bots = {s: bot for s, bot in self.hints.strategies().items() if self.wanted(s, STRATEGY)}
        if bots and self.games.key != "random":  # which is not balanced play
            cost = self.games.cost("greedy")
            if look := self.games.look(STRATEGY, _SECONDS, _DEALS, cost, len(bots)):
                match, each = self.games.match, look.seconds_a_game
                yield (
                    look.job,
                    Challenge(match, look.games, bots, first=look.done, seconds_a_game=each),
                )

    def wants_usual_games(self) -> bool:
        # A choice is tried on the usual games, and needs more only once it has used them up.
        tried = {p.key for p in self._choices if restrictions.loss(self.games, FAVOURED, Arm(p))}
        own = (f for f in self.own if f.facet in ("", *tried) and f.games == len(self.usual))
        return any(each.is_open for each in own)

    def measure(self) -> list[Finding]:
        won = {s: self.games.values(STRATEGY, f"won {s}") for s in self.hints.strategies()}
        # Of the choices that are not favoured, the likeliest stands for all.
        likeliest = sorted(self._choices, key=lambda part: -self._picked(part))[:1]
        choices = [part for part in self._choices if self._is_favoured(part)] or likeliest
        choices += [p for p in self._choices if p.subject == self.evidence.aim and p not in choices]
        return [
            *map(self._source, self._leads),
            *(self._strategy(subject, values) for subject, values in won.items() if values),
            *map(self._choice, self._choices if self.first else choices),
        ]

    def _source(self, subject: str) -> Finding:
        lead = self._leads[subject]
        total = self._whole_lead
        share = lead.mean() / total.mean()
        # A ratio's error is that of what each game brings beyond its share.
        values = self.games.of_usual(share + (lead - share * total) / total.mean())
        figure, name = values.mean().clipped(0, 1), self.hints.sources()[subject][1]
        if _contested(self._leads) > 2:
            judgement = Scale(0, *self.marks()).judge(figure)
            # That all else is crowded out has to be sure.
            if judgement.level == "broken" and figure.low < self.marks()[1]:
                judgement = judgement._replace(level="warning")
        else:  # one of two has half of it at least
            marks = (1 - (1 - mark) / 2 for mark in self.marks())
            judgement = Scale(0, *marks).judge(figure)
            if len(self._leads) == 2:
                judgement = judgement.at_most_warning()
        fields = {"source": name, "unit": self.unit, **in_hundred(figure)}
        amount, whole = verdicts.numerals(
            [round(max(each.mean(), 0), 1) for each in (lead, total)], 1
        )
        return self.finding(
            subject,
            judgement=judgement,
            figure=figure,
            name=sentence(name),
            claim={
                "fine": say("there is room for other sources of {unit} than {source}", **fields),
                "warning": say("the {unit} from {source} mostly decide the winner", **fields),
                "broken": say("the {unit} from {source} crowd out everything else", **fields),
                "unknown": say("it is open whether the {unit} from {source} decide", **fields),
            }[judgement.level],
            detail=say(
                "Of the {total} {unit} that a winner gains on the others, {amount} come from "
                "{source}: {rate}% ({low} to {high}).",
                amount=amount,
                total=whole,
                **fields,
            ),
            brief=say("{rate}% from {source}", rate=hundredths(figure.estimate), source=name),
            values=values,
        )

    def _strategy(self, subject: str, won: Values) -> Finding:
        figure = won.rate()
        fields = {"source": self.hints.sources()[subject][1], "fair": hundredths(self.fair)}
        fields |= in_hundred(figure)
        judgement = self.edge.judge(figure.scaled(1, self.fair))
        beats = say("going mainly for {source} beats balanced play", **fields)
        return self.finding(
            subject,
            judgement=judgement,
            figure=figure,
            name=say("Mainly {source}", **fields),
            claim={
                "fine": say("going mainly for {source} does not beat balanced play", **fields),
                "unknown": say("it is open whether {claim}", claim=beats),
            }.get(judgement.level, beats),
            detail=say(
                "A player who goes mainly for {source} wins {rate} games in 100 ({low} to {high}), "
                "where {fair} would be even.",
                **fields,
            ),
            brief=say("wins {rate} in 100; fair is {fair}", **fields),
            values=won,
            facet=STRATEGY,
            needs_second=True,
        )

    def _choice(self, part: hints.Part) -> Finding:
        """It is always right if doing without it costs wins, and always making it costs none."""
        values = restrictions.picks(self.games, part)
        figure, always = values.rate(), say("{choice} is always the right choice", choice=part.name)
        detail = say(
            "Where it has the choice, the bot picks {choice} "
            "{rate} times in 100 ({low} to {high}).",
            choice=part.name,
            **in_hundred(figure),
        )
        brief = say("picked {rate} times in 100", rate=hundredths(figure.estimate))
        judgement = Judgement.certain("unknown" if self._is_favoured(part) else "fine")
        without, insisting = (
            restrictions.loss(self.games, FAVOURED, Arm(part, i)) for i in (False, True)
        )
        if without and insisting:
            lost, cost = (each.mean(self.fair).clipped(-1, 1) for each in (without, insisting))
            judgement, harm = self.edge.judge(lost), self.edge.judge(cost).level
            if harm != "fine" and judgement.level != "fine":
                judgement = Judgement.certain("unknown" if harm == "unknown" else "fine")
            effect = say(
                "A player who passes it over loses {rate} wins in 100 ({low} to {high}), "
                "and one who never does loses {cost}.",
                cost=hundredths(max(round(cost.estimate, 2), 0)),
                **in_hundred(lost),
            )
            detail, values = f"{detail} {effect}", without
            if judgement.level in ("broken", "warning"):  # the figure that the level rests on
                brief = say("worth {rate} wins in 100", rate=round(100 * lost.estimate))
        return self.finding(
            part.subject,
            judgement=judgement,
            figure=figure,
            name=part.name,
            claim={
                "fine": say("{choice} is not always the right choice", choice=part.name),
                "unknown": say("it is open whether {claim}", claim=always),
            }.get(judgement.level, always),
            detail=detail,
            brief=brief,
            values=values,
            facet=part.key,
        )

    def _of(self, kind: str) -> list[Finding]:
        """The sources, the strategies or the choices, from the highest figure down."""
        found = (
            f for f in self.findings if (f.facet if f.facet in ("", STRATEGY) else FAVOURED) == kind
        )
        return sorted(found, key=lambda finding: -finding.figure.estimate)

    def reported(self) -> list[Finding]:
        """A strategy stands for its source only where it is the worse fault."""
        telling = [each for each in self.findings if each.is_fault or each.facet != STRATEGY]
        worst = {each.subject: each for each in reversed(telling or self.findings)}
        return [each for each in self.findings if worst.get(each.subject) is each]

    @property
    def answer(self) -> Finding:
        worst = self.reported()[0]
        return worst if worst.level != "fine" else replace(worst, claim=self.summary())

    def summary(self) -> str:
        if self._of(""):
            return say("the {unit} that decide come from several sources", unit=self.unit)
        return say("no choice is always the right one")

    def remarks(self) -> list[Line]:
        others = (each for each in self.findings if each.is_fault and each.key != self.answer.key)
        lines: list[Line] = [each.statement for each in others]
        if (strategies := self._of(STRATEGY)) and not any(each.is_fault for each in strategies):
            none = say("No one-sided strategy clearly beats balanced play.")
            lines.append(f"{none} {strategies[0].detail}")
        return lines

    def method(self) -> str:
        warning, broken = map(hundredths, self.marks())
        return say(
            "A source that brings {warning}% of the winner's lead is worth a look, and {broken}% "
            "is broken. A one-sided plan, and a choice that is always right, are judged like a "
            "seat: by the wins that they bring.",
            warning=warning,
            broken=broken,
        )

    def panels(self) -> list[Panel]:
        panels = {
            "": (say("Part of the winner's lead"), self.marks()[0], say("What decides the winner")),
            STRATEGY: (say("Games won (dashed: a fair share)"), self.fair, say("One-sided play")),
            FAVOURED: (say("How often it is picked"), None, say("The favourite choices")),
        }
        return [
            Panel(axis, [each.dot for each in found], mark, title)
            for kind, (axis, mark, title) in panels.items()
            if (found := self._of(kind))
        ]

    def examples(self) -> "list[Game]":
        answer, shown = self.answer, self.speaker
        if answer.facet not in ("", STRATEGY):
            title = say("A game that is won with {part}", part=answer.name)
            return [shown.typical(title, shown.usual.columns[f"picked {answer.facet}"] > 0)]
        source = self.hints.sources()[answer.subject][1]
        if not answer.facet:
            title = say("A game with the usual {unit} from {source}", unit=self.unit, source=source)
            return [shown.typical(title, by=shown.usual.columns[f"lead {answer.subject}"])]
        part = next(iter(shown.games.looks(STRATEGY).values()))
        seats = part.columns[f"seat {answer.subject}"]
        rows = np.flatnonzero(~np.isnan(seats))
        row = int(rows[part.shares[rows, seats[rows].astype(np.intp)].argmax()])
        title = say(
            "Seat {number} goes mainly for {source}", number=int(seats[row]) + 1, source=source
        )
        return [self.game(part, row, title)]
