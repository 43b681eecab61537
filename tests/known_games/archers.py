"""Three archers shoot in turn, and the first hit wins. `aim` hits 1 in 3, and `snap` 1 in 6.
Truth: `aim` is always right, and then the seats win 9, 6 and 4 games in 19 (47.4, 31.6 and 21.1 in
100). Each seat shoots only if the one before has missed, and so has 2/3 of that seat's chance."""

from timesim import kit


class Archers(kit.Game):
    name, title = "archers", "The Archers"
    player_range = range(3, 4)
    hit = kit.part("Hit", "player", limits=(0, 1))

    @kit.verb("{who} shoots at once.")
    def snap(self):
        self.hit[self.mover] = self.random(6) < 1

    @kit.verb("{who} aims and shoots.")
    def aim(self):
        self.hit[self.mover] = self.random(6) < 2

    def after_move(self):
        self.over = self.hit.any(axis=0)

    def scoring(self):
        return {"hit": self.hit}
