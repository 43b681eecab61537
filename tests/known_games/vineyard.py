"""Eight rounds. Work pays 7 at once. A vine pays only at the end: 2 for each round that it grew.
Either way the weather adds a die.
Truth: plant in rounds 1 to 4, for 14, 12, 10 and 8, and then work. That makes 72 and the dice, 100
on average. Always working makes 84, and wins 1 game in 100 against it. The seats are exactly even,
since the best move never depends on the other player."""

from timesim import kit

ROUNDS = 8


class Vineyard(kit.Game):
    name, title = "vineyard", "The Vineyard"
    player_range = range(2, 3)
    coins = kit.part("Coins", "player", limits=(0, 200))
    vines = kit.part("Vines", "player", limits=(0, ROUNDS))
    grapes = kit.part("Grapes", "player", limits=(0, 100))

    @kit.verb("{who} works.")
    def work(self):
        self.coins[self.mover] += 7 + self.weather()

    @kit.verb("{who} plants a vine.")
    def plant(self):
        self.coins[self.mover] += self.weather()
        self.vines[self.mover] += 1

    def weather(self):
        self.grapes[self.mover] += 2 * self.vines[self.mover]
        return 1 + self.random(6)

    def after_move(self):
        self.over = self.round > ROUNDS

    def scoring(self):
        return {"coins": self.coins, "wine": self.grapes * self.over}
