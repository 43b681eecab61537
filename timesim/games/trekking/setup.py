"""A start position that a user describes: what it may say, and what makes it impossible."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from timesim.engine.formulas.settings import Counts
from timesim.engine.parameters import EXACT, Model, between
from timesim.errors import InputError, abridged, shown, suggest
from timesim.games.trekking.decks.columns import MAX_DAYS
from timesim.games.trekking.rules.parameters import Amount
from timesim.games.trekking.rules.tables import Tables
from timesim.games.trekking.terms import ANCESTOR, ANY_YEAR, GAP, NO_PLAN
from timesim.games.trekking.text import words
from timesim.language import say, sayable, translated
from timesim.language.english import player_name, player_names

Name = Annotated[str, AfterValidator(lambda text: " ".join(text.lower().split()))]
Names = tuple[Name, ...]
Total = Annotated[int, between(-(10**9), 10**9)]
BY_PLAYER = (
    "clock",
    "crystals",
    "points",
    "punctual",
    "bonus",
    "handicap",
    "treks",
    "plans",
    "tokens",
    "unused",
)


class Setup(Model):
    """What differs from the usual start. Lists by player run from p1."""

    shuffle: Annotated[bool, EXACT] | None = None
    day: Annotated[int, between(1, MAX_DAYS)] | None = None
    clock: tuple[Amount, ...] | None = None
    order: Names | None = None
    display: Names | None = None
    deck: Name | None = None
    ancestors: Amount | None = None
    crystals: tuple[Annotated[int, between(0, 1_000_000)], ...] | None = None
    points: tuple[Total, ...] | None = None
    #: Parts of `points`. With `punctual` the rest came from itineraries, and else is a handicap.
    punctual: tuple[Total, ...] | None = None
    bonus: tuple[Total, ...] | None = None
    handicap: tuple[Total, ...] | None = None
    treks: tuple[tuple[Annotated[Names, Field(min_length=1)], ...], ...] | None = None
    plans: Names | None = None
    tokens: tuple[tuple[Amount, Amount, Amount, Amount], ...] | None = None
    unused: tuple[Names, ...] | None = None
    counters: Counts | None = None

    def taken(self) -> list[str]:
        return [card for treks in self.treks or () for trek in treks for card in trek]


class Position:
    """A setup with numbers in place of names. Raises `InputError` if it breaks the rules."""

    def __init__(self, tables: Tables, setup: Setup) -> None:
        self.tables, self.setup, self.day = tables, setup, setup.day or 1
        self._cards = {card.id.lower(): n for n, card in enumerate(tables.cards)} | {"": GAP}
        self._plans = {plan.id.lower(): n for n, plan in enumerate(tables.plans)} | {"": NO_PLAN}
        if problems := [*self._wrong_sizes(), *self._wrong_names()]:
            raise InputError(*abridged(problems))

        players, cards, plans = tables.players, self._cards, self._plans
        self.treks = [[[cards[c] for c in trek] for trek in own] for own in setup.treks or ()]
        self.display = None if setup.display is None else [cards[name] for name in setup.display]
        self.top = None if setup.deck is None else cards[setup.deck]
        self.plans = [plans[name] for name in setup.plans or [""] * players]
        self.unused = setup.unused and [sorted(plans[name] for name in own) for own in setup.unused]
        #: By player, how many unused itineraries are left.
        self.held = [tables.rules.plans_dealt - self.day + (p == NO_PLAN) for p in self.plans]
        self.counters = tables.house.start_counters(setup.counters)
        spare = tables.ancestors - setup.taken().count(ANCESTOR)
        self.ancestors = spare if setup.ancestors is None else setup.ancestors
        if problems := [*self._impossible_cards(spare), *self._impossible_itineraries()]:
            raise InputError(*abridged(problems))

    def _called(self, name: str) -> str:
        """A card or an itinerary: its title for people, and its id for programs."""
        if name in self._cards:
            title = words.card(self.tables.cards[self._cards[name]])
        else:
            title = say("“{text}”", text=words.content(self.tables.plans[self._plans[name]].id))
        return f"{title} ({shown(name)})"

    def _wrong_sizes(self) -> Iterator[str]:
        setup, tables, rules = self.setup, self.tables, self.tables.rules
        yield from setup.by_player(tables.players, *BY_PLAYER)
        if max(setup.clock or [0]) > rules.day_hours:
            yield "setup.clock: " + say("a day has only {n} hours.", n=rules.day_hours)
        if self.day > rules.days:
            yield "setup.day: " + say(
                "is {n}, but the last day is {last}.", n=self.day, last=rules.days
            )
        if setup.order is not None and sorted(setup.order) != player_names(tables.players):
            yield "setup.order: " + say("must name each player once.")
        if setup.display is not None and len(setup.display) != tables.slots:
            yield "setup.display: " + say(
                "needs an entry for each of the {n} slots.", n=tables.slots
            )
        if setup.deck is not None and setup.display is None:
            yield "setup.deck: " + say("needs a display beside it.")
        if rules.plans_dealt < rules.days:
            yield "rules.plans_dealt: " + say(
                "is {n}, but each of {days} days takes one.", n=rules.plans_dealt, days=rules.days
            )
        if (needed := tables.players * rules.plans_dealt) > len(tables.plans):
            yield "rules.itineraries: " + say(
                "has {n}, but dealing {dealt} to each of {players} players takes {needed}.",
                n=len(tables.plans),
                dealt=rules.plans_dealt,
                players=tables.players,
                needed=needed,
            )

    def _wrong_names(self) -> Iterator[str]:
        setup = self.setup
        cards = {"treks": setup.taken(), "display": setup.display, "deck": [setup.deck or ""]}
        plans = {"plans": setup.plans, "unused": [n for own in setup.unused or () for n in own]}
        for unknown, known, places in (
            (sayable("{text} is no card."), self._cards, cards),
            (sayable("{text} is no itinerary."), self._plans, plans),
        ):
            used: Counter[str] = Counter()
            for key, names in places.items():
                for name in names or ():
                    used[name] += 1
                    if name not in known or (not name and key in ("treks", "unused")):
                        cause = translated(unknown).format(text=shown(name))
                        yield f"setup.{key}: {cause} {suggest(name, known)}"
                        return  # looking for near matches is slow
                    if used[name] == 2 and name and (name != ANCESTOR or places is plans):
                        yield f"setup.{key}: " + say(
                            "{text} is used twice.", text=self._called(name)
                        )

    def _impossible_cards(self, spare: int) -> Iterator[str]:
        tables = self.tables
        if not 0 <= self.ancestors <= spare:
            yield "setup.ancestors: " + say(
                "treks included, the rules have only {n}.", n=tables.ancestors
            )
        for card in (*(self.display or ()), self.top):
            if card not in (None, GAP) and tables.cards[card or 0].day != self.day:
                name = self._called(tables.cards[card or 0].id.lower())
                yield "setup.display: " + say("{text} is not today's.", text=name)
        for trek in (trek for own in self.treks for trek in own):
            year = ANY_YEAR
            for card in trek:
                name = self._called(tables.cards[card].id.lower())
                if tables.cards[card].day > self.day:
                    yield "setup.treks: " + say("{text} belongs to a later day.", text=name)
                if not (
                    tables.house["continues"]
                    or tables.in_order(np.array([card]), np.array([year]))[0]
                ):
                    yield "setup.treks: " + say(
                        "{text} cannot follow the card before it.", text=name
                    )
                year = year if card == tables.ancestor else tables.cards[card].year

    def _impossible_itineraries(self) -> Iterator[str]:
        for seat, plan in enumerate(self.plans):
            room = self.tables.spaces[:, plan] * (plan != NO_PLAN)
            if self.setup.tokens and (np.array(self.setup.tokens[seat]) > room).any():
                yield "setup.tokens: " + say(
                    "{who}'s itinerary has room for {room}.",
                    who=player_name(seat),
                    room=room.tolist(),
                )
            if self.unused and len(self.unused[seat]) != self.held[seat]:
                yield "setup.unused: " + say(
                    "{who} must have {n} today.", who=player_name(seat), n=self.held[seat]
                )
