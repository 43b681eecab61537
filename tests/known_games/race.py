"""Pure luck: each rolls a die for 10 rounds, with a red or a blue die that are identical.
Truth: seats are exactly equal, skill is nil, luck is 100%."""

from timesim import kit


class Rules(kit.Rules):
    rounds: int = kit.number(10, 1, 100, "Rounds.")


class Race(kit.Game):
    name, title = "race", "Dice race"
    Rules = Rules
    place = kit.part("Place", "player", limits=(0, 1000))

    def axes(self):
        return {"die": ["red", "blue"]}

    @kit.verb("{who} rolls the {die} die.")
    def roll(self, die):
        self.place[self.mover] += self.random(6) + 1

    def after_move(self):
        self.over = self.round > self.rules.rounds

    def scoring(self):
        return {"steps": self.place}
