"""The conditions on a move, and all legal moves of many games."""

import numpy as np

from timesim.engine.batch import Ints, at, of_player, where
from timesim.engine.contract import listed
from timesim.games.trekking.rules import itinerary, moves
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import COLUMNS, GAP, MAX_HOURS, NO_PLAN, Verb


def most_crystals(state: State, games: Ints) -> dict[str, Ints]:
    """By rule, [source, game] how many crystals it lets a take spend; below 0 forbids the take."""
    offer = at(state.offer, games)
    owned = np.minimum(of_player(state.crystals, state.turn[games], games), MAX_HOURS)
    return {
        "empty": (offer != GAP) * np.int16(MAX_HOURS + 1) - np.int16(1),
        "crystals": owned.astype(np.int16)[None],
        "minimum-hour": state.tables.hours.take(offer) - np.int16(1),
    }


class Choices:
    """A game has some moves per option: per source, itinerary in hand, or column."""

    def __init__(self, state: State, games: Ints) -> None:
        self._verb = state.expected[games]
        self._state, self._games = state, games
        sources, dealt = len(state.offer), len(state.hand)
        self._moves = np.zeros((max(sources, dealt, len(COLUMNS)), len(games)), np.int16)

        empty, crystals, minimum_hour = most_crystals(state, games).values()
        most = np.minimum(np.minimum(empty, crystals), minimum_hour)
        self._moves[:sources] = (most + 1) * (self._verb == Verb.TAKE)
        i = where(self._verb == Verb.PLAN)
        self._moves[:dealt, i] = of_player(state.hand, state.turn[games[i]], games[i]) != NO_PLAN
        i = where(self._verb == Verb.WILD)
        self._moves[: len(COLUMNS), i] = itinerary.has_room(state, games[i])
        self.counts: Ints = self._moves.sum(axis=0, dtype=np.int16)

    def pick(self, rows: Ints, nth: Ints) -> Ints:
        rest, option = nth.astype(np.int16), np.zeros(len(rows), np.int16)
        beyond = np.ones(len(rows), bool)
        for number in at(self._moves[:-1], rows):
            beyond &= rest >= number
            rest -= number * beyond
            option += beyond
        verb, choice = self._verb[rows], option.astype(np.intp)
        i = where(verb == Verb.PLAN)
        games = self._games[rows[i]]
        choice[i] = self._state.hand[choice[i], self._state.turn[games], games]
        return moves.encode(verb, choice, rest)

    def listed(self) -> tuple[Ints, Ints]:
        """Every move of every game, as (row, move), by row."""
        return listed(self)
