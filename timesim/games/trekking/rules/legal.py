"""The conditions on a move, and all legal moves of many games.

A new condition is one more mask in `needs`, and its sentence in `text/refusals.py`.
"""

from functools import reduce
from operator import and_

import numpy as np

from timesim.engine.batch import Ints, Mask, add_at, at, of_player, runs, where
from timesim.engine.contract import listed
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.games.trekking.rules import itinerary, moves, prices
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import COLUMNS, GAP, MAX_HOURS, NO_PLAN, Verb


def needs(state: State, games: Ints) -> dict[str, Mask]:
    """By rule, [source, game] whether it lets the mover take from there at all."""
    house, offers = state.tables.house, prices.offers(state, games)
    met = {"empty": offers.card != GAP}
    if house.forbid and not _by_spending(state):
        met[HOUSE_RULE] = ~house.forbids(prices.of_mover(state, games, offers))
    return met


def most_crystals(state: State, games: Ints) -> dict[str, Ints]:
    """By rule, [source, game] how many crystals it lets a take spend."""
    owned = np.minimum(of_player(state.crystals, state.turn[games], games), MAX_HOURS)
    return {
        "crystals": owned.astype(np.int16)[None],
        "minimum-hour": prices.hours(state, games, prices.offers(state, games)) - np.int16(1),
    }


def spending_needs(state: State, games: Ints, source: Ints, spent: Ints) -> dict[str, Mask]:
    """By rule, whether it allows just so many crystals on a take. A game may repeat."""
    if not _by_spending(state):
        return {}
    names = prices.of_mover(state, games, prices.taking(state, games, source, spent))
    return {HOUSE_RULE: ~state.tables.house.forbids(names)}


def _by_spending(state: State) -> bool:
    return any("spent" in clause.formula.names for clause in state.tables.house.forbid)


def _ways(state: State, games: Ints) -> Ints:
    """[source, game] how many numbers of crystals, from 0, the limits leave to a take."""
    most = reduce(np.minimum, most_crystals(state, games).values())
    ways: Ints = (most + 1) * reduce(and_, needs(state, games).values())
    return ways


def takes(state: State, games: Ints) -> tuple[Ints, Ints, Ints]:
    """Every legal take of the mover, as (row, source, crystals), by row."""
    ways = _ways(state, games).T
    place, spent = runs(ways.ravel())
    row, source = np.divmod(place, ways.shape[1])
    if not (met := spending_needs(state, games[row], source, spent)):
        return row, source, spent
    i = where(np.broadcast_to(reduce(and_, met.values()), len(row)))
    return row[i], source[i], spent[i]


def may_take(state: State, games: Ints) -> Mask:
    """Whether the mover has any legal take."""
    if _by_spending(state):
        return np.isin(np.arange(len(games)), takes(state, games)[0])
    return np.asarray(reduce(and_, needs(state, games).values()).any(axis=0))


class Choices:
    """A game has some moves per option: per source, itinerary in hand, column or extra action."""

    def __init__(self, state: State, games: Ints) -> None:
        self._verb = state.expected[games]
        self._state, self._games = state, games
        sources, dealt = len(state.offer), len(state.hand)
        extra, self._usual = state.tables.house.actions, max(sources, dealt, len(COLUMNS))
        self._moves = np.zeros((self._usual + len(extra), len(games)), np.int16)
        if extra:
            usable = extra.legal(prices.of_mover(state, games))
            self._moves[self._usual :] = usable & (self._verb == Verb.TAKE)

        # Where a rule picks among the numbers of crystals, the takes have to be listed.
        self._takes = takes(state, games) if _by_spending(state) else None
        if self._takes:
            row, source, _ = self._takes
            add_at(self._moves, (source, row), self._verb[row] == Verb.TAKE)
        else:
            self._moves[:sources] = _ways(state, games) * (self._verb == Verb.TAKE)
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
        if len(self._moves) > self._usual:
            i = where(choice >= self._usual)
            verb[i], choice[i] = Verb.USE, choice[i] - self._usual
        i = where(verb == Verb.PLAN)
        games = self._games[rows[i]]
        choice[i] = self._state.hand[choice[i], self._state.turn[games], games]
        if self._takes:
            row, _, spent = self._takes
            i = where(verb == Verb.TAKE)
            rest[i] = spent[row.searchsorted(rows[i]) + nth[i]]
        return moves.encode(verb, choice, rest)

    def listed(self) -> tuple[Ints, Ints]:
        """Every move of every game, as (row, move), by row."""
        return listed(self)


def is_legal(state: State, games: Ints, move: Ints) -> Mask:
    """Whether each move is one that `Choices` would list. A game may repeat."""
    verb, choice, spent = moves.verb_of(move), moves.choice_of(move), moves.crystals_of(move)
    found = np.zeros(len(games), bool)
    expected = (verb == state.expected[games]) & ~state.over[games]
    i = where(expected & (verb == Verb.TAKE) & (choice < len(state.offer)))
    i = i[spent[i] < of_player(_ways(state, games[i]), choice[i], np.arange(len(i)))]
    found[i] = reduce(and_, spending_needs(state, games[i], choice[i], spent[i]).values(), np.True_)
    uses = (verb == Verb.USE) & ~state.over[games]
    if (i := where(expected & (verb != Verb.TAKE) | uses)).size:
        rows, others = Choices(state, games[i]).listed()
        found[i[rows[others == move[i][rows]]]] = True
    return found
