"""A deck-builder from market_cards.csv.
Truth: Golden Goose is far too strong, and White Elephant is useless."""

import csv
from pathlib import Path

import numpy as np

from timesim import kit

ROWS = list(csv.DictReader(Path(__file__).with_name("market_cards.csv").read_text().splitlines()))
NAMES = [r["name"].lower().replace(" ", "_") for r in ROWS]
COL = {k: np.array([int(r[k]) for r in ROWS]) for k in ROWS[0] if k != "name"}


class Rules(kit.Rules):
    rounds: int = kit.number(10, 1, 30, "Rounds.")
    hand_size: int = kit.number(5, 1, 10, "Cards drawn.")
    price: kit.Setting = kit.formula("usual", 0, 99, "What a card costs.")


class Market(kit.Game):
    name, title = "market", "Market Town"
    Rules = Rules
    supply = kit.part("Supply", "card", seen_by="nobody")
    row = kit.part("Market", "card")
    deck = kit.part("Deck", "card", "player", seen_by="nobody")
    hand = kit.part("Hand", "card", "player", seen_by="owner")
    played = kit.part("In play", "card", "player")
    discard = kit.part("Discard", "card", "player")
    coins = kit.part("Coins", "player")
    fame = kit.part("Fame", "player")
    wounds = kit.part("Wounds", "player")

    def axes(self):
        return {"card": NAMES}

    def refill(self, where=True):
        card = self.take_random(self.supply, where)
        self.row[card, self.games] += card >= 0

    def draw(self, seat, number):
        """seat and number are [game]. Reshuffles the discard when the deck is empty."""
        mine = (slice(None), seat, self.games)
        for i in range(int(np.max(number, initial=0))):
            need = number > i
            shuffle = need & (self.deck[mine].sum(0) == 0)
            self.deck[mine] += self.discard[mine] * shuffle
            self.discard[mine] *= ~shuffle
            pile = self.deck[mine]  # a copy! it must be written back, or the card stays in the deck
            card = self.take_random(pile, need)
            self.deck[mine] = pile
            self.hand[card, seat, self.games] += card >= 0

    def begin(self):
        self.supply = COL["copies"][:, None]
        self.deck = COL["start"][:, None, None]
        for _ in range(5):
            self.refill()
        for seat in range(self.players):
            self.draw(self.games * 0 + seat, self.games * 0 + self.rules.hand_size)

    def guess(self, hidden):
        for seat in range(self.players):
            only = hidden & (np.arange(self.players) == seat)[:, None]
            self.redeal_cards(self.deck[:, seat], self.hand, only)

    def may_play(self, card):
        yield "hand", self.hand[card, *self.mover] > 0, "{who} has no {card}."

    @kit.verb("{who} plays {card}.")
    def play(self, card):
        self.hand[card, *self.mover] -= 1
        self.played[card, *self.mover] += 1
        self.coins[self.mover] += COL["coins"][card]
        self.fame[self.mover] += COL["points"][card]
        self.wounds[(self.turn + 1) % self.players, self.games] += COL["attack"][card]
        self.draw(self.turn, COL["draw"][card])
        self.move_again()

    def may_buy(self, card):
        yield "absent", self.row[card, self.games] > 0, "No {card} is on sale."
        yield (
            "coins",
            self.coins[self.mover] >= self.rule("price", usual=COL["cost"][card]),
            "Too dear.",
        )

    @kit.verb("{who} buys {card}.")
    def buy(self, card):
        self.coins[self.mover] -= self.rule("price", usual=COL["cost"][card])
        self.row[card, self.games] -= 1
        self.discard[card, *self.mover] += 1
        self.refill()
        self.move_again()

    @kit.verb("{who} ends the turn.")
    def end(self):
        mine = (slice(None), *self.mover)
        self.discard[mine] += self.hand[mine] + self.played[mine]
        self.hand[mine] = 0
        self.played[mine] = 0
        self.coins[self.mover] = 0
        self.draw(self.turn, self.games * 0 + self.rules.hand_size)

    def after_move(self):
        self.over = self.round > self.rules.rounds

    def scoring(self):
        return {"fame": self.fame, "wounds": -(self.wounds // 2)}
