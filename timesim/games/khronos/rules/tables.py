"""The rules' parameters as arrays, worked out once."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from timesim.engine.batch import Array, Ints, at
from timesim.engine.formulas.clauses import Clause
from timesim.engine.formulas.house import House
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules.names import EFFECTS, VERBS, Names, of_the_rules, site_bit
from timesim.games.khronos.rules.parameters import Rules
from timesim.games.khronos.terms import KINDS, MAX_HAND, SIZES, TERRAIN_SIGNS, TERRAINS


class SiteClasses(NamedTuple):
    site: Ints  # [class, 1] as `MoveParts.site`
    anchors: Plane  # [class, row, 1]


class Tables:
    """What all games of a batch have in common."""

    def __init__(self, rules: Rules, players: int, draws: list[int]) -> None:
        self.rules = rules
        self.players = players
        self.house = House(rules, players, Names, of_the_rules(rules.all_actions()), EFFECTS, VERBS)
        self.build_reward = np.array([*rules.build_reward, 0])  # [era]
        self.draws = np.array(draws, np.intp)  # [card] kinds that lie on top of the draw pile
        self.values = np.array([getattr(rules.values, k) for k in KINDS])  # [kind, size]
        self.stock = np.array([getattr(rules.stock, k) for k in KINDS])  # [kind, size]
        self.deck = np.array([getattr(rules.deck, k) for k in KINDS])  # [kind]
        #: Whether an extra action draws cards, and the hand up to which it does. A move's integer
        #: has room for no more than `MAX_HAND` of a kind.
        self.hands_grow = any("cards" in action.amounts for action in self.house.actions)
        self.most_cards = int(self.deck.sum()) if self.deck.max() <= MAX_HAND else MAX_HAND
        self.restore_cubes = np.array([0, *rules.restore_cubes])  # [size]
        self.ruin_values = np.array([0, *rules.ruin_values])  # [size]
        self.pays_income = np.isin(np.arange(rules.rounds + 1), rules.income_rounds)  # [round]
        # Nobody plays more than a hand in a turn, so a higher limit changes nothing.
        self.cards_per_pawn = min(rules.cards_per_pawn, MAX_HAND)

        self.grid = grid = np.array([list(row) for row in rules.map.split()])  # [row, column]
        self.height, self.width = grid.shape
        self.printed = planes.pack(grid == "h")  # [row, 1]
        terrain_cost = np.zeros(grid.shape, np.intp)
        for sign, cards in rules.surcharges(players).items():
            terrain_cost[grid == sign] = cards
        self.surcharge = _dearest(terrain_cost)  # [size, row, column] of the anchor
        self.on_map = planes.pack(_dearest(np.ones(grid.shape, bool)))  # [size, row, 1]
        self.dry = ~planes.pack(_dearest(grid == "~"))  # [size, row, 1]
        self.without_surcharge = planes.pack(self.surcharge == 0)[..., 0].T.copy()  # [row, size]
        spare = np.arange(self.surcharge.max() + 1)
        self._affordable = np.concatenate(  # [size, row, spare cards]
            [planes.pack(self.surcharge <= cards) for cards in spare], axis=-1
        )
        self.sites = _sites(grid)  # [size, row, column] of the anchor, as `MoveParts.site`
        #: The sites that prices and prohibitions tell apart, and those that the bonus does too.
        deciding = [*self.house.forbid, *self.house["card_cost"].clauses]
        self.site_classes = self._classes(deciding)
        self.paying_classes = self._classes([*deciding, *self.house["bonus"].clauses])

    def _classes(self, clauses: list[Clause]) -> list[SiteClasses]:
        """By size. Terrain is fixed, so a formula is worked out once for each class of site."""
        read = sum(
            site_bit(function, number)
            for function in ("on", "beside")
            for number, terrain in enumerate(TERRAINS)
            if any((function, terrain) in clause.formula.names for clause in clauses)
        )
        classes = []
        for sites in self.sites & read:
            site = np.unique(sites)[:, None]
            classes.append(SiteClasses(site, planes.pack(sites == site[..., None])))
        return classes

    def affordable(self, size: int, spare: Ints) -> Plane:
        """The anchors whose surcharge is at most `spare` cards."""
        most = self._affordable.shape[-1] - 1
        return at(self._affordable[size], np.maximum(np.minimum(spare, most), 0))


def _dearest(grid: Array) -> Array:
    """[size, row, column] the highest entry under a tile anchored there; 0 if it overhangs."""
    highest = np.zeros((len(SIZES), *grid.shape), grid.dtype)
    for size in SIZES:
        under = sliding_window_view(grid, (size + 1, size + 1)).max(axis=(2, 3))
        highest[size, : under.shape[0], : under.shape[1]] = under
    return highest


def _sites(grid: Array) -> Array:
    """[size, row, column] the terrain under and beside a tile anchored there."""
    height, width = grid.shape
    terrain = sum((grid == sign) * site_bit("on", n) for n, sign in enumerate(TERRAIN_SIGNS))
    padded, sites = np.pad(terrain, (1, len(SIZES))), np.zeros((len(SIZES), height, width), np.intp)
    for size in SIZES:
        for down, right in product(range(-1, size + 2), repeat=2):
            inside = (0 <= down <= size) + (0 <= right <= size)
            if inside:  # a corner does not count
                cells = padded[down + 1 : down + 1 + height, right + 1 : right + 1 + width]
                sites[size] |= cells * site_bit("on" if inside == 2 else "beside", 0)
    return sites
