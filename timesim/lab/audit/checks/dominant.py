"""Whether one source of score crowds out the rest, or one-sided play beats balanced play."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from timesim.bots.base import Bot, Random
from timesim.engine.batch import Array, Ints
from timesim.lab.audit import playing, sequential
from timesim.lab.audit.checks.base import Check, Dot, Panel, typical
from timesim.lab.audit.findings import Finding, Scale, hundredths, in_hundred
from timesim.lab.audit.inquiry import Task
from timesim.lab.audit.playing import Rows
from timesim.lab.audit.usual import USUAL
from timesim.lab.outline import Line
from timesim.lab.run.match import Match
from timesim.lab.stats import verdicts
from timesim.language import say, sayable
from timesim.language.phrases import sentence
from timesim.play.game import Game

STRATEGY = "strategy"
_SECONDS, _GAMES = 12, (30, 1000)


class Dominant(Check):
    name = "dominant"
    question = sayable("Is there more than one way to win?")
    topic = sayable("a dominant strategy")

    def obstacle(self) -> str:
        if len(self.hints.sources()) < 2:
            return say("This game does not tell where its score comes from.")
        if USUAL in self.inquiry.rows and not self._paid:
            return say("Nobody scored anything in these games.")
        return ""

    @cached_property
    def _paid(self) -> dict[str, Array]:
        """By each source that pays on the whole, [game] what it pays a player."""
        columns = {subject: self.usual[f"from {subject}"] for subject in self.hints.sources()}
        return {subject: paid for subject, paid in columns.items() if paid.mean() > 0}

    def tasks(self) -> Iterator[Task]:
        inquiry, strategies = self.inquiry, self.hints.strategies()
        subjects = self.wanted(list(strategies), STRATEGY)
        if not subjects or isinstance(inquiry.match.bots[0], Random):  # which is not balanced play
            return
        cost = inquiry.cost(challenger=strategies[subjects[0]])
        look = inquiry.look(STRATEGY, _SECONDS, _GAMES, cost, len(subjects))
        if look and (subjects := self.still_open(look, subjects, STRATEGY)):
            arms, games = np.divmod(np.arange(len(subjects) * look.games), look.games)
            call = partial(_challenge, inquiry.table, subjects, [strategies[s] for s in subjects])
            yield from look.tasks(
                np.ones_like(arms), lambda some: partial(call, arms[some], look.done + games[some])
            )

    def measure(self) -> list[Finding]:
        tried = self.inquiry.rows.get(STRATEGY, {}).get("subject", np.array([]))
        return [*map(self._share, self._paid), *map(self._strategy, dict.fromkeys(tried.tolist()))]

    def _share(self, subject: str) -> Finding:
        paid, total = self._paid[subject], np.sum([*self._paid.values()], axis=0)
        share = paid.mean() / total.mean()
        # A ratio's error is that of what each game pays beyond its share.
        beyond = share + (paid - share * total) / total.mean()
        figure = sequential.mean(beyond, self.inquiry.looks(USUAL)).clipped(0, 1)
        warning, broken = self.inquiry.thresholds.dominant
        scale, name = Scale(0, warning, broken, warning * 0.9), self.hints.sources()[subject][1]
        amount, whole = verdicts.numerals([paid.mean(), total.mean()], 0)
        fields = {"source": name, "unit": self.unit, **in_hundred(figure)}
        claim = {
            "fine": say("there is room for other sources of {unit} than {source}", **fields),
            "warning": say("most {unit} come from {source}", **fields),
            "broken": say("the {unit} from {source} crowd out everything else", **fields),
            "unknown": say("it is open whether most {unit} come from {source}", **fields),
        }[level := scale.level(figure)]
        detail = say(
            "Of the {total} {unit} that a player earns, {amount} come from {source}: "
            "{rate}% ({low} to {high}).",
            amount=amount,
            total=whole,
            **fields,
        )
        brief = say("{rate}% from {source}", rate=hundredths(share), source=name)
        return Finding(
            *(self.name, subject, level, figure, scale.severity(figure)),
            *(sentence(name), claim, detail, brief, len(paid)),
        )

    def _strategy(self, subject: str) -> Finding:
        rows = self.inquiry.rows[STRATEGY]
        won = rows["won"][rows["subject"] == subject]
        figure = sequential.rate(won, self.inquiry.looks(STRATEGY))
        edge, fair = figure.scaled(1, self.fair), hundredths(self.fair)
        fields = {"source": self.hints.sources()[subject][1], "fair": fair, **in_hundred(figure)}
        detail = say(
            "A player who goes mainly for {source} wins {rate} games in 100 ({low} to {high}), "
            "where {fair} would be even.",
            **fields,
        )
        return Finding(
            *(self.name, subject, self.edge.level(edge), figure, self.edge.severity(edge)),
            say("Mainly {source}", **fields),
            say("going mainly for {source} beats balanced play", **fields),
            *(detail, say("wins {rate} in 100; fair is {fair}", **fields), len(won)),
            facet=STRATEGY,
            needs_second=True,
        )

    def _of(self, facet: str) -> list[Finding]:
        found = (finding for finding in self.findings if finding.facet == facet)
        return sorted(found, key=lambda finding: -finding.figure.estimate)

    def reported(self) -> list[Finding]:
        """A strategy stands for its source only where it is the worse fault."""
        telling = [each for each in self.findings if each.is_fault or not each.facet]
        worst = {each.subject: each for each in reversed(telling)}
        return [each for each in telling if worst[each.subject] is each]

    @property
    def answer(self) -> Finding:
        if (worst := self.reported()[0]).level != "fine":
            return worst
        return replace(worst, claim=say("the {unit} come from several sources", unit=self.unit))

    def wants_usual_games(self) -> bool:
        return any(finding.is_open for finding in self._of(""))

    def remarks(self) -> list[Line]:
        lines: list[Line] = [self._of("")[0].detail] if self.answer.facet else []
        if not (strategies := self._of(STRATEGY)):
            return [*lines, say("No one-sided strategies were tried.")]
        if not any(each.is_fault for each in strategies):
            none = say("No one-sided strategy clearly beats balanced play.")
            return [*lines, f"{none} {strategies[0].detail}"]
        others = (each for each in strategies if each.is_fault and each.key != self.answer.key)
        return [*lines, *(each.statement for each in others)]

    def method(self) -> str:
        warning, broken = map(hundredths, self.inquiry.thresholds.dominant)
        return say(
            "A source that pays {warning}% of all {unit} is worth a look, and {broken}% is broken. "
            "A one-sided player among balanced ones is judged like a seat.",
            warning=warning,
            broken=broken,
            unit=self.unit,
        )

    def panels(self) -> list[Panel]:
        axis = say("Part of all {unit} (dashed: worth a look)", unit=self.unit)
        shares, mark = [*map(Dot.of, self._of(""))], self.inquiry.thresholds.dominant[0]
        panels = [Panel(axis, shares, mark, say("Where the {unit} come from", unit=self.unit))]
        if strategies := [*map(Dot.of, self._of(STRATEGY))]:
            axis, title = say("Games won (dashed: a fair share)"), say("One-sided play")
            panels.append(Panel(axis, strategies, self.fair, title))
        return panels

    def examples(self) -> list[Game]:
        subject = self.answer.subject
        source = self.hints.sources()[subject][1]
        if not self.answer.facet:
            title = say("A game with the usual {unit} from {source}", unit=self.unit, source=source)
            return [self.game(self.usual, typical(self._paid[subject]), title)]
        rows = self.inquiry.rows[STRATEGY]
        row = int((rows["won"] * (rows["subject"] == subject)).argmax())
        title = say(
            "Seat {number} wins by going mainly for {source}",
            number=rows["seat"][row] + 1,
            source=source,
        )
        return [self.game(rows, row, title)]


def _challenge(
    match: Match, subjects: Sequence[str], bots: Sequence[Bot], arms: Ints, games: Ints
) -> Rows:
    return {**playing.challenge(match, bots, arms, games), "subject": np.array(subjects)[arms]}
