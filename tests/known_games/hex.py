"""Hex on 5 by 5 cells. The first player joins top and bottom, and the second left and right.
Truth: with best play the first player always wins; no luck; no draw. A full board has exactly one
winner, and a stone more never hurts, so the first player could steal any winning plan of the
second. With some 10**11 positions it is too large to solve here."""

import numpy as np

from timesim import kit


class Rules(kit.Rules):
    side: int = kit.number(5, 2, 9, "Cells along a side.")


def joins_top_and_bottom(stones):
    """[game] from [row, column, game]."""
    reached = np.zeros_like(stones)
    reached[0] = stones[0]
    while True:
        near = reached.copy()
        near[1:] |= reached[:-1]
        near[:-1] |= reached[1:]
        near[:, 1:] |= reached[:, :-1]
        near[:, :-1] |= reached[:, 1:]
        near[1:, :-1] |= reached[:-1, 1:]
        near[:-1, 1:] |= reached[1:, :-1]
        if np.array_equal(near & stones, reached):
            return reached[-1].any(axis=0)
        reached = near & stones


class Hex(kit.Game):
    name, title = "hex", "Hex"
    player_range = range(2, 3)
    Rules = Rules
    cell = kit.part("Board", "row", "column", words="player")
    won = kit.part("Joined", "player", limits=(0, 1))

    def axes(self):
        side = self.rules.side
        return {"row": list("ABCDEFGHI"[:side]), "column": range(1, side + 1)}

    def may_place(self, row, column):
        yield "taken", self.cell[row, column, self.games] < 0, "That cell is taken."

    @kit.verb("{who} takes {row}{column}.")
    def place(self, row, column):
        self.cell[row, column, self.games] = self.turn
        mine = self.cell == self.turn
        upright = np.where(self.turn == 0, mine, mine.swapaxes(0, 1))
        self.won[self.mover] = joins_top_and_bottom(upright)

    def after_move(self):
        self.over = self.won.any(axis=0)

    def scoring(self):
        return {"bridge": self.won}
