"""All legal moves of many games: counted by their bits, and picked by number."""

from itertools import product

import numpy as np

from timesim.engine.batch import Ints, Mask, at, of_player, where
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import legal, moves
from timesim.games.khronos.rules.legal import Action, Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import (
    BUILDING_ERAS,
    CIVIL,
    ERAS,
    KINDS,
    NO_QUESTION,
    OPEN_CARDS,
    OWNED_KINDS,
    REASON,
    SIZES,
    Verb,
)

_KINDS = range(len(KINDS))
_ANSWER = -1  # in place of a stem, which depends on the question

#: By era, every action that plays cards.
ACTIONS = [
    [Action(Verb.BUILD, era, kind, size) for kind in _KINDS for size in SIZES]
    + [
        Action(Verb.UPGRADE, era, k, size, old)
        for k in _KINDS
        for size in SIZES
        for old in range(size)
    ]
    + [Action(Verb.DEMOLISH, era, kind) for kind in _KINDS]
    for era in BUILDING_ERAS
] + [
    [Action(Verb.POPULATE, REASON, CIVIL)] + [Action(Verb.RESTORE, REASON, k) for k in OWNED_KINDS]
]


def stem(action: Action) -> int:
    """The action's move, but for the cell. Only a tile's name is part of a move."""
    named = action.verb in (Verb.BUILD, Verb.UPGRADE)
    return moves.encode(action.verb, action.era, action.kind * named, action.size)


#: [journey] every one that there is, in the order in which they are counted.
ORIGIN, DESTINATION = np.array(
    [(era, (era + step) % len(ERAS)) for era in range(len(ERAS)) for step in (1, 2)]
).T
JOURNEYS = moves.journey(ORIGIN, DESTINATION)
_JOURNEY_BITS = (1 << np.arange(len(JOURNEYS), dtype=np.uint8))[:, None]
#: [bits, n] the place of the nth bit that is set.
_NTH_BIT = (np.arange(1 << len(JOURNEYS)) & _JOURNEY_BITS == 0).argsort(axis=0, kind="stable").T
#: [swap] every one that there is: the kind that it takes, and the [kind, swap] cards that it gives.
_TAKEN, *_GIVEN = np.array(
    [
        (taken, *given)
        for taken in _KINDS
        for given in product(range(OPEN_CARDS + 1), repeat=len(KINDS))
        if 0 < sum(given) <= OPEN_CARDS and not given[taken]
    ]
).T
SWAPS = moves.swap(_TAKEN, np.array(_GIVEN))
_BY_STEM = {
    stem(action): [other for other in actions if stem(other) == stem(action)]
    for actions in ACTIONS
    for action in actions
}


def optional_moves(tables: Tables) -> Ints:
    """Those that only some rules have: the swaps of Hold'em, and then the extra actions."""
    uses = moves.encode(Verb.USE) | np.arange(len(tables.house.actions))
    return np.concatenate([SWAPS, uses]) if tables.rules.holdem else uses


def optional_legal(mover: Mover) -> Mask:
    """[optional move, game] for a mover who could make an ordinary move."""
    state = mover.state
    usable = state.tables.house.actions.legal(mover.names)
    if not state.tables.rules.holdem:
        return usable
    swaps = legal.met(legal.swap_needs(mover, _TAKEN, np.array(_GIVEN)))
    return np.concatenate([swaps, usable])


class Choices:
    """A game's moves come in families that differ only in their cell, cards or journey."""

    def __init__(self, state: State, games: Ints) -> None:
        self._mover = mover = Mover.of(state, games)
        self._families: list[tuple[Ints, Ints, int]] = []  # each: rows, counts, stem
        self._sites: list[Plane] = []  # of the first families, those that have cells

        self._question = question = state.question[games]
        free, asked = question == NO_QUESTION, where(question != NO_QUESTION)
        self._add_sites(asked, _ANSWER, at(state.options, games[asked]))
        for era in range(len(ERAS)):
            if (rows := where(free & (mover.allowance[era] > 0))).size:
                self._add_actions(mover.only(rows), rows, era)

        may_travel = legal.met(legal.travel_needs(mover, ORIGIN[:, None], DESTINATION[:, None]))
        self._journeys = (may_travel * _JOURNEY_BITS).sum(axis=0, dtype=np.uint8)
        exchanges, endings = (
            (legal.spare_cards(mover, verb) + 1).prod(axis=0) for verb in (Verb.EXCHANGE, Verb.END)
        )
        for verb, able, counts in (
            (Verb.EXCHANGE, free & legal.met(legal.exchange_needs(mover)), exchanges - 1),
            (Verb.TRAVEL, free, np.bitwise_count(self._journeys)),
            (Verb.END, free, endings),
        ):
            rows = where(able)
            self._families.append((rows, counts[rows], moves.encode(verb)))
        self._optional = None
        if state.tables.rules.holdem or state.tables.house.actions:
            self._optional, rows = optional_legal(mover), where(free)
            counts = self._optional.sum(axis=0, dtype=np.uint8)
            self._families.append((rows, counts[rows], moves.encode(Verb.USE)))

        # [family, row] how many moves there are up to the end of each family. The largest map
        # and the largest hand that is dealt allow fewer than 45,000.
        kind = np.uint32 if state.tables.hands_grow else np.uint16
        self._ends = np.zeros((len(self._families) + 1, len(games)), kind)
        for number, (rows, counts, _) in enumerate(self._families):
            self._ends[number + 1][rows] = counts
            self._ends[number + 1] += self._ends[number]
        self._stems = np.array([stem for _, _, stem in self._families])
        self.counts: Ints = self._ends[-1].astype(np.intp)

    def _add_actions(self, mover: Mover, rows: Ints, era: int) -> None:
        for action in ACTIONS[era]:
            if (able := where(legal.met(legal.needs(mover, action)))).size:
                able, allowed = legal.allowed(mover, able, action)
                self._add_sites(rows[able], stem(action), allowed)

    def _add_sites(self, rows: Ints, stem: int, sites: Plane) -> None:
        if rows.size:
            self._families.append((rows, planes.count(sites), stem))
            self._sites.append(sites)

    def pick(self, rows: Ints, nth: Ints) -> Ints:
        every = np.arange(len(rows))
        each_once = len(rows) == len(self.counts) and (rows == every).all()
        ends = self._ends if each_once else at(self._ends, rows)
        family = (ends[1:] <= nth.astype(ends.dtype)).sum(axis=0, dtype=np.uint8)
        nth = nth - of_player(ends, family, every)
        move: Ints = self._stems[family]
        i = where(move == _ANSWER)
        move[i] = moves.with_verb(self._question[rows[i]])

        found, sites = [], []
        for number, options in enumerate(self._sites):
            if (i := where(family == number)).size:
                found.append(i)
                sites.append(at(options, self._families[number][0].searchsorted(rows[i])))
        if found:
            i = np.concatenate(found)
            move[i] |= planes.nth(np.concatenate(sites, axis=1), nth[i])

        verb = moves.verb_of(move)
        for handing_in, first in ((Verb.EXCHANGE, 1), (Verb.END, 0)):  # handful 0 is no cards
            i = where(verb == handing_in)
            spare = legal.spare_cards(self._mover, handing_in)
            move[i] |= _handful(at(spare, rows[i]), nth[i] + first)

        i = where(verb == Verb.TRAVEL)
        move[i] = JOURNEYS[_NTH_BIT[self._journeys[rows[i]], nth[i]]]
        if self._optional is not None and (i := where(verb == Verb.USE)).size:
            place = (at(self._optional, rows[i]).cumsum(axis=0) <= nth[i]).sum(axis=0)
            move[i] = optional_moves(self._mover.state.tables)[place]
        return move


def _handful(hand: Ints, number: Ints) -> Ints:
    """The cards field for a hand's subset of that number."""
    rest, military = np.divmod(number, hand[0] + 1)
    civil, religious = np.divmod(rest, hand[1] + 1)
    return moves.card_field(military, religious, civil)


def is_legal(state: State, games: Ints, move: Ints) -> Mask:
    """Whether each move is one that `Choices` would list. A game may repeat."""
    found, question = np.zeros(len(games), bool), state.question[games]
    verb, cell = moves.verb_of(move), moves.cell_of(move)
    stems, on_a_row = move - cell, planes.row_of(cell) < state.tables.height
    i = where((question != NO_QUESTION) & (stems == moves.with_verb(question)) & on_a_row)
    found[i] = planes.holds(at(state.options, games[i]), cell[i])

    everyone, free = Mover.of(state, games), (question == NO_QUESTION) & ~state.over[games]
    if (i := where(free & np.isin(move, JOURNEYS))).size:
        found[i] = legal.met(legal.travel_needs(everyone.only(i), moves.era_of(move[i]), cell[i]))
    for handing_in in (Verb.EXCHANGE, Verb.END):
        if (i := where(free & (verb == handing_in))).size:
            mover, given = everyone.only(i), moves.cards_of(move[i])
            found[i] = move[i] == moves.handing_in(handing_in, given)
            found[i] &= (given <= legal.spare_cards(mover, handing_in)).all(axis=0)
            if handing_in == Verb.EXCHANGE:
                found[i] &= given.any(axis=0) & legal.met(legal.exchange_needs(mover))

    if (i := where(free & (verb >= Verb.SWAP))).size:
        chosen = optional_moves(state.tables)[:, None] == move[i]
        found[i] = (optional_legal(everyone.only(i)) & chosen).any(axis=0)

    acting = free & on_a_row
    for each in _BY_STEM.keys() & np.unique(stems[acting]).tolist():
        mover = everyone.only(i := where(acting & (stems == each)))
        for action in _BY_STEM[each]:
            if (able := where(legal.met(legal.needs(mover, action)))).size:
                able, sites = legal.allowed(mover, able, action)
                found[i[able]] |= planes.holds(sites, cell[i[able]])
    return found
