"""Tables that a learning bot looks things up in. They follow from the cards and the rules alone."""

import numpy as np

from timesim.engine.batch import Array, Ints
from timesim.games.trekking.bots import itinerary_outlook, trek_outlook
from timesim.games.trekking.rules.tables import Tables, worth
from timesim.games.trekking.terms import COLUMNS

#: A year is told by the share of the cards that are earlier, from 0 to this.
ALL_YEARS = 8
_F = np.float32
_AGES, _LONGEST, _HOURS = 48, 16, 120  # steps of the trek table
_BITS = 63


class Lookups:
    def __init__(self, tables: Tables) -> None:
        self._tables, rules = tables, tables.rules
        self.treks, self.plans = trek_outlook.of(tables), itinerary_outlook.of(tables)
        self._years = np.sort(tables.year[: tables.ancestor])
        #: [card] how many are earlier; and by that number, the share and the trek table's step.
        self.rank = self.ranked(tables.year)
        shares = np.arange(len(self._years) + 1) / (len(self._years) + 1)
        self.when, self.age = (shares * ALL_YEARS).astype(_F), (shares * _AGES).astype(np.intp)
        self.trek_points = tables.trek_points.astype(_F)
        self.next_token = _token_worth(tables)
        self._to_come = self._trek_table()

        bare, plans = np.zeros((len(COLUMNS), 1), np.intp), np.arange(len(tables.plans))
        whole_day = self.treks.usable(np.full(len(plans), rules.day_hours))
        #: [plan] its points on an average day. NO_PLAN finds a 0.
        self.plan_points = np.append(self.plans.expected(plans, bare, whole_day), 0).astype(_F)
        self.usual_plan = round(float(self.plan_points[:-1].mean()), 2)

        # A day's cards as bits in the order of their years. A large deck shares them.
        #: [day from 1, rank] the bit at which that day's cards from such a year on begin.
        self.first_bit = np.zeros((rules.days + 2, len(shares)), np.uint64)
        self.bit = np.zeros(len(tables.cards), np.uint64)  # [card]
        #: [day from 1, rank] the share of that day's cards that are as late or later.
        self.later_share = np.zeros(self.first_bit.shape, _F)
        for day in range(1, rules.days + 1):
            cards = slice(*tables.day_end[day - 1 : day + 1])
            ranks = np.sort(self.rank[cards])
            earlier = ranks.searchsorted(np.arange(len(shares)))
            self.first_bit[day] = earlier * _BITS // max(len(ranks), _BITS)
            self.bit[cards] = np.uint64(1) << self.first_bit[day, self.rank[cards]]
            self.later_share[day] = ALL_YEARS * (len(ranks) - earlier) / max(len(ranks), 1)

    def ranked(self, year: Ints) -> Ints:
        return self._years.searchsorted(year)

    def to_come(self, hours: Ints, length: Ints | int, age: Ints) -> Array:
        """The points that treks may yet add, in so many hours, to those of the open one."""
        row = np.minimum(hours, _HOURS - 1) * _LONGEST + np.minimum(length, _LONGEST - 1)
        points: Array = self._to_come.take(row * _AGES + age)
        return points

    def _trek_table(self) -> Array:
        """Greedy's outlook, with the steps between its eras smoothed out."""
        eras = int(self.treks.era_of(np.array([np.iinfo(np.int32).max]))[0]) + 1
        hours, length, age = np.ogrid[:_HOURS, :_LONGEST, :_AGES]
        length = np.minimum(length, len(self.trek_points) - 1)
        place = np.clip((age + 0.5) * eras / _AGES - 0.5, 0, eras - 1)
        below = place.astype(np.intp)
        low, high = (
            self.treks.trek(hours, length, np.minimum(below + n, eras - 1)) for n in (0, 1)
        )
        table: Array = low + (high - low) * (place - below) - self.trek_points[length]
        return table.astype(_F).ravel()


def _token_worth(tables: Tables) -> Array:
    """By `Tables.cell`: what a column's next space shows, with its share of what that leads to."""
    table = np.zeros((len(tables.plans), len(COLUMNS), tables.depth + 1))
    for p, plan in enumerate(tables.plans):
        for column in range(len(COLUMNS)):
            rows = [row for row in plan.rows if row[column] != ""]
            for tokens, row in reversed(list(enumerate(rows))):
                share = np.divide(worth(row[-1]), sum(space != "" for space in row[:-1]))
                prize = (share + worth(row[column])) @ (1, 1.5)
                table[p, column, tokens] = 0.6 * prize + 0.4 * table[p, column, tokens + 1]
    return table[..., :-1].ravel().round(3).astype(_F)
