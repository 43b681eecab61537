"""What a learning bot notices in Trekking Through History."""

from typing import TYPE_CHECKING

import numpy as np

from timesim.bots.features import (
    NOTHING,
    PROMISE,
    URGENT,
    Features,
    Named,
    Offers,
    Origin,
    by_side,
    lead,
)
from timesim.engine.batch import Array, Ints, Mask, at, first_lowest, of_player
from timesim.engine.chance import Keys
from timesim.games.trekking.bots.greedy import rate, wilds
from timesim.games.trekking.bots.lookups import ALL_YEARS, Lookups
from timesim.games.trekking.bots.weights import Weights
from timesim.games.trekking.rules import clock, moves
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import COLUMNS, CRYSTAL, GAP, NO_PLAN, WILD, Verb

if TYPE_CHECKING:
    from timesim.games.trekking.engine import Trekking

_F = np.float32
_GREEDY = Weights()
_NO_FIT = _F(ALL_YEARS + 2)  # in place of the years to a card that does not go on the trek
_AN_HOUR = 2  # points, about
_WORST = _F(-8)  # of a take, as far as it is told apart


class TrekkingFeatures(Features):
    """Each player's trek, itinerary and watch, and what the display has in store for them.

    The cards are described as printed. What house rules make of them shows in the scores.
    """

    width, samples = 6, 1
    effort = 9000
    schooling = 75_000, 36_000, 27_000
    whims = ("ancestor", "deck", "crystals spent", "in order", "hours")
    tries, guesses, depth = 3, 8, 2

    def __init__(self, engine: "Trekking") -> None:
        super().__init__(engine)
        self._tables = tables = engine.tables
        self._known, self._rewards = Lookups(tables), tables.rewards.astype(_F)
        if tables.players > 2:  # between two, a shorter list costs 3 wins in 100
            self.practised = 5, 2.25
        if tables.house["final_bonus"] or tables.house.counters:  # which no trait foresees
            self.width *= 2
        self.width += min(len(tables.house.actions), 4)

    def rounds_left(self, state: State) -> Ints:
        left: Ints = self._tables.rules.days - state.day
        return left

    def at_rounds_end(self, state: State, seats: Ints) -> tuple[State, Array]:
        closed, left = state.copy(), self._tables.rules.day_hours - state.clock
        closed.clock += left
        closed.bonus_points += left * _AN_HOUR
        return closed, np.sqrt(left.sum(axis=0)) * 1.5

    def play(self, state: State, games: Ints, moves: Ints) -> None:
        self.engine.step(state, games, moves)
        while (games := games[(state.expected[games] == Verb.WILD) & ~state.over[games]]).size:
            self.engine.step(state, games, wilds(state, games, _GREEDY).best(state.key[games]))

    def progress(self, state: State) -> Array:
        days: Array = state.day - 1 + state.clock.mean(axis=0) / self._tables.rules.day_hours
        return days / self._tables.rules.days

    def position(self, state: State, seats: Ints, origin: Origin | None = None) -> Named:
        tables, known, every = self._tables, self._known, np.arange(len(state))
        later = (tables.rules.days - state.day) * tables.rules.day_hours
        # The top of the deck is left out, and so is a new day's display: they are mostly guesses.
        planning = state.expected == Verb.PLAN
        if origin:
            planning = planning | (state.day != origin.state.day[origin.games])
        display = np.where(planning, GAP, state.offer[: tables.slots]).astype(np.intp)

        # [player, game] from here on.
        left, rank = tables.rules.day_hours - state.clock, known.ranked(state.trek_year)
        length, points = state.trek_length, known.trek_points
        treks = known.to_come(known.treks.usable(left) + later, length, known.age[rank])
        itinerary, wanted = self._itineraries(state, left)
        punctual = known.treks.punctual(left, state.crystals)
        unseen = self._unseen(state, origin, planning) >> known.first_bit[state.day, rank]
        each = {
            "hours": left,
            "day done": left == 0,
            "last hours": np.minimum(left, 4),
            "crystals": np.minimum(state.crystals, 16),
            "first crystals": np.minimum(state.crystals, 3),
            "trek": length,
            "trek points": points[length],
            "next card's points": points.take(length + 1, mode="clip") - points[length],
            "next three cards' points": points.take(length + 3, mode="clip") - points[length],
            "trek year": known.when[rank],
            "treks to come": treks,
            "unseen cards that fit": np.bitwise_count(unseen) * (left > 0),
            "unseen cards that fit closely": np.bitwise_count(unseen & np.uint64(255)) * (left > 0),
            "tomorrow's cards that fit": known.later_share[state.day + 1, rank],
            "itinerary to come": itinerary,
            "worth of a token": sum(wanted),
            "punctual": punctual * 4,
            **self._display(state, display, rank, treks, itinerary, wanted),
            **self.house_rules(state),
        }
        standing = self.standing(state)
        hope = lead(standing + treks + itinerary + punctual * 3, seats)
        queue, own = clock.queue(state, every), np.arange(tables.players)[:, None] == seats
        rival = first_lowest(np.where(own, np.iinfo(np.int64).max, queue))
        behind = of_player(state.clock, rival, every) - of_player(state.clock, seats, every)
        unused = known.plan_points[of_player(state.hand, seats, every)]
        dates = np.where(display == GAP, _NO_FIT, known.when[known.rank[display]])
        return {
            **by_side(each, seats, rival),
            PROMISE: hope - lead(standing, seats),
            "hoped lead": hope,
            "players before": (queue < of_player(queue, seats, every)).sum(axis=0),
            "on turn": state.turn == seats,
            "hours behind": behind,
            "hours apart": np.abs(behind),
            "first day": tables.rules.days - state.day >= 2,
            "last day": later == 0,
            "later hours": np.minimum(later, 24),
            "planning": planning,
            "ancestors": np.minimum(state.ancestors, 12),
            "last ancestors": np.minimum(state.ancestors, 2),
            "an ancestor": state.ancestors > 0,
            "cards left": np.minimum(tables.day_end[state.day] - state.dealt, 8),
            "earliest card": dates.min(axis=0, initial=_NO_FIT),
            "short cards": (tables.hours[display] <= 2).sum(axis=0) * ~planning,
            "best unused itinerary": unused.max(axis=0) * (later > 0),
        }

    def _unseen(self, state: State, origin: Origin | None, planning: Mask) -> Array:
        """[game] today's cards that had not come to light before the move, as bits."""
        before = origin.state if origin else state
        end = self._tables.day_end[before.day]
        ahead = before.dealt + np.arange((end - before.dealt).max(initial=0))[:, None]
        cards = of_player(before.deck, np.minimum(ahead, end), np.arange(len(before)))
        bits = np.bitwise_or.reduce(self._known.bit[cards] * (ahead < end), axis=0)
        unseen: Array = (bits[origin.games] if origin else bits) * ~planning
        return unseen

    def _itineraries(self, state: State, left: Ints) -> tuple[Array, Array]:
        """[player, game] the points yet to expect, and [column, ...] the worth of a next token."""
        known, plan, tokens = (
            self._known,
            state.plan.ravel(),
            state.tokens.reshape(len(COLUMNS), -1),
        )
        chosen = np.maximum(plan, 0)
        to_come = known.plans.expected(chosen, tokens, known.treks.usable(left.ravel()))
        to_come = np.where(plan == NO_PLAN, known.usual_plan, to_come).astype(_F)
        wanted = known.next_token[self._tables.cell(chosen, tokens)] * (left.ravel() > 0)
        return to_come.reshape(left.shape), wanted.reshape(state.tokens.shape)

    def _display(
        self, state: State, display: Ints, rank: Ints, treks: Array, itinerary: Array, wanted: Array
    ) -> dict[str, Array]:
        """[player, game] what the [slot, game] cards offer each. Axes: slot, player, game."""
        tables, known, rules = self._tables, self._known, self._tables.rules
        left, later = rules.day_hours - state.clock, (rules.days - state.day) * rules.day_hours
        rewards = at(self._rewards, display) + tables.source_rewards[:, : tables.slots, None]
        rewards, hours = rewards[:, :, None], tables.hours[display][:, None]
        there, card_rank = (display != GAP)[:, None] & (left > 0), known.rank[display][:, None]
        fits = there & (card_rank >= rank)
        gap = np.where(fits, known.when[card_rank] - known.when[rank], _NO_FIT)

        # What each take would bring, against a take as they come.
        spare = hours - left.astype(np.int16)
        lands = there & (spare >= 0) & (spare <= np.minimum(state.crystals, 99).astype(np.int16))
        tokens = sum(rewards[column] * wanted[column] for column in range(len(COLUMNS)))
        tokens += rewards[WILD] * wanted.max(axis=0) + rewards[CRYSTAL] * _F(1.5)
        after = known.treks.usable(np.maximum(-spare, 0))
        hourly = itinerary / np.maximum(known.treks.usable(left), 1).astype(_F)
        haul = tokens + lands * (_F(3) - spare) + after * hourly - itinerary
        length = state.trek_length * fits + 1
        points = known.trek_points.take(length, mode="clip")
        points += known.to_come(after + later, length, known.age[card_rank]) - treks
        points -= known.trek_points[state.trek_length] * fits
        take = np.maximum(np.where(there, haul + points, _WORST), _WORST)

        best, second = _two_highest(take, _WORST)
        first_choice = take == best
        on_turn = np.arange(tables.players)[:, None] == state.turn
        gone = (first_choice & on_turn).any(axis=1, keepdims=True) & ~on_turn
        nearest, next_nearest = _two_highest(-gap, -_NO_FIT)
        closest = fits & (gap == -nearest)
        active = left > 0

        def count(which: Mask) -> Array:
            number: Array = which.sum(axis=0, dtype=np.int8)
            return number

        return {
            "cards that fit": count(fits),
            "no card fits": ~fits.any(axis=0) & active,
            "cards that fit closely": count(gap < 1),
            "cards that fit well": count(gap < 2.5),
            "short cards that fit": count((gap < 3) & (hours <= 2)),
            "cards left that fit": np.minimum(count(fits & ~gone), 2),
            "nearest card": nearest * active,
            "second nearest card": next_nearest * active,
            "hours of the nearest": (hours * closest).max(axis=0, initial=0),
            "best take": best * active,
            "second best take": second * active,
            "best take on turn": best * on_turn,
            "best take that is left": np.where(gone, _WORST, take).max(axis=0, initial=_WORST)
            * active,
            "hours of the best": (hours * (first_choice & there)).max(axis=0, initial=0),
            "good takes": sum(np.maximum(take + 1, 0), np.zeros(left.shape, _F)),
            "best fresh start": np.where(fits, _WORST, take).max(axis=0, initial=_WORST) * active,
            "best haul": np.where(there, haul, _WORST).max(axis=0, initial=_WORST) * active,
            "can land": lands.any(axis=0),
            "can land in order": (lands & fits).any(axis=0),
        }

    def offers(self, state: State, games: Ints, luck: Keys) -> Offers:
        """Every legal move."""
        tables, known = self._tables, self._known
        rows, move, rating = rate(state, games, _GREEDY)
        highest = np.full(len(games), -np.inf)
        np.maximum.at(highest, rows, rating)
        player = state.turn[games]
        takes, uses = moves.verb_of(move) == Verb.TAKE, moves.verb_of(move) == Verb.USE
        source, spent = moves.choice_of(move) * takes, moves.crystals_of(move)
        card = np.where(takes, of_player(state.offer, source, games[rows]), GAP)

        def own(numbers: Array) -> Array:
            mine: Array = of_player(numbers, player, games)
            return mine

        watches = at(state.clock, games)
        rival = np.where(np.arange(tables.players)[:, None] == player, 1 << 20, watches).min(axis=0)
        hour = own(state.clock)[rows] + tables.hours[card] - spent
        when = known.when[known.rank[card]]
        gap = when - known.when[known.ranked(own(state.trek_year))][rows]
        ancestor = card == tables.ancestor
        traits = {
            PROMISE: np.maximum(rating - highest[rows], -16),
            "crystals spent": spent,
            "crystals kept": np.minimum(own(state.crystals)[rows] - spent, 6),
            "hours": tables.hours[card],
            "hours left": tables.rules.day_hours - hour,
            "lands": hour == tables.rules.day_hours,
            "moves again": hour <= rival[rows],
            "ancestor": ancestor,
            "deck": source == tables.from_deck,
            "ancestors": np.minimum(state.ancestors[games], 12)[rows],
            "in order": gap >= 0,
            "years on": np.maximum(gap, 0),
            "year": when,
            "trek": own(state.trek_length)[rows],
            "last day": (state.day[games] == tables.rules.days)[rows],
        }
        if extra := tables.house.actions.names:
            traits |= {
                f"use {name}": uses & (moves.choice_of(move) == n) for n, name in enumerate(extra)
            }
            traits[URGENT] = uses
        return Offers(rows, move, np.full(len(rows), NOTHING), traits)


def _two_highest(numbers: Array, least: np.float32) -> tuple[Array, Array]:
    """Along the first axis."""
    highest = second = np.full(numbers.shape[1:], least)
    for row in numbers:
        highest, second = np.maximum(highest, row), np.maximum(second, np.minimum(highest, row))
    return highest, second
