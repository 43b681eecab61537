"""What a player who knows the cards may expect of treks and of the day's end."""

from functools import lru_cache

import numpy as np

from timesim.engine.batch import Array, Ints
from timesim.games.trekking.rules.tables import Tables

_ERAS = 12  # steps from the earliest card to the latest
_TAKES = 24  # it plans no further ahead
_LONGEST = 40  # it tells no longer treks apart
_CRYSTALS = 4  # more help no more to be punctual


class Prospects:
    """Tables that follow from the rules alone."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        years = tables.year[: tables.ancestor]
        self._years = np.sort(years)
        self.hours = max(float(tables.hours[: tables.ancestor + 1].mean()) - 0.5, 1)  # of a take
        self._treks = self._plan_treks()  # [takes to come, length, era]
        self._landings = self._plan_landings()  # [hours left, crystals]

    def usable(self, hours: Ints) -> Ints:
        """What a day's remaining hours come to, given that the last take may overrun the day."""
        return hours + (hours > 0) * round(self.hours - 0.5)

    def era_of(self, year: Ints) -> Ints:
        """The share of the cards that are earlier, in steps."""
        era: Ints = self._years.searchsorted(year) * _ERAS // (len(self._years) + 1)
        return era

    def trek(self, hours: Ints, length: Ints, era: Ints) -> Array:
        """The points to expect from the open trek and all later ones, with so many hours left."""
        takes = np.minimum(hours / self.hours, _TAKES - 1)
        whole, capped = takes.astype(np.intp), np.minimum(length, self._treks.shape[1] - 1)
        index = (whole * self._treks.shape[1] + capped) * _ERAS + era
        fewer, more = self._treks.take(index), self._treks[1:].take(index)
        points = self.tables.trek_points
        expected: Array = fewer + (takes - whole) * (more - fewer) + points[length] - points[capped]
        return expected

    def _plan_treks(self) -> Array:
        """Work back from the last take. Each offers a few cards of any era, or an ancestor."""
        rules = self.tables.rules
        points = self.tables.trek_points[:_LONGEST, None] * 1.0
        longer = np.minimum(np.arange(len(points)) + 1, len(points) - 1)
        offers = self.tables.slots + 1
        chances = np.diff((np.arange(_ERAS + 1) / _ERAS) ** offers)  # that the nth worst is best
        goes_on = np.arange(_ERAS) >= np.arange(_ERAS)[:, None]  # [era, card's era]
        takes = self.tables.players * rules.days * rules.day_hours / self.hours
        share = min(
            self.tables.ancestors / takes, 1
        )  # of the takes at which an ancestor can be spared
        worth = [np.repeat(points, _ERAS, axis=1)]
        for _ in range(_TAKES):
            after = worth[-1]
            taken = np.where(goes_on, after[longer, None], points[:, None] + after[1])
            rescued = np.maximum(taken, after[longer, :, None])
            best = [(np.sort(each) * chances).sum(axis=-1) for each in (taken, rescued)]
            worth.append((1 - share) * best[0] + share * best[1])
        return _rounded(np.array(worth))

    def punctual(self, hours: Ints, crystals: Ints) -> Array:
        """The chance of landing on the day's end from so many hours before it."""
        chance: Array = self._landings[hours, np.minimum(crystals, _CRYSTALS)]
        return chance

    def _plan_landings(self) -> Array:
        tables, crystals = self.tables, np.arange(_CRYSTALS + 1)
        hours, offers = tables.hours[: tables.ancestor + 1, None], tables.slots // 2 + 1
        chance = np.zeros((tables.rules.day_hours + 1, len(crystals)))
        for left in range(1, len(chance)):
            missed = (1 - ((left <= hours) & (hours <= left + crystals)).mean(axis=0)) ** offers
            if (short := hours[hours < left]).size:
                too_long = (1 - len(short) / len(hours)) ** offers
                missed *= 1 - (1 - too_long) * chance[left - short].mean(axis=0)
            chance[left] = 1 - missed
        return _rounded(chance)


def _rounded(table: Array) -> Array:
    """So that the last bits of a machine's arithmetic decide nothing."""
    return table.round(6)


@lru_cache(maxsize=8)
def of(tables: Tables) -> Prospects:
    return Prospects(tables)
