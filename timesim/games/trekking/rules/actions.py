"""A turn, step by step. Every move that arrives here is legal."""

import numpy as np

from timesim.engine.batch import Array, Ints, add_at, of_player, set_player, where
from timesim.engine.events import Recorder
from timesim.games.trekking.rules import clock, days, display, itinerary, moves, prices, scoring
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

    if (i := where(verb == Verb.USE)).size:
        _use(state, games[i], choice[i], log)
        ready.append(games[i])  # the mover is still furthest behind, but may have no take left

    taking = games[(verb == Verb.TAKE) | (verb == Verb.WILD)]
    _place_wilds(state, taking, log)
    taking = taking[state.wilds[taking] == 0]
    _place_card(state, taking, log)
    display.refill(state, taking, state.source[taking])
    days.call_next(state, np.concatenate([taking, *ready]), log)


def _use(state: State, games: Ints, action: Ints, log: Log) -> None:
    house, names = state.tables.house, prices.of_mover(state, games)
    amounts = house.actions.use(names, action, log)
    if house.notes_moves:
        amounts["points"] += house.note_move(names.using(action), log)
    state.crystals[names.player, games] += amounts["crystals"]
    state.bonus_points[names.player, games] += amounts["points"]


def _take(state: State, games: Ints, source: Ints, spent: Ints, log: Log) -> None:
    """Pay, move the watch, and collect all but the wilds."""
    house, player, remarks = state.tables.house, state.turn[games], log and Recorder()
    take = prices.taking(state, games, source, spent)
    hours, hour, punctual, punctuality, rewards, continues = prices.quote(
        state, games, take, remarks
    )
    if house.notes_moves:
        bonus = house.note_move(prices.of_mover(state, games, take), remarks)
        add_at(state.bonus_points, (player, games), bonus)
    clock.move(state, games, player, hour)
    i = where(punctual)
    state.punctual_points[player[i], games[i]] += punctuality[i]
    crystals = of_player(state.crystals, player, games) - spent + rewards[CRYSTAL]
    set_player(state.crystals, player, games, crystals)
    if log and remarks:
        paid = {"hours": hours, "spent": spent, "hour": hour, "crystals": rewards[CRYSTAL]}
        log.add("took", games, player=player, card=take.card, source=source, **paid)
        log.add("punctual", games[i], points=punctuality[i])
        log.events += remarks.events  # what house rules changed is told after the move itself
    state.continues[games] = continues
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
    continues = state.continues[games]
    grown, last_year, closed = scoring.extended(state, card, continues, length, year)
    i = where(~continues & (length > 0))
    state.closed_points[player[i], games[i]] += closed[i]
    if log:
        log.add(
            "closed", games[i], player=player[i], length=length[i], year=year[i], points=closed[i]
        )
    set_player(state.trek_length, player, games, grown)
    set_player(state.trek_year, player, games, last_year)

    take = state.takes[games]
    for history, entry in ((state.taken, card), (state.taker, player), (state.position, grown)):
        set_player(history, take, games, entry)
    state.takes[games] = take + 1
    if log:
        log.add("trek", games, player=player, length=grown, points=tables.trek_points[grown])
