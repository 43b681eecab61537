"""What a formula may read in Trekking Through History."""

import keyword
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from timesim.engine.batch import Array, Ints, at
from timesim.engine.formulas.actions import Effect
from timesim.engine.formulas.names import Name, Scope, Sight, declared, name
from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.rules import scoring
from timesim.games.trekking.terms import ANCESTOR
from timesim.language import say_number, sayable


class Take(NamedTuple):
    """A move as formulas see it. Each part broadcasts against [game]."""

    source: Any
    card: Any
    spent: Any = 0
    #: 0 for a take. An extra action has its number, from 1, and the blank card.
    action: Any = 0


class Names(Scope):
    move: Take

    def scores(self) -> Ints:
        return scoring.score(self.state, self.games)

    def using(self, action: Ints) -> Self:
        tables = self.state.tables
        return self.at(Take(tables.from_ancestors + 1, len(tables.cards) - 1, 0, action + 1))

    @name(sayable("The day, from 1."))
    def day(self) -> Array:
        return at(self.state.day, self.games)

    @name(sayable("The hour at which the player's watch stands."))
    def clock(self) -> Array:
        return self.own(self.state.clock)

    @name(sayable("The player's crystals."))
    def crystals(self) -> Array:
        return self.own(self.state.crystals)

    @name(sayable("The cards in the open trek. Without one, 0."))
    def trek_length(self) -> Array:
        return self.own(self.state.trek_length)

    @name(sayable("How many treks the player has, the open one too."))
    def treks(self) -> Any:
        begins = at(self.state.position, self.games) == 1
        return (begins & (at(self.state.taker, self.games) == self.player)).sum(axis=0)

    @name(sayable("Where the card comes from."), Sight.MOVE, ("display", "deck", ANCESTOR, ""))
    def source(self) -> Any:
        return np.maximum(self.move.source - self.state.tables.slots + 1, 0)

    @name(sayable("Its slot in the display, from 1. Otherwise 0."), Sight.MOVE)
    def slot(self) -> Any:
        return (self.move.source + 1) * (self.move.source < self.state.tables.slots)

    @name(sayable("Its year. For an ancestor, 0."), Sight.MOVE)
    def year(self) -> Any:
        return self.state.tables.printed_year[self.move.card]

    @name(sayable("Whether the printed rule would let it continue the trek."), Sight.MOVE)
    def in_order(self) -> Any:
        in_order = self.state.tables.in_order(self.move.card, self.own(self.state.trek_year))
        return in_order | (self.move.action > 0)

    @name(sayable("The crystals that are spent on it."), Sight.MOVE)
    def spent(self) -> Any:
        return self.move.spent


def _crystals(n: int) -> str:
    return say_number("{n} crystal", "{n} crystals", n)


def _points(n: int) -> str:
    return say_number("{n} point", "{n} points", n)


def _crystals_held(names: Names) -> Array:
    return names.own(names.state.crystals)


EFFECTS = {
    "crystals": Effect(sayable("Crystals"), _crystals, _crystals_held),
    "points": Effect(sayable("Points"), _points),
}


def of_the_rules(
    cards: list[Card], unplayed: list[Card], actions: Iterable[str], taken: set[str]
) -> dict[str, Name]:
    """`card`, each further column, and `action`. `cards` are by number; some names are `taken`."""
    ids = tuple(card.id for card in (*cards, *unplayed))
    names = {"card": Name(_card, sayable("Its id, or 'ancestor'."), Sight.MOVE, ids)}
    taken = {*taken, *names, *declared(Names), *keyword.kwlist}
    for column, _ in cards[0].extras:
        if column not in taken:
            values = np.array([dict(card.extras).get(column, 0) for card in cards])
            names[column] = Name(
                partial(_cell, values), sayable("A column of the deck."), Sight.MOVE, any_case=True
            )
    if "action" not in {*taken, *names}:  # a user's own comes first
        names["action"] = Name(_action, sayable("The move's verb."), Sight.MOVE, ("take", *actions))
    return names


def _action(names: Names) -> Any:
    return names.move.action


def _card(names: Names) -> Any:
    return names.move.card


def _cell(column: Array, names: Names) -> Any:
    return column[names.move.card]
