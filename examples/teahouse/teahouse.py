"""The Teahouse, a draft: all keep a card at once and pass the rest on, for three sittings."""

import numpy as np

from timesim import kit


class Rules(kit.Rules):
    sittings: int = kit.number(3, 1, 3, "Hands that are dealt and drafted.")
    hand_size: int = kit.number(6, 2, 6, "Cards in each hand.")
    prize: int = kit.number(6, 0, 20, "Points for the most aroma in a sitting. A tie shares them.")
    pairing: int = kit.number(3, 0, 20, "Points for each pair of a tea and a cake.")


class Teahouse(kit.Game):
    name, title = "teahouse", "The Teahouse"
    player_range = range(2, 6)
    Rules = Rules
    simultaneous = True

    cards = kit.cards("teahouse.csv")
    deck = kit.pile("Deck", start="copies", seen_by="nobody")
    cleared = kit.pile("Cleared away", ordered=True)
    hand = kit.pile("Hand", "player", seen_by="owner")
    tray = kit.pile("Tray", "player")
    earned = kit.part("Earlier sittings", "player")

    def begin(self):
        self.hand.draw(self.deck, self.rules.hand_size)

    @kit.verb("{who} keeps {card}.", card="hand")
    def keep(self, card):
        """Put this card on your tray. The rest of your hand goes to the next player."""
        self.hand.mine.move(card, self.tray)

    def served(self):
        """[player, game] what the trays are worth, without the prize."""
        teas, cakes = (self.tray.count(self.cards.type == kind) for kind in ("tea", "cake"))
        return self.tray.total(self.cards.points) + self.rules.pairing * np.minimum(teas, cakes)

    def after_move(self):
        self.hand.pass_on()
        done = self.hand.count().sum(axis=0) == 0
        aroma = self.tray.total(self.cards.aroma)
        best = aroma == aroma.max(axis=0)
        self.earned += done * (self.served() + best * (self.rules.prize // best.sum(axis=0)))
        self.tell("The sitting is over, and the trays are cleared.", where=done)
        self.tray.move_all(self.cleared, where=done)
        self.over = self.round > self.rules.sittings * self.rules.hand_size
        self.hand.draw(self.deck, self.rules.hand_size, where=done & ~self.over)

    def scoring(self):
        return {"sittings": self.earned + self.served()}
