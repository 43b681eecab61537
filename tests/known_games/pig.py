"""Pig.
Truth (to 100): the first player wins 53.06% with optimal play; 'hold at 20' is near optimal."""

import numpy as np

from timesim import kit


class Rules(kit.Rules):
    goal: int = kit.number(100, 1, 200, "Points to win.")


class Pig(kit.Game):
    name, title = "pig", "Pig"
    player_range = range(2, 5)
    Rules = Rules
    pot = kit.part("Turn total", limits=(0, 1000))
    bank = kit.part("Banked", "player", limits=(0, 1000))

    @kit.verb("{who} rolls.")
    def roll(self):
        die = self.random(6) + 1
        self.pot = np.where(die == 1, 0, self.pot + die)
        self.move_again(where=die > 1)

    def may_hold(self):
        yield "empty", self.pot > 0, "Roll first."

    @kit.verb("{who} holds.")
    def hold(self):
        self.bank[self.mover] += self.pot
        self.pot = 0

    def after_move(self):
        self.over = (self.bank >= self.rules.goal).any(0)

    def scoring(self):
        return {"banked": self.bank}
