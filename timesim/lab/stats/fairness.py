"""Whether the seats are equal, and under which variant they are most so."""

from collections.abc import Mapping
from math import comb

import numpy as np

from timesim.engine.batch import Array
from timesim.lab import vocabulary
from timesim.lab.outline import Statement, spaced
from timesim.lab.stats import tables, verdicts
from timesim.lab.stats.intervals import ALPHA, FEWEST_GAMES, Sample, holm
from timesim.language import say
from timesim.language.phrases import Listing, sentence


class Seats:
    """The seats' win rates in one match.

    Parameters
    ----------
    shares
        [game, player] parts of the win.
    among
        The number of variants of which the same is asked.
    distinct
        How many of the games differ, if not all do.
    """

    def __init__(self, shares: Array, among: int = 1, distinct: int | None = None) -> None:
        self.shares = shares
        self.games, self.players = distinct or len(shares), shares.shape[1]
        self.fair = 1 / self.players
        self.rates: Array = shares.mean(axis=0)
        self.best, self.worst = int(self.rates.argmax()), int(self.rates.argmin())
        self._samples = [Sample.of(won, distinct) for won in shares.T]
        p = np.array([sample.p_value(self.fair, share=True) for sample in self._samples])
        # With two seats, one's gain is the other's loss: that is one test.
        self._tests = among * (self.players if self.players > 2 else 1)
        self._clear = (holm(p) if self.players > 2 else p) < ALPHA / among

    @property
    def uneven(self) -> bool:
        """Whether some seat is clearly off its fair share."""
        return bool(self._clear.any())

    @property
    def favourite(self) -> int | None:
        """The seat that wins most, if it clearly wins more than its share."""
        return self.best if self._clear[self.best] else None

    @property
    def gaps(self) -> Array:
        """[game] the best seat's part of the win, less the worst seat's."""
        gaps: Array = self.shares[:, self.best] - self.shares[:, self.worst]
        return gaps

    def statement(self) -> Statement:
        """Who has an edge, if anyone."""
        seat = self._striking()
        interval = self._samples[seat].interval(share=True)
        rate, low, high = verdicts.in_hundred(interval)
        fair = verdicts.in_hundred([self.fair])[0]
        if rate == fair:
            rate, fair = verdicts.in_hundred([interval[0], self.fair])
        fields = {"rate": rate, "low": low, "high": high, "fair": fair}
        fields |= {"games": verdicts.games(self.games), "player": vocabulary.player(seat)}
        if not self.uneven:
            return self._even(seat, fields)
        detail = say(
            "They win {rate} games in 100, where {fair} would be fair ({low} to {high}; {games}).",
            **fields,
        )
        if self.rates[seat] < self.fair:
            return Statement(sentence(say("{player} is at a disadvantage.", **fields)), detail)
        if self.players > 2 and self._clear[self.worst]:
            last = verdicts.in_hundred([self.rates[self.worst]])[0]
            worst = say(
                "{player} wins only {rate}.", player=vocabulary.player(self.worst), rate=last
            )
            detail = spaced(detail, sentence(worst))
        return Statement(sentence(say("{player} has an edge.", **fields)), detail)

    def spread(self) -> str:
        """From the worst seat's wins to the best's."""
        low, high = verdicts.in_hundred(self.rates[[self.worst, self.best]])
        if low == high:
            return say("Every seat wins {rate} games in 100.", rate=low)
        return say(
            "Its seats win between {low} and {high} games in 100, where {fair} would be fair.",
            low=low,
            high=high,
            fair=verdicts.in_hundred([self.fair])[0],
        )

    def _striking(self) -> int:
        if self._clear[self.best] or self.players == 2:
            return self.best
        off = np.abs(self.rates - self.fair)
        return int(np.where(self._clear, off, -1).argmax() if self.uneven else off.argmax())

    def _even(self, seat: int, fields: dict[str, str]) -> Statement:
        if self.games < FEWEST_GAMES:
            answer = say("These are too few games to say whether a seat has an edge.")
            return Statement(answer)
        sample = self._samples[seat]
        detail = say(
            "Furthest from the fair {fair} wins in 100 is {player}, "
            "with {rate} ({low} to {high}; {games}).",
            **fields,
        )
        needed = sample.games_needed(self.fair, self._tests)
        luck = verdicts.maybe_luck(sample.interval(share=True), needed, self.games, self.fair)
        return Statement(say("No seat has a clear edge."), spaced(detail, luck))


def favoured(seats: Mapping[str, Seats]) -> Statement:
    """At which tables a seat has an edge. `seats` is as for `fairest`."""
    uneven, ahead = [n for n in seats if seats[n].uneven], {s.favourite for s in seats.values()}
    if not uneven:
        return Statement(say("No seat has a clear edge at any of these tables."))
    if len(ahead) == 1 and (seat := ahead.pop()) is not None:
        answer = say("{player} has an edge at every table.", player=vocabulary.player(seat))
        return Statement(sentence(answer))
    return Statement(say("The seats are unequal with {variants}.", variants=Listing(uneven)))


def fairest(seats: Mapping[str, Seats]) -> Statement:
    """Which variant has the most even seats, and whether that is more than luck.

    Parameters
    ----------
    seats
        On the same deals, by each variant's name as it is read.
    """
    order = sorted(seats, key=lambda name: seats[name].gaps.mean())
    name, best = order[0], seats[order[0]]
    games = max(each.games for each in seats.values())
    if all(np.array_equal(each.rates, best.rates) for each in seats.values()):
        answer = say("The seats fare the same in every variant.")
        return Statement(answer, str(Seats(best.shares, 1, games).statement()))
    if min(each.games for each in seats.values()) < FEWEST_GAMES:
        return Statement(say("These are too few games to say which variant is fairest."))
    if not (uneven := [each for each in order if seats[each].uneven]):
        most_even = say(
            "The fairest in these games is {variant}, but that may be luck.", variant=name
        )
        if len({each.players for each in seats.values()}) == 1:
            # An edge that each variant's games are too few for may show in all of them.
            together = Seats(np.mean([each.shares for each in seats.values()], axis=0), 1, games)
            if together.uneven:
                edge = together.statement()
                detail = spaced(say("That is over all variants."), edge.detail, most_even)
                return Statement(edge.answer, detail)
        answer = say("No variant clearly favours a seat.")
        return Statement(answer, spaced(most_even, best.spread()))

    def behind(other: str) -> bool:
        # Its best and worst seat were picked from all pairs, so all pairs count.
        tests = len(order[1:]) * comb(seats[other].players, 2)
        return bool(tables.paired(seats[other].gaps, best.gaps, games).p_value() < ALPHA / tests)

    answer, rival = say("The fairest is {variant}.", variant=name), ""
    if not any(map(behind, order[1:])):
        answer = say(
            "The fairest is {variant}, but by so little that it may be luck.", variant=name
        )
    elif not behind(order[1]):
        rival = say("{variant} may be just as fair.", variant=order[1])
    first = next(iter(seats))  # which the reader knows best
    other = first if first in uneven and first != name else uneven[-1]
    unfair = say("With {variant}: {finding}", variant=other, finding=seats[other].statement())
    return Statement(answer, spaced(best.spread(), rival, unfair))
