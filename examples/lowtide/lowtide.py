"""Low Tide: gather shells from the pools, and sell them before a wave takes your basket.

On your turn, do one of three things.

- Comb a pool. Throw a die. If it shows no more than the pool's waves, less your pairs of boots,
  your whole basket spills into that pool. Otherwise you take all of its shells.
- Sell your basket. Each shell brings the price, which then falls to its lowest.
- Buy a pair of boots with your coins.

After every turn the price rises by 1, up to its highest, and the sea washes shells into a random
pool: the further out, the more. After the last round, each shell in a basket counts 1, and each
tour of all four pools earns a prize. The richest player wins.
"""

from typing import ClassVar

import numpy as np

from timesim import kit

POOLS = ("beach", "rocks", "reef", "sandbar")
DIE = 6


class Rules(kit.Rules):
    rounds: int = kit.number(12, 1, 100, "Rounds in a game.")
    waves: tuple[int, ...] = kit.numbers(
        [0, 1, 2, 3], 0, DIE, "By pool, the highest throw that spills a basket."
    )
    wash: tuple[int, ...] = kit.numbers(
        [1, 2, 3, 4], 0, 20, "By pool, how many shells the sea brings at a time."
    )
    top_price: int = kit.number(4, 1, 20, "The most that a shell sells for.")
    boots_cost: kit.Setting = kit.formula(2, 0, 100, "What a pair of boots costs.")
    proceeds: kit.Setting = kit.formula(
        "usual", 0, 10_000, "What a sale brings. Usually, the shells times the price."
    )
    tour_prize: int = kit.number(20, 0, 100, "Coins at the end for each tour of all four pools.")

    SHELF: ClassVar = {
        "loaned_boots": kit.HouseRule(
            "The trailing player gets boots for nothing",
            formulas={"boots_cost": "0 if trailing else usual"},
        ),
        "full_baskets": kit.HouseRule(
            "Nobody combs with a full basket",
            forbid="action == 'comb' and basket >= full",
            constants={"full": 6},
        ),
    }


class LowTide(kit.Game):
    name, title = "lowtide", "Low Tide"
    player_range = range(2, 6)
    score_unit = "coins"
    Rules = Rules

    # A position. Each part is an array whose last axis is the game.
    price = kit.part("Price of a shell", start=1, limits=(0, 20))
    shells = kit.part("Shells", "pool", limits=(0, 100_000))
    waves = kit.part("Waves", "pool", limits=(0, DIE))
    basket = kit.part("Basket", "player", limits=(0, 100_000))
    boots = kit.part("Boots", "player", limits=(0, DIE))
    coins = kit.part("Purse", "player", limits=(0, 10**7))
    visits = kit.part("Pools combed", "pool", "player", limits=(0, 1000))

    def axes(self) -> dict[str, tuple[str, ...]]:
        return {"pool": POOLS}

    def begin(self) -> None:
        self.waves = np.array(self.rules.waves)[:, None]
        self.shells = 1
        for _ in range(self.players):
            self.wash_in()

    def may_comb(self, pool: kit.Array) -> kit.Needs:
        yield "empty", self.shells[pool, self.games] > 0, "There are no shells at the {pool}."

    @kit.verb("{who} combs the {pool}.")
    def comb(self, pool: kit.Array) -> None:
        """Take all of a pool's shells, unless a wave spills your basket into it."""
        here = pool, self.games
        danger = np.maximum(self.waves[here] - self.boots[self.mover], 0)
        self.tell("A wave comes on {n} of 6 throws.", where=danger > 0, n=danger)
        wet = self.random(DIE) < danger

        found, lost = self.shells[here] * ~wet, self.basket[self.mover] * wet
        self.basket[self.mover] += found - lost
        self.shells[here] += lost - found
        self.visits[pool, *self.mover] += ~wet
        self.tell("Shells found: {n}.", where=~wet, n=found)
        self.tell("A wave! Shells spilt: {n}.", where=wet, n=lost)

    def may_sell(self) -> kit.Needs:
        yield "basket", self.basket[self.mover] > 0, "The basket of {who} is empty."

    @kit.verb("{who} sells the basket.")
    def sell(self) -> None:
        """Turn your shells into coins. The price then starts again from 1."""
        proceeds = self.rule("proceeds", usual=self.basket[self.mover] * self.price)
        self.coins[self.mover] += proceeds
        self.basket[self.mover] = 0
        self.price = 0  # it rises after every move
        self.tell("Coins earned: {n}.", n=proceeds)

    def may_buy_boots(self) -> kit.Needs:
        cost = self.rule("boots_cost")
        yield "boots", self.boots[self.mover] < self.waves.max(axis=0), "No wave can reach {who}."
        yield "coins", self.coins[self.mover] >= cost, "{who} has too few coins for boots."

    @kit.verb("{who} buys a pair of boots.")
    def buy_boots(self) -> None:
        """Each pair keeps off one more wave, in every pool."""
        cost = self.rule("boots_cost")
        self.coins[self.mover] -= cost
        self.boots[self.mover] += 1
        self.tell("Coins paid: {n}.", n=cost)

    def wash_in(self) -> None:
        pool = self.random(len(POOLS))
        shells = np.array(self.rules.wash)[pool]
        self.shells[pool, self.games] += shells
        self.tell("The sea brings {n} to the {place:pool}.", n=shells, place=pool)

    def after_move(self) -> None:
        self.price = np.minimum(self.price + 1, self.rules.top_price)
        self.wash_in()
        self.over = self.round > self.rules.rounds

    def scoring(self) -> dict[str, kit.Array]:
        return {
            "sales": self.coins,
            "basket": self.basket,
            "tours": self.visits.min(axis=0) * self.rules.tour_prize,
        }
