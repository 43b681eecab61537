"""A turn, step by step. Every move that arrives here is legal."""

import numpy as np

from timesim.engine.batch import Array, Ints, at, of_player, set_player, where
from timesim.engine.events import Recorder
from timesim.games.trekking.rules import clock, days, display, itinerary, moves, scoring
from timesim.games.trekking.rules.state import State
from timesim.games.trekking.terms import COLUMNS, CRYSTAL, WILD, Verb

Log = Recorder | None
_COLUMN = np.arange(len(COLUMNS))[:, None]


def step(state: State, games: Ints, move: Ints, log: Log) -> None:
    """Play one move in each game, and go on to the next decision."""
    verb, choice = moves.verb_of(move), moves.choice_of(move)
    ready = []
    if (i := where(verb == Verb.PLAN)).size:
        days.choose_plan(state, games[i], choice[i], log)
        ready.append(days.ask_for_plans(state, games[i], log))
    if (i := where(verb == Verb.TAKE)).size:
        _take(state, games[i], choice[i], moves.crystals_of(move[i]), log)
    if (i := where(verb == Verb.WILD)).size:
        _place_wild(state, games[i], choice[i] == _COLUMN, log)

    taking = games[verb != Verb.PLAN]
    _place_wilds(state, taking, log)
    taking = taking[state.wilds[taking] == 0]
    _place_card(state, taking, log)
    display.refill(state, taking, state.source[taking])
    days.call_next(state, np.concatenate([taking, *ready]), log)


def _take(state: State, games: Ints, source: Ints, spent: Ints, log: Log) -> None:
    """Pay, move the watch, and collect all but the wilds."""
    tables, player = state.tables, state.turn[games]
    card = state.offer[source, games]
    hours = tables.hours[card] - spent
    hour, punctual = clock.landing(state, games, hours)
    clock.move(state, games, player, hour)
    state.punctual_points[player[punctual], games[punctual]] += tables.rules.punctuality

    rewards = at(tables.rewards, card) + at(tables.source_rewards, source)
    crystals = of_player(state.crystals, player, games) - spent + rewards[CRYSTAL]
    set_player(state.crystals, player, games, crystals)
    if log:
        paid = {"hours": hours, "spent": spent, "hour": hour, "crystals": rewards[CRYSTAL]}
        log.add("took", games, player=player, card=card, source=source, **paid)
        log.add("punctual", games[punctual], points=tables.rules.punctuality)
    itinerary.place(state, games, rewards[:WILD], log)
    state.source[games] = source
    state.wilds[games] = rewards[WILD]


def _place_wilds(state: State, games: Ints, log: Log) -> None:
    """Place those that leave no choice, and ask for the first that does."""
    while (games := games[state.wilds[games] > 0]).size:
        room = itinerary.has_room(state, games)
        columns = room.sum(axis=0)
        state.expected[games[columns > 1]] = Verb.WILD
        if log:
            log.add("wasted", games[columns == 0], number=state.wilds[games[columns == 0]])
        state.wilds[games[columns == 0]] = 0
        games = games[columns == 1]
        _place_wild(state, games, room[:, columns == 1], log)


def _place_wild(state: State, games: Ints, column: Array, log: Log) -> None:
    if games.size:
        itinerary.place(state, games, column, log, wild=True)
        state.wilds[games] -= 1


def _place_card(state: State, games: Ints, log: Log) -> None:
    tables, player = state.tables, state.turn[games]
    card = state.offer[state.source[games], games].astype(np.intp)
    length, year = (of_player(a, player, games) for a in (state.trek_length, state.trek_year))
    goes_on = scoring.continues(tables, card, year)

    i = where(~goes_on)
    state.closed_points[player[i], games[i]] += tables.trek_points[length[i]]
    if log:
        points = tables.trek_points[length[i]]
        log.add("closed", games[i], player=player[i], length=length[i], year=year[i], points=points)
    length = length * goes_on + 1
    set_player(state.trek_length, player, games, length)
    year = np.where(card == tables.ancestor, year, tables.year[card])
    set_player(state.trek_year, player, games, year)

    take = state.takes[games]
    for history, entry in ((state.taken, card), (state.taker, player), (state.position, length)):
        set_player(history, take, games, entry)
    state.takes[games] = take + 1
    if log:
        log.add("trek", games, player=player, length=length, points=tables.trek_points[length])
