"""What a move costs and earns. The rules, the bots and every sentence ask here."""

from typing import Any, NamedTuple

import numpy as np

from timesim.engine.batch import Ints, where
from timesim.engine.events import Recorder
from timesim.engine.formulas.clauses import Rule
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import column_of, row_of
from timesim.games.khronos.rules import board, moves
from timesim.games.khronos.rules.names import NO_ERA, NO_KIND, NO_SIZE, MoveParts, Names
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.rules.tables import Tables
from timesim.games.khronos.terms import BUILDING_ERAS, ERAS, ON_A_BUILDING, SMALL, Verb

#: The parameter that prices each verb in coins.
COIN_PRICES = {
    Verb.EXCHANGE: "exchange_cost",
    Verb.TRAVEL: "travel_cost",
    Verb.DEMOLISH: "demolish_cost",
}
_ON_A_BUILDING = np.isin(list(Verb), ON_A_BUILDING)  # [verb]
_NOWHERE = np.isin(list(Verb), (Verb.EXCHANGE, Verb.END, Verb.SWAP, Verb.USE))  # [verb]


def of_mover(state: State, games: Ints) -> Names:
    return Names(state, games, state.turn[games])


def coin_rule(tables: Tables, verb: Verb) -> Rule:
    return tables.house[COIN_PRICES[verb]]


def coins(names: Names, parts: MoveParts, log: Recorder | None = None) -> Any:
    """The coins that an exchange, a journey or a demolition costs."""
    rule = coin_rule(names.state.tables, parts.verb)
    return rule(names.at(parts), None, log) if rule else rule.number


def usual_cards(tables: Tables, kind: Any, size: Any, old_size: Any) -> Any:
    """A tile's value, less that of the building which it replaces, if it does."""
    return tables.values[kind, size] - tables.values[kind, old_size] * (old_size != NO_SIZE)


def cards(names: Names, parts: MoveParts, old_size: Any, log: Recorder | None = None) -> Any:
    """The cards of its kind that a build or an upgrade costs."""
    tables = names.state.tables
    usual, rule = usual_cards(tables, parts.kind, parts.size, old_size), tables.house["card_cost"]
    return rule(names.at(parts), usual, log) if rule else usual


def surcharge(tables: Tables, size: Any, anchor: Any) -> Any:
    """The cards of any kind that a new tile costs on top."""
    return tables.surcharge[size, row_of(anchor), column_of(anchor)]


def reward(tables: Tables, era: Any, size: Any) -> Any:
    """The coins that a new tile earns."""
    return tables.build_reward[era] * (size > SMALL)


def new_tile(tables: Tables, move: Ints) -> MoveParts:
    """Builds and upgrades, as formulas see them."""
    size, cell = moves.size_of(move), moves.cell_of(move)
    site = tables.sites[size, row_of(cell), column_of(cell)]
    return MoveParts(moves.verb_of(move), moves.era_of(move), moves.kind_of(move), size, site)


def parts_of(state: State, games: Ints, move: Ints) -> MoveParts:
    """Any moves but answers, as formulas see them. A game may repeat."""
    verb, cell = moves.verb_of(move), moves.cell_of(move)
    era = np.where(verb == Verb.TRAVEL, cell, moves.era_of(move))
    era[_NOWHERE[verb]] = NO_ERA
    kind, size, site = (np.full(len(move), part) for part in (NO_KIND, NO_SIZE, 0))
    i = where(places_tile(verb))
    _, _, kind[i], size[i], site[i], _ = new_tile(state.tables, move[i])
    for each in range(len(ERAS)):
        if (i := where(_ON_A_BUILDING[verb] & (era == each))).size:
            kind[i], size[i] = board.tile_at(state, each, games[i], cell[i])
    return MoveParts(verb, era, kind, size, site, cell * (verb == Verb.USE))


def places_tile(verb: Any) -> Any:
    return (verb == Verb.BUILD) | (verb == Verb.UPGRADE)


def replaced(state: State, games: Ints, move: Ints) -> tuple[Ints, Ints]:
    """The anchor and the size of the building that each upgrade replaces. Else 0 and NO_SIZE."""
    anchor, size = np.zeros(len(move), np.intp), np.full(len(move), NO_SIZE)
    upgrades = moves.verb_of(move) == Verb.UPGRADE
    for era in BUILDING_ERAS:
        if (i := where(upgrades & (moves.era_of(move) == era))).size:
            footprint = board.square(state, moves.cell_of(move[i]), moves.size_of(move[i]))
            anchor[i] = planes.first(footprint & board.occupied(state, era, games[i]))
            size[i] = board.tile_at(state, era, games[i], anchor[i])[1]
    return anchor, size


class Quote(NamedTuple):
    """[move] what each would cost and earn, income aside."""

    cards: Ints  # of its kind
    surcharge: Ints  # of any kind
    coins: Ints
    reward: Ints
    bonus: Ints


def quote(state: State, games: Ints, move: Ints, log: Recorder | None = None) -> Quote:
    """For moves that are no answers, and have what they act on. A game may repeat.

    The log is told what house rules make of the prices.
    """
    tables, verb = state.tables, moves.verb_of(move)
    told = Quote(*np.zeros((len(Quote._fields), len(move)), np.int64))
    told.cards[_ON_A_BUILDING[verb]] = 1
    if (i := where(places_tile(verb))).size:
        parts, old_size = new_tile(tables, move[i]), replaced(state, games[i], move[i])[1]
        told.cards[i] = cards(of_mover(state, games[i]), parts, old_size, log)
        told.surcharge[i] = surcharge(tables, parts.size, moves.cell_of(move[i]))
        told.reward[i] = reward(tables, parts.era, parts.size)
    for priced in COIN_PRICES:
        if (i := where(verb == priced)).size:
            told.coins[i] = coins_for(state, games[i], priced, move[i], log)
    if tables.house["bonus"]:
        told.bonus[:] = bonus(of_mover(state, games), parts_of(state, games, move))
    return told


def coins_for(
    state: State, games: Ints, verb: Verb, move: Ints, log: Recorder | None = None
) -> Any:
    """`coins`, for moves of one verb."""
    if not (rule := coin_rule(state.tables, verb)):
        return rule.number
    return coins(of_mover(state, games), parts_of(state, games, move)._replace(verb=verb), log)


def bonus(names: Names, parts: MoveParts) -> Any:
    """The coins that house rules would add for a move."""
    return names.state.tables.house["bonus"](names.at(parts))
