"""Making the rest of a sandbox position fit a change, so that only what was asked for can be wrong.

Each function works on a setup as plain data, in place.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from timesim.engine.contract import Json
from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.terms import ANCESTOR

#: Stands where any card or itinerary will do, until one is chosen.
ANY = "\0"


def in_treks(setup: Json) -> list[str]:
    return [card for treks in setup["treks"] for trek in treks for card in trek]


def lift(setup: Json, cards: Collection[str]) -> None:
    """Take these cards off the table, wherever they lie."""
    setup["display"] = [ANY if card in cards else card for card in setup["display"]]
    setup["deck"] = ANY if setup["deck"] in cards else setup["deck"]
    for treks in setup["treks"]:
        left = ([card for card in trek if card not in cards] for trek in treks)
        treks[:] = [trek for trek in left if trek]


def fill_display(setup: Json, spares: Iterable[str]) -> None:
    """Give each open place the next spare card that is not on the table, or else a gap."""
    used = {*setup["display"], setup["deck"], *in_treks(setup)}
    free = (card for card in dict.fromkeys(spares) if card not in used)
    places = [*setup["display"], setup["deck"]]
    *setup["display"], setup["deck"] = (next(free, "") if card == ANY else card for card in places)


def for_today(setup: Json, cards: Iterable[Card]) -> list[Card]:
    """The cards, with those on offer and the later days' in treks moved to today's deck.

    The real game shares its cards out over the days in another way than we do.
    """
    day, offered, visited = setup["day"], {*setup["display"], setup["deck"]}, set(in_treks(setup))
    return [
        replace(card, day=day)
        if card.id.lower() in offered or (card.id.lower() in visited and card.day > day)
        else card
        for card in cards
    ]


def count_ancestors(setup: Json, before: Json, tables: Tables) -> None:
    """Those that join a trek leave the pile, and those that leave one return to it."""
    visited, were = (in_treks(each).count(ANCESTOR) for each in (setup, before))
    setup["ancestors"] = max(min(before["ancestors"] + were, tables.ancestors) - visited, 0)


def fit_itineraries(
    setup: Json, before: Json, tables: Tables, given: dict[str, set[int]], pile: Sequence[str]
) -> None:
    """`given` are the seats whose `plans`, `unused` and `tokens` the change names."""
    plans, hands, tokens = setup["plans"], setup["unused"], setup["tokens"]
    room = dict(zip((p.id.lower() for p in tables.plans), tables.spaces.T.tolist(), strict=True))
    named = {plans[seat] for seat in given["plans"]} - {""}
    named |= {plan for seat in given["unused"] for plan in hands[seat]}
    for seat in range(tables.players):
        if seat not in given["unused"]:
            hands[seat] = [plan for plan in hands[seat] if plan not in named]
        needs_one = not plans[seat] and seat in given["tokens"] and any(tokens[seat])
        if seat not in given["plans"] and (plans[seat] in named or needs_one):
            plans[seat] = ANY

    def free(seat: int) -> list[str]:
        """What the seat has just given up comes first."""
        used = {*plans, *(plan for hand in hands for plan in hand), ""}
        spares = [before["plans"][seat], *before["unused"][seat], *pile]
        return [plan for plan in dict.fromkeys(spares) if plan not in used]

    for seat in range(tables.players):
        if plans[seat] == ANY:
            options = (hands[seat] if seat not in given["unused"] else []) + free(seat)
            roomy = [p for p in options if all(map(int.__le__, tokens[seat], room[p]))]
            plans[seat] = next(iter(roomy + options), "")
        if seat not in given["tokens"]:
            tokens[seat] = list(
                map(min, tokens[seat], room.get(plans[seat], [0] * len(tokens[seat])))
            )
        if seat not in given["unused"]:
            held = max(tables.rules.plans_dealt - setup["day"] + (not plans[seat]), 0)
            hands[seat] = [plan for plan in hands[seat] if plan != plans[seat]][:held]
    for seat in sorted(set(range(tables.players)) - given["unused"]):
        held = tables.rules.plans_dealt - setup["day"] + (not plans[seat])
        hands[seat] += free(seat)[: max(held - len(hands[seat]), 0)]
