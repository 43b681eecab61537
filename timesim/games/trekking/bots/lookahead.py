"""How far a search looks in Trekking Through History, and how it judges where it ends up."""

import numpy as np

from timesim.engine.batch import Array, Ints
from timesim.games.trekking.bots import trek_outlook
from timesim.games.trekking.bots.weights import Weights
from timesim.games.trekking.rules import scoring
from timesim.games.trekking.rules.state import State

#: How often the guide rates a position, and the most of its moves that are tried.
LOOKS, WIDTH = 1, 6


def period(state: State) -> Ints:
    """[game]"""
    return state.day


def horizon(state: State) -> Ints:
    """[game] the period at which a simulation from here stops: when the day is over."""
    return period(state) + 1


def outlook(state: State, weights: Weights) -> Array:
    """[player, game] the score, with what treks and crystals promise for the days to come."""
    tables, rules, known = state.tables, state.tables.rules, trek_outlook.of(state.tables)
    hours = (rules.days - state.day + 1) * rules.day_hours - state.clock
    treks = known.trek(hours, state.trek_length, known.era_of(state.trek_year))
    promise = treks - tables.trek_points[state.trek_length] + weights.crystal * state.crystals
    if tables.house["final_bonus"]:
        promise += tables.house.for_all("final_bonus", state, np.arange(len(state)))
    points: Array = scoring.score(state, np.arange(len(state))) + promise * ~state.over
    return points
