"""What each verb does. Every move that arrives here is legal."""

from collections.abc import Callable

import numpy as np

from timesim.engine.batch import Ints, at, where
from timesim.engine.events import Recorder
from timesim.games.khronos.grid import planes
from timesim.games.khronos.grid.planes import bit, column_of, row_of
from timesim.games.khronos.rules import (
    board,
    cards,
    domains,
    moves,
    pawns,
    residents,
    ripple,
    scoring,
    settle,
)
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import (
    BUILDING_ERAS,
    CIVIL,
    NO_QUESTION,
    REASON,
    SETTLING,
    Stage,
    Verb,
)

Log = Recorder | None


def step(state: State, games: Ints, move: Ints, log: Log) -> None:
    """Play one move in each game, and go on to the next decision."""
    state.moved[games] = True
    state.question[games] = NO_QUESTION
    verbs = moves.verb_of(move)
    for verb, action in _ACTIONS.items():
        if (chosen := where(verbs == verb)).size:
            action(state, games[chosen], move[chosen], log)
    if (busy := games[state.stage[games] != Stage.IDLE]).size:
        ripple.carry_on(state, busy, log)


def _play_card(state: State, games: Ints, era: int, kind: Ints | int) -> None:
    cards.discard(state, games, kind)
    pawns.use_allowance(state, games, era, 1)


def _exchange(state: State, games: Ints, move: Ints, log: Log) -> None:
    mover, given = state.turn[games], moves.cards_of(move)
    cost = state.tables.rules.exchange_cost
    if log:
        log.add("exchanged", games, player=mover, number=given.sum(axis=0), coins=cost)
    state.coins[mover, games] -= cost
    cards.discard_all(state, games, given)
    cards.draw(state, games, mover, given.sum(axis=0), log)


def _travel(state: State, games: Ints, move: Ints, log: Log) -> None:
    mover, origin, destination = state.turn[games], moves.era_of(move), moves.cell_of(move)
    cost = state.tables.rules.travel_cost
    state.coins[mover, games] -= cost
    pawns.travel(state, games, origin, destination)
    if log:
        log.add("travelled", games, player=mover, origin=origin, era=destination, coins=cost)


def _build(state: State, games: Ints, move: Ints, log: Log) -> None:
    state.old_size[games] = -1
    _order_tile(state, games, move, 0)


def _upgrade(state: State, games: Ints, move: Ints, log: Log) -> None:
    for era in BUILDING_ERAS:
        if not (i := where(moves.era_of(move) == era)).size:
            continue
        footprint = board.square(state, moves.cell_of(move[i]), moves.size_of(move[i]))
        anchor = planes.first(footprint & board.occupied(state, era, games[i]))
        state.old_anchor[games[i]] = anchor
        state.old_size[games[i]] = board.tile_at(state, era, games[i], anchor)[1]
    _order_tile(state, games, move, state.tables.values[moves.kind_of(move), state.old_size[games]])


def _order_tile(state: State, games: Ints, move: Ints, credit: Ints | int) -> None:
    """Pay the tile's own cards. The surcharge and the rest follow in `ripple.carry_on`."""
    kind, size, anchor = moves.kind_of(move), moves.size_of(move), moves.cell_of(move)
    cost = state.tables.values[kind, size] - credit
    surcharge = state.tables.surcharge[size, row_of(anchor), column_of(anchor)]
    cards.discard(state, games, kind, cost)
    pawns.use_allowance(state, games, moves.era_of(move), cost + surcharge)
    ripple.begin(state, games, move)
    state.owed[games] = surcharge
    state.stage[games] = Stage.PAYING


def _demolish(state: State, games: Ints, move: Ints, log: Log) -> None:
    cost = state.tables.rules.demolish_cost
    state.coins[state.turn[games], games] -= cost
    ripple.begin(state, games, move)
    for era in BUILDING_ERAS:
        if not (i := where(moves.era_of(move) == era)).size:
            continue
        here, cell = games[i], moves.cell_of(move[i])
        kind, size = board.tile_at(state, era, here, cell)
        if log:
            owner = board.owner_at(state, era, here, cell)
            tile = {"kind": kind, "size": size, "cell": cell, "owner": owner}
            log.add("demolished", here, era=era, player=state.turn[here], coins=cost, **tile)
        _play_card(state, here, era, kind)
        domains.survey(state, era, here, board.remove_at(state, era, here, cell))
        settle.begin(state, era, here)


def _populate(state: State, games: Ints, move: Ints, log: Log) -> None:
    mover, anchor = state.turn[games], moves.cell_of(move)
    _play_card(state, games, REASON, CIVIL)
    board.add_cubes(state, games, anchor, board.one_cube(state, mover))
    if log:
        kind, size = board.tile_at(state, REASON, games, anchor)
        log.add("populated", games, era=REASON, player=mover, kind=kind, size=size, cell=anchor)


def _restore(state: State, games: Ints, move: Ints, log: Log) -> None:
    mover, anchor = state.turn[games], moves.cell_of(move)
    kind, size = board.tile_at(state, REASON, games, anchor)
    _play_card(state, games, REASON, kind)
    cubes = board.cubes_at(state, games, anchor)
    missing = state.tables.restore_cubes[size] - cubes.sum(axis=0) - 1
    done = missing == 0
    board.add_cubes(state, games, anchor, np.where(done, -cubes, board.one_cube(state, mover)))
    state.ruins[row_of(anchor[done]), games[done]] &= ~bit(anchor[done])
    if log:
        tile = {"kind": kind, "size": size, "cell": anchor}
        log.add("restored", games, era=REASON, player=mover, missing=missing, **tile)


def _end(state: State, games: Ints, move: Ints, log: Log) -> None:
    tables, rules = state.tables, state.tables.rules
    mover, hand = state.turn[games], cards.hand(state, games)
    last = mover == tables.players - 1
    given = moves.cards_of(move) if rules.keep_cards else hand
    if log:
        log.add("ended", games, player=mover, number=given.sum(axis=0))

    due = tables.pays_income[state.round[games]]
    if rules.income_timing == "own_turn":
        _collect(state, games[due], mover[due], log)
    else:
        for player in range(tables.players):
            _collect(state, games[due & last], np.full((due & last).sum(), player), log)

    cards.discard_all(state, games, given)
    cards.draw(state, games, mover, rules.hand_size - (hand - given).sum(axis=0), log)

    over = last & (state.round[games] == rules.rounds)
    state.over[games] = over
    state.round[games] += last & ~over
    state.turn[games] = np.where(last, 0, mover + 1)
    state.moved[games] = False
    pawns.refresh(state, games)
    if log:
        begun, ended = games[last & ~over], games[over]
        number = state.round[begun]
        log.add("round", begun, round=number, income=tables.pays_income[number])
        log.add_end(ended, at(scoring.winners(state), ended), at(state.coins, ended))


def _collect(state: State, games: Ints, player: Ints, log: Log) -> None:
    if not games.size:
        return
    might, faith, reason = scoring.income(state, games, player)
    state.coins[player, games] += might + faith + reason
    if log:
        log.add("income", games, player=player, might=might, faith=faith, reason=reason)


def _pay(state: State, games: Ints, move: Ints, log: Log) -> None:
    ripple.pay(state, games, moves.cell_of(move), log)


def _shrink(state: State, games: Ints, move: Ints, log: Log) -> None:
    for era in BUILDING_ERAS:
        i = where(state.stage[games] == SETTLING[era])
        settle.shrink(state, era, games[i], moves.cell_of(move[i]), log)


def _place(state: State, games: Ints, move: Ints, log: Log) -> None:
    for era in BUILDING_ERAS:
        i = where(state.stage[games] == SETTLING[era])
        settle.place(state, era, games[i], moves.cell_of(move[i]), log)


def _evict(state: State, games: Ints, move: Ints, log: Log) -> None:
    residents.evict(state, games, moves.cell_of(move), log)


_ACTIONS: dict[Verb, Callable[[State, Ints, Ints, Log], None]] = {
    Verb.EXCHANGE: _exchange,
    Verb.TRAVEL: _travel,
    Verb.BUILD: _build,
    Verb.UPGRADE: _upgrade,
    Verb.DEMOLISH: _demolish,
    Verb.POPULATE: _populate,
    Verb.RESTORE: _restore,
    Verb.END: _end,
    Verb.PAY: _pay,
    Verb.SHRINK: _shrink,
    Verb.PLACE: _place,
    Verb.EVICT: _evict,
}
