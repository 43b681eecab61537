"""Why a move is refused, in a sentence that teaches the rule."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from timesim.engine.batch import ONLY
from timesim.engine.events import Recorder
from timesim.engine.formulas.clauses import HOUSE_RULE
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import Plane
from timesim.games.khronos.rules import board, domains, moves, prices
from timesim.games.khronos.rules.legal import Mover, may_swap
from timesim.games.khronos.rules.prices import Quote
from timesim.games.khronos.terms import Verb, cell_name
from timesim.games.khronos.text import words
from timesim.games.khronos.text.position import Building
from timesim.language import say
from timesim.language.english import player_name
from timesim.language.phrases import Listing, Phrase, cards


class RefusedMove:
    """A refused move in a batch of one. `below` are the buildings on its cells."""

    def __init__(self, mover: Mover, move: int, below: tuple[Building, ...] = ()) -> None:
        self.mover, self.state, self.move, self.below = mover, mover.state, move, below
        self.who = player_name(int(mover.player[0]))
        self.verb, self.era = Verb(moves.verb_of(move)), moves.era_of(move)
        self.anchor, self.size = moves.cell_of(move), moves.size_of(move)
        acts_on = below and not prices.places_tile(self.verb)
        self.kind = below[0].kind if acts_on else moves.kind_of(move)

    @property
    def tile(self) -> Phrase:
        return words.TILE[self.kind][self.size]

    @property
    def new(self) -> Phrase:
        return words.new_building(self.kind, self.size, self.anchor)

    @property
    def action(self) -> Phrase:
        if not self.below:
            others = {Verb.TRAVEL: Phrase("A journey"), Verb.EXCHANGE: Phrase("An exchange")}
            return others.get(self.verb) or self.new
        old = self.below[0].phrase
        return {
            Verb.UPGRADE: Phrase("Upgrading {building} to {tile:a}", building=old, tile=self.tile),
            Verb.DEMOLISH: Phrase("Demolishing {building}", building=old),
            Verb.POPULATE: Phrase("Populating {building}", building=old),
            Verb.RESTORE: Phrase("Restoring {building}", building=old),
        }[self.verb]

    @cached_property
    def _quoted(self) -> tuple[Quote, Recorder]:
        log = Recorder()
        return prices.quote(self.state, ONLY, np.array([self.move]), log), log

    @property
    def quote(self) -> Quote:
        return self._quoted[0]

    def with_house_rules(self, text: str) -> str:
        """The text, and after it what house rules made of the price."""
        told = self.state.tables.house.told(self._quoted[1], words.coins)
        return " ".join([text, *map(str, told)])

    @property
    def price(self) -> str:
        price = words.cards_of(self.kind, int(self.quote.cards[0]))
        if extra := int(self.quote.surcharge[0]):
            price = say("{cards} and {n} more for the terrain", cards=price, n=extra)
        return say("{action} takes {cards}", action=self.action, cards=price)

    def touched(self) -> tuple[Plane, Plane]:
        """The cells on or beside the footprint, and the domains among them."""
        near = planes.halo(board.square(self.state, np.array([self.anchor]), self.size))
        occupied = board.occupied(self.state, self.era, ONLY)
        return near, domains.reaching(self.state, near, occupied)[1]


def _bounds(refused: RefusedMove) -> str:
    about = {"building": refused.new, "side": refused.size + 1}
    return say("{building} would hang over the edge: it is {side}×{side} cells.", **about)


def _pawn(refused: RefusedMove) -> str:
    text = say("{who} has no pawn {era:in}.", who=refused.who, era=words.ERA[refused.era])
    return text if refused.verb == Verb.TRAVEL else f"{text} {say('Travel there first.')}"


def _target(refused: RefusedMove) -> str:
    rule = {
        Verb.DEMOLISH: say("Only a 1×1 building that is not printed can be demolished"),
        Verb.POPULATE: say("Only a civil building can be populated"),
        Verb.RESTORE: say("Only a ruin can be restored"),
    }[refused.verb]
    if refused.below:
        return say("{rule}, and {building} is none.", rule=rule, building=refused.below[0].phrase)
    about = {"rule": rule, "cell": cell_name(refused.anchor), "era": words.ERA[refused.era]}
    return say("{rule}, and {cell} is empty {era:in}.", **about)


def _occupied(refused: RefusedMove) -> str:
    return say(
        "{building} would cover {others}. A new building needs free cells.",
        building=refused.new,
        others=Listing(building.phrase for building in refused.below),
    )


def _upgrade(refused: RefusedMove) -> str:
    return say(
        "{building} would stand on {others}. An upgrade covers all of one smaller "
        "{kind:building}, and otherwise only free cells.",
        building=refused.new,
        others=Listing([building.phrase for building in refused.below] or [Phrase("no building")]),
        kind=words.KIND[refused.kind],
    )


def _owner(refused: RefusedMove) -> str:
    about = {"building": refused.below[0].phrase, "owner": player_name(refused.below[0].cubes[0])}
    return say("{building} belongs to {owner}. Only its owner may upgrade it.", **about)


def _river(refused: RefusedMove) -> str:
    return say(
        "{building} would stand in the river. Only towns and cities may cover it.",
        building=refused.new,
    )


def _dominion(refused: RefusedMove) -> str:
    near, touched = refused.touched()
    cells = [cell_name(cell) for cell in sorted(planes.first(touched & near).tolist())]
    return say(
        "{building} would touch {number} domains ({cells}). Only civil buildings may join domains.",
        building=refused.new,
        number={2: say("two"), 3: say("three"), 4: say("four")}.get(len(cells), len(cells)),
        cells=Listing(cells),
    )


def _hierarchy(refused: RefusedMove) -> str:
    equals = refused.state.tiles[refused.era, refused.kind, refused.size] & refused.touched()[1]
    return say(
        "{building} would equal {rival}. A domain has only one highest {kind:building}.",
        building=refused.new,
        rival=words.building(refused.kind, refused.size, planes.first(equals).item()),
        kind=words.KIND[refused.kind],
    )


def _capacity(refused: RefusedMove) -> str:
    about = {"building": refused.below[0].phrase, "cubes": words.cubes(len(refused.below[0].cubes))}
    return say("{building} is full: it holds {cubes}.", **about)


def _stock(refused: RefusedMove) -> str:
    return say("no {tile} is left in stock", tile=refused.tile) + "."


def _cubes(refused: RefusedMove) -> str:
    about = {"action": refused.action, "who": refused.who}
    return say("{action} takes a cube, but {who} has none left.", **about)


def _travel(refused: RefusedMove) -> str:
    return say(
        "That pawn is {era:in} already. It travels to another era.", era=words.ERA[refused.era]
    )


def _exchange(refused: RefusedMove) -> str:
    return say("Cards are exchanged only as a turn's first move.")


def no_swap(mover: Mover, taken: int, given: tuple[int, ...]) -> str:
    """Why the rule `swap` refuses one."""
    state = mover.state
    if not state.tables.rules.holdem:
        return say("Cards are swapped only in Hold'em, which these rules do not have.")
    if not may_swap(mover)[0]:
        return say("Cards are swapped only as a turn's first move, or directly after an exchange.")
    if given[taken]:
        return say("The cards that are given must be of other kinds than those taken.")
    about = {"cards": words.cards_of(taken, sum(given)), "n": state.open_cards[taken, 0]}
    return say("That takes {cards}, but the open cards have {n} of that kind.", **about)


def _house_rule(refused: RefusedMove) -> str:
    parts = prices.parts_of(refused.state, ONLY, np.array([refused.move]))
    return refused.state.tables.house.refusal(refused.mover.names.at(parts))


def _coins(refused: RefusedMove) -> str:
    about = {
        "action": refused.action,
        "coins": words.coins(int(refused.quote.coins[0])),
        "who": refused.who,
    }
    text = say("{action} costs {coins}, but {who} has {has}.", has=refused.mover.coins[0], **about)
    return refused.with_house_rules(text)


def _cards(refused: RefusedMove) -> str:
    if refused.verb == Verb.EXCHANGE:
        return say("{who} has no cards to exchange.", who=refused.who)
    of_kind = int(refused.mover.hand[refused.kind, 0])
    if of_kind < refused.quote.cards[0]:
        held = words.cards_of(refused.kind, of_kind)
    else:
        held = say("{cards} in all", cards=cards(int(refused.mover.held[0])))
    about = {"price": refused.price, "who": refused.who, "held": held}
    return refused.with_house_rules(say("{price}, but {who} holds {held}.", **about))


def _allowance(refused: RefusedMove) -> str:
    text = say(
        "{price}, but {who} may play {left} more {era:in}. Each pawn plays at most {cards} a turn.",
        price=refused.price,
        who=refused.who,
        left=refused.mover.allowance[refused.era, 0],
        era=words.ERA[refused.era],
        cards=cards(refused.state.tables.rules.cards_per_pawn),
    )
    return refused.with_house_rules(text)


#: By the name of a mask in `legal`, the most basic first. The first that is broken refuses a move.
SENTENCES: dict[str, Callable[[RefusedMove], str]] = {
    "bounds": _bounds,
    "pawn": _pawn,
    "travel": _travel,
    "target": _target,
    "occupied": _occupied,
    "upgrade": _upgrade,
    "owner": _owner,
    "river": _river,
    "dominion": _dominion,
    "hierarchy": _hierarchy,
    "capacity": _capacity,
    "stock": _stock,
    "cubes": _cubes,
    "exchange": _exchange,
    HOUSE_RULE: _house_rule,
    "coins": _coins,
    "cards": _cards,
    "allowance": _allowance,
}
