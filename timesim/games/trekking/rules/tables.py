"""The rules' parameters as arrays, worked out once."""

import numpy as np

from timesim.engine.batch import Array, Ints, Mask
from timesim.engine.formulas.house import RESERVED, House
from timesim.games.trekking.decks import content
from timesim.games.trekking.decks.content import Card, Itinerary, Space
from timesim.games.trekking.rules.names import EFFECTS, Names, of_the_rules
from timesim.games.trekking.rules.parameters import Rules
from timesim.games.trekking.terms import ANCESTOR, ANY_YEAR, COLUMNS, REWARDS


class Tables:
    """What all games of a batch have in common.

    Cards are numbered day by day. The ancestor follows them, and last comes a blank that costs
    no hours, which is what the index GAP finds.
    """

    def __init__(self, rules: Rules, players: int, taken: int = 0) -> None:
        """`taken`: the cards that lie in treks at the start."""
        self.rules = rules
        self.players = players
        self.slots = len(rules.slot_rewards)
        self.from_deck, self.from_ancestors = self.slots, self.slots + 1  # sources

        deck = content.read_cards(rules.cards)
        played = [card for card in deck if card.day <= rules.days]
        self.ancestor = len(played)
        gift = tuple(rules.ancestor_reward.split())
        self.cards = [
            *sorted(played, key=lambda card: card.day),
            Card(ANCESTOR, 0, ANY_YEAR, "An ancestor", rules.ancestor_hours, gift),
            Card("", 0, ANY_YEAR, "", 0, ()),
        ]
        days = [card.day for card in self.cards[: self.ancestor]]
        self.day_end = np.searchsorted(days, np.arange(rules.days + 1), "right")  # [day] in `deck`
        self.year = np.array([card.year for card in self.cards])  # [card]
        self.printed_year = np.where(self.year == ANY_YEAR, 0, self.year)  # [card]
        self.hours = np.array([card.hours for card in self.cards], np.int16)  # [card]
        self.rewards = _counted([card.rewards for card in self.cards])  # [reward, card]
        extras = (*rules.slot_rewards, rules.deck_reward, "")
        self.source_rewards = _counted([tuple(e.split()) for e in extras])  # [reward, source]

        unplayed = [card for card in deck if card.day > rules.days]
        taken_names = {*RESERVED, *rules.all_constants(), *rules.counters}
        names = of_the_rules(self.cards, unplayed, rules.all_actions(), taken_names)
        self.house = House(rules, players, Names, names, EFFECTS, ("take", "plan", "wild"))
        self.ancestors = int(self.house.start_values("ancestors")[0])
        self.most_takes = min(
            self.ancestor + self.ancestors, taken + players * rules.days * rules.day_hours
        )
        beyond = np.arange(1, self.most_takes + 2) * rules.trek_extra + rules.trek_points[-1]
        self.trek_points = np.array([0, *rules.trek_points, *beyond])  # [length]

        self.plans = content.read_itineraries(rules.itineraries)
        self._tabulate(self.plans)

    def _tabulate(self, plans: list[Itinerary]) -> None:
        self.depth = 1 + max(len(plan.rows) for plan in plans)
        shape = (len(plans), len(COLUMNS), self.depth)
        self.spaces = np.zeros(shape[1::-1], np.int16)  # [column, plan]
        # By [plan, column, tokens in it], flattened: see `cell`.
        self.paid: Array = np.zeros((2, *shape), np.int32)  # the column's points and crystals
        self.served: Array = np.zeros(shape, np.int32)  # bit r: row r is done with the column
        self.bonus = np.zeros((2, len(plans), self.depth), np.int32)  # [prize, plan, row]
        for p, plan in enumerate(plans):
            self.bonus[:, p, : len(plan.rows)] = np.transpose([worth(row[-1]) for row in plan.rows])
            for column in range(len(COLUMNS)):
                for r, row in enumerate(plan.rows):
                    self.spaces[column, p] += row[column] != ""
                    tokens = self.spaces[column, p] if row[column] != "" else 0
                    self.paid[:, p, column, tokens:] += np.array(worth(row[column]))[:, None]
                    self.served[p, column, tokens:] |= 1 << r
        self.paid, self.served = self.paid.reshape(2, -1), self.served.ravel()

    def in_order(self, card: Ints, trek_year: Ints) -> Mask:
        """Whether, as printed, a card goes on a trek whose last history card has that year."""
        year = self.year[card]
        later = year >= trek_year if self.rules.equal_years_continue else year > trek_year
        goes_on: Mask = later | (card == self.ancestor)
        return goes_on

    def cell(self, plan: Ints, tokens: Ints) -> Ints:
        """[column, game] the index into `paid` and `served` for [column, game] tokens."""
        columns = np.arange(len(COLUMNS))[:, None] * self.depth
        return plan.astype(np.intp, copy=False) * (len(COLUMNS) * self.depth) + (columns + tokens)


def _counted(lists: list[tuple[str, ...]]) -> Array:
    return np.array([[names.count(reward) for names in lists] for reward in REWARDS], np.int16)


def worth(space: Space) -> tuple[int, int]:
    """Points and crystals."""
    return (space if isinstance(space, int) else 0), int(space == "crystal")
