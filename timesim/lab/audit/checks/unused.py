"""Restricted play: whether a seat that is denied a part of the game wins as often.

A restricted game is the usual one up to the move at which the seat first uses that part. So only
the rest is played again, and a game in which it never does costs nothing and adds no noise.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from timesim.engine.batch import Ints, Mask
from timesim.engine.contract import Engine
from timesim.engine.variant import shared_engine
from timesim.errors import InputError
from timesim.lab.audit import playing, sequential
from timesim.lab.audit.checks.base import Check, Dot, Panel, margins, typical
from timesim.lab.audit.findings import (
    BROKEN,
    LEVELS,
    WARNING,
    Finding,
    Scale,
    at_most_warning,
    hundredths,
)
from timesim.lab.audit.hints import NONE, Cost, Part
from timesim.lab.audit.inquiry import Task
from timesim.lab.audit.playing import Rows
from timesim.lab.audit.sequential import Interval
from timesim.lab.audit.usual import USUAL
from timesim.lab.outline import Level, Line
from timesim.lab.run.match import Match
from timesim.lab.stats import verdicts
from timesim.language import say, sayable
from timesim.language.phrases import Listing, sentence
from timesim.play.game import Game

DENIED = "denied"
#: The counter that holds which part a player is denied, from 1. It lets all arms share a batch.
_COUNTER = "denied_by_the_audit"
_SECONDS, _GAMES = 27, (24, 1500)
_LEFT_TO_PLAY = 0.8  # of a game, after a first use
_MATTERS = 2.5  # so many times the threshold, a loss is beyond doubt a real one
_SELDOM = 5  # so many times the threshold of use is what "never" has to rule out


class Unused(Check):
    name = "unused"
    question = sayable("Does every part of the game matter?")
    topic = sayable("unused parts")

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {part.subject: part for part in self.hints.parts()}

    def obstacle(self) -> str:
        if len(self.parts) < 2 or _restricted(self.engine, list(self.parts.values())) is None:
            return say("This game names no actions that a house rule could deny a player.")
        return ""

    def _uses(self, subject: str) -> Mask:
        """[game, decision]"""
        moves = self.usual["moves"]
        uses: Mask = self.parts[subject].used_by(moves) & (moves != NONE)
        return uses

    def _first_uses(self, subject: str) -> Ints:
        """[game, player] the decision at which each first uses the part, or NONE."""
        uses, movers = self._uses(subject), self.usual["movers"]
        own = uses[:, None] & (movers[:, None] == np.arange(self.engine.players)[:, None])
        return np.where(own.any(axis=2), own.argmax(axis=2), NONE)

    def tasks(self) -> Iterator[Task]:
        inquiry, cost = self.inquiry, self.inquiry.cost()
        if USUAL not in inquiry.rows or not (subjects := self.wanted(list(self.parts))):
            return
        cost = Cost(cost.batch, cost.game * _LEFT_TO_PLAY)
        look = inquiry.look(DENIED, _SECONDS, _GAMES, cost, len(subjects))
        if not look or not (subjects := self.still_open(look, subjects)):
            return
        trials = []
        for arm, subject in enumerate(subjects):
            done = len(self._losses(subject))
            first = self._first_uses(subject)[done:]
            count = ((first != NONE).sum(axis=1).cumsum() <= look.games).sum()
            trials.append((np.full(count, arm), done + np.arange(count), first[:count]))
        arms, games, first = map(np.concatenate, zip(*trials, strict=True))
        parts = [self.parts[subject] for subject in subjects]
        match = replace(inquiry.table, engine=_restricted(self.engine, parts) or self.engine)

        def call(some: Ints) -> "partial[Rows]":
            usual = {name: self.usual[name][games[some]] for name in ("deal", "moves", "shares")}
            return partial(_deny, match, subjects, arms[some], usual, first[some])

        yield from look.tasks((first != NONE).sum(axis=1), call)

    def _losses(self, subject: str) -> Any:
        """[deal] the part of a win that a seat loses without it, over all seats."""
        rows = self.inquiry.rows.get(DENIED)
        return rows["loss"][rows["subject"] == subject] if rows else np.zeros(0)

    def measure(self) -> list[Finding]:
        return [
            self._finding(part) for part in self.parts.values() if len(self._losses(part.subject))
        ]

    def _finding(self, part: Part) -> Finding:
        losses, (slight, rare) = self._losses(part.subject), self.inquiry.thresholds.unused
        figure = sequential.mean(losses, self.inquiry.looks(DENIED), self.fair).clipped(-1, 1)
        in_use = np.asarray(self._uses(part.subject).any(axis=1))
        used = sequential.rate(in_use, self.inquiry.looks(USUAL))
        scale, kept = Scale(-slight * _MATTERS, -slight, slight, harmful=0), figure.scaled(-1)
        level, severity = at_most_warning(scale.level(kept)), scale.severity(kept)
        severity = severity.clipped(-np.inf, BROKEN)
        rate, low, high = verdicts.numerals(kept.scaled(100), 1, signed=True)
        fields = {"rate": rate, "low": low, "high": high}
        fields |= {"part": part.name, "used": hundredths(used.estimate)}
        # The second kind of bot has few games, and need only fail to contradict the first.
        if used.estimate < rare and (self.inquiry.first or used.high < rare * _SELDOM):
            level, severity = "broken", Interval(*[BROKEN + 0.5] * 3)
            detail = say(
                "The bots made use of {part} in {uses} of {games}.",
                part=part.name,
                uses=in_use.sum(),
                games=verdicts.games(len(in_use)),
            )
            brief = say("used in {used} of 100 games", **fields)
        else:
            detail = say(
                "Without {part}, a player's wins in 100 games change by {rate} "
                "({low} to {high}); the bots make use of it in {used} of 100 games.",
                **fields,
            )
            brief = say("worth {rate} wins in 100", rate=max(round(100 * figure.estimate), 0))
        return Finding(
            *(self.name, part.subject, level, figure, severity, sentence(part.name)),
            *(_claim(level, part.name), detail, brief, len(losses)),
            needs_second=True,
            # Of two dead parts, the one that is used less is further gone.
            rank=WARNING + (1 - used.estimate) / 2 if level in ("broken", "warning") else None,
        )

    def seconded(self, finding: Finding, second: Finding | None) -> Finding:
        judged = super().seconded(finding, second)
        if judged.level == finding.level:
            return judged
        claim = _claim(judged.level, self.parts[finding.subject].name)
        return replace(judged, claim=claim, severity=Interval(*[(WARNING + BROKEN) / 2] * 3))

    @property
    def answer(self) -> Finding:
        if (worst := self.findings[0]).level == "fine":
            return replace(worst, claim=say("every part of the game helps to win"))
        named = self._groups()[0]
        if worst.level == "warning":
            worst = min(named, key=lambda each: each.figure.estimate)
        return replace(worst, claim=self._about(named))

    def _groups(self) -> list[list[Finding]]:
        """The parts that are not fine, by level. Those that both kinds of bot agree on go first."""
        groups: dict[tuple[int, bool], list[Finding]] = {}
        for each in self.findings:
            if each.level != "fine":
                groups.setdefault((LEVELS.index(each.level), not each.holds), []).append(each)
        return [groups[key] for key in sorted(groups)]

    def _about(self, group: list[Finding]) -> str:
        """One claim for parts of one level."""
        names = (self.parts[each.subject].name for each in group)
        return _claim(group[0].level, format(Listing(names, either=True)))

    def remarks(self) -> list[Line]:
        return [
            say(
                "With {bot} at least, {claim}.", bot=self.inquiry.bot_name, claim=self._about(group)
            )
            if group[0].is_fault and not group[0].holds
            else f"{sentence(self._about(group))}."
            for group in self._groups()[1:]
        ]

    def method(self) -> str:
        slight, rare = map(hundredths, self.inquiry.thresholds.unused)
        return say(
            "One seat is denied one part of the game, and plays the same deals again. If it loses "
            "fewer than {slight} wins in 100, that is worth a look. A part that both kinds of bot "
            "use in fewer than {rare} of 100 games is broken.",
            slight=slight,
            rare=rare,
        )

    def panels(self) -> list[Panel]:
        dots = [
            Dot(name, loss.scaled(-100), level, second.scaled(-100) if second else None)
            for name, loss, level, second in sorted(
                map(Dot.of, self.findings), key=lambda d: d.figure
            )
        ]
        axis = say("Wins in 100 games, more or fewer, for a player who must do without it")
        return [Panel(axis, dots, 0, is_rate=False)]

    def examples(self) -> list[Game]:
        part, won = self.parts[self.answer.subject], self.usual["shares"] > 0
        winner_used = ((self._first_uses(part.subject) != NONE) & won).any(axis=1)
        if winner_used.all() or (winner_used.any() and not self.answer.is_fault):
            title, among = say("A game that is won with {part}", part=part.name), winner_used
        else:
            title, among = say("A game that is won without {part}", part=part.name), ~winner_used
        return [self.game(self.usual, typical(margins(self.usual), among), title)]


def _claim(level: Level, parts: str) -> str:
    return {
        "fine": say("a player wins less often without {parts}", parts=parts),
        "warning": say("a player wins about as often without {parts}", parts=parts),
        "broken": say("nobody makes use of {parts}", parts=parts),
        "unknown": say("it is open whether a player can do without {parts}", parts=parts),
    }[level]


def _restricted(engine: Engine[Any], parts: Sequence[Part]) -> Engine[Any] | None:
    """The same game, with a counter by which a player can be denied any one of the parts."""
    if engine.house is None:
        return None
    changes = {f"counters.{_COUNTER}": _COUNTER}
    for number, part in enumerate(parts, 1):
        changes[f"forbid.{_COUNTER}_{number}"] = f"{_COUNTER} == {number} and ({part.condition})"
    try:
        return shared_engine(engine.variant.changed(changes))
    except InputError:  # its formulas cannot read the move
        return None


def _deny(match: Match, subjects: Sequence[str], arms: Ints, usual: Rows, first: Ints) -> Rows:
    """Play each usual game on from each seat's `first` use of its arm's part, without the part."""
    losses, (rows, seats) = np.zeros(len(arms)), (first != NONE).nonzero()
    if rows.size:
        assert match.engine.house
        used, games = np.unique(rows, return_inverse=True)
        deals, moves = usual["deal"][used], usual["moves"][used]
        state = playing.positions(match, deals, moves, games, first[rows, seats])
        counter = [each.label for each in match.engine.house.counters].index(_COUNTER)
        state.counters[counter, seats, np.arange(len(rows))] = arms[rows] + 1
        i, played = playing.play_on(match, state)
        if i.size:
            lost = (
                usual["shares"][rows[i], seats[i]] - played["shares"][np.arange(len(i)), seats[i]]
            )
            losses = np.bincount(rows[i], lost, len(arms)) / match.engine.players
    return {"subject": np.array(subjects)[arms], "loss": losses}
