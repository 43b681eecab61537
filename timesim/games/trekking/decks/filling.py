"""Completing a class's own deck: the ids, days, hours and rewards that it leaves out.

A scenario may name such a table and go on with moves, so what comes out here can never change.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import count, cycle, islice, pairwise

from timesim.errors import shown
from timesim.games.trekking.terms import ANCESTOR, COLUMNS, REWARDS
from timesim.language import say, say_number

#: Cards for a day of 12 hours: four players take about 22, and the display should stay full.
ENOUGH = 30
#: The hours of one day of our own deck, mixed so that any run of them is a fair sample.
_SORTED_HOURS = [1] * 4 + [2] * 10 + [3] * 11 + [4] * 7 + [5] * 4
_HOURS = [_SORTED_HOURS[(14 + 13 * i) % 36] for i in range(36)]
_ROWS_NAMED = 20


@dataclass
class Draft:
    """A card as its row gives it. `None` is what was left out."""

    id: str | None
    day: int | None
    year: int
    title: str
    hours: int | None
    rewards: tuple[str, ...] | None
    approximate: bool
    note: str
    extras: tuple[tuple[str, int], ...] = ()


@dataclass
class Filled:
    """What was done to a table, in numbers of its rows. It has no bearing on the rules."""

    ids: int = field(default=0, compare=False)
    days: int = field(default=0, compare=False)
    carried_days: int = field(default=0, compare=False)
    hours: int = field(default=0, compare=False)
    rewards: int = field(default=0, compare=False)
    repeats: int = field(default=0, compare=False)  # cards added
    unplayed: int = field(default=0, compare=False)
    short_days: list[int] = field(default_factory=list, compare=False)
    no_rewards: bool = field(default=False, compare=False)
    unused: list[str] = field(default_factory=list, compare=False)  # headings
    #: The headings of the further columns of whole numbers, by their names in formulas.
    extras: dict[str, str] = field(default_factory=dict, compare=False)
    #: Years of the common era that would be in order with their neighbours as BCE.
    stray_years: list[int] = field(default_factory=list, compare=False)
    #: For each column that was told by its cells, its heading.
    guessed: dict[str, str] = field(default_factory=dict, compare=False)
    carried_years: int = field(default=0, compare=False)
    slides: int = field(default=0, compare=False)  # of TimelineJS, that are no events
    spans: int = field(default=0, compare=False)  # read as their first year
    skipped: list[int] = field(default_factory=list, compare=False)  # rows, by their numbers

    def remarks(self, read_by_formulas: Collection[str] = ()) -> list[str]:
        """Nothing for a table that was complete, and whose every column is used."""
        if not (self.ids or self.days or self.carried_days or self.hours or self.rewards):
            return self._reading(read_by_formulas)
        return self.changes() + self.warnings(read_by_formulas)

    def changes(self) -> list[str]:
        sentences = (
            say_number(
                "The day was filled in for {n} event.",
                "Days were filled in for {n} events, with the earlier ones mostly first.",
                self.days,
            ),
            say_number(
                "{n} event without a day took the day of the row above.",
                "{n} events without a day took the day of the row above.",
                self.carried_days,
            ),
            say_number(
                "Hours were filled in for {n} event.",
                "Hours were filled in for {n} events.",
                self.hours,
            ),
            say_number(
                "Rewards were filled in for {n} event.",
                "Rewards were filled in for {n} events.",
                self.rewards,
            ),
            say_number(
                "An id was filled in for {n} event.", "Ids were filled in for {n} events.", self.ids
            ),
            say_number(
                "{n} card repeats an event, so that no day runs out of cards.",
                "{n} cards repeat an event, so that no day runs out of cards.",
                self.repeats,
            ),
        )
        numbers = self.days, self.carried_days, self.hours, self.rewards, self.ids, self.repeats
        return [sentence for sentence, number in zip(sentences, numbers, strict=True) if number]

    def warnings(self, read_by_formulas: Collection[str] = ()) -> list[str]:
        found = []
        if self.unplayed:
            found.append(
                say_number(
                    "{n} card is not played, since its day comes after the last.",
                    "{n} cards are not played, since their day comes after the last.",
                    self.unplayed,
                )
            )
        if self.short_days:
            found.append(
                say_number(
                    "Day {days} may run out of cards. With all days left empty, none will.",
                    "Days {days} may run out of cards. With all days left empty, none will.",
                    len(self.short_days),
                    days=", ".join(map(str, self.short_days)),
                )
            )
        if self.no_rewards:
            found.append(say("No card has a reward. To have them filled in, delete their column."))
        if self.stray_years:
            years = ", ".join(map(str, self.stray_years[:10]))
            found.append(say("Read as CE, though between years BCE: {years}.", years=years))
        return found + self._reading(read_by_formulas)

    def _reading(self, read_by_formulas: Collection[str]) -> list[str]:
        """What was guessed, and what was left out."""
        found = []
        if heading := self.guessed.get("year"):
            found.append(say("The years are from the column {name}.", name=shown(heading)))
        if heading := self.guessed.get("title"):
            found.append(say("The titles are from the column {name}.", name=shown(heading)))
        if self.carried_years:
            found.append(
                say_number(
                    "{n} event with a date but no year took the year of the row above.",
                    "{n} events with a date but no year took the year of the row above.",
                    self.carried_years,
                )
            )
        if self.spans:
            found.append(
                say_number(
                    "{n} span was read as its first year.",
                    "{n} spans were read as their first year.",
                    self.spans,
                )
            )
        if self.skipped:
            rows = ", ".join(map(str, self.skipped[:_ROWS_NAMED]))
            found.append(
                say_number(
                    "{n} row could not be used and was left out: {rows}.",
                    "{n} rows could not be used and were left out: {rows}.",
                    len(self.skipped),
                    rows=rows + " …" * (len(self.skipped) > _ROWS_NAMED),
                )
            )
        if self.slides:
            found.append(
                say_number(
                    "{n} slide is no event and was left out.",
                    "{n} slides are no events and were left out.",
                    self.slides,
                )
            )
        if unused := ", ".join(map(shown, self.unused)):
            found.append(say("These columns were not read: {names}.", names=unused))
        if idle := [
            shown(word) for name, word in self.extras.items() if name not in read_by_formulas
        ]:
            found.append(say("No house rule uses these columns: {names}.", names=", ".join(idle)))
        return found


def complete(
    drafts: list[Draft], days: int, day_hours: int, most: int
) -> tuple[list[Draft], Filled]:
    """At most `most` cards with nothing left out: the table's own in its order, then repeats."""
    carried = _carry_days_down(drafts)
    filled = Filled(
        ids=sum(card.id is None for card in drafts),
        days=sum(card.day is None for card in drafts),
        carried_days=carried,
        stray_years=[
            card.year
            for before, card, after in zip(drafts, drafts[1:], drafts[2:], strict=False)
            if before.year <= -card.year <= after.year < 0
        ],
        hours=sum(card.hours is None for card in drafts),
        rewards=sum(card.rewards is None for card in drafts),
    )
    enough = max(-(-ENOUGH * day_hours // 12), ENOUGH // 2)
    repeats = _share_out(drafts, days, min(enough, (most - len(drafts)) // days))
    cards = drafts + repeats
    _price(cards)
    _name(cards)
    sizes = Counter(card.day for card in cards)
    filled.repeats = len(repeats)
    filled.unplayed = len(cards) - sum(sizes[day] for day in range(1, days + 1))
    filled.short_days = [day for day in range(1, days + 1) if sizes[day] < enough * 2 // 3]
    filled.no_rewards = not any(card.rewards for card in cards)
    return cards, filled


def _carry_days_down(cards: list[Draft]) -> int:
    """Days 1, 2, 3… that each stand once, over their cards, are what is left of merged cells."""
    given = [card.day for card in cards if card.day]
    if len(given) < 2 or not cards[0].day or given != list(range(1, len(given) + 1)):
        return 0
    if any(a.day and b.day for a, b in zip(cards, [*cards[1:], cards[0]], strict=True)):
        return 0
    for above, card in pairwise(cards):
        card.day = card.day or above.day
    return len(cards) - len(given)


def _share_out(cards: list[Draft], days: int, enough: int) -> list[Draft]:
    """Give a day to each card that has none. Returns the repeats that fill the days up."""
    free = _roughly_in_order([card for card in cards if card.day is None])
    given = Counter(card.day for card in cards)
    shares = dict.fromkeys(range(1, days + 1), 0)
    for _ in free:
        shares[min(shares, key=lambda day: given[day] + shares[day])] += 1
    # Where most days are given, the table's author has decided how large they are.
    tops_up = 2 * len(free) >= len(cards)
    repeats, start = [], 0
    for day, share in shares.items():
        for card in free[start : start + share]:
            card.day = day
        if tops_up and (lacking := enough - given[day] - share) > 0:
            # The cards around the day's own come first, and those only when all have been used.
            nearest = sorted(
                range(len(free)),
                key=lambda i: (start <= i < start + share, abs(2 * (i - start) + 1 - share)),
            )
            repeats += [replace(free[i], id=None, day=day) for i in islice(cycle(nearest), lacking)]
        start += share
    return repeats


def _roughly_in_order(cards: list[Draft]) -> list[Draft]:
    """By year, but with every fourth card in another age, so that any day can start a trek."""
    by_year = sorted(cards, key=lambda card: (card.year, card.title))
    size = len(cards)
    shifts = (0, 0, size, 0, 0, 0, 2 * size, 0)  # in thirds of a place
    order = sorted(range(size), key=lambda i: (3 * i + shifts[i % 8]) % (3 * size))
    return [by_year[i] for i in order]


def _price(cards: list[Draft]) -> None:
    """As in our own deck, each hour after the first brings one reward."""
    hours, tokens, long_visits = cycle(_HOURS), cycle(COLUMNS), count()
    for card in sorted(cards, key=lambda card: (card.day or 0, card.year, card.title)):
        if card.hours is None:
            card.hours = next(hours) if card.rewards is None else len(card.rewards) + 1
        if card.rewards is None:
            crystal = card.hours >= 3 and next(long_visits) % 4 == 1
            extras = ["wild"] * (card.hours >= 5) + ["crystal"] * crystal
            plain = islice(tokens, min(card.hours - 1 - len(extras), len(COLUMNS)))
            card.rewards = tuple(sorted([*plain, *extras], key=REWARDS.index))


def _name(cards: list[Draft]) -> None:
    taken = {ANCESTOR, *(card.id.lower() for card in cards if card.id)}
    uses: Counter[str] = Counter()
    for card in (card for card in cards if card.id is None):
        plain = unicodedata.normalize("NFKD", card.title[:100].casefold())
        words = re.findall("[a-z0-9]+", re.sub("[\u0300-\u036f'’]", "", plain))
        name = stem = "-".join(words[:4])[:30].strip("-") or "card"
        while name in taken:
            uses[stem] += 1
            name = f"{stem}-{uses[stem] + 1}"
        taken.add(name)
        card.id = name
