"""How far a search looks in Khronos, and how it judges where it ends up."""

import numpy as np

from timesim.engine.batch import Array, Ints, where
from timesim.games.khronos.bots import control
from timesim.games.khronos.bots.control import Incomes, Paydays
from timesim.games.khronos.bots.weights import Weights
from timesim.games.khronos.rules import rounds
from timesim.games.khronos.rules.state import State
from timesim.games.khronos.terms import ERAS

#: How often the guide rates a position, and the most of its moves that are tried.
LOOKS, WIDTH = 3, 12


def period(state: State) -> Ints:
    """[game] a number for the turn."""
    number: Ints = state.round * state.tables.players + rounds.place(
        state, state.turn, np.arange(len(state))
    )
    return number


def horizon(state: State) -> Ints:
    """[game] the period at which a simulation from here stops: after the next player's reply."""
    return period(state) + 2


def outlook(state: State, weights: Weights) -> Array:
    """[player, game] coins, and the income to expect from the domains as they stand."""
    coins = state.coins * 1.0
    games = where(~state.over)
    for seat in range(state.tables.players if games.size else 0):
        player = np.full(len(games), seat)
        paydays = Paydays.of(state, games, player)
        by_era = []
        known = control.survey(state, games, player)
        worth = Incomes.of(state, games, player, known)
        for era, each in enumerate(known):
            own, _ = control.stakes(era, each.standing, paydays.only(each.rows), weights)
            by_era.append(getattr(weights, ERAS[era]) * each.total(own) * worth.held[era])
        coins[seat, games] += weights.income * control.collected(np.array(by_era), weights)
    if state.tables.house["final_bonus"]:
        coins[:, games] += state.tables.house.for_all("final_bonus", state, games)
    return coins
