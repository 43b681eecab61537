"""Completing a class's own deck: the ids, days, hours and rewards that it leaves out.

A scenario may name such a table and go on with moves, so what comes out here can never change.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, count, cycle, islice, pairwise

from timesim.games.trekking.decks.remarks import Filled
from timesim.games.trekking.terms import ANCESTOR, COLUMNS, REWARDS

#: Cards for a day of 12 hours: four players take about 22, and the display should stay full.
ENOUGH = 30
#: The hours of one day of our own deck, mixed so that any run of them is a fair sample.
_SORTED_HOURS = [1] * 4 + [2] * 10 + [3] * 11 + [4] * 7 + [5] * 4
_HOURS = [_SORTED_HOURS[(14 + 13 * i) % 36] for i in range(36)]


@dataclass
class PartialCard:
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


def complete(
    given: list[PartialCard], copies: list[int], days: int, day_hours: int, most: int
) -> tuple[list[PartialCard], Filled]:
    """At most `most` cards with nothing left out: the table's own in its order, then repeats."""
    carried = _carry_days_down(given)
    given = _copied(given, copies)
    filled = Filled(
        ids=sum(card.id is None for card in given),
        days=sum(card.day is None for card in given),
        carried_days=carried,
        stray_years=[
            card.year
            for before, card, after in zip(given, given[1:], given[2:], strict=False)
            if before.year <= -card.year <= after.year < 0
        ],
        hours=sum(card.hours is None for card in given),
        rewards=sum(card.rewards is None for card in given),
    )
    enough = max(-(-ENOUGH * day_hours // 12), ENOUGH // 2)
    repeats = _share_out(given, days, min(enough, (most - len(given)) // days))
    cards = given + repeats
    _price(cards)
    _name(cards)
    sizes = Counter(card.day for card in cards)
    filled.repeats = len(repeats)
    filled.unplayed = len(cards) - sum(sizes[day] for day in range(1, days + 1))
    filled.short_days = [day for day in range(1, days + 1) if sizes[day] < enough * 2 // 3]
    filled.no_rewards = not any(card.rewards for card in cards)
    return cards, filled


def _carry_days_down(cards: list[PartialCard]) -> int:
    """Days 1, 2, 3… that each stand once, over their cards, are what is left of merged cells."""
    given = [card.day for card in cards if card.day]
    if len(given) < 2 or not cards[0].day or given != list(range(1, len(given) + 1)):
        return 0
    if any(a.day and b.day for a, b in zip(cards, [*cards[1:], cards[0]], strict=True)):
        return 0
    for above, card in pairwise(cards):
        card.day = card.day or above.day
    return len(cards) - len(given)


def _copied(cards: list[PartialCard], copies: list[int]) -> list[PartialCard]:
    """As if each row stood there that many times. A given id is numbered from the second on."""
    taken, found = {card.id.lower() for card in cards if card.id}, list[PartialCard]()
    for card, number in zip(cards, copies, strict=True):
        others = (name for n in count(2) if (name := f"{card.id}-{n}").lower() not in taken)
        names = islice(chain([card.id], others), number)
        found += [replace(card, id=card.id and name) for name in names]
    return found


def _share_out(cards: list[PartialCard], days: int, enough: int) -> list[PartialCard]:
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


def _roughly_in_order(cards: list[PartialCard]) -> list[PartialCard]:
    """By year, but with every fourth card in another age, so that any day can start a trek."""
    by_year = sorted(cards, key=lambda card: (card.year, card.title))
    size = len(cards)
    shifts = (0, 0, size, 0, 0, 0, 2 * size, 0)  # in thirds of a place
    order = sorted(range(size), key=lambda i: (3 * i + shifts[i % 8]) % (3 * size))
    return [by_year[i] for i in order]


def _price(cards: list[PartialCard]) -> None:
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


def _name(cards: list[PartialCard]) -> None:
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
