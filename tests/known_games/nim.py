"""Subtraction game: take 1-3, whoever takes the last stone wins.
Truth: the first player wins with right play unless stones % 4 == 0; no luck; no draw."""

from timesim import kit


class Rules(kit.Rules):
    stones: int = kit.number(21, 1, 100, "Stones at the start.")


class Nim(kit.Game):
    name, title = "nim", "Take 1 to 3"
    player_range = range(2, 3)
    Rules = Rules
    heap = kit.part("Heap", limits=(0, 100))
    won = kit.part("Took the last", "player", limits=(0, 1))

    def axes(self):
        return {"count": [1, 2, 3]}

    def begin(self):
        self.heap = self.rules.stones

    def may_take(self, count):
        yield "few", self.heap >= count + 1, "Too few stones."

    @kit.verb("{who} takes {count}.")
    def take(self, count):
        self.heap -= count + 1
        self.won[self.mover] = self.heap == 0

    def after_move(self):
        self.over = self.heap == 0

    def scoring(self):
        return {"last stone": self.won}
