"""Small games that use what the example does not: secrets, grids, words and numbered choices."""

import numpy as np

from timesim import kit


class Quilt(kit.Game):
    """Sew patches from a secret hand onto a shared quilt, or bid for the thimble."""

    name, title = "quilt", "Quilt"
    score_unit = "stitches"

    class Rules(kit.Rules):
        side: int = kit.number(3, 1, 6, "Squares along the quilt.")
        open_end: bool = kit.switch(False, "The game goes on when the quilt is full.")
        worth: kit.Setting = kit.formula(2, 0, 50, "Stitches for a patch.")

    pile = kit.part("Pile", "cloth", start=6, limits=(0, 6), seen_by="nobody")
    hand = kit.part("Hand", "cloth", "player", limits=(0, 6), seen_by="owner")
    sewn = kit.part("Patches", "row", "column", words="cloth")
    thimble = kit.part("Thimble", words="player")
    patches = kit.part("Patches sewn", "player", limits=(0, 36))
    paid = kit.part("Bids", "player")

    def axes(self):
        side = self.rules.side
        return {
            "cloth": ["silk", "wool", "raw linen"],
            "row": list("ABCDEF"[:side]),
            "column": range(1, side + 1),
            "amount": [1, 3],
        }

    def begin(self):
        self.deal_cards(self.pile, self.hand, 2)

    def guess(self, hidden):
        self.redeal_cards(self.pile, self.hand, hidden)

    def may_sew(self, row, column):
        yield "taken", self.sewn[row, column, self.games] < 0, "{row}{column} has a patch."
        yield "cloth", self.hand[:, *self.mover].any(axis=0), "{who} holds no cloth."

    @kit.verb("{who} sews at {row}{column}.")
    def sew(self, row, column):
        cloth = self.hand[:, *self.mover].argmax(axis=0)
        self.hand[cloth, *self.mover] -= 1
        self.sewn[row, column, self.games] = cloth
        self.patches[self.mover] += 1
        self.tell("It is of {it:cloth}.", it=cloth)
        self.move_again(where=self.thimble == self.turn)
        self.thimble = np.where(self.thimble == self.turn, -1, self.thimble)
        self.deal_cards(self.pile, self.hand, 2 - self.hand.sum(axis=0))

    @kit.verb("{who} bids {bid}.", bid="amount")
    def offer(self, bid):
        self.paid[self.mover] += 1 + 2 * bid
        self.thimble = np.where(self.random(3) <= 2 * bid, self.turn, self.thimble)

    @kit.verb("{who} passes.")
    def pass_(self):
        pass

    def after_move(self):
        full = (self.sewn >= 0).all(axis=(0, 1)) & (not self.rules.open_end)
        self.over = full | (self.round > 8)

    def scoring(self):
        worth = np.array([self.rule("worth", player=p) for p in range(self.players)])
        return {"patches": self.patches * worth, "bids": -self.paid}


class Race(kit.Game):
    name, title = "race", "The Race"
    place = kit.part("Square", "player")

    @kit.verb("{who} runs.")
    def run(self):
        self.place[self.mover] += self.random(6)

    def after_move(self):
        self.over = self.round > 4

    def scoring(self):
        return {"squares": self.place}
