"""Ten rounds. On a turn, one of two thrown dice is taken. After each round the leader gains 6.
Truth: a runaway leader. Whoever is ahead after any round wins every time, since a round can take
back 5 at most. Under best play 78 games in 100 are decided in the first round. The higher die is
always right, so the seats are exactly even."""

from timesim import kit


class Snowball(kit.Game):
    name, title = "snowball", "The Snowball"
    player_range = range(2, 3)
    thrown = kit.part("Thrown", "die", limits=(1, 6))
    size = kit.part("Size", "player", limits=(0, 120))

    def axes(self):
        return {"die": ["left", "right"]}

    def begin(self):
        for die in range(2):
            self.thrown[die] = 1 + self.random(6)

    @kit.verb("{who} takes the {die} die.")
    def take(self, die):
        self.size[self.mover] += self.thrown[die, self.games]

    def after_move(self):
        self.begin()
        self.size += 6 * (self.size > self.size[::-1]) * (self.turn == 0)
        self.over = self.round > 10

    def scoring(self):
        return {"snow": self.size}
