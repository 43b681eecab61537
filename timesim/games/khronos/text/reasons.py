"""Why a move is refused, in a sentence that teaches the rule."""

from dataclasses import dataclass

import numpy as np

from timesim.engine.batch import ONLY
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, domains
from timesim.games.khronos.rules.legal import Action, Mover
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import SPAN, Verb, cell_name
from timesim.games.khronos.text import words
from timesim.games.khronos.text.position import Building
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import Listing, Phrase, cards


def who(mover: Mover) -> str:
    return player_name(int(mover.player[0]))


def too_poor(mover: Mover, deed: Phrase, cost: int) -> str:
    about = {"deed": deed, "coins": words.coins(cost), "who": who(mover), "has": mover.coins[0]}
    return say("{deed} costs {coins}, but {who} has {has}.", **about)


def no_pawn(mover: Mover, era: int) -> str:
    return say("{who} has no pawn {era:in}.", who=who(mover), era=words.ERA[era])


@dataclass(frozen=True)
class Reasons:
    """One method for each rule: the sentence for an action that breaks it."""

    mover: Mover
    action: Action
    anchor: int
    below: list[Building]

    @property
    def _state(self) -> State:
        return self.mover.state

    @property
    def _tile(self) -> Phrase:
        return words.TILE[self.action.kind][self.action.size]

    @property
    def _new(self) -> Phrase:
        return words.new_building(self.action.kind, self.action.size, self.anchor)

    @property
    def _deed(self) -> Phrase:
        if self.action.verb == Verb.BUILD:
            return self._new
        old = self.below[0].phrase
        return {
            Verb.UPGRADE: Phrase("Upgrading {building} to {tile:a}", building=old, tile=self._tile),
            Verb.DEMOLISH: Phrase("Demolishing {building}", building=old),
            Verb.POPULATE: Phrase("Populating {building}", building=old),
            Verb.RESTORE: Phrase("Restoring {building}", building=old),
        }[self.action.verb]

    @property
    def _price(self) -> str:
        action, extra = self.action, 0
        price = words.cards_of(action.kind, action.cost(self._state))
        if action.verb in (Verb.BUILD, Verb.UPGRADE):
            extra = int(self._state.tables.surcharge[action.size][divmod(self.anchor, SPAN)])
        if extra:
            price = say("{cards} and {n} more for the terrain", cards=price, n=extra)
        return say("{deed} takes {cards}", deed=self._deed, cards=price)

    def _touched(self) -> tuple[Plane, Plane]:
        """The cells on or beside the footprint, and the domains among them."""
        near = planes.halo(board.square(self._state, np.array([self.anchor]), self.action.size))
        occupied = board.occupied(self._state, self.action.era, ONLY)
        return near, domains.reaching(self._state, near, occupied)[1]

    def bounds(self) -> str:
        about = {"building": self._new, "side": self.action.size + 1}
        return say("{building} would hang over the edge: it is {side}×{side} cells.", **about)

    def pawn(self) -> str:
        return no_pawn(self.mover, self.action.era) + " " + say("Travel there first.")

    def target(self) -> str:
        rule = {
            Verb.DEMOLISH: say("Only a 1×1 building that is not printed can be demolished"),
            Verb.POPULATE: say("Only a civil building can be populated"),
            Verb.RESTORE: say("Only a ruin can be restored"),
        }[self.action.verb]
        if self.below:
            return say("{rule}, and {building} is none.", rule=rule, building=self.below[0].phrase)
        about = {"rule": rule, "cell": cell_name(self.anchor), "era": words.ERA[self.action.era]}
        return say("{rule}, and {cell} is empty {era:in}.", **about)

    def occupied(self) -> str:
        return say(
            "{building} would cover {others}. A new building needs free cells.",
            building=self._new,
            others=Listing(building.phrase for building in self.below),
        )

    def upgrade(self) -> str:
        return say(
            "{building} would stand on {others}. An upgrade covers all of one smaller "
            "{kind:building}, and otherwise only free cells.",
            building=self._new,
            others=Listing([building.phrase for building in self.below] or [Phrase("no building")]),
            kind=words.KIND[self.action.kind],
        )

    def owner(self) -> str:
        about = {"building": self.below[0].phrase, "owner": player_name(self.below[0].cubes[0])}
        return say("{building} belongs to {owner}. Only its owner may upgrade it.", **about)

    def river(self) -> str:
        return say(
            "{building} would stand in the river. Only towns and cities may cover it.",
            building=self._new,
        )

    def dominion(self) -> str:
        near, touched = self._touched()
        cells = [cell_name(cell) for cell in sorted(planes.first(touched & near).tolist())]
        return say(
            "{building} would touch {number} domains ({cells}). "
            "Only civil buildings may join domains.",
            building=self._new,
            number={2: say("two"), 3: say("three"), 4: say("four")}.get(len(cells), len(cells)),
            cells=Listing(cells),
        )

    def hierarchy(self) -> str:
        action = self.action
        equals = self._state.tiles[action.era, action.kind, action.size] & self._touched()[1]
        return say(
            "{building} would equal {rival}. A domain has only one highest {kind:building}.",
            building=self._new,
            rival=words.building(action.kind, action.size, planes.first(equals).item()),
            kind=words.KIND[action.kind],
        )

    def capacity(self) -> str:
        about = {"building": self.below[0].phrase, "cubes": words.cubes(len(self.below[0].cubes))}
        return say("{building} is full: it holds {cubes}.", **about)

    def stock(self) -> str:
        return say("no {tile} is left in stock", tile=self._tile) + "."

    def cubes(self) -> str:
        about = {"deed": self._deed, "who": who(self.mover)}
        return say("{deed} takes a cube, but {who} has none left.", **about)

    def coins(self) -> str:
        return too_poor(self.mover, self._deed, self._state.tables.rules.demolish_cost)

    def cards(self) -> str:
        of_kind = int(self.mover.hand[self.action.kind, 0])
        if of_kind < self.action.cost(self._state):
            held = words.cards_of(self.action.kind, of_kind)
        else:
            held = say("{cards} in all", cards=cards(int(self.mover.held[0])))
        about = {"price": self._price, "who": who(self.mover), "held": held}
        return say("{price}, but {who} holds {held}.", **about)

    def allowance(self) -> str:
        return say(
            "{price}, but {who} may play {left} more {era:in}. "
            "Each pawn plays at most {cards} a turn.",
            price=self._price,
            who=who(self.mover),
            left=self.mover.allowance[self.action.era, 0],
            era=words.ERA[self.action.era],
            cards=cards(self._state.tables.rules.cards_per_pawn),
        )
