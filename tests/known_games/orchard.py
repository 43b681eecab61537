"""Six rounds of picking apples until you store them or fall. Higher branches hold more.
Truth: a game of luck and nerve, in which no lead is safe early on."""

import numpy as np

from timesim import kit


class Orchard(kit.Game):
    name, title = "orchard", "The Orchard"
    player_range = range(2, 5)
    apron = kit.part("In the apron", "player", limits=(0, 10_000))
    cellar = kit.part("In the cellar", "player")

    def axes(self):
        return {"branch": [1, 2, 3]}

    @kit.verb("{who} climbs to branch {branch}.")
    def climb(self, branch):
        fell = self.random(6) <= branch
        self.apron[self.mover] = np.where(fell, 0, self.apron[self.mover] + branch + 1)
        self.move_again(where=~fell)

    def may_store(self):
        yield "empty", self.apron[self.mover] > 0, "{who} has nothing to store."

    @kit.verb("{who} stores the apples.")
    def store(self):
        self.cellar[self.mover] += self.apron[self.mover]
        self.apron[self.mover] = 0

    def after_move(self):
        self.over = self.round > 6

    def scoring(self):
        return {"apples": self.cellar}
