"""The end of a turn: income, new cards, and who is next. After the last, the end of the game."""

import numpy as np

from timesim.engine.batch import Ints, at, where
from timesim.engine.events import Recorder
from timesim.games.khronos.rules import cards, moves, pawns, scoring
from timesim.games.khronos.rules.names import Names
from timesim.games.khronos.rules.state import State

Log = Recorder | None


def discards(state: State, hand: Ints, move: Ints) -> Ints:
    """[kind, game] the cards that an `end` gives up."""
    return moves.cards_of(move) if state.tables.rules.keep_cards else hand


def end_turn(state: State, games: Ints, given: Ints, log: Log) -> None:
    """`given` are the [kind, game] discards."""
    tables, mover = state.tables, state.turn[games]
    due = tables.pays_income[state.round[games]]
    on_own_turn = tables.rules.income_timing == "own_turn"
    if on_own_turn:
        _collect(state, games[due], [mover[due]], log)
    cards.discard_all(state, games, given)
    fill_hands(state, games, mover, log)

    following = np.where(mover == tables.players - 1, 0, mover + 1)
    last = following == state.first[games]
    state.turn[games] = following
    state.moved[games] = False
    pawns.refresh(state, games)
    if tables.house.actions:
        state.action_uses[:, games] = 0
    if not on_own_turn:
        paid = games[due & last]
        _collect(state, paid, [np.full(len(paid), seat) for seat in range(tables.players)], log)
    _end_round(state, games[last], log)


def fill_hands(state: State, games: Ints, player: Ints, log: Log) -> None:
    names = Names(state, games, player)
    missing = state.tables.house["hand_size"](names, None, log) - names.own(state.hands).sum(axis=0)
    cards.draw(state, games, player, missing, log)


def first_player(state: State, games: Ints) -> Ints:
    """Who would start a round that began now."""
    if not state.tables.house["first_player"]:
        return np.zeros(len(games), np.intp)
    highest: Ints = state.tables.house.for_all("first_player", state, games).argmax(axis=0)
    return highest


def place(state: State, player: Ints, games: Ints) -> Ints:
    """How many play before the player in this round."""
    before: Ints = (player - state.first[games]) % state.tables.players
    return before


def _collect(state: State, games: Ints, players: list[Ints], log: Log) -> None:
    """All incomes are worked out before any is paid."""
    if not games.size:
        return
    incomes = []
    for player in players:
        incomes.append(coins := scoring.income(state, games, player, None, log))
        if log:
            might, faith, reason = coins
            log.add("income", games, player=player, might=might, faith=faith, reason=reason)
    for player, coins in zip(players, incomes, strict=True):
        scoring.gain(state, games, player, coins.sum(axis=0))


def _end_round(state: State, games: Ints, log: Log) -> None:
    tables, house = state.tables, state.tables.house
    over = state.round[games] == tables.rules.rounds
    if house.endings.ends:
        over[~over] = house.endings.early(state, games[~over], log)
    begun, ended = games[~over], games[over]
    state.round[begun] += 1
    state.first[begun] = state.turn[begun] = first = first_player(state, begun)
    if house["final_bonus"] and ended.size:
        for seat, coins in enumerate(house.for_all("final_bonus", state, ended, log)):
            scoring.pay_bonus(state, ended, np.full(len(ended), seat), coins)
    state.over[ended] = True
    if log:
        number, i = state.round[begun], where(first != 0)
        log.add("round", begun, round=number, income=tables.pays_income[number])
        log.add("starts", begun[i], player=first[i])
        log.add_end(ended, scoring.winners(state, ended, log), at(state.coins, ended))
