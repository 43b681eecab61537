"""Whether the seats are fair, and the smallest start handicap that makes them so."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from timesim.engine.batch import Array, Ints
from timesim.engine.contract import Json
from timesim.errors import InputError
from timesim.lab import vocabulary
from timesim.lab.audit import playing, sequential
from timesim.lab.audit.checks.base import FRESH_DEALS, Check, Dot, Panel, margins, typical
from timesim.lab.audit.findings import Finding, hundredths, in_hundred
from timesim.lab.audit.inquiry import Task
from timesim.lab.audit.playing import Rows
from timesim.lab.audit.usual import USUAL
from timesim.lab.outline import Line, Statement, spaced
from timesim.lab.run.match import Match
from timesim.lab.stats import verdicts
from timesim.language import numeral, say, sayable
from timesim.language.english import player_name
from timesim.language.phrases import Listing
from timesim.play.game import Game

HANDICAP = "handicap"
_SECONDS, _GAMES = 17, (100, 5000)
_TRIES = 2  # handicaps, if the time allows


class Seats(Check):
    name = "seats"
    question = sayable("Are the seats fair?")
    topic = sayable("the seats")

    def measure(self) -> list[Finding]:
        return self._judged(self.usual["shares"], self.inquiry.looks(USUAL))

    def _judged(self, shares: Array, looks: int) -> list[Finding]:
        return [self._finding(seat, won, looks) for seat, won in enumerate(shares.T)]

    def _finding(self, seat: int, won: Array, looks: int) -> Finding:
        figure, player = sequential.rate(won, looks), vocabulary.player(seat)
        behind = figure.estimate < self.fair
        edge = figure.scaled(-1 if behind else 1, self.fair)
        level, fields = self.edge.level(edge), in_hundred(figure)
        if level == "fine":
            claim = say("{player} has about a fair chance", player=player)
        elif level == "unknown":
            claim = say("it is open whether {player} has a fair chance", player=player)
        elif behind:
            claim = say("{player} is at a disadvantage", player=player)
        else:
            claim = say("{player} has an edge", player=player)
        name, fair = vocabulary.seat_title(seat), hundredths(self.fair)
        detail = say(
            "{seat} wins {rate} games in 100 ({low} to {high}), where {fair} would be fair.",
            seat=name,
            fair=fair,
            **fields,
        )
        brief = say(
            "seat {number} wins {rate} in 100; fair is {fair}", number=seat + 1, fair=fair, **fields
        )
        return Finding(
            *(self.name, player_name(seat), level, figure, self.edge.severity(edge)),
            *(name, claim, detail, brief, len(won)),
            too_low=behind,
        )

    @property
    def answer(self) -> Finding:
        worst = self.findings[0]
        if worst.level == "fine":
            return replace(worst, claim=say("all seats have about the same chance"))
        # One seat's edge is the others' disadvantage, and is the shorter story.
        ahead = [each for each in self.findings if each.level == worst.level and not each.too_low]
        return ahead[0] if len(ahead) == 1 else worst

    def wants_usual_games(self) -> bool:
        return any(finding.is_open for finding in self.findings)

    def tasks(self) -> Iterator[Task]:
        """Try a handicap once the usual games are over, and a corrected one if that fails."""
        inquiry, tried = self.inquiry, self._tried()
        if inquiry.first or not self.findings or not self.findings[0].is_fault:
            return
        if self.wants_usual_games() and inquiry.looks_done(USUAL) < inquiry.looks(USUAL):
            return
        if tried and not any(each.is_fault for each in self._judged(tried["shares"], _TRIES)):
            return
        # Each try has the size of a first look, and stands alone on deals of its own.
        first = replace(inquiry, rows={}).look(HANDICAP, _SECONDS, _GAMES)
        assert first
        if (number := inquiry.looks_done(HANDICAP)) >= min(first.looks, _TRIES):
            return
        given = tried["extra"][0] if tried else np.zeros(self.engine.players, np.int64)
        scores = (tried or self.usual)["scores"] - given
        extra = smallest_handicap(scores, inquiry.thresholds.seats[0] / 2)
        if (extra != given).any() and (match := self._with(extra)):
            size = first.games * (2**first.looks - 1) // min(first.looks, _TRIES)
            look, start = first._replace(number=number), FRESH_DEALS + number * size
            games = np.ones(min(size, int(_GAMES[1] * max(inquiry.effort, 0.01))), np.intp)
            yield from look.tasks(games, lambda some: partial(_try, match, extra, start + some))

    def _with(self, extra: Ints) -> Match | None:
        if change := self.hints.with_handicap(extra.tolist()):
            with suppress(InputError):  # it is beyond what the rule allows
                engine = self.engine.variant.changed(change).engine()
                return replace(self.inquiry.table, engine=engine)
        return None

    def _tried(self) -> Rows:
        """The games of the handicap that came out most even, if any was tried."""
        if not (rows := self.inquiry.rows.get(HANDICAP)):
            return {}
        tries = (rows["look"] == look for look in np.unique(rows["look"]))
        best = min(tries, key=lambda own: np.ptp(rows["shares"][own].mean(axis=0)))
        return {name: column[best] for name, column in rows.items()}

    @property
    def handicap(self) -> Json | None:
        """The change of rules that left no seat a clear edge on fresh deals, if one did."""
        tried = self._tried()
        if not tried or any(each.is_fault for each in self._judged(tried["shares"], _TRIES)):
            return None
        return self.hints.with_handicap(tried["extra"][0].tolist())

    def remarks(self) -> list[Line]:
        if not self.findings[0].is_fault:
            return []
        if not (tried := self._tried()):
            if self.hints.with_handicap([0] * self.engine.players) is None:
                return [say("This game has no start value by seat, so no handicap was tried.")]
            return [say("No handicap was found that would make the seats more even.")]
        gifts = Listing(
            say("{amount} for seat {number}", amount=f"+{numeral(amount)}", number=seat + 1)
            for seat, amount in enumerate(tried["extra"][0].tolist())
            if amount
        )
        rates = tried["shares"].mean(axis=0)
        low, high = verdicts.in_hundred([rates.min(), rates.max()])
        detail = say(
            "With it, the seats won between {low} and {high} games in 100 "
            "on fresh deals ({games}).",
            low=low,
            high=high,
            games=verdicts.games(len(tried["shares"])),
        )
        fields = {"gifts": gifts, "unit": self.unit}
        if self.handicap:
            answer = say("The smallest fix is in starting {unit}: {gifts}.", **fields)
        else:
            answer = say("Starting {unit} did not fully mend it. The best try: {gifts}.", **fields)
        if any(each.level == "unknown" for each in self._judged(tried["shares"], _TRIES)):
            detail = spaced(detail, say("More games would be needed to be sure."))
        return [Statement(answer, detail)]

    def method(self) -> str:
        warning, broken = map(hundredths, self.inquiry.thresholds.seats)
        return say(
            "The same bot plays every seat. A seat that is {warning} wins in 100 off its fair "
            "share is worth a look, and {broken} is broken.",
            warning=warning,
            broken=broken,
        )

    def panels(self) -> list[Panel]:
        axis = say("Games won (dashed: a fair share)")
        dots = [Dot.of(each) for each in sorted(self.findings, key=lambda each: each.subject)]
        if not (tried := self._tried()):
            return [Panel(axis, dots, self.fair)]
        after = [Dot.of(each) for each in self._judged(tried["shares"], _TRIES)]
        return [
            Panel(axis, dots, self.fair, say("As it is")),
            Panel(axis, after, self.fair, say("With the handicap, on fresh deals")),
        ]

    def examples(self) -> list[Game]:
        shares = self.usual["shares"]
        best = int(shares.mean(axis=0).argmax())
        title = say("A typical win of {player}", player=vocabulary.player(best))
        return [self.game(self.usual, typical(margins(self.usual), shares[:, best] > 0), title)]


def _try(match: Match, extra: Ints, deals: Ints) -> Rows:
    rows = playing.play(match, playing.dealt(match, deals))
    given = np.tile(extra, (len(deals), 1))
    return {"scores": rows["scores"], "shares": rows["shares"], "extra": given}


def smallest_handicap(scores: Array, tolerance: float) -> Ints:
    """[player] the least to add to [game, player] final scores so that all seats win equally.

    Equally means within `tolerance` of the fair share, or as near as whole numbers come.
    """
    players = scores.shape[1]
    one_seat = np.eye(players, dtype=np.int64)
    nudges = [*one_seat, *-one_seat]

    def gaps(extra: Ints) -> Array:
        top = scores + extra == (scores + extra).max(axis=1, keepdims=True)
        off: Array = (top / top.sum(axis=1, keepdims=True)).mean(axis=0) - 1 / players
        return off

    def unfairness(extra: Ints) -> float:
        return float(np.square(gaps(extra)).sum())

    # Even mean scores are close. From there, win rates are evened by ever smaller steps.
    extra = -np.rint(scores.mean(axis=0)).astype(np.int64)
    step = max(int((scores - scores.mean(axis=0)).std()) // 4, 1)
    while step:
        best = min((extra + step * nudge for nudge in nudges), key=unfairness)
        extra, step = (best, step) if unfairness(best) < unfairness(extra) else (extra, step // 2)
    extra -= extra.min()
    while fair := [
        less
        for less in (extra - one for one in (*one_seat, extra > 0))
        if less.min() >= 0 and less.sum() < extra.sum() and np.abs(gaps(less)).max() < tolerance
    ]:
        extra = min(fair, key=unfairness)
    smallest: Ints = extra
    return smallest
