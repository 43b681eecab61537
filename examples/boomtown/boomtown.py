"""Boomtown, a deck-builder: play your hand, spend its gold on the street, and gain renown."""

from timesim import kit


class Rules(kit.Rules):
    rounds: int = kit.number(10, 1, 30, "Rounds in a game.")
    hand_size: int = kit.number(5, 1, 10, "Cards drawn for a turn.")


class Boomtown(kit.Game):
    name, title = "boomtown", "Boomtown"
    Rules = Rules

    cards = kit.cards("boomtown.csv")
    supply = kit.pile("Supply", start="copies", seen_by="nobody")
    street = kit.pile("Main street")
    deck = kit.pile("Deck", "player", start="start", seen_by="nobody", reshuffle="discard")
    hand = kit.pile("Hand", "player", seen_by="owner")
    played = kit.pile("In play", "player")
    discard = kit.pile("Discard pile", "player", ordered=True)
    gold = kit.part("Gold", "player")
    renown = kit.part("Renown", "player")

    def begin(self):
        self.street.refill(self.supply, 5)
        self.hand.draw(self.deck, self.rules.hand_size)

    @kit.verb("{who} plays {card}.", card="hand")
    def play(self, card):
        self.hand.mine.move(card, self.played)
        self.gold[self.mover] += self.cards.gold[card]
        self.renown[self.mover] += self.cards.renown[card]
        self.hand.mine.draw(self.deck, self.cards.draw[card])
        self.move_again()

    def may_buy(self, card):
        yield "gold", self.gold[self.mover] >= self.cards.cost[card], "{who} cannot afford {card}."

    @kit.verb("{who} buys {card}.", card="street")
    def buy(self, card):
        self.gold[self.mover] -= self.cards.cost[card]
        self.street.move(card, self.discard.mine)
        self.street.refill(self.supply, 5)
        self.move_again()

    @kit.verb("{who} ends the turn.")
    def end(self):
        self.gold[self.mover] = 0
        self.hand.mine.move_all(self.discard)
        self.played.mine.move_all(self.discard)
        self.hand.mine.draw(self.deck, self.rules.hand_size)

    def after_move(self):
        self.over = self.round > self.rules.rounds

    def scoring(self):
        return {"renown": self.renown}
