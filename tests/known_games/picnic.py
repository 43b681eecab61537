"""Three players take six plates each from a table of three. A taken plate is filled again.
Truth: each seat wins a third of the games, whichever one bot plays them all. The first player is
drawn by lot, and nothing else tells one seat from another."""

from timesim import kit


class Picnic(kit.Game):
    name, title = "picnic", "The Picnic"
    player_range = range(3, 4)
    table = kit.part("Cakes", "plate", limits=(1, 9))
    eaten = kit.part("Eaten", "player", limits=(0, 54))
    left = kit.part("Plates left", start=18, limits=(0, 18))

    def axes(self):
        return {"plate": ["left", "middle", "right"]}

    def begin(self):
        self.turn = self.random(3)
        for plate in range(3):
            self.table[plate] = 1 + self.random(9)

    @kit.verb("{who} takes the {plate} plate.")
    def take(self, plate):
        self.eaten[self.mover] += self.table[plate, self.games]
        self.table[plate, self.games] = 1 + self.random(9)
        self.left -= 1

    def after_move(self):
        self.over = self.left == 0

    def scoring(self):
        return {"cakes": self.eaten}
