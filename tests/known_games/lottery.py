"""Three rounds. Saving pays 2. A ticket pays 30 one time in ten, which is 3 on average.
Truth: points and winning differ. Always buying tickets makes the most points, 9 against 6, but wins
only 27.1 games in 100 against always saving: it needs a prize, and 0.9**3 of its games have none.
Under best play both always save, and the game is drawn."""

from timesim import kit


class Lottery(kit.Game):
    name, title = "lottery", "The Lottery"
    player_range = range(2, 3)
    coins = kit.part("Coins", "player", limits=(0, 90))

    @kit.verb("{who} buys a ticket.")
    def gamble(self):
        self.coins[self.mover] += 30 * (self.random(10) == 0)

    @kit.verb("{who} saves.")
    def save(self):
        self.coins[self.mover] += 2

    def after_move(self):
        self.over = self.round > 3

    def scoring(self):
        return {"coins": self.coins}
