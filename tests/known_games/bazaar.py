"""Eight rounds. For each turn three dice set the offers of silk, spice and tea, and one is taken.
Truth: a sound game with luck and skill, in which no check should find a fault. The highest offer
is always right, whatever the score, so the seats are exactly even. The goods are alike, so each is
right in a third of the turns and brings a third of the points. Best play makes 39.7 points, and
beats random play, with 28, in 97 or 98 games of 100. Between best players 9 games in 100 are drawn,
and a lead earns nothing further."""

from timesim import kit

GOODS = ["silk", "spice", "tea"]


class Bazaar(kit.Game):
    name, title = "bazaar", "The Bazaar"
    player_range = range(2, 3)
    offer = kit.part("On offer", "good", limits=(1, 6))
    bought = kit.part("Bought", "good", "player", limits=(0, 48))

    def axes(self):
        return {"good": GOODS}

    def begin(self):
        for good in range(len(GOODS)):
            self.offer[good] = 1 + self.random(6)

    @kit.verb("{who} takes the {good}.")
    def take(self, good):
        self.bought[good, *self.mover] += self.offer[good, self.games]

    def after_move(self):
        self.begin()
        self.over = self.round > 8

    def scoring(self):
        return dict(zip(GOODS, self.bought, strict=True))
