"""What the audit can try with a kit game's cards."""

from functools import cached_property

import numpy as np

from timesim.engine.batch import Ints
from timesim.formats.card_tables import CardTable, word
from timesim.kit.card_sheet import CARD, CardRules, cost_headings, sheets_of
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game
from timesim.kit.takes import Takes, takes_of
from timesim.lab.audit.hints import NONE, UNTRIED, Item, PlainHints, Price
from timesim.language.phrases import sentence


class KitHints(PlainHints):
    engine: KitEngine
    cards_differ = True

    @property
    def _takes(self) -> Takes:
        takes = takes_of(self.engine)
        assert takes
        return takes

    def items(self) -> list[Item]:
        if not takes_of(self.engine):
            return []
        return list(map(Item, self.engine.plan.labels[CARD], self._takes.piles().tolist()))

    def item_name(self, item: Item) -> str:
        plan = self.engine.plan
        title = plan.titles[CARD][plan.labels[CARD].index(item.id)]
        return title if CARD in plan.tables else sentence(title.replace("_", " "))

    def picked(self, state: Game, games: Ints, moves: Ints) -> Ints:
        return self._takes.taken(state, games, moves)[0]

    def takers(self, state: Game, moves: Ints) -> Ints:
        return self._takes.taken(state, state.games, moves)[1]

    def replace(self, state: Game, moves: Ints, items: Ints) -> Ints:
        taking, legal = self._takes.swap(state, moves, items)
        held = self._takes.is_held(moves) & (not self.engine.plan.simultaneous)
        return np.where(legal, taking, np.where(held, NONE, UNTRIED))

    @cached_property
    def prices(self) -> dict[str, Price]:
        """From the sheet's column of costs. Without one, what taking a card was seen to use up."""
        if not takes_of(self.engine):
            return {}
        plan, paid = self.engine.plan, self._takes.paid
        table, known, paths = plan.tables.get(CARD), ~np.isnan(paid), list[str]()
        if table:
            numbers = filter(table.holds_numbers, table.columns)
            alike = [h for h in numbers if (np.array(table.columns[h]) == paid)[known].all()]
            if headings := cost_headings(table) or (alike[:1] if paid[known].any() else []):
                paid = np.sum([table.columns[heading] for heading in headings], axis=0)
                paths = [f"{plan.table_names[CARD]}.{{}}.{word(each)}" for each in headings]
        if len(np.unique(paid[~np.isnan(paid)])) < 2:
            return {}
        return {
            card: Price(round(cost), tuple(path.format(card) for path in paths))
            for card, cost in zip(plan.labels[CARD], paid.tolist(), strict=True)
            if not np.isnan(cost)
        }

    def sheet(self) -> tuple[CardTable, object] | None:
        plan, rules = self.engine.plan, self.engine.rules
        if CARD not in plan.tables:
            return None
        assert isinstance(rules, CardRules)
        name = plan.table_names[CARD]
        return plan.tables[CARD], rules.file(name) or sheets_of(plan.game)[name].source
