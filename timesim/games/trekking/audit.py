"""What the audit can try in Trekking Through History: denying a source, and swapping a card."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from timesim.bots.base import Bot
from timesim.bots.greedy import Greedy
from timesim.engine.batch import Array, Ints, Mask, at, of_player, set_player, where
from timesim.engine.chance import Keys
from timesim.games.trekking.bots import Weights, rate
from timesim.games.trekking.decks.content import Card
from timesim.games.trekking.rules import moves as encoding
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import Verb
from timesim.games.trekking.text import words
from timesim.games.trekking.text.study_words import TrekkingVocabulary
from timesim.lab.audit.costs import Cost
from timesim.lab.audit.hints import NONE, Hints, Item, Part
from timesim.language import say
from timesim.language.phrases import sentence

if TYPE_CHECKING:
    from timesim.games.trekking.engine import Trekking

_ITINERARY = "itinerary"


class TrekkingHints(Hints):
    """Items are the cards, with a pile for each day, and then the itineraries."""

    engine: "Trekking"
    handicap, handicap_in_setup = "start_points", "points"
    costs: ClassVar = {
        "random": Cost(0.025, 0.00005),
        "greedy": Cost(0.05, 0.0002),
        "learned": Cost(0.15, 0.00075),
        "search": Cost(1, 0.12),
        "expert": Cost(1.5, 0.17),
    }

    judging, foresight = 4, 1  # the judge of positions does not look at the deck's top card

    def reshuffle(self, state: State, keys: Keys) -> State:
        hands = state.hand.copy()
        self.engine.resample(state, state.turn, keys)
        state.hand = hands
        return state

    def strategies(self) -> dict[str, Bot]:
        return {
            "itineraries": Greedy("itinerary_filler"),
            "punctuality": Greedy("punctual"),
            "treks": Greedy("long_treks"),
            "crystals": Greedy(settings=(("crystal", 3.0),)),
        }

    def parts(self) -> list[Part]:
        tables, action = self.engine.tables, TrekkingVocabulary(self.engine).action
        sources = {"deck": tables.from_deck, "ancestor": tables.from_ancestors}
        takes = (
            Part(name, action(f"take_{name}"), f"source == '{name}'", partial(_takes_from, source))
            for name, source in sources.items()
        )
        spending = Part("crystals", say("spending crystals"), "spent > 0", _spends)
        return [*takes, spending, *self.extra_actions()]

    def items(self) -> list[Item]:
        tables = self.engine.tables
        cards = (Item(card.id, card.day) for card in tables.cards[: tables.ancestor])
        return [*cards, *(Item(plan.id, 0, _ITINERARY) for plan in tables.plans)]

    def item_kinds(self) -> dict[str, str]:
        return {**super().item_kinds(), _ITINERARY: say("Itineraries")}

    def item_phrase(self, item: Item) -> str:
        if item.kind == _ITINERARY:
            return say("the itinerary “{name}”", name=self.item_name(item))
        return super().item_phrase(item)

    def item_name(self, item: Item) -> str:
        if item.kind == _ITINERARY:
            return sentence(words.content(item.id))
        return words.title(self._cards[item.id])

    @cached_property
    def _cards(self) -> dict[str, Card]:
        return {card.id: card for card in self.engine.tables.cards}

    def picked(self, state: State, games: Ints, moves: Ints) -> Ints:
        tables, verb, choice = state.tables, encoding.verb_of(moves), encoding.choice_of(moves)
        items = np.where(verb == Verb.PLAN, tables.ancestor + choice, NONE)
        i = where((verb == Verb.TAKE) & (choice != tables.from_ancestors))
        items[i] = state.offer[choice[i], games[i]]
        return items

    def replace(self, state: State, moves: Ints, items: Ints) -> Ints:
        choice, first_plan = encoding.choice_of(moves), state.tables.ancestor
        taking = np.full(len(state), NONE)
        i = where(items >= first_plan)
        plans = items[i] - first_plan
        hand = _swapped(of_player(state.hand, state.turn[i], i), choice[i], plans)
        set_player(state.hand, state.turn[i], i, hand)
        taking[i] = encoding.encode(plans * 0 + Verb.PLAN, plans, plans * 0)

        # The two cards change places. One that has been taken already comes back as a copy.
        i = where(items < first_plan)
        old = state.offer[choice[i], i]
        for cards in (state.offer, state.deck):
            cards[:, i] = _swapped(at(cards, i), old, items[i])
        if (i := i[self.engine.choices(state, i).counts > 0]).size:
            rated = rate(state, i, Weights())  # to choose how many crystals to spend
            there = encoding.choice_of(rated.moves) == choice[i][rated.rows]
            there &= encoding.verb_of(rated.moves) == Verb.TAKE
            best = rated._replace(values=np.where(there, rated.values, -np.inf)).best()
            taking[i] = np.where(np.bincount(rated.rows, there) > 0, best, NONE)
        return taking


def _swapped(pile: Array, one: Ints, other: Ints) -> Array:
    """A [place, game] pile in which each game's two have changed places."""
    return np.where(pile == one, other, np.where(pile == other, one, pile))


def _takes_from(source: int, moves: Ints) -> Mask:
    taken: Mask = (encoding.verb_of(moves) == Verb.TAKE) & (encoding.choice_of(moves) == source)
    return taken


def _spends(moves: Ints) -> Mask:
    spent: Mask = (encoding.verb_of(moves) == Verb.TAKE) & (encoding.crystals_of(moves) > 0)
    return spent
