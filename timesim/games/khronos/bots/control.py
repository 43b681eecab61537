"""The domains as one player sees them: what each pays, who holds it, and how firmly."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from timesim.engine.batch import Array, Ints, Mask, at, of_player, runs, where
from timesim.games.khronos.bots.weights import Weights
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane, bit, row_of
from timesim.games.khronos.rules import board, domains, pawns, rounds, scoring
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import CIVIL, ERAS, OWNED_KINDS, REASON, RULING_KIND, SIZES, SMALL

_PAIRS = 1_000_000  # of tiles and domains at once, to bound the memory
_STEP = 2  # coins: what a usual building adds to a domain
_BACKING = 2.0**-12  # small enough only to break ties, as it does when domains are joined


class Standing(NamedTuple):
    """Of each of some domains. The numbers are exact in binary, so sums are too."""

    worth: Array  # what it pays
    ruins: Array  # how much more it would pay if all were restored
    mine: Array  # the player's power there
    theirs: Array  # that of the strongest other player

    @property
    def held(self) -> Mask:
        held: Mask = (self.mine >= self.theirs) & (self.mine > 0)
        return held

    @property
    def lost(self) -> Mask:
        """Whether another player controls it."""
        lost: Mask = (self.theirs >= self.mine) & (self.theirs > 0)
        return lost


class Paydays(NamedTuple):
    """[game] how often a player will still collect."""

    now: Array  # in this round
    later: Array
    repairs: Array  # as `now`, but only if it could still take a domain and restore a ruin before

    @classmethod
    def of(cls, state: State, games: Ints, player: Ints) -> "Paydays":
        tables, number, running = state.tables, state.round[games], ~state.over[games]
        waits = (
            rounds.place(state, player, games) >= rounds.place(state, state.turn[games], games)
        ) | (tables.rules.income_timing == "round_end")
        later = tables.pays_income.sum() - tables.pays_income.cumsum()
        now = tables.pays_income[number] & waits & running
        able = (player == state.turn[games]) & (pawns.alone(state, games).max(axis=0) > 1)
        able &= of_player(state.hands[:CIVIL], player, games).sum(axis=0) > 0
        goes_on = ~tables.house.endings.early(state, games)
        return cls(1.0 * now, 1.0 * later[number] * goes_on, 1.0 * (now & able))

    def only(self, rows: Ints) -> "Paydays":
        return Paydays(*(each[rows] for each in self))


class Incomes(NamedTuple):
    """[era, game] what the engine says that a player's domains pay. House rules can change it."""

    income: Array  # with a pawn there
    held: Array  # for each coin that they are worth
    further: Array  # for each coin that they would be worth more
    first: Array  # the same, for a player without any

    @classmethod
    def of(cls, state: State, games: Ints, player: Ints, known: list["PayingDomains"]) -> "Incomes":
        held = [each.total(each.standing.worth * each.standing.held) for each in known]
        worth = np.array(held, np.int64)
        nothing, little, now, more = (
            scoring.income(state, games, player, each)
            for each in (worth * 0, worth * 0 + _STEP, worth, worth + _STEP)
        )
        first = (little - nothing) / _STEP
        each_coin = np.where(worth > 0, (now - nothing) / np.maximum(worth, 1), first)
        return cls(now * 1.0, each_coin, (more - now) / _STEP, first)


def stakes(era: int, standing: Standing, paydays: Paydays, weights: Weights) -> tuple[Array, Array]:
    """The coins that the player may expect from each domain, and those that another may."""
    now, later, repairs = paydays
    # Few players go to Reason, so a cube there is as safe as a castle elsewhere.
    firmness = np.maximum(np.maximum(standing.mine, standing.theirs), 1) * (
        4 if era == REASON else 1
    )
    later = later * (1 - weights.risk / firmness)
    coins = standing.worth * (now + later) + weights.ruins * standing.ruins * (repairs + later)
    return coins * standing.held, coins * standing.lost


def collected(by_era: Array, weights: Weights) -> Array:
    """What [era, ...] incomes come to, with only two pawns to collect them."""
    might, faith, reason = by_era
    poorest = np.minimum(np.minimum(might, faith), reason)
    total: Array = might + faith + reason - (1 - weights.third_era) * poorest
    return total


def adds_up(state: State, era: int) -> bool:
    """Whether power is a sum in this era, or else that of the largest building."""
    return era == REASON or state.tables.rules.control == "total_power"


@dataclass(frozen=True)
class PayingDomains:
    """The domains of one era that could pay, by game. All lone printed hamlets count as one."""

    games: int
    rows: Ints  # [domain] sorted
    cells: Plane  # [row, domain]
    standing: Standing

    @classmethod
    def of(cls, state: State, era: int, games: Ints, player: Ints) -> "PayingDomains":
        occupied = board.occupied(state, era, games)
        if era == REASON:
            seeds = planes.union(at(state.tiles[era, :CIVIL], games), (0, 1))
            rows, cells = domains.reaching(state, seeds, occupied)
            return cls(len(games), rows, cells, _standing(state, era, games, player, rows, cells))
        lone = planes.isolated(occupied) & board.printed_hamlets(state, era, games)
        rows, cells = domains.reaching(state, occupied & ~lone, occupied)
        rows = np.concatenate([rows, np.arange(len(games))])
        order = rows.argsort(kind="stable")
        rows, cells = rows[order], at(np.concatenate([cells, lone], axis=1), order)
        standing = _standing(state, era, games, player, rows, cells)
        standing.worth[order >= len(order) - len(games)] = state.tables.values[CIVIL, SMALL]
        return cls(len(games), rows, cells, standing)

    @cached_property
    def near(self) -> Plane:
        """[size, row, domain] the anchors at which a tile would touch it."""
        return planes.touching(self.cells)

    def touched(self, rows: Ints, size: Ints, anchor: Ints) -> tuple[Ints, Ints]:
        """Each of some tiles with each domain that it would touch: (tile, domain)."""
        height = len(self.cells)
        near, line = self.near.reshape(len(SIZES) * height, -1), size * height + row_of(anchor)
        found = [np.zeros((2, 0), np.intp)]
        step = max(_PAIRS // np.bincount(self.rows).max(initial=1), 1)
        for first in range(0, len(rows), step):
            tile, domain, _ = self.pairs(rows[first : first + step])
            tile += first
            i = where(of_player(near, line[tile], domain) & bit(anchor[tile]) != 0)
            found.append(np.array([tile[i], domain[i]]))
        tile, domain = np.concatenate(found, axis=1)
        return tile, domain

    def total(self, values: Array) -> Array:
        """[game] the sum of a value per domain."""
        return np.bincount(self.rows, values, self.games)

    def pairs(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        """Each of some things with each domain of its game: (thing, domain, its place there)."""
        number = np.bincount(self.rows, minlength=self.games)
        thing, place = runs(number[rows])
        return thing, (number.cumsum() - number)[rows][thing] + place, place

    def area(self, which: Mask) -> Plane:
        """[row, game] the cells of some domains."""
        i = where(which)
        return planes.union_by_game(at(self.cells, i), self.rows[i], self.games)


def _standing(
    state: State, era: int, games: Ints, player: Ints, rows: Ints, cells: Plane
) -> Standing:
    games, player, every = games[rows], player[rows], np.arange(len(rows))
    power = scoring.power(state, era, games, cells) * 1.0
    if not adds_up(state, era):
        ruling = at(state.tiles[era, RULING_KIND[era]], games) & cells
        power += (power > 0) * _BACKING * domains.value_of(state, RULING_KIND[era], ruling)
    mine = power[player, every]
    power[player, every] = 0
    worth = scoring.worth(state, era, games, cells) * 1.0
    ruins = np.zeros(len(rows))
    if era == REASON:
        ranked = at(state.tiles[era, :CIVIL], games) & cells
        ruins += sum(domains.value_of(state, kind, ranked[kind]) for kind in OWNED_KINDS) - worth
    return Standing(worth, ruins, mine, power.max(axis=0))


def survey(state: State, games: Ints, player: Ints) -> list[PayingDomains]:
    """By era."""
    return [PayingDomains.of(state, era, games, player) for era in range(len(ERAS))]
