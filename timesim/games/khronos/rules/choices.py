"""All legal moves of many games: counted by their bits, and picked by number."""

from functools import reduce
from operator import and_

import numpy as np

from timesim.engine.batch import Ints, at, of_player, where
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import legal, moves
from timesim.games.khronos.rules.legal import Action, Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import (
    BUILDING_ERAS,
    CIVIL,
    ERAS,
    KINDS,
    NO_QUESTION,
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

        handfuls = (mover.hand + 1).prod(axis=0)
        journeys = np.where(mover.pawns[0] == mover.pawns[1], 2, 4)
        endings = handfuls if state.tables.rules.keep_cards else np.ones_like(handfuls)
        for verb, needs, counts in (
            (Verb.EXCHANGE, legal.exchange_needs(mover), handfuls - 1),
            (Verb.TRAVEL, legal.travel_needs(mover), journeys),
            (Verb.END, {}, endings),
        ):
            rows = where(reduce(and_, needs.values(), free))
            self._families.append((rows, counts[rows], moves.encode(verb)))

        # [family, row] how many moves there are up to the end of each family. The largest map
        # and hand allow fewer than 45,000.
        self._ends = np.zeros((len(self._families) + 1, len(games)), np.uint16)
        for number, (rows, counts, _) in enumerate(self._families):
            self._ends[number + 1][rows] = counts
            self._ends[number + 1] += self._ends[number]
        self._stems = np.array([stem for _, _, stem in self._families])
        self.counts: Ints = self._ends[-1].astype(np.intp)

    def _add_actions(self, mover: Mover, rows: Ints, era: int) -> None:
        for action in ACTIONS[era]:
            if (able := where(reduce(and_, legal.needs(mover, action).values()))).size:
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
        family = (ends[1:] <= nth.astype(np.uint16)).sum(axis=0, dtype=np.uint8)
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
        i = where((verb == Verb.EXCHANGE) | (verb == Verb.END))
        handful = nth[i] + (verb[i] == Verb.EXCHANGE)  # handful 0 is no cards at all
        move[i] |= _handful(at(self._mover.hand, rows[i]), handful)

        i = where(verb == Verb.TRAVEL)
        origin = self._mover.pawns[nth[i] // 2, rows[i]]
        move[i] |= moves.journey_field(origin, (origin + 1 + nth[i] % 2) % len(ERAS))
        return move


def _handful(hand: Ints, number: Ints) -> Ints:
    """The cards field for a hand's subset of that number."""
    rest, military = np.divmod(number, hand[0] + 1)
    civil, religious = np.divmod(rest, hand[1] + 1)
    return moves.card_field(military, religious, civil)
