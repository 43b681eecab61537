"""Kuhn poker: three cards, one each in secret, an ante of 1 and one bet of 1.
Truth: played for chips, the first player loses 1/18 a hand at equilibrium. Played to win the hand,
nobody folds, since that is a sure loss. The higher card then wins, the seats are even, and the deal
decides all. No bot that keeps to its own card wins over half its games against one that never
folds."""

import numpy as np

from timesim import kit


class Kuhn(kit.Game):
    name, title = "kuhn", "Kuhn poker"
    player_range = range(2, 3)
    score_unit = "chips"
    pile = kit.part("Pile", "face", start=1, limits=(0, 1), seen_by="nobody")
    hand = kit.part("Hand", "face", "player", limits=(0, 1), seen_by="owner")
    stake = kit.part("Stake", "player", start=1, limits=(1, 2))
    folded = kit.part("Folded", "player", limits=(0, 1))

    def axes(self):
        return {"face": ["jack", "queen", "king"]}

    def begin(self):
        self.deal_cards(self.pile, self.hand, 1)

    def guess(self, hidden):
        self.redeal_cards(self.pile, self.hand, hidden)

    def may_check(self):
        yield "bet", self.stake[0] == self.stake[1], "There is a bet to answer."

    def may_call(self):
        yield "no bet", self.stake[0] != self.stake[1], "There is no bet to answer."

    may_bet, may_fold = may_check, may_call

    @kit.verb("{who} checks.")
    def check(self):
        self.over = self.turn == 1

    @kit.verb("{who} bets.")
    def bet(self):
        self.stake[self.mover] += 1

    @kit.verb("{who} calls.")
    def call(self):
        self.stake[self.mover] += 1
        self.over = True

    @kit.verb("{who} folds.")
    def fold(self):
        self.folded[self.mover] = 1
        self.over = True

    def scoring(self):
        strength = np.where(self.folded, -1, self.hand.argmax(axis=0))
        return {"pot": np.sign(strength - strength[::-1]) * self.stake.min(axis=0) * self.over}
