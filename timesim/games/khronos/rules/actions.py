"""What each verb does. Every move that arrives here is legal."""

from collections.abc import Callable
from typing import Any

import numpy as np

from timesim.engine.batch import Ints, add_at, where
from timesim.engine.events import Recorder
from timesim.games.khronos.grid.planes import bit, row_of
from timesim.games.khronos.rules import (
    board,
    cards,
    domains,
    moves,
    pawns,
    prices,
    residents,
    ripple,
    rounds,
    scoring,
    settle,
)
from timesim.games.khronos.rules.state import Answer, State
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


def step(state: State, games: Ints, move: Ints, log: Log, answer: Answer = None) -> None:
    """Play one move in each game, and go on to the next decision."""
    state.moved[games] = True
    state.question[games] = NO_QUESTION
    verbs, remarks = moves.verb_of(move), log and Recorder()
    if state.tables.rules.holdem:
        state.exchanged[games] = verbs == Verb.EXCHANGE
    optional = state.tables.rules.holdem or state.tables.house.actions
    for verb, action in (_ALL_MOVES if optional else _MOVES).items():
        if (chosen := where(verbs == verb)).size:
            action(state, games[chosen], move[chosen], log, remarks)
    for verb, reply in _ANSWERS.items():
        if (chosen := where(verbs == verb)).size:
            reply(state, games[chosen], move[chosen], log, answer)
    if (busy := games[state.stage[games] != Stage.IDLE]).size:
        ripple.carry_on(state, busy, log, answer)
    if log and remarks:
        log.events += remarks.events  # what house rules changed is told after the move itself


def _open(state: State, games: Ints, move: Ints, price: Any, remarks: Log) -> None:
    """Count the move and pay for it. From here on, the position is no longer the one before it."""
    house, mover = state.tables.house, state.turn[games]
    if house.notes_moves:
        names = prices.of_mover(state, games).at(prices.parts_of(state, games, move))
        state.bonus[games] = house.note_move(names, remarks)
    if np.any(price):
        add_at(state.coins, (mover, games), -price)
    if house["bonus"]:
        i = where(~prices.places_tile(moves.verb_of(move)))  # a tile's follows its reward
        scoring.pay_bonus(state, games[i], mover[i], state.bonus[games[i]])


def _play_card(state: State, games: Ints, era: int, kind: Ints | int) -> None:
    cards.discard(state, games, kind)
    pawns.use_allowance(state, games, era, 1)


def _exchange(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    mover, given = state.turn[games], moves.cards_of(move)
    cost = prices.coins_for(state, games, Verb.EXCHANGE, move, remarks)
    _open(state, games, move, cost, remarks)
    if log:
        log.add("exchanged", games, player=mover, number=given.sum(axis=0), coins=cost)
    cards.discard_all(state, games, given)
    cards.draw(state, games, mover, given.sum(axis=0), log)


def _swap(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    _open(state, games, move, 0, remarks)
    mover, kind, given = state.turn[games], moves.kind_of(move), moves.given_of(move)
    if log:
        log.add("swapped", games, player=mover, kind=kind, given=given)
    cards.swap(state, games, kind, given)


def _use(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    names = prices.of_mover(state, games)
    amounts = state.tables.house.actions.use(names, moves.cell_of(move), log)
    _open(state, games, move, -amounts["coins"], remarks)
    add_at(state.house_coins, (names.player, games), amounts["coins"])
    cards.draw(state, games, names.player, amounts["cards"], log)


def _travel(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    mover, origin, destination = state.turn[games], moves.era_of(move), moves.cell_of(move)
    cost = prices.coins_for(state, games, Verb.TRAVEL, move, remarks)
    _open(state, games, move, cost, remarks)
    pawns.travel(state, games, origin, destination)
    if log:
        log.add("travelled", games, player=mover, origin=origin, era=destination, coins=cost)


def _order_tile(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    """Pay the tile's own cards. The surcharge and the rest follow in `ripple.carry_on`."""
    tile = prices.new_tile(state.tables, move)
    old_anchor, old_size = prices.replaced(state, games, move)
    cost = prices.cards(prices.of_mover(state, games), tile, old_size, remarks)
    surcharge = prices.surcharge(state.tables, tile.size, moves.cell_of(move))
    _open(state, games, move, 0, remarks)
    state.old_anchor[games], state.old_size[games] = old_anchor, old_size
    cards.discard(state, games, tile.kind, cost)
    pawns.use_allowance(state, games, tile.era, cost + surcharge)
    ripple.begin(state, games, move)
    state.owed[games] = surcharge
    state.stage[games] = Stage.PAYING


def _demolish(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    cost = np.broadcast_to(prices.coins_for(state, games, Verb.DEMOLISH, move, remarks), len(games))
    _open(state, games, move, cost, remarks)
    ripple.begin(state, games, move)
    for era in BUILDING_ERAS:
        if not (i := where(moves.era_of(move) == era)).size:
            continue
        here, cell = games[i], moves.cell_of(move[i])
        kind, size = board.tile_at(state, era, here, cell)
        if log:
            owner = board.owner_at(state, era, here, cell)
            tile = {"kind": kind, "size": size, "cell": cell, "owner": owner}
            log.add("demolished", here, era=era, player=state.turn[here], coins=cost[i], **tile)
        _play_card(state, here, era, kind)
        domains.survey(state, era, here, board.remove_at(state, era, here, cell))
        settle.begin(state, era, here)


def _populate(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    _open(state, games, move, 0, remarks)
    mover, anchor = state.turn[games], moves.cell_of(move)
    _play_card(state, games, REASON, CIVIL)
    board.add_cubes(state, games, anchor, board.one_cube(state, mover))
    if log:
        kind, size = board.tile_at(state, REASON, games, anchor)
        log.add("populated", games, era=REASON, player=mover, kind=kind, size=size, cell=anchor)


def _restore(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    _open(state, games, move, 0, remarks)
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


def _end(state: State, games: Ints, move: Ints, log: Log, remarks: Log) -> None:
    given = rounds.discards(state, cards.hand(state, games), move)
    if log:
        log.add("ended", games, player=state.turn[games], number=given.sum(axis=0))
    _open(state, games, move, 0, log)
    rounds.end_turn(state, games, given, log)


def _pay(state: State, games: Ints, move: Ints, log: Log, answer: Answer) -> None:
    ripple.pay(state, games, moves.cell_of(move), log)


def _shrink(state: State, games: Ints, move: Ints, log: Log, answer: Answer) -> None:
    for era in BUILDING_ERAS:
        i = where(state.stage[games] == SETTLING[era])
        settle.shrink(state, era, games[i], moves.cell_of(move[i]), log, answer)


def _place(state: State, games: Ints, move: Ints, log: Log, answer: Answer) -> None:
    for era in BUILDING_ERAS:
        i = where(state.stage[games] == SETTLING[era])
        settle.place(state, era, games[i], moves.cell_of(move[i]), log)


def _evict(state: State, games: Ints, move: Ints, log: Log, answer: Answer) -> None:
    residents.evict(state, games, moves.cell_of(move), log)


_MOVES: dict[Verb, Callable[[State, Ints, Ints, Log, Log], None]] = {
    Verb.EXCHANGE: _exchange,
    Verb.TRAVEL: _travel,
    Verb.BUILD: _order_tile,
    Verb.UPGRADE: _order_tile,
    Verb.DEMOLISH: _demolish,
    Verb.POPULATE: _populate,
    Verb.RESTORE: _restore,
    Verb.END: _end,
}
_ALL_MOVES = _MOVES | {Verb.SWAP: _swap, Verb.USE: _use}
_ANSWERS: dict[Verb, Callable[[State, Ints, Ints, Log, Answer], None]] = {
    Verb.PAY: _pay,
    Verb.SHRINK: _shrink,
    Verb.PLACE: _place,
    Verb.EVICT: _evict,
}
